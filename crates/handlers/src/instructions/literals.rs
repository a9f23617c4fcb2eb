//! Inline allocation of objects, arrays and closures, from what the slow path left in their sites.

use camshaft_abi::cell::Header;
use camshaft_abi::context::FIELD_FLOORS;
use camshaft_abi::feedback::{array_literal, object_literal};
use camshaft_abi::layout::{array, code, function, object};
use camshaft_bytecode::{Opcode, OperandKind};
use camshaft_masm::regs::{FP, SCRATCH};
use camshaft_masm::{Alu, Cond, Gpr, Mem, Shift, Size, Src, W32, W64};

use crate::roles::CONTEXT;
use crate::{Handler, at};

/// Allocates a cell with the header at `header`, unless that is still unknown.
fn allocate_like(h: &mut Handler, header: Mem, size: Src) -> Gpr {
    let (created, slow) = (h.temp(), h.slow());
    h.branch_mem(Cond::Eq, Size::U32, header, 0, slow);
    h.allocate(created, size, slow);
    h.load_word(SCRATCH, header);
    h.store_word(at(created, 0), SCRATCH);
    created
}

pub(super) fn object(h: &mut Handler) {
    let (site, size, slow, done) = (h.slot(), h.temp(), h.slow(), h.label());
    h.load(Size::U32, size, site.offset(object_literal::SIZE));
    let created = allocate_like(h, site.offset(object_literal::HEADER), size.into());
    let (types, left, source, field, value) = (size, h.temp(), h.temp(), h.temp(), h.temp());
    let count = h.operand(OperandKind::Count, 0, left);
    if count != Src::Imm(0) {
        h.mov(W32, left, count);
        h.branch(Cond::Eq, W32, left, 0, done);
        let first = h.word_at(FP, 0, (OperandKind::InRange, 0), source);
        h.lea(source, first);
        h.lea(field, at(created, object::INLINE_SLOTS));
        h.load_word(types, site.offset(object_literal::FIELD_TYPES));
        // An object that is given up half way is only garbage.
        let again = h.here();
        h.load_word(value, at(source, 0));
        h.alu(Alu::And, W32, SCRATCH, types, 3);
        h.branch(Cond::Below, W64, value, Mem::indexed(CONTEXT, SCRATCH, 8, FIELD_FLOORS), slow);
        h.store_word(at(field, 0), value);
        h.shift(Shift::RightUnsigned, W64, types, types, 2);
        h.alu(Alu::Sub, W64, source, source, 8);
        h.alu(Alu::Add, W64, field, field, 8);
        h.alu(Alu::Sub, W32, left, left, 1);
        h.branch(Cond::Ne, W32, left, 0, again);
    }
    h.bind(done);
    h.result(created);
}

/// An empty or constant array shares its elements, so it is one small cell.
pub(super) fn array(h: &mut Handler) {
    if h.opcode == Opcode::CreateArray {
        let count = h.temp();
        match h.operand(OperandKind::Count, 0, count) {
            Src::Imm(0) => {}
            Src::Imm(_) => return h.slow_path(),
            _ => {
                let slow = h.slow();
                h.branch(Cond::Ne, W32, count, 0, slow);
            }
        }
    }
    let site = h.slot();
    let created = allocate_like(h, site.offset(array_literal::HEADER), array::SIZE.into());
    h.load_word(SCRATCH, site.offset(array_literal::ELEMENTS));
    h.store_word(at(created, array::ELEMENTS), SCRATCH);
    h.load(Size::U32, SCRATCH, at(SCRATCH, Header::LENGTH));
    h.store(Size::U32, at(created, array::LENGTH), SCRATCH);
    h.load(Size::U32, SCRATCH, site.offset(array_literal::SITE));
    h.store(Size::U32, at(created, array::SITE), SCRATCH);
    h.result(created);
}

pub(super) fn closure(h: &mut Handler) {
    let (literal, size) = (h.temp(), h.temp());
    h.load_constant(literal);
    h.load(Size::U32, size, at(literal, code::CLOSURE_SIZE));
    let created = allocate_like(h, at(literal, code::CLOSURE_HEADER), size.into());
    let scope = h.input(0);
    h.store_word(at(created, function::CODE), literal);
    h.store_word(at(created, function::SCOPE), scope);
    h.result(created);
}
