//! Running one program under each set of switches.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use camshaft::Text;
use camshaft::inspect::{self, Event, Options, Tier};
use camshaft_cli::Switches;
use clap::{Args, Command, FromArgMatches};

use crate::watchdog::Watchdog;

/// An answer that starts with this goes on with the other two, where they apply.
pub const AGREE: &str = "all agree";
pub const OPTIMIZED: &str = ", optimized";
pub const DEOPTIMIZED: &str = ", deoptimized";

const BASELINE: &str = "--no-opt --always-baseline";
/// The run whose events are counted, since it forces nothing.
const TIERING: &str = "--jit-fuzzing --no-concurrent-recompilation";
const STRESS: [&str; 4] = [
    "--jit-fuzzing --always-opt",
    "--jit-fuzzing --no-concurrent-recompilation --deopt-every-n-times=197",
    "--jit-fuzzing --no-concurrent-recompilation --gc-interval=499 --verify-heap",
    "--jit-fuzzing --no-lazy",
];

fn options(flags: &str) -> Options {
    let matches = Switches::augment_args(Command::new("").no_binary_name(true)).get_matches_from(flags.split(' '));
    Options {
        record_events: true,
        ..Switches::from_arg_matches(&matches).expect("the flags are the shell's").options()
    }
}

pub struct Trials {
    watchdog: Watchdog,
    every_switch: bool,
}

impl Trials {
    pub fn new(every_switch: bool) -> Trials {
        Trials { watchdog: Watchdog::new(Duration::from_secs(20)), every_switch }
    }

    /// What a program prints, unless it ends in an error.
    fn run(&self, flags: &str, source: &str) -> (Option<String>, Vec<Event>) {
        let (mut runtime, output) = (inspect::runtime_with(options(flags)), Arc::new(Mutex::new(String::new())));
        let sink = output.clone();
        let outcome = self.watchdog.watch(&mut runtime, |runtime| {
            runtime.set_function("print", move |Text(text)| {
                sink.lock().expect("it is not poisoned").push_str(&(text + " "))
            })?;
            runtime.eval::<()>(source)
        });
        (outcome.ok().map(|()| output.lock().expect("it is not poisoned").clone()), inspect::take_events(&mut runtime))
    }

    pub fn interpret(&self, source: &str) -> Option<String> {
        self.run("--jitless", source).0
    }

    /// The seed chooses the stress switch.
    pub fn compare(&self, seed: u64, source: &str) -> String {
        let Some(expected) = self.interpret(source) else { return "it throws in the interpreter".into() };
        let stress =
            if self.every_switch { &STRESS[..] } else { std::slice::from_ref(&STRESS[seed as usize % STRESS.len()]) };
        let mut answer = String::from(AGREE);
        for &flags in [BASELINE, TIERING].iter().chain(stress) {
            let (output, events) = self.run(flags, source);
            if output.as_ref() != Some(&expected) {
                return format!("it differs under {flags}");
            } else if flags == TIERING {
                let is_generated = |name: &String| name.starts_with(super::generator::FUNCTION_PREFIX);
                let optimized = |event: &Event| matches!(event, Event::Compiled(name, Tier::Optimized) | Event::CompiledLoop(name) if is_generated(name));
                let deoptimized = |event: &Event| matches!(event, Event::Deoptimized(name, _) if is_generated(name));
                answer.extend(events.iter().any(optimized).then_some(OPTIMIZED));
                answer.extend(events.iter().any(deoptimized).then_some(DEOPTIMIZED));
            }
        }
        answer
    }
}
