//! Instructions that copy a value from one place to another.

use camshaft_abi::feedback::Seen;
use camshaft_abi::frame::{self, argument_word};
use camshaft_abi::{context, value::UNDEFINED};
use camshaft_bytecode::OperandKind;
use camshaft_masm::regs::FP;
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Shift, Size, Src, Test, W32, W64};

use crate::{Assembler, Handler, at, context_field, frame_field};

pub(super) fn copy(h: &mut Handler) {
    let value = h.input(0);
    h.result(value);
}

/// An instruction whose output is what `produce` puts in a register.
pub(super) fn load(h: &mut Handler, produce: fn(&mut Handler, Gpr)) {
    let value = h.temp();
    produce(h, value);
    h.result(value);
}

pub(super) fn callee(h: &mut Handler, dst: Gpr) {
    h.load_word(dst, frame_field(frame::CALLEE));
}

pub(super) fn new_target(h: &mut Handler, dst: Gpr) {
    h.load_new_target(dst);
}

pub(super) fn argument_count(h: &mut Handler, dst: Gpr) {
    h.load_argument_count(dst);
    h.box_smi(dst, dst);
}

pub(super) fn argument(h: &mut Handler, dst: Gpr) {
    h.load_input(0, dst);
    h.mov(W32, dst, dst);
    h.load_word(dst, Mem::indexed(FP, dst, 8, frame::ARGUMENTS));
}

impl Assembler {
    pub fn load_argument_count(&mut self, dst: Gpr) {
        self.load(Size::U32, dst, frame_field(frame::ARGUMENT_WORD));
        self.shift(Shift::RightUnsigned, W32, dst, dst, argument_word::COUNT_SHIFT);
    }

    pub fn load_new_target(&mut self, dst: Gpr) {
        let (word, done) = (frame_field(frame::ARGUMENT_WORD), self.label());
        self.mov(W64, dst, UNDEFINED);
        self.branch_test_mem(Test::Zero, Size::U8, word, argument_word::CONSTRUCT as i32, done);
        self.load_word(dst, context_field(context::NEW_TARGET));
        self.bind(done);
    }
}

pub(super) fn clear_registers(h: &mut Handler) {
    const MOST_UNROLLED: i64 = 16;
    let (cursor, left) = (h.temp(), h.temp());
    let first = h.word_at(FP, 0, (OperandKind::OutRange, 0), cursor);
    match h.operand(OperandKind::Count, 0, left) {
        Src::Imm(count @ ..=MOST_UNROLLED) => {
            (0..count as i32).for_each(|index| h.store_word(first.offset(-8 * index), UNDEFINED))
        }
        count => {
            h.mov(W64, left, count);
            h.lea(cursor, first);
            let again = h.here();
            h.store_word(at(cursor, 0), UNDEFINED);
            h.alu(Alu::Sub, W64, cursor, cursor, 8);
            h.alu(Alu::Sub, W32, left, left, 1);
            h.branch(Cond::Ne, W32, left, 0, again);
        }
    }
}

/// A conversion that leaves the values which pass `test` as they are.
pub(super) fn keep_if(h: &mut Handler, test: fn(&mut Assembler, bool, Gpr, Label)) {
    let (value, slow) = (h.input(0), h.slow());
    test(h, false, value, slow);
    h.result(value);
}

pub(super) fn convert_this(h: &mut Handler) {
    keep_if(h, Assembler::branch_object);
    h.record(Seen::OBJECT);
}
