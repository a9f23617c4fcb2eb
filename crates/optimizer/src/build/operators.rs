//! Arithmetic and comparisons, in the representation that their feedback allows.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::feedback::Seen;
use camshaft_bytecode::{BinaryOp, CompareOp, OperandKind, TypeName, UnaryOp};
use camshaft_handlers::Assembler;
use camshaft_masm::{Alu, Cond, FloatOp, FloatUnary, Shift};

use super::{Builder, Step};
use crate::ir::{Accept, Call, Condition, MinusZero, NodeId, Op, Type};
use crate::snapshot::Feedback;

/// What operands have been, if they were all such that converting them to numbers has no effect.
fn accepted(seen: Seen) -> Option<Accept> {
    let levels = [
        (Seen::SMI.or(Seen::OVERFLOW), Accept::Smi),
        (Seen::NUMBER, Accept::Number),
        (Seen::NUMBER_OR_ODDBALL, Accept::NumberOrOddball),
    ];
    levels.into_iter().find(|&(level, _)| seen.within(level)).map(|(_, accept)| accept)
}

impl Builder<'_> {
    fn right_operand(&mut self) -> NodeId {
        let instruction = self.frame.instruction;
        match instruction.opcode {
            opcode if opcode.position_of(OperandKind::Smi, 0).is_some() => self.graph.int32(instruction.smi()),
            opcode if opcode.position_of(OperandKind::Constant, 0).is_some() => self.constant_operand(),
            _ => self.input(1),
        }
    }

    /// A value that is known to be a double needs no check that it is a Smi, which it might fail.
    fn widened(&self, accept: Accept, value: NodeId) -> Accept {
        let is_double = self.graph[value].representation == Representation::Float64;
        if accept == Accept::Smi && is_double { Accept::Number } else { accept }
    }

    pub(super) fn float(&mut self, value: NodeId, accept: Accept) -> NodeId {
        match self.widened(accept, value) {
            Accept::Smi => {
                let integer = self.smi(value);
                self.convert(Op::ToFloat64(Accept::Number), integer)
            }
            accept => self.convert(Op::ToFloat64(accept), value),
        }
    }

    pub(super) fn truncated(&mut self, value: NodeId, accept: Accept) -> NodeId {
        match self.widened(accept, value) {
            Accept::Smi => {
                let integer = self.smi(value);
                self.convert(Op::Truncate(Accept::Number), integer)
            }
            accept => self.convert(Op::Truncate(accept), value),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp) -> Step<NodeId> {
        let (seen, operands) = (self.seen()?, [self.input(0), self.right_operand()]);
        if let Some(accept) = accepted(seen) {
            return Some(self.arithmetic(op, operands, seen, accept));
        }
        let is_concatenation =
            op == BinaryOp::Add && operands.iter().any(|&operand| self.graph[operand].ty.is(Type::STRING));
        if (op == BinaryOp::Add && seen == Seen::STRING)
            || (is_concatenation && seen.within(Seen::STRING.or(Seen::NUMBER)))
        {
            let strings = [self.string_or_number(operands[0], seen)?, self.string_or_number(operands[1], seen)?];
            return Some(self.completing_call(Call::Runtime(RuntimeCall::ConcatStrings), &strings, Type::STRING));
        }
        Some(self.slow_path_giving(match op {
            _ if is_concatenation => Type::STRING,
            BinaryOp::Add => Type::NUMBER | Type::BIGINT | Type::STRING,
            _ => Type::NUMBER | Type::BIGINT,
        }))
    }

    /// A string, or if the site has met numbers the text of one.
    fn string_or_number(&mut self, value: NodeId, seen: Seen) -> Step<NodeId> {
        let (value, is_number) = (self.tagged(value), Condition::TypeOf(TypeName::Number));
        if seen == Seen::STRING {
            return Some(self.string(value));
        }
        let text = |builder: &mut Self| {
            let number = builder.refine(is_number, value);
            Some(builder.leaf(RuntimeCall::NumberToString, &[number], Type::STRING))
        };
        self.choose(is_number, &[value], text, |builder| Some(builder.string(value)))
    }

    pub(super) fn string(&mut self, value: NodeId) -> NodeId {
        let value = self.tagged(value);
        self.guard(Condition::TypeOf(TypeName::String), &[value], Reason::NotAString)
    }

    fn arithmetic(&mut self, op: BinaryOp, operands: [NodeId; 2], seen: Seen, accept: Accept) -> NodeId {
        if op.is_bitwise() {
            return self.bitwise(op, operands, seen, accept);
        } else if seen == Seen::SMI && op != BinaryOp::Exp {
            let integers = operands.map(|operand| self.smi(operand));
            let op = match op {
                BinaryOp::Add => Op::Checked(Alu::Add, MinusZero::Ignored),
                BinaryOp::Sub => Op::Checked(Alu::Sub, MinusZero::Ignored),
                BinaryOp::Mul => Op::Checked(Alu::Mul, MinusZero::Checked),
                BinaryOp::Div => Op::Divide,
                _ => Op::Remainder,
            };
            return self.checked(op, &integers);
        }
        let doubles = operands.map(|operand| self.float(operand, accept));
        let op = match op {
            BinaryOp::Add => FloatOp::Add,
            BinaryOp::Sub => FloatOp::Sub,
            BinaryOp::Mul => FloatOp::Mul,
            BinaryOp::Div => FloatOp::Div,
            BinaryOp::Mod => return self.add(Op::Math(RuntimeCall::Modulo), &doubles),
            _ => return self.add(Op::Math(RuntimeCall::Power), &doubles),
        };
        self.typed(Op::Float(op), &doubles, if seen.any_of(Seen::DOUBLE) { Type::DOUBLE } else { Type::NUMBER })
    }

    fn bitwise(&mut self, op: BinaryOp, operands: [NodeId; 2], seen: Seen, accept: Accept) -> NodeId {
        let integers = operands.map(|operand| self.truncated(operand, accept));
        let result = self.add(
            match op {
                BinaryOp::BitAnd => Op::Int(Alu::And),
                BinaryOp::BitOr => Op::Int(Alu::Or),
                BinaryOp::BitXor => Op::Int(Alu::Xor),
                BinaryOp::ShiftLeft => Op::Shift(Shift::Left),
                BinaryOp::ShiftRight => Op::Shift(Shift::Right),
                _ => Op::Shift(Shift::RightUnsigned),
            },
            &integers,
        );
        if op == BinaryOp::ShiftRightUnsigned { self.unsigned(result, seen.any_of(Seen::OVERFLOW)) } else { result }
    }

    /// The number whose bits are an integer's, read without sign.
    pub(super) fn unsigned(&mut self, bits: NodeId, has_been_large: bool) -> NodeId {
        let operands = [bits, self.graph.int32(0)];
        if has_been_large && self.decide(Condition::Int(Cond::Ge), &operands) != Some(true) {
            self.add(Op::UnsignedToFloat64, &[bits])
        } else {
            self.guard(Condition::Int(Cond::Ge), &operands, Reason::LostPrecision)
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp) -> Step<NodeId> {
        let (seen, operand) = (self.seen()?, self.input(0));
        let Some(accept) = accepted(seen) else {
            return Some(self.slow_path_giving(if op == UnaryOp::ToNumber {
                Type::NUMBER
            } else {
                Type::NUMBER | Type::BIGINT
            }));
        };
        let (op, constant) = match op {
            UnaryOp::Increment => (BinaryOp::Add, 1),
            UnaryOp::Decrement => (BinaryOp::Sub, 1),
            UnaryOp::BitNot => (BinaryOp::BitXor, -1),
            UnaryOp::Negate if seen == Seen::SMI => (BinaryOp::Mul, -1),
            UnaryOp::Negate => {
                let double = self.float(operand, accept);
                return Some(self.typed(
                    Op::FloatUnary(FloatUnary::Neg),
                    &[double],
                    if accept == Accept::Smi { Type::NUMBER } else { Type::DOUBLE },
                ));
            }
            _ => {
                return Some(if self.widened(accept, operand) == Accept::Smi {
                    self.smi(operand)
                } else {
                    self.float(operand, accept)
                });
            }
        };
        let constant = self.graph.int32(constant);
        Some(self.arithmetic(op, [operand, constant], seen, accept))
    }

    pub(super) fn compare(&mut self, op: CompareOp, sense: bool) -> Step<Option<NodeId>> {
        let (condition, sense, operands) = match self.comparison(op)? {
            Some((condition, operands)) => (condition, sense, operands.to_vec()),
            None => (Condition::Truthy, true, vec![self.slow_path_giving(Type::BOOLEAN)]),
        };
        match self.frame.instruction.target() {
            Some(_) => self.jump_if(condition, sense, &operands).map(|()| None),
            None => Some(Some(self.add(Op::Test(condition, sense), &operands))),
        }
    }

    /// A condition that gives a comparison's result, unless only the slow path can.
    fn comparison(&mut self, op: CompareOp) -> Step<Option<(Condition, [NodeId; 2])>> {
        let (operands, (integer, float)) = ([self.input(0), self.right_operand()], Assembler::conditions(op, true));
        let is_equality = matches!(op, CompareOp::Equal | CompareOp::StrictEqual);
        if operands.iter().all(|&operand| self.graph[operand].ty.is(Type::SMI)) {
            return Some(Some((Condition::Int(integer), operands.map(|operand| self.smi(operand)))));
        }
        let seen = self.seen()?;
        Some(Some(match accepted(seen).filter(|&accept| !is_equality || accept != Accept::NumberOrOddball) {
            Some(Accept::Smi) if operands.iter().all(|&operand| self.widened(Accept::Smi, operand) == Accept::Smi) => {
                (Condition::Int(integer), operands.map(|operand| self.smi(operand)))
            }
            Some(accept) => self.compare_doubles(operands, accept, float, integer),
            None if !is_equality && seen == Seen::STRING => {
                let strings = operands.map(|operand| self.string(operand));
                let order = self.leaf(RuntimeCall::CompareStrings, &strings, Type::SMI);
                (Condition::Int(integer), [self.smi(order), self.graph.int32(0)])
            }
            None if !is_equality => return Some(None),
            None if seen == Seen::STRING => (Condition::StrictlyEqual, operands.map(|operand| self.string(operand))),
            None => {
                let [a, b] = operands.map(|operand| self.tagged(operand));
                match (op, seen) {
                    (CompareOp::StrictEqual, Seen::OBJECT) => {
                        (Condition::Same, [self.guard(Condition::Object, &[a], Reason::NotAnObject), b])
                    }
                    (CompareOp::StrictEqual, _) => (Condition::StrictlyEqual, [a, b]),
                    (_, Seen::OBJECT) => (
                        Condition::Same,
                        [a, b].map(|value| self.guard(Condition::Object, &[value], Reason::NotAnObject)),
                    ),
                    (_, Seen::BOOLEAN) => (
                        Condition::Same,
                        [a, b].map(|value| {
                            self.guard(Condition::TypeOf(TypeName::Boolean), &[value], Reason::WrongValue)
                        }),
                    ),
                    _ if seen.within(Seen::OBJECT.or(Seen::NULLISH)) => {
                        (Condition::Same, [self.object_or_null(a)?, self.object_or_null(b)?])
                    }
                    _ => return Some(None),
                }
            }
        }))
    }

    /// Two unsigned integers are compared as such, without becoming doubles.
    fn compare_doubles(
        &mut self,
        operands: [NodeId; 2],
        accept: Accept,
        float: camshaft_masm::FloatCond,
        signed: Cond,
    ) -> (Condition, [NodeId; 2]) {
        let unsigned_bits = |builder: &mut Self, operand: NodeId| match builder.graph[operand].op {
            Op::UnsignedToFloat64 => Some(builder.graph[operand].inputs[0]),
            Op::Guard(Condition::Int(Cond::Ge), true, Reason::LostPrecision) => Some(operand),
            _ => builder
                .graph
                .as_int32(operand)
                .filter(|&constant| constant >= 0)
                .map(|constant| builder.graph.int32(constant)),
        };
        let [Some(a), Some(b)] = operands.map(|operand| unsigned_bits(self, operand)) else {
            return (Condition::Float(float), operands.map(|operand| self.float(operand, accept)));
        };
        // Flipping the top bits makes the order a signed one: later passes take unsigned conditions for bounds checks.
        let top_bit = self.graph.int32(i32::MIN);
        (Condition::Int(signed), [a, b].map(|bits| self.add(Op::Int(Alu::Xor), &[bits, top_bit])))
    }

    /// An object as it is, or `null` for either nullish value.
    fn object_or_null(&mut self, value: NodeId) -> Step<NodeId> {
        let null = |builder: &mut Self| Some(builder.constant(camshaft_abi::value::NULL));
        self.choose(Condition::Nullish, &[value], null, |builder| {
            Some(builder.guard(Condition::Object, &[value], Reason::NotAnObject))
        })
    }

    pub(super) fn instance_of(&mut self) -> Step<NodeId> {
        let Some(&Feedback::InstanceOf(Some((constructor, prototype, holds)))) = self.feedback()? else {
            return Some(self.slow_path_giving(Type::BOOLEAN));
        };
        self.assume(holds);
        self.guard_is(self.input(1), constructor, Reason::WrongValue);
        let (value, prototype) = (self.tagged_input(0), self.constant(prototype));
        if let Some(shape) = self
            .likely_shape(value)
            .filter(|shape| self.snapshot.shapes[shape].prototype == self.graph.value(prototype))
        {
            self.guard_shapes(value, [shape]);
            return Some(self.graph.boolean(true));
        }
        Some(self.checked(Op::Test(Condition::Inherits, true), &[value, prototype]))
    }
}
