//! The terminal's colours, signal and settings.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::{env, thread};

use camshaft::shell::Colours;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::termios::{self, SetArg, Termios};

use super::engine::Engine;

const END_BRACKETED_PASTE: &str = "\x1b[?2004l";

/// <https://no-color.org>
pub fn colours() -> Colours {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_refused || !understands_escapes() { Colours::Off } else { Colours::On }
}

fn understands_escapes() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Makes `SIGINT` interrupt the engine. Call it before any other thread starts, so that all inherit the blocked signal.
pub fn forward_interrupts(engine: Engine) -> nix::Result<()> {
    let signals = SigSet::from(Signal::SIGINT);
    signals.thread_block()?;
    thread::spawn(move || {
        while signals.wait().is_ok() {
            engine.interrupt();
        }
    });
    Ok(())
}

/// Restores the terminal when dropped, since a timer can call `quit` while the editor has it in raw mode.
pub struct SavedSettings {
    terminal: OwnedFd,
    settings: Termios,
}

impl SavedSettings {
    pub fn save() -> io::Result<SavedSettings> {
        let terminal = io::stdin().as_fd().try_clone_to_owned()?;
        Ok(SavedSettings { settings: termios::tcgetattr(&terminal)?, terminal })
    }

    fn restore(&self) -> io::Result<()> {
        // The editor's thread may be about to enter raw mode, which it does through standard input.
        nix::unistd::dup2_stdin(File::open("/dev/null")?)?;
        if termios::tcgetattr(&self.terminal)? != self.settings {
            termios::tcsetattr(&self.terminal, SetArg::TCSANOW, &self.settings)?;
            writeln!(io::stdout(), "{}", if understands_escapes() { END_BRACKETED_PASTE } else { "" })?;
        }
        Ok(())
    }
}

impl Drop for SavedSettings {
    fn drop(&mut self) {
        _ = self.restore();
    }
}
