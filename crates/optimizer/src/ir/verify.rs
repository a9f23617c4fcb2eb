//! The invariants of a graph, checked after each pass in builds with assertions.

use camshaft_abi::deopt::Representation::{self, *};

use super::{Call, Condition, Graph, NodeId, Op};
use crate::passes::Dominators;

impl Op {
    /// The representation that an input must have, if it must.
    fn wants(self, index: usize) -> Option<Representation> {
        use Op::*;
        match (self, index) {
            (Phi | ToTagged | ToInt32(_) | ToFloat64(_) | Truncate(_) | Refine(..), _) => None,
            (Call(self::Call::SlowPath(_) | self::Call::Runtime(_)), _) => None,
            (Test(condition, _) | Guard(condition, ..) | Branch(condition), _) => match condition {
                Condition::Truthy => None,
                Condition::Int(_) => Some(Int32),
                Condition::Float(_) => Some(Float64),
                _ => Some(Tagged),
            },
            (BoxDouble | Float(_) | FloatUnary(_) | Round | Least | Greatest | Math(_), _) => Some(Float64),
            (Argument | UnsignedToFloat64 | Int(_) | Checked(..) | Shift(_) | Divide | Remainder, _) => Some(Int32),
            (CountLeadingZeros | ClampToByte | Pick(_) | StringOfCodeUnit | Switch(_), _) => Some(Int32),
            (LoadElement | StoreElement(_) | LoadTyped(_) | StoreTyped(_) | ReserveElements | CodeUnit, 1)
            | (LoadBytes(..) | StoreBytes(..), 1) => Some(Int32),
            (LoadTyped(_) | StoreTyped(_) | LoadBytes(..) | StoreBytes(..), 0) => Some(Raw),
            (StoreTyped(kind) | StoreBytes(kind, _), _) => Some(if kind.is_float() { Float64 } else { Int32 }),
            (Store(access, _), 1) => Some(access.representation),
            _ => Some(Tagged),
        }
    }
}

impl Graph {
    pub fn verify(&self, after: &str) {
        let dominators = Dominators::new(self);
        let mut positions = vec![None; self.nodes.len()];
        self.scheduled().enumerate().for_each(|(position, id)| positions[id.index()] = Some(position));
        let check =
            |holds: bool, what: &str, id: NodeId| assert!(holds, "after {after}, {:?} {what}:\n{self}", self[id].op);
        let is_available = |value: NodeId, block, before: Option<usize>| {
            matches!(self[value].op, Op::Constant(_) | Op::Virtual)
                || (positions[value.index()].is_some_and(|at| before.is_none_or(|use_at| at < use_at))
                    && dominators.dominates(self[value].block, block))
        };
        for &block_id in &self.order {
            let block = &self[block_id];
            for &phi in &block.phis {
                check(self[phi].inputs.len() == block.predecessors.len(), "lacks an input for some predecessor", phi);
                for (&input, &predecessor) in self[phi].inputs.iter().zip(&block.predecessors) {
                    check(is_available(input, predecessor, None), "has an input that is not available", phi);
                }
            }
            for &id in &block.nodes {
                let (node, position) = (&self[id], positions[id.index()]);
                check(node.block == block_id, "is in another block than it says", id);
                check(node.op.ends_block() == (block.nodes.last() == Some(&id)), "is misplaced at the block's end", id);
                check(
                    node.state.is_some() || !matches!(node.op, Op::Guard(..) | Op::Call(_) | Op::Deoptimize(_)),
                    "has no state",
                    id,
                );
                for (index, &input) in node.inputs.iter().enumerate() {
                    check(self[input].op != Op::Virtual, "uses an object that is not allocated", id);
                    check(is_available(input, block_id, position), "has an input that is not available", id);
                    check(
                        node.op.wants(index).is_none_or(|wanted| self[input].representation == wanted),
                        "has a wrong representation",
                        id,
                    );
                }
                node.state.inspect(|&state| {
                    self.for_each_value(state, &mut |_, value| {
                        check(is_available(value, block_id, position), "has a stale state", id)
                    });
                });
                let is_edge_critical =
                    |successor: &super::BlockId| block.successors.len() > 1 && self[*successor].predecessors.len() > 1;
                check(
                    !node.op.ends_block() || !block.successors.iter().any(is_edge_critical),
                    "has a critical edge",
                    id,
                );
            }
        }
    }
}
