//! Arithmetic and bitwise operators, on Smis and on doubles.

use camshaft_abi::feedback::Seen;
use camshaft_bytecode::{BinaryOp, OperandKind, UnaryOp};
use camshaft_masm::{Alu, Cond, FloatOp, FloatUnary, Fpr, Gpr, Label, Shift, Src, W32, W64};

use crate::Handler;

/// A right operand: a value of any type, or an integer from the instruction itself.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Gpr),
    Integer(Src),
}

impl Operand {
    pub(super) fn right(h: &mut Handler) -> Operand {
        let register = h.temp();
        if h.has(OperandKind::Smi, 0) {
            return Operand::Integer(h.operand(OperandKind::Smi, 0, register));
        } else if h.has(OperandKind::Constant, 0) {
            h.load_constant(register);
        } else {
            h.load_input(1, register);
        }
        Operand::Value(register)
    }

    /// Something whose low half is the integer.
    pub(super) fn as_smi(self, h: &mut Handler, miss: Label) -> Src {
        match self {
            Operand::Value(value) => {
                h.branch_smi(false, value, miss);
                value.into()
            }
            Operand::Integer(integer) => integer,
        }
    }

    pub(super) fn as_double(self, h: &mut Handler, miss: Label) -> Fpr {
        let double = h.float_temp();
        match self {
            Operand::Value(value) => h.unbox_number(double, value, Some(miss)),
            Operand::Integer(Src::Reg(integer)) => h.int_to_float(W32, double, integer),
            Operand::Integer(Src::Imm(integer)) => h.fconst(double, integer as f64),
            Operand::Integer(Src::Mem(_)) => unreachable!("operands are constants or in registers"),
        }
        double
    }

    /// The low 32 bits of a number that is not huge.
    fn truncated(self, h: &mut Handler, miss: Label) -> Src {
        let Operand::Value(value) = self else { return self.as_smi(h, miss) };
        let (integer, double, done) = (h.temp(), h.float_temp(), h.label());
        h.mov(W64, integer, value);
        h.branch_smi(true, value, done);
        h.branch_number(false, value, miss);
        h.unbox_double(double, value);
        h.truncate_float64_checked(integer, double, miss);
        h.bind(done);
        integer.into()
    }
}

fn in_register(h: &mut Handler, integer: Src) -> Gpr {
    if let Src::Reg(register) = integer {
        return register;
    }
    let register = h.temp();
    h.mov(W32, register, integer);
    register
}

fn smi_result(h: &mut Handler, integer: Gpr, seen: Seen) {
    h.box_smi(integer, integer);
    h.result(integer);
    h.record(seen);
}

fn double_result(h: &mut Handler, double: Fpr, seen: Seen) {
    let boxed = h.temp();
    h.box_double(boxed, double);
    h.result(boxed);
    h.record(seen);
}

pub(super) fn binary(h: &mut Handler, op: BinaryOp) {
    if op == BinaryOp::Exp {
        return h.slow_path();
    }
    let lhs = h.input(0);
    let rhs = Operand::right(h);
    arithmetic(h, op, lhs, rhs);
}

fn arithmetic(h: &mut Handler, op: BinaryOp, lhs: Gpr, rhs: Operand) {
    let (integer_op, float_op) = match op {
        BinaryOp::Add => (Alu::Add, FloatOp::Add),
        BinaryOp::Sub => (Alu::Sub, FloatOp::Sub),
        BinaryOp::Mul => (Alu::Mul, FloatOp::Mul),
        BinaryOp::Div => return divide(h, lhs, rhs),
        BinaryOp::Mod => return remainder(h, lhs, rhs),
        _ => return bitwise(h, op, lhs, rhs),
    };
    let overflow = h.out_of_line(move |h| {
        // Both operands are Smis, still in their registers.
        h.claim(lhs);
        let unreached = h.label();
        let (a, b) = (Operand::Integer(lhs.into()).as_double(h, unreached), rhs.as_integer().as_double(h, unreached));
        h.fop(float_op, a, a, b);
        double_result(h, a, Seen::SMI.or(Seen::OVERFLOW));
        h.next();
    });
    h.case(|h, miss| {
        h.branch_smi(false, lhs, miss);
        let (right, result) = (rhs.as_smi(h, miss), h.temp());
        h.alu_overflow(integer_op, result, lhs, right, overflow);
        if op == BinaryOp::Mul {
            let (signs, nonzero) = (h.temp(), h.label());
            h.branch(Cond::Ne, W32, result, 0, nonzero);
            h.alu(Alu::Or, W32, signs, lhs, right);
            h.branch(Cond::Lt, W32, signs, 0, overflow);
            h.bind(nonzero);
        }
        smi_result(h, result, Seen::SMI);
    });
    double_case(h, float_op, lhs, rhs);
}

impl Operand {
    /// The same operand, once it is known to be a Smi.
    fn as_integer(self) -> Operand {
        if let Operand::Value(value) = self { Operand::Integer(value.into()) } else { self }
    }
}

fn double_case(h: &mut Handler, op: FloatOp, lhs: Gpr, rhs: Operand) {
    if h.has_seen(Seen::DOUBLE.or(Seen::OVERFLOW)) {
        h.case(|h, miss| {
            let (a, b) = (Operand::Value(lhs).as_double(h, miss), rhs.as_double(h, miss));
            h.fop(op, a, a, b);
            double_result(h, a, Seen::DOUBLE);
        });
    }
}

fn divide(h: &mut Handler, lhs: Gpr, rhs: Operand) {
    h.case(|h, miss| {
        h.branch_smi(false, lhs, miss);
        rhs.as_smi(h, miss);
        let (a, b) = (Operand::Integer(lhs.into()).as_double(h, miss), rhs.as_integer().as_double(h, miss));
        let (quotient, fraction) = (h.temp(), h.label());
        h.fop(FloatOp::Div, a, a, b);
        h.double_to_int32(quotient, a, fraction);
        h.branch_minus_zero(quotient, a, fraction);
        smi_result(h, quotient, Seen::SMI);
        h.next();
        h.bind(fraction);
        double_result(h, a, Seen::SMI.or(Seen::OVERFLOW));
    });
    double_case(h, FloatOp::Div, lhs, rhs);
}

fn remainder(h: &mut Handler, lhs: Gpr, rhs: Operand) {
    let slow = h.slow();
    h.branch_smi(false, lhs, slow);
    let divisor = rhs.as_smi(h, slow);
    let divisor = in_register(h, divisor);
    h.branch(Cond::Lt, W32, lhs, 0, slow);
    h.branch(Cond::Le, W32, divisor, 0, slow);
    h.urem32(lhs, lhs, divisor);
    smi_result(h, lhs, Seen::SMI);
}

fn bitwise(h: &mut Handler, op: BinaryOp, lhs: Gpr, rhs: Operand) {
    let apply = |h: &mut Handler, a: Gpr, b: Src, seen: Seen| {
        match op {
            BinaryOp::BitAnd => h.alu(Alu::And, W32, a, a, b),
            BinaryOp::BitOr => h.alu(Alu::Or, W32, a, a, b),
            BinaryOp::BitXor => h.alu(Alu::Xor, W32, a, a, b),
            BinaryOp::ShiftLeft => h.shift(Shift::Left, W32, a, a, b),
            BinaryOp::ShiftRight => h.shift(Shift::Right, W32, a, a, b),
            _ => {
                h.shift(Shift::RightUnsigned, W32, a, a, b);
                let large = h.out_of_line(move |h| {
                    let double = h.float_temp();
                    h.int_to_float(W64, double, a);
                    double_result(h, double, seen.or(Seen::OVERFLOW));
                    h.next();
                });
                h.branch(Cond::Lt, W32, a, 0, large);
            }
        }
        smi_result(h, a, seen);
    };
    h.case(|h, miss| {
        h.branch_smi(false, lhs, miss);
        let right = rhs.as_smi(h, miss);
        apply(h, lhs, right, Seen::SMI);
    });
    if h.has_seen(Seen::DOUBLE) {
        h.case(|h, miss| {
            let (left, right) = (Operand::Value(lhs).truncated(h, miss), rhs.truncated(h, miss));
            let left = in_register(h, left);
            apply(h, left, right, Seen::DOUBLE);
        });
    }
}

pub(super) fn unary(h: &mut Handler, op: UnaryOp) {
    let operand = h.input(0);
    let constant = |value: i32| Operand::Integer(value.into());
    match op {
        UnaryOp::Increment => arithmetic(h, BinaryOp::Add, operand, constant(1)),
        UnaryOp::Decrement => arithmetic(h, BinaryOp::Sub, operand, constant(1)),
        UnaryOp::BitNot => bitwise(h, BinaryOp::BitXor, operand, constant(-1)),
        UnaryOp::Negate => {
            h.case(|h, miss| {
                let slow = h.slow();
                h.branch_smi(false, operand, miss);
                // Zero and the least integer have no negation among the Smis.
                h.branch_test(camshaft_masm::Test::Zero, W32, operand, i32::MAX, slow);
                h.neg(W32, operand, operand);
                smi_result(h, operand, Seen::SMI);
            });
            h.case(|h, miss| {
                let double = Operand::Value(operand).as_double(h, miss);
                h.funary(FloatUnary::Neg, double, double);
                double_result(h, double, Seen::DOUBLE);
            });
        }
        UnaryOp::ToNumber | UnaryOp::ToNumeric => {
            for (seen, test) in [
                (Seen::SMI, crate::Assembler::branch_smi as fn(&mut _, _, _, _)),
                (Seen::DOUBLE, crate::Assembler::branch_number),
            ] {
                h.case(|h, miss| {
                    test(h, false, operand, miss);
                    h.result(operand);
                    h.record(seen);
                });
            }
        }
    }
}
