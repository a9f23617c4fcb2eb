//! Jumps that test one value, loops, and returns.

use camshaft_abi::cache::Entry;
use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, Header, Intrinsic};
use camshaft_abi::feedback::{BUDGET, LOOP_COST, Seen};
use camshaft_abi::value::{FALSE, TRUE, UNDEFINED};
use camshaft_bytecode::{OperandKind, TypeName};
use camshaft_masm::regs::RETURN;
use camshaft_masm::{Cond, Gpr, Label, Size, Src, W32, W64};

use crate::roles::FEEDBACK;
use crate::{Assembler, Handler, at};

pub(super) fn jump_if(h: &mut Handler, sense: bool, test: impl FnOnce(&mut Assembler, bool, Gpr, Label)) {
    let (value, target) = (h.input(0), h.target());
    test(h, sense, value, target);
}

pub(super) fn jump_if_is(h: &mut Handler, sense: bool, bits: u64) {
    jump_if(h, sense, |asm, sense, value, target| asm.branch_is(sense, value, bits, target));
}

pub(super) fn jump_if_truthy(h: &mut Handler, sense: bool) {
    let (value, target) = (h.input(0), h.target());
    let other = h.out_of_line(move |h| {
        h.branch_truthy(sense, value, target);
        h.next();
    });
    h.branch_is(true, value, if sense { TRUE } else { FALSE }, target);
    h.branch_is(false, value, if sense { FALSE } else { TRUE }, other);
}

pub(super) fn not(h: &mut Handler) {
    let (value, truthy) = (h.input(0), h.label());
    h.branch_truthy(true, value, truthy);
    h.result(TRUE);
    h.next();
    h.bind(truthy);
    h.result(FALSE);
}

pub(super) fn jump_if_type_of(h: &mut Handler, sense: bool) {
    let (value, target, index) = (h.input(0), h.target(), h.temp());
    if let Src::Imm(name) = h.operand(OperandKind::Index, 0, index) {
        return h.branch_type_of(sense, value, TypeName::ALL[name as usize], target);
    }
    let labels = TypeName::ALL.map(|_| h.label());
    h.jump_table(index, &labels);
    for (name, label) in TypeName::ALL.into_iter().zip(labels) {
        h.bind(label);
        h.branch_type_of(sense, value, name, target);
        h.next();
    }
}

pub(super) fn jump_if_not_argument_index(h: &mut Handler) {
    let (key, count, target) = (h.input(0), h.temp(), h.target());
    h.branch_smi(false, key, target);
    h.load_argument_count(count);
    h.branch(Cond::AboveEq, W32, key, count, target);
}

pub(super) fn jump_if_not_plain_array(h: &mut Handler) {
    let (value, site, target, slow) = (h.input(0), h.slot(), h.target(), h.slow());
    h.branch_cell_of(false, value, Cond::Eq, CellType::Array, target);
    h.load(Size::U32, value, at(value, Header::SHAPE));
    h.branch(Cond::Ne, W32, value, site.offset(Entry::SHAPE), slow);
}

pub(super) fn jump_if_not_apply(h: &mut Handler) {
    jump_if(h, false, Assembler::branch_is_apply);
}

impl Assembler {
    pub fn branch_is_apply(&mut self, sense: bool, value: Gpr, target: Label) {
        self.decide(sense, target, |asm, _, no| {
            asm.branch_cell_of(false, value, Cond::Eq, CellType::NativeFunction, no);
            let cond = if sense { Cond::Eq } else { Cond::Ne };
            asm.branch_mem(cond, Size::U8, at(value, Header::EXTRA), Intrinsic::FunctionApply as i32, target);
        });
    }
}

pub(super) fn switch(h: &mut Handler) {
    let (value, temp, ready) = (h.input(0), h.temp(), h.label());
    let not_smi = h.out_of_line(move |h| {
        let (double, no_case) = (h.float_temp(), h.label());
        h.record(Seen::UNPREDICTABLE);
        h.unbox_number(double, value, Some(no_case));
        h.double_to_int32(value, double, no_case);
        h.jump(ready);
        h.bind(no_case);
        h.next();
    });
    h.branch_smi(false, value, not_smi);
    h.record(Seen::SMI);
    h.bind(ready);
    h.switch(value, temp);
}

pub(super) fn back_edge(h: &mut Handler) {
    let poll = h.out_of_line(|h| {
        h.save_position();
        h.call_runtime(RuntimeCall::PollLoop);
        h.jump_to_stub(Stub::Resume);
    });
    h.sub_mem32_branch_negative(at(FEEDBACK, BUDGET), LOOP_COST, poll);
    h.jump_to_target();
}

pub(super) fn leave(h: &mut Handler) {
    if h.has(OperandKind::In, 0) {
        h.load_input(0, RETURN);
    } else {
        h.mov(W64, RETURN, UNDEFINED);
    }
    h.leave_frame();
    h.ret();
}
