//! The entries that recur in the tables of many built-in objects.

use camshaft_runtime::*;

/// A constructor and its `prototype`.
pub struct Class {
    pub constructor: BuiltinObject,
    pub prototype: BuiltinObject,
}

/// An accessor property with no setter.
macro_rules! getter {
    ($name:literal, $function:expr) => {
        Definition::accessor($name, Some(Native::new(concat!("get ", $name), 0, $function)), None)
    };
}
pub(crate) use getter;

/// A constructor's `prototype`.
pub const fn prototype(builtin: Builtin) -> Definition {
    Definition::builtin("prototype", builtin).with_attributes(Attributes::NONE)
}

pub const fn to_string_tag(tag: &'static str) -> Definition {
    Definition::text("", tag).keyed_by(|names| names.symbol_to_string_tag).with_attributes(Attributes::CONFIGURABLE)
}

pub const fn to_primitive(function: NativeFn) -> Definition {
    Definition::method("[Symbol.toPrimitive]", 1, function)
        .keyed_by(|names| names.symbol_to_primitive)
        .with_attributes(Attributes::CONFIGURABLE)
}

pub fn own_receiver(_: &mut Vm, args: Args) -> Completion {
    Ok(args.this())
}

pub const SPECIES: Definition = getter!("[Symbol.species]", own_receiver).keyed_by(|names| names.symbol_species);

/// A function with no properties of its own, for one that several properties share.
pub const fn shared_function(name: &'static str, length: u8, function: NativeFn) -> BuiltinObject {
    BuiltinObject::function(Builtin::FunctionPrototype, Native::new(name, length, function), &[])
}
