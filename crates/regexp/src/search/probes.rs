//! Chooses the code units near the start of a match that a vector scan looks for: those that text has least often.

use super::Search;
use crate::char_set::CharSet;

/// Every match has one of `units` at `offset` from its start.
#[derive(Clone)]
pub struct Probe {
    pub offset: u32,
    pub units: CharSet,
}

/// How much of a literal prefix is considered.
const MAX_OFFSET: usize = 32;
/// A probe that hits more often than this rules out too little for what it costs.
const MAX_PROBE_FREQUENCY: f32 = 0.7;
/// A vector scan that stops more often than this is slower than one that reads a code unit at a time.
const MAX_SCAN_FREQUENCY: f32 = 0.3;

/// Neighbouring characters tend to come together, so a second probe rules out more if it is further off.
const NEIGHBOUR_PENALTY: f32 = 3.0;

/// A guess at the share of prose, markup and source code that these code units make up.
fn frequency(&(first, last): &(u32, u32)) -> f32 {
    let ascii = (first..=last.min(0x7F)).map(|unit| match unit as u8 {
        b' ' => 0.14,
        b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' => 0.05,
        b'j' | b'k' | b'q' | b'x' | b'z' => 0.003,
        b'a'..=b'z' | b'\n' | b'.' | b',' => 0.013,
        b'!'..=b'~' | b'\t' => 0.003,
        _ => 0.0,
    });
    let count = |from: u32, to: u32| (last.min(to) + 1).saturating_sub(first.max(from)) as f32;
    // Text in UTF-16 may be all in one script, so a range that could hold an alphabet is not rare.
    ascii.sum::<f32>() + count(0x80, 0xFF) * 0.0002 + (count(0x100, 0xFFFF) * 0.001).min(0.5)
}

impl Probe {
    fn frequency(&self) -> f32 {
        self.units.ranges().iter().map(frequency).sum()
    }

    /// Fills the rarest gaps between ranges until there are only `most` ranges.
    fn coarsened(&self, most: usize) -> Probe {
        let ranges = self.units.ranges();
        let mut gaps: Vec<_> = ranges.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1)).collect();
        gaps.sort_by(|a, b| frequency(a).total_cmp(&frequency(b)));
        gaps.truncate(ranges.len().saturating_sub(most));
        Probe { offset: self.offset, units: CharSet::new([ranges, &gaps].concat()) }
    }
}

impl Search {
    /// One or two probes of at most `max_ranges` ranges each. If those would hit too often, the most telling exact one.
    pub fn probes(&self, max_ranges: usize) -> Vec<Probe> {
        let literal = self.prefix.iter().take(MAX_OFFSET).map(|&unit| CharSet::single(unit.into()));
        let window = self.window.iter().flat_map(|window| window.units().skip(self.prefix.len()));
        let sets = literal.chain(window);
        let mut exact: Vec<_> =
            (0..).zip(sets.take(self.min_length)).map(|(offset, units)| Probe { offset, units }).collect();
        exact.sort_by(|a, b| a.frequency().total_cmp(&b.frequency()));
        let mut coarse: Vec<_> = exact.iter().map(|probe| probe.coarsened(max_ranges)).collect();
        coarse.sort_by(|a, b| a.frequency().total_cmp(&b.frequency()));
        coarse.retain(|probe| probe.frequency() <= MAX_PROBE_FREQUENCY);
        if let [first, rest @ ..] = &mut coarse[..] {
            let added = |probe: &Probe| {
                probe.frequency() * if probe.offset.abs_diff(first.offset) == 1 { NEIGHBOUR_PENALTY } else { 1.0 }
            };
            rest.sort_by(|a, b| added(a).total_cmp(&added(b)));
        }
        coarse.truncate(2);
        exact.truncate(1);
        if coarse.iter().map(Probe::frequency).product::<f32>() <= MAX_SCAN_FREQUENCY { coarse } else { exact }
    }
}
