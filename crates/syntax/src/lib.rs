//! From source text to a syntax tree with resolved scopes, or to its first early error.
//!
//! Inner functions are normally only *pre-parsed*: the same grammar checks them and notes what they capture, but builds
//! nothing. [`parse_function`] builds such a function's tree when it is first called.
//!
//! Source text is [WTF-8](wtf8) shorter than 4 GiB, and positions are byte offsets into it.

pub mod ast;
mod context;
mod error;
mod lexer;
pub mod listing;
mod name;
mod parser;
pub mod scope;
mod summary;
mod tree;
pub mod wtf8;

pub use bumpalo::Bump as Arena;
pub use context::Context;
pub use error::{ErrorKind, ParseError, Result, check_stack};
pub use name::{Name, Names};
pub use parser::goal::{
    parse_dynamic_function, parse_eval, parse_function, parse_module, parse_repl_input, parse_script,
};
pub use summary::{EvalScope, LazyFunction, SummaryId};
pub use tree::{Program, ReplInput, Tree};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to pre-parse functions that do not look immediately invoked.
    pub lazy: bool,
    /// Accepts `%Name(arguments)`, for the names that this knows.
    pub natives: Option<fn(&str) -> bool>,
    /// The lowest stack address that recursion may reach. Leave some room below it: the check is not in every frame.
    pub stack_limit: usize,
}

impl Default for Options {
    fn default() -> Self {
        Options { lazy: true, natives: None, stack_limit: 0 }
    }
}
