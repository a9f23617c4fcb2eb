//! The listing of a function's scopes, with their variables and the functions inside them.

use std::fmt::{self, Write};

use super::outline::Node;
use super::{Listing, indented, keyword};
use crate::scope::ScopeId;

const INDENT: &str = "  ";

impl Listing<'_> {
    pub fn write_scopes(&self, out: &mut impl Write) -> fmt::Result {
        self.walk(|node, place| match node {
            Node::Scope(scope, _) => self.write_scope(out, *scope, place.scope_depth),
            Node::Function(function) => {
                indented(out, INDENT, place.scope_depth, &format!("FUNC {}", self.inner_function(function)))
            }
            _ => Ok(()),
        })
    }

    fn write_scope(&self, out: &mut impl Write, id: ScopeId, depth: usize) -> fmt::Result {
        let (scopes, scope) = (&self.tree.scopes, &self.tree.scopes[id]);
        let context = format!("context of size {}", scope.slot_count);
        let facts = notes([
            (scope.slot_count > 0, &context),
            (scope.has_object, "context[0] is searched by name"),
            (scope.contains_eval, "contains eval"),
        ]);
        indented(out, INDENT, depth, &format!("{} SCOPE at {}{facts}", keyword(scope.kind), scope.start))?;
        scopes.variables_of(id).try_for_each(|variable| {
            let facts = notes([
                (scopes[variable].is_assigned, "assigned"),
                (scopes[variable].needs_hole, "starts as the hole"),
            ]);
            indented(out, INDENT, depth + 1, &format!("VAR {}{facts}", self.variable(variable)))
        })
    }
}

/// Those that hold, each after a comma.
fn notes<const N: usize>(notes: [(bool, &str); N]) -> String {
    notes.into_iter().filter(|note| note.0).flat_map(|note| [", ", note.1]).collect()
}
