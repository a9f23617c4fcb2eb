//! The iterators of arrays and typed arrays.

use std::cell::Cell;

use camshaft_runtime::*;

use super::ArrayLike;
use crate::construction::receiver;
use crate::definitions::to_string_tag;
pub use crate::iteration::Yields;
use crate::iteration::iterator_result;

pub static ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::native(&NEXT), to_string_tag("Array Iterator")],
);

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
    iterate_from(vm, source, 0, yields)
}

pub(super) fn iterate_from(vm: &mut Vm, source: Value, index: u64, yields: Yields) -> Completion {
    let (source, prototype) = (source.to_object(vm)?, vm.builtin(Builtin::ArrayIteratorPrototype));
    let object = Object::base_of::<ArrayIterator>(vm, prototype);
    Ok(vm.allocate(ArrayIterator { object, source: Field::new(Some(source)), index: Cell::new(index), yields }).into())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
static NEXT: Native = Native::new("next", 0, |vm, args| {
    let value = receiver::<ArrayIterator>(vm, args, "Array Iterator.prototype")?.step(vm)?;
    iterator_result(vm, value)
})
.stepping_quietly(|vm, object| Some(object.downcast::<ArrayIterator>().filter(|each| each.is_quiet(vm))?.step(vm)));

impl ArrayIterator {
    /// Whether the next step can only read an element.
    fn is_quiet(&self, vm: &Vm) -> bool {
        self.source.get().is_none_or(|object| match object.downcast::<TypedArray>() {
            Some(array) => !array.is_out_of_bounds(),
            None => object.downcast::<Array>().is_some_and(|array| array.dense(vm).is_some()),
        })
    }

    pub fn step(&self, vm: &mut Vm) -> Completion<Option<Value>> {
        let Some(object) = self.source.get() else { return Ok(None) };
        let index = self.index.get();
        let source = match object.downcast::<TypedArray>() {
            Some(array) => ArrayLike { object, length: crate::binary::in_bounds(vm, array)?.length() as u64 },
            None => ArrayLike::new(vm, object)?,
        };
        if index >= source.length {
            set!(vm, self.source, None);
            return Ok(None);
        }
        self.index.set(index + 1);
        let key = PropertyKey::from_position(vm, index);
        Ok(Some(match self.yields {
            Yields::Keys => index.into(),
            Yields::Values => object.get(vm, key)?,
            Yields::Entries => {
                let value = object.get(vm, key)?;
                Array::from_values(vm, &[index.into(), value]).into()
            }
        }))
    }
}
