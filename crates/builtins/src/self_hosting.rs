//! The free names of the built-ins that are written in JavaScript.

use camshaft_runtime::*;

use crate::array::ArrayLike;
use crate::construction::as_constructor;

pub static GLOBAL: BuiltinObject = BuiltinObject::ordinary(
    None,
    &[
        Definition::method("arraySpeciesCreate", 2, array_species_create),
        Definition::builtin("Array", Builtin::Array),
        Definition::computed("asyncIteratorSymbol", |vm| vm.names.symbol_async_iterator.to_value(vm)),
        Definition::self_hosted("collectAsync", include_str!("array/collect_async.js")),
        Definition::method("getMethod", 2, get_method),
        Definition::method("isConstructor", 1, |_, args| Ok(as_constructor(args.get(0)).is_some().into())),
        Definition::computed("iteratorSymbol", |vm| vm.names.symbol_iterator.to_value(vm)),
        Definition::self_hosted("lengthOfArrayLike", include_str!("array/callbacks/length_of_array_like.js")),
        Definition::method("parseJson", 1, crate::json::parse),
        Definition::method("throwEmptyReduce", 0, |vm, _| Err(vm.type_error(crate::array::EMPTY_REDUCE))),
        Definition::method("throwNotCallable", 1, |vm, args| args.get(0).to_callable(vm).map(Value::from)),
        Definition::method("toLength", 1, |vm, args| args.get(0).to_length(vm).map(Value::from)),
    ],
);

fn array_species_create(vm: &mut Vm, args: Args) -> Completion {
    let (original, length) = (args.get(0).to_object(vm)?, args.get(1).to_length(vm)?);
    Ok(ArrayLike::of_species(vm, original, length)?.object.into())
}

fn get_method(vm: &mut Vm, args: Args) -> Completion {
    let key = args.get(1).to_property_key(vm)?;
    Ok(args.get(0).get_method(vm, key)?.map_or(Value::UNDEFINED, Value::from))
}
