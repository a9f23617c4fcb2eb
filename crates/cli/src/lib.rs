//! The engine's switches as command-line flags, for the shell and for the tools that run the engine as it does.

use std::num::NonZeroU32;

use camshaft::inspect::{Options, Tier};

const TIERS: &str = "Tiers";
const STRESS: &str = "Stress testing";
const TRACES: &str = "Listings and traces";

#[derive(clap::Args)]
pub struct Switches {
    /// Only interpret, and map no executable memory
    #[arg(long, help_heading = TIERS, conflicts_with_all = ["always_baseline", "always_opt"])]
    jitless: bool,
    /// Stop at the baseline JIT
    #[arg(long, help_heading = TIERS, conflicts_with = "always_opt")]
    no_opt: bool,
    /// Compile each function with the baseline JIT before it first runs
    #[arg(long, help_heading = TIERS)]
    always_baseline: bool,
    /// Optimize each function as soon as it has any feedback
    #[arg(long, help_heading = TIERS)]
    always_opt: bool,
    /// Optimize on the main thread, so that runs repeat exactly
    #[arg(long, help_heading = TIERS)]
    no_concurrent_recompilation: bool,
    /// Compile every function to bytecode when its script is parsed
    #[arg(long, help_heading = TIERS)]
    no_lazy: bool,

    /// Fail one in every N of optimized code's checks
    #[arg(long, value_name = "N", help_heading = STRESS)]
    deopt_every_n_times: Option<NonZeroU32>,
    /// Collect garbage every N allocations
    #[arg(long, value_name = "N", help_heading = STRESS)]
    gc_interval: Option<NonZeroU32>,
    /// Check the heap after each collection, and poison what it freed
    #[arg(long, help_heading = STRESS)]
    verify_heap: bool,

    /// Print each function's bytecode when it first runs
    #[arg(long, short = 'd', help_heading = TRACES)]
    print_bytecode: bool,
    /// Print the optimizer's graph for each function that it compiles
    #[arg(long, help_heading = TRACES)]
    print_ir: bool,
    /// Print a line for each optimization
    #[arg(long, help_heading = TRACES)]
    trace_opt: bool,
    /// Print a line for each deoptimization
    #[arg(long, help_heading = TRACES)]
    trace_deopt: bool,
    /// Print a line for each collection
    #[arg(long, help_heading = TRACES)]
    trace_gc: bool,
    /// Write /tmp/perf-PID.map, from which `perf` names generated code
    #[arg(long, help_heading = TRACES)]
    perf_basic_prof: bool,
}

impl Switches {
    pub fn options(&self) -> Options {
        Options {
            max_tier: match (self.jitless, self.no_opt) {
                (true, _) => Tier::Interpreter,
                (_, true) => Tier::Baseline,
                _ => Tier::Optimized,
            },
            always_baseline: self.always_baseline,
            always_optimize: self.always_opt,
            concurrent: !self.no_concurrent_recompilation,
            lazy: !self.no_lazy,
            deopt_interval: self.deopt_every_n_times.map(NonZeroU32::get),
            gc_interval: self.gc_interval.map(NonZeroU32::get),
            verify_heap: self.verify_heap,
            print_bytecode: self.print_bytecode,
            print_ir: self.print_ir,
            trace_opt: self.trace_opt,
            trace_deopt: self.trace_deopt,
            trace_gc: self.trace_gc,
            perf_map: self.perf_basic_prof,
            ..Options::default()
        }
    }
}
