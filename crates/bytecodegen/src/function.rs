//! Whole functions: their literals, closures, prologues and epilogues.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use camshaft_bytecode::{
    self as bytecode, Bytecode, Constant, FunctionLiteral, Opcode, Register, RegisterRange, RuntimeFunction, Text,
};
use camshaft_syntax::ast::{Code, Expr, Function, FunctionBody, FunctionKind, Pattern, Signature};
use camshaft_syntax::listing::Subject;
use camshaft_syntax::scope::{Location, ScopeId, VariableId, VariableKind};
use camshaft_syntax::{LazyFunction, Name, Program};

use crate::destructuring::Binding;
use crate::emitter::{Argument, Emitter, Unit};
use crate::suspension::RESUME_ARGUMENTS;

/// What a lazy function's literal keeps for its first call.
pub(crate) struct Deferred {
    pub function: LazyFunction,
    pub has_fields: bool,
}

/// The name that an anonymous function takes from where it stands.
#[derive(Clone, Copy)]
pub(crate) enum FunctionName {
    Known(Name),
    /// A register that holds a property key.
    Computed(Register),
}

impl FunctionName {
    pub const NONE: FunctionName = FunctionName::Known(Name::EMPTY);

    pub fn plain(name: Name) -> FunctionName {
        FunctionName::Known(if name == Name::DEFAULT_EXPORT { Name::DEFAULT } else { name })
    }
}

/// The literal of a function that the source does not spell out as one.
pub(crate) fn synthetic_literal(
    kind: bytecode::FunctionKind,
    name: Text,
    span: Range<u32>,
    bytecode: Arc<Bytecode>,
) -> FunctionLiteral {
    let bytecode = OnceLock::from(bytecode);
    FunctionLiteral {
        kind,
        is_strict: true,
        is_async: false,
        is_generator: false,
        exposes_callee: false,
        name,
        length: 0,
        parameter_count: 0,
        span,
        bytecode,
        lazy: None,
    }
}

impl Unit<'_> {
    pub fn program(&mut self, program: &Program, source_length: u32) -> Arc<FunctionLiteral> {
        let mut e = Emitter::new(self, self.tree.scopes[program.body.scope].parent, program.is_strict);
        let completion = e.top_level(program);
        e.emit(Opcode::Return, completion);
        let bytecode = e.finish(&Text::default(), Some(Subject::Program(*program)), 0);
        let literal = synthetic_literal(bytecode::FunctionKind::Script, Text::default(), 0..source_length, bytecode);
        Arc::new(FunctionLiteral { is_strict: program.is_strict, ..literal })
    }

    pub fn async_program(&mut self, program: &Program, source_length: u32) -> Arc<FunctionLiteral> {
        let mut e = Emitter::new(self, None, program.is_strict);
        let body = |e: &mut Emitter| {
            let (completion, array) = (e.top_level(program), e.temporary());
            e.emit(Opcode::CreateArray, (array, RegisterRange { first: completion, count: 1 }));
            e.leave_function(Some(array));
        };
        e.async_function(|_| {}, body);
        let bytecode = e.finish(&Text::default(), Some(Subject::Program(*program)), RESUME_ARGUMENTS);
        let literal = synthetic_literal(bytecode::FunctionKind::Script, Text::default(), 0..source_length, bytecode);
        Arc::new(FunctionLiteral { is_strict: program.is_strict, is_async: true, ..literal })
    }

    /// The literal of a function that stands in `scope`. `class` is the text of the class that it constructs, if any.
    pub fn literal_in(
        &mut self,
        function: &Function,
        name: Text,
        scope: ScopeId,
        class: Option<Range<u32>>,
        has_fields: bool,
    ) -> Arc<FunctionLiteral> {
        let Signature { kind, is_strict, is_async, is_generator, length, start, end, .. } = function.signature;
        let kind = match kind {
            FunctionKind::Declaration | FunctionKind::Expression => bytecode::FunctionKind::Normal,
            FunctionKind::Arrow => bytecode::FunctionKind::Arrow,
            FunctionKind::Method | FunctionKind::Getter | FunctionKind::Setter => bytecode::FunctionKind::Method,
            FunctionKind::BaseConstructor => bytecode::FunctionKind::BaseConstructor,
            FunctionKind::DerivedConstructor => bytecode::FunctionKind::DerivedConstructor,
        };
        let (bytecode, lazy) = match function.body {
            FunctionBody::Parsed(code) => {
                (OnceLock::from(self.function(&name, function.signature, code, has_fields)), None)
            }
            FunctionBody::Skipped(id) => {
                let deferred = Deferred { function: self.tree.lazy_function(function, id, scope), has_fields };
                (OnceLock::new(), Some(Arc::new(deferred) as _))
            }
        };
        let exposes_callee = !is_strict && function.signature.has_simple_parameters;
        let span = class.unwrap_or(start..end);
        Arc::new(FunctionLiteral {
            kind,
            is_strict,
            is_async,
            is_generator,
            exposes_callee,
            name,
            length,
            parameter_count: function.signature.parameter_count,
            span,
            bytecode,
            lazy,
        })
    }

    pub fn function(&mut self, name: &Text, signature: Signature, code: &Code, has_fields: bool) -> Arc<Bytecode> {
        let mut e = Emitter::new(self, self.tree.scopes[code.scope].parent, signature.is_strict);
        if e.must_stop() {
            return e.finish(name, None, 0);
        }
        let mut parameter_count = signature.parameter_count;
        if signature.is_async || signature.is_generator {
            parameter_count = parameter_count.max(RESUME_ARGUMENTS);
            e.coroutine_function(signature, code);
        } else {
            e.ordinary_function(signature, code, has_fields);
        }
        e.finish(name, Some(Subject::Function(signature, code)), parameter_count)
    }
}

impl Emitter<'_, '_> {
    /// `subject` is the part of the tree that the function came from, if the source has one for it.
    pub fn finish(mut self, name: &Text, subject: Option<Subject>, parameter_count: u32) -> Arc<Bytecode> {
        if self.unit.error.is_some() {
            self.code = bytecode::Builder::new();
        }
        self.emit(Opcode::ReturnUndefined, ());
        let mut bytecode = self.code.finish(parameter_count, self.local_count);
        bytecode.strict_spans = self.strict_spans.into();
        if let (Some(Subject::Function(_, code)), true) = (subject, self.unit.options.keeps_names) {
            let name_of = |target| match target {
                Pattern::Identifier(reference) => Some(self.unit.text(self.scopes[reference].name)),
                _ => None,
            };
            bytecode.parameter_names = code.parameters.iter().map(|each| each.target).map(name_of).collect();
        }
        if let (Some(observer), None) = (self.unit.options.observer, &self.unit.error) {
            let listing = self.unit.list(observer, name, subject, &bytecode).expect("a string takes any text");
            self.unit.listings.insert(self.serial, listing);
        }
        Arc::new(bytecode)
    }

    /// Runs the statements of a script or `eval`. Returns the register that holds their completion value.
    fn top_level(&mut self, program: &Program) -> Register {
        let completion = self.observable();
        self.completion = Some(completion);
        self.emit(Opcode::LoadUndefined, completion);
        self.enter_scope(program.body.scope);
        self.declare_externals(program.body.scope);
        self.statements(program.body.body);
        completion
    }

    /// Evaluates `expr`, giving it `name` if it is an anonymous function or class.
    pub fn evaluate_named(&mut self, expr: Expr, name: FunctionName, dst: Register) {
        match expr {
            Expr::Function(function) => {
                self.scoped(|e| e.closure(function, function.name.map_or(name, FunctionName::Known), dst))
            }
            Expr::Class(class) => self.scoped(|e| e.in_steps(dst, |e, dst| e.class(class, name, dst))),
            _ => self.evaluate(expr, dst),
        }
    }

    pub fn closure(&mut self, function: &Function, name: FunctionName, dst: Register) {
        let prefix = match function.signature.kind {
            FunctionKind::Getter => "get ",
            FunctionKind::Setter => "set ",
            _ => "",
        };
        let text = match name {
            FunctionName::Known(name) if prefix.is_empty() => self.unit.text(name),
            FunctionName::Known(name) => {
                Text::from_units(&prefix.encode_utf16().chain(self.unit.text(name).to_units()).collect::<Vec<_>>())
            }
            FunctionName::Computed(_) => Text::default(),
        };
        let literal = self.unit.literal_in(function, text, self.current_scope(), None, false);
        self.create_closure(literal, dst);
        self.name_at_run_time(dst, name, prefix);
    }

    pub fn name_at_run_time(&mut self, function: Register, name: FunctionName, prefix: &str) {
        if let FunctionName::Computed(key) = name {
            let prefix = self.text_constant(prefix);
            self.perform(RuntimeFunction::SetFunctionName, &[function.into(), key.into(), prefix.into()]);
        }
    }

    pub fn create_closure(&mut self, literal: Arc<FunctionLiteral>, dst: Register) {
        let literal = self.code.add_constant(Constant::Function(literal));
        self.scoped(|e| {
            let scope = e.innermost_scope();
            e.emit(Opcode::CreateClosure, (dst, scope, literal));
        });
    }

    pub fn variable_of_kind(&self, scope: ScopeId, kind: VariableKind) -> Option<VariableId> {
        self.scopes.variables_of(scope).find(|&id| self.scopes[id].kind == kind)
    }

    /// Loads `new.target`, as the function's first instruction.
    pub fn load_new_target(&mut self, is_class_constructor: bool) -> Register {
        let new_target = self.observable();
        self.emit(Opcode::LoadNewTarget, new_target);
        if is_class_constructor {
            self.unless(Opcode::JumpIfNotUndefined, new_target, |e| {
                let callee = e.loaded(Opcode::LoadCallee);
                e.perform(RuntimeFunction::ThrowClassCalled, &[callee.into()]);
            });
        }
        new_target
    }

    fn ordinary_function(&mut self, signature: Signature, code: &Code, has_fields: bool) {
        let is_derived = signature.kind == FunctionKind::DerivedConstructor;
        let is_constructor = is_derived || signature.kind == FunctionKind::BaseConstructor;
        let has_new_target = is_constructor || self.variable_of_kind(code.scope, VariableKind::NewTarget).is_some();
        let new_target = has_new_target.then(|| self.load_new_target(is_constructor));
        if is_derived {
            self.has_fields = Some(has_fields);
            self.epilogue = Some((self.observable(), self.label()));
        } else if has_fields {
            self.scoped(|e| {
                let constructor = e.loaded(Opcode::LoadCallee);
                e.initialize_fields(constructor, Register::THIS);
            });
        }
        self.prologue(signature, code, new_target);
        self.body(code);
        if let Some((result, epilogue)) = self.epilogue {
            self.derived_result(code, result, epilogue);
        }
    }

    /// Ends a derived constructor, outside any `try` of its own: it returns an object, or else `this`.
    fn derived_result(&mut self, code: &Code, result: Register, epilogue: bytecode::Label) {
        let implicit = self.label();
        if self.code.is_used(epilogue) {
            self.jump(implicit);
            self.bind(epilogue);
            self.unless(Opcode::JumpIfNotObject, result, |e| e.emit(Opcode::Return, result));
            self.emit(Opcode::JumpIfUndefined, (result, implicit));
            self.perform(RuntimeFunction::ThrowBadConstructorResult, &[result.into()]);
        }
        self.bind(implicit);
        let this = match self.variable_of_kind(code.scope, VariableKind::This) {
            Some(this) => self.variable_value(this),
            None => self.loaded(Opcode::LoadHole),
        };
        self.unless(Opcode::JumpIfNotHole, this, |e| {
            e.perform(RuntimeFunction::ThrowBadConstructorResult, &[Argument::Undefined])
        });
        self.emit(Opcode::Return, this);
    }

    /// Enters a function's scope, and initializes its implicit variables and its parameters.
    pub fn prologue(&mut self, signature: Signature, code: &Code, new_target: Option<Register>) {
        let this = match signature.kind {
            FunctionKind::DerivedConstructor => None,
            _ => Some(Register::THIS),
        };
        // A suspended function keeps only its locals.
        if self.coroutine.is_none() {
            self.leave_in_place(code, this.filter(|_| self.is_strict), new_target);
        }
        self.enter_scope(code.scope);
        self.implicit_variables(code.scope, this, new_target);
        if let Some(arguments) = self.variable_of_kind(code.scope, VariableKind::Arguments) {
            self.initialize_arguments(arguments, code);
        }
        self.scoped(|e| {
            let rest = code.rest.map(|pattern| {
                let array = e.temporary();
                e.emit(Opcode::CreateRest, (array, code.parameters.len() as u32));
                (pattern, array)
            });
            for (index, parameter) in (0..).zip(code.parameters) {
                e.apply_default(*parameter, Register::parameter(index));
                e.bind_pattern(parameter.target, Binding::Initialize, Register::parameter(index));
            }
            if let Some((pattern, array)) = rest {
                e.bind_pattern(pattern, Binding::Initialize, array);
            }
        });
    }

    /// Lets variables use the registers in which their values arrive.
    fn leave_in_place(&mut self, code: &Code, this: Option<Register>, new_target: Option<Register>) {
        let scopes = self.scopes;
        let parameters = (0..).zip(code.parameters).filter_map(|(index, parameter)| match parameter.target {
            Pattern::Identifier(reference) => Some((scopes[reference].variable?, Register::parameter(index))),
            _ => None,
        });
        let implicit = [(VariableKind::This, this), (VariableKind::NewTarget, new_target)]
            .map(|(kind, register)| self.variable_of_kind(code.scope, kind).zip(register));
        for (id, register) in parameters.chain(implicit.into_iter().flatten()) {
            if scopes[id].location == Location::Register && !scopes[id].needs_hole {
                self.unit.registers[id.index()] = Some(register);
            }
        }
    }

    /// `this` is `None` in a derived constructor, and `new_target` is where it is `undefined`.
    pub fn implicit_variables(&mut self, scope: ScopeId, this: Option<Register>, new_target: Option<Register>) {
        let scopes = self.scopes;
        for id in scopes.variables_of(scope) {
            match (scopes[id].kind, this, new_target) {
                (VariableKind::This, None, _) => {
                    if let Some(register) = self.register_of(id).filter(|_| !scopes[id].needs_hole) {
                        self.emit(Opcode::LoadHole, register);
                    }
                }
                (VariableKind::This, Some(this), _) if self.is_strict => self.write_variable(id, this),
                (VariableKind::This, Some(this), _) => {
                    self.initialize_with(id, |e, dst| e.emit(Opcode::ConvertThis, (dst, this)))
                }
                (VariableKind::NewTarget, _, Some(new_target)) => self.write_variable(id, new_target),
                (VariableKind::NewTarget, _, None) => {
                    self.initialize_with(id, |e, dst| e.emit(Opcode::LoadUndefined, dst))
                }
                (VariableKind::Callee | VariableKind::SelfName, ..) => {
                    self.initialize_with(id, |e, dst| e.emit(Opcode::LoadCallee, dst))
                }
                (VariableKind::HomeObject, ..) => self.initialize_with(id, |e, dst| {
                    e.emit(Opcode::LoadCallee, dst);
                    let name = e.code.add_constant(Constant::HomeObjectName);
                    e.emit(Opcode::GetProperty, (dst, dst, name));
                }),
                _ => {}
            }
        }
    }

    /// Enters the body's own scope, if it has one. A `var` there starts with the value of a parameter of its name.
    pub fn enter_body(&mut self, code: &Code) {
        let scopes = self.scopes;
        if code.body.scope == code.scope {
            return;
        }
        self.enter_scope(code.body.scope);
        for var in scopes.variables_of(code.body.scope).filter(|&id| scopes[id].kind == VariableKind::Var) {
            let same =
                |&id: &VariableId| scopes[id].name == scopes[var].name && scopes[id].kind != VariableKind::SelfName;
            if let Some(parameter) = scopes.variables_of(code.scope).find(same) {
                self.initialize_with(var, |e, dst| {
                    let value = e.read_variable(parameter, dst);
                    e.copy(dst, value);
                });
            }
        }
    }

    pub fn body(&mut self, code: &Code) {
        self.enter_body(code);
        self.statements(code.body.body);
    }
}
