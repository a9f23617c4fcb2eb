//! The `arguments` object, and the uses of it that can read the frame instead.

use camshaft_bytecode::{Constant, Label, Opcode, Register};
use camshaft_syntax::Name;
use camshaft_syntax::ast::{Code, Expr, Member, MemberKey, Pattern};
use camshaft_syntax::scope::{Location, VariableId, VariableKind};

use crate::emitter::Emitter;

impl Emitter<'_, '_> {
    /// The register of `variable`, if it is an `arguments` that holds the hole until the object is needed.
    fn deferred_register(&self, id: VariableId) -> Option<Register> {
        let variable = &self.scopes[id];
        let is_deferred =
            variable.kind == VariableKind::Arguments && self.scopes[variable.scope].reads_arguments_from_frame;
        self.register_of(id).filter(|_| is_deferred && self.coroutine.is_none())
    }

    /// The same, for an expression that may name `arguments`.
    pub fn deferred_arguments(&self, expr: Expr) -> Option<Register> {
        let Expr::Identifier(id) = expr else { return None };
        self.deferred_register(self.scopes[id].variable?).filter(|_| self.dynamic_depth(id).is_none())
    }

    pub fn initialize_arguments(&mut self, variable: VariableId, code: &Code) {
        if let Some(register) = self.deferred_register(variable) {
            return self.emit(Opcode::LoadHole, register);
        }
        if !self.scopes[code.scope].maps_arguments {
            return self.initialize_with(variable, |e, dst| e.emit(Opcode::CreateArguments, dst));
        }
        let mut is_taken = vec![false; self.scopes[code.scope].slot_count as usize];
        let slots = code.parameters.iter().rev().map(|parameter| {
            let Pattern::Identifier(reference) = parameter.target else { return None };
            let Location::Slot(slot) = self.scopes[self.scopes[reference].variable?].location else { return None };
            (!std::mem::replace(&mut is_taken[slot as usize], true)).then_some(slot)
        });
        let mut slots: Vec<_> = slots.collect();
        slots.reverse();
        let slots = self.code.add_constant(Constant::Slots(slots));
        self.initialize_with(variable, |e, dst| {
            let scope = e.innermost_scope();
            e.emit(Opcode::CreateMappedArguments, (dst, scope, slots));
        });
    }

    /// Makes sure that `variable`, if it is a deferred `arguments`, holds its object.
    pub fn materialize_arguments(&mut self, variable: VariableId) {
        if let Some(register) = self.deferred_register(variable) {
            self.materialize(register);
        }
    }

    fn materialize(&mut self, arguments: Register) {
        self.unless(Opcode::JumpIfNotHole, arguments, |e| e.emit(Opcode::CreateArguments, arguments));
    }

    /// Emits a use in both forms. `short` jumps to its label if it does not apply after all.
    fn short_or_ordinary(
        &mut self,
        arguments: Register,
        short: impl FnOnce(&mut Self, Label),
        ordinary: impl FnOnce(&mut Self),
    ) {
        let (slow, end) = (self.label(), self.label());
        self.emit(Opcode::JumpIfNotHole, (arguments, slow));
        short(self, slow);
        self.jump(end);
        self.bind(slow);
        self.materialize(arguments);
        ordinary(self);
        self.bind(end);
    }

    /// Emits `arguments.length` or `arguments[key]`. Returns false, having emitted nothing, for any other member.
    pub fn peek_at_arguments(&mut self, member: &Member, dst: Register) -> bool {
        let Some(arguments) = self.deferred_arguments(member.object) else { return false };
        match member.key {
            MemberKey::Named(Name::LENGTH) => self.short_or_ordinary(
                arguments,
                |e, _| e.emit(Opcode::LoadArgumentCount, dst),
                |e| e.get_named(dst, arguments, Name::LENGTH, member.position),
            ),
            MemberKey::Computed(key) => {
                let key = self.value(key);
                let short = |e: &mut Self, slow| {
                    e.emit(Opcode::JumpIfNotArgumentIndex, (key, slow));
                    e.emit(Opcode::LoadArgument, (dst, key));
                };
                self.short_or_ordinary(arguments, short, |e| {
                    e.emit_at(member.position, Opcode::GetElement, (dst, arguments, key))
                });
            }
            _ => return false,
        }
        true
    }

    /// Emits `target.apply(receiver, arguments)`, given the value of `target.apply`.
    pub fn forward_arguments(
        &mut self,
        dst: Register,
        [apply, target, receiver, arguments]: [Register; 4],
        position: u32,
    ) {
        let short = |e: &mut Self, slow| {
            e.emit(Opcode::JumpIfNotApply, (apply, slow));
            e.emit_at(position, Opcode::CallForwarding, (dst, target, receiver));
        };
        self.short_or_ordinary(arguments, short, |e| {
            e.emit_at(position, Opcode::CallMethod2, (dst, apply, target, receiver, arguments))
        });
    }
}
