//! The parser for [ECMAScript patterns](https://tc39.es/ecma262/#sec-patterns), Annex B included.
//!
//! It reports every early error, and leaves classes as they were written, so that checking a literal never builds a
//! set of characters.

#![forbid(unsafe_code)]

pub mod ast;
mod error;
mod flags;
mod parser;
mod property;

pub use error::Error;
pub use flags::Flags;
pub use parser::{MAX_GROUPS, MAX_NESTING, parse};
pub use property::{Property, StringProperty};

/// Reports the early error in `pattern`, if it has one.
pub fn validate(pattern: &[u16], flags: Flags) -> Result<(), Error> {
    parse(pattern, flags).map(drop)
}
