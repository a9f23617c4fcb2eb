//! Control flow: branches, merges and loops, and entering in the middle of a nest of them.

use camshaft_bytecode::{Bytecode, Liveness, Opcode};
use hashbrown::HashMap;

use super::{Builder, Step};
use crate::ir::{BlockId, Condition, NodeId, Op, Resume, Type};

/// What is worked out once for each function.
pub(super) struct Analysis {
    pub liveness: Liveness,
    /// For each loop head, the offsets of the back edges to it, outermost first.
    back_edges: HashMap<u32, Vec<u32>>,
}

impl Analysis {
    pub(super) fn new(bytecode: &Bytecode) -> Analysis {
        let mut back_edges: HashMap<u32, Vec<u32>> = HashMap::new();
        for instruction in bytecode.instructions().filter(|each| each.opcode == Opcode::Loop) {
            back_edges
                .entry(instruction.target().expect("a loop has a head"))
                .or_default()
                .insert(0, instruction.offset);
        }
        Analysis { liveness: Liveness::new(bytecode), back_edges }
    }
}

/// A block that waits to jump to a later offset, with the values of the registers that are live there.
pub(super) struct Edge {
    from: BlockId,
    values: Vec<NodeId>,
}

pub(super) struct OpenLoop {
    back_edge: u32,
    header: BlockId,
    /// The register of each of the header's phis.
    registers: Vec<usize>,
}

/// The ends of several paths through one instruction, or of one inlined function, each with its result.
#[derive(Default)]
pub(super) struct Join(Vec<Edge>);

impl Builder<'_> {
    /// Builds the frame's function from an offset to its end.
    pub(super) fn run_from(&mut self, start: u32) {
        let bytecode = &self.frame.function.bytecode;
        let mut instructions = bytecode.instructions_from(start);
        while let Some(instruction) = instructions.next() {
            (self.frame.instruction, self.frame.state) = (instruction, None);
            self.arrive(instruction.offset);
            if self.block.is_some() {
                self.visit();
            }
            if instruction.opcode == Opcode::Loop {
                self.frame.loops.pop_if(|open| open.back_edge == instruction.offset);
                // Code entered in an inner loop has now finished the outer one's current iteration. Building that loop
                // afresh from its head keeps the graph reducible.
                if let Some(head) = instruction.target().filter(|head| self.frame.edges.contains_key(head)) {
                    instructions = bytecode.instructions_from(head);
                }
            }
        }
    }

    fn arrive(&mut self, offset: u32) {
        let analysis = self.frame.analysis.clone();
        if self.frame.edges.contains_key(&offset) {
            self.jump(offset);
            let edges = self.frame.edges.remove(&offset).unwrap_or_default();
            for (index, value) in analysis.liveness.before(offset).iter().zip(self.merge(edges)) {
                self.frame.registers[index] = value;
            }
        }
        if let Some(back_edges) = analysis.back_edges.get(&offset).filter(|_| self.block.is_some()) {
            back_edges.iter().for_each(|&back_edge| self.open_loop(offset, back_edge));
        }
    }

    pub(super) fn start(&mut self, block: BlockId) {
        let graph = &mut self.graph;
        graph[block].is_cold |= graph[block].predecessors.iter().all(|&predecessor| graph[predecessor].is_cold);
        graph.order.push(block);
        self.block = Some(block);
    }

    /// Whether every path to here, within a short distance and the same iteration of any loop, comes through a block.
    pub(super) fn always_follows(&self, earlier: BlockId) -> bool {
        const REACH: usize = 48;
        let mut pending = vec![self.current()];
        for &block in self.graph.order.iter().rev().take(REACH).take_while(|&&block| block != earlier) {
            if let Some(position) = pending.iter().position(|&each| each == block) {
                if self.frame.loops.iter().any(|open| open.header == block) {
                    return false;
                }
                pending.swap_remove(position);
                pending.extend(
                    self.graph[block]
                        .predecessors
                        .iter()
                        .filter(|each| !pending.contains(each))
                        .copied()
                        .collect::<Vec<_>>(),
                );
            }
        }
        pending == [earlier]
    }

    pub(super) fn is_jump_target(&self, offset: u32) -> bool {
        self.frame.edges.contains_key(&offset) || self.frame.analysis.back_edges.contains_key(&offset)
    }

    /// The header of the innermost loop that the code at hand is in.
    pub(super) fn current_loop(&self) -> Option<BlockId> {
        self.frame.loops.last().map(|open| open.header).or(self.frame.outer_loop)
    }

    /// Says that the code from here to the next merge rarely runs.
    pub(super) fn mark_cold(&mut self) {
        let block = self.current();
        self.graph[block].is_cold = true;
    }

    fn jump_between(&mut self, from: BlockId, to: BlockId) {
        self.graph.append(self.graph.node(from, Op::Jump, &[], None));
        self.graph.link(from, to);
    }

    fn phi(&mut self, inputs: &[NodeId], ty: Type) -> NodeId {
        let block = self.current();
        inputs.iter().for_each(|&input| self.graph.observe(input));
        let phi = self.graph.insert(crate::ir::Node { ty, ..self.graph.node(block, Op::Phi, inputs, None) });
        self.graph[block].phis.push(phi);
        phi
    }

    /// Goes on where the edges meet, and gives their merged values.
    fn merge(&mut self, mut edges: Vec<Edge>) -> Vec<NodeId> {
        if let [only] = &mut edges[..]
            && self.graph.order.last() == Some(&only.from)
        {
            self.block = Some(only.from);
            return std::mem::take(&mut only.values);
        }
        let block = self.graph.new_block();
        edges.iter().for_each(|edge| self.jump_between(edge.from, block));
        self.start(block);
        let merged = |index: usize| {
            let first = edges[0].values[index];
            if edges.iter().all(|edge| edge.values[index] == first) {
                return first;
            }
            let inputs: Vec<NodeId> = edges.iter().map(|edge| edge.values[index]).collect();
            let ty = inputs.iter().fold(Type::NONE, |ty, &input| ty | self.graph[input].ty);
            // Whether a number will be boxed as a Smi depends on the representation, which is chosen later.
            self.phi(&inputs, if ty.may_be(Type::DOUBLE) { ty | Type::NUMBER } else { ty })
        };
        (0..edges[0].values.len()).map(merged).collect()
    }

    /// Ends the block with a jump to an offset.
    pub(super) fn jump(&mut self, offset: u32) {
        if let Some(from) = self.block.take() {
            let values =
                self.frame.analysis.liveness.before(offset).iter().map(|index| self.frame.registers[index]).collect();
            self.frame.edges.entry(offset).or_default().push(Edge { from, values });
        }
    }

    fn open_loop(&mut self, head: u32, back_edge: u32) {
        let (bytecode, analysis) = (&self.frame.function.bytecode, self.frame.analysis.clone());
        let mut is_assigned = vec![false; bytecode.register_count()];
        for instruction in bytecode.instructions_from(head).take_while(|each| each.offset < back_edge) {
            instruction.for_each_output(|register| is_assigned[bytecode.dense_index(register)] = true);
        }
        let (before, header) = (self.current(), self.graph.new_block());
        if !self.frame.function.failed_loops.contains(&head) {
            self.graph[header].entry_state = Some(self.state_at(head, Resume::BeforeLoop));
        }
        self.jump_between(before, header);
        self.start(header);
        let registers: Vec<usize> = analysis.liveness.before(head).iter().filter(|&index| is_assigned[index]).collect();
        for &index in &registers {
            self.frame.registers[index] = self.phi(&[self.frame.registers[index]], Type::ANY);
        }
        self.frame.loops.push(OpenLoop { back_edge, header, registers });
        self.frame.state = None;
        self.checked(Op::Poll, &[]);
    }

    pub(super) fn back_edge(&mut self) {
        let instruction = self.frame.instruction;
        let Some(OpenLoop { header, registers, .. }) =
            self.frame.loops.pop_if(|open| open.back_edge == instruction.offset)
        else {
            return self.jump(instruction.target().expect("a loop has a head"));
        };
        for (position, index) in registers.into_iter().enumerate() {
            let phi = self.graph[header].phis[position];
            self.graph.observe(self.frame.registers[index]);
            self.graph[phi].inputs.push(self.frame.registers[index]);
        }
        self.jump_between(self.current(), header);
        self.graph[header].is_loop_header = true;
        self.block = None;
    }

    /// Has `taken` build, and end, the path on which the condition's answer is `sense`. Then goes on with the other,
    /// if there can be one.
    pub(super) fn branch(
        &mut self,
        condition: Condition,
        sense: bool,
        inputs: &[NodeId],
        taken: impl FnOnce(&mut Self),
    ) -> Step {
        match self.decide(condition, inputs) {
            Some(holds) if holds == sense => taken(self),
            Some(_) => {}
            None => {
                let (from, sides) = (self.current(), [self.graph.new_block(), self.graph.new_block()]);
                sides.iter().for_each(|&side| self.graph.link(from, side));
                self.add(Op::Branch(condition), inputs);
                self.start(sides[usize::from(!sense)]);
                taken(self);
                debug_assert!(self.block.is_none());
                self.start(sides[usize::from(sense)]);
            }
        }
        self.block.map(|_| ())
    }

    /// Jumps to the instruction's target if the condition's answer is `sense`.
    pub(super) fn jump_if(&mut self, condition: Condition, sense: bool, inputs: &[NodeId]) -> Step {
        let target = self.frame.instruction.target().expect("the instruction jumps");
        self.branch(condition, sense, inputs, |builder| builder.jump(target))
    }

    /// `value` is an integer.
    pub(super) fn switch(&mut self, value: NodeId) {
        let (instruction, from) = (self.frame.instruction, self.current());
        let table = self.frame.function.bytecode.switch_table(&instruction).expect("the instruction is a switch");
        if let Some(known) = self.graph.as_int32(value) {
            return self.jump(
                table
                    .targets
                    .get(known.wrapping_sub(table.first) as u32 as usize)
                    .copied()
                    .unwrap_or(instruction.next_offset()),
            );
        }
        let mut offsets = vec![instruction.next_offset()];
        let mut successors: HashMap<u32, u32> = [(offsets[0], 0)].into();
        let successor_for = |&target: &u32| {
            *successors.entry(target).or_insert_with(|| {
                offsets.push(target);
                offsets.len() as u32 - 1
            })
        };
        let cases = table.targets.iter().map(successor_for).collect();
        self.graph.switch_tables.push((table.first, cases));
        self.add(Op::Switch(self.graph.switch_tables.len() as u32 - 1), &[value]);
        for offset in offsets {
            let block = self.graph.new_block();
            self.graph.link(from, block);
            self.start(block);
            self.jump(offset);
        }
    }

    /// Ends the path at hand, if it has got this far, at a join.
    pub(super) fn reach(&mut self, join: &mut Join, result: Step<NodeId>) {
        join.0.extend(self.block.take().zip(result).map(|(from, result)| Edge { from, values: vec![result] }));
    }

    /// Goes on after a join, which the path at hand also reaches with `last`.
    pub(super) fn join(&mut self, mut join: Join, last: Step<NodeId>) -> Step<NodeId> {
        self.reach(&mut join, last);
        (!join.0.is_empty()).then(|| self.merge(join.0)[0])
    }

    /// `if condition { yes } else { no }`, within one instruction.
    pub(super) fn choose(
        &mut self,
        condition: Condition,
        inputs: &[NodeId],
        yes: impl FnOnce(&mut Self) -> Step<NodeId>,
        no: impl FnOnce(&mut Self) -> Step<NodeId>,
    ) -> Step<NodeId> {
        let mut join = Join::default();
        let other = self.branch(condition, true, inputs, |builder| {
            let result = yes(builder);
            builder.reach(&mut join, result);
        });
        let last = other.and_then(|()| no(self));
        self.join(join, last)
    }
}
