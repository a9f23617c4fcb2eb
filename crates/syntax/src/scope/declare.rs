//! Opens scopes and declares variables as the parser meets them, and finds conflicting declarations.
//!
//! No scope has a table of its own. Each name points to its innermost declaration in any open scope, which points to
//! the one that it shadows, so a look-up is one index.

use super::{Location, Reference, ReferenceId, Scope, ScopeId, ScopeKind, Scopes, Variable, VariableId, VariableKind};
use crate::name::Name;
use crate::summary::Capture;

/// A declaration conflicts with an earlier one.
pub(crate) struct Redeclared;

/// A use of a name that no closed scope has declared.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub name: Name,
    pub position: u32,
    /// How far the code of the current frame is sure to have got when this use runs.
    pub runs_after: u32,
    /// Absent for uses seen by the pre-parser.
    pub reference: Option<ReferenceId>,
    pub is_write: bool,
    pub crosses_frame: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NameState {
    pub innermost: Option<VariableId>,
    /// Where in `pending` this name was last kept. Only a hint, checked before use.
    pub pending_index: u32,
}

#[derive(Default)]
pub(crate) struct Analyzer<'a> {
    pub scopes: Scopes,
    pub current: ScopeId,
    /// Captures that the pre-parser finds in this parse.
    pub found_captures: Vec<Capture>,
    /// Captures that it found earlier, if this parse is of a lazy function.
    pub known_captures: &'a [Capture],
    pub(super) pending: Vec<Pending>,
    pub(super) by_name: Vec<NameState>,
    /// Functions in blocks of sloppy code that may yet get a `var`.
    pub(super) block_functions: Vec<VariableId>,
}

impl Scopes {
    pub(super) fn add_scope(&mut self, kind: ScopeKind, parent: Option<ScopeId>, start: u32) -> ScopeId {
        let id = ScopeId(self.scopes.len() as u32);
        self.scopes.push(Scope {
            kind,
            parent,
            slot_count: u32::from(kind == ScopeKind::With),
            depth: 0,
            has_object: kind == ScopeKind::With,
            nearest_object: None,
            maps_arguments: false,
            is_strict: false,
            has_complex_parameters: false,
            has_separate_body: false,
            contains_eval: false,
            reads_arguments_from_frame: false,
            created_at: u32::MAX,
            self_name: None,
            repeated_parameter: None,
            this_initialized_at: 0,
            start,
            var_scope: parent.filter(|_| !kind.holds_vars()).map_or(id, |parent| self[parent].var_scope),
            first_variable: None,
            last_variable: None,
            pending_base: 0,
            block_function_base: 0,
            persistent: None,
        });
        id
    }

    pub(super) fn add_variable(&mut self, scope: ScopeId, name: Name, kind: VariableKind, position: u32) -> VariableId {
        let id = VariableId(self.variables.len() as u32);
        self.variables.push(Variable {
            name,
            kind,
            scope,
            location: Location::Register,
            is_assigned: false,
            is_used: false,
            needs_hole: false,
            hoisted_to: None,
            is_only_hoisted: false,
            position,
            is_captured: false,
            escapes: false,
            initialized_at: 0,
            roles: 0,
            last_declared_at: 0,
            next: None,
            shadowed: None,
        });
        match self[scope].last_variable.replace(id) {
            Some(last) => self[last].next = Some(id),
            None => self[scope].first_variable = Some(id),
        }
        id
    }
}

impl Analyzer<'_> {
    pub fn open(&mut self, kind: ScopeKind, start: u32) -> ScopeId {
        let parent = (!self.scopes.scopes.is_empty()).then_some(self.current);
        self.current = self.scopes.add_scope(kind, parent, start);
        let scope = &mut self.scopes[self.current];
        scope.pending_base = self.pending.len() as u32;
        scope.block_function_base = self.block_functions.len() as u32;
        self.current
    }

    pub fn scope(&mut self) -> &mut Scope {
        &mut self.scopes[self.current]
    }

    /// Where functions declared in the current scope come to exist.
    pub fn hoisting_position(&self) -> u32 {
        self.scopes[self.current].start
    }

    pub(super) fn state(&mut self, name: Name) -> &mut NameState {
        if name.index() >= self.by_name.len() {
            self.by_name.resize((name.index() + 1).next_power_of_two().max(128), NameState::default());
        }
        &mut self.by_name[name.index()]
    }

    #[inline]
    fn innermost(&self, name: Name) -> Option<VariableId> {
        self.by_name.get(name.index())?.innermost
    }

    /// The variable that the current scope itself declares under `name`.
    #[inline]
    pub fn local(&self, name: Name) -> Option<VariableId> {
        self.innermost(name).filter(|&variable| self.scopes[variable].scope == self.current)
    }

    /// The declarations of `name` in open scopes, from the inside out, as far as `outermost`.
    fn declarations(&self, name: Name, outermost: ScopeId) -> impl Iterator<Item = VariableId> {
        std::iter::successors(self.innermost(name), |&variable| self.scopes[variable].shadowed)
            .take_while(move |&variable| self.scopes[variable].scope >= outermost)
    }

    /// Declares a variable in the current scope, without looking for conflicts.
    pub fn add(&mut self, name: Name, kind: VariableKind, position: u32) -> VariableId {
        let variable = self.scopes.add_variable(self.current, name, kind, position);
        self.scopes[variable].shadowed = self.state(name).innermost.replace(variable);
        variable
    }

    /// Reserves a slot in the current scope.
    pub fn add_hidden(&mut self) -> VariableId {
        let variable = self.scopes.add_variable(self.current, Name::HIDDEN, VariableKind::Hidden, 0);
        self.scopes[variable].is_captured = true;
        variable
    }

    /// Declares a parameter. A repeated name is noted, since only the function's body can tell whether it is allowed.
    pub fn declare_parameter(&mut self, name: Name, position: u32) -> VariableId {
        let Some(variable) = self.local(name) else { return self.add(name, VariableKind::Parameter, position) };
        self.scope().repeated_parameter.get_or_insert(position);
        self.scopes[variable].is_assigned = true;
        variable
    }

    /// Declares a `var` or a top-level function in the nearest scope that holds them.
    pub fn declare_var(&mut self, name: Name, kind: VariableKind, position: u32) -> Result<VariableId, Redeclared> {
        let var_scope = self.scopes[self.current].var_scope;
        let (mut existing, mut catch_parameter) = (None, None);
        for id in self.declarations(name, var_scope) {
            match self.scopes[id].kind {
                kind if kind.is_lexical() => return Err(Redeclared),
                VariableKind::CatchParameter => catch_parameter = Some(id),
                _ => existing = Some(id),
            }
        }
        let id = existing.unwrap_or_else(|| {
            let id = self.scopes.add_variable(var_scope, name, kind, position);
            self.scopes[id].shadowed = match catch_parameter {
                Some(inner) => self.scopes[inner].shadowed.replace(id),
                None => self.state(name).innermost.replace(id),
            };
            id
        });
        let variable = &mut self.scopes[id];
        variable.last_declared_at = position + 1;
        if kind == VariableKind::Function && existing.is_some() {
            variable.is_assigned = true;
            if variable.kind == VariableKind::Var {
                variable.kind = kind;
            }
        }
        Ok(id)
    }

    /// Declares a variable that no other declaration in the current scope may share a name with.
    pub fn declare_lexical(&mut self, name: Name, kind: VariableKind, position: u32) -> Result<VariableId, Redeclared> {
        let scope = &self.scopes[self.current];
        // A function's body, and a catch clause's block, may not shadow the parameters.
        let parameters = scope.parent.filter(|&parent| {
            scope.kind == ScopeKind::Body || self.scopes[parent].kind == ScopeKind::Catch && !scope.kind.holds_vars()
        });
        let outermost = parameters.map_or(scope.var_scope, |parameters| parameters.min(scope.var_scope));
        let conflicts = self.declarations(name, outermost).map(|id| &self.scopes[id]).any(|other| {
            other.scope == self.current || Some(other.scope) == parameters || other.last_declared_at > scope.start
        });
        if conflicts {
            return Err(Redeclared);
        }
        let id = self.add(name, kind, position);
        if matches!(kind, VariableKind::Let | VariableKind::Const | VariableKind::Import) {
            self.scopes[id].initialized_at = u32::MAX;
        }
        Ok(id)
    }

    /// Declares a plain function in a block of sloppy code, where it may be repeated and is also hoisted as a `var`.
    ///
    /// <https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics>
    pub fn declare_block_function(&mut self, name: Name, position: u32) -> Result<VariableId, Redeclared> {
        const REPEATABLE: u8 = 1;
        if let Some(id) = self.local(name).filter(|&id| self.scopes[id].roles == REPEATABLE) {
            self.scopes[id].is_assigned = true;
            return Ok(id);
        }
        let id = self.declare_lexical(name, VariableKind::LexicalFunction, position)?;
        self.scopes[id].roles = REPEATABLE;
        self.block_functions.push(id);
        Ok(id)
    }

    /// The latest variable of the current scope, for use with [`Self::declared_since`].
    pub fn mark(&self) -> Option<VariableId> {
        self.scopes[self.current].last_variable
    }

    /// The first variable declared in the current scope after `mark`.
    fn first_since(&self, mark: Option<VariableId>) -> Option<VariableId> {
        mark.map_or(self.scopes[self.current].first_variable, |mark| self.scopes[mark].next)
    }

    pub fn declared_since(&self, mark: Option<VariableId>) -> impl Iterator<Item = VariableId> {
        std::iter::successors(self.first_since(mark), |&id| self.scopes[id].next)
    }

    /// Notes that the variables declared since `mark` are initialized once control reaches `position`.
    pub fn initialize_since(&mut self, mark: Option<VariableId>, position: u32) {
        if self.scope().kind == ScopeKind::Switch {
            return;
        }
        let mut next = self.first_since(mark);
        while let Some(id) = next {
            self.scopes[id].initialized_at = position;
            next = self.scopes[id].next;
        }
    }

    fn add_reference(&mut self, name: Name, position: u32, variable: Option<VariableId>) -> ReferenceId {
        let reference = Reference {
            name,
            position,
            variable,
            needs_check: false,
            next_write: u32::MAX,
            is_write: false,
            is_peek: false,
        };
        self.scopes.references.push(reference);
        ReferenceId(self.scopes.references.len() as u32 - 1)
    }

    /// Notes a use of a name. Only a use that is `in_tree` gets a reference of its own.
    #[inline]
    pub fn refer(&mut self, name: Name, position: u32, in_tree: bool) -> ReferenceId {
        let reference = in_tree.then(|| self.add_reference(name, position, None));
        let runs_after = position;
        self.pending.push(Pending { name, position, runs_after, reference, is_write: false, crosses_frame: false });
        reference.unwrap_or_default()
    }

    /// The reference through which a declaration initializes its variable.
    pub fn bind(&mut self, variable: VariableId, position: u32) -> ReferenceId {
        self.add_reference(self.scopes[variable].name, position, Some(variable))
    }

    /// The name of the latest use.
    pub fn last_name(&self) -> Name {
        self.pending.last().map_or(Name::EMPTY, |pending| pending.name)
    }

    /// Makes the latest use an assignment.
    pub fn write_last(&mut self) {
        if let Some(pending) = self.pending.last_mut() {
            pending.is_write = true;
        }
    }

    /// Drops the uses from `position` on, because that text is about to be read in another way.
    pub fn forget_from(&mut self, position: u32) {
        while self.pending.pop_if(|pending| pending.position >= position).is_some() {}
        while self.scopes.references.pop_if(|reference| reference.position >= position).is_some() {}
    }

    /// Notes a call that may be a direct `eval`.
    pub fn note_eval(&mut self, is_strict: bool) {
        self.scope().contains_eval = true;
        let var_scope = self.scope().var_scope;
        let var_scope = &mut self.scopes[var_scope];
        var_scope.has_object |=
            !is_strict && matches!(var_scope.kind, ScopeKind::Function | ScopeKind::Arrow | ScopeKind::Body);
    }

    /// Frees a pre-parsed function's scopes and variables; `variable_count` is from before it opened.
    pub fn discard(&mut self, scope: ScopeId, variable_count: usize) {
        self.scopes.scopes.truncate(scope.index());
        self.scopes.variables.truncate(variable_count);
    }
}
