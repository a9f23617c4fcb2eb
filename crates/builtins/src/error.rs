//! `Error` and its kinds.

use camshaft_runtime::*;

use crate::construction::{instance_prototype, receiver};
use crate::definitions::{Class, prototype, shared_function};
use crate::iteration::Iterable;
use crate::stack_trace::{capture_stack_trace, prepared_stack};
use crate::string::optional_string;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Error", 1, |vm, args| construct(vm, args, Builtin::ErrorPrototype)),
    &[
        prototype(Builtin::ErrorPrototype),
        Definition::method("captureStackTrace", 2, capture_stack_trace),
        Definition::method("isError", 1, is_error),
        Definition::constant("stackTraceLimit", 10.0).with_attributes(Attributes::DEFAULT),
    ],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::Error),
        Definition::text("name", "Error"),
        Definition::text("message", ""),
        Definition::method("toString", 0, to_string),
    ],
);

macro_rules! error_class {
    ($name:literal, $constructor:ident, $prototype:ident, $length:literal, $construct:ident) => {
        Class {
            constructor: BuiltinObject::function(
                Builtin::Error,
                Native::constructor($name, $length, |vm, args| $construct(vm, args, Builtin::$prototype)),
                &[prototype(Builtin::$prototype)],
            ),
            prototype: BuiltinObject::ordinary(
                Some(Builtin::ErrorPrototype),
                &[
                    Definition::builtin("constructor", Builtin::$constructor),
                    Definition::text("name", $name),
                    Definition::text("message", ""),
                ],
            ),
        }
    };
}

pub static AGGREGATE: Class = error_class!("AggregateError", AggregateError, AggregateErrorPrototype, 2, aggregate);
pub static EVAL: Class = error_class!("EvalError", EvalError, EvalErrorPrototype, 1, construct);
pub static RANGE: Class = error_class!("RangeError", RangeError, RangeErrorPrototype, 1, construct);
pub static REFERENCE: Class = error_class!("ReferenceError", ReferenceError, ReferenceErrorPrototype, 1, construct);
pub static SUPPRESSED: Class =
    error_class!("SuppressedError", SuppressedError, SuppressedErrorPrototype, 3, suppressed);
pub static SYNTAX: Class = error_class!("SyntaxError", SyntaxError, SyntaxErrorPrototype, 1, construct);
pub static TYPE: Class = error_class!("TypeError", TypeError, TypeErrorPrototype, 1, construct);
pub static URI: Class = error_class!("URIError", UriError, UriErrorPrototype, 1, construct);

fn create(vm: &mut Vm, args: Args, default: Builtin, message: Value, options: Value) -> Completion<Gc<ErrorObject>> {
    let prototype = instance_prototype(vm, args, default)?;
    let message = optional_string(vm, message)?;
    // The constructors of a subclass are left out.
    let subclass = args.new_target().and_then(|target| target.downcast::<Function>());
    let calls = CallStack::capture(vm, subclass.filter(|function| function.literal().is_class_constructor()));
    let error = ErrorObject::with_calls(vm, prototype, message, calls);
    prepare_stack(vm, error)?;
    if let Some(options) = options.as_object()
        && options.has_property(vm, vm.names.cause)?
    {
        let cause = options.get(vm, vm.names.cause)?;
        error.put(vm, vm.names.cause, Property::data(cause, Attributes::HIDDEN));
    }
    Ok(error)
}

fn prepare_stack(vm: &mut Vm, error: Gc<ErrorObject>) -> Completion<()> {
    if let Some(stack) = prepared_stack(vm, error.as_object(), error.calls())? {
        error.set_stack(vm, stack);
    }
    Ok(())
}

/// What the runtime calls on an error that it made itself. Programs never see it.
pub static PREPARE_STACK: BuiltinObject = shared_function("", 0, |vm, args| {
    let error = receiver::<ErrorObject>(vm, args, "Error.prepareStackTrace")?;
    prepare_stack(vm, error).map(|()| Value::UNDEFINED)
});

fn put_hidden(vm: &mut Vm, error: &Object, name: &str, value: Value) {
    let key = vm.key(name);
    error.put(vm, key, Property::data(value, Attributes::HIDDEN));
}

/// <https://tc39.es/ecma262/#sec-error-message>
fn construct(vm: &mut Vm, args: Args, default: Builtin) -> Completion {
    create(vm, args, default, args.get(0), args.get(1)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn aggregate(vm: &mut Vm, args: Args, default: Builtin) -> Completion {
    let error = create(vm, args, default, args.get(1), args.get(2))?;
    let errors = Iterable::require(vm, args.get(0))?.to_list(vm)?;
    let errors = Array::from_values(vm, &errors);
    put_hidden(vm, &error, "errors", errors.into());
    Ok(error.into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-suppressederror>
fn suppressed(vm: &mut Vm, args: Args, default: Builtin) -> Completion {
    let error = create(vm, args, default, args.get(2), Value::UNDEFINED)?;
    put_hidden(vm, &error, "error", args.get(0));
    put_hidden(vm, &error, "suppressed", args.get(1));
    Ok(error.into())
}

/// <https://tc39.es/ecma262/#sec-error.iserror>
fn is_error(_: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).downcast::<ErrorObject>().is_some().into())
}

/// <https://tc39.es/ecma262/#sec-error.prototype.tostring>
fn to_string(vm: &mut Vm, args: Args) -> Completion {
    let error = receiver::<Object>(vm, args, "Error.prototype")?;
    let name = error.get(vm, vm.names.name)?;
    let mut text = optional_string(vm, name)?.unwrap_or_else(|| vm.literal("Error"));
    let message = error.get(vm, vm.names.message)?;
    let message = optional_string(vm, message)?.unwrap_or(vm.empty_string());
    if !text.is_empty() && !message.is_empty() {
        let colon = vm.literal(": ");
        text = text.concat(vm, colon)?;
    }
    Ok(text.concat(vm, message)?.into())
}
