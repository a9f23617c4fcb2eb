//! Removing the nodes that nothing needs.

use crate::ir::{Graph, NodeId, Op, Role};

/// What a frame state needs in order to give a value back. The deoptimizer can box it.
fn source(graph: &Graph, id: NodeId) -> NodeId {
    let id = graph.unguarded(id);
    if matches!(graph[id].op, Op::ToTagged | Op::BoxDouble) { source(graph, graph[id].inputs[0]) } else { id }
}

pub fn run(graph: &mut Graph) {
    let (mut is_live, mut is_state_live) = (vec![false; graph.nodes.len()], vec![false; graph.states.len()]);
    let is_root = |&id: &NodeId| match graph[id].op.effects(graph).role {
        Role::Effect => true,
        Role::Check => graph[id].state.is_some() && !graph.is_only_truncated(id),
        Role::Pure | Role::Pinned => false,
    };
    let mut pending: Vec<NodeId> = graph.scheduled().filter(is_root).collect();
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_live[id.index()], true) {
            continue;
        }
        pending.extend(&graph[id].inputs);
        let mut next = graph[id].state;
        while let Some(state) = next.filter(|state| !std::mem::replace(&mut is_state_live[state.index()], true)) {
            for index in 0..graph[state].values.len() {
                graph[state].values[index].1 = source(graph, graph[state].values[index].1);
                pending.push(graph[state].values[index].1);
            }
            next = graph[state].parent;
        }
    }
    for block in &mut graph.blocks {
        block.phis.retain(|id| is_live[id.index()]);
        block.nodes.retain(|id| is_live[id.index()]);
    }
}
