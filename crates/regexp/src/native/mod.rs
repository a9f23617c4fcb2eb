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

use std::mem::offset_of;

use camshaft_masm::regs::{ARGS, PRESERVED, RETURN, TEMPS};
use camshaft_masm::{Cond, Gpr, Label, Masm, Mem, Size, VECTOR_BYTES, W32, W64};

pub use entry::{MachineCode, StackEntry};

use crate::bytecode::{Op, Pc, Program, Register};
use crate::input::Encoding;
use crate::search::Search;
use crate::{INTERRUPTED, Scratch};
use entry::{Frame, Status};
use pool::Pool;

/// The character that was read last.
const CHAR: Gpr = TEMPS[0];
/// Any step may clobber it.
const TEMP: Gpr = TEMPS[1];
const POSITION: Gpr = TEMPS[2];
const TEXT: Gpr = TEMPS[3];
const LENGTH: Gpr = TEMPS[4];
/// Points past the latest entry of the backtracking stack.
const STACK: Gpr = TEMPS[5];
const POOL: Gpr = TEMPS[6];
/// As in the bytecode.
const BOUND: Gpr = TEMPS[7];
const FRAME: Gpr = PRESERVED[0];
const REGISTERS: Gpr = PRESERVED[1];
/// Where the current attempt began.
const START: Gpr = PRESERVED[2];
/// Where a scan stops, if that is not the end of the text.
const LIMIT: Gpr = PRESERVED[3];

/// A larger program, in the units of [`weight`], stays with the interpreter: its code would take megabytes.
const MAX_WEIGHT: usize = 100_000;

macro_rules! frame {
    ($field:ident) => {
        Mem::at(FRAME, offset_of!(Frame, $field) as i32)
    };
}
use frame;

/// Code that is not yet installed.
struct Output {
    code: Vec<u8>,
    /// The most entries that it pushes between two checks of the stack.
    unchecked_entries: usize,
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
    compiler.prologue(pool);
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
    Some(Output { code: masm.finish().code, unchecked_entries: compiler.pushes })
}

fn register(register: Register) -> Mem {
    Mem::at(REGISTERS, 4 * register as i32)
}

impl<'a> Compiler<'a> {
    fn prologue(&mut self, pool: Label) {
        let masm = &mut self.masm;
        masm.enter_frame();
        masm.push_pair(FRAME, REGISTERS);
        masm.push_pair(START, LIMIT);
        masm.mov(W64, FRAME, ARGS[0]);
        masm.mov(W64, TEXT, frame!(text));
        masm.mov(W64, LENGTH, frame!(length));
        masm.mov(W64, POSITION, frame!(position));
        masm.mov(W64, REGISTERS, frame!(registers));
        masm.mov(W64, STACK, frame!(stack));
        masm.label_address(POOL, pool);
        // A failed attempt undoes its own writes, so once is enough.
        self.unset(2..2 * self.program.capture_count);
    }

    fn epilogues(&mut self) {
        for status in [Status::Found, Status::NotFound, Status::Interrupted, Status::StackFull] {
            self.masm.bind(self.exit(status));
            match status {
                Status::Found => {
                    self.masm.store(Size::U32, register(0), START);
                    self.masm.store(Size::U32, register(1), POSITION);
                }
                Status::StackFull => self.masm.store(Size::U64, frame!(position), START),
                Status::NotFound | Status::Interrupted => {}
            }
            self.masm.mov(W32, RETURN, status as u32);
            self.masm.pop_pair(START, LIMIT);
            self.masm.pop_pair(FRAME, REGISTERS);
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
        self.masm.mov(W64, TEMP, frame!(interrupt));
        self.masm.branch_mem(Cond::Eq, Size::U64, Mem::at(TEMP, 0), INTERRUPTED as u64, self.exit(Status::Interrupted));
    }

    /// Unsets whole captures for good.
    fn unset(&mut self, registers: std::ops::Range<Register>) {
        registers.step_by(2).for_each(|start| self.masm.store(Size::U64, register(start), UNSET_CAPTURE));
    }
}

/// Both offsets of a capture, as one word.
const UNSET_CAPTURE: i64 = Scratch::UNSET as i32 as i64;
