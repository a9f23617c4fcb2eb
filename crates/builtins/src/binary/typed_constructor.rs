//! Making typed arrays and filling them from other things, and `%TypedArray%` itself.

use std::cell::Cell;
use std::ops::Range;

use camshaft_runtime::*;

use super::buffer::require_attached;
use super::copy_bytes;
use super::typed_kinds::describe;
use crate::array::{ArrayLike, Mapper};
use crate::construction::{instance_prototype, require_new, species_constructor, to_constructor};
use crate::definitions::{SPECIES, prototype};
use crate::iteration::Iterable;
use crate::position::to_index;

pub static TYPED_ARRAY: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("TypedArray", 0, |vm, _| {
        Err(vm.type_error("Abstract class TypedArray not directly constructable"))
    }),
    &[
        prototype(Builtin::TypedArrayPrototype),
        Definition::method("from", 1, from),
        Definition::method("of", 0, of),
        SPECIES,
    ],
);

/// How many numbers are converted from one type before they are converted to another.
const BLOCK: usize = 32;

#[inline]
pub fn to_typed_array(vm: &mut Vm, value: Value) -> Completion<Gc<TypedArray>> {
    value.downcast().ok_or_else(|| vm.type_error("this is not a typed array."))
}

#[inline]
pub fn in_bounds(vm: &mut Vm, array: Gc<TypedArray>) -> Completion<Gc<TypedArray>> {
    if array.is_out_of_bounds() {
        Err(vm.type_error("The typed array is detached or out of bounds"))
    } else {
        Ok(array)
    }
}

/// <https://tc39.es/ecma262/#sec-validatetypedarray>
#[inline]
pub fn validate(vm: &mut Vm, value: Value) -> Completion<Gc<TypedArray>> {
    to_typed_array(vm, value).and_then(|array| in_bounds(vm, array))
}

pub fn require_same_content(vm: &mut Vm, a: TypedKind, b: TypedKind) -> Completion<()> {
    if a.is_bigint() == b.is_bigint() {
        Ok(())
    } else {
        Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"))
    }
}

/// The bytes of as much of a range of elements as the array has.
pub fn element_bytes(array: &TypedArray, range: Range<usize>) -> &[Cell<u8>] {
    let size = usize::from(array.kind().size());
    let bytes = array.bytes();
    &bytes[bytes.len().min(range.start * size)..bytes.len().min(range.end * size)]
}

/// `undefined` if the index is out of range.
#[inline]
pub fn element(vm: &mut Vm, array: &TypedArray, index: usize) -> Value {
    array.get_element(vm, index).unwrap_or(Value::UNDEFINED)
}

fn bad_length(shown: impl std::fmt::Display) -> String {
    format!("Invalid typed array length: {shown}")
}

pub fn allocate(vm: &mut Vm, prototype: Gc<Object>, kind: TypedKind, length: u64) -> Completion<Gc<TypedArray>> {
    let buffer_prototype = vm.builtin(Builtin::ArrayBufferPrototype);
    let buffer = ArrayBuffer::new(vm, buffer_prototype, length as usize * usize::from(kind.size()), None)?;
    Ok(TypedArray::new(vm, prototype, kind, buffer, 0, Some(length as usize)))
}

/// A new array of the same kind and with the same elements, whatever the species.
pub fn duplicate(vm: &mut Vm, source: Gc<TypedArray>) -> Completion<Gc<TypedArray>> {
    let prototype = vm.builtin(describe(source.kind()).prototype);
    let copy = allocate(vm, prototype, source.kind(), source.length() as u64)?;
    copy_bytes(copy.bytes(), source.bytes());
    Ok(copy)
}

/// <https://tc39.es/ecma262/#sec-typedarraycreatefromctor>
fn construct_with(vm: &mut Vm, constructor: Gc<Object>, length: u64) -> Completion<Gc<TypedArray>> {
    let result = constructor.construct(vm, &[length.into()], constructor)?;
    let array = validate(vm, result.into())?;
    if (array.length() as u64) < length {
        return Err(vm.type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

pub fn species(vm: &mut Vm, original: Gc<TypedArray>) -> Completion<Gc<Object>> {
    species_constructor(vm, &original, describe(original.kind()).constructor)
}

/// <https://tc39.es/ecma262/#typedarray-species-create>
pub fn create_of_species(vm: &mut Vm, original: Gc<TypedArray>, length: usize) -> Completion<Gc<TypedArray>> {
    let (constructor, kind) = (species(vm, original)?, original.kind());
    if constructor == vm.builtin(describe(kind).constructor) {
        let prototype = vm.builtin(describe(kind).prototype);
        return allocate(vm, prototype, kind, length as u64);
    }
    let array = construct_with(vm, constructor, length as u64)?;
    require_same_content(vm, original.kind(), array.kind()).map(|()| array)
}

/// Copies all of `source` to `at`, where there is room for it.
pub fn copy_typed(vm: &mut Vm, target: Gc<TypedArray>, at: usize, mut source: Gc<TypedArray>) -> Completion<()> {
    let (to, from) = (target.kind(), source.kind());
    require_same_content(vm, to, from)?;
    let only_wraps = to.size() == from.size()
        && !to.is_float()
        && !from.is_float()
        && (from, to) != (TypedKind::Int8, TypedKind::Uint8Clamped);
    if to == from || only_wraps {
        copy_bytes(element_bytes(&target, at..target.length()), source.bytes());
        return Ok(());
    }
    if source.buffer == target.buffer {
        source = duplicate(vm, source)?;
    }
    let mut block = [0.0; BLOCK];
    for start in (0..source.length()).step_by(BLOCK) {
        let numbers = &mut block[..BLOCK.min(source.length() - start)];
        source.read_numbers(start, numbers).and_then(|()| target.write_numbers(at + start, numbers));
    }
    Ok(())
}

/// Copies all of `source` to `at`, where there is room for it.
pub fn copy_array_like(vm: &mut Vm, target: Gc<TypedArray>, at: usize, source: ArrayLike) -> Completion<()> {
    let mut copied = 0;
    if let Some((_, store)) = source.dense(vm) {
        // Converting a number runs nothing that could change the source.
        let (mut block, mut count) = ([0.0; BLOCK], BLOCK);
        while count == BLOCK {
            let numbers = store.iter(copied..source.length as usize).map_while(|value| value?.as_number());
            count = block.iter_mut().zip(numbers).map(|(slot, number)| *slot = number).count();
            count = target.write_numbers(at + copied, &block[..count]).map_or(0, |()| count);
            copied += count;
        }
    }
    (copied..source.length as usize).try_for_each(|index| {
        let value = source.get(vm, index as u64)?;
        target.set_element(vm, at + index, value)
    })
}

pub fn fill_from(vm: &mut Vm, target: Gc<TypedArray>, values: &[Value]) -> Completion {
    values.iter().enumerate().try_for_each(|(index, &value)| target.set_element(vm, index, value))?;
    Ok(target.into())
}

/// What iterating a value gives, or else the value itself.
fn to_source(vm: &mut Vm, value: Value) -> Completion<ArrayLike> {
    let object = match Iterable::find(vm, value)? {
        Some(iterable) => iterable.to_array(vm)?.as_object(),
        None => value.to_object(vm)?,
    };
    ArrayLike::new(vm, object)
}

/// <https://tc39.es/ecma262/#sec-typedarray>
pub fn construct(vm: &mut Vm, args: Args, kind: TypedKind) -> Completion {
    require_new(vm, args)?;
    let source = args.get(0);
    let length = if source.as_object().is_none() { Some(to_index(vm, source, bad_length)?) } else { None };
    let prototype = instance_prototype(vm, args, describe(kind).prototype)?;
    let array;
    if let Some(length) = length {
        array = allocate(vm, prototype, kind, length)?;
    } else if let Some(buffer) = source.downcast() {
        array = view(vm, prototype, kind, buffer, args)?;
    } else if let Some(source) = source.downcast::<TypedArray>() {
        in_bounds(vm, source)?;
        array = allocate(vm, prototype, kind, source.length() as u64)?;
        copy_typed(vm, array, 0, source)?;
    } else {
        let source = to_source(vm, source)?;
        array = allocate(vm, prototype, kind, source.length)?;
        copy_array_like(vm, array, 0, source)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer>
fn view(
    vm: &mut Vm,
    prototype: Gc<Object>,
    kind: TypedKind,
    buffer: Gc<ArrayBuffer>,
    args: Args,
) -> Completion<Gc<TypedArray>> {
    let size = u64::from(kind.size());
    let misaligned =
        |vm: &mut Vm, what| vm.range_error(format!("{what} of {} should be a multiple of {size}", describe(kind).name));
    let bad_offset = |shown| format!("Start offset {shown} is outside the bounds of the buffer");
    let offset = to_index(vm, args.get(1), bad_offset)?;
    if offset % size != 0 {
        return Err(misaligned(vm, "start offset"));
    }
    let wanted = (!args.get(2).is_undefined()).then(|| to_index(vm, args.get(2), bad_length)).transpose()?;
    let available = require_attached(vm, buffer)?.bytes().len() as u64;
    let room = available.checked_sub(offset).ok_or_else(|| vm.range_error(bad_offset(offset.to_string())))? / size;
    let length = match wanted {
        Some(length) if length > room => return Err(vm.range_error(bad_length(length))),
        None if buffer.max_length.is_some() => None,
        None if !available.is_multiple_of(size) => return Err(misaligned(vm, "byte length")),
        _ => Some(wanted.unwrap_or(room) as usize),
    };
    Ok(TypedArray::new(vm, prototype, kind, buffer, offset as usize, length))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.from>
fn from(vm: &mut Vm, args: Args) -> Completion {
    let (constructor, mapper) = (to_constructor(vm, args.this())?, Mapper::new(vm, args)?);
    let source = to_source(vm, args.get(0))?;
    let array = construct_with(vm, constructor, source.length)?;
    if args.get(1).is_undefined() {
        return copy_array_like(vm, array, 0, source).map(|()| array.into());
    }
    for index in 0..source.length {
        let value = source.get(vm, index)?;
        let value = mapper.map(vm, value, index)?;
        array.set_element(vm, index as usize, value)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.of>
fn of(vm: &mut Vm, args: Args) -> Completion {
    let constructor = to_constructor(vm, args.this())?;
    let array = construct_with(vm, constructor, args.len() as u64)?;
    fill_from(vm, array, &args)
}
