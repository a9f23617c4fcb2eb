//! The `camshaft` shell.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic if the write fails")]

mod arguments;
mod repl;
mod report;

use std::io::{self, IsTerminal, Read};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use arguments::{Arguments, Script};
use camshaft::{Runtime, inspect, shell};
use camshaft_host::shell::{Globals, event_loop, install_shell};
use camshaft_host::{decode_text, read_text};
use report::{Report, complain};

const SUCCESS: u8 = 0;
const SCRIPT_FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

/// A name, with a script's text. The loader reads a module itself.
type Program = (String, Option<String>);

fn load(script: Script) -> Result<Program, String> {
    let (path, text) = match script {
        Script::Code(code) => return Ok(("-e".into(), Some(code))),
        Script::File(ref path) => (path, read_text(path).map(Some)),
        Script::Module(ref path) => (path, read_text(path).map(|_| None)),
    };
    let name = path.display().to_string();
    text.map_err(|error| format!("cannot read {name}: {error}")).map(|text| (name, text))
}

fn load_standard_input() -> Result<Program, String> {
    let mut bytes = Vec::new();
    let text = io::stdin().read_to_end(&mut bytes).and_then(|_| decode_text(bytes));
    Ok(("<stdin>".into(), Some(text.map_err(|error| format!("cannot read standard input: {error}"))?)))
}

/// Everything that can be wrong with the command line is found before any script runs.
fn prepare() -> Result<(Arguments, Vec<Program>), String> {
    let (mut arguments, scripts) = Arguments::read().map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let text = error.to_string();
        let complaint = text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        let wanted = complaint.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("tip: to pass"));
        wanted.collect::<Vec<_>>().join("; ").replacen("error: ", "", 1)
    })?;
    let mut programs = scripts.into_iter().map(load).collect::<Result<Vec<_>, _>>()?;
    arguments.interactive |= programs.is_empty();
    if arguments.interactive && !io::stdin().is_terminal() {
        arguments.interactive = false;
        programs.push(load_standard_input()?);
    }
    Ok((arguments, programs))
}

fn install_globals(runtime: &mut Runtime, globals: Globals, test262: bool) -> camshaft::Result<()> {
    install_shell(runtime, globals)?;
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
    Ok(())
}

/// Gives the exit code, or a complaint about the way in which the shell was started.
fn run() -> Result<u8, String> {
    let (arguments, programs) = prepare()?;
    // The process is about to end, and the system frees a heap faster than the engine can.
    let mut runtime = ManuallyDrop::new(inspect::runtime_with(arguments.options));
    let mut result = install_globals(&mut runtime, arguments.globals, arguments.test262);
    if arguments.interactive && result.is_ok() {
        repl::run(&mut runtime, |runtime| run_programs(runtime, programs))
            .map_err(|error| format!("cannot use the terminal: {error}"))?;
    } else {
        result =
            result.and_then(|()| run_programs(&mut runtime, programs)).and_then(|()| event_loop::run(&mut runtime));
    }
    Ok(match (shell::exit_code(&mut runtime), result) {
        // The system keeps only the low byte.
        (Some(code), _) => code as u8,
        (None, Ok(())) => SUCCESS,
        (None, Err(error)) => {
            complain(Report(&error));
            SCRIPT_FAILED
        }
    })
}

fn main() -> ExitCode {
    // A closed pipe ends the shell quietly, as it does other filters.
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    ExitCode::from(run().unwrap_or_else(|complaint| {
        complain(format_args!("camshaft: {complaint}\n"));
        BAD_USAGE
    }))
}
