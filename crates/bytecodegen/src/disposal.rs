//! `using` and `await using`: a stack of resources, and a `finally` that empties it.

use camshaft_bytecode::{Opcode, Register, RuntimeFunction};
use camshaft_syntax::ast::{DeclarationKind, Stmt};

use crate::control::THREW;
use crate::emitter::Emitter;

/// The kinds of the declarations among some statements.
pub(crate) fn declared_kinds(statements: &[Stmt]) -> impl Iterator<Item = DeclarationKind> + Clone {
    statements.iter().filter_map(|statement| match statement {
        Stmt::Declaration(declaration) => Some(declaration.kind),
        _ => None,
    })
}

pub(crate) fn is_using(kind: DeclarationKind) -> bool {
    matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing)
}

impl Emitter<'_, '_> {
    /// Emits `body`, which has declarations of these kinds, and disposes of its resources however it is left.
    pub fn disposing(
        &mut self,
        mut kinds: impl Iterator<Item = DeclarationKind> + Clone,
        body: impl FnOnce(&mut Self),
    ) {
        if !kinds.clone().any(is_using) {
            return body(self);
        }
        let awaits = kinds.any(|kind| kind == DeclarationKind::AwaitUsing);
        self.scoped(|e| {
            let stack = e.temporary();
            e.runtime(stack, RuntimeFunction::CreateResourceStack, &[]);
            let outer = e.resources.replace(stack);
            e.try_finally(body, |e, reason, exception| {
                let clean = e.label();
                e.emit(Opcode::JumpIfStrictNotEqualSmi, (reason, THREW, clean));
                e.perform(RuntimeFunction::RecordDisposalError, &[stack.into(), exception.into()]);
                e.bind(clean);
                if awaits {
                    e.await_disposals(stack);
                } else {
                    e.perform(RuntimeFunction::DisposeResources, &[stack.into()]);
                }
            });
            e.resources = outer;
        });
    }

    fn await_disposals(&mut self, stack: Register) {
        let (pending, end) = (self.temporary(), self.label());
        self.repeat(true, |e| {
            e.runtime(pending, RuntimeFunction::DisposeResources, &[stack.into()]);
            e.emit(Opcode::JumpIfStrictEqual, (pending, stack, end));
            let (start, handler, next) = (e.code.here(), e.label(), e.label());
            e.await_value(pending, pending);
            e.cover(start, handler);
            e.jump(next);
            e.bind(handler);
            e.emit(Opcode::Catch, pending);
            e.perform(RuntimeFunction::RecordDisposalError, &[stack.into(), pending.into()]);
            e.bind(next);
        });
        self.bind(end);
    }

    pub fn add_resource(&mut self, kind: DeclarationKind, value: Register, position: u32) {
        let stack = self.resources.expect("a `using` declaration is emitted by way of `disposing`");
        let is_async = kind == DeclarationKind::AwaitUsing;
        self.perform_at(Some(position), RuntimeFunction::AddResource, &[stack.into(), value.into(), is_async.into()]);
    }
}
