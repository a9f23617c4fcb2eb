//! The engine's switches as command-line flags, for the shell and for the tools that run the engine as it does.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::{fmt, process};

use camshaft::inspect::{Filter, Listings, Options, Tier, Traces};

const TIERS: &str = "Tiers";
const STRESS: &str = "Stress testing";
const LISTINGS: &str = "Listings";
const TRACES: &str = "Traces";
const ASKING: &str = "Asking the engine";

#[derive(clap::Args, Default)]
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

    /// Tier up 16 times sooner, and make a fault in the optimizer fatal
    #[arg(long, help_heading = STRESS)]
    jit_fuzzing: bool,
    /// Fail one in every N of optimized code's checks
    #[arg(long, value_name = "N", help_heading = STRESS)]
    deopt_every_n_times: Option<NonZeroU32>,
    /// Collect garbage every N allocations
    #[arg(long, value_name = "N", help_heading = STRESS)]
    gc_interval: Option<NonZeroU32>,
    /// Give the collector no helper threads
    #[arg(long, help_heading = STRESS)]
    single_threaded_gc: bool,
    /// Check the heap after each collection, and poison what it freed
    #[arg(long, help_heading = STRESS)]
    verify_heap: bool,

    /// Let scripts call %DebugPrint, %OptimizeFunctionOnNextCall and the other natives
    #[arg(long, help_heading = ASKING)]
    allow_natives_syntax: bool,

    /// Print each function's syntax tree, with its variables resolved
    #[arg(long, help_heading = LISTINGS)]
    print_ast: bool,
    /// Print each function's scopes, and where their variables live
    #[arg(long, help_heading = LISTINGS)]
    print_scopes: bool,
    /// Print each function's bytecode when it is compiled
    #[arg(long, short = 'd', help_heading = LISTINGS)]
    print_bytecode: bool,
    /// Print the bytecode of these functions only: a name, PREFIX*, or -NAME for all others
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, help_heading = LISTINGS)]
    print_bytecode_filter: Option<String>,
    /// Print the baseline JIT's machine code, under the bytecode that it comes from
    #[arg(long, help_heading = LISTINGS)]
    print_baseline_code: bool,
    /// Print the optimizer's graph for each function that it compiles
    #[arg(long, help_heading = LISTINGS)]
    print_ir: bool,
    /// Print the optimizer's machine code, with what each part is for
    #[arg(long, help_heading = LISTINGS)]
    print_opt_code: bool,
    /// Print the optimized code of these functions only
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, help_heading = LISTINGS)]
    print_opt_code_filter: Option<String>,

    /// Print a line for each function that the baseline JIT compiles
    #[arg(long, help_heading = TRACES)]
    trace_baseline: bool,
    /// Print why each function is optimized, and how long that takes
    #[arg(long, help_heading = TRACES)]
    trace_opt: bool,
    /// Print a line when a running loop is compiled, and when it enters that code
    #[arg(long, help_heading = TRACES)]
    trace_osr: bool,
    /// Print a line for each deoptimization, with its reason
    #[arg(long, help_heading = TRACES)]
    trace_deopt: bool,
    /// Also print the frames that each deoptimization reads and rebuilds
    #[arg(long, help_heading = TRACES)]
    trace_deopt_verbose: bool,
    /// Print a line each time that an inline cache learns something
    #[arg(long, help_heading = TRACES)]
    trace_ic: bool,
    /// Print a line each time that an array changes its elements kind
    #[arg(long, help_heading = TRACES)]
    trace_elements_transitions: bool,
    /// Print a line for each collection
    #[arg(long, help_heading = TRACES)]
    trace_gc: bool,
    /// Write /tmp/perf-PID.map, from which `perf` names generated code
    #[arg(long, help_heading = TRACES)]
    perf_basic_prof: bool,
}

fn show(text: fmt::Arguments) {
    if let Err(error) = writeln!(io::stdout(), "{text}") {
        _ = writeln!(io::stderr(), "camshaft: cannot write to standard output: {error}");
        process::exit(1);
    }
}

/// A pattern turns its listing on by itself.
fn filter(is_on: bool, pattern: Option<&str>) -> Filter {
    pattern.or(is_on.then_some("*")).map(Filter::new).unwrap_or_default()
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
            jit_fuzzing: self.jit_fuzzing,
            deopt_interval: self.deopt_every_n_times.map(NonZeroU32::get),
            gc_interval: self.gc_interval.map(NonZeroU32::get),
            verify_heap: self.verify_heap,
            single_threaded_gc: self.single_threaded_gc,
            natives_syntax: self.allow_natives_syntax,
            listings: Listings {
                ast: filter(self.print_ast, None),
                scopes: filter(self.print_scopes, None),
                bytecode: filter(self.print_bytecode, self.print_bytecode_filter.as_deref()),
                baseline_code: filter(self.print_baseline_code, None),
                ir: filter(self.print_ir, None),
                optimized_code: filter(self.print_opt_code, self.print_opt_code_filter.as_deref()),
            },
            traces: Traces {
                baseline: self.trace_baseline,
                optimization: self.trace_opt,
                osr: self.trace_osr,
                deoptimization: self.trace_deopt || self.trace_deopt_verbose,
                deoptimized_frames: self.trace_deopt_verbose,
                inline_caches: self.trace_ic,
                elements_transitions: self.trace_elements_transitions,
                collections: self.trace_gc,
            },
            show,
            perf_map: self.perf_basic_prof,
            ..Options::default()
        }
    }
}
