//! The code for calls and returns, and for reading what the caller passed.

use camshaft_abi::frame::{self, argument_word};
use camshaft_abi::{context, layout::code};
use camshaft_handlers::roles::{ARGUMENT_WORD, CALLEE};
use camshaft_handlers::{at, context_field, frame_field};
use camshaft_masm::regs::{ARGS, FP, RETURN, SCRATCH, SP};
use camshaft_masm::{Cond, Gpr, Mem, Size, W64};

use super::emitter::{Emitter, Place};
use crate::ir::{Call, Op};

impl Emitter<'_> {
    pub fn linkage(&mut self) {
        let (result, input) = (self.result, self.inputs.first().copied());
        match (self.node.op, input) {
            (Op::Call(call), _) => self.call_out(call),
            (Op::FrameSlot(offset), _) => self.load_word(result.gpr(), frame_field(offset)),
            (Op::NewTarget, _) => self.load_new_target(result.gpr()),
            (Op::ArgumentCount, _) => self.load_argument_count(result.gpr()),
            (Op::Leaf(call), _) => {
                self.move_arguments();
                self.call_runtime(call);
            }
            (Op::PassedAddress(offset), _) => self.lea(result.gpr(), at(SP, offset)),
            (Op::Argument, Some(index)) => {
                self.load_word(result.gpr(), Mem::indexed(FP, index.gpr(), 8, frame::ARGUMENTS))
            }
            (Op::Pass(offset), Some(value)) => self.store_word(at(SP, offset), value.src()),
            (Op::PassNewTarget, Some(target)) => self.store_word(context_field(context::NEW_TARGET), target.src()),
            (Op::Return, Some(value)) => {
                self.mov(W64, RETURN, value.src());
                self.leave_frame();
                self.ret();
            }
            (op, _) => unreachable!("{op:?} has nothing to do with calls"),
        }
    }

    /// Moves the inputs to the argument registers after the context's, all at once.
    fn move_arguments(&mut self) {
        let mut moves: Vec<(Gpr, Place)> = ARGS[1..].iter().copied().zip(self.inputs.iter().copied()).collect();
        moves.retain(|&(to, from)| from != Place::General(to));
        while let Some(&(blocked, _)) = moves.first() {
            match moves.iter().position(|&(to, _)| moves.iter().all(|&(_, from)| from != Place::General(to))) {
                Some(free) => {
                    let (to, from) = moves.swap_remove(free);
                    self.mov(W64, to, from.src());
                }
                None => {
                    self.mov(W64, SCRATCH, blocked);
                    moves
                        .iter_mut()
                        .filter(|(_, from)| *from == Place::General(blocked))
                        .for_each(|(_, from)| *from = Place::General(SCRATCH));
                }
            }
        }
    }

    fn call_out(&mut self, call: Call) {
        const { assert!(CALLEE.index() == ARGS[1].index()) };
        let (position, threw) = self.call_site();
        self.move_arguments();
        self.store(Size::U32, frame_field(frame::POSITION), position);
        match call {
            Call::Function { argument_word, code } => {
                self.mov(W64, ARGUMENT_WORD, argument_word);
                match code {
                    Some(code) => {
                        self.mov(W64, SCRATCH, code);
                        self.call_to(at(SCRATCH, code::ENTRY));
                    }
                    None => self.call_callee(),
                }
            }
            Call::Forwarding => self.call_with_own_arguments(),
            Call::SlowPath(opcode) => self.call_slow_path(opcode),
            Call::Stub(stub) => self.call_stub(stub),
            Call::Runtime(call) => self.call_runtime(call),
        }
        let is_construct =
            matches!(call, Call::Function { argument_word, .. } if argument_word & argument_word::CONSTRUCT != 0);
        let done = self.label();
        if threw.is_some() || is_construct {
            self.branch(Cond::Eq, W64, RETURN, 0, threw.unwrap_or(done));
        }
        if is_construct {
            self.choose_constructed();
        }
        self.bind(done);
    }
}
