//! Dropping the overflow and minus-zero checks of results of which only the low 32 bits are used.

use camshaft_masm::Alu;

use crate::ir::{Graph, MinusZero, NodeId, Op};

/// Returns whether anything changed.
pub fn run(graph: &mut Graph) -> bool {
    let mut needs_exact = vec![false; graph.nodes.len()];
    let mut is_state_seen = vec![false; graph.states.len()];
    for &block in &graph.order {
        graph[block]
            .phis
            .iter()
            .flat_map(|&phi| &graph[phi].inputs)
            .for_each(|input| needs_exact[input.index()] = true);
    }
    let mut changed = false;
    let nodes: Vec<NodeId> = graph.scheduled().collect();
    // Phis aside, every use comes after its value, so going backward sees all of a node's uses before the node.
    for id in nodes.into_iter().rev() {
        let node = &mut graph[id];
        let mut wraps = match node.op {
            Op::Int(Alu::And | Alu::Or | Alu::Xor) | Op::Shift(_) | Op::CountLeadingZeros => true,
            // An addition may be unchecked because its inputs are known to be small, which they then have to be.
            Op::Int(_) => !needs_exact[id.index()],
            _ => false,
        };
        match node.op {
            Op::Checked(op @ (Alu::Add | Alu::Sub), _) if !needs_exact[id.index()] => {
                (node.op, node.state, wraps, changed) = (Op::Int(op), None, true, true);
            }
            Op::Checked(Alu::Mul, _) if !needs_exact[id.index()] => node.op = Op::Checked(Alu::Mul, MinusZero::Ignored),
            _ => {}
        }
        let exact_inputs = match node.op {
            Op::StoreTyped(_) => &node.inputs[..2],
            _ if wraps => &[],
            _ => &node.inputs[..],
        };
        exact_inputs.iter().for_each(|input| needs_exact[input.index()] = true);
        let mut next = node.state;
        while let Some(state) = next.filter(|state| !std::mem::replace(&mut is_state_seen[state.index()], true)) {
            graph[state].values.iter().for_each(|(_, value)| needs_exact[value.index()] = true);
            next = graph[state].parent;
        }
    }
    changed
}
