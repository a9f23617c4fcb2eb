//! `%TypedArray%.prototype`.

use camshaft_runtime::*;

use super::copy_bytes;
use super::typed_callbacks::Direction::{Backward, Forward};
use super::typed_callbacks::{every, filter, find, find_index, for_each, map, reduce, some};
use super::typed_constructor::*;
use super::typed_kinds::describe;
use crate::array::iterator::{self, Yields};
use crate::array::{ArrayLike, join, searching};
use crate::definitions::{getter, shared_function};
use crate::position::{in_memory, relative, relative_index, relative_range};
use crate::sort::{merge_sort, to_comparator};

/// Makes a method of one that takes its receiver as a typed array.
macro_rules! typed {
    ($name:literal, $length:literal, $function:path $(, $extra:expr)?) => {
        Definition::method($name, $length, |vm, args| {
            let array = to_typed_array(vm, args.this())?;
            $function(vm, array, args $(, $extra)?)
        })
    };
}

/// <https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object>
pub static TYPED_ARRAY_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::TypedArray),
        getter!("buffer", |vm, args| Ok(to_typed_array(vm, args.this())?.buffer.into())),
        getter!("byteLength", |vm, args| Ok(to_typed_array(vm, args.this())?.bytes().len().into())),
        getter!("byteOffset", |vm, args| Ok(to_typed_array(vm, args.this())?.byte_offset.into())),
        Definition::accessor(
            "length",
            Some(Native::new("get length", 0, length).intrinsic(Intrinsic::TypedArrayLength)),
            None,
        ),
        typed!("at", 1, as_for_arrays, searching::at),
        typed!("copyWithin", 2, copy_within),
        Definition::method("entries", 0, |vm, args| iterate(vm, args, Yields::Entries)),
        typed!("every", 1, every),
        typed!("fill", 1, fill),
        typed!("filter", 1, filter),
        typed!("find", 1, find, Forward),
        typed!("findIndex", 1, find_index, Forward),
        typed!("findLast", 1, find, Backward),
        typed!("findLastIndex", 1, find_index, Backward),
        typed!("forEach", 1, for_each),
        typed!("includes", 1, as_for_arrays, searching::includes),
        typed!("indexOf", 1, as_for_arrays, searching::index_of),
        typed!("join", 1, as_for_arrays, join::join),
        Definition::method("keys", 0, |vm, args| iterate(vm, args, Yields::Keys)),
        typed!("lastIndexOf", 1, as_for_arrays, searching::last_index_of),
        typed!("map", 1, map),
        typed!("reduce", 1, reduce, Forward),
        typed!("reduceRight", 1, reduce, Backward),
        typed!("reverse", 0, reverse),
        typed!("set", 1, set),
        typed!("slice", 2, slice),
        typed!("some", 1, some),
        typed!("sort", 1, sort),
        typed!("subarray", 2, subarray),
        typed!("toLocaleString", 0, as_for_arrays, join::to_locale_string),
        typed!("toReversed", 0, on_duplicate, reverse),
        typed!("toSorted", 1, on_duplicate, sort),
        Definition::builtin("toString", Builtin::ArrayToString),
        Definition::builtin("values", Builtin::TypedArrayValues),
        typed!("with", 2, with),
        Definition::builtin("", Builtin::TypedArrayValues).keyed_by(|names| names.symbol_iterator),
        getter!("[Symbol.toStringTag]", tag).keyed_by(|names| names.symbol_to_string_tag),
    ],
);

pub static TYPED_ARRAY_VALUES: BuiltinObject =
    shared_function("values", 0, |vm, args| iterate(vm, args, Yields::Values));

fn as_for_arrays(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    args: Args,
    method: fn(&mut Vm, ArrayLike, Args) -> Completion,
) -> Completion {
    method(vm, ArrayLike { object: array.as_object(), length: array.length() as u64 }, args)
}

fn on_duplicate(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    args: Args,
    method: fn(&mut Vm, Gc<TypedArray>, Args) -> Completion,
) -> Completion {
    let copy = duplicate(vm, array)?;
    method(vm, copy, args)
}

fn iterate(vm: &mut Vm, args: Args, yields: Yields) -> Completion {
    to_typed_array(vm, args.this())?;
    iterator::iterate(vm, args.this(), yields)
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.length>
fn length(vm: &mut Vm, args: Args) -> Completion {
    Ok(to_typed_array(vm, args.this())?.length().into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%>
fn tag(vm: &mut Vm, args: Args) -> Completion {
    Ok(args
        .this()
        .downcast::<TypedArray>()
        .map_or(Value::UNDEFINED, |array| vm.intern_str(describe(array.kind()).name).into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
fn copy_within(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let length = array.length();
    let to = relative(vm, args.get(0), length as u64)? as usize;
    let from = in_memory(relative_range(vm, args.get(1), args.get(2), length as u64)?);
    copy_bytes(
        element_bytes(&array, to..length),
        element_bytes(&array, from.start..from.end.min(from.start + length - to)),
    );
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
fn fill(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let number = args.get(0).to_number(vm)?;
    let range = in_memory(relative_range(vm, args.get(1), args.get(2), array.length() as u64)?);
    if !range.is_empty() {
        array.set_element(vm, range.start, number.into())?;
        // Each copy doubles what is filled, up to a block that stays in the cache.
        const BLOCK: usize = 16 << 10;
        let (bytes, mut filled) = (element_bytes(&array, range), usize::from(array.kind().size()));
        while filled < bytes.len() {
            let count = filled.min(BLOCK).min(bytes.len() - filled);
            copy_bytes(&bytes[filled..], &bytes[..count]);
            filled += count;
        }
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse>
fn reverse(_: &mut Vm, array: Gc<TypedArray>, _: Args) -> Completion {
    let elements = array.bytes().chunks_exact(array.kind().size().into());
    for (low, high) in elements.clone().zip(elements.rev()).take(array.length() / 2) {
        low.iter().zip(high).for_each(|(a, b)| a.swap(b));
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
fn set(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let offset = args.get(1).to_integer_or_infinity(vm)?;
    let place = |vm: &mut Vm, count: u64| {
        let fits = offset >= 0.0 && offset + count as f64 <= array.length() as f64;
        if fits { Ok(offset as usize) } else { Err(vm.range_error("offset is out of bounds")) }
    };
    if let Some(source) = args.get(0).downcast::<TypedArray>() {
        let at = place(vm, source.length() as u64)?;
        copy_typed(vm, array, at, source)?;
    } else {
        if offset < 0.0 {
            place(vm, 0)?;
        }
        let source = args.get(0).to_object(vm)?;
        let source = ArrayLike::new(vm, source)?;
        let at = place(vm, source.length)?;
        copy_array_like(vm, array, at, source)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
fn slice(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let range = in_memory(relative_range(vm, args.get(0), args.get(1), array.length() as u64)?);
    let result = create_of_species(vm, array, range.len())?;
    if result.kind() == array.kind() && result.buffer != array.buffer {
        copy_bytes(result.bytes(), element_bytes(&array, range));
    } else {
        range.enumerate().try_for_each(|(to, from)| result.set_element(vm, to, element(&array, from)))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort>
fn sort(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let comparator = to_comparator(vm, args.get(0))?;
    let mut numbers: Vec<f64> = (0..array.length()).filter_map(|index| element(&array, index).as_number()).collect();
    match comparator {
        Some(comparator) => merge_sort(&mut numbers, |a, b| {
            Ok(comparator.call(vm, Value::UNDEFINED, &[a.into(), b.into()])?.to_number(vm)? < 0.0)
        })?,
        // A value's NaN is positive, so it goes last.
        None => numbers.sort_unstable_by(f64::total_cmp),
    }
    numbers.into_iter().enumerate().try_for_each(|(index, number)| array.set_element(vm, index, number.into()))?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
fn subarray(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let range = in_memory(relative_range(vm, args.get(0), args.get(1), array.length() as u64)?);
    let (kind, constructor) = (array.kind(), species(vm, array)?);
    let offset = array.byte_offset + range.start * usize::from(kind.size());
    if constructor == vm.builtin(describe(kind).constructor) {
        let prototype = vm.builtin(describe(kind).prototype);
        return Ok(TypedArray::new(vm, prototype, kind, array.buffer, offset, range.len()).into());
    }
    let result = constructor.construct(vm, &[array.buffer.into(), offset.into(), range.len().into()], constructor)?;
    to_typed_array(vm, result.into()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
fn with(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let (index, number) = (relative_index(vm, args.get(0), array.length() as u64)?, args.get(1).to_number(vm)?);
    let index = index.ok_or_else(|| vm.range_error("Invalid typed array index"))?;
    let copy = duplicate(vm, array)?;
    copy.set_element(vm, index as usize, number.into())?;
    Ok(copy.into())
}
