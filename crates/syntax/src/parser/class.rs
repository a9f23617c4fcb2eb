//! Classes, their members and their private names.

use super::Parser;
use super::literal::Modifiers;
use crate::ast::*;
use crate::context::Context;
use crate::error::{Result, fail};
use crate::lexer::Kind;
use crate::name::Name;
use crate::scope::{ReferenceId, ScopeId, ScopeKind, VariableKind};

/// What the members read so far have settled.
struct Constructor<'a> {
    kind: FunctionKind,
    is_declared: bool,
    function: Option<&'a Function<'a>>,
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    #[inline(never)]
    pub(super) fn class_expression(&mut self) -> Result<Expr<'a>> {
        Ok(self.class()?.map_or(Expr::Unbuilt(Shape::Other), Expr::Class))
    }

    /// Reads a class from its keyword on. The pre-parser returns `None`.
    pub(super) fn class(&mut self) -> Result<Option<&'a Class<'a>>> {
        self.check_stack()?;
        self.within(self.context | Context::STRICT, Self::strict_class)
    }

    fn strict_class(&mut self) -> Result<Option<&'a Class<'a>>> {
        let start = self.position();
        self.advance();
        let name =
            if self.at(Kind::Extends) || self.at(Kind::LeftBrace) { None } else { Some(self.binding_identifier()?) };
        let scope = self.analyzer.open(ScopeKind::Block, start);
        let binding = name.map(|name| self.analyzer.add(name, VariableKind::Const, start));
        let heritage = if self.eat(Kind::Extends) { Some(self.left_hand_side()?) } else { None };

        let body_scope = self.analyzer.open(ScopeKind::Block, self.position());
        self.expect(Kind::LeftBrace)?;
        let kind = if heritage.is_some() { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let mut constructor = Constructor { kind, is_declared: false, function: None };
        let mut members = self.items();
        while !self.eat(Kind::RightBrace) {
            if !self.eat(Kind::Semicolon)
                && let Some(member) = self.class_member(&mut constructor)?
            {
                members.push(member);
            }
        }
        let end = self.end();
        self.analyzer.close(TREE);
        self.analyzer.initialize_since(None, end);
        self.analyzer.close(TREE);
        let (constructor, members) = (constructor.function, members.finish());
        Ok(self.node(Class { name, scope, binding, heritage, body_scope, constructor, members, start, end }))
    }

    fn eat_static(&mut self) -> bool {
        self.at_word(Name::STATIC)
            && !matches!(self.lexer.peek().kind, Kind::LeftParen | Kind::Assign | Kind::Semicolon | Kind::RightBrace)
            && self.eat(Kind::Identifier)
    }

    /// Returns `None` for the constructor, and for a method that the pre-parser did not build.
    fn class_member(&mut self, constructor: &mut Constructor<'a>) -> Result<Option<ClassMember<'a>>> {
        let is_static = self.eat_static();
        if is_static && self.at(Kind::LeftBrace) {
            let (scope, body) = self.initializer(Context::STATIC_BLOCK, |parser| {
                parser.advance();
                parser.statements()
            })?;
            return Ok(Some(ClassMember {
                is_static,
                kind: ClassMemberKind::StaticBlock(Block { scope, body }),
                stash: None,
            }));
        }
        let start = self.position();
        let modifiers = self.modifiers();
        let position = self.position();
        let key = if self.at(Kind::PrivateName) {
            PropertyKey::Private(self.declare_private_name(modifiers.kind, is_static)?)
        } else {
            self.property_key()?
        };
        if is_static && matches!(key, PropertyKey::Named(Name::PROTOTYPE)) {
            return fail(position, "Classes may not have a static property named 'prototype'");
        }
        let is_named_constructor = matches!(key, PropertyKey::Named(Name::CONSTRUCTOR));
        if modifiers == Modifiers::NONE && !self.at(Kind::LeftParen) {
            if is_named_constructor {
                return fail(position, "Classes may not have a field named 'constructor'");
            }
            let value =
                if self.eat(Kind::Assign) { Some(self.initializer(Context::NONE, Self::assignment)?) } else { None };
            self.semicolon()?;
            let stash = (TREE && matches!(key, PropertyKey::Computed(_))).then(|| self.analyzer.add_hidden());
            return Ok(Some(ClassMember { is_static, kind: ClassMemberKind::Field(key, value), stash }));
        }
        if is_named_constructor && !is_static {
            return self.class_constructor(constructor, modifiers, start).map(|()| None);
        }
        let Some(function) = self.method(modifiers, start)? else { return Ok(None) };
        let stash = matches!(key, PropertyKey::Private(_)).then(|| self.analyzer.add_hidden());
        Ok(Some(ClassMember { is_static, kind: ClassMemberKind::Method(key, function), stash }))
    }

    fn class_constructor(&mut self, constructor: &mut Constructor<'a>, modifiers: Modifiers, start: u32) -> Result<()> {
        if modifiers.is_generator {
            return fail(start, "Class constructor may not be a generator");
        } else if modifiers.is_async {
            return fail(start, "Class constructor may not be an async method");
        } else if modifiers != Modifiers::NONE {
            return fail(start, "Class constructor may not be an accessor");
        } else if std::mem::replace(&mut constructor.is_declared, true) {
            return fail(start, "A class may only have one constructor");
        }
        constructor.function = self.method(Modifiers { kind: constructor.kind, ..modifiers }, start)?;
        Ok(())
    }

    /// Declares the private name at the current token. Only a getter and a setter of one placement may share one.
    fn declare_private_name(&mut self, kind: FunctionKind, is_static: bool) -> Result<ReferenceId> {
        const READS: u8 = 1;
        const WRITES: u8 = 2;
        const STATIC: u8 = 4;
        let (name, position) = (self.lexer.token.name, self.position());
        if name == Name::PRIVATE_CONSTRUCTOR {
            return fail(position, "Classes may not have a field named '#constructor'");
        }
        let access = match kind {
            FunctionKind::Getter => READS,
            FunctionKind::Setter => WRITES,
            _ => READS | WRITES,
        };
        let roles = access | if is_static { STATIC } else { 0 };
        let id = match self.analyzer.local(name) {
            None => self.analyzer.add(name, VariableKind::PrivateName, position),
            Some(id) if self.analyzer.scopes[id].roles ^ roles == READS | WRITES => id,
            Some(_) => return self.redeclared(name, position),
        };
        let variable = &mut self.analyzer.scopes[id];
        variable.roles |= roles;
        // The class's initializer reads the name, from a frame of its own.
        variable.is_captured = true;
        self.advance();
        Ok(self.bind(id, position))
    }

    /// Reads code that runs like a method of the class or of an instance, but is not a function in the source.
    fn initializer<T>(&mut self, extra: Context, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<(ScopeId, T)> {
        let scope = self.analyzer.open(ScopeKind::Initializer, self.position());
        self.analyzer.scope().is_strict = true;
        let labels = std::mem::take(&mut self.labels);
        let own = Context::NEW_TARGET | Context::SUPER_PROPERTY | Context::NO_ARGUMENTS;
        let result = self.within(self.context.only(Context::STRICT | Context::MODULE) | own | extra, rule)?;
        self.labels = labels;
        self.analyzer.close(TREE);
        Ok((scope, result))
    }
}
