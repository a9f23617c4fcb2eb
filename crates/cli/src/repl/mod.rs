//! The read-eval-print loop.
//!
//! The engine stays on the main thread, and the line editor has a thread of its own, so that timers fire while it waits
//! for a key. A third thread waits for the signal that Ctrl-C sends while an input runs.

mod completion;
mod editor;
mod engine;
mod history;
mod terminal;

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use camshaft::Runtime;
use camshaft::shell::{self, Colours, Outcome, Task};

use crate::report::{Report, complain};
use engine::{Engine, Event};

/// Runs `scripts`, and then prompts. Returns at the end of input, or when a script calls `quit`.
pub fn run(runtime: &mut Runtime, scripts: impl FnOnce(&mut Runtime) -> camshaft::Result<()>) -> rustyline::Result<()> {
    let (sender, events) = mpsc::channel();
    let engine = Engine::new(sender, runtime.interrupt_handle());
    let _settings = terminal::SavedSettings::save()?;
    terminal::forward_interrupts(engine.clone())?;
    let (prompt, prompts) = mpsc::channel();
    editor::spawn(engine, prompts);

    let mut session = Session { runtime, events, colours: terminal::colours(), inputs: 0 };
    let result = scripts(session.runtime);
    session.report(result);
    if !session.has_quit() {
        say(concat!("Camshaft ", env!("CARGO_PKG_VERSION"), ". Ctrl-D leaves."));
        _ = prompt.send(());
    }
    while !session.has_quit() {
        match session.next_event() {
            Some(Event::Input(text)) => {
                session.evaluate(&text);
                if !session.has_quit() {
                    _ = prompt.send(());
                }
            }
            Some(Event::Question(answer)) => answer(session.runtime),
            Some(Event::Interrupt) => shell::cancel_interrupt(session.runtime),
            Some(Event::End(result)) => return result,
            None => session.run_timer(),
        }
    }
    Ok(())
}

fn say(line: &str) {
    if let Err(error) = writeln!(io::stdout(), "{line}") {
        complain(format_args!("camshaft: cannot write to standard output: {error}\n"));
    }
}

struct Session<'a> {
    runtime: &'a mut Runtime,
    events: Receiver<Event>,
    colours: Colours,
    /// How many have been run. Stack traces name each by its number.
    inputs: usize,
}

impl Session<'_> {
    fn has_quit(&mut self) -> bool {
        shell::exit_code(self.runtime).is_some()
    }

    /// `None` if a timer falls due first.
    fn next_event(&mut self) -> Option<Event> {
        let received = match shell::next_timer(self.runtime) {
            Some(deadline) => self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())),
            None => self.events.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Event::End(Ok(()))),
        }
    }

    fn run_timer(&mut self) {
        let result = shell::run_next_timer(self.runtime);
        self.report(result);
    }

    fn evaluate(&mut self, text: &str) {
        self.inputs += 1;
        let name = format!("<input {}>", self.inputs);
        let result = shell::start_input(self.runtime, &name, text).and_then(|task| {
            let was_interrupted = self.wait_for(&task);
            match shell::finish_input(self.runtime, task, self.colours)? {
                _ if self.has_quit() => {}
                Outcome::Returned(value) => say(&value),
                Outcome::Threw(exception) => complain(format_args!("Uncaught {exception}\n")),
                Outcome::Pending if was_interrupted => complain("the wait was interrupted\n"),
                Outcome::Pending => complain("the input is suspended at an await that no timer is left to settle\n"),
            }
            Ok(())
        });
        self.report(result);
    }

    /// Runs timers while the task is suspended and there are any. Returns whether Ctrl-C ended that.
    fn wait_for(&mut self, task: &Task) -> bool {
        while task.is_pending(self.runtime) && shell::next_timer(self.runtime).is_some() && !self.has_quit() {
            // The editor is idle until the next prompt, so an event is an interrupt.
            if self.next_event().is_some() {
                shell::cancel_interrupt(self.runtime);
                return true;
            }
            self.run_timer();
        }
        false
    }

    /// Shows a failure, or else a rejection that nothing has handled. Neither ends the session.
    fn report(&mut self, result: camshaft::Result<()>) {
        if let Err(error) = result.and_then(|()| self.runtime.check_rejections())
            && !self.has_quit()
        {
            complain(Report(&error));
        }
    }
}
