//! The functions that write to standard output and standard error.

use std::io::{self, Write};

use camshaft::{Rest, Runtime, Text};

/// Writes the values with spaces between them, and leaves nothing in a buffer. Failing to throws.
pub(crate) fn write_values(mut stream: impl Write, Rest(values): Rest<Text>, ending: &str) -> io::Result<()> {
    let text = values.into_iter().map(|Text(text)| text).collect::<Vec<_>>().join(" ") + ending;
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

fn print(values: Rest<Text>) -> io::Result<()> {
    write_values(io::stdout().lock(), values, "\n")
}

pub(crate) fn print_error(values: Rest<Text>) -> io::Result<()> {
    write_values(io::stderr().lock(), values, "\n")
}

/// Defines `print` and the methods of `console`, which show each argument as `String(value)` does.
pub fn install_console(runtime: &mut Runtime) -> camshaft::Result<()> {
    runtime.set_function("print", print)?;
    ["log", "info", "debug"].into_iter().try_for_each(|name| runtime.set_function_in("console", name, print))?;
    ["warn", "error"].into_iter().try_for_each(|name| runtime.set_function_in("console", name, print_error))
}
