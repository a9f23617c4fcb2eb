//! The `String` constructor and its functions.

use camshaft_runtime::*;

use crate::array::ArrayLike;
use crate::construction::primitive_or_wrapper;
use crate::definitions::prototype;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("String", 1, construct),
    &[
        prototype(Builtin::StringPrototype),
        Definition::intrinsic("fromCharCode", 1, from_char_code, Intrinsic::StringFromCharCode),
        Definition::method("fromCodePoint", 1, from_code_point),
        Definition::method("raw", 1, raw),
    ],
);

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    if let (Some(symbol), None) = (args.get(0).downcast(), args.new_target()) {
        return crate::symbol::descriptive_string(vm, symbol);
    }
    let string = if args.is_empty() { vm.empty_string() } else { args.get(0).to_string(vm)? };
    primitive_or_wrapper(vm, args, string.into(), Builtin::StringPrototype)
}

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
fn from_char_code(vm: &mut Vm, args: Args) -> Completion {
    let mut text = StringBuilder::new();
    for code in args.iter() {
        text.push_unit(code.to_uint32(vm)? as u16);
    }
    Ok(text.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
fn from_code_point(vm: &mut Vm, args: Args) -> Completion {
    let mut text = StringBuilder::new();
    for &value in args.iter() {
        let number = Value::from(value.to_number(vm)?);
        let Some(code_point) = number.as_array_index().filter(|&code_point| code_point <= char::MAX.into()) else {
            let shown = vm.describe(value);
            return Err(vm.range_error(format!("Invalid code point {shown}")));
        };
        text.push_code_point(code_point);
    }
    Ok(text.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.raw>
fn raw(vm: &mut Vm, args: Args) -> Completion {
    let key = vm.key("raw");
    let literals = args.get(0).to_object(vm)?.get(vm, key)?.to_object(vm)?;
    let (literals, mut text) = (ArrayLike::new(vm, literals)?, StringBuilder::new());
    for index in 0..literals.length {
        if (1..args.len() as u64).contains(&index) {
            let substitution = args.get(index as usize).to_string(vm)?;
            text.push_string(vm, substitution);
        }
        let literal = literals.get(vm, index)?.to_string(vm)?;
        text.push_string(vm, literal);
        text.check(vm)?;
    }
    Ok(text.finish(vm)?.into())
}
