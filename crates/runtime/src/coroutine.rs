//! The suspended calls of generators, async functions and async generators, and how each is resumed.
//!
//! The protocol with the bytecode is described at [`Opcode::SaveRegisters`](camshaft_bytecode::Opcode::SaveRegisters).

use std::cell::Cell;

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::layout::coroutine as layout;
use camshaft_bytecode::ResumeMode;
use camshaft_heap::{Field, Gc};

use crate::cell::assert_layout;
use crate::{
    Builtin, Completion, Function, Object, Promise, Settlement, Store, Value, Vm, cell, create_iterator_result, set,
};

cell! {
    pub struct Coroutine: Coroutine extends Object {
        function: Gc<Function>,
        registers: Gc<Store>,
        /// Where it is suspended, or else `RUNNING` or `FINISHED`.
        state: Cell<u32>,
        /// An async function's.
        promise: Option<Gc<Promise>>,
        /// The ends of an async generator's queue.
        first_request: Field<Option<Gc<Request>>>,
        last_request: Field<Option<Gc<Request>>>,
    }
}

cell! {
    /// A call of a method of an async generator. The header's word is its [`ResumeMode`].
    pub(crate) struct Request: AsyncGeneratorRequest {
        header: Header,
        value: Value,
        promise: Gc<Promise>,
        next: Field<Option<Gc<Request>>>,
    }
}

assert_layout!(Coroutine { function == layout::FUNCTION, registers == layout::REGISTERS, state == layout::STATE });

impl Request {
    fn mode(&self) -> ResumeMode {
        [ResumeMode::Next, ResumeMode::Throw, ResumeMode::Return][self.header.word.get() as usize]
    }
}

fn resumption(settlement: Settlement) -> (ResumeMode, Value) {
    settlement.map_or_else(|reason| (ResumeMode::Throw, reason), |value| (ResumeMode::Next, value))
}

impl Coroutine {
    /// Where a generator is before the first call of `next`.
    const UNSTARTED: u32 = 0;
    const RUNNING: u32 = layout::RUNNING;
    const FINISHED: u32 = layout::FINISHED;

    /// An async generator is suspended at an `await`, rather than at a `yield`.
    const AWAITING: u8 = 1;
    /// An async generator is working through its queue.
    const BUSY: u8 = 2;

    pub(crate) fn new(vm: &mut Vm, function: Gc<Function>) -> Completion<Gc<Coroutine>> {
        let literal = function.literal();
        let prototype = match (literal.is_generator, literal.is_async) {
            (true, false) => function.prototype_for_instances(vm, Builtin::GeneratorPrototype)?,
            (true, true) => function.prototype_for_instances(vm, Builtin::AsyncGeneratorPrototype)?,
            (false, _) => vm.builtin(Builtin::ObjectPrototype),
        };
        let promise = (!literal.is_generator).then(|| Promise::new(vm));
        let registers = Store::new(vm, function.code.bytecode().local_count as usize);
        let (object, state) = (Object::base_of::<Coroutine>(vm, prototype), Cell::new(Self::RUNNING));
        let (first_request, last_request) = (Field::new(None), Field::new(None));
        let coroutine =
            vm.allocate(Coroutine { object, function, registers, state, promise, first_request, last_request });
        coroutine.flags().set(if literal.is_async { layout::ASYNC } else { 0 });
        Ok(coroutine)
    }

    fn of(data: Value) -> Gc<Coroutine> {
        data.downcast().expect("the continuation was registered with its coroutine")
    }

    pub fn is_async(&self) -> bool {
        self.flags().has(layout::ASYNC)
    }

    #[inline]
    pub(crate) fn save(&self, vm: &mut Vm, state: u32, values: impl Iterator<Item = Option<Value>>) {
        self.state.set(state);
        values.enumerate().for_each(|(index, value)| self.registers.set(&mut vm.heap, index, value));
    }

    #[inline]
    pub(crate) fn saved(&self, count: u32) -> impl Iterator<Item = Option<Value>> {
        self.registers.iter(0..count as usize)
    }

    fn finish(&self) {
        self.state.set(Self::FINISHED);
        self.registers.clear(0..self.registers.capacity());
    }

    /// Runs until the next suspension or the end.
    #[inline]
    pub(crate) fn resume(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> Completion {
        let arguments = [self.state.replace(Self::RUNNING).into(), (mode as i32).into(), value];
        let result = vm.call_with_new_target(self.function.as_object(), Value::UNDEFINED, &arguments, self.as_object());
        if self.state.get() == Self::RUNNING {
            self.finish();
        }
        result
    }

    /// Whether a generator has no code to run for this mode. One that has not started is ended by any but `Next`.
    fn is_over_for(&self, mode: ResumeMode) -> bool {
        if self.state.get() == Self::UNSTARTED && mode != ResumeMode::Next {
            self.finish();
        }
        self.state.get() == Self::FINISHED
    }

    /// <https://tc39.es/ecma262/#sec-generatorresume>
    #[inline]
    pub fn resume_generator(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> Completion {
        let result = match mode {
            _ if self.state.get() == Self::RUNNING => return Err(vm.type_error("Generator is already running")),
            _ if !self.is_over_for(mode) => self.resume(vm, mode, value)?,
            ResumeMode::Next => Value::UNDEFINED,
            ResumeMode::Return => value,
            ResumeMode::Throw => return Err(vm.throw(value)),
        };
        Ok(if self.state.get() == Self::FINISHED { create_iterator_result(vm, result, true) } else { result })
    }

    /// Finishes a generator whose function has ended with this outcome, and gives the result of its `next`.
    pub(crate) fn end_with(&self, vm: &mut Vm, outcome: Completion) -> Completion {
        self.finish();
        outcome.map(|value| create_iterator_result(vm, value, true))
    }

    /// Arranges to be resumed when `value` settles. Gives what the suspending call is to return.
    pub(crate) fn await_value(&self, vm: &mut Vm, value: Value) -> Completion {
        let continuation: crate::Continuation = match self.promise {
            Some(_) => |vm, data, settlement| {
                let (mode, value) = resumption(settlement);
                Coroutine::of(data).resume(vm, mode, value).map(drop)
            },
            None => |vm, data, settlement| {
                let (generator, (mode, value)) = (Coroutine::of(data), resumption(settlement));
                generator.advance(vm, mode, value)?;
                generator.serve_requests(vm)
            },
        };
        vm.await_value(value, continuation, self.as_value())?;
        self.flags().set(Self::AWAITING);
        Ok(self.promise.map_or(Value::UNDEFINED, Value::from))
    }

    /// Resolves or rejects an async function's promise, and gives it.
    pub(crate) fn complete(&self, vm: &mut Vm, settlement: Settlement) -> Completion {
        let promise = self.promise.expect("the coroutine is an async function's");
        promise.complete(vm, settlement).map(|()| promise.into())
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratorenqueue>
    pub fn request(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> Completion<Gc<Promise>> {
        let (header, promise) = (Header::new(CellType::AsyncGeneratorRequest, mode as u32, 0), Promise::new(vm));
        let request = Some(vm.allocate(Request { header, value, promise, next: Field::new(None) }));
        match self.last_request.get() {
            Some(last) => set!(vm, last.next, request),
            None => set!(vm, self.first_request, request),
        }
        set!(vm, self.last_request, request);
        if !self.flags().has(Self::BUSY) {
            self.flags().set(Self::BUSY);
            self.serve_requests(vm)?;
        }
        Ok(promise)
    }

    /// Works through an async generator's queue, until that is empty or something has to be awaited.
    fn serve_requests(&self, vm: &mut Vm) -> Completion<()> {
        while !self.flags().has(Self::AWAITING) {
            let Some(request) = self.first_request.get() else {
                self.flags().clear(Self::BUSY);
                break;
            };
            match request.mode() {
                mode if !self.is_over_for(mode) => self.advance(vm, mode, request.value)?,
                ResumeMode::Next => self.answer(vm, Ok(Value::UNDEFINED))?,
                ResumeMode::Throw => self.answer(vm, Err(request.value))?,
                ResumeMode::Return => self.await_return(vm, request.value)?,
            }
        }
        Ok(())
    }

    /// Resumes an async generator, and answers the first request unless it comes to an `await`.
    fn advance(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> Completion<()> {
        self.flags().clear(Self::AWAITING);
        let settlement = vm.attempt(|vm| self.resume(vm, mode, value))?;
        if self.flags().has(Self::AWAITING) { Ok(()) } else { self.answer(vm, settlement) }
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratorawaitreturn>
    fn await_return(&self, vm: &mut Vm, value: Value) -> Completion<()> {
        let continuation: crate::Continuation = |vm, data, settlement| {
            let generator = Coroutine::of(data);
            generator.flags().clear(Self::AWAITING);
            generator.answer(vm, settlement)?;
            generator.serve_requests(vm)
        };
        if let Err(reason) = vm.attempt(|vm| vm.await_value(value, continuation, self.as_value()))? {
            return self.answer(vm, Err(reason));
        }
        self.flags().set(Self::AWAITING);
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep>
    fn answer(&self, vm: &mut Vm, settlement: Settlement) -> Completion<()> {
        let request = self.first_request.get().expect("an async generator runs only on request");
        set!(vm, self.first_request, request.next.get());
        if request.next.get().is_none() {
            set!(vm, self.last_request, None);
        }
        let result = settlement.map(|value| create_iterator_result(vm, value, self.state.get() == Self::FINISHED));
        request.promise.complete(vm, result)
    }
}
