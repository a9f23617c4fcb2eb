//! Generators and async functions, as ordinary functions that save their locals and are called again.
//!
//! The protocol with the runtime is described at [`Opcode::SaveRegisters`]. On being called again, a function finds
//! its place through a `Switch`. A loop may only be entered at its head, so a loop that can suspend has a `Switch` of its
//! own there, to which the one outside it leads.

use camshaft_bytecode::{Constant, ConstantIndex, Label, Opcode, Register, RegisterRange, ResumeMode, RuntimeFunction};
use camshaft_syntax::Name;
use camshaft_syntax::ast::{Code, Expr, Signature};

use crate::emitter::Emitter;
use crate::iterator::Iteration;

pub(crate) const RESUME_ARGUMENTS: u32 = 3;
const STATE: Register = Register::parameter(0);
const MODE: Register = Register::parameter(1);
const SENT: Register = Register::parameter(2);
const GENERATOR: Register = Register::local(0);
/// The state of a function that has found its place, which no `Switch` has a case for.
const RUNNING: i32 = -1;

pub(crate) struct Coroutine {
    is_async: bool,
    is_generator: bool,
    state_count: i32,
    /// The function's `Switch` and those of the enclosing loops, each with the label that leads to it.
    switches: Vec<(Option<ConstantIndex>, Label)>,
}

impl Emitter<'_, '_> {
    fn coroutine(&mut self) -> &mut Coroutine {
        self.coroutine.as_mut().expect("only generators and async functions suspend")
    }

    pub fn in_async_generator(&self) -> bool {
        self.coroutine.as_ref().is_some_and(|coroutine| coroutine.is_async && coroutine.is_generator)
    }

    pub fn coroutine_function(&mut self, signature: Signature, code: &Code) {
        if !signature.is_generator {
            return self.async_function(|e| e.prologue(signature, code, None), |e| e.body(code));
        }
        self.begin_coroutine(signature.is_async, true);
        self.prologue(signature, code, None);
        self.enter_body(code);
        self.hoist_functions(code.body.body);
        self.create_generator();
        self.suspend(GENERATOR);
        self.run_statements(code.body.body);
    }

    fn begin_coroutine(&mut self, is_async: bool, is_generator: bool) {
        self.coroutine = Some(Coroutine { is_async, is_generator, state_count: 0, switches: Vec::new() });
        self.load_new_target(false);
        // Suspending saves every allocated local, so each must hold a value, whether or not it has been written.
        self.code.emit_clear_locals_from(self.height());
        self.scoped(Self::temporary);
        self.unless(Opcode::JumpIfUndefined, GENERATOR, |e| {
            let here = e.code.here();
            e.open_switch(here);
        });
    }

    fn create_generator(&mut self) {
        self.emit(Opcode::LoadCallee, GENERATOR);
        self.runtime(GENERATOR, RuntimeFunction::CreateGenerator, &[GENERATOR.into()]);
    }

    /// Whatever an async function's parameters and body return or throw settles its promise.
    pub fn async_function(&mut self, prologue: impl FnOnce(&mut Self), body: impl FnOnce(&mut Self)) {
        self.begin_coroutine(true, false);
        self.create_generator();
        let (result, resolve, reject) = (self.observable(), self.label(), self.label());
        self.epilogue = Some((result, resolve));
        let start = self.code.here();
        prologue(self);
        self.emit(Opcode::LoadSmi, (STATE, RUNNING));
        body(self);
        self.emit(Opcode::LoadUndefined, result);
        self.cover(start, reject);
        let settle = |e: &mut Self, function| {
            e.runtime(result, function, &[GENERATOR.into(), result.into()]);
            e.emit(Opcode::Return, result);
        };
        self.bind(resolve);
        settle(self, RuntimeFunction::ResolveAsyncFunction);
        self.bind(reject);
        self.emit(Opcode::Catch, result);
        settle(self, RuntimeFunction::RejectAsyncFunction);
    }

    fn open_switch(&mut self, entry: Label) {
        let first = self.coroutine().state_count;
        let table = self.code.emit_open_switch(STATE, first);
        self.at_loop_head = false;
        self.coroutine().switches.push((table, entry));
    }

    /// Emits the inside of a loop that starts at `head`, and that can be resumed into.
    pub fn resumable_loop(&mut self, head: Label, body: impl FnOnce(&mut Self)) {
        self.open_switch(head);
        body(self);
        self.coroutine().switches.pop();
    }

    /// Returns `result` to the caller, and carries on when resumed, with `MODE` and `SENT` set.
    fn suspend(&mut self, result: Register) {
        if self.code.is_unreachable() {
            return;
        }
        let resume = self.label();
        let coroutine = self.coroutine.as_mut().expect("only generators and async functions suspend");
        let state = coroutine.state_count;
        coroutine.state_count += 1;
        let mut target = resume;
        for &(table, entry) in coroutine.switches.iter().rev() {
            self.code.add_case(table.expect("code that is reached has its switches"), target);
            target = entry;
        }
        let saved = RegisterRange { first: Register::local(1), count: self.height() - 1 };
        self.emit(Opcode::SaveRegisters, (GENERATOR, state, saved));
        self.emit(Opcode::Return, result);
        self.bind(resume);
        self.emit(Opcode::RestoreRegisters, (GENERATOR, saved));
        self.emit(Opcode::LoadSmi, (STATE, RUNNING));
    }

    /// Emits `body` for when the function was not resumed in `mode`.
    fn unless_mode(&mut self, mode: ResumeMode, body: impl FnOnce(&mut Self)) {
        let skip = self.label();
        self.emit(Opcode::JumpIfStrictEqualSmi, (MODE, mode as i32, skip));
        self.scoped(body);
        self.bind(skip);
    }

    /// Suspends until `value` settles, leaving the outcome in `MODE` and `SENT`.
    fn await_outcome(&mut self, value: Register) {
        // The result is returned at once, so it need not be in a local, which would be saved.
        self.runtime(SENT, RuntimeFunction::Await, &[GENERATOR.into(), value.into()]);
        self.suspend(SENT);
    }

    pub fn await_value(&mut self, value: Register, dst: Register) {
        self.await_outcome(value);
        self.unless_mode(ResumeMode::Next, |e| e.emit(Opcode::Throw, SENT));
        self.copy(dst, SENT);
    }

    /// `dst` must be a temporary.
    pub fn yield_expression(&mut self, operand: Option<Expr>, dst: Register) {
        let is_async = self.coroutine().is_async;
        self.scoped(|e| {
            let value = e.temporary();
            match operand {
                Some(operand) => e.evaluate(operand, value),
                None => e.emit(Opcode::LoadUndefined, value),
            }
            if is_async {
                return e.await_value(value, dst);
            }
            e.loaded(Opcode::LoadFalse);
            let keys = e.code.add_constant(Constant::Keys(vec!["value".into(), "done".into()]));
            e.emit(Opcode::CreateObject, (dst, keys, 0u32, RegisterRange { first: value, count: 2 }));
        });
        self.suspend(dst);
        self.unless_mode(ResumeMode::Next, |e| {
            e.unless_mode(ResumeMode::Return, |e| e.emit(Opcode::Throw, SENT));
            e.copy(dst, SENT);
            if is_async {
                e.await_value(dst, dst);
            }
            e.leave_function(Some(dst));
        });
        self.copy(dst, SENT);
    }

    /// `yield*`. `dst` must be a temporary.
    ///
    /// <https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation>
    pub fn delegate(&mut self, operand: Expr, position: u32, dst: Register) {
        let (is_async, iterable) = (self.coroutine().is_async, self.operand_in(operand, 0, dst));
        let iteration = self.start_protocol(iterable, is_async, position);
        let (mode, sent, finished) = (self.temporary(), self.loaded(Opcode::LoadUndefined), self.label());
        self.emit(Opcode::LoadSmi, (mode, ResumeMode::Next as i32));
        self.repeat(true, |e| {
            e.select_delegate_method(iteration, mode, sent, dst);
            e.emit_at(position, Opcode::CallMethod1, (dst, dst, iteration.iterator, sent));
            e.settle_result(iteration, dst);
            e.jump_if_done(iteration, dst, finished);
            if is_async {
                e.get_named(dst, dst, Name::VALUE, position);
            }
            e.suspend(dst);
            if is_async {
                // A value to return is awaited first, and is thrown into the delegate if that fails.
                let ready = e.label();
                e.emit(Opcode::JumpIfStrictNotEqualSmi, (MODE, ResumeMode::Return as i32, ready));
                e.await_outcome(SENT);
                e.unless_mode(ResumeMode::Throw, |e| e.emit(Opcode::LoadSmi, (MODE, ResumeMode::Return as i32)));
                e.bind(ready);
            }
            e.copy(mode, MODE);
            e.copy(sent, SENT);
        });
        self.bind(finished);
        self.get_named(dst, dst, Name::VALUE, position);
        let end = self.label();
        self.emit(Opcode::JumpIfStrictNotEqualSmi, (mode, ResumeMode::Return as i32, end));
        self.leave_function(Some(dst));
        self.bind(end);
    }

    /// Finds the delegate's method for `mode`, or leaves the `yield*` if it has none.
    fn select_delegate_method(&mut self, iteration: Iteration, mode: Register, sent: Register, method: Register) {
        let (found, throws) = (self.label(), self.label());
        self.copy(method, iteration.next);
        self.emit(Opcode::JumpIfStrictEqualSmi, (mode, ResumeMode::Next as i32, found));
        self.emit(Opcode::JumpIfStrictEqualSmi, (mode, ResumeMode::Throw as i32, throws));
        self.get_named(method, iteration.iterator, Name::RETURN, iteration.position);
        self.emit(Opcode::JumpIfNotNullish, (method, found));
        if iteration.is_async {
            self.await_value(sent, sent);
        }
        self.leave_function(Some(sent));

        self.bind(throws);
        self.get_named(method, iteration.iterator, Name::THROW, iteration.position);
        self.emit(Opcode::JumpIfNotNullish, (method, found));
        self.close_iterator(iteration);
        self.throw_type_error("The iterator does not provide a 'throw' method");
        self.bind(found);
    }
}
