//! Code that may be suspended at a top-level `await`, while the host runs timers.

use std::sync::atomic::{AtomicU64, Ordering};

use camshaft_runtime::{Completion, Gc, Promise, Settlement, Vm};

use super::state;
use crate::{Result, Runtime};

/// A module or a REPL's input that has been started. Its runtime keeps its result until that is taken.
#[must_use]
pub struct Task(u64);

impl Task {
    pub(crate) fn new(vm: &mut Vm, promise: Gc<Promise>) -> Task {
        // One series for all runtimes, so that none mistakes another's task for its own.
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        state(vm).tasks.insert(number, promise);
        Task(number)
    }

    /// Whether it still awaits something.
    pub fn is_pending(&self, runtime: &mut Runtime) -> bool {
        state(&mut runtime.vm).tasks.get(&self.0).is_some_and(|promise| promise.settlement().is_none())
    }

    /// `None` if it is still pending.
    pub(crate) fn take_settlement(self, vm: &mut Vm) -> Option<Settlement> {
        state(vm).tasks.remove(&self.0)?.settlement()
    }
}

/// Runs a module as [`Runtime::eval_module`] does, but leaves it suspended if promise jobs alone do not finish it.
pub fn start_module(runtime: &mut Runtime, specifier: &str) -> Result<Task> {
    runtime.enter(|vm| vm.start_module(specifier).map(|promise| Task::new(vm, promise)))
}

/// Fails if the module that `specifier` started threw, or is still suspended.
pub fn finish_module(runtime: &mut Runtime, task: Task, specifier: &str) -> Result<()> {
    runtime.enter(|vm| -> Completion<()> {
        let settlement = task.take_settlement(vm);
        vm.module_result(specifier, settlement)
    })
}
