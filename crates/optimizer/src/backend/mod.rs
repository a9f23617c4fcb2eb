//! From the graph to machine code: operand constraints, register allocation, and emission.

mod allocation;
mod calls;
mod conditions;
mod emitter;
mod exits;
mod lowering;
mod memory;
mod numbers;

use camshaft_abi::deopt::Metadata;

use crate::Snapshot;
use crate::ir::Graph;

pub fn generate(graph: &Graph, snapshot: &Snapshot) -> Option<(Vec<u8>, Metadata)> {
    let lowered = lowering::lower(graph)?;
    let allocation = allocation::allocate(&lowered)?;
    Some(emitter::emit(graph, snapshot, &lowered, &allocation))
}
