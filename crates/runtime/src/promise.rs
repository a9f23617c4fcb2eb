//! Promises, and the reactions that wait for them.
//!
//! The resolving functions are made only where a program can see them, and the engine's own reactions are Rust
//! functions, so an `await` of a settled promise allocates nothing.

use camshaft_abi::cell::{CellType, Header};
use camshaft_heap::{Field, Gc, Trace, Tracer};

use crate::jobs::Job;
use crate::realm::ShapeKind;
use crate::{Args, Builtin, Completion, HeapCell, Native, NativeFunction, Object, Store, Value, Vm, cell, set, traced};

/// A promise's value, or the reason for its rejection.
pub type Settlement = Result<Value, Value>;

/// What the engine does when a promise settles. It gets back the value that it was registered with.
pub type Continuation = fn(&mut Vm, Value, Settlement) -> Completion<()>;

cell! {
    pub struct Promise: Promise extends Object {
        /// The result once it is settled, and until then the newest [`PendingReaction`] or `undefined`.
        contents: Field<Value>,
    }
}

cell! {
    pub(crate) struct PendingReaction: PendingReaction {
        header: Header,
        reaction: Reaction,
        next: Option<Gc<PendingReaction>>,
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Reaction {
    Then { on_fulfilled: Option<Gc<Object>>, on_rejected: Option<Gc<Object>>, derived: Capability },
    Continue(Continuation, Value),
}

impl Trace for Reaction {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Reaction::Then { on_fulfilled, on_rejected, derived } => {
                [on_fulfilled, on_rejected].trace(tracer);
                derived.trace(tracer);
            }
            Reaction::Continue(_, data) => data.trace(tracer),
        }
    }
}

impl Reaction {
    /// <https://tc39.es/ecma262/#sec-newpromisereactionjob>
    #[inline]
    pub(crate) fn run(self, vm: &mut Vm, mut settlement: Settlement) -> Completion<()> {
        match self {
            Reaction::Continue(continuation, data) => continuation(vm, data, settlement),
            Reaction::Then { on_fulfilled, on_rejected, derived } => {
                let (Ok(value) | Err(value)) = settlement;
                if let Some(handler) = if settlement.is_ok() { on_fulfilled } else { on_rejected } {
                    settlement = vm.attempt(|vm| handler.call(vm, Value::UNDEFINED, &[value]))?;
                }
                derived.complete(vm, settlement)
            }
        }
    }
}

impl Vm {
    /// Runs `body`, and gives what it throws as a value. A termination goes on.
    #[inline]
    pub fn attempt<T>(&mut self, body: impl FnOnce(&mut Vm) -> Completion<T>) -> Completion<Result<T, Value>> {
        body(self).map(Ok).or_else(|throw| self.receive(throw).map(Err))
    }

    /// Continues when `value` settles.
    ///
    /// <https://tc39.es/ecma262/#await>
    pub fn await_value(&mut self, value: Value, continuation: Continuation, data: Value) -> Completion<()> {
        if value.as_object().is_none() {
            self.jobs.enqueue(Job::React(Reaction::Continue(continuation, data), Ok(value)));
        } else {
            let constructor = self.builtin(Builtin::Promise);
            let promise = Promise::coerce(self, constructor, value)?.downcast::<Promise>();
            promise.expect("the intrinsic constructor gives a promise").when_settled(self, continuation, data);
        }
        Ok(())
    }
}

impl Promise {
    const FULFILLED: u8 = 1;
    const REJECTED: u8 = 2;
    const HANDLED: u8 = 4;

    #[inline]
    pub fn new(vm: &mut Vm) -> Gc<Promise> {
        let object = Object::base(vm.realm_shape(ShapeKind::Promise));
        vm.allocate(Promise { object, contents: Field::new(Value::UNDEFINED) })
    }

    pub fn with_prototype(vm: &mut Vm, prototype: Gc<Object>) -> Gc<Promise> {
        let object = Object::base_of::<Promise>(vm, prototype);
        vm.allocate(Promise { object, contents: Field::new(Value::UNDEFINED) })
    }

    /// A promise whose `then` is the built-in one, and would derive an intrinsic promise without running any code.
    #[inline]
    pub fn as_plain(vm: &mut Vm, value: Value) -> Option<Gc<Promise>> {
        value.downcast::<Promise>().filter(|promise| {
            promise.shape_id() == vm.realm_shape(ShapeKind::Promise).id()
                && vm.is_pristine(Builtin::PromisePrototype, vm.names.then)
                && vm.is_pristine(Builtin::PromisePrototype, vm.names.constructor)
                && vm.is_pristine(Builtin::Promise, vm.names.symbol_species)
        })
    }

    /// <https://tc39.es/ecma262/#sec-promise-resolve>
    pub fn coerce(vm: &mut Vm, constructor: Gc<Object>, value: Value) -> Completion<Gc<Object>> {
        if let Some(promise) = value.downcast::<Promise>()
            && promise.get(vm, vm.names.constructor)? == constructor.into()
        {
            return Ok(promise.as_object());
        }
        let capability = Capability::new(vm, constructor.into())?;
        capability.complete(vm, Ok(value))?;
        Ok(capability.promise)
    }

    /// `None` while it is pending.
    #[inline]
    pub fn settlement(&self) -> Option<Settlement> {
        let (flags, result) = (self.flags(), self.contents.get());
        flags.has(Self::FULFILLED).then_some(Ok(result)).or(flags.has(Self::REJECTED).then_some(Err(result)))
    }

    pub(crate) fn is_handled(&self) -> bool {
        self.flags().has(Self::HANDLED)
    }

    pub fn mark_handled(&self) {
        self.flags().set(Self::HANDLED);
    }

    /// Fulfills or rejects a pending promise.
    pub(crate) fn settle(&self, vm: &mut Vm, settlement: Settlement) {
        let newest_first = std::iter::successors(self.contents.get().downcast::<PendingReaction>(), |each| each.next);
        vm.jobs.enqueue_reversed(newest_first.map(|pending| Job::React(pending.reaction, settlement)));
        let (Ok(result) | Err(result)) = settlement;
        set!(vm, self.contents, result);
        self.flags().set(if settlement.is_ok() { Self::FULFILLED } else { Self::REJECTED });
        if settlement.is_err() && !self.is_handled() {
            vm.jobs.note_rejection(self.gc());
        }
    }

    /// Resolves or rejects a promise that has been neither. It fails only by termination.
    ///
    /// <https://tc39.es/ecma262/#sec-promise-resolve-functions>
    pub fn complete(&self, vm: &mut Vm, mut settlement: Settlement) -> Completion<()> {
        if let Some(thenable) = settlement.ok().filter(|value| value.as_object().is_some()) {
            let then = vm.attempt(|vm| {
                if thenable == self.as_value() {
                    return Err(vm.type_error("Chaining cycle detected for promise #<Promise>"));
                }
                Ok(thenable.get(vm, vm.names.then)?.as_callable())
            })?;
            if let Ok(Some(then)) = then {
                vm.jobs.enqueue(Job::Follow { promise: self.gc(), thenable, then });
                return Ok(());
            }
            settlement = then.map(|_| thenable);
        }
        self.settle(vm, settlement);
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob>
    pub(crate) fn follow(&self, vm: &mut Vm, thenable: Value, then: Gc<Object>) -> Completion<()> {
        match Promise::as_plain(vm, thenable) {
            Some(leader) if leader.get(vm, vm.names.then)? == then.into() => {
                let derived = Capability { promise: self.as_object(), functions: None };
                leader.react(vm, Reaction::Then { on_fulfilled: None, on_rejected: None, derived });
                Ok(())
            }
            _ => self.run_executor(vm, then, thenable),
        }
    }

    /// Calls a function with a new pair of resolving functions, and rejects with what it throws.
    pub fn run_executor(&self, vm: &mut Vm, executor: Gc<Object>, this: Value) -> Completion<()> {
        let [resolve, reject] = self.resolving_functions(vm);
        if let Err(reason) = vm.attempt(|vm| executor.call(vm, this, &[resolve.into(), reject.into()]))? {
            reject.call(vm, Value::UNDEFINED, &[reason])?;
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-createresolvingfunctions>
    fn resolving_functions(&self, vm: &mut Vm) -> [Gc<Object>; 2] {
        /// The two share a slot with the promise, which the first call empties.
        fn complete_once(vm: &mut Vm, args: Args, settlement: Settlement) -> Completion {
            let shared = args.captured::<Store>();
            if let Some(promise) = shared.get_cell::<Promise>(0) {
                shared.clear(0..1);
                promise.complete(vm, settlement)?;
            }
            Ok(Value::UNDEFINED)
        }
        static NATIVES: [Native; 2] = [
            Native::new("", 1, |vm, args| complete_once(vm, args, Ok(args.get(0)))),
            Native::new("", 1, |vm, args| complete_once(vm, args, Err(args.get(0)))),
        ];
        let shared = Store::from_values(vm, &[self.as_value()]);
        NATIVES.each_ref().map(|native| NativeFunction::new(vm, native, Some(shared.into())).as_object())
    }

    #[inline(always)]
    fn react(&self, vm: &mut Vm, reaction: Reaction) {
        self.mark_handled();
        if let Some(settlement) = self.settlement() {
            return vm.jobs.enqueue(Job::React(reaction, settlement));
        }
        let (header, next) = (Header::new(CellType::PendingReaction, 0, 0), self.contents.get().downcast());
        set!(vm, self.contents, vm.allocate(PendingReaction { header, reaction, next }).into());
    }

    /// <https://tc39.es/ecma262/#sec-performpromisethen>
    #[inline(always)]
    pub fn then(&self, vm: &mut Vm, on_fulfilled: Value, on_rejected: Value, derived: Capability) {
        let (on_fulfilled, on_rejected) = (on_fulfilled.as_callable(), on_rejected.as_callable());
        self.react(vm, Reaction::Then { on_fulfilled, on_rejected, derived });
    }

    pub fn when_settled(&self, vm: &mut Vm, continuation: Continuation, data: Value) {
        self.react(vm, Reaction::Continue(continuation, data));
    }
}

traced! {
    /// <https://tc39.es/ecma262/#sec-promisecapability-records>
    #[derive(Clone, Copy)]
    pub struct Capability {
        pub promise: Gc<Object>,
        /// An intrinsic promise has none until they are asked for.
        functions: Option<[Gc<Object>; 2]>,
    }
}

impl Capability {
    /// <https://tc39.es/ecma262/#sec-newpromisecapability>
    #[inline]
    pub fn new(vm: &mut Vm, constructor: Value) -> Completion<Capability> {
        if constructor == vm.builtin(Builtin::Promise).into() {
            return Ok(Capability { promise: Promise::new(vm).as_object(), functions: None });
        }
        Capability::construct(vm, constructor)
    }

    fn construct(vm: &mut Vm, constructor: Value) -> Completion<Capability> {
        static EXECUTOR: Native = Native::new("", 2, |vm, args| {
            let functions = args.captured::<Store>();
            if functions.iter(0..2).flatten().any(|function| !function.is_undefined()) {
                return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
            }
            (0..2).for_each(|index| functions.set(&mut vm.heap, index, args.get(index)));
            Ok(Value::UNDEFINED)
        });
        let Some(constructor) = constructor.as_object().filter(|object| object.is_constructor()) else {
            let shown = vm.describe_quoted(constructor);
            return Err(vm.type_error(format!("{shown} is not a constructor")));
        };
        let functions = Store::new(vm, 2);
        let executor = NativeFunction::new(vm, &EXECUTOR, Some(functions.into()));
        let promise = constructor.construct(vm, &[executor.into()], constructor)?;
        match [0, 1].map(|index| functions.get(index).and_then(Value::as_callable)) {
            [Some(resolve), Some(reject)] => Ok(Capability { promise, functions: Some([resolve, reject]) }),
            _ => Err(vm.type_error("Promise resolve or reject function is not callable")),
        }
    }

    fn intrinsic(self) -> Gc<Promise> {
        self.promise.downcast().expect("a capability without functions has an intrinsic promise")
    }

    /// `resolve` and `reject`.
    pub fn functions(&mut self, vm: &mut Vm) -> [Gc<Object>; 2] {
        let functions = self.functions.unwrap_or_else(|| self.intrinsic().resolving_functions(vm));
        *self.functions.insert(functions)
    }

    /// Unless [`Capability::functions`] has been called, this may be called only once.
    #[inline]
    pub fn complete(self, vm: &mut Vm, settlement: Settlement) -> Completion<()> {
        match (self.functions, settlement) {
            (None, _) => self.intrinsic().complete(vm, settlement),
            (Some([function, _]), Ok(value)) | (Some([_, function]), Err(value)) => {
                function.call(vm, Value::UNDEFINED, &[value]).map(drop)
            }
        }
    }
}
