//! The four operations on magnitudes of a few words, on the stack. At these sizes, such as those of elliptic curves,
//! copying to the library's buffers and back costs more than the arithmetic.

use camshaft_bytecode::BinaryOp;
use camshaft_heap::Gc;

use super::BigInt;
use crate::Vm;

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

/// The words with a zero after them, shifted left by less than a word.
#[inline]
fn shifted(words: &[u64], shift: u32) -> Buffer {
    let mut result = Buffer::default();
    result[words.len()] = add_multiple(&mut result, words, 1 << shift);
    result
}

/// The quotient and the remainder, by long division. The divisor is not zero, and is no longer than the dividend.
fn divide(dividend: &[u64], divisor: &[u64]) -> (Buffer, Buffer) {
    // With the divisor's top bit set, an estimate from the top words alone is at most two too high.
    let (length, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    let (mut quotient, mut rest, divisor) = (Buffer::default(), shifted(dividend, shift), shifted(divisor, shift));
    let divisor = &divisor[..length];
    for at in (0..=dividend.len() - length).rev() {
        let top = u128::from(rest[at + length]) << 64 | u128::from(rest[at + length - 1]);
        let mut digit = u64::try_from(top / u128::from(divisor[length - 1])).unwrap_or(u64::MAX);
        let mut excess = rest[at + length].wrapping_sub(subtract_multiple(&mut rest[at..], divisor, digit));
        while excess != 0 {
            digit -= 1;
            excess = excess.wrapping_add(add_multiple(&mut rest[at..], divisor, 1));
        }
        (quotient[at], rest[at + length]) = (digit, 0);
    }
    for at in 0..length {
        rest[at] = ((u128::from(rest[at + 1]) << 64 | u128::from(rest[at])) >> shift) as u64;
    }
    (quotient, rest)
}

impl BigInt {
    /// `None` if the operands are long, if the operation is another, or if it throws.
    pub(super) fn schoolbook(&self, vm: &mut Vm, op: BinaryOp, other: &BigInt) -> Option<Gc<BigInt>> {
        let (a, b) = (self.words(), other.words());
        if a.len() + b.len() > MAX_WORDS {
            return None;
        }
        let signs_differ = self.is_negative != other.is_negative;
        let (is_negative, words, length) = match op {
            BinaryOp::Add | BinaryOp::Sub => {
                let (is_sum, is_less) = (signs_differ == (op == BinaryOp::Sub), self.compare_magnitudes(other).is_lt());
                let (larger, smaller) = if is_less { (b, a) } else { (a, b) };
                let (mut words, smaller) = (shifted(larger, 0), &shifted(smaller, 0)[..=larger.len()]);
                _ = if is_sum {
                    add_multiple(&mut words, smaller, 1)
                } else {
                    subtract_multiple(&mut words, smaller, 1)
                };
                (self.is_negative != (is_less && !is_sum), words, smaller.len())
            }
            BinaryOp::Mul => {
                let mut words = Buffer::default();
                for (at, &factor) in b.iter().enumerate() {
                    words[at + a.len()] = add_multiple(&mut words[at..], a, factor);
                }
                (signs_differ, words, a.len() + b.len())
            }
            BinaryOp::Mod if self.compare_magnitudes(other).is_lt() => return Some(crate::HeapCell::gc(self)),
            BinaryOp::Div if (1..=a.len()).contains(&b.len()) => (signs_differ, divide(a, b).0, a.len()),
            BinaryOp::Mod if !b.is_empty() => (self.is_negative, divide(a, b).1, b.len()),
            _ => return None,
        };
        let length = words[..length].iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        Some(BigInt::from_words(vm, is_negative && length > 0, &words[..length]))
    }
}
