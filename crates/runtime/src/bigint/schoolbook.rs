//! Arithmetic on magnitudes of a few words, on the stack. At these sizes, such as those of elliptic curves,
//! copying to the library's buffers and back costs more than the arithmetic.

use camshaft_bytecode::BinaryOp;
use camshaft_heap::Gc;

use super::BigInt;
use crate::{HeapCell, Vm};

/// The most words that two operands may have between them.
const MAX_WORDS: usize = 23;

type Buffer = [u64; MAX_WORDS + 1];

/// `target += addend * factor`. Gives the word that is carried out of the length of `addend`.
#[inline]
fn add_multiple(target: &mut [u64], addend: &[u64], factor: u64) -> u64 {
    target.iter_mut().zip(addend).fold(0, |carry, (word, &each)| {
        let sum = u128::from(each) * u128::from(factor) + u128::from(*word) + u128::from(carry);
        *word = sum as u64;
        (sum >> 64) as u64
    })
}

/// `target -= subtrahend * factor`. Gives the word that is borrowed from beyond the length of `subtrahend`.
#[inline]
fn subtract_multiple(target: &mut [u64], subtrahend: &[u64], factor: u64) -> u64 {
    target.iter_mut().zip(subtrahend).fold(0, |borrow, (word, &each)| {
        let product = u128::from(each) * u128::from(factor) + u128::from(borrow);
        let (difference, is_short) = word.overflowing_sub(product as u64);
        *word = difference;
        (product >> 64) as u64 + u64::from(is_short)
    })
}

/// Writes the words shifted left by what `shift` has over whole words, and one more after them.
#[inline]
fn shift_left(target: &mut [u64], words: &[u64], shift: u32) {
    target[words.len()] = target.iter_mut().zip(words).fold(0, |below, (slot, &word)| {
        let wide = u128::from(word) << (shift % 64);
        *slot = wide as u64 | below;
        (wide >> 64) as u64
    });
}

#[inline]
fn shift_right(target: &mut [u64], words: &[u64], shift: u32) {
    target[..words.len()].iter_mut().zip(words).rfold(0, |above, (slot, &word)| {
        *slot = ((u128::from(above) << 64 | u128::from(word)) >> (shift % 64)) as u64;
        word
    });
}

/// Gives how many words it wrote.
#[inline]
fn bitwise(target: &mut Buffer, a: &[u64], b: &[u64], combine: impl Fn(u64, u64) -> u64) -> usize {
    let (length, word) = (a.len().max(b.len()), |words: &[u64], at| words.get(at).copied().unwrap_or(0));
    (0..length).for_each(|at| target[at] = combine(word(a, at), word(b, at)));
    length
}

/// The larger magnitude plus or minus the smaller.
#[inline]
fn add_or_subtract(target: &mut Buffer, larger: &[u64], smaller: &[u64], is_sum: bool) {
    let mut carry = 0i128;
    for (at, (slot, &word)) in target.iter_mut().zip(larger).enumerate() {
        let other = i128::from(smaller.get(at).copied().unwrap_or(0));
        let total = i128::from(word) + carry + if is_sum { other } else { -other };
        (*slot, carry) = (total as u64, total >> 64);
    }
    target[larger.len()] = carry as u64;
}

/// Writes the quotient or the remainder, by long division. The divisor is not zero, and is no longer than the dividend.
fn divide(target: &mut Buffer, dividend: &[u64], divisor: &[u64], op: BinaryOp) {
    // With the divisor's top bit set, an estimate from the top words alone is at most two too high.
    let (length, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    let (mut rest, mut normalized) = (Buffer::default(), Buffer::default());
    shift_left(&mut rest, dividend, shift);
    shift_left(&mut normalized, divisor, shift);
    let divisor = &normalized[..length];
    for at in (0..=dividend.len() - length).rev() {
        let top = u128::from(rest[at + length]) << 64 | u128::from(rest[at + length - 1]);
        let mut digit = u64::try_from(top / u128::from(divisor[length - 1])).unwrap_or(u64::MAX);
        let mut excess = rest[at + length].wrapping_sub(subtract_multiple(&mut rest[at..], divisor, digit));
        while excess != 0 {
            digit -= 1;
            excess = excess.wrapping_add(add_multiple(&mut rest[at..], divisor, 1));
        }
        target[at] = digit;
    }
    if op == BinaryOp::Mod {
        shift_right(target, &rest[..length], shift);
    }
}

impl BigInt {
    /// `None` if the operands are long, if the operation is another, or if it throws.
    pub(super) fn schoolbook(&self, vm: &mut Vm, op: BinaryOp, other: &BigInt) -> Option<Gc<BigInt>> {
        let (a, b, mut words) = (self.words(), other.words(), Buffer::default());
        if a.len() + b.len() > MAX_WORDS {
            return None;
        }
        let signs_differ = self.is_negative != other.is_negative;
        let (is_negative, length) = match op {
            BinaryOp::Add | BinaryOp::Sub => {
                let (is_sum, is_less) = (signs_differ == (op == BinaryOp::Sub), self.compare_magnitudes(other).is_lt());
                let (larger, smaller) = if is_less { (b, a) } else { (a, b) };
                add_or_subtract(&mut words, larger, smaller, is_sum);
                (self.is_negative != (is_less && !is_sum), larger.len() + 1)
            }
            BinaryOp::Mul => {
                for (at, &factor) in b.iter().enumerate() {
                    words[at + a.len()] = add_multiple(&mut words[at..], a, factor);
                }
                (signs_differ, a.len() + b.len())
            }
            BinaryOp::Mod if self.compare_magnitudes(other).is_lt() => return Some(self.gc()),
            BinaryOp::Div | BinaryOp::Mod if (1..=a.len()).contains(&b.len()) => {
                divide(&mut words, a, b, op);
                if op == BinaryOp::Div { (signs_differ, a.len()) } else { (self.is_negative, b.len()) }
            }
            // On the magnitude of a negative number, these would not give its two's complement.
            _ if self.is_negative || other.is_negative => return None,
            BinaryOp::BitAnd => (false, bitwise(&mut words, a, b, |x, y| x & y)),
            BinaryOp::BitOr => (false, bitwise(&mut words, a, b, |x, y| x | y)),
            BinaryOp::BitXor => (false, bitwise(&mut words, a, b, |x, y| x ^ y)),
            BinaryOp::ShiftLeft if a.len() + other.count() / 64 < MAX_WORDS => {
                shift_left(&mut words[other.count() / 64..], a, other.count() as u32);
                (false, other.count() / 64 + a.len() + 1)
            }
            BinaryOp::ShiftRight => {
                let kept = a.get(other.count() / 64..).unwrap_or_default();
                shift_right(&mut words, kept, other.count() as u32);
                (false, kept.len())
            }
            _ => return None,
        };
        let length = words[..length].iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        Some(BigInt::from_words(vm, is_negative && length > 0, &words[..length]))
    }
}
