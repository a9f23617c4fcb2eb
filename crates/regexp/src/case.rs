//! Which characters the `i` flag makes equal.

use std::sync::OnceLock;

use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::char_set::CharSet;

/// The only characters outside ASCII that fold into it, each after the letter that it folds to.
pub const FOLDS_INTO_ASCII: [(u32, u32); 2] = [(b'k' as u32, 0x212A), (b's' as u32, 0x17F)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Folding {
    /// Without `u` or `v`: by upper case.
    Legacy,
    /// By Unicode's simple case folding.
    Unicode,
}

impl Folding {
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch>
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(c) = char::from_u32(code_point) else { return code_point };
        match self {
            Self::Unicode if c.is_ascii() => c.to_ascii_lowercase().into(),
            Self::Legacy if c.is_ascii() => c.to_ascii_uppercase().into(),
            Self::Unicode => CaseMapper::new().simple_fold(c).into(),
            Self::Legacy => {
                let upper = CaseMapper::new().simple_uppercase(c);
                let applies = c.len_utf16() == 1 && c.to_uppercase().len() == 1 && upper.is_ascii() == c.is_ascii();
                if applies { upper.into() } else { code_point }
            }
        }
    }

    /// `set` with every character that equals one of its members.
    pub fn close(self, set: &CharSet) -> CharSet {
        let mut ranges = set.ranges().to_vec();
        if set.overlaps(0x80, u32::MAX) {
            let equivalents = self.equivalents();
            for &(first, last) in set.ranges() {
                let from = equivalents.partition_point(|&(c, _)| c < first);
                let within = equivalents[from..].iter().take_while(|&&(c, _)| c <= last);
                ranges.extend(within.map(|&(_, other)| (other, other)));
            }
        } else {
            self.close_ascii(set, &mut ranges);
        }
        CharSet::new(ranges)
    }

    /// Most patterns are ASCII, and never pay for the table.
    fn close_ascii(self, set: &CharSet, ranges: &mut Vec<(u32, u32)>) {
        const CASE_BIT: u32 = 0x20;
        for &(first, last) in set.ranges() {
            for (a, z) in [(b'A', b'Z'), (b'a', b'z')] {
                let (first, last) = (first.max(a.into()), last.min(z.into()));
                if first <= last {
                    ranges.push((first ^ CASE_BIT, last ^ CASE_BIT));
                }
            }
        }
        for (letter, other) in FOLDS_INTO_ASCII {
            if self == Self::Unicode && (set.contains(letter) || set.contains(letter ^ CASE_BIT)) {
                ranges.push((other, other));
            }
        }
    }

    /// Every ordered pair of distinct, equal characters, sorted.
    fn equivalents(self) -> &'static [(u32, u32)] {
        static TABLES: [OnceLock<Vec<(u32, u32)>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[self as usize].get_or_init(|| {
            let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
            let mut by_canonical: Vec<_> = cased.map(|c| (self.canonicalize(c), c)).collect();
            by_canonical.sort_unstable();
            let mut pairs = Vec::new();
            for class in by_canonical.chunk_by(|a, b| a.0 == b.0) {
                for &(_, c) in class {
                    pairs.extend(class.iter().map(|&(_, other)| (c, other)).filter(|&(_, other)| other != c));
                }
            }
            pairs.sort_unstable();
            pairs
        })
    }
}
