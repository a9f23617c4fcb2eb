//! Operators, from the comma down to the unary ones.

use super::identifier::EVAL_OR_ARGUMENTS;
use super::{Parser, fold};
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::{Kind, Operator};
use crate::name::Name;

const COALESCE: u8 = 1;
const BIT_OR: u8 = 4;
const RELATIONAL: u8 = 8;
const EXPONENT: u8 = 12;

fn precedence(operator: Operator) -> u8 {
    use BinaryOp::*;
    match operator {
        Operator::None => 0,
        Operator::Logical(LogicalOp::Coalesce) => COALESCE,
        Operator::Logical(LogicalOp::Or) => 2,
        Operator::Logical(LogicalOp::And) => 3,
        Operator::Binary(BitOr) => BIT_OR,
        Operator::Binary(BitXor) => 5,
        Operator::Binary(BitAnd) => 6,
        Operator::Binary(Equal | NotEqual | StrictEqual | StrictNotEqual) => 7,
        Operator::Binary(Less | LessOrEqual | Greater | GreaterOrEqual | In | Instanceof) => RELATIONAL,
        Operator::Binary(ShiftLeft | ShiftRight | ShiftRightUnsigned) => 9,
        Operator::Binary(Add | Subtract) => 10,
        Operator::Binary(Multiply | Divide | Remainder) => 11,
        Operator::Binary(Exponent) => EXPONENT,
    }
}

/// Whether a call is tolerated as the target of an assignment, as sloppy code on the web needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    Tolerated,
    Rejected,
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    #[inline]
    pub(super) fn expression(&mut self) -> Result<Expr<'a>> {
        let first = self.assignment()?;
        if self.at(Kind::Comma) { self.sequence(first, false) } else { Ok(first) }
    }

    /// Continues at a comma. In parentheses, stops early at what only arrow parameters can end with.
    pub(super) fn sequence(&mut self, first: Expr<'a>, may_be_parameters: bool) -> Result<Expr<'a>> {
        let position = self.position();
        let mut items = self.items();
        items.push(first);
        while self.eat(Kind::Comma) {
            if may_be_parameters && matches!(self.kind(), Kind::RightParen | Kind::Ellipsis) {
                return self.end_of_parameters();
            }
            // Minifiers join immediately invoked functions with commas.
            if self.at(Kind::Function) {
                self.eager_position = self.position();
            }
            items.push(self.assignment()?);
        }
        Ok(self.expr(Shape::Other, Expr::Sequence, List { items: items.finish(), position }))
    }

    pub(super) fn assignment(&mut self) -> Result<Expr<'a>> {
        let (start, first) = (self.position(), self.kind());
        if first == Kind::Identifier {
            let word = self.lexer.token.name;
            match word {
                Name::YIELD if self.context.has(Context::YIELD) => return self.yield_expression(),
                Name::ASYNC if self.at_async_arrow() => return self.arrow_function(),
                _ => {}
            }
        } else if self.cover.last_rewind != 0 && self.is_known_arrow_or_pattern(start) {
            return self.known_arrow_or_pattern(start);
        }
        let mut left = self.operand(0)?;
        if self.binary_operator() != Operator::None {
            left = self.binary_rest(left, COALESCE)?;
        }
        match self.kind() {
            Kind::Question => self.conditional(left),
            Kind::Arrow => self.reread_as_arrow(start),
            Kind::Assign | Kind::CompoundAssign => {
                let target = match (self.kind(), self.lexer.token.operator) {
                    (Kind::Assign, _) => self.assignment_target(left, first, start, Calls::Tolerated)?,
                    (_, Operator::Logical(_)) => self.simple_target(left, first, start, Calls::Rejected)?,
                    _ => self.simple_target(left, first, start, Calls::Tolerated)?,
                };
                self.assignment_rest(target)
            }
            _ => Ok(left),
        }
    }

    #[inline]
    fn is_known_arrow_or_pattern(&self, start: u32) -> bool {
        matches!(self.kind(), Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace)
            && (self.cover.arrows.contains(&start) || self.cover.patterns.contains(&start))
    }

    #[cold]
    fn known_arrow_or_pattern(&mut self, start: u32) -> Result<Expr<'a>> {
        if self.cover.arrows.contains(&start) {
            return self.arrow_function();
        }
        let target = self.destructuring_pattern(None)?;
        if self.at(Kind::Assign) { self.assignment_rest(target) } else { Ok(Expr::Unbuilt(Shape::Literal)) }
    }

    /// Whether `async` starts `async name =>`, or an arrow that has been read before.
    fn at_async_arrow(&mut self) -> bool {
        let next = self.lexer.peek();
        self.at_word(Name::ASYNC)
            && !next.after_newline
            && (next.kind == Kind::Identifier && self.lexer.peek_after(next).kind == Kind::Arrow
                || self.cover.arrows.contains(&self.position()))
    }

    #[inline(never)]
    fn reread_as_arrow(&mut self, start: u32) -> Result<Expr<'a>> {
        if self.rewind(start) {
            self.cover.arrows.insert(start);
        }
        self.arrow_function()
    }

    fn assignment_rest(&mut self, target: Pattern<'a>) -> Result<Expr<'a>> {
        let position = self.position();
        let op = match (self.kind(), self.lexer.token.operator) {
            (Kind::CompoundAssign, Operator::Binary(op)) => AssignOp::Binary(op),
            (Kind::CompoundAssign, Operator::Logical(op)) => AssignOp::Logical(op),
            _ => AssignOp::Plain,
        };
        self.advance();
        let value = self.assignment()?;
        Ok(self.expr(Shape::Other, Expr::Assign, Assign { op, target, value, position, end: self.end() }))
    }

    /// Turns the expression just read, whose first token was `first` at `start`, into the target of an assignment.
    #[inline]
    pub(super) fn assignment_target(
        &mut self,
        expr: Expr<'a>,
        first: Kind,
        start: u32,
        calls: Calls,
    ) -> Result<Pattern<'a>> {
        if expr.shape() != Shape::Literal || first == Kind::LeftParen {
            return self.simple_target(expr, first, start, calls);
        }
        if self.rewind(start) && calls == Calls::Tolerated {
            self.cover.patterns.insert(start);
        }
        self.destructuring_pattern(None)
    }

    #[inline]
    fn simple_target(&mut self, expr: Expr<'a>, first: Kind, start: u32, calls: Calls) -> Result<Pattern<'a>> {
        self.check_assignable(expr, start, calls, "Invalid left-hand side in assignment")?;
        Ok(match expr {
            Expr::Identifier(reference) if first != Kind::LeftParen => Pattern::Identifier(reference),
            _ => self.node(expr).map_or(Pattern::UNBUILT, Pattern::Expr),
        })
    }

    /// Checks that the expression just read can be assigned, and notes the assignment.
    #[inline]
    pub(super) fn check_assignable(
        &mut self,
        expr: Expr,
        start: u32,
        calls: Calls,
        message: &'static str,
    ) -> Result<()> {
        match expr.shape() {
            Shape::Identifier if self.is_strict() && self.analyzer.last_name().is_eval_or_arguments() => {
                return fail(start, EVAL_OR_ARGUMENTS);
            }
            Shape::Identifier => self.analyzer.write_last(),
            Shape::Member | Shape::PrivateMember => self.note_object_exposed(expr),
            Shape::Call if calls == Calls::Tolerated && !self.is_strict() => {}
            _ => return fail(start, message),
        }
        Ok(())
    }

    fn conditional(&mut self, test: Expr<'a>) -> Result<Expr<'a>> {
        self.advance();
        let consequent = self.allowing_in(Self::assignment)?;
        self.expect(Kind::Colon)?;
        let alternate = self.assignment()?;
        Ok(self.expr(Shape::Other, Expr::Conditional, Conditional { test, consequent, alternate }))
    }

    /// Consumes `yield` or `await` as an operator.
    fn suspension_keyword(&mut self, in_parameters: &'static str) -> Result<()> {
        self.check_stack()?;
        if self.lexer.token.escaped {
            return fail(self.position(), "Keyword must not contain escaped characters");
        } else if self.context.has(Context::PARAMETERS) {
            return fail(self.position(), in_parameters);
        }
        self.suspensions += 1;
        self.advance();
        Ok(())
    }

    pub(super) fn await_keyword(&mut self) -> Result<()> {
        self.has_top_level_await |= self.context.has(Context::TOP_LEVEL);
        self.suspension_keyword("Illegal await-expression in formal parameters of an async function")
    }

    #[inline(never)]
    fn yield_expression(&mut self) -> Result<Expr<'a>> {
        use Kind::*;
        self.suspension_keyword("Yield expression not allowed in formal parameter")?;
        if self.at_statement_end() || matches!(self.kind(), RightParen | RightBracket | Comma | Colon | In) {
            return Ok(Expr::Yield(None));
        }
        let (delegates, position) = (self.eat(Star), self.position());
        let value = self.assignment()?;
        Ok(self.expr(
            Shape::Other,
            |value| if delegates { Expr::YieldStar(value, position) } else { Expr::Yield(Some(value)) },
            value,
        ))
    }

    #[inline(always)]
    fn binary_operator(&self) -> Operator {
        match self.kind() {
            Kind::Plus | Kind::Minus | Kind::Star | Kind::Slash | Kind::Percent | Kind::Operator | Kind::Logical => {
                self.lexer.token.operator
            }
            Kind::Instanceof => Operator::Binary(BinaryOp::Instanceof),
            Kind::In if !self.context.has(Context::NO_IN) => Operator::Binary(BinaryOp::In),
            _ => Operator::None,
        }
    }

    /// An operand, with the operators after it that bind at least as tightly as `least`.
    #[inline]
    fn binary(&mut self, least: u8) -> Result<Expr<'a>> {
        let left = self.operand(least)?;
        if precedence(self.binary_operator()) >= least { self.binary_rest(left, least) } else { Ok(left) }
    }

    /// Precedence climbing: a chain of one precedence is a loop, however long.
    fn binary_rest(&mut self, mut left: Expr<'a>, least: u8) -> Result<Expr<'a>> {
        let mut previous_logical = None;
        loop {
            let (operator, position) = (self.binary_operator(), self.position());
            let level = precedence(operator);
            left = match operator {
                Operator::Binary(op) if level >= least => {
                    self.advance();
                    let right = self.binary(if level == EXPONENT { level } else { level + 1 })?;
                    let node = Binary { op, left, right, position, end: self.end() };
                    let folded = if TREE { fold::binary(op, left, right) } else { None };
                    folded.unwrap_or_else(|| self.expr(Shape::Other, Expr::Binary, node))
                }
                Operator::Logical(op) if level >= least => {
                    // `??` does not mix with `&&` or `||`.
                    if previous_logical.replace(level).is_some_and(|other| (other == COALESCE) != (level == COALESCE)) {
                        return self.unexpected();
                    }
                    self.advance();
                    let right = self.binary(if level == COALESCE { BIT_OR } else { level + 1 })?;
                    self.expr(Shape::Other, Expr::Logical, Binary { op, left, right, position, end: self.end() })
                }
                _ => return Ok(left),
            };
        }
    }

    #[inline(always)]
    fn operand(&mut self, least: u8) -> Result<Expr<'a>> {
        if self.at(Kind::PrivateName) && least <= RELATIONAL { self.private_in() } else { self.unary() }
    }

    #[cold]
    fn private_in(&mut self) -> Result<Expr<'a>> {
        if self.lexer.peek().kind != Kind::In || self.context.has(Context::NO_IN) {
            return self.unexpected();
        }
        let name = self.private_reference();
        self.advance();
        let object = self.binary(RELATIONAL + 1)?;
        Ok(self.expr(Shape::Other, |object| Expr::PrivateIn(name, object), object))
    }

    fn unary(&mut self) -> Result<Expr<'a>> {
        self.check_stack()?;
        let position = self.position();
        let op = match self.kind() {
            Kind::Not => UnaryOp::Not,
            Kind::Minus => UnaryOp::Negate,
            Kind::Plus => UnaryOp::Plus,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::Typeof => UnaryOp::Typeof,
            Kind::Void => UnaryOp::Void,
            Kind::Delete => UnaryOp::Delete,
            Kind::Increment | Kind::Decrement => return self.prefix_update(),
            Kind::Identifier if self.lexer.token.name == Name::AWAIT && self.context.has(Context::AWAIT) => {
                return self.await_expression();
            }
            _ => {
                let operand = self.left_hand_side()?;
                let is_update = matches!(self.kind(), Kind::Increment | Kind::Decrement);
                return if is_update && !self.lexer.token.after_newline {
                    self.postfix_update(operand, position)
                } else {
                    Ok(operand)
                };
            }
        };
        self.unary_rest(op, position)
    }

    fn unary_rest(&mut self, op: UnaryOp, position: u32) -> Result<Expr<'a>> {
        self.advance();
        if self.at(Kind::Function) {
            self.eager_position = self.position();
        }
        let operand = self.unary_operand()?;
        if op == UnaryOp::Delete {
            self.note_object_exposed(operand);
        }
        match (op, operand.shape()) {
            (UnaryOp::Delete, Shape::Identifier) if self.is_strict() => {
                fail(position, "Delete of an unqualified identifier in strict mode.")
            }
            (UnaryOp::Delete, Shape::PrivateMember | Shape::OptionalPrivateMember) => {
                fail(position, "Private fields can not be deleted")
            }
            _ => Ok(fold::unary(op, operand)
                .unwrap_or_else(|| self.expr(Shape::Other, Expr::Unary, Unary { op, operand, position }))),
        }
    }

    fn unary_operand(&mut self) -> Result<Expr<'a>> {
        let operand = self.unary()?;
        if self.binary_operator() == Operator::Binary(BinaryOp::Exponent) {
            let message = "Unary operator used immediately before exponentiation expression. \
                           Parenthesis must be used to disambiguate operator precedence";
            return fail(self.position(), message);
        }
        Ok(operand)
    }

    #[inline(never)]
    fn await_expression(&mut self) -> Result<Expr<'a>> {
        self.await_keyword()?;
        let operand = self.unary_operand()?;
        Ok(self.expr(Shape::Other, Expr::Await, operand))
    }

    #[inline(never)]
    fn prefix_update(&mut self) -> Result<Expr<'a>> {
        let (position, is_increment) = (self.position(), self.at(Kind::Increment));
        self.advance();
        let start = self.position();
        let target = self.unary()?;
        self.check_assignable(
            target,
            start,
            Calls::Tolerated,
            "Invalid left-hand side expression in prefix operation",
        )?;
        Ok(self.expr(Shape::Other, Expr::Update, Update { is_increment, is_prefix: true, target, position }))
    }

    #[inline(never)]
    fn postfix_update(&mut self, target: Expr<'a>, position: u32) -> Result<Expr<'a>> {
        let is_increment = self.at(Kind::Increment);
        self.check_assignable(
            target,
            position,
            Calls::Tolerated,
            "Invalid left-hand side expression in postfix operation",
        )?;
        self.advance();
        Ok(self.expr(Shape::Other, Expr::Update, Update { is_increment, is_prefix: false, target, position }))
    }
}
