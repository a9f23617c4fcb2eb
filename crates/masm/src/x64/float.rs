//! Doubles, in the low halves of the SSE registers.
//!
//! A scalar instruction keeps the upper half of its destination and so waits for it. Each one here therefore works in
//! place, or on a register that was just written whole.

use super::Masm;
use super::encode::{Cc, Opcode};
use super::regs::{FLOAT_SCRATCH, SCRATCH};
use crate::{Alu, FloatCond, FloatOp, FloatUnary, Fpr, Gpr, Label, Mem, Size, Src, W32, W64, Width};

const MOVAPS: Opcode = Opcode::plain(0x0F28);
const ANDPS: Opcode = Opcode::plain(0x0F54);
const XORPS: Opcode = Opcode::plain(0x0F57);
const MOVSS_LOAD: Opcode = Opcode::prefixed(0xF3, 0x0F10);
const MOVSS_STORE: Opcode = Opcode::prefixed(0xF3, 0x0F11);
const CVTSS2SD: Opcode = Opcode::prefixed(0xF3, 0x0F5A);
const MOVSD_LOAD: Opcode = Opcode::prefixed(0xF2, 0x0F10);
const MOVSD_STORE: Opcode = Opcode::prefixed(0xF2, 0x0F11);
const CVTSI2SD: Opcode = Opcode::prefixed(0xF2, 0x0F2A);
const CVTTSD2SI: Opcode = Opcode::prefixed(0xF2, 0x0F2C);
const SQRTSD: Opcode = Opcode::prefixed(0xF2, 0x0F51);
const ADDSD: Opcode = Opcode::prefixed(0xF2, 0x0F58);
const MULSD: Opcode = Opcode::prefixed(0xF2, 0x0F59);
const CVTSD2SS: Opcode = Opcode::prefixed(0xF2, 0x0F5A);
const SUBSD: Opcode = Opcode::prefixed(0xF2, 0x0F5C);
const DIVSD: Opcode = Opcode::prefixed(0xF2, 0x0F5E);
const CMPSD: Opcode = Opcode::prefixed(0xF2, 0x0FC2);
const UCOMISD: Opcode = Opcode::prefixed(0x66, 0x0F2E);
const MOVQ_FROM_GPR: Opcode = Opcode::prefixed(0x66, 0x0F6E).wide(true);
const MOVQ_TO_GPR: Opcode = Opcode::prefixed(0x66, 0x0F7E).wide(true);
const SHIFT_QUADWORDS: Opcode = Opcode::prefixed(0x66, 0x0F73);
const PCMPEQD: Opcode = Opcode::prefixed(0x66, 0x0F76);
const ROUNDSD: Opcode = Opcode::prefixed(0x66, 0x0F3A0B);

impl Masm {
    pub fn fmov(&mut self, dst: Fpr, src: Fpr) {
        if dst != src {
            self.emit(MOVAPS, dst.index(), src);
        }
    }

    pub fn fconst(&mut self, dst: Fpr, value: f64) {
        if value.to_bits() == 0 {
            self.emit(XORPS, dst.index(), dst);
        } else {
            self.mov(W64, SCRATCH, value.to_bits());
            self.bits_to_float(dst, SCRATCH);
        }
    }

    pub fn fload(&mut self, dst: Fpr, mem: Mem) {
        self.emit(MOVSD_LOAD, dst.index(), mem);
    }

    pub fn fstore(&mut self, mem: Mem, src: Fpr) {
        self.emit(MOVSD_STORE, src.index(), mem);
    }

    /// Loads a single and widens it.
    pub fn fload32(&mut self, dst: Fpr, mem: Mem) {
        self.emit(MOVSS_LOAD, dst.index(), mem);
        self.emit(CVTSS2SD, dst.index(), dst);
    }

    /// Stores `src` rounded to a single.
    pub fn fstore32(&mut self, mem: Mem, src: Fpr) {
        self.in_place(CVTSD2SS, FLOAT_SCRATCH, src);
        self.emit(MOVSS_STORE, FLOAT_SCRATCH.index(), mem);
    }

    /// `dst = a op b`
    pub fn fop(&mut self, op: FloatOp, dst: Fpr, a: Fpr, b: Fpr) {
        let (opcode, commutes) = match op {
            FloatOp::Add => (ADDSD, true),
            FloatOp::Mul => (MULSD, true),
            FloatOp::Sub => (SUBSD, false),
            FloatOp::Div => (DIVSD, false),
        };
        if dst != b || dst == a {
            self.fmov(dst, a);
            self.emit(opcode, dst.index(), b);
        } else if commutes {
            self.emit(opcode, dst.index(), a);
        } else {
            assert!(dst != FLOAT_SCRATCH, "this operation needs the float scratch register");
            self.fop(op, FLOAT_SCRATCH, a, b);
            self.fmov(dst, FLOAT_SCRATCH);
        }
    }

    pub fn funary(&mut self, op: FloatUnary, dst: Fpr, a: Fpr) {
        const SHIFT_RIGHT: u8 = 2;
        const SHIFT_LEFT: u8 = 6;
        match op {
            FloatUnary::Neg => self.apply_mask(XORPS, SHIFT_LEFT, 63, dst, a),
            FloatUnary::Abs => self.apply_mask(ANDPS, SHIFT_RIGHT, 1, dst, a),
            FloatUnary::Sqrt => self.in_place(SQRTSD, dst, a),
            FloatUnary::NearestEven => self.round(0, dst, a),
            FloatUnary::Floor => self.round(1, dst, a),
            FloatUnary::Ceil => self.round(2, dst, a),
            FloatUnary::Trunc => self.round(3, dst, a),
            FloatUnary::RoundToF32 => {
                self.in_place(CVTSD2SS, dst, a);
                self.emit(CVTSS2SD, dst.index(), dst);
            }
        }
    }

    fn in_place(&mut self, opcode: Opcode, dst: Fpr, a: Fpr) {
        self.fmov(dst, a);
        self.emit(opcode, dst.index(), dst);
    }

    fn round(&mut self, mode: u8, dst: Fpr, a: Fpr) {
        const QUIETLY_INEXACT: u8 = 8;
        self.in_place(ROUNDSD, dst, a);
        self.code.push(mode | QUIETLY_INEXACT);
    }

    /// Combines `a` with a mask of all ones, shifted. Making the mask saves a constant pool.
    fn apply_mask(&mut self, opcode: Opcode, shift: u8, count: u8, dst: Fpr, a: Fpr) {
        let (mask, other) = if dst == a { (FLOAT_SCRATCH, FLOAT_SCRATCH) } else { (dst, a) };
        assert!(mask != a, "this operation needs the float scratch register");
        self.emit(PCMPEQD, mask.index(), mask);
        self.emit_extended(SHIFT_QUADWORDS, shift, mask);
        self.code.push(count);
        self.emit(opcode, dst.index(), other);
    }

    /// Branches if `a cond b`.
    pub fn fbranch(&mut self, cond: FloatCond, a: Fpr, b: Fpr, target: Label) {
        let cc = self.fcompare(cond, a, b);
        match cond {
            FloatCond::Eq => {
                let unordered = self.label();
                self.jump_if(Cc::Parity, unordered);
                self.jump_if(cc, target);
                self.bind(unordered);
            }
            FloatCond::Ne => {
                self.jump_if(cc, target);
                self.jump_if(Cc::Parity, target);
            }
            _ => self.jump_if(cc, target),
        }
    }

    /// Sets `dst` to 1 if `a cond b`, and otherwise to 0.
    pub fn fset(&mut self, cond: FloatCond, dst: Gpr, a: Fpr, b: Fpr) {
        let predicate = match cond {
            FloatCond::Eq => 0,
            FloatCond::Ne => 4,
            _ => {
                let cc = self.fcompare(cond, a, b);
                return self.set_if(cc, dst);
            }
        };
        let (a, b) = if b == FLOAT_SCRATCH { (b, a) } else { (a, b) };
        self.fmov(FLOAT_SCRATCH, a);
        self.emit(CMPSD, FLOAT_SCRATCH.index(), b);
        self.code.push(predicate);
        self.float_to_bits(dst, FLOAT_SCRATCH);
        self.alu(Alu::And, W32, dst, dst, 1);
    }

    /// A NaN reads as both below and equal, so the order of the operands is chosen to need no test of parity. Only
    /// `Eq` and `Ne` still need one.
    fn fcompare(&mut self, cond: FloatCond, a: Fpr, b: Fpr) -> Cc {
        let (left, right, cc) = match cond {
            FloatCond::Gt => (a, b, Cc::Above),
            FloatCond::Ge => (a, b, Cc::AboveEq),
            FloatCond::Lt => (b, a, Cc::Above),
            FloatCond::Le => (b, a, Cc::AboveEq),
            FloatCond::NotGt => (a, b, Cc::BelowEq),
            FloatCond::NotGe => (a, b, Cc::Below),
            FloatCond::NotLt => (b, a, Cc::BelowEq),
            FloatCond::NotLe => (b, a, Cc::Below),
            FloatCond::Ordered => (a, b, Cc::NoParity),
            FloatCond::Unordered => (a, b, Cc::Parity),
            FloatCond::Eq | FloatCond::UnorderedOrEq => (a, b, Cc::Eq),
            FloatCond::Ne | FloatCond::OrderedNe => (a, b, Cc::Ne),
        };
        self.emit(UCOMISD, left.index(), right);
        cc
    }

    pub fn bits_to_float(&mut self, dst: Fpr, src: Gpr) {
        self.emit(MOVQ_FROM_GPR, dst.index(), src);
    }

    pub fn float_to_bits(&mut self, dst: Gpr, src: Fpr) {
        self.emit(MOVQ_TO_GPR, src.index(), dst);
    }

    /// Widens the single whose bits are the low half of `src`.
    pub fn single_bits_to_float(&mut self, dst: Fpr, src: Gpr) {
        self.bits_to_float(dst, src);
        self.emit(CVTSS2SD, dst.index(), dst);
    }

    /// Gives the bits of `src` rounded to a single, in the low half.
    pub fn float_to_single_bits(&mut self, dst: Gpr, src: Fpr) {
        self.in_place(CVTSD2SS, FLOAT_SCRATCH, src);
        self.float_to_bits(dst, FLOAT_SCRATCH);
    }

    /// Converts a signed integer.
    pub fn int_to_float(&mut self, width: Width, dst: Fpr, src: Gpr) {
        self.fconst(dst, 0.0);
        self.emit(CVTSI2SD.wide(width == W64), dst.index(), src);
    }

    /// Rounds toward zero, to a signed integer. The result is unspecified if that is out of range.
    pub fn truncate_float(&mut self, width: Width, dst: Gpr, src: Fpr) {
        self.emit(CVTTSD2SI.wide(width == W64), dst.index(), src);
    }

    /// Rounds toward zero to an `i64`. It branches on a NaN or an overflow, and may branch on `i64::MIN`.
    pub fn truncate_float64_checked(&mut self, dst: Gpr, src: Fpr, out_of_range: Label) {
        self.truncate_float(W64, dst, src);
        // A failure gives `i64::MIN`, the only value from which subtracting 1 overflows.
        self.compare(Size::U64, dst.into(), Src::Imm(1));
        self.jump_if(Cc::Overflow, out_of_range);
    }
}
