//! What the shell gives scripts beyond the standard: `print`, `console`, and modules from files.

mod loader;

use std::io::{self, Write};

use camshaft::{Rest, Runtime, Text};

pub use loader::FileLoader;

/// Writes the values as one line. Failing to, as into a closed pipe, throws.
fn write_line(mut stream: impl Write, Rest(values): Rest<Text>) -> io::Result<()> {
    let mut line = values.into_iter().map(|Text(text)| text).collect::<Vec<_>>().join(" ");
    line.push('\n');
    stream.write_all(line.as_bytes())
}

/// Defines `print` and the methods of `console`, which show each argument as `String(value)` does.
pub fn install_console(runtime: &mut Runtime) -> camshaft::Result<()> {
    let out = |values| write_line(io::stdout(), values);
    let error = |values| write_line(io::stderr(), values);
    runtime.set_function("print", out)?;
    ["log", "info", "debug"].into_iter().try_for_each(|name| runtime.set_function_in("console", name, out))?;
    ["warn", "error"].into_iter().try_for_each(|name| runtime.set_function_in("console", name, error))
}
