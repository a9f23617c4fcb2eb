//! `Array`. The methods that call back for each element are in JavaScript, so that the optimizer can inline callbacks.

mod array_like;
mod constructor;
mod copying;
pub mod iterator;
pub mod join;
mod mutating;
pub mod searching;

pub use array_like::{ArrayLike, array_length, as_plain_array, species};
pub use constructor::{CONSTRUCTOR, Mapper};
pub use iterator::{ArrayIterator, ITERATOR_PROTOTYPE};

use camshaft_runtime::*;

use crate::definitions::shared_function;
use iterator::Yields;

pub const EMPTY_REDUCE: &str = "Reduce of empty array with no initial value";

/// Makes a method of one that takes its receiver as an [`ArrayLike`].
macro_rules! generic {
    ($name:literal, $length:literal, $function:path) => {
        Definition::method($name, $length, |vm, args| {
            let array = ArrayLike::receiver(vm, args)?;
            $function(vm, array, args)
        })
    };
}

pub static PROTOTYPE: BuiltinObject = BuiltinObject::custom(
    Builtin::ObjectPrototype,
    |vm, prototype| Array::with_length(vm, 0, Some(prototype)).as_object(),
    &[
        Definition::builtin("constructor", Builtin::Array),
        generic!("at", 1, searching::at),
        Definition::method("concat", 1, copying::concat),
        generic!("copyWithin", 2, mutating::copy_within),
        Definition::method("entries", 0, |vm, args| iterator::iterate(vm, args.this(), Yields::Entries)),
        Definition::self_hosted("every", include_str!("callbacks/every.js")),
        generic!("fill", 1, mutating::fill),
        Definition::self_hosted("filter", include_str!("callbacks/filter.js")),
        Definition::self_hosted("find", include_str!("callbacks/find.js")),
        Definition::self_hosted("findIndex", include_str!("callbacks/find_index.js")),
        Definition::self_hosted("findLast", include_str!("callbacks/find_last.js")),
        Definition::self_hosted("findLastIndex", include_str!("callbacks/find_last_index.js")),
        generic!("flat", 0, copying::flat),
        generic!("flatMap", 1, copying::flat_map),
        Definition::self_hosted("forEach", include_str!("callbacks/for_each.js")),
        generic!("includes", 1, searching::includes),
        generic!("indexOf", 1, searching::index_of),
        generic!("join", 1, join::join),
        Definition::method("keys", 0, |vm, args| iterator::iterate(vm, args.this(), Yields::Keys)),
        generic!("lastIndexOf", 1, searching::last_index_of),
        Definition::self_hosted("map", include_str!("callbacks/map.js")),
        Definition::intrinsic("pop", 0, mutating::pop, Intrinsic::ArrayPop),
        Definition::intrinsic("push", 1, mutating::push, Intrinsic::ArrayPush),
        Definition::self_hosted("reduce", include_str!("callbacks/reduce.js")),
        Definition::self_hosted("reduceRight", include_str!("callbacks/reduce_right.js")),
        generic!("reverse", 0, mutating::reverse),
        generic!("shift", 0, mutating::shift),
        generic!("slice", 2, copying::slice),
        Definition::self_hosted("some", include_str!("callbacks/some.js")),
        Definition::method("sort", 1, mutating::sort),
        generic!("splice", 2, mutating::splice),
        generic!("toLocaleString", 0, join::to_locale_string),
        generic!("toReversed", 0, copying::to_reversed),
        Definition::method("toSorted", 1, copying::to_sorted),
        generic!("toSpliced", 2, copying::to_spliced),
        Definition::builtin("toString", Builtin::ArrayToString),
        generic!("unshift", 1, mutating::unshift),
        Definition::builtin("values", Builtin::ArrayValues),
        generic!("with", 2, copying::with),
        Definition::builtin("", Builtin::ArrayValues).keyed_by(|names| names.symbol_iterator),
        Definition::computed("", unscopables)
            .keyed_by(|names| names.symbol_unscopables)
            .with_attributes(Attributes::CONFIGURABLE),
    ],
);

pub static TO_STRING: BuiltinObject = shared_function("toString", 0, join::to_string);
/// `values` with the index to start at. Programs never see it.
pub static VALUES_FROM: BuiltinObject = shared_function("", 1, |vm, args| {
    let index = args.get(0).to_length(vm)?;
    iterator::iterate_from(vm, args.this(), index, Yields::Values)
});

pub static VALUES: BuiltinObject =
    shared_function("values", 0, |vm, args| iterator::iterate(vm, args.this(), Yields::Values));

/// <https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%>
fn unscopables(vm: &mut Vm) -> Value {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let object = Object::with_prototype(vm, None);
    for name in NAMES.split(' ') {
        let key = vm.key(name);
        object.put(vm, key, Property::data(true, Attributes::DEFAULT));
    }
    object.into()
}

/// <https://tc39.es/ecma262/#sec-isarray>
#[inline]
pub fn is_array(vm: &mut Vm, mut value: Value) -> Completion<bool> {
    while let Some(proxy) = value.downcast::<Proxy>() {
        value = proxy.target(vm, "IsArray")?.into();
    }
    Ok(value.downcast::<Array>().is_some())
}
