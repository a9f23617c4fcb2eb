//! The iterators of maps and sets.

use camshaft_runtime::table::Cursor;
use camshaft_runtime::*;

use crate::construction::incompatible_receiver;
use crate::definitions::to_string_tag;
use crate::iteration::{Yields, iterator_result};

static MAP_NEXT: Native =
    Native::new("next", 0, |vm, args| next(vm, args, CollectionKind::Map, "Map Iterator.prototype"))
        .stepping_quietly(|vm, object| step(vm, object, CollectionKind::Map).map(Ok))
        .draining(|vm, object| drain(vm, object, CollectionKind::Map).map(Ok));
static SET_NEXT: Native =
    Native::new("next", 0, |vm, args| next(vm, args, CollectionKind::Set, "Set Iterator.prototype"))
        .stepping_quietly(|vm, object| step(vm, object, CollectionKind::Set).map(Ok))
        .draining(|vm, object| drain(vm, object, CollectionKind::Set).map(Ok));

pub static MAP_ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::native(&MAP_NEXT), to_string_tag("Map Iterator")],
);

pub static SET_ITERATOR_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::native(&SET_NEXT), to_string_tag("Set Iterator")],
);

cell! {
    pub struct CollectionIterator: CollectionIterator extends Object {
        /// `None` once the end has been reached.
        cursor: Field<Option<Cursor>>,
        pub kind: CollectionKind,
        pub yields: Yields,
    }
}

impl CollectionIterator {
    /// A cursor of its own over the entries that are still to come.
    pub fn remaining(&self) -> Option<Cursor> {
        self.cursor.get()
    }
}

/// <https://tc39.es/ecma262/#sec-createmapiterator>
pub fn iterate(vm: &mut Vm, collection: Gc<Collection>, _: Args, yields: Yields) -> Completion {
    let kind = collection.kind;
    let prototype = vm.builtin(if kind == CollectionKind::Map {
        Builtin::MapIteratorPrototype
    } else {
        Builtin::SetIteratorPrototype
    });
    let object = Object::base_of::<CollectionIterator>(vm, prototype);
    Ok(vm.allocate(CollectionIterator { object, cursor: Field::new(Some(collection.cursor())), kind, yields }).into())
}

/// <https://tc39.es/ecma262/#sec-%mapiteratorprototype%.next>
fn next(vm: &mut Vm, args: Args, kind: CollectionKind, owner: &str) -> Completion {
    let value = args.this().as_object().and_then(|object| step(vm, object, kind));
    let value = value.ok_or_else(|| incompatible_receiver(vm, args, owner))?;
    iterator_result(vm, value)
}

/// The outer `None` means that the object is not an iterator of this kind.
#[inline]
fn step(vm: &mut Vm, object: Gc<Object>, kind: CollectionKind) -> Option<Option<Value>> {
    let iterator = object.downcast::<CollectionIterator>().filter(|iterator| iterator.kind == kind)?;
    let mut cursor = iterator.cursor.get();
    let entry = cursor.as_mut().and_then(Cursor::advance);
    set!(vm, iterator.cursor, entry.and(cursor));
    Some(entry.map(|(key, value)| yielded(vm, iterator.yields, key, value)))
}

fn drain(vm: &mut Vm, object: Gc<Object>, kind: CollectionKind) -> Option<List> {
    let iterator = object.downcast::<CollectionIterator>().filter(|iterator| iterator.kind == kind)?;
    let (cursor, yields) = (iterator.cursor.get()?, iterator.yields);
    set!(vm, iterator.cursor, None);
    Some(cursor.collect(vm, |vm, key, value| yielded(vm, yields, key, value)))
}

#[inline(always)]
fn yielded(vm: &mut Vm, yields: Yields, key: Value, value: Value) -> Value {
    match yields {
        Yields::Keys => key,
        Yields::Values => value,
        Yields::Entries => Array::from_values(vm, &[key, value]).into(),
    }
}
