//! Moving integers between registers, memory and the stack.

use super::Masm;
use super::encode::{Opcode, Operand, Rm, immediate};
use super::regs::{FP, SCRATCH, SP};
use crate::{Gpr, Mem, Size, Src, W32, W64, Width};

const PUSH: Opcode = Opcode::plain(0x50);
const POP: Opcode = Opcode::plain(0x58);

impl Masm {
    pub fn mov(&mut self, width: Width, dst: Gpr, src: impl Into<Src>) {
        match src.into() {
            Src::Reg(src) => self.extend(width.into(), dst, src),
            Src::Mem(mem) => self.load(width.into(), dst, mem),
            Src::Imm(value) => self.load_constant(dst, if width == W32 { i64::from(value as u32) } else { value }),
        }
    }

    fn load_constant(&mut self, dst: Gpr, value: i64) {
        if value == 0 {
            self.emit(Opcode::plain(0x31), dst.index(), dst);
        } else if let Ok(value) = u32::try_from(value) {
            self.emit_compact(Opcode::plain(0xB8), dst);
            self.code.extend_from_slice(&value.to_le_bytes());
        } else if let Ok(value) = i32::try_from(value) {
            self.emit_extended(Opcode::sized(W64, 0xC7), 0, dst);
            self.emit_immediate(Size::I32, value);
        } else {
            self.emit_compact(Opcode::sized(W64, 0xB8), dst);
            self.code.extend_from_slice(&value.to_le_bytes());
        }
    }

    /// A move for an instruction that will itself clear the upper half of `dst`. It leaves the flags alone.
    pub(super) fn copy(&mut self, width: Width, dst: Gpr, src: impl Into<Rm>) {
        let src = src.into();
        if src != dst.into() {
            self.load_extended(width.into(), dst, src);
        }
    }

    pub fn load(&mut self, size: Size, dst: Gpr, mem: Mem) {
        self.load_extended(size, dst, mem.into());
    }

    /// Extends the low part of `src` as a load of `size` would.
    pub fn extend(&mut self, size: Size, dst: Gpr, src: Gpr) {
        if size != Size::U64 || dst != src {
            self.load_extended(size, dst, src.into());
        }
    }

    fn load_extended(&mut self, size: Size, dst: Gpr, src: Rm) {
        let opcode = match size {
            Size::U8 => Opcode::plain(0x0FB6).byte_rm(),
            Size::I8 => Opcode::sized(W64, 0x0FBE).byte_rm(),
            Size::U16 => Opcode::plain(0x0FB7),
            Size::I16 => Opcode::sized(W64, 0x0FBF),
            Size::I32 => Opcode::sized(W64, 0x63),
            Size::U32 | Size::U64 => Opcode::sized(size, 0x8B),
        };
        self.emit(opcode, dst.index(), src);
    }

    pub fn store(&mut self, size: Size, mem: Mem, src: impl Into<Src>) {
        self.store_src(size, mem, src.into());
    }

    fn store_src(&mut self, size: Size, mem: Mem, src: Src) {
        if let Src::Imm(value) = src
            && mem.uses(SCRATCH)
            && immediate(size, value).is_none()
        {
            self.store(Size::U32, mem, value);
            return self.store(Size::U32, mem.offset(4), value >> 32);
        }
        match self.operand(size, src, mem.into()) {
            Operand::Rm(Rm::Reg(src)) => self.emit(Opcode::sized(size, 0x89), src, mem),
            Operand::Rm(Rm::Mem(_)) => unreachable!("`operand` leaves at most one operand in memory"),
            Operand::Imm(value) => {
                self.emit_extended(Opcode::sized(size, 0xC7), 0, mem);
                self.emit_immediate(size, value);
            }
        }
    }

    /// Computes the address without reading it.
    pub fn lea(&mut self, dst: Gpr, mem: Mem) {
        self.sum(W64, dst, mem);
    }

    pub(super) fn sum(&mut self, width: Width, dst: Gpr, terms: Mem) {
        if terms == Mem::at(terms.base, 0) {
            self.mov(width, dst, terms.base);
        } else {
            self.emit(Opcode::sized(width, 0x8D), dst.index(), terms);
        }
    }

    /// Starts a function. After it, `[FP]` is the caller's `FP`, `[FP + 8]` the return address, and `SP` equals `FP`.
    pub fn enter_frame(&mut self) {
        self.emit_compact(PUSH, FP);
        self.mov(W64, FP, SP);
    }

    /// Undoes [`enter_frame`](Self::enter_frame), wherever `SP` is.
    pub fn leave_frame(&mut self) {
        self.code.push(0xC9);
    }

    /// `a` ends at the higher address. Pairs keep the stack aligned.
    pub fn push_pair(&mut self, a: Gpr, b: Gpr) {
        self.emit_compact(PUSH, a);
        self.emit_compact(PUSH, b);
    }

    /// Undoes [`push_pair`](Self::push_pair) with the same operands.
    pub fn pop_pair(&mut self, a: Gpr, b: Gpr) {
        self.emit_compact(POP, b);
        self.emit_compact(POP, a);
    }
}
