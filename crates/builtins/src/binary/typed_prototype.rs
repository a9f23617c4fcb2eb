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
use crate::position::{in_memory, relative, relative_range};
use crate::sort::{is_ordered_by, merge_sort, to_comparator};

/// Makes a method of one that takes its receiver as a typed array.
macro_rules! typed {
    ($name:literal, $length:literal, $function:path $(, $extra:expr)?) => {
        Definition::method($name, $length, |vm, args| {
            let array = validate(vm, args.this())?;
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
        getter!("byteOffset", byte_offset),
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
        Definition::method("set", 1, set),
        typed!("slice", 2, slice),
        typed!("some", 1, some),
        typed!("sort", 1, sort),
        Definition::method("subarray", 2, subarray),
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
    validate(vm, args.this())?;
    iterator::iterate(vm, args.this(), yields)
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset>
fn byte_offset(vm: &mut Vm, args: Args) -> Completion {
    let array = to_typed_array(vm, args.this())?;
    Ok(if array.is_out_of_bounds() { 0 } else { array.byte_offset }.into())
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
        .map_or(Value::UNDEFINED, |array| vm.literal(describe(array.kind()).name).into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
fn copy_within(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let length = array.length();
    let to = relative(vm, args.get(0), length as u64)? as usize;
    let from = in_memory(relative_range(vm, args.get(1), args.get(2), length as u64)?);
    if !from.is_empty() && to < length {
        in_bounds(vm, array)?;
        copy_bytes(element_bytes(&array, to..length), element_bytes(&array, from));
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
fn fill(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let (length, value) = (array.length(), array.to_content(vm, args.get(0))?);
    let range = in_memory(relative_range(vm, args.get(1), args.get(2), length as u64)?);
    in_bounds(vm, array)?;
    if !range.is_empty() {
        array.set_element(vm, range.start, value)?;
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
    array.reverse();
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
fn set(vm: &mut Vm, args: Args) -> Completion {
    const BAD_OFFSET: &str = "offset is out of bounds";
    let (array, offset) = (to_typed_array(vm, args.this())?, args.get(1).to_integer_or_infinity(vm)?);
    if offset < 0.0 {
        return Err(vm.range_error(BAD_OFFSET));
    }
    let length = in_bounds(vm, array)?.length();
    let place = |vm: &mut Vm, count: u64| {
        if offset + count as f64 <= length as f64 { Ok(offset as usize) } else { Err(vm.range_error(BAD_OFFSET)) }
    };
    if let Some(source) = args.get(0).downcast::<TypedArray>() {
        let count = in_bounds(vm, source)?.length();
        let at = place(vm, count as u64)?;
        copy_typed(vm, array, at, source)?;
    } else {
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
    if range.is_empty() {
        return Ok(result.into());
    }
    let range = range.start..range.end.min(in_bounds(vm, array)?.length());
    if result.kind() == array.kind() && result.buffer != array.buffer {
        copy_bytes(result.bytes(), element_bytes(&array, range));
    } else {
        range.enumerate().try_for_each(|(to, from)| {
            let value = element(vm, &array, from);
            result.set_element(vm, to, value)
        })?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort>
fn sort(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let comparator = to_comparator(vm, args.get(0))?;
    match array.kind() {
        TypedKind::BigInt64 | TypedKind::BigUint64 => {
            let words = (0..array.length())
                .filter_map(|index| element(vm, &array, index).downcast::<BigInt>())
                .map(|bigint| {
                    let word = bigint.to_u64_wrapping();
                    if bigint.is_negative() { i128::from(word as i64) } else { word.into() }
                })
                .collect();
            sort_as(vm, array, comparator, words, |vm, word| BigInt::from_i128(vm, word).into())
        }
        _ => {
            let mut numbers = vec![0.0; array.length()];
            array.read_numbers(0, &mut numbers);
            // With the rest of a negative number's bits flipped, numbers are in the order of their bits as integers.
            let flip = |bits: i64| bits ^ ((bits >> 63) as u64 >> 1) as i64;
            let key = |number: f64| if number.is_nan() { i64::MAX } else { flip(number.to_bits() as i64) };
            let (mut keys, number) =
                (numbers.into_iter().map(key).collect::<Vec<_>>(), |key| f64::from_bits(flip(key) as u64));
            if comparator.is_some() {
                return sort_as(vm, array, comparator, keys, |_, key| number(key).into());
            }
            keys.sort_unstable();
            array.write_numbers(0, &keys.into_iter().map(number).collect::<Vec<_>>());
            Ok(array.into())
        }
    }
}

/// Sorts the elements, which `items` has in a form that the collector need not see, and writes them back.
fn sort_as<T: Copy + Ord>(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    comparator: Option<Gc<Object>>,
    mut items: Vec<T>,

    to_value: impl Fn(&mut Vm, T) -> Value,
) -> Completion {
    match comparator {
        Some(comparator) => merge_sort(&mut items, |a, b| {
            let pair = [to_value(vm, a), to_value(vm, b)];
            is_ordered_by(vm, comparator, pair)
        })?,
        None => items.sort_unstable(),
    }
    for (index, item) in items.into_iter().enumerate() {
        let value = to_value(vm, item);
        array.set_element(vm, index, value)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
fn subarray(vm: &mut Vm, args: Args) -> Completion {
    let array = to_typed_array(vm, args.this())?;
    let range = in_memory(relative_range(vm, args.get(0), args.get(1), array.length() as u64)?);
    let (kind, constructor, buffer) = (array.kind(), species(vm, array)?, array.buffer);
    let size = usize::from(kind.size());
    let offset = array.byte_offset + range.start * size;
    let length = (!array.tracks_length() || !args.get(1).is_undefined()).then_some(range.len());
    if constructor == vm.builtin(describe(kind).constructor)
        && buffer.window(offset, length.map(|length| length * size)).is_some()
    {
        let prototype = vm.builtin(describe(kind).prototype);
        return Ok(TypedArray::new(vm, prototype, kind, buffer, offset, length).into());
    }
    let arguments = [buffer.into(), offset.into(), range.len().into()];
    let result = constructor.construct(vm, &arguments[..2 + usize::from(length.is_some())], constructor)?;
    let result = validate(vm, result.into())?;
    require_same_content(vm, kind, result.kind()).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
fn with(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let (length, position) = (array.length(), args.get(0).to_integer_or_infinity(vm)?);
    let (index, value) =
        (if position < 0.0 { position + length as f64 } else { position }, array.to_content(vm, args.get(1))?);
    if !(0.0..array.length() as f64).contains(&index) {
        return Err(vm.range_error("Invalid typed array index"));
    }
    let prototype = vm.builtin(describe(array.kind()).prototype);
    let copy = allocate(vm, prototype, array.kind(), length as u64)?;
    copy_bytes(copy.bytes(), array.bytes());
    (array.length()..length).try_for_each(|lost| copy.set_element(vm, lost, Value::UNDEFINED))?;
    copy.set_element(vm, index as usize, value).map(|()| copy.into())
}
