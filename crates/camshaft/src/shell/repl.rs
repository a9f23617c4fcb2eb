//! The engine's side of a REPL: it runs what was typed, and shows the result.

use camshaft_runtime::*;

use super::show::{Colours, show};
use super::{Task, state};
use crate::Runtime;

/// How an input ended, with its value as text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Outcome {
    Returned(String),
    Threw(String),
    /// It is suspended at an `await`.
    Pending,
}

/// Whether all that is wrong with the input is that it ends too soon.
pub fn is_incomplete_input(runtime: &mut Runtime, text: &str) -> bool {
    runtime.vm.enter(|vm| vm.is_incomplete_input(text.as_bytes()))
}

/// Runs a script that may use top-level `await`, and the promise jobs that it leads to. It fails for a syntax error or
/// an interrupt, and any other exception is the task's [`Outcome`].
pub fn start_input(runtime: &mut Runtime, name: &str, text: &str) -> crate::Result<Task> {
    runtime.enter(|vm| {
        let promise = vm.run_repl_input(Source::new(name, text.as_bytes()))?;
        let promise = promise.downcast::<Promise>().expect("an input gives a promise");
        promise.mark_handled();
        vm.run_jobs()?;
        Ok(Task::new(vm, promise))
    })
}

/// Shows how a task of [`start_input`] ended, and keeps its value in `_`.
pub fn finish_input(runtime: &mut Runtime, task: Task, colours: Colours) -> crate::Result<Outcome> {
    runtime.enter(|vm| match task.take_settlement(vm) {
        // The value comes in an array, so that a promise is shown and not awaited.
        Some(Ok(holder)) => {
            let value = holder.get(vm, PropertyKey::index(0))?;
            remember(vm, value)?;
            show(vm, value, colours).map(Outcome::Returned)
        }
        Some(Err(exception)) => show(vm, exception, colours).map(Outcome::Threw),
        None => Ok(Outcome::Pending),
    })
}

/// Stores a value in the global `_`, unless the user has put that name to another use.
fn remember(vm: &mut Vm, value: Value) -> Completion<()> {
    let (global, key) = (vm.builtin(Builtin::Global), vm.key("_"));
    let last = state(vm).last_value;
    if global.get_own_property(vm, key)?.is_none_or(|property| last.is_some() && property.as_data() == last) {
        global.define_own_property(vm, key, Property::data(value, Attributes::HIDDEN).into())?;
        state(vm).last_value = Some(value);
    }
    Ok(())
}

/// Withdraws an interrupt that found no script to stop, and so would stop the next.
pub fn cancel_interrupt(runtime: &mut Runtime) {
    _ = runtime.enter(Vm::poll_interrupt);
}
