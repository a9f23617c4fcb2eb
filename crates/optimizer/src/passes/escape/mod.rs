//! Escape analysis. An allocation that no other code can reach becomes virtual: its fields are SSA values, and the
//! frame states say how to build it should the interpreter need it after all.
//!
//! `walk` assumes that no candidate escapes and that no loop changes a field, and starts again whenever it finds
//! otherwise. What its last round saw is then applied here. This runs before phis have representations, so that a
//! field which a loop updates can be unboxed.

mod sinking;
mod walk;

use std::rc::Rc;

use camshaft_abi::deopt::{Destination, Representation};
use hashbrown::HashMap;

use walk::{Findings, Objects, StateHolder, Walk};

use crate::ir::{Accept, FrameState, Graph, NodeId, Op, StateId};

/// These bound the cost of the analysis.
const MAX_CANDIDATES: usize = 96;
const MAX_ROUNDS: usize = 10;

/// Returns whether any allocation has gone.
pub fn run(graph: &mut Graph) -> bool {
    if !graph.nodes.iter().any(|node| matches!(node.op, Op::Allocate { .. })) {
        return false;
    }
    sinking::run(graph);
    let mut walk = Walk::new(candidates(graph));
    for _ in 0..MAX_ROUNDS {
        if !walk.has_candidates() {
            break;
        } else if let Some(findings) = walk.round(graph) {
            apply(graph, &walk, findings);
            return true;
        }
    }
    false
}

/// Whether an operation can do without this input's having been allocated.
fn only_looks_at(op: Op, input: usize) -> bool {
    match op {
        Op::Load(_) | Op::Store(..) | Op::LoadElement | Op::StoreElement(_) | Op::SetShape(_) | Op::ToTagged => {
            input == 0
        }
        Op::Guard(..) | Op::Refine(..) | Op::Test(..) | Op::Branch(_) => true,
        _ => false,
    }
}

/// The cell behind guards and idle boxings.
fn origin(graph: &Graph, id: NodeId) -> NodeId {
    let id = graph.unguarded(id);
    if graph[id].op == Op::ToTagged { origin(graph, graph[id].inputs[0]) } else { id }
}

/// The allocations that do not plainly escape. In most graphs there are none, and no walk is needed.
fn candidates(graph: &Graph) -> Vec<NodeId> {
    let is_allocation = |id: NodeId| matches!(graph[id].op, Op::Allocate { .. });
    let (mut escapes, mut held) = (vec![false; graph.nodes.len()], Vec::new());
    for node in graph.scheduled().map(|id| &graph[id]) {
        for (index, &input) in node.inputs.iter().enumerate().filter(|&(index, _)| !only_looks_at(node.op, index)) {
            let (value, holder) = (origin(graph, input), origin(graph, node.inputs[0]));
            match node.op {
                Op::Store(..) | Op::StoreElement(_) if index > 0 && is_allocation(holder) => held.push((holder, value)),
                // A cold path may turn out to be one that a virtual object never takes.
                _ => escapes[value.index()] |= !graph[node.block].is_cold,
            }
        }
    }
    held.iter().rev().for_each(|&(holder, value)| escapes[value.index()] |= escapes[holder.index()]);
    graph.scheduled().filter(|&id| is_allocation(id) && !escapes[id.index()]).take(MAX_CANDIDATES).collect()
}

fn apply(graph: &mut Graph, walk: &Walk, findings: Findings) {
    let Findings { removed, loads, phis, states, decided } = findings;
    phis.into_iter().for_each(|phi| {
        let block = graph[phi].block;
        graph[block].phis.push(phi);
    });
    for (load, value) in loads {
        let node = &mut graph[load];
        node.op = if node.representation == Representation::Tagged { Op::ToTagged } else { Op::ToInt32(Accept::Smi) };
        node.inputs = [value][..].into();
    }
    graph.replace_uses(|id| removed.get(&id).copied().unwrap_or(id));
    for block in &mut graph.blocks {
        block.phis.retain(|id| !removed.contains_key(id));
        block.nodes.retain(|id| !removed.contains_key(id));
    }
    // A phi or a conversion is better off with the value from before it was boxed to be stored.
    for index in 0..graph.nodes.len() {
        if matches!(graph.nodes[index].op, Op::Phi | Op::ToInt32(_) | Op::ToFloat64(_) | Op::Truncate(_)) {
            graph.nodes[index].inputs =
                graph.nodes[index].inputs.iter().map(|&input| graph.before_boxing(input)).collect();
        }
    }

    let mut described = HashMap::new();
    for (holder, objects) in &states {
        let state = match *holder {
            StateHolder::Node(id) => graph[id].state,
            StateHolder::Loop(header) => graph[header].entry_state,
        };
        let state = state.map(|state| {
            *described.entry((state, Rc::as_ptr(objects))).or_insert_with(|| describe(graph, walk, state, objects))
        });
        match *holder {
            StateHolder::Node(id) => graph[id].state = state,
            StateHolder::Loop(header) => graph[header].entry_state = state,
        }
    }
    walk.virtuals().for_each(|id| graph[id].op = Op::Virtual);
    graph.decide_branches(&decided);
}

/// A state that also has the contents of the virtual objects that this one leads to.
fn describe(graph: &mut Graph, walk: &Walk, state: StateId, objects: &Objects) -> StateId {
    let (mut reached, mut contents) = (Vec::new(), Vec::new());
    let reach = |reached: &mut Vec<NodeId>, value| {
        reached.extend((walk.is_virtual(value) && !reached.contains(&value)).then_some(value))
    };
    graph.for_each_value(state, &mut |_, value| reach(&mut reached, value));
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        let (object, Op::Allocate { size, .. }) = (walk.object(objects, id), graph[id].op) else {
            unreachable!("it was allocated")
        };
        contents.push((Destination::Header(size as u16), graph.raw(object.header)));
        for field in &object.fields {
            let offset = field.offset as u16;
            contents.push((
                if field.is_integer { Destination::IntegerField(offset) } else { Destination::Field(offset) },
                field.value,
            ));
            reach(&mut reached, field.value);
        }
        next += 1;
    }
    if reached.is_empty() {
        return state;
    }
    let values = [&graph[state].values[..], &contents].concat();
    graph.states.push(FrameState { values, objects: reached, ..graph[state] });
    StateId(graph.states.len() as u32 - 1)
}
