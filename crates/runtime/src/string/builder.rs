//! Builds a string from pieces, in Latin-1 for as long as it can.

use camshaft_heap::Gc;
use smallvec::SmallVec;

use super::chars::copy_bytes;
use super::{Chars, JsString, too_long};
use crate::{Completion, Vm};

/// Past the longest string it drops what it is given, and `finish` throws. A loop that input can make long should
/// call `check` as it goes.
pub struct StringBuilder {
    /// The text is the first `length` of these, and the rest is room.
    narrow: SmallVec<[u8; 64]>,
    length: usize,
    /// Takes over from `narrow` at the first unit that needs it, and is not empty from then on.
    wide: Vec<u16>,
    overflowed: bool,
}

impl Default for StringBuilder {
    #[inline]
    fn default() -> StringBuilder {
        StringBuilder { narrow: SmallVec::from_buf([0; _]), length: 0, wide: Vec::new(), overflowed: false }
    }
}

impl StringBuilder {
    #[inline]
    pub fn new() -> StringBuilder {
        StringBuilder::default()
    }

    #[inline]
    pub fn chars(&self) -> Chars<'_> {
        if self.wide.is_empty() { Chars::Latin1(&self.narrow[..self.length]) } else { Chars::Utf16(&self.wide) }
    }

    #[inline(always)]
    pub fn push(&mut self, chars: Chars) {
        if let Chars::Latin1(bytes) = chars
            && let Some(room) = self.narrow.get_mut(self.length..self.length + bytes.len())
        {
            copy_bytes(bytes, room);
            self.length += bytes.len();
        } else {
            self.push_slowly(chars);
        }
    }

    #[inline(never)]
    fn push_slowly(&mut self, chars: Chars) {
        const LEAST_ROOM: usize = 256;
        /// Room is zeroed when it is made, so it is made a little at a time from a capacity that doubles.
        const MOST_ROOM: usize = 4096;
        let length = self.chars().len() + chars.len();
        if length > JsString::MAX_LENGTH {
            self.overflowed = true;
        } else if self.wide.is_empty() && chars.fits_latin1() {
            if length > self.narrow.len() {
                let room = length.clamp(LEAST_ROOM, MOST_ROOM).min(JsString::MAX_LENGTH - length);
                self.narrow.reserve(length + room - self.narrow.len());
                // Only a `Vec` zeroes in bulk.
                let mut narrow = std::mem::take(&mut self.narrow).into_vec();
                narrow.resize(length + room, 0);
                self.narrow = SmallVec::from_vec(narrow);
            }
            chars.copy_to(&mut self.narrow[self.length..length]);
            self.length = length;
        } else {
            if self.wide.is_empty() {
                let narrow = std::mem::take(&mut self.narrow);
                self.wide.extend(narrow[..std::mem::take(&mut self.length)].iter().map(|&byte| u16::from(byte)));
            }
            match chars {
                Chars::Latin1(bytes) => self.wide.extend(bytes.iter().map(|&byte| u16::from(byte))),
                Chars::Utf16(units) => self.wide.extend_from_slice(units),
            }
        }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) => self.push(Chars::Latin1(&[byte])),
            Err(_) => self.push(Chars::Utf16(&[unit])),
        }
    }

    /// A code point, which may be a lone surrogate.
    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character @ '\u{10000}'..) => self.push(Chars::Utf16(character.encode_utf16(&mut [0; 2]))),
            _ => self.push_unit(code_point as u16),
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        Chars::with_str(text, |chars| self.push(chars));
    }

    /// Well-formed UTF-8 in which surrogates may be encoded too.
    pub fn push_wtf8(&mut self, mut bytes: &[u8]) {
        loop {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            self.push_str(valid);
            let [first, second, third, ref rest @ ..] = bytes[valid.len()..] else { return };
            self.push_unit(u16::from(first) << 12 | u16::from(second & 0x3F) << 6 | u16::from(third & 0x3F));
            bytes = rest;
        }
    }

    #[inline]
    pub fn push_string(&mut self, vm: &mut Vm, string: Gc<JsString>) {
        self.push(string.chars(vm));
    }

    #[inline]
    pub fn check(&self, vm: &mut Vm) -> Completion<()> {
        if self.overflowed { Err(too_long(vm)) } else { Ok(()) }
    }

    #[inline]
    pub fn finish(self, vm: &mut Vm) -> Completion<Gc<JsString>> {
        self.check(vm)?;
        Ok(JsString::new(vm, self.chars()))
    }
}
