//! One form for all the kinds of node, and the walk over it.

use std::fmt;

use super::Listing;
use crate::ast::{Block, Expr, Function, FunctionBody, Pattern, Stmt};
use crate::scope::{ReferenceId, ScopeId};

pub(super) enum Node<'a> {
    /// A label, and the nodes that are indented under it.
    Line(String, Vec<Node<'a>>),
    /// The nodes that are inside a scope. It takes no line of the tree.
    Scope(ScopeId, Vec<Node<'a>>),
    Expr(Expr<'a>),
    Stmt(Stmt<'a>),
    Pattern(Pattern<'a>),
    Proxy(ReferenceId),
    Function(&'a Function<'a>),
}

pub(super) fn line<'a>(label: impl Into<String>, children: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
    Node::Line(label.into(), children.into_iter().collect())
}

impl<'a> Node<'a> {
    pub fn block(block: Block<'a>) -> Node<'a> {
        Node::Scope(block.scope, block.body.iter().copied().map(Node::Stmt).collect())
    }

    /// Puts the node under a line that says what it is to its parent.
    pub fn role(self, label: &str) -> Node<'a> {
        line(label, [self])
    }
}

/// Where the walk has found a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// How many lines enclose it.
    pub depth: usize,
    /// How many scopes of the subject do.
    pub scope_depth: usize,
    scope: ScopeId,
}

impl<'a> Listing<'a> {
    /// Visits every node in source order, each before what it expands to.
    pub(super) fn walk(&self, mut visit: impl FnMut(&Node<'a>, Place) -> fmt::Result) -> fmt::Result {
        let mut stack = vec![(self.root(), Place::default())];
        while let Some((node, mut place)) = stack.pop() {
            visit(&node, place)?;
            let next = match node {
                Node::Line(_, children) => {
                    place.depth += 1;
                    children
                }
                Node::Scope(scope, children) => {
                    place = Place { scope, scope_depth: place.scope_depth + 1, ..place };
                    children
                }
                Node::Expr(expr) => vec![self.expression(expr)],
                Node::Stmt(statement) => vec![self.statement(statement)],
                Node::Pattern(pattern) => vec![self.pattern(pattern)],
                Node::Proxy(reference) => vec![line(self.proxy(reference, place.scope), [])],
                Node::Function(function) => vec![line(format!("FUNC LITERAL {}", self.inner_function(function)), [])],
            };
            stack.extend(next.into_iter().rev().map(|node| (node, place)));
        }
        Ok(())
    }

    pub(super) fn inner_function(&self, function: &Function) -> String {
        let name = function.name.map(|name| self.quoted(name) + " ").unwrap_or_default();
        let state = if matches!(function.body, FunctionBody::Parsed(_)) { "parsed" } else { "pre-parsed" };
        format!("{name}from {} to {} ({state})", function.signature.start, function.signature.end)
    }
}
