//! Runs timers as they fall due. An uncaught exception or an unhandled rejection ends the loop.

use std::thread;
use std::time::Instant;

use camshaft::{Result, Runtime, shell};

/// Runs timers until there are none.
pub fn run(runtime: &mut Runtime) -> Result<()> {
    while turn(runtime)? {}
    Ok(())
}

/// Runs a module, and timers for as long as it is suspended at a top-level `await`.
pub fn run_module(runtime: &mut Runtime, specifier: &str) -> Result<()> {
    let task = shell::start_module(runtime, specifier)?;
    while task.is_pending(runtime) && turn(runtime)? {}
    shell::finish_module(runtime, task, specifier)
}

/// Waits for the earliest timer and runs it. Returns false if there is none.
fn turn(runtime: &mut Runtime) -> Result<bool> {
    runtime.check_rejections()?;
    let Some(deadline) = shell::next_timer(runtime) else { return Ok(false) };
    thread::sleep(deadline.saturating_duration_since(Instant::now()));
    shell::run_next_timer(runtime).map(|()| true)
}
