//! Building the result of a `replace`, one match at a time.

use std::ops::Range;

use camshaft_runtime::*;

use super::search::find;

/// Where the captures of a match are.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    /// In [`Vm::last_match`], with no names.
    LastMatch,
    /// The first is the whole match.
    Strings { captures: &'a [Value], groups: Value },
}

impl Site<'_> {
    fn count(self, vm: &Vm) -> usize {
        match self {
            Site::LastMatch => vm.last_match().offsets().len() / 2,
            Site::Strings { captures, .. } => captures.len(),
        }
    }

    fn groups(self) -> Option<Value> {
        match self {
            Site::Strings { groups, .. } if !groups.is_undefined() => Some(groups),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Replacer {
    Function(Gc<Object>),
    Literal(Gc<JsString>),
    /// A string with a `$` in it.
    Template(Gc<JsString>),
}

pub struct Replacement {
    subject: Gc<JsString>,
    replacer: Replacer,
    result: StringBuilder,
    /// Where the last match ended, if there has been one.
    copied: Option<usize>,
    arguments: List,
}

const DOLLAR: Chars = Chars::Latin1(b"$");

impl Replacement {
    #[inline]
    pub fn new(vm: &mut Vm, subject: Gc<JsString>, value: Value) -> Completion<Replacement> {
        let replacer = match value.as_callable() {
            Some(function) => Replacer::Function(function),
            None => {
                let text = value.to_string(vm)?;
                if find(text.chars(vm), DOLLAR, 0).is_some() {
                    Replacer::Template(text)
                } else {
                    Replacer::Literal(text)
                }
            }
        };
        Ok(Replacement { subject, replacer, result: StringBuilder::new(), copied: None, arguments: List::new() })
    }

    /// Replaces a match. One that overlaps the last is worked out and then dropped.
    pub fn apply(&mut self, vm: &mut Vm, matched: Range<usize>, site: Site) -> Completion<()> {
        vm.poll_interrupt()?;
        let (copied, subject) = (self.copied.unwrap_or(0), self.subject);
        if matched.start < copied {
            let kept = std::mem::take(&mut self.result);
            self.push_replacement(vm, matched, site)?;
            self.result = kept;
            return Ok(());
        }
        self.result.push(subject.chars(vm).slice(copied..matched.start));
        self.copied = Some(matched.end);
        self.push_replacement(vm, matched, site)?;
        self.result.check(vm)
    }

    pub fn finish(mut self, vm: &mut Vm) -> Completion {
        let Some(copied) = self.copied else { return Ok(self.subject.into()) };
        self.result.push(self.subject.chars(vm).slice(copied..self.subject.len()));
        Ok(self.result.finish(vm)?.into())
    }

    fn push_replacement(&mut self, vm: &mut Vm, matched: Range<usize>, site: Site) -> Completion<()> {
        let text = match self.replacer {
            Replacer::Literal(text) if site.groups().is_none() => text,
            Replacer::Literal(template) | Replacer::Template(template) => {
                return self.expand(vm, template, matched, site);
            }
            Replacer::Function(function) => {
                while self.arguments.pop().is_some() {}
                for index in 0..site.count(vm) {
                    let capture = match site {
                        Site::LastMatch => crate::regexp::capture(vm, self.subject, index),
                        Site::Strings { captures, .. } => captures[index],
                    };
                    self.arguments.push(vm, capture);
                }
                for value in [matched.start.into(), self.subject.into()].into_iter().chain(site.groups()) {
                    self.arguments.push(vm, value);
                }
                function.call(vm, Value::UNDEFINED, &self.arguments)?.to_string(vm)?
            }
        };
        self.result.push_string(vm, text);
        Ok(())
    }

    fn push_value(&mut self, vm: &mut Vm, value: Value) -> Completion<()> {
        super::optional_string(vm, value)?.inspect(|&text| self.result.push_string(vm, text));
        Ok(())
    }

    fn push_capture(&mut self, vm: &mut Vm, site: Site, index: usize) -> Completion<()> {
        match site {
            Site::Strings { captures, .. } => return self.push_value(vm, captures[index]),
            Site::LastMatch => {
                let range = vm.last_match().capture(index).unwrap_or_default();
                self.result.push(self.subject.chars(vm).slice(range));
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-getsubstitution>
    fn expand(&mut self, vm: &mut Vm, template: Gc<JsString>, matched: Range<usize>, site: Site) -> Completion<()> {
        let (subject, count) = (self.subject, site.count(vm));
        let groups = site.groups().map(|groups| groups.to_object(vm)).transpose()?;
        let (subject, template, mut at) = (subject.chars(vm), template.chars(vm), 0);
        let byte = |at| template.get(at).and_then(|unit| u8::try_from(unit).ok());
        let digit = |at| byte(at).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
        while let Some(dollar) = (at..template.len()).find(|&at| template.at(at) == b'$'.into()) {
            self.result.push(template.slice(at..dollar));
            let one_digit = digit(dollar + 1).map(|index| (index, 2));
            let two_digits = digit(dollar + 1).zip(digit(dollar + 2)).map(|(tens, ones)| (tens * 10 + ones, 3));
            let numbered = [two_digits, one_digit].into_iter().flatten().find(|(index, _)| (1..count).contains(index));
            at = dollar + 2;
            match (byte(dollar + 1), numbered, groups) {
                (Some(b'$'), ..) => self.result.push(DOLLAR),
                (Some(b'&'), ..) => self.push_capture(vm, site, 0)?,
                (Some(b'`'), ..) => self.result.push(subject.slice(0..matched.start)),
                (Some(b'\''), ..) => self.result.push(subject.slice(matched.end..subject.len())),
                (_, Some((index, width)), _) => {
                    self.push_capture(vm, site, index)?;
                    at = dollar + width;
                }
                (next, _, groups) => match groups
                    .filter(|_| next == Some(b'<'))
                    .and_then(|groups| Some((groups, find(template, Chars::Latin1(b">"), at)?)))
                {
                    Some((groups, end)) => {
                        let name = PropertyKey::from_chars(vm, template.slice(at..end));
                        let value = groups.get(vm, name)?;
                        self.push_value(vm, value)?;
                        at = end + 1;
                    }
                    None => {
                        self.result.push(DOLLAR);
                        at = dollar + 1;
                    }
                },
            }
        }
        self.result.push(template.slice(at..template.len()));
        Ok(())
    }
}
