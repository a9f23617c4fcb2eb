//! The boundary between Rust and a pattern's machine code, in both directions.
//!
//! The code works in one block of words: the program's registers, and above them the backtracking stack.

use std::sync::atomic::AtomicUsize;

use camshaft_masm::{Code, CodeSpace};

use crate::Input;
use crate::bytecode::Program;
use crate::case::Folding;
use crate::input::{Encoding, Unit};
use crate::matcher::{Abort, Scratch, skip_copy};
use crate::search::Search;
use crate::tree::Direction;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Status {
    NotFound,
    Found,
    Interrupted,
    StackFull,
}

/// `stack_limit` leaves room for what is pushed without a check.
type Entry = unsafe extern "C" fn(
    text: *const u8,
    length: usize,
    position: usize,
    registers: *mut u32,
    stack_limit: *mut u32,
    interrupt: &AtomicUsize,
) -> Status;

pub struct MachineCode {
    entry: Entry,
    capture_count: usize,
    /// The most words that the code pushes between two checks of the stack.
    unchecked_words: usize,
    /// Those and the registers.
    least_words: usize,
    code: Code,
}

impl MachineCode {
    /// Gives `None` if the program is too large, or the system refuses executable memory.
    pub fn new(program: &Program, search: &Search, encoding: Encoding, space: &mut CodeSpace) -> Option<Self> {
        let super::Output { code, register_words, unchecked_words } = super::compile(program, search, encoding)?;
        let code = space.install(&code).ok()?;
        // SAFETY: the code follows the C convention for this signature, and is kept beside the pointer.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code.start()) };
        let (capture_count, least_words) = (program.capture_count as usize, register_words + unchecked_words);
        Some(Self { entry, capture_count, unchecked_words, least_words, code })
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Whether there is a match, or `None` if the search needs more memory than `scratch` has.
    ///
    /// # Safety
    ///
    /// The code was compiled for the encoding of `input`, which is no longer than [`Input::MAX_LENGTH`], and `position`
    /// is at most its length.
    #[inline(always)]
    pub unsafe fn find(
        &self,
        input: Input,
        position: usize,
        scratch: &mut Scratch,
        interrupt: &AtomicUsize,
    ) -> Option<Result<bool, Abort>> {
        let (text, length) = match input {
            Input::Latin1(text) => (text.as_ptr(), text.len()),
            Input::Utf16(text) => (text.as_ptr().cast(), text.len()),
        };
        let words = scratch.lend(self.capture_count, self.least_words)?.as_mut_ptr_range();
        let stack_limit = words.end.wrapping_sub(self.unchecked_words);
        // SAFETY: the code reads only within the text, and writes only within the words.
        let status = unsafe { (self.entry)(text, length, position, words.start, stack_limit, interrupt) };
        if matches!(status, Status::NotFound | Status::Found) {
            return Some(Ok(status == Status::Found));
        }
        (status == Status::Interrupted).then_some(Err(Abort::Interrupted))
    }

    /// Memory grows geometrically, so a search starts over only a few times.
    pub fn make_room(&self, scratch: &mut Scratch) -> Result<(), Abort> {
        scratch.grow_for_machine_code(self.least_words)
    }
}

/// What [`back_reference`] gives if the text differs.
pub(super) const MISMATCH: usize = usize::MAX;

/// How a back reference compares, which the code passes by its index here.
pub(super) const COMPARISONS: [(Direction, Option<Folding>); 6] = {
    use {Direction::*, Folding::*};
    [
        (Forward, None),
        (Forward, Some(Legacy)),
        (Forward, Some(Unicode)),
        (Backward, None),
        (Backward, Some(Legacy)),
        (Backward, Some(Unicode)),
    ]
};

/// The position on the far side of a copy of the text from `start` to `end`.
///
/// # Safety
///
/// `text` and `length` are those that the code was given.
pub(super) unsafe extern "C" fn back_reference<U: Unit, const PAIRS: bool>(
    text: *const U,
    length: usize,
    position: usize,
    start: usize,
    end: usize,
    comparison: usize,
) -> usize {
    // SAFETY: they came from a slice that outlives the run.
    let text = unsafe { std::slice::from_raw_parts(text, length) };
    let (direction, folding) = COMPARISONS[comparison];
    skip_copy(&text[start..end], text, position, direction, folding, PAIRS).unwrap_or(MISMATCH)
}
