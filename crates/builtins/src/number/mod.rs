//! `Number`, `parseInt` and `parseFloat`.

mod format;

use std::ops::RangeInclusive;

use camshaft_runtime::number::{Digits, parse_decimal_prefix, parse_power_of_two_digits};
use camshaft_runtime::*;

use crate::construction::{primitive_or_wrapper, primitive_receiver};
use crate::definitions::{prototype, shared_function};

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Number", 1, construct),
    &[
        prototype(Builtin::NumberPrototype),
        Definition::method("isFinite", 1, |_, args| is_number_that(args, f64::is_finite)),
        Definition::intrinsic(
            "isInteger",
            1,
            |_, args| is_number_that(args, |x| x.fract() == 0.0),
            Intrinsic::NumberIsInteger,
        ),
        Definition::intrinsic("isNaN", 1, |_, args| is_number_that(args, f64::is_nan), Intrinsic::NumberIsNaN),
        Definition::method("isSafeInteger", 1, |_, args| {
            is_number_that(args, |x| x.fract() == 0.0 && x.abs() <= MAX_SAFE)
        }),
        Definition::builtin("parseFloat", Builtin::ParseFloat),
        Definition::builtin("parseInt", Builtin::ParseInt),
        Definition::constant("EPSILON", f64::EPSILON),
        Definition::constant("MAX_SAFE_INTEGER", MAX_SAFE),
        Definition::constant("MAX_VALUE", f64::MAX),
        Definition::constant("MIN_SAFE_INTEGER", -MAX_SAFE),
        Definition::constant("MIN_VALUE", 0f64.next_up()),
        Definition::constant("NaN", f64::NAN),
        Definition::constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        Definition::constant("POSITIVE_INFINITY", f64::INFINITY),
    ],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::custom(
    Builtin::ObjectPrototype,
    |vm, prototype| PrimitiveWrapper::new(vm, prototype, Value::smi(0)).as_object(),
    &[
        Definition::builtin("constructor", Builtin::Number),
        Definition::method("toExponential", 1, to_exponential),
        Definition::method("toFixed", 1, to_fixed),
        Definition::method("toLocaleString", 0, to_decimal),
        Definition::method("toPrecision", 1, to_precision),
        Definition::method("toString", 1, to_string),
        Definition::method("valueOf", 0, |vm, args| this_number(vm, args).map(Value::from)),
    ],
);

pub static PARSE_FLOAT: BuiltinObject = shared_function("parseFloat", 1, parse_float);
pub static PARSE_INT: BuiltinObject = shared_function("parseInt", 2, parse_int);

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let numeric = args.first().map_or(Ok(Value::smi(0)), |value| value.to_numeric(vm))?;
    let number = numeric.downcast::<BigInt>().map_or(numeric, |bigint| bigint.to_f64().into());
    primitive_or_wrapper(vm, args, number, Builtin::NumberPrototype)
}

/// <https://tc39.es/ecma262/#sec-number.isfinite> and the other tests, which convert nothing.
fn is_number_that(args: Args, test: impl Fn(f64) -> bool) -> Completion {
    Ok(args.get(0).as_number().is_some_and(test).into())
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
fn parse_float(vm: &mut Vm, args: Args) -> Completion {
    let string = args.get(0).to_string(vm)?;
    Ok(parse_decimal_prefix(string.chars(vm).trim_start()).map_or(Value::NAN, |(value, _)| value.into()))
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
fn parse_int(vm: &mut Vm, args: Args) -> Completion {
    // In this range a number's text has no exponent.
    if let Some(number) = args.get(0).as_number().filter(|number| (1e-6..1e21).contains(&number.abs()))
        && (args.get(1).is_undefined() || args.get(1) == Value::smi(10))
    {
        return Ok(number.trunc().into());
    }
    let (string, radix) = (args.get(0).to_string(vm)?, args.get(1).to_uint32(vm)?);
    let chars = string.chars(vm).trim_start();
    let is = |at: usize, any: &[u8]| chars.get(at).is_some_and(|unit| any.iter().any(|&each| unit == each.into()));
    let start = usize::from(is(0, b"+-"));
    let (radix, start) = match radix {
        0 | 16 if is(start, b"0") && is(start + 1, b"xX") => (16, start + 2),
        0 => (10, start),
        2..=36 => (radix, start),
        _ => return Ok(Value::NAN),
    };
    let digits = chars.slice(start..chars.len()).iter().map_while(|unit| char::from_u32(unit.into())?.to_digit(radix));
    let (mut count, mut exact) = (0, 0u64);
    for digit in digits.clone() {
        (count, exact) = (count + 1, exact.saturating_mul(radix.into()).saturating_add(digit.into()));
    }
    let magnitude = match count {
        0 => f64::NAN,
        _ if exact <= MAX_SAFE_INTEGER => exact as f64,
        _ if radix == 10 => number::string_to_number(chars.slice(start..start + count)),
        _ if radix.is_power_of_two() => parse_power_of_two_digits(digits, radix),
        _ => digits.fold(0.0, |value, digit| value * f64::from(radix) + f64::from(digit)),
    };
    Ok(if is(0, b"-") { -magnitude } else { magnitude }.into())
}

fn this_number(vm: &mut Vm, args: Args) -> Completion<f64> {
    primitive_receiver(vm, args, "Number", Value::as_number)
}

fn to_decimal(vm: &mut Vm, args: Args) -> Completion {
    this_number(vm, args).map(|number| vm.number_to_string(number).into())
}

fn within(vm: &mut Vm, value: f64, range: RangeInclusive<u8>, what: &str) -> Completion<usize> {
    let (least, most) = range.into_inner();
    if value < least.into() || value > most.into() {
        return Err(vm.range_error(format!("{what} must be between {least} and {most}")));
    }
    Ok(value as usize)
}

fn signed(vm: &mut Vm, number: f64, format: impl FnOnce(f64) -> String) -> Completion {
    let mut text = format(number.abs());
    if number < 0.0 {
        text.insert(0, '-');
    }
    Ok(JsString::from_str(vm, &text).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &mut Vm, args: Args) -> Completion {
    let (number, places) = (this_number(vm, args)?, args.get(0).to_integer_or_infinity(vm)?);
    if !number.is_finite() {
        return to_decimal(vm, args);
    }
    let places = within(vm, places, 0..=100, "toExponential() argument")?;
    signed(vm, number, |magnitude| format::exponential(magnitude, (!args.get(0).is_undefined()).then_some(places)))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &mut Vm, args: Args) -> Completion {
    let (number, places) = (this_number(vm, args)?, args.get(0).to_integer_or_infinity(vm)?);
    let places = within(vm, places, 0..=100, "toFixed() digits argument")?;
    if let Some(digits) = format::scaled(number.abs(), places) {
        Ok(Digits::of(number < 0.0, digits, 10, places, |text| JsString::new(vm, text)).into())
    } else if number.abs() < 1e21 {
        signed(vm, number, |magnitude| format::fixed(magnitude, places))
    } else {
        to_decimal(vm, args)
    }
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &mut Vm, args: Args) -> Completion {
    let (number, digits) = (this_number(vm, args)?, args.get(0).to_integer_or_infinity(vm)?);
    if !number.is_finite() || args.get(0).is_undefined() {
        return to_decimal(vm, args);
    }
    let digits = within(vm, digits, 1..=100, "toPrecision() argument")?;
    signed(vm, number, |magnitude| format::precision(magnitude, digits))
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let number = this_number(vm, args)?;
    let radix = if args.get(0).is_undefined() { 10.0 } else { args.get(0).to_integer_or_infinity(vm)? };
    match within(vm, radix, 2..=36, "toString() radix")? {
        radix if radix != 10 && number.abs() <= MAX_SAFE && (number as i64) as f64 == number => {
            Ok(Digits::of(number < 0.0, number.abs() as u64, radix as u64, 0, |text| JsString::new(vm, text)).into())
        }
        radix if radix != 10 && number.is_finite() => {
            signed(vm, number, |magnitude| format::in_radix(magnitude, radix as u8))
        }
        _ => Ok(vm.number_to_string(number).into()),
    }
}
