//! `JSON`.

mod lexer;
mod parse;
mod prediction;
mod revive;
mod scan;
mod stringify;

pub use prediction::Predictions;

use camshaft_runtime::*;

use crate::definitions::to_string_tag;

pub static JSON: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::method("parse", 2, parse),
        Definition::method("stringify", 3, stringify::stringify),
        Definition::method("rawJSON", 1, raw_json),
        Definition::method("isRawJSON", 1, is_raw_json),
        to_string_tag("JSON"),
    ],
);

cell! {
    pub struct RawJson: RawJson extends Object {
        text: Gc<JsString>,
    }
}

/// An object that has `value` under the empty key, as a reviver or a replacer first sees it.
fn holder_of(vm: &mut Vm, value: Value) -> Gc<Object> {
    let holder = Object::new(vm);
    holder.put(vm, vm.names.empty, Property::data(value, Attributes::DEFAULT));
    holder
}

/// <https://tc39.es/ecma262/#sec-json.parse>
pub fn parse(vm: &mut Vm, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    match args.get(1).as_callable() {
        Some(reviver) => revive::parse_and_revive(vm, text, reviver),
        None => parse::parse(vm, text, None),
    }
}

/// <https://tc39.es/ecma262/#sec-json.rawjson>
fn raw_json(vm: &mut Vm, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    let chars = text.chars(vm);
    if chars.trim_start().trim_end().len() < chars.len() || parse::parse(vm, text, None)?.as_object().is_some() {
        return Err(vm.syntax_error("Invalid value for JSON.rawJSON"));
    }
    let object = Object::base(Shape::root(vm, None, CellType::RawJson, 0));
    let (raw, key) = (vm.allocate(RawJson { object, text }), vm.key("rawJSON"));
    raw.create_data_property(vm, key, text)?;
    raw.restrict(vm, Integrity::Frozen)?;
    Ok(raw.into())
}

/// <https://tc39.es/ecma262/#sec-json.israwjson>
fn is_raw_json(_: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).downcast::<RawJson>().is_some().into())
}
