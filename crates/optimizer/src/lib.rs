//! Tier 2: the speculative optimizer. A [`Snapshot`] goes in, and machine code with its deoptimization metadata comes
//! out. It never sees the live heap, so it can run on any thread.
//!
//! `build` makes SSA from bytecode and feedback in one forward pass, inlining as it goes. Each guess that it makes is
//! either a guard, which leaves to the interpreter when it fails, or an [`Assumption`], which the runtime watches.
//! `passes` then improve the graph, and `backend` allocates registers and emits it.

mod backend;
mod build;
mod ir;
mod passes;
pub mod snapshot;

use camshaft_abi::cell::ShapeId;
use camshaft_abi::deopt::Metadata;
pub use snapshot::{Assumption, Snapshot};

pub struct Output {
    /// It starts with its entry.
    pub code: Vec<u8>,
    pub metadata: Metadata,
    /// What must stay true for the code to be right.
    pub assumptions: Vec<Assumption>,
    /// The addresses of the cells, and the shapes, that must outlive the code.
    pub cells: Vec<u64>,
    pub shapes: Vec<ShapeId>,
    /// The graph after its passes, and the annotated code, if the snapshot asked for them.
    pub graph_listing: Option<String>,
    pub code_listing: Option<String>,
}

/// Gives `None` for a function that is beyond the register allocator's limits.
pub fn compile(snapshot: &Snapshot) -> Option<Output> {
    let mut graph = build::build(snapshot);
    passes::run(&mut graph);
    let graph_listing = snapshot.wants_graph_listing.then(|| graph.to_string());
    let (assembled, metadata) = backend::generate(&graph, snapshot)?;
    let code_listing = snapshot.wants_code_listing.then(|| camshaft_handlers::listing(&assembled));

    let mut cells: Vec<u64> = graph.cells().chain(metadata.functions.iter().map(|function| function.code)).collect();
    let (mut shapes, mut assumptions) = (graph.shapes().collect::<Vec<_>>(), graph.assumptions);
    cells.sort_unstable();
    cells.dedup();
    shapes.sort_unstable();
    shapes.dedup();
    assumptions.sort_unstable();
    assumptions.dedup();
    Some(Output { code: assembled.code, metadata, assumptions, cells, shapes, graph_listing, code_listing })
}
