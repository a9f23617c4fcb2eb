//! Loops. Each has its test at its head and one back edge at its end.

use camshaft_bytecode::{Label, Opcode, Register};
use camshaft_syntax::ast::{Declaration, DeclarationKind, For, ForEach, ForEachKind, Pattern, Stmt, While};

use crate::control::JumpTarget;
use crate::destructuring::Binding;
use crate::disposal::{declared_kinds, is_using};
use crate::emitter::Emitter;

impl Emitter<'_, '_> {
    /// Emits `body` as an endless loop. If it `suspends`, resuming inside it goes by way of its head.
    pub fn repeat(&mut self, suspends: bool, body: impl FnOnce(&mut Self)) {
        if self.at_loop_head {
            // Two loops may not share a head.
            let next = self.label();
            self.jump(next);
            self.bind(next);
        }
        let head = self.code.here();
        self.at_loop_head = true;
        if suspends {
            self.resumable_loop(head, body)
        } else {
            body(self)
        }
        self.emit(Opcode::Loop, head);
    }

    /// Emits a loop statement, given the labels that `break` and `continue` go to. `generate` binds the second.
    fn loop_statement(&mut self, generate: impl FnOnce(&mut Self, Label, Label)) {
        let (end, next) = (self.label(), self.label());
        let labels = std::mem::take(&mut self.loop_labels);
        let target = JumpTarget { labels, is_breakable: true, on_break: Some(end), on_continue: Some(next) };
        self.with_target(target, |e| generate(e, end, next));
        self.bind(end);
    }

    pub fn while_statement(&mut self, statement: &While) {
        self.loop_statement(|e, end, next| {
            e.repeat(statement.suspends, |e| {
                e.branch(statement.test, false, end);
                e.statement(statement.body);
                e.bind(next);
            });
        });
    }

    pub fn do_statement(&mut self, statement: &While) {
        self.loop_statement(|e, end, next| {
            e.repeat(statement.suspends, |e| {
                e.statement(statement.body);
                e.bind(next);
                e.branch(statement.test, false, end);
            });
        });
    }

    pub fn for_statement(&mut self, statement: &For) {
        let kinds = declared_kinds(std::slice::from_ref(&statement.init));
        self.in_scope(statement.scope, |e| e.disposing(kinds, |e| e.for_loop(statement)));
    }

    fn for_loop(&mut self, statement: &For) {
        let is_let = matches!(statement.init, Stmt::Declaration(Declaration { kind: DeclarationKind::Let, .. }));
        // Closures see the variables of the iteration that made them.
        let next_iteration = |e: &mut Self| {
            if is_let && e.scopes[statement.scope].slot_count > 0 {
                let scope = e.innermost_scope();
                e.emit(Opcode::CloneScope, (scope, scope, e.scopes[statement.scope].slot_count));
            }
        };
        match statement.init {
            Stmt::Expr(expr) => self.effect(expr),
            init => self.statement(init),
        }
        next_iteration(self);
        self.loop_statement(|e, end, next| {
            e.repeat(statement.suspends, |e| {
                if let Some(test) = statement.test {
                    e.branch(test, false, end);
                }
                e.statement(statement.body);
                e.bind(next);
                next_iteration(e);
                if let Some(update) = statement.update {
                    e.effect(update);
                }
            });
        });
    }

    pub fn for_each(&mut self, statement: &ForEach) {
        let binding = statement.declaration.map_or(Binding::Assign, Binding::of);
        self.in_scope(statement.scope, |e| {
            if statement.binding.value.is_some() {
                e.scoped(|e| e.declarator(statement.binding, binding));
            }
            let subject = e.value(statement.subject);
            if statement.kind == ForEachKind::In {
                e.for_in(statement, binding, subject)
            } else {
                e.for_of(statement, binding, subject)
            }
        });
    }

    /// The register of the loop's variable, if the next value can be put straight there.
    fn direct_register(&self, statement: &ForEach, binding: Binding) -> Option<Register> {
        let Pattern::Identifier(id) = statement.binding.target else { return None };
        match binding {
            Binding::Assign => self.assignable_register(id),
            Binding::Initialize => self.register_of(self.scopes[id].variable?),
        }
    }

    /// Gives an iteration its own variables, stores `value` in them, and runs the body.
    fn iteration(&mut self, statement: &ForEach, binding: Binding, value: Register) {
        if self.scopes[statement.scope].slot_count > 0 {
            let scope = self.scope_registers.pop().expect("the loop's scope has been entered");
            self.create_scope(scope, statement.scope);
            self.scope_registers.push(scope);
        }
        if !matches!(statement.binding.target, Pattern::Identifier(_)) {
            self.reset_holes(statement.scope);
        }
        self.disposing(statement.declaration.into_iter(), |e| {
            if let Some(kind) = statement.declaration.filter(|&kind| is_using(kind)) {
                e.add_resource(kind, value, statement.position);
            }
            e.bind_pattern(statement.binding.target, binding, value);
            e.statement(statement.body);
        });
    }

    fn for_in(&mut self, statement: &ForEach, binding: Binding, subject: Register) {
        let enumerator = self.temporary();
        self.emit_at(statement.position, Opcode::ForInPrepare, (enumerator, subject));
        // The final `undefined` must not reach a variable that outlives the loop.
        let direct = self.direct_register(statement, binding).filter(|_| binding == Binding::Initialize);
        let key = direct.unwrap_or_else(|| self.temporary());
        self.loop_statement(|e, end, next| {
            e.repeat(statement.suspends, |e| {
                e.emit(Opcode::ForInNext, (key, enumerator));
                e.emit(Opcode::JumpIfUndefined, (key, end));
                e.iteration(statement, binding, key);
                e.bind(next);
            });
        });
    }

    /// `continue` stays inside the guard that closes the iterator, and `break` has to pass through it.
    fn for_of(&mut self, statement: &ForEach, binding: Binding, subject: Register) {
        let iteration = match statement.kind {
            ForEachKind::AwaitOf => self.start_protocol(subject, true, statement.position),
            _ => self.start_iteration(subject, statement.position),
        };
        let value = self.direct_register(statement, binding).unwrap_or_else(|| self.temporary());
        let (held, end, next) = (self.temporary(), self.label(), self.label());
        let labels = std::mem::take(&mut self.loop_labels);
        let inner = JumpTarget { labels: labels.clone(), is_breakable: true, on_break: None, on_continue: Some(next) };
        self.with_target(JumpTarget { labels, is_breakable: true, on_break: Some(end), on_continue: None }, |e| {
            let mut guard = None;
            e.repeat(statement.suspends, |e| {
                e.step(iteration, Some(value), end);
                guard =
                    Some(e.guarded_with(held, |e| e.with_target(inner, |e| e.iteration(statement, binding, value))));
                e.bind(next);
            });
            if let Some(guard) = guard {
                e.finish_guard(guard, |e| e.close_iterator(iteration), |e| e.abandon_iterator(iteration));
            }
        });
        self.bind(end);
    }
}
