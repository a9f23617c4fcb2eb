//! The built-ins that become IR. If a guard here fails, the site calls the built-in from then on.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{ElementsKind, Intrinsic, ShapeId};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::layout::{array, store};
use camshaft_abi::value::{FieldType, HOLE};
use camshaft_bytecode::TypeName;
use camshaft_masm::{Alu, Cond, FloatUnary};

use super::control::Join;
use super::elements::element_type;
use super::{Builder, Step};
use crate::ir::{Accept, Barrier, Condition, MinusZero, NodeId, Op, Region, Type};

impl Builder<'_> {
    /// The outer `None` leaves the call as a call.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        frequency: f32,
    ) -> Option<Step<NodeId>> {
        use Intrinsic::*;
        let result = match (intrinsic, arguments) {
            (FunctionCall, _) => return Some(self.call_indirectly(receiver, arguments, frequency)),
            (ArrayPush, &[value]) => return self.push(callee, receiver, value),
            (ArrayPop, []) => return self.pop(callee, receiver),
            (StringCharCodeAt | StringCharAt, &[index]) => {
                return Some(self.character_at(receiver, index, intrinsic == StringCharAt));
            }
            (StringFromCharCode, &[unit]) => {
                let operands = [self.truncated(unit, Accept::Number), self.graph.int32(0xFFFF)];
                let unit = self.add(Op::Int(Alu::And), &operands);
                self.add(Op::StringOfCodeUnit, &[unit])
            }
            (MathFloor | MathCeil | MathTrunc | MathRound, &[x]) if self.is_integer(x) => x,
            (MathFloor, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Floor), arguments),
            (MathCeil, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Ceil), arguments),
            (MathTrunc, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Trunc), arguments),
            (MathRound, [_]) => self.on_doubles(Op::Round, arguments),
            (MathAbs, &[x]) if self.is_integer(x) => {
                let operands = [self.graph.int32(0), self.smi(x)];
                let negated = self.checked(Op::Checked(Alu::Sub, MinusZero::Ignored), &operands);
                self.add(Op::Pick(Cond::Gt), &[operands[1], negated])
            }
            (MathMin | MathMax, &[a, b]) if self.is_integer(a) && self.is_integer(b) => {
                let operands = [self.smi(a), self.smi(b)];
                self.add(Op::Pick(if intrinsic == MathMin { Cond::Lt } else { Cond::Gt }), &operands)
            }
            (MathImul, &[a, b]) => {
                let operands = [a, b].map(|value| self.truncated(value, Accept::Number));
                self.add(Op::Int(Alu::Mul), &operands)
            }
            (MathClz32, &[x]) => {
                let integer = self.truncated(x, Accept::Number);
                self.add(Op::CountLeadingZeros, &[integer])
            }
            (MathAbs, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Abs), arguments),
            (MathSqrt, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Sqrt), arguments),
            (MathFround, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::RoundToF32), arguments),
            (MathMin, [_, _]) => self.on_doubles(Op::Least, arguments),
            (MathMax, [_, _]) => self.on_doubles(Op::Greatest, arguments),
            (MathPow, [_, _]) => self.on_doubles(Op::Math(RuntimeCall::Power), arguments),
            (MathSin, [_]) => self.on_doubles(Op::Math(RuntimeCall::Sin), arguments),
            (MathCos, [_]) => self.on_doubles(Op::Math(RuntimeCall::Cos), arguments),
            (MathExp, [_]) => self.on_doubles(Op::Math(RuntimeCall::Exp), arguments),
            (MathLog, [_]) => self.on_doubles(Op::Math(RuntimeCall::Log), arguments),
            _ => return Option::None,
        };
        Some(Some(result))
    }

    fn is_integer(&self, value: NodeId) -> bool {
        self.graph[value].ty.is(Type::SMI) && self.graph[value].representation != Representation::Float64
    }

    /// A built-in boxes an integer as a Smi, so its result's type admits that.
    fn on_doubles(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let doubles: Vec<NodeId> = arguments.iter().map(|&value| self.float(value, Accept::Number)).collect();
        self.typed(op, &doubles, Type::NUMBER)
    }

    fn character_at(&mut self, receiver: NodeId, index: NodeId, as_string: bool) -> Step<NodeId> {
        let (string, position) = (self.string(receiver), self.convert(Op::ToInt32(Accept::Number), index));
        let (operands, in_bounds) = ([position, self.string_length(string)], Condition::Int(Cond::Below));
        let read = |builder: &mut Self, position| {
            let unit = builder.code_unit(string, position);
            Some(if as_string { builder.add(Op::StringOfCodeUnit, &[unit]) } else { unit })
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
            Some(if as_string {
                builder.constant(builder.snapshot.empty_string)
            } else {
                builder.constant(camshaft_abi::value::box_number(f64::NAN))
            })
        })
    }

    /// The dense array shapes that the receiver has had, grouped by what they hold, widest first.
    fn array_shapes(&mut self, receiver: NodeId) -> Option<Vec<(ElementsKind, Vec<ShapeId>)>> {
        let mut groups: Vec<(ElementsKind, Vec<ShapeId>)> = Vec::new();
        for &id in self.receiver_shapes.get(&receiver)? {
            let Some(shape) = self.snapshot.shapes.get(&id) else { continue };
            let (ElementsKind::Dense { contents, .. }, Some(assumptions)) =
                (shape.elements, &shape.inherits_no_elements)
            else {
                continue;
            };
            self.graph.assumptions.extend(assumptions);
            match groups
                .iter_mut()
                .find(|(kind, _)| matches!(*kind, ElementsKind::Dense { contents: other, .. } if other == contents))
            {
                Some((kind, ids)) => {
                    *kind = kind.widened(contents, shape.elements != *kind);
                    ids.push(id);
                }
                None => groups.push((shape.elements, vec![id])),
            }
        }
        groups.sort_by_key(|(kind, _)| {
            if let ElementsKind::Dense { contents, .. } = *kind { Some(std::cmp::Reverse(contents)) } else { None }
        });
        (!groups.is_empty()).then_some(groups)
    }

    /// Has `fast` handle the arrays that it can, for which it ends at the join, and calls the built-in for the rest.
    fn on_arrays(
        &mut self,
        callee: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
        fast: impl Fn(&mut Self, NodeId, ElementsKind, &mut Join) -> Step,
    ) -> Option<Step<NodeId>> {
        let (groups, mut join, mut missed) = (self.array_shapes(receiver)?, Join::default(), Join::default());
        let cell = self.tagged(receiver);
        let cell = self.guard(Condition::Cell, &[cell], Reason::NotACell);
        let rest = groups.into_iter().try_for_each(|(kind, ids)| {
            let has_shape = Condition::HasShape(self.shape_set(ids));
            self.branch(has_shape, true, &[cell], |builder| {
                let array = builder.refine(has_shape, cell);
                let declined = fast(builder, array, kind, &mut join);
                builder.reach(&mut missed, declined.map(|()| cell));
            })
        });
        let last = self.join(missed, rest.map(|()| cell)).map(|_| {
            self.mark_cold();
            self.call_opaquely(callee, cell, arguments)
        });
        Some(self.join(join, last))
    }

    fn push(&mut self, callee: NodeId, receiver: NodeId, value: NodeId) -> Option<Step<NodeId>> {
        self.on_arrays(callee, receiver, &[value], |builder, array, kind, join| {
            let mut append = |builder: &mut Self, value: NodeId| {
                let (value, length, one) =
                    (builder.as_element(value, kind), builder.array_length(array), builder.graph.int32(1));
                let (elements, longer) = (
                    builder.checked(Op::ReserveElements, &[array, length]),
                    builder.add(Op::Int(Alu::Add), &[length, one]),
                );
                builder.store(array, array::LENGTH, Region::LENGTHS, longer);
                builder.add(Op::StoreElement(Barrier::Needed), &[elements, length, value]);
                builder.reach(join, Some(longer));
            };
            let fits = match kind {
                ElementsKind::Dense { contents: FieldType::Smi, .. } => Condition::Smi,
                ElementsKind::Dense { contents: FieldType::Number, .. } => Condition::TypeOf(TypeName::Number),
                _ => {
                    append(builder, value);
                    return None;
                }
            };
            let boxed = builder.tagged(value);
            builder.branch(fits, true, &[boxed], |builder| {
                let fitting = builder.refine(fits, boxed);
                append(builder, fitting);
            })
        })
    }

    fn pop(&mut self, callee: NodeId, receiver: NodeId) -> Option<Step<NodeId>> {
        self.on_arrays(callee, receiver, &[], |builder, array, kind, join| {
            let (length, zero, one) = (builder.array_length(array), builder.graph.int32(0), builder.graph.int32(1));
            builder.branch(Condition::Int(Cond::Gt), true, &[length, zero], |builder| {
                let length = builder.add(Op::Refine(Condition::Int(Cond::Gt), true), &[length]);
                let (elements, last) = (builder.array_elements(array), builder.add(Op::Int(Alu::Sub), &[length, one]));
                let elements = builder.guard_that(
                    Condition::HasFlags(store::COPY_ON_WRITE),
                    false,
                    &[elements],
                    Reason::CopyOnWrite,
                );
                let (value, hole) =
                    (builder.typed(Op::LoadElement, &[elements, last], element_type(kind)), builder.constant(HOLE));
                builder.add(Op::StoreElement(Barrier::Elided), &[elements, last, hole]);
                builder.store(array, array::LENGTH, Region::LENGTHS, last);
                let value = builder.add(Op::HoleToUndefined, &[value]);
                builder.reach(join, Some(value));
            })
        })
    }
}
