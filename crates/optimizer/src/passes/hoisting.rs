//! Loop-invariant code motion.
//!
//! Only what runs on every full iteration moves. A guard that moves is a guess, since the loop may not have reached it;
//! if one fails, the loop is compiled again with its guards left in place.
//!
//! The bytecode knows some things only from the path taken: that a variable is not the hole once it has been checked,
//! and that a register holds its scope or enumerator unless a generator is on its way to where it was suspended. Nothing
//! in the graph depends on that, so an operation that relies on it gets checks of its own when it moves.

use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::value::HOLE;
use hashbrown::HashMap;

use super::Dominators;
use super::loops::Loop;
use crate::ir::{Accept, Condition, Graph, Node, NodeId, Op, Role, Type};

pub fn run(graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    for each in loops {
        let (before, latch) = (graph[each.header].predecessors[0], graph[each.header].predecessors[1]);
        let (entry_state, jump) = (graph[each.header].entry_state, graph[before].nodes.pop());
        let mut checked: HashMap<(NodeId, Op), NodeId> = HashMap::new();
        for &block in each.blocks.iter().filter(|&&block| dominators.dominates(block, latch)) {
            let mut nodes = std::mem::take(&mut graph[block].nodes);
            nodes.retain(|&id| {
                let (node, effects) = (&graph[id], graph[id].op.effects(graph));
                let needs_state = || {
                    node.state.is_some() || node.inputs.iter().any(|&input| missing_check(graph, node, input).is_some())
                };
                let moves = matches!(effects.role, Role::Pure | Role::Check)
                    && !each.writes.contains(effects.reads)
                    && (entry_state.is_some() || !needs_state())
                    && node.inputs.iter().all(|&input| dominators.dominates(graph[input].block, before));
                if moves {
                    for index in 0..graph[id].inputs.len() {
                        while let Some(guard) = missing_check(graph, &graph[id], graph[id].inputs[index]) {
                            let input = graph[id].inputs[index];
                            graph[id].inputs[index] = *checked.entry((input, guard)).or_insert_with(|| {
                                let inputs = [input, graph.immediate(HOLE)];
                                let count = if guard == NOT_HOLE { 2 } else { 1 };
                                graph.append(graph.node(before, guard, &inputs[..count], entry_state))
                            });
                        }
                    }
                    if graph[id].op == NOT_HOLE {
                        checked.insert((graph[id].inputs[0], NOT_HOLE), id);
                    }
                    (graph[id].block, graph[id].state) = (before, graph[id].state.and(entry_state));
                    graph[before].nodes.push(id);
                }
                !moves
            });
            graph[block].nodes = nodes;
        }
        graph[before].nodes.extend(jump);
    }
}

const NOT_HOLE: Op = Op::Guard(Condition::Same, false, Reason::Hole);

/// A guard without which a node could follow an input that is no pointer. The hole passes for a cell, so it comes first.
fn missing_check(graph: &Graph, node: &Node, input: NodeId) -> Option<Op> {
    let only_reads_bits = matches!(
        node.op,
        Op::Test(Condition::Same | Condition::Smi, _)
            | Op::Guard(Condition::Same | Condition::Smi, ..)
            | Op::HoleToUndefined
            | Op::ToTagged
            | Op::ToInt32(Accept::Smi | Accept::Number)
            | Op::ToFloat64(Accept::Number)
    );
    match graph[input].ty {
        _ if only_reads_bits || graph[input].representation != Representation::Tagged => None,
        ty if ty.may_be(Type::HOLE) => Some(NOT_HOLE),
        ty if matches!(node.op, Op::Load(_)) && !ty.is(Type::CELL) => {
            Some(Op::Guard(Condition::Cell, true, Reason::NotACell))
        }
        _ => None,
    }
}
