//! The ways out of optimized code, and the metadata from which the runtime rebuilds frames at each.

use camshaft_abi::calls::Stub;
use camshaft_abi::context;
use camshaft_abi::deopt::{Call, Exit, Location, Metadata, Reason, Site};
use camshaft_handlers::{Assembler, context_field};
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Label, W32};
use hashbrown::HashMap;

use super::emitter::{Emitter, Place};
use crate::ir::{Graph, Op, Resume, StateId};

pub struct Exits {
    metadata: Metadata,
    labels: Vec<Label>,
    constants: HashMap<u64, u32>,
    /// For a call that has thrown: where nothing in the frame can catch it, and where something may.
    propagate: Label,
    catch: Label,
}

impl Exits {
    pub fn new(asm: &mut Assembler, graph: &Graph, frame_size: u32) -> Exits {
        let metadata = Metadata { functions: graph.functions.clone(), frame_size, ..Metadata::default() };
        Exits { metadata, labels: Vec::new(), constants: HashMap::new(), propagate: asm.label(), catch: asm.label() }
    }

    pub fn finish(self, asm: &mut Assembler) -> Metadata {
        if !self.metadata.calls.is_empty() {
            asm.bind(self.propagate);
            asm.comment(|| "a call has thrown: return to the caller, or deoptimize to reach a handler");
            asm.leave_frame();
            asm.ret();
            asm.bind(self.catch);
            asm.jump_to_stub(Stub::DeoptimizeLazy);
        }
        asm.comment(|| "deoptimize");
        let common = asm.here();
        asm.jump_to_stub(Stub::DeoptimizeEager);
        for ((&label, Exit { reason, site, .. }), index) in self.labels.iter().zip(&self.metadata.exits).zip(0u32..) {
            asm.bind(label);
            asm.comment(|| format!("exit {index}: {}, at bytecode offset {}", reason.as_str(), site.offset));
            asm.mov(W32, SCRATCH, index);
            asm.jump(common);
        }
        self.metadata
    }
}

impl Emitter<'_> {
    fn state(&self) -> StateId {
        self.node.state.unwrap_or_else(|| panic!("{:?} needs a frame state in:\n{}", self.node.op, self.graph))
    }

    /// Records where the values of the instruction's frame state are.
    fn site(&mut self) -> Site {
        let (graph, state, start) = (self.graph, self.state(), self.exits.metadata.values.len());
        let mut allocations = self.state_values.iter();
        graph.for_each_value(state, &mut |destination, value| {
            let representation = graph[value].representation;
            let location = match graph.value(value).or(graph.bits(value)) {
                None if graph[value].op == Op::Virtual => {
                    let position = graph[state].objects.iter().position(|&object| object == value);
                    Location::Virtual(position.expect("the state describes its virtual objects") as u32)
                }
                Some(bits) => {
                    let constants = &mut self.exits.metadata.constants;
                    Location::Constant(*self.exits.constants.entry(bits).or_insert_with(|| {
                        constants.push(bits);
                        constants.len() as u32 - 1
                    }))
                }
                None => match self.place(*allocations.next().expect("the value was lowered")) {
                    Place::General(register) => Location::Register(representation, register.index()),
                    Place::Float(register) => Location::Register(representation, register.index()),
                    Place::Stack(offset) => Location::Stack(representation, offset),
                    Place::Immediate(_) => unreachable!("the allocator places no constant"),
                },
            };
            self.exits.metadata.values.push((destination, location));
        });

        // Guards come in runs that leave with the same values in the same places.
        let Metadata { values, exits, .. } = &mut self.exits.metadata;
        let mut range = start as u32..values.len() as u32;
        if let Some(last) = exits
            .last()
            .map(|exit| exit.site.values.clone())
            .filter(|last| values[last.start as usize..last.end as usize] == values[start..])
        {
            values.truncate(start);
            range = last;
        }
        Site { function: graph[state].function, offset: graph[state].offset, values: range }
    }

    /// A label that leaves for the interpreter.
    pub fn exit(&mut self, reason: Reason) -> Label {
        let (site, label) = (self.site(), self.label());
        self.exits.metadata.exits.push(Exit {
            site,
            reason,
            is_hoisted: self.graph[self.state()].resume == Resume::BeforeLoop,
        });
        self.exits.labels.push(label);
        label
    }

    /// Records a call. Gives its position, and where to go if it throws, unless the code after it sees to that.
    pub fn call_site(&mut self) -> (u32, Option<Label>) {
        let (graph, site, resume) = (self.graph, self.site(), self.graph[self.state()].resume);
        let mut frames = std::iter::successors(Some(&graph[self.state()]), |state| Some(&graph[state.parent?]));
        let is_in_try = frames.any(|state| {
            let code = graph.functions[state.function as usize].code;
            self.snapshot.functions[&code].bytecode.handler_for(state.offset).is_some()
        });
        self.exits.metadata.calls.push(Call { site, completes: resume != Resume::Before });
        let threw = if is_in_try { self.exits.catch } else { self.exits.propagate };
        (self.exits.metadata.calls.len() as u32 - 1, (resume != Resume::AfterCatching).then_some(threw))
    }

    pub fn count_down_to_forced_exit(&mut self) {
        if self.snapshot.is_stressed
            && self.node.state.is_some()
            && !matches!(self.node.op, Op::Call(_) | Op::Deoptimize(_))
        {
            let exit = self.exit(Reason::Stress);
            self.sub_mem32_branch_negative(context_field(context::DEOPT_COUNTDOWN), 1, exit);
        }
    }
}
