//! The engine's switches, what its tiers have done, and what a shell needs of it. **Unstable:** this follows the
//! engine's insides, and may change in any release.

pub use camshaft_runtime::{Event, Filter, Listings, Options, Tier, Traces};

use crate::Runtime;
pub use crate::completion::names_in;
pub use crate::repl::{Outcome, cancel_interrupt, finish_input, is_incomplete_input, start_input};
pub use crate::shell::{Input, Settings, exit_code, install_shell, next_timer, run_next_timer};
pub use crate::show::{Colours, Shown};
pub use crate::task::{Task, finish_module, start_module};

/// Makes a runtime with these switches.
pub fn runtime_with(options: Options) -> Runtime {
    Runtime::with_options(options)
}

/// What has happened since the last call, if [`Options::record_events`] is on.
pub fn take_events(runtime: &mut Runtime) -> Vec<Event> {
    runtime.vm.take_events()
}

/// Defines the global `$262`, which the tests of the ECMAScript conformance suite use.
pub fn install_test262(runtime: &mut Runtime) -> crate::Result<()> {
    runtime.enter(|vm| crate::test262::install(vm).map(drop))
}
