//! A pattern as compiled for one encoding, and its move from the interpreter to machine code.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicUsize, Ordering};

use camshaft_masm::{Code, CodeSpace};

use crate::Input;
use crate::bytecode::{self, Program};
use crate::input::Encoding;
use crate::matcher::{self, Abort, Scratch};
use crate::native::MachineCode;
use crate::search::Search;
use crate::tree::Tree;

/// The value of [`Host::interrupt`] that ends a match.
pub const INTERRUPTED: usize = usize::MAX;

/// Heat is counted in code units searched, and a search has a cost of its own.
const HEAT_OF_A_SEARCH: usize = 64;
/// A pattern is hot once interpreting it has cost about what compiling it would.
const BASE_BUDGET: usize = 1024;
const BUDGET_PER_INSTRUCTION: usize = 32;

/// When a pattern is compiled to machine code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TierUp {
    Never,
    /// After some dozens of searches, for a search of long input, or in the middle of a slow match.
    WhenHot,
    AtOnce,
}

/// What matching needs from the program around it.
pub trait Host {
    /// A word that a match polls, and that any thread may set to [`INTERRUPTED`].
    fn interrupt(&self) -> &AtomicUsize;

    fn tier_up(&self) -> TierUp;

    fn code_space(&mut self) -> &mut CodeSpace;

    /// Tells of new machine code, which lives as long as its pattern.
    fn installed(&mut self, _code: &Code) {}
}

pub(crate) struct Compiled {
    pub search: Search,
    pub program: Program,
    encoding: Encoding,
    /// The heat that it takes to tier up from now.
    budget: Cell<usize>,
    /// Holds `None` if compiling failed.
    machine_code: OnceCell<Option<MachineCode>>,
}

impl Compiled {
    pub fn new(tree: &Tree) -> Self {
        let program = bytecode::emit(tree);
        let budget = Cell::new(BASE_BUDGET + BUDGET_PER_INSTRUCTION * program.ops.len());
        Self { search: Search::plan(tree), program, encoding: tree.encoding, budget, machine_code: OnceCell::new() }
    }

    #[inline(always)]
    pub fn machine_code(&self) -> Option<&MachineCode> {
        self.machine_code.get()?.as_ref()
    }

    #[inline(always)]
    pub fn find(&self, input: Input, start: usize, scratch: &mut Scratch, host: &mut impl Host) -> Result<bool, Abort> {
        let (encoding, length) = input.encoding_and_length();
        assert!(encoding == self.encoding && length <= Input::MAX_LENGTH);
        if start > length {
            return Ok(false);
        }
        if self.machine_code().is_none()
            && let Some(result) = self.warm_up(input, start, scratch, host)
        {
            return result;
        }
        let machine_code = self.machine_code().expect("the pattern has tiered up");
        // SAFETY: the code is this program's, and the encoding and the start have been checked.
        unsafe { machine_code.find(&self.program, input, start, scratch, host.interrupt()) }
    }

    /// Searches with the interpreter, or else makes the machine code and gives `None`.
    #[inline(never)]
    fn warm_up(
        &self,
        input: Input,
        start: usize,
        scratch: &mut Scratch,
        host: &mut dyn Host,
    ) -> Option<Result<bool, Abort>> {
        let tier_up = if self.machine_code.get().is_some() { TierUp::Never } else { host.tier_up() };
        let reach = if self.search.is_anchored() { 0 } else { input.encoding_and_length().1 - start };
        self.budget.set(self.budget.get().saturating_sub(HEAT_OF_A_SEARCH + reach));
        if tier_up == TierUp::WhenHot && self.budget.get() > 0 {
            // A match that lasts until the interpreter's first poll starts over in machine code.
            match self.interpret(input, start, scratch, &|| true) {
                Err(Abort::Interrupted) => {}
                result => return Some(result),
            }
        }
        if tier_up != TierUp::Never {
            let compile = || MachineCode::new(&self.program, &self.search, self.encoding, host.code_space());
            if let Some(machine_code) = self.machine_code.get_or_init(compile) {
                host.installed(machine_code.code());
                return None;
            }
        }
        Some(self.interpret(input, start, scratch, &|| host.interrupt().load(Ordering::Relaxed) == INTERRUPTED))
    }

    fn interpret(
        &self,
        input: Input,
        start: usize,
        scratch: &mut Scratch,
        stop: &dyn Fn() -> bool,
    ) -> Result<bool, Abort> {
        match input {
            Input::Latin1(text) => matcher::find(self, text, start, scratch, stop),
            Input::Utf16(text) => matcher::find(self, text, start, scratch, stop),
        }
    }
}
