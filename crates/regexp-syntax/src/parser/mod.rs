//! Recursive descent over disjunctions, terms and quantifiers.

mod class;
mod cursor;
mod escape;
mod group;

use crate::ast::{Assertion, Direction, Node, Pattern, Quantifier, UNBOUNDED};
use crate::{Error, Flags};
use cursor::Cursor;
use group::Groups;

/// How deep groups and classes may nest. It bounds the stack that any walk of the tree needs.
pub const MAX_NESTING: u32 = 400;
/// How many capturing groups a pattern may have.
pub const MAX_GROUPS: u32 = 32_767;

type Result<T> = std::result::Result<T, Error>;

/// Parses `pattern` under `flags`.
pub fn parse(pattern: &[u16], flags: Flags) -> Result<Pattern> {
    let mut parser = Parser {
        cursor: Cursor::new(pattern),
        unicode: flags.either_unicode(),
        sets: flags.contains(Flags::UNICODE_SETS),
        depth: 0,
        groups: Groups::default(),
    };
    let body = parser.disjunction()?;
    if !parser.cursor.at_end() {
        return Err(Error::UnmatchedParenthesis);
    }
    parser.groups.finish(body)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// Either of `u` and `v`: the grammar without Annex B.
    unicode: bool,
    sets: bool,
    depth: u32,
    groups: Groups,
}

impl Parser<'_> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Error::TooLarge);
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn disjunction(&mut self) -> Result<Node> {
        self.groups.enter_disjunction();
        let mut node = self.alternative()?;
        if self.cursor.peek() == Some('|') {
            let mut alternatives = vec![node];
            while self.cursor.eat('|') {
                self.groups.next_alternative();
                alternatives.push(self.alternative()?);
            }
            node = Node::Alternation(alternatives);
        }
        self.groups.leave_disjunction();
        Ok(node)
    }

    fn alternative(&mut self) -> Result<Node> {
        let mut terms = Vec::new();
        while !matches!(self.cursor.peek(), None | Some('|' | ')')) {
            terms.push(self.term()?);
        }
        Ok(Node::Sequence(terms))
    }

    fn term(&mut self) -> Result<Node> {
        let atom = self.atom()?;
        if matches!(atom, Node::Assertion(_)) {
            return Ok(atom);
        }
        let Some(quantifier) = self.quantifier()? else { return Ok(atom) };
        if matches!(atom, Node::Look { direction, .. } if self.unicode || direction == Direction::Backward) {
            return Err(Error::InvalidQuantifier);
        }
        Ok(Node::Repeat { quantifier, body: Box::new(atom) })
    }

    fn atom(&mut self) -> Result<Node> {
        let next = self.cursor.peek();
        if next == Some('{') && self.braced_bounds().is_some() {
            return Err(Error::NothingToRepeat);
        }
        let character = self.cursor.character(self.unicode).ok_or(Error::UnterminatedGroup)?;
        match next {
            Some('^') => Ok(Node::Assertion(Assertion::Start)),
            Some('$') => Ok(Node::Assertion(Assertion::End)),
            Some('.') => Ok(Node::Dot),
            Some('(') => self.nested(Self::group),
            Some('[') => self.class().map(Node::Class),
            Some('\\') => self.atom_escape(),
            Some('*' | '+' | '?') => Err(Error::NothingToRepeat),
            Some('{' | '}' | ']') if self.unicode => Err(Error::LoneQuantifierBrackets),
            _ => Ok(Node::Char(character)),
        }
    }

    fn quantifier(&mut self) -> Result<Option<Quantifier>> {
        let (min, max) = if self.cursor.eat('*') {
            (0, UNBOUNDED)
        } else if self.cursor.eat('+') {
            (1, UNBOUNDED)
        } else if self.cursor.eat('?') {
            (0, 1)
        } else if let Some(bounds) = self.braced_bounds() {
            bounds
        } else if self.unicode && self.cursor.peek() == Some('{') {
            return Err(Error::IncompleteQuantifier);
        } else {
            return Ok(None);
        };
        if min > max {
            return Err(Error::QuantifierOutOfOrder);
        }
        Ok(Some(Quantifier { min, max, greedy: !self.cursor.eat('?') }))
    }

    fn braced_bounds(&mut self) -> Option<(u32, u32)> {
        self.cursor.attempt(|cursor| {
            cursor.expect('{')?;
            let min = cursor.number(10)?;
            let max = if cursor.eat(',') { cursor.number(10).unwrap_or(UNBOUNDED) } else { min };
            cursor.expect('}')?;
            Some((min, max))
        })
    }
}
