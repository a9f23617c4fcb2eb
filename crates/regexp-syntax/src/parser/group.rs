//! Everything in parentheses, and the numbering and naming of capturing groups.

use std::collections::BTreeMap;
use std::ops::Range;

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

use super::{Cursor, MAX_GROUPS, Parser, Result};
use crate::ast::{Direction, GroupName, Node, Pattern};
use crate::{Error, Flags};

#[derive(Default)]
pub(super) struct Groups {
    count: u32,
    by_name: BTreeMap<String, Vec<u32>>,
    referenced_names: Vec<String>,
    /// For each open disjunction, the groups in its finished alternatives: those whose names may be used again.
    excluded: Vec<Range<u32>>,
    census: Option<Census>,
}

/// The groups of the whole pattern, which decide what `\1` and `\k` mean even before they are declared.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub count: u32,
    pub has_names: bool,
}

impl Groups {
    pub fn enter_disjunction(&mut self) {
        self.excluded.push(self.count + 1..self.count + 1);
    }

    pub fn next_alternative(&mut self) {
        if let Some(excluded) = self.excluded.last_mut() {
            excluded.end = self.count + 1;
        }
    }

    pub fn leave_disjunction(&mut self) {
        self.excluded.pop();
    }

    fn declare(&mut self, name: Option<String>) -> Result<u32> {
        if self.count == MAX_GROUPS {
            return Err(Error::TooManyGroups);
        }
        self.count += 1;
        if let Some(name) = name {
            let namesakes = self.by_name.entry(name).or_default();
            // A group that excludes the latest namesake excludes all that the namesake does.
            if namesakes.last().is_some_and(|latest| !self.excluded.iter().any(|range| range.contains(latest))) {
                return Err(Error::DuplicateGroupName);
            }
            namesakes.push(self.count);
        }
        Ok(self.count)
    }

    pub fn finish(self, body: Node) -> Result<Pattern> {
        if !self.referenced_names.iter().all(|name| self.by_name.contains_key(name)) {
            return Err(Error::UnknownGroupName);
        }
        let mut group_names: Vec<_> =
            self.by_name.into_iter().map(|(name, groups)| GroupName { name, groups }).collect();
        group_names.sort_by_key(|name| name.groups[0]);
        Ok(Pattern { body, group_count: self.count, group_names })
    }
}

impl Census {
    fn take(mut cursor: Cursor<'_>, classes_nest: bool) -> Self {
        let mut census = Self::default();
        let mut class_depth = 0_usize;
        while let Some(c) = cursor.take() {
            match c {
                '\\' => cursor.advance(),
                '[' if classes_nest || class_depth == 0 => class_depth += 1,
                ']' => class_depth = class_depth.saturating_sub(1),
                '(' if class_depth == 0 => {
                    let plain = !cursor.eat('?');
                    let named = !plain && cursor.eat('<') && !matches!(cursor.peek(), Some('=' | '!'));
                    census.has_names |= named;
                    census.count += u32::from(plain || named);
                }
                _ => {}
            }
        }
        census
    }
}

impl Parser<'_> {
    pub(super) fn census(&mut self) -> Census {
        *self.groups.census.get_or_insert_with(|| Census::take(self.cursor.rewound(), self.sets))
    }

    /// What follows `(`.
    pub(super) fn group(&mut self) -> Result<Node> {
        if !self.cursor.eat('?') {
            return self.capture(None);
        }
        let direction = if self.cursor.eat('<') { Direction::Backward } else { Direction::Forward };
        let negated = self.cursor.eat('!');
        if negated || self.cursor.eat('=') {
            return Ok(Node::Look { direction, negated, body: Box::new(self.group_body()?) });
        }
        if direction == Direction::Backward {
            let name = self.group_name()?;
            return self.capture(Some(name));
        }
        if self.cursor.eat(':') {
            return self.group_body();
        }
        let (add, remove) = self.modifiers()?;
        Ok(Node::Modified { add, remove, body: Box::new(self.group_body()?) })
    }

    fn capture(&mut self, name: Option<String>) -> Result<Node> {
        let group = self.groups.declare(name)?;
        Ok(Node::Capture { group, body: Box::new(self.group_body()?) })
    }

    fn group_body(&mut self) -> Result<Node> {
        let body = self.disjunction()?;
        self.cursor.expect(')').ok_or(Error::UnterminatedGroup)?;
        Ok(body)
    }

    fn modifiers(&mut self) -> Result<(Flags, Flags)> {
        let (mut seen, mut before_dash) = (Flags::NONE, None);
        loop {
            match self.cursor.take() {
                Some(':') if seen == Flags::NONE => return Err(Error::InvalidFlagGroup),
                Some(':') => {
                    let add = before_dash.unwrap_or(seen);
                    return Ok((add, seen.without(add)));
                }
                Some('-') if before_dash.is_some() => return Err(Error::MultipleFlagDashes),
                Some('-') => before_dash = Some(seen),
                Some(letter @ ('i' | 'm' | 's')) => {
                    let flag = Flags::from_letter(letter.into()).filter(|&flag| !seen.contains(flag));
                    seen = seen | flag.ok_or(Error::RepeatedFlag)?;
                }
                _ => return Err(Error::InvalidGroup),
            }
        }
    }

    /// What follows `\k`.
    pub(super) fn named_back_reference(&mut self) -> Result<Node> {
        self.cursor.expect('<').ok_or(Error::InvalidNamedReference)?;
        let name = self.group_name()?;
        self.groups.referenced_names.push(name.clone());
        Ok(Node::NamedBackReference(name))
    }

    /// What follows `<`. Names are read as code points whatever the flags.
    fn group_name(&mut self) -> Result<String> {
        let mut name = String::new();
        while name.is_empty() || !self.cursor.eat('>') {
            let code_point = if self.cursor.eat_all("\\u") {
                self.cursor.unicode_escape(true).ok_or(Error::InvalidUnicodeEscape)?
            } else {
                self.cursor.character(true).ok_or(Error::InvalidGroupName)?
            };
            let allowed = if name.is_empty() { starts_name } else { continues_name };
            name.push(char::from_u32(code_point).filter(|&c| allowed(c)).ok_or(Error::InvalidGroupName)?);
        }
        Ok(name)
    }
}

fn starts_name(c: char) -> bool {
    matches!(c, '$' | '_') || CodePointSetData::new::<IdStart>().contains(c)
}

fn continues_name(c: char) -> bool {
    matches!(c, '$' | '\u{200C}' | '\u{200D}') || CodePointSetData::new::<IdContinue>().contains(c)
}
