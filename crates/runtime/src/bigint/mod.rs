//! BigInt values: their cells, comparisons and conversions. `dashu-int` does the arithmetic of long ones, on copies.

mod arithmetic;
mod schoolbook;

use std::cmp::Ordering;

use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_heap::Gc;
use dashu_int::{IBig, Sign, UBig};

use crate::cell::assert_layout;
use crate::number::{Digits, split_radix_prefix};
use crate::{Chars, Completion, HeapCell, Hint, JsString, Throw, Unpacked, Value, Vm, cell};

cell! {
    /// The words of the magnitude follow, least significant first. The last is never zero.
    pub struct BigInt: BigInt {
        header: Header,
        length: u32,
        is_negative: bool,
    }
}
assert_layout!(BigInt { length == camshaft_abi::layout::string::LENGTH });

/// An operation cannot be interrupted, so this also bounds how long one takes.
const MAX_BITS: usize = 1 << 24;

#[cold]
fn too_big(vm: &mut Vm) -> Throw {
    vm.range_error("Maximum BigInt size exceeded")
}

/// <https://tc39.es/ecma262/#sec-stringtobigint>
fn parse(vm: &mut Vm, chars: Chars) -> Completion<Option<IBig>> {
    let chars = chars.trim_start().trim_end();
    let (sign, (radix, digits)) = match chars.get(0).map(u8::try_from) {
        None => return Ok(Some(IBig::ZERO)),
        Some(Ok(b'-')) => (Sign::Negative, (10, chars.slice(1..chars.len()))),
        Some(Ok(b'+')) => (Sign::Positive, (10, chars.slice(1..chars.len()))),
        _ => (Sign::Positive, split_radix_prefix(chars).unwrap_or((10, chars))),
    };
    let text = digits.to_string();
    if !text.chars().all(|digit| digit.is_digit(radix)) {
        return Ok(None);
    } else if text.trim_start_matches('0').len() * radix.ilog2() as usize > MAX_BITS {
        return Err(too_big(vm));
    }
    Ok(UBig::from_str_radix(&text, radix).ok().map(|magnitude| IBig::from_parts(sign, magnitude)))
}

/// The integer part of a finite number.
fn truncate(number: f64) -> IBig {
    let shift = libm::ilogb(number).saturating_sub(62).max(0);
    IBig::from(libm::scalbn(number, -shift) as i64) << shift as usize
}

impl BigInt {
    #[inline]
    fn from_words(vm: &mut Vm, is_negative: bool, words: &[u64]) -> Gc<BigInt> {
        let header = Header::new(CellType::BigInt, ShapeId::BIGINT.0, 0);
        let bigint =
            vm.allocate_with_tail(BigInt { header, length: words.len() as u32, is_negative }, size_of_val(words));
        // SAFETY: that many words were allocated after the fields.
        unsafe { std::ptr::copy_nonoverlapping(words.as_ptr(), bigint.as_ptr().add(1).cast(), words.len()) };
        bigint
    }

    #[inline]
    fn new(vm: &mut Vm, value: &IBig) -> Completion<Gc<BigInt>> {
        let (sign, words) = value.as_sign_words();
        if 64 * words.len() > MAX_BITS {
            return Err(too_big(vm));
        }
        Ok(BigInt::from_words(vm, sign == Sign::Negative, words))
    }

    #[inline]
    pub fn from_i128(vm: &mut Vm, value: i128) -> Gc<BigInt> {
        BigInt::from_magnitude(vm, value < 0, value.unsigned_abs())
    }

    /// The least cell that holds one word holds two, so both are always written.
    #[inline(always)]
    fn from_magnitude(vm: &mut Vm, is_negative: bool, magnitude: u128) -> Gc<BigInt> {
        let (header, words) =
            (Header::new(CellType::BigInt, ShapeId::BIGINT.0, 0), [magnitude as u64, (magnitude >> 64) as u64]);
        let length = u32::from(magnitude != 0) + u32::from(words[1] != 0);
        let bigint = vm
            .allocate_with_tail(BigInt { header, length, is_negative: is_negative && length > 0 }, size_of_val(&words));
        // SAFETY: two words were allocated after the fields.
        unsafe { bigint.as_ptr().add(1).cast::<[u64; 2]>().write(words) };
        bigint
    }

    /// <https://tc39.es/ecma262/#sec-numbertobigint>
    pub fn from_number(vm: &mut Vm, number: f64) -> Completion<Gc<BigInt>> {
        if (number as i64) as f64 == number && number < i64::MAX as f64 {
            return Ok(BigInt::from_i128(vm, (number as i64).into()));
        } else if number.fract() != 0.0 {
            let shown = vm.describe(number.into());
            return Err(vm.range_error(format!(
                "The number {shown} cannot be converted to a BigInt because it is not an integer"
            )));
        }
        BigInt::new(vm, &truncate(number))
    }

    pub(crate) fn from_text(vm: &mut Vm, text: Chars) -> Completion<Gc<BigInt>> {
        let value = parse(vm, text)?.ok_or_else(|| vm.syntax_error(format!("Cannot convert {text} to a BigInt")))?;
        BigInt::new(vm, &value)
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        // SAFETY: `from_words` put them after the fields.
        unsafe { std::slice::from_raw_parts(self.gc().as_ptr().add(1).cast(), self.length as usize) }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.length == 0
    }

    pub fn is_negative(&self) -> bool {
        self.is_negative
    }

    /// The bits in the magnitude.
    #[inline]
    fn bit_length(&self) -> usize {
        self.words().last().map_or(0, |last| 64 * self.words().len() - last.leading_zeros() as usize)
    }

    /// The value, if its magnitude is one word.
    #[inline]
    fn small(&self) -> Option<i128> {
        let magnitude = i128::from(self.words().first().copied().unwrap_or(0));
        (self.length <= 1).then_some(if self.is_negative { -magnitude } else { magnitude })
    }

    #[inline]
    fn value(&self) -> IBig {
        IBig::from_parts(if self.is_negative { Sign::Negative } else { Sign::Positive }, UBig::from_words(self.words()))
    }

    /// The low bits, in two's complement.
    #[inline]
    pub fn to_u64_wrapping(&self) -> u64 {
        let low = self.words().first().copied().unwrap_or(0);
        if self.is_negative { low.wrapping_neg() } else { low }
    }

    /// The nearest number.
    pub fn to_f64(&self) -> f64 {
        match *self.words() {
            [] => 0.0,
            [word] => {
                if self.is_negative {
                    -(word as f64)
                } else {
                    word as f64
                }
            }
            _ => self.value().to_f64().value(),
        }
    }

    /// <https://tc39.es/ecma262/#sec-numeric-types-bigint-tostring>
    pub fn to_text(&self, vm: &mut Vm, radix: u8) -> Gc<JsString> {
        match *self.words() {
            [word] => Digits::of(self.is_negative, word, radix.into(), 0, |text| JsString::new(vm, text)),
            _ => JsString::from_str(vm, &self.value().in_radix(radix).to_string()),
        }
    }

    #[inline]
    pub fn compare(&self, other: &BigInt) -> Ordering {
        let magnitudes = self.compare_magnitudes(other);
        other.is_negative.cmp(&self.is_negative).then(if self.is_negative { magnitudes.reverse() } else { magnitudes })
    }

    #[inline]
    fn compare_magnitudes(&self, other: &BigInt) -> Ordering {
        self.length.cmp(&other.length).then_with(|| self.words().iter().rev().cmp(other.words().iter().rev()))
    }

    /// Compares exactly with any primitive.
    pub(crate) fn compare_with(&self, vm: &mut Vm, other: Value) -> Completion<Option<Ordering>> {
        Ok(match other.unpack() {
            Unpacked::BigInt(other) => Some(self.compare(&other)),
            Unpacked::String(text) => {
                let chars = text.chars(vm);
                parse(vm, chars)?.map(|other| self.value().cmp(&other))
            }
            _ => match other.to_number(vm)? {
                number if number.is_finite() => {
                    0.0.partial_cmp(&number.fract()).map(|tie| self.value().cmp(&truncate(number)).then(tie))
                }
                number => 0.0.partial_cmp(&number),
            },
        })
    }
}

impl Value {
    /// <https://tc39.es/ecma262/#sec-tobigint>
    pub fn to_bigint(self, vm: &mut Vm) -> Completion<Gc<BigInt>> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        match primitive.unpack() {
            Unpacked::BigInt(bigint) => Ok(bigint),
            Unpacked::Boolean(value) => Ok(BigInt::from_i128(vm, value.into())),
            Unpacked::String(text) => {
                let chars = text.chars(vm);
                BigInt::from_text(vm, chars)
            }
            _ => {
                let shown = vm.describe(primitive);
                Err(vm.type_error(format!("Cannot convert {shown} to a BigInt")))
            }
        }
    }
}
