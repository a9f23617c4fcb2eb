//! Changing the edges of a graph.

use super::{BlockId, Graph, Op};

impl Graph {
    /// Removes an edge from the block that it enters, with the inputs that its phis have for it.
    pub fn remove_predecessor(&mut self, block: BlockId, predecessor: BlockId) {
        let edge = self[block].predecessors.iter().position(|&each| each == predecessor).expect("there is an edge");
        self[block].predecessors.remove(edge);
        self[block].is_loop_header = false;
        for index in 0..self[block].phis.len() {
            let phi = self[block].phis[index];
            self[phi].inputs.remove(edge);
        }
    }

    /// Makes a jump of each block's branch, whose condition has this answer, and drops what can no longer be reached.
    pub fn decide_branches(&mut self, decided: &[(BlockId, bool)]) {
        for &(block, holds) in decided {
            let (branch, other) = (self[block].nodes.pop(), self[block].successors.remove(holds.into()));
            debug_assert!(branch.is_some_and(|branch| matches!(self[branch].op, Op::Branch(_))));
            self.append(self.node(block, Op::Jump, &[], None));
            self.remove_predecessor(other, block);
        }
        self.remove_unreachable_blocks();
    }

    pub fn remove_unreachable_blocks(&mut self) {
        let (mut order, mut is_reached) = (std::mem::take(&mut self.order), vec![false; self.blocks.len()]);
        order.retain(|&block| {
            let mut predecessors = self[block].predecessors.iter();
            is_reached[block.index()] = block == Graph::ENTRY || predecessors.any(|each| is_reached[each.index()]);
            if !is_reached[block.index()] {
                std::mem::take(&mut self[block].successors)
                    .into_iter()
                    .for_each(|next| self.remove_predecessor(next, block));
            }
            is_reached[block.index()]
        });
        self.order = order;
    }
}
