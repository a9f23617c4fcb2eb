//! What is cacheable about loading and storing with a computed key.

use camshaft_abi::cache::{Action, MegamorphicLine, ONLY_NAME, flags};
use camshaft_abi::cell::{CellType, ElementsKind, ShapeId};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::FieldType;
use camshaft_bytecode::SlotKind;
use camshaft_heap::Gc;

use super::Plan;
use crate::feedback::Slot;
use crate::object::Addition;
use crate::shape::{Mode, Shape};
use crate::watchpoints::Fact;
use crate::{Array, Completion, Object, Property, PropertyKey, TypedArray, Value, Vm};

const KEY: u64 = MegamorphicLine::ELEMENTS_KEY;

fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}

/// Whether objects of this shape keep all their elements in a dense store, with nothing exotic about them.
fn is_plainly_dense(shape: &Shape) -> bool {
    matches!(shape.traits.elements, ElementsKind::Dense { .. })
        && !matches!(shape.traits.cell_type, CellType::MappedArguments | CellType::StringWrapper)
}

impl Plan {
    /// Relies on no prototype from `first` on having elements, or else leaves the access to the runtime.
    fn without_inherited_elements(mut self, vm: &Vm, first: Option<Gc<Object>>) -> Plan {
        for prototype in std::iter::successors(first, |each| each.prototype(vm)) {
            if !prototype.has_no_elements(vm) {
                return Plan::new(self.entry.shape, Action::Runtime);
            }
            self.relies_on.push((prototype.erase(), Fact::NoElements));
        }
        self
    }

    fn typed(shape: ShapeId, array: Gc<TypedArray>, flags: u8) -> Plan {
        let mut plan = Plan::new(shape, Action::TypedElement);
        (plan.entry.offset, plan.entry.flags) = (array.kind() as u32, flags);
        plan
    }
}

impl Slot {
    /// Notes what kind of key the site has met, and gives it as a property key.
    #[inline]
    fn record_key(self, vm: &mut Vm, kind: SlotKind, key: Value) -> Completion<PropertyKey> {
        let converted = key.to_property_key(vm)?;
        let only_name = self.word(ONLY_NAME).get();
        if only_name == key.bits() || self.is_scratch(vm) {
            return Ok(converted);
        } else if only_name != 0 {
            self.forget_only_name();
        } else if self.word(0).get() == 0
            && converted.as_index().is_none()
            && converted.raw() == key
            && self.site(vm, kind).is_some()
        {
            // Names are tenured already.
            self.word(ONLY_NAME).set(key.bits());
            return Ok(converted);
        }
        self.add_site_flags(match converted.as_index() {
            Some(index) if index <= i32::MAX as u32 && key.as_number().is_some() => {
                flag(key.as_smi().is_none(), flags::DOUBLE_INDEX)
            }
            None if converted.raw() == key => flags::NAMED,
            _ => flags::UNPREDICTABLE,
        });
        Ok(converted)
    }

    pub(crate) fn forget_only_name(self) {
        self.set_entries(&[]);
        self.word(ONLY_NAME).set(0);
        self.add_site_flags(flags::NAMED);
    }

    /// `key` is the one for the megamorphic tables.
    fn attach_named(self, vm: &mut Vm, kind: SlotKind, key: u64, plan: Plan) {
        if self.word(ONLY_NAME).get() == key & !MegamorphicLine::DEFINITION_BIT {
            self.attach(vm, kind, key, plan)
        } else {
            vm.attach_megamorphic(kind, key, plan)
        }
    }

    /// The entry's flags so far, or `None` if there is nothing more to learn about this shape.
    #[inline]
    fn flags_so_far(self, vm: &Vm, kind: SlotKind, shape: ShapeId) -> Option<Option<u8>> {
        let cached = self.cached(vm, kind, shape, KEY);
        (!self.is_scratch(vm) && cached.is_none_or(|entry| entry.action() != Action::Runtime))
            .then(|| cached.map(|entry| entry.flags))
    }

    fn cache_element_load(self, vm: &mut Vm, receiver: Value, shape: ShapeId, index: u32) {
        let Some(old_flags) = self.flags_so_far(vm, SlotKind::LoadElement, shape) else { return };
        let object = receiver.as_object();
        let mut plan = if let Some(array) = receiver.downcast::<TypedArray>().filter(|array| array.is_inline(vm)) {
            let element = array.get_element(vm, index as usize);
            let is_large = !array.kind().is_float() && element.is_some_and(|element| element.as_smi().is_none());
            Plan::typed(shape, array, flag(element.is_none(), flags::OUT_OF_BOUNDS) | flag(is_large, flags::NOT_SMI))
        } else if let Some(string) = receiver.as_string() {
            let mut plan = Plan::new(shape, Action::StringElement);
            plan.entry.flags = flag(index as usize >= string.len(), flags::OUT_OF_BOUNDS);
            plan
        } else if let Some(object) = object.filter(|object| is_plainly_dense(&object.shape(vm))) {
            let mut plan = Plan::new(
                shape,
                if object.cell_type() == CellType::Array { Action::ArrayElement } else { Action::ObjectElement },
            );
            let absence = if index as usize >= object.dense_length(vm) { flags::OUT_OF_BOUNDS } else { flags::HOLE };
            plan.entry.flags = flag(object.find_element(vm, index).is_none(), absence);
            plan
        } else {
            Plan::new(shape, Action::Runtime)
        };
        plan.entry.flags |= old_flags.unwrap_or(0);
        if old_flags != Some(plan.entry.flags) {
            if plan.entry.flags != 0 && plan.entry.action() != Action::TypedElement {
                let prototype = receiver.primitive_prototype(vm).or_else(|| object?.prototype(vm));
                plan = plan.without_inherited_elements(vm, prototype);
            }
            self.attach(vm, SlotKind::LoadElement, KEY, plan);
        }
    }

    /// Caches a store that leaves an object of this shape as it is, or that takes it to `widened`.
    fn cache_dense_store(self, vm: &mut Vm, shape: Gc<Shape>, widened: Option<Gc<Shape>>, new_flags: u8) {
        let Some(old_flags) = self.flags_so_far(vm, SlotKind::StoreElement, shape.id()) else { return };
        let mut plan = Plan::new(shape.id(), Action::Runtime);
        if let (true, ElementsKind::Dense { contents, .. }) = (is_plainly_dense(&shape), shape.traits.elements) {
            plan = plan.doing(match contents {
                _ if widened.is_some() => Action::WidenElements,
                _ if shape.traits.cell_type != CellType::Array => Action::ObjectElement,
                FieldType::Number => Action::DoubleElement,
                _ => Action::ArrayElement,
            });
            plan.entry.new_shape = widened.unwrap_or(shape).id();
            (plan.entry.data, plan.entry.flags) = (contents.floor(), new_flags | old_flags.unwrap_or(0));
            if self
                .cached(vm, SlotKind::StoreElement, shape.id(), KEY)
                .is_some_and(|old| old == plan.entry || (old.action() == Action::WidenElements && widened.is_none()))
            {
                return;
            }
            plan = plan.without_inherited_elements(vm, shape.traits.prototype);
        }
        self.attach(vm, SlotKind::StoreElement, KEY, plan);
    }
}

impl Vm {
    #[inline]
    pub(crate) fn get_element(&mut self, receiver: Value, key: Value, slot: Slot) -> Completion {
        if receiver.is_nullish() {
            let shown = self.describe(key);
            return Err(receiver.nullish_access(self, "read", "reading", shown));
        }
        let converted = self.cache_keyed_load(receiver, key, slot)?;
        receiver.get(self, converted)
    }

    /// `key in receiver`. What is cached is a load, whose entry also tells whether there is anything to load.
    pub(crate) fn has_element(&mut self, receiver: Value, key: Value, slot: Slot) -> Completion<bool> {
        let Some(object) = receiver.as_object() else {
            let (key, object) = (self.describe(key), self.describe(receiver));
            return Err(self.type_error(format!("Cannot use 'in' operator to search for '{key}' in {object}")));
        };
        let converted = self.cache_keyed_load(receiver, key, slot)?;
        object.has_property(self, converted)
    }

    /// Gives the key as a property key.
    #[inline]
    fn cache_keyed_load(&mut self, receiver: Value, key: Value, slot: Slot) -> Completion<PropertyKey> {
        let converted = slot.record_key(self, SlotKind::LoadElement, key)?;
        match (receiver.cache_shape(), converted.as_index()) {
            (Some(shape), Some(index)) if key.as_number().is_some() => {
                slot.cache_element_load(self, receiver, shape, index)
            }
            (Some(shape), None) if converted.raw() == key && self.is_worth_caching_by_key(receiver, slot) => {
                let plan = Plan::for_load(self, receiver, shape, converted);
                slot.attach_named(self, SlotKind::LoadElement, key.bits(), plan);
            }
            _ => {}
        }
        Ok(converted)
    }

    /// A hash table's keys would only crowd the shared caches.
    fn is_worth_caching_by_key(&self, receiver: Value, slot: Slot) -> bool {
        !slot.is_scratch(self)
            && receiver.as_object().is_none_or(|object| object.shape(self).traits.mode != Mode::Dictionary)
    }

    pub(crate) fn set_element(&mut self, receiver: Value, key: Value, value: Value, slot: Slot) -> Completion {
        if receiver.is_nullish() {
            let shown = self.describe(key);
            return Err(receiver.nullish_access(self, "set", "setting", shown));
        }
        let converted = slot.record_key(self, SlotKind::StoreElement, key)?;
        let store = |vm: &mut Vm| vm.assign(receiver, converted, value, Addition::Computed);
        match (receiver.as_object(), converted.as_index()) {
            (Some(object), Some(index)) => self.set_indexed(object, index, value, slot),
            (Some(object), None) if converted.raw() == key && self.is_worth_caching_by_key(receiver, slot) => {
                Plan::run_store(self, object, converted, false, store, |vm, plan| {
                    slot.attach_named(vm, SlotKind::StoreElement, key.bits(), plan)
                })
            }
            _ => store(self),
        }
    }

    /// Only an index of a dense array is cached, for which defining and assigning are the same.
    pub(crate) fn define_element(&mut self, object: Gc<Object>, key: Value, value: Value, slot: Slot) -> Completion {
        let converted = key.to_property_key(self)?;
        let is_dense = object.downcast::<Array>().is_some_and(|array| array.dense(self).is_some());
        match key.as_smi().and(converted.as_index()).filter(|_| is_dense) {
            Some(index) => self.set_indexed(object, index, value, slot),
            None => {
                if !slot.is_scratch(self) {
                    slot.add_site_flags(flags::UNPREDICTABLE);
                }
                object.create_data_property(self, converted, value).map(|()| value)
            }
        }
    }

    pub(crate) fn define_private(
        &mut self,
        object: Gc<Object>,
        name: PropertyKey,
        element: Property,
        slot: Slot,
    ) -> Completion<()> {
        slot.record_key(self, SlotKind::StoreElement, name.raw())?;
        let (shape, was_lazy) = (object.shape(self), object.has_lazy_properties());
        object.add_private(self, name, element)?;
        let (new_shape, place) = (object.shape(self), object.place_of(self, name));
        if let Some(place) =
            place.filter(|_| !was_lazy && !slot.is_scratch(self) && new_shape.before_adding(name) == Some(shape))
        {
            // An accessor pair is stored like any other value.
            let plan = Plan::new(shape.id(), Action::Runtime).at(self, place);
            let is_inline = matches!(plan.entry.action(), Action::InlineField | Action::InlineAccessor);
            let mut plan = plan.doing(if is_inline { Action::InlineField } else { Action::OutOfLineField });
            (plan.entry.new_shape, plan.entry.data) = (new_shape.id(), new_shape.field_type().floor());
            slot.attach_named(self, SlotKind::StoreElement, name.raw().bits() | MegamorphicLine::DEFINITION_BIT, plan);
        }
        Ok(())
    }

    fn set_indexed(&mut self, object: Gc<Object>, index: u32, value: Value, slot: Slot) -> Completion {
        let shape = object.shape(self);
        if let Some(array) = object.downcast::<TypedArray>().filter(|array| array.is_inline(self)) {
            if let Some(old_flags) = slot.flags_so_far(self, SlotKind::StoreElement, shape.id()) {
                let flags = flag(index as usize >= array.length(), flags::OUT_OF_BOUNDS)
                    | flag(value.as_smi().is_none(), flags::NOT_SMI)
                    | flag(value.as_number().is_none(), flags::NOT_NUMBER);
                slot.attach(
                    self,
                    SlotKind::StoreElement,
                    KEY,
                    Plan::typed(shape.id(), array, flags | old_flags.unwrap_or(0)),
                );
            }
            return array.set_element(self, index as usize, value).map(|()| value);
        }
        let length = object.dense_length(self);
        let flags = flag(index as usize >= length, flags::OUT_OF_BOUNDS)
            | flag(index as usize > length, flags::HOLE)
            | flag(object.elements(self).header().has(COPY_ON_WRITE), flags::COPY_ON_WRITE);
        if !(is_plainly_dense(&shape)
            && object.inherits_no_elements(self)
            && object.put_dense(self, index as usize, value))
        {
            slot.attach(self, SlotKind::StoreElement, KEY, Plan::new(shape.id(), Action::Runtime));
            return self.assign(object.into(), index.into(), value, Addition::Computed);
        }
        let new_shape = object.shape(self);
        if new_shape != shape {
            slot.cache_dense_store(self, shape, Some(new_shape), flags);
        }
        slot.cache_dense_store(self, new_shape, None, flags);
        Ok(value)
    }
}
