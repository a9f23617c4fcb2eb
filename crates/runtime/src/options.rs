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
    /// Tiers up much sooner, so that short programs reach every tier, and lets a panic in the optimizer through.
    pub jit_fuzzing: bool,
    /// Fails one guard of optimized code in every so many.
    pub deopt_interval: Option<u32>,
    /// Collects every so many allocations.
    pub gc_interval: Option<u32>,
    pub verify_heap: bool,
    /// Gives the collector no helper threads.
    pub single_threaded_gc: bool,
    /// Compiles a function only when it is first called.
    pub lazy: bool,
    /// The most stack that JavaScript may use, if the thread has that much.
    pub stack_size: usize,
    /// Lets scripts call the engine with `%Name(...)`, and collects feedback from each function's first call.
    pub natives_syntax: bool,
    pub listings: Listings,
    pub traces: Traces,
    /// Takes each line, or run of lines, of the listings, the traces and `%DebugPrint`. By default they go nowhere.
    pub show: fn(std::fmt::Arguments),
    /// Keeps the [`Event`](crate::Event)s of tiering until they are taken.
    pub record_events: bool,
    /// Writes the map from which `perf` names generated code.
    pub perf_map: bool,
}

/// What is printed about a function when it is compiled.
#[derive(Clone, Default, Debug)]
pub struct Listings {
    pub ast: Filter,
    pub scopes: Filter,
    pub bytecode: Filter,
    pub baseline_code: Filter,
    pub ir: Filter,
    pub optimized_code: Filter,
}

/// What is printed as it happens.
#[derive(Clone, Copy, Default, Debug)]
pub struct Traces {
    pub baseline: bool,
    pub optimization: bool,
    pub osr: bool,
    pub deoptimization: bool,
    /// The frames that each deoptimization reads and rebuilds.
    pub deoptimized_frames: bool,
    pub inline_caches: bool,
    pub elements_transitions: bool,
    pub collections: bool,
}

/// Selects functions by name. The default selects none.
#[derive(Clone, Default, Debug)]
pub struct Filter(Option<String>);

impl Filter {
    /// A pattern is a name, or the start of one and `*`. A `-` in front selects the others.
    pub fn new(pattern: &str) -> Filter {
        Filter(Some(pattern.into()))
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// `name` is called only if there is a pattern.
    pub(crate) fn selects(&self, name: impl FnOnce() -> String) -> bool {
        self.0.as_deref().is_some_and(|pattern| {
            let (name, others) = (name(), pattern.strip_prefix('-'));
            let pattern = others.unwrap_or(pattern);
            pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)) != others.is_some()
        })
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            max_tier: Tier::Optimized,
            always_baseline: false,
            always_optimize: false,
            concurrent: true,
            jit_fuzzing: false,
            deopt_interval: None,
            gc_interval: None,
            verify_heap: false,
            single_threaded_gc: false,
            lazy: true,
            stack_size: 4 << 20,
            natives_syntax: false,
            listings: Listings::default(),
            traces: Traces::default(),
            show: |_| {},
            record_events: false,
            perf_map: false,
        }
    }
}

/// `println!`, to where a runtime's options say.
macro_rules! show {
    ($vm:expr, $($text:tt)*) => {
        ($vm.options.show)(format_args!($($text)*))
    };
}
pub(crate) use show;
