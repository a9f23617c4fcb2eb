//! Compiling a function with the baseline JIT, and installing machine code.

use std::cell::Cell;
use std::time::Instant;

use camshaft_heap::Gc;
use camshaft_masm::{Code, CodeSpace};

use super::Tier;
use crate::code::FunctionCode;
use crate::{Value, Vm};

pub(super) struct BaselineCode {
    pub(super) code: Code,
    /// Pairs of a bytecode offset and a code offset, in order.
    side_entries: Box<[(u32, u32)]>,
    pub(super) stand_ins: Box<[camshaft_baseline::StandIn]>,
}

impl BaselineCode {
    pub(super) fn entry(&self) -> usize {
        self.code.start().expose_provenance()
    }

    /// Where a running frame can come in at this bytecode offset, if it can.
    pub(super) fn side_entry(&self, offset: u32) -> Option<usize> {
        let index = self.side_entries.binary_search_by_key(&offset, |&(bytecode, _)| bytecode).ok()?;
        Some(self.entry() + self.side_entries[index].1 as usize)
    }
}

impl FunctionCode {
    pub(super) fn baseline(&self) -> Option<&BaselineCode> {
        self.tiers.baseline.get()?.as_deref()
    }
}

impl Vm {
    /// Gives `None` if the system refuses executable memory, and the function then stays where it is.
    pub(super) fn install_machine_code(&mut self, bytes: &[u8], owner: Gc<FunctionCode>, tier: Tier) -> Option<Code> {
        self.tiering.code_space.get_or_init(CodeSpace::new);
        let code = self.tiering.code_space.get_mut()?.install(bytes).ok()?;
        self.heap.report_outside_allocation(bytes.len());
        if self.options.perf_map {
            let (line, _) =
                crate::Location { source: owner.source.clone(), position: owner.literal.span.start }.line_and_column();
            crate::perf_map::add(&code, format_args!("{tier:?}:{}:{line}", owner.name()));
        }
        Some(code)
    }

    pub(super) fn compile_baseline(&mut self, code: Gc<FunctionCode>) {
        if self.options.max_tier < Tier::Baseline {
            return;
        }
        let (pool, vector, started) = (code.constants.get(), code.feedback.get(), Instant::now());
        let stand_ins = self.make_stand_ins(code);
        let output = camshaft_baseline::compile(&camshaft_baseline::Input {
            bytecode: code.bytecode(),
            constants: &pool.iter(0..pool.capacity()).flatten().map(Value::bits).collect::<Vec<_>>(),
            feedback: &vector.words().iter().map(Cell::get).collect::<Vec<_>>(),
            feedback_address: vector.address() as u64,
            stand_ins: &stand_ins,
            wants_listing: !code.source.is_builtin && self.options.listings.baseline_code.selects(|| code.name()),
        });
        let installed = self.install_machine_code(&output.code, code, Tier::Baseline);
        code.tiers.baseline.get_or_init(|| {
            installed.map(|code| {
                Box::new(BaselineCode { code, side_entries: output.side_entries.into(), stand_ins: stand_ins.into() })
            })
        });
        code.choose_entry(self);
        self.report_baseline(&code, started, output.listing);
    }
}
