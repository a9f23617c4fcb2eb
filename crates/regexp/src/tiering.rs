//! What a pattern is compiled to for one encoding, and its move from the interpreter to machine code.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicUsize, Ordering};

use camshaft_masm::{Code, CodeSpace};

use crate::bytecode::{self, Program};
use crate::matcher::{self, Abort, Scratch};
use crate::native::MachineCode;
use crate::search::Search;
use crate::tree;
use crate::{Input, Regexp};

/// The value of [`Host::interrupt`] that ends a match.
pub const INTERRUPTED: usize = usize::MAX;

/// Heat is counted as [`Search::cost`] is, and each search adds this for its fixed costs.
const HEAT_OF_A_SEARCH: usize = 64;
/// A pattern is hot once interpreting it has cost about what compiling it would.
const BASE_BUDGET: usize = 4096;
const BUDGET_PER_INSTRUCTION: usize = 128;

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

    /// Tells of memory that a pattern or the backtracking stack has taken.
    fn allocated(&mut self, _bytes: usize) {}

    /// Tells of new machine code, which lives as long as its pattern.
    fn installed(&mut self, _code: &Code) {}
}

pub(crate) struct Compiled {
    pub search: Search,
    pub program: Program,
    /// The heat that it takes to tier up from now, or `None` once that has been tried.
    budget: Cell<Option<usize>>,
}

#[derive(Default)]
pub(crate) struct Tiers {
    bytecode: OnceCell<Box<Compiled>>,
    pub machine_code: OnceCell<MachineCode>,
}

impl Regexp {
    /// Finds the first match at or after `start`, or with the `y` flag at `start` only, and leaves its captures in
    /// `scratch`.
    #[inline(always)]
    pub fn exec<'a>(
        &self,
        input: impl Into<Input<'a>>,
        start: usize,
        scratch: &mut Scratch,
        host: impl Host,
    ) -> Result<bool, Abort> {
        let input = input.into();
        let (encoding, length) = input.encoding_and_length();
        assert!(length <= Input::MAX_LENGTH, "offsets into the input must fit in 32 bits");
        if start > length {
            return Ok(false);
        }
        // SAFETY: the code is that of the input's encoding, and the length and the start have been checked.
        let find = |code: &MachineCode| unsafe { code.find(input, start, scratch, host.interrupt()) };
        match self.tiers[encoding as usize].machine_code.get().and_then(find) {
            Some(result) => result,
            None => self.exec_slowly(input, start, scratch, host),
        }
    }

    /// For a pattern that has no machine code, or too little memory to run it in.
    #[cold]
    #[inline(never)]
    fn exec_slowly(
        &self,
        input: Input,
        start: usize,
        scratch: &mut Scratch,
        mut host: impl Host,
    ) -> Result<bool, Abort> {
        let size_before = self.memory_size() + scratch.memory_size();
        let result = match self.tiers[input.encoding_and_length().0 as usize].machine_code.get() {
            Some(machine_code) => machine_code.make_room(scratch).err().map(Err),
            None => self.warm_up(input, start, scratch, &mut host),
        };
        host.allocated((self.memory_size() + scratch.memory_size()).saturating_sub(size_before));
        result.unwrap_or_else(|| self.exec(input, start, scratch, host))
    }

    /// Searches with the interpreter, or else makes the machine code and gives `None`.
    fn warm_up(
        &self,
        input: Input,
        start: usize,
        scratch: &mut Scratch,
        host: &mut dyn Host,
    ) -> Option<Result<bool, Abort>> {
        let (encoding, length) = input.encoding_and_length();
        let tiers = &self.tiers[encoding as usize];
        let compiled = tiers.bytecode.get_or_init(|| {
            let tree = tree::lower(&self.pattern, self.flags, encoding);
            let program = bytecode::emit(&tree);
            let budget = Cell::new(Some(BASE_BUDGET + BUDGET_PER_INSTRUCTION * program.ops.len()));
            self.memory_size.update(|size| size + size_of::<Compiled>() + program.memory_size());
            Box::new(Compiled { search: Search::plan(&tree), program, budget })
        });
        let mut interpret = |stop: &dyn Fn() -> bool| match input {
            Input::Latin1(text) => matcher::find(compiled, text, start, scratch, stop),
            Input::Utf16(text) => matcher::find(compiled, text, start, scratch, stop),
        };
        if let Some(budget) = compiled.budget.get().filter(|_| host.tier_up() != TierUp::Never) {
            let heat = HEAT_OF_A_SEARCH + compiled.search.cost(length - start);
            if host.tier_up() == TierUp::WhenHot && heat < budget {
                compiled.budget.set(Some(budget - heat));
                // A match that lasts until the interpreter's first poll starts over in machine code.
                match interpret(&|| true) {
                    Err(Abort::Interrupted) => {}
                    result => return Some(result),
                }
            }
            compiled.budget.set(None);
            if let Some(made) = MachineCode::new(&compiled.program, &compiled.search, encoding, host.code_space()) {
                self.memory_size.update(|size| size + made.code().len());
                host.installed(tiers.machine_code.get_or_init(|| made).code());
                return None;
            }
        }
        Some(interpret(&|| host.interrupt().load(Ordering::Relaxed) == INTERRUPTED))
    }
}
