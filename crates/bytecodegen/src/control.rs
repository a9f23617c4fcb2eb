//! Leaving statements early: `break`, `continue`, `return`, exceptions, and the clean-up that they pass through.
//!
//! Clean-up code never lies inside the range that it guards. A jump out of a guarded region goes to a stub after it,
//! which cleans up and then carries on outwards.

use camshaft_bytecode::{Label, Opcode, Register};
use camshaft_syntax::Name;
use camshaft_syntax::ast::{Block, Catch, Try};

use crate::destructuring::Binding;
use crate::emitter::{Argument, Emitter};

/// Two of the ways in which a `finally` block is reached. Jumps are numbered after them.
const FELL_THROUGH: i32 = 0;
pub(crate) const THREW: i32 = 1;

/// An enclosing statement that jumps have to know about.
pub(crate) enum Control {
    Target(JumpTarget),
    Guard {
        /// Holds a return value during the clean-up.
        value: Register,
        exits: Vec<(Exit, Label)>,
    },
}

pub(crate) struct JumpTarget {
    pub labels: Vec<Name>,
    /// Whether a `break` without a label ends here.
    pub is_breakable: bool,
    pub on_break: Option<Label>,
    pub on_continue: Option<Label>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// To a label that belongs to the control at this depth.
    Jump(usize, Label),
    Return,
}

/// A region that has been emitted, and whose ways out are still to be.
pub(crate) struct Guard {
    value: Register,
    exits: Vec<(Exit, Label)>,
    handler: Label,
}

impl Emitter<'_, '_> {
    pub fn with_target(&mut self, target: JumpTarget, body: impl FnOnce(&mut Self)) {
        self.controls.push(Control::Target(target));
        body(self);
        self.controls.pop();
    }

    /// Where a `break` or a `continue` goes.
    pub fn find_target(&self, label: Option<Name>, is_break: bool) -> (usize, Label) {
        let found = self.controls.iter().enumerate().rev().find_map(|(depth, control)| {
            let Control::Target(target) = control else { return None };
            let matches = label.map_or(target.is_breakable, |label| target.labels.contains(&label));
            Some((depth, if is_break { target.on_break } else { target.on_continue }.filter(|_| matches)?))
        });
        found.expect("a jump without a target is an early error")
    }

    /// The label that starts `exit` from here: its own, or the stub of the innermost guard in its way. A guard also
    /// has a register for the return value. `None` means that a return can happen at once.
    fn route(&mut self, exit: Exit) -> Option<(Label, Option<Register>)> {
        let (depth, direct) = match exit {
            Exit::Jump(depth, label) => (depth, Some((label, None))),
            Exit::Return => (0, self.epilogue.map(|(value, label)| (label, Some(value)))),
        };
        for control in self.controls[depth..].iter_mut().rev() {
            let Control::Guard { value, exits } = control else { continue };
            let known = exits.iter().find(|known| known.0 == exit).map(|known| known.1);
            let stub = known.unwrap_or_else(|| self.code.label());
            if known.is_none() {
                exits.push((exit, stub));
            }
            return Some((stub, Some(*value)));
        }
        direct
    }

    /// The label to jump to in order to reach a `break` or `continue` target.
    pub fn label_towards(&mut self, (depth, label): (usize, Label)) -> Label {
        self.route(Exit::Jump(depth, label)).map_or(label, |(stub, _)| stub)
    }

    /// Returns `value`, or `undefined`.
    pub fn leave_function(&mut self, value: Option<Register>) {
        match (self.route(Exit::Return), value) {
            (Some((stub, Some(held))), _) => {
                self.load_argument(held, value.map_or(Argument::Undefined, Into::into));
                self.jump(stub);
            }
            (_, Some(value)) => self.emit(Opcode::Return, value),
            (_, None) => self.emit(Opcode::ReturnUndefined, ()),
        }
    }

    fn resume_exit(&mut self, exit: Exit, value: Register) {
        match exit {
            Exit::Return => self.leave_function(Some(value)),
            Exit::Jump(depth, label) => {
                let label = self.label_towards((depth, label));
                self.jump(label);
            }
        }
    }

    /// Sends the exceptions of the code from `start` up to here to `handler`.
    pub fn cover(&mut self, start: Label, handler: Label) {
        let end = self.code.here();
        self.code.add_handler(start, end, handler);
    }

    /// Emits `body` as a region that cannot be left, other than by its end, without clean-up.
    pub fn guarded(&mut self, body: impl FnOnce(&mut Self)) -> Guard {
        let value = self.temporary();
        self.guarded_with(value, body)
    }

    pub fn guarded_with(&mut self, value: Register, body: impl FnOnce(&mut Self)) -> Guard {
        let (start, handler) = (self.code.here(), self.label());
        self.controls.push(Control::Guard { value, exits: Vec::new() });
        self.scoped(body);
        self.cover(start, handler);
        let Some(Control::Guard { exits, .. }) = self.controls.pop() else { unreachable!("controls nest") };
        Guard { value, exits, handler }
    }

    /// Emits a guard's ways out, each with its own copy of the clean-up. Control that arrives here passes over them.
    pub fn finish_guard(&mut self, guard: Guard, on_exit: impl Fn(&mut Self), on_throw: impl FnOnce(&mut Self)) {
        let end = self.label();
        self.jump(end);
        for (exit, stub) in guard.exits {
            self.bind(stub);
            on_exit(self);
            self.resume_exit(exit, guard.value);
        }
        self.bind(guard.handler);
        self.emit(Opcode::Catch, guard.value);
        on_throw(self);
        self.emit(Opcode::Throw, guard.value);
        self.bind(end);
    }

    pub fn try_statement(&mut self, statement: &Try) {
        let protected = |e: &mut Self| match statement.handler {
            Some(handler) => e.try_catch(statement.block, handler),
            None => e.block(statement.block),
        };
        match statement.finalizer {
            Some(finalizer) => self.try_finally(protected, |e, _, _| e.block(finalizer)),
            None => protected(self),
        }
    }

    fn try_catch(&mut self, block: Block, clause: Catch) {
        let (start, handler, end) = (self.code.here(), self.label(), self.label());
        self.block(block);
        self.cover(start, handler);
        self.jump(end);
        self.bind(handler);
        let exception = self.loaded(Opcode::Catch);
        self.reset_completion();
        self.in_scope(clause.scope, |e| {
            if let Some(parameter) = clause.parameter {
                e.bind_pattern(parameter, Binding::Initialize, exception);
            }
            e.block(clause.block);
        });
        self.bind(end);
    }

    /// The `finally` block is emitted once. A number says how it was reached, and so where to go afterwards.
    /// `finalizer` is given the registers with that number and with any exception.
    pub fn try_finally(
        &mut self,
        protected: impl FnOnce(&mut Self),
        finalizer: impl FnOnce(&mut Self, Register, Register),
    ) {
        let (reason, value) = (self.temporary(), self.loaded(Opcode::LoadUndefined));
        let (cleanup, end) = (self.label(), self.label());
        let guard = self.guarded_with(value, protected);
        let numbered_exits = (THREW + 1..).zip(guard.exits);
        self.emit(Opcode::LoadSmi, (reason, FELL_THROUGH));
        for (number, (_, stub)) in numbered_exits.clone() {
            self.jump(cleanup);
            self.bind(stub);
            self.emit(Opcode::LoadSmi, (reason, number));
        }
        self.jump(cleanup);
        self.bind(guard.handler);
        self.emit(Opcode::Catch, value);
        self.emit(Opcode::LoadSmi, (reason, THREW));

        self.bind(cleanup);
        let completion = self.completion.map(|completion| (completion, self.copied(completion)));
        self.reset_completion();
        finalizer(self, reason, value);
        if let Some((completion, saved)) = completion {
            self.copy(completion, saved);
        }
        self.emit(Opcode::JumpIfStrictEqualSmi, (reason, FELL_THROUGH, end));
        for (number, (exit, _)) in numbered_exits {
            let next = self.label();
            self.emit(Opcode::JumpIfStrictNotEqualSmi, (reason, number, next));
            self.resume_exit(exit, value);
            self.bind(next);
        }
        self.emit(Opcode::Throw, value);
        self.bind(end);
    }
}
