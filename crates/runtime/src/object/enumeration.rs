//! Listing an object's keys, and the state of a `for-in` loop.

use std::cell::Cell;

use camshaft_abi::cell::{CellType, ElementsKind, Header, ShapeId};
use camshaft_abi::layout::enumerator as layout;
use camshaft_heap::Gc;
use hashbrown::HashSet;

use crate::cell::assert_layout;
use crate::shape::Mode;
use crate::{
    Attributes, Completion, List, Object, PropertyKey, Proxy, Store, StringWrapper, TypedArray, Value, Vm, cell, set,
};

/// A list of keys that the collector sees. Keep it on the stack.
#[derive(Default)]
pub struct Keys(List);

impl Keys {
    pub fn push(&mut self, vm: &mut Vm, key: PropertyKey) {
        self.0.push(vm, key.raw());
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = PropertyKey> {
        self.0.iter().map(|&raw| PropertyKey::from_raw(raw))
    }
}

impl Object {
    /// Visits the indices in order, and then the other strings and the symbols as they were added.
    fn for_each_own(&self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, PropertyKey, Attributes)) {
        let characters = self.downcast::<StringWrapper>().map(|wrapper| wrapper.value.len());
        let implicit = characters.or(self.downcast::<TypedArray>().map(|array| array.length())).unwrap_or(0);
        (0..implicit as u32).for_each(|index| visit(vm, index.into(), Attributes::ENUMERABLE));
        self.element_indices(vm).into_iter().for_each(|(index, attributes)| visit(vm, index.into(), attributes));
        if self.is_exotic_for(vm, vm.names.length) {
            visit(vm, vm.names.length, Attributes::NONE);
        }
        self.for_each_named(vm, visit);
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryownpropertykeys>
    pub fn own_keys(&self, vm: &mut Vm) -> Completion<Keys> {
        if let Some(methods) = self.interceptor() {
            return methods.own_keys(vm);
        }
        let (mut keys, mut symbols) = (Keys::default(), Keys::default());
        self.for_each_own(vm, |vm, key, _| {
            if key.as_symbol().is_some() { &mut symbols } else { &mut keys }.push(vm, key)
        });
        symbols.iter().for_each(|symbol| keys.push(vm, symbol));
        Ok(keys)
    }

    /// The stored keys that are not indices, in the order in which they were added. It costs nothing for each element.
    pub fn named_keys(&self, vm: &mut Vm) -> Keys {
        let mut keys = Keys::default();
        self.for_each_named(vm, |vm, key, _| keys.push(vm, key));
        keys
    }

    /// Visits the keys that are strings, each with whether it is enumerable.
    fn for_each_name(&self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, PropertyKey, bool)) -> Completion<()> {
        let Some(methods) = self.interceptor() else {
            self.for_each_own(vm, |vm, key, attributes| {
                if key.as_symbol().is_none() {
                    visit(vm, key, attributes.has(Attributes::ENUMERABLE));
                }
            });
            return Ok(());
        };
        for key in methods.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
            if let Some(property) = methods.get_own_property(vm, key)? {
                visit(vm, key, property.attributes.has(Attributes::ENUMERABLE));
            }
        }
        Ok(())
    }

    /// Whether the shape, or the watchpoints on a shape of its own, determine the object's keys.
    fn shape_gives_keys(&self, vm: &Vm) -> bool {
        let is_empty_array = self.downcast::<crate::Array>().is_some_and(|array| array.length() == 0);
        let traits = self.shape(vm).traits;
        traits.mode != Mode::Dictionary && !self.has_lazy_properties() && (is_empty_array || self.has_no_elements(vm))
    }

    /// The strings that `Object.keys` lists. The store may be shared, and must not be written.
    pub fn enumerable_own_names(&self, vm: &mut Vm) -> Completion<Gc<Store>> {
        let shape = self.shape_gives_keys(vm).then(|| self.shape(vm));
        if let Some(names) = shape.and_then(|shape| shape.enumerable_keys.get()) {
            return Ok(names);
        }
        let mut names = List::new();
        self.for_each_name(vm, |vm, key, is_enumerable| {
            if is_enumerable {
                let name = key.to_value(vm);
                names.push(vm, name);
            }
        })?;
        let names = names.into_store(vm);
        shape.inspect(|&shape| set!(vm, shape.enumerable_keys, Some(names)));
        Ok(names)
    }
}

cell! {
    pub(crate) struct Enumerator: Enumerator {
        header: Header,
        object: Option<Gc<Object>>,
        keys: Gc<Store>,
        shape: u32,
        next: Cell<u32>,
    }
}

assert_layout!(Enumerator { object == layout::OBJECT, keys == layout::KEYS, shape == layout::SHAPE, next == layout::NEXT });

impl Enumerator {
    /// <https://tc39.es/ecma262/#sec-enumerate-object-properties>
    pub(crate) fn new(vm: &mut Vm, subject: Value) -> Completion<Gc<Enumerator>> {
        let (mut object, mut keys, mut shape) = (None, vm.empty_store(), ShapeId::NONE);
        if !subject.is_nullish() {
            let subject = *object.insert(subject.to_object(vm)?);
            if Enumerator::needs_whole_chain(vm, subject)? {
                keys = Enumerator::all_keys(vm, subject)?;
            } else {
                keys = subject.enumerable_own_names(vm)?;
                let traits = subject.shape(vm).traits;
                if traits.mode == Mode::Fast
                    && traits.elements == ElementsKind::None
                    && traits.cell_type != CellType::TypedArray
                {
                    shape = subject.shape_id();
                }
            }
        }
        let header = Header::new(CellType::Enumerator, 0, 0);
        Ok(vm.allocate(Enumerator { header, object, keys, shape: shape.0, next: Cell::new(0) }))
    }

    fn needs_whole_chain(vm: &mut Vm, subject: Gc<Object>) -> Completion<bool> {
        let mut next = Some(subject);
        while let Some(object) = next {
            if object.interceptor().is_some() || (object != subject && object.enumerable_own_names(vm)?.capacity() > 0)
            {
                return Ok(true);
            }
            next = object.prototype(vm);
        }
        Ok(false)
    }

    fn all_keys(vm: &mut Vm, subject: Gc<Object>) -> Completion<Gc<Store>> {
        // `held` keeps alive what the set points to.
        let (mut seen, mut held, mut names) = (HashSet::new(), Keys::default(), List::new());
        let mut next = Some(subject);
        while let Some(object) = next {
            vm.poll_interrupt()?;
            let mut visit = |vm: &mut Vm, key: PropertyKey, is_enumerable| {
                held.push(vm, key);
                if seen.insert(key) && is_enumerable {
                    let name = key.to_value(vm);
                    names.push(vm, name);
                }
            };
            if object.downcast::<Proxy>().is_some() {
                // A proxy is asked about each key when its turn comes.
                object
                    .own_keys(vm)?
                    .iter()
                    .filter(|key| key.as_symbol().is_none())
                    .for_each(|key| visit(vm, key, true));
            } else {
                object.for_each_name(vm, visit)?;
            }
            next = object.get_prototype_of(vm)?;
        }
        Ok(names.into_store(vm))
    }

    fn is_still_there(vm: &mut Vm, subject: Gc<Object>, key: PropertyKey) -> Completion<bool> {
        let mut next = Some(subject);
        while let Some(object) = next {
            vm.poll_interrupt()?;
            if let Some(property) = object.get_own_property(vm, key)? {
                return Ok(property.attributes.has(Attributes::ENUMERABLE) || object.interceptor().is_none());
            }
            next = object.get_prototype_of(vm)?;
        }
        Ok(false)
    }

    /// The next key that has not been deleted, or `undefined`.
    pub(crate) fn next(&self, vm: &mut Vm) -> Completion {
        for name in self.keys.iter(self.next.get() as usize..self.keys.capacity()).flatten() {
            self.next.update(|next| next + 1);
            let (key, Some(object)) = (name.to_property_key(vm)?, self.object) else { break };
            if object.shape_id().0 == self.shape || Enumerator::is_still_there(vm, object, key)? {
                return Ok(name);
            }
        }
        Ok(Value::UNDEFINED)
    }
}
