//! Integer arithmetic: three-address operations from two-address instructions.

use super::Masm;
use super::encode::{Arithmetic, Cc, Opcode, Operand, Rm, immediate};
use super::regs::{FLOAT_SCRATCH, RAX, RCX, RDX, SCRATCH, SP};
use crate::{Alu, Gpr, Label, Mem, Shift, Size, Src, W32, W64, Width};

/// The one-operand instructions of opcode `F7`, by their extension.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unary {
    Not = 2,
    Neg = 3,
    UnsignedDivide = 6,
    SignedDivide = 7,
}

/// `None` for multiplication, whose formats differ.
fn arithmetic(op: Alu) -> Option<Arithmetic> {
    match op {
        Alu::Add => Some(Arithmetic::Add),
        Alu::Sub => Some(Arithmetic::Sub),
        Alu::And => Some(Arithmetic::And),
        Alu::Or => Some(Arithmetic::Or),
        Alu::Xor => Some(Arithmetic::Xor),
        Alu::Mul => None,
    }
}

impl Masm {
    /// `dst = a op b`
    pub fn alu(&mut self, op: Alu, width: Width, dst: Gpr, a: Gpr, b: impl Into<Src>) {
        self.alu_src(op, width, dst, a, b.into());
    }

    fn alu_src(&mut self, op: Alu, width: Width, dst: Gpr, a: Gpr, b: Src) {
        let constant = if let Src::Imm(value) = b { immediate(width.into(), value) } else { None };
        match (op, b, constant) {
            (Alu::Add, _, Some(value)) if dst != a => self.sum(width, dst, Mem::at(a, value)),
            (Alu::Sub, _, Some(value)) if dst != a && value != i32::MIN => self.sum(width, dst, Mem::at(a, -value)),
            (Alu::Add, Src::Reg(b), _) if dst != a && dst != b && b != SP => {
                self.sum(width, dst, Mem::indexed(a, b, 1, 0))
            }
            (Alu::Mul, _, Some(value @ 2..)) if value.count_ones() == 1 => {
                self.shift(Shift::Left, width, dst, a, value.ilog2())
            }
            (Alu::And, Src::Imm(0xFF), _) => self.extend(Size::U8, dst, a),
            (Alu::And, Src::Imm(0xFFFF), _) => self.extend(Size::U16, dst, a),
            (Alu::And, Src::Imm(0xFFFF_FFFF), _) => self.extend(Size::U32, dst, a),
            (Alu::And, Src::Imm(0..=0xFFFF_FFFF), _) => self.alu_setting_flags(op, W32, dst, a, b),
            (_, Src::Imm(_), None) if dst != a && op != Alu::Sub => {
                self.mov(width, dst, b);
                self.alu_setting_flags(op, width, dst, dst, a.into());
            }
            _ => self.alu_setting_flags(op, width, dst, a, b),
        }
    }

    fn alu_setting_flags(&mut self, op: Alu, width: Width, dst: Gpr, a: Gpr, b: Src) {
        match self.operand(width.into(), b, a.into()) {
            Operand::Imm(value) if op == Alu::Mul => self.multiply_by_constant(width, dst, a, value),
            Operand::Rm(b) if dst != a && b.uses(dst) && op == Alu::Sub => {
                assert!(!b.uses(SCRATCH), "this operation needs the scratch register");
                self.copy(width, SCRATCH, a);
                self.two_address(op, width, SCRATCH, Operand::Rm(b));
                self.copy(width, dst, SCRATCH);
            }
            Operand::Rm(b) if dst != a && b.uses(dst) => {
                self.copy(width, dst, b);
                self.two_address(op, width, dst, Operand::Rm(a.into()));
            }
            b => {
                self.copy(width, dst, a);
                self.two_address(op, width, dst, b);
            }
        }
    }

    fn two_address(&mut self, op: Alu, width: Width, dst: Gpr, src: Operand) {
        match (arithmetic(op), src) {
            (Some(op), _) => self.arithmetic(op, width.into(), dst.into(), src),
            (None, Operand::Rm(src)) => self.emit(Opcode::sized(width, 0x0FAF), dst.index(), src),
            (None, Operand::Imm(value)) => self.multiply_by_constant(width, dst, dst, value),
        }
    }

    fn multiply_by_constant(&mut self, width: Width, dst: Gpr, a: Gpr, value: i32) {
        let (opcode, size) = if i8::try_from(value).is_ok() { (0x6B, Size::I8) } else { (0x69, Size::I32) };
        self.emit(Opcode::sized(width, opcode), dst.index(), a);
        self.emit_immediate(size, value);
    }

    /// `[mem] = [mem] op src`, for any operation but `Mul`. It is not atomic.
    pub fn alu_mem(&mut self, op: Alu, size: Size, mem: Mem, src: impl Into<Src>) {
        let src = self.operand(size, src.into(), mem.into());
        self.arithmetic(arithmetic(op).expect("memory cannot be multiplied in place"), size, mem.into(), src);
    }

    /// A signed 32-bit `Add`, `Sub` or `Mul`. At `overflow`, `dst` is garbage and the other sources are intact.
    pub fn alu_overflow(&mut self, op: Alu, dst: Gpr, a: Gpr, b: impl Into<Src>, overflow: Label) {
        self.alu_setting_flags(op, W32, dst, a, b.into());
        self.jump_if(Cc::Overflow, overflow);
    }

    /// Subtracts `amount` from the 32 bits at `mem`, and branches if the result is negative.
    pub fn sub_mem32_branch_negative(&mut self, mem: Mem, amount: i32, target: Label) {
        self.alu_mem(Alu::Sub, Size::I32, mem, amount);
        self.jump_if(Cc::Sign, target);
    }

    /// The count is taken modulo the width.
    pub fn shift(&mut self, kind: Shift, width: Width, dst: Gpr, a: Gpr, count: impl Into<Src>) {
        let extension = match kind {
            Shift::Left => 4,
            Shift::RightUnsigned => 5,
            Shift::Right => 7,
        };
        match count.into() {
            Src::Imm(count) => self.shift_by_constant(extension, width, dst, a, count as u32 % width.bits()),
            Src::Reg(count) => self.shift_by_variable(extension, width, dst, a, count.into()),
            Src::Mem(count) => self.shift_by_variable(extension, width, dst, a, count.into()),
        }
    }

    fn shift_by_constant(&mut self, extension: u8, width: Width, dst: Gpr, a: Gpr, count: u32) {
        if count == 0 {
            return self.mov(width, dst, a);
        }
        self.copy(width, dst, a);
        if count == 1 {
            self.emit_extended(Opcode::sized(width, 0xD1), extension, dst);
        } else {
            self.emit_extended(Opcode::sized(width, 0xC1), extension, dst);
            self.code.push(count as u8);
        }
    }

    /// The count must be in `rcx`, whose value the scratch register keeps or stands in for.
    fn shift_by_variable(&mut self, extension: u8, width: Width, dst: Gpr, a: Gpr, count: Rm) {
        let opcode = Opcode::sized(width, 0xD3);
        if count == RCX.into() && dst != RCX {
            self.copy(width, dst, a);
            return self.emit_extended(opcode, extension, dst);
        }
        assert!(dst != SCRATCH && a != SCRATCH && !count.uses(SCRATCH), "this operation needs the scratch register");
        if dst == RCX {
            self.copy(width, SCRATCH, a);
            self.copy(W32, RCX, count);
            self.emit_extended(opcode, extension, SCRATCH);
        } else {
            self.copy(W64, SCRATCH, RCX);
            self.copy(W32, RCX, count);
            self.copy(width, dst, if a == RCX { SCRATCH } else { a });
            self.emit_extended(opcode, extension, dst);
        }
        self.copy(W64, RCX, SCRATCH);
    }

    pub fn neg(&mut self, width: Width, dst: Gpr, a: Gpr) {
        self.copy(width, dst, a);
        self.unary(Unary::Neg, width, dst);
    }

    pub fn not(&mut self, width: Width, dst: Gpr, a: Gpr) {
        self.copy(width, dst, a);
        self.unary(Unary::Not, width, dst);
    }

    fn unary(&mut self, op: Unary, width: Width, operand: Gpr) {
        self.emit_extended(Opcode::sized(width, 0xF7), op as u8, operand);
    }

    /// Reverses the order of the bytes.
    pub fn byte_swap(&mut self, width: Width, dst: Gpr, a: Gpr) {
        self.mov(width, dst, a);
        self.emit_compact(Opcode::sized(width, 0x0FC8), dst);
    }

    /// Zero has 32.
    pub fn count_leading_zeros32(&mut self, dst: Gpr, a: Gpr) {
        const BIT_SCAN_REVERSE: Opcode = Opcode::plain(0x0FBD);
        assert!(dst != SCRATCH, "this operation needs the scratch register");
        self.emit(BIT_SCAN_REVERSE, SCRATCH.index(), a);
        self.mov(W32, dst, 32 ^ 31);
        self.move_if(Cc::Ne, W32, dst, SCRATCH);
        self.alu(Alu::Xor, W32, dst, dst, 31);
    }

    /// Rounds toward zero. The caller excludes a divisor of 0, and `i32::MIN / -1`.
    pub fn div32(&mut self, dst: Gpr, a: Gpr, b: Gpr) {
        self.divide(Unary::SignedDivide, RAX, dst, a, b);
    }

    /// Has the sign of `a`. The caller excludes a divisor of 0, and `i32::MIN % -1`.
    pub fn rem32(&mut self, dst: Gpr, a: Gpr, b: Gpr) {
        self.divide(Unary::SignedDivide, RDX, dst, a, b);
    }

    /// The caller excludes a divisor of 0.
    pub fn udiv32(&mut self, dst: Gpr, a: Gpr, b: Gpr) {
        self.divide(Unary::UnsignedDivide, RAX, dst, a, b);
    }

    /// The caller excludes a divisor of 0.
    pub fn urem32(&mut self, dst: Gpr, a: Gpr, b: Gpr) {
        self.divide(Unary::UnsignedDivide, RDX, dst, a, b);
    }

    /// Division overwrites `rax` and `rdx`. They wait in the two halves of the float scratch register, not on the
    /// stack, so that whatever the caller keeps below `SP` survives.
    fn divide(&mut self, op: Unary, result: Gpr, dst: Gpr, a: Gpr, b: Gpr) {
        const SIGN_EXTEND_INTO_EDX: u8 = 0x99;
        const INSERT_HALF: Opcode = Opcode::prefixed(0x66, 0x0F3A22).wide(true);
        const EXTRACT_HALF: Opcode = Opcode::prefixed(0x66, 0x0F3A16).wide(true);
        let divisor = if b == RAX || b == RDX { SCRATCH } else { b };
        assert!(a != SCRATCH || divisor == b, "this operation needs the scratch register");
        self.copy(W32, divisor, b);
        self.bits_to_float(FLOAT_SCRATCH, if dst == RAX { RDX } else { RAX });
        let saves_both = dst != RAX && dst != RDX;
        if saves_both {
            self.emit(INSERT_HALF, FLOAT_SCRATCH.index(), RDX);
            self.code.push(1);
        }
        self.copy(W32, RAX, a);
        if op == Unary::SignedDivide {
            self.code.push(SIGN_EXTEND_INTO_EDX);
        } else {
            self.mov(W32, RDX, 0);
        }
        self.unary(op, W32, divisor);
        self.copy(W32, dst, result);
        self.float_to_bits(if dst == RAX { RDX } else { RAX }, FLOAT_SCRATCH);
        if saves_both {
            self.emit(EXTRACT_HALF, FLOAT_SCRATCH.index(), RDX);
            self.code.push(1);
        }
    }
}
