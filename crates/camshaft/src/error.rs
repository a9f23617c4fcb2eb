//! Errors, as plain data that can leave the runtime.

use std::fmt;

use camshaft_runtime::{Exception, Location, StackFrame};

pub type Result<T> = std::result::Result<T, Error>;

/// A syntax error, an exception that nothing caught, or an interrupt. It displays as its message and its stack.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    position: Option<Position>,
    /// The line at `position`, before it and from it on.
    line: Option<(String, String)>,
    frames: Vec<Frame>,
}

/// A place in a script. It displays as `script:line:column`.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Position {
    pub script: String,
    /// From 1.
    pub line: usize,
    /// From 1, in UTF-16 code units.
    pub column: usize,
}

/// One call on the stack.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Empty for a script or an anonymous function.
    pub function: String,
    pub position: Position,
    shown: String,
}

impl Position {
    fn new(location: &Location) -> Position {
        let (line, column) = location.line_and_column();
        Position { script: location.source.name.to_string(), line, column }
    }
}

impl Error {
    pub(crate) fn from_exception(Exception { description, location, stack }: Exception) -> Error {
        let frame = |frame: StackFrame| Frame {
            shown: frame.to_string(),
            position: Position::new(&frame.location),
            function: frame.function,
        };
        Error(Box::new(Details {
            message: description,
            position: location.as_ref().map(Position::new),
            line: location.as_ref().map(Location::split_line),
            frames: stack.into_iter().map(frame).collect(),
        }))
    }

    /// What was thrown, such as `TypeError: x is not a function`.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it was thrown, or what could not be parsed.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }

    /// The source line at [`Error::position`]: the part before it, and the rest.
    pub fn source_line(&self) -> Option<(&str, &str)> {
        self.0.line.as_ref().map(|(before, rest)| (before.as_str(), rest.as_str()))
    }

    /// The innermost ten calls at the throw.
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.script, self.line, self.column)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        if let (Some(position), []) = (self.position(), self.frames()) {
            write!(f, "\n    at {position}")?;
        }
        self.frames().iter().try_for_each(|frame| write!(f, "\n    {frame}"))
    }
}

impl std::error::Error for Error {}
