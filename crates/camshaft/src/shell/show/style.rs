//! The colours of shown values.

use camshaft_runtime::{Unpacked, Value};

/// Whether text has a terminal's escape sequences for colour.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Colours {
    Off,
    On,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    /// Numbers and booleans.
    Scalar,
    String,
    Symbol,
    Null,
    /// `undefined` and holes.
    Absent,
    Date,
    RegExp,
    /// Functions, and remarks that stand in for a value.
    Special,
}

impl Style {
    pub fn of(value: Value) -> Style {
        match value.unpack() {
            Unpacked::Undefined => Style::Absent,
            Unpacked::Null => Style::Null,
            Unpacked::Boolean(_) | Unpacked::Number(_) | Unpacked::BigInt(_) => Style::Scalar,
            Unpacked::String(_) => Style::String,
            Unpacked::Symbol(_) => Style::Symbol,
            Unpacked::Object(_) => Style::Special,
        }
    }
}

impl Colours {
    pub(super) fn paint(self, style: Style, text: String) -> String {
        let (on, off) = match style {
            _ if self == Colours::Off => return text,
            Style::Null => (1, 22),
            Style::RegExp => (31, 39),
            Style::String | Style::Symbol => (32, 39),
            Style::Scalar => (33, 39),
            Style::Date => (35, 39),
            Style::Special => (36, 39),
            Style::Absent => (90, 39),
        };
        format!("\x1b[{on}m{text}\x1b[{off}m")
    }
}

/// The pieces of `text` between its escape sequences.
pub(super) fn visible(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split('\x1b');
    pieces.next().into_iter().chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest)))
}
