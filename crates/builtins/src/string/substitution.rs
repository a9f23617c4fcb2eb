//! Building the result of a `replace`, one match at a time.

use std::ops::Range;

use camshaft_runtime::*;

use super::search::find;
use crate::regexp::{capture, with_values};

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

/// A longer piece is shared rather than copied.
const BUFFER_LENGTH: usize = 256;

/// The text of a result: a rope, and the short pieces that have not yet joined it. Most results never leave the buffer,
/// and so take no memory but their string's.
struct Output {
    rope: Gc<JsString>,
    latin1: [u8; BUFFER_LENGTH],
    latin1_length: usize,
    /// What follows the buffer, from the first piece that is UTF-16 on.
    wide: Option<StringBuilder>,
}

impl Output {
    #[inline]
    fn new(vm: &Vm) -> Output {
        Output { rope: vm.empty_string(), latin1: [0; BUFFER_LENGTH], latin1_length: 0, wide: None }
    }

    #[inline(always)]
    fn push(&mut self, vm: &mut Vm, text: Gc<JsString>, range: Range<usize>) -> Completion<()> {
        if range.is_empty() {
            return Ok(());
        }
        let end = self.latin1_length + range.len();
        match text.chars(vm) {
            Chars::Latin1(bytes) if end <= BUFFER_LENGTH && self.wide.is_none() => match bytes[range] {
                [byte] => self.latin1[end - 1] = byte,
                ref bytes => self.latin1[self.latin1_length..end].copy_from_slice(bytes),
            },
            _ => return self.push_slowly(vm, text, range),
        }
        self.latin1_length = end;
        Ok(())
    }

    #[inline(never)]
    fn push_slowly(&mut self, vm: &mut Vm, text: Gc<JsString>, range: Range<usize>) -> Completion<()> {
        let chars = text.chars(vm).slice(range.clone());
        if chars.len() >= BUFFER_LENGTH {
            let (rope, shared) = (self.flush(vm)?, text.substring(vm, range));
            self.rope = rope.concat(vm, shared)?;
            Ok(())
        } else if self.wide.is_none() && matches!(chars, Chars::Latin1(_)) {
            self.flush(vm)?;
            self.push(vm, text, range)
        } else {
            let wide = self.wide.get_or_insert_default();
            wide.push(chars);
            wide.check(vm)
        }
    }

    /// Moves all that has been pushed to the rope, and gives that.
    #[inline]
    fn flush(&mut self, vm: &mut Vm) -> Completion<Gc<JsString>> {
        let latin1 = JsString::new(vm, Chars::Latin1(&self.latin1[..std::mem::take(&mut self.latin1_length)]));
        self.rope = self.rope.concat(vm, latin1)?;
        if let Some(wide) = self.wide.take() {
            let wide = wide.finish(vm)?;
            self.rope = self.rope.concat(vm, wide)?;
        }
        Ok(self.rope)
    }
}

pub struct Replacement {
    subject: Gc<JsString>,
    replacer: Replacer,
    /// Where the last match ended, and the result up to there. `None` until there has been a match.
    progress: Option<(usize, Output)>,
}

impl Replacement {
    #[inline(always)]
    pub fn new(vm: &mut Vm, subject: Gc<JsString>, value: Value) -> Completion<Replacement> {
        let replacer = match value.as_callable() {
            Some(function) => Replacer::Function(function),
            None => {
                let text = value.to_string(vm)?;
                if next_dollar(text.chars(vm), 0).is_some() {
                    Replacer::Template(text)
                } else {
                    Replacer::Literal(text)
                }
            }
        };
        Ok(Replacement { subject, replacer, progress: None })
    }

    pub fn may_read_groups(&self) -> bool {
        !matches!(self.replacer, Replacer::Literal(_))
    }

    /// Replaces a match. One that overlaps the last is worked out and then dropped.
    #[inline]
    pub fn apply(&mut self, vm: &mut Vm, matched: Range<usize>, site: &Site) -> Completion<()> {
        let (copied, output) = self.progress.get_or_insert_with(|| (0, Output::new(vm)));
        let substitution = Substitution { subject: self.subject, matched: matched.clone(), site };
        if matched.start < *copied {
            return substitution.discard(vm, self.replacer);
        }
        output.push(vm, self.subject, *copied..matched.start)?;
        *copied = matched.end;
        substitution.write(vm, self.replacer, output)
    }

    #[inline]
    pub fn finish(&mut self, vm: &mut Vm) -> Completion {
        let Some((copied, output)) = &mut self.progress else { return Ok(self.subject.into()) };
        output.push(vm, self.subject, *copied..self.subject.len())?;
        Ok(output.flush(vm)?.into())
    }
}

#[inline]
fn next_dollar(template: Chars, from: usize) -> Option<usize> {
    (from..template.len()).find(|&at| template.at(at) == b'$'.into())
}

/// What takes the place of one match.
struct Substitution<'a> {
    subject: Gc<JsString>,
    matched: Range<usize>,
    site: &'a Site<'a>,
}

impl Substitution<'_> {
    #[inline(always)]
    fn write(&self, vm: &mut Vm, replacer: Replacer, output: &mut Output) -> Completion<()> {
        let text = match replacer {
            Replacer::Literal(text) if self.site.groups().is_none() => text,
            Replacer::Literal(template) | Replacer::Template(template) => return self.expand(vm, template, output),
            Replacer::Function(function) => self.call(vm, function)?.to_string(vm)?,
        };
        output.push(vm, text, 0..text.len())
    }

    #[cold]
    fn discard(&self, vm: &mut Vm, replacer: Replacer) -> Completion<()> {
        let mut output = Output::new(vm);
        self.write(vm, replacer, &mut output)
    }

    fn call(&self, vm: &mut Vm, function: Gc<Object>) -> Completion {
        let captures = self.site.count(vm);
        let count = captures + 2 + usize::from(self.site.groups().is_some());
        let argument = |vm: &mut Vm, index: usize| match (index.checked_sub(captures), *self.site) {
            (None, Site::LastMatch) => capture(vm, self.subject, index),
            (None, Site::Strings { captures, .. }) => captures[index],
            (Some(0), _) => Value::smi(self.matched.start as i32),
            (Some(1), _) => self.subject.into(),
            (Some(_), site) => site.groups().unwrap_or(Value::UNDEFINED),
        };
        with_values(vm, count, argument, |vm, arguments| function.call(vm, Value::UNDEFINED, arguments))
    }

    fn write_capture(&self, vm: &mut Vm, index: usize, output: &mut Output) -> Completion<()> {
        match *self.site {
            Site::Strings { captures, .. } => write_value(vm, captures[index], output),
            Site::LastMatch => {
                let range = vm.last_match().capture(index).unwrap_or_default();
                output.push(vm, self.subject, range)
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-getsubstitution>
    fn expand(&self, vm: &mut Vm, text: Gc<JsString>, output: &mut Output) -> Completion<()> {
        let (subject, count) = (self.subject, self.site.count(vm));
        let groups = self.site.groups().map(|groups| groups.to_object(vm)).transpose()?;
        let (template, mut at) = (text.chars(vm), 0);
        let byte = |at| template.get(at).and_then(|unit| u8::try_from(unit).ok());
        let digit = |at| byte(at).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
        while let Some(dollar) = next_dollar(template, at) {
            output.push(vm, text, at..dollar)?;
            let one_digit = digit(dollar + 1).map(|index| (index, 2));
            let two_digits = digit(dollar + 1).zip(digit(dollar + 2)).map(|(tens, ones)| (tens * 10 + ones, 3));
            let is_group = |(index, _): &(usize, usize)| (1..count).contains(index);
            at = dollar + 2;
            match (byte(dollar + 1), two_digits.filter(is_group).or(one_digit.filter(is_group)), groups) {
                (Some(b'$'), ..) => output.push(vm, text, dollar..dollar + 1)?,
                (Some(b'&'), ..) => self.write_capture(vm, 0, output)?,
                (Some(b'`'), ..) => output.push(vm, subject, 0..self.matched.start)?,
                (Some(b'\''), ..) => output.push(vm, subject, self.matched.end..subject.len())?,
                (_, Some((index, width)), _) => {
                    self.write_capture(vm, index, output)?;
                    at = dollar + width;
                }
                (next, _, groups) => match groups
                    .filter(|_| next == Some(b'<'))
                    .and_then(|groups| Some((groups, find(template, Chars::Latin1(b">"), at)?)))
                {
                    Some((groups, end)) => {
                        let name = PropertyKey::from_chars(vm, template.slice(at..end));
                        let value = groups.get(vm, name)?;
                        write_value(vm, value, output)?;
                        at = end + 1;
                    }
                    None => {
                        at = dollar + 1;
                        output.push(vm, text, dollar..at)?;
                    }
                },
            }
        }
        output.push(vm, text, at..template.len())
    }
}

fn write_value(vm: &mut Vm, value: Value, output: &mut Output) -> Completion<()> {
    super::optional_string(vm, value)?.map_or(Ok(()), |text| output.push(vm, text, 0..text.len()))
}
