//! `Error.captureStackTrace`, and the call sites that `Error.prepareStackTrace` is given.
//!
//! <https://v8.dev/docs/stack-trace-api>

use std::sync::Arc;

use camshaft_runtime::*;

use crate::construction::receiver;
use crate::state::State;

cell! {
    pub struct CallSite: CallSite extends Object {
        frame: Arc<StackFrame>,
    }
}

macro_rules! query {
    ($name:literal, |$vm:ident, $frame:ident| $answer:expr) => {
        Definition::method($name, 0, |$vm, args| {
            let $frame = &receiver::<CallSite>($vm, args, "CallSite.prototype")?.frame;
            Ok($answer.into())
        })
    };
    ($name:literal, $answer:expr) => {
        Definition::method($name, 0, |_, _| Ok($answer))
    };
}

/// A site knows its function's name and its position, but neither its receiver nor its callee.
pub static CALL_SITE_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        query!("getColumnNumber", |vm, frame| frame.location.line_and_column().1),
        query!("getEvalOrigin", Value::UNDEFINED),
        query!("getFileName", |vm, frame| text_or_null(vm, &frame.location.source.name)),
        query!("getFunction", Value::UNDEFINED),
        query!("getFunctionName", |vm, frame| text_or_null(vm, &frame.function)),
        query!("getLineNumber", |vm, frame| frame.location.line_and_column().0),
        query!("getMethodName", Value::NULL),
        query!("getPromiseIndex", Value::NULL),
        query!("getScriptNameOrSourceURL", |vm, frame| text_or_null(vm, &frame.location.source.name)),
        query!("getThis", Value::UNDEFINED),
        query!("getTypeName", Value::NULL),
        query!("isAsync", Value::FALSE),
        query!("isConstructor", |vm, frame| frame.is_construct),
        query!("isEval", Value::FALSE),
        query!("isNative", Value::FALSE),
        query!("isPromiseAll", Value::FALSE),
        query!("isToplevel", |vm, frame| !frame.is_construct),
        query!("toString", |vm, frame| text_or_null(vm, &frame.to_string()["at ".len()..])),
    ],
);

fn text_or_null(vm: &mut Vm, text: &str) -> Value {
    if text.is_empty() { Value::NULL } else { JsString::from_str(vm, text).into() }
}

/// What `Error.prepareStackTrace` makes of these calls, if a program has defined it.
pub fn prepared_stack(vm: &mut Vm, error: Gc<Object>, calls: Option<CallStack>) -> Completion<Option<Value>> {
    let Some(calls) = calls.filter(|_| !vm.state::<State>().is_preparing_stack) else { return Ok(None) };
    let constructor = vm.builtin(Builtin::Error);
    let Some(prepare) = constructor.get(vm, vm.names.prepare_stack_trace)?.as_callable() else { return Ok(None) };
    let (sites, prototype) = (Array::new(vm), vm.builtin(Builtin::CallSitePrototype));
    for frame in calls.frames() {
        let object = Object::base_of::<CallSite>(vm, prototype);
        let site = vm.allocate(CallSite { object, frame: Arc::new(frame) });
        sites.push(vm, site);
    }
    vm.state::<State>().is_preparing_stack = true;
    let stack = prepare.call(vm, constructor.into(), &[error.into(), sites.into()]);
    vm.state::<State>().is_preparing_stack = false;
    stack.map(Some)
}

/// <https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions>
pub fn capture_stack_trace(vm: &mut Vm, args: Args) -> Completion {
    let Some(object) = args.get(0).as_object() else {
        let shown = vm.describe(args.get(0));
        return Err(vm.type_error(format!("Invalid argument {shown}")));
    };
    let calls = CallStack::capture(vm, args.get(1).downcast());
    let prepared = prepared_stack(vm, object, calls)?;
    if let Some(error) = object.downcast::<ErrorObject>() {
        let property = ErrorObject::stack_property(vm);
        error.define_or_throw(vm, vm.names.stack, property)?;
        error.set_calls(vm, calls);
        prepared.inspect(|&stack| error.set_stack(vm, stack));
    } else {
        let stack = prepared.or_else(|| Some(calls?.format(vm, object).into())).unwrap_or(Value::UNDEFINED);
        object.define_or_throw(vm, vm.names.stack, Property::data(stack, Attributes::HIDDEN))?;
    }
    Ok(Value::UNDEFINED)
}
