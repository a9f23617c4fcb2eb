//! What a shell needs of the engine: the globals of V8's `d8` apart from those that only write text, timers, and a
//! REPL's evaluation, completion and display. It needs the `shell` feature, and is **unstable**.
//!
//! The globals are static tables whose values are made on first touch, so a script pays only for those that it uses.

mod completion;
mod input;
mod performance;
mod realms;
mod repl;
mod show;
mod task;
mod timers;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use camshaft_runtime::*;

pub use completion::{names_in, native_names};
pub use repl::{Outcome, cancel_interrupt, finish_input, is_incomplete_input, start_input};
pub use show::{Colours, Shown};
pub use task::{Task, finish_module, start_module};
pub use timers::{next_timer, run_next_timer};

use crate::{IntoJs, Runtime};

/// Where `read`, `readbuffer`, `load` and `readline` get their data. A failure is thrown as an `Error`.
pub trait Input: Send + Sync + 'static {
    fn read_text(&self, path: &str) -> io::Result<String>;

    fn read_bytes(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The next line without its ending, or `None` after the last. After [`io::ErrorKind::TimedOut`] the engine looks
    /// for an interrupt, and asks again.
    fn read_line(&self) -> io::Result<Option<String>>;
}

/// What the shell's globals are made from.
pub struct Settings {
    pub input: Box<dyn Input>,
    /// The strings in the global array `arguments`.
    pub arguments: Vec<String>,
    /// Whether there is a global `gc`.
    pub expose_gc: bool,
    /// The host's own globals, which each new realm takes from the one that creates it.
    pub inherited_globals: &'static [&'static str],
}

/// All that the shell keeps in a runtime.
#[derive(Default)]
struct State {
    settings: Option<Arc<Settings>>,
    exit_code: Option<i32>,
    timers: timers::Timers,
    timeline: performance::Timeline,
    realms: realms::Realms,
    /// The promise of each [`Task`], by its number.
    tasks: HashMap<u64, Gc<Promise>>,
    /// What the REPL last stored in `_`.
    last_value: Option<Value>,
}

impl HostState for State {}

impl Trace for State {
    fn trace(&self, tracer: &mut Tracer) {
        let State { timers, realms, tasks, last_value, settings: _, exit_code: _, timeline: _ } = self;
        timers.trace(tracer);
        realms.trace(tracer);
        last_value.trace(tracer);
        tasks.values().for_each(|promise| promise.trace(tracer));
    }
}

fn state(vm: &mut Vm) -> &mut State {
    vm.host_state()
}

fn settings(vm: &mut Vm) -> Arc<Settings> {
    state(vm).settings.clone().expect("the settings are stored before the globals are defined")
}

static GLOBALS: &[Definition] = &[
    Definition::computed("arguments", arguments).with_attributes(Attributes::DEFAULT),
    Definition::method("read", 1, input::read),
    Definition::method("readbuffer", 1, input::read_buffer),
    Definition::method("readline", 0, input::read_line),
    Definition::method("load", 1, input::load),
    Definition::method("quit", 1, quit),
    Definition::method("version", 0, |vm, _| env!("CARGO_PKG_VERSION").into_js(vm)),
    Definition::method("setTimeout", 1, timers::set_timeout),
    Definition::method("clearTimeout", 1, timers::clear_timeout),
    Definition::computed("performance", |vm| namespace(vm, performance::METHODS)),
    Definition::computed("Realm", |vm| namespace(vm, realms::PROPERTIES)),
];

static GC: &[Definition] = &[Definition::method("gc", 0, gc)];

/// Defines the shell's globals. Call it once, before any script runs.
pub fn install_shell(runtime: &mut Runtime, settings: Settings) {
    runtime.vm.enter(|vm| {
        let earlier = state(vm).settings.replace(Arc::new(settings));
        assert!(earlier.is_none(), "the shell's globals are already defined");
        define_globals(vm);
    });
}

/// What a script passed to `quit`, if one has called it. That ends the script as an interrupt does.
pub fn exit_code(runtime: &mut Runtime) -> Option<i32> {
    state(&mut runtime.vm).exit_code
}

fn define_globals(vm: &mut Vm) {
    let global = vm.builtin(Builtin::Global);
    global.define_lazily(vm, GLOBALS);
    if settings(vm).expose_gc {
        global.define_lazily(vm, GC);
    }
    realms::register_running_realm(vm);
}

/// An object whose values are all made at once, so that they belong to its realm.
fn namespace(vm: &mut Vm, definitions: &'static [Definition]) -> Value {
    let object = Object::new(vm);
    object.define_lazily(vm, definitions);
    make_lazy_values(vm, object);
    object.into()
}

fn make_lazy_values(vm: &mut Vm, object: Gc<Object>) {
    object.named_keys(vm).iter().for_each(|key| _ = vm.peek(object, key));
}

fn arguments(vm: &mut Vm) -> Value {
    let array = Array::new(vm);
    for argument in &settings(vm).arguments {
        let string = JsString::from_str(vm, argument);
        array.push(vm, string);
    }
    array.into()
}

fn quit(vm: &mut Vm, args: Args) -> Completion {
    state(vm).exit_code = Some(args.get(0).to_int32(vm)?);
    Err(vm.terminate())
}

/// Collects the whole heap, or only the young cells for `gc(true)` and `gc({ type: "minor" })`.
fn gc(vm: &mut Vm, args: Args) -> Completion {
    let is_minor = match args.get(0).as_object() {
        Some(options) => {
            let key = vm.key("type");
            options.get(vm, key)?.as_string().is_some_and(|kind| kind.to_rust_string(vm) == "minor")
        }
        None => args.get(0).to_boolean(),
    };
    vm.collect(if is_minor { Generation::Minor } else { Generation::Full });
    Ok(Value::UNDEFINED)
}
