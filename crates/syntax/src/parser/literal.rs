//! Literals: numbers, strings, regular expressions, templates, arrays and objects.

use camshaft_regexp_syntax as regexp;

use super::Parser;
use crate::ast::*;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::wtf8;

/// The words before a method's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Modifiers {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
}

impl Modifiers {
    pub const NONE: Modifiers = Modifiers { kind: FunctionKind::Method, is_async: false, is_generator: false };
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    #[inline]
    fn check_legacy_octal(&self) -> Result<()> {
        if !self.lexer.token.legacy_octal || !self.is_strict() {
            Ok(())
        } else if self.at(Kind::String) {
            fail(self.position(), "Octal escape sequences are not allowed in strict mode.")
        } else {
            fail(self.position(), "Octal literals are not allowed in strict mode.")
        }
    }

    #[inline]
    pub(super) fn number_or_string(&mut self) -> Result<Expr<'a>> {
        self.check_legacy_octal()?;
        let literal = match self.kind() {
            _ if !TREE => Expr::Unbuilt(Shape::Other),
            Kind::Number => Expr::Number(self.lexer.number_value()),
            Kind::BigInt => Expr::BigInt(self.lexer.bigint_digits()),
            _ => Expr::String(self.lexer.string_value()),
        };
        self.advance();
        Ok(literal)
    }

    /// Consumes a string whose value even the pre-parser needs.
    pub(super) fn string(&mut self) -> Result<Name> {
        if !self.at(Kind::String) {
            return self.unexpected();
        }
        self.check_legacy_octal()?;
        let value = self.lexer.string_value();
        self.advance();
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn regexp_literal(&mut self) -> Result<Expr<'a>> {
        let position = self.position();
        let (pattern, flags) = self.lexer.regexp()?;
        if self.known_summaries.is_none() {
            let flag_text = String::from_utf8_lossy(flags);
            let Some(flags) = regexp::Flags::parse(flags.iter().copied()) else {
                return fail(position, "Invalid regular expression flags");
            };
            if let Err(error) = regexp::validate(&wtf8::to_utf16(pattern), flags) {
                let pattern = String::from_utf8_lossy(pattern);
                return fail(position, format!("Invalid regular expression: /{pattern}/{flag_text}: {error}"));
            }
        }
        if !TREE {
            return Ok(Expr::Unbuilt(Shape::Other));
        }
        Ok(Expr::RegExp { pattern: self.lexer.names.intern(pattern), flags: self.lexer.names.intern(flags) })
    }

    #[inline(never)]
    pub(super) fn template_literal(&mut self) -> Result<Expr<'a>> {
        let template = self.template(false)?;
        Ok(self.expr(Shape::Other, Expr::Template, template))
    }

    #[inline(never)]
    pub(super) fn tagged_template(&mut self, tag: Expr<'a>) -> Result<Expr<'a>> {
        let position = self.position();
        self.note_object_exposed(tag);
        let template = self.template(true)?;
        Ok(self.expr(Shape::Other, Expr::TaggedTemplate, TaggedTemplate { tag, template, position, end: self.end() }))
    }

    fn template(&mut self, is_tagged: bool) -> Result<Template<'a>> {
        let (mut strings, mut substitutions) = (self.items(), self.items());
        loop {
            let span = self.lexer.template_span()?;
            if let Some(complaint) = span.bad_escape.filter(|_| !is_tagged) {
                return fail(span.start, complaint);
            }
            if TREE {
                let (cooked, raw) = self.lexer.template_values(&span);
                strings.push(TemplateString { cooked, raw });
            }
            if span.is_last {
                return Ok(Template { strings: strings.finish(), substitutions: substitutions.finish() });
            }
            substitutions.push(self.allowing_in(Self::expression)?);
            if !self.at(Kind::RightBrace) {
                return fail(self.position(), "Missing } in template expression");
            }
        }
    }

    #[inline(never)]
    pub(super) fn array_literal(&mut self) -> Result<Expr<'a>> {
        let position = self.position();
        self.advance();
        let mut items = self.items();
        while !self.eat(Kind::RightBracket) {
            items.push(if self.at(Kind::Comma) { Expr::Elision } else { self.allowing_in(Self::element)? });
            self.separator(Kind::RightBracket)?;
        }
        Ok(self.expr(Shape::Literal, Expr::Array, List { items: items.finish(), position }))
    }

    #[inline(never)]
    pub(super) fn object_literal(&mut self) -> Result<Expr<'a>> {
        self.advance();
        let mut properties = self.items();
        let mut has_prototype = false;
        while !self.eat(Kind::RightBrace) {
            let position = self.position();
            let property = self.allowing_in(Self::property)?;
            if matches!(property, Some(Property::Prototype(_))) && std::mem::replace(&mut has_prototype, true) {
                self.defer_error(position, "Duplicate __proto__ fields are not allowed in object literals");
            }
            if let Some(property) = property {
                properties.push(property);
            }
            self.separator(Kind::RightBrace)?;
        }
        Ok(self.expr(Shape::Literal, Expr::Object, Object { properties: properties.finish() }))
    }

    /// Returns `None` for a method that the pre-parser did not build.
    #[inline]
    fn property(&mut self) -> Result<Option<Property<'a>>> {
        if self.eat(Kind::Ellipsis) {
            return Ok(Some(Property::Spread(self.assignment()?)));
        }
        let first = self.lexer.token;
        let modifiers = self.modifiers();
        let key = self.property_key()?;
        if modifiers != Modifiers::NONE || self.at(Kind::LeftParen) {
            return Ok(self.method(modifiers, first.start)?.map(|function| Property::Method(key, function)));
        }
        if self.eat(Kind::Colon) {
            let value = self.assignment()?;
            let sets_prototype = matches!(key, PropertyKey::Named(Name::PROTO));
            return Ok(Some(if sets_prototype { Property::Prototype(value) } else { Property::Value(key, value) }));
        }
        if first.kind != Kind::Identifier {
            return self.unexpected();
        }
        self.lexer.token = first;
        let value = Expr::Identifier(self.identifier_reference()?);
        if self.at(Kind::Assign) {
            self.defer_error(self.position(), "Invalid shorthand property initializer");
            self.advance();
            self.assignment()?;
        }
        Ok(Some(Property::Value(key, value)))
    }

    /// Consumes `get`, `set`, `async` and `*`, unless the word is itself the name of the property.
    #[inline]
    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::NONE;
        let word = self.lexer.token.name;
        if matches!(word, Name::GET | Name::SET | Name::ASYNC) && self.at_word(word) {
            let next = self.lexer.peek();
            let starts_key = next.is_identifier_name()
                || matches!(
                    next.kind,
                    Kind::String | Kind::Number | Kind::BigInt | Kind::LeftBracket | Kind::PrivateName
                );
            if word == Name::ASYNC {
                modifiers.is_async =
                    (starts_key || next.kind == Kind::Star) && !next.after_newline && self.eat_word(word);
            } else if starts_key {
                self.advance();
                let kind = if word == Name::GET { FunctionKind::Getter } else { FunctionKind::Setter };
                return Modifiers { kind, ..modifiers };
            }
        }
        modifiers.is_generator = self.eat(Kind::Star);
        modifiers
    }

    #[inline]
    pub(super) fn property_key(&mut self) -> Result<PropertyKey<'a>> {
        Ok(match self.kind() {
            Kind::String => PropertyKey::Named(self.string()?),
            Kind::Number | Kind::BigInt => PropertyKey::Computed(self.number_or_string()?),
            Kind::LeftBracket => {
                self.advance();
                let key = self.allowing_in(Self::assignment)?;
                self.expect(Kind::RightBracket)?;
                PropertyKey::Computed(key)
            }
            _ => PropertyKey::Named(self.identifier_name()?),
        })
    }
}
