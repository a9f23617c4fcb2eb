//! A shift-and scan for what the first few code units of a match can be.

use crate::char_set::CharSet;
use crate::input::Unit;
use crate::next_set::{NextSet, bucket};
use crate::tree::{Kind, Node, Set};

/// A set of distances from the start of a match, one bit each. Those too far to fit are dropped.
type Offsets = u8;

pub struct Window {
    /// For each bucket, the offsets at which it can occur.
    offsets: [Offsets; 256],
    /// The same, exactly, for the first code unit of each set.
    sets: Vec<(CharSet, Offsets)>,
    width: u32,
}

impl Window {
    pub fn of(root: &Node) -> Option<Box<Self>> {
        let mut window = Box::new(Self { offsets: [0; 256], sets: Vec::new(), width: Offsets::BITS });
        let ends = window.add(root, 1);
        window.close_at(ends);
        (window.width > 0).then_some(window)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The code units that can be at each offset in turn.
    pub fn units(&self) -> impl Iterator<Item = CharSet> {
        (0..self.width).map(|offset| {
            let sets = self.sets.iter().filter(|(_, offsets)| offsets >> offset & 1 != 0);
            CharSet::new(sets.flat_map(|(units, _)| units.ranges()).copied().collect())
        })
    }

    /// Records what `node` consumes when it starts at any of `starts`, and returns where it can end.
    fn add(&mut self, node: &Node, starts: Offsets) -> Offsets {
        match &node.kind {
            _ if starts == 0 => 0,
            Kind::Set(Set { chars, pairs }) => {
                let leads = chars.overlaps(0x10000, u32::MAX).then_some(0xD800..=0xDBFF).into_iter().collect();
                self.sets.push((chars.union(&leads).up_to(0xFFFF), starts));
                self.add_unit(node.facts.consumes, starts);
                if *pairs { self.close_at(starts << 1) } else { starts << 1 }
            }
            Kind::Sequence(nodes) => nodes.iter().fold(starts, |starts, node| self.add(node, starts)),
            Kind::Alternation(nodes) => nodes.iter().fold(0, |ends, node| ends | self.add(node, starts)),
            Kind::Capture { body, .. } => self.add(body, starts),
            Kind::Assertion(_) | Kind::Look { .. } => starts,
            Kind::BackReference { .. } => self.close_at(starts),
            Kind::Repeat { quantifier, body, .. } => {
                // Unrolling any but simple bodies would take time exponential in their nesting.
                let unrolled = if matches!(body.kind, Kind::Set(_)) { Offsets::BITS } else { 1 };
                let (mut ends, mut reached) = (if quantifier.min == 0 { starts } else { 0 }, starts);
                for count in 1..=quantifier.max.min(unrolled) {
                    reached = self.add(body, reached);
                    ends |= if count >= quantifier.min { reached } else { 0 };
                }
                if quantifier.max > unrolled {
                    self.close_at(reached);
                }
                ends
            }
        }
    }

    fn add_unit(&mut self, unit: NextSet, offsets: Offsets) {
        unit.buckets().for_each(|bucket| self.offsets[bucket] |= offsets);
    }

    /// Gives up on knowing what is at the nearest of `offsets` and beyond it.
    fn close_at(&mut self, offsets: Offsets) -> Offsets {
        self.width = self.width.min(offsets.trailing_zeros());
        0
    }

    #[inline]
    pub fn find<U: Unit>(&self, text: &[U]) -> Option<usize> {
        let last = self.width - 1;
        let offsets = |&unit: &U| u32::from(self.offsets[usize::from(bucket(unit.into()))]);
        if last == 0 {
            return text.iter().position(|unit| offsets(unit) & 1 != 0);
        }
        // Bit n is set while the latest n + 1 units could start a match.
        let mut alive = 0;
        let end = text.iter().position(|unit| {
            alive = (alive * 2 + 1) & offsets(unit);
            alive & (1 << last) != 0
        })?;
        Some(end - last as usize)
    }
}
