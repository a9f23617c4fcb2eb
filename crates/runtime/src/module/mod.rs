//! Modules: the records of those that have been loaded, and the ways in.
//!
//! A module's variables are the slots of an ordinary scope. An import is a slot too, which the exporter's stores are
//! copied to, so reading one costs what reading any captured variable does.

mod evaluate;
mod link;
mod load;
mod namespace;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use camshaft_bytecode::ModuleLiteral;
use camshaft_heap::{Gc, Trace, Tracer};
use hashbrown::HashMap;

use crate::{Completion, ErrorKind, Function, Object, Promise, Settlement, Source, Value, Vm};
use evaluate::Evaluation;
use load::Format;
pub use load::ModuleLoader;
pub(crate) use namespace::Namespace;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ModuleId(u32);

impl ModuleId {
    fn of(data: Value) -> ModuleId {
        ModuleId(data.as_array_index().expect("the continuation has its module"))
    }
}

struct Module {
    source: Arc<Source>,
    literal: Arc<ModuleLiteral>,
    /// Where each name is among the literal's exports.
    exports: HashMap<Vec<u16>, usize>,
    /// A closure over the module's scope.
    body: Gc<Function>,
    /// What its requests have been resolved to, as far as loading has come.
    dependencies: Vec<ModuleId>,
    is_linked: bool,
    namespace: Option<Gc<Namespace>>,
    meta: Option<Gc<Object>>,
    evaluation: Evaluation,
}

/// A module lives as long as its runtime, since importing it again must give the same one.
#[derive(Default)]
pub(crate) struct Modules {
    loader: Option<Box<dyn ModuleLoader>>,
    records: Vec<Module>,
    by_name: HashMap<(Arc<str>, Format), ModuleId>,
    /// How many have had to wait, which gives the order in which they run when several become ready at once.
    async_count: u32,
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.records[id.0 as usize]
    }
}

impl IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.records[id.0 as usize]
    }
}

impl Trace for Modules {
    fn trace(&self, tracer: &mut Tracer) {
        for module in &self.records {
            module.body.trace(tracer);
            module.namespace.trace(tracer);
            module.meta.trace(tracer);
            module.evaluation.trace(tracer);
        }
    }
}

impl Vm {
    pub fn set_module_loader(&mut self, loader: Box<dyn ModuleLoader>) {
        self.modules.loader = Some(loader);
    }

    /// Loads, links and evaluates a module, and runs the jobs that this leads to. Gives the promise of its end.
    pub fn start_module(&mut self, specifier: &str) -> Completion<Gc<Promise>> {
        let module = self.prepare_module(specifier, None, Format::JavaScript)?;
        let promise = self.evaluate_module(module)?;
        promise.mark_handled();
        if !matches!(promise.settlement(), Some(Err(_))) {
            self.run_jobs()?;
        }
        Ok(promise)
    }

    /// [`Vm::start_module`], for a host that has nothing else that could settle a top-level `await`.
    pub fn run_module(&mut self, specifier: &str) -> Completion<()> {
        let settlement = self.start_module(specifier)?.settlement();
        self.module_result(specifier, settlement)
    }

    /// Throws unless the promise of a module's end was fulfilled.
    pub fn module_result(&mut self, specifier: &str, settlement: Option<Settlement>) -> Completion<()> {
        match settlement {
            Some(settlement) => settlement.map(drop).map_err(|reason| self.throw(reason)),
            None => Err(self.throw_error(ErrorKind::Error, format!("A top-level await in {specifier} never settled"))),
        }
    }

    /// The `import.meta` of the code that is running.
    pub(crate) fn import_meta(&mut self) -> Completion {
        let name = self.top_activation().expect("a module's code is running").code.source.name.clone();
        let module = self.modules.by_name[&(name.clone(), Format::JavaScript)];
        if let Some(meta) = self.modules[module].meta {
            return Ok(meta.into());
        }
        let meta = Object::with_prototype(self, None);
        let url = self.ask_loader(|loader| Ok(loader.url(&name)))?;
        let (key, url) = (self.key("url"), self.intern_str(&url));
        meta.create_data_property(self, key, url)?;
        self.modules[module].meta = Some(meta);
        Ok(meta.into())
    }
}
