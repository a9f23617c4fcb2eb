//! Character classes, in both grammars: the plain one, and that of the `v` flag with its set operations and strings.

use super::escape::Place;
use super::{Parser, Result};
use crate::Error;
use crate::ast::{Class, ClassItem, SetOperation};

impl Parser<'_> {
    /// What follows `[`.
    pub(super) fn class(&mut self) -> Result<Class> {
        let negated = self.cursor.eat('^');
        let (operation, items) = if self.sets { self.set_contents()? } else { (SetOperation::Union, self.ranges()?) };
        let class = Class { negated, operation, items };
        if negated && class.may_contain_strings() {
            return Err(Error::NegatedClassWithStrings);
        }
        Ok(class)
    }

    fn ranges(&mut self) -> Result<Vec<ClassItem>> {
        let mut items = Vec::new();
        while !self.cursor.eat(']') {
            let first = self.class_atom()?;
            if self.cursor.peek_at(1) == Some(']') || !self.cursor.eat('-') {
                items.push(first);
                continue;
            }
            match (first, self.class_atom()?) {
                (ClassItem::Char(first), ClassItem::Char(last)) => items.push(range(first, last)?),
                _ if self.unicode => return Err(Error::InvalidClass),
                (first, last) => items.extend([first, ClassItem::Char('-'.into()), last]),
            }
        }
        Ok(items)
    }

    fn class_atom(&mut self) -> Result<ClassItem> {
        if !self.cursor.eat('\\') {
            return self.cursor.character(self.unicode).map(ClassItem::Char).ok_or(Error::UnterminatedClass);
        }
        match self.set_escape(Place::Class)? {
            Some(item) => Ok(item),
            None => self.character_escape(Place::Class).map(ClassItem::Char),
        }
    }

    fn set_contents(&mut self) -> Result<(SetOperation, Vec<ClassItem>)> {
        let mut operation = SetOperation::Union;
        let mut items = Vec::new();
        while !self.cursor.eat(']') {
            if self.cursor.at_end() {
                return Err(Error::UnterminatedClass);
            }
            let operator = self.set_operator()?;
            if matches!(items[..], [ref only] if !matches!(only, ClassItem::Range(..))) {
                operation = operator;
            }
            if operator != operation {
                return Err(Error::InvalidSetOperation);
            }
            items.push(if operation == SetOperation::Union { self.set_range()? } else { self.set_operand()? });
        }
        Ok((operation, items))
    }

    fn set_operator(&mut self) -> Result<SetOperation> {
        if self.cursor.eat_all("--") {
            Ok(SetOperation::Subtraction)
        } else if !self.cursor.eat_all("&&") {
            Ok(SetOperation::Union)
        } else if self.cursor.peek() == Some('&') {
            Err(Error::InvalidCharacterInClass)
        } else {
            Ok(SetOperation::Intersection)
        }
    }

    fn set_range(&mut self) -> Result<ClassItem> {
        let first = self.set_operand()?;
        if self.cursor.peek_at(1) == Some('-') || !self.cursor.eat('-') {
            return Ok(first);
        }
        match (first, self.set_operand()?) {
            (ClassItem::Char(first), ClassItem::Char(last)) => range(first, last),
            _ => Err(Error::InvalidClass),
        }
    }

    fn set_operand(&mut self) -> Result<ClassItem> {
        if self.cursor.eat('[') {
            return self.nested(Self::class).map(ClassItem::Nested);
        }
        if self.cursor.eat_all("\\q{") {
            return self.class_strings();
        }
        let start = self.cursor;
        if self.cursor.eat('\\')
            && let Some(item) = self.set_escape(Place::Class)?
        {
            return Ok(item);
        }
        self.cursor = start;
        self.set_character().map(ClassItem::Char)
    }

    fn class_strings(&mut self) -> Result<ClassItem> {
        let (mut strings, mut string) = (Vec::new(), Vec::new());
        while !self.cursor.eat('}') {
            if self.cursor.eat('|') {
                strings.push(std::mem::take(&mut string));
            } else {
                string.push(self.set_character()?);
            }
        }
        strings.push(string);
        Ok(ClassItem::Strings(strings))
    }

    fn set_character(&mut self) -> Result<u32> {
        if self.cursor.eat('\\') {
            let punctuator = self.cursor.attempt(|cursor| cursor.take().filter(|&c| "&-!#%,:;<=>@`~".contains(c)));
            return punctuator.map_or_else(|| self.character_escape(Place::Class), |c| Ok(c.into()));
        }
        match self.cursor.peek() {
            Some(c) if "()[]{}/-|".contains(c) => Err(Error::InvalidCharacterInClass),
            Some(c) if self.cursor.peek_at(1) == Some(c) && "&!#$%*+,.:;<=>?@^`~".contains(c) => {
                Err(Error::InvalidSetOperation)
            }
            _ => self.cursor.character(true).ok_or(Error::UnterminatedClass),
        }
    }
}

fn range(first: u32, last: u32) -> Result<ClassItem> {
    if first <= last { Ok(ClassItem::Range(first, last)) } else { Err(Error::RangeOutOfOrder) }
}
