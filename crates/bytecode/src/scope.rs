//! The layout of a scope whose variables are captured, and so live in the heap.

use crate::Text;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ScopeKind {
    /// A block, a catch clause, a class, or a function's body or parameters.
    Declarative,
    /// Slot 0 holds the object of a `with` statement.
    With,
    /// The variable scope of a function with a sloppy direct `eval`. Slot 0 belongs to the runtime, which keeps the
    /// variables that `eval` declares there.
    EvalTarget,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BindingKind {
    /// Starts as `undefined`. The other kinds start as the hole.
    Var,
    Let,
    Const,
    /// The own name of a function expression, which only strict code throws for assigning.
    FunctionName,
}

#[derive(Clone, Debug)]
pub struct ScopeSlot {
    /// The front end's own variables have names that no identifier can spell, or none.
    pub name: Text,
    pub kind: BindingKind,
    /// Whether each instance of the scope provably has this slot stored to once at most.
    pub written_once: bool,
}

#[derive(Clone, Debug)]
pub struct ScopeLayout {
    pub kind: ScopeKind,
    pub slots: Vec<ScopeSlot>,
}
