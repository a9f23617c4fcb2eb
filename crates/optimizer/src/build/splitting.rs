//! Splitting at polymorphic method calls. The paths that a load of a method has told apart by shape stay apart until
//! the call, so each calls a known function on a receiver whose shape is known, and nothing is tested twice.

use camshaft_abi::cache::Action;
use camshaft_bytecode::{Family, Opcode};

use super::Builder;
use crate::ir::NodeId;
use crate::snapshot::{Case, Detail};

/// How many instructions are built once for each path.
const MAX_DUPLICATED: usize = 5;

impl Builder<'_> {
    /// The offset after the call of what the instruction at hand loads, if that is one of several known methods and only
    /// a little straight code comes first.
    pub(super) fn polymorphic_call_ahead(&self, cases: &[Case]) -> Option<u32> {
        use Opcode::*;
        let method = |case: &Case| {
            let cell = self.snapshot.cells.get(&case.entry.data).filter(|_| case.entry.action() == Action::Cell)?;
            let Detail::PropertyCell(Some(value)) = cell.detail else { return None };
            let Detail::Closure { code, .. } = self.snapshot.cells.get(&value.0)?.detail else { return None };
            Some(code)
        };
        let is_polymorphic = cases.iter().any(|case| case.entry.data != cases[0].entry.data);
        let methods: Vec<u64> = cases.iter().map(method).collect::<Option<_>>().filter(|_| is_polymorphic)?;
        if self.frame.is_split || !methods.iter().any(|code| self.snapshot.functions.contains_key(code)) {
            return None;
        }
        let load = self.frame.instruction;
        let ahead = self.frame.function.bytecode.instructions_from(load.next_offset()).take(MAX_DUPLICATED);
        for instruction in ahead.take_while(|each| !self.is_jump_target(each.offset)) {
            match (instruction.opcode, instruction.opcode.family()) {
                (CallMethod0 | CallMethod1 | CallMethod2 | CallMethod3 | CallMethod, _) => {
                    return (Some(instruction.input(0)) == load.output()).then(|| instruction.next_offset());
                }
                (Move | LoadUndefined | LoadNull | LoadTrue | LoadFalse | LoadSmi | LoadConstant, _) => {}
                (GetScoped | GetOuter | GetGlobal | GetProperty | CheckInitialized, _) | (_, Family::Binary(_)) => {}
                _ => break,
            }
        }
        None
    }

    /// Gives the instruction at hand this result, builds what follows up to `end`, and ends the path with a jump there.
    /// `share` of the runs take this path.
    pub(super) fn build_ahead(&mut self, result: NodeId, end: u32, share: f32) {
        let frame = &mut self.frame;
        let saved = (frame.instruction, frame.state, frame.frequency, frame.registers.clone());
        (frame.frequency, frame.is_split) = (frame.frequency * share, true);
        self.set_register(saved.0.output().expect("the instruction has a result"), result);
        let ahead = self.frame.function.bytecode.instructions_from(saved.0.next_offset());
        for instruction in ahead.take_while(|each| each.offset < end) {
            (self.frame.instruction, self.frame.state) = (instruction, None);
            if self.block.is_some() {
                self.visit();
            }
        }
        self.jump(end);
        let frame = &mut self.frame;
        (frame.instruction, frame.state, frame.frequency, frame.registers) = saved;
        frame.is_split = false;
    }
}
