//! Finite numbers that are not negative, as text with a given number of digits or in a given radix.

use camshaft_runtime::number::with_number_text;

/// No double has more decimal places than this.
const ALL_PLACES: usize = 1074;

/// Adds one to the last digit. Returns whether that carried out of the first.
fn increment(digits: &mut [u8], radix: u8) -> bool {
    digits.iter_mut().rev().all(|digit| {
        *digit = (*digit + 1) % radix;
        *digit == 0
    })
}

fn spell(digits: &[u8]) -> String {
    digits.iter().filter_map(|&digit| char::from_digit(digit.into(), 36)).collect()
}

fn split_exponent(text: &str) -> (&str, i32) {
    let (significand, exponent) = text.split_once('e').unwrap_or((text, "0"));
    (significand, exponent.parse().expect("an exponent is an integer"))
}

/// The digits and the exponent that `format` gives for `places`, but with ties rounded up where Rust rounds to even.
/// A carry adds a digit at the front.
fn round_half_up(places: usize, format: impl Fn(usize) -> String) -> (String, i32) {
    let parse = |places| {
        let text = format(places);
        let (significand, exponent) = split_exponent(&text);
        let digits: Vec<u8> = significand.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
        (digits, exponent, places)
    };
    // One more digit decides, unless it is a five that may itself have been rounded up.
    let (mut digits, exponent, parsed) =
        Some(parse(places + 1)).filter(|(digits, ..)| digits.last() != Some(&5)).unwrap_or_else(|| parse(ALL_PLACES));
    let kept = digits.len() - (parsed - places);
    let is_rounded_up = digits[kept] >= 5;
    digits.truncate(kept);
    if is_rounded_up && increment(&mut digits, 10) {
        digits.insert(0, 1);
    }
    (spell(&digits), exponent)
}

/// The number times ten to the power of `places`, rounded half up, if a word or two are enough to find that exactly.
pub fn scaled(number: f64, places: usize) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let significand = number.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let shift = (1023 + FRACTION_BITS)
        .checked_sub((number.to_bits() >> FRACTION_BITS) as u32)
        .filter(|shift| (1..128).contains(shift))?;
    let product = u128::from(significand) * u128::from(10u64.checked_pow(places as u32)?);
    u64::try_from((product + (1 << (shift - 1))) >> shift).ok()
}

/// Just `count` digits, and the power of ten of the first.
fn significant_digits(number: f64, count: usize) -> (String, i32) {
    let short = || {
        let exponent = (number as u64).checked_ilog10()? as usize;
        Some((scaled(number, (count - 1).checked_sub(exponent)?)?.to_string(), exponent as i32))
    };
    let (mut digits, exponent) =
        short().unwrap_or_else(|| round_half_up(count - 1, |places| format!("{number:.places$e}")));
    let has_carried = digits.len() > count;
    digits.truncate(count);
    (digits, exponent + i32::from(has_carried))
}

fn with_point(mut digits: String, at: usize) -> String {
    if at < digits.len() {
        digits.insert(at, '.');
    }
    digits
}

fn with_exponent((digits, exponent): (String, i32)) -> String {
    format!("{}e{exponent:+}", with_point(digits, 1))
}

pub fn fixed(number: f64, places: usize) -> String {
    let (digits, _) = round_half_up(places, |places| format!("{number:.places$}"));
    let whole = digits.len() - places;
    with_point(digits, whole)
}

/// With as many places as it takes, if none are asked for.
pub fn exponential(number: f64, places: Option<usize>) -> String {
    match places {
        Some(places) => with_exponent(significant_digits(number, places + 1)),
        None if number == 0.0 => exponential(number, Some(0)),
        None => with_exponent(shortest_digits(number)),
    }
}

/// The digits that `toString` gives a positive number, and the power of ten of the first.
fn shortest_digits(number: f64) -> (String, i32) {
    let text = with_number_text(number, |chars| chars.to_string());
    let (significand, exponent) = split_exponent(&text);
    let (point, digits) = (significand.find('.').unwrap_or(significand.len()), significand.replace('.', ""));
    let zeros = digits.len() - digits.trim_start_matches('0').len();
    (digits.trim_matches('0').into(), exponent + point as i32 - 1 - zeros as i32)
}

pub fn precision(number: f64, count: usize) -> String {
    match significant_digits(number, count) {
        (digits, exponent @ -6..0) => format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        (digits, exponent @ 0..) if (exponent as usize) < count => with_point(digits, exponent as usize + 1),
        scientific => with_exponent(scientific),
    }
}

/// Only as many digits as tell the number from its neighbours.
pub fn in_radix(number: f64, radix: u8) -> String {
    const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
    let (base, mut whole, mut digits) = (f64::from(radix), number.trunc(), Vec::new());
    let mut rest = number - whole;
    while whole / base >= EXACT_INTEGERS {
        whole /= base;
        digits.push(0);
    }
    let mut whole = whole as u64;
    while whole > 0 || digits.is_empty() {
        digits.push((whole % u64::from(radix)) as u8);
        whole /= u64::from(radix);
    }
    digits.push(0);
    digits.reverse();
    let point = digits.len();

    let mut margin = ((number.next_up() - number) / 2.0).max(0f64.next_up());
    while rest >= margin {
        (rest, margin) = (rest * base, margin * base);
        let digit = rest as u8;
        digits.push(digit);
        rest -= f64::from(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + margin > 1.0 {
            increment(&mut digits, radix);
            break;
        }
    }
    while digits.len() > point && digits.last() == Some(&0) {
        digits.pop();
    }
    // The first digit was only there to take a carry.
    let skipped = usize::from(digits[0] == 0);
    with_point(spell(&digits[skipped..]), point - skipped)
}
