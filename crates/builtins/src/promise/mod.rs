//! `Promise`, and the methods that concern one promise.

mod combinators;

use camshaft_runtime::*;

use crate::construction::{derived_prototype, receiver, require_new, species_constructor};
use crate::definitions::{SPECIES, prototype, to_string_tag};
use crate::state::record_shape;
pub use combinators::Combination;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Promise", 1, construct),
    &[
        prototype(Builtin::PromisePrototype),
        Definition::method("all", 1, combinators::all),
        Definition::method("allSettled", 1, combinators::all_settled),
        Definition::method("any", 1, combinators::any),
        Definition::method("resolve", 1, resolve),
        Definition::method("withResolvers", 0, with_resolvers),
        Definition::method("race", 1, combinators::race),
        Definition::method("reject", 1, reject),
        Definition::method("try", 1, try_),
        SPECIES,
    ],
);

pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("constructor", Builtin::Promise),
        Definition::method("then", 2, then),
        Definition::method("catch", 1, catch),
        Definition::method("finally", 1, finally),
        to_string_tag("Promise"),
    ],
);

/// The promise for what `body` returns or throws.
pub fn promise_of(vm: &mut Vm, body: impl FnOnce(&mut Vm, Gc<Promise>) -> Completion<()>) -> Completion {
    let promise = Promise::new(vm);
    if let Err(reason) = vm.attempt(|vm| body(vm, promise))? {
        promise.complete(vm, Err(reason))?;
    }
    Ok(promise.into())
}

#[inline]
fn invoke_then(vm: &mut Vm, promise: Value, handlers: &[Value]) -> Completion {
    match Promise::as_plain(vm, promise) {
        Some(plain) => {
            let constructor = vm.builtin(Builtin::Promise);
            derive(vm, plain, constructor, [0, 1].map(|side| handlers.get(side).copied().unwrap_or(Value::UNDEFINED)))
        }
        None => promise.get(vm, vm.names.then)?.call(vm, promise, handlers),
    }
}

#[inline(always)]
fn derive(
    vm: &mut Vm,
    promise: Gc<Promise>,
    constructor: Gc<Object>,
    [on_fulfilled, on_rejected]: [Value; 2],
) -> Completion {
    let derived = Capability::new(vm, constructor.into())?;
    promise.then(vm, on_fulfilled, on_rejected, derived);
    Ok(derived.promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    let Some(executor) = args.get(0).as_callable() else {
        let shown = vm.describe(args.get(0));
        return Err(vm.type_error(format!("Promise resolver {shown} is not a function")));
    };
    let promise = match derived_prototype(vm, args, Builtin::PromisePrototype)? {
        Some(prototype) => Promise::with_prototype(vm, prototype),
        None => Promise::new(vm),
    };
    promise.run_executor(vm, executor, Value::UNDEFINED).map(|()| promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise.resolve>
fn resolve(vm: &mut Vm, args: Args) -> Completion {
    let constructor = receiver::<Object>(vm, args, "Promise")?;
    Promise::coerce(vm, constructor, args.get(0)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-promise.reject>
fn reject(vm: &mut Vm, args: Args) -> Completion {
    let capability = Capability::new(vm, args.this())?;
    capability.complete(vm, Err(args.get(0))).map(|()| capability.promise.into())
}

/// <https://tc39.es/ecma262/#sec-promise.try>
fn try_(vm: &mut Vm, args: Args) -> Completion {
    let capability = Capability::new(vm, args.this())?;
    let settlement = vm.attempt(|vm| args.get(0).call(vm, Value::UNDEFINED, args.from(1)))?;
    capability.complete(vm, settlement).map(|()| capability.promise.into())
}

fn record<const N: usize>(vm: &mut Vm, keys: [PropertyKey; N], values: [Value; N]) -> Value {
    let shape = record_shape(vm, keys.into_iter());
    let record = Object::with_shape(vm, shape);
    record.initialize_fields(vm, &values);
    record.into()
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &mut Vm, args: Args) -> Completion {
    let mut capability = Capability::new(vm, args.this())?;
    let [resolve, reject] = capability.functions(vm);
    Ok(record(
        vm,
        [vm.names.promise, vm.names.resolve, vm.names.reject],
        [capability.promise, resolve, reject].map(Value::from),
    ))
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &mut Vm, args: Args) -> Completion {
    let promise = receiver::<Promise>(vm, args, "Promise.prototype")?;
    let constructor = match Promise::as_plain(vm, args.this()) {
        Some(_) => vm.builtin(Builtin::Promise),
        None => species_constructor(vm, &promise, Builtin::Promise)?,
    };
    derive(vm, promise, constructor, [args.get(0), args.get(1)])
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.catch>
fn catch(vm: &mut Vm, args: Args) -> Completion {
    invoke_then(vm, args.this(), &[Value::UNDEFINED, args.get(0)])
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
fn finally(vm: &mut Vm, args: Args) -> Completion {
    /// Runs the callback, waits for what it gives, and then has `restore` pass the original result on.
    fn clean_up(vm: &mut Vm, args: Args, restore: &'static Native) -> Completion {
        let captured = args.captured::<Store>();
        let [callback, constructor] = [0, 1].map(|index| captured.get_cell::<Object>(index).expect("it was stored"));
        let result = callback.call(vm, Value::UNDEFINED, &[])?;
        let promise = Promise::coerce(vm, constructor, result)?;
        let restore = NativeFunction::new(vm, restore, Some(args.get(0)));
        invoke_then(vm, promise.into(), &[restore.into()])
    }
    static RETURN: Native = Native::new("", 0, |_, args| Ok(args.callee().data.unwrap_or(Value::UNDEFINED)));
    static THROW: Native = Native::new("", 0, |vm, args| Err(vm.throw(args.callee().data.unwrap_or(Value::UNDEFINED))));
    static HANDLERS: [Native; 2] = [
        Native::new("", 1, |vm, args| clean_up(vm, args, &RETURN)),
        Native::new("", 1, |vm, args| clean_up(vm, args, &THROW)),
    ];

    let promise = receiver::<Object>(vm, args, "Promise.prototype")?;
    let constructor = species_constructor(vm, &promise, Builtin::Promise)?;
    let mut handlers = [args.get(0); 2];
    if args.get(0).as_callable().is_some() {
        let captured = Store::from_values(vm, &[args.get(0), constructor.into()]);
        handlers = HANDLERS.each_ref().map(|native| NativeFunction::new(vm, native, Some(captured.into())).into());
    }
    invoke_then(vm, promise.into(), &handlers)
}
