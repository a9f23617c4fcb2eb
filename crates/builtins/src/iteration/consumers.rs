//! The methods that run an iterator to its end, or until they have an answer.

use camshaft_runtime::*;

use super::{require_integer, this_and_callback, this_iterator, to_count};

/// The first value that `stops` takes with its index. The iterator is then closed, as it is if `stops` throws.
fn search(
    vm: &mut Vm,
    source: IteratorRecord,
    mut stops: impl FnMut(&mut Vm, Value, u64) -> Completion<bool>,
) -> Completion<Option<Value>> {
    let mut index = 0;
    while let Some(value) = source.step_value(vm)? {
        if stops(vm, value, index).map_err(|throw| source.abandon(vm, throw))? {
            return source.close(vm).map(|()| Some(value));
        }
        index += 1;
    }
    Ok(None)
}

/// The first value for which the callback's verdict is `wanted`.
fn first_that_gives(vm: &mut Vm, args: Args, wanted: Option<bool>) -> Completion<Option<Value>> {
    let (source, callback) = this_and_callback(vm, args)?;
    search(vm, source, |vm, value, index| {
        Ok(Some(callback.call(vm, Value::UNDEFINED, &[value, index.into()])?.to_boolean()) == wanted)
    })
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.every>
pub fn every(vm: &mut Vm, args: Args) -> Completion {
    Ok(first_that_gives(vm, args, Some(false))?.is_none().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.some>
pub fn some(vm: &mut Vm, args: Args) -> Completion {
    Ok(first_that_gives(vm, args, Some(true))?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.find>
pub fn find(vm: &mut Vm, args: Args) -> Completion {
    Ok(first_that_gives(vm, args, Some(true))?.unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.foreach>
pub fn for_each(vm: &mut Vm, args: Args) -> Completion {
    first_that_gives(vm, args, None).map(|_| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.includes>
pub fn includes(vm: &mut Vm, args: Args) -> Completion {
    let (source, skipped) = this_iterator(vm, args, |vm| {
        let skipped = if args.get(1).is_undefined() {
            0.0
        } else {
            require_integer(vm, args.get(1), |number| number.trunc() == number)?
        };
        to_count(vm, skipped)
    })?;
    Ok(search(vm, source, |vm, value, index| Ok(index >= skipped && value.same_value_zero(vm, args.get(0))))?
        .is_some()
        .into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.reduce>
pub fn reduce(vm: &mut Vm, args: Args) -> Completion {
    let ((source, callback), mut total) = (this_and_callback(vm, args)?, args.from(1).first().copied());
    search(vm, source, |vm, value, index| {
        total =
            Some(total.map_or(Ok(value), |total| callback.call(vm, Value::UNDEFINED, &[total, value, index.into()]))?);
        Ok(false)
    })?;
    total.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.toarray>
pub fn to_array(vm: &mut Vm, args: Args) -> Completion {
    let ((source, ()), array) = (this_iterator(vm, args, |_| Ok(()))?, Array::new(vm));
    while let Some(value) = source.step_value(vm)? {
        array.push(vm, value);
    }
    Ok(array.into())
}
