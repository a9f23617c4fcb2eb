//! Describing and defining properties with the objects that programs see.

use camshaft_runtime::*;

/// An object that describes an own property, or `undefined`.
pub fn describe_property(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> Completion {
    let Some(property) = object.get_own_property(vm, key)? else { return Ok(Value::UNDEFINED) };
    Ok(PropertyDescriptor::from(property).to_object(vm).into())
}

/// <https://tc39.es/ecma262/#sec-objectdefineproperties>
pub fn define_properties(vm: &mut Vm, object: Gc<Object>, properties: Value) -> Completion {
    // All are read before any is defined. The list keeps alive what the vector points to.
    let (mut descriptors, mut keys, mut held) = (Vec::new(), Keys::default(), List::new());
    let properties = properties.to_object(vm)?;
    properties.for_each_enumerable(
        vm,
        |_| true,
        |vm, key, value| {
            let descriptor = PropertyDescriptor::from_value(vm, value)?;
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
