//! The iterator over a string's code points.

use std::cell::Cell;

use camshaft_runtime::*;

use super::{code_point_at, this_string, width};
use crate::construction::receiver;
use crate::definitions::to_string_tag;
use crate::iteration::iterator_result;

pub static ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::method("next", 0, next), to_string_tag("String Iterator")],
);

cell! {
    pub struct StringIterator: StringIterator extends Object {
        string: Gc<JsString>,
        position: Cell<usize>,
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%>
pub fn iterate(vm: &mut Vm, args: Args) -> Completion {
    let (string, prototype) = (this_string(vm, args)?, vm.builtin(Builtin::StringIteratorPrototype));
    let object = Object::base_of::<StringIterator>(vm, prototype);
    Ok(vm.allocate(StringIterator { object, string, position: Cell::new(0) }).into())
}

/// <https://tc39.es/ecma262/#sec-%stringiteratorprototype%.next>
fn next(vm: &mut Vm, args: Args) -> Completion {
    let iterator = receiver::<StringIterator>(vm, args, "String Iterator.prototype")?;
    let start = iterator.position.get();
    let value = code_point_at(iterator.string.chars(vm), start).map(|code_point| {
        iterator.position.set(start + width(code_point));
        iterator.string.substring(vm, start..iterator.position.get()).into()
    });
    iterator_result(vm, value)
}
