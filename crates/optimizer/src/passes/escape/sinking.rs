//! Allocation sinking. A phi of objects that were made alike, and that go nowhere else, becomes one allocation after
//! the merge with a phi for each field. That lets a result with two `return`s, or an object that a loop replaces, be
//! virtual.

use camshaft_abi::cell::{CellType, Header};
use hashbrown::HashMap;

use super::{only_looks_at, origin};
use crate::ir::{Access, Barrier, BlockId, GcPoint, Graph, Inputs, Node, NodeId, Op, ShapeSetId, Type};

/// All that happens to an allocation.
struct History {
    size: u32,
    header: u64,
    shape: Option<ShapeSetId>,
    /// With the types that are stored in each.
    fields: Vec<(Access, Type)>,
    /// The one phi that it goes to.
    phi: Option<NodeId>,
    can_sink: bool,
    /// The position of the last block that uses it, other than in that phi.
    last_use: usize,
}

pub fn run(graph: &mut Graph) {
    let is_allocation = |&input: &NodeId| matches!(graph[input].op, Op::Allocate { .. });
    let phis = graph.order.iter().flat_map(|&block| &graph[block].phis).copied();
    let phis: Vec<NodeId> = phis.filter(|&phi| graph[phi].inputs.iter().all(is_allocation)).collect();
    if phis.is_empty() {
        return;
    }
    let mut positions = vec![0; graph.blocks.len()];
    graph.order.iter().enumerate().for_each(|(position, block)| positions[block.index()] = position);
    let histories = histories(graph, &phis, &positions);
    for phi in phis {
        let (merge, first) = (positions[graph[phi].block.index()], &histories[&graph[phi].inputs[0]]);
        // The copy must be the only one of the two that is used from then on, and be made once.
        let ends_here = |input: &NodeId| {
            let (history, born) = (&histories[input], positions[graph[*input].block.index()]);
            let is_left_behind = || {
                history.last_use < merge
                    && graph.order[born + 1..merge].iter().all(|&block| !graph[block].is_loop_header)
            };
            history.can_sink
                && (history.header, history.size) == (first.header, first.size)
                && (born >= merge || is_left_behind())
        };
        if graph[phi].inputs.iter().all(ends_here) {
            let mut fields: Vec<_> =
                graph[phi].inputs.iter().flat_map(|input| histories[input].fields.iter().copied()).collect();
            fields.sort_by_key(|(access, _)| access.offset);
            fields.dedup_by(|(a, more), (b, all)| {
                a.offset == b.offset && {
                    *all = *all | *more;
                    true
                }
            });
            sink(graph, phi, first, fields);
        }
    }
}

fn histories(graph: &Graph, phis: &[NodeId], positions: &[usize]) -> HashMap<NodeId, History> {
    let mut histories = HashMap::new();
    for &input in phis.iter().flat_map(|&phi| &graph[phi].inputs) {
        let Op::Allocate { size, header, shape, .. } = graph[input].op else { continue };
        let can_sink = [CellType::Object, CellType::Scope]
            .map(|each| each as u8)
            .contains(&((header >> (8 * Header::TYPE)) as u8));
        histories.insert(input, History { size, header, shape, fields: Vec::new(), phi: None, can_sink, last_use: 0 });
    }
    for id in graph.scheduled() {
        let (node, position) = (&graph[id], positions[graph[id].block.index()]);
        node.state.inspect(|&state| {
            graph.for_each_value(state, &mut |_, value| {
                _ = histories.get_mut(&origin(graph, value)).map(|each| each.last_use = position)
            })
        });
        for (index, &input) in node.inputs.iter().enumerate() {
            let Some(history) = histories.get_mut(&origin(graph, input)) else { continue };
            match node.op {
                Op::Phi => {
                    history.can_sink &= history.phi.replace(id).is_none_or(|other| other == id);
                    continue;
                }
                Op::Store(access, _) if index == 0 => {
                    // Only a scope's slots can still be holes when it is whole.
                    let unset = if history.shape.is_some() || graph[node.inputs[1]].ty == Type::INTERNAL {
                        Type::NONE
                    } else {
                        Type::HOLE
                    };
                    history.fields.push((access, graph[node.inputs[1]].ty | unset));
                }
                Op::SetShape(set) if node.block == graph[origin(graph, input)].block => {
                    (history.header, history.shape) =
                        (history.header >> 32 << 32 | u64::from(graph[set].ids[0].0), Some(set));
                }
                op => history.can_sink &= only_looks_at(op, index) && !matches!(op, Op::SetShape(_)),
            }
            history.last_use = position;
        }
    }
    histories
}

fn sink(graph: &mut Graph, phi: NodeId, &History { size, header, shape, .. }: &History, fields: Vec<(Access, Type)>) {
    let (block, objects) = (graph[phi].block, graph[phi].inputs.clone());
    graph[block].phis.retain(|&each| each != phi);
    graph[phi] = graph.node(block, Op::Allocate { size, header, shape, collection: GcPoint::Possible }, &[], None);
    let (mut start, predecessors) = (vec![phi], graph[block].predecessors.clone());
    for (access, ty) in fields {
        let load = |(from, &object): (BlockId, _)| {
            let load = graph.insert(Node { ty, ..graph.node(from, Op::Load(access), &[object], None) });
            let end = graph[from].nodes.len() - 1;
            graph[from].nodes.insert(end, load);
            load
        };
        let values: Inputs = predecessors.iter().copied().zip(&objects).map(load).collect();
        let merged = graph.insert(graph.node(block, Op::Phi, &values, None));
        graph[block].phis.push(merged);
        let boxed = graph.insert(graph.node(block, Op::ToTagged, &[merged], None));
        start.extend([boxed, graph.insert(graph.node(block, Op::Store(access, Barrier::Needed), &[phi, boxed], None))]);
    }
    graph[block].nodes.splice(0..0, start);
}
