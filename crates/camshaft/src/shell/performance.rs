//! `performance`: a monotonic clock, and marks and measures on it.

use std::collections::HashMap;
use std::time::Instant;

use camshaft_runtime::*;

use super::state;
use crate::{FromJs, IntoJs};

pub(super) static METHODS: &[Definition] = &[
    Definition::method("now", 0, |vm, _| Ok(state(vm).timeline.now().into())),
    Definition::method("mark", 1, mark),
    Definition::method("measure", 1, measure),
];

/// Times are in milliseconds since the origin.
pub(super) struct Timeline {
    origin: Instant,
    /// The latest mark of each name.
    marks: HashMap<String, f64>,
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline { origin: Instant::now(), marks: HashMap::new() }
    }
}

impl Timeline {
    fn now(&self) -> f64 {
        self.origin.elapsed().as_secs_f64() * 1000.0
    }
}

fn entry(vm: &mut Vm, kind: &str, name: Gc<JsString>, start: f64, duration: f64) -> Completion {
    let (entry, kind) = (Object::new(vm), kind.into_js(vm)?);
    for (key, value) in
        [("entryType", kind), ("name", name.into()), ("startTime", start.into()), ("duration", duration.into())]
    {
        let key = vm.key(key);
        entry.create_data_property(vm, key, value)?;
    }
    Ok(entry.into())
}

/// <https://w3c.github.io/user-timing/#mark-method>
fn mark(vm: &mut Vm, args: Args) -> Completion {
    let name = args.get(0).to_string(vm)?;
    let (key, now) = (name.to_rust_string(vm), state(vm).timeline.now());
    state(vm).timeline.marks.insert(key, now);
    entry(vm, "mark", name, now, 0.0)
}

/// <https://w3c.github.io/user-timing/#measure-method>
fn measure(vm: &mut Vm, args: Args) -> Completion {
    let name = args.get(0).to_string(vm)?;
    let start = time_of(vm, args.get(1))?.unwrap_or(0.0);
    let end = time_of(vm, args.get(2))?.unwrap_or_else(|| state(vm).timeline.now());
    entry(vm, "measure", name, start, end - start)
}

/// Scripts for d8 pass the mark itself, and those for browsers its name.
fn time_of(vm: &mut Vm, mark: Value) -> Completion<Option<f64>> {
    if let Some(mark) = mark.as_object() {
        let key = vm.key("startTime");
        let time = mark.get(vm, key)?.as_number();
        return time.map(Some).ok_or_else(|| vm.type_error("Expected a mark, but got an object with no startTime"));
    }
    let Some(name) = Option::<String>::from_js(vm, mark)? else { return Ok(None) };
    let time = state(vm).timeline.marks.get(&name).copied();
    time.map(Some).ok_or_else(|| vm.syntax_error(format!("There is no mark named '{name}'")))
}
