//! Telling generated code where to go on: at a handler, at a loop's head, or after a call that was inlined.

use camshaft_abi::calls::Stub;
use camshaft_abi::context::Resume;
use camshaft_abi::frame;
use camshaft_bytecode::{Instruction, Register};
use camshaft_heap::Gc;

use crate::code::FunctionCode;
use crate::{Completion, Throw, Value, Vm};

impl Vm {
    /// Runs something that fills in the context's `resume`. If it fails, the frame that is resumed throws.
    pub(crate) fn resuming(&mut self, body: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<()> {
        let (frame, size) = (self.top_frame().address(), self.top_frame().function().code.frame_size.get());
        self.context.resume = Resume { frame, stack: frame - size as usize, ..Resume::default() };
        if self.guarded(|vm| body(vm).map(|()| Value::UNDEFINED)).is_none() {
            self.context.resume.target = self.context.stubs[Stub::Throw as usize];
        }
        Ok(())
    }

    /// Has the frame at `frame`, of tier 0 or 1, go on at `offset` in the best of those that can be entered there.
    pub(super) fn resume_at(&mut self, frame: usize, code: Gc<FunctionCode>, offset: u32) {
        let handler = self.context.dispatch[0][usize::from(code.bytecode().code[offset as usize])];
        let resume = &mut self.context.resume;
        (resume.frame, resume.stack) = (frame, frame - code.frame_size.get() as usize);
        resume.bytecode = code.address_of(offset);
        resume.target = code.baseline().and_then(|baseline| baseline.side_entry(offset)).unwrap_or(handler);
    }

    /// Succeeds if the top frame catches the pending exception.
    pub(crate) fn find_handler(&mut self) -> Completion<()> {
        self.catch(Throw(()))?;
        let frame = self.top_frame();
        let code = frame.function().code;
        if code.bytecode().handlers.is_empty() {
            return Err(Throw(()));
        }
        let handler = code.bytecode().handler_for(frame.instruction().offset).ok_or(Throw(()))?;
        // Baseline code counts on the function's own vector, where the frame may still have the scratch one.
        frame.word(frame::OWNER).set(code.feedback.get().address() as u64);
        self.context.resume = Resume::default();
        self.resume_at(frame.address(), code, handler);
        Ok(())
    }

    /// The top frame was rebuilt at an instruction whose callee was inlined, and that callee has now returned.
    pub(crate) fn finish_inlined_call(&mut self, result: Option<Value>) -> Completion<()> {
        let (frame, result) = (self.top_frame(), result.ok_or(Throw(()))?);
        let code = frame.function().code;
        let receiver = || frame.value(-(code.frame_size.get() as i32) - 8);
        let next = complete(frame.instruction(), result, receiver, |register, value| {
            frame.register(register).set(value.bits())
        });
        self.resume_at(frame.address(), code, next);
        Ok(())
    }
}

/// Does what an instruction does with the result of its call, and gives the offset to go on at.
pub(super) fn complete(
    instruction: Instruction,
    result: Value,
    receiver: impl FnOnce() -> Value,
    write: impl FnOnce(Register, Value),
) -> u32 {
    if let Some(output) = instruction.output() {
        write(
            output,
            if instruction.opcode.is_construct() && result.as_object().is_none() { receiver() } else { result },
        );
    }
    instruction.target().filter(|_| result == Value::TRUE).unwrap_or(instruction.next_offset())
}
