//! Places that can be read and written, and the assignment and update operators.

use camshaft_bytecode::{Opcode, Register, RuntimeFunction};
use camshaft_syntax::Name;
use camshaft_syntax::ast::*;
use camshaft_syntax::scope::ReferenceId;

use crate::destructuring::Binding;
use crate::emitter::Emitter;
use crate::function::FunctionName;
use crate::operator::short_circuit_jump;

/// The target of an assignment, with all of its own operands evaluated.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Variable {
        reference: ReferenceId,
        holder: Option<Register>,
    },
    Named {
        object: Register,
        name: Name,
        position: u32,
    },
    Element {
        object: Register,
        key: Register,
        is_primitive_key: bool,
        position: u32,
    },
    Super {
        base: Register,
        key: Register,
        /// The key, if it is a constant name.
        name: Option<Name>,
        this: Register,
        position: u32,
    },
    /// The result of a call. Evaluating the place has already thrown.
    Invalid,
}

fn is_surely_primitive(expr: Expr) -> bool {
    matches!(
        expr,
        Expr::Number(_) | Expr::String(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Update(_) | Expr::Template(_)
    )
}

impl Emitter<'_, '_> {
    /// Evaluates a target's operands, which stay valid while the source up to `until` runs.
    pub fn place(&mut self, target: Expr, until: u32) -> Place {
        match target {
            Expr::Identifier(reference) => Place::Variable { reference, holder: self.find_holder(reference) },
            Expr::Member(member) => {
                let object = self.operand(member.object, until.max(member.end));
                self.member_place(member, object, until)
            }
            Expr::SuperMember(member) => self.super_place(member),
            _ => {
                self.effect(target);
                self.throw(None, RuntimeFunction::ThrowReferenceError, "Invalid left-hand side in assignment");
                Place::Invalid
            }
        }
    }

    /// Goes on with a member whose object has been evaluated.
    pub fn member_place(&mut self, member: &Member, object: Register, until: u32) -> Place {
        self.short_circuit(member.is_optional, object);
        let position = member.position;
        match member.key {
            MemberKey::Named(name) => Place::Named { object, name, position },
            MemberKey::Computed(Expr::String(name)) if self.unit.array_index(name).is_none() => {
                Place::Named { object, name, position }
            }
            MemberKey::Computed(key) => Place::Element {
                object,
                key: self.operand(key, until),
                is_primitive_key: is_surely_primitive(key),
                position,
            },
            MemberKey::Private(name) => {
                Place::Element { object, key: self.internal_value(name), is_primitive_key: true, position }
            }
        }
    }

    pub fn super_place(&mut self, member: &SuperMember) -> Place {
        let this = self.internal_value(member.this);
        let key = self.operand(member.key, u32::MAX);
        let (home, base) = (self.internal_value(member.home_object), self.temporary());
        self.emit(Opcode::LoadPrototype, (base, home));
        let name = if let Expr::String(name) = member.key { Some(name) } else { None };
        let name = name.filter(|&name| self.unit.array_index(name).is_none());
        Place::Super { base, key, name, this, position: member.position }
    }

    /// Converts the key of a place that will be both read and written, so that its `toString` runs once.
    fn convert_key(&mut self, mut place: Place) -> Place {
        if let Place::Element { object, key, is_primitive_key: false, .. } | Place::Super { base: object, key, .. } =
            &mut place
        {
            if !self.is_temporary(*key) {
                *key = self.copied(*key);
            }
            // Reading from a nullish object has to throw before the key is converted.
            let (object, key) = (*object, *key);
            self.unless(Opcode::JumpIfNotObject, key, |e| {
                e.unless(Opcode::JumpIfNullish, object, |e| e.emit(Opcode::ToPropertyKey, (key, key)));
            });
        }
        place
    }

    pub fn get_named(&mut self, dst: Register, object: Register, name: Name, position: u32) {
        let opcode = if name == Name::LENGTH { Opcode::GetLength } else { Opcode::GetProperty };
        let name = self.string_constant(name);
        self.emit_at(position, opcode, (dst, object, name));
    }

    pub fn load_place(&mut self, place: Place, dst: Register) {
        match place {
            Place::Variable { reference, holder } => self.load_reference(reference, holder, Opcode::GetGlobal, dst),
            Place::Named { object, name, position } => self.get_named(dst, object, name, position),
            Place::Element { object, key, position, .. } => {
                self.emit_at(position, Opcode::GetElement, (dst, object, key))
            }
            Place::Super { base, name: Some(name), this, position, .. } => {
                let name = self.string_constant(name);
                self.emit_at(position, Opcode::GetSuperProperty, (dst, base, name, this));
            }
            Place::Super { base, key, this, position, .. } => {
                self.runtime_at(
                    Some(position),
                    dst,
                    RuntimeFunction::GetSuper,
                    &[base.into(), key.into(), this.into()],
                );
            }
            Place::Invalid => self.emit(Opcode::LoadUndefined, dst),
        }
    }

    pub fn store_place(&mut self, place: Place, value: Register) {
        match place {
            Place::Variable { reference, holder } => self.store_reference(reference, holder, value),
            Place::Named { object, name, position } => {
                let name = self.string_constant(name);
                self.emit_at(position, Opcode::SetProperty, (object, name, value));
            }
            Place::Element { object, key, position, .. } => {
                self.emit_at(position, Opcode::SetElement, (object, key, value))
            }
            Place::Super { base, key, this, position, .. } => {
                self.perform_at(
                    Some(position),
                    RuntimeFunction::SetSuper,
                    &[base.into(), key.into(), this.into(), value.into()],
                );
            }
            Place::Invalid => {}
        }
    }

    /// The register of a target that is a plain local variable.
    fn local_target(&self, target: Expr) -> Option<Register> {
        if let Expr::Identifier(reference) = target { self.assignable_register(reference) } else { None }
    }

    fn result_register(&mut self, wanted: Option<Register>) -> Register {
        match wanted {
            Some(dst) => self.scratch(dst),
            None => self.temporary(),
        }
    }

    /// Returns the register that holds the value assigned, which is `wanted` only if that saves a move.
    pub fn assign(&mut self, assign: &Assign, wanted: Option<Register>) -> Register {
        let Assign { op, value, position, end, .. } = *assign;
        let (target, name) = match assign.target {
            Pattern::Identifier(id) => (Expr::Identifier(id), FunctionName::plain(self.scopes[id].name)),
            Pattern::Expr(&target) => (target, FunctionName::NONE),
            pattern => {
                let result = self.result_register(wanted);
                self.evaluate(value, result);
                self.bind_pattern(pattern, Binding::Assign, result);
                return result;
            }
        };
        if let Some(local) = self.local_target(target) {
            match op {
                AssignOp::Plain => self.evaluate_named(value, name, local),
                AssignOp::Binary(op) => {
                    let old = self.operand(target, end);
                    self.apply(op, old, value, position, local);
                }
                AssignOp::Logical(op) => {
                    self.unless(short_circuit_jump(op), local, |e| e.evaluate_named(value, name, local))
                }
            }
            return local;
        }
        let mut place = self.place(target, end);
        if op == AssignOp::Plain && !matches!(value, Expr::Function(_) | Expr::Class(_)) {
            let value = match wanted {
                Some(dst) => self.operand_in(value, 0, dst),
                None => self.value(value),
            };
            self.store_place(place, value);
            return value;
        }
        let result = self.result_register(wanted);
        if op != AssignOp::Plain {
            place = self.convert_key(place);
            self.load_place(place, result);
        }
        let evaluate_and_store = |e: &mut Self| {
            e.evaluate_named(value, name, result);
            e.store_place(place, result);
        };
        match op {
            AssignOp::Plain => evaluate_and_store(self),
            AssignOp::Logical(op) => self.unless(short_circuit_jump(op), result, evaluate_and_store),
            AssignOp::Binary(op) => {
                self.apply(op, result, value, position, result);
                self.store_place(place, result);
            }
        }
        result
    }

    /// `++` or `--`, with its result in `dst` if that is wanted.
    pub fn update(&mut self, update: &Update, dst: Option<Register>) {
        let step = if update.is_increment { Opcode::Increment } else { Opcode::Decrement };
        let (place, value) = match self.local_target(update.target) {
            Some(local) => (None, local),
            None => {
                let place = self.place(update.target, 0);
                let (place, value) = (self.convert_key(place), self.temporary());
                self.load_place(place, value);
                (Some(place), value)
            }
        };
        let mut result = value;
        if let Some(dst) = dst.filter(|_| !update.is_prefix) {
            // Stepping a numeric value cannot throw, so another local can take the old one at once.
            result = if place.is_none() && dst != value { dst } else { self.scratch(dst) };
            self.emit_at(update.position, Opcode::ToNumeric, (result, value));
            self.emit(step, (value, result));
        } else {
            self.emit_at(update.position, step, (value, value));
        }
        if let Some(place) = place {
            self.store_place(place, value);
        }
        if let Some(dst) = dst {
            self.copy(dst, result);
        }
    }
}
