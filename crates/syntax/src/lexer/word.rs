//! Identifiers, reserved words and private names.

use super::token::KEYWORDS;
use super::{INVALID_TOKEN, Kind, Lexer, characters};
use crate::{name, wtf8};

impl Lexer<'_> {
    /// Scans a word whose first byte is already known to belong to it.
    #[inline(always)]
    pub(super) fn word(&mut self, start: usize) -> (Kind, usize) {
        let mut hash = name::hash_step(0, self.source[start]);
        let mut at = start + 1;
        let mut byte = self.byte(at);
        while characters::continues_word(byte) {
            hash = name::hash_step(hash, byte);
            at += 1;
            byte = self.byte(at);
        }
        if byte == b'\\' || !byte.is_ascii() {
            return self.unusual_word(start, at);
        }
        self.token.name = self.names.intern_hashed(&self.source[start..at], hash);
        (KEYWORDS.get(self.token.name.index()).copied().unwrap_or(Kind::Identifier), at)
    }

    pub(super) fn private_name(&mut self, start: usize) -> (Kind, usize) {
        let (kind, end) = if characters::starts_word(self.byte(start + 1)) {
            self.word(start)
        } else {
            self.unusual_word(start, start + 1)
        };
        (if kind == Kind::Illegal { kind } else { Kind::PrivateName }, end)
    }

    /// Continues, from `at`, a word that holds escapes or characters beyond ASCII.
    #[cold]
    pub(super) fn unusual_word(&mut self, start: usize, mut at: usize) -> (Kind, usize) {
        let first = start + usize::from(self.source[start] == b'#');
        let mut text = self.source[start..at].to_vec();
        while at < self.source.len() {
            let belongs = if at == first { characters::is_identifier_start } else { characters::is_identifier_part };
            let (code, end) = if self.source[at] == b'\\' {
                self.token.escaped = true;
                match (self.byte(at + 1), self.unicode_escape(at + 2)) {
                    (b'u', Ok((code, end))) if belongs(code) => (code, end),
                    _ => return self.illegal(start, "Invalid Unicode escape sequence"),
                }
            } else {
                let (code, length) = wtf8::decode(&self.source[at..]);
                if !belongs(code) {
                    break;
                }
                (code, at + length)
            };
            wtf8::push(&mut text, code);
            at = end;
        }
        if at == first {
            return self.illegal(start, INVALID_TOKEN);
        }
        let text = if self.token.escaped { self.arena.alloc_slice_copy(&text) } else { &self.source[start..at] };
        self.token.name = self.names.intern(text);
        match KEYWORDS.get(self.token.name.index()) {
            Some(_) if self.token.escaped => (Kind::EscapedKeyword, at),
            keyword => (keyword.copied().unwrap_or(Kind::Identifier), at),
        }
    }
}
