//! Reading characters, and testing them against sets.

use super::*;
use crate::char_set::{CharSet, MAX_CODE_POINT};
use crate::next_set::NextSet;
use crate::tree::{Direction, Set};
use camshaft_masm::{Alu, Shift, Test};

const LEAD: i32 = 0xD800;
const TRAIL: i32 = 0xDC00;
const SURROGATES_OF_A_KIND: i32 = 0x400;
/// With more ranges, a table is quicker than comparisons.
const MAX_COMPARED_RANGES: usize = 2;

/// The outcome of a test on which to branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum If {
    Member,
    NotMember,
}

impl If {
    pub fn member_is(member: bool) -> If {
        if member { If::Member } else { If::NotMember }
    }

    pub fn negate(self) -> If {
        If::member_is(self == If::NotMember)
    }
}

/// What may be on one side of a position.
pub struct Neighbour {
    pub set: Set,
    /// Whether the edge of the text counts as a member.
    pub edge: bool,
}

impl Neighbour {
    pub fn units(chars: CharSet, edge: bool) -> Self {
        Self { set: Set { chars, pairs: false }, edge }
    }
}

impl Compiler<'_> {
    pub(super) fn unit_size(&self) -> Size {
        if self.encoding == Encoding::Latin1 { Size::U8 } else { Size::U16 }
    }

    /// The address of the code unit that is `offset` from the one at `index`.
    pub(super) fn unit_at(&self, index: Gpr, offset: i32) -> Mem {
        let bytes = self.unit_size().bytes();
        Mem::indexed(TEXT, index, bytes, offset * i32::from(bytes))
    }

    pub(super) fn load_unit(&mut self, dst: Gpr, offset: i32) {
        self.masm.load(self.unit_size(), dst, self.unit_at(POSITION, offset));
    }

    /// The code units that are not in `chars`.
    pub(super) fn other_units(&self, chars: &CharSet) -> CharSet {
        chars.complement().up_to(self.encoding.max_unit())
    }

    pub(super) fn guard(&self, next: NextSet) -> Neighbour {
        Neighbour::units(next.units(self.encoding), !next.is_disjoint(NextSet::END))
    }

    pub(super) fn branch_at_edge(&mut self, direction: Direction, target: Label) {
        match direction {
            Direction::Forward => self.masm.branch(Cond::AboveEq, W64, POSITION, LENGTH, target),
            Direction::Backward => self.masm.branch(Cond::Eq, W64, POSITION, 0, target),
        }
    }

    /// Leaves the surrogate's ten bits in `TEMP`, or else branches.
    fn require_surrogate(&mut self, unit: Gpr, kind: i32, otherwise: Label) {
        self.masm.alu(Alu::Sub, W32, TEMP, unit, kind);
        self.masm.branch(Cond::AboveEq, W32, TEMP, SURROGATES_OF_A_KIND, otherwise);
    }

    /// Reads the character next to the position, which is not at that edge.
    fn load_char(&mut self, direction: Direction, pairs: bool) {
        let is_forward = direction == Direction::Forward;
        self.load_unit(CHAR, if is_forward { 0 } else { -1 });
        if !pairs {
            return;
        }
        let done = self.masm.label();
        if is_forward {
            self.require_surrogate(CHAR, LEAD, done);
            self.masm.alu(Alu::Add, W64, TEMP, POSITION, 1);
            self.masm.branch(Cond::AboveEq, W64, TEMP, LENGTH, done);
            self.load_unit(TEMP, 1);
            self.require_surrogate(TEMP, TRAIL, done);
            self.masm.shift(Shift::Left, W32, CHAR, CHAR, 10);
            self.masm.lea(CHAR, Mem::indexed(CHAR, TEMP, 1, 0x10000 - (LEAD << 10)));
        } else {
            self.require_surrogate(CHAR, TRAIL, done);
            self.masm.branch(Cond::Below, W64, POSITION, 2, done);
            self.load_unit(TEMP, -2);
            self.require_surrogate(TEMP, LEAD, done);
            self.masm.shift(Shift::Left, W32, TEMP, TEMP, 10);
            self.masm.lea(CHAR, Mem::indexed(CHAR, TEMP, 1, 0x10000 - TRAIL));
        }
        self.masm.bind(done);
    }

    pub(super) fn branch_if_splits_pair(&mut self, target: Label) {
        let whole = self.masm.label();
        for (direction, kind) in [(Direction::Forward, TRAIL), (Direction::Backward, LEAD)] {
            self.branch_at_edge(direction, whole);
            self.load_char(direction, false);
            self.require_surrogate(CHAR, kind, whole);
        }
        self.masm.jump(target);
        self.masm.bind(whole);
    }

    /// Moves over one member of `set`, or else branches without moving.
    pub(super) fn step(&mut self, set: &Set, direction: Direction, otherwise: Label) {
        self.branch_at_edge(direction, otherwise);
        self.load_char(direction, set.pairs);
        self.branch_on_char(If::NotMember, set, otherwise);
        let op = if direction == Direction::Forward { Alu::Add } else { Alu::Sub };
        if set.pairs {
            self.masm.set(Cond::Above, W32, TEMP, CHAR, 0xFFFF);
            self.masm.alu(op, W64, POSITION, POSITION, TEMP);
        }
        self.masm.alu(op, W64, POSITION, POSITION, 1);
    }

    pub(super) fn branch_on_neighbour(&mut self, when: If, neighbour: &Neighbour, direction: Direction, target: Label) {
        let stay = self.masm.label();
        self.branch_at_edge(direction, if If::member_is(neighbour.edge) == when { target } else { stay });
        self.load_char(direction, neighbour.set.pairs);
        self.branch_on_char(when, &neighbour.set, target);
        self.masm.bind(stay);
    }

    /// Tests `CHAR`, and keeps it.
    pub(super) fn branch_on_char(&mut self, when: If, set: &Set, target: Label) {
        let max = if set.pairs { MAX_CODE_POINT } else { self.encoding.max_unit() };
        self.branch_within(when, &set.chars, 0..=max, target);
    }

    /// The same for a code unit.
    pub(super) fn branch_on_unit(&mut self, when: If, units: &CharSet, target: Label) {
        self.branch_within(when, units, 0..=self.encoding.max_unit(), target);
    }

    /// The same for a character that is known to be `possible`.
    fn branch_within(&mut self, when: If, chars: &CharSet, possible: std::ops::RangeInclusive<u32>, target: Label) {
        let (least, greatest) = (*possible.start(), *possible.end());
        let possible = CharSet::from_iter([possible]);
        let (members, others) = (chars.intersection(&possible), chars.complement().intersection(&possible));
        let (when, chars) =
            if others.ranges().len() < members.ranges().len() { (when.negate(), others) } else { (when, members) };
        if chars.ranges().len() <= MAX_COMPARED_RANGES {
            return self.compare_ranges(when, &chars, target);
        } else if least > 0xFF {
            return self.search_ranges(when, &chars, target);
        }
        let stay = self.masm.label();
        if greatest > 0xFF {
            let outcome = |member| if If::member_is(member) == when { target } else { stay };
            let wide = if !chars.overlaps(0x100, greatest) {
                outcome(false)
            } else if !chars.complement().overlaps(0x100, greatest) {
                outcome(true)
            } else {
                let chars = chars.clone();
                self.out_of_line(move |compiler| {
                    compiler.branch_within(when, &chars, 0x100..=greatest, target);
                    compiler.masm.jump(stay);
                })
            };
            self.masm.branch(Cond::Above, W32, CHAR, 0xFF, wide);
        }
        let (table, bit) = self.pool.table(&chars);
        let test = if when == If::Member { Test::NonZero } else { Test::Zero };
        self.masm.branch_test_mem(test, Size::U8, Mem::indexed(POOL, CHAR, 1, table), bit.into(), target);
        self.masm.bind(stay);
    }

    fn compare_ranges(&mut self, when: If, chars: &CharSet, target: Label) {
        let sense = |cond: Cond, when| if when == If::Member { cond } else { cond.negate() };
        // The two cases of most letters differ in one bit.
        if let Some([a, b]) = chars.exactly()
            && (a ^ b).is_power_of_two()
        {
            self.masm.alu(Alu::Or, W32, TEMP, CHAR, a ^ b);
            return self.masm.branch(sense(Cond::Eq, when), W32, TEMP, b, target);
        } else if chars.ranges().is_empty() && when == If::NotMember {
            return self.masm.jump(target);
        }
        let stay = self.masm.label();
        for (index, &(first, last)) in chars.ranges().iter().enumerate() {
            let is_decisive = when == If::Member || index + 1 == chars.ranges().len();
            let (when, target) = if is_decisive { (when, target) } else { (If::Member, stay) };
            if first == last {
                self.masm.branch(sense(Cond::Eq, when), W32, CHAR, first, target);
            } else {
                self.masm.alu(Alu::Sub, W32, TEMP, CHAR, first);
                self.masm.branch(sense(Cond::BelowEq, when), W32, TEMP, last - first, target);
            }
        }
        self.masm.bind(stay);
    }

    /// A binary search counts the boundaries of ranges up to the character, which is a member if they are odd.
    fn search_ranges(&mut self, when: If, chars: &CharSet, target: Label) {
        let mut boundaries: Vec<u32> = chars.ranges().iter().flat_map(|&(first, last)| [first, last + 1]).collect();
        boundaries.resize((boundaries.len() + 1).next_power_of_two(), u32::MAX);
        let table = self.pool.offset_of(&boundaries.iter().flat_map(|each| each.to_ne_bytes()).collect::<Vec<_>>());
        self.masm.mov(W32, TEMP, 0);
        for stride in (0..boundaries.len().ilog2()).rev().map(|power| 1 << power) {
            let below = self.masm.label();
            self.masm.branch(Cond::Below, W32, CHAR, Mem::indexed(POOL, TEMP, 4, table + 4 * (stride - 1)), below);
            self.masm.alu(Alu::Add, W32, TEMP, TEMP, stride);
            self.masm.bind(below);
        }
        self.masm.branch_test(if when == If::Member { Test::NonZero } else { Test::Zero }, W32, TEMP, 1, target);
    }
}
