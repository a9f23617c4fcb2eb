//! Loop-invariant code motion.
//!
//! Only what runs on every full iteration moves. A guard that moves is a guess, since the loop may not have reached it;
//! if one fails, the loop is compiled again with its guards left in place.

use super::Dominators;
use super::loops::Loop;
use crate::ir::{Graph, Role};

pub fn run(graph: &mut Graph, dominators: &Dominators, loops: &[Loop]) {
    for each in loops {
        let (before, latch) = (graph[each.header].predecessors[0], graph[each.header].predecessors[1]);
        let (entry_state, jump) = (graph[each.header].entry_state, graph[before].nodes.pop());
        for &block in each.blocks.iter().filter(|&&block| dominators.dominates(block, latch)) {
            let mut nodes = std::mem::take(&mut graph[block].nodes);
            nodes.retain(|&id| {
                let (node, effects) = (&graph[id], graph[id].op.effects(graph));
                let moves = matches!(effects.role, Role::Pure | Role::Check)
                    && !each.writes.contains(effects.reads)
                    && (node.state.is_none() || entry_state.is_some())
                    && node.inputs.iter().all(|&input| dominators.dominates(graph[input].block, before));
                if moves {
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
