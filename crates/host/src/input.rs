//! The files and the standard input that scripts read.

use std::{fs, io};

use camshaft::inspect::Input;

/// Takes paths from the working directory.
pub(crate) struct ProcessInput;

impl Input for ProcessInput {
    fn read_text(&self, path: &str) -> io::Result<String> {
        fs::read_to_string(path)
    }

    fn read_bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn read_line(&self) -> io::Result<Option<String>> {
        io::stdin().lines().next().transpose()
    }
}
