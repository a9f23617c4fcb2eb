//! The parameters of the grammar: what is allowed at the place being parsed.

use std::ops::BitOr;

/// A set of grammar parameters. A lazy function and a direct `eval` resume from the one that held where they stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context(u16);

impl Context {
    pub(crate) const NONE: Context = Context(0);
    pub(crate) const STRICT: Context = Context(1);
    pub(crate) const MODULE: Context = Context(1 << 1);
    /// `in` belongs to an enclosing `for` head.
    pub(crate) const NO_IN: Context = Context(1 << 2);
    pub(crate) const YIELD: Context = Context(1 << 3);
    pub(crate) const AWAIT: Context = Context(1 << 4);
    /// `await` is neither an identifier nor an operator.
    pub(crate) const STATIC_BLOCK: Context = Context(1 << 5);
    pub(crate) const PARAMETERS: Context = Context(1 << 6);
    pub(crate) const RETURN: Context = Context(1 << 7);
    pub(crate) const NEW_TARGET: Context = Context(1 << 8);
    pub(crate) const SUPER_PROPERTY: Context = Context(1 << 9);
    pub(crate) const SUPER_CALL: Context = Context(1 << 10);
    pub(crate) const NO_ARGUMENTS: Context = Context(1 << 11);
    pub(crate) const BREAK: Context = Context(1 << 12);
    pub(crate) const CONTINUE: Context = Context(1 << 13);
    /// The `await` operator would suspend a module's body or a REPL's input.
    pub(crate) const TOP_LEVEL: Context = Context(1 << 14);

    /// What arrow functions and `eval` share with the function around them.
    pub(crate) const LEXICAL: Context =
        Context(Self::NEW_TARGET.0 | Self::SUPER_PROPERTY.0 | Self::SUPER_CALL.0 | Self::NO_ARGUMENTS.0);

    pub fn is_strict(self) -> bool {
        self.has(Context::STRICT)
    }

    /// Whether any of `flags` is set.
    pub(crate) fn has(self, flags: Context) -> bool {
        self.0 & flags.0 != 0
    }

    pub(crate) fn only(self, flags: Context) -> Context {
        Context(self.0 & flags.0)
    }

    pub(crate) fn without(self, flags: Context) -> Context {
        Context(self.0 & !flags.0)
    }

    pub(crate) fn when(self, condition: bool) -> Context {
        if condition { self } else { Context::NONE }
    }
}

impl BitOr for Context {
    type Output = Context;

    fn bitor(self, other: Context) -> Context {
        Context(self.0 | other.0)
    }
}
