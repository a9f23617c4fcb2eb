//! The instructions of the backtracking matcher.
//!
//! Its state is a position, registers that start with the captures' offsets, and one `bound` that the loops over a
//! single class use. An instruction that fails resumes the latest choice with the position and bound that it saved.

mod emit;

pub use emit::emit;

use crate::case::Folding;
use crate::class_table::ClassTable;
use crate::next_set::NextSet;
use crate::tree::{Assertion, Direction};

/// An index into [`Program::ops`].
pub type Pc = u32;
pub type Register = u32;

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    pub literals: Vec<u16>,
    pub classes: Vec<ClassTable>,
    pub guards: Vec<NextSet>,
    pub switches: Vec<Pc>,
    pub capture_count: u32,
    pub register_count: u32,
    /// Whether a surrogate pair is one character.
    pub pairs: bool,
}

impl Program {
    pub fn memory_size(&self) -> usize {
        let ranges: usize = self.classes.iter().map(|class| size_of_val(class.set().chars.ranges())).sum();
        size_of_val(&*self.ops)
            + size_of_val(&*self.literals)
            + size_of_val(&*self.classes)
            + size_of_val(&*self.guards)
            + size_of_val(&*self.switches)
            + ranges
    }
}

/// `class`, `guard` and `start` operands index the program's tables.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Unit(u16),
    EitherUnit(u16, u16),
    Literal {
        start: u32,
        length: u32,
    },
    Class {
        class: u32,
    },
    ClassBackward {
        class: u32,
    },
    /// A lookaround of one character.
    Peek {
        class: u32,
        direction: Direction,
        negated: bool,
    },
    Assert(Assertion),
    BackReference {
        group: u32,
        direction: Direction,
        folding: Option<Folding>,
    },

    /// Takes as many members as it may, and sets the bound to the end of the fewest that it must.
    Run {
        class: u32,
        min: u32,
        max: u32,
    },
    /// Retreats toward the bound until the guard allows what is next, and further each time that it is resumed.
    GiveBack {
        guard: u32,
        pairs: bool,
    },
    SetBound(u32),
    /// Takes members until the guard allows what is next, and more each time that it is resumed. The bound counts how
    /// many more it may take.
    TakeMore {
        class: u32,
        guard: u32,
    },

    Jump(Pc),
    /// Tries `preferred`, then `fallback`, leaving out either if its guard rules it out. The two guards are adjacent.
    Fork {
        preferred: Pc,
        fallback: Pc,
        guards: u32,
    },
    /// Jumps by the bucket of what is next.
    Switch {
        start: u32,
    },

    /// Stores the position until the matcher backtracks past here.
    Save(Register),
    /// Stores the position for good, where every path to a match passes exactly once.
    Overwrite(Register),
    /// Unsets a range of registers.
    Clear {
        start: Register,
        end: Register,
    },
    ResetCounter(Register),
    IncrementCounter(Register),
    JumpIfCounterBelow {
        counter: Register,
        limit: u32,
        target: Pc,
    },
    /// Fails if the position is the one saved.
    RequireProgress(Register),

    /// Notes the position and the height of the stack in two registers.
    EnterLook(Register),
    /// Returns to the noted position, and drops the choices made since.
    CommitLook(Register),
    /// Drops the choices made since the note, and fails.
    RejectLook(Register),
    Accept,
}
