//! Running a regular expression once, and the array that describes a match.

use std::ops::Range;

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use super::{LastMatch, OWNER, as_plain};
use crate::construction::receiver;
use crate::state::State;
use crate::string::{code_point_at, width};

/// The first match at or after `start`. Its captures are then in [`Vm::last_match`].
#[inline(always)]
pub fn find(
    vm: &mut Vm,
    program: Gc<RegExpProgram>,
    subject: Gc<JsString>,
    start: usize,
) -> Completion<Option<Range<usize>>> {
    let chars = subject.chars(vm);
    if !program.search(vm, chars, start)? {
        return Ok(None);
    }
    let matched = vm.last_match().matched();
    vm.state::<State>().last_match = Some(LastMatch { program, subject, start: matched.start, input: subject });
    Ok(Some(matched))
}

/// What a group captured in the last match, or `undefined`.
#[inline]
pub fn capture(vm: &mut Vm, subject: Gc<JsString>, index: usize) -> Value {
    vm.last_match().capture(index).map_or(Value::UNDEFINED, |range| subject.substring(vm, range).into())
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
#[inline]
pub fn advance(vm: &mut Vm, subject: Gc<JsString>, index: usize, flags: Flags) -> usize {
    index + if flags.either_unicode() { code_point_at(subject.chars(vm), index).map_or(1, width) } else { 1 }
}

/// Where a global search goes on after a match.
#[inline]
pub fn resume_after(vm: &mut Vm, subject: Gc<JsString>, matched: &Range<usize>, flags: Flags) -> usize {
    if matched.is_empty() { advance(vm, subject, matched.end, flags) } else { matched.end }
}

/// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>, short of making the result.
#[inline(always)]
pub fn run(vm: &mut Vm, regexp: Gc<RegExp>, subject: Gc<JsString>) -> Completion<Option<Range<usize>>> {
    let (last_index, program) = (regexp.last_index(vm)?, regexp.program.get());
    let flags = program.regexp.flags();
    let keeps_place = flags.contains(Flags::GLOBAL) || flags.contains(Flags::STICKY);
    let matched = find(vm, program, subject, if keeps_place { last_index } else { 0 })?;
    if keeps_place {
        regexp.set_last_index(vm, matched.as_ref().map_or(0, |matched| matched.end))?;
    }
    Ok(matched)
}

/// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>
#[inline(always)]
pub fn builtin_exec(vm: &mut Vm, regexp: Gc<RegExp>, subject: Gc<JsString>) -> Completion<Option<Gc<Object>>> {
    run(vm, regexp, subject)?.map(|_| match_result(vm, regexp.program.get(), subject)).transpose()
}

/// The array that describes the last match.
pub fn match_result(vm: &mut Vm, program: Gc<RegExpProgram>, subject: Gc<JsString>) -> Completion<Gc<Object>> {
    let (captures, groups) = map_captures(vm, program, |vm, index| capture(vm, subject, index));
    let index = Value::smi(vm.last_match().matched().start as i32);
    let result = Array::of_match(vm, captures, [index, subject.into(), groups]);
    if program.regexp.flags().contains(Flags::HAS_INDICES) {
        let indices = match_indices(vm, program);
        result.create_data_property(vm, vm.names.indices, indices)?;
    }
    Ok(result.as_object())
}

/// A value for each capture of the last match, and an object that has them by name if any has one.
#[inline]
fn map_captures(vm: &mut Vm, program: Gc<RegExpProgram>, make: impl Fn(&mut Vm, usize) -> Value) -> (Gc<Store>, Value) {
    let values = Store::new(vm, program.regexp.capture_count());
    for index in 0..values.capacity() {
        let value = make(vm, index);
        values.set(&mut vm.heap, index, value);
    }
    (values, named_groups(vm, program, |index| values.get(index)))
}

/// The object that has the captures by name, or `undefined` if none has one.
#[inline]
pub fn named_groups(vm: &mut Vm, program: Gc<RegExpProgram>, capture: impl Fn(usize) -> Option<Value>) -> Value {
    let names = program.regexp.group_names();
    if names.is_empty() {
        return Value::UNDEFINED;
    }
    let value = |_: &mut Vm, name: usize| {
        let mut candidates = names[name].groups.iter().filter_map(|&index| capture(index as usize));
        candidates.find(|value| !value.is_undefined()).unwrap_or(Value::UNDEFINED)
    };
    with_values(vm, names.len(), value, |vm, values| program.groups(vm, values).into())
}

/// Lends `consume` the `count` values that `make` gives. If they are few, they stay on the stack.
#[inline]
pub fn with_values<T>(
    vm: &mut Vm,
    count: usize,
    make: impl Fn(&mut Vm, usize) -> Value,
    consume: impl FnOnce(&mut Vm, &[Value]) -> T,
) -> T {
    let (mut few, mut many) = ([Value::UNDEFINED; 8], List::new());
    if let Some(values) = few.get_mut(..count) {
        values.iter_mut().enumerate().for_each(|(index, value)| *value = make(vm, index));
    } else {
        for index in 0..count {
            let value = make(vm, index);
            many.push(vm, value);
        }
    }
    consume(vm, few.get(..count).unwrap_or(&many))
}

/// <https://tc39.es/ecma262/#sec-makematchindicesindexpairarray>
fn match_indices(vm: &mut Vm, program: Gc<RegExpProgram>) -> Gc<Array> {
    let (pairs, groups) = map_captures(vm, program, |vm, index| {
        let range = vm.last_match().capture(index);
        range.map_or(Value::UNDEFINED, |range| Array::from_values(vm, &[range.start.into(), range.end.into()]).into())
    });
    let shape = Array::shape_with(vm, &[vm.names.groups]);
    Array::with_fields(vm, shape, pairs, &[groups])
}

/// <https://tc39.es/ecma262/#sec-regexpexec>
pub fn generic_exec(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>) -> Completion<Option<Gc<Object>>> {
    vm.poll_interrupt()?;
    if as_plain(vm, object).is_none()
        && let Some(exec) = object.get(vm, vm.names.exec)?.as_callable()
    {
        let result = exec.call(vm, object.into(), &[subject.into()])?;
        if result.as_object().is_none() && result != Value::NULL {
            let shown = vm.describe(result);
            return Err(vm.type_error(format!("{shown} is not an object or null")));
        }
        return Ok(result.as_object());
    }
    let Some(regexp) = object.downcast() else {
        let shown = vm.describe(object.into());
        return Err(vm.type_error(format!("Method {OWNER}.exec called on incompatible receiver {shown}")));
    };
    builtin_exec(vm, regexp, subject)
}

/// The text of a match by a global regular expression. If that is empty, `lastIndex` is moved on.
pub fn take_global_match(
    vm: &mut Vm,
    regexp: Gc<Object>,
    subject: Gc<JsString>,
    flags: Flags,
    result: Gc<Object>,
) -> Completion<Gc<JsString>> {
    let text = result.get(vm, 0)?.to_string(vm)?;
    if text.is_empty() {
        let index = regexp.get(vm, vm.names.last_index)?.to_length(vm)?;
        let next = advance(vm, subject, index as usize, flags);
        regexp.set(vm, vm.names.last_index, next)?;
    }
    Ok(text)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
pub fn exec(vm: &mut Vm, args: Args) -> Completion {
    let (regexp, subject) = (receiver(vm, args, OWNER)?, args.get(0).to_string(vm)?);
    Ok(builtin_exec(vm, regexp, subject)?.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
#[inline]
pub fn test(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>, _: Value) -> Completion {
    Ok(match as_plain(vm, object) {
        Some(regexp) => run(vm, regexp, subject)?.is_some().into(),
        None => generic_exec(vm, object, subject)?.is_some().into(),
    })
}
