//! Range analysis: the least and the greatest that an integer can be.

use camshaft_abi::cell::TypedKind;
use camshaft_masm::{Alu, Cond, Shift};

use crate::ir::{Graph, MinusZero, Node, NodeId, Op};

/// Both ends are included. They are wide enough for the exact result of any operation on two integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const ALL: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
    const NATURAL: Range = Range::new(0, i32::MAX as i64);

    pub const fn new(min: i64, max: i64) -> Range {
        Range { min, max }
    }

    pub fn union(self, other: Range) -> Range {
        Range::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Facts that contradict each other are met only in code that cannot run, and there the first is kept.
    pub fn intersection(self, other: Range) -> Range {
        Some(Range::new(self.min.max(other.min), self.max.min(other.max)))
            .filter(|both| both.min <= both.max)
            .unwrap_or(self)
    }

    fn fits(self) -> bool {
        Range::ALL.union(self) == Range::ALL
    }

    /// The exact result, however large.
    fn arithmetic(op: Alu, a: Range, b: Range) -> Range {
        let all_ones = || Range::new(0, ((a.max | b.max) as u64 + 1).next_power_of_two() as i64 - 1);
        match op {
            Alu::Add => Range::new(a.min + b.min, a.max + b.max),
            Alu::Sub => Range::new(a.min - b.max, a.max - b.min),
            Alu::Mul => {
                let corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
                corners
                    .into_iter()
                    .fold(Range::new(corners[0], corners[0]), |all, each| all.union(Range::new(each, each)))
            }
            Alu::And => [a, b]
                .iter()
                .filter(|each| each.min >= 0)
                .map(|each| each.max)
                .min()
                .map_or(Range::ALL, |max| Range::new(0, max)),
            Alu::Or | Alu::Xor if a.min >= 0 && b.min >= 0 => all_ones(),
            _ => Range::ALL,
        }
    }

    fn shifted(self, kind: Shift, count: Range) -> Range {
        let known = (count.min == count.max).then_some(count.min & 31);
        match (kind, known) {
            (Shift::Left, Some(count)) => Range::new(self.min << count, self.max << count),
            (Shift::RightUnsigned, Some(count @ 1..)) if self.min < 0 => Range::new(0, i64::from(u32::MAX) >> count),
            (Shift::RightUnsigned, _) if self.min < 0 => Range::ALL,
            (Shift::Right | Shift::RightUnsigned, Some(count)) => Range::new(self.min >> count, self.max >> count),
            (Shift::Right | Shift::RightUnsigned, None) => self.union(Range::new(0, 0)),
            _ => Range::ALL,
        }
    }

    /// The range of a node's result, given those of its inputs.
    pub fn of(node: &Node, input: impl Fn(NodeId) -> Range) -> Range {
        let operand = |index: usize| input(node.inputs[index]);
        let range = match node.op {
            Op::Int(op) => Range::arithmetic(op, operand(0), operand(1)),
            Op::Checked(op, _) => Range::ALL.intersection(Range::arithmetic(op, operand(0), operand(1))),
            Op::Shift(kind) => operand(0).shifted(kind, operand(1)),
            Op::Remainder => {
                let limit = operand(1).min.abs().max(operand(1).max.abs()) - 1;
                operand(0).union(Range::new(0, 0)).intersection(Range::new(-limit, limit))
            }
            Op::Pick(Cond::Gt) => Range::new(operand(0).min.max(operand(1).min), operand(0).max.max(operand(1).max)),
            Op::Pick(Cond::Lt) => Range::new(operand(0).min.min(operand(1).min), operand(0).max.min(operand(1).max)),
            Op::CountLeadingZeros => Range::new(0, 32),
            Op::ClampToByte => Range::new(0, 0xFF),
            Op::CodeUnit => Range::new(0, 0xFFFF),
            Op::LoadTyped(kind) | Op::LoadBytes(kind, _) => match kind {
                TypedKind::Uint8 | TypedKind::Uint8Clamped => Range::new(0, 0xFF),
                TypedKind::Uint16 => Range::new(0, 0xFFFF),
                TypedKind::Int8 => Range::new(-0x80, 0x7F),
                TypedKind::Int16 => Range::new(-0x8000, 0x7FFF),
                _ => Range::ALL,
            },
            // The fields that are loaded as integers are lengths, positions and ids.
            Op::Load(_) | Op::ArgumentCount => Range::NATURAL,
            _ => Range::ALL,
        };
        if range.fits() { range } else { Range::ALL }
    }

    /// What a value's own operations say of it, a few of them deep.
    pub fn local(graph: &Graph, id: NodeId) -> Range {
        fn within(graph: &Graph, id: NodeId, depth: u32) -> Range {
            let node = &graph[graph.unguarded(id)];
            match graph.as_int32(id) {
                Some(constant) => Range::new(constant.into(), constant.into()),
                None if depth == 0 || node.representation != camshaft_abi::deopt::Representation::Int32 => Range::ALL,
                None => Range::of(node, |input| within(graph, input, depth - 1)),
            }
        }
        within(graph, id, 2)
    }

    /// The answer to `self cond other`, if it is the same for all their values.
    pub fn decide(self, cond: Cond, other: Range) -> Option<bool> {
        let is_less = |a: Range, b: Range| (a.max < b.min || a.min >= b.max).then_some(a.max < b.min);
        match cond {
            Cond::Eq if self.max < other.min || self.min > other.max => Some(false),
            Cond::Eq => (self == other && self.min == self.max).then_some(true),
            Cond::Lt => is_less(self, other),
            Cond::Gt => is_less(other, self),
            Cond::Below | Cond::Above if self.min < 0 || other.min < 0 => None,
            Cond::Below => is_less(self, other),
            Cond::Above => is_less(other, self),
            Cond::Ne | Cond::Ge | Cond::Le | Cond::AboveEq | Cond::BelowEq => {
                self.decide(cond.negate(), other).map(|holds| !holds)
            }
        }
    }

    /// What a value must be for `value cond self` to hold.
    pub fn admitting(self, cond: Cond) -> Range {
        match cond {
            Cond::Eq => self,
            Cond::Lt => Range { max: self.max - 1, ..Range::ALL },
            Cond::Le => Range { max: self.max, ..Range::ALL },
            Cond::Gt => Range { min: self.min + 1, ..Range::ALL },
            Cond::Ge => Range { min: self.min, ..Range::ALL },
            Cond::Below if self.min >= 0 => Range::new(0, self.max - 1),
            Cond::BelowEq if self.min >= 0 => Range::new(0, self.max),
            _ => Range::ALL,
        }
    }
}

/// Drops the checks for overflow and minus zero that a node's operands rule out.
pub fn drop_checks(node: &mut Node, range_of: impl Fn(NodeId) -> Range) {
    let Op::Checked(op, minus_zero) = node.op else { return };
    let (a, b) = (range_of(node.inputs[0]), range_of(node.inputs[1]));
    let has_zero = |range: Range| range.min <= 0 && range.max >= 0;
    if minus_zero == MinusZero::Ignored || !((has_zero(a) && b.min < 0) || (has_zero(b) && a.min < 0)) {
        node.op = Op::Checked(op, MinusZero::Ignored);
        if Range::arithmetic(op, a, b).fits() {
            (node.op, node.state) = (Op::Int(op), None);
        }
    }
}

/// Which way a loop's phi moves, if it is an induction variable that only ever goes one way, and never wraps around.
pub fn direction(graph: &Graph, phi: NodeId) -> Option<std::cmp::Ordering> {
    /// The signs of the steps on the ways from the phi to `id`.
    fn steps(graph: &Graph, phi: NodeId, id: NodeId, depth: u32) -> Option<Range> {
        let (node, depth) = (&graph[graph.unguarded(id)], depth.checked_sub(1)?);
        match node.op {
            _ if graph.unguarded(id) == phi => Some(Range::new(0, 0)),
            Op::ToInt32(_) | Op::ToTagged => steps(graph, phi, node.inputs[0], depth),
            Op::Checked(op @ (Alu::Add | Alu::Sub), _) => {
                let step = Range::arithmetic(op, Range::new(0, 0), Range::local(graph, node.inputs[1]));
                Some(steps(graph, phi, node.inputs[0], depth)?.union(step))
            }
            Op::Phi if node.inputs.len() <= 3 && !graph[node.block].is_loop_header => node
                .inputs
                .iter()
                .try_fold(Range::new(0, 0), |all, &input| Some(all.union(steps(graph, phi, input, depth)?))),
            _ => None,
        }
    }
    let Range { min, max } = steps(graph, phi, graph[phi].inputs[1], 7)?;
    (min >= 0 || max <= 0).then(|| (min + max).cmp(&0))
}
