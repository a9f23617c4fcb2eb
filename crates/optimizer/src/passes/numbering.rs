//! Value numbering, which also removes repeated checks and loads and forwards stores to loads. It learns from each
//! guard and branch, and so applies range analysis and decides the branches that repeat a question.
//!
//! Each region of memory has an epoch, which changes wherever the region may. Two reads give the same value when they
//! have the same inputs and epoch, and one dominates the other.

use std::cmp::Ordering;

use camshaft_abi::deopt::{Reason, Representation};
use camshaft_masm::{Alu, Cond};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::loops::Loop;
use super::ranges::{self, Range};
use super::{Dominators, decide, fold};
use crate::ir::{BlockId, Condition, Graph, Node, NodeId, Op, Region, Regions, Role, ShapeSetId};

type Epochs = [u32; Region::COUNT];

#[derive(PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    inputs: [Option<NodeId>; 2],
    epoch: u32,
}

/// Something that holds of a value in all that a block dominates.
#[derive(Clone, Copy)]
enum Fact {
    /// This node passes the value on with a narrower type.
    Typed(NodeId),
    /// This node passes the value on, and it had one of these shapes in this epoch.
    Shaped(NodeId, ShapeSetId, u32),
    Within(Range),
    /// The integer is less than this other one.
    LessThan(NodeId),
}

struct Numbering<'a> {
    graph: &'a mut Graph,
    dominators: &'a Dominators,
    replacements: Vec<Option<NodeId>>,
    /// Each value with the block from which it is available.
    values: HashMap<Key, SmallVec<[(BlockId, NodeId); 1]>>,
    facts: HashMap<NodeId, SmallVec<[(BlockId, Fact); 4]>>,
    /// The constants false and true.
    truths: [NodeId; 2],
    /// What each integer is where it is defined.
    ranges: Vec<Range>,
    block: BlockId,
    epochs: Epochs,
    last_epoch: u32,
}

/// How far back a search goes, which keeps a huge function's cost linear.
const MAX_CANDIDATES: usize = 24;

/// Gives the blocks whose branch always has the same answer, with that answer.
pub fn run(graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) -> Vec<(BlockId, bool)> {
    let loop_writes: HashMap<BlockId, Regions> = loops.iter().map(|each| (each.header, each.writes)).collect();
    let (replacements, mut at_end) = (vec![None; graph.nodes.len()], vec![[0; Region::COUNT]; graph.blocks.len()]);
    let (values, facts) = (HashMap::with_capacity(graph.nodes.len() / 2), HashMap::new());
    let (ranges, mut decided) = (vec![Range::ALL; graph.nodes.len()], Vec::new());
    let truths = [false, true].map(|truth| graph.boolean(truth));
    let mut pass = Numbering {
        truths,
        ranges,
        graph,
        dominators,
        replacements,
        values,
        facts,
        block: Graph::ENTRY,
        epochs: [0; _],
        last_epoch: 0,
    };
    for index in 0..pass.graph.order.len() {
        let block = pass.graph.order[index];
        pass.enter(block, &at_end, loop_writes.get(&block));
        for id in std::mem::take(&mut pass.graph[block].nodes) {
            match pass.visit(id) {
                Some(replacement) => {
                    if !pass.graph.is_only_truncated(id) {
                        pass.graph.observe(replacement);
                    }
                    pass.replacements[id.index()] = Some(replacement)
                }
                None => pass.graph[block].nodes.push(id),
            }
        }
        at_end[block.index()] = pass.epochs;
        if let Some(&Node { op: Op::Branch(condition), ref inputs, .. }) =
            pass.graph[block].nodes.last().map(|&id| &pass.graph[id])
        {
            decided.extend(pass.answer(condition, inputs).map(|holds| (block, holds)));
        }
    }
    let replacements = pass.replacements;
    graph.replace_uses(|id| replacements.get(id.index()).copied().flatten().unwrap_or(id));
    decided
}

impl Numbering<'_> {
    fn advance(&mut self, regions: impl Iterator<Item = usize>) {
        self.last_epoch += 1;
        regions.for_each(|region| self.epochs[region] = self.last_epoch);
    }

    fn enter(&mut self, block: BlockId, at_end: &[Epochs], loop_writes: Option<&Regions>) {
        self.block = block;
        let predecessors = self.graph[block].predecessors.clone();
        let Some(&first) = predecessors.first() else { return };
        let before = &at_end[first.index()];
        self.epochs = *before;
        self.graph[block].phis.clone().into_iter().for_each(|phi| self.bound_phi(phi));
        if let Some(writes) = loop_writes {
            return self.advance(writes.indices());
        }
        for other in &predecessors[1..] {
            self.advance((0..Region::COUNT).filter(|&region| at_end[other.index()][region] != before[region]));
        }
        if let Some(Node { op: Op::Branch(condition), inputs, .. }) =
            self.graph[first].nodes.last().map(|&id| self.graph[id].clone())
        {
            self.learn(condition, self.graph[first].successors[0] == block, &inputs);
        }
    }

    fn resolve(&self, id: NodeId) -> NodeId {
        self.replacements.get(id.index()).copied().flatten().unwrap_or(id)
    }

    fn bound_phi(&mut self, phi: NodeId) {
        if self.graph[phi].representation != Representation::Int32 {
            return;
        }
        let first = self.resolve(self.graph[phi].inputs[0]);
        let start = self.range(first);
        self.ranges[phi.index()] = match self.graph[self.block]
            .is_loop_header
            .then(|| ranges::direction(self.graph, phi))
        {
            None => self.graph[phi].inputs.iter().fold(start, |all, &input| all.union(self.range(self.resolve(input)))),
            Some(None) => Range::ALL,
            Some(Some(Ordering::Less)) => {
                let limit = self.find_fact(first, |fact| if let Fact::LessThan(_) = fact { Some(fact) } else { None });
                limit.into_iter().for_each(|fact| self.note(phi, fact));
                Range { max: start.max, ..Range::ALL }
            }
            Some(Some(_)) => Range { min: start.min, ..Range::ALL },
        };
    }

    /// What an integer is in the block at hand.
    fn range(&self, id: NodeId) -> Range {
        let defined = self.ranges.get(self.graph.unguarded(id).index()).filter(|_| self.graph.bits(id).is_none());
        let Some(&defined) = defined else { return Range::local(self.graph, id) };
        self.find_fact(id, |fact| if let Fact::Within(range) = fact { Some(range) } else { None }).unwrap_or(defined)
    }

    /// Notes a condition's answer for all that the block at hand dominates from here on.
    fn learn(&mut self, condition: Condition, holds: bool, inputs: &[NodeId]) {
        self.offer(Op::Branch(condition), inputs, self.truths[usize::from(holds)]);
        let Condition::Int(cond) = condition else { return };
        let cond = if holds { cond } else { cond.negate() };
        for (value, cond, other) in [(inputs[0], cond, inputs[1]), (inputs[1], cond.swap(), inputs[0])] {
            let (known, bound) = (self.range(value), self.range(other));
            let narrowed = known.intersection(bound.admitting(cond));
            if narrowed != known {
                self.note(value, Fact::Within(narrowed));
            }
            if cond == Cond::Lt || (cond == Cond::Below && bound.min >= 0) {
                self.note(value, Fact::LessThan(self.graph.unguarded(other)));
            }
        }
    }

    /// A condition's answer, if what has come before settles it.
    fn answer(&self, condition: Condition, inputs: &[NodeId]) -> Option<bool> {
        let by_facts = || match condition {
            Condition::Int(cond) => {
                let (range, limit) = (self.range(inputs[0]), self.graph.unguarded(inputs[1]));
                let is_less = || {
                    self.find_fact(inputs[0], |fact| {
                        matches!(fact, Fact::LessThan(other) if other == limit).then_some(true)
                    })
                };
                let asks_less = cond == Cond::Lt || (matches!(cond, Cond::Below | Cond::BelowEq) && range.min >= 0);
                range.decide(cond, self.range(inputs[1])).or_else(|| asks_less.then(is_less)?)
            }
            Condition::HasShape(wanted) => self.find_fact(inputs[0], |fact| {
                let Fact::Shaped(_, had, epoch) = fact else { return None };
                let (had, wanted) = (&self.graph[had], &self.graph[wanted].ids);
                let shared = had.ids.iter().filter(|id| wanted.contains(id)).count();
                (self.epochs[had.region.index()] == epoch && (shared == 0 || shared == had.ids.len()))
                    .then_some(shared > 0)
            }),
            _ => None,
        };
        let asked_before = || self.available(Op::Branch(condition), inputs).map(|answer| answer == self.truths[1]);
        decide(self.graph, condition, inputs).or_else(asked_before).or_else(by_facts)
    }

    fn note(&mut self, value: NodeId, fact: Fact) {
        self.facts.entry(self.graph.unguarded(value)).or_default().push((self.block, fact));
    }

    fn find_fact<T>(&self, value: NodeId, select: impl Fn(Fact) -> Option<T>) -> Option<T> {
        let facts = self.facts.get(&self.graph.unguarded(value))?.iter().rev().take(MAX_CANDIDATES);
        facts.filter(|&&(block, _)| self.dominators.dominates(block, self.block)).find_map(|&(_, fact)| select(fact))
    }

    fn key(&self, op: Op, inputs: &[NodeId]) -> Key {
        let op =
            if let Op::Guard(condition, sense, _) = op { Op::Guard(condition, sense, Reason::WrongValue) } else { op };
        let inputs = [0, 1].map(|index| inputs.get(index).map(|&input| self.graph.unguarded(input)));
        Key { op, inputs, epoch: self.epochs[op.effects(self.graph).reads.index()] }
    }

    fn offer(&mut self, op: Op, inputs: &[NodeId], value: NodeId) {
        self.values.entry(self.key(op, inputs)).or_default().push((self.block, value));
    }

    fn available(&self, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        let candidates = self.values.get(&self.key(op, inputs))?.iter().rev().take(MAX_CANDIDATES);
        candidates.copied().find(|&(block, _)| self.dominators.dominates(block, self.block)).map(|(_, value)| value)
    }

    /// An earlier node that has established what this guard asks.
    fn established(&self, node: &Node) -> Option<NodeId> {
        let Op::Guard(condition, true, _) = node.op else { return None };
        let graph = &*self.graph;
        self.find_fact(node.inputs[0], |fact| match (fact, condition) {
            (Fact::Shaped(by, had, epoch), Condition::HasShape(wanted)) => {
                let is_current = self.epochs[graph[had].region.index()] == epoch;
                (is_current && graph[had].ids.iter().all(|id| graph[wanted].ids.contains(id))).then_some(by)
            }
            (Fact::Typed(by) | Fact::Shaped(by, ..), _) => graph[by].ty.is(condition.as_type()?).then_some(by),
            _ => None,
        })
    }

    /// Drops the checks that ranges or earlier answers make needless.
    fn drop_checks(&mut self, node: &mut Node) {
        match node.op {
            // What depends on the guard must still stay below whatever gave the answer.
            Op::Guard(condition, sense, _) if self.answer(condition, &node.inputs) == Some(sense) => {
                (node.op, node.state) = (Op::Refine(condition, sense), None);
                node.inputs.truncate(1);
            }
            Op::Remainder if self.range(node.inputs[0]).min >= 0 => {
                if let Some(divisor) =
                    self.graph.as_int32(node.inputs[1]).filter(|&each| each > 0 && each.count_ones() == 1)
                {
                    (node.op, node.state, node.inputs[1]) = (Op::Int(Alu::And), None, self.graph.int32(divisor - 1));
                }
            }
            _ => ranges::drop_checks(node, |input| self.range(input)),
        }
    }

    /// Gives the node's replacement, or improves the node and learns from it.
    fn visit(&mut self, id: NodeId) -> Option<NodeId> {
        let mut node = self.graph[id].clone();
        node.inputs.iter_mut().for_each(|input| *input = self.resolve(*input));
        if node.op.passes_input_on() || node.op == Op::HoleToUndefined {
            node.ty = node.ty & self.graph.node(node.block, node.op, &node.inputs, None).ty;
        }
        if let Some(replacement) = fold(self.graph, &mut node).or_else(|| self.established(&node)) {
            return Some(replacement);
        }
        if let Op::Guard(..) = node.op
            && let Some(earlier) =
                self.available(node.op, &node.inputs).filter(|&earlier| self.graph[earlier].ty.is(node.ty))
        {
            return Some(earlier);
        }
        if node.representation == Representation::Int32 && node.op.has_result() {
            self.ranges[id.index()] = Range::of(&node, |input| self.range(input));
        }
        let is_decrement =
            matches!(node.op, Op::Checked(Alu::Sub, _) | Op::Int(Alu::Sub)) && self.range(node.inputs[1]).min > 0;
        let is_lessened = is_decrement && (node.state.is_some() || self.range(node.inputs[0]).min >= 0);
        self.drop_checks(&mut node);
        let (op, inputs, effects) = (node.op, node.inputs.clone(), node.op.effects(self.graph));
        self.graph[id] = node;
        if matches!(effects.role, Role::Pure | Role::Check) {
            // Uses rely on the node's type, which may owe something to a guard that came after the earlier node.
            let ty = self.graph[id].ty;
            if let Some(earlier) = self.available(op, &inputs).filter(|&earlier| self.graph[earlier].ty.is(ty)) {
                return Some(earlier);
            }
            self.offer(op, &inputs, id);
        }

        if is_lessened {
            self.note(id, Fact::LessThan(self.graph.unguarded(inputs[0])));
        }
        if let Op::Guard(condition, sense, _) = op {
            self.learn(condition, sense, &inputs);
        }
        if effects.writes != Regions::default() {
            self.advance(effects.writes.indices());
        }
        match op {
            Op::Store(access, _) => self.offer(Op::Load(access), &inputs[..1], inputs[1]),
            Op::StoreElement(_) => self.offer(Op::LoadElement, &inputs[..2], inputs[2]),
            Op::Guard(Condition::HasShape(set), true, _)
            | Op::Refine(Condition::HasShape(set), true)
            | Op::SetShape(set)
            | Op::Allocate { shape: Some(set), .. } => {
                self.note(id, Fact::Shaped(id, set, self.epochs[self.graph[set].region.index()]));
            }
            Op::Guard(condition, ..) | Op::Refine(condition, _) if condition.as_type().is_some() => {
                self.note(id, Fact::Typed(id))
            }
            _ => {}
        }
        None
    }
}
