//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use camshaft::inspect::Options;
use camshaft_cli::Switches;
use camshaft_host::shell::Globals;
use clap::{Arg, Command, CommandFactory, FromArgMatches, Parser};

const SCRIPTS: &str = "Scripts";
const GLOBALS: &str = "Globals";

/// Runs JavaScript files, in order, in one global scope. With none, it starts a REPL or runs what is piped in.
#[derive(Parser)]
#[command(name = "camshaft", version, override_usage = "camshaft [FLAGS] [FILE]... [-e CODE] [-m FILE] [-- ARGS]")]
#[command(args_override_self = true)]
#[command(
    after_help = "In the name of a flag, _ can stand for -. --no-FLAG or --noFLAG undoes --FLAG, and the last one counts."
)]
struct Flags {
    /// The scripts to run. One that ends in .mjs is a module
    #[arg(value_name = "FILE", help_heading = SCRIPTS)]
    files: Vec<PathBuf>,
    /// Run this code, at its place among the files
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true, help_heading = SCRIPTS)]
    code: Vec<String>,
    /// Run this file as a module, at its place among the others
    #[arg(short = 'm', long = "module", value_name = "FILE", help_heading = SCRIPTS)]
    modules: Vec<PathBuf>,
    /// Start the REPL after the scripts
    #[arg(long, help_heading = SCRIPTS)]
    shell: bool,

    /// Define `gc`, which collects garbage
    #[arg(long, help_heading = GLOBALS)]
    expose_gc: bool,
    /// Define `$262`, for the conformance suite
    #[arg(long, help_heading = GLOBALS)]
    test262: bool,
    /// What the scripts see in the global array `arguments`
    #[arg(last = true, value_name = "ARGS", help_heading = GLOBALS)]
    script_arguments: Vec<String>,

    #[command(flatten)]
    switches: Switches,
}

pub enum Script {
    File(PathBuf),
    Module(PathBuf),
    Code(String),
}

impl Script {
    fn by_extension(path: PathBuf) -> Script {
        if path.extension().is_some_and(|extension| extension == "mjs") {
            Script::Module(path)
        } else {
            Script::File(path)
        }
    }
}

/// All that the command line says apart from its scripts.
pub struct Arguments {
    pub options: Options,
    pub globals: Globals,
    pub test262: bool,
    /// Whether a REPL follows the scripts.
    pub interactive: bool,
}

impl Arguments {
    /// Also gives the scripts, in the order in which they were named.
    pub fn read() -> Result<(Arguments, Vec<Script>), clap::Error> {
        // Building the parser takes as long as starting the engine, and a list of files needs none.
        let files = || env::args_os().skip(1);
        if !files().any(|word| word.as_encoded_bytes().starts_with(b"-")) {
            let arguments = Arguments {
                options: Switches::default().options(),
                globals: Globals::default(),
                test262: false,
                interactive: false,
            };
            return Ok((arguments, files().map(|file| Script::by_extension(file.into())).collect()));
        }
        let command = Flags::command();
        let words = respell(&command, env::args_os());
        let matches = command.try_get_matches_from(words)?;
        let flags = Flags::from_arg_matches(&matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut scripts: Vec<_> = places("files").zip(flags.files.into_iter().map(Script::by_extension)).collect();
        scripts.extend(places("modules").zip(flags.modules.into_iter().map(Script::Module)));
        scripts.extend(places("code").zip(flags.code.into_iter().map(Script::Code)));
        scripts.sort_by_key(|&(place, _)| place);
        let globals = Globals { arguments: flags.script_arguments, expose_gc: flags.expose_gc };
        let arguments =
            Arguments { options: flags.switches.options(), globals, test262: flags.test262, interactive: flags.shell };
        Ok((arguments, scripts.into_iter().map(|(_, script)| script).collect()))
    }
}

/// The switch that `name` sets or undoes, and whether it sets it. V8 negates a switch with `no` or `no-`.
fn find_switch<'a>(command: &'a Command, name: &str) -> Option<(&'a Arg, bool)> {
    /// The name without its negation, and whether it had none.
    fn split(name: &str) -> (&str, bool) {
        name.strip_prefix("no-").or(name.strip_prefix("no")).map_or((name, true), |stem| (stem, false))
    }
    let (stem, sense) = split(name);
    command.get_arguments().filter(|flag| !flag.get_action().takes_values()).find_map(|flag| {
        let (own_stem, own_sense) = split(flag.get_long()?);
        (own_stem == stem).then_some((flag, own_sense == sense))
    })
}

/// Turns V8's spellings into the parser's: `_` in the name of a flag becomes `-`, and a switch that is undone is dropped.
/// Values, files and the scripts' arguments stay as they are.
fn respell(command: &Command, mut words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let takes_value = |is_named: &dyn Fn(&Arg) -> bool| {
        command.get_arguments().any(|flag| is_named(flag) && flag.get_action().takes_values())
    };
    // Each word, with the switch that it sets.
    let mut result: Vec<(OsString, Option<&Arg>)> = Vec::from_iter(words.next().map(|program| (program, None)));
    while let Some(mut word) = words.next() {
        let (text, mut switch) = (word.to_str().unwrap_or_default(), None);
        let following = if text == "--" {
            usize::MAX
        } else if let Some(flag) = text.strip_prefix("--") {
            let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
            let name = name.replace('_', "-");
            match find_switch(command, &name).filter(|_| value.is_empty()) {
                Some((undone, false)) => {
                    result.retain(|&(_, set)| set != Some(undone));
                    continue;
                }
                found => switch = found.map(|(flag, _)| flag),
            }
            let needs_value = value.is_empty() && takes_value(&|flag| flag.get_long() == Some(&name));
            word = format!("--{}{value}", switch.and_then(Arg::get_long).unwrap_or(&name)).into();
            needs_value.into()
        } else if let Some(letters) = text.strip_prefix('-') {
            switch =
                command.get_arguments().find(|flag| flag.get_short().is_some_and(|short| letters.chars().eq([short])));
            // Of several short flags in one word, the first that takes a value takes the rest of the word.
            let first = letters.find(|letter| takes_value(&|flag| flag.get_short() == Some(letter)));
            first.is_some_and(|at| at + 1 == letters.len()).into()
        } else {
            0
        };
        result.push((word, switch));
        result.extend(words.by_ref().take(following).map(|word| (word, None)));
    }
    result.into_iter().map(|(word, _)| word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_the_parser_changes_no_option() {
        let parsed = Flags::parse_from(["camshaft"]).switches.options();
        assert_eq!(format!("{parsed:?}"), format!("{:?}", Switches::default().options()));
    }
}
