//! Removing the phis that merge only one value, and choosing a representation for each of the rest.

use camshaft_abi::deopt::Representation::{self, Boolean, Float64, Int32, Tagged};

use super::fold;
use crate::ir::{Accept, Graph, NodeId, Op, Type};

fn all_phis(graph: &Graph) -> Vec<NodeId> {
    graph.order.iter().flat_map(|&block| graph[block].phis.iter().copied()).collect()
}

pub fn remove_redundant(graph: &mut Graph) {
    let mut replacements: Vec<NodeId> = (0..graph.nodes.len() as u32).map(NodeId).collect();
    let resolve = |replacements: &[NodeId], mut id: NodeId| {
        while replacements[id.index()] != id {
            id = replacements[id.index()];
        }
        id
    };
    let (mut phis, mut count) = (all_phis(graph), usize::MAX);
    while phis.len() < std::mem::replace(&mut count, phis.len()) {
        phis.retain(|&phi| {
            let mut others =
                graph[phi].inputs.iter().map(|&input| resolve(&replacements, input)).filter(|&input| input != phi);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            only.map(|only| replacements[phi.index()] = only).is_none()
        });
    }
    graph.blocks.iter_mut().for_each(|block| block.phis.retain(|&phi| replacements[phi.index()] == phi));
    graph.replace_uses(|id| resolve(&replacements, id));
}

/// The type that each phi's uses check it for. A guess at a loop's entry is safe to make if they would have made it.
fn demanded_types(graph: &Graph, phis: &[NodeId]) -> Vec<Type> {
    let mut demands = vec![Type::ANY; graph.nodes.len()];
    for node in graph.scheduled().map(|id| &graph[id]) {
        if let Op::ToInt32(accept) | Op::ToFloat64(accept) | Op::Truncate(accept) = node.op {
            let demand = &mut demands[node.inputs[0].index()];
            *demand = *demand & accept.ty();
        }
    }
    for &phi in phis.iter().rev() {
        let demand = demands[phi.index()];
        graph[phi]
            .inputs
            .iter()
            .filter(|&&input| graph[input].op == Op::Phi)
            .for_each(|input| demands[input.index()] = demands[input.index()] & demand);
    }
    demands
}

fn representation_for(ty: Type) -> Representation {
    match ty {
        Type::SMI => Int32,
        Type::BOOLEAN => Boolean,
        _ if ty != Type::NONE && ty.is(Type::NUMBER) => Float64,
        _ => Tagged,
    }
}

/// Gives each phi the least type that admits its inputs. `entry` says what a loop's first value will have been checked for.
fn infer_types(graph: &mut Graph, phis: &[NodeId], entry: impl Fn(&Graph, NodeId) -> Type) {
    phis.iter().for_each(|&phi| graph[phi].ty = Type::NONE);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &phi in phis {
            let (inputs, checked) = (&graph[phi].inputs, entry(graph, phi));
            // An unboxed double of any type can be a fraction, and one that is boxed only as a Smi does not exist.
            let type_of = |input: NodeId| {
                graph[input].ty | if graph[input].representation == Float64 { Type::DOUBLE } else { Type::NONE }
            };
            let first =
                if type_of(inputs[0]).is(Type::NUMBER) { type_of(inputs[0]) } else { type_of(inputs[0]) & checked };
            let ty = inputs[1..].iter().fold(first | graph[phi].ty, |ty, &input| ty | type_of(input));
            changed |= std::mem::replace(&mut graph[phi].ty, ty) != ty;
        }
    }
}

/// A phi of numbers is unboxed. So is that of a loop whose first value is unknown, if a guard before the loop can be
/// expected to find a number.
pub fn choose_representations(graph: &mut Graph) {
    let phis = all_phis(graph);
    let mut guesses = demanded_types(graph, &phis);
    for &phi in &phis {
        let (first, guess) = (&graph[graph[phi].inputs[0]], &mut guesses[phi.index()]);
        *guess = graph.profiles.get(&graph[phi].inputs[0]).copied().unwrap_or(*guess);
        if graph[graph[phi].block].entry_state.is_none() || !guess.is(Type::NUMBER) || !first.ty.may_be(*guess) {
            *guess = Type::ANY;
        }
    }
    // A guess is dropped when the loop's other values make it pointless, which may in turn affect other loops.
    loop {
        infer_types(graph, &phis, |_, phi| guesses[phi.index()]);
        let is_pointless = |&&phi: &&NodeId| {
            guesses[phi.index()] != Type::ANY && !matches!(representation_for(graph[phi].ty), Int32 | Float64)
        };
        let pointless: Vec<NodeId> = phis.iter().filter(is_pointless).copied().collect();
        if pointless.is_empty() {
            break;
        }
        pointless.iter().for_each(|phi| guesses[phi.index()] = Type::ANY);
    }

    for &phi in &phis {
        // Merging booleans or numbers that are all boxed already, only to box the result again, gains nothing.
        let is_computed = |&input: &NodeId| {
            graph[input].op == Op::Phi || (graph[input].representation != Tagged && graph.bits(input).is_none())
        };
        let representation = representation_for(graph[phi].ty);
        graph[phi].representation = if representation == Int32
            || graph[phi].inputs.iter().any(is_computed)
            || guesses[phi.index()] != Type::ANY
        {
            representation
        } else {
            Tagged
        };
    }
    graph.has_settled_phis = true;
    phis.into_iter().for_each(|phi| convert_inputs(graph, phi));
}

fn convert_inputs(graph: &mut Graph, phi: NodeId) {
    let (block, wanted) = (graph[phi].block, graph[phi].representation);
    for index in 0..graph[phi].inputs.len() {
        let (input, predecessor) = (graph[phi].inputs[index], graph[block].predecessors[index]);
        if graph[input].representation == wanted {
            continue;
        }
        let op = match wanted {
            Int32 => Op::ToInt32(Accept::Smi),
            Float64 => Op::ToFloat64(Accept::Number),
            Boolean => Op::Test(crate::ir::Condition::Truthy, true),
            _ => Op::ToTagged,
        };
        let jump = graph[predecessor].nodes.pop();
        let mut node = graph.node(
            predecessor,
            op,
            &[input],
            graph[block].entry_state.filter(|_| index == 0 && matches!(wanted, Int32 | Float64)),
        );
        graph[phi].inputs[index] = fold(graph, &mut node).unwrap_or_else(|| graph.append(node));
        graph[predecessor].nodes.extend(jump);
    }
}
