//! The repository's chores.

mod test262;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Run the ECMAScript conformance suite, and compare with the known failures
    Test262(test262::Arguments),
}

fn main() -> ExitCode {
    let Task::Test262(arguments) = Task::parse();
    test262::run(&arguments).unwrap_or_else(|error| {
        eprintln!("xtask: {error}");
        ExitCode::from(2)
    })
}
