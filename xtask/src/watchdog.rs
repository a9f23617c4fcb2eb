//! Interrupts a run that takes too long, and ends the process if that does not stop it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{process, thread};

use camshaft::{InterruptHandle, Runtime};

/// How long an interrupted run has to stop.
const GRACE: Duration = Duration::from_secs(10);

/// Each run sends its runtime's handle when it starts, and `None` when it ends.
pub struct Watchdog(Sender<Option<InterruptHandle>>);

impl Watchdog {
    pub fn new(timeout: Duration) -> Watchdog {
        let (sender, runs) = mpsc::channel::<Option<InterruptHandle>>();
        thread::spawn(move || {
            let is_late = |limit| matches!(runs.recv_timeout(limit), Err(RecvTimeoutError::Timeout));
            while let Ok(Some(handle)) = runs.recv() {
                if is_late(timeout) {
                    handle.interrupt();
                    if is_late(GRACE) {
                        process::abort();
                    }
                }
            }
        });
        Watchdog(sender)
    }

    pub fn watch<T>(&self, runtime: &mut Runtime, run: impl FnOnce(&mut Runtime) -> T) -> T {
        _ = self.0.send(Some(runtime.interrupt_handle()));
        let outcome = run(runtime);
        _ = self.0.send(None);
        outcome
    }
}
