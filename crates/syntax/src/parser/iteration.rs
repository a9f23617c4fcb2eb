//! Loops.

use super::Parser;
use super::declaration::Placement;
use super::expression::Calls;
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::ScopeKind;

/// What comes between `for (` and the first semicolon, `in` or `of`.
enum ForHead<'a> {
    Init(Stmt<'a>),
    Each(Option<DeclarationKind>, Declarator<'a>),
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    fn loop_body(&mut self) -> Result<Stmt<'a>> {
        self.within(self.context | Context::BREAK | Context::CONTINUE, Self::statement)
    }

    #[inline(never)]
    pub(super) fn while_statement(&mut self) -> Result<Stmt<'a>> {
        let before = self.suspensions;
        let test = self.keyword_and_condition(Kind::While)?;
        let body = self.loop_body()?;
        Ok(self.stmt(Stmt::While, While { suspends: self.suspensions != before, test, body }))
    }

    #[inline(never)]
    pub(super) fn do_statement(&mut self) -> Result<Stmt<'a>> {
        let before = self.suspensions;
        self.advance();
        let body = self.loop_body()?;
        let test = self.keyword_and_condition(Kind::While)?;
        self.eat(Kind::Semicolon);
        Ok(self.stmt(Stmt::DoWhile, While { suspends: self.suspensions != before, test, body }))
    }

    #[inline(never)]
    pub(super) fn for_statement(&mut self) -> Result<Stmt<'a>> {
        let before = self.suspensions;
        self.advance();
        let is_await = self.at_word(Name::AWAIT) && self.context.has(Context::AWAIT);
        if is_await {
            self.await_keyword()?;
        }
        let scope = self.analyzer.open(ScopeKind::Block, self.position());
        self.expect(Kind::LeftParen)?;
        let head = self.within(self.context | Context::NO_IN, |parser| parser.for_head(is_await))?;
        if is_await && !self.at_word(Name::OF) {
            return self.unexpected();
        }
        let statement = match head {
            ForHead::Init(init) => {
                self.expect(Kind::Semicolon)?;
                let test = self.optional_expression(Kind::Semicolon)?;
                let update = self.optional_expression(Kind::RightParen)?;
                let body = self.loop_body()?;
                self.stmt(Stmt::For, For { suspends: self.suspensions != before, scope, init, test, update, body })
            }
            ForHead::Each(declaration, binding) => {
                let kind = match self.kind() {
                    Kind::In => ForEachKind::In,
                    _ if is_await => ForEachKind::AwaitOf,
                    _ => ForEachKind::Of,
                };
                self.advance();
                let position = self.position();
                let subject = if kind == ForEachKind::In { self.expression()? } else { self.assignment()? };
                self.analyzer.initialize_since(None, self.end());
                self.expect(Kind::RightParen)?;
                let body = self.loop_body()?;
                let suspends = self.suspensions != before;
                self.stmt(
                    Stmt::ForEach,
                    ForEach { suspends, kind, scope, declaration, binding, subject, body, position },
                )
            }
        };
        self.analyzer.close(TREE);
        Ok(statement)
    }

    fn optional_expression(&mut self, closer: Kind) -> Result<Option<Expr<'a>>> {
        let expr = if self.at(closer) { None } else { Some(self.expression()?) };
        self.expect(closer)?;
        Ok(expr)
    }

    fn at_in_or_of(&self) -> bool {
        self.at(Kind::In) || self.at_word(Name::OF)
    }

    fn for_head(&mut self, is_await: bool) -> Result<ForHead<'a>> {
        let first = self.lexer.token;
        if first.kind == Kind::Semicolon {
            return Ok(ForHead::Init(Stmt::Empty));
        } else if let Some(kind) = self.declaration_kind(Placement::ForHead) {
            return self.for_declaration(kind);
        }
        let expr = self.expression()?;
        if !self.at_in_or_of() {
            return Ok(ForHead::Init(Stmt::Expr(expr)));
        }
        if !self.at(Kind::In) && first.is_word(Name::LET) {
            return fail(first.start, "The left-hand side of a for-of loop may not be 'let'.");
        } else if !self.at(Kind::In) && first.is_word(Name::ASYNC) && self.end() == first.end && !is_await {
            return fail(first.start, "The left-hand side of a for-of loop may not be 'async'.");
        }
        let target = self.assignment_target(expr, first.kind, first.start, Calls::Tolerated)?;
        Ok(ForHead::Each(None, Declarator { target, value: None }))
    }

    fn for_declaration(&mut self, kind: DeclarationKind) -> Result<ForHead<'a>> {
        let position = self.position();
        self.declaration_keywords(kind)?;
        let is_identifier = self.at(Kind::Identifier);
        let first = self.declarator(kind, Placement::ForHead)?;
        if !self.at_in_or_of() {
            return self.more_declarators(kind, first, position).map(ForHead::Init);
        }
        let is_in = self.at(Kind::In);
        if is_in && matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing) {
            return fail(position, "Invalid 'using' in for-in loop");
        }
        if first.value.is_some() && !(is_in && is_identifier && kind == DeclarationKind::Var && !self.is_strict()) {
            let word = if is_in { "in" } else { "of" };
            return fail(position, format!("for-{word} loop variable declaration may not have an initializer."));
        }
        Ok(ForHead::Each(Some(kind), first))
    }
}
