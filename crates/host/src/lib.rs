//! What the shell gives scripts beyond the standard: `print` and `console`, the globals of V8's `d8`, a loop that runs
//! timers, and modules from files.
//!
//! All but [`install_console`] and [`FileLoader`] is built on [`camshaft::inspect`], and is as **unstable**.

mod console;
pub mod event_loop;
mod input;
mod loader;

use camshaft::Runtime;
use camshaft::inspect::{self, Settings};

pub use console::install_console;
pub use loader::FileLoader;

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
    let input = Box::new(input::ProcessInput);
    inspect::install_shell(runtime, Settings { input, arguments, expose_gc, inherited_globals: console::GLOBALS });
    runtime.set_module_loader(FileLoader);
    install_console(runtime)?;
    console::install_shell_output(runtime)
}
