//! The methods of typed arrays that call back for each element.

use camshaft_runtime::*;

use super::typed_constructor::{create_of_species, element, fill_from};
use crate::array::EMPTY_REDUCE;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

fn indices(array: Gc<TypedArray>, direction: Direction) -> impl Iterator<Item = usize> {
    let length = array.length();
    (0..length).map(move |step| if direction == Direction::Forward { step } else { length - 1 - step })
}

/// Calls back until `stops`, which is given the index, the element and the result. Returns where it stopped.
fn visit(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    args: Args,
    indices: impl Iterator<Item = usize>,
    mut stops: impl FnMut(&mut Vm, usize, Value, Value) -> Completion<bool>,
) -> Completion<Option<(usize, Value)>> {
    let callback = args.get(0).to_callable(vm)?;
    for index in indices {
        let value = element(vm, &array, index);
        let result = callback.call(vm, args.get(1), &[value, index.into(), array.into()])?;
        if stops(vm, index, value, result)? {
            return Ok(Some((index, value)));
        }
    }
    Ok(None)
}

fn first_that_gives(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    args: Args,
    direction: Direction,
    wanted: bool,
) -> Completion<Option<(usize, Value)>> {
    visit(vm, array, args, indices(array, direction), |_, _, _, result| Ok(result.to_boolean() == wanted))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.every>
pub fn every(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    Ok(first_that_gives(vm, array, args, Direction::Forward, false)?.is_none().into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.some>
pub fn some(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    Ok(first_that_gives(vm, array, args, Direction::Forward, true)?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.find> and `findLast`.
pub fn find(vm: &mut Vm, array: Gc<TypedArray>, args: Args, direction: Direction) -> Completion {
    Ok(first_that_gives(vm, array, args, direction, true)?.map_or(Value::UNDEFINED, |(_, value)| value))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex> and `findLastIndex`.
pub fn find_index(vm: &mut Vm, array: Gc<TypedArray>, args: Args, direction: Direction) -> Completion {
    Ok(first_that_gives(vm, array, args, direction, true)?.map_or(Value::smi(-1), |(index, _)| index.into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach>
pub fn for_each(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    visit(vm, array, args, 0..array.length(), |_, _, _, _| Ok(false)).map(|_| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter>
pub fn filter(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    let mut kept = List::new();
    visit(vm, array, args, 0..array.length(), |vm, _, value, result| {
        if result.to_boolean() {
            kept.push(vm, value);
        }
        Ok(false)
    })?;
    let result = create_of_species(vm, array, kept.len())?;
    fill_from(vm, result, &kept)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.map>
pub fn map(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Completion {
    args.get(0).to_callable(vm)?;
    let length = array.length();
    let mapped = create_of_species(vm, array, length)?;
    visit(vm, array, args, 0..length, |vm, index, _, result| mapped.set_element(vm, index, result).map(|()| false))?;
    Ok(mapped.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce> and `reduceRight`.
pub fn reduce(vm: &mut Vm, array: Gc<TypedArray>, args: Args, direction: Direction) -> Completion {
    let (callback, mut indices) = (args.get(0).to_callable(vm)?, indices(array, direction));
    let initial = args.from(1).first().copied().or_else(|| indices.next().map(|index| element(vm, &array, index)));
    indices.try_fold(initial.ok_or_else(|| vm.type_error(EMPTY_REDUCE))?, |total, index| {
        let value = element(vm, &array, index);
        callback.call(vm, Value::UNDEFINED, &[total, value, index.into(), array.into()])
    })
}
