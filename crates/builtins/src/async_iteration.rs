//! What async iterators inherit, and the wrapper that makes one of an ordinary iterator.

use camshaft_runtime::*;

use crate::construction::receiver;
use crate::promise::promise_of;

/// <https://tc39.es/ecma262/#sec-asynciteratorprototype>
pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::method("[Symbol.asyncIterator]", 0, |_, args| Ok(args.this()))
            .keyed_by(|names| names.symbol_async_iterator),
        Definition::method("[Symbol.asyncDispose]", 0, dispose).keyed_by(|names| names.symbol_async_dispose),
    ],
);

/// <https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%-object>
pub static FROM_SYNC_PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::AsyncIteratorPrototype),
    &[
        Definition::method("next", 1, |vm, args| forward(vm, args, ResumeMode::Next)),
        Definition::method("return", 1, |vm, args| forward(vm, args, ResumeMode::Return)),
        Definition::method("throw", 1, |vm, args| forward(vm, args, ResumeMode::Throw)),
    ],
);

/// <https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose>
fn dispose(vm: &mut Vm, args: Args) -> Completion {
    promise_of(vm, |vm, promise| {
        let Some(method) = args.this().get_method(vm, vm.names.return_)? else {
            return promise.complete(vm, Ok(Value::UNDEFINED));
        };
        let result = method.call(vm, args.this(), &[])?;
        let finish: Continuation = |vm, promise, settlement| {
            let promise = promise.downcast::<Promise>().expect("the continuation has its promise");
            promise.complete(vm, settlement.map(|_| Value::UNDEFINED))
        };
        vm.await_value(result, finish, promise.into())
    })
}

/// Calls the wrapped iterator's method, and awaits the value in its result.
///
/// <https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation>
fn forward(vm: &mut Vm, args: Args, mode: ResumeMode) -> Completion {
    let wrapper = receiver::<AsyncFromSyncIterator>(vm, args, "[Async-from-Sync Iterator].prototype")?;
    let (inner, iterator) = (wrapper.inner, wrapper.inner.iterator.as_value());
    promise_of(vm, |vm, promise| {
        let method = match mode {
            ResumeMode::Next => Some(inner.next.to_callable(vm)?),
            ResumeMode::Return => iterator.get_method(vm, vm.names.return_)?,
            ResumeMode::Throw => iterator.get_method(vm, vm.names.throw)?,
        };
        let Some(method) = method else {
            if mode == ResumeMode::Throw {
                inner.close(vm)?;
                return Err(vm.type_error("The iterator does not provide a 'throw' method"));
            }
            let result = create_iterator_result(vm, args.get(0), true);
            return promise.complete(vm, Ok(result));
        };
        let result = method.call(vm, iterator, &args[..args.len().min(1)])?;
        let result = require_iterator_result(vm, result)?;
        let done = result.get(vm, vm.names.done)?.to_boolean();
        let value = result.get(vm, vm.names.value)?;
        let closes = !done && mode != ResumeMode::Return;
        let to_close = if closes { wrapper.into() } else { Value::UNDEFINED };
        let pending = Store::from_values(vm, &[promise.into(), done.into(), to_close]);
        vm.await_value(value, unwrap, pending.into())
            .map_err(|throw| if closes { inner.abandon(vm, throw) } else { throw })
    })
}

/// `pending` holds the promise, `done`, and the wrapper if a rejection is to close its iterator.
fn unwrap(vm: &mut Vm, pending: Value, settlement: Settlement) -> Completion<()> {
    let pending = pending.downcast::<Store>().expect("the continuation has its store");
    if let (Err(_), Some(wrapper)) = (settlement, pending.get_cell::<AsyncFromSyncIterator>(2)) {
        _ = vm.attempt(|vm| wrapper.inner.close(vm))?;
    }
    let result = settlement.map(|value| create_iterator_result(vm, value, pending.get(1) == Some(Value::TRUE)));
    pending.get_cell::<Promise>(0).expect("the store has the promise").complete(vm, result)
}
