//! Functions and classes.

use super::{Block, Element, Expr, Pattern, PropertyKey};
use crate::name::Name;
use crate::scope::{ScopeId, VariableId};
use crate::summary::SummaryId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Declaration,
    Expression,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
}

/// What is known of a function whether it was parsed or only pre-parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_strict: bool,
    /// Whether `super.name` is used, or could be by `eval`.
    pub uses_home_object: bool,
    /// Whether every parameter is a plain identifier.
    pub has_simple_parameters: bool,
    /// The number of parameters before a rest parameter.
    pub parameter_count: u32,
    /// The value of the `length` property.
    pub length: u32,
    /// The extent of the text that `toString` returns.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// The identifier after `function`.
    pub name: Option<Name>,
    pub signature: Signature,
    pub body: FunctionBody<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum FunctionBody<'a> {
    Parsed(&'a Code<'a>),
    /// Only pre-parsed; see [`Tree::lazy_function`](crate::Tree::lazy_function).
    Skipped(SummaryId),
}

/// The parameters and statements of a function.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    pub scope: ScopeId,
    pub parameters: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
    /// Whether every parameter is a plain identifier.
    pub has_simple_parameters: bool,
    /// Its scope is `scope` itself unless the parameters hold expressions, which must not see the body's variables.
    pub body: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub name: Option<Name>,
    /// Holds `binding`, and encloses the heritage and `body_scope`.
    pub scope: ScopeId,
    /// The class's own immutable view of its name.
    pub binding: Option<VariableId>,
    pub heritage: Option<Expr<'a>>,
    /// Holds the private names and each member's `stash`.
    pub body_scope: ScopeId,
    pub constructor: Option<&'a Function<'a>>,
    pub members: &'a [ClassMember<'a>],
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember<'a> {
    pub is_static: bool,
    pub kind: ClassMemberKind<'a>,
    /// Carries a field's computed key, or a private method, from the class's definition to its initializer.
    pub stash: Option<VariableId>,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMemberKind<'a> {
    /// A method, getter or setter, as the function's kind says.
    Method(PropertyKey<'a>, &'a Function<'a>),
    /// A field's value is evaluated in a scope with its own `this`.
    Field(PropertyKey<'a>, Option<(ScopeId, Expr<'a>)>),
    StaticBlock(Block<'a>),
}
