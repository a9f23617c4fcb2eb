//! Loop-invariant code motion.
//!
//! Only what runs on every full iteration moves. A guard that moves is a guess, since the loop may not have reached it;
//! if one fails, the loop is compiled again with its guards left in place.
//!
//! The bytecode checks a variable for the hole once and then uses it freely, so those uses do not depend on the check.
//! Most operations would take the hole for a cell, so one that moves gets a check of its own.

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
        let mut checked: HashMap<NodeId, NodeId> = HashMap::new();
        for &block in each.blocks.iter().filter(|&&block| dominators.dominates(block, latch)) {
            let mut nodes = std::mem::take(&mut graph[block].nodes);
            nodes.retain(|&id| {
                let (node, effects) = (&graph[id], graph[id].op.effects(graph));
                let needs_state =
                    || node.state.is_some() || node.inputs.iter().any(|&input| may_misread_hole(graph, node, input));
                let moves = matches!(effects.role, Role::Pure | Role::Check)
                    && !each.writes.contains(effects.reads)
                    && (entry_state.is_some() || !needs_state())
                    && node.inputs.iter().all(|&input| dominators.dominates(graph[input].block, before));
                if moves {
                    for index in 0..graph[id].inputs.len() {
                        let input = graph[id].inputs[index];
                        if may_misread_hole(graph, &graph[id], input) {
                            graph[id].inputs[index] = *checked.entry(input).or_insert_with(|| {
                                let (guard, hole) =
                                    (Op::Guard(Condition::Same, false, Reason::Hole), graph.immediate(HOLE));
                                graph.append(graph.node(before, guard, &[input, hole], entry_state))
                            });
                        }
                    }
                    if let Op::Guard(Condition::Same, false, Reason::Hole) = graph[id].op {
                        checked.insert(graph[id].inputs[0], id);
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

fn may_misread_hole(graph: &Graph, node: &Node, input: NodeId) -> bool {
    let only_reads_bits = matches!(
        node.op,
        Op::Test(Condition::Same | Condition::Smi, _)
            | Op::Guard(Condition::Same | Condition::Smi, ..)
            | Op::HoleToUndefined
            | Op::ToTagged
            | Op::ToInt32(Accept::Smi | Accept::Number)
            | Op::ToFloat64(Accept::Number)
    );
    !only_reads_bits && graph[input].representation == Representation::Tagged && graph[input].ty.may_be(Type::HOLE)
}
