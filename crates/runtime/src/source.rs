//! Source text, and positions in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub struct Source {
    pub name: Arc<str>,
    /// UTF-8, in which the source of `eval` may also have lone surrogates.
    pub text: Box<[u8]>,
    /// Part of the standard library: hidden from stack traces and from `toString`.
    pub(crate) is_builtin: bool,
    /// Typed at a REPL: it may declare a global `let` or `const` again.
    pub(crate) is_repl_input: bool,
    line_starts: OnceLock<Vec<u32>>,
    /// How many code units come before each block of the text, so that a column on a minified line is quick to find.
    block_units: OnceLock<Vec<usize>>,
}

/// A byte position in a source.
#[derive(Clone)]
pub struct Location {
    pub source: Arc<Source>,
    pub position: u32,
}

impl Source {
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Box<[u8]>>) -> Source {
        Source {
            name: name.into(),
            text: text.into(),
            is_builtin: false,
            is_repl_input: false,
            line_starts: OnceLock::new(),
            block_units: OnceLock::new(),
        }
    }

    /// The length of the line terminator at `at`, or zero.
    fn terminator_at(&self, at: usize) -> usize {
        match self.text[at..] {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
            _ => 0,
        }
    }

    /// How many UTF-16 code units come before the byte at `at`.
    fn units_before(&self, at: usize) -> usize {
        const BLOCK: usize = 1024;
        let units = |bytes: &[u8]| -> usize {
            bytes.iter().map(|&byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum()
        };
        let blocks = self.block_units.get_or_init(|| {
            let ends = self.text.chunks(BLOCK).scan(0, |total, block| {
                *total += if block.is_ascii() { block.len() } else { units(block) };
                Some(*total)
            });
            std::iter::once(0).chain(ends).collect()
        });
        blocks[at / BLOCK] + units(&self.text[at - at % BLOCK..at])
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
            let ends = memchr::memchr3_iter(b'\n', b'\r', 0xE2, &self.text).filter(|&at| self.terminator_at(at) != 0);
            let mut starts: Vec<u32> =
                [first].into_iter().chain(ends.map(|at| (at + self.terminator_at(at)) as u32)).collect();
            starts.dedup();
            starts
        })
    }
}

impl Location {
    /// The line, from 1, and the bytes of it that come before the position.
    fn locate(&self) -> (usize, Range<usize>) {
        let starts = self.source.line_starts();
        let line = starts.partition_point(|&start| start <= self.position).max(1);
        let start = starts[line - 1] as usize;
        (line, start..(self.position as usize).clamp(start, self.source.text.len()))
    }

    /// Both from 1. Columns count UTF-16 code units.
    pub fn line_and_column(&self) -> (usize, usize) {
        let (line, before) = self.locate();
        (line, 1 + self.source.units_before(before.end) - self.source.units_before(before.start))
    }

    /// The text of the line, before the position and from it on.
    pub fn split_line(&self) -> (String, String) {
        let (source, (_, before)) = (&self.source, self.locate());
        let end =
            (before.end..source.text.len()).find(|&at| source.terminator_at(at) != 0).unwrap_or(source.text.len());
        let text = |range: Range<usize>| String::from_utf8_lossy(&source.text[range]).into_owned();
        (text(before.clone()), text(before.end..end))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (line, column) = self.line_and_column();
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}
