//! `matchAll`, and the iterator that it returns.

use std::cell::Cell;

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use super::exec::{generic_exec, take_global_match};
use super::read_flags;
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
    let (constructor, (text, flags)) = (species_constructor(vm, &regexp, Builtin::RegExp)?, read_flags(vm, regexp)?);
    let matcher = constructor.construct(vm, &[regexp.into(), text.into()], constructor)?;
    let last_index = regexp.get(vm, vm.names.last_index)?.to_length(vm)?;
    matcher.set(vm, vm.names.last_index, last_index)?;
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
    let result = if iterator.is_done.get() { None } else { generic_exec(vm, matcher, subject)? };
    match result.filter(|_| flags.contains(Flags::GLOBAL)) {
        Some(result) => _ = take_global_match(vm, matcher, subject, flags, result)?,
        None => iterator.is_done.set(true),
    }
    iterator_result(vm, result.map(Value::from))
}
