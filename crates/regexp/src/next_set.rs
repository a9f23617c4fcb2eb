//! A small, conservative answer to "what may come next here?", which lets the matcher skip choices that must fail.

use std::ops::{BitAnd, BitOr};

use crate::char_set::CharSet;
use crate::input::{Encoding, Unit};

/// The bucket that stands for the end of the input.
pub const END: usize = 256;
pub const BUCKET_COUNT: usize = END + 1;

/// Latin-1 has a bucket for each code unit. Higher units share the upper half, so that ASCII stays exact.
#[inline]
pub fn bucket(unit: u32) -> u8 {
    if unit < 0x100 { unit as u8 } else { unit as u8 | 0x80 }
}

#[inline]
pub fn bucket_at<U: Unit>(text: &[U], position: usize) -> usize {
    text.get(position).map_or(END, |&unit| bucket(unit.into()).into())
}

/// A set of buckets.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct NextSet([u64; 5]);

impl NextSet {
    pub const NONE: Self = Self([0; 5]);
    pub const END: Self = Self([0, 0, 0, 0, 1]);
    pub const ALL: Self = Self([!0, !0, !0, !0, 1]);
    const NON_ASCII: Self = Self([0, 0, !0, !0, 0]);

    pub fn of_unit(unit: u32) -> Self {
        let mut set = Self::NONE;
        set.0[usize::from(bucket(unit) / 64)] = 1 << (bucket(unit) % 64);
        set
    }

    /// The buckets of the first code units of `chars`.
    pub fn of_chars(chars: &CharSet) -> Self {
        let mut set = Self::NONE;
        for &(first, last) in chars.ranges() {
            for (word, base) in set.0.iter_mut().zip([0, 64, 128, 192]) {
                let (low, high) = (first.max(base), last.min(base + 63));
                if low <= high {
                    *word |= (!0 >> (63 - (high - low))) << (low - base);
                }
            }
            let beyond_latin1 = first.max(0x100);
            if last > 0xFFFF || last >= beyond_latin1 + 0x80 {
                return set | Self::NON_ASCII;
            }
            set = (beyond_latin1..=last).fold(set, |set, unit| set | Self::of_unit(unit));
        }
        set
    }

    #[inline]
    pub fn contains(&self, bucket: usize) -> bool {
        self.0[bucket / 64] >> (bucket % 64) & 1 != 0
    }

    #[inline]
    pub fn allows<U: Unit>(&self, text: &[U], position: usize) -> bool {
        self.contains(bucket_at(text, position))
    }

    pub fn is_disjoint(self, other: Self) -> bool {
        self & other == Self::NONE
    }

    /// The code units that fall in these buckets, and some more of those beyond Latin-1.
    pub fn units(self, encoding: Encoding) -> CharSet {
        let latin1 = self.buckets().filter(|&bucket| bucket != END).map(|bucket| bucket as u32..=bucket as u32);
        let beyond = (encoding == Encoding::Utf16 && !self.is_disjoint(Self::NON_ASCII)).then_some(0x100..=0xFFFF);
        latin1.chain(beyond).collect()
    }

    pub fn buckets(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}

impl BitOr for NextSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for NextSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}
