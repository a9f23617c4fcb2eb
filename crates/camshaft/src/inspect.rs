//! The engine's switches, and what its tiers have done. **Unstable:** this follows the engine's insides, and may change
//! in any release.

pub use camshaft_runtime::{Event, Filter, Listings, Options, Tier, Traces};

use crate::Runtime;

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
