//! Compiles source text to bytecode, as plain data. These few functions are all that the runtime sees of the front end.
//!
//! Source text is WTF-8, and positions are byte offsets into it. Every top-level result is a [`FunctionLiteral`] whose
//! bytecode is filled in, and which closes over an empty scope, or over the caller's for a direct `eval`.

mod arguments;
mod assignment;
mod call;
mod class;
mod condition;
mod constant;
mod control;
mod declaration;
mod destructuring;
mod disposal;
mod emitter;
mod expression;
mod function;
mod iterator;
mod listing;
mod literal;
mod loops;
mod module;
mod operator;
mod statement;
mod suspension;
mod switch;
mod variable;

use std::borrow::Cow;
use std::sync::Arc;

use camshaft_bytecode::{Bytecode, FrontEndData, FunctionLiteral, ModuleLiteral};
use camshaft_syntax::ast::FunctionBody;
use camshaft_syntax::{Arena, EvalScope};
pub use camshaft_syntax::{ErrorKind, Options as ParserOptions, ParseError as CompileError};

use emitter::Unit;
use function::Deferred;
pub use listing::{Observer, Stage};

pub type Result<T> = std::result::Result<T, CompileError>;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub parser: ParserOptions,
    pub observer: Option<&'a dyn Observer>,
    /// The source is part of the standard library, whose natives are instructions that trust their operands.
    pub is_library: bool,
    /// Fills in [`Bytecode::parameter_names`].
    pub keeps_names: bool,
}

pub fn compile_script(source: &[u8], options: Options) -> Result<Arc<FunctionLiteral>> {
    let arena = Arena::new();
    let (program, tree) = camshaft_syntax::parse_script(&arena, source, options.parser).map_err(|error| *error)?;
    Unit::compile(&tree, options, |unit| unit.program(&program, source.len() as u32))
}

/// Compiles a script that may `await`. If it does, it becomes an async function whose result is an array that holds the
/// completion value. The array keeps a completion value that is itself a promise from being awaited.
pub fn compile_repl_input(source: &[u8], options: Options) -> Result<Arc<FunctionLiteral>> {
    let (arena, length) = (Arena::new(), source.len() as u32);
    let (input, tree) = camshaft_syntax::parse_repl_input(&arena, source, options.parser).map_err(|error| *error)?;
    Unit::compile(&tree, options, |unit| {
        if input.awaits { unit.async_program(&input.program, length) } else { unit.program(&input.program, length) }
    })
}

/// Whether the only fault of a REPL's input is that it ends too soon.
pub fn is_incomplete_input(source: &[u8], options: Options) -> bool {
    let arena = Arena::new();
    camshaft_syntax::parse_repl_input(&arena, source, options.parser)
        .is_err_and(|error| error.is_for_lack_of_input(source))
}

pub fn compile_module(source: &[u8], options: Options) -> Result<ModuleLiteral> {
    let arena = Arena::new();
    let (program, interface, tree) =
        camshaft_syntax::parse_module(&arena, source, options.parser).map_err(|error| *error)?;
    Unit::compile(&tree, options, |unit| unit.module(program.body, &interface, source.len() as u32))
}

/// Compiles the argument of `eval`: of a direct one if there is a `site`, the payload of the call's `EvalSite` constant.
/// The code finds `this` by itself, and ignores the receiver that it is called with.
pub fn compile_eval(source: &[u8], site: Option<&FrontEndData>, options: Options) -> Result<Arc<FunctionLiteral>> {
    let arena = Arena::new();
    let caller = site.map(|site| site.downcast_ref::<EvalScope>().expect("an eval site holds its scope"));
    let (program, tree) =
        camshaft_syntax::parse_eval(&arena, source, caller, options.parser).map_err(|error| *error)?;
    Unit::compile(&tree, options, |unit| unit.program(&program, source.len() as u32))
}

/// Which constructor is making a function from strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DynamicFunctionKind {
    Normal,
    Generator,
    Async,
    AsyncGenerator,
}

/// Compiles `new Function(parameters, body)`, where `parameters` are already joined by commas. Returns the assembled
/// source, which all positions refer to, and the function itself.
///
/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
pub fn compile_dynamic_function(
    kind: DynamicFunctionKind,
    parameters: &[u8],
    body: &[u8],
    options: Options,
) -> Result<(Vec<u8>, Arc<FunctionLiteral>)> {
    let keywords = match kind {
        DynamicFunctionKind::Normal => "function",
        DynamicFunctionKind::Generator => "function*",
        DynamicFunctionKind::Async => "async function",
        DynamicFunctionKind::AsyncGenerator => "async function*",
    };
    let mut source = [keywords.as_bytes(), b" anonymous(", parameters, b"\n"].concat();
    let parameters_end = source.len() as u32;
    source.extend([b") {\n", body, b"\n}"].concat());
    let arena = Arena::new();
    let (function, tree) = camshaft_syntax::parse_dynamic_function(&arena, &source, parameters_end, options.parser)
        .map_err(|error| *error)?;
    let literal = Unit::compile(&tree, options, |unit| {
        unit.literal_in(function, "anonymous".into(), Default::default(), None, false)
    })?;
    Ok((source, literal))
}

/// The bytecode of a function of `source`, which is compiled and stored in the literal if it has not been yet.
pub fn compile_function(source: &[u8], literal: &FunctionLiteral, options: Options) -> Result<Arc<Bytecode>> {
    if let Some(bytecode) = literal.bytecode.get() {
        return Ok(bytecode.clone());
    }
    let deferred = literal.lazy.as_ref().and_then(|lazy| lazy.downcast_ref::<Deferred>());
    let deferred = deferred.expect("a function without bytecode is lazy");
    let arena = Arena::new();
    let (function, tree) =
        camshaft_syntax::parse_function(&arena, source, &deferred.function, options.parser).map_err(|error| *error)?;
    let FunctionBody::Parsed(code) = function.body else { unreachable!("the function has just been parsed") };
    let bytecode = Unit::compile(&tree, options, |unit| {
        unit.function(&literal.name, function.signature, code, deferred.has_fields)
    })?;
    Ok(literal.bytecode.get_or_init(|| bytecode).clone())
}

fn syntax_error(position: u32, message: impl Into<Cow<'static, str>>) -> CompileError {
    CompileError { kind: ErrorKind::Syntax, message: message.into(), position }
}
