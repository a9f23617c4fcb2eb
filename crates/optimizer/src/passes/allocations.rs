//! Allocation folding and barrier elision.
//!
//! Cells of different sizes come from different blocks, so no one bump can serve several. What a run of allocations
//! shares is the one point at which it may collect. Each of its cells stays young until the next such point, and so
//! needs no write barrier.

use smallvec::SmallVec;

use crate::ir::{Barrier, GcPoint, Graph, NodeId, Op};

/// Bounds how far the heap can grow past the point at which a collection was due.
const MAX_FOLDED: usize = 16;

pub fn run(graph: &mut Graph) {
    let mut young_at_end: Vec<SmallVec<[NodeId; 4]>> = vec![SmallVec::new(); graph.blocks.len()];
    for position in 0..graph.order.len() {
        let block = graph.order[position];
        let incoming = || graph[block].predecessors.iter().map(|predecessor| &young_at_end[predecessor.index()]);
        let mut young = incoming().next().cloned().unwrap_or_default();
        young.retain(|cell| incoming().all(|other| other.contains(cell)));
        for index in 0..graph[block].nodes.len() {
            let id = graph[block].nodes[index];
            let (op, count) = (graph[id].op, young.len());
            let writes_young = graph[id].inputs.first().is_some_and(|&base| young.contains(&graph.unguarded(base)));
            let may_collect = op.effects(graph).may_collect;
            match &mut graph[id].op {
                Op::Allocate { collection, .. } if (1..MAX_FOLDED).contains(&count) => *collection = GcPoint::Folded,
                Op::Store(_, barrier) | Op::StoreElement(barrier) if writes_young => *barrier = Barrier::Elided,
                _ if may_collect => young.clear(),
                _ => {}
            }
            young.extend(matches!(op, Op::Allocate { .. }).then_some(id));
        }
        young_at_end[block.index()] = young;
    }
}
