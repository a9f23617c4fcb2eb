//! Scopes in the form that outlives a parse, for the lazy functions and `eval` calls inside them.
//!
//! A later parse copies in the chain of scopes, but only those variables that it uses, so a small function in a huge
//! bundle compiles in time proportional to its own size.

use std::sync::Arc;

use super::declare::Analyzer;
use super::{Location, ScopeId, ScopeKind, Scopes, VariableId, VariableKind};
use crate::name::{self, Name, Names};

#[derive(Debug)]
pub(crate) struct OuterScope {
    parent: Option<Arc<OuterScope>>,
    kind: ScopeKind,
    slot_count: u32,
    has_object: bool,
    created_at: u32,
    has_separate_body: bool,
    /// Sorted by hash.
    variables: Box<[OuterVariable]>,
    /// The variables' names, end to end.
    text: Box<[u8]>,
}

#[derive(Debug)]
struct OuterVariable {
    hash: u32,
    text_start: u32,
    text_end: u32,
    slot: u32,
    initialized_at: u32,
    kind: VariableKind,
    is_assigned: bool,
}

impl OuterScope {
    fn find(&self, text: &[u8], hash: u32) -> Option<&OuterVariable> {
        self.variables[self.variables.partition_point(|variable| variable.hash < hash)..]
            .iter()
            .take_while(|variable| variable.hash == hash)
            .find(|variable| &self.text[variable.text_start as usize..variable.text_end as usize] == text)
    }
}

impl Drop for OuterScope {
    /// Unlinks the chain in a loop, since nested `eval`s can make it longer than any stack.
    fn drop(&mut self) {
        let mut next = self.parent.take();
        while let Some(mut scope) = next.and_then(Arc::into_inner) {
            next = scope.parent.take();
        }
    }
}

impl Analyzer<'_> {
    /// Makes a chain of persistent scopes the surroundings of this parse.
    pub fn enter_outer(&mut self, innermost: Option<&Arc<OuterScope>>) {
        let chain: Vec<_> = std::iter::successors(innermost, |scope| scope.parent.as_ref()).collect();
        for outer in chain.into_iter().rev() {
            self.open(outer.kind, 0);
            let scope = self.scope();
            scope.slot_count = outer.slot_count;
            scope.has_object = outer.has_object;
            scope.created_at = outer.created_at;
            scope.has_separate_body = outer.has_separate_body;
            scope.persistent = Some(outer.clone());
        }
    }
}

/// Where a `var` declared by sloppy `eval` code ends up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvalVarHome {
    Global,
    /// A variable that the calling function already has.
    Slot(ScopeId, u32),
    /// A property of the scope's object.
    Object(ScopeId),
    /// A lexical declaration of the same name is in the way.
    Conflict,
}

impl Scopes {
    /// Finds a variable in the persistent scopes from `innermost` outwards, and adds it to this parse.
    pub(super) fn import_variable(&mut self, innermost: ScopeId, name: Name, text: &[u8]) -> Option<VariableId> {
        let hash = name::hash(text);
        let (scope, &OuterVariable { slot, initialized_at, kind, is_assigned, .. }) =
            self.chain(innermost).find_map(|id| Some((id, self[id].persistent.as_ref()?.find(text, hash)?)))?;
        let id = self.add_variable(scope, name, kind, 0);
        let variable = &mut self[id];
        variable.location = Location::Slot(slot);
        variable.initialized_at = initialized_at;
        variable.is_assigned = is_assigned;
        Some(id)
    }

    /// Follows a `var` named `text` out of the sloppy `eval` whose scope is `eval`.
    pub fn eval_var_home(&self, eval: ScopeId, text: &[u8]) -> EvalVarHome {
        let hash = name::hash(text);
        for id in self.chain(eval).skip(1) {
            let scope = &self[id];
            let holds_vars = scope.kind.holds_vars() && scope.has_object;
            match scope.persistent.as_ref().and_then(|outer| outer.find(text, hash)) {
                Some(variable) if variable.kind == VariableKind::SelfName => {}
                Some(variable) if variable.kind.is_lexical() || scope.has_separate_body => {
                    return EvalVarHome::Conflict;
                }
                Some(variable) if holds_vars => return EvalVarHome::Slot(id, variable.slot),
                _ => {}
            }
            if holds_vars {
                return EvalVarHome::Object(id);
            }
        }
        EvalVarHome::Global
    }

    /// The persistent form of `innermost` and the scopes around it, without those that no later parse can tell from
    /// absent ones.
    pub(crate) fn persist(
        &self,
        innermost: ScopeId,
        names: &Names,
        cache: &mut Vec<Option<Arc<OuterScope>>>,
    ) -> Option<Arc<OuterScope>> {
        cache.resize(self.scopes.len(), None);
        let (mut missing, mut outer) = (Vec::new(), None);
        for id in self.chain(innermost) {
            let scope = &self[id];
            outer = scope.persistent.clone().or_else(|| cache[id.index()].clone());
            if outer.is_some() {
                break;
            }
            if scope.slot_count > 0 || scope.created_at < scope.start || scope.kind == ScopeKind::Eval {
                missing.push(id);
            }
        }
        for id in missing.into_iter().rev() {
            outer = Some(Arc::new(self.outer_scope(id, outer, names)));
            cache[id.index()].clone_from(&outer);
        }
        outer
    }

    fn outer_scope(&self, id: ScopeId, parent: Option<Arc<OuterScope>>, names: &Names) -> OuterScope {
        let scope = &self[id];
        let mut variables = Vec::with_capacity(scope.slot_count as usize);
        let mut text = Vec::new();
        for variable in self.variables_of(id).map(|id| &self[id]) {
            let Location::Slot(slot) = variable.location else { continue };
            let name = names.text(variable.name);
            let text_start = text.len() as u32;
            text.extend_from_slice(name);
            variables.push(OuterVariable {
                hash: name::hash(name),
                text_start,
                text_end: text.len() as u32,
                slot,
                initialized_at: variable.initialized_at,
                kind: variable.kind,
                is_assigned: variable.is_assigned,
            });
        }
        variables.sort_unstable_by_key(|variable| variable.hash);
        OuterScope {
            parent,
            kind: scope.kind,
            slot_count: scope.slot_count,
            has_object: scope.has_object,
            created_at: scope.created_at,
            has_separate_body: scope.has_separate_body,
            variables: variables.into(),
            text: text.into(),
        }
    }
}
