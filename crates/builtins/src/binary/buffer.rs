//! `ArrayBuffer` and `SharedArrayBuffer`.

use camshaft_runtime::*;

use super::{DataView, copy_bytes};
use crate::construction::{incompatible_receiver, instance_prototype, require_new, species_constructor};
use crate::definitions::{Class, SPECIES, getter, prototype, to_string_tag};
use crate::position::{in_memory, relative_range, to_index};

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    Unshared,
    Shared,
}
use Sharing::{Shared, Unshared};

pub static BUFFER: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("ArrayBuffer", 1, |vm, args| construct(vm, args, Unshared)),
        &[prototype(Builtin::ArrayBufferPrototype), Definition::method("isView", 1, is_view), SPECIES],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::ArrayBuffer),
            getter!("byteLength", |vm, args| Ok(this_buffer(vm, args, Unshared)?.bytes().len().into())),
            getter!("detached", |vm, args| Ok(this_buffer(vm, args, Unshared)?.is_detached().into())),
            getter!("maxByteLength", |vm, args| max_byte_length(vm, args, Unshared)),
            getter!("resizable", |vm, args| Ok(this_buffer(vm, args, Unshared)?.max_length.is_some().into())),
            Definition::method("resize", 1, |vm, args| resize(vm, args, Unshared)),
            Definition::method("slice", 2, |vm, args| slice(vm, args, Unshared)),
            Definition::method("transfer", 0, |vm, args| transfer(vm, args, |buffer| buffer.max_length)),
            Definition::method("transferToFixedLength", 0, |vm, args| transfer(vm, args, |_| None)),
            to_string_tag("ArrayBuffer"),
        ],
    ),
};

pub static SHARED_BUFFER: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("SharedArrayBuffer", 1, |vm, args| construct(vm, args, Shared)),
        &[prototype(Builtin::SharedArrayBufferPrototype), SPECIES],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::SharedArrayBuffer),
            getter!("byteLength", |vm, args| Ok(this_buffer(vm, args, Shared)?.bytes().len().into())),
            Definition::method("grow", 1, |vm, args| resize(vm, args, Shared)),
            getter!("growable", |vm, args| Ok(this_buffer(vm, args, Shared)?.max_length.is_some().into())),
            getter!("maxByteLength", |vm, args| max_byte_length(vm, args, Shared)),
            Definition::method("slice", 2, |vm, args| slice(vm, args, Shared)),
            to_string_tag("SharedArrayBuffer"),
        ],
    ),
};

fn as_buffer(value: Value, sharing: Sharing) -> Option<Gc<ArrayBuffer>> {
    value.downcast::<ArrayBuffer>().filter(|buffer| buffer.is_shared() == (sharing == Shared))
}

fn this_buffer(vm: &mut Vm, args: Args, sharing: Sharing) -> Completion<Gc<ArrayBuffer>> {
    let owner = if sharing == Shared { "SharedArrayBuffer.prototype" } else { "ArrayBuffer.prototype" };
    as_buffer(args.this(), sharing).ok_or_else(|| incompatible_receiver(vm, args, owner))
}

pub fn require_attached(vm: &mut Vm, buffer: Gc<ArrayBuffer>) -> Completion<Gc<ArrayBuffer>> {
    if buffer.is_detached() { Err(vm.type_error("The ArrayBuffer is detached")) } else { Ok(buffer) }
}

const BAD_LENGTH: &str = "Invalid array buffer length";

fn to_byte_length(vm: &mut Vm, value: Value) -> Completion<usize> {
    Ok(to_index(vm, value, |_| BAD_LENGTH)? as usize)
}

fn check_room(vm: &mut Vm, length: usize, max_length: Option<usize>) -> Completion<()> {
    if max_length.is_some_and(|max| length > max) { Err(vm.range_error(BAD_LENGTH)) } else { Ok(()) }
}

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct(vm: &mut Vm, args: Args, sharing: Sharing) -> Completion {
    require_new(vm, args)?;
    let (length, mut max_length) = (to_byte_length(vm, args.get(0))?, None);
    if let Some(options) = args.get(1).as_object() {
        let key = vm.key("maxByteLength");
        let value = options.get(vm, key)?;
        max_length = (!value.is_undefined()).then(|| to_byte_length(vm, value)).transpose()?;
    }
    check_room(vm, length, max_length)?;
    let default = if sharing == Shared { Builtin::SharedArrayBufferPrototype } else { Builtin::ArrayBufferPrototype };
    let make = if sharing == Shared { ArrayBuffer::new_shared } else { ArrayBuffer::new };
    let prototype = instance_prototype(vm, args, default)?;
    make(vm, prototype, length, max_length).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.isview>
fn is_view(_: &mut Vm, args: Args) -> Completion {
    Ok((args.get(0).downcast::<TypedArray>().is_some() || args.get(0).downcast::<DataView>().is_some()).into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.maxbytelength>
fn max_byte_length(vm: &mut Vm, args: Args, sharing: Sharing) -> Completion {
    let buffer = this_buffer(vm, args, sharing)?;
    Ok(buffer.max_length.filter(|_| !buffer.is_detached()).unwrap_or(buffer.bytes().len()).into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize> and `grow`.
fn resize(vm: &mut Vm, args: Args, sharing: Sharing) -> Completion {
    let buffer = this_buffer(vm, args, sharing)?;
    if buffer.max_length.is_none() {
        return Err(vm.type_error("The buffer has a fixed length"));
    }
    let length = to_byte_length(vm, args.get(0))?;
    require_attached(vm, buffer)?;
    check_room(vm, length, buffer.max_length)?;
    match buffer.memory() {
        Some(memory) if !memory.grow(length) => return Err(vm.range_error(BAD_LENGTH)),
        Some(_) => {}
        None => buffer.resize(vm, length)?,
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn transfer(vm: &mut Vm, args: Args, max_length: fn(&ArrayBuffer) -> Option<usize>) -> Completion {
    let (buffer, prototype) = (this_buffer(vm, args, Unshared)?, vm.builtin(Builtin::ArrayBufferPrototype));
    let length = if args.get(0).is_undefined() { buffer.bytes().len() } else { to_byte_length(vm, args.get(0))? };
    require_attached(vm, buffer)?;
    check_room(vm, length, max_length(&buffer))?;
    buffer.transfer(vm, prototype, length, max_length(&buffer)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice(vm: &mut Vm, args: Args, sharing: Sharing) -> Completion {
    let buffer = this_buffer(vm, args, sharing)?;
    let length = require_attached(vm, buffer)?.bytes().len();
    let range = in_memory(relative_range(vm, args.get(0), args.get(1), length as u64)?);
    let default = if sharing == Shared { Builtin::SharedArrayBuffer } else { Builtin::ArrayBuffer };
    let constructor = species_constructor(vm, &buffer, default)?;
    match as_buffer(constructor.construct(vm, &[range.len().into()], constructor)?.into(), sharing) {
        None => Err(vm.type_error("The species constructor did not return the same kind of buffer")),
        Some(copy) if copy == buffer => Err(vm.type_error("The species constructor returned the same buffer")),
        Some(copy) if require_attached(vm, copy)?.bytes().len() < range.len() => {
            Err(vm.type_error("The species constructor returned too short a buffer"))
        }
        Some(copy) => {
            let length = require_attached(vm, buffer)?.bytes().len();
            copy_bytes(copy.bytes(), &buffer.bytes()[range.start.min(length)..range.end.min(length)]);
            Ok(copy.into())
        }
    }
}
