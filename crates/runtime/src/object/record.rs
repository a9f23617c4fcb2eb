//! Walking the properties of an object by its shape, with no list of keys and no look-ups.

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_heap::Gc;

use crate::shape::{Mode, Shape};
use crate::{Attributes, Completion, HeapCell, Object, PropertyKey, Store, Value, Vm};

/// A plain object, and the shape that described all its properties when this was made.
#[derive(Clone, Copy)]
pub struct Record {
    object: Gc<Object>,
    pub(super) shape: Gc<Shape>,
}

impl Record {
    /// The position, key and attributes of each property that a program can list, in the order of their addition.
    #[inline]
    pub fn fields(self) -> impl Iterator<Item = (u32, PropertyKey, Attributes)> + Clone {
        (0..self.shape.property_count()).filter_map(move |index| {
            let field = self.shape.descriptor(index);
            (!field.attributes.has(Attributes::PRIVATE)).then_some((index, field.key, field.attributes))
        })
    }

    /// The value at a position, unless that has an accessor or the object has changed its shape.
    #[inline]
    pub fn value(self, index: u32) -> Option<Value> {
        if self.object.shape_id() != self.shape.id() {
            return None;
        }
        self.object.field(self.shape.location(index)).filter(|slot| slot.downcast::<crate::Accessor>().is_none())
    }
}

impl Object {
    #[inline]
    pub fn as_record(&self, vm: &Vm) -> Option<Record> {
        let shape = self.shape(vm);
        let traits = &shape.traits;
        (traits.cell_type == CellType::Object && traits.mode == Mode::Fast && traits.elements == ElementsKind::None)
            .then_some(Record { object: self.gc(), shape })
    }

    /// A record whose fields are in the order in which keys are listed, with no string after a symbol.
    #[inline]
    pub fn as_ordered_record(&self, vm: &Vm) -> Option<Record> {
        let is_symbol = |(_, key, _): (u32, PropertyKey, Attributes)| key.as_symbol().is_some();
        self.as_record(vm).filter(|record| record.fields().skip_while(|&field| !is_symbol(field)).all(is_symbol))
    }

    /// The elements of a plain object that has dense ones and nothing else, as a table by small ids does.
    pub fn as_indexed_table(&self, vm: &Vm) -> Option<Gc<Store>> {
        let shape = self.shape(vm);
        let is_plain = shape.traits.cell_type == CellType::Object && shape.traits.mode == Mode::Fast;
        (is_plain && shape.property_count() == 0 && shape.traits.elements == ElementsKind::HOLEY)
            .then(|| self.elements(vm))
    }

    /// Visits each own property that `is_wanted` takes, and that is enumerable when its turn comes.
    #[inline]
    pub fn for_each_enumerable(
        &self,
        vm: &mut Vm,
        is_wanted: impl Fn(&PropertyKey) -> bool,
        mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> Completion<()>,
    ) -> Completion<()> {
        let Some(record) = self.as_ordered_record(vm) else {
            return self
                .own_keys(vm)?
                .iter()
                .filter(is_wanted)
                .try_for_each(|key| self.get_if_enumerable(vm, key)?.map_or(Ok(()), |value| visit(vm, key, value)));
        };
        for (index, key, attributes) in record.fields().filter(|(_, key, _)| is_wanted(key)) {
            let value = match record.value(index) {
                Some(value) => attributes.has(Attributes::ENUMERABLE).then_some(value),
                None => self.get_if_enumerable(vm, key)?,
            };
            value.map_or(Ok(()), |value| visit(vm, key, value))?;
        }
        Ok(())
    }

    fn get_if_enumerable(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Value>> {
        vm.poll_interrupt()?;
        match self.get_own_property(vm, key)?.filter(|own| own.attributes.has(Attributes::ENUMERABLE)) {
            Some(_) if self.is_exotic_for(vm, key) => self.get(vm, key).map(Some),
            own => own.map(|own| own.get(vm, self.as_value())).transpose(),
        }
    }
}
