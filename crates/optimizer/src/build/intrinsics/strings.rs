//! The methods of strings.

use camshaft_abi::cell::Intrinsic;
use camshaft_abi::deopt::Reason;
use camshaft_abi::value::box_number;
use camshaft_masm::{Alu, Cond};

use crate::build::{Builder, Step};
use crate::ir::{Accept, Condition, NodeId, Op};

impl Builder<'_> {
    pub(super) fn string_of_code(&mut self, unit: NodeId) -> NodeId {
        let operands = [self.truncated(unit, Accept::Number), self.graph.int32(0xFFFF)];
        let unit = self.add(Op::Int(Alu::And), &operands);
        self.add(Op::StringOfCodeUnit, &[unit])
    }

    pub(super) fn character_at(&mut self, receiver: NodeId, index: NodeId, method: Intrinsic) -> Step<NodeId> {
        let (string, position) = (self.string(receiver), self.convert(Op::ToInt32(Accept::Number), index));
        let (operands, in_bounds) = ([position, self.string_length(string)], Condition::Int(Cond::Below));
        let read = |builder: &mut Self, position| {
            let unit = builder.code_unit(string, position);
            Some(match method {
                Intrinsic::StringCharAt => builder.add(Op::StringOfCodeUnit, &[unit]),
                Intrinsic::StringCodePointAt => {
                    let first_surrogate = builder.graph.int32(0xD800);
                    builder.guard(Condition::Int(Cond::Lt), &[unit, first_surrogate], Reason::WrongValue)
                }
                _ => unit,
            })
        };
        if !self.frame.function.overran.contains(&self.frame.instruction.offset) {
            let position = self.guard(in_bounds, &operands, Reason::OutOfBounds);
            return read(self, position);
        }
        // Scanners commonly read one past the end, which should not cost them the fast path for the rest.
        let inside = |builder: &mut Self| {
            let position = builder.add(Op::Refine(in_bounds, true), &[position]);
            read(builder, position)
        };
        self.choose(in_bounds, &operands, inside, |builder| {
            Some(match method {
                Intrinsic::StringCharAt => builder.constant(builder.snapshot.empty_string),
                Intrinsic::StringCodePointAt => builder.undefined(),
                _ => builder.constant(box_number(f64::NAN)),
            })
        })
    }
}
