//! What follows a backslash, inside classes and out.

use super::{Parser, Result};
use crate::ast::{Assertion, Class, ClassEscape, ClassItem, Node, SetOperation};
use crate::{Error, Property, StringProperty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Atom,
    Class,
}

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Result<Node> {
        if self.cursor.eat('b') {
            return Ok(Node::Assertion(Assertion::WordBoundary));
        }
        if self.cursor.eat('B') {
            return Ok(Node::Assertion(Assertion::NotWordBoundary));
        }
        if self.cursor.peek() == Some('k') && (self.unicode || self.census().has_names) {
            self.cursor.advance();
            return self.named_back_reference();
        }
        if matches!(self.cursor.peek(), Some('1'..='9')) {
            let count = self.census().count;
            if let Some(group) = self.cursor.attempt(|cursor| cursor.number(10).filter(|&group| group <= count)) {
                return Ok(Node::BackReference(group));
            }
        }
        Ok(match self.set_escape(Place::Atom)? {
            Some(item) => Node::Class(Class { negated: false, operation: SetOperation::Union, items: vec![item] }),
            None => Node::Char(self.character_escape(Place::Atom)?),
        })
    }

    /// An escape that stands for a set, if one is next.
    pub(super) fn set_escape(&mut self, place: Place) -> Result<Option<ClassItem>> {
        let letter = self.cursor.peek().ok_or(Error::EscapeAtEnd)?;
        let negated = letter.is_ascii_uppercase();
        let escape = match letter.to_ascii_lowercase() {
            'd' => ClassEscape::Digit,
            's' => ClassEscape::Space,
            'w' => ClassEscape::Word,
            'p' if self.unicode => {
                self.cursor.advance();
                return self.property(negated).map(Some).ok_or(match place {
                    Place::Atom => Error::InvalidPropertyName,
                    Place::Class => Error::InvalidClassPropertyName,
                });
            }
            _ => return Ok(None),
        };
        self.cursor.advance();
        Ok(Some(ClassItem::Escape { escape, negated }))
    }

    fn property(&mut self, negated: bool) -> Option<ClassItem> {
        self.cursor.expect('{')?;
        let mut text = String::new();
        while !self.cursor.eat('}') {
            text.push(self.cursor.take()?);
        }
        match StringProperty::named(&text) {
            Some(property) => (self.sets && !negated).then_some(ClassItem::StringProperty(property)),
            None => Property::named(&text).map(|property| ClassItem::Property { property, negated }),
        }
    }

    pub(super) fn character_escape(&mut self, place: Place) -> Result<u32> {
        let letter = self.cursor.peek().ok_or(Error::EscapeAtEnd)?;
        match letter {
            'c' => return self.control_escape(place),
            '0'..='9' => return self.digit_escape(place),
            _ => {}
        }
        let itself = self.cursor.character(self.unicode).ok_or(Error::EscapeAtEnd)?;
        let value = match letter {
            'b' => Some(0x08),
            't' => Some(0x09),
            'n' => Some(0x0A),
            'v' => Some(0x0B),
            'f' => Some(0x0C),
            'r' => Some(0x0D),
            'x' => self.cursor.hex_digits(2),
            'u' => self.cursor.unicode_escape(self.unicode),
            'k' if self.census().has_names => return Err(Error::InvalidEscape),
            '-' if place == Place::Class => Some(itself),
            _ => "^$\\.*+?()[]{}|/".contains(letter).then_some(itself),
        };
        match value {
            Some(value) => Ok(value),
            None if !self.unicode => Ok(itself),
            None if letter == 'u' => Err(Error::InvalidUnicodeEscape),
            None => Err(Error::InvalidEscape),
        }
    }

    fn control_escape(&mut self, place: Place) -> Result<u32> {
        let lenient = place == Place::Class && !self.unicode;
        let letter = self.cursor.attempt(|cursor| {
            cursor.advance();
            cursor.take().filter(|&c| c.is_ascii_alphabetic() || lenient && (c.is_ascii_digit() || c == '_'))
        });
        match letter {
            Some(letter) => Ok(u32::from(letter) % 32),
            None if self.unicode => Err(Error::InvalidUnicodeEscape),
            // The backslash stands for itself, and the `c` is read again as a character.
            None => Ok('\\'.into()),
        }
    }

    /// Digits that are not a back reference: `\0`, or in Annex B an octal escape or a plain `8` or `9`.
    fn digit_escape(&mut self, place: Place) -> Result<u32> {
        if self.unicode {
            let zero = self.cursor.eat('0');
            return match place {
                _ if zero && !matches!(self.cursor.peek(), Some('0'..='9')) => Ok(0),
                Place::Class => Err(Error::InvalidClassEscape),
                Place::Atom if zero => Err(Error::InvalidDecimalEscape),
                Place::Atom => Err(Error::InvalidEscape),
            };
        }
        let Some(mut value) = self.cursor.digit(8) else {
            return self.cursor.character(false).ok_or(Error::EscapeAtEnd);
        };
        let further_digits = if value < 4 { 2 } else { 1 };
        for digit in (0..further_digits).map_while(|_| self.cursor.digit(8)) {
            value = value * 8 + digit;
        }
        Ok(value)
    }
}
