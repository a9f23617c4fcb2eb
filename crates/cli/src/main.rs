//! The `camshaft` shell.

mod arguments;
mod report;

use std::process::ExitCode;

use arguments::{Arguments, Script};
use report::Report;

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

/// Everything that can be wrong with the command line is found before any script runs.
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
    if scripts.is_empty() {
        return Err("name a file to run, or give code with -e (see --help)".into());
    }
    Ok((arguments, scripts.into_iter().map(load).collect::<Result<_, _>>()?))
}

fn run(arguments: Arguments, scripts: Vec<Program>) -> camshaft::Result<()> {
    // The process is about to end, and the system frees a heap faster than the engine can.
    let mut runtime = std::mem::ManuallyDrop::new(camshaft::inspect::runtime_with(arguments.switches.options()));
    camshaft_host::install_console(&mut runtime)?;
    runtime.set_global("arguments", arguments.script_arguments)?;
    runtime.set_module_loader(camshaft_host::FileLoader);
    if arguments.test262 {
        camshaft::inspect::install_test262(&mut runtime)?;
    }
    scripts.into_iter().try_for_each(|(name, text)| {
        match text {
            Some(text) => runtime.eval_named(&name, &text)?,
            None => runtime.eval_module(&name)?,
        }
        runtime.check_rejections()
    })
}

fn main() -> ExitCode {
    // A closed pipe ends the shell quietly, as it does other filters.
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    match prepare().map(|(arguments, scripts)| run(arguments, scripts)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprint!("{}", Report(&error));
            ExitCode::from(SCRIPT_FAILED)
        }
        Err(complaint) => {
            eprintln!("camshaft: {complaint}");
            ExitCode::from(BAD_USAGE)
        }
    }
}
