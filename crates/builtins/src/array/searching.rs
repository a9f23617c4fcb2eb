//! The methods that look for an element, which arrays and typed arrays share.

use std::ops::Range;

use camshaft_runtime::*;

use super::ArrayLike;
use crate::position::{in_memory, relative, relative_index};

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub fn at(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    relative_index(vm, args.get(0), array.length)?.map_or(Ok(Value::UNDEFINED), |index| array.get(vm, index))
}

/// The index in `range` of an element that is strictly equal to `wanted`.
#[inline(always)]
fn find(vm: &mut Vm, array: ArrayLike, range: Range<u64>, wanted: Value, which: Occurrence) -> Completion<Option<u64>> {
    let offset = if let Some((dense, store)) = array.dense(vm) {
        let elements = store.iter(in_memory(range.clone()));
        match wanted.unpack() {
            Unpacked::Number(number) if dense.holds_only_smis(vm) => {
                store.find(in_memory(range.clone()), Some((number + 0.0).into()), which)
            }
            Unpacked::Number(number) => which.among(elements, |each| each.and_then(Value::as_number) == Some(number)),
            Unpacked::String(text) => {
                which.among(elements, |each| each.and_then(Value::as_string).is_some_and(|each| text.equals(vm, &each)))
            }
            Unpacked::BigInt(_) => {
                which.among(elements, |each| each.is_some_and(|each| each.strict_equals(vm, wanted)))
            }
            _ => store.find(in_memory(range.clone()), Some(wanted), which),
        }
    } else if let Some((typed, number)) = array.object.downcast::<TypedArray>().zip(wanted.as_number()) {
        typed.find_number(in_memory(range.clone()), number, which)
    } else {
        for step in 0..range.end - range.start {
            let index = if which == Occurrence::First { range.start + step } else { range.end - 1 - step };
            if array.get_present(vm, index)?.is_some_and(|each| each.strict_equals(vm, wanted)) {
                return Ok(Some(index));
            }
        }
        None
    };
    Ok(offset.map(|offset| range.start + offset as u64))
}

fn first_index(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion<u64> {
    if array.length == 0 || args.len() < 2 { Ok(0) } else { relative(vm, args.get(1), array.length) }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub fn includes(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let (wanted, indices) = (args.get(0), first_index(vm, array, args)?..array.length);
    // Only these two can be included and yet have no index.
    if (array.dense(vm).is_some() || array.object.cell_type() == CellType::TypedArray)
        && !wanted.is_undefined()
        && !wanted.as_number().is_some_and(f64::is_nan)
    {
        return Ok(find(vm, array, indices, wanted, Occurrence::First)?.is_some().into());
    }
    for index in indices {
        if array.get(vm, index)?.same_value_zero(vm, wanted) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.indexof>
pub fn index_of(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let start = first_index(vm, array, args)?;
    Ok(find(vm, array, start..array.length, args.get(0), Occurrence::First)?.map_or(Value::smi(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub fn last_index_of(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let mut end = array.length;
    if end > 0 && args.len() > 1 {
        let last = args.get(1).to_integer_or_infinity(vm)?;
        end = end.min((last + if last < 0.0 { end as f64 + 1.0 } else { 1.0 }) as u64);
    }
    Ok(find(vm, array, 0..end, args.get(0), Occurrence::Last)?.map_or(Value::smi(-1), Value::from))
}
