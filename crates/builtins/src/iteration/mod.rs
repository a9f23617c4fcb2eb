//! `Iterator`, and what iterators inherit.

mod adapters;
mod consumers;
mod helper;
mod joining;

use camshaft_runtime::*;
pub use camshaft_runtime::{Iterable, iterator_result};
pub use helper::{HELPER_PROTOTYPE, IteratorHelper};

use crate::construction::{derived_prototype, incompatible_receiver, receiver, require_new};
use crate::definitions::prototype;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Iterator", 0, construct),
    &[
        prototype(Builtin::IteratorPrototype),
        Definition::method("concat", 0, joining::concat),
        Definition::method("from", 1, from),
        Definition::method("zip", 1, joining::zip),
        Definition::method("zipKeyed", 1, joining::zip_keyed),
    ],
);

/// <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>
pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::accessor(
            "constructor",
            Some(Native::new("get constructor", 0, |vm, _| Ok(vm.builtin(Builtin::Iterator).into()))),
            Some(Native::new("set constructor", 1, |vm, args| set_on_instance(vm, args, vm.names.constructor))),
        ),
        Definition::method("chunks", 1, adapters::chunks),
        Definition::method("drop", 1, adapters::drop),
        Definition::method("every", 1, consumers::every),
        Definition::method("filter", 1, adapters::filter),
        Definition::method("find", 1, consumers::find),
        Definition::method("flatMap", 1, adapters::flat_map),
        Definition::method("forEach", 1, consumers::for_each),
        Definition::method("includes", 1, consumers::includes),
        Definition::method("map", 1, adapters::map),
        Definition::method("reduce", 1, consumers::reduce),
        Definition::method("some", 1, consumers::some),
        Definition::method("take", 1, adapters::take),
        Definition::method("toArray", 0, consumers::to_array),
        Definition::method("windows", 1, adapters::windows),
        Definition::method("[Symbol.dispose]", 0, dispose).keyed_by(|names| names.symbol_dispose),
        Definition::method("[Symbol.iterator]", 0, |_, args| Ok(args.this())).keyed_by(|names| names.symbol_iterator),
        Definition::accessor(
            "",
            Some(Native::new("get [Symbol.toStringTag]", 0, |vm, _| Ok(vm.intern_str("Iterator").into()))),
            Some(Native::new("set [Symbol.toStringTag]", 1, |vm, args| {
                set_on_instance(vm, args, vm.names.symbol_to_string_tag)
            })),
        )
        .keyed_by(|names| names.symbol_to_string_tag),
    ],
);

/// <https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%-object>
pub static WRAPPER_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::IteratorPrototype),
    &[Definition::method("next", 0, forward_next), Definition::method("return", 0, forward_return)],
);

cell! {
    pub struct WrappedIterator: WrappedIterator extends Object {
        inner: IteratorRecord,
    }
}

/// What each step of an iterator over entries gives.
#[derive(Clone, Copy)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

impl Trace for Yields {
    fn trace(&self, _: &mut Tracer) {}
}

const OWNER: &str = "Iterator.prototype";

fn this_object(vm: &mut Vm, args: Args) -> Completion<Gc<Object>> {
    args.this().as_object().ok_or_else(|| incompatible_receiver(vm, args, OWNER))
}

/// The receiver as an iterator, and the arguments as `check` converts them. If that throws, the receiver is closed.
fn this_iterator<T>(
    vm: &mut Vm,
    args: Args,
    check: impl FnOnce(&mut Vm) -> Completion<T>,
) -> Completion<(IteratorRecord, T)> {
    let iterator = this_object(vm, args)?;
    let checked = check(vm).map_err(|throw| IteratorRecord { iterator, next: Value::UNDEFINED }.abandon(vm, throw))?;
    Ok((IteratorRecord::direct(vm, iterator)?, checked))
}

fn this_and_callback(vm: &mut Vm, args: Args) -> Completion<(IteratorRecord, Gc<Object>)> {
    this_iterator(vm, args, |vm| args.get(0).to_callable(vm))
}

/// A count of values, with `u64::MAX` for all of them.
fn to_count(vm: &mut Vm, number: f64) -> Completion<u64> {
    if number > -1.0 && (number <= MAX_SAFE_INTEGER as f64 || number.is_infinite()) {
        return Ok(number as u64);
    }
    let shown = vm.describe(number.into());
    Err(vm.range_error(format!("{shown} is not a valid count")))
}

/// Checks, without converting it, that a value is a number that `is_integral` takes.
fn require_integer(vm: &mut Vm, value: Value, is_integral: fn(f64) -> bool) -> Completion<f64> {
    value.as_number().filter(|&number| is_integral(number)).ok_or_else(|| {
        let shown = vm.describe_quoted(value);
        vm.type_error(format!("{shown} is not an integer"))
    })
}

/// Which of `words` an option is. `undefined` is the first.
fn choose(vm: &mut Vm, value: Value, words: &[&str]) -> Completion<usize> {
    let given = value.as_string().map(|text| text.to_rust_string(vm));
    let index = words.iter().position(|&word| value.is_undefined() || given.as_deref() == Some(word));
    index.ok_or_else(|| vm.type_error(format!("The option must be one of: {}", words.join(", "))))
}

fn require_object(vm: &mut Vm, value: Value) -> Completion<Gc<Object>> {
    value.as_object().ok_or_else(|| {
        let shown = vm.describe_quoted(value);
        vm.type_error(format!("{shown} is not an object"))
    })
}

/// <https://tc39.es/ecma262/#sec-getiteratorflattenable>, for an object.
fn flatten(vm: &mut Vm, value: Value) -> Completion<IteratorRecord> {
    let object = require_object(vm, value)?;
    match Iterable::find(vm, value)? {
        Some(iterable) => iterable.start(vm),
        None => IteratorRecord::direct(vm, object),
    }
}

/// <https://tc39.es/ecma262/#sec-iterator>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    match derived_prototype(vm, args, Builtin::IteratorPrototype)? {
        None => Err(vm.type_error("Abstract class Iterator not directly constructable")),
        prototype => Ok(Object::with_prototype(vm, prototype).into()),
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.from>
fn from(vm: &mut Vm, args: Args) -> Completion {
    let source = args.get(0);
    let inner =
        if source.as_string().is_some() { Iterable::require(vm, source)?.start(vm)? } else { flatten(vm, source)? };
    if vm.builtin(Builtin::Iterator).ordinary_has_instance(vm, inner.iterator.into())? {
        return Ok(inner.iterator.into());
    }
    let prototype = vm.builtin(Builtin::WrappedIteratorPrototype);
    let object = Object::base_of::<WrappedIterator>(vm, prototype);
    Ok(vm.allocate(WrappedIterator { object, inner }).into())
}

fn forward_next(vm: &mut Vm, args: Args) -> Completion {
    let inner = receiver::<WrappedIterator>(vm, args, OWNER)?.inner;
    inner.next.call(vm, inner.iterator.into(), &[])
}

fn forward_return(vm: &mut Vm, args: Args) -> Completion {
    let iterator = receiver::<WrappedIterator>(vm, args, OWNER)?.inner.iterator.as_value();
    match iterator.get_method(vm, vm.names.return_)? {
        Some(method) => method.call(vm, iterator, &[]),
        None => iterator_result(vm, None),
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype-%symbol.dispose%>
fn dispose(vm: &mut Vm, args: Args) -> Completion {
    if let Some(method) = args.this().get_method(vm, vm.names.return_)? {
        method.call(vm, args.this(), &[])?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_on_instance(vm: &mut Vm, args: Args, key: PropertyKey) -> Completion {
    let object = this_object(vm, args)?;
    if object == vm.builtin(Builtin::IteratorPrototype) {
        return Err(vm.type_error(format!("Cannot assign to read only property '{key}' of {OWNER}")));
    } else if object.has_own_property(vm, key)? {
        object.set(vm, key, args.get(0))?;
    } else {
        object.create_data_property(vm, key, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}
