//! Statements and declarations.

use super::{Class, Expr, Function, Pattern};
use crate::name::Name;
use crate::scope::{ReferenceId, ScopeId, VariableId};

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Empty,
    Debugger,
    Expr(Expr<'a>),
    Declaration(&'a Declaration<'a>),
    /// Takes effect on entry to the scope that holds it.
    Function(VariableId, &'a Function<'a>),
    Class(ReferenceId, &'a Class<'a>),
    Block(&'a Block<'a>),
    If(&'a If<'a>),
    While(&'a While<'a>),
    DoWhile(&'a While<'a>),
    For(&'a For<'a>),
    ForEach(&'a ForEach<'a>),
    Switch(&'a Switch<'a>),
    Try(&'a Try<'a>),
    With(&'a With<'a>),
    Labelled(Name, &'a Stmt<'a>),
    Break(Option<Name>),
    Continue(Option<Name>),
    /// The value, and the position of the keyword or of an arrow function's expression.
    Return(Option<Expr<'a>>, u32),
    /// The value, and the position of the keyword.
    Throw(Expr<'a>, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind,
    pub declarators: &'a [Declarator<'a>],
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    pub target: Pattern<'a>,
    pub value: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub scope: ScopeId,
    pub body: &'a [Stmt<'a>],
}

/// A whole `else if` chain.
#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    pub arms: &'a [(Expr<'a>, Stmt<'a>)],
    pub otherwise: Option<Stmt<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct While<'a> {
    /// Whether the function can be suspended inside the loop.
    pub suspends: bool,
    pub test: Expr<'a>,
    pub body: Stmt<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub suspends: bool,
    pub scope: ScopeId,
    pub init: Stmt<'a>,
    pub test: Option<Expr<'a>>,
    pub update: Option<Expr<'a>>,
    pub body: Stmt<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct ForEach<'a> {
    pub suspends: bool,
    pub kind: ForEachKind,
    /// Holds the head's lexical bindings, and encloses the subject as well as the body.
    pub scope: ScopeId,
    pub declaration: Option<DeclarationKind>,
    /// Has a value only in the legacy form `for (var x = value in subject)`.
    pub binding: Declarator<'a>,
    pub subject: Expr<'a>,
    pub body: Stmt<'a>,
    /// Where the subject starts.
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub discriminant: Expr<'a>,
    pub scope: ScopeId,
    pub cases: &'a [Case<'a>],
    /// Where the last test that is not a literal ends.
    pub tests_end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// `None` for `default`.
    pub test: Option<Expr<'a>>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub block: Block<'a>,
    pub handler: Option<Catch<'a>>,
    pub finalizer: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    pub scope: ScopeId,
    pub parameter: Option<Pattern<'a>>,
    pub block: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct With<'a> {
    pub object: Expr<'a>,
    pub scope: ScopeId,
    pub body: Stmt<'a>,
    pub position: u32,
}
