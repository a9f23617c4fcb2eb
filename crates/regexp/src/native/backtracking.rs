//! The backtracking stack: choices, undoing writes to registers, and lookarounds.
//!
//! To fail is to jump to the address in the latest entry. The code there pops the entry, and either resumes a choice
//! or restores a register and fails again. The entry at the bottom moves the search on. Only loops can push without
//! bound, so only their heads check for room.

use std::ops::Range;

use camshaft_masm::{Alu, Src};

use super::characters::If;
use super::*;
use crate::tree::Direction;

/// An entry is the address at which to resume, and two words of data for the code there.
pub const ENTRY_WORDS: usize = 4;
const ENTRY_SIZE: i32 = 4 * ENTRY_WORDS as i32;
/// The data of an entry that is about to be pushed, or has just been popped.
const DATA: [Mem; 2] = [Mem::at(STACK, 8), Mem::at(STACK, 12)];

impl<'a> Compiler<'a> {
    /// Pushes an entry whose data has been stored.
    pub(super) fn push(&mut self, resume: Label) {
        self.masm.label_address(TEMP, resume);
        self.masm.store(Size::U64, Mem::at(STACK, 0), TEMP);
        self.masm.alu(Alu::Add, W64, STACK, STACK, ENTRY_SIZE);
        self.pushes += 1;
        self.fail = resume;
    }

    pub(super) fn resume_latest(&mut self) {
        self.masm.jump_to(Mem::at(STACK, -ENTRY_SIZE));
    }

    /// Pushes an entry for which `resume` runs, once it has been popped.
    fn push_with(&mut self, resume: impl FnOnce(&mut Self) + 'a) {
        let resume = self.out_of_line(|compiler| {
            compiler.masm.alu(Alu::Sub, W64, STACK, STACK, ENTRY_SIZE);
            resume(compiler);
        });
        self.push(resume);
    }

    /// Pushes the choice of going to `target` with the values that `saved` have now.
    pub(super) fn push_choice(&mut self, saved: &'static [Gpr], target: Label) {
        saved.iter().zip(DATA).for_each(|(&register, data)| self.masm.store(Size::U32, data, register));
        self.push_with(move |compiler| {
            saved.iter().zip(DATA).for_each(|(&register, data)| compiler.masm.load(Size::U32, register, data));
            compiler.poll();
            compiler.masm.jump(target);
        });
    }

    /// Pushes an entry that runs `undo`, and then fails as the code here would have.
    fn push_undo(&mut self, undo: impl FnOnce(&mut Self) + 'a) {
        let fail = self.fail;
        self.push_with(move |compiler| {
            undo(compiler);
            if fail == compiler.backtrack { compiler.resume_latest() } else { compiler.masm.jump(fail) }
        });
    }

    /// Sets a register until the code backtracks past here.
    pub(super) fn set_register(&mut self, index: Register, value: impl Into<Src>) {
        self.masm.load(Size::U32, TEMP, register(index));
        self.masm.store(Size::U32, DATA[0], TEMP);
        self.masm.store(Size::U32, register(index), value);
        self.push_undo(move |compiler| compiler.masm.store(Size::U32, register(index), DATA[0]));
    }

    pub(super) fn clear(&mut self, registers: Range<Register>) {
        for start in registers.step_by(2) {
            let skip = self.masm.label();
            self.masm.branch_mem(Cond::Eq, Size::U32, register(start), Scratch::UNSET, skip);
            self.set_register(start, Scratch::UNSET);
            self.set_register(start + 1, Scratch::UNSET);
            self.join(skip);
        }
    }

    /// Binds a label that is reached with different entries on the stack.
    pub(super) fn join(&mut self, label: Label) {
        self.masm.bind(label);
        self.fail = self.backtrack;
    }

    pub(super) fn check_stack(&mut self) {
        self.masm.branch(Cond::Above, W64, STACK, STACK_LIMIT, self.exit(Status::StackFull));
    }

    /// Leaves a choice only where the next character suits both ways.
    pub(super) fn fork(&mut self, preferred: Label, fallback: Label, guards: u32) {
        let [first, second] = [0, 1].map(|index| self.program.guards[guards as usize + index]);
        let is_always_open = first & second == first;
        let (first, second, push) = (self.guard(first), self.guard(second), self.masm.label());
        if !(first.edge && is_always_open && self.other_units(&first.set.chars).ranges().is_empty()) {
            let at_end = if first.edge { if second.edge { push } else { preferred } } else { fallback };
            self.branch_at_edge(Direction::Forward, at_end);
            self.load_unit(CHAR, 0);
            let shared = first.set.chars.intersection(&second.set.chars);
            self.branch_on_char(If::NotMember, &first.set, fallback);
            if shared.ranges().is_empty() && !(first.edge && second.edge) {
                return;
            } else if !is_always_open {
                self.branch_on_char(If::NotMember, &second.set, preferred);
            }
        }
        self.masm.bind(push);
        self.push_choice(&[POSITION], fallback);
    }

    pub(super) fn enter_look(&mut self, note: Register) {
        self.masm.store(Size::U32, register(note), POSITION);
        self.masm.alu(Alu::Sub, W64, TEMP, STACK, REGISTERS);
        self.masm.store(Size::U32, register(note + 1), TEMP);
    }

    /// Drops the entries of the lookaround that ends at `pc`. Returns the captures that they would have undone, all of
    /// which were unset when it began.
    fn leave_look(&mut self, note: Register, pc: usize) -> Range<Register> {
        self.masm.load(Size::U32, STACK, register(note + 1));
        self.masm.alu(Alu::Add, W64, STACK, STACK, REGISTERS);
        self.fail = self.backtrack;
        let body = self.program.ops[..pc].iter().rev();
        let saved = body.take_while(|op| !matches!(op, Op::EnterLook(entered) if *entered == note));
        let captures = saved.filter_map(|op| match *op {
            Op::Save(register) if register < 2 * self.program.capture_count => Some(register..register + 1),
            _ => None,
        });
        captures.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    pub(super) fn commit_look(&mut self, note: Register, pc: usize) {
        self.masm.load(Size::U32, POSITION, register(note));
        let captures = self.leave_look(note, pc);
        if !captures.is_empty() {
            self.push_undo(|compiler| compiler.unset(captures));
        }
    }

    pub(super) fn reject_look(&mut self, note: Register, pc: usize) {
        let captures = self.leave_look(note, pc);
        self.unset(captures);
        self.resume_latest();
    }
}
