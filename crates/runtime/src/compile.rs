//! The way from source text to closures: scripts, `eval`, `new Function`, and functions on their first call.

use std::sync::Arc;

use camshaft_bytecode::{Bytecode, Constant, FrontEndData, FunctionLiteral, ModuleLiteral, Text};
use camshaft_bytecodegen::{self as front_end, CompileError, DynamicFunctionKind, Observer, ParserOptions, Stage};
use camshaft_heap::Gc;

use crate::code::{FunctionCode, OpaqueConstant};
use crate::introspection::is_native;
use crate::options::Options;
use crate::{
    Array, Builtin, Chars, Completion, Function, JsString, Location, Promise, Scope, Source, Throw, Value, Vm,
};

/// Positions are 32 bits, and differences of them are signed.
const MAX_SOURCE_LENGTH: usize = i32::MAX as usize;
const DYNAMIC_SOURCE_NAME: &str = "<anonymous>";

impl Observer for Options {
    fn wants(&self, stage: Stage, function: &Text) -> bool {
        let filter = match stage {
            Stage::Scopes => &self.listings.scopes,
            Stage::Tree => &self.listings.ast,
            Stage::Bytecode => &self.listings.bytecode,
        };
        filter.selects(|| function.to_string())
    }

    fn show(&self, listing: &str) {
        (self.show)(format_args!("{}", listing.strip_suffix('\n').unwrap_or(listing)));
    }
}

impl Vm {
    fn front_end_options(&self, is_builtin: bool) -> front_end::Options<'_> {
        let parser = ParserOptions {
            lazy: self.options.lazy,
            natives: if is_builtin { Some(|_| true) } else { self.options.natives_syntax.then_some(is_native) },
            stack_limit: self.context.true_stack_limit,
        };
        let listings = &self.options.listings;
        let is_observed = [&listings.scopes, &listings.ast, &listings.bytecode].iter().any(|filter| filter.is_set());
        let keeps_names =
            self.options.natives_syntax || self.options.traces.deoptimized_frames || listings.optimized_code.is_set();
        let observer = (is_observed && !is_builtin).then_some(&self.options as &dyn Observer);
        front_end::Options { parser, observer, is_library: is_builtin, keeps_names }
    }

    fn reject(&mut self, error: CompileError, source: Option<&Arc<Source>>) -> Throw {
        let throw = match error.kind {
            front_end::ErrorKind::Syntax => self.syntax_error(error.message),
            front_end::ErrorKind::TooDeep => self.stack_overflow(),
        };
        self.thrown.location = source.map(|source| Location { source: source.clone(), position: error.position });
        throw
    }

    fn close_over(
        &mut self,
        literal: Arc<FunctionLiteral>,
        source: Arc<Source>,
        scope: Option<Gc<Scope>>,
    ) -> Gc<Function> {
        self.heap.report_outside_allocation(source.text.len());
        let code = FunctionCode::new(self, literal, source, self.realm());
        Function::new(self, code, scope.unwrap_or(self.roots().empty_scope))
    }

    fn check_length(&mut self, source: &Source) -> Completion<()> {
        if source.text.len() > MAX_SOURCE_LENGTH {
            return Err(self.range_error(format!("{} is longer than a script can be, which is 2 GB", source.name)));
        }
        Ok(())
    }

    /// Compiles a module and makes its scope. Gives its body too, as a closure over that scope.
    pub(crate) fn instantiate_module(&mut self, source: &Arc<Source>) -> Completion<(ModuleLiteral, Gc<Function>)> {
        self.check_length(source)?;
        let compiled = front_end::compile_module(&source.text, self.front_end_options(false));
        let module = compiled.map_err(|error| self.reject(error, Some(source)))?;
        let body =
            self.close_over(module.instantiate.clone(), source.clone(), None).call(self, Value::UNDEFINED, &[])?;
        Ok((module, body.downcast().expect("instantiating a module gives its body")))
    }

    /// The name of the innermost script or module that is running. Code made from strings counts as its caller's.
    pub(crate) fn running_script_name(&self) -> Option<Arc<str>> {
        self.visible_activations().map(|each| each.code.source.name.clone()).find(|name| &**name != DYNAMIC_SOURCE_NAME)
    }

    /// Runs a script in the global scope, and gives its completion value.
    pub fn run_script(&mut self, source: Source) -> Completion {
        let script = self.compile_global_code(source, front_end::compile_script)?;
        self.run_global_code(script)
    }

    /// Runs a script that may use `await` at its top level, and may declare a global `let`, `const` or `class` again.
    /// Gives a promise for an array that holds its completion value.
    pub fn run_repl_input(&mut self, mut source: Source) -> Completion {
        source.is_repl_input = true;
        let input = self.compile_global_code(source, front_end::compile_repl_input)?;
        if input.literal().is_async {
            return self.run_global_code(input);
        }
        let settlement =
            self.attempt(|vm| vm.run_global_code(input).map(|value| Array::from_values(vm, &[value]).into()))?;
        let promise = Promise::new(self);
        promise.settle(self, settlement);
        Ok(promise.into())
    }

    /// Whether a REPL should read another line before it runs `text`.
    pub fn is_incomplete_input(&self, text: &[u8]) -> bool {
        front_end::is_incomplete_input(text, self.front_end_options(false))
    }

    fn run_global_code(&mut self, script: Gc<Function>) -> Completion {
        let this = self.builtin(Builtin::Global);
        script.call(self, this.into(), &[])
    }

    fn compile_global_code(
        &mut self,
        source: Source,
        compile: fn(&[u8], front_end::Options) -> front_end::Result<Arc<FunctionLiteral>>,
    ) -> Completion<Gc<Function>> {
        self.check_length(&source)?;
        let source = Arc::new(source);
        let compiled = compile(&source.text, self.front_end_options(false));
        let literal = compiled.map_err(|error| self.reject(error, Some(&source)))?;
        Ok(self.close_over(literal, source, None))
    }

    fn compile_eval(
        &mut self,
        text: Gc<JsString>,
        caller: Option<(Gc<Scope>, &FrontEndData)>,
    ) -> Completion<Gc<Function>> {
        let source = Arc::new(Source::new(DYNAMIC_SOURCE_NAME, text.chars(self).to_wtf8()));
        let compiled =
            front_end::compile_eval(&source.text, caller.map(|(_, site)| site), self.front_end_options(false));
        let literal = compiled.map_err(|error| self.reject(error, Some(&source)))?;
        Ok(self.close_over(literal, source, caller.map(|(scope, _)| scope)))
    }

    /// <https://tc39.es/ecma262/#sec-performeval>
    pub fn indirect_eval(&mut self, text: Gc<JsString>) -> Completion {
        self.compile_eval(text, None)?.call(self, Value::UNDEFINED, &[])
    }

    pub(crate) fn compile_direct_eval(
        &mut self,
        text: Gc<JsString>,
        scope: Gc<Scope>,
        site: Gc<OpaqueConstant>,
    ) -> Completion<Gc<Function>> {
        let Constant::EvalSite(site) = site.constant() else { unreachable!("the constant is an eval site") };
        self.compile_eval(text, Some((scope, site)))
    }

    /// `parameters` are already joined by commas.
    pub fn create_dynamic_function(
        &mut self,
        kind: DynamicFunctionKind,
        parameters: Chars,
        body: Chars,
    ) -> Completion<Gc<Function>> {
        let options = self.front_end_options(false);
        let compiled = front_end::compile_dynamic_function(kind, &parameters.to_wtf8(), &body.to_wtf8(), options);
        let (text, literal) = compiled.map_err(|error| self.reject(error, None))?;
        Ok(self.close_over(literal, Arc::new(Source::new(DYNAMIC_SOURCE_NAME, text)), None))
    }

    /// The first function in a piece of the standard library.
    pub(crate) fn compile_self_hosted(&mut self, text: &'static str) -> Gc<Function> {
        // This cannot throw, so it draws on the stack's reserve.
        let parser = ParserOptions { lazy: true, natives: Some(|_| true), stack_limit: 0 };
        let options = front_end::Options { parser, is_library: true, ..Default::default() };
        let script = front_end::compile_script(text.as_bytes(), options).expect("the standard library compiles");
        let constants = script.bytecode.get().into_iter().flat_map(|bytecode| &bytecode.constants);
        let mut functions = constants
            .filter_map(|constant| if let Constant::Function(literal) = constant { Some(literal) } else { None });
        let mut source = Source::new("<built-in>", text.as_bytes());
        source.is_builtin = true;
        self.close_over(functions.next().expect("the source has a function").clone(), Arc::new(source), None)
    }

    pub(crate) fn compile_function(&mut self, code: &FunctionCode) -> Completion<Arc<Bytecode>> {
        let compiled = front_end::compile_function(
            &code.source.text,
            &code.literal,
            self.front_end_options(code.source.is_builtin),
        );
        compiled.map_err(|error| self.reject(error, Some(&code.source)))
    }
}
