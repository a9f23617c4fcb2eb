//! Translates the instructions in order, and those that have no file of their own.

use camshaft_masm::Alu;

use super::characters::{If, Neighbour};
use super::entry::{COMPARISONS, MISMATCH, back_reference};
use super::*;
use crate::case::{FOLDS_INTO_ASCII, Folding};
use crate::char_set::CharSet;
use crate::next_set::{BUCKET_COUNT, END};
use crate::tree::{Assertion, Direction, Set};

/// A longer repetition of one class is a loop.
const MAX_UNROLLED: u32 = 8;

impl<'a> Compiler<'a> {
    pub(super) fn instructions(&mut self) {
        self.mark_targets();
        let (ops, mut pc) = (&self.program.ops, 0);
        while pc < ops.len() {
            if let Some(Target { label, is_loop_head }) = self.targets[pc] {
                self.join(label);
                if is_loop_head {
                    self.check_stack();
                    self.poll();
                }
            }
            let is_fixed = |at: &usize| self.fixed_width(*at).is_some() && (*at == pc || self.targets[*at].is_none());
            match (pc..ops.len()).take_while(is_fixed).count() {
                0 => {
                    self.instruction(pc);
                    pc += 1;
                }
                count => {
                    self.fixed_sequence(pc..pc + count);
                    pc += count;
                }
            }
        }
    }

    fn mark_targets(&mut self) {
        for (pc, op) in (0..).zip(&self.program.ops) {
            let mut mark = |to: Pc| {
                let fresh = || Target { label: self.masm.label(), is_loop_head: false };
                self.targets[to as usize].get_or_insert_with(fresh).is_loop_head |= to <= pc;
            };
            match *op {
                Op::Jump(target) | Op::JumpIfCounterBelow { target, .. } => mark(target),
                Op::Fork { preferred, fallback, .. } => [preferred, fallback].into_iter().for_each(mark),
                Op::Switch { start } => {
                    self.program.switches[start as usize..][..BUCKET_COUNT].iter().copied().for_each(mark)
                }
                _ => {}
            }
        }
    }

    pub(super) fn class(&self, class: u32) -> &'a Set {
        self.program.classes[class as usize].set()
    }

    /// How many code units an instruction moves forward over, if that never varies and it leaves no choice.
    fn fixed_width(&self, pc: usize) -> Option<u32> {
        match self.program.ops[pc] {
            Op::Unit(_) | Op::EitherUnit(..) => Some(1),
            Op::Literal { length, .. } => Some(length),
            Op::Class { class } if !self.class(class).pairs => Some(1),
            Op::Run { class, min, max } if min == max && max <= MAX_UNROLLED && !self.class(class).pairs => Some(max),
            _ => None,
        }
    }

    /// Instructions of fixed width share one check for the end of the text, and one move of the position.
    fn fixed_sequence(&mut self, pcs: std::ops::Range<usize>) {
        let width: u32 = pcs.clone().filter_map(|pc| self.fixed_width(pc)).sum();
        if width == 1 {
            self.branch_at_edge(Direction::Forward, self.fail);
        } else {
            self.masm.alu(Alu::Add, W64, TEMP, POSITION, width);
            self.masm.branch(Cond::Above, W64, TEMP, LENGTH, self.fail);
        }
        let mut offset = 0;
        for pc in pcs {
            let end = offset + self.fixed_width(pc).unwrap_or(0) as i32;
            match self.program.ops[pc] {
                Op::Unit(unit) => self.literal(&[unit], offset),
                Op::Literal { start, length } => {
                    self.literal(&self.program.literals[start as usize..][..length as usize], offset)
                }
                Op::EitherUnit(a, b) => {
                    self.require_units(&[a, b].map(|unit| unit.into()..=unit.into()).into_iter().collect(), offset..end)
                }
                Op::Class { class } | Op::Run { class, .. } => {
                    self.require_units(&self.class(class).chars, offset..end)
                }
                _ => unreachable!("the instruction has a fixed width"),
            }
            offset = end;
        }
        self.masm.alu(Alu::Add, W64, POSITION, POSITION, width);
    }

    fn require_units(&mut self, units: &CharSet, offsets: std::ops::Range<i32>) {
        for offset in offsets {
            self.load_unit(CHAR, offset);
            self.branch_on_unit(If::NotMember, units, self.fail);
        }
    }

    /// Compares as many code units at once as fit in a word. The last comparison may overlap the one before.
    fn literal(&mut self, units: &[u16], offset: i32) {
        let unit_bytes = usize::from(self.unit_size().bytes());
        let fits = |size: &Size| usize::from(size.bytes()) <= units.len() * unit_bytes;
        let size = [Size::U64, Size::U32, Size::U16].into_iter().find(fits).unwrap_or(Size::U8);
        let count = usize::from(size.bytes()) / unit_bytes;
        for start in (0..units.len()).step_by(count).map(|start| start.min(units.len() - count)) {
            let word =
                units[start..][..count].iter().rfold(0, |word, &unit| word << (8 * unit_bytes) | u64::from(unit));
            self.masm.load(size, CHAR, self.unit_at(POSITION, offset + start as i32));
            self.masm.branch(Cond::Ne, if size == Size::U64 { W64 } else { W32 }, CHAR, word, self.fail);
        }
    }

    fn jump_from(&mut self, pc: usize, target: Pc) {
        if target as usize != pc + 1 {
            self.masm.jump(self.target(target));
        }
    }

    fn instruction(&mut self, pc: usize) {
        match self.program.ops[pc] {
            Op::Unit(_) | Op::EitherUnit(..) | Op::Literal { .. } => unreachable!("these have a fixed width"),
            Op::Class { class } => self.step(self.class(class), Direction::Forward, self.fail),
            Op::ClassBackward { class } => self.step(self.class(class), Direction::Backward, self.fail),
            Op::Peek { class, direction, negated } => {
                let neighbour = Neighbour { set: self.class(class).clone(), edge: false };
                self.branch_on_neighbour(If::member_is(negated), &neighbour, direction, self.fail);
            }
            Op::Assert(assertion) => self.assertion(assertion),
            Op::BackReference { group, direction, folding } => self.back_reference(group, direction, folding),

            Op::Run { class, min, max } => self.run(self.class(class), min, max),
            Op::GiveBack { guard, pairs } => self.give_back(self.program.guards[guard as usize], pairs),
            Op::SetBound(count) => self.masm.mov(W32, BOUND, count),
            Op::TakeMore { class, guard } => {
                let Op::SetBound(most) = self.program.ops[pc - 1] else { unreachable!("a lazy loop sets its bound") };
                self.take_more(self.class(class), self.program.guards[guard as usize], most);
            }

            Op::Jump(target) => self.jump_from(pc, target),
            Op::Fork { preferred, fallback, guards } => {
                self.fork(self.target(preferred), self.target(fallback), guards);
                self.jump_from(pc, preferred);
            }
            Op::Switch { start } => self.switch(&self.program.switches[start as usize..][..BUCKET_COUNT]),

            Op::Save(index) => self.set_register(index, POSITION),
            Op::Overwrite(index) => self.masm.store(Size::U32, register(index), POSITION),
            Op::Clear { start, end } => self.clear(start..end),
            Op::ResetCounter(counter) => self.set_register(counter, 0),
            // Each increment takes an entry, so the stack overflows before the counter does.
            Op::IncrementCounter(counter) => {
                self.masm.load(Size::U32, CHAR, register(counter));
                self.masm.alu(Alu::Add, W32, CHAR, CHAR, 1);
                self.set_register(counter, CHAR);
            }
            Op::JumpIfCounterBelow { counter, limit, target } => {
                self.masm.branch_mem(Cond::Below, Size::U32, register(counter), limit, self.target(target))
            }
            Op::RequireProgress(start) => self.masm.branch(Cond::Eq, W32, POSITION, register(start), self.fail),

            Op::EnterLook(note) => self.enter_look(note),
            Op::CommitLook(note) => self.commit_look(note, pc),
            Op::RejectLook(note) => self.reject_look(note, pc),
            // The exit for a match comes straight after the last instruction.
            Op::Accept if pc + 1 == self.program.ops.len() => {}
            Op::Accept => self.masm.jump(self.exit(Status::Found)),
        }
    }

    fn switch(&mut self, table: &[Pc]) {
        self.branch_at_edge(Direction::Forward, self.target(table[END]));
        self.load_unit(CHAR, 0);
        if self.encoding == Encoding::Utf16 {
            let narrow = self.masm.label();
            self.masm.branch(Cond::BelowEq, W32, CHAR, 0xFF, narrow);
            self.masm.alu(Alu::And, W32, CHAR, CHAR, 0xFF);
            self.masm.alu(Alu::Or, W32, CHAR, CHAR, 0x80);
            self.masm.bind(narrow);
        }
        let labels: Vec<_> = table[..END].iter().map(|&pc| self.target(pc)).collect();
        self.masm.jump_table(CHAR, &labels);
    }

    fn assertion(&mut self, assertion: Assertion) {
        let line_edge = || Neighbour::units(CharSet::line_terminators(), true);
        match assertion {
            Assertion::InputStart => self.masm.branch(Cond::Ne, W64, POSITION, 0, self.fail),
            Assertion::InputEnd => self.masm.branch(Cond::Ne, W64, POSITION, LENGTH, self.fail),
            Assertion::LineStart => {
                self.branch_on_neighbour(If::NotMember, &line_edge(), Direction::Backward, self.fail)
            }
            Assertion::LineEnd => self.branch_on_neighbour(If::NotMember, &line_edge(), Direction::Forward, self.fail),
            Assertion::WordBoundary { negated, folded } => {
                let extra = FOLDS_INTO_ASCII.iter().filter(|_| folded).map(|&(_, c)| c..=c).collect();
                let word = Neighbour::units(CharSet::word().union(&extra), false);
                let (after_word, done) = (self.masm.label(), self.masm.label());
                self.branch_on_neighbour(If::Member, &word, Direction::Backward, after_word);
                self.branch_on_neighbour(If::member_is(negated), &word, Direction::Forward, self.fail);
                self.masm.jump(done);
                self.masm.bind(after_word);
                self.branch_on_neighbour(If::member_is(!negated), &word, Direction::Forward, self.fail);
                self.masm.bind(done);
            }
        }
    }

    fn back_reference(&mut self, group: u32, direction: Direction, folding: Option<Folding>) {
        let done = self.masm.label();
        // The bound is dead between loops.
        let (cursor, end) = (BOUND, LIMIT);
        for (dst, index) in [(cursor, 2 * group), (end, 2 * group + 1)] {
            self.masm.load(Size::U32, dst, register(index));
            self.masm.branch(Cond::Eq, W32, dst, Scratch::UNSET, done);
        }
        if direction == Direction::Forward && folding.is_none() && !self.program.pairs {
            let next = self.masm.here();
            self.masm.branch(Cond::AboveEq, W64, cursor, end, done);
            self.branch_at_edge(direction, self.fail);
            self.load_unit(CHAR, 0);
            self.masm.load(self.unit_size(), TEMP, self.unit_at(cursor, 0));
            self.masm.branch(Cond::Ne, W32, CHAR, TEMP, self.fail);
            [cursor, POSITION].into_iter().for_each(|index| self.masm.alu(Alu::Add, W64, index, index, 1));
            self.masm.jump(next);
        } else {
            self.call_back_reference(cursor, end, (direction, folding));
        }
        self.masm.bind(done);
    }

    fn call_back_reference(&mut self, start: Gpr, end: Gpr, comparison: (Direction, Option<Folding>)) {
        let function = match (self.encoding, self.program.pairs) {
            (Encoding::Latin1, _) => back_reference::<u8, false> as *const (),
            (Encoding::Utf16, false) => back_reference::<u16, false> as *const (),
            (Encoding::Utf16, true) => back_reference::<u16, true> as *const (),
        };
        let comparison = COMPARISONS.iter().position(|&each| each == comparison).expect("the table has them all");
        let (masm, saved) = (&mut self.masm, [(TEXT, LENGTH), (REGISTERS, STACK), (POOL, TEMP)]);
        saved.iter().for_each(|&(a, b)| masm.push_pair(a, b));
        masm.mov(W64, ARGS[3], start);
        masm.mov(W64, ARGS[4], end);
        masm.mov(W32, ARGS[5], comparison as u32);
        masm.call_to(function.expose_provenance() as u64);
        masm.mov(W64, POSITION, RETURN);
        saved.iter().rev().for_each(|&(a, b)| masm.pop_pair(a, b));
        masm.branch(Cond::Eq, W64, POSITION, MISMATCH as u64, self.fail);
    }
}
