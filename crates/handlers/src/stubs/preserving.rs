//! The stubs that code calls in the middle of its work, and so change no register but the scratch ones.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, GcState, Header};
use camshaft_abi::context::{self, BARRIER, BUMP_CURSOR, BUMP_END, SAVED_REGISTERS};
use camshaft_abi::layout::{MAX_INLINE_ALLOCATION, array, store};
use camshaft_masm::regs::{ARGS, FLOAT_ARGS, FLOAT_SCRATCH, FLOAT_TEMPS, RETURN, SCRATCH, SP, TEMPS};
use camshaft_masm::{Alu, Cond, Shift, Size, Src, W32, W64};

use crate::roles::CONTEXT;
use crate::{Assembler, at, context_field};

/// Calls Rust with every register saved on the stack, where the collector also finds them, and returns.
fn save_and_call(asm: &mut Assembler, call: impl FnOnce(&mut Assembler)) {
    let slot = |index: usize| at(SP, 8 * index as i32);
    asm.enter_frame();
    asm.alu(Alu::Sub, W64, SP, SP, 8 * (TEMPS.len() + FLOAT_TEMPS.len()) as i32);
    // Other stubs call these without a frame of their own.
    asm.alu(Alu::And, W64, SP, SP, -16);
    TEMPS.iter().enumerate().for_each(|(index, &register)| asm.store_word(slot(index), register));
    FLOAT_TEMPS.iter().enumerate().for_each(|(index, &register)| asm.fstore(slot(TEMPS.len() + index), register));
    asm.mov(W64, ARGS[0], CONTEXT);
    call(asm);
    TEMPS.iter().enumerate().for_each(|(index, &register)| asm.load_word(register, slot(index)));
    FLOAT_TEMPS.iter().enumerate().for_each(|(index, &register)| asm.fload(register, slot(TEMPS.len() + index)));
    asm.leave_and_return();
}

pub(super) fn remember(asm: &mut Assembler, stub: Stub) {
    let (cursor, spare, full, done) = (asm.temp(), asm.temp(), asm.label(), asm.label());
    asm.push_pair(cursor, spare);
    if stub == Stub::RememberCell {
        asm.store(Size::U8, at(SCRATCH, Header::GC), GcState::Young as i32);
    } else {
        asm.load_word(spare, at(SCRATCH, 0));
        asm.branch_if_old(spare, done);
        asm.alu(Alu::Or, W64, SCRATCH, SCRATCH, 1);
    }
    asm.load_word(cursor, context_field(BARRIER + BUMP_CURSOR));
    asm.store_word(at(cursor, 0), SCRATCH);
    asm.alu(Alu::Add, W64, cursor, cursor, 8);
    asm.store_word(context_field(BARRIER + BUMP_CURSOR), cursor);
    asm.branch(Cond::Eq, W64, cursor, context_field(BARRIER + BUMP_END), full);
    asm.bind(done);
    asm.pop_pair(cursor, spare);
    asm.ret();
    asm.bind(full);
    asm.pop_pair(cursor, spare);
    save_and_call(asm, |asm| asm.call_pure(RuntimeCall::DrainBarrier));
}

/// The new store has no flags. Not knowing that so few elements are numbers costs the collector little.
pub(super) fn grow_elements(asm: &mut Assembler) {
    const FIRST_SIZE: u32 = 32;
    let [owner, length, size, grown] = std::array::from_fn(|_| asm.temp());
    let (done, declined) = (asm.label(), asm.label());
    asm.push_pair(owner, length);
    asm.push_pair(size, grown);
    asm.mov(W64, owner, SCRATCH);
    asm.load(Size::U32, length, at(owner, array::LENGTH));
    asm.branch(Cond::Above, W32, length, (MAX_INLINE_ALLOCATION - 80) / 16, declined);
    // Twice the length and nine more, after the header.
    asm.shift(Shift::Left, W32, size, length, 4);
    asm.alu(Alu::Add, W32, size, size, 80);
    asm.mov(W32, SCRATCH, FIRST_SIZE);
    asm.select(Cond::Below, W32, length, FIRST_SIZE / 8 - 1, size, SCRATCH, size);
    asm.allocate(grown, size, declined);
    asm.store(Size::U8, at(grown, Header::TYPE), CellType::Store as i32);
    asm.shift(Shift::RightUnsigned, W32, size, size, 3);
    asm.alu(Alu::Sub, W32, size, size, 1);
    asm.store(Size::U32, at(grown, Header::LENGTH), size);
    let old = size;
    asm.load_word(old, at(owner, array::ELEMENTS));
    asm.copy_words((grown, store::VALUES), (old, store::VALUES), length);
    asm.store_word(at(owner, array::ELEMENTS), grown);
    let remember = asm.label();
    asm.branch_if_old(owner, remember);
    asm.bind(done);
    asm.mov(W64, SCRATCH, grown);
    asm.pop_pair(size, grown);
    asm.pop_pair(owner, length);
    asm.ret();
    asm.bind(remember);
    asm.remember(owner, None, grown, done);
    asm.bind(declined);
    asm.mov(W32, grown, 0);
    asm.jump(done);
}

impl Assembler {
    /// Makes a runtime call that runs no JavaScript and fires no watchpoint. Its result is in the scratch register.
    pub fn call_preserving(&mut self, call: RuntimeCall, arguments: &[Src]) {
        arguments
            .iter()
            .zip(0..)
            .for_each(|(&argument, index)| self.store_word(context_field(SAVED_REGISTERS + 8 * index), argument));
        self.load_word(SCRATCH, context_field(context::runtime_call(call)));
        self.call_stub(Stub::CallPreserving);
    }
}

pub(super) fn call_runtime(asm: &mut Assembler) {
    save_and_call(asm, |asm| {
        asm.load_word(ARGS[1], context_field(SAVED_REGISTERS));
        asm.load_word(ARGS[2], context_field(SAVED_REGISTERS + 8));
        asm.call_to(SCRATCH);
        asm.mov(W64, SCRATCH, RETURN);
    });
}

pub(super) fn wrap_to_int32(asm: &mut Assembler) {
    save_and_call(asm, |asm| {
        asm.fmov(FLOAT_ARGS[0], FLOAT_SCRATCH);
        asm.call_pure(RuntimeCall::WrapToInt32);
        asm.mov(W32, SCRATCH, RETURN);
    });
}
