//! The globals of V8's `d8`, and a loop that runs timers. It needs the `shell` feature, and is as **unstable** as
//! [`camshaft::shell`].

pub mod event_loop;
mod input;

use std::io;

use camshaft::Runtime;
use camshaft::shell::{self, Settings};

use crate::console::{print_error, write_values};
use crate::{FileLoader, install_console};

/// The globals that write text.
const OUTPUT: &[&str] = &["print", "console", "printErr", "write"];

/// What a shell's command line says about its globals.
#[derive(Clone, Default, Debug)]
pub struct Globals {
    /// The strings in the global array `arguments`.
    pub arguments: Vec<String>,
    /// Whether there is a global `gc`.
    pub expose_gc: bool,
}

/// Gives a new runtime the console, the globals of `d8`, and modules from files.
pub fn install_shell(runtime: &mut Runtime, Globals { arguments, expose_gc }: Globals) -> camshaft::Result<()> {
    let input = Box::new(input::ProcessInput::default());
    shell::install_shell(runtime, Settings { input, arguments, expose_gc, inherited_globals: OUTPUT });
    runtime.set_module_loader(FileLoader);
    install_console(runtime)?;
    runtime.set_function("printErr", print_error)?;
    runtime.set_function("write", |values| write_values(io::stdout().lock(), values, ""))
}
