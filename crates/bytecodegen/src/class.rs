//! Classes: their definition, and the functions that the source only implies.

use std::sync::Arc;

use camshaft_bytecode::{self as bytecode, Constant, FunctionLiteral, Opcode, Register, RuntimeFunction, Text};
use camshaft_syntax::ast::{Class, ClassMember, ClassMemberKind, Expr, FunctionKind, PropertyKey};
use camshaft_syntax::scope::{ScopeId, VariableId, VariableKind};

use crate::emitter::{Argument, Emitter};
use crate::function::{FunctionName, synthetic_literal};

/// The members that an initializer installs on each instance, or on the class itself.
fn initialized_members<'a>(
    class: &Class<'a>,
    is_static: bool,
) -> impl Iterator<Item = &'a ClassMember<'a>> + Clone + use<'a> {
    class.members.iter().filter(move |member| {
        let is_public_method = matches!(member.kind, ClassMemberKind::Method(..)) && member.stash.is_none();
        member.is_static == is_static && !is_public_method
    })
}

impl Emitter<'_, '_> {
    /// `dst` must be a temporary.
    ///
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>
    pub fn class(&mut self, class: &Class, name: FunctionName, dst: Register) {
        if self.must_stop() {
            return;
        }
        let name = class.name.map_or(name, FunctionName::Known);
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        let is_inert = |member: &ClassMember| {
            !matches!(
                member.kind,
                ClassMemberKind::Method(PropertyKey::Computed(_), _)
                    | ClassMemberKind::Field(PropertyKey::Computed(_), _)
            )
        };
        let has_expressions = class.heritage.is_some_and(|heritage| !matches!(heritage, Expr::Identifier(_)))
            || !class.members.iter().all(is_inert);
        if !was_strict && has_expressions {
            self.strict_spans.push(class.start..class.end);
        }
        self.in_scope(class.scope, |e| {
            let heritage = class.heritage.map(|heritage| e.value(heritage));
            e.in_scope(class.body_scope, |e| e.class_body(class, name, heritage, dst));
        });
        self.is_strict = was_strict;
    }

    fn class_body(&mut self, class: &Class, name: FunctionName, heritage: Option<Register>, constructor: Register) {
        let scopes = self.scopes;
        for id in scopes.variables_of(class.body_scope).filter(|&id| scopes[id].kind == VariableKind::PrivateName) {
            let description = self.string_constant(scopes[id].name);
            self.initialize_with(id, |e, dst| {
                e.runtime(dst, RuntimeFunction::CreatePrivateName, &[description.into()])
            });
        }
        let has_fields = initialized_members(class, false).next().is_some();
        let text = if let FunctionName::Known(name) = name { self.unit.text(name) } else { Text::default() };
        let literal = match class.constructor {
            Some(function) => {
                self.unit.literal_in(function, text, class.body_scope, Some(class.start..class.end), has_fields)
            }
            None => self.default_constructor(class, text, has_fields),
        };
        self.create_closure(literal, constructor);
        self.name_at_run_time(constructor, name, "");

        let prototype = self.temporary();
        let operands =
            [constructor.into(), heritage.is_some().into(), heritage.map_or(Argument::Undefined, Into::into)];
        self.runtime_at(Some(class.start), prototype, RuntimeFunction::DefineClass, &operands);
        if class.constructor.is_some_and(|function| function.signature.uses_home_object) {
            self.perform(RuntimeFunction::SetHomeObject, &[constructor.into(), prototype.into()]);
        }
        for member in class.members {
            self.scoped(|e| e.define_member(member, if member.is_static { constructor } else { prototype }));
        }
        class.members.iter().for_each(|member| self.scoped(|e| e.pair_private_accessor(member, class)));
        if let Some(binding) = class.binding {
            self.write_variable(binding, constructor);
        }
        if has_fields {
            let initializer = self.initializer(class, false, prototype);
            self.perform(RuntimeFunction::SetFieldInitializer, &[constructor.into(), initializer.into()]);
        } else if class.heritage.is_some() && class.constructor.is_some() {
            // A `super()` in an arrow function or an `eval` asks for one, and must not find the heritage's.
            self.perform(RuntimeFunction::SetFieldInitializer, &[constructor.into(), Argument::Undefined]);
        }
        if initialized_members(class, true).next().is_some() {
            let initializer = self.initializer(class, true, constructor);
            self.emit_at(class.start, Opcode::CallMethod0, (initializer, initializer, constructor));
        }
    }

    /// Does what a member needs done when the class is defined.
    fn define_member(&mut self, member: &ClassMember, home: Register) {
        match (member.kind, member.stash) {
            (ClassMemberKind::Method(key, function), stash) => {
                let name = self.key_as_name(key);
                let method = self.method(function, name, home);
                match (stash, function.signature.kind) {
                    (Some(stash), _) => self.write_variable(stash, method),
                    (None, FunctionKind::Method) => {
                        let key = self.key_register(name);
                        self.perform(RuntimeFunction::DefineMethod, &[home.into(), key.into(), method.into()]);
                    }
                    (None, kind) => self.define_accessor(kind, home, name, method, false),
                }
            }
            (ClassMemberKind::Field(key, _), Some(stash)) => {
                let key = self.key_as_name(key);
                let key = self.key_register(key);
                self.write_variable(stash, key);
            }
            _ => {}
        }
    }

    fn default_constructor(&mut self, class: &Class, name: Text, has_fields: bool) -> Arc<FunctionLiteral> {
        let mut e = Emitter::new(self.unit, Some(class.body_scope), true);
        let new_target = e.load_new_target(true);
        let (mut kind, mut this) = (bytecode::FunctionKind::BaseConstructor, Register::THIS);
        let constructor = e.loaded(Opcode::LoadCallee);
        if class.heritage.is_some() {
            (kind, this) = (bytecode::FunctionKind::DerivedConstructor, e.temporary());
            let arguments = e.temporary();
            e.emit(Opcode::CreateRest, (arguments, 0u32));
            e.emit(Opcode::LoadPrototype, (this, constructor));
            e.emit_at(class.start, Opcode::ConstructWithArray, (this, this, new_target, arguments));
        }
        if has_fields {
            e.initialize_fields(constructor, this);
        }
        e.emit(Opcode::Return, this);
        let bytecode = e.finish(&name, None, 0);
        Arc::new(synthetic_literal(kind, name, class.start..class.end, bytecode))
    }

    /// Runs the initializer of the class `constructor`, if it has one, on a new instance.
    pub fn initialize_fields(&mut self, constructor: Register, this: Register) {
        let initializer = self.temporary();
        let name = self.code.add_constant(Constant::FieldInitializerName);
        self.emit(Opcode::GetProperty, (initializer, constructor, name));
        self.unless(Opcode::JumpIfUndefined, initializer, |e| {
            e.emit(Opcode::CallMethod0, (initializer, initializer, this))
        });
    }

    /// Makes the method that gives its receiver the private methods and the fields, and runs any static blocks.
    fn initializer(&mut self, class: &Class, is_static: bool, home: Register) -> Register {
        let members = initialized_members(class, is_static);
        let mut e = Emitter::new(self.unit, Some(class.body_scope), true);
        members.clone().for_each(|member| e.scoped(|e| e.install_private_method(member, class)));
        let mut uses_home_object = false;
        for member in members {
            let scope = match member.kind {
                ClassMemberKind::Method(..) => None,
                ClassMemberKind::Field(key, value) => {
                    e.scoped(|e| e.install_field(member, key, value));
                    value.map(|(scope, _)| scope)
                }
                ClassMemberKind::StaticBlock(block) => {
                    e.in_initializer(block.scope, |e| e.statements(block.body));
                    Some(block.scope)
                }
            };
            uses_home_object |=
                scope.is_some_and(|scope| e.variable_of_kind(scope, VariableKind::HomeObject).is_some());
        }
        let name = if is_static { "<static_initializer>" } else { "<instance_members_initializer>" }.into();
        let bytecode = e.finish(&name, None, 0);
        let literal = synthetic_literal(bytecode::FunctionKind::Method, name, class.start..class.end, bytecode);
        let initializer = self.temporary();
        self.create_closure(Arc::new(literal), initializer);
        if uses_home_object {
            self.perform(RuntimeFunction::SetHomeObject, &[initializer.into(), home.into()]);
        }
        initializer
    }

    fn in_initializer(&mut self, scope: ScopeId, generate: impl FnOnce(&mut Self)) {
        self.in_scope(scope, |e| {
            e.implicit_variables(scope, Some(Register::THIS), None);
            generate(e);
        });
    }

    /// The name, kind and stash of a private method, getter or setter.
    fn private_method(&self, member: &ClassMember) -> Option<(VariableId, FunctionKind, VariableId)> {
        let ClassMemberKind::Method(PropertyKey::Private(name), function) = member.kind else { return None };
        Some((self.scopes[name].variable?, function.signature.kind, member.stash?))
    }

    /// The stash of the other half of a private accessor.
    fn other_half(&self, name: VariableId, kind: FunctionKind, class: &Class) -> Option<VariableId> {
        let mut methods = class.members.iter().filter_map(|sibling| self.private_method(sibling));
        methods.find(|other| other.0 == name && other.1 != kind).map(|other| other.2)
    }

    /// Replaces a private getter, or a setter that has none, by the pair that all instances share.
    fn pair_private_accessor(&mut self, member: &ClassMember, class: &Class) {
        let Some((name, kind, stash)) = self.private_method(member).filter(|each| each.1 != FunctionKind::Method)
        else {
            return;
        };
        let halves = match (kind, self.other_half(name, kind, class)) {
            (FunctionKind::Getter, setter) => [Some(stash), setter],
            (_, None) => [None, Some(stash)],
            (_, Some(_)) => return,
        };
        let (halves, pair) = (
            halves.map(|half| half.map_or(Argument::Undefined, |half| self.variable_value(half).into())),
            self.temporary(),
        );
        self.runtime(pair, RuntimeFunction::CreateAccessor, &halves);
        self.write_variable(stash, pair);
    }

    fn install_private_method(&mut self, member: &ClassMember, class: &Class) {
        let Some((name, kind, stash)) = self.private_method(member) else { return };
        if kind != FunctionKind::Setter || self.other_half(name, kind, class).is_none() {
            let operands = (Register::THIS, self.variable_value(name), self.variable_value(stash));
            self.emit(Opcode::DefinePrivateMethod, operands);
        }
    }

    fn install_field(&mut self, member: &ClassMember, key: PropertyKey, value: Option<(ScopeId, Expr)>) {
        let name = match member.stash {
            Some(stash) => FunctionName::Computed(self.variable_value(stash)),
            None => self.key_as_name(key),
        };
        let register = self.temporary();
        match value {
            Some((scope, value)) => self.in_initializer(scope, |e| e.evaluate_named(value, name, register)),
            None => self.emit(Opcode::LoadUndefined, register),
        }
        if let PropertyKey::Private(private) = key {
            let private = self.internal_value(private);
            self.emit(Opcode::DefinePrivateField, (Register::THIS, private, register));
        } else {
            self.define(Register::THIS, name, register);
        }
    }
}
