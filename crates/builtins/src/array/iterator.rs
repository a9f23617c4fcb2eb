//! The iterators of arrays and typed arrays.

use std::cell::Cell;

use camshaft_runtime::*;

use super::ArrayLike;
use crate::construction::receiver;
use crate::definitions::to_string_tag;
use crate::iteration::iterator_result;

pub static ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::method("next", 0, next), to_string_tag("Array Iterator")],
);

#[derive(Clone, Copy)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

impl Trace for Yields {
    fn trace(&self, _: &mut Tracer) {}
}

cell! {
    pub struct ArrayIterator: ArrayIterator extends Object {
        /// `None` once the end has been reached.
        source: Field<Option<Gc<Object>>>,
        index: Cell<u64>,
        yields: Yields,
    }
}

/// <https://tc39.es/ecma262/#sec-createarrayiterator>
pub fn iterate(vm: &mut Vm, source: Value, yields: Yields) -> Completion {
    let (source, prototype) = (source.to_object(vm)?, vm.builtin(Builtin::ArrayIteratorPrototype));
    let object = Object::base_of::<ArrayIterator>(vm, prototype);
    Ok(vm.allocate(ArrayIterator { object, source: Field::new(Some(source)), index: Cell::new(0), yields }).into())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn next(vm: &mut Vm, args: Args) -> Completion {
    let iterator = receiver::<ArrayIterator>(vm, args, "Array Iterator.prototype")?;
    let Some(object) = iterator.source.get() else { return iterator_result(vm, None) };
    let index = iterator.index.get();
    let source = match object.downcast::<TypedArray>() {
        Some(array) => ArrayLike { object, length: array.length() as u64 },
        None => ArrayLike::new(vm, object)?,
    };
    if index >= source.length {
        set!(vm, iterator.source, None);
        return iterator_result(vm, None);
    }
    iterator.index.set(index + 1);
    let value = match iterator.yields {
        Yields::Keys => index.into(),
        Yields::Values => source.get(vm, index)?,
        Yields::Entries => {
            let value = source.get(vm, index)?;
            Array::from_values(vm, &[index.into(), value]).into()
        }
    };
    iterator_result(vm, Some(value))
}
