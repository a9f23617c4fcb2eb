//! Waiting for a notification at a place in shared memory, by blocking or through a promise.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use camshaft_heap::{Gc, Trace, Tracer};
use hashbrown::HashMap;

use super::{ArrayBuffer, SharedMemory};
use crate::{Completion, Promise, Value, Vm};

/// The longest that a waiting runtime sleeps without looking for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

struct Waiter {
    is_notified: AtomicBool,
    thread: Thread,
}

type Lists = HashMap<usize, VecDeque<Arc<Waiter>>>;

/// The waiters at each byte offset, oldest first.
#[derive(Default)]
pub(super) struct WaiterLists(Mutex<Lists>);

impl WaiterLists {
    fn lock(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SharedMemory {
    /// Wakes up to `count` waiters, and returns how many.
    pub fn notify(&self, offset: usize, count: usize) -> usize {
        let mut lists = self.waiters.lock();
        let Some(list) = lists.get_mut(&offset) else { return 0 };
        let count = count.min(list.len());
        for waiter in list.drain(..count) {
            waiter.is_notified.store(true, Ordering::SeqCst);
            waiter.thread.unpark();
        }
        if list.is_empty() {
            lists.remove(&offset);
        }
        count
    }
}

/// A place in a list of waiters. Keep it on the stack.
pub struct Wait {
    buffer: Gc<ArrayBuffer>,
    offset: usize,
    waiter: Arc<Waiter>,
    deadline: Option<Instant>,
}

impl Wait {
    /// Joins the waiters at an offset of a shared buffer if `should_wait`, which no notification can overtake.
    pub fn begin(
        buffer: Gc<ArrayBuffer>,
        offset: usize,
        timeout: Option<Duration>,
        should_wait: impl FnOnce() -> bool,
    ) -> Option<Wait> {
        let mut lists = buffer.memory()?.waiters.lock();
        should_wait().then(|| {
            let waiter = Arc::new(Waiter { is_notified: AtomicBool::new(false), thread: thread::current() });
            lists.entry(offset).or_default().push_back(waiter.clone());
            Wait { buffer, offset, waiter, deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)) }
        })
    }

    fn is_notified(&self) -> bool {
        self.waiter.is_notified.load(Ordering::SeqCst)
    }

    /// How long to sleep before looking again, which is zero once the wait is over.
    fn nap(&self) -> Duration {
        match self.deadline {
            _ if self.is_notified() => Duration::ZERO,
            Some(deadline) => deadline.saturating_duration_since(Instant::now()).min(POLL_INTERVAL),
            None => POLL_INTERVAL,
        }
    }

    /// Leaves the list, and says how the wait ended.
    fn end(self, vm: &mut Vm) -> Value {
        if let Some(memory) = self.buffer.memory().filter(|_| !self.is_notified()) {
            let mut lists = memory.waiters.lock();
            let list = lists.entry(self.offset).or_default();
            list.retain(|each| !Arc::ptr_eq(each, &self.waiter));
            if list.is_empty() {
                lists.remove(&self.offset);
            }
        }
        vm.intern_str(if self.is_notified() { "ok" } else { "timed-out" }).into()
    }

    pub fn block(self, vm: &mut Vm) -> Completion {
        let mut polled = Ok(());
        while polled.is_ok() && !self.nap().is_zero() {
            thread::park_timeout(self.nap());
            polled = vm.poll_interrupt();
        }
        let outcome = self.end(vm);
        polled.map(|()| outcome)
    }

    pub fn into_promise(self, vm: &mut Vm) -> Gc<Promise> {
        let promise = Promise::new(vm);
        vm.waits.0.push((self, promise));
        promise
    }

    /// Whether time, or another runtime, could end the wait.
    fn can_end(&self) -> bool {
        self.deadline.is_some()
            || self.buffer.shared.is_some_and(|shared| Arc::strong_count(&shared.value) > 1)
            || self.is_notified()
    }
}

/// A runtime's asynchronous waits, oldest first.
#[derive(Default)]
pub(crate) struct Waits(Vec<(Wait, Gc<Promise>)>);

impl Trace for Waits {
    fn trace(&self, tracer: &mut Tracer) {
        for (wait, promise) in &self.0 {
            wait.buffer.trace(tracer);
            promise.trace(tracer);
        }
    }
}

impl Vm {
    /// Fulfils the promises of the asynchronous waits that are over.
    #[inline]
    pub fn settle_waits(&mut self) -> Completion<()> {
        while let Some(index) = self.waits.0.iter().position(|(wait, _)| wait.nap().is_zero()) {
            let (wait, promise) = self.waits.0.remove(index);
            let outcome = wait.end(self);
            promise.complete(self, Ok(outcome))?;
        }
        Ok(())
    }

    /// Sleeps until an asynchronous wait may be over. Returns false if none can ever be.
    pub(crate) fn pause_for_waits(&mut self) -> Completion<bool> {
        let nap = self.waits.0.iter().filter(|(wait, _)| wait.can_end()).map(|(wait, _)| wait.nap()).min();
        let Some(nap) = nap else { return Ok(false) };
        thread::park_timeout(nap);
        self.poll_interrupt().map(|()| true)
    }
}
