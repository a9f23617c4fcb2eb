//! A backtracking engine for ECMAScript regular expressions, over Latin-1 and UTF-16 text.
//!
//! ```text
//! pattern -> syntax tree -> `tree`: flags applied, facts derived -> `bytecode` -> `matcher`, or once hot `native`
//!                             \-> `search`: where a match may start
//! ```
//!
//! A pattern is compiled for each encoding when it first meets it, so the Latin-1 program knows nothing of characters
//! above U+00FF.

mod bytecode;
mod case;
mod char_set;
mod class_table;
mod input;
mod matcher;
mod native;
mod next_set;
mod search;
mod tiering;
mod tree;

pub use camshaft_regexp_syntax::ast::GroupName;
pub use camshaft_regexp_syntax::{Error as SyntaxError, Flags};
pub use matcher::{Abort, Scratch};
pub use tiering::{Host, INTERRUPTED, TierUp};

use std::cell::Cell;

use camshaft_regexp_syntax::ast::{Node, Pattern};
use input::Encoding;
use tiering::Tiers;

/// The text to match against.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl Input<'_> {
    /// In code units.
    pub const MAX_LENGTH: usize = i32::MAX as usize;

    #[inline(always)]
    fn encoding_and_length(self) -> (Encoding, usize) {
        match self {
            Self::Latin1(text) => (Encoding::Latin1, text.len()),
            Self::Utf16(text) => (Encoding::Utf16, text.len()),
        }
    }
}

impl<'a> From<&'a [u8]> for Input<'a> {
    fn from(text: &'a [u8]) -> Self {
        Self::Latin1(text)
    }
}

impl<'a> From<&'a [u16]> for Input<'a> {
    fn from(text: &'a [u16]) -> Self {
        Self::Utf16(text)
    }
}

/// A valid pattern with its flags.
pub struct Regexp {
    pattern: Pattern,
    flags: Flags,
    /// Indexed by encoding.
    tiers: [Tiers; 2],
    memory_size: Cell<usize>,
}

impl Regexp {
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        // A syntax tree has about one node for each code unit.
        let memory_size = Cell::new(pattern.len() * size_of::<Node>());
        Ok(Self {
            pattern: camshaft_regexp_syntax::parse(pattern, flags)?,
            flags,
            tiers: Default::default(),
            memory_size,
        })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of captures, counting the whole match as capture 0.
    #[inline]
    pub fn capture_count(&self) -> usize {
        self.pattern.group_count as usize + 1
    }

    /// The names of groups, in order of first appearance.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.pattern.group_names
    }

    pub fn has_machine_code(&self) -> bool {
        self.tiers.iter().any(|tiers| tiers.machine_code.get().is_some())
    }

    /// About how many bytes are freed with the pattern: its syntax tree, its bytecode and its machine code.
    pub fn memory_size(&self) -> usize {
        self.memory_size.get()
    }
}
