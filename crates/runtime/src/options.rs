//! The switches of a runtime.

use crate::Tier;

#[derive(Clone, Debug)]
pub struct Options {
    /// The highest tier that functions may reach.
    pub max_tier: Tier,
    /// Compiles each function with the baseline JIT before it first runs.
    pub always_baseline: bool,
    /// Optimizes each function as soon as it has any feedback, without waiting for the background thread.
    pub always_optimize: bool,
    /// Optimizes on a background thread. Without it, when functions tier up is deterministic.
    pub concurrent: bool,
    /// Fails one guard of optimized code in every so many.
    pub deopt_interval: Option<u32>,
    /// Collects every so many allocations.
    pub gc_interval: Option<u32>,
    pub verify_heap: bool,
    /// Compiles a function only when it is first called.
    pub lazy: bool,
    /// The most stack that JavaScript may use, if the thread has that much.
    pub stack_size: usize,
    pub print_bytecode: bool,
    pub print_ir: bool,
    /// Keeps the [`Event`](crate::Event)s of tiering until they are taken.
    pub record_events: bool,
    pub trace_opt: bool,
    pub trace_deopt: bool,
    pub trace_gc: bool,
    /// Writes the map from which `perf` names generated code.
    pub perf_map: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            max_tier: Tier::Optimized,
            always_baseline: false,
            always_optimize: false,
            concurrent: true,
            deopt_interval: None,
            gc_interval: None,
            verify_heap: false,
            lazy: true,
            stack_size: 4 << 20,
            print_bytecode: false,
            print_ir: false,
            record_events: false,
            trace_opt: false,
            trace_deopt: false,
            trace_gc: false,
            perf_map: false,
        }
    }
}
