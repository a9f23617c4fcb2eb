//! Property descriptors to and from the objects that programs see.

use camshaft_heap::Gc;

use super::Addition;
use crate::realm::ShapeKind;
use crate::{Attributes, Completion, Names, Object, Property, PropertyDescriptor, Value, Vm};

impl PropertyDescriptor {
    /// <https://tc39.es/ecma262/#sec-topropertydescriptor>
    pub fn from_value(vm: &mut Vm, value: Value) -> Completion<PropertyDescriptor> {
        let Some(object) = value.as_object() else {
            let shown = vm.describe(value);
            return Err(vm.type_error(format!("Property description must be an object: {shown}")));
        };
        let field = |vm: &mut Vm, key| object.has_property(vm, key)?.then(|| object.get(vm, key)).transpose();
        let half = |vm: &mut Vm, key, role: &str| match field(vm, key)? {
            Some(function) if !function.is_undefined() && function.as_callable().is_none() => {
                let shown = vm.describe(function);
                Err(vm.type_error(format!("{role} must be a function: {shown}")))
            }
            function => Ok(function.map(Value::as_callable)),
        };
        let Names { enumerable, configurable, value, writable, get, set, .. } = vm.names;
        let descriptor = PropertyDescriptor {
            enumerable: field(vm, enumerable)?.map(Value::to_boolean),
            configurable: field(vm, configurable)?.map(Value::to_boolean),
            value: field(vm, value)?,
            writable: field(vm, writable)?.map(Value::to_boolean),
            get: half(vm, get, "Getter")?,
            set: half(vm, set, "Setter")?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(vm.type_error(
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
            ));
        }
        Ok(descriptor)
    }

    /// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
    pub fn to_object(self, vm: &mut Vm) -> Gc<Object> {
        if let (Some(value), Some(writable), Some(enumerable), Some(configurable)) =
            (self.value, self.writable, self.enumerable, self.configurable)
        {
            let shape = vm.realm_shape(ShapeKind::DataDescriptor);
            let result = Object::with_shape(vm, shape);
            result.initialize_fields(vm, &[value, writable.into(), enumerable.into(), configurable.into()]);
            return result;
        }
        let result = Object::new(vm);
        let function = |half: Option<Gc<Object>>| half.map_or(Value::UNDEFINED, Value::from);
        for (key, value) in [
            (vm.names.value, self.value),
            (vm.names.writable, self.writable.map(Value::from)),
            (vm.names.get, self.get.map(function)),
            (vm.names.set, self.set.map(function)),
            (vm.names.enumerable, self.enumerable.map(Value::from)),
            (vm.names.configurable, self.configurable.map(Value::from)),
        ] {
            if let Some(value) = value {
                result.add_named(vm, key, Property::data(value, Attributes::DEFAULT), Addition::Literal);
            }
        }
        result
    }
}
