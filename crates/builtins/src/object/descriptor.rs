//! Property descriptors to and from the objects that programs see.

use camshaft_runtime::*;

/// <https://tc39.es/ecma262/#sec-topropertydescriptor>
pub fn to_descriptor(vm: &mut Vm, value: Value) -> Completion<PropertyDescriptor> {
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

/// An object that describes an own property, or `undefined`.
///
/// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
pub fn describe_property(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> Completion {
    let Some(property) = object.get_own_property(vm, key)? else { return Ok(Value::UNDEFINED) };
    let (descriptor, result) = (PropertyDescriptor::from(property), Object::new(vm));
    let function = |half: Option<Gc<Object>>| half.map_or(Value::UNDEFINED, Value::from);
    for (key, value) in [
        (vm.names.value, descriptor.value),
        (vm.names.writable, descriptor.writable.map(Value::from)),
        (vm.names.get, descriptor.get.map(function)),
        (vm.names.set, descriptor.set.map(function)),
        (vm.names.enumerable, descriptor.enumerable.map(Value::from)),
        (vm.names.configurable, descriptor.configurable.map(Value::from)),
    ] {
        value.inspect(|&value| result.put(vm, key, Property::data(value, Attributes::DEFAULT)));
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-objectdefineproperties>
pub fn define_properties(vm: &mut Vm, object: Gc<Object>, properties: Value) -> Completion {
    // All are read before any is defined. The list keeps alive what the vector points to.
    let (mut descriptors, mut keys, mut held) = (Vec::new(), Keys::default(), List::new());
    let properties = properties.to_object(vm)?;
    super::for_each_enumerable(
        vm,
        properties,
        |_| true,
        |vm, key, value| {
            let descriptor = to_descriptor(vm, value)?;
            let halves = [descriptor.get, descriptor.set].map(|half| half.flatten().map(Value::from));
            halves.into_iter().chain([descriptor.value]).flatten().for_each(|value| held.push(vm, value));
            keys.push(vm, key);
            descriptors.push(descriptor);
            Ok(())
        },
    )?;
    for (key, descriptor) in keys.iter().zip(descriptors) {
        object.define_or_throw(vm, key, descriptor)?;
    }
    std::hint::black_box(&held);
    Ok(object.into())
}
