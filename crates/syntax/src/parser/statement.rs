//! Statement lists, directives, and the statements other than loops.

use super::declaration::Placement;
use super::{Label, Parser};
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::{ScopeKind, VariableKind};

/// Whether a label here may be followed by a function declaration, as sloppy code allows in statement lists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelledFunction {
    Allowed,
    Rejected,
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    /// Reads the body of a function or a script, up to `closer`. Also returns where it says `"use strict"`.
    pub(super) fn statements_with_directives(&mut self, closer: Kind) -> Result<(&'a [Stmt<'a>], Option<u32>)> {
        let mut body = self.items();
        let (mut use_strict, mut legacy_octal) = (None, None);
        while self.at(Kind::String) {
            let (token, text) = (self.lexer.token, self.lexer.token_text());
            let expr = self.expression()?;
            let is_directive = self.end() == token.end;
            self.semicolon()?;
            body.push(Stmt::Expr(expr));
            if !is_directive {
                break;
            }
            legacy_octal = legacy_octal.or(token.legacy_octal.then_some(token.start));
            if &text[1..text.len() - 1] == b"use strict" {
                if let Some(position) = legacy_octal {
                    return fail(position, "Octal escape sequences are not allowed in strict mode.");
                }
                use_strict = Some(token.start);
                self.context = self.context | Context::STRICT;
            }
        }
        while !self.at(closer) {
            let calls_super = self.at(Kind::Super) && self.lexer.peek().kind == Kind::LeftParen;
            body.push(self.list_item()?);
            if calls_super && self.analyzer.scope().this_initialized_at == u32::MAX {
                self.analyzer.scope().this_initialized_at = self.end();
            }
        }
        Ok((body.finish(), use_strict))
    }

    /// Reads statements through the closing brace.
    pub(super) fn statements(&mut self) -> Result<&'a [Stmt<'a>]> {
        let mut body = self.items();
        while !self.eat(Kind::RightBrace) {
            body.push(self.list_item()?);
        }
        Ok(body.finish())
    }

    fn block(&mut self) -> Result<Block<'a>> {
        let scope = self.analyzer.open(ScopeKind::Block, self.position());
        self.expect(Kind::LeftBrace)?;
        let body = self.statements()?;
        self.analyzer.close(TREE);
        Ok(Block { scope, body })
    }

    /// A statement or a declaration.
    pub(super) fn list_item(&mut self) -> Result<Stmt<'a>> {
        if let Some(kind) = self.declaration_kind(Placement::Statement) {
            self.variable_statement(kind)
        } else if self.at(Kind::Function) || self.at_async_function() {
            Ok(self.function_declaration(None)?.1)
        } else if self.at(Kind::Class) {
            Ok(self.class_declaration(None)?.1)
        } else {
            self.any_statement(LabelledFunction::Allowed)
        }
    }

    /// A statement that is the body of another.
    pub(super) fn statement(&mut self) -> Result<Stmt<'a>> {
        self.any_statement(LabelledFunction::Rejected)
    }

    fn any_statement(&mut self, functions: LabelledFunction) -> Result<Stmt<'a>> {
        self.check_stack()?;
        let position = self.position();
        let statement = match self.kind() {
            Kind::LeftBrace => return self.block().map(|block| self.stmt(Stmt::Block, block)),
            Kind::Var => return self.variable_statement(DeclarationKind::Var),
            Kind::If => return self.if_statement(),
            Kind::For => return self.for_statement(),
            Kind::While => return self.while_statement(),
            Kind::Do => return self.do_statement(),
            Kind::Switch => return self.switch_statement(),
            Kind::Try => return self.try_statement(),
            Kind::With => return self.with_statement(),
            Kind::Function => return self.misplaced_function(),
            Kind::Class => return self.unexpected(),
            Kind::Semicolon => Stmt::Empty,
            Kind::Break | Kind::Continue => self.jump()?,
            Kind::Debugger => {
                self.advance();
                Stmt::Debugger
            }
            Kind::Return if !self.context.has(Context::RETURN) => return fail(position, "Illegal return statement"),
            Kind::Return => {
                // An async generator awaits what it returns.
                self.suspensions += u32::from(self.context.has(Context::AWAIT) && self.context.has(Context::YIELD));
                self.advance();
                Stmt::Return(if self.at_statement_end() { None } else { Some(self.expression()?) }, position)
            }
            Kind::Throw => {
                self.advance();
                if self.lexer.token.after_newline {
                    return fail(position, "Illegal newline after throw");
                }
                Stmt::Throw(self.expression()?, position)
            }
            _ => return self.expression_or_labelled_statement(functions),
        };
        self.semicolon()?;
        Ok(statement)
    }

    #[cold]
    fn misplaced_function<T>(&self) -> Result<T> {
        let message = if self.is_strict() {
            "In strict mode code, functions can only be declared at top level or inside a block."
        } else {
            "In non-strict mode code, functions can only be declared at top level, inside a block, or as the body of an \
             if statement."
        };
        fail(self.position(), message)
    }

    #[inline]
    fn expression_or_labelled_statement(&mut self, functions: LabelledFunction) -> Result<Stmt<'a>> {
        let first = self.lexer.token;
        if first.is_word(Name::LET) && self.lexer.peek().kind == Kind::LeftBracket {
            return fail(first.start, "Lexical declaration cannot appear in a single-statement context");
        } else if self.at_async_function() {
            return fail(first.start, "Async functions can only be declared at the top level or inside a block.");
        }
        let expr = self.expression()?;
        if self.at(Kind::Colon) && first.kind == Kind::Identifier && expr.shape() == Shape::Identifier {
            return self.labelled_statement(first.name, first.start, functions);
        }
        if !self.at_statement_end() && first.is_word(Name::AWAIT) && self.end() == first.end {
            return fail(first.start, "await is only valid in async functions and the top level bodies of modules");
        }
        self.semicolon()?;
        Ok(Stmt::Expr(expr))
    }

    #[inline(never)]
    fn labelled_statement(&mut self, name: Name, start: u32, functions: LabelledFunction) -> Result<Stmt<'a>> {
        self.analyzer.forget_from(start);
        if self.labels.iter().any(|label| label.name == name) {
            return fail(start, format!("Label '{}' has already been declared", self.lexer.names.display(name)));
        }
        self.advance();
        if self.at(Kind::Function) && functions == LabelledFunction::Allowed {
            return self.legacy_function();
        }
        self.labels.push(Label { name, start, body_start: self.position(), is_loop: false });
        if matches!(self.kind(), Kind::For | Kind::While | Kind::Do) {
            let mut labelled = self.position();
            for label in self.labels.iter_mut().rev() {
                if label.body_start != labelled {
                    break;
                }
                label.is_loop = true;
                labelled = label.start;
            }
        }
        let body = self.any_statement(functions)?;
        self.labels.pop();
        // A label on a function can never be jumped to, and without it the function is hoisted like any other.
        Ok(if matches!(body, Stmt::Function(..)) { body } else { self.stmt(|body| Stmt::Labelled(name, body), body) })
    }

    /// A function after a label or an `if`, which has to be a plain one in sloppy code.
    fn legacy_function(&mut self) -> Result<Stmt<'a>> {
        if self.is_strict() {
            return self.misplaced_function();
        } else if self.lexer.peek().kind == Kind::Star {
            return fail(self.position(), "Generators can only be declared at the top level or inside a block.");
        }
        Ok(self.function_declaration(None)?.1)
    }

    fn jump(&mut self) -> Result<Stmt<'a>> {
        let (position, is_break) = (self.position(), self.at(Kind::Break));
        self.advance();
        if self.at_statement_end() {
            return match is_break {
                true if self.context.has(Context::BREAK) => Ok(Stmt::Break(None)),
                false if self.context.has(Context::CONTINUE) => Ok(Stmt::Continue(None)),
                true => fail(position, "Illegal break statement"),
                false => fail(position, "Illegal continue statement: no surrounding iteration statement"),
            };
        }
        let position = self.position();
        let name = self.identifier()?;
        let text = self.lexer.names.display(name);
        match self.labels.iter().find(|label| label.name == name) {
            None => fail(position, format!("Undefined label '{text}'")),
            Some(_) if is_break => Ok(Stmt::Break(Some(name))),
            Some(label) if label.is_loop => Ok(Stmt::Continue(Some(name))),
            Some(_) => {
                fail(position, format!("Illegal continue statement: '{text}' does not denote an iteration statement"))
            }
        }
    }

    /// Consumes a keyword and the expression in parentheses after it.
    pub(super) fn keyword_and_condition(&mut self, keyword: Kind) -> Result<Expr<'a>> {
        self.expect(keyword)?;
        self.expect(Kind::LeftParen)?;
        let condition = self.expression()?;
        self.expect(Kind::RightParen)?;
        Ok(condition)
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Result<Stmt<'a>> {
        let mut arms = self.items();
        let otherwise = loop {
            arms.push((self.keyword_and_condition(Kind::If)?, self.if_body()?));
            if !self.eat(Kind::Else) {
                break None;
            } else if !self.at(Kind::If) {
                break Some(self.if_body()?);
            }
        };
        Ok(self.stmt(Stmt::If, If { arms: arms.finish(), otherwise }))
    }

    fn if_body(&mut self) -> Result<Stmt<'a>> {
        if !self.at(Kind::Function) {
            return self.statement();
        }
        let scope = self.analyzer.open(ScopeKind::Block, self.position());
        let mut body = self.items();
        body.push(self.legacy_function()?);
        self.analyzer.close(TREE);
        Ok(self.stmt(Stmt::Block, Block { scope, body: body.finish() }))
    }

    #[inline(never)]
    fn switch_statement(&mut self) -> Result<Stmt<'a>> {
        let discriminant = self.keyword_and_condition(Kind::Switch)?;
        let scope = self.analyzer.open(ScopeKind::Switch, self.position());
        self.expect(Kind::LeftBrace)?;
        let (mut cases, mut has_default, mut tests_end) = (self.items(), false, self.end());
        while !self.eat(Kind::RightBrace) {
            if self.at(Kind::Default) && std::mem::replace(&mut has_default, true) {
                return fail(self.position(), "More than one default clause in switch statement");
            }
            let test = if self.eat(Kind::Default) {
                None
            } else {
                Some(self.expect(Kind::Case).and_then(|()| self.expression())?)
            };
            if !matches!(test, None | Some(Expr::Number(_) | Expr::String(_))) {
                tests_end = self.end();
            }
            self.expect(Kind::Colon)?;
            let mut body = self.items();
            while !matches!(self.kind(), Kind::Case | Kind::Default | Kind::RightBrace) {
                body.push(self.within(self.context | Context::BREAK, Self::list_item)?);
            }
            cases.push(Case { test, body: body.finish() });
        }
        self.analyzer.close(TREE);
        Ok(self.stmt(Stmt::Switch, Switch { discriminant, scope, cases: cases.finish(), tests_end }))
    }

    #[inline(never)]
    fn try_statement(&mut self) -> Result<Stmt<'a>> {
        self.advance();
        let block = self.block()?;
        let handler = if self.eat(Kind::Catch) { Some(self.catch_clause()?) } else { None };
        let finalizer = if self.eat(Kind::Finally) { Some(self.block()?) } else { None };
        if handler.is_none() && finalizer.is_none() {
            return fail(self.position(), "Missing catch or finally after try");
        }
        Ok(self.stmt(Stmt::Try, Try { block, handler, finalizer }))
    }

    fn catch_clause(&mut self) -> Result<Catch<'a>> {
        let scope = self.analyzer.open(ScopeKind::Catch, self.position());
        let mut parameter = None;
        if self.eat(Kind::LeftParen) {
            if self.at(Kind::Identifier) {
                parameter = Some(self.binding_target(VariableKind::CatchParameter)?);
            } else {
                parameter = Some(self.binding_target(VariableKind::Let)?);
                self.analyzer.initialize_since(None, self.end());
            }
            self.expect(Kind::RightParen)?;
        }
        let block = self.block()?;
        self.analyzer.close(TREE);
        Ok(Catch { scope, parameter, block })
    }

    #[inline(never)]
    fn with_statement(&mut self) -> Result<Stmt<'a>> {
        let position = self.position();
        if self.is_strict() {
            return fail(position, "Strict mode code may not include a with statement");
        }
        let object = self.keyword_and_condition(Kind::With)?;
        let scope = self.analyzer.open(ScopeKind::With, self.position());
        let body = self.statement()?;
        self.analyzer.close(TREE);
        Ok(self.stmt(Stmt::With, With { object, scope, body, position }))
    }
}
