//! A shell on a pseudo-terminal. Tests wait for what it writes, never for a time.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::{OpenptyResult, Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};

/// Only turns a hang into a failure that shows the screen.
const GIVE_UP: Duration = Duration::from_secs(120);
/// The editor starts bracketed paste once it is in raw mode, and ends it with each line.
const EDITOR_STARTS: &str = "\x1b[?2004h";
const EDITOR_ENDS: &str = "\x1b[?2004l";

pub struct Terminal {
    shell: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    /// What has been written, and not yet waited for.
    unread: Vec<u8>,
}

impl Terminal {
    /// Waits for the first prompt. There are no colours and no history file, unless `environment` says otherwise.
    pub fn start(flags: &[&str], environment: &[(&str, &str)]) -> Terminal {
        // No other test's shell may start while these descriptors can still be inherited.
        static STARTING: Mutex<()> = Mutex::new(());
        let guard = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let OpenptyResult { master, slave } = openpty(&size, None).unwrap();
        fcntl(&master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_camshaft"));
        command.args(flags).envs([("TERM", "xterm"), ("NO_COLOR", "1"), ("CAMSHAFT_HISTORY", "")]);
        command.envs(environment.iter().copied());
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave);
        // SAFETY: between fork and exec, it makes only system calls.
        unsafe { command.pre_exec(take_terminal) };
        let shell = command.spawn().unwrap();
        drop((command, guard));

        let (keyboard, (sender, output)) = (File::from(master), mpsc::channel());
        let mut screen = keyboard.try_clone().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let mut terminal = Terminal { shell, keyboard, output, unread: Vec::new() };
        terminal.prompt();
        terminal
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Gives what the shell writes before `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(text.len()).position(|window| window == text.as_bytes()) {
                let before = self.unread.drain(..at + text.len()).take(at).collect();
                return String::from_utf8(before).unwrap().replace('\r', "");
            }
            match self.output.recv_timeout(GIVE_UP) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(error) => panic!("no {text:?} in {:?}: {error}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// Gives what the shell writes before it next reads a line.
    #[track_caller]
    pub fn prompt(&mut self) -> String {
        self.wait_for(EDITOR_STARTS).trim().into()
    }

    /// Presses the keys and then Enter.
    #[track_caller]
    pub fn submit(&mut self, keys: &str) {
        self.press(&format!("{keys}\r"));
        self.wait_for(EDITOR_ENDS);
    }

    /// Submits a line, and gives the reply.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.submit(keys);
        self.prompt()
    }

    /// Also checks that the terminal is left as it was found.
    pub fn exit_code(mut self) -> Option<i32> {
        let status = self.shell.wait().unwrap();
        assert!(tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ICANON | LocalFlags::ECHO));
        status.code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.shell.kill();
        _ = self.shell.wait();
    }
}

/// Makes standard input the controlling terminal, from which Ctrl-C sends a signal.
fn take_terminal() -> io::Result<()> {
    // SAFETY: neither call takes a pointer.
    let failed = unsafe { libc::setsid() == -1 || libc::ioctl(libc::STDIN_FILENO, libc::TIOCSCTTY, 0) == -1 };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
