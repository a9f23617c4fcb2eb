//! The recursive-descent grammar. `Parser<true>` builds a tree; `Parser<false>`, the pre-parser, runs the same rules
//! and builds nothing.
//!
//! Arrow parameters and assignment patterns look like expressions until the `=>` or `=` after them. They are read as
//! expressions, leniently, and then read again as what they are. That costs a few tokens in the common case, and spares
//! the pre-parser from keeping enough of a tree to convert.

mod class;
mod declaration;
mod expression;
mod fold;
mod function;
pub(crate) mod goal;
mod identifier;
mod iteration;
mod literal;
mod member;
mod module;
mod pattern;
mod statement;

use std::collections::BTreeSet;
use std::mem::take;

use bumpalo::collections::Vec as ArenaVec;

use crate::Options;
use crate::ast::{Expr, Shape, Stmt};
use crate::context::Context;
use crate::error::{Result, check_stack, fail};
use crate::lexer::{Kind, Lexer};
use crate::name::Name;
use crate::scope::{Analyzer, ReferenceId};
use crate::summary::{Summaries, Summary};

pub(crate) struct Parser<'a, const TREE: bool> {
    lexer: Lexer<'a>,
    analyzer: Analyzer<'a>,
    context: Context,
    options: Options,
    /// The labels around the current statement, within its function.
    labels: Vec<Label>,
    cover: Cover,
    /// The functions pre-parsed so far.
    summaries: Vec<Summary>,
    /// Present while parsing a lazy function, all of whose inner functions have been pre-parsed before.
    known_summaries: Option<&'a Summaries>,
    /// A function that starts here looks immediately invoked.
    eager_position: u32,
    /// Where the parameters of the function handed to `new Function` have to end.
    parameters_end: Option<u32>,
    has_top_level_await: bool,
    /// How many places that suspend the current function have been read.
    suspensions: u32,
}

#[derive(Clone, Copy)]
struct Label {
    name: Name,
    /// Where the statement after the colon starts.
    body_start: u32,
    start: u32,
    is_loop: bool,
}

/// The bookkeeping for text that is read twice.
#[derive(Default)]
struct Cover {
    /// The first thing accepted only because it might be part of a pattern.
    error: Option<(u32, &'static str)>,
    /// The start of the text most recently read again.
    last_rewind: u32,
    /// Arrows and patterns with others nested in them. Remembering these keeps rereading from being exponential.
    arrows: BTreeSet<u32>,
    patterns: BTreeSet<u32>,
}

/// A list that only the tree-building parser fills.
struct Items<'a, T, const TREE: bool>(ArenaVec<'a, T>);

impl<'a, T, const TREE: bool> Items<'a, T, TREE> {
    #[inline]
    fn push(&mut self, item: T) {
        if TREE {
            self.0.push(item);
        }
    }

    fn finish(self) -> &'a [T] {
        self.0.into_bump_slice()
    }
}

impl<'a, const TREE: bool> Parser<'a, TREE> {
    /// Moves all state into a parser of the other kind.
    fn hand_over<const OTHER: bool>(&mut self) -> Parser<'a, OTHER> {
        Parser {
            lexer: self.lexer.take(),
            analyzer: take(&mut self.analyzer),
            context: self.context,
            options: self.options,
            labels: take(&mut self.labels),
            cover: take(&mut self.cover),
            summaries: take(&mut self.summaries),
            known_summaries: self.known_summaries,
            eager_position: self.eager_position,
            parameters_end: self.parameters_end,
            has_top_level_await: self.has_top_level_await,
            suspensions: self.suspensions,
        }
    }

    #[inline]
    fn items<T>(&self) -> Items<'a, T, TREE> {
        Items(ArenaVec::new_in(self.lexer.arena))
    }

    /// Puts a node in the arena and wraps it as an expression, unless this is the pre-parser.
    #[inline(always)]
    fn expr<T: 'a>(&self, shape: Shape, wrap: impl FnOnce(&'a T) -> Expr<'a>, node: T) -> Expr<'a> {
        if TREE { wrap(self.lexer.arena.alloc(node)) } else { Expr::Unbuilt(shape) }
    }

    #[inline(always)]
    fn stmt<T: 'a>(&self, wrap: impl FnOnce(&'a T) -> Stmt<'a>, node: T) -> Stmt<'a> {
        if TREE { wrap(self.lexer.arena.alloc(node)) } else { Stmt::Empty }
    }

    /// Puts a node in the arena, unless this is the pre-parser.
    #[inline(always)]
    fn node<T>(&self, node: T) -> Option<&'a T> {
        TREE.then(|| &*self.lexer.arena.alloc(node))
    }

    #[inline(always)]
    fn refer(&mut self, name: Name, position: u32) -> ReferenceId {
        self.analyzer.refer(name, position, TREE)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    fn at_word(&self, name: Name) -> bool {
        self.lexer.token.is_word(name)
    }

    /// Where the current token starts.
    #[inline(always)]
    fn position(&self) -> u32 {
        self.lexer.token.start
    }

    /// Where the text consumed so far ends.
    #[inline(always)]
    fn end(&self) -> u32 {
        self.lexer.previous_end
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn eat_word(&mut self, name: Name) -> bool {
        self.at_word(name) && self.eat(Kind::Identifier)
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { self.unexpected() }
    }

    fn expect_word(&mut self, name: Name) -> Result<()> {
        if self.eat_word(name) { Ok(()) } else { self.unexpected() }
    }

    /// Consumes the comma after an item of a list, which the last item may lack.
    #[inline]
    fn separator(&mut self, closer: Kind) -> Result<()> {
        if self.at(closer) { Ok(()) } else { self.expect(Kind::Comma) }
    }

    /// Whether a statement may end here, with a written or an inserted semicolon.
    #[inline]
    fn at_statement_end(&self) -> bool {
        matches!(self.kind(), Kind::Semicolon | Kind::RightBrace | Kind::End) || self.lexer.token.after_newline
    }

    #[inline]
    fn semicolon(&mut self) -> Result<()> {
        if self.eat(Kind::Semicolon) || self.at_statement_end() { Ok(()) } else { self.unexpected() }
    }

    #[inline(always)]
    fn check_stack(&self) -> Result<()> {
        check_stack(self.options.stack_limit, self.position())
    }

    fn is_strict(&self) -> bool {
        self.context.is_strict()
    }

    #[inline(always)]
    fn within<T>(&mut self, context: Context, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = rule(self);
        self.context = outer;
        result
    }

    /// Runs a rule inside brackets of any kind, where `in` is an operator again.
    #[inline(always)]
    fn allowing_in<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.within(self.context.without(Context::NO_IN), rule)
    }

    /// Accepts something for now that is only valid in a pattern.
    fn defer_error(&mut self, position: u32, message: &'static str) {
        self.cover.error.get_or_insert((position, message));
    }

    /// Goes back to the token at `start`. Returns whether any text from there on had already been read twice.
    fn rewind(&mut self, start: u32) -> bool {
        self.lexer.seek(start);
        self.analyzer.forget_from(start);
        while self.summaries.pop_if(|summary| summary.head.parameters_position >= start).is_some() {}
        self.cover.error.take_if(|(position, _)| *position >= start);
        std::mem::replace(&mut self.cover.last_rewind, start) >= start
    }

    #[cold]
    fn unexpected<T>(&self) -> Result<T> {
        let token = self.lexer.token;
        let text = String::from_utf8_lossy(self.lexer.token_text());
        let message = match token.kind {
            Kind::End => "Unexpected end of input",
            Kind::Illegal => self.lexer.complaint,
            Kind::Number | Kind::BigInt => "Unexpected number",
            Kind::String => "Unexpected string",
            Kind::Backtick => "Unexpected template string",
            Kind::EscapedKeyword => "Keyword must not contain escaped characters",
            Kind::Enum => "Unexpected reserved word",
            Kind::Identifier if self.is_strict() && token.name.is_reserved_in_strict_code() => {
                "Unexpected strict mode reserved word"
            }
            Kind::Identifier | Kind::PrivateName => {
                return fail(token.start, format!("Unexpected identifier '{text}'"));
            }
            _ => return fail(token.start, format!("Unexpected token '{text}'")),
        };
        fail(token.start, message)
    }
}
