//! `Map`, `Set`, `WeakMap` and `WeakSet`: their tables, and the methods that they share.

mod iterator;
mod set_algebra;

use camshaft_runtime::CollectionKind::{Map, Set, WeakMap, WeakSet};
use camshaft_runtime::*;
use iterator::iterate;
pub use iterator::{CollectionIterator, MAP_ITERATOR_PROTOTYPE, SET_ITERATOR_PROTOTYPE};

use crate::construction::{incompatible_receiver, instance_prototype, require_new};
use crate::definitions::{Class, SPECIES, prototype, shared_function, to_string_tag};
use crate::iteration::{Iterable, Yields};
use crate::weak_ref::to_weak_target;

/// Makes a native function of one that takes its receiver as a collection.
macro_rules! on {
    ($kind:ident, $function:path $(, $extra:expr)?) => {
        |vm, args| {
            let collection = this_collection(vm, args, $kind)?;
            $function(vm, collection, args $(, $extra)?)
        }
    };
}

static MAP_SET: Native = Native::new("set", 2, on!(Map, set)).intrinsic(Intrinsic::MapSet);
static SET_ADD: Native = Native::new("add", 1, on!(Set, add)).intrinsic(Intrinsic::SetAdd);
pub static MAP_ENTRIES: BuiltinObject = shared_function("entries", 0, on!(Map, iterate, Yields::Entries));
pub static SET_VALUES: BuiltinObject = shared_function("values", 0, on!(Set, iterate, Yields::Values));

/// <https://tc39.es/ecma262/#sec-map-objects>
pub static MAP: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("Map", 0, |vm, args| construct(vm, args, Map, Builtin::MapPrototype)),
        &[prototype(Builtin::MapPrototype), Definition::method("groupBy", 2, group_by), SPECIES],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::Map),
            Definition::intrinsic("get", 1, on!(Map, get), Intrinsic::MapGet),
            Definition::native(&MAP_SET),
            Definition::intrinsic("has", 1, on!(Map, has), Intrinsic::MapHas),
            Definition::method("delete", 1, on!(Map, delete)),
            Definition::method("clear", 0, on!(Map, clear)),
            Definition::builtin("entries", Builtin::MapEntries),
            Definition::method("forEach", 1, on!(Map, for_each)),
            Definition::method("keys", 0, on!(Map, iterate, Yields::Keys)),
            Definition::accessor(
                "size",
                Some(Native::new("get size", 0, on!(Map, size)).intrinsic(Intrinsic::MapSize)),
                None,
            ),
            Definition::method("values", 0, on!(Map, iterate, Yields::Values)),
            Definition::method("getOrInsert", 2, on!(Map, get_or_insert)),
            Definition::method("getOrInsertComputed", 2, on!(Map, get_or_insert_computed)),
            to_string_tag("Map"),
            Definition::builtin("", Builtin::MapEntries).keyed_by(|names| names.symbol_iterator),
        ],
    ),
};

/// <https://tc39.es/ecma262/#sec-set-objects>
pub static SET: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("Set", 0, |vm, args| construct(vm, args, Set, Builtin::SetPrototype)),
        &[prototype(Builtin::SetPrototype), SPECIES],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::Set),
            Definition::intrinsic("has", 1, on!(Set, has), Intrinsic::SetHas),
            Definition::native(&SET_ADD),
            Definition::method("delete", 1, on!(Set, delete)),
            Definition::method("clear", 0, on!(Set, clear)),
            Definition::method("entries", 0, on!(Set, iterate, Yields::Entries)),
            Definition::method("forEach", 1, on!(Set, for_each)),
            Definition::accessor(
                "size",
                Some(Native::new("get size", 0, on!(Set, size)).intrinsic(Intrinsic::SetSize)),
                None,
            ),
            Definition::builtin("values", Builtin::SetValues),
            Definition::builtin("keys", Builtin::SetValues),
            Definition::method("union", 1, on!(Set, set_algebra::union)),
            Definition::method("intersection", 1, on!(Set, set_algebra::intersection)),
            Definition::method("difference", 1, on!(Set, set_algebra::difference)),
            Definition::method("symmetricDifference", 1, on!(Set, set_algebra::symmetric_difference)),
            Definition::method("isSubsetOf", 1, on!(Set, set_algebra::is_subset_of)),
            Definition::method("isSupersetOf", 1, on!(Set, set_algebra::is_superset_of)),
            Definition::method("isDisjointFrom", 1, on!(Set, set_algebra::is_disjoint_from)),
            to_string_tag("Set"),
            Definition::builtin("", Builtin::SetValues).keyed_by(|names| names.symbol_iterator),
        ],
    ),
};

/// <https://tc39.es/ecma262/#sec-weakmap-objects>
pub static WEAK_MAP: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("WeakMap", 0, |vm, args| construct(vm, args, WeakMap, Builtin::WeakMapPrototype)),
        &[prototype(Builtin::WeakMapPrototype)],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::WeakMap),
            Definition::method("delete", 1, on!(WeakMap, delete)),
            Definition::intrinsic("get", 1, on!(WeakMap, get), Intrinsic::WeakMapGet),
            Definition::method("set", 2, on!(WeakMap, set)),
            Definition::intrinsic("has", 1, on!(WeakMap, has), Intrinsic::WeakMapHas),
            Definition::method("getOrInsert", 2, on!(WeakMap, get_or_insert)),
            Definition::method("getOrInsertComputed", 2, on!(WeakMap, get_or_insert_computed)),
            to_string_tag("WeakMap"),
        ],
    ),
};

/// <https://tc39.es/ecma262/#sec-weakset-objects>
pub static WEAK_SET: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("WeakSet", 0, |vm, args| construct(vm, args, WeakSet, Builtin::WeakSetPrototype)),
        &[prototype(Builtin::WeakSetPrototype)],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        &[
            Definition::builtin("constructor", Builtin::WeakSet),
            Definition::method("delete", 1, on!(WeakSet, delete)),
            Definition::intrinsic("has", 1, on!(WeakSet, has), Intrinsic::WeakSetHas),
            Definition::method("add", 1, on!(WeakSet, add)),
            to_string_tag("WeakSet"),
        ],
    ),
};

#[inline]
fn this_collection(vm: &mut Vm, args: Args, kind: CollectionKind) -> Completion<Gc<Collection>> {
    const OWNERS: [&str; 4] = ["Map.prototype", "Set.prototype", "WeakMap.prototype", "WeakSet.prototype"];
    let collection = args.this().downcast::<Collection>().filter(|collection| collection.kind == kind);
    collection.ok_or_else(|| incompatible_receiver(vm, args, OWNERS[kind as usize]))
}

/// The first argument, if the collection can have it as a key.
#[inline]
fn new_key(vm: &mut Vm, collection: Gc<Collection>, args: Args) -> Completion {
    match collection.kind {
        Map | Set => Ok(args.get(0)),
        WeakMap => to_weak_target(vm, args.get(0), "as weak map key"),
        WeakSet => to_weak_target(vm, args.get(0), "in weak set"),
    }
}

/// <https://tc39.es/ecma262/#sec-canonicalizekeyedcollectionkey>
fn canonical(key: Value) -> Value {
    if key.as_number() == Some(0.0) { Value::smi(0) } else { key }
}

/// <https://tc39.es/ecma262/#sec-map-iterable> and the other three.
fn construct(vm: &mut Vm, args: Args, kind: CollectionKind, default: Builtin) -> Completion {
    require_new(vm, args)?;
    let prototype = instance_prototype(vm, args, default)?;
    let collection = Collection::new(vm, Some(prototype), kind);
    if args.get(0).is_nullish() {
        return Ok(collection.into());
    }
    let has_values = matches!(kind, Map | WeakMap);
    let adder = collection.get(vm, if has_values { vm.names.set } else { vm.names.add })?.to_callable(vm)?;
    let usual = if has_values { &MAP_SET } else { &SET_ADD };
    let is_usual =
        !kind.is_weak() && adder.downcast::<NativeFunction>().is_some_and(|adder| std::ptr::eq(adder.native, usual));
    let insert = |vm: &mut Vm, entry: &[Value]| {
        if is_usual {
            collection.insert(vm, entry[0], entry.get(1).copied())
        } else {
            adder.call(vm, collection.into(), entry).map(drop)
        }
    };
    let iterable = Iterable::require(vm, args.get(0))?;
    if let Some(source) = iterable.as_collection(vm, kind).filter(|_| is_usual && collection.is_empty()) {
        collection.fill_from(vm, &source);
    } else if has_values {
        iterable.for_each_entry(vm, |vm, key, value| insert(vm, &[key, value]))?;
    } else {
        iterable.for_each(vm, |vm, key| insert(vm, &[key]))?;
    }
    Ok(collection.into())
}

/// <https://tc39.es/ecma262/#sec-map.groupby>
fn group_by(vm: &mut Vm, args: Args) -> Completion {
    let (callback, prototype) = (args.get(1).to_callable(vm)?, vm.builtin(Builtin::MapPrototype));
    let (groups, mut index) = (Collection::new(vm, Some(prototype), Map), 0u64);
    Iterable::require(vm, args.get(0))?.for_each(vm, |vm, value| {
        let key = callback.call(vm, Value::UNDEFINED, &[value, index.into()])?;
        index += 1;
        let group = groups.lookup(vm, key).and_then(Value::downcast).unwrap_or_else(|| Array::new(vm));
        group.push(vm, value);
        groups.insert(vm, key, Some(group.into()))
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.get>
#[inline]
fn get(vm: &mut Vm, map: Gc<Collection>, args: Args) -> Completion {
    Ok(map.lookup(vm, args.get(0)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.has>
#[inline]
fn has(vm: &mut Vm, collection: Gc<Collection>, args: Args) -> Completion {
    Ok(collection.lookup(vm, args.get(0)).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.set>
#[inline]
fn set(vm: &mut Vm, map: Gc<Collection>, args: Args) -> Completion {
    let key = new_key(vm, map, args)?;
    map.insert(vm, key, Some(args.get(1))).map(|()| map.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.add>
#[inline]
fn add(vm: &mut Vm, set: Gc<Collection>, args: Args) -> Completion {
    let key = new_key(vm, set, args)?;
    set.insert(vm, key, None).map(|()| set.into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.delete>
fn delete(vm: &mut Vm, collection: Gc<Collection>, args: Args) -> Completion {
    Ok(collection.remove(vm, args.get(0)).into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.clear>
fn clear(vm: &mut Vm, collection: Gc<Collection>, _: Args) -> Completion {
    collection.clear(vm);
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-get-map.prototype.size>
fn size(_: &mut Vm, collection: Gc<Collection>, _: Args) -> Completion {
    Ok(collection.len().into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.foreach>
fn for_each(vm: &mut Vm, collection: Gc<Collection>, args: Args) -> Completion {
    let (callback, mut cursor) = (args.get(0).to_callable(vm)?, collection.cursor());
    while let Some((key, value)) = cursor.advance() {
        vm.poll_interrupt()?;
        callback.call(vm, args.get(1), &[value, key, collection.into()])?;
    }
    Ok(Value::UNDEFINED)
}

fn get_or_else(
    vm: &mut Vm,
    map: Gc<Collection>,
    args: Args,
    make: impl FnOnce(&mut Vm, Value) -> Completion,
) -> Completion {
    let key = new_key(vm, map, args)?;
    if let Some(value) = map.lookup(vm, key) {
        return Ok(value);
    }
    let value = make(vm, canonical(key))?;
    map.insert(vm, key, Some(value)).map(|()| value)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsert>
fn get_or_insert(vm: &mut Vm, map: Gc<Collection>, args: Args) -> Completion {
    get_or_else(vm, map, args, |_, _| Ok(args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed>
fn get_or_insert_computed(vm: &mut Vm, map: Gc<Collection>, args: Args) -> Completion {
    let callback = args.get(1).to_callable(vm)?;
    get_or_else(vm, map, args, |vm, key| callback.call(vm, Value::UNDEFINED, &[key]))
}
