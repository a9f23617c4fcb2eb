//! [WTF-8](https://simonsapin.github.io/wtf-8/), the encoding of source text: UTF-8 that may hold lone surrogates.

const REPLACEMENT: u32 = 0xFFFD;

/// The code point at the start of non-empty `bytes`, and its length. A malformed byte reads as U+FFFD.
pub fn decode(bytes: &[u8]) -> (u32, usize) {
    let lead = u32::from(bytes[0]);
    let (length, bits, least) = match lead {
        0..=0x7F => return (lead, 1),
        0xC2..=0xDF => (2, lead & 0x1F, 0x80),
        0xE0..=0xEF => (3, lead & 0x0F, 0x800),
        0xF0..=0xF4 => (4, lead & 0x07, 0x1_0000),
        _ => return (REPLACEMENT, 1),
    };
    let code = bytes.get(1..length).and_then(|tail| {
        tail.iter().try_fold(bits, |code, &byte| (byte & 0xC0 == 0x80).then(|| code << 6 | u32::from(byte & 0x3F)))
    });
    match code {
        Some(code) if (least..=0x10_FFFF).contains(&code) => (code, length),
        _ => (REPLACEMENT, 1),
    }
}

/// Appends a code point. A trail surrogate joins a preceding lead, so that equal strings have equal bytes.
pub fn push(text: &mut Vec<u8>, mut code: u32) {
    if let (0xDC00..=0xDFFF, [.., 0xED, 0xA0..=0xAF, _]) = (code, text.as_slice()) {
        let start = text.len() - 3;
        code = 0x1_0000 + ((decode(&text[start..]).0 - 0xD800) << 10) + (code - 0xDC00);
        text.truncate(start);
    }
    match char::from_u32(code) {
        Some(scalar) => text.extend_from_slice(scalar.encode_utf8(&mut [0; 4]).as_bytes()),
        None => text.extend_from_slice(&[0xED, 0x80 | (code >> 6 & 0x3F) as u8, 0x80 | (code & 0x3F) as u8]),
    }
}

/// The code units of the JavaScript string that `bytes` encodes.
pub fn to_utf16(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    while !bytes.is_empty() {
        let (code, length) = decode(bytes);
        match code.checked_sub(0x1_0000) {
            Some(offset) => units.extend([0xD800 | (offset >> 10) as u16, 0xDC00 | (offset & 0x3FF) as u16]),
            None => units.push(code as u16),
        }
        bytes = &bytes[length..];
    }
    units
}
