//! Dropping the write barrier on a cell that was allocated since the last possible collection.

use crate::ir::{Barrier, Graph, Op};

pub fn run(graph: &mut Graph) {
    let mut fresh_at_end = vec![None; graph.blocks.len()];
    for position in 0..graph.order.len() {
        let block = graph.order[position];
        let mut incoming = graph[block].predecessors.iter().map(|predecessor| fresh_at_end[predecessor.index()]);
        let mut fresh = incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)));
        for index in 0..graph[block].nodes.len() {
            let id = graph[block].nodes[index];
            let op = graph[id].op;
            match op {
                Op::Allocate { .. } => fresh = Some(id),
                Op::Store(access, _) if fresh == Some(graph.unguarded(graph[id].inputs[0])) => {
                    graph[id].op = Op::Store(access, Barrier::Elided)
                }
                _ if op.effects(graph).may_collect => fresh = None,
                _ => {}
            }
        }
        fresh_at_end[block.index()] = fresh;
    }
}
