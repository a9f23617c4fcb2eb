//! The stubs through which control goes on somewhere that the runtime chooses: a handler, another tier, rebuilt frames.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::{context, frame};
use camshaft_masm::regs::{ARGS, FLOAT_TEMPS, FP, PRESERVED, RETURN, SCRATCH, SP, TEMPS};
use camshaft_masm::{Alu, Cond, Mem, W64};

use crate::roles::{BYTECODE, FEEDBACK};
use crate::{Assembler, context_field, frame_field};

pub(super) fn throw(asm: &mut Assembler) {
    let caught = asm.label();
    asm.call_runtime(RuntimeCall::FindHandler);
    asm.branch(Cond::Ne, W64, RETURN, 0, caught);
    asm.leave_and_return();
    asm.bind(caught);
    asm.jump_to_stub(Stub::Resume);
}

pub(super) fn resume(asm: &mut Assembler) {
    let (image, left, copied) = (asm.temp(), asm.temp(), asm.label());
    asm.load_word(SP, context_field(context::RESUME_STACK));
    asm.load_word(image, context_field(context::RESUME_IMAGE));
    asm.load_word(left, context_field(context::RESUME_IMAGE_SIZE));
    let again = asm.here();
    asm.branch(Cond::Eq, W64, left, 0, copied);
    asm.alu(Alu::Sub, W64, left, left, 8);
    asm.load_word(SCRATCH, Mem::indexed(image, left, 1, 0));
    asm.store_word(Mem::indexed(SP, left, 1, 0), SCRATCH);
    asm.jump(again);
    asm.bind(copied);
    asm.load_word(FP, context_field(context::RESUME_FRAME));
    asm.load_word(BYTECODE, context_field(context::RESUME_BYTECODE));
    asm.load_word(FEEDBACK, frame_field(frame::OWNER));
    asm.jump_to(context_field(context::RESUME_TARGET));
}

pub(super) fn deoptimize_eager(asm: &mut Assembler) {
    for register in TEMPS.into_iter().chain(PRESERVED) {
        asm.store_word(context_field(context::SAVED_REGISTERS + 8 * i32::from(register.index())), register);
    }
    for register in FLOAT_TEMPS {
        asm.fstore(context_field(context::SAVED_FLOAT_REGISTERS + 8 * i32::from(register.index())), register);
    }
    asm.mov(W64, ARGS[1], SCRATCH);
    asm.call_runtime(RuntimeCall::DeoptimizeEager);
    asm.jump_to_stub(Stub::Resume);
}

/// A return address, so the frame pointer is the caller's and the result is in its register.
pub(super) fn finish_call(asm: &mut Assembler, stub: Stub) {
    asm.mov(W64, ARGS[1], RETURN);
    asm.call_runtime(if stub == Stub::DeoptimizeLazy {
        RuntimeCall::DeoptimizeLazy
    } else {
        RuntimeCall::FinishInlinedCall
    });
    asm.jump_to_stub(Stub::Resume);
}
