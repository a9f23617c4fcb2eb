//! The command line.

use std::path::PathBuf;

use camshaft_cli::Switches;
use clap::{CommandFactory, FromArgMatches, Parser};

/// Runs JavaScript files, in order, in one global scope.
#[derive(Parser)]
#[command(name = "camshaft", version, override_usage = "camshaft [FLAGS] [FILE]... [-e CODE] [-m FILE] [-- ARGS]")]
pub struct Arguments {
    /// The scripts to run. One that ends in .mjs is a module
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run this code, at its place among the files
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,
    /// Run this file as a module, at its place among the others
    #[arg(short = 'm', value_name = "FILE")]
    modules: Vec<PathBuf>,
    /// Define `$262`, for the conformance suite
    #[arg(long)]
    pub test262: bool,
    /// What the scripts see in the global array `arguments`
    #[arg(last = true, value_name = "ARGS")]
    pub script_arguments: Vec<String>,

    #[command(flatten)]
    pub switches: Switches,
}

pub enum Script {
    File(PathBuf),
    Module(PathBuf),
    Code(String),
}

impl Arguments {
    /// Also gives the scripts, in the order in which they were named.
    pub fn read() -> Result<(Arguments, Vec<Script>), clap::Error> {
        let matches = Arguments::command().try_get_matches()?;
        let mut arguments = Arguments::from_arg_matches(&matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let by_extension = |path: PathBuf| {
            if path.extension().is_some_and(|extension| extension == "mjs") {
                Script::Module(path)
            } else {
                Script::File(path)
            }
        };
        let mut scripts: Vec<_> = places("files").zip(arguments.files.drain(..).map(by_extension)).collect();
        scripts.extend(places("modules").zip(arguments.modules.drain(..).map(Script::Module)));
        scripts.extend(places("code").zip(arguments.code.drain(..).map(Script::Code)));
        scripts.sort_by_key(|&(place, _)| place);
        Ok((arguments, scripts.into_iter().map(|(_, script)| script).collect()))
    }
}
