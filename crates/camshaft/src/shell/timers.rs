//! `setTimeout` and its queue. The host decides how to wait for a timer, and when to run it.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use camshaft_runtime::*;

use super::state;
use crate::Runtime;

/// Counts from 1, in the order in which timers were set.
type TimerId = u64;

traced! {
    struct Timer {
        callback: Gc<Object>,
        arguments: Gc<Store>,
    }
}

#[derive(Default)]
pub(super) struct Timers {
    last_id: TimerId,
    /// The timers up to this one have been through a collection.
    last_old_id: Cell<TimerId>,
    queue: BTreeMap<(Instant, TimerId), Timer>,
    deadlines: HashMap<TimerId, Instant>,
}

impl Timers {
    fn add(&mut self, delay: Duration, timer: Timer) -> TimerId {
        let deadline = Instant::now() + delay;
        self.last_id += 1;
        self.queue.insert((deadline, self.last_id), timer);
        self.deadlines.insert(self.last_id, deadline);
        self.last_id
    }

    fn cancel(&mut self, id: TimerId) {
        if let Some(deadline) = self.deadlines.remove(&id) {
            self.queue.remove(&(deadline, id));
        }
    }

    fn take_first(&mut self) -> Option<Timer> {
        let ((_, id), timer) = self.queue.pop_first()?;
        self.deadlines.remove(&id);
        Some(timer)
    }
}

impl Trace for Timers {
    fn trace(&self, tracer: &mut Tracer) {
        let young = self.last_old_id.replace(self.last_id) + 1..=self.last_id;
        if tracer.is_minor() {
            young
                .filter_map(|id| self.queue.get(&(*self.deadlines.get(&id)?, id)))
                .for_each(|timer| timer.trace(tracer));
        } else {
            self.queue.values().for_each(|timer| timer.trace(tracer));
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-settimeout>
pub(super) fn set_timeout(vm: &mut Vm, args: Args) -> Completion {
    let callback = args.get(0).to_callable(vm)?;
    let delay = Duration::from_millis(args.get(1).to_int32(vm)?.try_into().unwrap_or(0));
    let timer = Timer { callback, arguments: Store::from_values(vm, args.from(2)) };
    Ok(Value::number(state(vm).timers.add(delay, timer) as f64))
}

/// <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-cleartimeout>
pub(super) fn clear_timeout(vm: &mut Vm, args: Args) -> Completion {
    let id = args.get(0).to_length(vm)?;
    state(vm).timers.cancel(id);
    Ok(Value::UNDEFINED)
}

/// When the earliest timer is due.
pub fn next_timer(runtime: &mut Runtime) -> Option<Instant> {
    state(&mut runtime.vm).timers.queue.first_key_value().map(|(&(deadline, _), _)| deadline)
}

/// Runs the earliest timer, due or not, and then the promise jobs that it leads to.
pub fn run_next_timer(runtime: &mut Runtime) -> crate::Result<()> {
    runtime.enter(|vm| {
        let Some(Timer { callback, arguments }) = state(vm).timers.take_first() else { return Ok(()) };
        let mut list = List::new();
        arguments.iter(0..arguments.capacity()).flatten().for_each(|argument| list.push(vm, argument));
        callback.call(vm, Value::UNDEFINED, &list)?;
        vm.run_jobs()
    })
}
