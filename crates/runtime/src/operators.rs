//! The meaning of the arithmetic, comparison and `instanceof` operators.

use std::cmp::Ordering;

use camshaft_abi::value::wrap_to_i32;
use camshaft_bytecode::{BinaryOp, CompareOp, UnaryOp};

use crate::number::{modulo, power};
use crate::{BigInt, BoundFunction, Builtin, Completion, Hint, Object, Unpacked, Value, Vm};

/// <https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator>
#[inline(always)]
pub fn binary(vm: &mut Vm, op: BinaryOp, mut lhs: Value, mut rhs: Value) -> Completion {
    if let (Some(a), Some(b)) = (lhs.downcast::<BigInt>(), rhs.downcast::<BigInt>()) {
        return a.binary(vm, op, &b).map(Value::from);
    } else if op == BinaryOp::Add {
        lhs = lhs.to_primitive(vm, Hint::Default)?;
        rhs = rhs.to_primitive(vm, Hint::Default)?;
        if lhs.as_string().is_some() || rhs.as_string().is_some() {
            let (lhs, rhs) = (lhs.to_string(vm)?, rhs.to_string(vm)?);
            return Ok(lhs.concat(vm, rhs)?.into());
        }
    }
    let (lhs, rhs) = (lhs.to_numeric(vm)?, rhs.to_numeric(vm)?);
    let (Some(a), Some(b)) = (lhs.as_number(), rhs.as_number()) else {
        return match (lhs.downcast::<BigInt>(), rhs.downcast::<BigInt>()) {
            (Some(a), Some(b)) => a.long_binary(vm, op, &b).map(Value::from),
            _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        };
    };
    let (x, y) = (|| wrap_to_i32(a), || wrap_to_i32(b));
    Ok(match op {
        BinaryOp::Add => (a + b).into(),
        BinaryOp::Sub => (a - b).into(),
        BinaryOp::Mul => (a * b).into(),
        BinaryOp::Div => (a / b).into(),
        BinaryOp::Mod => modulo(a, b).into(),
        BinaryOp::Exp => power(a, b).into(),
        BinaryOp::BitAnd => (x() & y()).into(),
        BinaryOp::BitOr => (x() | y()).into(),
        BinaryOp::BitXor => (x() ^ y()).into(),
        BinaryOp::ShiftLeft => x().wrapping_shl(y() as u32).into(),
        BinaryOp::ShiftRight => x().wrapping_shr(y() as u32).into(),
        BinaryOp::ShiftRightUnsigned => (x() as u32).wrapping_shr(y() as u32).into(),
    })
}

#[inline(always)]
pub fn unary(vm: &mut Vm, op: UnaryOp, operand: Value) -> Completion {
    let operand = operand.to_numeric(vm)?;
    if let Some(bigint) = operand.downcast::<BigInt>().filter(|_| op != UnaryOp::ToNumber) {
        return bigint.unary(vm, op).map(Value::from);
    }
    let number = operand.to_number(vm)?;
    Ok(match op {
        UnaryOp::Increment => (number + 1.0).into(),
        UnaryOp::Decrement => (number - 1.0).into(),
        UnaryOp::Negate => (-number).into(),
        UnaryOp::BitNot => (!wrap_to_i32(number)).into(),
        UnaryOp::ToNumber | UnaryOp::ToNumeric => number.into(),
    })
}

#[inline(always)]
pub fn compare(vm: &mut Vm, op: CompareOp, lhs: Value, rhs: Value) -> Completion<bool> {
    let holds = match op {
        CompareOp::Equal => return lhs.loosely_equals(vm, rhs),
        CompareOp::StrictEqual => return Ok(lhs.strict_equals(vm, rhs)),
        CompareOp::Less => Ordering::is_lt,
        CompareOp::LessEqual => Ordering::is_le,
        CompareOp::Greater => Ordering::is_gt,
        CompareOp::GreaterEqual => Ordering::is_ge,
    };
    if let (Some(a), Some(b)) = (lhs.as_string(), rhs.as_string()) {
        return Ok(holds(a.chars(vm).cmp(&b.chars(vm))));
    } else if let (Some(a), Some(b)) = (lhs.downcast::<BigInt>(), rhs.downcast::<BigInt>()) {
        return Ok(holds(a.compare(&b)));
    }
    Ok(order(vm, lhs, rhs)?.is_some_and(holds))
}

/// <https://tc39.es/ecma262/#sec-islessthan>
fn order(vm: &mut Vm, lhs: Value, rhs: Value) -> Completion<Option<Ordering>> {
    let (lhs, rhs) = (lhs.to_primitive(vm, Hint::Number)?, rhs.to_primitive(vm, Hint::Number)?);
    if let (Some(a), Some(b)) = (lhs.as_string(), rhs.as_string()) {
        return Ok(Some(a.chars(vm).cmp(&b.chars(vm))));
    } else if let Some(bigint) = lhs.downcast::<BigInt>() {
        return bigint.compare_with(vm, rhs);
    } else if let Some(bigint) = rhs.downcast::<BigInt>() {
        return Ok(bigint.compare_with(vm, lhs)?.map(Ordering::reverse));
    }
    Ok(lhs.to_number(vm)?.partial_cmp(&rhs.to_number(vm)?))
}

impl Value {
    /// <https://tc39.es/ecma262/#sec-isstrictlyequal>
    #[inline]
    pub fn strict_equals(self, vm: &mut Vm, other: Value) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(a), Some(b)) => a == b,
            _ => {
                self == other
                    || self.as_string().zip(other.as_string()).is_some_and(|(a, b)| a.equals(vm, &b))
                    || self
                        .downcast::<BigInt>()
                        .zip(other.downcast::<BigInt>())
                        .is_some_and(|(a, b)| a.compare(&b).is_eq())
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-samevalue>
    pub fn same_value(self, vm: &mut Vm, other: Value) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(a), Some(b)) => Value::number(a) == Value::number(b),
            _ => self.strict_equals(vm, other),
        }
    }

    /// <https://tc39.es/ecma262/#sec-samevaluezero>
    #[inline]
    pub fn same_value_zero(self, vm: &mut Vm, other: Value) -> bool {
        self.strict_equals(vm, other) || [self, other].iter().all(|each| each.as_number().is_some_and(f64::is_nan))
    }

    /// <https://tc39.es/ecma262/#sec-islooselyequal>
    pub fn loosely_equals(self, vm: &mut Vm, other: Value) -> Completion<bool> {
        use Unpacked::*;
        match (self.unpack(), other.unpack()) {
            (Undefined | Null, _) | (_, Undefined | Null) => Ok(self.is_nullish() && other.is_nullish()),
            (Object(_), Object(_)) | (String(_), String(_)) => Ok(self.strict_equals(vm, other)),
            (Object(object), _) => object.to_primitive(vm, Hint::Default)?.loosely_equals(vm, other),
            (_, Object(_)) => other.loosely_equals(vm, self),
            (Symbol(_), _) | (_, Symbol(_)) => Ok(self == other),
            (BigInt(_), _) | (_, BigInt(_)) => Ok(order(vm, self, other)? == Some(Ordering::Equal)),
            _ => Ok(self.to_number(vm)? == other.to_number(vm)?),
        }
    }

    /// <https://tc39.es/ecma262/#sec-instanceofoperator>
    pub fn instance_of(self, vm: &mut Vm, constructor: Value) -> Completion<bool> {
        let Some(object) = constructor.as_object() else {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        };
        match constructor.get_method(vm, vm.names.symbol_has_instance)? {
            Some(method) if method != vm.builtin(Builtin::FunctionHasInstance) => {
                Ok(method.call(vm, constructor, &[self])?.to_boolean())
            }
            None if !object.is_callable() => Err(vm.type_error("Right-hand side of 'instanceof' is not callable")),
            _ => object.ordinary_has_instance(vm, self),
        }
    }
}

impl Object {
    /// <https://tc39.es/ecma262/#sec-ordinaryhasinstance>
    pub fn ordinary_has_instance(&self, vm: &mut Vm, value: Value) -> Completion<bool> {
        if let Some(bound) = self.downcast::<BoundFunction>() {
            vm.check_stack()?;
            return value.instance_of(vm, bound.target.into());
        }
        let Some(object) = value.as_object().filter(|_| self.is_callable()) else { return Ok(false) };
        let prototype = self.get(vm, vm.names.prototype)?;
        let Some(prototype) = prototype.as_object() else {
            let shown = vm.describe(prototype);
            return Err(vm.type_error(format!("Function has non-object prototype '{shown}' in instanceof check")));
        };
        object.inherits_from(vm, prototype)
    }
}
