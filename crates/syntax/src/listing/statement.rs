//! The outlines of statements and declarations.

use super::outline::{Node, line};
use super::{Listing, keyword};
use crate::ast::*;

fn condition(test: Expr) -> Node {
    Node::Expr(test).role("CONDITION")
}

fn body(statement: Stmt) -> Node {
    Node::Stmt(statement).role("BODY")
}

fn declarator(Declarator { target, value }: Declarator) -> Node {
    value.map_or(Node::Pattern(target), |value| line("INIT", [Node::Pattern(target), Node::Expr(value)]))
}

impl<'a> Listing<'a> {
    pub(super) fn statement(&self, statement: Stmt<'a>) -> Node<'a> {
        let jump = |keyword: &str, label: Option<_>| {
            line(label.map_or(keyword.into(), |label| format!("{keyword} {}", self.quoted(label))), [])
        };
        match statement {
            Stmt::Empty => line("EMPTY", []),
            Stmt::Debugger => line("DEBUGGER", []),
            Stmt::Expr(expr) => Node::Expr(expr).role("EXPRESSION STATEMENT"),
            Stmt::Declaration(node) => {
                let label = format!("{} DECLARATION at {}", keyword(node.kind), node.position);
                line(label, node.declarators.iter().copied().map(declarator))
            }
            Stmt::Function(variable, function) => line(
                "FUNCTION DECLARATION",
                [line(format!("VAR {}", self.variable(variable)), []), Node::Function(function)],
            ),
            Stmt::Class(binding, class) => line("CLASS DECLARATION", [Node::Proxy(binding), self.class(class)]),
            Stmt::Block(&block) => Node::block(block).role("BLOCK"),
            Stmt::If(chain) => {
                let arms = chain.arms.iter().flat_map(|&(test, then)| [condition(test), Node::Stmt(then).role("THEN")]);
                line("IF", arms.chain(chain.otherwise.map(|otherwise| Node::Stmt(otherwise).role("ELSE"))))
            }
            Stmt::While(node) => line("WHILE", [condition(node.test), body(node.body)]),
            Stmt::DoWhile(node) => line("DO", [body(node.body), condition(node.test)]),
            Stmt::For(node) => {
                let init = (!matches!(node.init, Stmt::Empty)).then_some(Node::Stmt(node.init));
                let update = node.update.map(|update| Node::Expr(update).role("NEXT"));
                let parts = [init, node.test.map(condition), update, Some(body(node.body))];
                Node::Scope(node.scope, parts.into_iter().flatten().collect()).role("FOR")
            }
            Stmt::ForEach(node) => {
                let role = node.declaration.map_or("TARGET".into(), |kind| format!("{} DECLARATION", keyword(kind)));
                let parts =
                    [declarator(node.binding).role(&role), Node::Expr(node.subject).role("SUBJECT"), body(node.body)];
                Node::Scope(node.scope, parts.into()).role(&format!("FOR {} at {}", keyword(node.kind), node.position))
            }
            Stmt::Switch(node) => {
                let cases = node.cases.iter().map(|case| {
                    let parts = case.test.map(Node::Expr).into_iter().chain(case.body.iter().copied().map(Node::Stmt));
                    line(if case.test.is_some() { "CASE" } else { "DEFAULT" }, parts)
                });
                line("SWITCH", [Node::Expr(node.discriminant), Node::Scope(node.scope, cases.collect())])
            }
            Stmt::Try(node) => {
                let handler = node.handler.map(|catch| {
                    let parts =
                        catch.parameter.map(Node::Pattern).into_iter().chain([Node::block(catch.block).role("BLOCK")]);
                    Node::Scope(catch.scope, parts.collect()).role("CATCH")
                });
                let finalizer = node.finalizer.map(|block| Node::block(block).role("FINALLY"));
                line("TRY", [Node::block(node.block).role("BLOCK")].into_iter().chain(handler).chain(finalizer))
            }
            Stmt::With(node) => {
                let parts = [Node::Expr(node.object), Node::Scope(node.scope, vec![body(node.body)])];
                line(format!("WITH at {}", node.position), parts)
            }
            Stmt::Labelled(label, &inner) => Node::Stmt(inner).role(&format!("LABEL {}", self.quoted(label))),
            Stmt::Break(label) => jump("BREAK", label),
            Stmt::Continue(label) => jump("CONTINUE", label),
            Stmt::Return(value, position) => line(format!("RETURN at {position}"), value.map(Node::Expr)),
            Stmt::Throw(value, position) => Node::Expr(value).role(&format!("THROW at {position}")),
        }
    }
}
