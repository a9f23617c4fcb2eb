//! Declarations: hoisting functions, initializing variables, and creating those that belong to the global object or
//! to the caller of an `eval`.

use camshaft_bytecode::{Constant, GlobalDeclaration, GlobalKind, Opcode, Register, RuntimeFunction};
use camshaft_syntax::ast::{Declaration, DeclarationKind, Declarator, Expr, Pattern, Stmt};
use camshaft_syntax::scope::{EvalVarHome, Location, ScopeId, ScopeKind, Variable, VariableId, VariableKind};

use crate::destructuring::Binding;
use crate::disposal::is_using;
use crate::emitter::Emitter;
use crate::function::FunctionName;
use crate::syntax_error;

impl Binding {
    /// How a declaration of this kind stores its values.
    pub fn of(kind: DeclarationKind) -> Binding {
        if kind == DeclarationKind::Var { Binding::Assign } else { Binding::Initialize }
    }
}

impl Emitter<'_, '_> {
    /// Where a variable with an external location is created.
    fn home_of(&self, variable: &Variable) -> EvalVarHome {
        match self.scopes[variable.scope].kind {
            ScopeKind::Eval => self.scopes.eval_var_home(variable.scope, self.unit.tree.names.text(variable.name)),
            _ => EvalVarHome::Global,
        }
    }

    /// Creates the top-level variables of a script or a sloppy `eval`.
    ///
    /// <https://tc39.es/ecma262/#sec-evaldeclarationinstantiation>
    pub fn declare_externals(&mut self, scope: ScopeId) {
        let scopes = self.scopes;
        let mut globals = Vec::new();
        for variable in scopes.variables_of(scope).map(|id| &scopes[id]).filter(|v| v.location == Location::External) {
            match self.home_of(variable) {
                EvalVarHome::Global => {
                    let kind = match variable.kind {
                        _ if variable.is_only_hoisted => GlobalKind::BlockFunction,
                        VariableKind::Function => GlobalKind::Function,
                        VariableKind::Let => GlobalKind::Let,
                        VariableKind::Const => GlobalKind::Const,
                        _ => GlobalKind::Var,
                    };
                    globals.push(GlobalDeclaration { name: self.unit.text(variable.name), kind });
                }
                EvalVarHome::Object(_) => self.scoped(|e| {
                    let (scope, name) = (e.innermost_scope(), e.string_constant(variable.name));
                    e.perform(RuntimeFunction::DeclareEvalVariable, &[scope.into(), name.into()]);
                }),
                EvalVarHome::Conflict if !variable.is_only_hoisted => {
                    let name = self.unit.tree.names.display(variable.name);
                    self.fail(syntax_error(
                        variable.position,
                        format!("Identifier '{name}' has already been declared"),
                    ));
                }
                EvalVarHome::Conflict | EvalVarHome::Slot(..) => {}
            }
        }
        if !globals.is_empty() {
            let globals = self.code.add_constant(Constant::Declarations(globals));
            let is_eval = scopes[scope].kind == ScopeKind::Eval;
            self.perform_at(Some(0), RuntimeFunction::DeclareGlobals, &[globals.into(), is_eval.into()]);
        }
    }

    /// Stores a function in its variable, past any `with` object. `global` does so if the variable is a global one.
    fn store_function(&mut self, id: VariableId, value: Register, global: RuntimeFunction) {
        let variable = &self.scopes[id];
        if variable.location != Location::External {
            return self.write_variable(id, value);
        }
        let name = self.string_constant(variable.name);
        match self.home_of(variable) {
            EvalVarHome::Global => self.perform(global, &[name.into(), value.into()]),
            EvalVarHome::Slot(scope, slot) => self.store_slot(scope, slot, value),
            EvalVarHome::Object(_) => {
                let scope = self.innermost_scope();
                self.perform(RuntimeFunction::SetEvalVariable, &[scope.into(), name.into(), value.into()]);
            }
            EvalVarHome::Conflict => {}
        }
    }

    /// Creates the functions that `statements` declare.
    pub fn hoist_functions(&mut self, statements: &[Stmt]) {
        for statement in statements {
            let &Stmt::Function(id, function) = statement else { continue };
            let variable = &self.scopes[id];
            if variable.location == Location::Register && !variable.is_used && variable.hoisted_to.is_none() {
                continue;
            }
            self.scoped(|e| {
                let dst = e.register_of(id).unwrap_or_else(|| e.temporary());
                e.closure(function, FunctionName::plain(variable.name), dst);
                e.store_function(id, dst, RuntimeFunction::InitializeGlobal);
            });
        }
    }

    /// What the declaration of a function in a block of sloppy code does when it is reached.
    pub fn publish_block_function(&mut self, id: VariableId) {
        if let Some(var) = self.scopes[id].hoisted_to {
            let function = self.variable_value(id);
            self.store_function(var, function, RuntimeFunction::SetGlobalBlockFunction);
        }
    }

    pub fn declaration(&mut self, declaration: &Declaration) {
        let (kind, binding) = (declaration.kind, Binding::of(declaration.kind));
        for &declarator in declaration.declarators {
            self.scoped(|e| match declarator {
                Declarator { target: target @ Pattern::Identifier(id), value: Some(value) } if is_using(kind) => {
                    let resource = e.temporary();
                    e.evaluate_named(value, FunctionName::plain(e.scopes[id].name), resource);
                    e.add_resource(kind, resource, declaration.position);
                    e.bind_pattern(target, binding, resource);
                }
                _ => e.declarator(declarator, binding),
            });
        }
    }

    pub fn declarator(&mut self, Declarator { target, value }: Declarator, binding: Binding) {
        match (target, value) {
            (_, None) if binding == Binding::Assign => {}
            (Pattern::Identifier(id), _) => {
                let name = FunctionName::plain(self.scopes[id].name);
                let target = self.target(target, binding);
                let register = match (self.target_register(target), value) {
                    (None, Some(value @ (Expr::Identifier(_) | Expr::This(_)))) => self.value(value),
                    (register, _) => {
                        let dst = register.unwrap_or_else(|| self.temporary());
                        match value {
                            Some(value) => self.evaluate_named(value, name, dst),
                            None => self.emit(Opcode::LoadUndefined, dst),
                        }
                        dst
                    }
                };
                self.store_target(target, register);
            }
            (_, value) => {
                let value = value.expect("a pattern has an initializer");
                // The pattern comes first in the text, so it may assign the variable that it takes apart.
                let is_stable = matches!(value, Expr::Identifier(id) if self.scopes[id].variable.is_some_and(|v| !self.scopes[v].is_assigned));
                let register = self.value(value);
                let register = if is_stable || self.is_temporary(register) { register } else { self.copied(register) };
                self.bind_pattern(target, binding, register);
            }
        }
    }
}
