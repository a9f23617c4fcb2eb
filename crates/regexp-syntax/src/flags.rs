//! The flags that follow a pattern.

use std::fmt::{self, Write};
use std::ops::BitOr;

/// In the order of both the bits and `RegExp.prototype.flags`.
const LETTERS: &[u8; 8] = b"dgimsuvy";

/// A set of flags. It displays as its letters, in alphabetical order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const HAS_INDICES: Self = Self(1);
    pub const GLOBAL: Self = Self(1 << 1);
    pub const IGNORE_CASE: Self = Self(1 << 2);
    pub const MULTILINE: Self = Self(1 << 3);
    pub const DOT_ALL: Self = Self(1 << 4);
    pub const UNICODE: Self = Self(1 << 5);
    pub const UNICODE_SETS: Self = Self(1 << 6);
    pub const STICKY: Self = Self(1 << 7);

    /// Reads letters given as bytes, code units or `char`s. An unknown or repeated letter, or `u` with `v`, is `None`.
    pub fn parse(letters: impl IntoIterator<Item = impl Into<u32>>) -> Option<Self> {
        let mut flags = Self::NONE;
        for letter in letters {
            let flag = Self::from_letter(letter.into()).filter(|&flag| !flags.contains(flag))?;
            flags = flags | flag;
        }
        (!flags.contains(Self::UNICODE | Self::UNICODE_SETS)).then_some(flags)
    }

    pub(crate) fn from_letter(letter: u32) -> Option<Self> {
        LETTERS.iter().position(|&known| u32::from(known) == letter).map(|bit| Self(1 << bit))
    }

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether pattern and input are read as code points, as they are under `u` and under `v`.
    pub const fn either_unicode(self) -> bool {
        self.contains(Self::UNICODE) || self.contains(Self::UNICODE_SETS)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..LETTERS.len()).filter(|bit| self.0 >> bit & 1 != 0).try_for_each(|bit| f.write_char(LETTERS[bit].into()))
    }
}
