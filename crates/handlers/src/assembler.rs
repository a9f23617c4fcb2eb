//! The macro-assembler with the engine's conventions: pinned registers, temporaries, and calls through the context.

use std::ops::{Deref, DerefMut};

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::context;
use camshaft_bytecode::Opcode;
use camshaft_masm::regs::{ARGS, FLOAT_TEMPS, FP, TEMPS};
use camshaft_masm::{Fpr, Gpr, Masm, Mem, Size, W64};

pub mod roles {
    use camshaft_masm::Gpr;
    use camshaft_masm::regs::{ARGS, PRESERVED};

    /// Pinned in all generated code.
    pub const CONTEXT: Gpr = PRESERVED[3];
    pub const SMI_TAG: Gpr = PRESERVED[4];
    /// Tiers 0 and 1 reload these after every call.
    pub const FEEDBACK: Gpr = PRESERVED[0];
    pub const BYTECODE: Gpr = PRESERVED[2];
    /// What a function is entered with.
    pub const CALLEE: Gpr = ARGS[1];
    pub const ARGUMENT_WORD: Gpr = ARGS[4];
}

pub fn at(base: Gpr, offset: i32) -> Mem {
    Mem::at(base, offset)
}

pub fn context_field(offset: i32) -> Mem {
    Mem::at(roles::CONTEXT, offset)
}

pub fn frame_field(offset: i32) -> Mem {
    Mem::at(FP, offset)
}

pub struct Assembler {
    masm: Masm,
    /// By register index.
    pub(crate) taken: u32,
    pub(crate) taken_floats: u32,
}

impl Default for Assembler {
    fn default() -> Assembler {
        Assembler { masm: Masm::new(), taken: 0, taken_floats: 0 }
    }
}

impl Assembler {
    pub fn into_masm(self) -> Masm {
        self.masm
    }

    /// A free register, until the end of the enclosing [`Assembler::scope`].
    pub(crate) fn temp(&mut self) -> Gpr {
        let free = TEMPS.into_iter().find(|register| self.taken >> register.index() & 1 == 0);
        self.claim(free.expect("a handler needs more temporaries than there are"))
    }

    /// Takes a particular register, which a convention fixes.
    pub(crate) fn claim(&mut self, register: Gpr) -> Gpr {
        assert!(self.taken >> register.index() & 1 == 0, "{register:?} is in use");
        self.taken |= 1 << register.index();
        register
    }

    pub(crate) fn float_temp(&mut self) -> Fpr {
        self.taken_floats += 1;
        FLOAT_TEMPS[self.taken_floats as usize - 1]
    }

    pub(crate) fn scope<R>(&mut self, body: impl FnOnce(&mut Assembler) -> R) -> R {
        let outer = (self.taken, self.taken_floats);
        let result = body(self);
        (self.taken, self.taken_floats) = outer;
        result
    }

    pub fn load_word(&mut self, dst: Gpr, mem: Mem) {
        self.load(Size::U64, dst, mem);
    }

    pub fn store_word(&mut self, mem: Mem, src: impl Into<camshaft_masm::Src>) {
        self.store(Size::U64, mem, src);
    }

    /// Passes the context, and lets Rust find this frame.
    pub(crate) fn prepare_runtime_call(&mut self) {
        self.mov(W64, ARGS[0], roles::CONTEXT);
        self.store_word(context_field(context::TOP_FRAME), FP);
    }

    /// The arguments after the context are in their registers.
    pub fn call_runtime(&mut self, call: RuntimeCall) {
        self.prepare_runtime_call();
        self.call_pure(call);
    }

    pub fn call_pure(&mut self, call: RuntimeCall) {
        self.call_to(context_field(context::runtime_call(call)));
    }

    /// Calls an instruction's slow path, through its stub if it has one.
    pub fn call_slow_path(&mut self, opcode: Opcode) {
        match Stub::fronting(opcode) {
            Some(stub) => self.call_stub(stub),
            None => {
                self.prepare_runtime_call();
                self.call_to(context_field(context::slow_path(opcode)));
            }
        }
    }

    pub fn call_stub(&mut self, stub: Stub) {
        self.call_to(context_field(context::stub(stub)));
    }

    pub fn jump_to_stub(&mut self, stub: Stub) {
        self.jump_to(context_field(context::stub(stub)));
    }
}

impl Deref for Assembler {
    type Target = Masm;

    fn deref(&self) -> &Masm {
        &self.masm
    }
}

impl DerefMut for Assembler {
    fn deref_mut(&mut self) -> &mut Masm {
        &mut self.masm
    }
}
