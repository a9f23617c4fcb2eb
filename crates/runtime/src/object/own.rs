//! The internal methods that concern one object: <https://tc39.es/ecma262/#sec-object-internal-methods-and-internal-slots>

use camshaft_abi::cell::CellType;
use camshaft_heap::Gc;

use super::{Addition, MappedArguments};
use crate::shape::Transition;
use crate::{
    Array, Attributes, Builtin, Completion, HeapCell, Integrity, Object, Property, PropertyDescriptor, PropertyKey,
    StringWrapper, TypedArray, Value, Vm,
};

impl Object {
    /// Whether the object answers for this key itself, rather than through its shape and elements.
    #[inline]
    pub(crate) fn is_exotic_for(&self, vm: &Vm, key: PropertyKey) -> bool {
        match self.cell_type() {
            CellType::Array => key == vm.names.length,
            CellType::StringWrapper => key == vm.names.length || key.as_index().is_some(),
            CellType::MappedArguments => key.as_index().is_some(),
            CellType::TypedArray => TypedArray::numeric_key(key).is_some(),
            _ => self.interceptor().is_some(),
        }
    }

    #[inline]
    pub fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        if self.is_exotic_for(vm, key) { self.exotic_property(vm, key) } else { Ok(self.stored_property(vm, key)) }
    }

    #[inline(always)]
    pub(crate) fn stored_property(&self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        match key.as_index() {
            Some(index) => self.find_element(vm, index),
            None => self.find_named(vm, key).map(|place| self.read(vm, place)),
        }
    }

    fn exotic_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        Ok(if let Some(array) = self.downcast::<Array>() {
            Some(array.length_property())
        } else if let Some(methods) = self.interceptor() {
            methods.get_own_property(vm, key)?
        } else if let Some(array) = self.downcast::<TypedArray>() {
            let element = TypedArray::numeric_key(key).and_then(|index| array.get_element(vm, index));
            element.map(|value| Property::data(value, Attributes::DEFAULT))
        } else if let Some(wrapper) = self.downcast::<StringWrapper>() {
            wrapper.value.own_property(vm, key).or_else(|| self.stored_property(vm, key))
        } else {
            let mapped = self
                .downcast::<MappedArguments>()
                .zip(key.as_index())
                .and_then(|(each, index)| each.mapped_value(index));
            self.stored_property(vm, key).map(|property| Property { slot: mapped.unwrap_or(property.slot), ..property })
        })
    }

    #[inline]
    pub fn has_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        match key.as_index().is_none().then(|| self.cached_ownership(vm, key)).flatten() {
            Some(answer) => Ok(answer),
            None => Ok(self.get_own_property(vm, key)?.is_some()),
        }
    }

    /// Returns false if the object refuses.
    pub fn define_own_property(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: PropertyDescriptor,
    ) -> Completion<bool> {
        if self.is_exotic_for(vm, key) {
            if let Some(array) = self.downcast::<Array>() {
                return array.define_length(vm, descriptor);
            } else if let Some(methods) = self.interceptor() {
                return methods.define_own_property(vm, key, descriptor);
            }
            if let (Some(array), Some(index)) = (self.downcast::<TypedArray>(), TypedArray::numeric_key(key)) {
                let attributes = [descriptor.writable, descriptor.enumerable, descriptor.configurable];
                let is_allowed =
                    index < array.length() && !descriptor.is_accessor() && !attributes.contains(&Some(false));
                if let Some(value) = descriptor.value.filter(|_| is_allowed) {
                    array.set_element(vm, index, value)?;
                }
                return Ok(is_allowed);
            }
        }
        let current = self.get_own_property(vm, key)?;
        let Some(property) = descriptor.apply_to(vm, current).filter(|_| current.is_some() || self.can_add(vm, key))
        else {
            return Ok(false);
        };
        // What is fixed for good can only have been given again, and some of it is stored nowhere.
        if current.is_none_or(|current| current.attributes.has(Attributes::HIDDEN)) {
            self.put(vm, key, property);
        }
        Ok(true)
    }

    #[inline]
    pub(crate) fn can_add(&self, vm: &Vm, key: PropertyKey) -> bool {
        let is_past_fixed_length =
            |(array, index): (Gc<Array>, u32)| index >= array.length() && !array.length_is_writable();
        self.shape(vm).traits.is_extensible
            && !self.downcast::<Array>().zip(key.as_index()).is_some_and(is_past_fixed_length)
    }

    /// Adds or replaces a stored property, whatever its attributes were. It suits objects that are being built.
    pub fn put(&self, vm: &mut Vm, key: PropertyKey, property: Property) {
        if let Some(index) = key.as_index() {
            self.put_element(vm, index, property);
            self.downcast::<MappedArguments>().inspect(|arguments| arguments.update(vm, index, Some(property)));
        } else if let Some(place) = self.find_named(vm, key) {
            self.redefine_named(vm, key, place, property);
        } else {
            self.add_named(vm, key, property, Addition::Computed);
        }
    }

    /// <https://tc39.es/ecma262/#sec-definepropertyorthrow>
    pub fn define_or_throw(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: impl Into<PropertyDescriptor>,
    ) -> Completion<()> {
        if self.define_own_property(vm, key, descriptor.into())? {
            Ok(())
        } else if self.shape(vm).traits.is_extensible || self.stored_property(vm, key).is_some() {
            Err(vm.type_error(format!("Cannot redefine property: {key}")))
        } else {
            Err(vm.type_error(format!("Cannot define property {key}, object is not extensible")))
        }
    }

    /// <https://tc39.es/ecma262/#sec-createdatapropertyorthrow>
    #[inline]
    pub fn create_data_property(
        &self,
        vm: &mut Vm,
        key: impl Into<PropertyKey>,
        value: impl Into<Value>,
    ) -> Completion<()> {
        let (key, value) = (key.into(), value.into());
        if matches!(self.cell_type(), CellType::Object | CellType::Array)
            && key.as_index().is_some_and(|index| self.put_dense(vm, index as usize, value))
        {
            return Ok(());
        }
        if self.cell_type() == CellType::Object
            && key.as_index().is_none()
            && self.can_add(vm, key)
            && self.place_of(vm, key).is_none()
        {
            self.add_named(vm, key, Property::data(value, Attributes::DEFAULT), Addition::Computed);
            return Ok(());
        }
        self.define_or_throw(vm, key, Property::data(value, Attributes::DEFAULT))
    }

    /// Returns false if the property stays.
    pub fn delete(&self, vm: &mut Vm, key: PropertyKey) -> Completion<bool> {
        if let Some(methods) = self.interceptor() {
            return methods.delete(vm, key);
        }
        let Some(property) = self.get_own_property(vm, key)? else { return Ok(true) };
        if !property.attributes.has(Attributes::CONFIGURABLE)
            || (self.cell_type() == CellType::TypedArray && key.as_index().is_some())
        {
            return Ok(false);
        }
        if let Some(index) = key.as_index() {
            self.remove_element(vm, index);
            self.downcast::<MappedArguments>().inspect(|arguments| arguments.update(vm, index, None));
        } else if let Some(place) = self.find_named(vm, key) {
            self.remove_named(vm, key, place);
        }
        Ok(true)
    }

    /// <https://tc39.es/ecma262/#sec-deletepropertyorthrow>
    pub fn delete_or_throw(&self, vm: &mut Vm, key: PropertyKey) -> Completion<()> {
        if self.delete(vm, key)? { Ok(()) } else { Err(self.refused_delete(vm, key)) }
    }

    pub(crate) fn refused_delete(&self, vm: &mut Vm, key: PropertyKey) -> crate::Throw {
        let shown = vm.describe(self.as_value());
        vm.type_error(format!("Cannot delete property '{key}' of {shown}"))
    }

    pub fn get_prototype_of(&self, vm: &mut Vm) -> Completion<Option<Gc<Object>>> {
        match self.interceptor() {
            Some(methods) => methods.get_prototype_of(vm),
            None => Ok(self.prototype(vm)),
        }
    }

    /// Returns false if the object refuses, or if the chain would be a cycle.
    pub fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> Completion<bool> {
        if let Some(methods) = self.interceptor() {
            return methods.set_prototype_of(vm, prototype);
        }
        if prototype == self.prototype(vm) {
            return Ok(true);
        }
        let is_cycle = std::iter::successors(prototype, |each| each.prototype(vm)).any(|each| each == self.gc());
        if is_cycle || !self.shape(vm).traits.is_extensible || self.gc() == vm.builtin(Builtin::ObjectPrototype) {
            return Ok(false);
        }
        prototype.map(|prototype| prototype.make_watched(vm));
        self.make_lazy_properties(vm);
        self.transition(vm, Transition::Prototype(prototype));
        vm.elementless_prototype.set(None);
        vm.fire_all(self.gc());
        Ok(true)
    }

    pub fn is_extensible(&self, vm: &mut Vm) -> Completion<bool> {
        match self.interceptor() {
            Some(methods) => methods.is_extensible(vm),
            None => Ok(self.shape(vm).traits.is_extensible),
        }
    }

    /// Prevents extensions, seals or freezes. Returns false if the object refuses.
    ///
    /// <https://tc39.es/ecma262/#sec-setintegritylevel>
    pub fn restrict(&self, vm: &mut Vm, level: Integrity) -> Completion<bool> {
        if let Some(methods) = self.interceptor() {
            return self.restrict_through(vm, methods, level);
        } else if self.downcast::<TypedArray>().is_some_and(|array| !array.is_fixed_length()) {
            return Ok(false);
        } else if self.downcast::<Array>().is_some_and(|array| array.is_known_frozen()) {
            return Ok(true);
        }
        if let Some(arguments) = self.downcast::<MappedArguments>().filter(|_| level == Integrity::Frozen) {
            for (index, _) in self.element_indices(vm) {
                let descriptor = PropertyDescriptor { writable: Some(false), ..Default::default() };
                if arguments.mapped_value(index).is_some() {
                    self.define_own_property(vm, index.into(), descriptor)?;
                }
            }
        }
        if level != Integrity::NonExtensible && self.downcast::<TypedArray>().is_some_and(|array| array.length() > 0) {
            self.restrict_named(vm, Integrity::NonExtensible);
            return Err(vm.type_error("Cannot freeze array buffer views with elements"));
        }
        self.restrict_elements(vm, level);
        self.downcast::<Array>().filter(|_| level == Integrity::Frozen).inspect(|array| array.mark_frozen(vm));
        self.restrict_named(vm, level);
        Ok(true)
    }
}
