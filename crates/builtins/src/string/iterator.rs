//! The iterator over a string's code points.

use std::cell::Cell;

use camshaft_runtime::*;

use super::pieces::code_units;
use super::{code_point_at, this_string, width};
use crate::construction::receiver;
use crate::definitions::to_string_tag;
use crate::iteration::iterator_result;

pub static ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::native(&NEXT), to_string_tag("String Iterator")],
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
static NEXT: Native = Native::new("next", 0, |vm, args| {
    let value = receiver::<StringIterator>(vm, args, "String Iterator.prototype")?.step(vm);
    iterator_result(vm, value)
})
.stepping_quietly(|vm, object| Some(Ok(object.downcast::<StringIterator>()?.step(vm))))
.draining(|vm, object| object.downcast::<StringIterator>()?.drain(vm));

impl StringIterator {
    /// Declines UTF-16, in which a code point may take two units.
    fn drain(&self, vm: &mut Vm) -> Option<Completion<List>> {
        let chars @ Chars::Latin1(_) = self.string.chars(vm) else { return None };
        Some(code_units(vm, chars.slice(self.position.replace(chars.len())..chars.len())))
    }

    fn step(&self, vm: &mut Vm) -> Option<Value> {
        let start = self.position.get();
        code_point_at(self.string.chars(vm), start).map(|code_point| {
            self.position.set(start + width(code_point));
            match u16::try_from(code_point) {
                Ok(unit) => JsString::from_unit(vm, unit).into(),
                Err(_) => self.string.substring(vm, start..start + 2).into(),
            }
        })
    }
}
