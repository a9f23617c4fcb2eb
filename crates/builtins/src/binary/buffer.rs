//! `ArrayBuffer`.

use camshaft_runtime::*;

use super::{DataView, copy_bytes};
use crate::construction::{instance_prototype, receiver, require_new, species_constructor};
use crate::definitions::{Class, SPECIES, getter, prototype, to_string_tag};
use crate::position::{in_memory, relative_range, to_index};

const OWNER: &str = "ArrayBuffer.prototype";

pub static BUFFER: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("ArrayBuffer", 1, construct),
        &[prototype(Builtin::ArrayBufferPrototype), Definition::method("isView", 1, is_view), SPECIES],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::ArrayBuffer),
            getter!("byteLength", byte_length),
            Definition::method("slice", 2, slice),
            to_string_tag("ArrayBuffer"),
        ],
    ),
};

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    let length = to_index(vm, args.get(0), |_| "Array buffer allocation failed")?;
    let prototype = instance_prototype(vm, args, Builtin::ArrayBufferPrototype)?;
    ArrayBuffer::new(vm, prototype, length).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.isview>
fn is_view(_: &mut Vm, args: Args) -> Completion {
    Ok((args.get(0).downcast::<TypedArray>().is_some() || args.get(0).downcast::<DataView>().is_some()).into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.bytelength>
fn byte_length(vm: &mut Vm, args: Args) -> Completion {
    Ok(receiver::<ArrayBuffer>(vm, args, OWNER)?.bytes().len().into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice(vm: &mut Vm, args: Args) -> Completion {
    let buffer = receiver::<ArrayBuffer>(vm, args, OWNER)?;
    let range = in_memory(relative_range(vm, args.get(0), args.get(1), buffer.bytes().len() as u64)?);
    let constructor = species_constructor(vm, &buffer, Builtin::ArrayBuffer)?;
    match constructor.construct(vm, &[range.len().into()], constructor)?.downcast::<ArrayBuffer>() {
        None => Err(vm.type_error("ArrayBuffer subclass did not return an ArrayBuffer")),
        Some(copy) if copy == buffer => {
            Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"))
        }
        Some(copy) if copy.bytes().len() < range.len() => {
            Err(vm.type_error("ArrayBuffer subclass returned too short a buffer"))
        }
        Some(copy) => {
            copy_bytes(copy.bytes(), &buffer.bytes()[range]);
            Ok(copy.into())
        }
    }
}
