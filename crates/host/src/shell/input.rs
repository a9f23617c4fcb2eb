//! The files and the standard input that scripts read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::os::fd::AsFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use camshaft::shell::Input;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};

/// How long a wait for the keyboard may keep an interrupt from being seen.
const PATIENCE_MS: u8 = 50;

/// Takes paths from the working directory.
#[derive(Default)]
pub(super) struct ProcessInput {
    is_terminal: OnceLock<bool>,
    has_read_a_line: AtomicBool,
}

impl Input for ProcessInput {
    fn read_text(&self, path: &str) -> io::Result<String> {
        crate::read_text(path)
    }

    fn read_bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn read_line(&self) -> io::Result<Option<String>> {
        let is_terminal = *self.is_terminal.get_or_init(|| io::stdin().is_terminal());
        let line = if is_terminal { read_typed_line() } else { io::stdin().lines().next().transpose() }?;
        let is_first = !self.has_read_a_line.swap(true, Ordering::Relaxed);
        Ok(line.map(|line| line.strip_prefix('\u{FEFF}').filter(|_| is_first).map(String::from).unwrap_or(line)))
    }
}

/// Reads nothing beyond the line, since neither `poll` nor a line editor would find it in a buffer.
fn read_typed_line() -> io::Result<Option<String>> {
    let terminal = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    match poll(&mut [PollFd::new(terminal.as_fd(), PollFlags::POLLIN)], PATIENCE_MS) {
        Ok(0) | Err(Errno::EINTR) => return Err(io::ErrorKind::TimedOut.into()),
        ready => ready?,
    };
    BufReader::with_capacity(1, terminal).lines().next().transpose()
}
