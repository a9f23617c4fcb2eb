//! `RegExp`. Each operation has a fast path for a regular expression that is [plain](as_plain), which calls the matcher
//! directly, and a generic one that goes through `exec`, `flags` and `lastIndex`.

mod constructor;
mod exec;
mod iterator;
mod legacy;
mod operations;
mod text;

pub use constructor::{CONSTRUCTOR, create, is_regexp};
pub use exec::{capture, with_values};
pub use iterator::{ITERATOR_PROTOTYPE, RegExpStringIterator, match_all};
pub use legacy::LastMatch;
pub use operations::{match_, replace, search, split};

use camshaft_regexp::Flags;
use camshaft_runtime::*;

use crate::construction::receiver;
use crate::definitions::getter;
use crate::protector::Protector;

const OWNER: &str = "RegExp.prototype";

/// The property for each flag, in the order of their letters.
pub const FLAG_NAMES: [(&str, Flags); 8] = [
    ("hasIndices", Flags::HAS_INDICES),
    ("global", Flags::GLOBAL),
    ("ignoreCase", Flags::IGNORE_CASE),
    ("multiline", Flags::MULTILINE),
    ("dotAll", Flags::DOT_ALL),
    ("unicode", Flags::UNICODE),
    ("unicodeSets", Flags::UNICODE_SETS),
    ("sticky", Flags::STICKY),
];

/// A method that strings delegate to. It gets its receiver, the subject, and any second argument.
pub type Operation = fn(&mut Vm, Gc<Object>, Gc<JsString>, Value) -> Completion;

macro_rules! operation {
    ($name:literal, $length:literal, $operation:path) => {
        Definition::method($name, $length, |vm, args| {
            let (regexp, subject) = (receiver(vm, args, OWNER)?, args.get(0).to_string(vm)?);
            $operation(vm, regexp, subject, args.get(1))
        })
    };
}

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::RegExp),
        Definition::method("exec", 1, exec::exec),
        getter!("dotAll", |vm, args| has_flag(vm, args, Flags::DOT_ALL)),
        getter!("flags", flags),
        getter!("global", |vm, args| has_flag(vm, args, Flags::GLOBAL)),
        getter!("hasIndices", |vm, args| has_flag(vm, args, Flags::HAS_INDICES)),
        getter!("ignoreCase", |vm, args| has_flag(vm, args, Flags::IGNORE_CASE)),
        getter!("multiline", |vm, args| has_flag(vm, args, Flags::MULTILINE)),
        getter!("source", source),
        getter!("sticky", |vm, args| has_flag(vm, args, Flags::STICKY)),
        getter!("unicode", |vm, args| has_flag(vm, args, Flags::UNICODE)),
        getter!("unicodeSets", |vm, args| has_flag(vm, args, Flags::UNICODE_SETS)),
        Definition::method("compile", 2, constructor::compile),
        operation!("test", 1, exec::test),
        Definition::method("toString", 0, to_string),
        operation!("[Symbol.match]", 1, match_).keyed_by(|names| names.symbol_match),
        operation!("[Symbol.matchAll]", 1, match_all).keyed_by(|names| names.symbol_match_all),
        operation!("[Symbol.replace]", 2, replace).keyed_by(|names| names.symbol_replace),
        operation!("[Symbol.search]", 1, search).keyed_by(|names| names.symbol_search),
        operation!("[Symbol.split]", 2, split).keyed_by(|names| names.symbol_split),
    ],
);

/// The object as a regular expression, if nothing that matching reads from it can run JavaScript.
#[inline(always)]
pub fn as_plain(vm: &mut Vm, object: Gc<Object>) -> Option<Gc<RegExp>> {
    let regexp = object.downcast::<RegExp>()?;
    regexp.plain_last_index(vm)?;
    Protector::RegExp.holds(vm).then_some(regexp)
}

/// The receiver's program. `RegExp.prototype` is allowed, and has none.
fn this_program(vm: &mut Vm, args: Args) -> Completion<Option<Gc<RegExpProgram>>> {
    if args.this() == vm.builtin(Builtin::RegExpPrototype).into() {
        return Ok(None);
    }
    Ok(Some(receiver::<RegExp>(vm, args, OWNER)?.program.get()))
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
fn has_flag(vm: &mut Vm, args: Args, flag: Flags) -> Completion {
    Ok(this_program(vm, args)?.map_or(Value::UNDEFINED, |program| program.regexp.flags().contains(flag).into()))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
fn flags(vm: &mut Vm, args: Args) -> Completion {
    let object = receiver(vm, args, OWNER)?;
    let flags = match as_plain(vm, object) {
        Some(regexp) => regexp.program.get().regexp.flags(),
        None => FLAG_NAMES.iter().try_fold(Flags::NONE, |flags, &(name, flag)| {
            let key = vm.key(name);
            Ok(if object.get(vm, key)?.to_boolean() { flags | flag } else { flags })
        })?,
    };
    Ok(vm.intern_str(&flags.to_string()).into())
}

/// What an object's `flags` property says: the text, and those of its letters that are flags.
fn read_flags(vm: &mut Vm, object: Gc<Object>) -> Completion<(Gc<JsString>, Flags)> {
    let text = object.get(vm, vm.names.flags)?.to_string(vm)?;
    let flags =
        text.chars(vm).iter().filter_map(|letter| Flags::parse([letter])).fold(Flags::NONE, |all, flag| all | flag);
    Ok((text, flags))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
fn source(vm: &mut Vm, args: Args) -> Completion {
    let pattern = this_program(vm, args)?.map_or(vm.empty_string(), |program| program.source);
    Ok(text::as_literal(pattern.chars(vm)).finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let (object, mut text) = (receiver::<Object>(vm, args, OWNER)?, StringBuilder::new());
    for key in [vm.names.source, vm.names.flags] {
        let part = object.get(vm, key)?.to_string(vm)?;
        text.push_str("/");
        text.push_string(vm, part);
    }
    Ok(text.finish(vm)?.into())
}
