//! The `Object` constructor and its functions.

use camshaft_runtime::*;

use super::descriptor::{self, describe_property};
use super::{array_of_keys, key_array, prototype_value, set_prototype_or_throw, target, to_prototype};
use crate::array::as_plain_array;
use crate::construction::derived_prototype;
use crate::definitions::prototype;
use crate::iteration::Iterable;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Object", 1, construct),
    &[
        prototype(Builtin::ObjectPrototype),
        Definition::method("assign", 2, assign),
        Definition::method("create", 2, create),
        Definition::method("defineProperties", 2, define_properties),
        Definition::method("defineProperty", 3, define_property),
        Definition::method("entries", 1, entries),
        Definition::method("freeze", 1, |vm, args| restrict(vm, args, Integrity::Frozen)),
        Definition::method("fromEntries", 1, from_entries),
        Definition::method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        Definition::method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        Definition::method("getOwnPropertyNames", 1, get_own_property_names),
        Definition::method("getOwnPropertySymbols", 1, get_own_property_symbols),
        Definition::method("getPrototypeOf", 1, get_prototype_of),
        Definition::method("groupBy", 2, group_by),
        Definition::method("hasOwn", 2, has_own),
        Definition::method("is", 2, is),
        Definition::method("isExtensible", 1, is_extensible),
        Definition::method("isFrozen", 1, |vm, args| has_none_that_are(vm, args, Attributes::HIDDEN)),
        Definition::method("isSealed", 1, |vm, args| has_none_that_are(vm, args, Attributes::CONFIGURABLE)),
        Definition::method("keys", 1, keys),
        Definition::method("preventExtensions", 1, |vm, args| restrict(vm, args, Integrity::NonExtensible)),
        Definition::method("seal", 1, |vm, args| restrict(vm, args, Integrity::Sealed)),
        Definition::method("setPrototypeOf", 2, set_prototype_of),
        Definition::method("values", 1, values),
    ],
);

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let object = match derived_prototype(vm, args, Builtin::ObjectPrototype)? {
        Some(prototype) => Object::with_prototype(vm, Some(prototype)),
        None if args.get(0).is_nullish() => Object::new(vm),
        None => args.get(0).to_object(vm)?,
    };
    Ok(object.into())
}

fn is_string_key(key: &PropertyKey) -> bool {
    key.as_symbol().is_none()
}

/// <https://tc39.es/ecma262/#sec-object.assign>
fn assign(vm: &mut Vm, args: Args) -> Completion {
    let target = args.get(0).to_object(vm)?;
    for source in args.from(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(vm)?;
        target.assign_from(vm, &source)?;
    }
    Ok(target.into())
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &mut Vm, args: Args) -> Completion {
    let prototype = to_prototype(vm, args.get(0))?;
    let object = Object::with_prototype(vm, prototype);
    if args.get(1).is_undefined() { Ok(object.into()) } else { descriptor::define_properties(vm, object, args.get(1)) }
}

/// <https://tc39.es/ecma262/#sec-object.defineproperties>
fn define_properties(vm: &mut Vm, args: Args) -> Completion {
    let object = target(vm, args, "Object")?;
    descriptor::define_properties(vm, object, args.get(1))
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
fn define_property(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = (target(vm, args, "Object")?, args.get(1).to_property_key(vm)?);
    let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
    object.define_or_throw(vm, key, descriptor)?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-enumerableownproperties>
fn map_properties(vm: &mut Vm, args: Args, map: impl Fn(&mut Vm, PropertyKey, Value) -> Value) -> Completion {
    let (object, mut results) = (args.get(0).to_object(vm)?, List::new());
    object.for_each_enumerable(vm, is_string_key, |vm, key, value| {
        let result = map(vm, key, value);
        results.push(vm, result);
        Ok(())
    })?;
    Ok(Array::from_list(vm, results).into())
}

/// <https://tc39.es/ecma262/#sec-object.entries>
fn entries(vm: &mut Vm, args: Args) -> Completion {
    map_properties(vm, args, |vm, key, value| {
        let key = key.to_value(vm);
        Array::from_values(vm, &[key, value]).into()
    })
}

/// <https://tc39.es/ecma262/#sec-object.values>
fn values(vm: &mut Vm, args: Args) -> Completion {
    let of_array = as_plain_array(vm, args.get(0)).map(|(_, elements)| elements);
    if let Some(elements) = of_array.or_else(|| args.get(0).as_object()?.as_indexed_table(vm)) {
        let mut values = List::with_capacity(vm, elements.iter(0..elements.capacity()).flatten().count());
        elements.iter(0..elements.capacity()).flatten().for_each(|value| values.push(vm, value));
        return Ok(Array::from_list(vm, values).into());
    }
    map_properties(vm, args, |_, _, value| value)
}

/// <https://tc39.es/ecma262/#sec-object.keys>
fn keys(vm: &mut Vm, args: Args) -> Completion {
    let names = args.get(0).to_object(vm)?.enumerable_own_names(vm)?;
    Ok(Array::copy_of(vm, &names).into())
}

/// <https://tc39.es/ecma262/#sec-object.freeze>, `seal` and `preventExtensions`.
fn restrict(vm: &mut Vm, args: Args, level: Integrity) -> Completion {
    match args.get(0).as_object() {
        Some(object) if !object.restrict(vm, level)? => Err(vm.type_error("Cannot prevent extensions")),
        _ => Ok(args.get(0)),
    }
}

/// <https://tc39.es/ecma262/#sec-testintegritylevel>
fn has_none_that_are(vm: &mut Vm, args: Args, attributes: Attributes) -> Completion {
    let Some(object) = args.get(0).as_object() else { return Ok(Value::TRUE) };
    if object.is_extensible(vm)? {
        return Ok(Value::FALSE);
    } else if object.downcast::<Array>().is_some_and(|array| array.is_known_frozen()) {
        return Ok(Value::TRUE);
    } else if let Some(record) = object.as_record(vm) {
        return Ok(record.fields().all(|(_, _, own)| !own.has(attributes)).into());
    }
    for key in object.own_keys(vm)?.iter() {
        if object.get_own_property(vm, key)?.is_some_and(|own| own.attributes.has(attributes)) {
            return Ok(Value::FALSE);
        }
    }
    Ok(Value::TRUE)
}

/// <https://tc39.es/ecma262/#sec-object.fromentries>
fn from_entries(vm: &mut Vm, args: Args) -> Completion {
    let object = Object::new(vm);
    Iterable::require(vm, args.get(0))?.for_each_entry(vm, |vm, key, value| {
        let key = key.to_property_key(vm)?;
        object.create_data_property(vm, key, value)
    })?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    describe_property(vm, object, key)
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptors>
fn get_own_property_descriptors(vm: &mut Vm, args: Args) -> Completion {
    let (object, result) = (args.get(0).to_object(vm)?, Object::new(vm));
    for key in object.own_keys(vm)?.iter() {
        let descriptor = describe_property(vm, object, key)?;
        if !descriptor.is_undefined() {
            result.create_data_property(vm, key, descriptor)?;
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertynames>
fn get_own_property_names(vm: &mut Vm, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    key_array(vm, object, is_string_key)
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertysymbols>
fn get_own_property_symbols(vm: &mut Vm, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    // No index is a symbol, so an array's need not be listed.
    if object.cell_type() == CellType::Array {
        let keys = object.named_keys(vm);
        return Ok(array_of_keys(vm, keys.iter().filter(|key| !is_string_key(key))));
    }
    key_array(vm, object, |key| !is_string_key(key))
}

/// <https://tc39.es/ecma262/#sec-object.getprototypeof>
fn get_prototype_of(vm: &mut Vm, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    prototype_value(vm, object)
}

/// <https://tc39.es/ecma262/#sec-object.groupby>
fn group_by(vm: &mut Vm, args: Args) -> Completion {
    let (callback, groups, mut index) = (args.get(1).to_callable(vm)?, Object::with_prototype(vm, None), 0u64);
    Iterable::require(vm, args.get(0))?.for_each(vm, |vm, value| {
        let key = callback.call(vm, Value::UNDEFINED, &[value, index.into()])?.to_property_key(vm)?;
        index += 1;
        if let Some(group) = groups.get(vm, key)?.downcast::<Array>() {
            group.push(vm, value);
            return Ok(());
        }
        let group = Array::from_values(vm, &[value]);
        groups.create_data_property(vm, key, group)
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    Ok(object.has_own_property(vm, key)?.into())
}

/// <https://tc39.es/ecma262/#sec-object.is>
fn is(vm: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).same_value(vm, args.get(1)).into())
}

/// <https://tc39.es/ecma262/#sec-object.isextensible>
fn is_extensible(vm: &mut Vm, args: Args) -> Completion {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &mut Vm, args: Args) -> Completion {
    if args.get(0).is_nullish() {
        return Err(vm.type_error("Object.setPrototypeOf called on null or undefined"));
    }
    let prototype = to_prototype(vm, args.get(1))?;
    if let Some(object) = args.get(0).as_object() {
        set_prototype_or_throw(vm, object, prototype)?;
    }
    Ok(args.get(0))
}
