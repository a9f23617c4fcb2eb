//! Instruction formats: prefixes, ModRM and SIB bytes, and immediates, each in its shortest form.

use super::Masm;
use super::regs::{RAX, SCRATCH};
use crate::{Cond, Fpr, Gpr, Mem, Size, Src, W64};

/// A condition code.
#[derive(Clone, Copy)]
pub(super) enum Cc {
    Overflow = 0x0,
    Below = 0x2,
    AboveEq = 0x3,
    Eq = 0x4,
    Ne = 0x5,
    BelowEq = 0x6,
    Above = 0x7,
    Sign = 0x8,
    Parity = 0xA,
    NoParity = 0xB,
    Lt = 0xC,
    Ge = 0xD,
    Le = 0xE,
    Gt = 0xF,
}

impl From<Cond> for Cc {
    #[inline]
    fn from(cond: Cond) -> Self {
        match cond {
            Cond::Eq => Self::Eq,
            Cond::Ne => Self::Ne,
            Cond::Lt => Self::Lt,
            Cond::Le => Self::Le,
            Cond::Gt => Self::Gt,
            Cond::Ge => Self::Ge,
            Cond::Below => Self::Below,
            Cond::BelowEq => Self::BelowEq,
            Cond::Above => Self::Above,
            Cond::AboveEq => Self::AboveEq,
        }
    }
}

/// The arithmetic instructions that share their formats, by the number that picks among them.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

/// The register-or-memory operand of a ModRM byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rm {
    Reg(u8),
    Mem(Mem),
}

impl Rm {
    pub fn uses(self, register: Gpr) -> bool {
        match self {
            Self::Reg(index) => index == register.index(),
            Self::Mem(mem) => mem.uses(register),
        }
    }
}

impl From<Gpr> for Rm {
    #[inline]
    fn from(register: Gpr) -> Self {
        Self::Reg(register.index())
    }
}

impl From<Fpr> for Rm {
    #[inline]
    fn from(register: Fpr) -> Self {
        Self::Reg(register.index())
    }
}

impl From<Mem> for Rm {
    #[inline]
    fn from(mem: Mem) -> Self {
        Self::Mem(mem)
    }
}

/// A source that one instruction can encode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Imm(i32),
    Rm(Rm),
}

/// All of an instruction that comes before its ModRM byte, but for the register bits of REX.
#[derive(Clone, Copy)]
pub(super) struct Opcode {
    prefix: Option<u8>,
    wide: bool,
    /// Whether each of the two operands, if a register, is a byte of one.
    byte_reg: bool,
    byte_rm: bool,
    /// Big-endian, with the `0F` and `0F 3A` escapes.
    bytes: u32,
}

impl Opcode {
    pub const fn plain(bytes: u32) -> Self {
        Self { prefix: None, wide: false, byte_reg: false, byte_rm: false, bytes }
    }

    pub const fn prefixed(prefix: u8, bytes: u32) -> Self {
        Self { prefix: Some(prefix), ..Self::plain(bytes) }
    }

    /// Takes the opcode for 32 bits. The one for bytes is always one less.
    #[inline]
    pub fn sized(size: impl Into<Size>, bytes: u32) -> Self {
        match size.into().bytes() {
            1 => Self { byte_reg: true, byte_rm: true, ..Self::plain(bytes - 1) },
            2 => Self::prefixed(0x66, bytes),
            4 => Self::plain(bytes),
            _ => Self::plain(bytes).wide(true),
        }
    }

    pub const fn wide(self, wide: bool) -> Self {
        Self { wide, ..self }
    }

    pub const fn byte_rm(self) -> Self {
        Self { byte_rm: true, ..self }
    }
}

const REX: u8 = 0x40;
/// In the r/m field, a SIB byte follows; as an index, there is none.
const SIB: u8 = 4;
/// As a base without a displacement, this means something else.
const NEEDS_DISPLACEMENT: u8 = 5;

const fn fields(top: u8, middle: u8, low: u8) -> u8 {
    top << 6 | (middle & 7) << 3 | low & 7
}

/// `value` cut to `size`, if an immediate field can hold it.
#[inline]
pub(super) fn immediate(size: Size, value: i64) -> Option<i32> {
    let unused_bits = 64 - 8 * size.bytes();
    i32::try_from(value << unused_bits >> unused_bits).ok()
}

impl Masm {
    /// An instruction with a ModRM byte, whose other operand is the register numbered `reg`.
    #[inline]
    pub(super) fn emit(&mut self, opcode: Opcode, reg: u8, rm: impl Into<Rm>) {
        self.emit_modrm(opcode, reg, rm.into());
    }

    /// An instruction whose ModRM byte holds `extension`, more of the opcode, instead of a register.
    #[inline]
    pub(super) fn emit_extended(&mut self, opcode: Opcode, extension: u8, rm: impl Into<Rm>) {
        self.emit_modrm(Opcode { byte_reg: false, ..opcode }, extension, rm.into());
    }

    /// An instruction that has its register in the low bits of the opcode.
    pub(super) fn emit_compact(&mut self, opcode: Opcode, register: Gpr) {
        let index = register.index();
        self.emit_opcode(Opcode { bytes: opcode.bytes + u32::from(index & 7), ..opcode }, index >> 3);
    }

    #[inline]
    pub(super) fn emit_opcode(&mut self, opcode: Opcode, rex: u8) {
        if let Some(prefix) = opcode.prefix {
            self.code.push(prefix);
        }
        let rex = rex | u8::from(opcode.wide) << 3;
        if rex != 0 {
            self.code.push(REX | rex);
        }
        if opcode.bytes > 0xFFFF {
            self.code.push((opcode.bytes >> 16) as u8);
        }
        if opcode.bytes > 0xFF {
            self.code.push((opcode.bytes >> 8) as u8);
        }
        self.code.push(opcode.bytes as u8);
    }

    fn emit_modrm(&mut self, opcode: Opcode, reg: u8, rm: Rm) {
        // Without a REX prefix, byte registers 4 to 7 are the second bytes of registers 0 to 3.
        let low_byte = |is_byte: bool, index: u8| if is_byte && index >= 4 { REX } else { 0 };
        let rex = (reg >> 3) << 2 | low_byte(opcode.byte_reg, reg);
        match rm {
            Rm::Reg(index) => {
                self.emit_opcode(opcode, rex | index >> 3 | low_byte(opcode.byte_rm, index));
                self.code.push(fields(3, reg, index));
            }
            Rm::Mem(Mem { base, index, scale_log2, disp }) => {
                let (base, index) = (base.index(), index.map_or(SIB, Gpr::index));
                self.emit_opcode(opcode, rex | (index >> 3) << 1 | base >> 3);
                let mode = match disp {
                    0 if base & 7 != NEEDS_DISPLACEMENT => 0,
                    -128..=127 => 1,
                    _ => 2,
                };
                if index != SIB || base & 7 == SIB {
                    self.code.extend_from_slice(&[fields(mode, reg, SIB), fields(scale_log2, index, base)]);
                } else {
                    self.code.push(fields(mode, reg, base));
                }
                match mode {
                    0 => {}
                    1 => self.code.push(disp as u8),
                    _ => self.code.extend_from_slice(&disp.to_le_bytes()),
                }
            }
        }
    }

    /// The start of an instruction that addresses memory relative to its own end.
    pub(super) fn emit_pc_relative(&mut self, opcode: Opcode, register: Gpr) {
        self.emit_opcode(opcode, (register.index() >> 3) << 2);
        self.code.push(fields(0, register.index(), NEEDS_DISPLACEMENT));
    }

    pub(super) fn emit_immediate(&mut self, size: Size, value: i32) {
        match size.bytes() {
            1 => self.code.push(value as u8),
            2 => self.code.extend_from_slice(&(value as u16).to_le_bytes()),
            _ => self.code.extend_from_slice(&value.to_le_bytes()),
        }
    }

    /// Makes `src` encodable beside `other`, loading the scratch register with an immediate that is too large.
    #[inline]
    pub(super) fn operand(&mut self, size: Size, src: Src, other: Rm) -> Operand {
        match src {
            Src::Reg(register) => Operand::Rm(register.into()),
            Src::Mem(mem) if matches!(other, Rm::Reg(_)) => Operand::Rm(mem.into()),
            Src::Imm(value) => immediate(size, value).map_or_else(|| self.in_scratch(size, src, other), Operand::Imm),
            Src::Mem(_) => self.in_scratch(size, src, other),
        }
    }

    fn in_scratch(&mut self, size: Size, src: Src, other: Rm) -> Operand {
        assert!(!other.uses(SCRATCH), "this operation needs the scratch register");
        match src {
            Src::Mem(mem) => self.load(size, SCRATCH, mem),
            _ => self.mov(W64, SCRATCH, src),
        }
        Operand::Rm(SCRATCH.into())
    }

    /// `dst = dst op src`, setting the flags.
    pub(super) fn arithmetic(&mut self, op: Arithmetic, size: Size, dst: Rm, src: Operand) {
        let row = (op as u32) << 3;
        match (dst, src) {
            (_, Operand::Rm(Rm::Reg(src))) => self.emit(Opcode::sized(size, row | 1), src, dst),
            (Rm::Reg(dst), Operand::Rm(src)) => self.emit(Opcode::sized(size, row | 3), dst, src),
            (Rm::Mem(_), Operand::Rm(_)) => unreachable!("`operand` leaves at most one operand in memory"),
            (_, Operand::Imm(value @ -128..=127)) if size.bytes() > 1 => {
                self.emit_extended(Opcode::sized(size, 0x83), op as u8, dst);
                self.code.push(value as u8);
            }
            (_, Operand::Imm(value)) => {
                if dst == RAX.into() {
                    self.emit_opcode(Opcode::sized(size, row | 5), 0);
                } else {
                    self.emit_extended(Opcode::sized(size, 0x81), op as u8, dst);
                }
                self.emit_immediate(size, value);
            }
        }
    }
}
