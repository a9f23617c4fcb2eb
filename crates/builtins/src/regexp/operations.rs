//! What strings delegate to a regular expression: `match`, `replace`, `search` and `split`.

use std::ops::Range;

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use super::exec::{
    advance, builtin_exec, capture, find, generic_exec, named_groups, resume_after, run, take_global_match, with_values,
};
use super::{as_plain, read_flags};
use crate::array::ArrayLike;
use crate::construction::species_constructor;
use crate::position::clamped;
use crate::string::{Replacement, Site, optional_string, split_limit};

/// Visits every match of a plain regular expression that is global, and at most one of any other.
#[inline(always)]
fn for_each_match(
    vm: &mut Vm,
    regexp: Gc<RegExp>,
    subject: Gc<JsString>,
    mut visit: impl FnMut(&mut Vm, Range<usize>) -> Completion<()>,
) -> Completion<()> {
    let program = regexp.program.get();
    let (flags, mut start) = (program.regexp.flags(), 0);
    if !flags.contains(Flags::GLOBAL) {
        return run(vm, regexp, subject)?.map_or(Ok(()), |matched| visit(vm, matched));
    }
    regexp.set_last_index(vm, 0)?;
    while let Some(matched) = find(vm, program, subject, start)? {
        start = resume_after(vm, subject, &matched, flags);
        visit(vm, matched)?;
        vm.poll_interrupt()?;
    }
    Ok(())
}

/// An array that takes over a list of strings and `undefined`.
fn into_array(vm: &mut Vm, values: List) -> Value {
    if values.is_empty() {
        return Array::new(vm).into();
    }
    let (shape, elements) = (Array::shape_with(vm, &[]), values.into_store(vm));
    Array::with_fields(vm, shape, elements, &[]).into()
}

/// Visits the result and the text of every match of any global regular expression.
fn for_each_result(
    vm: &mut Vm,
    regexp: Gc<Object>,
    subject: Gc<JsString>,
    flags: Flags,
    mut visit: impl FnMut(&mut Vm, Gc<Object>, Gc<JsString>),
) -> Completion<()> {
    regexp.set(vm, vm.names.last_index, 0)?;
    while let Some(result) = generic_exec(vm, regexp, subject)? {
        let text = take_global_match(vm, regexp, subject, flags, result)?;
        visit(vm, result, text);
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%>
pub fn match_(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>, _: Value) -> Completion {
    let (plain, mut texts) = (as_plain(vm, object), List::new());
    let flags = match plain {
        Some(regexp) => regexp.program.get().regexp.flags(),
        None => read_flags(vm, object)?.1,
    };
    match plain {
        Some(regexp) if !flags.contains(Flags::GLOBAL) => {
            return Ok(builtin_exec(vm, regexp, subject)?.map_or(Value::NULL, Value::from));
        }
        None if !flags.contains(Flags::GLOBAL) => {
            return Ok(generic_exec(vm, object, subject)?.map_or(Value::NULL, Value::from));
        }
        Some(regexp) => for_each_match(vm, regexp, subject, |vm, matched| {
            let text = subject.substring(vm, matched);
            texts.push(vm, text);
            Ok(())
        })?,
        None => for_each_result(vm, object, subject, flags, |vm, _, text| texts.push(vm, text))?,
    }
    Ok(if texts.is_empty() { Value::NULL } else { into_array(vm, texts) })
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%>
pub fn replace(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>, replacer: Value) -> Completion {
    let mut replacement = Replacement::new(vm, subject, replacer)?;
    let Some(regexp) = as_plain(vm, object) else { return replace_generic(vm, object, subject, replacement) };
    // A replacer cannot affect the matches that are still to come, so it may run before they are found.
    let program = regexp.program.get();
    let needs_groups = !program.regexp.group_names().is_empty() && replacement.may_read_groups();
    for_each_match(vm, regexp, subject, |vm, matched| {
        if !needs_groups {
            return replacement.apply(vm, matched, &Site::LastMatch);
        }
        let make = |vm: &mut Vm, index| capture(vm, subject, index);
        with_values(vm, program.regexp.capture_count(), make, |vm, captures| {
            let groups = named_groups(vm, program, |index| Some(captures[index]));
            replacement.apply(vm, matched, &Site::Strings { captures, groups })
        })
    })?;
    replacement.finish(vm)
}

fn replace_generic(vm: &mut Vm, regexp: Gc<Object>, subject: Gc<JsString>, mut replacement: Replacement) -> Completion {
    let ((_, flags), mut results) = (read_flags(vm, regexp)?, List::new());
    if flags.contains(Flags::GLOBAL) {
        for_each_result(vm, regexp, subject, flags, |vm, result, _| results.push(vm, result))?;
    } else if let Some(result) = generic_exec(vm, regexp, subject)? {
        results.push(vm, result);
    }
    for result in results.iter().filter_map(|result| result.as_object()) {
        vm.poll_interrupt()?;
        let (array, text) = (ArrayLike::new(vm, result)?, result.get(vm, 0)?.to_string(vm)?);
        let index = result.get(vm, vm.names.index)?;
        let (start, mut captures) = (clamped(vm, index, subject.len())?, List::new());
        captures.push(vm, text);
        for index in 1..array.length {
            let capture = array.get(vm, index)?;
            let capture = optional_string(vm, capture)?.map_or(Value::UNDEFINED, Value::from);
            captures.push(vm, capture);
        }
        let site = Site::Strings { captures: &captures, groups: result.get(vm, vm.names.groups)? };
        replacement.apply(vm, start..subject.len().min(start + text.len()), &site)?;
    }
    replacement.finish(vm)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%>
pub fn search(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>, _: Value) -> Completion {
    if let Some(regexp) = as_plain(vm, object) {
        return Ok(find(vm, regexp.program.get(), subject, 0)?.map_or(Value::smi(-1), |matched| matched.start.into()));
    }
    let exchange_last_index = |vm: &mut Vm, new: Value| {
        let old = object.get(vm, vm.names.last_index)?;
        if !old.same_value(vm, new) {
            object.set(vm, vm.names.last_index, new)?;
        }
        Ok(old)
    };
    let previous = exchange_last_index(vm, Value::smi(0))?;
    let result = generic_exec(vm, object, subject)?;
    exchange_last_index(vm, previous)?;
    result.map_or(Ok(Value::smi(-1)), |result| result.get(vm, vm.names.index))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%>
pub fn split(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>, limit: Value) -> Completion {
    let plain = as_plain(vm, object).map(|regexp| regexp.program.get());
    if let Some(program) =
        plain.filter(|program| !program.regexp.flags().contains(Flags::STICKY) && limit.as_object().is_none())
    {
        return split_by(vm, subject, limit, program.regexp.flags(), &program);
    }
    let (constructor, (mut text, flags)) =
        (species_constructor(vm, &object, Builtin::RegExp)?, read_flags(vm, object)?);
    if !flags.contains(Flags::STICKY) {
        let sticky = vm.intern_str("y");
        text = text.concat(vm, sticky)?;
    }
    let splitter = constructor.construct(vm, &[object.into(), text.into()], constructor)?;
    split_by(vm, subject, limit, flags, &splitter)
}

/// What finds the separators for `split`.
trait Splitter {
    type Captures;

    /// A match that starts at `at`, or if the splitter can search, the first one from there on.
    fn next(&self, vm: &mut Vm, subject: Gc<JsString>, at: usize)
    -> Completion<Option<(Range<usize>, Self::Captures)>>;

    /// Adds captures while there are fewer than `limit` pieces.
    fn push(
        &self,
        vm: &mut Vm,
        subject: Gc<JsString>,
        captures: Self::Captures,
        pieces: &mut List,
        limit: usize,
    ) -> Completion<()>;

    const SEARCHES: bool;
}

impl Splitter for Gc<RegExpProgram> {
    type Captures = ();
    const SEARCHES: bool = true;

    #[inline(always)]
    fn next(&self, vm: &mut Vm, subject: Gc<JsString>, at: usize) -> Completion<Option<(Range<usize>, ())>> {
        vm.poll_interrupt()?;
        Ok(find(vm, *self, subject, at)?.map(|matched| (matched, ())))
    }

    fn push(&self, vm: &mut Vm, subject: Gc<JsString>, (): (), pieces: &mut List, limit: usize) -> Completion<()> {
        for index in (1..self.regexp.capture_count()).take(limit - pieces.len()) {
            let capture = capture(vm, subject, index);
            pieces.push(vm, capture);
        }
        Ok(())
    }
}

impl Splitter for Gc<Object> {
    type Captures = Gc<Object>;
    const SEARCHES: bool = false;

    fn next(&self, vm: &mut Vm, subject: Gc<JsString>, at: usize) -> Completion<Option<(Range<usize>, Gc<Object>)>> {
        if subject.is_empty() {
            return Ok(generic_exec(vm, *self, subject)?.map(|result| (0..0, result)));
        }
        self.set(vm, vm.names.last_index, at)?;
        let Some(result) = generic_exec(vm, *self, subject)? else { return Ok(None) };
        let end = self.get(vm, vm.names.last_index)?;
        Ok(Some((at..clamped(vm, end, subject.len())?, result)))
    }

    fn push(
        &self,
        vm: &mut Vm,
        _: Gc<JsString>,
        result: Gc<Object>,
        pieces: &mut List,
        limit: usize,
    ) -> Completion<()> {
        let (result, room) = (ArrayLike::new(vm, result)?, limit - pieces.len());
        result.read_into(vm, pieces, (1..result.length).take(room))
    }
}

fn split_by<S: Splitter>(vm: &mut Vm, subject: Gc<JsString>, limit: Value, flags: Flags, splitter: &S) -> Completion {
    let (limit, mut pieces, mut start, mut at) = (split_limit(vm, limit)?, List::new(), 0, 0);
    if limit == 0 || (subject.is_empty() && splitter.next(vm, subject, 0)?.is_some()) {
        return Ok(Array::new(vm).into());
    }
    while at < subject.len() && pieces.len() < limit {
        match splitter.next(vm, subject, at)? {
            Some((matched, _)) if matched.start == subject.len() => break,
            Some((matched, captures)) if matched.end != start => {
                let piece = subject.substring(vm, start..matched.start);
                pieces.push(vm, piece);
                if pieces.len() < limit {
                    splitter.push(vm, subject, captures, &mut pieces, limit)?;
                }
                (start, at) = (matched.end, matched.end);
            }
            None if S::SEARCHES => break,
            _ => at = advance(vm, subject, at, flags),
        }
    }
    if pieces.len() < limit {
        let rest = subject.substring(vm, start..subject.len());
        pieces.push(vm, rest);
    }
    Ok(into_array(vm, pieces))
}
