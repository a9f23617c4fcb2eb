//! `Reflect`: the internal methods of objects, as functions.

use camshaft_runtime::*;

use super::descriptor::describe_property;
use super::{key_array, prototype_value, to_prototype};
use crate::construction::to_constructor;
use crate::definitions::to_string_tag;

pub static REFLECT: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::method("apply", 3, apply),
        Definition::method("construct", 2, construct),
        Definition::method("defineProperty", 3, define_property),
        Definition::method("deleteProperty", 2, delete_property),
        Definition::method("get", 2, get),
        Definition::method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        Definition::method("getPrototypeOf", 1, get_prototype_of),
        Definition::method("has", 2, has),
        Definition::method("isExtensible", 1, is_extensible),
        Definition::method("ownKeys", 1, own_keys),
        Definition::method("preventExtensions", 1, prevent_extensions),
        Definition::method("set", 3, set),
        Definition::method("setPrototypeOf", 2, set_prototype_of),
        to_string_tag("Reflect"),
    ],
);

fn target(vm: &mut Vm, args: Args) -> Completion<Gc<Object>> {
    super::target(vm, args, "Reflect")
}

fn target_and_key(vm: &mut Vm, args: Args) -> Completion<(Gc<Object>, PropertyKey)> {
    Ok((target(vm, args)?, args.get(1).to_property_key(vm)?))
}

/// The argument at `index` if it was passed at all, and otherwise the first.
fn or_target(args: Args, index: usize) -> Value {
    args.get(if index < args.len() { index } else { 0 })
}

/// <https://tc39.es/ecma262/#sec-reflect.apply>
fn apply(vm: &mut Vm, args: Args) -> Completion {
    let (function, arguments) = (args.get(0).to_callable(vm)?, args.get(2).to_argument_list(vm)?);
    function.call(vm, args.get(1), &arguments)
}

/// <https://tc39.es/ecma262/#sec-reflect.construct>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let (constructor, new_target) = (to_constructor(vm, args.get(0))?, to_constructor(vm, or_target(args, 2))?);
    let arguments = args.get(1).to_argument_list(vm)?;
    constructor.construct(vm, &arguments, new_target).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.defineproperty>
fn define_property(vm: &mut Vm, args: Args) -> Completion {
    let ((object, key), descriptor) = (target_and_key(vm, args)?, PropertyDescriptor::from_value(vm, args.get(2))?);
    object.define_own_property(vm, key, descriptor).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.deleteproperty>
fn delete_property(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = target_and_key(vm, args)?;
    object.delete(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.get>
fn get(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = target_and_key(vm, args)?;
    object.get_with_receiver(vm, key, or_target(args, 2))
}

/// <https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = target_and_key(vm, args)?;
    describe_property(vm, object, key)
}

/// <https://tc39.es/ecma262/#sec-reflect.getprototypeof>
fn get_prototype_of(vm: &mut Vm, args: Args) -> Completion {
    let object = target(vm, args)?;
    prototype_value(vm, object)
}

/// <https://tc39.es/ecma262/#sec-reflect.has>
fn has(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = target_and_key(vm, args)?;
    object.has_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.isextensible>
fn is_extensible(vm: &mut Vm, args: Args) -> Completion {
    target(vm, args)?.is_extensible(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.ownkeys>
fn own_keys(vm: &mut Vm, args: Args) -> Completion {
    let object = target(vm, args)?;
    key_array(vm, object, |_| true)
}

/// <https://tc39.es/ecma262/#sec-reflect.preventextensions>
fn prevent_extensions(vm: &mut Vm, args: Args) -> Completion {
    target(vm, args)?.restrict(vm, Integrity::NonExtensible).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.set>
fn set(vm: &mut Vm, args: Args) -> Completion {
    let (object, key) = target_and_key(vm, args)?;
    object.set_with_receiver(vm, key, args.get(2), or_target(args, 3)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.setprototypeof>
fn set_prototype_of(vm: &mut Vm, args: Args) -> Completion {
    let (object, prototype) = (target(vm, args)?, to_prototype(vm, args.get(1))?);
    object.set_prototype_of(vm, prototype).map(Value::from)
}
