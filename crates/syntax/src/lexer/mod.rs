//! Cuts source text into tokens, one at a time. What a slash or a closing brace starts depends on the grammar, so
//! the parser asks for regular expressions and template spans itself.

mod characters;
mod number;
mod text;
mod token;
mod word;

use bumpalo::Bump;

use crate::ast::{BinaryOp, LogicalOp};
use crate::name::Names;
use crate::wtf8;
pub(crate) use token::{Kind, Operator, Token};

const INVALID_TOKEN: &str = "Invalid or unexpected token";

pub(crate) struct Lexer<'a> {
    pub source: &'a [u8],
    pub arena: &'a Bump,
    pub names: Names<'a>,
    pub token: Token,
    /// Where the token before `token` ended.
    pub previous_end: u32,
    /// Why `token` is `Illegal`.
    pub complaint: &'static str,
    /// Scripts have `<!--` and `-->` comments; modules do not.
    html_comments: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8], arena: &'a Bump, html_comments: bool) -> Self {
        let token = Token::default();
        Lexer { source, arena, names: Names::new(), token, previous_end: 0, complaint: INVALID_TOKEN, html_comments }
    }

    /// Moves the lexer out, leaving a husk to be overwritten.
    pub fn take(&mut self) -> Self {
        Lexer { names: std::mem::replace(&mut self.names, Names::detached()), ..*self }
    }

    /// Reads the first token of the source.
    pub fn start(&mut self) {
        self.seek(if self.source.starts_with(b"#!") { self.line_end(2) as u32 } else { 0 });
    }

    /// Reads the first token at or after `position`.
    pub fn seek(&mut self, position: u32) {
        self.token.end = position;
        self.advance();
    }

    /// The token after the current one.
    pub fn peek(&mut self) -> Token {
        self.peek_after(self.token)
    }

    pub fn peek_after(&mut self, token: Token) -> Token {
        self.peek_at(token.end)
    }

    /// The first token at or after `position`.
    pub fn peek_at(&mut self, position: u32) -> Token {
        let saved = (self.token, self.previous_end);
        self.seek(position);
        let next = self.token;
        (self.token, self.previous_end) = saved;
        next
    }

    pub fn token_text(&self) -> &'a [u8] {
        &self.source[self.token.start as usize..self.token.end as usize]
    }

    /// The byte at `index`, or zero past the end.
    #[inline(always)]
    fn byte(&self, index: usize) -> u8 {
        self.source.get(index).copied().unwrap_or(0)
    }

    pub fn advance(&mut self) {
        self.previous_end = self.token.end;
        self.token.after_newline = false;
        self.token.escaped = false;
        let mut at = self.token.end as usize;
        let (kind, end) = loop {
            let Some(&byte) = self.source.get(at) else { break (Kind::End, at) };
            if characters::starts_word(byte) {
                break self.word(at);
            }
            break match byte {
                b' ' | b'\t' | 0x0B | 0x0C => {
                    at = self.skip_blanks(at + 1);
                    continue;
                }
                b'\n' | b'\r' => {
                    self.token.after_newline = true;
                    at = self.skip_blanks(at + 1);
                    continue;
                }
                b'(' => (Kind::LeftParen, at + 1),
                b')' => (Kind::RightParen, at + 1),
                b'[' => (Kind::LeftBracket, at + 1),
                b']' => (Kind::RightBracket, at + 1),
                b'{' => (Kind::LeftBrace, at + 1),
                b'}' => (Kind::RightBrace, at + 1),
                b';' => (Kind::Semicolon, at + 1),
                b',' => (Kind::Comma, at + 1),
                b':' => (Kind::Colon, at + 1),
                b'~' => (Kind::Tilde, at + 1),
                b'`' => (Kind::Backtick, at + 1),
                b'"' | b'\'' => self.string(at, byte),
                b'0'..=b'9' => self.number(at),
                b'.' => match self.byte(at + 1) {
                    b'0'..=b'9' => self.number(at),
                    b'.' if self.byte(at + 2) == b'.' => (Kind::Ellipsis, at + 3),
                    _ => (Kind::Dot, at + 1),
                },
                b'=' => match self.byte(at + 1) {
                    b'>' => (Kind::Arrow, at + 2),
                    b'=' if self.byte(at + 2) == b'=' => self.comparison(BinaryOp::StrictEqual, at + 3),
                    b'=' => self.comparison(BinaryOp::Equal, at + 2),
                    _ => (Kind::Assign, at + 1),
                },
                b'/' if self.byte(at + 1) == b'/' => {
                    at = self.line_end(at + 2);
                    continue;
                }
                b'/' if self.byte(at + 1) == b'*' => match self.block_comment(at + 2) {
                    Some(end) => {
                        at = end;
                        continue;
                    }
                    None => self.illegal(at, INVALID_TOKEN),
                },
                b'<' | b'-' if self.starts_html_comment(at) => {
                    at = self.line_end(at);
                    continue;
                }
                b'#' => self.private_name(at),
                b'\\' => self.unusual_word(at, at),
                0x80.. => {
                    let (code, length) = wtf8::decode(&self.source[at..]);
                    if characters::is_line_separator(code) {
                        self.token.after_newline = true;
                    } else if !characters::is_wide_space(code) {
                        break self.unusual_word(at, at);
                    }
                    at += length;
                    continue;
                }
                _ => self.operator(at, byte),
            };
        };
        self.token.kind = kind;
        self.token.start = at as u32;
        self.token.end = end as u32;
    }

    #[inline(always)]
    fn skip_blanks(&self, mut at: usize) -> usize {
        while self.byte(at) == b' ' {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn operator(&mut self, at: usize, byte: u8) -> (Kind, usize) {
        use BinaryOp::*;
        match (byte, self.byte(at + 1), self.byte(at + 2)) {
            (b'!', b'=', b'=') => self.comparison(StrictNotEqual, at + 3),
            (b'!', b'=', _) => self.comparison(NotEqual, at + 2),
            (b'!', ..) => (Kind::Not, at + 1),
            (b'+', b'+', _) => (Kind::Increment, at + 2),
            (b'+', ..) => self.arithmetic(Kind::Plus, Add, at + 1),
            (b'-', b'-', _) => (Kind::Decrement, at + 2),
            (b'-', ..) => self.arithmetic(Kind::Minus, Subtract, at + 1),
            (b'*', b'*', _) => self.arithmetic(Kind::Operator, Exponent, at + 2),
            (b'*', ..) => self.arithmetic(Kind::Star, Multiply, at + 1),
            (b'/', ..) => self.arithmetic(Kind::Slash, Divide, at + 1),
            (b'%', ..) => self.arithmetic(Kind::Percent, Remainder, at + 1),
            (b'^', ..) => self.arithmetic(Kind::Operator, BitXor, at + 1),
            (b'&', b'&', _) => self.logical(LogicalOp::And, at + 2),
            (b'&', ..) => self.arithmetic(Kind::Operator, BitAnd, at + 1),
            (b'|', b'|', _) => self.logical(LogicalOp::Or, at + 2),
            (b'|', ..) => self.arithmetic(Kind::Operator, BitOr, at + 1),
            (b'<', b'<', _) => self.arithmetic(Kind::Operator, ShiftLeft, at + 2),
            (b'<', b'=', _) => self.comparison(LessOrEqual, at + 2),
            (b'<', ..) => self.comparison(Less, at + 1),
            (b'>', b'>', b'>') => self.arithmetic(Kind::Operator, ShiftRightUnsigned, at + 3),
            (b'>', b'>', _) => self.arithmetic(Kind::Operator, ShiftRight, at + 2),
            (b'>', b'=', _) => self.comparison(GreaterOrEqual, at + 2),
            (b'>', ..) => self.comparison(Greater, at + 1),
            (b'?', b'?', _) => self.logical(LogicalOp::Coalesce, at + 2),
            (b'?', b'.', next) if !next.is_ascii_digit() => (Kind::QuestionDot, at + 2),
            (b'?', ..) => (Kind::Question, at + 1),
            _ => self.illegal(at, INVALID_TOKEN),
        }
    }

    fn comparison(&mut self, op: BinaryOp, end: usize) -> (Kind, usize) {
        self.token.operator = Operator::Binary(op);
        (Kind::Operator, end)
    }

    fn arithmetic(&mut self, kind: Kind, op: BinaryOp, end: usize) -> (Kind, usize) {
        self.token.operator = Operator::Binary(op);
        if self.byte(end) == b'=' { (Kind::CompoundAssign, end + 1) } else { (kind, end) }
    }

    fn logical(&mut self, op: LogicalOp, end: usize) -> (Kind, usize) {
        self.token.operator = Operator::Logical(op);
        if self.byte(end) == b'=' { (Kind::CompoundAssign, end + 1) } else { (Kind::Logical, end) }
    }

    #[cold]
    fn illegal(&mut self, at: usize, complaint: &'static str) -> (Kind, usize) {
        self.complaint = complaint;
        (Kind::Illegal, at)
    }

    fn starts_html_comment(&self, at: usize) -> bool {
        let rest = &self.source[at..];
        let starts_line = self.token.after_newline || self.previous_end == 0;
        self.html_comments && (rest.starts_with(b"<!--") || starts_line && rest.starts_with(b"-->"))
    }

    /// Where the next line terminator, or the source, ends the line that `at` is on.
    fn line_end(&self, at: usize) -> usize {
        characters::find_line_terminator(&self.source[at..]).map_or(self.source.len(), |offset| at + offset)
    }

    fn block_comment(&mut self, at: usize) -> Option<usize> {
        let rest = &self.source[at..];
        let slash = memchr::memchr_iter(b'/', rest).find(|&index| index > 0 && rest[index - 1] == b'*')?;
        if !self.token.after_newline {
            self.token.after_newline = characters::find_line_terminator(&rest[..slash]).is_some();
        }
        Some(at + slash + 1)
    }
}
