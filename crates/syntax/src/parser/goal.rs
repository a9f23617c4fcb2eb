//! The entry points: one for each kind of source text, and one that resumes at a lazy function.

use std::cmp::max_by_key;
use std::sync::Arc;

use bumpalo::Bump;

use super::{Cover, Parser};
use crate::Options;
use crate::ast::{Block, Function, FunctionKind, ModuleInterface, Stmt};
use crate::context::Context;
use crate::error::{ParseError, Result, fail};
use crate::lexer::{Kind, Lexer};
use crate::scope::{Analyzer, ScopeKind};
use crate::summary::{EvalScope, LazyFunction, Summaries};
use crate::tree::{Program, ReplInput, Tree};

/// Reads all the statements of a text.
type Body<'a> = fn(&mut Parser<'a, true>) -> Result<&'a [Stmt<'a>]>;

pub fn parse_script<'a>(arena: &'a Bump, source: &'a [u8], options: Options) -> Result<(Program<'a>, Tree<'a>)> {
    Parser::new(arena, source, Context::NONE, options)?.program(ScopeKind::Script)
}

/// Parses a script that may use `await` at its top level. One that starts with a brace is a single expression if it can
/// be, so that an object is not taken for a block.
pub fn parse_repl_input<'a>(arena: &'a Bump, source: &'a [u8], options: Options) -> Result<(ReplInput<'a>, Tree<'a>)> {
    let parse = |body: Body<'a>| {
        let mut parser = Parser::new(arena, source, Context::AWAIT | Context::TOP_LEVEL, options)?;
        let program = parser.top_level(ScopeKind::Script, body)?;
        Ok((ReplInput { program, awaits: parser.has_top_level_await }, parser.finish(None)?))
    };
    parse(Parser::braced_expression).or_else(|as_expression: Box<ParseError>| {
        // The reading that got further is the one that was meant.
        parse(Parser::script_body).map_err(|error| max_by_key(as_expression, error, |each| each.position))
    })
}

/// Parses the argument of `eval`: of a direct one if there is a `caller`.
pub fn parse_eval<'a>(
    arena: &'a Bump,
    source: &'a [u8],
    caller: Option<&EvalScope>,
    options: Options,
) -> Result<(Program<'a>, Tree<'a>)> {
    let context = caller.map_or(Context::NONE, |caller| caller.context.only(Context::STRICT | Context::LEXICAL));
    let mut parser = Parser::new(arena, source, context, options)?;
    parser.analyzer.enter_outer(caller.and_then(|caller| caller.outer.as_ref()));
    parser.program(ScopeKind::Eval)
}

pub fn parse_module<'a>(
    arena: &'a Bump,
    source: &'a [u8],
    options: Options,
) -> Result<(Program<'a>, ModuleInterface, Tree<'a>)> {
    let context = Context::STRICT | Context::MODULE | Context::AWAIT | Context::TOP_LEVEL;
    let mut parser = Parser::new(arena, source, context, options)?;
    parser.lexer.start();
    let scope = parser.analyzer.open(ScopeKind::Module, 0);
    parser.analyzer.scope().is_strict = true;
    let (body, interface) = parser.module_items()?;
    parser.analyzer.close(true);
    Ok((Program { body: Block { scope, body }, is_strict: true }, interface, parser.finish(None)?))
}

/// Parses the text that the `Function` constructor assembles. The parenthesis that closes the parameters must be the
/// one at `parameters_end`, so that neither the parameters nor the body can reach into the other.
pub fn parse_dynamic_function<'a>(
    arena: &'a Bump,
    source: &'a [u8],
    parameters_end: u32,
    options: Options,
) -> Result<(&'a Function<'a>, Tree<'a>)> {
    let mut parser = Parser::new(arena, source, Context::NONE, options)?;
    parser.parameters_end = Some(parameters_end);
    parser.lexer.start();
    parser.analyzer.open(ScopeKind::Script, 0);
    // Like a declaration, and unlike an expression, the function does not bind its own name.
    let head = parser.function_head(FunctionKind::Declaration)?;
    let function = parser.function_rest(head, 0)?;
    parser.expect(Kind::End)?;
    parser.analyzer.close(true);
    Ok((arena.alloc(function), parser.finish(None)?))
}

/// Parses a function that an earlier parse of the same `source` skipped.
pub fn parse_function<'a>(
    arena: &'a Bump,
    source: &'a [u8],
    lazy: &'a LazyFunction,
    options: Options,
) -> Result<(&'a Function<'a>, Tree<'a>)> {
    let head = lazy.summaries.get(lazy.id).head;
    let mut parser = Parser::new(arena, source, head.context, options)?;
    parser.known_summaries = Some(&lazy.summaries);
    parser.analyzer.known_captures = lazy.summaries.captures_within(head.signature.start, head.signature.end);
    parser.analyzer.enter_outer(lazy.outer.as_ref());
    parser.lexer.seek(head.parameters_position);
    let function = parser.function_rest(head, lazy.created_at)?;
    Ok((arena.alloc(function), parser.finish(Some(lazy.summaries.clone()))?))
}

impl<'a> Parser<'a, true> {
    fn new(arena: &'a Bump, source: &'a [u8], context: Context, options: Options) -> Result<Self> {
        if source.len() >= u32::MAX as usize {
            return fail(0, "Source text is too long");
        }
        Ok(Parser {
            lexer: Lexer::new(source, arena, !context.has(Context::MODULE)),
            analyzer: Analyzer::default(),
            context,
            options,
            labels: Vec::new(),
            cover: Cover::default(),
            summaries: Vec::new(),
            known_summaries: None,
            eager_position: u32::MAX,
            parameters_end: None,
            has_top_level_await: false,
            suspensions: 0,
        })
    }

    fn program(mut self, kind: ScopeKind) -> Result<(Program<'a>, Tree<'a>)> {
        Ok((self.top_level(kind, Self::script_body)?, self.finish(None)?))
    }

    fn top_level(&mut self, kind: ScopeKind, body: Body<'a>) -> Result<Program<'a>> {
        self.lexer.start();
        let scope = self.analyzer.open(kind, 0);
        // Positions in the caller of an `eval` say nothing about this text.
        self.analyzer.scope().created_at = 0;
        let body = body(self)?;
        let is_strict = self.is_strict();
        self.analyzer.scope().is_strict = is_strict;
        self.analyzer.close(true);
        Ok(Program { body: Block { scope, body }, is_strict })
    }

    fn script_body(&mut self) -> Result<&'a [Stmt<'a>]> {
        self.statements_with_directives(Kind::End).map(|(body, _)| body)
    }

    fn braced_expression(&mut self) -> Result<&'a [Stmt<'a>]> {
        if !self.at(Kind::LeftBrace) {
            return self.unexpected();
        }
        let mut body = self.items();
        body.push(Stmt::Expr(self.expression()?));
        self.expect(Kind::End)?;
        Ok(body.finish())
    }

    fn finish(mut self, known: Option<Arc<Summaries>>) -> Result<Tree<'a>> {
        if let Some((position, message)) = self.cover.error {
            return fail(position, message);
        }
        let scopes = self.analyzer.finish(&self.lexer.names)?;
        let summaries = known.unwrap_or_else(|| {
            let (mut functions, mut captures) = (self.summaries, self.analyzer.found_captures);
            captures.sort_unstable_by_key(|capture| (capture.position, capture.kind));
            captures.shrink_to_fit();
            functions.shrink_to_fit();
            Arc::new(Summaries { functions, captures })
        });
        Ok(Tree { names: self.lexer.names, scopes, summaries, persistent_scopes: Default::default() })
    }
}
