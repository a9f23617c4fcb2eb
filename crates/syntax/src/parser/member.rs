//! Primary expressions, and the member accesses and calls that follow them.

use super::Parser;
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::ReferenceId;

impl<'a, const TREE: bool> Parser<'a, TREE> {
    #[inline]
    pub(super) fn left_hand_side(&mut self) -> Result<Expr<'a>> {
        let expr = self.primary()?;
        match self.kind() {
            Kind::Dot | Kind::LeftBracket | Kind::LeftParen | Kind::QuestionDot | Kind::Backtick => self.suffixes(expr),
            _ => Ok(expr),
        }
    }

    fn suffixes(&mut self, mut expr: Expr<'a>) -> Result<Expr<'a>> {
        let mut in_optional_chain = false;
        loop {
            expr = match self.kind() {
                Kind::Dot | Kind::LeftBracket => self.member(expr, false)?,
                Kind::LeftParen => self.call(expr, false)?,
                Kind::Backtick if in_optional_chain => {
                    return fail(self.position(), "Invalid tagged template on optional chain");
                }
                Kind::Backtick => self.tagged_template(expr)?,
                Kind::QuestionDot => {
                    in_optional_chain = true;
                    self.advance();
                    if self.at(Kind::LeftParen) { self.call(expr, true)? } else { self.member(expr, true)? }
                }
                _ if in_optional_chain => {
                    let is_private = expr.shape() == Shape::PrivateMember;
                    let shape = if is_private { Shape::OptionalPrivateMember } else { Shape::Other };
                    return Ok(self.expr(shape, Expr::OptionalChain, expr));
                }
                _ => return Ok(expr),
            };
        }
    }

    /// Continues at a dot or a bracket, or just after `?.`.
    #[inline]
    fn member(&mut self, object: Expr<'a>, is_optional: bool) -> Result<Expr<'a>> {
        let is_computed = self.at(Kind::LeftBracket);
        if !is_computed && !is_optional {
            self.advance();
        }
        let position = self.position();
        let (key, shape) = if is_computed {
            (MemberKey::Computed(self.bracketed_expression()?), Shape::Member)
        } else if self.at(Kind::PrivateName) {
            (MemberKey::Private(self.private_reference()), Shape::PrivateMember)
        } else {
            (MemberKey::Named(self.identifier_name()?), Shape::Member)
        };
        if !is_optional && matches!(key, MemberKey::Computed(_) | MemberKey::Named(Name::LENGTH)) {
            self.set_peek(object, true);
        }
        Ok(self.expr(shape, Expr::Member, Member { object, key, is_optional, position, end: self.end() }))
    }

    /// Records, for the sake of `arguments`, whether a use of a variable only peeks at its object.
    #[inline]
    fn set_peek(&mut self, object: Expr, is_peek: bool) {
        if TREE && let Expr::Identifier(reference) = object {
            self.analyzer.scopes[reference].is_peek = is_peek;
        }
    }

    /// Notes that `expr`, if it is a member, is assigned, deleted or called rather than just read.
    #[inline]
    pub(super) fn note_object_exposed(&mut self, expr: Expr) {
        if let Expr::Member(member) = expr {
            self.set_peek(member.object, false);
        }
    }

    fn bracketed_expression(&mut self) -> Result<Expr<'a>> {
        self.advance();
        let key = self.allowing_in(Self::expression)?;
        self.expect(Kind::RightBracket)?;
        Ok(key)
    }

    pub(super) fn private_reference(&mut self) -> ReferenceId {
        let reference = self.refer(self.lexer.token.name, self.position());
        self.advance();
        reference
    }

    fn call(&mut self, callee: Expr<'a>, is_optional: bool) -> Result<Expr<'a>> {
        let position = self.position();
        let is_eval = callee.shape() == Shape::Identifier && self.analyzer.last_name() == Name::EVAL && !is_optional;
        if is_eval {
            self.expose_to_eval(position);
        }
        let arguments = self.arguments()?;
        self.note_object_exposed(callee);
        if let (Expr::Member(Member { key: MemberKey::Named(Name::APPLY), .. }), &[_, list]) = (callee, arguments) {
            self.set_peek(list, true);
        }
        let eval_context = is_eval.then_some(self.context);
        let call = Call { callee, arguments, is_optional, eval_context, position, end: self.end() };
        Ok(self.expr(Shape::Call, Expr::Call, call))
    }

    /// Uses each implicit variable that evaluated code could use, so that they exist.
    #[cold]
    fn expose_to_eval(&mut self, position: u32) {
        self.analyzer.note_eval(self.is_strict());
        let context = self.context;
        let in_function = context.has(Context::NEW_TARGET);
        for (name, is_visible) in [
            (Name::THIS, true),
            (Name::ARGUMENTS, in_function && !context.has(Context::NO_ARGUMENTS)),
            (Name::NEW_TARGET, in_function),
            (Name::HOME_OBJECT, context.has(Context::SUPER_PROPERTY)),
            (Name::CALLEE, context.has(Context::SUPER_CALL)),
        ] {
            if is_visible {
                self.refer(name, position);
            }
        }
    }

    fn arguments(&mut self) -> Result<&'a [Expr<'a>]> {
        self.argument_list(Self::element)
    }

    #[inline(always)]
    fn argument_list(&mut self, argument: impl Fn(&mut Self) -> Result<Expr<'a>>) -> Result<&'a [Expr<'a>]> {
        self.expect(Kind::LeftParen)?;
        let mut arguments = self.items();
        while !self.eat(Kind::RightParen) {
            arguments.push(self.allowing_in(&argument)?);
            if !self.at(Kind::RightParen) && !self.eat(Kind::Comma) {
                return fail(self.position(), "missing ) after argument list");
            }
        }
        Ok(arguments.finish())
    }

    /// An argument or array element, which may be spread.
    #[inline]
    pub(super) fn element(&mut self) -> Result<Expr<'a>> {
        if !self.eat(Kind::Ellipsis) {
            return self.assignment();
        }
        let operand = self.assignment()?;
        Ok(self.expr(Shape::Other, Expr::Spread, operand))
    }

    #[inline]
    fn primary(&mut self) -> Result<Expr<'a>> {
        let literal = match self.kind() {
            Kind::Identifier if self.at_async_function() => return self.function_expression(),
            Kind::Identifier => return self.identifier_reference().map(Expr::Identifier),
            Kind::This => Expr::This(self.refer(Name::THIS, self.position())),
            Kind::Null => Expr::Null,
            Kind::True => Expr::Boolean(true),
            Kind::False => Expr::Boolean(false),
            Kind::Number | Kind::BigInt | Kind::String => return self.number_or_string(),
            Kind::LeftParen => return self.parenthesized(),
            Kind::LeftBracket => return self.array_literal(),
            Kind::LeftBrace => return self.object_literal(),
            Kind::Function => return self.function_expression(),
            Kind::Class => return self.class_expression(),
            Kind::New => return self.new_expression(),
            Kind::Super => return self.super_expression(),
            Kind::Import => return self.import_expression(),
            Kind::Backtick => return self.template_literal(),
            Kind::Slash | Kind::CompoundAssign if self.lexer.token_text()[0] == b'/' => return self.regexp_literal(),
            Kind::Percent if self.options.natives.is_some() => return self.native_call(),
            _ => return self.unexpected(),
        };
        self.advance();
        Ok(literal)
    }

    #[inline(never)]
    fn parenthesized(&mut self) -> Result<Expr<'a>> {
        self.advance();
        // An empty pair is an arrow's parameters, and must not displace the parenthesis around that arrow.
        if !self.at(Kind::RightParen) {
            self.eager_position = self.position();
        }
        let expr = self.allowing_in(|parser| {
            if matches!(parser.kind(), Kind::RightParen | Kind::Ellipsis) {
                return parser.end_of_parameters();
            }
            let first = parser.assignment()?;
            if parser.at(Kind::Comma) { parser.sequence(first, true) } else { Ok(first) }
        })?;
        self.expect(Kind::RightParen)?;
        Ok(expr)
    }

    /// Passes over a rest parameter, or nothing, up to a parenthesis that `=>` has to follow.
    pub(super) fn end_of_parameters(&mut self) -> Result<Expr<'a>> {
        let first = self.lexer.token;
        if self.at(Kind::Ellipsis) {
            self.element()?;
            if self.at(Kind::Comma) {
                return fail(first.start, "Rest parameter must be last formal parameter");
            }
        }
        if !self.at(Kind::RightParen) || self.lexer.peek().kind != Kind::Arrow {
            self.lexer.token = first;
            return self.unexpected();
        }
        Ok(Expr::Unbuilt(Shape::Other))
    }

    /// Consumes the dot and the word of `new.target` or `import.meta`.
    fn meta_property(&mut self, word: Name) -> Result<()> {
        self.advance();
        self.expect_word(word)
    }

    #[inline(never)]
    fn new_expression(&mut self) -> Result<Expr<'a>> {
        self.check_stack()?;
        let position = self.position();
        self.advance();
        if self.at(Kind::Dot) {
            self.meta_property(Name::TARGET)?;
            if !self.context.has(Context::NEW_TARGET) {
                return fail(position, "new.target expression is not allowed here");
            }
            return Ok(Expr::NewTarget(self.refer(Name::NEW_TARGET, position)));
        }
        if matches!(self.kind(), Kind::Import | Kind::Super) && self.lexer.peek().kind == Kind::LeftParen {
            let is_import = self.at(Kind::Import);
            return fail(
                self.position(),
                if is_import { "Cannot use new with import" } else { "'super' keyword unexpected here" },
            );
        }
        let mut callee = self.primary()?;
        loop {
            callee = match self.kind() {
                Kind::Dot | Kind::LeftBracket => self.member(callee, false)?,
                Kind::Backtick => self.tagged_template(callee)?,
                Kind::QuestionDot => return fail(self.position(), "Invalid optional chain from new expression"),
                _ => break,
            };
        }
        let arguments = if self.at(Kind::LeftParen) { self.arguments()? } else { &[] };
        let call = Call { callee, arguments, is_optional: false, eval_context: None, position, end: self.end() };
        Ok(self.expr(Shape::Other, Expr::New, call))
    }

    #[inline(never)]
    fn super_expression(&mut self) -> Result<Expr<'a>> {
        let position = self.position();
        self.advance();
        let this = self.refer(Name::THIS, position);
        match self.kind() {
            Kind::LeftParen if self.context.has(Context::SUPER_CALL) => {
                let new_target = self.refer(Name::NEW_TARGET, position);
                let callee = self.refer(Name::CALLEE, position);
                let arguments = self.arguments()?;
                Ok(self.expr(
                    Shape::Other,
                    Expr::SuperCall,
                    SuperCall { this, new_target, callee, arguments, position },
                ))
            }
            Kind::Dot | Kind::LeftBracket if self.context.has(Context::SUPER_PROPERTY) => {
                let home_object = self.refer(Name::HOME_OBJECT, position);
                let key = if self.eat(Kind::Dot) {
                    Expr::String(self.identifier_name()?)
                } else {
                    self.bracketed_expression()?
                };
                Ok(self.expr(Shape::Member, Expr::SuperMember, SuperMember { this, home_object, key, position }))
            }
            _ => fail(position, "'super' keyword unexpected here"),
        }
    }

    #[inline(never)]
    fn import_expression(&mut self) -> Result<Expr<'a>> {
        let position = self.position();
        self.advance();
        let in_module = self.context.has(Context::MODULE);
        if self.at(Kind::Dot) {
            self.meta_property(Name::META)?;
            return if in_module {
                Ok(Expr::ImportMeta)
            } else {
                fail(position, "Cannot use 'import.meta' outside a module")
            };
        }
        if !in_module && !self.at(Kind::LeftParen) {
            return fail(position, "Cannot use import statement outside a module");
        }
        self.expect(Kind::LeftParen)?;
        let mut items = self.items();
        items.push(self.allowing_in(Self::assignment)?);
        if self.eat(Kind::Comma) && !self.at(Kind::RightParen) {
            items.push(self.allowing_in(Self::assignment)?);
            self.eat(Kind::Comma);
        }
        self.expect(Kind::RightParen)?;
        Ok(self.expr(Shape::Other, Expr::ImportCall, List { items: items.finish(), position }))
    }

    #[cold]
    fn native_call(&mut self) -> Result<Expr<'a>> {
        let position = self.position();
        self.advance();
        let name = self.identifier_name()?;
        let text = self.lexer.names.display(name);
        if self.at(Kind::LeftParen) && !self.options.natives.is_some_and(|is_known| is_known(&text)) {
            return fail(position, format!("%{text} is not defined"));
        }
        let items = self.argument_list(|parser| match parser.kind() {
            Kind::Ellipsis => fail(parser.position(), format!("The arguments of %{text} cannot be spread")),
            _ => parser.assignment(),
        })?;
        Ok(self.expr(Shape::Other, |list| Expr::NativeCall(name, list), List { items, position }))
    }
}
