//! What the shell gives scripts beyond the standard: `print` and `console`, and modules from files. The `shell` feature
//! adds the rest.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic if the write fails")]

mod console;
mod loader;
#[cfg(feature = "shell")]
pub mod shell;
mod text;

pub use console::install_console;
pub use loader::FileLoader;
pub use text::{decode_text, read_text};
