//! From the graph to machine code: operand constraints, register allocation, and emission.

mod allocation;
mod calls;
mod commentary;
mod conditions;
mod emitter;
mod exits;
mod lowering;
mod memory;
mod numbers;

use camshaft_abi::deopt::Metadata;
use camshaft_masm::Assembled;

use crate::Snapshot;
use crate::ir::Graph;

pub fn generate(graph: &Graph, snapshot: &Snapshot) -> Option<(Assembled, Metadata)> {
    let lowered = lowering::lower(graph)?;
    let allocation = allocation::allocate(&lowered)?;
    Some(emitter::emit(graph, snapshot, &lowered, &allocation))
}
