//! The passes, in their order.

mod barriers;
mod dead_code;
mod dominators;
mod folding;
mod hoisting;
mod loops;
mod numbering;
mod phis;

pub use dominators::Dominators;
pub use folding::{decide, fold};

use crate::ir::Graph;

pub fn run(graph: &mut Graph) {
    let check = |graph: &Graph, after| {
        if cfg!(debug_assertions) {
            graph.verify(after);
        }
    };
    check(graph, "building");
    phis::remove_redundant(graph);
    phis::choose_representations(graph);
    check(graph, "choosing representations");
    // No pass changes the edges, so these hold to the end.
    let (dominators, loops) = (Dominators::new(graph), loops::find(graph));
    numbering::run(graph, &dominators, &loops);
    check(graph, "value numbering");
    hoisting::run(graph, &dominators, &loops);
    check(graph, "hoisting");
    dead_code::run(graph);
    barriers::run(graph);
    check(graph, "the last pass");
}
