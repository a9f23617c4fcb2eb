//! The repository's chores.

mod fuzz_tiers;
mod pool;
mod test262;
mod watchdog;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Run the ECMAScript conformance suite, and compare with the known failures
    Test262(test262::Arguments),
    /// Run generated programs in every tier, compare them with the interpreter, and shrink those that differ
    FuzzTiers(fuzz_tiers::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test262(arguments) => test262::run(&arguments),
        Task::FuzzTiers(arguments) => fuzz_tiers::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("xtask: {error}");
        ExitCode::from(2)
    })
}
