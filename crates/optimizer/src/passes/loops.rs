//! The loops of a graph, and what each may write.

use crate::ir::{BlockId, Graph, Regions};

pub struct Loop {
    pub header: BlockId,
    /// In order, with the blocks of inner loops.
    pub blocks: Vec<BlockId>,
    pub writes: Regions,
}

/// Inner loops come before those around them.
pub fn find(graph: &Graph) -> Vec<Loop> {
    let mut positions = vec![0; graph.blocks.len()];
    graph.order.iter().enumerate().for_each(|(position, block)| positions[block.index()] = position);
    let mut block_writes: Vec<Option<Regions>> = vec![None; graph.blocks.len()];
    let mut visited_for = vec![None; graph.blocks.len()];
    let headers = graph.order.iter().rev().copied().filter(|&block| graph[block].is_loop_header);
    headers
        .map(|header| {
            let (mut blocks, mut pending) = (vec![header], vec![graph[header].predecessors[1]]);
            visited_for[header.index()] = Some(header);
            while let Some(block) = pending.pop() {
                if visited_for[block.index()].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(&graph[block].predecessors);
                }
            }
            blocks.sort_unstable_by_key(|block| positions[block.index()]);
            let writes_of = |block: BlockId| {
                graph[block]
                    .nodes
                    .iter()
                    .map(|&id| graph[id].op.effects(graph).writes)
                    .fold(Regions::default(), Regions::union)
            };
            let writes = blocks
                .iter()
                .map(|&block| *block_writes[block.index()].get_or_insert_with(|| writes_of(block)))
                .fold(Regions::default(), Regions::union);
            Loop { header, blocks, writes }
        })
        .collect()
}
