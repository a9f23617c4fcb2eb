//! `Symbol`, and the registry of `Symbol.for`.

use camshaft_runtime::*;

use crate::construction::primitive_receiver;
use crate::definitions::{getter, prototype, to_primitive, to_string_tag};
use crate::state::State;

macro_rules! well_known {
    ($name:literal, $field:ident) => {
        Definition::computed($name, |vm| vm.names.$field.to_value(vm)).with_attributes(Attributes::NONE)
    };
}

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Symbol", 0, construct),
    &[
        prototype(Builtin::SymbolPrototype),
        Definition::method("for", 1, for_key),
        Definition::method("keyFor", 1, key_for),
        well_known!("asyncDispose", symbol_async_dispose),
        well_known!("asyncIterator", symbol_async_iterator),
        well_known!("dispose", symbol_dispose),
        well_known!("hasInstance", symbol_has_instance),
        well_known!("isConcatSpreadable", symbol_is_concat_spreadable),
        well_known!("iterator", symbol_iterator),
        well_known!("match", symbol_match),
        well_known!("matchAll", symbol_match_all),
        well_known!("replace", symbol_replace),
        well_known!("search", symbol_search),
        well_known!("species", symbol_species),
        well_known!("split", symbol_split),
        well_known!("toPrimitive", symbol_to_primitive),
        well_known!("toStringTag", symbol_to_string_tag),
        well_known!("unscopables", symbol_unscopables),
    ],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::Symbol),
        Definition::method("toString", 0, to_string),
        Definition::method("valueOf", 0, value_of),
        getter!("description", description),
        to_string_tag("Symbol"),
        to_primitive(value_of),
    ],
);

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    if args.new_target().is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = crate::string::optional_string(vm, args.get(0))?;
    Ok(Symbol::new(vm, description).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn for_key(vm: &mut Vm, args: Args) -> Completion {
    let key = args.get(0).to_string(vm)?.to_atom(vm);
    if let Some(&symbol) = vm.state::<State>().symbol_registry.get(&key) {
        return Ok(symbol.into());
    }
    let symbol = Symbol::new(vm, Some(key));
    vm.heap.tenure(symbol);
    vm.state::<State>().symbol_registry.insert(key, symbol);
    Ok(symbol.into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &mut Vm, args: Args) -> Completion {
    let Some(symbol) = args.get(0).downcast::<Symbol>() else {
        let shown = vm.describe(args.get(0));
        return Err(vm.type_error(format!("{shown} is not a symbol")));
    };
    Ok(registry_key(vm, symbol).map_or(Value::UNDEFINED, Value::from))
}

/// <https://tc39.es/ecma262/#sec-keyforsymbol>
pub fn registry_key(vm: &mut Vm, symbol: Gc<Symbol>) -> Option<Gc<JsString>> {
    symbol.description.filter(|key| vm.state::<State>().symbol_registry.get(key) == Some(&symbol))
}

fn this_symbol(vm: &mut Vm, args: Args) -> Completion<Gc<Symbol>> {
    primitive_receiver(vm, args, "Symbol", Value::downcast)
}

/// <https://tc39.es/ecma262/#sec-symboldescriptivestring>
pub fn descriptive_string(vm: &mut Vm, symbol: Gc<Symbol>) -> Completion {
    let mut text = StringBuilder::new();
    text.push_str("Symbol(");
    symbol.description.inspect(|&description| text.push_string(vm, description));
    text.push_str(")");
    Ok(text.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let symbol = this_symbol(vm, args)?;
    descriptive_string(vm, symbol)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> Completion {
    this_symbol(vm, args).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.description>
fn description(vm: &mut Vm, args: Args) -> Completion {
    Ok(this_symbol(vm, args)?.description.map_or(Value::UNDEFINED, Value::from))
}
