//! `Boolean`.

use camshaft_runtime::*;

use crate::construction::{primitive_or_wrapper, primitive_receiver};
use crate::definitions::prototype;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Boolean", 1, construct),
    &[prototype(Builtin::BooleanPrototype)],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::custom(
    Builtin::ObjectPrototype,
    |vm, prototype| PrimitiveWrapper::new(vm, prototype, Value::FALSE).as_object(),
    &[
        Definition::builtin("constructor", Builtin::Boolean),
        Definition::method("toString", 0, to_string),
        Definition::method("valueOf", 0, value_of),
    ],
);

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    primitive_or_wrapper(vm, args, args.get(0).to_boolean().into(), Builtin::BooleanPrototype)
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    Ok(value_of(vm, args)?.to_string(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> Completion {
    primitive_receiver(vm, args, "Boolean", Value::as_boolean).map(Value::from)
}
