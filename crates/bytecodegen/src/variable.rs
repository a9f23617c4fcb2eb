//! Entering scopes, and reading and writing variables wherever they live.

use std::sync::Arc;

use camshaft_bytecode::{
    self as bytecode, BindingKind, Constant, Opcode, Register, RegisterRange, RuntimeFunction, ScopeLayout, ScopeSlot,
    Text,
};
use camshaft_syntax::scope::{Location, ReferenceId, ScopeId, ScopeKind, VariableId, VariableKind};

use crate::emitter::{Argument, Emitter};

impl Emitter<'_, '_> {
    pub fn current_scope(&self) -> ScopeId {
        self.scope.expect("code is generated inside a scope")
    }

    /// Runs `generate` inside a scope.
    pub fn in_scope<T>(&mut self, scope: ScopeId, generate: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, created) = (self.scope, self.scope_registers.len());
        let result = self.scoped(|e| {
            e.enter_scope(scope);
            generate(e)
        });
        self.scope = outer;
        self.scope_registers.truncate(created);
        result
    }

    /// Creates a scope, and gives registers and initial values to those of its variables that have none yet.
    pub fn enter_scope(&mut self, scope: ScopeId) {
        self.open_scope(scope);
        self.allocate_variables(scope);
    }

    /// The part of entering a scope that concerns its slots.
    pub fn open_scope(&mut self, scope: ScopeId) {
        if self.scopes[scope].slot_count > 0 {
            let register = self.observable();
            self.create_scope(register, scope);
            self.scope_registers.push(register);
        }
        self.scope = Some(scope);
    }

    /// The part that concerns its registers.
    pub fn allocate_variables(&mut self, scope: ScopeId) {
        let scopes = self.scopes;
        let in_registers = || scopes.variables_of(scope).filter(|&id| scopes[id].location == Location::Register);
        let first = self.height();
        for id in in_registers().filter(|&id| scopes[id].kind == VariableKind::Var) {
            self.unit.registers[id.index()] = Some(self.observable());
        }
        match self.height() - first {
            0 => {}
            1 => self.emit(Opcode::LoadUndefined, Register::local(first)),
            count => self.emit(Opcode::ClearRegisters, RegisterRange { first: Register::local(first), count }),
        }
        for id in in_registers() {
            if self.unit.registers[id.index()].is_none() {
                self.unit.registers[id.index()] = Some(self.observable());
            }
        }
        self.reset_holes(scope);
    }

    /// Makes the scope's variables in registers uninitialized, where some use could tell.
    pub fn reset_holes(&mut self, scope: ScopeId) {
        let scopes = self.scopes;
        for id in scopes.variables_of(scope).filter(|&id| scopes[id].needs_hole) {
            if let Some(register) = self.register_of(id) {
                self.emit(Opcode::LoadHole, register);
            }
        }
    }

    /// Makes an instance of `scope`, whose parent is the innermost scope created so far.
    pub fn create_scope(&mut self, dst: Register, scope: ScopeId) {
        let layout = self.code.add_constant(Constant::Scope(Arc::new(self.layout(scope))));
        let parent = self.scope_registers.last().copied().unwrap_or_else(|| {
            self.emit(Opcode::LoadOuterScope, dst);
            dst
        });
        self.emit(Opcode::CreateScope, (dst, parent, layout));
    }

    fn layout(&self, id: ScopeId) -> ScopeLayout {
        let scope = &self.scopes[id];
        let mut slots = Vec::with_capacity(scope.slot_count as usize);
        if scope.has_object {
            slots.push(ScopeSlot { name: Text::default(), kind: BindingKind::Var, written_once: false });
        }
        for variable in self.scopes.variables_of(id).map(|id| &self.scopes[id]) {
            let kind = match variable.kind {
                _ if !matches!(variable.location, Location::Slot(_)) => continue,
                VariableKind::Var => BindingKind::Var,
                VariableKind::SelfName => BindingKind::FunctionName,
                VariableKind::Const => BindingKind::Const,
                _ => BindingKind::Let,
            };
            // `eval` can declare a variable that shadows the function's own name, so the runtime must not find that.
            let name = if kind == BindingKind::FunctionName && scope.has_object {
                Text::default()
            } else {
                self.unit.text(variable.name)
            };
            let written_once =
                variable.kind != VariableKind::Import && (!variable.is_assigned || kind == BindingKind::Const);
            slots.push(ScopeSlot { name, kind, written_once });
        }
        let kind = match scope.kind {
            ScopeKind::With => bytecode::ScopeKind::With,
            _ if scope.has_object => bytecode::ScopeKind::EvalTarget,
            _ => bytecode::ScopeKind::Declarative,
        };
        ScopeLayout { kind, slots }
    }

    /// The innermost scope that exists at run time.
    pub fn innermost_scope(&mut self) -> Register {
        self.scope_registers.last().copied().unwrap_or_else(|| self.loaded(Opcode::LoadOuterScope))
    }

    /// The register of a scope that this frame created, or else how far above the captured one it is.
    fn reach(&self, scope: ScopeId) -> Result<Register, u32> {
        let depth = self.scopes[scope].depth;
        match depth.checked_sub(self.outer_depth + 1) {
            Some(index) => Ok(self.scope_registers[index as usize]),
            None => Err(self.outer_depth - depth),
        }
    }

    pub fn store_slot(&mut self, scope: ScopeId, slot: u32, value: Register) {
        match self.reach(scope) {
            Ok(scope) => self.emit(Opcode::SetScoped, (scope, slot, value)),
            Err(depth) => self.emit(Opcode::SetOuter, (depth, slot, value)),
        }
    }

    pub fn register_of(&self, variable: VariableId) -> Option<Register> {
        self.unit.registers[variable.index()]
    }

    /// Reads a variable, or the hole, without any check. Returns its own register if it has one, and else `scratch`.
    pub fn read_variable(&mut self, id: VariableId, scratch: Register) -> Register {
        let variable = &self.scopes[id];
        let Location::Slot(slot) = variable.location else {
            return self.register_of(id).expect("a variable's scope is entered before it is used");
        };
        match self.reach(variable.scope) {
            Ok(scope) => self.emit(Opcode::GetScoped, (scratch, scope, slot)),
            Err(depth) => self.emit(Opcode::GetOuter, (scratch, depth, slot)),
        }
        scratch
    }

    pub fn variable_value(&mut self, id: VariableId) -> Register {
        let scratch = self.register_of(id).unwrap_or_else(|| self.temporary());
        self.read_variable(id, scratch)
    }

    /// Writes a variable without any check.
    pub fn write_variable(&mut self, id: VariableId, value: Register) {
        let variable = &self.scopes[id];
        match variable.location {
            Location::Register => self.copy(self.register_of(id).expect("the variable's scope is entered"), value),
            Location::Slot(slot) => self.store_slot(variable.scope, slot, value),
            Location::External => {
                let name = self.string_constant(variable.name);
                self.perform(RuntimeFunction::InitializeGlobal, &[name.into(), value.into()]);
            }
        }
    }

    /// Initializes a variable with what `produce` leaves in the register that it is given.
    pub fn initialize_with(&mut self, id: VariableId, produce: impl FnOnce(&mut Self, Register)) {
        self.scoped(|e| {
            let register = e.register_of(id).unwrap_or_else(|| e.temporary());
            produce(e, register);
            e.write_variable(id, register);
        });
    }

    #[inline]
    pub fn dynamic_depth(&self, id: ReferenceId) -> Option<u32> {
        self.scopes.dynamic_depth(self.current_scope(), id)
    }

    /// Searches `with` objects and `eval` variables, if there are any in the way. The result is `undefined` at run time
    /// if none has the name.
    pub fn find_holder(&mut self, id: ReferenceId) -> Option<Register> {
        let depth = self.dynamic_depth(id)?;
        let holder = self.temporary();
        self.scoped(|e| {
            let (scope, name) = (e.innermost_scope(), e.string_constant(e.scopes[id].name));
            e.runtime(
                holder,
                RuntimeFunction::FindDynamicBinding,
                &[scope.into(), Argument::Smi(depth as i32), name.into()],
            );
        });
        Some(holder)
    }

    /// The register that can stand for a use of a variable with no code at all.
    #[inline]
    pub fn plain_register(&self, id: ReferenceId) -> Option<Register> {
        let reference = &self.scopes[id];
        let variable = reference.variable?;
        let is_plain = !reference.needs_check && self.scopes[variable].kind != VariableKind::Arguments;
        self.register_of(variable).filter(|_| is_plain && self.dynamic_depth(id).is_none())
    }

    /// The register that an assignment to a variable can simply overwrite.
    pub fn assignable_register(&self, id: ReferenceId) -> Option<Register> {
        let kind = self.scopes[self.scopes[id].variable?].kind;
        self.plain_register(id).filter(|_| !matches!(kind, VariableKind::Const | VariableKind::SelfName))
    }

    fn check_initialized(&mut self, id: ReferenceId, value: Register) {
        let name = self.string_constant(self.scopes[id].name);
        self.emit_at(self.scopes[id].position, Opcode::CheckInitialized, (value, name));
    }

    /// Reads an identifier. `global` is the instruction to use if it resolves to no variable.
    pub fn load_reference(&mut self, id: ReferenceId, holder: Option<Register>, global: Opcode, dst: Register) {
        let reference = &self.scopes[id];
        if let Some(holder) = holder {
            let name = self.string_constant(reference.name);
            let dynamic = |e: &mut Self| {
                let found = e.recheck_binding(id, holder);
                let get = |e: &mut Self| e.emit_at(reference.position, Opcode::GetProperty, (dst, holder, name));
                e.either(Opcode::JumpIfTrue, found, get, |e| e.emit(Opcode::LoadUndefined, dst));
            };
            return self.either(Opcode::JumpIfUndefined, holder, |e| e.load_reference(id, None, global, dst), dynamic);
        }
        let Some(variable) = reference.variable else {
            let name = self.string_constant(reference.name);
            return self.emit_at(reference.position, global, (dst, name));
        };
        self.materialize_arguments(variable);
        self.scoped(|e| {
            let scratch = if reference.needs_check { e.scratch(dst) } else { dst };
            let value = e.read_variable(variable, scratch);
            if reference.needs_check {
                e.check_initialized(id, value);
            }
            e.copy(dst, value);
        });
    }

    /// Reads `this`, a private name or another variable that no object can intercept.
    pub fn internal_value(&mut self, id: ReferenceId) -> Register {
        self.plain_register(id).unwrap_or_else(|| {
            let dst = self.temporary();
            self.load_reference(id, None, Opcode::GetGlobal, dst);
            dst
        })
    }

    /// Assigns to an identifier.
    pub fn store_reference(&mut self, id: ReferenceId, holder: Option<Register>, value: Register) {
        let reference = &self.scopes[id];
        if let Some(holder) = holder {
            let name = self.string_constant(reference.name);
            let dynamic = |e: &mut Self| {
                e.recheck_binding(id, holder);
                e.emit_at(reference.position, Opcode::SetProperty, (holder, name, value));
            };
            return self.either(Opcode::JumpIfUndefined, holder, |e| e.store_reference(id, None, value), dynamic);
        }
        let Some(variable) = reference.variable else {
            let name = self.string_constant(reference.name);
            return self.emit_at(reference.position, Opcode::SetGlobal, (name, value));
        };
        if reference.needs_check && self.scopes[variable].kind != VariableKind::Import {
            self.scoped(|e| {
                let old = e.variable_value(variable);
                e.check_initialized(id, old);
            });
        }
        match self.scopes[variable].kind {
            VariableKind::SelfName if !self.is_strict => {}
            VariableKind::Const | VariableKind::SelfName | VariableKind::Import => {
                self.throw(
                    Some(reference.position),
                    RuntimeFunction::ThrowTypeError,
                    "Assignment to constant variable.",
                );
            }
            _ => self.write_variable(variable, value),
        }
    }

    /// Gives whether an object still has a binding that was found in it. If not, strict code throws.
    ///
    /// <https://tc39.es/ecma262/#sec-object-environment-records-getbindingvalue-n-s>
    fn recheck_binding(&mut self, id: ReferenceId, holder: Register) -> Register {
        let (reference, found) = (&self.scopes[id], self.temporary());
        self.load_string(found, reference.name);
        self.emit(Opcode::HasProperty, (found, holder, found));
        if self.is_strict {
            let message = format!("{} is not defined", self.unit.tree.names.display(reference.name));
            self.unless(Opcode::JumpIfTrue, found, |e| {
                e.throw(Some(reference.position), RuntimeFunction::ThrowReferenceError, &message)
            });
        }
        found
    }

    /// `delete name`, which only sloppy code can say.
    pub fn delete_reference(&mut self, id: ReferenceId, dst: Register) {
        let reference = &self.scopes[id];
        let resolved = |e: &mut Self| match reference.variable {
            Some(_) => e.load_boolean(dst, false),
            None => {
                let name = e.string_constant(reference.name);
                e.runtime(dst, RuntimeFunction::DeleteGlobal, &[name.into()]);
            }
        };
        let Some(holder) = self.find_holder(id) else { return resolved(self) };
        self.either(Opcode::JumpIfUndefined, holder, resolved, |e| {
            let key = e.temporary();
            e.load_string(key, reference.name);
            e.emit(Opcode::DeleteProperty, (dst, holder, key));
        });
    }
}
