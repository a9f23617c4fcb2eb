//! The ways into a function, and the trampolines that rearrange arguments on the way.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::frame::{self, MIN_ARGUMENT_SLOTS, Marker, argument_word};
use camshaft_abi::layout::{bound_function, code, coroutine, function, store};
use camshaft_abi::{context, feedback, value};
use camshaft_bytecode::{ResumeMode, Scale};
use camshaft_masm::regs::{ARGS, FP, PRESERVED, RETURN, SCRATCH, SP};
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Shift, Size, Src, Test, W32, W64};

use crate::roles::{ARGUMENT_WORD, BYTECODE, CALLEE, CONTEXT, FEEDBACK, SMI_TAG};
use crate::{Assembler, at, context_field, frame_field};

/// Where [`Stub::CallSlice`] takes the receiver and the address of the arguments.
const RECEIVER: Gpr = ARGS[2];
const SLICE: Gpr = ARGS[3];

/// What the entry of one function in particular knows about it.
#[derive(Clone, Copy)]
pub struct EntryShape {
    pub parameter_count: u32,
    pub frame_size: u32,
    /// The address of its feedback vector.
    pub feedback: u64,
}

impl Assembler {
    /// Jumps to the code that pads the arguments, if they are too few. `pad` is a label for that.
    pub fn check_argument_count(&mut self, parameter_count: u32, pad: Label) {
        if parameter_count > MIN_ARGUMENT_SLOTS {
            self.branch(Cond::Below, W64, ARGUMENT_WORD, argument_word::new(parameter_count), pad);
        }
    }

    /// Binds the labels that a prologue leaves by.
    pub fn entry_exits(&mut self, pad: Label, poll: Label) {
        self.bind(pad);
        self.comment(|| "too few arguments: pad them, and enter again");
        self.jump_to_stub(Stub::PadArguments);
        self.bind(poll);
        self.comment(|| "the prologue's poll");
        self.jump_to_stub(Stub::PollEntry);
    }

    /// Goes to the interpreter's handler for the opcode that the bytecode register points at.
    pub fn dispatch(&mut self, scale: Scale) {
        self.load(Size::U8, RETURN, at(BYTECODE, 0));
        self.jump_to(Mem::indexed(CONTEXT, RETURN, 8, context::dispatch_table(scale)));
    }

    /// Builds a frame of `size` bytes, with all of its header but the position.
    pub fn build_frame(&mut self, size: impl Into<Src>, owner: impl Into<Src>) {
        self.enter_frame();
        self.alu(Alu::Sub, W64, SP, SP, size);
        self.store_word(frame_field(frame::CALLEE), CALLEE);
        self.store_word(frame_field(frame::ARGUMENT_WORD), ARGUMENT_WORD);
        self.store_word(frame_field(frame::OWNER), owner);
    }

    pub(crate) fn build_marked_frame(&mut self, marker: Marker, extra: u32) {
        self.build_frame(frame::HEADER_SIZE as u32 + extra, marker as i32);
    }

    pub(crate) fn leave_and_return(&mut self) {
        self.leave_frame();
        self.ret();
    }

    fn leave_and_enter_callee(&mut self) {
        self.leave_frame();
        self.load_word(SCRATCH, at(CALLEE, function::CODE));
        self.jump_to(at(SCRATCH, code::ENTRY));
    }
}

/// The prologue of tiers 0 and 1. Nothing has changed when it polls, so the poll can end by entering again.
///
/// It falls through, and returns what emits its cold code.
pub fn emit_entry(asm: &mut Assembler, shape: Option<EntryShape>) -> impl FnOnce(&mut Assembler) + use<> {
    let (pad, poll) = (asm.label(), asm.label());
    asm.scope(|asm| {
        asm.claim(CALLEE);
        asm.claim(ARGUMENT_WORD);
        let (function_code, size, bottom) = (asm.temp(), asm.temp(), asm.temp());
        let frame_size = match shape {
            Some(shape) => {
                asm.check_argument_count(shape.parameter_count, pad);
                asm.mov(W64, FEEDBACK, shape.feedback);
                Src::from(shape.frame_size)
            }
            None => {
                asm.load_word(function_code, at(CALLEE, function::CODE));
                asm.load(Size::U32, size, at(function_code, code::LEAST_ARGUMENT_WORD));
                asm.branch(Cond::Below, W64, ARGUMENT_WORD, size, pad);
                asm.load_word(FEEDBACK, at(function_code, code::FEEDBACK));
                asm.load_word(BYTECODE, at(function_code, code::BYTECODE));
                asm.load(Size::U32, size, at(function_code, code::FRAME_SIZE));
                size.into()
            }
        };
        asm.alu(Alu::Sub, W64, bottom, SP, frame_size);
        asm.branch(Cond::Below, W64, bottom, context_field(context::STACK_LIMIT), poll);
        asm.sub_mem32_branch_negative(at(FEEDBACK, feedback::BUDGET), feedback::ENTRY_COST, poll);
        asm.alu_mem(Alu::Add, Size::U32, at(FEEDBACK, feedback::INVOCATION_COUNT), 1);
        asm.build_frame(frame_size, FEEDBACK);
    });
    move |asm| asm.entry_exits(pad, poll)
}

pub(super) fn interpreter(asm: &mut Assembler) {
    let finish = emit_entry(asm, None);
    asm.dispatch(Scale::Narrow);
    finish(asm);
}

pub(super) fn poll(asm: &mut Assembler) {
    let threw = asm.label();
    asm.build_marked_frame(Marker::Stub, 0);
    asm.call_runtime(RuntimeCall::PollEntry);
    asm.branch(Cond::Eq, W64, RETURN, 0, threw);
    asm.load_word(CALLEE, frame_field(frame::CALLEE));
    // Any padding was done before the function was compiled, and so before its parameters were known.
    asm.load(Size::U32, ARGUMENT_WORD, frame_field(frame::ARGUMENT_WORD));
    asm.leave_and_enter_callee();
    asm.bind(threw);
    asm.leave_and_return();
}

pub(super) fn native(asm: &mut Assembler) {
    asm.build_marked_frame(Marker::Native, 0);
    asm.call_runtime(RuntimeCall::CallNative);
    asm.leave_and_return();
}

/// Within a frame: pushes the receiver and a copy of the slice, padded for the callee, and calls. Then runs `finish`.
fn push_slice_and_call(asm: &mut Assembler, finish: impl FnOnce(&mut Assembler)) {
    asm.scope(|asm| {
        for register in [CALLEE, RECEIVER, SLICE, ARGUMENT_WORD] {
            asm.claim(register);
        }
        let (count, slots, bottom, function_code) = (asm.temp(), asm.temp(), asm.temp(), asm.temp());
        let (overflow, copy, done) = (asm.label(), asm.label(), asm.label());
        asm.shift(Shift::RightUnsigned, W32, count, ARGUMENT_WORD, argument_word::COUNT_SHIFT);
        asm.load_word(function_code, at(CALLEE, function::CODE));
        asm.load(Size::U32, slots, at(function_code, code::PARAMETER_COUNT));
        asm.select(Cond::Above, W32, count, slots, slots, count, slots);
        asm.mov(W32, SCRATCH, MIN_ARGUMENT_SLOTS);
        asm.select(Cond::Above, W32, SCRATCH, slots, slots, SCRATCH, slots);
        // With the receiver, an even number of words.
        asm.alu(Alu::Or, W32, slots, slots, 1);
        asm.not(W64, bottom, slots);
        asm.lea(bottom, Mem::indexed(SP, bottom, 8, 0));
        asm.branch(Cond::Below, W64, bottom, context_field(context::TRUE_STACK_LIMIT), overflow);
        asm.mov(W64, SP, bottom);
        asm.store_word(at(SP, 0), RECEIVER);

        let pad = asm.here();
        asm.branch(Cond::Eq, W32, slots, count, copy);
        asm.store_word(Mem::indexed(SP, slots, 8, 0), value::UNDEFINED);
        asm.alu(Alu::Sub, W32, slots, slots, 1);
        asm.jump(pad);
        asm.bind(overflow);
        asm.call_runtime(RuntimeCall::ThrowStackOverflow);
        asm.jump(done);
        asm.bind(copy);
        asm.copy_words((SP, 8), (SLICE, 0), count);
        asm.alu(Alu::Or, W64, ARGUMENT_WORD, ARGUMENT_WORD, argument_word::PADDED);
        asm.call_to(at(function_code, code::ENTRY));
        asm.bind(done);
    });
    finish(asm);
}

pub(super) fn enter(asm: &mut Assembler) {
    let saved = |index: usize| frame_field(-frame::HEADER_SIZE - 8 - 8 * index as i32);
    asm.build_marked_frame(Marker::Entry, (8 * PRESERVED.len() as u32).next_multiple_of(16));
    PRESERVED.iter().enumerate().for_each(|(index, &register)| asm.store_word(saved(index), register));
    asm.mov(W64, CONTEXT, ARGS[0]);
    asm.mov(W64, SMI_TAG, value::SMI_TAG);
    asm.load_word(SCRATCH, context_field(context::TOP_FRAME));
    asm.store_word(frame_field(frame::POSITION), SCRATCH);
    push_slice_and_call(asm, |asm| {
        asm.load_word(SCRATCH, frame_field(frame::POSITION));
        asm.store_word(context_field(context::TOP_FRAME), SCRATCH);
        PRESERVED.iter().enumerate().for_each(|(index, &register)| asm.load_word(register, saved(index)));
        asm.leave_and_return();
    });
}

pub(super) fn call_slice(asm: &mut Assembler) {
    asm.build_marked_frame(Marker::Stub, 0);
    push_slice_and_call(asm, Assembler::leave_and_return);
}

pub(super) fn pad_arguments(asm: &mut Assembler) {
    asm.build_marked_frame(Marker::Stub, 0);
    asm.load_word(RECEIVER, frame_field(frame::THIS));
    asm.lea(SLICE, frame_field(frame::ARGUMENTS));
    push_slice_and_call(asm, Assembler::leave_and_return);
}

pub(super) fn call_with_array(asm: &mut Assembler) {
    let threw = asm.label();
    asm.build_marked_frame(Marker::Stub, 0);
    asm.store_word(frame_field(frame::POSITION), RECEIVER);
    asm.mov(W64, ARGS[2], ARGS[3]);
    asm.call_runtime(RuntimeCall::ListArguments);
    asm.branch(Cond::Eq, W64, RETURN, 0, threw);
    asm.load_word(ARGUMENT_WORD, context_field(context::SAVED_REGISTERS));
    asm.shift(Shift::Left, W32, ARGUMENT_WORD, ARGUMENT_WORD, argument_word::COUNT_SHIFT);
    asm.lea(SLICE, at(RETURN, store::VALUES));
    asm.load_word(CALLEE, frame_field(frame::CALLEE));
    asm.load_word(RECEIVER, frame_field(frame::POSITION));
    push_slice_and_call(asm, |asm| {
        asm.bind(threw);
        asm.leave_and_return();
    });
}

/// Within a bare frame: makes the receiver the callee, or leaves it to the native function to throw.
fn take_receiver_as_callee(asm: &mut Assembler) {
    let callable = asm.label();
    asm.load_word(RETURN, frame_field(frame::THIS));
    asm.branch_callable(true, RETURN, callable);
    asm.leave_frame();
    asm.jump_to_stub(Stub::NativeEntry);
    asm.bind(callable);
    asm.mov(W64, CALLEE, RETURN);
}

/// Shifts the arguments down over the receiver, so that the target returns straight to the caller.
pub(super) fn function_call(asm: &mut Assembler) {
    let (index, count) = (ARGS[2], ARGS[3]);
    let slot = Mem::indexed(FP, index, 8, frame::THIS);
    asm.enter_frame();
    take_receiver_as_callee(asm);
    asm.shift(Shift::RightUnsigned, W32, count, ARGUMENT_WORD, argument_word::COUNT_SHIFT);
    asm.mov(W32, index, 0);
    let again = asm.here();
    asm.load_word(SCRATCH, slot.offset(8));
    asm.store_word(slot, SCRATCH);
    asm.alu(Alu::Add, W32, index, index, 1);
    asm.branch(Cond::Below, W32, index, count, again);
    asm.store_word(slot, value::UNDEFINED);
    asm.alu(Alu::Sub, W32, index, index, 1);
    asm.shift(Shift::Left, W32, ARGUMENT_WORD, index, argument_word::COUNT_SHIFT);
    asm.leave_and_enter_callee();
}

pub(super) fn function_apply(asm: &mut Assembler) {
    asm.enter_frame();
    take_receiver_as_callee(asm);
    asm.load_word(RECEIVER, frame_field(frame::ARGUMENTS));
    asm.load_word(ARGS[3], frame_field(frame::ARGUMENTS + 8));
    asm.leave_frame();
    asm.jump_to_stub(Stub::CallWithArray);
}

pub(super) fn bound_function(asm: &mut Assembler) {
    let (construct, prepend) = (asm.label(), asm.label());
    asm.build_marked_frame(Marker::Stub, 0);
    asm.branch_test(Test::NonZero, W32, ARGUMENT_WORD, argument_word::CONSTRUCT, construct);
    asm.load_word(RECEIVER, at(CALLEE, bound_function::THIS));
    asm.branch_mem(Cond::Ne, Size::U64, at(CALLEE, bound_function::ARGUMENTS), 0, prepend);
    asm.store_word(frame_field(frame::THIS), RECEIVER);
    asm.load_word(CALLEE, at(CALLEE, bound_function::TARGET));
    // Any padding was for a function with no parameters.
    asm.mov(W32, ARGUMENT_WORD, ARGUMENT_WORD);
    asm.leave_and_enter_callee();

    asm.bind(construct);
    asm.call_runtime(RuntimeCall::ConstructBound);
    asm.leave_and_return();

    asm.bind(prepend);
    let overflow = asm.label();
    asm.scope(|asm| {
        for register in [CALLEE, RECEIVER, SLICE, ARGUMENT_WORD] {
            asm.claim(register);
        }
        // All the arguments are first gathered on the stack.
        let (bound, bound_count, count, rest) = (asm.temp(), asm.temp(), asm.temp(), asm.temp());
        asm.load_word(bound, at(CALLEE, bound_function::ARGUMENTS));
        asm.load(Size::U32, bound_count, at(bound, Header::LENGTH));
        asm.load_argument_count(count);
        asm.alu(Alu::Add, W32, ARGUMENT_WORD, bound_count, count);
        asm.alu(Alu::Or, W32, SLICE, ARGUMENT_WORD, 1);
        asm.not(W64, SLICE, SLICE);
        asm.lea(SLICE, Mem::indexed(SP, SLICE, 8, 0));
        asm.branch(Cond::Below, W64, SLICE, context_field(context::TRUE_STACK_LIMIT), overflow);
        asm.mov(W64, SP, SLICE);
        asm.lea(rest, Mem::indexed(SLICE, bound_count, 8, 0));
        asm.copy_words((SLICE, 0), (bound, store::VALUES), bound_count);
        asm.copy_words((rest, 0), (FP, frame::ARGUMENTS), count);
    });
    asm.shift(Shift::Left, W32, ARGUMENT_WORD, ARGUMENT_WORD, argument_word::COUNT_SHIFT);
    asm.load_word(CALLEE, at(CALLEE, bound_function::TARGET));
    push_slice_and_call(asm, Assembler::leave_and_return);
    asm.bind(overflow);
    asm.call_runtime(RuntimeCall::ThrowStackOverflow);
    asm.leave_and_return();
}

/// Resumes a generator that is suspended. The native function sees to any other receiver.
pub(super) fn generator_next(asm: &mut Assembler) {
    let (generator, state, other, ended) = (RETURN, ARGS[2], asm.label(), asm.label());
    asm.build_marked_frame(Marker::Native, frame::outgoing_size(3));
    asm.load_word(generator, frame_field(frame::THIS));
    asm.branch_cell_of(false, generator, Cond::Eq, CellType::Coroutine, other);
    asm.branch_flags(true, generator, coroutine::ASYNC, other);
    asm.load(Size::U32, state, at(generator, coroutine::STATE));
    asm.branch(Cond::AboveEq, W32, state, coroutine::FINISHED as i32, other);
    asm.store(Size::U32, at(generator, coroutine::STATE), coroutine::RUNNING as i32);
    asm.box_smi(state, state);
    asm.load_word(ARGS[3], frame_field(frame::ARGUMENTS));
    let passed =
        [value::UNDEFINED.into(), state.into(), value::box_smi(ResumeMode::Next as i32).into(), Src::from(ARGS[3])];
    passed.into_iter().zip(0..).for_each(|(value, index)| asm.store_word(at(SP, 8 * index), value));
    asm.store_word(context_field(context::NEW_TARGET), generator);
    asm.load_word(CALLEE, at(generator, coroutine::FUNCTION));
    asm.mov(W32, ARGUMENT_WORD, argument_word::new(3) | argument_word::CONSTRUCT);
    asm.call_callee();
    asm.load_word(ARGS[1], frame_field(frame::THIS));
    asm.branch_mem(Cond::Eq, Size::U32, at(ARGS[1], coroutine::STATE), coroutine::RUNNING as i32, ended);
    asm.leave_and_return();
    asm.bind(ended);
    asm.mov(W64, ARGS[2], RETURN);
    asm.call_runtime(RuntimeCall::FinishGenerator);
    asm.leave_and_return();
    asm.bind(other);
    asm.call_runtime(RuntimeCall::CallNative);
    asm.leave_and_return();
}
