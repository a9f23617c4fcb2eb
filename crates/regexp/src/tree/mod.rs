//! The tree that back ends compile: a pattern with its flags applied, its classes resolved for one encoding, and facts
//! about every node.

mod class;
mod factor;
mod facts;
mod lower;

use std::ops::Range;

pub use camshaft_regexp_syntax::ast::{Direction, Quantifier, UNBOUNDED};
pub use facts::Facts;
pub use lower::lower;

use crate::Flags;
use crate::case::Folding;
use crate::char_set::CharSet;
use crate::input::Encoding;

pub struct Tree {
    pub root: Node,
    pub flags: Flags,
    pub encoding: Encoding,
    /// Counting the whole match.
    pub capture_count: u32,
    pub has_back_references: bool,
}

impl Tree {
    /// Whether a surrogate pair in the input is one character.
    pub fn reads_pairs(&self) -> bool {
        self.flags.either_unicode() && self.encoding == Encoding::Utf16
    }
}

pub struct Node {
    pub kind: Kind,
    /// Boxed to keep small the frames that build nodes recursively.
    pub facts: Box<Facts>,
}

pub enum Kind {
    /// One character.
    Set(Set),
    /// In source order, whichever way it is matched.
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Assertion(Assertion),
    Capture {
        group: u32,
        body: Box<Node>,
    },
    Look {
        direction: Direction,
        negated: bool,
        body: Box<Node>,
    },
    BackReference {
        group: u32,
        folding: Option<Folding>,
    },
    /// Each iteration forgets what `groups` captured in the one before.
    Repeat {
        quantifier: Quantifier,
        groups: Range<u32>,
        body: Box<Node>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Set {
    pub chars: CharSet,
    /// Whether surrogate pairs must be decoded to test it. Most sets are tested by code unit even under `u`.
    pub pairs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Assertion {
    InputStart,
    InputEnd,
    LineStart,
    LineEnd,
    /// With `folded`, the characters that fold to ASCII letters are word characters too.
    WordBoundary {
        negated: bool,
        folded: bool,
    },
}

impl Node {
    fn new(kind: Kind) -> Self {
        Self { facts: Facts::of(&kind), kind }
    }

    /// Nested sequences are flattened, so that literals and loops see their neighbours.
    fn sequence(nodes: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for node in nodes {
            match node.kind {
                Kind::Sequence(inner) => flat.extend(inner),
                _ => flat.push(node),
            }
        }
        if flat.len() == 1 { flat.swap_remove(0) } else { Self::new(Kind::Sequence(flat)) }
    }

    /// Neighbouring one-character alternatives become one set, which makes `(?:.|\n)*` a simple loop.
    fn alternation(nodes: impl IntoIterator<Item = Self>) -> Self {
        let mut merged: Vec<Self> = Vec::new();
        for node in nodes {
            if let Some(previous) = merged.last_mut()
                && let (Kind::Set(a), Kind::Set(b)) = (&previous.kind, &node.kind)
            {
                *previous = Self::new(Kind::Set(Set { chars: a.chars.union(&b.chars), pairs: a.pairs || b.pairs }));
            } else {
                merged.push(node);
            }
        }
        if merged.len() == 1 { merged.swap_remove(0) } else { Self::new(Kind::Alternation(merged)) }
    }

    /// The code unit that this node matches, if it matches just one.
    pub fn as_unit(&self) -> Option<u16> {
        match &self.kind {
            Kind::Set(Set { chars, pairs: false }) => chars.exactly().map(|[unit]| unit as u16),
            _ => None,
        }
    }
}
