//! Value numbering, which also removes repeated checks and loads and forwards stores to loads.
//!
//! Each region of memory has an epoch, which changes wherever the region may. Two reads give the same value when they
//! have the same inputs and epoch, and one dominates the other.

use camshaft_abi::deopt::Reason;
use camshaft_masm::{Alu, Cond};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::loops::Loop;
use super::{Dominators, fold};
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
    /// The integer is less, or greater, than some other, so one step that way cannot overflow.
    BelowSome,
    AboveSome,
}

struct Numbering<'a> {
    graph: &'a mut Graph,
    dominators: &'a Dominators,
    replacements: Vec<Option<NodeId>>,
    /// Each value with the block from which it is available.
    values: HashMap<Key, SmallVec<[(BlockId, NodeId); 1]>>,
    facts: HashMap<NodeId, SmallVec<[(BlockId, Fact); 4]>>,
    block: BlockId,
    epochs: Epochs,
    last_epoch: u32,
}

/// How far back a search goes, which keeps a huge function's cost linear.
const MAX_CANDIDATES: usize = 24;

pub fn run(graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    let loop_writes: HashMap<BlockId, Regions> = loops.iter().map(|each| (each.header, each.writes)).collect();
    let (replacements, mut at_end) = (vec![None; graph.nodes.len()], vec![[0; Region::COUNT]; graph.blocks.len()]);
    let (values, facts) = (HashMap::with_capacity(graph.nodes.len() / 2), HashMap::new());
    let mut pass = Numbering {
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
                Some(replacement) => pass.replacements[id.index()] = Some(replacement),
                None => pass.graph[block].nodes.push(id),
            }
        }
        at_end[block.index()] = pass.epochs;
    }
    let replacements = pass.replacements;
    graph.replace_uses(|id| replacements.get(id.index()).copied().flatten().unwrap_or(id));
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
        if let Some(writes) = loop_writes {
            return self.advance(writes.indices());
        }
        for other in &predecessors[1..] {
            self.advance((0..Region::COUNT).filter(|&region| at_end[other.index()][region] != before[region]));
        }
        let branch = self.graph[first].nodes.last().map(|&id| &self.graph[id]);
        if let Some(&Node { op: Op::Branch(Condition::Int(cond)), ref inputs, .. }) = branch {
            let operands = [inputs[0], inputs[1]];
            self.note_order(if self.graph[first].successors[0] == block { cond } else { cond.negate() }, operands);
        }
    }

    fn note(&mut self, value: NodeId, fact: Fact) {
        self.facts.entry(self.graph.unguarded(value)).or_default().push((self.block, fact));
    }

    fn note_order(&mut self, cond: Cond, [a, b]: [NodeId; 2]) {
        let bound = self.graph.as_int32(b);
        match cond {
            Cond::Lt => [(a, Fact::BelowSome), (b, Fact::AboveSome)]
                .into_iter()
                .for_each(|(value, fact)| self.note(value, fact)),
            Cond::Gt => self.note_order(Cond::Lt, [b, a]),
            Cond::Le if bound.is_some_and(|bound| bound < i32::MAX) => self.note(a, Fact::BelowSome),
            Cond::Ge if bound.is_some_and(|bound| bound > i32::MIN) => self.note(a, Fact::AboveSome),
            // Only bounds checks compare without sign, and no length is negative.
            Cond::Below => [Fact::BelowSome, Fact::AboveSome].into_iter().for_each(|fact| self.note(a, fact)),
            _ => {}
        }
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

    fn drop_needless_overflow_check(&self, node: &mut Node) {
        let (Op::Checked(op @ (Alu::Add | Alu::Sub), _), Some(step @ (1 | -1))) =
            (node.op, node.inputs.get(1).and_then(|&id| self.graph.as_int32(id)))
        else {
            return;
        };
        let goes_up = (op == Alu::Add) == (step == 1);
        if self
            .find_fact(node.inputs[0], |fact| {
                matches!((fact, goes_up), (Fact::BelowSome, true) | (Fact::AboveSome, false)).then_some(())
            })
            .is_some()
        {
            (node.op, node.state) = (Op::Int(op), None);
        }
    }

    /// Gives the node's replacement, or improves the node and learns from it.
    fn visit(&mut self, id: NodeId) -> Option<NodeId> {
        let mut node = self.graph[id].clone();
        node.inputs
            .iter_mut()
            .for_each(|input| *input = self.replacements.get(input.index()).copied().flatten().unwrap_or(*input));
        if node.op.passes_input_on() || node.op == Op::HoleToUndefined {
            node.ty = node.ty & self.graph.node(node.block, node.op, &node.inputs, None).ty;
        }
        if let Some(replacement) = fold(self.graph, &mut node).or_else(|| self.established(&node)) {
            return Some(replacement);
        }
        self.drop_needless_overflow_check(&mut node);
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
            Op::Guard(Condition::Int(cond), true, _) => self.note_order(cond, [inputs[0], inputs[1]]),
            Op::Guard(condition, ..) | Op::Refine(condition, _) if condition.as_type().is_some() => {
                self.note(id, Fact::Typed(id))
            }
            _ => {}
        }
        None
    }
}
