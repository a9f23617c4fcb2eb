//! Getting, setting and testing properties along prototype chains.

use camshaft_abi::cell::CellType;
use camshaft_heap::Gc;

use super::{Addition, Interceptor};
use crate::cache::Cached;
use crate::{
    Accessor, Array, Attributes, Completion, ElementsKind, HeapCell, Object, Property, PropertyDescriptor, PropertyKey,
    Throw, TypedArray, Value, Vm,
};

/// Where a search along a prototype chain ended.
enum Lookup<'a> {
    Found(Property),
    Missing,
    Intercepted(&'a dyn Interceptor),
}

impl Object {
    #[inline]
    fn lookup(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Lookup<'_>> {
        let mut object = self;
        loop {
            let property = if !object.is_exotic_for(vm, key) {
                object.stored_property(vm, key)
            } else if let Some(methods) = object.interceptor() {
                return Ok(Lookup::Intercepted(methods));
            } else if object.cell_type() == CellType::TypedArray {
                return Ok(object.get_own_property(vm, key)?.map_or(Lookup::Missing, Lookup::Found));
            } else {
                object.get_own_property(vm, key)?
            };
            match (property, object.prototype(vm)) {
                (Some(property), _) => return Ok(Lookup::Found(property)),
                // SAFETY: a reference on the stack keeps a cell alive, as a `Gc` does.
                (None, Some(prototype)) => object = unsafe { &*prototype.as_ptr() },
                (None, None) => return Ok(Lookup::Missing),
            }
        }
    }

    /// An element of a dense array or a typed array that is there.
    #[inline(always)]
    pub fn direct_element(&self, vm: &mut Vm, index: usize) -> Option<Value> {
        match self.downcast::<Array>() {
            Some(array) if index < array.length() as usize && self.elements_kind(vm) != ElementsKind::Dictionary => {
                array.store().get(index)
            }
            _ => self.downcast::<TypedArray>()?.get_element(vm, index),
        }
    }

    #[inline(always)]
    fn quick_lookup(&self, vm: &mut Vm, key: PropertyKey) -> Cached {
        match key.as_index() {
            Some(index) => self.direct_element(vm, index as usize).map_or(Cached::Unknown, Cached::Slot),
            None => self.cached_lookup(vm, key),
        }
    }

    /// The getter that reading a name would call, if the caches know of one.
    #[inline]
    pub fn known_getter(&self, vm: &mut Vm, name: PropertyKey) -> Option<Gc<Object>> {
        let Cached::Slot(slot) = self.quick_lookup(vm, name) else { return None };
        slot.downcast::<Accessor>()?.getter
    }

    pub fn has_property(&self, vm: &mut Vm, key: impl Into<PropertyKey>) -> Completion<bool> {
        let key = key.into();
        match self.quick_lookup(vm, key) {
            Cached::Slot(_) => return Ok(true),
            Cached::Missing => return Ok(false),
            Cached::Unknown => {}
        }
        match self.lookup(vm, key)? {
            Lookup::Found(_) => Ok(true),
            Lookup::Missing => Ok(false),
            Lookup::Intercepted(methods) => methods.has_property(vm, key),
        }
    }

    /// The same without asking an interceptor, which is taken to have every key.
    pub(super) fn may_have_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        Ok(match self.quick_lookup(vm, key) {
            Cached::Slot(_) => true,
            Cached::Missing => false,
            Cached::Unknown => !matches!(self.lookup(vm, key)?, Lookup::Missing),
        })
    }

    #[inline]
    pub fn get(&self, vm: &mut Vm, key: impl Into<PropertyKey>) -> Completion {
        self.get_with_receiver(vm, key.into(), self.as_value())
    }

    pub fn get_with_receiver(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> Completion {
        match self.quick_lookup(vm, key) {
            Cached::Slot(slot) => slot.downcast::<Accessor>().map_or(Ok(slot), |accessor| accessor.get(vm, receiver)),
            Cached::Missing => Ok(Value::UNDEFINED),
            Cached::Unknown => self.search_and_get(vm, key, receiver),
        }
    }

    #[inline(never)]
    fn search_and_get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> Completion {
        match self.lookup(vm, key)? {
            Lookup::Found(property) => property.get(vm, receiver),
            Lookup::Missing => Ok(Value::UNDEFINED),
            Lookup::Intercepted(methods) => methods.get(vm, key, receiver),
        }
    }

    /// Assigns as strict code does.
    #[inline]
    pub fn set(&self, vm: &mut Vm, key: impl Into<PropertyKey>, value: impl Into<Value>) -> Completion<()> {
        let key = key.into();
        if self.set_with_receiver(vm, key, value.into(), self.as_value())? {
            Ok(())
        } else {
            Err(self.as_value().refused_store(vm, key))
        }
    }

    /// Returns false if the assignment is refused.
    pub fn set_with_receiver(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> Completion<bool> {
        self.assign(vm, key, value, receiver, Addition::Computed)
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryset>
    pub(crate) fn assign(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        value: Value,
        receiver: Value,
        addition: Addition,
    ) -> Completion<bool> {
        let is_direct = receiver == self.as_value() && !self.is_exotic_for(vm, key);
        if is_direct
            && key.as_index().is_none()
            && let Some(place) = self.find_named(vm, key).filter(|place| place.attributes().has(Attributes::WRITABLE))
        {
            self.write(vm, key, place, value);
            return Ok(true);
        }
        let mut holder = self.gc();
        let found = loop {
            if let Some(methods) = holder.interceptor() {
                return methods.set(vm, key, value, receiver);
            }
            if let Some((array, index)) =
                holder.downcast::<TypedArray>().and_then(|array| Some((array, TypedArray::numeric_key(key)?)))
            {
                if receiver == array.into() {
                    return array.set_element(vm, index, value).map(|()| true);
                } else if index >= array.length() {
                    return Ok(true);
                }
            }
            match (holder.get_own_property(vm, key)?, holder.prototype(vm)) {
                (None, Some(prototype)) => holder = prototype,
                (found, _) => break found,
            }
        };
        if let Some(accessor) = found.and_then(Property::as_accessor) {
            return accessor.setter.map_or(Ok(false), |setter| setter.call(vm, receiver, &[value]).map(|_| true));
        }
        let Some(target) =
            receiver.as_object().filter(|_| found.is_none_or(|found| found.attributes.has(Attributes::WRITABLE)))
        else {
            return Ok(false);
        };

        if is_direct {
            let own = found.filter(|_| holder == target);
            let is_allowed = own.is_some() || self.can_add(vm, key);
            let property = Property::data(value, own.map_or(Attributes::DEFAULT, |own| own.attributes));
            match key.as_index() {
                _ if !is_allowed => {}
                Some(index) => self.put_element(vm, index, property),
                None => self.add_named(vm, key, property, addition),
            }
            return Ok(is_allowed);
        }
        match target.get_own_property(vm, key)? {
            Some(own) if !own.attributes.has(Attributes::WRITABLE) => Ok(false),
            Some(_) => {
                target.define_own_property(vm, key, PropertyDescriptor { value: Some(value), ..Default::default() })
            }
            None => target.define_own_property(vm, key, Property::data(value, Attributes::DEFAULT).into()),
        }
    }

    pub fn inherits_from(&self, vm: &mut Vm, ancestor: Gc<Object>) -> Completion<bool> {
        let mut object = self.gc();
        while let Some(prototype) = object.get_prototype_of(vm)? {
            if prototype == ancestor {
                return Ok(true);
            }
            vm.poll_interrupt()?;
            object = prototype;
        }
        Ok(false)
    }

    /// <https://tc39.es/ecma262/#sec-lengthofarraylike>
    #[inline]
    pub fn length_of_array_like(&self, vm: &mut Vm) -> Completion<u64> {
        match self.downcast::<Array>() {
            Some(array) => Ok(array.length().into()),
            None => self.get(vm, vm.names.length)?.to_length(vm),
        }
    }
}

impl Value {
    /// <https://tc39.es/ecma262/#sec-getv>
    #[inline]
    pub fn get(self, vm: &mut Vm, key: PropertyKey) -> Completion {
        if let Some(object) = self.as_object() {
            return object.get(vm, key);
        }
        if let Some(property) = self.as_string().and_then(|string| string.own_property(vm, key)) {
            return Ok(property.slot);
        }
        match self.primitive_prototype(vm) {
            Some(prototype) => prototype.get_with_receiver(vm, key, self),
            None => Err(self.nullish_access(vm, "read", "reading", key)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-getmethod>
    #[inline]
    pub fn get_method(self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Gc<Object>>> {
        let method = self.get(vm, key)?;
        if method.is_nullish() { Ok(None) } else { method.to_callable(vm).map(Some) }
    }

    /// Assigns to a property of any value. Returns false if that is refused.
    #[inline]
    pub(crate) fn assign(self, vm: &mut Vm, key: PropertyKey, value: Value, addition: Addition) -> Completion<bool> {
        if self.as_string().is_some_and(|string| string.own_property(vm, key).is_some()) {
            return Ok(false);
        }
        match self.as_object().or_else(|| self.primitive_prototype(vm)) {
            Some(object) => object.assign(vm, key, value, self, addition),
            None => Err(self.nullish_access(vm, "set", "setting", key)),
        }
    }

    #[cold]
    pub(crate) fn nullish_access(self, vm: &mut Vm, verb: &str, gerund: &str, key: impl std::fmt::Display) -> Throw {
        let shown = vm.describe(self);
        vm.type_error(format!("Cannot {verb} properties of {shown} ({gerund} '{key}')"))
    }

    /// Throws the error that says why an assignment to this value was refused.
    #[cold]
    pub(crate) fn refused_store(self, vm: &mut Vm, key: PropertyKey) -> Throw {
        let (shown, kind) = (vm.describe(self), self.type_name().as_str());
        let chain: Vec<_> = std::iter::successors(self.as_object(), |each| each.prototype(vm)).collect();
        let is_length = self.downcast::<Array>().is_some() && key == vm.names.length;
        let message = match chain.iter().find_map(|object| object.stored_property(vm, key)) {
            None if chain.last().is_some_and(|last| last.downcast::<crate::Proxy>().is_some()) => {
                format!("'set' on proxy: trap returned falsish for property '{key}'")
            }
            _ if chain.is_empty() => format!("Cannot create property '{key}' on {kind} '{shown}'"),
            Some(found) if found.as_accessor().is_some() => {
                format!("Cannot set property {key} of {shown} which has only a getter")
            }
            found if is_length || found.is_some_and(|found| !found.attributes.has(Attributes::WRITABLE)) => {
                format!("Cannot assign to read only property '{key}' of {kind} '{shown}'")
            }
            _ => format!("Cannot add property {key}, object is not extensible"),
        };
        vm.type_error(message)
    }
}
