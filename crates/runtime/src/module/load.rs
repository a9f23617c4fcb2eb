//! Fetching and compiling a graph of modules, for an `import` declaration or an `import()` call.

use std::sync::Arc;

use camshaft_bytecode::ExportedBinding;
use hashbrown::HashSet;

use super::{Module, ModuleId};
use crate::{Builtin, Completion, ErrorKind, Location, Promise, Settlement, Source, Store, StringBuilder, Value, Vm};

/// Where a runtime gets its modules. An `Err` is thrown as an `Error` with that message.
pub trait ModuleLoader: Send + 'static {
    /// The name of the module that `specifier` stands for in the script or module named `referrer`. Each name is
    /// loaded and run once.
    fn resolve(&mut self, specifier: &str, referrer: Option<&str>) -> Result<String, String>;

    /// The text of a module.
    fn load(&mut self, name: &str) -> Result<String, String>;

    /// A module's `import.meta.url`.
    fn url(&mut self, name: &str) -> String {
        name.into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Format {
    JavaScript,
    Json,
}

/// Stands for a JSON module. Its one slot is given the parsed value.
const JSON_MODULE: &str = "var value; export { value as default };";

impl Vm {
    pub(super) fn ask_loader(
        &mut self,
        ask: impl FnOnce(&mut dyn ModuleLoader) -> Result<String, String>,
    ) -> Completion<String> {
        let answer = match &mut self.modules.loader {
            Some(loader) => ask(&mut **loader),
            None => Err("This runtime has no module loader".into()),
        };
        answer.map_err(|message| self.throw_error(ErrorKind::Error, message))
    }

    /// `unknown` is what an attribute that is not supported throws.
    fn format_of(
        &mut self,
        attributes: impl Iterator<Item = (String, String)>,
        unknown: ErrorKind,
    ) -> Completion<Format> {
        let mut format = Format::JavaScript;
        for (key, value) in attributes {
            format = match (&*key, &*value) {
                ("type", "json") => Format::Json,
                ("type", _) => return Err(self.type_error(format!("The module type \"{value}\" is not supported"))),
                _ => return Err(self.throw_error(unknown, format!("The import attribute \"{key}\" is not supported"))),
            };
        }
        Ok(format)
    }

    /// Finds one module, and if it is new, makes its scope and its hoisted functions.
    fn fetch_module(&mut self, specifier: &str, referrer: Option<&str>, format: Format) -> Completion<ModuleId> {
        let name: Arc<str> = self.ask_loader(|loader| loader.resolve(specifier, referrer))?.into();
        if let Some(&known) = self.modules.by_name.get(&(name.clone(), format)) {
            return Ok(known);
        }
        let text = self.ask_loader(|loader| loader.load(&name))?;
        if format != Format::Json && name.ends_with(".json") {
            return Err(
                self.type_error(format!("Module '{name}' needs the import attribute `with {{ type: \"json\" }}`"))
            );
        }
        let code = if format == Format::Json { JSON_MODULE } else { &text };
        let source = Arc::new(Source::new(name.clone(), code.as_bytes()));
        let (literal, body) = self.instantiate_module(&source)?;
        for (_, binding) in &literal.exports {
            if let &ExportedBinding::Slot(slot) = binding {
                body.scope.export(self, slot);
            }
        }
        if format == Format::Json {
            let value = self.attempt(|vm| vm.parse_json(&text))?.map_err(|error| {
                let message = error.as_object().and_then(|error| self.peek_string(error, self.names.message));
                let message = message.map(|message| message.to_rust_string(self)).unwrap_or_default();
                self.throw_error(ErrorKind::Syntax, format!("{name}: {message}"))
            })?;
            body.scope.set(self, 0, Some(value));
        }
        let id = ModuleId(self.modules.records.len() as u32);
        self.modules.records.push(Module {
            source,
            exports: literal.exports.iter().enumerate().map(|(index, (name, _))| (name.to_units(), index)).collect(),
            literal: Arc::new(literal),
            body,
            dependencies: Vec::new(),
            is_linked: false,
            namespace: None,
            meta: None,
            evaluation: Default::default(),
        });
        self.modules.by_name.insert((name, format), id);
        Ok(id)
    }

    fn parse_json(&mut self, text: &str) -> Completion {
        let mut json = StringBuilder::new();
        json.push_str(text.trim_start_matches('\u{FEFF}'));
        let (json, parse) = (json.finish(self)?, self.key("parseJson"));
        self.builtin(Builtin::SelfHostingGlobal).get(self, parse)?.call(self, Value::UNDEFINED, &[json.into()])
    }

    /// Loads and links a module and all that it depends on.
    pub(super) fn prepare_module(
        &mut self,
        specifier: &str,
        referrer: Option<&str>,
        format: Format,
    ) -> Completion<ModuleId> {
        let root = self.fetch_module(specifier, referrer, format)?;
        let (mut pending, mut seen, mut unlinked) = (vec![root], HashSet::new(), Vec::new());
        while let Some(module) = pending.pop() {
            if !self.modules[module].is_linked && seen.insert(module) {
                self.fetch_dependencies(module)?;
                pending.extend(self.modules[module].dependencies.iter().rev());
                unlinked.push(module);
            }
        }
        self.link_modules(&unlinked).map(|()| root)
    }

    fn fetch_dependencies(&mut self, module: ModuleId) -> Completion<()> {
        let (literal, source) = (self.modules[module].literal.clone(), self.modules[module].source.clone());
        for request in &literal.requests[self.modules[module].dependencies.len()..] {
            let attributes = request.attributes.iter().map(|(key, value)| (key.to_string(), value.to_string()));
            let dependency = self
                .format_of(attributes, ErrorKind::Syntax)
                .and_then(|format| self.fetch_module(&request.specifier.to_string(), Some(&source.name), format))
                .inspect_err(|_| {
                    self.thrown.location.get_or_insert(Location { source: source.clone(), position: request.position });
                })?;
            self.modules[module].dependencies.push(dependency);
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-evaluate-import-call>
    pub(crate) fn import_dynamically(&mut self, specifier: Value, options: Value) -> Completion {
        let promise = Promise::new(self);
        let started = self.attempt(|vm| {
            let specifier = specifier.to_string(vm)?;
            let attributes = vm.import_attributes(options)?;
            let is_json = vm.format_of(attributes.into_iter(), ErrorKind::Type)? == Format::Json;
            let referrer = vm.running_script_name().map_or(Value::UNDEFINED, |name| vm.intern_str(&name).into());
            let request = Store::from_values(vm, &[promise.into(), specifier.into(), referrer, is_json.into()]);
            vm.await_value(Value::UNDEFINED, Vm::continue_import, request.into())
        })?;
        started.or_else(|reason| promise.complete(self, Err(reason))).map(|()| promise.into())
    }

    fn import_attributes(&mut self, options: Value) -> Completion<Vec<(String, String)>> {
        let optional_object = |vm: &mut Vm, value: Value, role: &str| match value.as_object() {
            None if !value.is_undefined() => Err(vm.type_error(format!("The {role} of import() must be an object"))),
            object => Ok(object),
        };
        let Some(options) = optional_object(self, options, "second argument")? else { return Ok(Vec::new()) };
        let with = self.key("with");
        let with = options.get(self, with)?;
        let Some(with) = optional_object(self, with, "'with' option")? else { return Ok(Vec::new()) };
        let (names, mut attributes) = (with.enumerable_own_names(self)?, Vec::new());
        for name in names.iter(0..names.capacity()).flatten() {
            let key = name.to_property_key(self)?;
            let value = with.get(self, key)?.as_string();
            let value = value.ok_or_else(|| self.type_error("An import attribute's value must be a string"))?;
            attributes.push((key.to_string(), value.to_rust_string(self)));
        }
        Ok(attributes)
    }

    /// `request` holds the promise, the specifier, the referrer, and whether the module is JSON.
    ///
    /// <https://tc39.es/ecma262/#sec-ContinueDynamicImport>
    fn continue_import(&mut self, request: Value, _: Settlement) -> Completion<()> {
        fn finish(vm: &mut Vm, request: Value, evaluated: Settlement) -> Completion<()> {
            let request = request.downcast::<Store>().expect("the continuation has its request");
            let settlement = match (evaluated, request.get(1)) {
                (Ok(_), Some(module)) => vm.attempt(|vm| vm.module_namespace(ModuleId::of(module)))?,
                _ => evaluated,
            };
            request.get_cell::<Promise>(0).expect("the request has its promise").complete(vm, settlement)
        }
        let parts = request.downcast::<Store>().expect("the continuation has its request");
        let [specifier, referrer] = [1, 2].map(|index| Some(parts.get(index)?.as_string()?.to_rust_string(self)));
        let format = if parts.get(3) == Some(Value::TRUE) { Format::Json } else { Format::JavaScript };
        match self.attempt(|vm| vm.prepare_module(&specifier.unwrap_or_default(), referrer.as_deref(), format))? {
            Ok(module) => {
                let request = Store::from_values(self, &[parts.get(0).unwrap_or(Value::UNDEFINED), module.0.into()]);
                self.evaluate_module(module).map(|evaluated| evaluated.when_settled(self, finish, request.into()))
            }
            Err(reason) => finish(self, request, Err(reason)),
        }
    }
}
