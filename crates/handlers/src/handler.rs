//! What a handler is written against: its operands, its cases, and its way to the slow path.

use std::ops::{Deref, DerefMut};

use camshaft_abi::cache::{Action, Entry};
use camshaft_abi::calls::Stub;
use camshaft_abi::cell::ShapeId;
use camshaft_abi::feedback::{SLOTS, Seen};
use camshaft_abi::value::{TRUE, box_smi};
use camshaft_bytecode::{FeedbackSlot, Opcode, OperandKind};
use camshaft_masm::regs::{ARGS, FP, RETURN, SCRATCH};
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Size, Src, W32, W64};

use crate::roles::FEEDBACK;
use crate::{Assembler, frame_field};

/// A copy of a built-in that is written in JavaScript, which one call site calls instead for the sake of its feedback.
#[derive(Clone, Copy)]
pub struct StandIn {
    pub slot: FeedbackSlot,
    pub original: u64,
    pub substitute: u64,
}

/// How one tier finds the operands of the instruction at hand, and gets to other instructions.
pub trait Tier {
    /// An operand's value, extended to 64 bits: a constant, or loaded into `temp`.
    fn operand(&self, asm: &mut Assembler, position: usize, temp: Gpr) -> Src;
    /// Loads the entry of the pool that an operand names.
    fn load_constant(&self, asm: &mut Assembler, position: usize, dst: Gpr);
    /// What the instruction's feedback slot holds now, if the code is for one instruction in particular.
    fn feedback(&self) -> Option<&[u64]>;
    /// What the call at hand has of its own in place of a built-in.
    fn stand_in(&self) -> Option<StandIn> {
        None
    }
    /// Records in the frame which instruction is running.
    fn save_position(&self, asm: &mut Assembler);
    /// Reloads what this tier keeps in registers, other than the feedback vector, after a call.
    fn restore_position(&self, asm: &mut Assembler);
    /// Goes to the next instruction.
    fn next(&mut self, asm: &mut Assembler);
    /// The label of the instruction's target.
    fn target(&mut self, asm: &mut Assembler) -> Label;
    /// Goes to the instruction's target.
    fn jump(&mut self, asm: &mut Assembler);
    /// Goes to the case of a `Switch` for the 32 bits in `value`, or falls through. It may change both registers.
    fn switch(&mut self, asm: &mut Assembler, value: Gpr, temp: Gpr);
    /// A label that jumps to [`Stub::Throw`].
    fn throw(&self) -> Label;
}

/// Code that rarely runs, which a tier emits out of the way.
pub struct Cold {
    entries: Vec<Label>,
    emit: Box<dyn FnOnce(&mut Handler)>,
}

/// Emits the code of one instruction.
pub struct Handler<'a> {
    asm: &'a mut Assembler,
    pub(crate) tier: &'a mut dyn Tier,
    pub(crate) opcode: Opcode,
    cold: &'a mut Vec<Cold>,
    slow_entries: Vec<Label>,
    /// Where the last case goes when it does not apply.
    last_miss: Option<Label>,
}

impl<'a> Handler<'a> {
    fn new(asm: &'a mut Assembler, tier: &'a mut dyn Tier, opcode: Opcode, cold: &'a mut Vec<Cold>) -> Handler<'a> {
        (asm.taken, asm.taken_floats) = (0, 0);
        Handler { asm, tier, opcode, cold, slow_entries: Vec::new(), last_miss: None }
    }

    /// Emits an instruction, which ends by falling through if it can go on to the next. Adds its cold code to `cold`.
    pub fn emit(asm: &mut Assembler, tier: &mut dyn Tier, opcode: Opcode, cold: &mut Vec<Cold>) {
        let mut handler = Handler::new(asm, tier, opcode, cold);
        crate::instructions::emit(&mut handler);
        let mut entries = std::mem::take(&mut handler.slow_entries);
        entries.extend(handler.last_miss);
        if !entries.is_empty() {
            let emit = Box::new(|h: &mut Handler| {
                h.slow_path();
                h.next();
            });
            cold.push(Cold { entries, emit });
        }
    }

    /// Emits one piece of an instruction's cold code, which never falls through.
    pub fn emit_cold(asm: &mut Assembler, tier: &mut dyn Tier, opcode: Opcode, cold: Cold) {
        cold.entries.into_iter().for_each(|label| asm.bind(label));
        (cold.emit)(&mut Handler::new(asm, tier, opcode, &mut Vec::new()));
    }

    /// The label of code that is emitted later, with all temporaries free. It must end with a jump.
    pub(crate) fn out_of_line(&mut self, emit: impl FnOnce(&mut Handler) + 'static) -> Label {
        let label = self.label();
        self.cold.push(Cold { entries: vec![label], emit: Box::new(emit) });
        label
    }

    /// A way to the slow path, for use before the instruction has had any effect.
    pub(crate) fn slow(&mut self) -> Label {
        if self.slow_entries.is_empty() {
            self.slow_entries.push(self.asm.label());
        }
        self.slow_entries[0]
    }

    /// Emits one of the instruction's alternatives. `body` goes to its label to try the next, or after the last the
    /// slow path, and leaves the registers that were in use before as they were when it does.
    pub(crate) fn case(&mut self, body: impl FnOnce(&mut Handler, Label)) {
        if let Some(miss) = self.last_miss.take() {
            self.next();
            self.bind(miss);
        }
        let (miss, outer) = (self.label(), (self.taken, self.taken_floats));
        body(self, miss);
        (self.taken, self.taken_floats) = outer;
        self.last_miss = Some(miss);
    }

    pub(crate) fn next(&mut self) {
        self.tier.next(self.asm);
    }

    pub(crate) fn target(&mut self) -> Label {
        self.tier.target(self.asm)
    }

    pub(crate) fn jump_to_target(&mut self) {
        self.tier.jump(self.asm);
    }

    pub(crate) fn switch(&mut self, value: Gpr, temp: Gpr) {
        self.tier.switch(self.asm, value, temp);
    }

    fn position(&self, kind: OperandKind, nth: usize) -> usize {
        self.opcode.position_of(kind, nth).unwrap_or_else(|| panic!("{:?} has no {kind:?} operand {nth}", self.opcode))
    }

    pub(crate) fn has(&self, kind: OperandKind, nth: usize) -> bool {
        self.opcode.position_of(kind, nth).is_some()
    }

    pub(crate) fn operand(&mut self, kind: OperandKind, nth: usize, temp: Gpr) -> Src {
        self.tier.operand(self.asm, self.position(kind, nth), temp)
    }

    /// The word at `offset` from `base`, plus as many words as an operand says.
    pub(crate) fn word_at(&mut self, base: Gpr, offset: i32, (kind, nth): (OperandKind, usize), temp: Gpr) -> Mem {
        match self.operand(kind, nth, temp) {
            Src::Imm(index) => Mem::at(base, offset + 8 * index as i32),
            _ => Mem::indexed(base, temp, 8, offset),
        }
    }

    pub(crate) fn load_input(&mut self, nth: usize, dst: Gpr) {
        let register = self.word_at(FP, 0, (OperandKind::In, nth), dst);
        self.load_word(dst, register);
    }

    /// The `nth` input, in a new temporary.
    pub(crate) fn input(&mut self, nth: usize) -> Gpr {
        let value = self.temp();
        self.load_input(nth, value);
        value
    }

    pub(crate) fn load_constant(&mut self, dst: Gpr) {
        self.tier.load_constant(self.asm, self.position(OperandKind::Constant, 0), dst);
    }

    pub(crate) fn load_boxed_smi(&mut self, dst: Gpr) {
        match self.operand(OperandKind::Smi, 0, dst) {
            Src::Imm(value) => self.mov(W64, dst, box_smi(value as i32)),
            _ => {
                self.mov(W32, dst, dst);
                self.box_smi(dst, dst);
            }
        }
    }

    /// Writes the output: a register, or a constant of at most 32 bits.
    pub(crate) fn result(&mut self, value: impl Into<Src>) {
        let output = self.word_at(FP, 0, (OperandKind::Out, 0), SCRATCH);
        self.store_word(output, value);
    }

    fn slot_with(&mut self, temp: Gpr) -> Mem {
        let kind = OperandKind::Slot(self.opcode.slot_kind().expect("the instruction has feedback"));
        self.word_at(FEEDBACK, SLOTS, (kind, 0), temp)
    }

    /// The feedback slot. This takes a temporary.
    pub(crate) fn slot(&mut self) -> Mem {
        let temp = self.temp();
        self.slot_with(temp)
    }

    pub(crate) fn load_slot_address(&mut self, dst: Gpr) {
        let slot = self.slot_with(dst);
        self.lea(dst, slot);
    }

    /// Whether a case for these operands is worth its code. In the interpreter every case is.
    pub(crate) fn has_seen(&self, seen: Seen) -> bool {
        self.tier.feedback().is_none_or(|words| Seen::of_slot(words[0]).any_of(seen))
    }

    pub(crate) fn record(&mut self, seen: Seen) {
        if !self.tier.feedback().is_some_and(|words| seen.within(Seen::of_slot(words[0]))) {
            let slot = self.slot_with(SCRATCH).offset(Seen::OFFSET);
            self.alu_mem(Alu::Or, Size::U32, slot, i32::from(seen.0));
        }
    }

    /// Which of `actions` are worth running inline.
    pub(crate) fn likely_actions(&self, actions: &[Action]) -> Vec<Action> {
        let first = self.tier.feedback().map(Entry::from_words);
        let is_cached = |entry: Entry| !matches!(entry.shape, ShapeId::NONE | ShapeId::MEGAMORPHIC);
        actions
            .iter()
            .copied()
            .filter(|&action| first.is_none_or(|entry| is_cached(entry) && entry.action() == action))
            .collect()
    }

    pub(crate) fn save_position(&mut self) {
        self.tier.save_position(self.asm);
    }

    /// Goes on after a call that may have thrown.
    pub(crate) fn after_call(&mut self) {
        let throw = self.tier.throw();
        self.branch(Cond::Eq, W64, RETURN, 0, throw);
        self.load_word(FEEDBACK, frame_field(camshaft_abi::frame::OWNER));
        self.tier.restore_position(self.asm);
    }

    /// Runs the whole instruction through its stub or its slow path, and falls through.
    pub(crate) fn slow_path(&mut self) {
        let mut registers = ARGS[1..].iter().copied();
        let operands = self.opcode.operands();
        for (position, &kind) in operands.iter().enumerate() {
            if matches!(kind, OperandKind::Out | OperandKind::Target) {
                continue;
            }
            let nth = operands[..position].iter().filter(|&&earlier| earlier == kind).count();
            let argument = registers.next().expect("a slow path's arguments fit in registers");
            match kind {
                OperandKind::In => self.load_input(nth, argument),
                OperandKind::Smi => self.load_boxed_smi(argument),
                OperandKind::Constant => self.load_constant(argument),
                OperandKind::Slot(_) => self.load_slot_address(argument),
                OperandKind::InRange | OperandKind::OutRange => {
                    let first = self.word_at(FP, 0, (kind, 0), argument);
                    self.lea(argument, first);
                }
                _ => {
                    let value = self.operand(kind, nth, argument);
                    self.mov(W64, argument, value);
                }
            }
        }
        self.save_position();
        let opcode = self.opcode;
        self.call_slow_path(opcode);
        if !opcode.falls_through() {
            return self.jump_to_stub(Stub::Throw);
        }
        self.after_call();
        if self.has(OperandKind::Out, 0) {
            self.result(RETURN);
        } else if self.has(OperandKind::Target, 0) {
            let target = self.target();
            self.branch_is(true, RETURN, TRUE, target);
        }
    }

    /// Writes a field of a cell, or with `is_element` a slot of an elements store, and runs the barrier.
    pub(crate) fn store_with_barrier(&mut self, cell: Gpr, slot: Mem, value: Gpr, is_element: bool) {
        let done = self.label();
        self.store_word(slot, value);
        let old = self.out_of_line(move |h| h.remember(cell, is_element.then_some(slot), value, done));
        self.branch_if_old(cell, old);
        self.bind(done);
    }
}

impl Deref for Handler<'_> {
    type Target = Assembler;

    fn deref(&self) -> &Assembler {
        self.asm
    }
}

impl DerefMut for Handler<'_> {
    fn deref_mut(&mut self) -> &mut Assembler {
        self.asm
    }
}
