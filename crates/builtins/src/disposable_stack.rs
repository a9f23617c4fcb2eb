//! `DisposableStack` and `AsyncDisposableStack`.
//!
//! <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack-objects>

use camshaft_runtime::*;

use crate::construction::{incompatible_receiver, instance_prototype, require_new};
use crate::definitions::{Class, getter, prototype, shared_function, to_string_tag};
use crate::promise::promise_of;

macro_rules! stack_class {
    ($name:ident, $prototype:ident, $disposal:ident, $dispose:literal, $function:ident, $symbol:ident) => {
        Class {
            constructor: BuiltinObject::function(
                Builtin::FunctionPrototype,
                Native::constructor(stringify!($name), 0, |vm, args| construct(vm, args, Disposal::$disposal)),
                &[prototype(Builtin::$prototype)],
            ),
            prototype: BuiltinObject::ordinary(
                Some(Builtin::ObjectPrototype),
                &[
                    Definition::builtin("constructor", Builtin::$name),
                    Definition::method("adopt", 2, |vm, args| adopt(vm, args, Disposal::$disposal)),
                    Definition::method("defer", 1, |vm, args| defer(vm, args, Disposal::$disposal)),
                    Definition::builtin($dispose, Builtin::$function),
                    getter!("disposed", |vm, args| Ok(this_stack(vm, args, Disposal::$disposal)?.is_disposed().into())),
                    Definition::method("move", 0, |vm, args| move_(vm, args, Disposal::$disposal)),
                    Definition::method("use", 1, |vm, args| use_(vm, args, Disposal::$disposal)),
                    Definition::builtin("", Builtin::$function).keyed_by(|names| names.$symbol),
                    to_string_tag(stringify!($name)),
                ],
            ),
        }
    };
}

pub static SYNC: Class =
    stack_class!(DisposableStack, DisposableStackPrototype, Sync, "dispose", DisposableStackDispose, symbol_dispose);
pub static ASYNC: Class = stack_class!(
    AsyncDisposableStack,
    AsyncDisposableStackPrototype,
    Async,
    "disposeAsync",
    AsyncDisposableStackDispose,
    symbol_async_dispose
);

pub static DISPOSE: BuiltinObject = shared_function("dispose", 0, dispose);
pub static DISPOSE_ASYNC: BuiltinObject = shared_function("disposeAsync", 0, dispose_async);

fn prototype_for(disposal: Disposal) -> (Builtin, &'static str) {
    match disposal {
        Disposal::Sync => (Builtin::DisposableStackPrototype, "DisposableStack.prototype"),
        Disposal::Async => (Builtin::AsyncDisposableStackPrototype, "AsyncDisposableStack.prototype"),
    }
}

fn this_stack(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion<Gc<ResourceStack>> {
    let stack = args.this().downcast::<ResourceStack>().filter(|stack| stack.disposal() == disposal);
    stack.ok_or_else(|| incompatible_receiver(vm, args, prototype_for(disposal).1))
}

fn open_stack(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion<Gc<ResourceStack>> {
    let stack = this_stack(vm, args, disposal)?;
    if stack.is_disposed() {
        let (owner, name) = (prototype_for(disposal).1, args.callee().native.name);
        return Err(vm.reference_error(format!("Cannot call {owner}.{name} on a stack that is already disposed")));
    }
    Ok(stack)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack>
fn construct(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion {
    require_new(vm, args)?;
    let prototype = instance_prototype(vm, args, prototype_for(disposal).0)?;
    Ok(ResourceStack::new(vm, prototype, disposal).into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.adopt>
fn adopt(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion {
    let (stack, callback) = (open_stack(vm, args, disposal)?, args.get(1).to_callable(vm)?);
    stack.add_callback(vm, callback, Some(args.get(0)));
    Ok(args.get(0))
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.defer>
fn defer(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion {
    let (stack, callback) = (open_stack(vm, args, disposal)?, args.get(0).to_callable(vm)?);
    stack.add_callback(vm, callback, None);
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.move>
fn move_(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion {
    let (stack, prototype) = (open_stack(vm, args, disposal)?, vm.builtin(prototype_for(disposal).0));
    let moved = ResourceStack::new(vm, prototype, disposal);
    stack.move_to(vm, moved);
    Ok(moved.into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.use>
fn use_(vm: &mut Vm, args: Args, disposal: Disposal) -> Completion {
    open_stack(vm, args, disposal)?.add(vm, args.get(0), disposal).map(|()| args.get(0))
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.dispose>
fn dispose(vm: &mut Vm, args: Args) -> Completion {
    let stack = this_stack(vm, args, Disposal::Sync)?;
    if !stack.is_disposed() {
        stack.dispose(vm)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-asyncdisposablestack.prototype.disposeAsync>
fn dispose_async(vm: &mut Vm, args: Args) -> Completion {
    promise_of(vm, |vm, promise| {
        let stack = this_stack(vm, args, Disposal::Async)?;
        if stack.is_disposed() {
            return promise.complete(vm, Ok(Value::UNDEFINED));
        }
        let pair = Store::from_values(vm, &[stack.into(), promise.into()]);
        continue_disposal(vm, pair.into(), Ok(Value::UNDEFINED))
    })
}

/// `pair` holds the stack and the promise for its disposal.
fn continue_disposal(vm: &mut Vm, pair: Value, awaited: Settlement) -> Completion<()> {
    let parts =
        pair.downcast::<Store>().and_then(|pair| pair.get_cell::<ResourceStack>(0).zip(pair.get_cell::<Promise>(1)));
    let (stack, promise) = parts.expect("the continuation has its pair");
    let mut failure = awaited.err();
    loop {
        if let Some(error) = failure {
            stack.record_error(vm, error);
        }
        match vm.attempt(|vm| stack.dispose(vm))? {
            Ok(Some(pending)) => failure = vm.attempt(|vm| vm.await_value(pending, continue_disposal, pair))?.err(),
            outcome => return promise.complete(vm, outcome.map(|_| Value::UNDEFINED)),
        }
        if failure.is_none() {
            return Ok(());
        }
    }
}
