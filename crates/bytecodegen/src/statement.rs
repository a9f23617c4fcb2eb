//! Statements other than loops, `switch` and `try`.

use camshaft_bytecode::{Label, Opcode};
use camshaft_syntax::Name;
use camshaft_syntax::ast::{Block, Expr, If, Stmt, With};

use crate::control::JumpTarget;
use crate::disposal::declared_kinds;
use crate::emitter::Emitter;
use crate::function::FunctionName;

impl Emitter<'_, '_> {
    /// The statements of a scope that has just been entered.
    pub fn statements(&mut self, statements: &[Stmt]) {
        self.hoist_functions(statements);
        self.run_statements(statements);
    }

    /// The same, once their functions have been hoisted.
    pub fn run_statements(&mut self, statements: &[Stmt]) {
        self.disposing(declared_kinds(statements), |e| statements.iter().for_each(|&statement| e.statement(statement)));
    }

    pub fn block(&mut self, block: Block) {
        self.in_scope(block.scope, |e| e.statements(block.body));
    }

    /// Makes the completion value `undefined`, as a compound statement does unless one inside it gives another.
    pub fn reset_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.emit(Opcode::LoadUndefined, completion);
        }
    }

    pub fn statement(&mut self, statement: Stmt) {
        use Stmt::*;
        if self.must_stop() {
            return;
        }
        if matches!(statement, If(_) | While(_) | DoWhile(_) | For(_) | ForEach(_) | Switch(_) | Try(_) | With(_)) {
            self.reset_completion();
        }
        self.scoped(|e| match statement {
            Empty | Debugger => {}
            Expr(expr) => match e.completion {
                Some(completion) => e.evaluate(expr, completion),
                None => e.effect(expr),
            },
            Declaration(declaration) => e.declaration(declaration),
            Function(variable, _) => e.publish_block_function(variable),
            Class(reference, class) => {
                let (reference, value) = (&e.scopes[reference], e.temporary());
                e.class(class, FunctionName::plain(reference.name), value);
                e.write_variable(reference.variable.expect("a declaration is bound to its variable"), value);
            }
            Block(&block) => e.block(block),
            If(chain) => e.if_statement(chain),
            While(statement) => e.while_statement(statement),
            DoWhile(statement) => e.do_statement(statement),
            For(statement) => e.for_statement(statement),
            ForEach(statement) => e.for_each(statement),
            Switch(statement) => e.switch(statement),
            Try(statement) => e.try_statement(statement),
            With(statement) => e.with(statement),
            Labelled(label, &body) => e.labelled(label, body),
            Break(_) | Continue(_) => {
                let target = e.jump_label(statement).expect("the statement is a jump");
                e.jump(target);
            }
            Return(value, _) => e.return_statement(value),
            Throw(value, position) => {
                let value = e.value(value);
                e.emit_at(position, Opcode::Throw, value);
            }
        });
    }

    /// Where a statement goes, if all that it does is jump.
    fn jump_label(&mut self, statement: Stmt) -> Option<Label> {
        let target = match statement {
            Stmt::Break(label) => self.find_target(label, true),
            Stmt::Continue(label) => self.find_target(label, false),
            Stmt::Block(&Block { body: &[jump @ (Stmt::Break(_) | Stmt::Continue(_))], .. }) => {
                return self.jump_label(jump);
            }
            _ => return None,
        };
        Some(self.label_towards(target))
    }

    fn if_statement(&mut self, chain: &If) {
        let end = self.label();
        for (index, &(test, body)) in chain.arms.iter().enumerate() {
            if let Some(target) = self.jump_label(body) {
                self.branch(test, true, target);
                continue;
            }
            let next = self.label();
            self.branch(test, false, next);
            self.statement(body);
            if index + 1 < chain.arms.len() || chain.otherwise.is_some() {
                self.jump(end);
            }
            self.bind(next);
        }
        if let Some(otherwise) = chain.otherwise {
            self.statement(otherwise);
        }
        self.bind(end);
    }

    fn labelled(&mut self, label: Name, mut body: Stmt) {
        let mut labels = vec![label];
        while let Stmt::Labelled(label, &inner) = body {
            labels.push(label);
            body = inner;
        }
        if matches!(body, Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForEach(_)) {
            self.loop_labels = labels;
            return self.statement(body);
        }
        let end = self.label();
        let target = JumpTarget { labels, is_breakable: false, on_break: Some(end), on_continue: None };
        self.with_target(target, |e| e.statement(body));
        self.bind(end);
    }

    fn return_statement(&mut self, value: Option<Expr>) {
        if self.must_stop() {
            return;
        }
        let awaits = self.in_async_generator();
        match value {
            Some(value) if awaits => {
                let (value, awaited) = (self.value(value), self.temporary());
                self.await_value(value, awaited);
                self.leave_function(Some(awaited));
            }
            Some(Expr::Conditional(conditional)) => {
                self.conditional(conditional, |e, arm| e.scoped(|e| e.return_statement(Some(arm))))
            }
            Some(Expr::Sequence(list)) => {
                let last = self.all_but_last(list);
                self.return_statement(Some(last));
            }
            _ => {
                let value = value.filter(|&value| !self.is_undefined(value)).map(|value| self.value(value));
                self.leave_function(value);
            }
        }
    }

    fn with(&mut self, statement: &With) {
        let (value, object) = (self.value(statement.object), self.temporary());
        self.emit_at(statement.position, Opcode::ToObject, (object, value));
        self.in_scope(statement.scope, |e| {
            e.store_slot(statement.scope, 0, object);
            e.statement(statement.body);
        });
    }
}
