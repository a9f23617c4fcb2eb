//! Exact sets of characters, as the compiler combines them.

use std::ops::RangeInclusive;

pub const MAX_CODE_POINT: u32 = 0x10FFFF;

/// Inclusive ranges, sorted, that neither overlap nor touch.
#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub struct CharSet(Vec<(u32, u32)>);

impl CharSet {
    pub fn new(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1 + 1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Self(ranges)
    }

    pub fn single(c: u32) -> Self {
        Self(vec![(c, c)])
    }

    pub fn all() -> Self {
        Self(vec![(0, MAX_CODE_POINT)])
    }

    pub fn digits() -> Self {
        Self(vec![(0x30, 0x39)])
    }

    pub fn word() -> Self {
        Self(vec![(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)])
    }

    pub fn line_terminators() -> Self {
        Self(vec![(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)])
    }

    pub fn spaces() -> Self {
        let singles = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|c| c..=c);
        [0x09..=0x0D, 0x2000..=0x200A, 0x2028..=0x2029].into_iter().chain(singles).collect()
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn contains(&self, c: u32) -> bool {
        self.overlaps(c, c)
    }

    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        self.0.get(self.0.partition_point(|range| range.1 < first)).is_some_and(|range| range.0 <= last)
    }

    pub fn chars(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    /// The members, if there are exactly `N`.
    pub fn exactly<const N: usize>(&self) -> Option<[u32; N]> {
        let mut chars = self.chars();
        let mut members = [0; N];
        for member in &mut members {
            *member = chars.next()?;
        }
        chars.next().is_none().then_some(members)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([self.ranges(), other.ranges()].concat())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.complement().union(&other.complement()).complement()
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.0 {
            if next < first {
                gaps.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        Self(gaps)
    }

    pub fn up_to(mut self, max: u32) -> Self {
        self.0.truncate(self.0.partition_point(|range| range.0 <= max));
        if let Some(range) = self.0.last_mut() {
            range.1 = range.1.min(max);
        }
        self
    }
}

impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> Self {
        Self::new(ranges.into_iter().map(RangeInclusive::into_inner).collect())
    }
}
