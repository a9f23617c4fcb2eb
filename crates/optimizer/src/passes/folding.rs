//! Constant folding and algebraic simplification of one node. The builder and value numbering both apply it.

use camshaft_abi::deopt::Representation::{Boolean, Float64, Int32, Tagged};
use camshaft_abi::value::{self, exact_i32, wrap_to_i32};
use camshaft_masm::{Alu, FloatOp, Shift};

use super::ranges::{Range, drop_checks};
use crate::ir::{Accept, Barrier, BlockId, Condition, Graph, Node, NodeId, Op, Type};

/// Gives a node that can stand for this one, or else may improve it in place. Nodes that it needs are appended to the
/// node's block, which the node itself is not in yet.
pub fn fold(graph: &mut Graph, node: &mut Node) -> Option<NodeId> {
    let first = node.inputs.first().copied();
    match node.op {
        Op::ToTagged | Op::BoxDouble | Op::ToInt32(_) | Op::ToFloat64(_) | Op::Truncate(_) | Op::UnsignedToFloat64 => {
            conversion(graph, node)
        }
        Op::Int(_) | Op::Checked(..) | Op::Shift(_) => integer(graph, node),
        Op::Float(op) => {
            let [a, b] = [0, 1].map(|index| graph.bits(node.inputs[index]).map(f64::from_bits));
            // Dividing by a power of two is exactly multiplying by its inverse.
            if let (FloatOp::Div, None, Some(divisor)) =
                (op, a, b.filter(|b| b.is_normal() && b.recip().is_normal() && b.to_bits() << 12 == 0))
            {
                (node.op, node.inputs[1]) = (Op::Float(FloatOp::Mul), graph.float64(divisor.recip()));
            }
            let (a, b) = (a?, b?);
            Some(graph.float64(match op {
                FloatOp::Add => a + b,
                FloatOp::Sub => a - b,
                FloatOp::Mul => a * b,
                FloatOp::Div => a / b,
            }))
        }
        Op::HoleToUndefined => first.filter(|&value| !graph[value].ty.may_be(Type::HOLE)),
        Op::Flatten => first.filter(|&string| matches!(graph[string].op, Op::Flatten | Op::StringOfCodeUnit)),
        Op::Test(condition, sense) => {
            let (condition, sense) = restate(graph, node, condition, sense);
            node.op = Op::Test(condition, sense);
            if (condition, sense, graph[node.inputs[0]].representation) == (Condition::Truthy, true, Boolean) {
                return Some(node.inputs[0]);
            }
            decide(graph, condition, &node.inputs).map(|holds| graph.boolean(holds == sense))
        }
        Op::Guard(condition, sense, _) => first.filter(|_| decide(graph, condition, &node.inputs) == Some(sense)),
        Op::Branch(condition) => {
            let (condition, sense) = restate(graph, node, condition, true);
            node.op = Op::Branch(condition);
            if !sense {
                graph[node.block].successors.reverse();
            }
            None
        }
        Op::Store(access, _) if !graph[node.inputs[1]].ty.may_be(Type::CELL) => {
            node.op = Op::Store(access, Barrier::Elided);
            None
        }
        Op::StoreElement(_) if !graph[node.inputs[2]].ty.may_be(Type::CELL) => {
            node.op = Op::StoreElement(Barrier::Elided);
            None
        }
        _ => None,
    }
}

/// What was boxed, if `id` is only its boxing.
fn unboxed(graph: &Graph, id: NodeId) -> NodeId {
    let node = &graph[graph.unguarded(id)];
    if matches!(node.op, Op::ToTagged | Op::BoxDouble) { node.inputs[0] } else { id }
}

/// Asks the same question of simpler values.
fn restate(graph: &mut Graph, node: &mut Node, condition: Condition, sense: bool) -> (Condition, bool) {
    match condition {
        Condition::Truthy => {
            node.inputs[0] = unboxed(graph, node.inputs[0]);
            let tested = &graph[node.inputs[0]];
            match tested.op {
                // Asking again later is the same only if the answer cannot have changed.
                Op::Test(inner, inner_sense)
                    if !matches!(inner, Condition::Inherits | Condition::HasShape(_) | Condition::StrictlyEqual) =>
                {
                    node.inputs = tested.inputs.clone();
                    (inner, inner_sense == sense)
                }
                _ => (condition, sense),
            }
        }
        Condition::Int(cond) if graph.bits(node.inputs[0]).is_some() => {
            node.inputs.swap(0, 1);
            (Condition::Int(cond.swap()), sense)
        }
        Condition::Same | Condition::StrictlyEqual => {
            if graph.bits(node.inputs[0]).is_some() {
                node.inputs.swap(0, 1);
            }
            let [a, b] = [0, 1].map(|index| graph[node.inputs[index]].ty);
            let is_by_bits = a.is(Type::UNIQUE) || b.is(Type::UNIQUE) || (a | b).is(Type::SMI);
            (if is_by_bits { Condition::Same } else { condition }, sense)
        }
        _ => (condition, sense),
    }
}

/// A condition's answer, if it is the same on every run.
pub fn decide(graph: &Graph, condition: Condition, inputs: &[NodeId]) -> Option<bool> {
    let ty = graph[inputs[0]].ty;
    match condition {
        Condition::Int(cond) => Range::local(graph, inputs[0]).decide(cond, Range::local(graph, inputs[1])),
        Condition::Same => match graph.bits(inputs[0]).zip(graph.bits(inputs[1])) {
            Some((a, b)) => Some(a == b),
            None => (!ty.may_be(graph[inputs[1]].ty)).then_some(false),
        },
        Condition::Truthy => match graph.value(inputs[0]).filter(|&bits| !value::is_cell(bits)) {
            Some(bits) => {
                Some(value::as_number(bits).map_or(bits == value::TRUE, |number| number != 0.0 && !number.is_nan()))
            }
            None => ty.is(Type::OBJECT | Type::SYMBOL).then_some(true).or(ty.is(Type::NULLISH).then_some(false)),
        },
        _ => ty.decide(condition.as_type()?),
    }
}

fn integer(graph: &mut Graph, node: &mut Node) -> Option<NodeId> {
    let commutes = matches!(node.op, Op::Int(op) | Op::Checked(op, _) if op != Alu::Sub);
    if commutes && graph.bits(node.inputs[0]).is_some() {
        node.inputs.swap(0, 1);
    }
    let (left, b) = (node.inputs[0], graph.as_int32(node.inputs[1]));
    drop_checks(node, |input| Range::local(graph, input));
    let (a, b) = (graph.as_int32(left), b?);
    match node.op {
        Op::Int(Alu::Add | Alu::Sub | Alu::Or | Alu::Xor) | Op::Checked(Alu::Add | Alu::Sub, _) if b == 0 => {
            return Some(left);
        }
        Op::Shift(_) if b % 32 == 0 => return Some(left),
        Op::Int(Alu::And) if b == -1 => return Some(left),
        Op::Int(Alu::Mul) | Op::Checked(Alu::Mul, _) if b == 1 => return Some(left),
        _ => {}
    }
    let a = a?;
    let result = match node.op {
        Op::Int(Alu::Add) => a.wrapping_add(b),
        Op::Int(Alu::Sub) => a.wrapping_sub(b),
        Op::Int(Alu::Mul) => a.wrapping_mul(b),
        Op::Int(Alu::And) => a & b,
        Op::Int(Alu::Or) => a | b,
        Op::Int(Alu::Xor) => a ^ b,
        Op::Shift(Shift::Left) => a.wrapping_shl(b as u32),
        Op::Shift(Shift::Right) => a.wrapping_shr(b as u32),
        Op::Shift(Shift::RightUnsigned) => (a as u32).wrapping_shr(b as u32) as i32,
        Op::Checked(Alu::Add, _) => a.checked_add(b)?,
        Op::Checked(Alu::Sub, _) => a.checked_sub(b)?,
        Op::Checked(Alu::Mul, _) => exact_i32(f64::from(a) * f64::from(b))?,
        _ => return None,
    };
    Some(graph.int32(result))
}

fn conversion(graph: &mut Graph, node: &mut Node) -> Option<NodeId> {
    // A conversion that cannot leave relies on what the guards between it and the boxing have found.
    let inner = unboxed(graph, node.inputs[0]);
    let is_as_good = node.state.is_some() || graph[inner].ty.is(graph[node.inputs[0]].ty);
    let input = if node.op != Op::ToTagged && is_as_good { inner } else { node.inputs[0] };
    node.inputs[0] = input;
    node.ty = graph.node(node.block, node.op, &[input], None).ty;
    let (Node { op: source, ty, .. }, representation) = (&graph[input], graph.settled_representation(input)?);
    let (source, ty) = (*source, *ty);
    let source_input = || graph[input].inputs[0];
    if matches!(node.op, Op::Truncate(_)) && matches!(source, Op::Checked(Alu::Add | Alu::Sub, _)) {
        return Some(wrapped(graph, node.block, input, MAX_TERMS_LOG2));
    } else if representation == node.representation {
        return Some(input);
    }
    let number = graph.value(input).and_then(value::as_number);
    match (node.op, source, number) {
        (Op::ToTagged, Op::Constant(_), _) => return graph.value(input).map(|bits| graph.immediate(bits)),
        (Op::BoxDouble, _, Some(number)) => return Some(graph.immediate(value::box_double(number))),
        (Op::ToFloat64(_), _, Some(number)) => return Some(graph.float64(number)),
        (Op::Truncate(_), _, Some(number)) => return Some(graph.int32(wrap_to_i32(number))),
        (Op::UnsignedToFloat64, _, Some(number)) => return Some(graph.float64(f64::from(number as i32 as u32))),
        (Op::ToInt32(_), _, Some(number)) if exact_i32(number).is_some() => return Some(graph.int32(number as i32)),
        // Boxing what was just unboxed gives an equal value. It must also be boxed in a way that the node's type allows.
        (Op::ToTagged | Op::BoxDouble, Op::ToInt32(Accept::Smi) | Op::ToFloat64(_), _)
            if graph.settled_representation(source_input()) == Some(Tagged)
                && graph[source_input()].ty.is(node.ty & Type::NUMBER) =>
        {
            return Some(source_input());
        }
        (Op::ToInt32(_), Op::ToFloat64(_), _) if graph[source_input()].representation == Int32 => {
            return Some(source_input());
        }
        (Op::Truncate(_), ..) if representation == Float64 && is_exact_integer(graph, input, MAX_TERMS_LOG2) => {
            return Some(wrapped(graph, node.block, input, MAX_TERMS_LOG2 + 1));
        }
        _ => {}
    }
    let is_total = match node.op {
        Op::ToInt32(_) => representation != Float64 && ty.is(Type::SMI),
        Op::ToFloat64(accept) | Op::Truncate(accept) => ty.is(accept.ty()),
        _ => true,
    };
    if is_total {
        node.state = None;
    }
    None
}

/// A sum of this many integers of 32 bits, each perhaps times a small constant, is exact in a double.
const MAX_TERMS_LOG2: u32 = 6;
const MAX_FACTOR: u32 = 1 << 14;

/// Whether a double is computed from integers without rounding, so that its low 32 bits can be had by wrapping.
fn is_exact_integer(graph: &Graph, id: NodeId, depth: u32) -> bool {
    let node = &graph[id];
    match node.op {
        Op::Constant(bits) => f64::from_bits(bits).fract() == 0.0 && f64::from_bits(bits).abs() <= f64::from(u32::MAX),
        Op::UnsignedToFloat64 => true,
        Op::ToFloat64(_) => graph[node.inputs[0]].representation == Int32,
        Op::Float(FloatOp::Add | FloatOp::Sub) => {
            depth > 0 && node.inputs.iter().all(|&input| is_exact_integer(graph, input, depth - 1))
        }
        Op::Float(FloatOp::Mul) => {
            let is_small =
                |&input: &NodeId| graph.as_int32(input).is_some_and(|factor| factor.unsigned_abs() <= MAX_FACTOR);
            let is_leaf =
                |&input: &NodeId| !matches!(graph[input].op, Op::Float(_)) && is_exact_integer(graph, input, 0);
            node.inputs.iter().any(is_small) && node.inputs.iter().all(is_leaf)
        }
        _ => false,
    }
}

/// The low 32 bits of an exact integer, computed without overflow checks. The original dies if nothing else needs it.
fn wrapped(graph: &mut Graph, block: BlockId, id: NodeId, depth: u32) -> NodeId {
    let Node { op, inputs, representation, .. } = graph[id].clone();
    let op = match op {
        Op::Constant(bits) if representation == Float64 => return graph.int32(wrap_to_i32(f64::from_bits(bits))),
        Op::Float(FloatOp::Add) => Alu::Add,
        Op::Float(FloatOp::Sub) => Alu::Sub,
        Op::Float(FloatOp::Mul) => Alu::Mul,
        Op::Checked(op @ (Alu::Add | Alu::Sub), _) if depth > 0 => op,
        Op::ToFloat64(_) | Op::UnsignedToFloat64 => return wrapped(graph, block, inputs[0], depth),
        _ => {
            graph.observe(id);
            return id;
        }
    };
    let operands = [inputs[0], inputs[1]].map(|input| wrapped(graph, block, input, depth.saturating_sub(1)));
    let mut node = graph.node(block, Op::Int(op), &operands, None);
    fold(graph, &mut node).unwrap_or_else(|| graph.append(node))
}
