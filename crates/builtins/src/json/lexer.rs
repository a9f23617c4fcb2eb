//! The tokens of JSON, and the errors that say where they went wrong.

use camshaft_runtime::number::{MAX_SHORT_DIGITS, parse_decimal, parse_short_decimal};
use camshaft_runtime::*;

use super::scan::Unit;

pub struct Lexer<'a, U> {
    chars: Chars<'a>,
    units: &'a [U],
    pub at: usize,
}

impl<'a, U: Unit> Lexer<'a, U> {
    pub fn new(chars: Chars<'a>, units: &'a [U]) -> Self {
        Lexer { chars, units, at: 0 }
    }

    /// The next unit, with any that is not Latin-1 as the last that is.
    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|&unit| unit.into().min(0xFF) as u8)
    }

    #[inline(always)]
    pub fn eat(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    #[inline(always)]
    pub fn skip_space(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            self.at += 1;
        }
    }

    /// A string, a number, a boolean or `null`.
    #[inline(always)]
    pub fn primitive(&mut self, vm: &mut Vm) -> Completion {
        match self.peek() {
            Some(b'"') => self.string(vm, JsString::new).map(Value::from),
            Some(b'-' | b'0'..=b'9') => self.number(vm),
            Some(b't') => self.word(vm, "true", Value::TRUE),
            Some(b'f') => self.word(vm, "false", Value::FALSE),
            _ => self.word(vm, "null", Value::NULL),
        }
    }

    #[inline(always)]
    fn word(&mut self, vm: &mut Vm, word: &str, value: Value) -> Completion {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected(vm)) }
    }

    #[inline(always)]
    fn digits(&mut self, vm: &mut Vm, problem: &str) -> Completion<()> {
        let count = self.units[self.at..].iter().take_while(|&&unit| matches!(unit.into(), 0x30..=0x39)).count();
        self.at += count;
        if count > 0 { Ok(()) } else { Err(self.error(vm, problem)) }
    }

    #[inline]
    fn number(&mut self, vm: &mut Vm) -> Completion {
        let start = self.at;
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits(vm, "No number after minus sign in")?;
        } else if self.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Err(self.error(vm, "Unexpected number in"));
        }
        if self.eat(b'.') {
            self.digits(vm, "Unterminated fractional number in")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits(vm, "Exponent part is missing a number in")?;
        }
        let short = Some(&self.units[start..self.at])
            .filter(|text| text.len() <= MAX_SHORT_DIGITS)
            .and_then(parse_short_decimal);
        let number = short.map(|(number, _)| number).or_else(|| parse_decimal(self.chars.slice(start..self.at)));
        Ok(number.expect("the text is a decimal literal").into())
    }

    /// Steps over the string that starts here, if it is just `text`, which needs no escapes.
    #[inline(always)]
    pub fn eat_string(&mut self, text: Chars) -> bool {
        let end = self.at + 1 + text.len();
        let is_there = self.units.get(end).is_some_and(|&unit| unit.into() == b'"'.into())
            && self.chars.slice(self.at + 1..end) == text;
        if is_there {
            self.at = end + 1;
        }
        is_there
    }

    #[inline(always)]
    fn plain_run(&mut self) -> Chars<'a> {
        let start = self.at;
        self.at += U::plain_length(&self.units[start..]);
        self.chars.slice(start..self.at)
    }

    /// Gives the contents of the string that starts here to `make`.
    #[inline(always)]
    pub fn string<T>(&mut self, vm: &mut Vm, make: impl FnOnce(&mut Vm, Chars) -> T) -> Completion<T> {
        self.at += 1;
        let run = self.plain_run();
        if self.eat(b'"') { Ok(make(vm, run)) } else { self.unescape(vm, run).map(|text| make(vm, text.chars())) }
    }

    #[inline(never)]
    fn unescape(&mut self, vm: &mut Vm, first_run: Chars) -> Completion<StringBuilder> {
        let mut text = StringBuilder::new();
        text.push(first_run);
        while !self.eat(b'"') {
            text.push_unit(self.escape(vm)?);
            text.push(self.plain_run());
        }
        Ok(text)
    }

    fn escape(&mut self, vm: &mut Vm) -> Completion<u16> {
        let unit = match (self.eat(b'\\'), self.peek()) {
            (_, None) => return Err(self.error(vm, "Unterminated string in")),
            (false, _) => return Err(self.error(vm, "Bad control character in string literal in")),
            (_, Some(same @ (b'"' | b'\\' | b'/'))) => same.into(),
            (_, Some(b'b')) => 0x08,
            (_, Some(b'f')) => 0x0C,
            (_, Some(b'n')) => 0x0A,
            (_, Some(b'r')) => 0x0D,
            (_, Some(b't')) => 0x09,
            (_, Some(b'u')) => {
                let unit = crate::uri::parse_hex(self.chars, self.at + 1, 4)
                    .ok_or_else(|| self.error(vm, "Bad Unicode escape in"))?;
                self.at += 4;
                unit
            }
            _ => return Err(self.error(vm, "Bad escaped character in")),
        };
        self.at += 1;
        Ok(unit)
    }

    #[cold]
    pub fn error(&self, vm: &mut Vm, problem: &str) -> Throw {
        let before = self.chars.slice(0..self.at).iter();
        let line = 1 + before.clone().filter(|&unit| unit == 0x0A).count();
        let column = 1 + before.rev().take_while(|&unit| unit != 0x0A).count();
        vm.syntax_error(format!("{problem} JSON at position {} (line {line} column {column})", self.at))
    }

    #[cold]
    fn unexpected(&self, vm: &mut Vm) -> Throw {
        const CONTEXT: usize = 10;
        let (at, length) = (self.at, self.chars.len());
        if at == length {
            return vm.syntax_error("Unexpected end of JSON input");
        }
        let shown =
            if length <= 2 * CONTEXT { 0..length } else { at.saturating_sub(CONTEXT)..length.min(at + CONTEXT) };
        let [before, after] = [shown.start > 0, shown.end < length].map(|is_cut| if is_cut { "..." } else { "" });
        let (token, shown) = (self.chars.slice(at..at + 1), self.chars.slice(shown));
        vm.syntax_error(format!("Unexpected token '{token}', {before}\"{shown}\"{after} is not valid JSON"))
    }
}
