//! The operators on BigInts: <https://tc39.es/ecma262/#sec-ecmascript-language-types-bigint-type>

use camshaft_bytecode::{BinaryOp, UnaryOp};
use camshaft_heap::Gc;
use dashu_int::IBig;

use super::{BigInt, MAX_BITS, too_big};
use crate::{Completion, HeapCell, Vm};

/// The sign and the magnitude of the result for operands of one word each, if it fits in two and nothing is thrown.
#[inline(always)]
fn small_binary(op: BinaryOp, a: i128, b: i128) -> Option<(bool, u128)> {
    let (x, y, signs_differ) = (a.unsigned_abs() as u64, b.unsigned_abs() as u64, (a ^ b) < 0);
    let result = match op {
        BinaryOp::Mul => return Some((signs_differ, u128::from(x) * u128::from(y))),
        BinaryOp::Div => return Some((signs_differ, x.checked_div(y)?.into())),
        BinaryOp::Mod => return Some((a < 0, x.checked_rem(y)?.into())),
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::ShiftLeft if (0..64).contains(&b) => a << b,
        BinaryOp::ShiftRight if (0..128).contains(&b) => a >> b,
        _ => return None,
    };
    Some((result < 0, result.unsigned_abs()))
}

impl BigInt {
    #[inline(always)]
    pub(crate) fn binary(&self, vm: &mut Vm, op: BinaryOp, other: &BigInt) -> Completion<Gc<BigInt>> {
        // Without signs, most of the arithmetic on two words folds away.
        let small = match (self.words(), other.words()) {
            (&[a], &[b]) if !self.is_negative && !other.is_negative => small_binary(op, a.into(), b.into()),
            _ => self.small().zip(other.small()).and_then(|(a, b)| small_binary(op, a, b)),
        };
        if let Some((is_negative, magnitude)) = small {
            return Ok(BigInt::from_magnitude(vm, is_negative, magnitude));
        }
        // A mask of one word, as in hashes that wrap, needs only the other operand's lowest.
        if let (BinaryOp::BitAnd, &[mask], false) = (op, other.words(), other.is_negative) {
            return Ok(BigInt::from_magnitude(vm, false, (self.to_u64_wrapping() & mask).into()));
        }
        self.schoolbook(vm, op, other).map_or_else(|| self.long_binary(vm, op, other), Ok)
    }

    /// Right for operands of any length.
    pub(crate) fn long_binary(&self, vm: &mut Vm, op: BinaryOp, other: &BigInt) -> Completion<Gc<BigInt>> {
        let (a, b) = (self.value(), other.value());
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul if self.bit_length() + other.bit_length() > MAX_BITS + 1 => return Err(too_big(vm)),
            BinaryOp::Mul => a * b,
            BinaryOp::Div | BinaryOp::Mod if other.is_zero() => return Err(vm.range_error("Division by zero")),
            BinaryOp::Div => a / b,
            BinaryOp::Mod => a % b,
            BinaryOp::Exp if other.is_negative => return Err(vm.range_error("Exponent must be non-negative")),
            // The powers of 0, 1 and -1 repeat.
            BinaryOp::Exp if self.bit_length() <= 1 && !other.is_zero() => {
                a.pow(2 - (other.to_u64_wrapping() & 1) as usize)
            }
            BinaryOp::Exp if self.bit_length().saturating_sub(1).saturating_mul(other.count()) > MAX_BITS => {
                return Err(too_big(vm));
            }
            BinaryOp::Exp => a.pow(other.count()),
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                if self.is_zero() || (op == BinaryOp::ShiftLeft) == other.is_negative {
                    a >> other.count().min(self.bit_length())
                } else if other.count() > MAX_BITS {
                    return Err(too_big(vm));
                } else {
                    a << other.count()
                }
            }
            BinaryOp::ShiftRightUnsigned => {
                return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead"));
            }
        };
        BigInt::new(vm, &result)
    }

    /// The magnitude, saturated.
    pub(super) fn count(&self) -> usize {
        self.small().map_or(usize::MAX, |small| small.unsigned_abs() as usize)
    }

    pub(crate) fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Completion<Gc<BigInt>> {
        // Each is a constant plus or minus the operand.
        let (constant, op) = match op {
            UnaryOp::Increment => (1, BinaryOp::Add),
            UnaryOp::Decrement => (-1, BinaryOp::Add),
            UnaryOp::Negate => (0, BinaryOp::Sub),
            UnaryOp::BitNot => (-1, BinaryOp::Sub),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => return Ok(self.gc()),
        };
        BigInt::from_i128(vm, constant).binary(vm, op, self)
    }

    /// The value modulo 2 to the power of `bits`.
    #[inline]
    pub fn wrap_unsigned(&self, vm: &mut Vm, bits: usize) -> Completion<Gc<BigInt>> {
        if !self.is_negative && self.bit_length() <= bits {
            Ok(self.gc())
        } else if bits <= 64 {
            Ok(BigInt::from_i128(vm, i128::from(self.to_u64_wrapping()) & ((1 << bits) - 1)))
        } else if bits > MAX_BITS {
            Err(too_big(vm))
        } else {
            BigInt::new(vm, &(self.value() & ((IBig::ONE << bits) - IBig::ONE)))
        }
    }

    /// The low `bits` bits, read as two's complement.
    pub fn wrap_signed(&self, vm: &mut Vm, bits: usize) -> Completion<Gc<BigInt>> {
        if self.bit_length() < bits {
            Ok(self.gc())
        } else if bits <= 64 {
            let (half, mask) = (1i128 << bits >> 1, (1 << bits) - 1);
            Ok(BigInt::from_i128(vm, ((i128::from(self.to_u64_wrapping()) + half) & mask) - half))
        } else {
            let (half, mask) = (IBig::ONE << (bits - 1), (IBig::ONE << bits) - IBig::ONE);
            BigInt::new(vm, &(((self.value() + &half) & mask) - half))
        }
    }
}
