//! Strings as literals.

use std::fmt::Write;

use camshaft_runtime::Chars;

/// Takes the first kind of quote that needs no escaping.
pub(super) fn quoted(chars: Chars) -> String {
    let text = chars.to_string();
    let is_usable = |&quote: &char| !(text.contains(quote) || quote == '`' && text.contains("${"));
    let quote = ['\'', '"', '`'].into_iter().find(is_usable).unwrap_or('\'');
    format!("{quote}{}{quote}", escaped(chars, quote))
}

pub(super) fn escaped(chars: Chars, quote: char) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(chars.iter()) {
        match decoded {
            Ok('\x08') => text.push_str("\\b"),
            Ok('\t') => text.push_str("\\t"),
            Ok('\n') => text.push_str("\\n"),
            Ok('\x0C') => text.push_str("\\f"),
            Ok('\r') => text.push_str("\\r"),
            Ok(each) if each == quote || each == '\\' => text.extend(['\\', each]),
            Ok(each) if each.is_control() => _ = write!(text, "\\x{:02X}", u32::from(each)),
            Ok(each) => text.push(each),
            Err(lone) => _ = write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    text
}
