//! Running a linked graph of modules in order, with its cycles and its top-level `await`s.

use camshaft_heap::{Gc, Trace, Tracer};

use super::ModuleId;
use crate::{Completion, Promise, Settlement, Value, Vm};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unvisited,
    /// On the stack of the search for cycles.
    Evaluating,
    /// Its cycle has been run, as far as it can be without waiting.
    Visited,
}

#[derive(Default)]
pub(super) struct Evaluation {
    status: Status,
    /// The least depth on the stack that the module leads back to.
    ancestor: usize,
    cycle_root: Option<ModuleId>,
    error: Option<Value>,
    /// Set for as long as the module waits, for its dependencies or in its own body.
    async_order: Option<u32>,
    pending_dependencies: u32,
    waiting_parents: Vec<ModuleId>,
    promise: Option<Gc<Promise>>,
}

impl Trace for Evaluation {
    fn trace(&self, tracer: &mut Tracer) {
        self.error.trace(tracer);
        self.promise.trace(tracer);
    }
}

impl Vm {
    fn evaluation(&mut self, module: ModuleId) -> &mut Evaluation {
        &mut self.modules[module].evaluation
    }

    fn cycle_root(&mut self, module: ModuleId) -> ModuleId {
        self.evaluation(module).cycle_root.unwrap_or(module)
    }

    fn has_top_level_await(&self, module: ModuleId) -> bool {
        self.modules[module].body.literal().is_async
    }

    /// <https://tc39.es/ecma262/#sec-moduleevaluation>
    pub(super) fn evaluate_module(&mut self, module: ModuleId) -> Completion<Gc<Promise>> {
        let module = self.cycle_root(module);
        if let Some(promise) = self.evaluation(module).promise {
            return Ok(promise);
        }
        let (promise, mut stack) = (Promise::new(self), Vec::new());
        self.evaluation(module).promise = Some(promise);
        let outcome = self.attempt(|vm| vm.visit_module(module, &mut stack));
        let error = match outcome {
            Ok(result) => result.err(),
            Err(_) => Some(self.intern_str("The module's evaluation was interrupted").into()),
        };
        for member in stack {
            let evaluation = self.evaluation(member);
            (evaluation.status, evaluation.error) = (Status::Visited, error);
        }
        if error.is_some() || self.evaluation(module).async_order.is_none() {
            promise.mark_handled();
            promise.settle(self, error.map_or(Ok(Value::UNDEFINED), Err));
        }
        outcome.map(|_| promise)
    }

    fn rethrow_module_error(&mut self, module: ModuleId) -> Completion<()> {
        self.evaluation(module).error.map_or(Ok(()), |error| Err(self.throw(error)))
    }

    /// <https://tc39.es/ecma262/#sec-innermoduleevaluation>
    fn visit_module(&mut self, module: ModuleId, stack: &mut Vec<ModuleId>) -> Completion<()> {
        if self.evaluation(module).status != Status::Unvisited {
            return self.rethrow_module_error(module);
        }
        self.check_stack()?;
        let (depth, evaluation) = (stack.len(), self.evaluation(module));
        (evaluation.status, evaluation.ancestor) = (Status::Evaluating, depth);
        stack.push(module);
        for mut dependency in self.modules[module].dependencies.clone() {
            self.visit_module(dependency, stack)?;
            if self.evaluation(dependency).status == Status::Visited {
                dependency = self.cycle_root(dependency);
                self.rethrow_module_error(dependency)?;
            } else {
                let ancestor = self.evaluation(dependency).ancestor.min(self.evaluation(module).ancestor);
                self.evaluation(module).ancestor = ancestor;
            }
            if self.evaluation(dependency).async_order.is_some() {
                self.evaluation(module).pending_dependencies += 1;
                self.evaluation(dependency).waiting_parents.push(module);
            }
        }
        let is_ready = self.evaluation(module).pending_dependencies == 0;
        if !is_ready || self.has_top_level_await(module) {
            self.modules.async_count += 1;
            self.evaluation(module).async_order = Some(self.modules.async_count);
        }
        if is_ready {
            self.execute_module(module)?;
        }
        if self.evaluation(module).ancestor == depth {
            for member in stack.drain(depth..) {
                let evaluation = self.evaluation(member);
                (evaluation.status, evaluation.cycle_root) = (Status::Visited, Some(module));
            }
        }
        Ok(())
    }

    fn execute_module(&mut self, module: ModuleId) -> Completion<()> {
        fn finished(vm: &mut Vm, module: Value, settlement: Settlement) -> Completion<()> {
            match settlement {
                Ok(_) => return vm.module_fulfilled(ModuleId::of(module)),
                Err(error) => vm.module_rejected(ModuleId::of(module), error),
            }
            Ok(())
        }
        let body = self.modules[module].body;
        if let Some(promise) = body.call(self, Value::UNDEFINED, &[])?.downcast::<Promise>() {
            promise.when_settled(self, finished, module.0.into());
        }
        Ok(())
    }

    fn end_waiting(&mut self, module: ModuleId, settlement: Settlement) {
        let evaluation = self.evaluation(module);
        (evaluation.async_order, evaluation.error) = (None, settlement.err());
        if let Some(promise) = evaluation.promise {
            promise.settle(self, settlement);
        }
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-fulfilled>
    fn module_fulfilled(&mut self, module: ModuleId) -> Completion<()> {
        if self.evaluation(module).error.is_some() {
            return Ok(());
        }
        self.end_waiting(module, Ok(Value::UNDEFINED));
        let (mut ready, mut parents) = (Vec::new(), self.evaluation(module).waiting_parents.clone());
        while let Some(parent) = parents.pop() {
            let root = self.cycle_root(parent);
            if self.evaluation(root).error.is_none() {
                self.evaluation(parent).pending_dependencies -= 1;
                if self.evaluation(parent).pending_dependencies == 0 {
                    ready.push(parent);
                    if !self.has_top_level_await(parent) {
                        parents.extend(&self.evaluation(parent).waiting_parents);
                    }
                }
            }
        }
        ready.sort_by_key(|&parent| self.modules[parent].evaluation.async_order);
        for parent in ready {
            if self.evaluation(parent).error.is_none() {
                match self.attempt(|vm| vm.execute_module(parent))? {
                    Err(error) => self.module_rejected(parent, error),
                    Ok(()) if self.has_top_level_await(parent) => {}
                    Ok(()) => self.end_waiting(parent, Ok(Value::UNDEFINED)),
                }
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-async-module-execution-rejected>
    fn module_rejected(&mut self, module: ModuleId, error: Value) {
        let mut pending = vec![module];
        while let Some(module) = pending.pop() {
            if self.evaluation(module).error.is_none() {
                self.end_waiting(module, Err(error));
                pending.extend(self.evaluation(module).waiting_parents.iter().rev());
            }
        }
    }
}
