//! Calls and `new`.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::context;
use camshaft_abi::feedback::call::{ANY_TARGET, COUNT, TARGET};
use camshaft_abi::frame::{self, MIN_ARGUMENT_SLOTS, argument_word, outgoing_size};
use camshaft_abi::layout::{code, function};
use camshaft_abi::value::UNDEFINED;
use camshaft_bytecode::OperandKind;
use camshaft_masm::regs::{ARGS, FP, RETURN, SCRATCH, SP};
use camshaft_masm::{Alu, Cond, Gpr, Mem, Shift, Size, Src, W32, W64};

use crate::roles::{ARGUMENT_WORD, CALLEE};
use crate::{Assembler, Handler, StandIn, at, context_field, frame_field};

/// Pushing no more arguments than this stays within the stack's reserve.
const MOST_UNCHECKED: i64 = 255;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Receiver {
    Undefined,
    Operand,
    New,
}

impl Assembler {
    /// Calls what is in the callee's register, once the arguments are in place.
    pub fn call_callee(&mut self) {
        self.load_word(SCRATCH, at(CALLEE, function::CODE));
        self.call_to(at(SCRATCH, code::ENTRY));
    }

    /// Replaces a constructor's result by the receiver, which is still on the stack, unless it is an object.
    pub fn choose_constructed(&mut self) {
        let done = self.label();
        self.branch_object(true, RETURN, done);
        self.load_word(RETURN, at(SP, 0));
        self.bind(done);
    }
}

/// Loads the callee, checks that it is callable, and records it.
fn load_callee(h: &mut Handler) {
    let known = h.label();
    h.load_input(0, CALLEE);
    let other = h.out_of_line(move |h| {
        let (slot, record) = (ARGS[2], h.label());
        h.load_slot_address(slot);
        h.branch_callable(false, CALLEE, record);
        h.load_word(SCRATCH, at(slot, TARGET));
        h.branch(Cond::Eq, W64, SCRATCH, at(CALLEE, function::CODE), known);
        h.branch_is(true, SCRATCH, ANY_TARGET, known);
        h.bind(record);
        h.save_position();
        h.call_runtime(RuntimeCall::RecordCall);
        h.after_call();
        h.load_input(0, CALLEE);
        h.jump(known);
    });
    h.claim(CALLEE);
    h.claim(ARGUMENT_WORD);
    let slot = h.slot();
    h.alu_mem(Alu::Add, Size::U32, slot.offset(COUNT), 1);
    h.branch(Cond::Ne, W64, CALLEE, slot.offset(TARGET), other);
    h.bind(known);
}

/// The stack space for a count of arguments that is known only at run time.
fn dynamic_outgoing_size(h: &mut Handler, dst: Gpr, count: Gpr) {
    h.mov(W32, SCRATCH, MIN_ARGUMENT_SLOTS);
    h.select(Cond::Above, W32, count, SCRATCH, dst, count, SCRATCH);
    h.alu(Alu::Or, W32, dst, dst, 1);
    h.alu(Alu::Add, W32, dst, dst, 1);
    h.shift(Shift::Left, W32, dst, dst, 3);
}

/// Makes room for the receiver, pushes the arguments, and sets the argument word.
fn push_arguments(h: &mut Handler, first_input: usize, flags: u64) {
    let argument = |index: u32| at(SP, 8 + 8 * index as i32);
    let (value, source, left) = (h.temp(), h.temp(), h.temp());
    let count = match count_operand(h, first_input, left) {
        Src::Imm(count @ ..=MOST_UNCHECKED) => count as u32,
        count => {
            let (overflow, done) = (h.out_of_line(throw_stack_overflow), h.label());
            h.mov(W32, left, count);
            dynamic_outgoing_size(h, value, left);
            h.alu(Alu::Sub, W64, value, SP, value);
            h.branch(Cond::Below, W64, value, context_field(context::TRUE_STACK_LIMIT), overflow);
            h.mov(W64, SP, value);
            h.lea(ARGUMENT_WORD, Mem::indexed(left, left, 1, flags as i32));
            (0..MIN_ARGUMENT_SLOTS).for_each(|index| h.store_word(argument(index), UNDEFINED));
            h.branch(Cond::Eq, W32, left, 0, done);
            let first = h.word_at(FP, 0, (OperandKind::InRange, 0), source);
            h.lea(source, first);
            let again = h.here();
            h.load_word(SCRATCH, at(source, 0));
            h.alu(Alu::Add, W64, value, value, 8);
            h.store_word(at(value, 0), SCRATCH);
            h.alu(Alu::Sub, W64, source, source, 8);
            h.alu(Alu::Sub, W32, left, left, 1);
            h.branch(Cond::Ne, W32, left, 0, again);
            return h.bind(done);
        }
    };
    h.alu(Alu::Sub, W64, SP, SP, outgoing_size(count));
    for index in 0..count {
        if h.has(OperandKind::InRange, 0) {
            let first = h.word_at(FP, 0, (OperandKind::InRange, 0), source);
            h.load_word(value, first.offset(-8 * index as i32));
        } else {
            h.load_input(first_input + index as usize, value);
        }
        h.store_word(argument(index), value);
    }
    (count..MIN_ARGUMENT_SLOTS).for_each(|index| h.store_word(argument(index), UNDEFINED));
    h.mov(W32, ARGUMENT_WORD, argument_word::new(count) | flags);
}

fn count_operand(h: &mut Handler, first_input: usize, temp: Gpr) -> Src {
    if h.has(OperandKind::Count, 0) {
        h.operand(OperandKind::Count, 0, temp)
    } else {
        Src::Imm((first_input..).take_while(|&nth| h.has(OperandKind::In, nth)).count() as i64)
    }
}

fn throw_stack_overflow(h: &mut Handler) {
    h.save_position();
    h.call_runtime(RuntimeCall::ThrowStackOverflow);
    h.jump_to_stub(Stub::Throw);
}

pub(super) fn call(h: &mut Handler, receiver: Receiver) {
    let this = h.claim(RETURN);
    let first_input = if receiver == Receiver::Undefined { 1 } else { 2 };
    load_callee(h);
    h.save_position();
    if receiver == Receiver::New {
        h.load_input(1, ARGS[2]);
        h.call_stub(Stub::CreateReceiver);
        h.after_call();
        h.load_input(1, CALLEE);
        h.store_word(context_field(context::NEW_TARGET), CALLEE);
        h.load_input(0, CALLEE);
    } else if receiver == Receiver::Operand {
        h.load_input(1, this);
    }
    if let Some(StandIn { original, substitute, .. }) = h.tier.stand_in() {
        let other = h.label();
        h.branch_is(false, CALLEE, original, other);
        h.mov(W64, CALLEE, substitute);
        h.bind(other);
    }
    push_arguments(h, first_input, if receiver == Receiver::New { argument_word::CONSTRUCT } else { 0 });
    h.store_word(at(SP, 0), if receiver == Receiver::Undefined { UNDEFINED.into() } else { Src::Reg(this) });
    h.call_callee();

    h.after_call();
    if receiver == Receiver::New {
        h.choose_constructed();
    }
    match count_operand(h, first_input, CALLEE) {
        Src::Imm(count) => h.alu(Alu::Add, W64, SP, SP, outgoing_size(count as u32)),
        _ => {
            dynamic_outgoing_size(h, CALLEE, CALLEE);
            h.alu(Alu::Add, W64, SP, SP, CALLEE);
        }
    }
    h.result(RETURN);
}

impl Assembler {
    /// Calls with this frame's arguments. The callee and the receiver are where [`Stub::CallSlice`] takes them.
    pub fn call_with_own_arguments(&mut self) {
        self.lea(ARGS[3], frame_field(frame::ARGUMENTS));
        self.load(Size::U32, ARGUMENT_WORD, frame_field(frame::ARGUMENT_WORD));
        self.alu(Alu::And, W32, ARGUMENT_WORD, ARGUMENT_WORD, !argument_word::CONSTRUCT as i32);
        self.call_stub(Stub::CallSlice);
    }
}

pub(super) fn forward(h: &mut Handler) {
    load_callee(h);
    h.save_position();
    h.load_input(1, ARGS[2]);
    h.call_with_own_arguments();
    h.after_call();
    h.result(RETURN);
}

pub(super) fn call_with_array(h: &mut Handler) {
    load_callee(h);
    h.slow_path();
}
