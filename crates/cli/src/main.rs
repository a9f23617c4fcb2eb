//! The `camshaft` shell.

mod arguments;
mod repl;
mod report;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use arguments::{Arguments, Script};
use camshaft::{Runtime, inspect};
use camshaft_host::{Globals, event_loop};
use report::Report;

const SUCCESS: u8 = 0;
const SCRIPT_FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

/// A name, with a script's text. The loader reads a module itself.
type Program = (String, Option<String>);

fn load(script: Script) -> Result<Program, String> {
    let (path, text) = match script {
        Script::Code(code) => return Ok(("-e".into(), Some(code))),
        Script::File(ref path) => (path, std::fs::read_to_string(path).map(Some)),
        Script::Module(ref path) => (path, std::fs::read_to_string(path).map(|_| None)),
    };
    let name = path.display().to_string();
    text.map_err(|error| format!("cannot read {name}: {error}")).map(|text| (name, text))
}

/// Everything that can be wrong with the command line is found before any script runs. No programs means a REPL.
fn prepare() -> Result<(Arguments, Vec<Program>), String> {
    let (arguments, scripts) = Arguments::read().map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let text = error.to_string();
        let complaint = text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        let wanted = complaint.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("tip: to pass"));
        wanted.collect::<Vec<_>>().join("; ").replacen("error: ", "", 1)
    })?;
    if scripts.is_empty() && !io::stdin().is_terminal() {
        let text = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read standard input: {error}"))?;
        return Ok((arguments, vec![("<stdin>".into(), Some(text))]));
    }
    Ok((arguments, scripts.into_iter().map(load).collect::<Result<_, _>>()?))
}

fn install_globals(runtime: &mut Runtime, globals: Globals, test262: bool) -> camshaft::Result<()> {
    camshaft_host::install_shell(runtime, globals)?;
    if test262 { inspect::install_test262(runtime) } else { Ok(()) }
}

fn run_programs(runtime: &mut Runtime, programs: Vec<Program>) -> camshaft::Result<()> {
    for (name, text) in programs {
        match text {
            Some(text) => runtime.eval_named(&name, &text)?,
            None => event_loop::run_module(runtime, &name)?,
        }
        runtime.check_rejections()?;
    }
    event_loop::run(runtime)
}

/// Gives the exit code, or a complaint about the way in which the shell was started.
fn run() -> Result<u8, String> {
    let (arguments, programs) = prepare()?;
    // The process is about to end, and the system frees a heap faster than the engine can.
    let mut runtime = ManuallyDrop::new(inspect::runtime_with(arguments.options));
    let mut result = install_globals(&mut runtime, arguments.globals, arguments.test262);
    if programs.is_empty() && result.is_ok() {
        repl::run(&mut runtime).map_err(|error| format!("cannot use the terminal: {error}"))?;
    } else {
        result = result.and_then(|()| run_programs(&mut runtime, programs));
    }
    Ok(match (inspect::exit_code(&mut runtime), result) {
        // The system keeps only the low byte.
        (Some(code), _) => code as u8,
        (None, Ok(())) => SUCCESS,
        (None, Err(error)) => {
            eprint!("{}", Report(&error));
            SCRIPT_FAILED
        }
    })
}

fn main() -> ExitCode {
    // A closed pipe ends the shell quietly, as it does other filters.
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    ExitCode::from(run().unwrap_or_else(|complaint| {
        eprintln!("camshaft: {complaint}");
        BAD_USAGE
    }))
}
