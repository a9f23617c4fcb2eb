//! The result of a parse, and the handles into it that outlive the arena.

use std::cell::RefCell;
use std::sync::Arc;

use crate::ast::{Block, Function, FunctionKind};
use crate::context::Context;
use crate::name::Names;
use crate::scope::{OuterScope, ScopeId, Scopes};
use crate::summary::{EvalScope, LazyFunction, Summaries, SummaryId};

/// The top level of a script, a module or `eval` code.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub body: Block<'a>,
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ReplInput<'a> {
    pub program: Program<'a>,
    /// Whether it has an `await` outside any function.
    pub awaits: bool,
}

/// What the ids in a syntax tree refer to.
pub struct Tree<'a> {
    pub names: Names<'a>,
    pub scopes: Scopes,
    pub(crate) summaries: Arc<Summaries>,
    pub(crate) persistent_scopes: RefCell<Vec<Option<Arc<OuterScope>>>>,
}

impl Tree<'_> {
    fn persist(&self, scope: ScopeId) -> Option<Arc<OuterScope>> {
        self.scopes.persist(scope, &self.names, &mut self.persistent_scopes.borrow_mut())
    }

    /// The handle from which a skipped function, which stands in `scope`, is parsed later.
    pub fn lazy_function(&self, function: &Function, id: SummaryId, scope: ScopeId) -> LazyFunction {
        let is_hoisted = function.signature.kind == FunctionKind::Declaration;
        let created_at = if is_hoisted { self.scopes[scope].start } else { u32::MAX };
        LazyFunction { summaries: self.summaries.clone(), id, outer: self.persist(scope), created_at }
    }

    /// The handle from which the code passed to a direct `eval` in `scope` is parsed.
    pub fn eval_scope(&self, scope: ScopeId, context: Context) -> EvalScope {
        EvalScope { outer: self.persist(scope), context }
    }
}
