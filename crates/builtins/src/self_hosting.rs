//! The free names of the built-ins that are written in JavaScript.

use camshaft_runtime::*;

use crate::array::{ArrayLike, array_length, species};
use crate::construction::as_constructor;

pub static GLOBAL: BuiltinObject = BuiltinObject::ordinary(
    None,
    &[
        Definition::method("arraySpeciesCreate", 3, array_species_create),
        Definition::builtin("Array", Builtin::Array),
        Definition::computed("asyncIteratorSymbol", |vm| vm.names.symbol_async_iterator.to_value(vm)),
        Definition::self_hosted("collectAsync", include_str!("array/collect_async.js")),
        Definition::method("getMethod", 2, get_method),
        Definition::method("isConstructor", 1, |_, args| Ok(as_constructor(args.get(0)).is_some().into())),
        Definition::computed("iteratorSymbol", |vm| vm.names.symbol_iterator.to_value(vm)),
        Definition::self_hosted("toLength", include_str!("array/callbacks/to_length.js")),
        Definition::method("parseJson", 1, crate::json::parse),
        Definition::method("throwEmptyReduce", 0, |vm, _| Err(vm.type_error(crate::array::EMPTY_REDUCE))),
        Definition::method("throwNotCallable", 1, |vm, args| args.get(0).to_callable(vm).map(Value::from)),
        Definition::method("convertToLength", 1, |vm, args| args.get(0).to_length(vm).map(Value::from)),
    ],
);

/// Where an ordinary array would do, this gives the caller's empty literal, which knows what kind its site ends in.
fn array_species_create(vm: &mut Vm, args: Args) -> Completion {
    let (original, length) = (args.get(0).to_object(vm)?, args.get(1).to_length(vm)?);
    match (species(vm, original)?, args.get(2).downcast::<Array>()) {
        (None, Some(literal)) => {
            let capacity = array_length(vm, length)?;
            literal.reserve(vm, capacity);
            Ok(literal.into())
        }
        (species, _) => Ok(ArrayLike::construct(vm, species, length)?.object.into()),
    }
}

fn get_method(vm: &mut Vm, args: Args) -> Completion {
    let key = args.get(1).to_property_key(vm)?;
    Ok(args.get(0).get_method(vm, key)?.map_or(Value::UNDEFINED, Value::from))
}
