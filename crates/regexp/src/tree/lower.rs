//! Turns the syntax tree into a [`Tree`].

use std::cmp::Reverse;

use camshaft_regexp_syntax::ast::{self, Pattern};

use super::class::{Members, close, folding};
use super::{Assertion, Direction, Kind, Node, Set, Tree, factor};
use crate::Flags;
use crate::case::Folding;
use crate::char_set::{CharSet, MAX_CODE_POINT};
use crate::input::Encoding;

pub fn lower(pattern: &Pattern, flags: Flags, encoding: Encoding) -> Tree {
    let max_char = match encoding {
        Encoding::Latin1 => 0xFF,
        Encoding::Utf16 if flags.either_unicode() => MAX_CODE_POINT,
        Encoding::Utf16 => 0xFFFF,
    };
    let mut lowering =
        Lowering { pattern, max_char, direction: Direction::Forward, next_group: 1, has_back_references: false };
    let root = lowering.node(&pattern.body, flags);
    Tree {
        root,
        flags,
        encoding,
        capture_count: lowering.next_group,
        has_back_references: lowering.has_back_references,
    }
}

struct Lowering<'a> {
    pattern: &'a Pattern,
    /// The highest character that the input can hold.
    max_char: u32,
    direction: Direction,
    next_group: u32,
    has_back_references: bool,
}

impl Lowering<'_> {
    fn node(&mut self, node: &ast::Node, flags: Flags) -> Node {
        match *node {
            ast::Node::Char(c) => self.character(c, flags),
            ast::Node::Dot if flags.contains(Flags::DOT_ALL) => self.set(CharSet::all()),
            ast::Node::Dot => self.set(CharSet::line_terminators().complement()),
            ast::Node::Class(ref class) => self.class(class, flags),
            ast::Node::Assertion(written) => Node::new(Kind::Assertion(assertion(written, flags))),
            ast::Node::Sequence(ref nodes) => Node::sequence(nodes.iter().map(|node| self.node(node, flags))),
            ast::Node::Alternation(ref nodes) => {
                let nodes = nodes.iter().map(|node| self.node(node, flags)).collect();
                self.alternation(nodes)
            }
            ast::Node::Capture { group, ref body } => {
                self.next_group = group + 1;
                Node::new(Kind::Capture { group, body: Box::new(self.node(body, flags)) })
            }
            ast::Node::Modified { add, remove, ref body } => self.node(body, (flags | add).without(remove)),
            ast::Node::Look { direction, negated, ref body } => {
                let outer = std::mem::replace(&mut self.direction, direction);
                let body = Box::new(self.node(body, flags));
                self.direction = outer;
                Node::new(Kind::Look { direction, negated, body })
            }
            ast::Node::BackReference(group) => self.back_reference(group, flags),
            ast::Node::NamedBackReference(ref name) => self.named_back_reference(name, flags),
            ast::Node::Repeat { quantifier, ref body } => self.repeat(quantifier, body, flags),
        }
    }

    fn alternation(&self, nodes: Vec<Node>) -> Node {
        if self.direction == Direction::Forward && nodes.len() > 1 {
            factor::alternation(nodes)
        } else {
            Node::alternation(nodes)
        }
    }

    fn repeat(&mut self, quantifier: ast::Quantifier, body: &ast::Node, flags: Flags) -> Node {
        let first_group = self.next_group;
        let body = self.node(body, flags);
        // An optional iteration may not be empty, so a body that is always empty runs only as often as it must.
        let max = if body.facts.max_length == 0 { quantifier.min.min(1) } else { quantifier.max };
        match max {
            0 => Node::sequence([]),
            1 if quantifier.min > 0 => body,
            _ => Node::new(Kind::Repeat { quantifier, groups: first_group..self.next_group, body: Box::new(body) }),
        }
    }

    fn back_reference(&mut self, group: u32, flags: Flags) -> Node {
        self.has_back_references = true;
        Node::new(Kind::BackReference { group, folding: folding(flags) })
    }

    /// At most one group of a name has captured, and a reference to any other matches the empty string.
    fn named_back_reference(&mut self, name: &str, flags: Flags) -> Node {
        let named = self.pattern.group_names.iter().find(|named| named.name == name);
        Node::sequence(named.iter().flat_map(|named| &named.groups).map(|&group| self.back_reference(group, flags)))
    }

    fn character(&self, c: u32, flags: Flags) -> Node {
        let chars = close(CharSet::single(c), flags);
        if let Some([astral]) = chars.exactly()
            && (0x10000..=self.max_char).contains(&astral)
        {
            let bits = astral - 0x10000;
            let unit = |unit| Node::new(Kind::Set(Set { chars: CharSet::single(unit), pairs: false }));
            return Node::sequence([0xD800 + (bits >> 10), 0xDC00 + (bits & 0x3FF)].map(unit));
        }
        self.set(chars)
    }

    fn set(&self, chars: CharSet) -> Node {
        let chars = chars.up_to(self.max_char);
        let pairs =
            self.max_char > 0xFFFF && (chars.overlaps(0xD800, 0xDFFF) || chars.overlaps(0x10000, MAX_CODE_POINT));
        Node::new(Kind::Set(Set { chars, pairs }))
    }

    fn class(&self, class: &ast::Class, flags: Flags) -> Node {
        let Members { chars, strings } = Members::of_class(class, flags);
        let mut longest_first: Vec<_> = strings.into_iter().collect();
        longest_first.sort_by_key(|string| Reverse(string.len()));
        let mut alternatives: Vec<_> = longest_first
            .iter()
            .map(|string| Node::sequence(string.iter().map(|&c| self.character(c, flags))))
            .collect();
        alternatives.insert(longest_first.partition_point(|string| !string.is_empty()), self.set(chars));
        self.alternation(alternatives)
    }
}

fn assertion(written: ast::Assertion, flags: Flags) -> Assertion {
    let multiline = flags.contains(Flags::MULTILINE);
    let folded = folding(flags) == Some(Folding::Unicode);
    match written {
        ast::Assertion::Start if multiline => Assertion::LineStart,
        ast::Assertion::Start => Assertion::InputStart,
        ast::Assertion::End if multiline => Assertion::LineEnd,
        ast::Assertion::End => Assertion::InputEnd,
        ast::Assertion::WordBoundary => Assertion::WordBoundary { negated: false, folded },
        ast::Assertion::NotWordBoundary => Assertion::WordBoundary { negated: true, folded },
    }
}
