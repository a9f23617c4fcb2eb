//! A worker process: reads the names of tests, runs each under a watchdog, and writes a line for its outcome.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fs, io, process, thread};

use camshaft::InterruptHandle;

use super::Arguments;
use super::case::Case;
use super::suite::Suite;

pub const PASSED: &str = "test262: passed";
pub const SKIPPED: &str = "test262: skipped";
pub const FAILED: &str = "test262: failed: ";

/// How long an interrupted test has to stop, before the worker is given up.
const GRACE: Duration = Duration::from_secs(10);

/// Each run sends its runtime's handle when it starts, and `None` when it ends.
fn watch(runs: &Receiver<Option<InterruptHandle>>, timeout: Duration) {
    let is_late = |limit| matches!(runs.recv_timeout(limit), Err(RecvTimeoutError::Timeout));
    while let Ok(Some(handle)) = runs.recv() {
        if is_late(timeout) {
            handle.interrupt();
            if is_late(GRACE) {
                process::abort();
            }
        }
    }
}

pub fn serve(suite: &Suite, arguments: &Arguments) -> io::Result<()> {
    let ((watchdog, runs), timeout) = (mpsc::channel(), Duration::from_secs(arguments.timeout));
    thread::spawn(move || watch(&runs, timeout));
    for name in io::stdin().lines() {
        let path = suite.test(&name?);
        let text = fs::read_to_string(&path)?;
        let case = Case::new(&path, &text);
        if case.is_left_out() {
            println!("{SKIPPED}");
            continue;
        }
        let outcome = case.prologues().iter().try_for_each(|prologue| {
            let mut runtime = camshaft::inspect::runtime_with(arguments.switches.options());
            _ = watchdog.send(Some(runtime.interrupt_handle()));
            let outcome = case.run(&mut runtime, suite, prologue);
            _ = watchdog.send(None);
            outcome
        });
        match outcome {
            Ok(()) => println!("{PASSED}"),
            Err(message) => println!("{FAILED}{}", message.to_string().replace(['\r', '\n'], " ")),
        }
    }
    Ok(())
}
