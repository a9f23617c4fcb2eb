//! Vectors of small integers, in the SSE registers.

use super::Masm;
use super::encode::{Opcode, Rm};
use super::regs::{FLOAT_SCRATCH, SCRATCH};
use crate::{Cond, Fpr, Gpr, Label, Lane, Mem, Shift, Test, VectorOp, VectorSrc, W32};

const MOVDQU_LOAD: Opcode = Opcode::prefixed(0xF3, 0x0F6F);
const PMOVMSKB: Opcode = Opcode::prefixed(0x66, 0x0FD7);
/// A processor without it ignores the prefix, which gives the same result for any source but zero.
const TZCNT: Opcode = Opcode::prefixed(0xF3, 0x0FBC);

impl Masm {
    /// The address need not be aligned.
    pub fn vload(&mut self, dst: Fpr, mem: Mem) {
        self.emit(MOVDQU_LOAD, dst.index(), mem);
    }

    /// `dst = a op b`, in each lane.
    pub fn vop(&mut self, op: VectorOp, lane: Lane, dst: Fpr, a: Fpr, b: VectorSrc) {
        let wider = u32::from(lane == Lane::Bits16);
        let opcode = match op {
            VectorOp::Add => 0x0FFC + wider,
            VectorOp::And => 0x0FDB,
            VectorOp::Or => 0x0FEB,
            VectorOp::Equal => 0x0F74 + wider,
            VectorOp::Greater => 0x0F64 + wider,
        };
        let b: Rm = match b {
            VectorSrc::Reg(b) if b == dst && a != dst => {
                self.fmov(FLOAT_SCRATCH, b);
                FLOAT_SCRATCH.into()
            }
            VectorSrc::Reg(b) => b.into(),
            VectorSrc::Aligned(mem) => mem.into(),
        };
        self.fmov(dst, a);
        self.emit(Opcode::prefixed(0x66, opcode), dst.index(), b);
    }

    /// Branches on whether any lane is set in `mask`, each lane of which is all ones or zero.
    pub fn branch_lanes(&mut self, test: Test, mask: Fpr, target: Label) {
        self.emit(PMOVMSKB, SCRATCH.index(), mask);
        self.branch(if test == Test::Zero { Cond::Eq } else { Cond::Ne }, W32, SCRATCH, 0, target);
    }

    /// The index of the first lane that is set in such a mask. The caller excludes one that has none.
    pub fn first_lane(&mut self, lane: Lane, dst: Gpr, mask: Fpr) {
        self.emit(PMOVMSKB, dst.index(), mask);
        self.emit(TZCNT, dst.index(), dst);
        if lane == Lane::Bits16 {
            self.shift(Shift::RightUnsigned, W32, dst, dst, 1);
        }
    }
}
