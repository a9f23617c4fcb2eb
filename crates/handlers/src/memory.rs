//! Inline allocation and the write barrier.

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::{GcState, Header};
use camshaft_abi::context::{ALLOCATORS, BUMP_CURSOR, BUMP_END};
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Size, Src, W32, W64};

use crate::roles::CONTEXT;
use crate::{Assembler, at};

impl Assembler {
    /// Takes a zeroed cell of `size` bytes, a whole number of granules, or goes to `exhausted`.
    pub fn allocate(&mut self, dst: Gpr, size: impl Into<Src>, exhausted: Label) {
        let size = size.into();
        let allocator = match size {
            Src::Imm(size) => Mem::at(CONTEXT, ALLOCATORS + size as i32),
            Src::Reg(size) => Mem::indexed(CONTEXT, size, 1, ALLOCATORS),
            Src::Mem(_) => unreachable!("a size is a constant or in a register"),
        };
        self.load_word(dst, allocator.offset(BUMP_CURSOR));
        self.branch(Cond::Eq, W64, dst, allocator.offset(BUMP_END), exhausted);
        self.alu(Alu::Add, W64, SCRATCH, dst, size);
        self.store_word(allocator.offset(BUMP_CURSOR), SCRATCH);
    }

    /// Copies `count` words, and counts it down to zero.
    pub(crate) fn copy_words(&mut self, (to, to_offset): (Gpr, i32), (from, from_offset): (Gpr, i32), count: Gpr) {
        let done = self.label();
        self.branch(Cond::Eq, W32, count, 0, done);
        let again = self.here();
        self.load_word(SCRATCH, Mem::indexed(from, count, 8, from_offset - 8));
        self.store_word(Mem::indexed(to, count, 8, to_offset - 8), SCRATCH);
        self.alu(Alu::Sub, W32, count, count, 1);
        self.branch(Cond::Ne, W32, count, 0, again);
        self.bind(done);
    }

    /// The inline half of the barrier.
    pub fn branch_if_old(&mut self, cell: Gpr, target: Label) {
        self.branch_mem(Cond::Ne, Size::U8, at(cell, Header::GC), GcState::Young as i32, target);
    }

    /// The other half, after `value` was written to `cell`. For a store of elements, `slot` is where. It changes no
    /// register, and goes on at `done`.
    pub fn remember(&mut self, cell: Gpr, slot: Option<Mem>, value: Gpr, done: Label) {
        self.branch_cell(false, value, done);
        if let Some(slot) = slot {
            let small = self.label();
            self.branch_mem(Cond::Ne, Size::U8, at(cell, Header::GC), GcState::OldLarge as i32, small);
            self.lea(SCRATCH, slot);
            self.call_stub(Stub::RememberSlot);
            self.jump(done);
            self.bind(small);
        }
        self.mov(W64, SCRATCH, cell);
        self.call_stub(Stub::RememberCell);
        self.jump(done);
    }
}
