//! The boundary between Rust and a pattern's machine code, in both directions.

use std::sync::atomic::AtomicUsize;

use camshaft_masm::{Code, CodeSpace};

use crate::Input;
use crate::bytecode::{Op, Program};
use crate::input::{Encoding, Unit};
use crate::matcher::{Abort, Scratch, skip_copy};
use crate::search::Search;

/// The address at which to resume, and a word for the code there.
pub type StackEntry = [u64; 2];

/// What one run of the code is given.
#[repr(C)]
pub(super) struct Frame {
    pub text: *const u8,
    pub length: usize,
    /// Where the search begins. The code also passes positions out through it.
    pub position: usize,
    pub registers: *mut u32,
    pub stack: *mut StackEntry,
    /// Leaves room for the entries that are pushed without a check.
    pub stack_limit: *mut StackEntry,
    pub interrupt: *const AtomicUsize,
    program: *const Program,
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Status {
    NotFound,
    Found,
    Interrupted,
    /// The search can go on from the frame's position, given a larger stack.
    StackFull,
}

/// What [`back_reference`] gives if the text differs.
pub(super) const MISMATCH: usize = usize::MAX;

type Entry = unsafe extern "C" fn(&mut Frame) -> Status;

pub struct MachineCode {
    code: Code,
    start: Entry,
    unchecked_entries: usize,
}

impl MachineCode {
    /// Gives `None` if the program is too large, or the system refuses executable memory.
    pub fn new(program: &Program, search: &Search, encoding: Encoding, space: &mut CodeSpace) -> Option<Self> {
        let super::Output { code, unchecked_entries } = super::compile(program, search, encoding)?;
        let code = space.install(&code).ok()?;
        // SAFETY: the code follows the C convention for this signature, and is kept beside the pointer.
        let start = unsafe { std::mem::transmute::<*const u8, Entry>(code.start()) };
        Some(Self { code, start, unchecked_entries })
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    /// # Safety
    ///
    /// The code was compiled from `program` for the encoding of `input`, and `position` is within that or at its end.
    #[inline(always)]
    pub unsafe fn find(
        &self,
        program: &Program,
        input: Input,
        mut position: usize,
        scratch: &mut Scratch,
        interrupt: &AtomicUsize,
    ) -> Result<bool, Abort> {
        let (text, length) = match input {
            Input::Latin1(text) => (text.as_ptr(), text.len()),
            Input::Utf16(text) => (text.as_ptr().cast(), text.len()),
        };
        loop {
            let (registers, stack) = scratch.lend(program, self.unchecked_entries)?;
            let stack_range = stack.as_mut_ptr_range();
            let mut frame = Frame {
                text,
                length,
                position,
                registers: registers.as_mut_ptr(),
                stack: stack_range.start.cast(),
                stack_limit: stack_range.end.wrapping_sub(self.unchecked_entries).cast(),
                interrupt,
                program,
            };
            // SAFETY: the code reads only within the text, writes only the program's registers, and pushes no more
            // entries past the limit than there is room for.
            match unsafe { (self.start)(&mut frame) } {
                Status::NotFound => return Ok(false),
                Status::Found => return Ok(true),
                Status::Interrupted => return Err(Abort::Interrupted),
                // The stack grows geometrically, so repeating the attempt costs at most a constant factor.
                Status::StackFull => scratch.grow_machine_stack(self.unchecked_entries)?,
            }
            position = frame.position;
        }
    }
}

/// Runs the back reference at `pc`, whose group has captured, from the frame's position. Gives the position after it.
pub(super) extern "C" fn back_reference<U: Unit>(frame: &Frame, pc: u32) -> usize {
    // SAFETY: `find` took these from references that outlive the run, and the code does not write while it waits.
    let (program, text) =
        unsafe { (&*frame.program, std::slice::from_raw_parts(frame.text.cast::<U>(), frame.length)) };
    let Op::BackReference { group, direction, folding } = program.ops[pc as usize] else { return MISMATCH };
    // SAFETY: the registers start with two for each capture.
    let [start, end] = unsafe { frame.registers.cast::<[u32; 2]>().add(group as usize).read() };
    let captured = &text[start as usize..end as usize];
    skip_copy(captured, text, frame.position, direction, folding, program.pairs).unwrap_or(MISMATCH)
}
