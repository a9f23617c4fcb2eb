//! The `RegExp` constructor, and the other ways to give a regular expression its pattern.

use camshaft_runtime::*;

use super::legacy::{self, Part, legacy_getter};
use crate::construction::{derived_prototype, receiver};
use crate::definitions::{SPECIES, prototype};
use crate::string::optional_string;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("RegExp", 2, construct),
    &[
        prototype(Builtin::RegExpPrototype),
        Definition::method("escape", 1, super::text::escape),
        legacy::input_accessor("input"),
        legacy::input_accessor("$_"),
        legacy_getter!("lastMatch", Part::Capture(0)),
        legacy_getter!("$&", Part::Capture(0)),
        legacy_getter!("lastParen", Part::LastCapture),
        legacy_getter!("$+", Part::LastCapture),
        legacy_getter!("leftContext", Part::Before),
        legacy_getter!("$`", Part::Before),
        legacy_getter!("rightContext", Part::After),
        legacy_getter!("$'", Part::After),
        legacy_getter!("$1", Part::Capture(1)),
        legacy_getter!("$2", Part::Capture(2)),
        legacy_getter!("$3", Part::Capture(3)),
        legacy_getter!("$4", Part::Capture(4)),
        legacy_getter!("$5", Part::Capture(5)),
        legacy_getter!("$6", Part::Capture(6)),
        legacy_getter!("$7", Part::Capture(7)),
        legacy_getter!("$8", Part::Capture(8)),
        legacy_getter!("$9", Part::Capture(9)),
        SPECIES,
    ],
);

/// <https://tc39.es/ecma262/#sec-isregexp>
pub fn is_regexp(vm: &mut Vm, value: Value) -> Completion<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = object.get(vm, vm.names.symbol_match)?;
    Ok(if matcher.is_undefined() { object.cell_type() == CellType::RegExp } else { matcher.to_boolean() })
}

/// <https://tc39.es/ecma262/#sec-regexpinitialize>
fn to_program(vm: &mut Vm, pattern: Value, flags: Value) -> Completion<Gc<RegExpProgram>> {
    let pattern = optional_string(vm, pattern)?.unwrap_or(vm.empty_string());
    let flags = optional_string(vm, flags)?.unwrap_or(vm.empty_string());
    let (pattern, flags) = (pattern.chars(vm), flags.chars(vm));
    RegExpProgram::new(vm, pattern, flags)
}

/// <https://tc39.es/ecma262/#sec-regexpcreate>
pub fn create(vm: &mut Vm, pattern: Value, flags: &[u8]) -> Completion<Gc<RegExp>> {
    let flags = vm.intern(Chars::Latin1(flags));
    let program = to_program(vm, pattern, flags.into())?;
    Ok(RegExp::new(vm, program, None))
}

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    let (mut pattern, mut flags) = (args.get(0), args.get(1));
    let is_regexp = is_regexp(vm, pattern)?;
    let may_be_reused = is_regexp && flags.is_undefined() && args.new_target().is_none();
    if may_be_reused && pattern.get(vm, vm.names.constructor)? == args.callee().into() {
        return Ok(pattern);
    }
    let original = pattern.downcast::<RegExp>().map(|regexp| regexp.program.get());
    if let Some(original) = original {
        pattern = original.source.into();
    } else if is_regexp {
        pattern = args.get(0).get(vm, vm.names.source)?;
        if flags.is_undefined() {
            flags = args.get(0).get(vm, vm.names.flags)?;
        }
    }
    let prototype = derived_prototype(vm, args, Builtin::RegExpPrototype)?;
    let program = original.filter(|_| flags.is_undefined()).map_or_else(|| to_program(vm, pattern, flags), Ok)?;
    Ok(RegExp::new(vm, program, prototype).into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
pub fn compile(vm: &mut Vm, args: Args) -> Completion {
    let regexp = receiver::<RegExp>(vm, args, super::OWNER)?;
    let program = match args.get(0).downcast::<RegExp>() {
        Some(original) if args.get(1).is_undefined() => original.program.get(),
        Some(_) => return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another")),
        None => to_program(vm, args.get(0), args.get(1))?,
    };
    set!(vm, regexp.program, program);
    regexp.set_last_index(vm, 0)?;
    Ok(regexp.into())
}
