//! The passes, in their order.

mod allocations;
mod dead_code;
mod dominators;
mod escape;
mod folding;
mod hoisting;
mod loops;
mod numbering;
mod phis;
mod ranges;
mod threading;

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
    if escape::run(graph) | threading::run(graph) {
        phis::remove_redundant(graph);
    }
    phis::choose_representations(graph);
    check(graph, "choosing representations");
    let (mut dominators, mut loops) = (Dominators::new(graph), loops::find(graph));
    let decided = numbering::run(graph, &dominators, &loops);
    if !decided.is_empty() {
        graph.decide_branches(&decided);
        (dominators, loops) = (Dominators::new(graph), loops::find(graph));
    }
    check(graph, "value numbering");
    hoisting::run(graph, &dominators, &loops);
    check(graph, "hoisting");
    dead_code::run(graph);
    allocations::run(graph);
    check(graph, "the last pass");
}
