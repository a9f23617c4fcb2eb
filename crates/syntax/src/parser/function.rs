//! Functions of every kind, and the choice between parsing, pre-parsing and skipping one.

use super::Parser;
use super::identifier::check_strict_binding;
use super::literal::Modifiers;
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::{ScopeId, ScopeKind, VariableKind};
use crate::summary::{Head, Summary, SummaryId};

/// The context of a function's parameters and body.
fn inner_context(head: &Head) -> Context {
    let Signature { kind, is_async, is_generator, .. } = head.signature;
    let own = match kind {
        FunctionKind::Arrow => head.context.only(Context::LEXICAL),
        FunctionKind::Declaration | FunctionKind::Expression => Context::NEW_TARGET,
        FunctionKind::DerivedConstructor => Context::NEW_TARGET | Context::SUPER_PROPERTY | Context::SUPER_CALL,
        _ => Context::NEW_TARGET | Context::SUPER_PROPERTY,
    };
    let suspends = Context::AWAIT.when(is_async) | Context::YIELD.when(is_generator);
    head.context.only(Context::STRICT | Context::MODULE) | own | suspends | Context::RETURN
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    #[inline]
    pub(super) fn at_async_function(&mut self) -> bool {
        self.at_word(Name::ASYNC) && {
            let next = self.lexer.peek();
            next.kind == Kind::Function && !next.after_newline
        }
    }

    /// The head of a function that began at `start`, and whose parameters begin at the current token.
    fn head(&self, Modifiers { kind, is_async, is_generator }: Modifiers, start: u32) -> Head {
        let signature = Signature {
            has_simple_parameters: true,
            kind,
            is_async,
            is_generator,
            is_strict: false,
            uses_home_object: false,
            parameter_count: 0,
            length: 0,
            start,
            end: start,
        };
        Head { signature, context: self.context, name_position: None, parameters_position: self.position() }
    }

    /// Reads from `function` or `async` up to the parameters.
    pub(super) fn function_head(&mut self, kind: FunctionKind) -> Result<Head> {
        let start = self.position();
        let is_async = self.eat_word(Name::ASYNC);
        self.expect(Kind::Function)?;
        let is_generator = self.eat(Kind::Star);
        let name_position = (!self.at(Kind::LeftParen)).then_some(self.position());
        if name_position.is_some() {
            // An expression's name is inside the function, so the function's own kind decides what is reserved.
            let own = self.context.only(Context::STRICT | Context::MODULE)
                | Context::AWAIT.when(is_async)
                | Context::YIELD.when(is_generator);
            self.within(if kind == FunctionKind::Expression { own } else { self.context }, Self::binding_identifier)?;
        }
        Ok(Head { name_position, ..self.head(Modifiers { kind, is_async, is_generator }, start) })
    }

    pub(super) fn function_name(&mut self, head: &Head) -> Option<Name> {
        head.name_position.map(|position| self.lexer.peek_at(position).name)
    }

    #[inline(never)]
    pub(super) fn function_expression(&mut self) -> Result<Expr<'a>> {
        let head = self.function_head(FunctionKind::Expression)?;
        let function = self.function(head, self.eager_position == head.signature.start)?;
        Ok(function.map_or(Expr::Unbuilt(Shape::Other), Expr::Function))
    }

    pub(super) fn method(&mut self, modifiers: Modifiers, start: u32) -> Result<Option<&'a Function<'a>>> {
        self.function(self.head(modifiers, start), false)
    }

    #[inline(never)]
    pub(super) fn arrow_function(&mut self) -> Result<Expr<'a>> {
        let start = self.position();
        let is_async = self.at_word(Name::ASYNC) && {
            let next = self.lexer.peek();
            next.kind != Kind::Arrow && !next.after_newline && self.eat(Kind::Identifier)
        };
        // Bundlers wrap their output in `(() => {`, whereas minifiers put parentheses around any callback.
        let is_eager =
            self.eager_position == start && self.at(Kind::LeftParen) && self.lexer.peek().kind == Kind::RightParen;
        let head = self.head(Modifiers { kind: FunctionKind::Arrow, is_async, is_generator: false }, start);
        Ok(self.function(head, is_eager)?.map_or(Expr::Unbuilt(Shape::Other), Expr::Function))
    }

    /// Reads a function from its parameters on, with as little work as will do. The pre-parser returns `None`.
    pub(super) fn function(&mut self, head: Head, is_eager: bool) -> Result<Option<&'a Function<'a>>> {
        if !TREE {
            return self.preparse_function(head).map(|_| None);
        }
        let function = if is_eager || !self.options.lazy {
            let is_hoisted = head.signature.kind == FunctionKind::Declaration;
            self.function_rest(head, if is_hoisted { self.analyzer.hoisting_position() } else { u32::MAX })?
        } else {
            self.skip_function(head)?
        };
        Ok(self.node(function))
    }

    #[inline(never)]
    fn skip_function(&mut self, head: Head) -> Result<Function<'a>> {
        let (id, summary) = if let Some(known) = self.known_summaries {
            let id = known.find(head.parameters_position).expect("a lazy function's inner functions are pre-parsed");
            self.lexer.seek(known.get(id).head.signature.end);
            self.analyzer.scope().contains_eval |= known.get(id).contains_eval;
            (id, *known.get(id))
        } else {
            let mut preparser = self.hand_over::<false>();
            let result = preparser.preparse_function(head);
            *self = preparser.hand_over();
            let id = result?;
            (id, self.summaries[id.0 as usize])
        };
        Ok(Function {
            name: self.function_name(&head),
            signature: summary.head.signature,
            body: FunctionBody::Skipped(id),
        })
    }

    fn preparse_function(&mut self, head: Head) -> Result<SummaryId> {
        let index = self.summaries.len();
        self.summaries.push(Summary { head, contains_eval: false });
        let variable_count = self.analyzer.scopes.variable_count();
        let name = self.function_name(&head);
        let (signature, code) = self.function_code(&head, name, u32::MAX)?;
        let contains_eval = self.analyzer.scopes[code.scope].contains_eval;
        self.summaries[index] = Summary { head: Head { signature, ..head }, contains_eval };
        self.analyzer.discard(code.scope, variable_count);
        Ok(SummaryId(index as u32))
    }

    /// Builds the tree of a function, from its parameters on.
    pub(super) fn function_rest(&mut self, head: Head, created_at: u32) -> Result<Function<'a>> {
        let name = self.function_name(&head);
        let (signature, code) = self.function_code(&head, name, created_at)?;
        Ok(Function { name, signature, body: FunctionBody::Parsed(self.lexer.arena.alloc(code)) })
    }

    fn function_code(&mut self, head: &Head, name: Option<Name>, created_at: u32) -> Result<(Signature, Code<'a>)> {
        self.check_stack()?;
        let mut signature = Signature { parameter_count: 0, length: 0, ..head.signature };
        let is_arrow = signature.kind == FunctionKind::Arrow;
        let scope = self.analyzer.open(if is_arrow { ScopeKind::Arrow } else { ScopeKind::Function }, self.position());
        let info = self.analyzer.scope();
        info.created_at = created_at;
        info.self_name = name.filter(|_| signature.kind == FunctionKind::Expression);
        if signature.kind == FunctionKind::DerivedConstructor {
            info.this_initialized_at = u32::MAX;
        }
        let (labels, suspensions) = (std::mem::take(&mut self.labels), self.suspensions);

        // An arrow's parameters reserve what the code around them does.
        let inherited = head.context.only(Context::YIELD | Context::AWAIT | Context::STATIC_BLOCK).when(is_arrow);
        self.context = inner_context(head) | inherited | Context::PARAMETERS;
        let (parameters, rest) = self.parameters(&mut signature)?;
        self.context = inner_context(head);
        let body = self.function_body(head, scope)?;
        signature.is_strict = self.is_strict();
        signature.end = self.end();
        self.check_parameter_names(head, name)?;

        let has_simple_parameters = !self.analyzer.scope().has_complex_parameters;
        signature.has_simple_parameters = has_simple_parameters;
        self.analyzer.scope().is_strict = signature.is_strict;
        self.analyzer.close(TREE);
        if self.context.has(Context::SUPER_PROPERTY) && !is_arrow {
            let scopes = &self.analyzer.scopes;
            signature.uses_home_object =
                scopes.variables_of(scope).any(|id| scopes[id].kind == VariableKind::HomeObject);
        }
        self.context = head.context;
        (self.labels, self.suspensions) = (labels, suspensions);
        Ok((signature, Code { scope, parameters, rest, has_simple_parameters, body }))
    }

    fn parameters(&mut self, signature: &mut Signature) -> Result<(&'a [Element<'a>], Option<Pattern<'a>>)> {
        let (start, required_end) = (self.position(), self.parameters_end.take());
        let (mut parameters, mut rest) = (self.items(), None);
        if signature.kind == FunctionKind::Arrow && !self.at(Kind::LeftParen) {
            if !self.at(Kind::Identifier) {
                return fail(start, "Malformed arrow function parameter list");
            }
            parameters.push(Element { target: self.binding_target(VariableKind::Parameter)?, default: None });
            (signature.parameter_count, signature.length) = (1, 1);
            return Ok((parameters.finish(), None));
        }
        self.expect(Kind::LeftParen)?;
        while !self.at(Kind::RightParen) {
            let (mark, position) = (self.analyzer.mark(), self.position());
            if self.eat(Kind::Ellipsis) {
                self.analyzer.scope().has_complex_parameters = true;
                rest = Some(self.binding_target(VariableKind::Parameter)?);
                if !matches!(self.kind(), Kind::RightParen | Kind::End) {
                    return fail(position, "Rest parameter must be last formal parameter");
                }
            } else {
                let element = self.pattern_element(Some(VariableKind::Parameter))?;
                signature.length +=
                    u32::from(signature.length == signature.parameter_count && element.default.is_none());
                signature.parameter_count += 1;
                parameters.push(element);
            }
            // Only an expression can see a parameter too early, and none comes before the first one.
            if self.analyzer.scope().has_separate_body {
                self.analyzer.initialize_since(mark, self.end());
            }
            self.separator(Kind::RightParen)?;
        }
        if required_end.is_some_and(|end| end != self.position()) {
            return fail(self.position(), "Arg string terminates parameters early");
        }
        self.advance();
        match (signature.kind, signature.parameter_count, rest) {
            (FunctionKind::Getter, 1.., _) | (FunctionKind::Getter, _, Some(_)) => {
                fail(start, "Getter must not have any formal parameters.")
            }
            (FunctionKind::Setter, _, Some(_)) => fail(start, "Setter function argument must not be a rest parameter"),
            (FunctionKind::Setter, 0 | 2.., _) => fail(start, "Setter must have exactly one formal parameter."),
            (_, 0xFFFF.., _) => fail(start, "Too many parameters in function definition (only 65534 allowed)"),
            _ => Ok((parameters.finish(), rest)),
        }
    }

    fn function_body(&mut self, head: &Head, parameter_scope: ScopeId) -> Result<Block<'a>> {
        let is_arrow = head.signature.kind == FunctionKind::Arrow;
        if is_arrow && (self.lexer.token.after_newline || !self.eat(Kind::Arrow)) {
            return fail(head.signature.start, "Malformed arrow function parameter list");
        }
        let (is_separate, is_complex) =
            (self.analyzer.scope().has_separate_body, self.analyzer.scope().has_complex_parameters);
        let scope = if is_separate { self.analyzer.open(ScopeKind::Body, self.position()) } else { parameter_scope };
        let body = if is_arrow && !self.at(Kind::LeftBrace) {
            let (mut body, position) = (self.items(), self.position());
            let value = self.within(self.context | head.context.only(Context::NO_IN), Self::assignment)?;
            body.push(Stmt::Return(Some(value), position));
            body.finish()
        } else {
            self.expect(Kind::LeftBrace)?;
            let (body, use_strict) = self.statements_with_directives(Kind::RightBrace)?;
            if let Some(position) = use_strict.filter(|_| is_complex) {
                return fail(position, "Illegal 'use strict' directive in function with non-simple parameter list");
            }
            self.advance();
            body
        };
        if is_separate {
            self.analyzer.close(TREE);
        }
        Ok(Block { scope, body })
    }

    /// Applies the rules that depend on whether the body turned out to be strict.
    fn check_parameter_names(&mut self, head: &Head, name: Option<Name>) -> Result<()> {
        let is_plain = matches!(head.signature.kind, FunctionKind::Declaration | FunctionKind::Expression);
        let allows_repeats = is_plain && !self.is_strict() && !self.analyzer.scope().has_complex_parameters;
        if let Some(position) = self.analyzer.scope().repeated_parameter.filter(|_| !allows_repeats) {
            return fail(position, "Duplicate parameter name not allowed in this context");
        }
        if self.is_strict() && !head.context.is_strict() {
            let variables = self.analyzer.declared_since(None).map(|id| &self.analyzer.scopes[id]);
            let parameters = variables.filter(|variable| variable.kind == VariableKind::Parameter);
            for (name, position) in
                name.zip(head.name_position).into_iter().chain(parameters.map(|p| (p.name, p.position)))
            {
                check_strict_binding(name, position)?;
            }
        }
        Ok(())
    }
}
