//! Compiles a program to machine code, together with its search.
//!
//! The code is a translation of the bytecode, so both matchers follow one analysis of the pattern. It differs from the
//! interpreter in its stack, whose entries hold the address at which to resume: see [`backtracking`].

mod backtracking;
mod characters;
mod entry;
mod instructions;
mod loops;
mod pool;
mod scan;
mod search;

use camshaft_masm::regs::{ARGS, FP, PRESERVED, RETURN, TEMPS};
use camshaft_masm::{Cond, Gpr, Label, Masm, Mem, Size, VECTOR_BYTES, W32, W64};

pub use entry::MachineCode;

use crate::bytecode::{Op, Pc, Program, Register};
use crate::input::Encoding;
use crate::search::Search;
use crate::{INTERRUPTED, Scratch};
use backtracking::ENTRY_WORDS;
use entry::Status;
use pool::Pool;

// The first four arguments stay where they arrive, and the last two move to the frame.
const TEXT: Gpr = ARGS[0];
const LENGTH: Gpr = ARGS[1];
const POSITION: Gpr = ARGS[2];
const REGISTERS: Gpr = ARGS[3];
const STACK_LIMIT: Mem = Mem::at(FP, -8);
const INTERRUPT: Mem = Mem::at(FP, -16);
/// Points past the latest entry of the backtracking stack.
const STACK: Gpr = ARGS[4];
const POOL: Gpr = ARGS[5];
/// The character that was read last.
const CHAR: Gpr = temporary(0);
/// Any step may clobber it.
const TEMP: Gpr = temporary(1);
/// As in the bytecode.
const BOUND: Gpr = PRESERVED[0];
/// Where a scan stops, if that is not the end of the text.
const LIMIT: Gpr = PRESERVED[1];
/// Where the current attempt began.
const START: Mem = register(0);

/// The `nth` of the registers that need no saving and hold no argument.
const fn temporary(mut nth: usize) -> Gpr {
    let mut index = 0;
    loop {
        let (candidate, mut argument) = (TEMPS[index], 0);
        while argument < ARGS.len() && ARGS[argument].index() != candidate.index() {
            argument += 1;
        }
        if argument == ARGS.len() {
            let Some(rest) = nth.checked_sub(1) else { return candidate };
            nth = rest;
        }
        index += 1;
    }
}

/// A larger program, in the units of [`weight`], stays with the interpreter: its code would take megabytes.
const MAX_WEIGHT: usize = 100_000;

/// Code that is not yet installed.
struct Output {
    code: Vec<u8>,
    register_words: usize,
    /// The most words that it pushes between two checks of the stack.
    unchecked_words: usize,
}

type Deferred<'a> = Box<dyn FnOnce(&mut Compiler<'a>) + 'a>;

struct Compiler<'a> {
    masm: Masm,
    program: &'a Program,
    encoding: Encoding,
    pool: Pool,
    /// By `Pc`, for the instructions that something jumps to.
    targets: Vec<Option<Target>>,
    /// Where the code being emitted goes if it fails: straight to the latest choice where that is known.
    fail: Label,
    /// Resumes the latest choice, whichever it is.
    backtrack: Label,
    /// By `Status`.
    exits: [Label; 4],
    /// What is rarely run, and is emitted after the rest.
    deferred: Vec<Deferred<'a>>,
    pushes: usize,
}

#[derive(Clone, Copy)]
struct Target {
    label: Label,
    is_loop_head: bool,
}

/// Roughly how many steps an instruction is unrolled to.
fn weight(op: &Op) -> usize {
    match *op {
        Op::Literal { length, .. } => length as usize / 2,
        Op::Clear { start, end } => (end - start) as usize,
        Op::Switch { .. } => 16,
        _ => 1,
    }
}

fn compile(program: &Program, search: &Search, encoding: Encoding) -> Option<Output> {
    if program.ops.iter().map(weight).sum::<usize>() + program.register_count as usize > MAX_WEIGHT {
        return None;
    }
    let register_words = (program.register_count as usize).next_multiple_of(ENTRY_WORDS);
    let mut masm = Masm::new();
    let (backtrack, pool, exits) = (masm.label(), masm.label(), [(); 4].map(|()| masm.label()));
    let mut compiler = Compiler {
        masm,
        program,
        encoding,
        pool: Pool::default(),
        targets: vec![None; program.ops.len()],
        fail: backtrack,
        backtrack,
        exits,
        deferred: Vec::new(),
        pushes: 0,
    };
    compiler.prologue(pool, register_words);
    compiler.search(search);
    compiler.instructions();
    compiler.epilogues();
    while let Some(emit) = compiler.deferred.pop() {
        emit(&mut compiler);
    }
    let mut masm = compiler.masm;
    masm.align(VECTOR_BYTES as u32);
    masm.bind(pool);
    masm.data(compiler.pool.bytes());
    Some(Output { code: masm.finish().code, register_words, unchecked_words: ENTRY_WORDS * compiler.pushes })
}

const fn register(register: Register) -> Mem {
    Mem::at(REGISTERS, 4 * register as i32)
}

impl<'a> Compiler<'a> {
    fn prologue(&mut self, pool: Label, register_words: usize) {
        let masm = &mut self.masm;
        masm.enter_frame();
        masm.push_pair(ARGS[4], ARGS[5]);
        masm.push_pair(BOUND, LIMIT);
        masm.lea(STACK, register(register_words as Register));
        masm.label_address(POOL, pool);
        // A failed attempt undoes its own writes, so once is enough.
        self.unset(2..2 * self.program.capture_count);
    }

    fn epilogues(&mut self) {
        for status in [Status::Found, Status::NotFound, Status::Interrupted, Status::StackFull] {
            self.masm.bind(self.exit(status));
            if status == Status::Found {
                self.masm.store(Size::U32, register(1), POSITION);
            }
            self.masm.mov(W32, RETURN, status as u32);
            self.masm.pop_pair(BOUND, LIMIT);
            self.masm.leave_frame();
            self.masm.ret();
        }
        self.masm.bind(self.backtrack);
        self.resume_latest();
    }

    fn exit(&self, status: Status) -> Label {
        self.exits[status as usize]
    }

    fn target(&self, pc: Pc) -> Label {
        self.targets[pc as usize].expect("every target has been marked").label
    }

    /// The label of code that is emitted later, and that does not fall off its end.
    fn out_of_line(&mut self, emit: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.masm.label();
        self.deferred.push(Box::new(move |compiler| {
            compiler.masm.bind(label);
            emit(compiler);
        }));
        label
    }

    fn poll(&mut self) {
        self.masm.mov(W64, TEMP, INTERRUPT);
        self.masm.branch_mem(Cond::Eq, Size::U64, Mem::at(TEMP, 0), INTERRUPTED as u64, self.exit(Status::Interrupted));
    }

    /// Unsets whole captures for good.
    fn unset(&mut self, registers: std::ops::Range<Register>) {
        registers.step_by(2).for_each(|start| self.masm.store(Size::U64, register(start), UNSET_CAPTURE));
    }
}

/// Both offsets of a capture, as one word.
const UNSET_CAPTURE: i64 = Scratch::UNSET as i32 as i64;
