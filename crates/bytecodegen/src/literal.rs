//! Array, object and template literals.

use camshaft_bytecode::{Constant, Opcode, Register, RuntimeFunction};
use camshaft_syntax::Name;
use camshaft_syntax::ast::{Expr, Function, FunctionKind, Object, Property, PropertyKey, Template};

use crate::emitter::Emitter;
use crate::function::FunctionName;

/// The most values that `CreateArray` and `CreateObject` take.
const MAX_INITIAL_VALUES: usize = 32;

impl Emitter<'_, '_> {
    pub fn array(&mut self, items: &[Expr], dst: Register) {
        if !items.is_empty() && items.iter().all(|&item| self.is_primitive_literal(item)) {
            let elements = Constant::Elements(items.iter().map(|&item| self.primitive_literal(item)).collect());
            let elements = self.code.add_constant(elements);
            return self.emit(Opcode::CreateConstantArray, (dst, elements));
        }
        let is_plain = |item: &&Expr| !matches!(item, Expr::Spread(_) | Expr::Elision);
        let (initial, later) = items.split_at(items.iter().take(MAX_INITIAL_VALUES).take_while(is_plain).count());
        let array = if later.is_empty() { dst } else { self.scratch(dst) };
        self.scoped(|e| {
            let values = e.consecutive(0, initial.iter(), |e, &item, dst| e.evaluate(item, dst));
            e.emit(Opcode::CreateArray, (array, values));
        });
        for &item in later {
            self.scoped(|e| {
                let value = match item {
                    Expr::Spread(&iterable) => {
                        let iterable = e.value(iterable);
                        return e.emit(Opcode::AppendSpread, (array, iterable));
                    }
                    Expr::Elision => e.loaded(Opcode::LoadHole),
                    _ => e.value(item),
                };
                e.emit(Opcode::AppendElement, (array, value));
            });
        }
        self.copy(dst, array);
    }

    /// The name and value of a property that can be made before its object.
    fn plain_property<'a>(&self, property: Property<'a>) -> Option<(Name, Expr<'a>)> {
        let (key, value) = match property {
            Property::Value(key, value) => (key, value),
            Property::Method(key, function)
                if function.signature.kind == FunctionKind::Method && !function.signature.uses_home_object =>
            {
                (key, Expr::Function(function))
            }
            _ => return None,
        };
        Some((self.property_name(key)?, value))
    }

    /// The name of a key, if a property instruction can take it.
    pub fn property_name(&self, key: PropertyKey) -> Option<Name> {
        match key {
            PropertyKey::Named(name) if self.unit.array_index(name).is_none() => Some(name),
            _ => None,
        }
    }

    pub fn object(&mut self, object: &Object, dst: Register) {
        let mut initial: Vec<(Name, Expr)> = Vec::new();
        for &property in object.properties.iter().take(MAX_INITIAL_VALUES) {
            match self.plain_property(property) {
                Some((name, value)) if initial.iter().all(|earlier| earlier.0 != name) => initial.push((name, value)),
                _ => break,
            }
        }
        let later = &object.properties[initial.len()..];
        let object = if later.is_empty() { dst } else { self.scratch(dst) };
        self.scoped(|e| {
            let values = e.consecutive(0, initial.iter(), |e, &(name, value), dst| {
                e.evaluate_named(value, FunctionName::plain(name), dst)
            });
            let keys =
                e.code.add_constant(Constant::Keys(initial.iter().map(|&(name, _)| e.unit.text(name)).collect()));
            // A spread usually brings several properties, and those without a slot cost an allocation.
            let slots = |property: &Property| match property {
                Property::Prototype(_) => 0,
                Property::Spread(_) => 4,
                _ => 1,
            };
            let spare: u32 = later.iter().map(slots).sum();
            e.emit(Opcode::CreateObject, (object, keys, spare, values));
        });
        for &property in later {
            self.scoped(|e| e.later_property(object, property));
        }
        self.copy(dst, object);
    }

    fn later_property(&mut self, object: Register, property: Property) {
        match property {
            Property::Prototype(prototype) => {
                let prototype = self.value(prototype);
                self.perform(RuntimeFunction::SetLiteralPrototype, &[object.into(), prototype.into()]);
            }
            Property::Spread(source) => {
                let source = self.value(source);
                self.perform(RuntimeFunction::CopyDataProperties, &[object.into(), source.into()]);
            }
            Property::Value(key, value) => {
                let (name, register) = (self.key_as_name(key), self.temporary());
                self.evaluate_named(value, name, register);
                self.define(object, name, register);
            }
            Property::Method(key, function) => {
                let name = self.key_as_name(key);
                let method = self.method(function, name, object);
                match function.signature.kind {
                    FunctionKind::Method => self.define(object, name, method),
                    kind => self.define_accessor(kind, object, name, method, true),
                }
            }
        }
    }

    /// Evaluates a key, in the form in which it also names a function.
    pub fn key_as_name(&mut self, key: PropertyKey) -> FunctionName {
        match key {
            PropertyKey::Named(name) => FunctionName::plain(name),
            PropertyKey::Private(reference) => FunctionName::plain(self.scopes[reference].name),
            PropertyKey::Computed(expr) => {
                let key = self.temporary();
                self.evaluate(expr, key);
                if !matches!(expr, Expr::String(_) | Expr::Number(_)) {
                    self.emit(Opcode::ToPropertyKey, (key, key));
                }
                FunctionName::Computed(key)
            }
        }
    }

    pub fn key_register(&mut self, key: FunctionName) -> Register {
        match key {
            FunctionName::Known(name) => {
                self.value(self.unit.array_index(name).map_or(Expr::String(name), |index| Expr::Number(index.into())))
            }
            FunctionName::Computed(key) => key,
        }
    }

    /// Creates an enumerable data property.
    pub fn define(&mut self, object: Register, key: FunctionName, value: Register) {
        match key {
            FunctionName::Known(name) if self.unit.array_index(name).is_none() => {
                let name = self.string_constant(name);
                self.emit(Opcode::DefineProperty, (object, name, value));
            }
            _ => {
                let key = self.key_register(key);
                self.emit(Opcode::DefineElement, (object, key, value));
            }
        }
    }

    pub fn define_accessor(
        &mut self,
        kind: FunctionKind,
        object: Register,
        key: FunctionName,
        accessor: Register,
        enumerable: bool,
    ) {
        let define =
            if kind == FunctionKind::Getter { RuntimeFunction::DefineGetter } else { RuntimeFunction::DefineSetter };
        let key = self.key_register(key);
        self.perform(define, &[object.into(), key.into(), accessor.into(), enumerable.into()]);
    }

    /// Makes the closure of a method or accessor whose `super` starts from `home`.
    pub fn method(&mut self, function: &Function, name: FunctionName, home: Register) -> Register {
        let method = self.temporary();
        self.closure(function, name, method);
        if function.signature.uses_home_object {
            self.perform(RuntimeFunction::SetHomeObject, &[method.into(), home.into()]);
        }
        method
    }

    /// `dst` must be a temporary.
    pub fn template(&mut self, template: &Template, dst: Register) {
        let mut strings = template.strings.iter().map(|string| string.cooked.unwrap_or(Name::EMPTY));
        let head = strings.next().unwrap_or(Name::EMPTY);
        let mut is_started = head != Name::EMPTY || template.substitutions.is_empty();
        if is_started {
            self.load_string(dst, head);
        }
        let part = self.temporary();
        for (&substitution, tail) in template.substitutions.iter().zip(strings) {
            let value = self.operand_in(substitution, 0, part);
            self.emit(Opcode::ToString, (if is_started { part } else { dst }, value));
            if std::mem::replace(&mut is_started, true) {
                self.emit(Opcode::Add, (dst, dst, part));
            }
            if tail != Name::EMPTY {
                self.load_string(part, tail);
                self.emit(Opcode::Add, (dst, dst, part));
            }
        }
    }
}
