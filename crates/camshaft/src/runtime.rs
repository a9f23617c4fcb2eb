//! A runtime, as an embedder sees it.

use camshaft_runtime::{Attributes, Builtin, Completion, Object, Options, Property, Source, Vm};

use crate::{Error, FromJs, HostFunction, InterruptHandle, ModuleLoader, Result};

/// One heap with one global scope. Runtimes share nothing, and each can move between threads.
pub struct Runtime {
    pub(crate) vm: Box<Vm>,
}

impl Default for Runtime {
    fn default() -> Runtime {
        Runtime::new()
    }
}

impl Runtime {
    /// A runtime with the standard library and nothing else: its scripts reach no file, network or terminal.
    pub fn new() -> Runtime {
        Runtime::with_options(Options::default())
    }

    pub(crate) fn with_options(options: Options) -> Runtime {
        Runtime { vm: Vm::new(&camshaft_builtins::LIBRARY, options) }
    }

    pub(crate) fn enter<T>(&mut self, body: impl FnOnce(&mut Vm) -> Completion<T>) -> Result<T> {
        self.vm.enter(|vm| body(vm).map_err(|throw| Error::from_exception(vm.take_exception(throw))))
    }

    /// Runs a script in the global scope and then the promise jobs that it leads to, and converts the value of its last
    /// statement. A promise that is left rejected is no error here: see [`Runtime::check_rejections`].
    pub fn eval<T: FromJs>(&mut self, source: &str) -> Result<T> {
        self.eval_named("<eval>", source)
    }

    /// [`Runtime::eval`], with the name that errors and stack traces show for the script.
    pub fn eval_named<T: FromJs>(&mut self, name: &str, source: &str) -> Result<T> {
        self.enter(|vm| {
            let value = vm.run_script(Source::new(name, source.as_bytes()))?;
            vm.run_jobs()?;
            T::from_js(vm, value)
        })
    }

    /// Says where modules come from. Until it is called, every import fails.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader) {
        self.vm.set_module_loader(Box::new(loader));
    }

    /// Runs the module that the loader finds for `specifier`, with all that it imports, to the end of any top-level
    /// `await`. A module that has been run is not run again.
    pub fn eval_module(&mut self, specifier: &str) -> Result<()> {
        self.enter(|vm| vm.run_module(specifier))
    }

    /// Fails with the reason of the oldest rejected promise that has no handler, if there is one. It is reported once.
    pub fn check_rejections(&mut self) -> Result<()> {
        self.enter(Vm::check_rejections)
    }

    /// Makes a Rust function or closure a global function.
    pub fn set_function<Parameters>(&mut self, name: &str, function: impl HostFunction<Parameters>) -> Result<()> {
        self.enter(|vm| {
            let global = vm.builtin(Builtin::Global);
            crate::function::define(vm, &global, name, function)
        })
    }

    /// Makes a Rust function or closure a method of the global object `namespace`, which is created if need be.
    pub fn set_function_in<Parameters>(
        &mut self,
        namespace: &str,
        name: &str,
        function: impl HostFunction<Parameters>,
    ) -> Result<()> {
        self.enter(|vm| {
            let (global, key) = (vm.builtin(Builtin::Global), vm.key(namespace));
            let holder = global.get(vm, key)?.as_object().unwrap_or_else(|| Object::new(vm));
            global.define_or_throw(vm, key, Property::data(holder, Attributes::HIDDEN))?;
            crate::function::define(vm, &holder, name, function)
        })
    }

    /// Sets a global variable.
    pub fn set_global(&mut self, name: &str, value: impl crate::IntoJs) -> Result<()> {
        self.enter(|vm| {
            let (key, value) = (vm.key(name), value.into_js(vm)?);
            vm.builtin(Builtin::Global).set(vm, key, value)
        })
    }

    /// A handle with which any thread can stop this runtime's script. No `catch` or `finally` sees that.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.vm.interrupt_handle()
    }
}
