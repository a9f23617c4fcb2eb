//! `BigInt`.

use camshaft_runtime::*;

use crate::construction::primitive_receiver;
use crate::definitions::{Class, prototype, to_string_tag};
use crate::position::to_index;

pub static BIGINT: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("BigInt", 1, construct),
        &[
            prototype(Builtin::BigIntPrototype),
            Definition::method("asIntN", 2, |vm, args| wrap(vm, args, BigInt::wrap_signed)),
            Definition::method("asUintN", 2, |vm, args| wrap(vm, args, BigInt::wrap_unsigned)),
        ],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::BigInt),
            Definition::method("toLocaleString", 0, |vm, args| Ok(this_bigint(vm, args)?.to_text(vm, 10).into())),
            Definition::method("toString", 0, to_string),
            Definition::method("valueOf", 0, |vm, args| this_bigint(vm, args).map(Value::from)),
            to_string_tag("BigInt"),
        ],
    ),
};

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    if args.new_target().is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    if let Some(integer) = primitive.as_smi() {
        return Ok(BigInt::from_i128(vm, integer.into()).into());
    }
    match primitive.as_number() {
        Some(number) => BigInt::from_number(vm, number).map(Value::from),
        None => primitive.to_bigint(vm).map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-bigint.asintn> and `asUintN`.
fn wrap(vm: &mut Vm, args: Args, wrap: fn(&BigInt, &mut Vm, usize) -> Completion<Gc<BigInt>>) -> Completion {
    let bits = to_index(vm, args.get(0), |shown| format!("Invalid number of bits: {shown}"))?;
    let bigint = args.get(1).to_bigint(vm)?;
    wrap(&bigint, vm, bits as usize).map(Value::from)
}

fn this_bigint(vm: &mut Vm, args: Args) -> Completion<Gc<BigInt>> {
    primitive_receiver(vm, args, "BigInt", Value::downcast)
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let bigint = this_bigint(vm, args)?;
    let radix = if args.get(0).is_undefined() { 10.0 } else { args.get(0).to_integer_or_infinity(vm)? };
    if !(2.0..=36.0).contains(&radix) {
        return Err(vm.range_error("toString() radix must be between 2 and 36"));
    }
    Ok(bigint.to_text(vm, radix as u8).into())
}
