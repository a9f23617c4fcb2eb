//! Which words may be identifiers where, and the declaring of them.

use super::Parser;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::{Redeclared, ReferenceId, VariableId, VariableKind};

pub(super) const EVAL_OR_ARGUMENTS: &str = "Unexpected eval or arguments in strict mode";

/// Checks that strict code may declare `name`.
pub(super) fn check_strict_binding(name: Name, position: u32) -> Result<()> {
    if name.is_eval_or_arguments() {
        fail(position, EVAL_OR_ARGUMENTS)
    } else if name.is_reserved_in_strict_code() {
        fail(position, "Unexpected strict mode reserved word")
    } else {
        Ok(())
    }
}

impl<const TREE: bool> Parser<'_, TREE> {
    /// Consumes an identifier that is not reserved here.
    #[inline]
    pub(super) fn identifier(&mut self) -> Result<Name> {
        let name = self.lexer.token.name;
        if !self.at(Kind::Identifier) {
            return self.unexpected();
        }
        if !name.is_unrestricted() {
            self.check_restricted_word(name)?;
        }
        self.advance();
        Ok(name)
    }

    fn check_restricted_word(&self, name: Name) -> Result<()> {
        if name == Name::AWAIT && self.context.has(Context::AWAIT | Context::MODULE | Context::STATIC_BLOCK) {
            fail(self.position(), "Unexpected reserved word")
        } else if name == Name::YIELD && self.context.has(Context::YIELD)
            || self.is_strict() && name.is_reserved_in_strict_code()
        {
            self.unexpected()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn identifier_reference(&mut self) -> Result<ReferenceId> {
        let position = self.position();
        let name = self.identifier()?;
        if name == Name::ARGUMENTS && self.context.has(Context::NO_ARGUMENTS) {
            return fail(
                position,
                "'arguments' is not allowed in class field initializer or static initialization block",
            );
        }
        Ok(self.refer(name, position))
    }

    pub(super) fn binding_identifier(&mut self) -> Result<Name> {
        if self.at(Kind::Identifier) && self.is_strict() {
            check_strict_binding(self.lexer.token.name, self.position())?;
        }
        self.identifier()
    }

    /// Consumes any word, reserved or not.
    #[inline]
    pub(super) fn identifier_name(&mut self) -> Result<Name> {
        let token = self.lexer.token;
        if !token.is_identifier_name() {
            return self.unexpected();
        }
        self.advance();
        Ok(token.name)
    }

    /// Consumes an identifier and declares it. Returns the reference through which it is initialized.
    pub(super) fn declare_identifier(&mut self, kind: VariableKind) -> Result<ReferenceId> {
        let position = self.position();
        let name = self.binding_identifier()?;
        if name == Name::LET && matches!(kind, VariableKind::Let | VariableKind::Const) {
            return fail(position, "let is disallowed as a lexically bound name");
        }
        let variable = self.declare(name, kind, position)?;
        // The initializer of a `var` is an ordinary assignment, which `with` or a catch parameter can intercept.
        Ok(if kind == VariableKind::Var { self.refer(name, position) } else { self.bind(variable, position) })
    }

    pub(super) fn bind(&mut self, variable: VariableId, position: u32) -> ReferenceId {
        if TREE { self.analyzer.bind(variable, position) } else { ReferenceId::default() }
    }

    pub(super) fn declare(&mut self, name: Name, kind: VariableKind, position: u32) -> Result<VariableId> {
        let declared = match kind {
            VariableKind::Var | VariableKind::Function => self.analyzer.declare_var(name, kind, position),
            VariableKind::Parameter => Ok(self.analyzer.declare_parameter(name, position)),
            _ => self.analyzer.declare_lexical(name, kind, position),
        };
        declared.or_else(|Redeclared| self.redeclared(name, position))
    }

    #[cold]
    pub(super) fn redeclared<T>(&self, name: Name, position: u32) -> Result<T> {
        fail(position, format!("Identifier '{}' has already been declared", self.lexer.names.display(name)))
    }
}
