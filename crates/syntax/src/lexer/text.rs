//! Strings, template spans and regular expression literals, and the escapes in them.

use super::{INVALID_TOKEN, Kind, Lexer, characters};
use crate::error::{Result, fail};
use crate::name::Name;
use crate::wtf8;

/// What a backslash introduces.
enum Escape {
    Character(u32),
    /// An octal escape, `\8` or `\9`.
    Legacy(u32),
    LineContinuation,
}

/// A value and the offset after it, or the reason that there is none.
type Scan<T> = std::result::Result<(T, usize), &'static str>;

/// The literal text between two substitutions of a template.
pub(crate) struct TemplateSpan {
    pub start: u32,
    pub end: u32,
    pub is_last: bool,
    /// Why the span has no cooked value, which only a tagged template tolerates.
    pub bad_escape: Option<&'static str>,
}

impl<'a> Lexer<'a> {
    pub(super) fn string(&mut self, start: usize, quote: u8) -> (Kind, usize) {
        self.token.legacy_octal = false;
        let mut at = start + 1;
        loop {
            let Some(offset) = self.source[at..].iter().position(|&byte| characters::interrupts_string(byte)) else {
                return self.illegal(start, INVALID_TOKEN);
            };
            at += offset + 1;
            match self.source[at - 1] {
                byte if byte == quote => return (Kind::String, at),
                b'\n' | b'\r' => return self.illegal(start, INVALID_TOKEN),
                b'\\' => match self.escape(at) {
                    Ok((escape, end)) => {
                        self.token.escaped = true;
                        self.token.legacy_octal |= matches!(escape, Escape::Legacy(_));
                        at = end;
                    }
                    Err(complaint) => return self.illegal(start, complaint),
                },
                _ => {}
            }
        }
    }

    /// The value of the current `String` token.
    pub fn string_value(&mut self) -> Name {
        let (start, end) = (self.token.start as usize + 1, self.token.end as usize - 1);
        let text = if self.token.escaped { self.rewrite(start, end, true) } else { &self.source[start..end] };
        self.names.intern(text)
    }

    /// Copies text with its line endings made `\n` and, if `cook`, its escapes replaced.
    fn rewrite(&self, mut at: usize, end: usize, cook: bool) -> &'a [u8] {
        let mut text = Vec::with_capacity(end - at);
        while at < end {
            let byte = self.source[at];
            at += 1;
            match byte {
                b'\\' if cook => {
                    let (escape, next) = self.escape(at).expect("escapes are checked while scanning");
                    if let Escape::Character(code) | Escape::Legacy(code) = escape {
                        wtf8::push(&mut text, code);
                    }
                    at = next;
                }
                b'\r' if self.byte(at) == b'\n' => {}
                b'\r' => text.push(b'\n'),
                _ => text.push(byte),
            }
        }
        self.arena.alloc_slice_copy(&text)
    }

    /// Reads the escape whose backslash is just before `at`.
    fn escape(&self, at: usize) -> Scan<Escape> {
        if at == self.source.len() {
            return Err(INVALID_TOKEN);
        }
        let (code, length) = wtf8::decode(&self.source[at..]);
        let next = at + length;
        let character = |code| Ok((Escape::Character(code), next));
        match self.source[at] {
            b'b' => character(0x08),
            b't' => character(0x09),
            b'n' => character(0x0A),
            b'v' => character(0x0B),
            b'f' => character(0x0C),
            b'r' => character(0x0D),
            b'\r' if self.byte(next) == b'\n' => Ok((Escape::LineContinuation, next + 1)),
            _ if characters::starts_with_line_terminator(&self.source[at..]) => Ok((Escape::LineContinuation, next)),
            b'x' => match self.hex_digits(next, 2) {
                Some(code) => Ok((Escape::Character(code), next + 2)),
                None => Err("Invalid hexadecimal escape sequence"),
            },
            b'u' => self.unicode_escape(next).map(|(code, end)| (Escape::Character(code), end)),
            b'0' if !self.byte(next).is_ascii_digit() => character(0),
            first @ b'0'..=b'7' => {
                let digits = self.source[at..].iter().take(if first <= b'3' { 3 } else { 2 });
                let (code, end) = digits
                    .take_while(|digit| matches!(digit, b'0'..=b'7'))
                    .fold((0, at), |(code, end), digit| (code * 8 + u32::from(digit - b'0'), end + 1));
                Ok((Escape::Legacy(code), end))
            }
            b'8' | b'9' => Ok((Escape::Legacy(code), next)),
            _ => character(code),
        }
    }

    /// The value of `count` hexadecimal digits, saturating.
    fn hex_digits(&self, at: usize, count: usize) -> Option<u32> {
        (at..at + count)
            .try_fold(0u32, |code, at| Some(code.saturating_mul(16) | char::from(self.byte(at)).to_digit(16)?))
    }

    /// Reads what follows `\u`.
    pub(super) fn unicode_escape(&self, at: usize) -> Scan<u32> {
        const INVALID: &str = "Invalid Unicode escape sequence";
        if self.byte(at) != b'{' {
            return Ok((self.hex_digits(at, 4).ok_or(INVALID)?, at + 4));
        }
        let count = self.source[at + 1..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        match self.hex_digits(at + 1, count) {
            Some(0x11_0000..) => Err("Undefined Unicode code-point"),
            Some(code) if count > 0 && self.byte(at + 1 + count) == b'}' => Ok((code, at + count + 2)),
            _ => Err(INVALID),
        }
    }

    /// Reads the span after the current backtick or closing brace, and moves on to the token that follows it.
    pub fn template_span(&mut self) -> Result<TemplateSpan> {
        let start = self.token.end;
        let mut at = start as usize;
        let mut bad_escape = None;
        loop {
            let Some(offset) = memchr::memchr3(b'`', b'$', b'\\', &self.source[at..]) else {
                return fail(self.source.len() as u32, "Unexpected end of input");
            };
            at += offset;
            match self.source[at] {
                b'\\' => match self.escape(at + 1) {
                    Ok((Escape::Legacy(_), end)) => {
                        bad_escape = bad_escape.or(Some("Octal escape sequences are not allowed in template strings"));
                        at = end;
                    }
                    Ok((_, end)) => at = end,
                    Err(complaint) => {
                        bad_escape = bad_escape.or(Some(complaint));
                        at += 1;
                    }
                },
                b'$' if self.byte(at + 1) != b'{' => at += 1,
                closer => {
                    let is_last = closer == b'`';
                    self.seek(at as u32 + if is_last { 1 } else { 2 });
                    return Ok(TemplateSpan { start, end: at as u32, is_last, bad_escape });
                }
            }
        }
    }

    /// The cooked and the raw text of a span.
    pub fn template_values(&mut self, span: &TemplateSpan) -> (Option<Name>, Name) {
        let (start, end) = (span.start as usize, span.end as usize);
        let text = &self.source[start..end];
        if memchr::memchr2(b'\\', b'\r', text).is_none() {
            let name = self.names.intern(text);
            return (Some(name), name);
        }
        let cooked = span.bad_escape.is_none().then(|| self.rewrite(start, end, true));
        let raw = self.rewrite(start, end, false);
        (cooked.map(|text| self.names.intern(text)), self.names.intern(raw))
    }

    /// Reads the current token again as the start of a regular expression, giving its pattern and flags.
    pub fn regexp(&mut self) -> Result<(&'a [u8], &'a [u8])> {
        let start = self.token.start as usize + 1;
        let (mut at, mut in_class, mut escaped) = (start, false, false);
        loop {
            if at == self.source.len() || characters::starts_with_line_terminator(&self.source[at..]) {
                return fail(self.token.start, "Invalid regular expression: missing /");
            }
            match self.source[at] {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
            at += 1;
        }
        let flags = &self.source[at + 1..];
        let count = flags.iter().take_while(|&&byte| characters::continues_word(byte)).count();
        self.seek((at + 1 + count) as u32);
        Ok((&self.source[start..at], &flags[..count]))
    }
}
