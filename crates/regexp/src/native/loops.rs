//! Loops over a single class, which leave at most one choice however long they run.

use camshaft_masm::Alu;

use super::characters::If;
use super::*;
use crate::char_set::CharSet;
use crate::next_set::NextSet;
use crate::search::Probe;
use crate::tree::{Direction, Set, UNBOUNDED};

/// Whether a run of members ends where a run of their code units does.
fn runs_by_units(set: &Set) -> bool {
    let others = set.chars.complement();
    !set.pairs || !(others.overlaps(0xD800, 0xDFFF) || others.overlaps(0x10000, u32::MAX))
}

impl Compiler<'_> {
    /// Takes `min` to `max` members, and sets the bound to the end of the first `min`.
    pub(super) fn run(&mut self, set: &Set, min: u32, max: u32) {
        if set.pairs && !(runs_by_units(set) && min <= 1 && max == UNBOUNDED) {
            return self.run_of_code_points(set, min, max);
        }
        self.masm.alu(Alu::Add, W64, BOUND, POSITION, min);
        let done = self.masm.label();
        if max == 1 {
            self.step(set, Direction::Forward, done);
        } else if max == UNBOUNDED {
            self.skip_units(&set.chars);
        } else {
            self.masm.alu(Alu::Add, W64, LIMIT, POSITION, max);
            self.masm.select(Cond::Below, W64, LIMIT, LENGTH, LIMIT, LIMIT, LENGTH);
            self.scan_singly(&[Probe { offset: 0, units: self.other_units(&set.chars) }], LIMIT, done);
        }
        self.masm.bind(done);
        if min > 0 {
            self.masm.branch(Cond::Below, W64, POSITION, BOUND, self.fail);
        }
    }

    /// Moves over any number of these code units.
    fn skip_units(&mut self, units: &CharSet) {
        let (stops, done) = (self.other_units(units), self.masm.label());
        if stops.ranges().is_empty() {
            return self.masm.mov(W64, POSITION, LENGTH);
        }
        // Many runs are empty, and one unit is quicker to test than a vector.
        self.step(&Set { chars: units.clone(), pairs: false }, Direction::Forward, done);
        self.scan(&[Probe { offset: 0, units: stops }], LENGTH, done);
        self.masm.bind(done);
    }

    fn run_of_code_points(&mut self, set: &Set, min: u32, max: u32) {
        let (done, count) = (self.masm.label(), LIMIT);
        let steps = |compiler: &mut Self, most: u32, otherwise| {
            if most > 0 {
                compiler.masm.mov(W32, count, most);
                let next = compiler.masm.here();
                compiler.step(set, Direction::Forward, otherwise);
                compiler.masm.alu(Alu::Sub, W32, count, count, 1);
                compiler.masm.branch(Cond::Ne, W32, count, 0, next);
            }
        };
        steps(self, min, self.fail);
        self.masm.mov(W64, BOUND, POSITION);
        steps(self, max - min, done);
        self.masm.bind(done);
    }

    pub(super) fn give_back(&mut self, next: NextSet, pairs: bool) {
        let (retreat, test, done) = (self.masm.label(), self.masm.label(), self.masm.label());
        self.masm.jump(test);
        self.masm.bind(retreat);
        self.masm.branch(Cond::Eq, W64, POSITION, BOUND, self.fail);
        self.masm.alu(Alu::Sub, W64, POSITION, POSITION, 1);
        self.masm.bind(test);
        if next != NextSet::ALL {
            self.branch_on_neighbour(If::NotMember, &self.guard(next), Direction::Forward, retreat);
        }
        if pairs {
            self.branch_if_splits_pair(retreat);
        }
        self.masm.branch(Cond::Eq, W64, POSITION, BOUND, done);
        self.push_choice(&[POSITION, BOUND], retreat);
        self.join(done);
    }

    /// `most` is the bound with which the loop starts.
    pub(super) fn take_more(&mut self, set: &Set, next: NextSet, most: u32) {
        let (take, test, guard) = (self.masm.label(), self.masm.label(), self.guard(next));
        let is_bounded = most as usize <= crate::Input::MAX_LENGTH;
        self.masm.jump(test);
        self.masm.bind(take);
        if is_bounded {
            self.masm.branch(Cond::Eq, W32, BOUND, 0, self.fail);
            self.masm.alu(Alu::Sub, W32, BOUND, BOUND, 1);
        }
        self.step(set, Direction::Forward, self.fail);
        self.masm.bind(test);
        // The scan must stop before a surrogate pair or after it.
        let passed = set.chars.intersection(&guard.set.chars.complement());
        if !is_bounded
            && !passed.ranges().is_empty()
            && (!set.pairs || runs_by_units(&Set { chars: passed.clone(), pairs: true }))
        {
            self.skip_units(&passed);
        }
        self.branch_on_neighbour(If::NotMember, &guard, Direction::Forward, take);
        self.push_choice(&[POSITION, BOUND], take);
    }
}
