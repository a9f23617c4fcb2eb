//! `read`, `readbuffer`, `readline` and `load`, over the host's [`Input`].

use std::io;

use camshaft_runtime::*;

use super::{Input, settings};
use crate::{FromJs, IntoJs};

/// The path that `value` gives, and the contents of that file.
fn read_file<T>(vm: &mut Vm, value: Value, read: fn(&dyn Input, &str) -> io::Result<T>) -> Completion<(String, T)> {
    let path = String::from_js(vm, value)?;
    match read(&*settings(vm).input, &path) {
        Ok(contents) => Ok((path, contents)),
        Err(error) => Err(vm.throw_error(ErrorKind::Error, format!("Cannot read '{path}': {error}"))),
    }
}

pub(super) fn read(vm: &mut Vm, args: Args) -> Completion {
    if args.get(1).as_string().is_some_and(|format| format.to_rust_string(vm) == "binary") {
        return read_buffer(vm, args);
    }
    let (_, text) = read_file(vm, args.get(0), |input, path| input.read_text(path))?;
    text.into_js(vm)
}

pub(super) fn read_buffer(vm: &mut Vm, args: Args) -> Completion {
    let (_, bytes) = read_file(vm, args.get(0), |input, path| input.read_bytes(path))?;
    let prototype = vm.builtin(Builtin::ArrayBufferPrototype);
    let buffer = ArrayBuffer::new(vm, prototype, bytes.len(), None)?;
    buffer.bytes().iter().zip(bytes).for_each(|(cell, byte)| cell.set(byte));
    Ok(buffer.into())
}

pub(super) fn read_line(vm: &mut Vm, _: Args) -> Completion {
    loop {
        match settings(vm).input.read_line() {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => vm.poll_interrupt()?,
            line => return line.map_err(|error| format!("Cannot read a line: {error}")).into_js(vm),
        }
    }
}

/// Runs each file as a script. Their promise jobs wait for the end of the script that loads them.
pub(super) fn load(vm: &mut Vm, args: Args) -> Completion {
    for &argument in args.iter() {
        let (path, text) = read_file(vm, argument, |input, path| input.read_text(path))?;
        vm.run_script(Source::new(path, text.into_bytes()))?;
    }
    Ok(Value::UNDEFINED)
}
