//! A set of characters laid out for testing input against it.

use crate::input::{Encoding, Unit, char_after, char_before};
use crate::tree::Set;

pub struct ClassTable {
    latin1: [bool; 256],
    set: Set,
    run_end: RunEnd,
}

/// How to find where a run of members ends.
#[derive(Clone, Copy)]
enum RunEnd {
    /// Every code unit is a member.
    Never,
    /// The input is Latin-1, and these are the only bytes that are not members.
    AtByte([u8; 3]),
    AtFailedTest,
}

impl ClassTable {
    pub fn new(set: &Set, encoding: Encoding) -> Self {
        let mut latin1 = [false; 256];
        for &(first, last) in set.chars.ranges().iter().take_while(|range| range.0 <= 0xFF) {
            latin1[first as usize..=last.min(0xFF) as usize].fill(true);
        }
        let others = set.chars.complement().up_to(if encoding == Encoding::Latin1 { 0xFF } else { 0xFFFF });
        let mut bytes = others.chars().map(|c| c as u8);
        let run_end = match [bytes.next(), bytes.next(), bytes.next(), bytes.next()] {
            [None, ..] => RunEnd::Never,
            [Some(a), b, c, None] if encoding == Encoding::Latin1 => {
                RunEnd::AtByte([a, b.unwrap_or(a), c.unwrap_or(a)])
            }
            _ => RunEnd::AtFailedTest,
        };
        Self { latin1, set: set.clone(), run_end }
    }

    pub fn set(&self) -> &Set {
        &self.set
    }

    #[inline]
    fn contains(&self, c: u32) -> bool {
        self.latin1.get(c as usize).copied().unwrap_or_else(|| self.set.chars.contains(c))
    }

    #[inline]
    fn reads_pairs<U: Unit>(&self) -> bool {
        U::ENCODING == Encoding::Utf16 && self.set.pairs
    }

    /// The end of the member that starts at `position`.
    #[inline]
    pub fn step<U: Unit>(&self, text: &[U], position: usize) -> Option<usize> {
        char_after(text, position, self.reads_pairs::<U>()).and_then(|(c, end)| self.contains(c).then_some(end))
    }

    /// The start of the member that ends at `position`.
    #[inline]
    pub fn step_back<U: Unit>(&self, text: &[U], position: usize) -> Option<usize> {
        char_before(text, position, self.reads_pairs::<U>()).and_then(|(c, start)| self.contains(c).then_some(start))
    }

    /// The ends of the shortest and the longest run of `min` to `max` members from `start`, or else the
    /// length of the run that was too short.
    #[inline(always)]
    pub fn run<U: Unit>(&self, text: &[U], start: usize, min: u32, max: u32) -> Result<(usize, usize), usize> {
        if self.reads_pairs::<U>() {
            return self.run_of_code_points(text, start, min, max);
        }
        let rest = &text[start..];
        let rest = &rest[..rest.len().min(max as usize)];
        let length = match self.run_end {
            RunEnd::Never => None,
            RunEnd::AtByte([a, b, c]) => memchr::memchr3(a, b, c, U::as_bytes(rest)),
            RunEnd::AtFailedTest => rest.iter().position(|&unit| !self.contains(unit.into())),
        };
        let length = length.unwrap_or(rest.len());
        if length < min as usize { Err(length) } else { Ok((start + min as usize, start + length)) }
    }

    fn run_of_code_points<U: Unit>(
        &self,
        text: &[U],
        start: usize,
        min: u32,
        max: u32,
    ) -> Result<(usize, usize), usize> {
        let shortest = (0..min).try_fold(start, |end, _| self.step(text, end).ok_or(end - start))?;
        let (Ok(longest) | Err(longest)) = (min..max).try_fold(shortest, |end, _| self.step(text, end).ok_or(end));
        Ok((shortest, longest))
    }
}
