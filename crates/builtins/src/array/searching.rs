//! The methods that look for an element, which arrays and typed arrays share.

use camshaft_runtime::*;

use super::ArrayLike;
use crate::position::{relative, relative_index};

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub fn at(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    relative_index(vm, args.get(0), array.length)?.map_or(Ok(Value::UNDEFINED), |index| array.get(vm, index))
}

/// The first of `indices` whose element is strictly equal to `wanted`.
fn find(
    vm: &mut Vm,
    array: ArrayLike,
    mut indices: impl Iterator<Item = u64>,
    wanted: Value,
) -> Completion<Option<u64>> {
    if let Some((_, store)) = array.dense(vm) {
        let element = |index: u64| store.get(index as usize);
        return Ok(match wanted.unpack() {
            Unpacked::Number(number) => {
                indices.find(|&index| element(index).and_then(Value::as_number) == Some(number))
            }
            Unpacked::String(_) | Unpacked::BigInt(_) => {
                indices.find(|&index| element(index).is_some_and(|each| each.strict_equals(vm, wanted)))
            }
            _ => indices.find(|&index| element(index) == Some(wanted)),
        });
    }
    for index in indices {
        if array.get_present(vm, index)?.is_some_and(|each| each.strict_equals(vm, wanted)) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn first_index(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion<u64> {
    if array.length == 0 || args.len() < 2 { Ok(0) } else { relative(vm, args.get(1), array.length) }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub fn includes(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let (wanted, indices) = (args.get(0), first_index(vm, array, args)?..array.length);
    // Only these two can be included and yet have no index.
    if array.dense(vm).is_some() && !wanted.is_undefined() && !wanted.as_number().is_some_and(f64::is_nan) {
        return Ok(find(vm, array, indices, wanted)?.is_some().into());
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
    Ok(find(vm, array, start..array.length, args.get(0))?.map_or(Value::smi(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub fn last_index_of(vm: &mut Vm, array: ArrayLike, args: Args) -> Completion {
    let mut end = array.length;
    if end > 0 && args.len() > 1 {
        let last = args.get(1).to_integer_or_infinity(vm)?;
        end = end.min((last + if last < 0.0 { end as f64 + 1.0 } else { 1.0 }) as u64);
    }
    Ok(find(vm, array, (0..end).rev(), args.get(0))?.map_or(Value::smi(-1), Value::from))
}
