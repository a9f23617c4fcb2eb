//! Frame states: the live registers at the points where code may leave.

use camshaft_abi::deopt::{Destination, Reason};

use super::{Builder, Step};
use crate::ir::{FrameState, Op, Resume, StateId};

impl Builder<'_> {
    fn state_with(&mut self, offset: u32, resume: Resume, live: impl Iterator<Item = usize>) -> StateId {
        let frame = &self.frame;
        let passed = frame.passed.iter().map(|&value| (Destination::Passed, value));
        let values =
            passed.chain(live.map(|index| (Destination::Register(index as u16), frame.registers[index]))).collect();
        self.graph.states.push(FrameState {
            function: frame.index,
            offset,
            resume,
            parent: frame.parent,
            values,
            objects: Vec::new(),
        });
        StateId(self.graph.states.len() as u32 - 1)
    }

    pub(super) fn state_at(&mut self, offset: u32, resume: Resume) -> StateId {
        let analysis = self.frame.analysis.clone();
        self.state_with(offset, resume, analysis.liveness.before(offset).iter())
    }

    /// The state from which the interpreter runs the instruction again. It is right until the instruction has an effect.
    pub(super) fn state_before(&mut self) -> StateId {
        let state = self.frame.state.unwrap_or_else(|| self.state_at(self.frame.instruction.offset, Resume::Before));
        *self.frame.state.insert(state)
    }

    /// The state in which the instruction waits for the result of its call, or for an exception.
    pub(super) fn state_after(&mut self) -> StateId {
        let (instruction, analysis, bytecode) =
            (self.frame.instruction, self.frame.analysis.clone(), &self.frame.function.bytecode);
        let live_at = |offset: u32| analysis.liveness.before(offset).iter();
        let mut outputs = Vec::new();
        instruction.for_each_output(|register| outputs.push(bytecode.dense_index(register)));
        let successors = instruction
            .opcode
            .falls_through()
            .then(|| instruction.next_offset())
            .into_iter()
            .chain(instruction.target());
        let normally = successors.flat_map(live_at).filter(|index| !outputs.contains(index));
        let mut live: Vec<usize> =
            normally.chain(bytecode.handler_for(instruction.offset).into_iter().flat_map(live_at)).collect();
        live.sort_unstable();
        live.dedup();
        self.state_with(instruction.offset, Resume::After, live.into_iter())
    }

    /// Ends the block with an exit.
    pub(super) fn deoptimize<T>(&mut self, reason: Reason) -> Step<T> {
        self.checked(Op::Deoptimize(reason), &[]);
        let block = self.block.take()?;
        self.graph[block].is_cold = true;
        None
    }
}
