//! Variables in scopes, and global ones.

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::frame;
use camshaft_abi::layout::{function, property_cell, scope, scope_descriptor, store};
use camshaft_bytecode::{Opcode, OperandKind};
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Size, Src, W32, W64};

use crate::{Assembler, Handler, at, frame_field};

pub(super) fn outer_scope(h: &mut Handler, dst: Gpr) {
    h.load_word(dst, frame_field(frame::CALLEE));
    h.load_word(dst, at(dst, function::SCOPE));
}

/// The scope that an instruction addresses, and which operand is its slot.
fn addressed_scope(h: &mut Handler) -> (Gpr, usize) {
    if matches!(h.opcode, Opcode::GetScoped | Opcode::SetScoped) {
        return (h.input(0), 0);
    }
    let (current, depth) = (h.temp(), h.temp());
    outer_scope(h, current);
    if let Src::Imm(depth) = h.operand(OperandKind::Index, 0, depth) {
        (0..depth).for_each(|_| h.load_word(current, at(current, scope::PARENT)));
    } else {
        let found = h.label();
        h.branch(Cond::Eq, W32, depth, 0, found);
        let again = h.here();
        h.load_word(current, at(current, scope::PARENT));
        h.alu(Alu::Sub, W32, depth, depth, 1);
        h.branch(Cond::Ne, W32, depth, 0, again);
        h.bind(found);
    }
    (current, 1)
}

pub(super) fn get_scoped(h: &mut Handler) {
    let ((holder, nth), index) = (addressed_scope(h), h.temp());
    let slot = h.word_at(holder, scope::SLOTS, (OperandKind::Index, nth), index);
    h.load_word(holder, slot);
    h.result(holder);
}

impl Assembler {
    /// Branches if a store to this slot of the scope has to tell the runtime.
    pub fn branch_slot_watched(&mut self, holder: Gpr, slot: Src, target: Label) {
        self.decide(true, target, |asm, _, no| {
            asm.branch_flags(false, holder, scope::WATCHED, no);
            asm.load_word(SCRATCH, at(holder, scope::DESCRIPTOR));
            asm.load_word(SCRATCH, at(SCRATCH, scope_descriptor::WATCHED_SLOTS));
            asm.alu(Alu::Add, W64, SCRATCH, SCRATCH, slot);
            asm.branch_mem(Cond::Ne, Size::U8, at(SCRATCH, 0), 0, target);
        });
    }
}

pub(super) fn set_scoped(h: &mut Handler) {
    let ((holder, nth), index, slow) = (addressed_scope(h), h.temp(), h.slow());
    let slot = h.operand(OperandKind::Index, nth, index);
    h.branch_slot_watched(holder, slot, slow);
    let value = h.input(1 - nth);
    let slot = h.word_at(holder, scope::SLOTS, (OperandKind::Index, nth), index);
    h.store_with_barrier(holder, slot, value, false);
}

pub(super) fn create_scope(h: &mut Handler) {
    let (descriptor, size, created, slow) = (h.temp(), h.temp(), h.temp(), h.slow());
    h.load_constant(descriptor);
    h.load(Size::U32, size, at(descriptor, scope_descriptor::INSTANCE_SIZE));
    h.branch(Cond::Eq, W32, size, 0, slow);
    h.allocate(created, size, slow);
    let (parent, initial, left, done) = (h.input(0), descriptor, size, h.label());
    h.store_word(at(created, scope::PARENT), parent);
    h.store_word(at(created, scope::DESCRIPTOR), descriptor);
    h.load_word(initial, at(descriptor, scope_descriptor::INITIAL));
    h.load(Size::U32, left, at(initial, Header::LENGTH));
    h.alu(Alu::Or, W64, SCRATCH, left, Header::bits(CellType::Scope, 0, 0));
    h.store_word(at(created, 0), SCRATCH);
    h.branch(Cond::Eq, W32, left, 0, done);
    let again = h.here();
    h.load_word(SCRATCH, Mem::indexed(initial, left, 8, store::VALUES - 8));
    h.store_word(Mem::indexed(created, left, 8, scope::SLOTS - 8), SCRATCH);
    h.alu(Alu::Sub, W32, left, left, 1);
    h.branch(Cond::Ne, W32, left, 0, again);
    h.bind(done);
    h.result(created);
}

pub(super) fn check_initialized(h: &mut Handler) {
    let (value, slow) = (h.input(0), h.slow());
    h.branch(Cond::Eq, W64, value, 0, slow);
}

/// The cached property cell, and its value, which is not the hole.
fn global_cell(h: &mut Handler) -> (Gpr, Gpr) {
    let (slot, cell, value, slow) = (h.slot(), h.temp(), h.temp(), h.slow());
    h.load_word(cell, slot);
    h.branch(Cond::Eq, W32, cell, 0, slow);
    h.load_word(value, at(cell, property_cell::VALUE));
    h.branch(Cond::Eq, W64, value, 0, slow);
    (cell, value)
}

pub(super) fn get_global(h: &mut Handler) {
    let (_, value) = global_cell(h);
    h.result(value);
}

pub(super) fn set_global(h: &mut Handler) {
    let (cell, value) = global_cell(h);
    h.load_input(0, value);
    h.store_with_barrier(cell, at(cell, property_cell::VALUE), value, false);
}
