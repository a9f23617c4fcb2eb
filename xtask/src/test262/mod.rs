//! The test262 runner. Tests run in worker processes, so that a crash costs one test.

mod case;
mod known;
mod suite;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use camshaft_cli::Switches;

use known::KnownFailures;
use suite::Suite;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or directories below the suite's `test`. The suite is read from TEST262_DIR, or else cloned
    #[arg(value_name = "PATH", default_values = ["language", "built-ins", "annexB"])]
    paths: Vec<String>,
    /// Run only every Nth file
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// How many tests to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How long one test may take
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: u64,
    /// Rewrite the list of known failures to match this run
    #[arg(long)]
    update: bool,
    /// Run the tests that standard input names
    #[arg(long, hide = true)]
    worker: bool,
    #[command(flatten)]
    switches: Switches,
}

pub fn run(arguments: &Arguments) -> io::Result<ExitCode> {
    let suite = Suite::locate()?;
    if arguments.worker {
        return worker::serve(&suite, arguments).map(|()| ExitCode::SUCCESS);
    }
    let tests: Vec<String> = suite.list(&arguments.paths)?.into_iter().step_by(arguments.every.get()).collect();
    let replies = crate::pool::run(&tests, arguments.jobs)?;

    let mut known = KnownFailures::read()?;
    let (mut passed, mut failed, mut surprises) = (0, 0, 0);
    for (test, reply) in tests.iter().zip(replies) {
        let message = reply.unwrap_or_else(|status| format!("crashed or hung ({status})"));
        if ![worker::PASSED, worker::SKIPPED].contains(&&*message) {
            failed += 1;
            if known.add(test, &message) {
                surprises += 1;
                println!("FAIL {test}: {message}");
            }
        } else {
            passed += usize::from(message == worker::PASSED);
            if known.remove(test) {
                surprises += 1;
                println!("FIXED {test}");
            }
        }
    }
    let skipped = tests.len() - passed - failed;
    println!("{passed} passed, {failed} failed, {skipped} skipped; {surprises} differ from the known failures");
    if arguments.update {
        known.write()?;
    }
    Ok(if surprises == 0 || arguments.update { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
