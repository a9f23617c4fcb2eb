//! Storing a value into a pattern.

use camshaft_bytecode::{Opcode, Register, RegisterRange, RuntimeFunction};
use camshaft_syntax::ast::{ArrayPattern, Element, Expr, ObjectPattern, Pattern};
use camshaft_syntax::scope::VariableId;

use crate::assignment::Place;
use crate::emitter::Emitter;
use crate::function::FunctionName;
use crate::iterator::Iteration;

/// What storing into an identifier means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    /// It gets its first value, as by `let` or a parameter.
    Initialize,
    Assign,
}

/// A pattern, with what has to be evaluated before its value already evaluated.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Variable(VariableId),
    Place(Place),
    Array(&'a ArrayPattern<'a>, Binding),
    Object(&'a ObjectPattern<'a>, Binding),
}

impl Emitter<'_, '_> {
    pub fn target<'a>(&mut self, pattern: Pattern<'a>, binding: Binding) -> Target<'a> {
        match pattern {
            Pattern::Identifier(id) if binding == Binding::Initialize => {
                Target::Variable(self.scopes[id].variable.expect("a declaration is bound to its variable"))
            }
            Pattern::Identifier(id) => Target::Place(self.place(Expr::Identifier(id), u32::MAX)),
            Pattern::Expr(&expr) => Target::Place(self.place(expr, u32::MAX)),
            Pattern::Array(array) => Target::Array(array, binding),
            Pattern::Object(object) => Target::Object(object, binding),
        }
    }

    /// The register that storing into a target simply overwrites, if there is one.
    pub fn target_register(&self, target: Target) -> Option<Register> {
        match target {
            Target::Variable(id) => self.register_of(id),
            Target::Place(Place::Variable { reference, .. }) => self.assignable_register(reference),
            _ => None,
        }
    }

    pub fn store_target(&mut self, target: Target, value: Register) {
        match target {
            Target::Variable(id) => self.write_variable(id, value),
            Target::Place(place) => self.store_place(place, value),
            _ if self.must_stop() => {}
            Target::Array(array, binding) => self.array_pattern(array, binding, value),
            Target::Object(object, binding) => self.object_pattern(object, binding, value),
        }
    }

    /// `value` must not be a variable that the pattern can assign.
    pub fn bind_pattern(&mut self, pattern: Pattern, binding: Binding, value: Register) {
        self.scoped(|e| {
            let target = e.target(pattern, binding);
            // A repeated parameter name stands for the last register that has it, and earlier ones must not overwrite that.
            let is_in_place =
                binding == Binding::Initialize && e.target_register(target).is_some_and(|r| r.local_index().is_none());
            if !is_in_place {
                e.store_target(target, value);
            }
        });
    }

    /// Replaces an `undefined` in `value` with the element's default.
    pub fn apply_default(&mut self, element: Element, value: Register) {
        let Some(default) = element.default else { return };
        let name = match element.target {
            Pattern::Identifier(id) => FunctionName::plain(self.scopes[id].name),
            _ => FunctionName::NONE,
        };
        self.unless(Opcode::JumpIfNotUndefined, value, |e| e.evaluate_named(default, name, value));
    }

    /// Stores what `fetch` produces into an element. `fetch` writes its register only once nothing more can throw.
    fn bind_element(&mut self, element: Element, binding: Binding, fetch: impl FnOnce(&mut Self, Register)) {
        self.scoped(|e| {
            let target = e.target(element.target, binding);
            let direct = e.target_register(target).filter(|_| element.default.is_none());
            let value = direct.unwrap_or_else(|| e.temporary());
            fetch(e, value);
            e.apply_default(element, value);
            e.store_target(target, value);
        });
    }

    fn object_pattern(&mut self, pattern: &ObjectPattern, binding: Binding, object: Register) {
        let position = pattern.position;
        // Reading a named property throws for a nullish value by itself, if nothing observable comes before it.
        let starts_with_read = matches!(pattern.properties, [(key, element), ..]
            if self.property_name(*key).is_some() && !matches!(element.target, Pattern::Expr(_)));
        if !starts_with_read {
            self.unless(Opcode::JumpIfNotNullish, object, |e| {
                e.throw(Some(position), RuntimeFunction::ThrowTypeError, "Cannot destructure 'undefined' or 'null'.");
            });
        }
        let excluded = pattern.rest.map(|_| {
            let keys = self.temporary();
            self.emit(Opcode::CreateArray, (keys, RegisterRange::EMPTY));
            keys
        });
        for &(key, element) in pattern.properties {
            self.scoped(|e| {
                let evaluated = e.key_as_name(key);
                if let Some(excluded) = excluded {
                    let key = e.key_register(evaluated);
                    e.emit(Opcode::AppendElement, (excluded, key));
                }
                e.bind_element(element, binding, |e, dst| match e.property_name(key) {
                    Some(name) => e.get_named(dst, object, name, position),
                    None => {
                        let key = e.key_register(evaluated);
                        e.emit_at(position, Opcode::GetElement, (dst, object, key));
                    }
                });
            });
        }
        if let Some((target, excluded)) = pattern.rest.zip(excluded) {
            self.bind_element(Element { target, default: None }, binding, |e, dst| {
                e.runtime_at(Some(position), dst, RuntimeFunction::CreateRestObject, &[object.into(), excluded.into()]);
            });
        }
    }

    fn array_pattern(&mut self, pattern: &ArrayPattern, binding: Binding, iterable: Register) {
        let iteration = self.start_iteration(iterable, pattern.position);
        let is_done = self.loaded(Opcode::LoadFalse);
        let close = |e: &mut Self| e.unless(Opcode::JumpIfTrue, is_done, |e| e.close_iterator(iteration));
        let abandon = |e: &mut Self| e.unless(Opcode::JumpIfTrue, is_done, |e| e.abandon_iterator(iteration));
        let guard = self.guarded(|e| {
            for (index, element) in pattern.elements.iter().enumerate() {
                let step = |e: &mut Self, dst| e.pattern_step(iteration, is_done, index == 0, dst);
                match element {
                    Some(element) => e.bind_element(*element, binding, |e, dst| step(e, Some(dst))),
                    None => step(e, None),
                }
            }
            if let Some(target) = pattern.rest {
                e.bind_element(Element { target, default: None }, binding, |e, dst| {
                    e.in_steps(dst, |e, dst| e.collect_rest(iteration, is_done, dst))
                });
            }
        });
        if pattern.rest.is_none() {
            close(self);
        }
        self.finish_guard(guard, close, abandon);
    }

    /// Takes the next value, or `undefined`. `is_done` is set meanwhile, since an iterator that throws is not closed.
    fn pattern_step(&mut self, iteration: Iteration, is_done: Register, is_first: bool, dst: Option<Register>) {
        let (exhausted, end) = (self.label(), self.label());
        if !is_first {
            self.emit(Opcode::JumpIfTrue, (is_done, exhausted));
        }
        self.load_boolean(is_done, true);
        self.step(iteration, dst, exhausted);
        self.load_boolean(is_done, false);
        self.jump(end);
        self.bind(exhausted);
        self.emit(Opcode::NoteReached, ());
        dst.inspect(|&dst| self.emit(Opcode::LoadUndefined, dst));
        self.bind(end);
    }

    fn collect_rest(&mut self, iteration: Iteration, is_done: Register, array: Register) {
        let (value, end) = (self.temporary(), self.label());
        self.emit(Opcode::CreateArray, (array, RegisterRange::EMPTY));
        self.emit(Opcode::JumpIfTrue, (is_done, end));
        self.load_boolean(is_done, true);
        if let Some(index) = iteration.index {
            self.unless(Opcode::JumpIfNotHole, iteration.next, |e| {
                let operands = [array, iteration.iterator, index].map(Into::into);
                e.perform_at(Some(iteration.position), RuntimeFunction::AppendRest, &operands);
                e.jump(end);
            });
        }
        self.repeat(false, |e| {
            e.step(iteration, Some(value), end);
            e.emit(Opcode::AppendElement, (array, value));
        });
        self.bind(end);
    }
}
