//! The sets of switches under which every program must give the same result, and a way to run one.

use std::sync::{Arc, Mutex};

use camshaft::inspect::{Options, Tier, runtime_with};
use camshaft::{Rest, Runtime, Text};

pub fn jitless() -> Options {
    Options { max_tier: Tier::Interpreter, ..Options::default() }
}

pub fn deterministic() -> Options {
    Options { concurrent: false, ..Options::default() }
}

pub fn no_opt() -> Options {
    Options { max_tier: Tier::Baseline, ..Options::default() }
}

pub fn always_baseline() -> Options {
    Options { always_baseline: true, ..no_opt() }
}

pub fn always_opt() -> Options {
    Options { always_optimize: true, ..Options::default() }
}

pub fn forced_deopts() -> Options {
    Options { deopt_interval: Some(97), ..always_opt() }
}

pub fn no_lazy() -> Options {
    Options { lazy: false, ..Options::default() }
}

pub fn frequent_collections(interval: u32) -> Options {
    Options { gc_interval: Some(interval), verify_heap: true, ..deterministic() }
}

/// A runtime whose `print` and `console.log` append to the string.
pub fn recording_runtime(options: Options) -> (Runtime, Arc<Mutex<String>>) {
    let (mut runtime, output) = (runtime_with(options), Arc::new(Mutex::new(String::new())));
    let sink = output.clone();
    let print = move |Rest(values): Rest<Text>| {
        let line = values.into_iter().map(|Text(text)| text).collect::<Vec<_>>().join(" ");
        sink.lock().unwrap().push_str(&(line + "\n"));
    };
    runtime.set_function("print", print.clone()).unwrap();
    runtime.set_function_in("console", "log", print).unwrap();
    (runtime, output)
}

/// What a script prints, and then its error if it has one. It gets as much stack as a main thread has.
pub fn output_of(name: &str, source: &str, options: Options) -> String {
    let run = || {
        let (mut runtime, output) = recording_runtime(options);
        let result = runtime.eval_named::<()>(name, source);
        let printed = output.lock().unwrap().clone();
        result.map_or_else(|error| format!("{printed}uncaught {error}"), |()| printed.clone())
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}
