//! A borrowed run of code units in either encoding.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

use camshaft_bytecode::Text;

use crate::scan::common_length;

#[derive(Clone, Copy, Debug)]
pub enum Chars<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Most strings are so short that a call to `memcpy` costs more than two moves that may overlap.
#[inline(always)]
pub(super) fn copy_bytes(source: &[u8], target: &mut [u8]) {
    #[inline(always)]
    fn ends<const N: usize>(source: &[u8], target: &mut [u8]) {
        let last = source.len() - N;
        target[..N].copy_from_slice(&source[..N]);
        target[last..].copy_from_slice(&source[last..]);
    }
    assert_eq!(source.len(), target.len());
    match source.len() {
        0 => {}
        length @ 1..4 => [0, length / 2, length - 1].into_iter().for_each(|at| target[at] = source[at]),
        4..8 => ends::<4>(source, target),
        8..16 => ends::<8>(source, target),
        16..=32 => ends::<16>(source, target),
        _ => target.copy_from_slice(source),
    }
}

/// The same holds for `memcmp`.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    match a.len() {
        length if length != b.len() => false,
        0 => true,
        length @ 1..4 => (a[0] == b[0]) & (a[length / 2] == b[length / 2]) & (a[length - 1] == b[length - 1]),
        4..8 => ends::<4>(a, b),
        8..=16 => ends::<8>(a, b),
        _ => a == b,
    }
}

pub trait Unit: Copy {
    /// Narrows only units that fit.
    fn copy(source: Chars, target: &mut [Self]);
}

impl Unit for u8 {
    #[inline(always)]
    fn copy(source: Chars, target: &mut [u8]) {
        match source {
            Chars::Latin1(bytes) => copy_bytes(bytes, target),
            Chars::Utf16(units) => target.iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8),
        }
    }
}

impl Unit for u16 {
    #[inline]
    fn copy(source: Chars, target: &mut [u16]) {
        match source {
            Chars::Latin1(bytes) => target.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = byte.into()),
            Chars::Utf16(units) => target.copy_from_slice(units),
        }
    }
}

impl<'a> Chars<'a> {
    #[inline]
    pub fn with_str<R>(text: &str, consume: impl FnOnce(Chars) -> R) -> R {
        if text.is_ascii() {
            consume(Chars::Latin1(text.as_bytes()))
        } else {
            consume(Chars::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Chars::Latin1(bytes) => bytes.len(),
            Chars::Utf16(units) => units.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Chars::Latin1(bytes) => bytes[index].into(),
            Chars::Utf16(units) => units[index],
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        (index < self.len()).then(|| self.at(index))
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Chars<'a> {
        match self {
            Chars::Latin1(bytes) => Chars::Latin1(&bytes[range]),
            Chars::Utf16(units) => Chars::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// How many units at the start are the same in both.
    pub fn common_length(self, other: Chars) -> usize {
        match (self, other) {
            (Chars::Latin1(a), Chars::Latin1(b)) => common_length(a, b),
            (Chars::Latin1(a), Chars::Utf16(b)) | (Chars::Utf16(b), Chars::Latin1(a)) => common_length(a, b),
            (Chars::Utf16(a), Chars::Utf16(b)) => common_length(a, b),
        }
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Chars::Latin1(_) => true,
            Chars::Utf16(units) => units.iter().fold(0, |all, unit| all | unit) <= 0xFF,
        }
    }

    /// The memory of the units.
    #[inline]
    pub fn as_bytes(self) -> &'a [u8] {
        match self {
            Chars::Latin1(bytes) => bytes,
            // SAFETY: the memory is the same, and any of it is a byte.
            Chars::Utf16(units) => unsafe { std::slice::from_raw_parts(units.as_ptr().cast(), size_of_val(units)) },
        }
    }

    #[inline(always)]
    pub(super) fn copy_to<T: Unit>(self, target: &mut [T]) {
        T::copy(self, target);
    }

    #[inline]
    pub(super) fn address(self) -> usize {
        match self {
            Chars::Latin1(bytes) => bytes.as_ptr().addr(),
            Chars::Utf16(units) => units.as_ptr().addr(),
        }
    }

    /// The array index that these characters are the canonical spelling of.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        if !(1..=10).contains(&self.len())
            || self.at(0) > u16::from(b'9')
            || (self.at(0) == u16::from(b'0') && self.len() > 1)
        {
            return None;
        }
        let value = self.iter().try_fold(0u64, |value, unit| {
            let digit = unit.wrapping_sub(b'0'.into());
            (digit < 10).then(|| value * 10 + u64::from(digit))
        })?;
        u32::try_from(value).ok().filter(|&index| index != u32::MAX)
    }

    /// Takes off the white space and line terminators at the start.
    #[inline]
    pub fn trim_start(self) -> Chars<'a> {
        self.slice(self.iter().take_while(|&unit| is_space(unit)).count()..self.len())
    }

    #[inline]
    pub fn trim_end(self) -> Chars<'a> {
        self.slice(0..self.len() - self.iter().rev().take_while(|&unit| is_space(unit)).count())
    }

    /// UTF-8 in which a lone surrogate is encoded like any other code point.
    pub fn to_wtf8(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.len());
        match self {
            Chars::Latin1(ascii) if ascii.is_ascii() => bytes.extend_from_slice(ascii),
            _ => char::decode_utf16(self.iter()).for_each(|decoded| {
                match decoded.map_err(|lone| lone.unpaired_surrogate()) {
                    Ok(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                    Err(unit) => bytes.extend([
                        0xE0 | (unit >> 12) as u8,
                        0x80 | (unit >> 6) as u8 & 0x3F,
                        0x80 | unit as u8 & 0x3F,
                    ]),
                }
            }),
        }
        bytes
    }
}

/// <https://tc39.es/ecma262/#prod-StrWhiteSpaceChar>
#[inline]
fn is_space(unit: u16) -> bool {
    !(0x21..0xA0).contains(&unit)
        && matches!(unit, 9..=13 | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

impl<'a> From<&'a Text> for Chars<'a> {
    fn from(text: &'a Text) -> Chars<'a> {
        match text {
            Text::Latin1(bytes) => Chars::Latin1(bytes),
            Text::Utf16(units) => Chars::Utf16(units),
        }
    }
}

impl PartialEq for Chars<'_> {
    #[inline(always)]
    fn eq(&self, other: &Chars) -> bool {
        match (*self, *other) {
            (Chars::Latin1(a), Chars::Latin1(b)) => are_equal(a, b),
            (Chars::Utf16(a), Chars::Utf16(b)) => a == b,
            (Chars::Latin1(bytes), Chars::Utf16(units)) | (Chars::Utf16(units), Chars::Latin1(bytes)) => {
                bytes.len() == units.len() && common_length(bytes, units) == bytes.len()
            }
        }
    }
}

impl Eq for Chars<'_> {}

impl Ord for Chars<'_> {
    #[inline]
    fn cmp(&self, other: &Chars) -> Ordering {
        match (*self, *other) {
            (Chars::Latin1([a, ..]), Chars::Latin1([b, ..])) if a != b => a.cmp(b),

            (Chars::Latin1(a), Chars::Latin1(b)) => a.cmp(b),
            (a, b) => {
                let common = a.common_length(b);
                a.get(common).cmp(&b.get(common))
            }
        }
    }
}

impl PartialOrd for Chars<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Chars) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Chars<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Chars::Latin1(bytes) = self
            && let Ok(ascii) = str::from_utf8(bytes)
            && ascii.is_ascii()
        {
            return f.write_str(ascii);
        }
        char::decode_utf16(self.iter()).try_for_each(|each| f.write_char(each.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
