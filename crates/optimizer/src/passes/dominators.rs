//! Which blocks every path to another must pass through.

use crate::ir::{BlockId, Graph};

pub struct Dominators {
    /// For each block, the range of preorder numbers that its subtree has.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    /// The graph is reducible and its blocks are in order, so one pass that ignores back edges is exact.
    pub fn new(graph: &Graph) -> Dominators {
        let (mut parents, mut depths) = (vec![Graph::ENTRY; graph.blocks.len()], vec![0u32; graph.blocks.len()]);
        for &block in &graph.order[1..] {
            let predecessors = &graph[block].predecessors;
            let forward = if graph[block].is_loop_header { &predecessors[..1] } else { predecessors };
            // The last tends to be the deepest, so starting there climbs the tree only once.
            let common = forward.iter().rev().copied().reduce(|mut a, mut b| {
                while a != b {
                    let deeper = if depths[a.index()] > depths[b.index()] { &mut a } else { &mut b };
                    *deeper = parents[deeper.index()];
                }
                a
            });
            parents[block.index()] = common.expect("every block but the entry has a predecessor");
            depths[block.index()] = depths[parents[block.index()].index()] + 1;
        }

        let mut sizes = vec![1; graph.blocks.len()];
        graph.order[1..].iter().rev().for_each(|block| sizes[parents[block.index()].index()] += sizes[block.index()]);
        // Each span's end is where its next child starts, until all have been placed.
        let mut spans = vec![(0, 1); graph.blocks.len()];
        for block in &graph.order[1..] {
            let next = &mut spans[parents[block.index()].index()].1;
            let start = std::mem::replace(next, *next + sizes[block.index()]);
            spans[block.index()] = (start, start + 1);
        }
        Dominators { spans }
    }

    /// A block dominates itself.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let (start, end) = self.spans[a.index()];
        (start..end).contains(&self.spans[b.index()].0)
    }
}
