//! The ways in which source text is rejected.

use std::borrow::Cow;
use std::fmt;

/// Whose fault a failed parse is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text breaks the grammar or an early-error rule.
    Syntax,
    /// The text may be valid, but nests deeper than the stack allows.
    TooDeep,
}

/// The first error found in a source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub kind: ErrorKind,
    pub message: Cow<'static, str>,
    /// Byte offset of the offending token.
    pub position: u32,
}

impl ParseError {
    /// Whether the parser stopped at the end of `source`, or at a comment or string that another line could close.
    pub fn is_for_lack_of_input(&self, source: &[u8]) -> bool {
        let is_continued = |line: &[u8]| line.trim_ascii_end().ends_with(b"\\");
        match &source[self.position as usize..] {
            [] | [b'/', b'*', ..] => true,
            string @ [b'"' | b'\'', ..] => string.split_inclusive(|&byte| byte == b'\n').all(is_continued),
            _ => false,
        }
    }
}

/// Boxed, so that the success path of every grammar rule stays small.
pub type Result<T> = std::result::Result<T, Box<ParseError>>;

#[cold]
pub(crate) fn fail<T>(position: u32, message: impl Into<Cow<'static, str>>) -> Result<T> {
    Err(Box::new(ParseError { kind: ErrorKind::Syntax, message: message.into(), position }))
}

/// Fails once the stack, which grows downwards, has passed the address `limit`.
#[inline]
pub fn check_stack(limit: usize, position: u32) -> Result<()> {
    #[cold]
    fn too_deep(position: u32) -> Box<ParseError> {
        Box::new(ParseError { kind: ErrorKind::TooDeep, message: "Maximum call stack size exceeded".into(), position })
    }
    let probe = 0u8;
    if (&raw const probe).addr() < limit { Err(too_deep(position)) } else { Ok(()) }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} (at byte {})", self.message, self.position)
    }
}

impl std::error::Error for ParseError {}
