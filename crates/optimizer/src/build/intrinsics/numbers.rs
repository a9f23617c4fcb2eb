//! `Math`, and the questions about numbers.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::Intrinsic;
use camshaft_abi::deopt::Representation;
use camshaft_bytecode::TypeName;
use camshaft_masm::{Alu, Cond, FloatCond, FloatOp, FloatUnary};

use crate::build::{Builder, Step};
use crate::ir::{Accept, Condition, MinusZero, NodeId, Op, Type};

impl Builder<'_> {
    pub(super) fn on_numbers(&mut self, intrinsic: Intrinsic, arguments: &[NodeId]) -> Option<Step<NodeId>> {
        use Intrinsic::*;
        Some(Some(match (intrinsic, arguments) {
            (MathFloor | MathCeil | MathTrunc | MathRound, &[x]) if self.is_integer(x) => x,
            (MathFloor, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Floor), arguments),
            (MathCeil, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Ceil), arguments),
            (MathTrunc, [_]) => self.on_doubles(Op::FloatUnary(FloatUnary::Trunc), arguments),
            (MathRound, [_]) => self.on_doubles(Op::Round, arguments),
            (MathAbs, &[x]) if self.is_integer(x) => {
                let operands = [self.graph.int32(0), self.smi(x)];
                let negated = self.checked(Op::Checked(Alu::Sub, MinusZero::Ignored), &operands);
                self.graph.observe(negated);
                self.add(Op::Pick(Cond::Gt), &[operands[1], negated])
            }
            (MathMin | MathMax, &[a, b, ref rest @ ..]) if !rest.is_empty() => {
                let first = self.on_numbers(intrinsic, &[a, b])??;
                return self.on_numbers(intrinsic, &[&[first], rest].concat());
            }
            (MathSign, &[x]) if self.is_integer(x) => {
                let (x, [least, greatest]) = (self.smi(x), [-1, 1].map(|bound| self.graph.int32(bound)));
                let at_least = self.add(Op::Pick(Cond::Gt), &[x, least]);
                self.add(Op::Pick(Cond::Lt), &[at_least, greatest])
            }
            (IsNaN, &[x]) => self.is_nan(x),
            (NumberIsNaN | NumberIsInteger, &[x]) => {
                let (value, is_number) = (self.tagged(x), Condition::TypeOf(TypeName::Number));
                let ask = |builder: &mut Self| {
                    let number = builder.refine(is_number, value);
                    Some(if intrinsic == NumberIsNaN {
                        builder.is_nan(number)
                    } else {
                        builder.has_no_fraction(number)
                    })
                };
                return Some(self.choose(is_number, &[value], ask, |builder| Some(builder.graph.boolean(false))));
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
        }))
    }

    fn is_nan(&mut self, value: NodeId) -> NodeId {
        let double = self.float(value, Accept::NumberOrOddball);
        self.add(Op::Test(Condition::Float(FloatCond::Unordered), true), &[double, double])
    }

    /// What is left of an infinity is NaN, so that has a fraction too.
    fn has_no_fraction(&mut self, number: NodeId) -> NodeId {
        if self.is_integer(number) {
            return self.graph.boolean(true);
        }
        let double = self.float(number, Accept::Number);
        let whole = self.add(Op::FloatUnary(FloatUnary::Trunc), &[double]);
        let operands = [self.add(Op::Float(FloatOp::Sub), &[double, whole]), self.graph.float64(0.0)];
        self.add(Op::Test(Condition::Float(FloatCond::Eq), true), &operands)
    }

    fn is_integer(&self, value: NodeId) -> bool {
        self.graph[value].ty.is(Type::SMI) && self.graph[value].representation != Representation::Float64
    }

    /// A built-in boxes an integer as a Smi, so its result's type admits that.
    fn on_doubles(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let doubles: Vec<NodeId> = arguments.iter().map(|&value| self.float(value, Accept::Number)).collect();
        self.typed(op, &doubles, Type::NUMBER)
    }
}
