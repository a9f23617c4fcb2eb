//! The engine's side of a REPL: it runs what was typed, and shows the result.

use camshaft_runtime::*;

use crate::Runtime;
use crate::show::{Colours, show};
use crate::task::Task;

/// How an input ended, with its value as text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Outcome {
    Returned(String),
    Threw(String),
    /// It is suspended at an `await`.
    Pending,
}

/// At a prompt, a brace starts an object if it can, and otherwise a block.
fn may_be_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Whether all that is wrong with the input is that it ends too soon.
pub fn is_incomplete_input(runtime: &mut Runtime, text: &str) -> bool {
    runtime.vm.enter(|vm| {
        // A comma starts an expression, and unlike a parenthesis needs no closing.
        vm.is_incomplete_input(text.as_bytes())
            || may_be_object(text) && vm.is_incomplete_input(format!("0,{text}").as_bytes())
    })
}

/// Runs a script that may use top-level `await`, and the promise jobs that it leads to. It fails for a syntax error or
/// an interrupt, and any other exception is the task's [`Outcome`].
pub fn start_input(runtime: &mut Runtime, name: &str, text: &str) -> crate::Result<Task> {
    runtime.enter(|vm| {
        let run = |vm: &mut Vm, text: &str| vm.run_repl_input(Source::new(name, text.as_bytes()));
        let as_object = may_be_object(text).then(|| vm.attempt(|vm| run(vm, &format!("({text}\n)")))).transpose()?;
        let promise = as_object.and_then(Result::ok).map_or_else(|| run(vm, text), Ok)?;
        let promise = promise.downcast::<Promise>().expect("an input gives a promise");
        promise.mark_handled();
        vm.run_jobs()?;
        Ok(Task::new(vm, promise))
    })
}

/// Shows how a task of [`start_input`] ended.
pub fn finish_input(runtime: &mut Runtime, task: Task, colours: Colours) -> crate::Result<Outcome> {
    runtime.enter(|vm| match task.take_settlement(vm) {
        // The value comes in an array, so that a promise is shown and not awaited.
        Some(Ok(holder)) => {
            let value = holder.get(vm, PropertyKey::index(0))?;
            show(vm, value, colours).map(Outcome::Returned)
        }
        Some(Err(exception)) => show(vm, exception, colours).map(Outcome::Threw),
        None => Ok(Outcome::Pending),
    })
}

/// Withdraws an interrupt that found no script to stop, and so would stop the next.
pub fn cancel_interrupt(runtime: &mut Runtime) {
    _ = runtime.enter(Vm::poll_interrupt);
}
