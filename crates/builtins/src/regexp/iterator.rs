//! `matchAll`, and the iterator that it returns.

use std::cell::Cell;

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use super::exec::{find, generic_exec, match_result, resume_after, take_global_match};
use super::{as_plain, read_flags};
use crate::construction::{receiver, species_constructor};
use crate::definitions::to_string_tag;
use crate::iteration::iterator_result;

pub static ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::method("next", 0, next), to_string_tag("RegExp String Iterator")],
);

cell! {
    pub struct RegExpStringIterator: RegExpStringIterator extends Object {
        matcher: Gc<Object>,
        subject: Gc<JsString>,
        flag_bits: u8,
        is_done: Cell<bool>,
    }
}

/// <https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%>
pub fn match_all(vm: &mut Vm, regexp: Gc<Object>, subject: Gc<JsString>, _: Value) -> Completion {
    let (matcher, flags, last_index) = match as_plain(vm, regexp) {
        Some(plain) => {
            let program = plain.program.get();
            (RegExp::new(vm, program, None).as_object(), program.regexp.flags(), plain.last_index(vm)?)
        }
        None => {
            let constructor = species_constructor(vm, &regexp, Builtin::RegExp)?;
            let (text, flags) = read_flags(vm, regexp)?;
            let matcher = constructor.construct(vm, &[regexp.into(), text.into()], constructor)?;
            (matcher, flags, regexp.get(vm, vm.names.last_index)?.to_length(vm)? as usize)
        }
    };
    match matcher.downcast::<RegExp>() {
        Some(matcher) => matcher.set_last_index(vm, last_index)?,
        None => matcher.set(vm, vm.names.last_index, last_index)?,
    }
    let prototype = vm.builtin(Builtin::RegExpStringIteratorPrototype);
    let object = Object::base_of::<RegExpStringIterator>(vm, prototype);
    Ok(vm
        .allocate(RegExpStringIterator { object, matcher, subject, flag_bits: flags.bits(), is_done: Cell::new(false) })
        .into())
}

/// <https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next>
fn next(vm: &mut Vm, args: Args) -> Completion {
    let iterator = receiver::<RegExpStringIterator>(vm, args, "%RegExpStringIterator%.prototype")?;
    let (matcher, subject, flags) = (iterator.matcher, iterator.subject, Flags::from_bits(iterator.flag_bits));
    if iterator.is_done.get() {
        return iterator_result(vm, None);
    }
    let is_global = flags.contains(Flags::GLOBAL);
    let result = match as_plain(vm, matcher).filter(|plain| is_global && plain.program.get().regexp.flags() == flags) {
        Some(plain) => next_plain(vm, plain, subject)?,
        None => {
            let result = generic_exec(vm, matcher, subject)?;
            if let Some(result) = result.filter(|_| is_global) {
                take_global_match(vm, matcher, subject, flags, result)?;
            }
            result
        }
    };
    if result.is_none() || !is_global {
        iterator.is_done.set(true);
    }
    iterator_result(vm, result.map(Value::from))
}

/// The next match of a plain regular expression that is global.
fn next_plain(vm: &mut Vm, regexp: Gc<RegExp>, subject: Gc<JsString>) -> Completion<Option<Gc<Object>>> {
    let (program, start) = (regexp.program.get(), regexp.last_index(vm)?);
    let matched = find(vm, program, subject, start)?;
    let next = matched.as_ref().map_or(0, |matched| resume_after(vm, subject, matched, program.regexp.flags()));
    regexp.set_last_index(vm, next)?;
    matched.map(|_| match_result(vm, program, subject)).transpose()
}
