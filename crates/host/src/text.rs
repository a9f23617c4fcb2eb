//! Text from files, which has to be UTF-8.

use std::path::Path;
use std::{fs, io};

/// Reads a file, and fails as [`decode_text`] does.
pub fn read_text(path: impl AsRef<Path>) -> io::Result<String> {
    decode_text(fs::read(path)?)
}

/// Fails with the line and column of the first byte that is not UTF-8.
pub fn decode_text(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let (before, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let before = String::from_utf8_lossy(before);
        let lines = before.trim_start_matches('\u{FEFF}').split('\n');
        let (line, column) = (lines.clone().count(), lines.rev().take(1).flat_map(str::encode_utf16).count() + 1);
        let message = format!("the byte 0x{:02X} at line {line}, column {column} is not valid UTF-8", rest[0]);
        io::Error::new(io::ErrorKind::InvalidData, message)
    })
}
