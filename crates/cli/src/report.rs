//! How an uncaught error is shown.

use std::fmt::{self, Display};
use std::io::{self, Write};

/// How much of a long line, such as a minified one, is shown on each side of the caret.
const CONTEXT: usize = 80;

pub struct Report<'a>(pub &'a camshaft::Error);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.0;
        if let Some(position) = error.position() {
            write!(f, "{position}: ")?;
        }
        writeln!(f, "{}", error.message())?;
        if let Some((before, rest)) = error.source_line() {
            let before = before
                .char_indices()
                .nth_back(CONTEXT)
                .map_or(before.into(), |(cut, _)| format!("...{}", &before[cut..]));
            let rest = rest.char_indices().nth(CONTEXT).map_or(rest.into(), |(cut, _)| format!("{}...", &rest[..cut]));
            let indent: String = before.chars().map(|each| if each == '\t' { each } else { ' ' }).collect();
            writeln!(f, "{before}{rest}\n{indent}^")?;
        }
        error.frames().iter().try_for_each(|frame| writeln!(f, "    {frame}"))
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn complain(text: impl Display) {
    _ = write!(io::stderr(), "{text}");
}
