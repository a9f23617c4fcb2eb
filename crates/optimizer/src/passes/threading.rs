//! Jump threading. Where paths meet only to branch on what they brought, as after an inlined predicate, each path that
//! settles the branch goes straight to its side of it.

use hashbrown::HashMap;

use super::decide;
use crate::ir::{BlockId, Condition, Graph, NodeId, Op, Role};

/// Returns whether any edge has moved.
pub fn run(graph: &mut Graph) -> bool {
    let mut candidates: Vec<_> =
        graph.order.iter().filter_map(|&block| Some((block, question(graph, block)?))).collect();
    if candidates.is_empty() {
        return false;
    }
    // A threaded path skips the block, so nothing else may need a value from it.
    let (mut is_needed, mut is_scanned) = (vec![false; graph.blocks.len()], vec![false; graph.states.len()]);
    for id in graph.scheduled() {
        let (node, mut next) = (&graph[id], graph[id].state);
        let outside = node.inputs.iter().filter(|&&input| graph[input].block != node.block || node.op == Op::Phi);
        outside.for_each(|&input| is_needed[graph[input].block.index()] = true);
        next = next.or(graph[node.block].entry_state);
        while let Some(state) = next.filter(|state| !std::mem::replace(&mut is_scanned[state.index()], true)) {
            graph[state].values.iter().for_each(|&(_, value)| is_needed[graph[value].block.index()] = true);
            next = graph[state].parent;
        }
    }
    candidates.retain(|(block, _)| !is_needed[block.index()]);
    let mut landings = HashMap::new();
    let changed = candidates
        .into_iter()
        .fold(false, |changed, (block, asked)| thread(graph, block, asked, &mut landings) | changed);
    graph.order =
        graph.order.iter().flat_map(|block| landings.get(block).into_iter().chain([block])).copied().collect();
    graph.remove_unreachable_blocks();
    changed
}

/// The condition that a block branches on and the phi that it asks about, if the block does nothing else.
fn question(graph: &Graph, block: BlockId) -> Option<(Condition, NodeId)> {
    let (&last, others) = graph[block].nodes.split_last()?;
    let Op::Branch(condition) = graph[last].op else { return None };
    let phi = graph.before_boxing(graph[last].inputs[0]);
    let is_idle = |&id: &NodeId| graph[id].op.effects(graph).role == Role::Pure && graph[id].state.is_none();
    let is_plain =
        graph[last].inputs[1..].iter().all(|&other| graph.bits(other).is_some()) && others.iter().all(is_idle);
    (graph[block].phis.contains(&phi) && !graph[block].is_loop_header && is_plain).then_some((condition, phi))
}

/// `landings` gets each new block, by the block that it must precede.
fn thread(
    graph: &mut Graph,
    block: BlockId,
    (condition, phi): (Condition, NodeId),
    landings: &mut HashMap<BlockId, BlockId>,
) -> bool {
    let (mut operands, sides) =
        (graph[graph[block].nodes[graph[block].nodes.len() - 1]].inputs.clone(), graph[block].successors.clone());
    let mut changed = false;
    for edge in (0..graph[block].predecessors.len()).rev() {
        let from = graph[block].predecessors[edge];
        operands[0] = graph[phi].inputs[edge];
        // The bits of an unboxed value say nothing about a boxed one.
        let is_comparable =
            condition != Condition::Same || graph[operands[0]].representation == graph[operands[1]].representation;
        let Some(holds) = decide(graph, condition, &operands).filter(|_| is_comparable) else { continue };
        let (position, side) = (usize::from(!holds), sides[usize::from(!holds)]);
        if graph[block].successors[position] == side {
            // The side is about to be a merge, which a branch may not enter directly.
            let between = graph.new_block();
            (graph[block].successors[position], graph[side].predecessors[0]) = (between, between);
            (graph[between].predecessors, graph[between].successors) = ([block][..].into(), [side][..].into());
            graph.append(graph.node(between, Op::Jump, &[], None));
            landings.insert(side, between);
        }
        graph.remove_predecessor(block, from);
        graph[from].successors.clear();
        graph.link(from, side);
        changed = true;
    }
    changed
}
