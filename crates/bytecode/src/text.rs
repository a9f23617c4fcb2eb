//! String constants, in the two encodings that the engine's strings have.

use std::fmt;

/// A sequence of UTF-16 code units. It is `Latin1` whenever it can be, so equal texts compare equal.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Text {
    Latin1(Box<[u8]>),
    Utf16(Box<[u16]>),
}

impl Text {
    pub fn from_units(units: &[u16]) -> Text {
        if units.iter().all(|&unit| unit <= 0xFF) {
            Text::Latin1(units.iter().map(|&unit| unit as u8).collect())
        } else {
            Text::Utf16(units.into())
        }
    }

    pub fn to_units(&self) -> Vec<u16> {
        match self {
            Text::Latin1(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            Text::Utf16(units) => units.to_vec(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Text::Latin1(bytes) if bytes.is_empty())
    }
}

impl Default for Text {
    fn default() -> Text {
        Text::Latin1(Box::default())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        if text.is_ascii() {
            Text::Latin1(text.as_bytes().into())
        } else {
            Text::from_units(&text.encode_utf16().collect::<Vec<_>>())
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.to_units()))
    }
}
