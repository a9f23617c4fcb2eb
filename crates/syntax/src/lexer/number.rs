//! Numeric literals. Scanning only checks their form; a value is worked out when a tree needs it.

use super::{INVALID_TOKEN, Kind, Lexer, characters};
use crate::name::Name;
use crate::wtf8;

type Scan<T> = Result<T, &'static str>;

fn prefixed_radix(text: &[u8]) -> Option<u32> {
    match text {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

impl Lexer<'_> {
    pub(super) fn number(&mut self, start: usize) -> (Kind, usize) {
        self.token.legacy_octal = false;
        match self.scan_number(start) {
            Ok((_, end)) if self.touches_word(end) => self.illegal(start, INVALID_TOKEN),
            Ok(token) => token,
            Err(complaint) => self.illegal(start, complaint),
        }
    }

    fn touches_word(&self, at: usize) -> bool {
        match self.byte(at) {
            0x80.. => characters::is_identifier_start(wtf8::decode(&self.source[at..]).0),
            byte => byte == b'\\' || characters::continues_word(byte),
        }
    }

    fn scan_number(&mut self, start: usize) -> Scan<(Kind, usize)> {
        let integer =
            |lexer: &Self, end| if lexer.byte(end) == b'n' { (Kind::BigInt, end + 1) } else { (Kind::Number, end) };
        if let Some(radix) = prefixed_radix(&self.source[start..]) {
            return Ok(integer(self, self.digits(start + 2, radix)?));
        }
        let mut at = start;
        match (self.byte(at), self.byte(at + 1)) {
            (b'0', b'_') => return Err("Numeric separator can not be used after leading 0"),
            (b'0', b'0'..=b'9') => {
                self.token.legacy_octal = true;
                at += self.source[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if self.source[start..at].iter().all(|&digit| digit < b'8') {
                    return Ok((Kind::Number, at));
                }
            }
            (b'.', _) => {}
            _ => {
                at = self.digits(at, 10)?;
                if self.byte(at) == b'n' {
                    return Ok(integer(self, at));
                }
            }
        }
        if self.byte(at) == b'.' {
            at += 1;
            if self.byte(at).is_ascii_digit() {
                at = self.digits(at, 10)?;
            }
        }
        if matches!(self.byte(at), b'e' | b'E') {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')), 10)?;
        }
        Ok((Kind::Number, at))
    }

    /// Scans one or more digits, with single separators between them.
    #[inline]
    fn digits(&self, mut at: usize, radix: u32) -> Scan<usize> {
        let is_digit = |at| char::from(self.byte(at)).is_digit(radix);
        if !is_digit(at) {
            return Err(INVALID_TOKEN);
        }
        loop {
            while is_digit(at) {
                at += 1;
            }
            if self.byte(at) != b'_' {
                return Ok(at);
            }
            at += 1;
            if self.byte(at) == b'_' {
                return Err("Only one underscore is allowed as numeric separator");
            } else if !is_digit(at) {
                return Err("Numeric separators are not allowed at the end of numeric literals");
            }
        }
    }

    /// The value of the current `Number` token.
    pub fn number_value(&self) -> f64 {
        let text = self.token_text();
        if let Some(radix) = prefixed_radix(text) {
            return binary_value(&text[2..], radix);
        }
        if self.token.legacy_octal && text.iter().all(|digit| matches!(digit, b'0'..=b'7')) {
            return binary_value(text, 8);
        }
        if text.len() <= 15 && text.iter().all(u8::is_ascii_digit) {
            return text.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit - b'0')) as f64;
        }
        let text = String::from_utf8_lossy(text);
        text.parse().or_else(|_| text.replace('_', "").parse()).expect("the token is a decimal literal")
    }

    /// The current `BigInt` token with its radix prefix, but without separators or suffix.
    pub fn bigint_digits(&mut self) -> Name {
        let digits: Vec<u8> = self.token_text().iter().copied().filter(|byte| !matches!(byte, b'_' | b'n')).collect();
        self.names.intern(self.arena.alloc_slice_copy(&digits))
    }
}

/// The nearest double to digits whose radix is a power of two.
fn binary_value(digits: &[u8], radix: u32) -> f64 {
    let bits = radix.ilog2();
    let (mut mantissa, mut exponent) = (0u64, 0i32);
    for digit in digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix)) {
        if mantissa.leading_zeros() >= bits {
            mantissa = mantissa << bits | u64::from(digit);
        } else {
            // The lowest bit is far below the 53 that are kept, so it can stand for all that were dropped.
            mantissa |= u64::from(digit != 0);
            exponent = exponent.saturating_add(bits as i32);
        }
    }
    mantissa as f64 * 2f64.powi(exponent)
}
