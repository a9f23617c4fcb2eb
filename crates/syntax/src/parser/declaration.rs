//! Declarations of variables, functions and classes.

use super::Parser;
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::{Kind, Token};
use crate::name::Name;
use crate::scope::{Redeclared, ScopeKind, VariableId, VariableKind};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Statement,
    ForHead,
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    /// The kind of variable declaration that starts at the current token, if one does.
    #[inline]
    pub(super) fn declaration_kind(&mut self, placement: Placement) -> Option<DeclarationKind> {
        match (self.kind(), self.lexer.token.name) {
            (Kind::Var, _) => Some(DeclarationKind::Var),
            (Kind::Const, _) => Some(DeclarationKind::Const),
            (Kind::Identifier, Name::LET | Name::USING | Name::AWAIT) => self.contextual_declaration_kind(placement),
            _ => None,
        }
    }

    fn contextual_declaration_kind(&mut self, placement: Placement) -> Option<DeclarationKind> {
        let binds = |token: Token| token.kind == Kind::Identifier && !token.after_newline;
        let next = self.lexer.peek();
        if self.at_word(Name::LET) {
            matches!(next.kind, Kind::Identifier | Kind::LeftBracket | Kind::LeftBrace).then_some(DeclarationKind::Let)
        } else if self.at_word(Name::USING) {
            // `for (using of things)` assigns to a variable called `using`.
            let is_variable = placement == Placement::ForHead
                && next.is_word(Name::OF)
                && self.lexer.peek_after(next).kind != Kind::Assign;
            (binds(next) && !is_variable).then_some(DeclarationKind::Using)
        } else {
            let is_await_using = self.at_word(Name::AWAIT) && binds(next) && next.is_word(Name::USING);
            (is_await_using && self.context.has(Context::AWAIT) && binds(self.lexer.peek_after(next)))
                .then_some(DeclarationKind::AwaitUsing)
        }
    }

    /// Consumes the keywords of a declaration.
    pub(super) fn declaration_keywords(&mut self, kind: DeclarationKind) -> Result<()> {
        if kind == DeclarationKind::AwaitUsing {
            self.await_keyword()?;
        }
        if matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing)
            && matches!(self.analyzer.scope().kind, ScopeKind::Script | ScopeKind::Eval | ScopeKind::Switch)
        {
            return fail(
                self.position(),
                "Using declarations are not allowed at the top level of a script or directly in a case",
            );
        }
        self.advance();
        Ok(())
    }

    pub(super) fn variable_statement(&mut self, kind: DeclarationKind) -> Result<Stmt<'a>> {
        let position = self.position();
        self.declaration_keywords(kind)?;
        let first = self.declarator(kind, Placement::Statement)?;
        let declaration = self.more_declarators(kind, first, position)?;
        self.semicolon()?;
        Ok(declaration)
    }

    pub(super) fn more_declarators(
        &mut self,
        kind: DeclarationKind,
        first: Declarator<'a>,
        position: u32,
    ) -> Result<Stmt<'a>> {
        let mut declarators = self.items();
        declarators.push(first);
        while self.eat(Kind::Comma) {
            declarators.push(self.declarator(kind, Placement::Statement)?);
        }
        Ok(self.stmt(Stmt::Declaration, Declaration { kind, declarators: declarators.finish(), position }))
    }

    pub(super) fn declarator(&mut self, kind: DeclarationKind, placement: Placement) -> Result<Declarator<'a>> {
        let (mark, position, is_identifier) = (self.analyzer.mark(), self.position(), self.at(Kind::Identifier));
        let target = match kind {
            DeclarationKind::Var => self.binding_target(VariableKind::Var)?,
            DeclarationKind::Let => self.binding_target(VariableKind::Let)?,
            DeclarationKind::Const => self.binding_target(VariableKind::Const)?,
            _ => Pattern::Identifier(self.declare_identifier(VariableKind::Const)?),
        };
        let is_iterated = placement == Placement::ForHead && (self.at(Kind::In) || self.at_word(Name::OF));
        let has_value = self.eat(Kind::Assign);
        if kind == DeclarationKind::Var && is_identifier && (has_value || is_iterated) {
            self.analyzer.write_last();
        }
        let value = if has_value { Some(self.assignment()?) } else { None };
        if !has_value && !is_iterated {
            match kind {
                _ if !is_identifier => return fail(position, "Missing initializer in destructuring declaration"),
                DeclarationKind::Var | DeclarationKind::Let => {}
                DeclarationKind::Const => return fail(position, "Missing initializer in const declaration"),
                _ => return fail(position, "Missing initializer in using declaration"),
            }
        }
        if kind != DeclarationKind::Var {
            self.analyzer.initialize_since(mark, self.end());
        }
        Ok(Declarator { target, value })
    }

    /// Reads a function declaration. One without a name is allowed only if there is a `default_name`.
    #[inline(never)]
    pub(super) fn function_declaration(&mut self, default_name: Option<Name>) -> Result<(VariableId, Stmt<'a>)> {
        let head = self.function_head(FunctionKind::Declaration)?;
        let position = head.name_position.unwrap_or(head.signature.start);
        let Some(name) = self.function_name(&head).or(default_name) else {
            return fail(position, "Function statements require a function name");
        };
        let scope = self.analyzer.scope().kind;
        let variable = if scope.holds_vars() && scope != ScopeKind::Module {
            self.declare(name, VariableKind::Function, position)?
        } else if self.is_strict() || head.signature.is_async || head.signature.is_generator {
            self.declare(name, VariableKind::LexicalFunction, position)?
        } else {
            self.analyzer
                .declare_block_function(name, position)
                .or_else(|Redeclared| self.redeclared(name, position))?
        };
        Ok((variable, self.function(head, false)?.map_or(Stmt::Empty, |function| Stmt::Function(variable, function))))
    }

    /// Reads a class declaration. One without a name is allowed only if there is a `default_name`.
    #[inline(never)]
    pub(super) fn class_declaration(&mut self, default_name: Option<Name>) -> Result<(VariableId, Stmt<'a>)> {
        let next = self.lexer.peek();
        let Some(name) = (next.kind == Kind::Identifier).then_some(next.name).or(default_name) else {
            self.advance();
            return self.unexpected();
        };
        let mark = self.analyzer.mark();
        let variable = self.declare(name, VariableKind::Let, next.start)?;
        let reference = self.bind(variable, next.start);
        let class = self.class()?;
        self.analyzer.initialize_since(mark, self.end());
        Ok((variable, class.map_or(Stmt::Empty, |class| Stmt::Class(reference, class))))
    }
}
