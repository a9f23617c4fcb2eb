//! The methods that make a lazy iterator of another.

use camshaft_runtime::*;

use super::helper::{IteratorHelper, Sources, Step};
use super::{choose, flatten, require_integer, this_and_callback, this_iterator, to_count};

const OUTER: usize = 0;
const INNER: usize = 1;

fn adapt(vm: &mut Vm, source: IteratorRecord, data: Value, count: u64, step: &'static Step) -> Completion {
    let sources = Sources::new(vm, INNER + 1);
    sources.open(vm, OUTER, source);
    IteratorHelper::create(vm, sources, data, count, step)
}

fn with_callback(vm: &mut Vm, args: Args, step: &'static Step) -> Completion {
    let (source, callback) = this_and_callback(vm, args)?;
    adapt(vm, source, callback.into(), 0, step)
}

fn with_limit(vm: &mut Vm, args: Args, step: &'static Step) -> Completion {
    let (source, limit) =
        this_iterator(vm, args, |vm| args.get(0).to_number(vm).and_then(|limit| to_count(vm, limit)))?;
    adapt(vm, source, Value::UNDEFINED, limit, step)
}

/// The next value, and what the callback makes of it.
fn step_and_call(vm: &mut Vm, helper: &IteratorHelper) -> Completion<Option<(Value, Value)>> {
    let Some(value) = helper.sources.step(vm, OUTER)? else { return Ok(None) };
    Ok(Some((value, helper.data.get().call(vm, Value::UNDEFINED, &[value, helper.tick().into()])?)))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.map>
pub fn map(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| Ok(step_and_call(vm, helper)?.map(|(_, mapped)| mapped));
    with_callback(vm, args, &STEP)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.filter>
pub fn filter(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| {
        while let Some((value, verdict)) = step_and_call(vm, helper)? {
            if verdict.to_boolean() {
                return Ok(Some(value));
            }
        }
        Ok(None)
    };
    with_callback(vm, args, &STEP)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.flatmap>
pub fn flat_map(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| loop {
        if let Some(value) = helper.sources.step(vm, INNER)? {
            return Ok(Some(value));
        }
        let Some((_, mapped)) = step_and_call(vm, helper)? else { return Ok(None) };
        let inner = flatten(vm, mapped)?;
        helper.sources.open(vm, INNER, inner);
    };
    with_callback(vm, args, &STEP)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.take>
pub fn take(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| {
        let Some(remaining) = helper.count.get().checked_sub(1) else { return Ok(None) };
        helper.count.set(remaining);
        helper.sources.step(vm, OUTER)
    };
    with_limit(vm, args, &STEP)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.drop>
pub fn drop(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| {
        for _ in 0..helper.count.take() {
            if helper.sources.step_with(vm, OUTER, IteratorRecord::step)?.is_none() {
                break;
            }
        }
        helper.sources.step(vm, OUTER)
    };
    with_limit(vm, args, &STEP)
}

fn to_size(vm: &mut Vm, value: Value) -> Completion<u64> {
    let size = require_integer(vm, value, |number| number.fract() == 0.0)?;
    if (1.0..=u32::MAX.into()).contains(&size) {
        Ok(size as u64)
    } else {
        Err(vm.range_error("The size must be from 1 to 2^32 - 1"))
    }
}

/// Adds values until the list has the helper's size. Returns false if they run out first.
fn fill(vm: &mut Vm, helper: &IteratorHelper, list: &mut List) -> Completion<bool> {
    while (list.len() as u64) < helper.count.get() {
        let Some(value) = helper.sources.step(vm, OUTER)? else { return Ok(false) };
        list.push(vm, value);
    }
    Ok(true)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.chunks>
pub fn chunks(vm: &mut Vm, args: Args) -> Completion {
    static STEP: Step = |vm, helper| {
        let mut chunk = List::new();
        fill(vm, helper, &mut chunk)?;
        Ok((!chunk.is_empty()).then(|| Array::from_values(vm, &chunk).into()))
    };
    let (source, size) = this_iterator(vm, args, |vm| to_size(vm, args.get(0)))?;
    adapt(vm, source, Value::UNDEFINED, size, &STEP)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.windows>
pub fn windows(vm: &mut Vm, args: Args) -> Completion {
    /// The helper's data is at first whether a window may be short, and then a store of the last window.
    static STEP: Step = |vm, helper| {
        let mut window = List::new();
        if let Some(last) = helper.data.get().downcast::<Store>() {
            last.iter(1..last.capacity()).flatten().for_each(|value| window.push(vm, value));
        }
        if !fill(vm, helper, &mut window)? && (window.is_empty() || helper.data.get() != Value::TRUE) {
            return Ok(None);
        }
        let array = Array::from_values(vm, &window);
        set!(vm, helper.data, window.into_store(vm).into());
        Ok(Some(array.into()))
    };
    let (source, (size, allows_partial)) = this_iterator(vm, args, |vm| {
        Ok((to_size(vm, args.get(0))?, choose(vm, args.get(1), &["only-full", "allow-partial"])? == 1))
    })?;
    adapt(vm, source, allows_partial.into(), size, &STEP)
}
