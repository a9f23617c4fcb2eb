//! The iterator protocol, with a path for plain arrays that allocates nothing and calls nothing.

use camshaft_bytecode::{Constant, Label, Opcode, Register, RuntimeFunction, TypeName};
use camshaft_syntax::Name;

use crate::emitter::Emitter;

/// An iteration in progress.
#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    /// The iterator, or the array that is being indexed instead.
    pub iterator: Register,
    /// The `next` method, or the hole if an array is being indexed.
    pub next: Register,
    /// `None` if the iteration always uses an iterator.
    pub index: Option<Register>,
    pub is_async: bool,
    pub position: u32,
}

impl Emitter<'_, '_> {
    /// Starts a synchronous iteration.
    pub fn start_iteration(&mut self, iterable: Register, position: u32) -> Iteration {
        let (iterator, next, index) = (self.copied(iterable), self.temporary(), self.temporary());
        self.emit(Opcode::LoadSmi, (index, 0));
        let iteration = Iteration { iterator, next, index: Some(index), is_async: false, position };
        self.either(
            Opcode::JumpIfNotPlainArray,
            iterator,
            |e| e.get_iterator(iteration),
            |e| e.emit(Opcode::LoadHole, next),
        );
        iteration
    }

    /// Starts an iteration that uses an iterator, whatever the iterable is.
    pub fn start_protocol(&mut self, iterable: Register, is_async: bool, position: u32) -> Iteration {
        let iteration =
            Iteration { iterator: self.copied(iterable), next: self.temporary(), index: None, is_async, position };
        self.get_iterator(iteration);
        iteration
    }

    /// Replaces the iterable in `iterator` with its iterator.
    fn get_iterator(&mut self, Iteration { iterator, next, is_async, position, .. }: Iteration) {
        if is_async {
            self.runtime_at(Some(position), iterator, RuntimeFunction::GetAsyncIterator, &[iterator.into()]);
        } else {
            let (not_iterable, found, key) =
                (self.label(), self.label(), self.code.add_constant(Constant::IteratorSymbol));
            self.emit(Opcode::JumpIfNullish, (iterator, not_iterable));
            self.emit_at(position, Opcode::GetProperty, (next, iterator, key));
            self.emit(Opcode::JumpIfTypeOf, (next, TypeName::Function as u32, found));
            self.bind(not_iterable);
            self.perform_at(Some(position), RuntimeFunction::ThrowNotIterable, &[iterator.into()]);
            self.bind(found);
            self.emit(Opcode::CallMethod0, (iterator, next, iterator));
            self.unless(Opcode::JumpIfObject, iterator, |e| {
                e.throw_type_error("Result of the Symbol.iterator method is not an object")
            });
        }
        self.get_named(next, iterator, Name::NEXT, position);
    }

    /// Awaits what an iterator's method returned, if it is asynchronous, and checks that it is an object.
    pub fn settle_result(&mut self, iteration: Iteration, result: Register) {
        if iteration.is_async {
            self.await_value(result, result);
        }
        self.unless(Opcode::JumpIfObject, result, |e| {
            e.perform_at(Some(iteration.position), RuntimeFunction::ThrowBadIteratorResult, &[result.into()]);
        });
    }

    /// Jumps to `target` if the `done` of an iterator's result is true.
    pub fn jump_if_done(&mut self, iteration: Iteration, result: Register, target: Label) {
        self.scoped(|e| {
            let done = e.temporary();
            e.get_named(done, result, Name::DONE, iteration.position);
            e.emit(Opcode::JumpIfTrue, (done, target));
        });
    }

    /// Puts the next value in `dst`, if that is wanted, or jumps to `exhausted`.
    pub fn step(&mut self, iteration: Iteration, dst: Option<Register>, exhausted: Label) {
        let Iteration { iterator, next, position, .. } = iteration;
        let by_protocol = |e: &mut Self| {
            let result = e.temporary();
            e.emit_at(position, Opcode::CallMethod0, (result, next, iterator));
            e.settle_result(iteration, result);
            e.jump_if_done(iteration, result, exhausted);
            if let Some(dst) = dst {
                e.get_named(dst, result, Name::VALUE, position);
            }
        };
        let Some(index) = iteration.index else { return self.scoped(by_protocol) };
        let by_index = |e: &mut Self| {
            let scratch = e.temporary();
            e.get_named(scratch, iterator, Name::LENGTH, position);
            e.emit(Opcode::JumpIfNotLess, (index, scratch, exhausted));
            e.emit(Opcode::GetElement, (dst.unwrap_or(scratch), iterator, index));
            e.emit(Opcode::Increment, (index, index));
        };
        self.either(Opcode::JumpIfHole, next, by_index, by_protocol);
    }

    /// Calls the iterator's `return` method, if it has one, and hands its result to `then`.
    fn call_return(&mut self, iteration: Iteration, then: impl FnOnce(&mut Self, Register)) {
        let end = self.label();
        if let Some(index) = iteration.index {
            // The loop's body may have given array iterators a `return` method, which then needs an iterator.
            let Iteration { iterator, next, .. } = iteration;
            let make_iterator = |e: &mut Self| {
                e.unless(Opcode::JumpIfNotPlainArray, iterator, |e| e.jump(end));
                e.runtime_at(None, iterator, RuntimeFunction::ArrayIteratorFrom, &[iterator.into(), index.into()]);
            };
            self.either(Opcode::JumpIfHole, next, make_iterator, |_| {});
        }
        self.scoped(|e| {
            let result = e.temporary();
            e.get_named(result, iteration.iterator, Name::RETURN, iteration.position);
            e.emit(Opcode::JumpIfNullish, (result, end));
            e.emit(Opcode::CallMethod0, (result, result, iteration.iterator));
            then(e, result);
        });
        self.bind(end);
    }

    /// <https://tc39.es/ecma262/#sec-iteratorclose>
    pub fn close_iterator(&mut self, iteration: Iteration) {
        self.call_return(iteration, |e, result| e.settle_result(iteration, result));
    }

    /// Closes an iterator because of an exception, which wins over any that closing throws.
    pub fn abandon_iterator(&mut self, iteration: Iteration) {
        let (start, handler, end) = (self.code.here(), self.label(), self.label());
        self.call_return(iteration, |e, result| {
            if iteration.is_async {
                e.await_value(result, result);
            }
        });
        self.cover(start, handler);
        self.jump(end);
        self.bind(handler);
        self.scoped(|e| e.loaded(Opcode::Catch));
        self.bind(end);
    }
}
