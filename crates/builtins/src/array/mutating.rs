//! The methods that change an array in place.

use std::ops::Range;

use camshaft_runtime::*;

use super::ArrayLike;
use super::array_like::check_length;
use super::copying::{copy_range, spliced_range};
use crate::position::{in_memory, relative, relative_range};
use crate::sort::{sort_values, to_comparator};

/// Puts `items` in place of a range, moves what follows, and returns the new length.
fn replace_range(vm: &mut Vm, array: ArrayLike, range: Range<u64>, items: &[Value]) -> Completion {
    let end = range.start + items.len() as u64;
    let length = check_length(vm, array.length - range.end + end)?;
    if !array.dense(vm).is_some_and(|(dense, _)| dense.splice_dense(vm, in_memory(range.clone()), items)) {
        if end != range.end {
            array.move_range(vm, range.end..array.length, end, end > range.end)?;
        }
        (length..array.length).rev().try_for_each(|index| array.set(vm, index, None))?;
        items.iter().zip(range.start..).try_for_each(|(&item, index)| array.set(vm, index, item))?;
        array.set_length(vm, length)?;
    }
    Ok(length.into())
}

/// Takes out an element, if the array has any.
fn remove(vm: &mut Vm, array: ArrayLike, index: u64) -> Completion {
    if array.length == 0 {
        return array.set_length(vm, 0).map(|()| Value::UNDEFINED);
    }
    let value = array.get(vm, index)?;
    replace_range(vm, array, index..index + 1, &[])?;
    Ok(value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.push>
pub fn push(vm: &mut Vm, args: Args) -> Completion {
    const FEW: usize = 4;
    let array = ArrayLike::receiver(vm, args)?;
    if let Some((dense, _)) = array.dense(vm).filter(|_| args.len() <= FEW) {
        args.iter().for_each(|&item| dense.push(vm, item));
        return Ok(dense.length().into());
    }
    replace_range(vm, array, array.length..array.length, &args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.pop>
pub fn pop(vm: &mut Vm, args: Args) -> Completion {
    let array = ArrayLike::receiver(vm, args)?;
    match array.dense(vm) {
        Some((dense, _)) => Ok(dense.pop_dense(vm).unwrap_or(Value::UNDEFINED)),
        None => remove(vm, array, array.length.saturating_sub(1)),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.shift>
pub fn shift(vm: &mut Vm, array: ArrayLike, _: Args) -> Completion {
    match array.dense(vm) {
        Some((dense, _)) => Ok(dense.shift_dense(vm).unwrap_or(Value::UNDEFINED)),
        None => remove(vm, array, 0),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.unshift>
pub fn unshift(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    replace_range(vm, array, 0..0, &args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.splice>
pub fn splice(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let (range, _) = spliced_range(vm, array, args)?;
    let removed = copy_range(vm, array, range.clone())?;
    replace_range(vm, array, range, args.from(2))?;
    Ok(removed)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.copywithin>
pub fn copy_within(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let to = relative(vm, args.get(0), array.length)?;
    let from = relative_range(vm, args.get(1), args.get(2), array.length)?;
    let end = from.end.min(from.start + array.length - to);
    array.move_range(vm, from.start..end, to, from.start < to && to < end)?;
    Ok(array.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.fill>
pub fn fill(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let mut range = relative_range(vm, args.get(1), args.get(2), array.length)?;
    match array.dense(vm) {
        Some((dense, _)) => dense.fill_dense(vm, in_memory(range), args.get(0)),
        None => range.try_for_each(|index| array.set(vm, index, args.get(0)))?,
    }
    Ok(array.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reverse>
pub fn reverse(vm: &mut Vm, array: ArrayLike, _: Args) -> Completion {
    if let Some((dense, _)) = array.dense(vm) {
        dense.reverse_dense(vm);
        return Ok(dense.into());
    }
    for lower in 0..array.length / 2 {
        let upper = array.length - 1 - lower;
        let (low, high) = (array.get_present(vm, lower)?, array.get_present(vm, upper)?);
        if low.or(high).is_some() {
            array.set(vm, lower, high)?;
            array.set(vm, upper, low)?;
        }
    }
    Ok(array.object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.sort>
pub fn sort(vm: &mut Vm, args: Args) -> Completion {
    let (comparator, array) = (to_comparator(vm, args.get(0))?, ArrayLike::receiver(vm, args)?);
    let mut values = List::new();
    if let Some((_, store)) = array.dense(vm) {
        values = List::with_capacity(vm, array.length as usize);
        store.iter(0..array.length as usize).flatten().for_each(|value| values.push(vm, value));
    } else {
        for index in 0..array.length {
            array.get_present(vm, index)?.inspect(|&value| values.push(vm, value));
        }
    }
    let sorted = sort_values(vm, &values, comparator)?;
    if !array.dense(vm).is_some_and(|(dense, _)| dense.splice_dense(vm, 0..sorted.len(), &sorted)) {
        sorted.iter().zip(0..).try_for_each(|(&value, index)| array.set(vm, index, value))?;
    }
    (sorted.len() as u64..array.length).try_for_each(|index| array.set(vm, index, None))?;
    Ok(array.object.into())
}
