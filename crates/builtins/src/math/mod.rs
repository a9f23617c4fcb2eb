//! `Math`. What is not exact comes from `libm`, so that results have the same bits on every platform.

mod sum;

use std::f64::consts;
use std::hash::{BuildHasher, RandomState};

use camshaft_runtime::*;

use crate::definitions::to_string_tag;
use crate::iteration::Iterable;
use crate::state::State;

/// A function of one number.
macro_rules! unary {
    ($name:literal, $function:expr) => {
        unary!($name, $function, None)
    };
    ($name:literal, $function:expr, $intrinsic:ident) => {
        Definition::intrinsic(
            $name,
            1,
            |vm, args| args.get(0).to_number(vm).map($function).map(Value::number),
            Intrinsic::$intrinsic,
        )
    };
}

/// <https://tc39.es/ecma262/#sec-math-object>
pub static MATH: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        unary!("abs", f64::abs, MathAbs),
        unary!("acos", libm::acos),
        unary!("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        unary!("asin", libm::asin),
        unary!("asinh", libm::asinh),
        unary!("atan", libm::atan),
        Definition::method("atan2", 2, atan2),
        unary!("atanh", libm::atanh),
        unary!("cbrt", libm::cbrt),
        unary!("ceil", f64::ceil, MathCeil),
        Definition::intrinsic("clz32", 1, clz32, Intrinsic::MathClz32),
        unary!("cos", libm::cos, MathCos),
        unary!("cosh", libm::cosh),
        unary!("exp", libm::exp, MathExp),
        unary!("expm1", libm::expm1),
        unary!("f16round", |x| half::to_f64(half::from_f64(x))),
        unary!("floor", f64::floor, MathFloor),
        unary!("fround", |x| f64::from(x as f32), MathFround),
        Definition::method("hypot", 2, hypot),
        Definition::intrinsic("imul", 2, imul, Intrinsic::MathImul),
        unary!("log", libm::log, MathLog),
        unary!("log10", libm::log10),
        unary!("log1p", libm::log1p),
        unary!("log2", libm::log2),
        Definition::intrinsic("max", 2, max, Intrinsic::MathMax),
        Definition::intrinsic("min", 2, min, Intrinsic::MathMin),
        Definition::intrinsic("pow", 2, pow, Intrinsic::MathPow),
        Definition::method("random", 0, |vm, _| Ok(vm.state::<State>().random.next().into())),
        unary!("round", round, MathRound),
        unary!("sign", |x| if x == 0.0 { x } else { x.signum() }, MathSign),
        unary!("sin", libm::sin, MathSin),
        unary!("sinh", libm::sinh),
        unary!("sqrt", f64::sqrt, MathSqrt),
        Definition::method("sumPrecise", 1, sum_precise),
        unary!("tan", libm::tan),
        unary!("tanh", libm::tanh),
        unary!("trunc", f64::trunc, MathTrunc),
        Definition::constant("E", consts::E),
        Definition::constant("LN10", consts::LN_10),
        Definition::constant("LN2", consts::LN_2),
        Definition::constant("LOG10E", consts::LOG10_E),
        Definition::constant("LOG2E", consts::LOG2_E),
        Definition::constant("PI", consts::PI),
        Definition::constant("SQRT1_2", consts::FRAC_1_SQRT_2),
        Definition::constant("SQRT2", consts::SQRT_2),
        to_string_tag("Math"),
    ],
);

/// <https://tc39.es/ecma262/#sec-math.atan2>
fn atan2(vm: &mut Vm, args: Args) -> Completion {
    Ok(libm::atan2(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.clz32>
fn clz32(vm: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).to_uint32(vm)?.leading_zeros().into())
}

/// <https://tc39.es/ecma262/#sec-math.imul>
fn imul(vm: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).to_int32(vm)?.wrapping_mul(args.get(1).to_int32(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.pow>
fn pow(vm: &mut Vm, args: Args) -> Completion {
    Ok(number::power(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.round>
fn round(x: f64) -> f64 {
    let above = x.ceil();
    if above - 0.5 > x { above - 1.0 } else { above }
}

fn fold(vm: &mut Vm, args: Args, initial: f64, combine: impl Fn(f64, f64) -> f64) -> Completion {
    args.iter().try_fold(initial, |result, value| Ok(combine(result, value.to_number(vm)?))).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &mut Vm, args: Args) -> Completion {
    fold(vm, args, 0.0, libm::hypot)
}

/// <https://tc39.es/ecma262/#sec-math.max>
fn max(vm: &mut Vm, args: Args) -> Completion {
    fold(
        vm,
        args,
        f64::NEG_INFINITY,
        |a, b| if b.is_nan() || b > a || (a == b && a.is_sign_negative()) { b } else { a },
    )
}

/// <https://tc39.es/ecma262/#sec-math.min>
fn min(vm: &mut Vm, args: Args) -> Completion {
    fold(vm, args, f64::INFINITY, |a, b| if b.is_nan() || b < a || (a == b && b.is_sign_negative()) { b } else { a })
}

/// <https://tc39.es/ecma262/#sec-math.sumprecise>
fn sum_precise(vm: &mut Vm, args: Args) -> Completion {
    let mut sum = sum::ExactSum::new();
    Iterable::require(vm, args.get(0))?.for_each(vm, |vm, value| {
        sum.add(value.as_number().ok_or_else(|| vm.type_error("Math.sumPrecise requires numbers"))?);
        Ok(())
    })?;
    Ok(sum.rounded().into())
}

/// The xoroshiro128+ generator, seeded by the system.
pub struct Random(u64, u64);

impl Default for Random {
    fn default() -> Random {
        let seed = RandomState::new();
        Random(seed.hash_one(0), seed.hash_one(1) | 1)
    }
}

impl Random {
    /// <https://tc39.es/ecma262/#sec-math.random>
    fn next(&mut self) -> f64 {
        let (bits, mixed) = (self.0.wrapping_add(self.1), self.0 ^ self.1);
        *self = Random(self.0.rotate_left(24) ^ mixed ^ (mixed << 16), mixed.rotate_left(37));
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }
}
