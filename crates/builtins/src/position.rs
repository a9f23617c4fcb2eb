//! Converting arguments to positions in a string, an array or a buffer.

use std::fmt::Display;
use std::ops::Range;

use camshaft_runtime::*;

/// <https://tc39.es/ecma262/#sec-tointegerorinfinity>, saturated.
#[inline(always)]
pub fn to_integer(vm: &mut Vm, value: Value) -> Completion<i64> {
    value.as_smi().map_or_else(|| value.to_number(vm).map(|number| number as i64), |integer| Ok(integer.into()))
}

/// A position from the start, or if negative from the end, clamped to `0..=length`.
#[inline]
pub fn relative(vm: &mut Vm, value: Value, length: u64) -> Completion<u64> {
    let position = to_integer(vm, value)?;
    Ok(if position < 0 { length.saturating_add_signed(position) } else { length.min(position as u64) })
}

/// The range between two [`relative`] positions, of which the second defaults to the end. It never runs backwards.
#[inline]
pub fn relative_range(vm: &mut Vm, start: Value, end: Value, length: u64) -> Completion<Range<u64>> {
    let start = relative(vm, start, length)?;
    let end = if end.is_undefined() { length } else { relative(vm, end, length)? };
    Ok(start..end.max(start))
}

/// The element that `at` and `with` mean, if there is one.
#[inline]
pub fn relative_index(vm: &mut Vm, value: Value, length: u64) -> Completion<Option<u64>> {
    let position = to_integer(vm, value)?;
    let index = if position < 0 { length.checked_add_signed(position) } else { Some(position as u64) };
    Ok(index.filter(|&index| index < length))
}

/// A position clamped to `0..=length`.
#[inline]
pub fn clamped(vm: &mut Vm, value: Value, length: usize) -> Completion<usize> {
    Ok((to_integer(vm, value)?.max(0) as usize).min(length))
}

/// <https://tc39.es/ecma262/#sec-toindex>
#[inline]
pub fn to_index<M: Display>(vm: &mut Vm, value: Value, message: impl FnOnce(String) -> M) -> Completion<u64> {
    let index = to_integer(vm, value)?;
    if (0..=MAX_SAFE_INTEGER as i64).contains(&index) {
        return Ok(index as u64);
    }
    let shown = vm.describe(value);
    Err(vm.range_error(message(shown)))
}

/// A range within something that is in memory.
#[inline]
pub fn in_memory(range: Range<u64>) -> Range<usize> {
    range.start as usize..range.end as usize
}
