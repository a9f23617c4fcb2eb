//! Jumps, calls, and all that depends on comparing integers.

use super::Masm;
use super::encode::{Arithmetic, Cc, Opcode, Operand, Rm};
use super::layout::Deferred;
use super::regs::{RAX, SCRATCH};
use crate::{Alu, Cond, Gpr, Label, Mem, Size, Src, Test, W64, Width};

impl Masm {
    pub fn jump(&mut self, target: Label) {
        self.defer(Deferred::Jump(None, target));
    }

    pub(super) fn jump_if(&mut self, cc: Cc, target: Label) {
        self.defer(Deferred::Jump(Some(cc), target));
    }

    /// Jumps to an address in a register or in memory, or to an absolute one.
    pub fn jump_to(&mut self, address: impl Into<Src>) {
        self.indirect(4, address.into());
    }

    pub fn call(&mut self, target: Label) {
        self.code.push(0xE8);
        self.defer(Deferred::Displacement(target));
    }

    /// Calls an address in a register or in memory, or an absolute one.
    pub fn call_to(&mut self, address: impl Into<Src>) {
        self.indirect(2, address.into());
    }

    fn indirect(&mut self, extension: u8, address: Src) {
        let address: Rm = match address {
            Src::Reg(register) => register.into(),
            Src::Mem(mem) => mem.into(),
            Src::Imm(_) => {
                self.mov(W64, SCRATCH, address);
                SCRATCH.into()
            }
        };
        self.emit_extended(Opcode::plain(0xFF), extension, address);
    }

    pub fn ret(&mut self) {
        self.code.push(0xC3);
    }

    /// Ends the process with an illegal instruction.
    pub fn trap(&mut self) {
        self.code.extend_from_slice(&[0x0F, 0x0B]);
    }

    /// Jumps to `targets[index]`. All 64 bits of `index` must be in range, and it is clobbered.
    pub fn jump_table(&mut self, index: Gpr, targets: &[Label]) {
        assert!(index != SCRATCH, "this operation needs the scratch register");
        let table = self.label();
        self.label_address(SCRATCH, table);
        self.load(Size::I32, index, Mem::indexed(SCRATCH, index, 4, 0));
        self.alu(Alu::Add, W64, index, index, SCRATCH);
        self.jump_to(index);
        self.align(4);
        self.bind(table);
        self.note(|| crate::label::Note::Table(targets.len()));
        for &target in targets {
            self.defer(Deferred::TableEntry { table, target });
        }
    }

    pub fn label_address(&mut self, dst: Gpr, label: Label) {
        self.emit_pc_relative(Opcode::sized(W64, 0x8D), dst);
        self.defer(Deferred::Displacement(label));
    }

    /// Branches if `a cond b`.
    pub fn branch(&mut self, cond: Cond, width: Width, a: Gpr, b: impl Into<Src>, target: Label) {
        self.compare(width.into(), a.into(), b.into());
        self.jump_if(cond.into(), target);
    }

    /// Branches if `[mem] cond b`. Both are cut to `size`, and `cond` alone says whether they are signed.
    pub fn branch_mem(&mut self, cond: Cond, size: Size, mem: Mem, b: impl Into<Src>, target: Label) {
        self.compare(size, mem.into(), b.into());
        self.jump_if(cond.into(), target);
    }

    /// Sets `dst` to 1 if `a cond b`, and otherwise to 0.
    pub fn set(&mut self, cond: Cond, width: Width, dst: Gpr, a: Gpr, b: impl Into<Src>) {
        self.compare(width.into(), a.into(), b.into());
        self.set_if(cond.into(), dst);
    }

    /// `dst = if a cond b { if_true } else { if_false }`. The width is that of the comparison: all 64 bits are moved.
    #[expect(clippy::too_many_arguments, reason = "a comparison and a choice each take three")]
    pub fn select(
        &mut self,
        cond: Cond,
        width: Width,
        a: Gpr,
        b: impl Into<Src>,
        dst: Gpr,
        if_true: Gpr,
        if_false: Gpr,
    ) {
        self.compare(width.into(), a.into(), b.into());
        if dst == if_true {
            self.move_if(cond.negate().into(), W64, dst, if_false);
        } else {
            self.copy(W64, dst, if_false);
            self.move_if(cond.into(), W64, dst, if_true);
        }
    }

    pub(super) fn compare(&mut self, size: Size, a: Rm, b: Src) {
        match (a, self.operand(size, b, a)) {
            // Testing a register against itself leaves every flag that a condition reads as comparing it with 0 does.
            (Rm::Reg(index), Operand::Imm(0)) => self.emit(Opcode::sized(size, 0x85), index, a),
            (_, b) => self.arithmetic(Arithmetic::Cmp, size, a, b),
        }
    }

    pub(super) fn set_if(&mut self, cc: Cc, dst: Gpr) {
        self.emit_extended(Opcode::plain(0x0F90 | cc as u32).byte_rm(), 0, dst);
        self.extend(Size::U8, dst, dst);
    }

    pub(super) fn move_if(&mut self, cc: Cc, width: Width, dst: Gpr, src: Gpr) {
        self.emit(Opcode::sized(width, 0x0F40 | cc as u32), dst.index(), src);
    }

    /// Branches on `a & mask`.
    pub fn branch_test(&mut self, test: Test, width: Width, a: Gpr, mask: impl Into<Src>, target: Label) {
        self.branch_test_src(test, width, a, mask.into(), target);
    }

    fn branch_test_src(&mut self, test: Test, width: Width, a: Gpr, mask: Src, target: Label) {
        const BIT_TEST: u8 = 4;
        let size = match mask {
            Src::Imm(0..=0xFF) => Size::U8,
            Src::Imm(0..=0xFFFF_FFFF) => Size::U32,
            Src::Imm(mask) if width == W64 && mask.count_ones() == 1 => {
                self.emit_extended(Opcode::sized(W64, 0x0FBA), BIT_TEST, a);
                self.code.push(mask.trailing_zeros() as u8);
                return self.jump_if(if test == Test::Zero { Cc::AboveEq } else { Cc::Below }, target);
            }
            _ => width.into(),
        };
        match self.operand(size, mask, a.into()) {
            Operand::Imm(-1) => self.compare(size, a.into(), Src::Imm(0)),
            Operand::Imm(mask) => self.test_constant(size, a.into(), mask),
            Operand::Rm(mask) => self.emit(Opcode::sized(size, 0x85), a.index(), mask),
        }
        self.jump_on_test(test, target);
    }

    /// Branches on `[mem] & mask`, with the mask cut or sign-extended to `size`.
    pub fn branch_test_mem(&mut self, test: Test, size: Size, mem: Mem, mask: i32, target: Label) {
        let bits = i64::from(mask) as u64 & (u64::MAX >> (64 - 8 * size.bytes()));
        // A mask within one byte needs only that byte.
        let byte = bits.trailing_zeros() % 64 / 8;
        match u8::try_from(bits >> (8 * byte)) {
            Ok(mask) => self.test_constant(Size::U8, mem.offset(byte as i32).into(), mask.into()),
            Err(_) => self.test_constant(size, mem.into(), mask),
        }
        self.jump_on_test(test, target);
    }

    fn test_constant(&mut self, size: Size, a: Rm, mask: i32) {
        if a == RAX.into() {
            self.emit_opcode(Opcode::sized(size, 0xA9), 0);
        } else {
            self.emit_extended(Opcode::sized(size, 0xF7), 0, a);
        }
        self.emit_immediate(size, mask);
    }

    fn jump_on_test(&mut self, test: Test, target: Label) {
        self.jump_if(if test == Test::Zero { Cc::Eq } else { Cc::Ne }, target);
    }
}
