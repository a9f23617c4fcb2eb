//! Calls that may throw. A handler that has run is compiled, and each call in its `try` has an edge to it. Any other is
//! reached by deoptimizing, so a `try` that does not throw costs nothing.

use camshaft_abi::value::HOLE;

use super::control::Join;
use super::{Builder, Step};
use crate::ir::{Call, Condition, NodeId, Op, Resume, Type};

impl Builder<'_> {
    /// Whether an exception from the instruction at hand is caught in the code being built.
    pub(super) fn is_caught(&self) -> bool {
        let function = self.frame.function;
        match function.bytecode.handler_for(self.frame.instruction.offset) {
            Some(handler) => function
                .bytecode
                .instruction_at(handler)
                .slot()
                .is_some_and(|slot| function.feedback.contains_key(&slot)),
            None => self.frame.throws.is_some(),
        }
    }

    /// Ends the block by going to where the pending exception is caught.
    fn go_to_handler(&mut self) {
        if let Some(handler) = self.frame.function.bytecode.handler_for(self.frame.instruction.offset) {
            return self.jump(handler);
        }
        let (mut throws, nothing) = (self.frame.throws.take().expect("a caller catches it"), self.undefined());
        self.reach(&mut throws, Some(nothing));
        self.frame.throws = Some(throws);
    }

    /// Sends on the exceptions that have left a function that was inlined at the instruction at hand.
    pub(super) fn pass_on(&mut self, throws: Option<Join>) {
        if throws.and_then(|throws| self.join(throws, None)).is_some() {
            self.go_to_handler();
        }
    }

    /// A call whose result is the instruction's.
    pub(super) fn completing_call(&mut self, call: Call, inputs: &[NodeId], ty: Type) -> NodeId {
        let state = self.state_after();
        if !self.is_caught() {
            return self.append(Op::Call(call), inputs, Some(state), Some(ty));
        }
        self.graph[state].resume = Resume::AfterCatching;
        let operands = [self.append(Op::Call(call), inputs, Some(state), Some(ty | Type::HOLE)), self.constant(HOLE)];
        self.branch(Condition::Same, true, &operands, |builder| {
            builder.mark_cold();
            builder.go_to_handler();
        });
        self.typed(Op::Refine(Condition::Same, false), &operands[..1], ty)
    }

    pub(super) fn throw(&mut self) -> Step {
        self.mark_cold();
        self.slow_path();
        self.end_unreachably();
        None
    }

    /// Ends the block with a call that always throws.
    pub(super) fn throw_by(&mut self, call: Call, inputs: &[NodeId]) {
        self.mark_cold();
        self.completing_call(call, inputs, Type::VALUE);
        self.end_unreachably();
    }

    fn end_unreachably(&mut self) {
        self.add(Op::Unreachable, &[]);
        self.block = None;
    }
}
