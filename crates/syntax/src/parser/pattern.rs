//! Destructuring. One set of rules reads patterns that declare variables of some kind and, given no kind, patterns that
//! assign.

use super::Parser;
use super::expression::Calls;
use crate::ast::*;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::scope::VariableKind;

impl<'a, const TREE: bool> Parser<'a, TREE> {
    /// An identifier or a pattern that declares variables.
    #[inline]
    pub(super) fn binding_target(&mut self, kind: VariableKind) -> Result<Pattern<'a>> {
        match self.kind() {
            Kind::LeftBracket | Kind::LeftBrace => self.destructuring_pattern(Some(kind)),
            _ => self.declare_identifier(kind).map(Pattern::Identifier),
        }
    }

    /// Continues at `[` or `{`.
    pub(super) fn destructuring_pattern(&mut self, kind: Option<VariableKind>) -> Result<Pattern<'a>> {
        self.check_stack()?;
        self.analyzer.scope().has_complex_parameters |= kind == Some(VariableKind::Parameter);
        self.allowing_in(|parser| {
            if parser.at(Kind::LeftBracket) { parser.array_pattern(kind) } else { parser.object_pattern(kind) }
        })
    }

    fn target(&mut self, kind: Option<VariableKind>) -> Result<Pattern<'a>> {
        let (start, first) = (self.position(), self.kind());
        let Some(kind) = kind else {
            let expr = self.left_hand_side()?;
            if !matches!(expr.shape(), Shape::Identifier | Shape::Member | Shape::PrivateMember | Shape::Literal) {
                return fail(start, "Invalid destructuring assignment target");
            }
            return self.assignment_target(expr, first, start, Calls::Rejected);
        };
        let target = self.binding_target(kind)?;
        if kind == VariableKind::Var && first == Kind::Identifier {
            self.analyzer.write_last();
        }
        Ok(target)
    }

    /// Notes that a parameter holds an expression, so that the body needs a scope of its own.
    fn note_expression(&mut self, kind: Option<VariableKind>) {
        if kind == Some(VariableKind::Parameter) {
            self.analyzer.scope().has_separate_body = true;
            self.analyzer.scope().has_complex_parameters = true;
        }
    }

    #[inline]
    pub(super) fn pattern_element(&mut self, kind: Option<VariableKind>) -> Result<Element<'a>> {
        let target = self.target(kind)?;
        if !self.eat(Kind::Assign) {
            return Ok(Element { target, default: None });
        }
        self.note_expression(kind);
        Ok(Element { target, default: Some(self.allowing_in(Self::assignment)?) })
    }

    fn rest_element(&mut self, kind: Option<VariableKind>, closer: Kind) -> Result<Pattern<'a>> {
        let position = self.position();
        let target = self.target(kind)?;
        if self.at(closer) { Ok(target) } else { fail(position, "Rest element must be last element") }
    }

    fn array_pattern(&mut self, kind: Option<VariableKind>) -> Result<Pattern<'a>> {
        let position = self.position();
        self.advance();
        let (mut elements, mut rest) = (self.items(), None);
        while !self.eat(Kind::RightBracket) {
            if self.eat(Kind::Ellipsis) {
                rest = Some(self.rest_element(kind, Kind::RightBracket)?);
            } else {
                elements.push(if self.at(Kind::Comma) { None } else { Some(self.pattern_element(kind)?) });
                self.separator(Kind::RightBracket)?;
            }
        }
        Ok(self
            .node(ArrayPattern { elements: elements.finish(), rest, position })
            .map_or(Pattern::UNBUILT, Pattern::Array))
    }

    fn object_pattern(&mut self, kind: Option<VariableKind>) -> Result<Pattern<'a>> {
        let position = self.position();
        self.advance();
        let (mut properties, mut rest) = (self.items(), None);
        while !self.eat(Kind::RightBrace) {
            if self.eat(Kind::Ellipsis) {
                let (start, is_bracketed) =
                    (self.position(), matches!(self.kind(), Kind::LeftBracket | Kind::LeftBrace));
                rest = Some(self.rest_element(kind, Kind::RightBrace)?);
                // What starts with a bracket is a nested pattern if it also ends with the matching one.
                if is_bracketed && (kind.is_some() || self.cover.last_rewind == start) {
                    return fail(start, "`...` must be followed by an assignable reference in assignment contexts");
                }
                continue;
            }
            let first = self.lexer.token;
            let key = self.property_key()?;
            if first.kind == Kind::LeftBracket {
                self.note_expression(kind);
            }
            if !self.eat(Kind::Colon) {
                if first.kind != Kind::Identifier
                    || !matches!(self.kind(), Kind::Comma | Kind::RightBrace | Kind::Assign)
                {
                    return self.unexpected();
                }
                self.lexer.token = first;
            }
            properties.push((key, self.pattern_element(kind)?));
            self.separator(Kind::RightBrace)?;
        }
        let pattern = ObjectPattern { properties: properties.finish(), rest, position };
        Ok(self.node(pattern).map_or(Pattern::UNBUILT, Pattern::Object))
    }
}
