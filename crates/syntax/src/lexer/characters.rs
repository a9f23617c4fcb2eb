//! The classes of characters that the lexical grammar tells apart.

const STARTS_WORD: u8 = 1;
const CONTINUES_WORD: u8 = 2;
const INTERRUPTS_STRING: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' => STARTS_WORD | CONTINUES_WORD,
            b'0'..=b'9' => CONTINUES_WORD,
            b'"' | b'\'' | b'\\' | b'\n' | b'\r' => INTERRUPTS_STRING,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
pub(super) fn starts_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & STARTS_WORD != 0
}

#[inline(always)]
pub(super) fn continues_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & CONTINUES_WORD != 0
}

#[inline(always)]
pub(super) fn interrupts_string(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & INTERRUPTS_STRING != 0
}

pub(super) fn is_identifier_start(code: u32) -> bool {
    char::from_u32(code).is_some_and(|c| matches!(c, '$' | '_') || unicode_id_start::is_id_start(c))
}

pub(super) fn is_identifier_part(code: u32) -> bool {
    char::from_u32(code)
        .is_some_and(|c| matches!(c, '$' | '_' | '\u{200C}' | '\u{200D}') || unicode_id_start::is_id_continue(c))
}

/// White space beyond ASCII: the byte order mark and the category Zs.
pub(super) fn is_wide_space(code: u32) -> bool {
    matches!(code, 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// The line terminators beyond ASCII.
pub(super) fn is_line_separator(code: u32) -> bool {
    matches!(code, 0x2028 | 0x2029)
}

pub(super) fn starts_with_line_terminator(text: &[u8]) -> bool {
    matches!(text, [b'\n' | b'\r', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..])
}

pub(super) fn find_line_terminator(text: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, text).find(|&index| starts_with_line_terminator(&text[index..]))
}
