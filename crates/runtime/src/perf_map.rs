//! The file in which `perf` looks up the names of generated code.

use std::fmt::Display;
use std::io::Write;

use camshaft_masm::Code;

pub(crate) fn add(code: &Code, name: impl Display) {
    let file = std::fs::File::options().append(true).create(true).open(format!("/tmp/perf-{}.map", std::process::id()));
    let entry = format!("{:x} {:x} {name}\n", code.start().addr(), code.len());
    // A profiler's map is not worth failing a program for.
    _ = file.and_then(|mut file| file.write_all(entry.as_bytes()));
}
