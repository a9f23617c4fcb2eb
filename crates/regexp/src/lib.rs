//! A backtracking engine for ECMAScript regular expressions, over Latin-1 and UTF-16 text.
//!
//! ```text
//! pattern -> syntax tree -> `tree`: flags applied, facts derived -> `bytecode` -> `matcher`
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
mod next_set;
mod search;
mod tree;

use std::sync::OnceLock;

pub use camshaft_regexp_syntax::ast::GroupName;
pub use camshaft_regexp_syntax::{Error as SyntaxError, Flags};
pub use matcher::{Abort, Scratch};

use bytecode::Program;
use camshaft_regexp_syntax::ast::Pattern;
use input::Unit;
use search::Search;

/// The text to match against. It must be shorter than `u32::MAX` code units.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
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
    compiled: [OnceLock<Box<Compiled>>; 2],
}

struct Compiled {
    search: Search,
    program: Program,
}

impl Regexp {
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        Ok(Self { pattern: camshaft_regexp_syntax::parse(pattern, flags)?, flags, compiled: Default::default() })
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of captures, counting the whole match as capture 0.
    pub fn capture_count(&self) -> usize {
        self.pattern.group_count as usize + 1
    }

    /// The names of groups, in order of first appearance.
    pub fn group_names(&self) -> &[GroupName] {
        &self.pattern.group_names
    }

    /// Finds the first match at or after `start`, or with the `y` flag at `start` only, and leaves its captures in
    /// `scratch`. A long match calls `interrupted` now and then, and gives up if that returns true.
    #[inline]
    pub fn exec<'a>(
        &self,
        input: impl Into<Input<'a>>,
        start: usize,
        scratch: &mut Scratch,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<bool, Abort> {
        self.exec_input(input.into(), start, scratch, interrupted)
    }

    /// Not generic, so that the matcher is compiled here and not in each caller's crate.
    fn exec_input(
        &self,
        input: Input<'_>,
        start: usize,
        scratch: &mut Scratch,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<bool, Abort> {
        match input {
            Input::Latin1(text) => matcher::find(self.compiled::<u8>(), text, start, scratch, interrupted),
            Input::Utf16(text) => matcher::find(self.compiled::<u16>(), text, start, scratch, interrupted),
        }
    }

    fn compiled<U: Unit>(&self) -> &Compiled {
        self.compiled[U::ENCODING as usize].get_or_init(|| {
            let tree = tree::lower(&self.pattern, self.flags, U::ENCODING);
            Box::new(Compiled { search: Search::plan(&tree), program: bytecode::emit(&tree) })
        })
    }
}
