//! Closes scopes: resolves the uses inside them, and decides where their variables live.

use super::declare::{Analyzer, Pending};
use super::{Location, ScopeKind, Scopes, Variable, VariableId, VariableKind};
use crate::error::{Result, fail};
use crate::name::{Name, Names};
use crate::summary::Capture;

/// The variables that a function has without declaring them, and only if something uses them.
const IMPLICIT: [(Name, VariableKind); 5] = [
    (Name::THIS, VariableKind::This),
    (Name::ARGUMENTS, VariableKind::Arguments),
    (Name::NEW_TARGET, VariableKind::NewTarget),
    (Name::HOME_OBJECT, VariableKind::HomeObject),
    (Name::CALLEE, VariableKind::Callee),
];

impl Analyzer<'_> {
    /// Closes the current scope. One that is `in_tree` has its variables allocated; any other has its captures recorded.
    pub fn close(&mut self, in_tree: bool) {
        let scope = &self.scopes[self.current];
        if scope.first_variable.is_some() || scope.kind.holds_vars() {
            self.hoist_block_functions();
            self.declare_implicit_variables();
            self.resolve_pending();
            self.release_variables(in_tree);
        }
        let scope = &self.scopes[self.current];
        if let Some(parent) = scope.parent {
            self.scopes[parent].contains_eval |= scope.contains_eval;
            self.current = parent;
        }
    }

    /// Drops the block functions whose `var` would conflict with a declaration here, and declares it for the rest if
    /// this is where it belongs.
    fn hoist_block_functions(&mut self) {
        let base = self.scope().block_function_base as usize;
        if self.block_functions.len() == base {
            return;
        }
        let kind = self.scope().kind;
        let parameters = self.scope().parent.filter(|_| kind == ScopeKind::Body);
        for function in self.block_functions.split_off(base) {
            let (name, position) = (self.scopes[function].name, self.scopes[function].position);
            let blocked = self.state(name).innermost.is_some_and(|id| {
                let other = &self.scopes[id];
                let conflicts = other.kind.is_lexical() || other.kind == VariableKind::Parameter;
                id != function && conflicts && (other.scope == self.current || Some(other.scope) == parameters)
            });
            if blocked || name == Name::ARGUMENTS && matches!(kind, ScopeKind::Function | ScopeKind::Body) {
                continue;
            }
            if !kind.holds_vars() {
                self.block_functions.push(function);
                continue;
            }
            let var = self.local(name).unwrap_or_else(|| {
                let var = self.add(name, VariableKind::Var, position);
                self.scopes[var].is_only_hoisted = true;
                var
            });
            self.scopes[var].is_assigned = true;
            self.scopes[function].hoisted_to = Some(var);
        }
    }

    fn known_capture(&self, position: u32, kind: VariableKind) -> Option<&Capture> {
        let index = self.known_captures.binary_search_by_key(&(position, kind), |known| (known.position, known.kind));
        index.ok().map(|index| &self.known_captures[index])
    }

    /// Declares the implicit variables that only skipped functions or `eval` use. The rest are declared on first use.
    fn declare_implicit_variables(&mut self) {
        let scope = &self.scopes[self.current];
        let (kind, start, self_name, contains_eval) = (scope.kind, scope.start, scope.self_name, scope.contains_eval);
        match (kind, self.local(Name::ARGUMENTS)) {
            (ScopeKind::Function, Some(id)) if self.scopes[id].kind == VariableKind::Var => {
                self.scopes[id].kind = VariableKind::Arguments;
            }
            (ScopeKind::Body, Some(id)) if self.scopes[id].kind == VariableKind::Var => {
                // The variable starts out as the `arguments` of the parameters' scope, which must therefore exist.
                let parent = self.scope().parent.expect("a body is inside its parameters");
                if self.scopes[parent].kind == ScopeKind::Function
                    && self.scopes[id].shadowed.is_none_or(|outer| self.scopes[outer].scope != parent)
                {
                    let outer = self.scopes.add_variable(
                        parent,
                        Name::ARGUMENTS,
                        VariableKind::Arguments,
                        self.scopes[parent].start,
                    );
                    self.scopes[outer].shadowed = self.scopes[id].shadowed.replace(outer);
                }
            }
            _ => {}
        }
        if self.known_captures.is_empty() && !contains_eval {
            return;
        }
        for (name, kind) in IMPLICIT.into_iter().chain(self_name.map(|name| (name, VariableKind::SelfName))) {
            let is_needed =
                self.known_capture(start, kind).is_some() || contains_eval && kind == VariableKind::SelfName;
            if is_needed && self.local(name).is_none() {
                self.declare_implicit(name);
            }
        }
    }

    /// Declares `name` if the current scope has it implicitly.
    #[inline]
    fn declare_implicit(&mut self, name: Name) -> Option<VariableId> {
        let scope = &self.scopes[self.current];
        let kind = match (scope.kind, IMPLICIT.iter().find(|implicit| implicit.0 == name)) {
            (ScopeKind::Function | ScopeKind::Initializer, Some(&(_, kind))) => kind,
            (ScopeKind::Module, Some((_, VariableKind::This))) => VariableKind::This,
            _ if scope.self_name == Some(name) => VariableKind::SelfName,
            _ => return None,
        };
        let initialized_at = if kind == VariableKind::This { scope.this_initialized_at } else { 0 };
        let id = self.add(name, kind, scope.start);
        self.scopes[id].initialized_at = initialized_at;
        Some(id)
    }

    fn is_external(&self, variable: VariableId) -> bool {
        let scope = &self.scopes[self.current];
        match scope.kind {
            ScopeKind::Script => true,
            ScopeKind::Eval => !scope.is_strict && self.scopes[variable].kind.is_var_like(),
            _ => false,
        }
    }

    fn resolve_pending(&mut self) {
        let scope = &self.scopes[self.current];
        let (base, starts_frame, created_at) =
            (scope.pending_base as usize, scope.kind.starts_frame(), scope.created_at);
        let mut kept = base;
        for index in base..self.pending.len() {
            let mut pending = self.pending[index];
            let variable = match self.local(pending.name) {
                None if starts_frame => self.declare_implicit(pending.name),
                local => local,
            };
            if let Some(variable) = variable.filter(|&variable| !self.is_external(variable)) {
                self.scopes.resolve(pending, variable);
                continue;
            }
            if starts_frame {
                pending.crosses_frame = true;
                pending.runs_after = pending.runs_after.min(created_at);
                // One entry can speak for all pre-parsed uses of a name, which keeps deep nesting cheap.
                if pending.reference.is_none() {
                    let hint = self.state(pending.name).pending_index as usize;
                    if (base..kept).contains(&hint) && self.pending[hint].name == pending.name {
                        self.pending[hint].is_write |= pending.is_write;
                        continue;
                    }
                    self.state(pending.name).pending_index = kept as u32;
                }
            }
            self.pending[kept] = pending;
            kept += 1;
        }
        self.pending.truncate(kept);
    }

    fn choose_arguments_object(&mut self) {
        let arguments = self.local(Name::ARGUMENTS).map(|id| &self.scopes[id]);
        let Some(arguments) = arguments.filter(|variable| variable.kind == VariableKind::Arguments) else { return };
        let known = |variable: &Variable| self.known_capture(variable.position, variable.kind);
        let is_assigned =
            |variable: &Variable| variable.is_assigned || known(variable).is_some_and(|known| known.is_assigned);
        let parameters =
            || self.declared_since(None).map(|id| &self.scopes[id]).filter(|v| v.kind == VariableKind::Parameter);
        let scope = &self.scopes[self.current];
        let is_local =
            !arguments.escapes && !arguments.is_captured && known(arguments).is_none() && !scope.contains_eval;
        let from_frame = is_local && !scope.has_complex_parameters && !parameters().any(is_assigned);
        let maps = !from_frame && !scope.is_strict && !scope.has_complex_parameters && parameters().next().is_some();
        self.scope().reads_arguments_from_frame = from_frame;
        self.scope().maps_arguments = maps;
    }

    /// Takes the current scope's variables out of sight, and settles where they live.
    fn release_variables(&mut self, in_tree: bool) {
        if in_tree {
            self.choose_arguments_object();
        }
        let scope = self.scope();
        let (maps_arguments, contains_eval) = (scope.maps_arguments, scope.contains_eval);
        let mut slot_count = u32::from(scope.has_object);
        let mut next = scope.first_variable;
        while let Some(id) = next {
            let known = self.known_capture(self.scopes[id].position, self.scopes[id].kind).copied();
            let is_external = self.is_external(id);
            let variable = &mut self.scopes[id];
            next = variable.next;
            if variable.kind != VariableKind::Hidden {
                self.by_name[variable.name.index()].innermost = variable.shadowed;
            }
            if !in_tree {
                if variable.is_captured {
                    let (position, kind, is_assigned) = (variable.position, variable.kind, variable.is_assigned);
                    self.found_captures.push(Capture { position, kind, is_assigned });
                }
                continue;
            }
            let is_exposed = contains_eval || maps_arguments && variable.kind == VariableKind::Parameter;
            variable.is_assigned |= is_exposed || known.is_some_and(|known| known.is_assigned);
            if is_external {
                variable.location = Location::External;
            } else if variable.is_captured || is_exposed || known.is_some() {
                variable.location = Location::Slot(slot_count);
                variable.is_used = true;
                variable.needs_hole = variable.initialized_at != 0;
                slot_count += 1;
            }
        }
        self.scope().slot_count = slot_count;
    }

    /// Resolves what is left against the scopes of earlier parses, once the outermost scope of this one has closed.
    pub fn finish(&mut self, names: &Names) -> Result<Scopes> {
        let has_outer_scopes = self.scopes.scopes[0].persistent.is_some();
        let mut searched = vec![false; if has_outer_scopes { names.count() } else { 0 }];
        for mut pending in std::mem::take(&mut self.pending) {
            let name = pending.name;
            if has_outer_scopes && !std::mem::replace(&mut searched[name.index()], true) {
                self.state(name).innermost = self.scopes.import_variable(self.current, name, names.text(name));
            }
            match self.state(name).innermost {
                Some(variable) => {
                    if self.scopes[variable].initialized_at != 0 {
                        let between =
                            self.scopes.chain(self.current).take_while(|&id| id != self.scopes[variable].scope);
                        pending.runs_after =
                            between.fold(pending.runs_after, |at, id| at.min(self.scopes[id].created_at));
                    }
                    self.scopes.resolve(pending, variable);
                }
                None if names.text(name).starts_with(b"#") => {
                    let name = names.display(name);
                    return fail(
                        pending.position,
                        format!("Private field '{name}' must be declared in an enclosing class"),
                    );
                }
                None => {}
            }
        }
        self.scopes.measure_depths();
        self.scopes.link_writes();
        Ok(std::mem::take(&mut self.scopes))
    }
}

impl Scopes {
    #[inline]
    fn resolve(&mut self, pending: Pending, id: VariableId) {
        let variable = &mut self[id];
        let needs_check = pending.runs_after < variable.initialized_at;
        variable.is_used = true;
        variable.is_captured |= pending.crosses_frame;
        variable.is_assigned |= pending.is_write;
        variable.needs_hole |= needs_check;
        if let Some(reference) = pending.reference {
            let reference = &mut self[reference];
            reference.variable = Some(id);
            reference.needs_check = needs_check;
            reference.is_write = pending.is_write;
            self[id].escapes |= !reference.is_peek;
        }
    }

    fn measure_depths(&mut self) {
        for index in 0..self.scopes.len() {
            let parent = self.scopes[index].parent.map(|parent| (self[parent].depth, self[parent].nearest_object));
            let (depth, nearest_object) = parent.unwrap_or_default();
            let scope = &mut self.scopes[index];
            scope.depth = depth + u32::from(scope.slot_count > 0);
            scope.nearest_object = scope.has_object.then_some(super::ScopeId(index as u32)).or(nearest_object);
        }
    }

    fn link_writes(&mut self) {
        let mut next_writes = vec![u32::MAX; self.variables.len()];
        for reference in self.references.iter_mut().rev() {
            if let Some(variable) = reference.variable {
                reference.next_write = next_writes[variable.index()];
                if reference.is_write {
                    next_writes[variable.index()] = reference.position;
                }
            }
        }
    }
}
