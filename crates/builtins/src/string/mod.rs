//! `String`.

mod constructor;
mod html;
mod iterator;
mod pattern;
mod pieces;
mod search;
mod substitution;
mod unicode;

pub use constructor::CONSTRUCTOR;
pub use iterator::{ITERATOR_PROTOTYPE, StringIterator};
pub use pattern::split_limit;
pub use substitution::{Replacement, Site};
pub use unicode::{code_point_at, width};

use camshaft_runtime::*;

use crate::construction::{coercible_receiver, primitive_receiver};
use crate::definitions::shared_function;
use html::markup;
use pieces::Side;
use unicode::Case;

pub static PROTOTYPE: BuiltinObject = BuiltinObject::custom(
    Builtin::ObjectPrototype,
    |vm, prototype| StringWrapper::new(vm, prototype, vm.empty_string()).as_object(),
    &[
        Definition::builtin("constructor", Builtin::String),
        Definition::method("at", 1, pieces::at),
        Definition::intrinsic("charAt", 1, pieces::char_at, Intrinsic::StringCharAt),
        Definition::intrinsic("charCodeAt", 1, pieces::char_code_at, Intrinsic::StringCharCodeAt),
        Definition::intrinsic("codePointAt", 1, pieces::code_point_at, Intrinsic::StringCodePointAt),
        Definition::method("concat", 1, pieces::concat),
        Definition::method("endsWith", 1, search::ends_with),
        Definition::method("includes", 1, search::includes),
        Definition::method("indexOf", 1, search::index_of),
        Definition::method("isWellFormed", 0, unicode::is_well_formed),
        Definition::method("lastIndexOf", 1, search::last_index_of),
        Definition::method("localeCompare", 1, unicode::locale_compare),
        Definition::method("match", 1, pattern::match_),
        Definition::method("matchAll", 1, pattern::match_all),
        Definition::method("normalize", 0, unicode::normalize),
        Definition::method("padEnd", 1, |vm, args| pieces::pad(vm, args, Side::End)),
        Definition::method("padStart", 1, |vm, args| pieces::pad(vm, args, Side::Start)),
        Definition::method("repeat", 1, pieces::repeat),
        Definition::method("replace", 2, pattern::replace),
        Definition::method("replaceAll", 2, pattern::replace_all),
        Definition::method("search", 1, pattern::search),
        Definition::method("slice", 2, pieces::slice),
        Definition::method("split", 2, pattern::split),
        Definition::method("startsWith", 1, search::starts_with),
        Definition::method("substr", 2, pieces::substr),
        Definition::method("substring", 2, pieces::substring),
        Definition::method("toLocaleLowerCase", 0, |vm, args| unicode::convert_case(vm, args, Case::Lower)),
        Definition::method("toLocaleUpperCase", 0, |vm, args| unicode::convert_case(vm, args, Case::Upper)),
        Definition::method("toLowerCase", 0, |vm, args| unicode::convert_case(vm, args, Case::Lower)),
        Definition::method("toString", 0, value_of),
        Definition::method("toUpperCase", 0, |vm, args| unicode::convert_case(vm, args, Case::Upper)),
        Definition::method("toWellFormed", 0, unicode::to_well_formed),
        Definition::method("trim", 0, |vm, args| pieces::trim(vm, args, &[Side::Start, Side::End])),
        Definition::builtin("trimEnd", Builtin::StringTrimEnd),
        Definition::builtin("trimLeft", Builtin::StringTrimStart),
        Definition::builtin("trimRight", Builtin::StringTrimEnd),
        Definition::builtin("trimStart", Builtin::StringTrimStart),
        Definition::method("valueOf", 0, value_of),
        markup!("anchor", "a", "name"),
        markup!("big", "big"),
        markup!("blink", "blink"),
        markup!("bold", "b"),
        markup!("fixed", "tt"),
        markup!("fontcolor", "font", "color"),
        markup!("fontsize", "font", "size"),
        markup!("italics", "i"),
        markup!("link", "a", "href"),
        markup!("small", "small"),
        markup!("strike", "strike"),
        markup!("sub", "sub"),
        markup!("sup", "sup"),
        Definition::method("[Symbol.iterator]", 0, iterator::iterate).keyed_by(|names| names.symbol_iterator),
    ],
);

pub static TRIM_END: BuiltinObject = shared_function("trimEnd", 0, |vm, args| pieces::trim(vm, args, &[Side::End]));
pub static TRIM_START: BuiltinObject =
    shared_function("trimStart", 0, |vm, args| pieces::trim(vm, args, &[Side::Start]));

/// The receiver of a generic method, as a string.
#[inline]
fn this_string(vm: &mut Vm, args: Args) -> Completion<Gc<JsString>> {
    coercible_receiver(vm, args, "String")?.to_string(vm)
}

/// The value as a string, unless it is `undefined`.
#[inline]
pub fn optional_string(vm: &mut Vm, value: Value) -> Completion<Option<Gc<JsString>>> {
    (!value.is_undefined()).then(|| value.to_string(vm)).transpose()
}

/// <https://tc39.es/ecma262/#sec-string.prototype.valueof>
fn value_of(vm: &mut Vm, args: Args) -> Completion {
    primitive_receiver(vm, args, "String", Value::as_string).map(Value::from)
}
