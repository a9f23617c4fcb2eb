//! The code for conversions between representations, and for arithmetic.

use camshaft_abi::calls::Stub;
use camshaft_abi::deopt::Reason;
use camshaft_abi::deopt::Representation::{Boolean, Float64, Int32};
use camshaft_abi::value::{NULL, TRUE, UNDEFINED};
use camshaft_handlers::Assembler;
use camshaft_masm::regs::{FLOAT_ARGS, FLOAT_SCRATCH, SCRATCH};
use camshaft_masm::{Alu, Cond, FloatCond, FloatOp, FloatUnary, Fpr, Gpr, Label, Src, Test, W32, W64};

use super::emitter::{Emitter, Place};
use crate::ir::{Accept, MinusZero, Op, Type};

/// Converts an oddball to a number, or goes to `other`.
fn oddball_to_double(asm: &mut Assembler, dst: Fpr, value: Gpr, other: Label, done: Label) {
    for (bits, number) in [(UNDEFINED, f64::NAN), (TRUE, 1.0), (TRUE - 1, 0.0), (NULL, 0.0)] {
        asm.fconst(dst, number);
        asm.branch_is(true, value, bits, done);
    }
    asm.jump(other);
}

impl Emitter<'_> {
    pub fn conversion(&mut self) {
        match self.node.op {
            Op::ToTagged | Op::BoxDouble => self.boxing(),
            Op::ToInt32(accept) => self.exact_integer(accept),
            Op::ToFloat64(accept) => self.double(self.result.fpr(), accept),
            Op::Truncate(accept) => self.truncation(accept),
            _ => {
                let (result, bits) = (self.result.fpr(), self.gpr(0));
                self.int_to_float(W64, result, bits);
            }
        }
    }

    fn boxing(&mut self) {
        let (result, input) = (self.result.gpr(), self.inputs[0]);
        match self.input_representation(0) {
            Int32 => self.box_smi(result, input.gpr()),
            Boolean => self.box_boolean(result, input.gpr()),
            _ if !self.node.ty.may_be(Type::SMI) => self.box_double(result, input.fpr()),
            _ => {
                let (fraction, done) = (self.label(), self.label());
                self.double_to_int32(result, input.fpr(), fraction);
                self.branch_minus_zero(result, input.fpr(), fraction);
                self.box_smi(result, result);
                self.jump(done);
                self.bind(fraction);
                self.box_double(result, input.fpr());
                self.bind(done);
            }
        }
    }

    fn exact_integer(&mut self, accept: Accept) {
        let (result, input) = (self.result.gpr(), self.inputs[0]);
        match self.input_representation(0) {
            Float64 => {
                let inexact = self.exit(Reason::LostPrecision);
                self.double_to_int32(result, input.fpr(), inexact);
                if accept == Accept::Smi {
                    let exit = self.exit(Reason::MinusZero);
                    self.branch_minus_zero(result, input.fpr(), exit);
                }
            }
            Boolean => {
                let exit = self.exit(Reason::NotASmi);
                self.jump(exit);
            }
            _ if self.input_type(0).is(Type::SMI) => self.mov(W32, result, input.gpr()),
            _ => {
                let (mut not_smi, value, done) = (self.exit(Reason::NotASmi), input.gpr(), self.label());
                if accept != Accept::Smi {
                    let (exit, double) = (not_smi, self.temporaries[0].fpr());
                    not_smi = self.out_of_line(move |asm| {
                        asm.branch_number(false, value, exit);
                        asm.unbox_double(double, value);
                        asm.double_to_int32(result, double, exit);
                        asm.jump(done);
                    });
                }
                self.branch_smi(false, value, not_smi);
                self.mov(W32, result, value);
                self.bind(done);
            }
        }
    }

    /// Converts the input, which is not a double already.
    fn double(&mut self, dst: Fpr, accept: Accept) {
        let (value, ty, done) = (self.gpr(0), self.input_type(0), self.label());
        let mut other = (!ty.is(accept.ty())).then(|| self.exit(Reason::NotANumber));
        match self.input_representation(0) {
            Int32 | Boolean => {
                other.inspect(|&exit| self.jump(exit));
                self.int_to_float(W32, dst, value);
            }
            _ if ty.is(Type::SMI) => self.int_to_float(W32, dst, value),
            _ if ty.is(Type::DOUBLE) => self.unbox_double(dst, value),
            _ => {
                if accept == Accept::NumberOrOddball && ty.may_be(Type::ODDBALL) {
                    let exit = other.unwrap_or(done);
                    other = Some(self.out_of_line(move |asm| oddball_to_double(asm, dst, value, exit, done)));
                }
                let smi = self.out_of_line(move |asm| {
                    asm.int_to_float(W32, dst, value);
                    asm.jump(done);
                });
                self.branch_smi(true, value, smi);
                other.inspect(|&other| self.branch_number(false, value, other));
                self.unbox_double(dst, value);
            }
        }
        self.bind(done);
    }

    fn truncation(&mut self, accept: Accept) {
        let (result, input, done) = (self.result.gpr(), self.inputs[0], self.label());
        let double = if let Place::Float(double) = input { double } else { FLOAT_SCRATCH };
        if let Place::General(value) = input {
            let (not_smi, is_tagged) = (self.label(), !matches!(self.input_representation(0), Int32 | Boolean));
            if is_tagged || self.input_type(0).is(accept.ty()) {
                if is_tagged && !self.input_type(0).is(Type::SMI) {
                    self.branch_smi(false, value, not_smi);
                }
                self.mov(W32, result, value);
                if !is_tagged || self.input_type(0).is(Type::SMI) {
                    return;
                }
                self.jump(done);
            }
            self.bind(not_smi);
            self.double(double, accept);
        }
        let huge = self.out_of_line(move |asm| {
            asm.fmov(FLOAT_SCRATCH, double);
            asm.call_stub(Stub::WrapToInt32);
            asm.mov(W32, result, SCRATCH);
            asm.jump(done);
        });
        self.truncate_float64_checked(result, double, huge);
        self.mov(W32, result, result);
        self.bind(done);
    }

    pub fn integer_arithmetic(&mut self) {
        let (result, a) = (self.result.gpr(), self.gpr(0));
        let b = self.inputs.get(1).map_or(Src::Imm(0), |place| place.src());
        match self.node.op {
            Op::Int(op) => self.alu(op, W32, result, a, b),
            Op::Shift(kind) => self.shift(kind, W32, result, a, b),
            Op::CountLeadingZeros => self.count_leading_zeros32(result, a),
            Op::ClampToByte => self.clamp_to_byte(result, a),
            Op::Pick(cond) => {
                let other = self.gpr(1);
                self.select(cond, W32, a, other, result, a, other);
            }
            Op::Checked(op, minus_zero) => {
                let overflow = self.exit(Reason::Overflow);
                self.alu_overflow(op, result, a, b, overflow);
                if minus_zero == MinusZero::Checked {
                    let (exit, done) = (self.exit(Reason::MinusZero), self.label());
                    let zero = self.out_of_line(move |asm| {
                        asm.alu(Alu::Or, W32, SCRATCH, a, b);
                        asm.branch(Cond::Lt, W32, SCRATCH, 0, exit);
                        asm.jump(done);
                    });
                    self.branch(Cond::Eq, W32, result, 0, zero);
                    self.bind(done);
                }
            }
            _ => self.division(result, a, b),
        }
    }

    fn division(&mut self, result: Gpr, a: Gpr, b: Src) {
        let (divisor, product, is_remainder) =
            (self.temporaries[0].gpr(), self.temporaries[1].gpr(), self.node.op == Op::Remainder);
        let (minus_zero, done) = (self.exit(Reason::MinusZero), self.label());
        let power_of_two = if let Src::Imm(constant @ 1..) = b {
            (constant.count_ones() == 1).then_some(constant as i32)
        } else {
            None
        };
        if let (Some(constant), false) = (power_of_two, is_remainder) {
            let inexact = self.exit(Reason::LostPrecision);
            self.branch_test(Test::NonZero, W32, a, constant - 1, inexact);
            return self.shift(camshaft_masm::Shift::Right, W32, result, a, constant.ilog2());
        } else if let Some(constant) = power_of_two {
            self.alu(Alu::And, W32, result, a, constant - 1);
            self.branch(Cond::Ge, W32, a, 0, done);
        }
        self.mov(W32, divisor, b);
        if !matches!(b, Src::Imm(1..)) {
            let (by_zero, overflow, positive) =
                (self.exit(Reason::DivisionByZero), self.exit(Reason::Overflow), self.label());
            self.branch(Cond::Gt, W32, divisor, 0, positive);
            self.branch(Cond::Eq, W32, divisor, 0, by_zero);
            if !is_remainder {
                self.branch(Cond::Eq, W32, a, 0, minus_zero);
            }
            self.branch(Cond::Ne, W32, divisor, -1, positive);
            self.branch(Cond::Eq, W32, a, i32::MIN, overflow);
            self.bind(positive);
        }
        if is_remainder {
            self.rem32(result, a, divisor);
            self.branch(Cond::Ge, W32, a, 0, done);
            self.branch(Cond::Eq, W32, result, 0, minus_zero);
        } else {
            let inexact = self.exit(Reason::LostPrecision);
            self.div32(result, a, divisor);
            self.alu(Alu::Mul, W32, product, result, divisor);
            self.branch(Cond::Ne, W32, product, a, inexact);
        }
        self.bind(done);
    }

    pub fn float_arithmetic(&mut self) {
        let (result, a) = (self.result.fpr(), self.fpr(0));
        let (b, done) = (self.inputs.get(1).map_or(a, |place| place.fpr()), self.label());
        match self.node.op {
            Op::Float(op) => self.fop(op, result, a, b),
            Op::FloatUnary(op) => self.funary(op, result, a),
            Op::Math(call) => {
                self.fmov(FLOAT_SCRATCH, b);
                self.fmov(FLOAT_ARGS[0], a);
                self.fmov(FLOAT_ARGS[1], FLOAT_SCRATCH);
                self.call_pure(call);
            }
            // Adding a half first would round twice. Coming down from the ceiling also keeps a zero's sign.
            Op::Round => {
                let lower = self.temporaries[0].fpr();
                self.funary(FloatUnary::Ceil, result, a);
                self.fconst(lower, -0.5);
                self.fop(FloatOp::Add, lower, lower, result);
                self.fbranch(FloatCond::NotGt, lower, a, done);
                self.fconst(lower, 1.0);
                self.fop(FloatOp::Sub, result, result, lower);
            }
            op => {
                let is_least = op == Op::Least;
                // Equal numbers differ at most in the sign of a zero, and a sum carries a NaN.
                let tie = self.out_of_line(move |asm| {
                    let unordered = asm.label();
                    asm.fbranch(FloatCond::Unordered, a, b, unordered);
                    asm.float_to_bits(SCRATCH, a);
                    asm.branch(if is_least { Cond::Lt } else { Cond::Ge }, W64, SCRATCH, 0, done);
                    asm.fmov(result, b);
                    asm.jump(done);
                    asm.bind(unordered);
                    asm.fop(FloatOp::Add, result, a, b);
                    asm.jump(done);
                });
                self.fmov(result, a);
                self.fbranch(FloatCond::UnorderedOrEq, a, b, tie);
                self.fbranch(if is_least { FloatCond::Lt } else { FloatCond::Gt }, a, b, done);
                self.fmov(result, b);
            }
        }
        self.bind(done);
    }
}
