//! The tree of a pattern. A character in it is a code point under `u` and `v`, and otherwise a code unit.

use crate::{Flags, Property, StringProperty};

/// The upper bound of `*`, `+` and `{n,}`. Written bounds saturate to it.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Pattern {
    pub body: Node,
    /// The number of capturing groups, which are numbered from 1.
    pub group_count: u32,
    /// In order of first appearance.
    pub group_names: Vec<GroupName>,
}

/// A name, and the groups that bear it. At most one of them takes part in a match.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct GroupName {
    pub name: String,
    pub groups: Vec<u32>,
}

#[derive(Debug)]
pub enum Node {
    Char(u32),
    Dot,
    Class(Class),
    Assertion(Assertion),
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Capture {
        group: u32,
        body: Box<Node>,
    },
    /// `(?add-remove:body)`
    Modified {
        add: Flags,
        remove: Flags,
        body: Box<Node>,
    },
    Look {
        direction: Direction,
        negated: bool,
        body: Box<Node>,
    },
    BackReference(u32),
    NamedBackReference(String),
    Repeat {
        quantifier: Quantifier,
        body: Box<Node>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Assertion {
    Start,
    End,
    WordBoundary,
    NotWordBoundary,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

#[derive(Debug)]
pub struct Class {
    pub negated: bool,
    pub operation: SetOperation,
    pub items: Vec<ClassItem>,
}

/// How the items of a class combine, from left to right.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SetOperation {
    Union,
    Intersection,
    Subtraction,
}

#[derive(Debug)]
pub enum ClassItem {
    Char(u32),
    /// Inclusive.
    Range(u32, u32),
    Escape {
        escape: ClassEscape,
        negated: bool,
    },
    Property {
        property: Property,
        negated: bool,
    },
    StringProperty(StringProperty),
    /// `\q{...}`
    Strings(Vec<Vec<u32>>),
    Nested(Class),
}

/// `\d`, `\s` and `\w`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ClassEscape {
    Digit,
    Space,
    Word,
}

impl Class {
    /// <https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings>
    pub(crate) fn may_contain_strings(&self) -> bool {
        let mut answers = self.items.iter().map(|item| match item {
            ClassItem::StringProperty(_) => true,
            ClassItem::Strings(strings) => strings.iter().any(|string| string.len() != 1),
            ClassItem::Nested(class) => !class.negated && class.may_contain_strings(),
            _ => false,
        });
        match self.operation {
            SetOperation::Union => answers.any(|answer| answer),
            SetOperation::Intersection => answers.all(|answer| answer),
            SetOperation::Subtraction => answers.next() == Some(true),
        }
    }
}
