//! The methods that make a new array from the elements of others.

use std::ops::Range;

use camshaft_runtime::*;

use super::array_like::{array_length, check_length, species};
use super::{ArrayLike, as_plain_array, is_array};
use crate::construction::coercible_receiver;
use crate::position::{clamped, in_memory, relative, relative_index, relative_range};
use crate::sort::{sort_values, to_comparator};

/// The value as a source of elements, if it is <https://tc39.es/ecma262/#sec-isconcatspreadable>.
fn spreadable(vm: &mut Vm, value: Value) -> Completion<Option<ArrayLike>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let wish = object.get(vm, vm.names.symbol_is_concat_spreadable)?;
    let is_spread = if wish.is_undefined() { is_array(vm, value)? } else { wish.to_boolean() };
    is_spread.then(|| ArrayLike::new(vm, object)).transpose()
}

/// Joins plain arrays and primitives, which cannot run JavaScript, in one allocation.
fn concat_plain(vm: &mut Vm, items: impl Iterator<Item = Value> + Clone) -> Option<Gc<Array>> {
    let length = items.clone().try_fold(0u32, |length, item| {
        length.checked_add(if item.as_object().is_some() { as_plain_array(vm, item)?.0.length() } else { 1 })
    })?;
    let prototype = vm.builtin(Builtin::ArrayPrototype);
    let mut chain = std::iter::successors(Some(prototype), |each| each.prototype(vm)).skip(1);
    let is_usual_chain =
        chain.next().is_some_and(|parent| parent.cell_type() == CellType::Object) && chain.next().is_none();
    if !is_usual_chain || prototype.has_property(vm, vm.names.symbol_is_concat_spreadable).ok()? {
        return None;
    }
    let result = Array::with_capacity(vm, length)?;
    for item in items {
        match item.downcast::<Array>() {
            Some(array) => _ = result.extend_dense(vm, &array, 0..array.length() as usize),
            None => result.push(vm, item),
        }
    }
    Some(result)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.concat>
pub fn concat(vm: &mut Vm, args: Args) -> Completion {
    let first = coercible_receiver(vm, args, "Array")?.to_object(vm)?;
    let species = species(vm, first)?;
    let items = std::iter::once(first.into()).chain(args.iter().copied());
    if species.is_none()
        && let Some(result) = concat_plain(vm, items.clone())
    {
        return Ok(result.into());
    }
    let mut result = ArrayLike::construct(vm, species, 0)?;
    for item in items {
        let source = spreadable(vm, item)?;
        let length = check_length(vm, result.length + source.map_or(1, |source| source.length))?;
        match source {
            Some(source) => {
                let is_copied = result.dense(vm).zip(source.dense(vm)).is_some_and(|((result, _), (source, _))| {
                    result != source && result.extend_dense(vm, &source, 0..source.length() as usize)
                });
                if !is_copied {
                    result.define_from(vm, result.length, source, 0..source.length)?;
                }
            }
            None => result.define(vm, result.length, item)?,
        }
        result.length = length;
    }
    if result.dense(vm).is_none() {
        result.set_length(vm, result.length)?;
    }
    Ok(result.object.into())
}

/// A new array of the same species, with the elements in a range.
pub fn copy_range(vm: &mut Vm, array: ArrayLike, range: Range<u64>) -> Completion {
    let species = species(vm, array.object)?;
    if let (None, Some((source, _))) = (species, array.dense(vm)) {
        return Ok(source.slice_dense(vm, in_memory(range)).into());
    }
    if let (None, Some(store)) = (species, array.object.first_elements(vm, range.end as usize)) {
        return Ok(Array::copy_range(vm, ElementsKind::PACKED, &store, in_memory(range)).into());
    }
    let result = ArrayLike::construct(vm, species, range.end - range.start)?;
    result.define_from(vm, 0, array, range)?;
    result.set_length(vm, result.length)?;
    Ok(result.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.slice>
pub fn slice(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let range = relative_range(vm, args.get(0), args.get(1), array.length)?;
    copy_range(vm, array, range)
}

/// <https://tc39.es/ecma262/#sec-flattenintoarray>
fn flatten(
    vm: &mut Vm,
    target: &mut ArrayLike,
    source: ArrayLike,
    depth: usize,
    mapper: Option<(Gc<Object>, Value)>,
) -> Completion<()> {
    vm.check_stack()?;
    for index in 0..source.length {
        let Some(mut element) = source.get_present(vm, index)? else { continue };
        if let Some((function, this)) = mapper {
            element = function.call(vm, this, &[element, index.into(), source.object.into()])?;
        }
        if let Some(inner) = element.as_object().filter(|_| depth > 0)
            && is_array(vm, element)?
        {
            let inner = ArrayLike::new(vm, inner)?;
            flatten(vm, target, inner, depth - 1, None)?;
        } else {
            target.define(vm, target.length, element)?;
            target.length += 1;
        }
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flat>
pub fn flat(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let depth = if args.get(0).is_undefined() { 1 } else { clamped(vm, args.get(0), usize::MAX)? };
    let mut result = ArrayLike::of_species(vm, array.object, 0)?;
    flatten(vm, &mut result, array, depth, None)?;
    Ok(result.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flatmap>
pub fn flat_map(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let function = args.get(0).as_callable().ok_or_else(|| vm.type_error("flatMap mapper function is not callable"))?;
    let mut result = ArrayLike::of_species(vm, array.object, 0)?;
    flatten(vm, &mut result, array, 1, Some((function, args.get(1))))?;
    Ok(result.object.into())
}

/// The elements at these indices, for a new array of the same length.
fn read_all(vm: &mut Vm, array: ArrayLike, indices: impl Iterator<Item = u64>) -> Completion<List> {
    let mut values = List::new();
    array_length(vm, array.length)?;
    array.read_into(vm, &mut values, indices)?;
    Ok(values)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.toreversed>
pub fn to_reversed(vm: &mut Vm, array: ArrayLike, _: Args) -> Completion {
    if let Some(copy) = array.copy_full(vm) {
        copy.reverse_dense(vm);
        return Ok(copy.into());
    }
    let values = read_all(vm, array, (0..array.length).rev())?;
    Ok(Array::from_list(vm, values).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tosorted>
pub fn to_sorted(vm: &mut Vm, args: Args) -> Completion {
    let (comparator, array) = (to_comparator(vm, args.get(0))?, ArrayLike::receiver(vm, args)?);
    let values = read_all(vm, array, 0..array.length)?;
    let sorted = sort_values(vm, &values, comparator)?;
    Ok(Array::from_list(vm, sorted).into())
}

/// The range that `splice` and `toSpliced` take out, and the length with their items in its place.
pub fn spliced_range(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion<(Range<u64>, u64)> {
    let start = relative(vm, args.get(0), array.length)?;
    let count = match args.len() {
        0 => 0,
        1 => array.length - start,
        _ => (args.get(1).to_integer_or_infinity(vm)? as u64).min(array.length - start),
    };
    Ok((start..start + count, check_length(vm, array.length - count + args.from(2).len() as u64)?))
}

fn copy_replacing(vm: &mut Vm, array: ArrayLike, range: Range<u64>, items: &[Value], length: u64) -> Completion {
    if let Some(copy) = array.copy_full(vm)
        && copy.splice_dense(vm, in_memory(range.clone()), items)
    {
        return Ok(copy.into());
    }
    let mut values = List::new();
    array_length(vm, length)?;
    array.read_into(vm, &mut values, 0..range.start)?;
    items.iter().for_each(|&item| values.push(vm, item));
    array.read_into(vm, &mut values, range.end..array.length)?;
    Ok(Array::from_list(vm, values).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tospliced>
pub fn to_spliced(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let (range, length) = spliced_range(vm, array, args)?;
    copy_replacing(vm, array, range, args.from(2), length)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.with>
pub fn with(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let Some(index) = relative_index(vm, args.get(0), array.length)? else {
        let shown = vm.describe(args.get(0));
        return Err(vm.range_error(format!("Invalid index : {shown}")));
    };
    copy_replacing(vm, array, index..index + 1, &[args.get(1)], array.length)
}
