//! Numbers to and from text, and the arithmetic that the CPU does not do.

use camshaft_abi::value::exact_i32;
use camshaft_heap::{Gc, Trace, Tracer};

use crate::{Chars, JsString, Vm};

/// <https://tc39.es/ecma262/#sec-numeric-types-number-remainder>
pub extern "C" fn modulo(a: f64, b: f64) -> f64 {
    /// Adding this to a smaller number rounds that to an integer, and integers up to twice this are all exact.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let round = |number: f64| (number + ROUNDER) - ROUNDER;
    if a > 0.0 && a < ROUNDER && b > 0.0 && b < ROUNDER && round(a) == a && round(b) == b {
        let remainder = a - round(a / b) * b;
        return remainder + f64::from_bits(b.to_bits() * u64::from(remainder < 0.0));
    }
    match (a as u64, b as u64) {
        (x, y) if a > 0.0 && y != 0 && x.max(y) != u64::MAX && x as f64 == a && y as f64 == b => (x % y) as f64,
        _ => libm::fmod(a, b),
    }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
pub extern "C" fn power(base: f64, exponent: f64) -> f64 {
    if let (Some(base @ 1..), Some(exponent)) = (exact_i32(base), exact_i32(exponent)) {
        // A power that a double holds exactly, such as `2 ** 32`, needs no rounding, and its reciprocal only one.
        match i64::from(base).checked_pow(exponent.unsigned_abs()).filter(|&exact| exact <= 1 << 53) {
            Some(exact) if exponent < 0 => return 1.0 / exact as f64,
            Some(exact) => return exact as f64,
            // Programs compare these with literals, which `pow` can miss by the last bit.
            None if base == 10 => return format!("1e{exponent}").parse().expect("it is a decimal literal"),
            None => {}
        }
    }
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

/// This many digits are exact in a double, and no two decimals that have no more are the same double.
pub const MAX_SHORT_DIGITS: usize = 15;

/// The same as [`parse_decimal_prefix`], for a short literal with no exponent. Its digits and their scale are exact, so
/// one division rounds correctly.
#[inline]
pub fn parse_short_decimal<U: Copy + Into<u16>>(units: &[U]) -> Option<(f64, usize)> {
    const SCALES: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let byte = |at: usize| units.get(at).map_or(0, |&unit| unit.into().min(0xFF) as u8);
    let (start, mut digits) = (usize::from(byte(0) == b'-'), 0i64);
    let mut read_digits = |mut at: usize| {
        while byte(at).is_ascii_digit() {
            digits = digits.wrapping_mul(10).wrapping_add((byte(at) - b'0').into());
            at += 1;
        }
        at
    };
    let point = read_digits(start);
    let (end, places) = if byte(point) == b'.' {
        let end = read_digits(point + 1);
        (end, end - point - 1)
    } else {
        (point, 0)
    };
    if !(1..=MAX_SHORT_DIGITS).contains(&(point - start + places)) || byte(end) | 0x20 == b'e' {
        return None;
    }
    let magnitude = if places == 0 { digits as f64 } else { digits as f64 / SCALES[places] };
    Some((if start == 0 { magnitude } else { -magnitude }, end))
}

/// The longest prefix that is a decimal literal or `Infinity`, with an optional sign: its value and its length.
pub fn parse_decimal_prefix(chars: Chars) -> Option<(f64, usize)> {
    if let Chars::Latin1(bytes) = chars
        && let short @ Some(_) = parse_short_decimal(bytes)
    {
        return short;
    }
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
    Some((parse_decimal(chars.slice(0..end))?, end))
}

/// The value of text that has been scanned as a decimal literal.
pub fn parse_decimal(chars: Chars) -> Option<f64> {
    match chars {
        Chars::Latin1(bytes) => str::from_utf8(bytes).ok()?.parse().ok(),
        wide => wide.to_string().parse().ok(),
    }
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
    if let Chars::Latin1(bytes) = chars
        && let Some((number, end)) = parse_short_decimal(bytes)
        && end == bytes.len()
    {
        return number;
    }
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

/// The text of a number, written from its last digit to its first.
pub struct Digits {
    bytes: [u8; 66],
    start: usize,
}

impl Digits {
    #[inline]
    fn new() -> Digits {
        Digits { bytes: [0; _], start: 66 }
    }

    #[inline(always)]
    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    /// Writes the last digit, and gives what is left.
    #[inline(always)]
    fn prepend_digit(&mut self, magnitude: u64, radix: u64) -> u64 {
        self.prepend(b"0123456789abcdefghijklmnopqrstuvwxyz"[(magnitude % radix) as usize]);
        magnitude / radix
    }

    /// Gives `consume` the text of an integer in `radix`, with a point before its last `places` digits, which are few.
    #[inline(always)]
    pub fn of<R>(
        is_negative: bool,
        mut magnitude: u64,
        radix: u64,
        places: usize,
        consume: impl FnOnce(Chars) -> R,
    ) -> R {
        let mut digits = Digits::new();
        if places > 0 {
            (0..places).for_each(|_| magnitude = digits.prepend_digit(magnitude, radix));
            digits.prepend(b'.');
        }
        magnitude = digits.prepend_digit(magnitude, radix);
        while magnitude != 0 {
            magnitude = digits.prepend_digit(magnitude, radix);
        }
        if is_negative {
            digits.prepend(b'-');
        }
        consume(Chars::Latin1(&digits.bytes[digits.start..]))
    }
}

/// The digits and the places of an integer, or of a number with a few decimals, such as a price. A short decimal
/// that gives the number back is the only one, and so the shortest.
#[inline]
fn as_short_decimal(number: f64) -> Option<(u64, usize)> {
    const PLACES: usize = 4;
    const SCALE: f64 = 10u32.pow(PLACES as u32) as f64;
    let (magnitude, whole) = (number.abs(), number.abs() as i64);
    if whole as f64 == magnitude && whole < 1 << 53 {
        return Some((whole as u64, 0));
    }
    let (mut digits, mut places) = ((magnitude * SCALE + 0.5) as i64, PLACES);
    if digits >= 10i64.pow(MAX_SHORT_DIGITS as u32) || digits as f64 / SCALE != magnitude {
        return None;
    }
    while digits % 10 == 0 {
        (digits, places) = (digits / 10, places - 1);
    }
    Some((digits as u64, places))
}

/// Makes all of up to eight digits at once in a register, by splitting each field of a word in two until it has one.
#[inline(always)]
fn with_short_integer_text<R>(integer: u32, consume: impl FnOnce(Chars) -> R) -> R {
    let fours = u64::from(integer / 10_000) | u64::from(integer % 10_000) << 32;
    // The products stand for divisions by 100 and by 10, and are exact for what a field can hold.
    let hundreds = ((fours * 5243) >> 19) & 0x7F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0xF_000F_000F_000F;
    let digits = tens | (twos - 10 * tens) << 8;
    let zeros = (digits.trailing_zeros() as usize / 8).min(7);
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
    consume(Chars::Latin1(&text.to_le_bytes()[..8 - zeros]))
}

/// Gives the text of <https://tc39.es/ecma262/#sec-numeric-types-number-tostring> in radix 10 to `consume`.
#[inline]
pub fn with_number_text<R>(number: f64, consume: impl FnOnce(Chars) -> R) -> R {
    if let Some(integer @ 0..100_000_000) = exact_i32(number) {
        return with_short_integer_text(integer as u32, consume);
    }
    match as_short_decimal(number) {
        Some((digits, places)) => Digits::of(number < 0.0, digits, 10, places, consume),
        None => consume(Chars::Latin1(ryu_js::Buffer::new().format(number).as_bytes())),
    }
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
