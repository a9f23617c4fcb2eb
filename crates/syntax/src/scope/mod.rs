//! Scopes, their variables, and the references that resolve to them.
//!
//! A variable lives in a register unless an inner function or `eval` can reach it; then it has a slot in its scope. Only
//! scopes with slots exist at run time. Names that cannot be resolved statically are confined to one mechanism: a `with`
//! scope, or a function that calls sloppy `eval`, has an *object* that is searched by name on the way out.

mod declare;
mod outer;
mod resolve;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::name::Name;
pub(crate) use declare::{Analyzer, Redeclared};
pub use outer::EvalVarHome;
pub(crate) use outer::OuterScope;

macro_rules! arena_index {
    ($id:ident, $item:ident, $field:ident) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $id(u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Scopes {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Scopes {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    };
}

arena_index!(ScopeId, Scope, scopes);
arena_index!(VariableId, Variable, variables);
arena_index!(ReferenceId, Reference, references);

/// The result of scope analysis, indexed by the ids in the tree.
#[derive(Debug, Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    variables: Vec<Variable>,
    references: Vec<Reference>,
}

impl Scopes {
    /// The variables of a scope, in order of declaration.
    pub fn variables_of(&self, scope: ScopeId) -> impl Iterator<Item = VariableId> {
        std::iter::successors(self[scope].first_variable, |&variable| self[variable].next)
    }

    /// A scope and those around it, from the inside out.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// How many run-time scopes have to be searched for a use in `scope` before its static resolution holds, if any do.
    #[inline]
    pub fn dynamic_depth(&self, scope: ScopeId, id: ReferenceId) -> Option<u32> {
        let here = &self[scope];
        let nearest = here.nearest_object?;
        let Some(variable) = self[id].variable.map(|id| &self[id]) else { return Some(here.depth) };
        let home = &self[variable.scope];
        let outside = match variable.kind {
            VariableKind::This | VariableKind::NewTarget | VariableKind::HomeObject | VariableKind::Callee => {
                return None;
            }
            VariableKind::PrivateName => return None,
            VariableKind::SelfName if home.has_object => home.depth - 1,
            _ => home.depth,
        };
        (self[nearest].depth > outside).then(|| here.depth - outside)
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Script,
    Module,
    Eval,
    /// The parameters of a function with its own `this`, and its body too unless there is a `Body`.
    Function,
    Arrow,
    /// The body of a function whose parameters hold expressions.
    Body,
    /// The value of a class field, or a static block.
    Initializer,
    Block,
    /// A block that can be entered in the middle.
    Switch,
    Catch,
    With,
}

impl ScopeKind {
    /// Whether `var` declarations stop here.
    pub fn holds_vars(self) -> bool {
        !matches!(self, ScopeKind::Block | ScopeKind::Switch | ScopeKind::Catch | ScopeKind::With)
    }

    /// Whether the scope's code runs in another frame than the code around it.
    pub fn starts_frame(self) -> bool {
        self.holds_vars() && self != ScopeKind::Body
    }
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// Zero if the scope does not exist at run time.
    pub slot_count: u32,
    /// How many scopes exist at run time here, this one included.
    pub depth: u32,
    /// Whether slot 0 holds an object that is searched for names which the scope does not declare.
    pub has_object: bool,
    /// The nearest scope with such an object, this one included.
    pub nearest_object: Option<ScopeId>,
    /// Whether the `arguments` object shares its elements with the parameters, which are then all in slots.
    pub maps_arguments: bool,
    /// Whether `arguments` is only ever peeked at and no parameter is assigned, so that the frame can stand for it.
    pub reads_arguments_from_frame: bool,
    pub(crate) is_strict: bool,
    /// Whether a parameter is anything but a plain identifier.
    pub(crate) has_complex_parameters: bool,
    /// Whether the scope's `var`s are in a `Body` scope.
    pub(crate) has_separate_body: bool,
    pub(crate) contains_eval: bool,
    /// For a scope that starts a frame: nothing inside runs before the code around it has reached this position.
    pub(crate) created_at: u32,
    /// The name by which a function expression knows itself.
    pub(crate) self_name: Option<Name>,
    pub(crate) repeated_parameter: Option<u32>,
    /// Where the first `super(...)` that is sure to run ends.
    pub(crate) this_initialized_at: u32,
    pub(crate) start: u32,
    var_scope: ScopeId,
    first_variable: Option<VariableId>,
    last_variable: Option<VariableId>,
    /// How many references and block functions were pending when the scope opened.
    pending_base: u32,
    block_function_base: u32,
    /// The form that outlives this parse, once something has asked for it.
    persistent: Option<Arc<OuterScope>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VariableKind {
    Var,
    /// A function declared at the top of a function or script.
    Function,
    Parameter,
    Let,
    /// Also `using`, and a class's own view of its name.
    Const,
    /// A function declared in a block, or at the top of a module.
    LexicalFunction,
    /// The lone identifier of a `catch` clause, which a `var` may repeat.
    CatchParameter,
    Import,
    /// A function expression's own name. Assigning to it does nothing, or throws in strict code.
    SelfName,
    Arguments,
    This,
    NewTarget,
    HomeObject,
    Callee,
    /// Holds the symbol behind `#name`.
    PrivateName,
    /// A slot that only generated code refers to.
    Hidden,
}

impl VariableKind {
    /// Whether a `var` of the same name may not be hoisted past it.
    pub fn is_lexical(self) -> bool {
        matches!(self, VariableKind::Let | VariableKind::Const | VariableKind::LexicalFunction | VariableKind::Import)
    }

    pub fn is_var_like(self) -> bool {
        matches!(self, VariableKind::Var | VariableKind::Function)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register,
    Slot(u32),
    /// Declared at the top of a script, or hoisted out of a sloppy `eval`. It is created by name at run time, and no
    /// use resolves to it.
    External,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub kind: VariableKind,
    pub scope: ScopeId,
    pub location: Location,
    /// Whether anything may write it after its initialization. A `var` is initialized to `undefined`.
    pub is_assigned: bool,
    pub is_used: bool,
    /// Whether some use has to check that it is initialized, so that it must start out as the hole.
    pub needs_hole: bool,
    /// For a function in a block of sloppy code, the `var` that evaluating its declaration assigns.
    pub hoisted_to: Option<VariableId>,
    /// A `var` that exists only as the `hoisted_to` of block functions.
    pub is_only_hoisted: bool,
    pub position: u32,
    pub(crate) is_captured: bool,
    /// Whether some use is more than a peek.
    escapes: bool,
    /// Uses from this position on need no check.
    pub(crate) initialized_at: u32,
    /// Which meanings of a private name or block function are taken, for the few redeclarations that are allowed.
    pub(crate) roles: u8,
    /// Where it was last declared with `var`.
    last_declared_at: u32,
    next: Option<VariableId>,
    shadowed: Option<VariableId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Name,
    pub position: u32,
    /// `None` for a global, and for `this` outside any function or module.
    pub variable: Option<VariableId>,
    /// Whether the variable may still be uninitialized here.
    pub needs_check: bool,
    /// The position of the next assignment to the same variable in the text, or `u32::MAX`.
    pub next_write: u32,
    is_write: bool,
    /// The use is `x.length`, `x[key]` or `f.apply(y, x)`, none of which changes or keeps the object.
    pub(crate) is_peek: bool,
}
