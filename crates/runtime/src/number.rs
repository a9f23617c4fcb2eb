//! Numbers to and from text, and the arithmetic that the CPU does not do.

use camshaft_abi::value::exact_i32;
use camshaft_heap::{Gc, Trace, Tracer};

use crate::{Chars, JsString, Vm};

/// <https://tc39.es/ecma262/#sec-numeric-types-number-remainder>
pub extern "C" fn modulo(a: f64, b: f64) -> f64 {
    match (a as u64, b as u64) {
        (x, y) if a > 0.0 && y != 0 && x.max(y) != u64::MAX && x as f64 == a && y as f64 == b => (x % y) as f64,
        _ => libm::fmod(a, b),
    }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
pub extern "C" fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        libm::pow(base, exponent)
    }
}

/// The value of a non-empty run of digits in a radix that is a power of two, correctly rounded.
pub fn parse_power_of_two_digits(digits: impl Iterator<Item = u32>, radix: u32) -> f64 {
    let bits = radix.ilog2();
    let (mut significand, mut exponent) = (0u64, 0i32);
    for digit in digits {
        if significand >> (64 - bits) == 0 {
            significand = significand << bits | u64::from(digit);
        } else {
            // What is dropped matters only in whether it is zero, to break a tie.
            significand |= u64::from(digit != 0);
            exponent = exponent.saturating_add(bits as i32);
        }
    }
    libm::scalbn(significand as f64, exponent)
}

/// The longest prefix that is a decimal literal or `Infinity`, with an optional sign: its value and its length.
pub fn parse_decimal_prefix(chars: Chars) -> Option<(f64, usize)> {
    let is = |at: usize, any: &[u8]| chars.get(at).is_some_and(|unit| any.iter().any(|&each| unit == each.into()));
    let digits_from = |at: usize| (at..).find(|&at| !matches!(chars.get(at), Some(0x30..=0x39))).unwrap_or(at);
    let start = usize::from(is(0, b"+-"));
    let mut end = digits_from(start);
    if chars.slice(start..chars.len().min(start + 8)) == Chars::Latin1(b"Infinity") {
        end = start + 8;
    } else {
        if is(end, b".") {
            end = digits_from(end + 1);
        }
        let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
        if is(end, b"eE") && digits_from(exponent) > exponent {
            end = digits_from(exponent);
        }
    }
    let value = match chars.slice(0..end) {
        Chars::Latin1(bytes) => str::from_utf8(bytes).ok()?.parse(),
        wide => wide.to_string().parse(),
    };
    Some((value.ok()?, end))
}

/// The radix that a prefix such as `0x` gives, and the text after it.
pub(crate) fn split_radix_prefix(chars: Chars<'_>) -> Option<(u32, Chars<'_>)> {
    let radix = match (chars.get(0)?, chars.get(1)? | 0x20) {
        (0x30, 0x78) => 16,
        (0x30, 0x6F) => 8,
        (0x30, 0x62) => 2,
        _ => return None,
    };
    Some((radix, chars.slice(2..chars.len())))
}

/// <https://tc39.es/ecma262/#sec-stringtonumber>
pub fn string_to_number(chars: Chars) -> f64 {
    let chars = chars.trim_start().trim_end();
    if chars.is_empty() {
        return 0.0;
    }
    let Some((radix, digits)) = split_radix_prefix(chars) else {
        return parse_decimal_prefix(chars).filter(|&(_, end)| end == chars.len()).map_or(f64::NAN, |(value, _)| value);
    };
    let digits = digits.iter().map(|unit| char::from_u32(unit.into()).and_then(|digit| digit.to_digit(radix)));
    if chars.len() > 2 && digits.clone().all(|digit| digit.is_some()) {
        parse_power_of_two_digits(digits.flatten(), radix)
    } else {
        f64::NAN
    }
}

/// Gives the text of <https://tc39.es/ecma262/#sec-numeric-types-number-tostring> in radix 10 to `consume`.
pub fn with_number_text<R>(number: f64, consume: impl FnOnce(Chars) -> R) -> R {
    let Some(integer) = exact_i32(number) else {
        return consume(Chars::Latin1(ryu_js::Buffer::new().format(number).as_bytes()));
    };
    let mut buffer = [b'-'; 11];
    let (mut start, mut rest) = (buffer.len(), integer.unsigned_abs());
    while start == buffer.len() || rest != 0 {
        start -= 1;
        buffer[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    consume(Chars::Latin1(&buffer[start - usize::from(integer < 0)..]))
}

/// The strings of the first integers, which programs convert again and again as keys and labels.
#[derive(Default)]
pub(crate) struct IntegerStrings(Vec<Option<Gc<JsString>>>);

impl IntegerStrings {
    const COUNT: usize = 1024;
}

impl Trace for IntegerStrings {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl Vm {
    pub fn number_to_string(&mut self, number: f64) -> Gc<JsString> {
        let index = exact_i32(number).map(|integer| integer as usize).filter(|&index| index < IntegerStrings::COUNT);
        if let Some(&Some(string)) = index.and_then(|index| self.integer_strings.0.get(index)) {
            return string;
        }
        let string = with_number_text(number, |chars| JsString::new(self, chars));
        if let Some(index) = index {
            let strings = &mut self.integer_strings.0;
            strings.resize(strings.len().max(index + 1), None);
            strings[index] = Some(string);
        }
        string
    }
}
