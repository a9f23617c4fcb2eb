//! `WeakRef` and `FinalizationRegistry`.

use camshaft_runtime::*;

use crate::construction::{instance_prototype, receiver, require_new};
use crate::definitions::{Class, prototype, to_string_tag};
use crate::symbol::registry_key;

cell! {
    pub struct WeakRef: WeakRef extends Object {
        cell: Gc<WeakCell>,
    }
}

pub static WEAK_REF: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("WeakRef", 1, construct_reference),
        &[prototype(Builtin::WeakRefPrototype)],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::WeakRef),
            Definition::method("deref", 0, deref),
            to_string_tag("WeakRef"),
        ],
    ),
};

pub static REGISTRY: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("FinalizationRegistry", 1, construct_registry),
        &[prototype(Builtin::FinalizationRegistryPrototype)],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::FinalizationRegistry),
            Definition::method("register", 2, register),
            Definition::method("unregister", 1, unregister),
            to_string_tag("FinalizationRegistry"),
        ],
    ),
};

/// Throws unless <https://tc39.es/ecma262/#sec-canbeheldweakly>. `role` ends the message.
#[inline]
pub fn to_weak_target(vm: &mut Vm, value: Value, role: &str) -> Completion {
    if value.as_object().is_some() || value.downcast().is_some_and(|symbol| registry_key(vm, symbol).is_none()) {
        return Ok(value);
    }
    Err(vm.type_error(format!("Invalid value used {role}")))
}

/// <https://tc39.es/ecma262/#sec-weak-ref-target>
fn construct_reference(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    let target = to_weak_target(vm, args.get(0), "as weak reference target")?;
    let (prototype, cell) = (instance_prototype(vm, args, Builtin::WeakRefPrototype)?, WeakCell::new(vm, target));
    let object = Object::base_of::<WeakRef>(vm, prototype);
    Ok(vm.allocate(WeakRef { object, cell }).into())
}

/// <https://tc39.es/ecma262/#sec-weak-ref.prototype.deref>
fn deref(vm: &mut Vm, args: Args) -> Completion {
    Ok(receiver::<WeakRef>(vm, args, "WeakRef.prototype")?.cell.target(vm).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback>
fn construct_registry(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    let callback = args.get(0).to_callable(vm)?;
    let prototype = instance_prototype(vm, args, Builtin::FinalizationRegistryPrototype)?;
    Ok(FinalizationRegistry::new(vm, prototype, callback).into())
}

fn this_registry(vm: &mut Vm, args: Args) -> Completion<Gc<FinalizationRegistry>> {
    receiver(vm, args, "FinalizationRegistry.prototype")
}

fn to_token(vm: &mut Vm, value: Value) -> Completion {
    to_weak_target(vm, value, "as unregister token")
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.register>
fn register(vm: &mut Vm, args: Args) -> Completion {
    let (registry, target) = (this_registry(vm, args)?, to_weak_target(vm, args.get(0), "as finalization target")?);
    if target == args.get(1) {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: the target must not be the held value"));
    }
    let token = (!args.get(2).is_undefined()).then(|| to_token(vm, args.get(2))).transpose()?;
    registry.register(vm, target, args.get(1), token).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister>
fn unregister(vm: &mut Vm, args: Args) -> Completion {
    let (registry, token) = (this_registry(vm, args)?, to_token(vm, args.get(0))?);
    Ok(registry.unregister(vm, token).into())
}
