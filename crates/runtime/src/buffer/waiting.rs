//! Waiting for a notification at a place in shared memory, by blocking or through a promise.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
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
    /// Where to announce the notification of an asynchronous wait, and under which number.
    inbox: OnceLock<(Arc<Inbox>, u64)>,
}

impl Waiter {
    fn announce(&self) {
        self.inbox.get().inspect(|(inbox, number)| inbox.lock().push_back(*number));
    }
}

/// The numbers of a runtime's asynchronous waits that have been notified.
#[derive(Default)]
struct Inbox(Mutex<VecDeque<u64>>);

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, VecDeque<u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
            waiter.announce();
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
            let waiter = Arc::new(Waiter {
                is_notified: AtomicBool::new(false),
                thread: thread::current(),
                inbox: OnceLock::new(),
            });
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
            list.iter().position(|each| Arc::ptr_eq(each, &self.waiter)).and_then(|index| list.remove(index));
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
        let (number, waits) = (vm.waits.begun, &mut vm.waits);
        waits.begun += 1;
        // With the lists locked, a notification comes wholly before this or wholly after.
        let lists = self.buffer.memory().map(|memory| memory.waiters.lock());
        _ = self.waiter.inbox.set((waits.inbox.clone(), number));
        if self.is_notified() {
            self.waiter.announce();
        }
        drop(lists);
        waits.deadlines.extend(self.deadline.map(|deadline| (deadline, number)));
        waits.pending.insert(number, (self, promise));
        promise
    }

    /// Whether another runtime could end the wait, or has.
    fn can_be_notified(&self) -> bool {
        self.buffer.shared.is_some_and(|shared| Arc::strong_count(&shared.value) > 1) || self.is_notified()
    }
}

/// A runtime's asynchronous waits, numbered in the order in which they began.
#[derive(Default)]
pub(crate) struct Waits {
    begun: u64,
    pending: HashMap<u64, (Wait, Gc<Promise>)>,
    deadlines: BTreeSet<(Instant, u64)>,
    inbox: Arc<Inbox>,
}

impl Waits {
    fn take_finished(&mut self) -> Option<(Wait, Gc<Promise>)> {
        while !self.pending.is_empty() {
            let expired = || {
                self.deadlines.first().filter(|&&(deadline, _)| deadline <= Instant::now()).map(|&(_, number)| number)
            };
            let number = self.inbox.lock().pop_front().or_else(expired)?;
            // A wait may be notified just as it times out.
            if let Some((wait, promise)) = self.pending.remove(&number) {
                wait.deadline.inspect(|&deadline| _ = self.deadlines.remove(&(deadline, number)));
                return Some((wait, promise));
            }
        }
        None
    }
}

impl Trace for Waits {
    fn trace(&self, tracer: &mut Tracer) {
        for (wait, promise) in self.pending.values() {
            wait.buffer.trace(tracer);
            promise.trace(tracer);
        }
    }
}

impl Vm {
    /// Fulfils the promises of the asynchronous waits that are over.
    #[inline]
    pub fn settle_waits(&mut self) -> Completion<()> {
        while let Some((wait, promise)) = self.waits.take_finished() {
            let outcome = wait.end(self);
            promise.complete(self, Ok(outcome))?;
        }
        Ok(())
    }

    /// Sleeps until an asynchronous wait may be over. Returns false if none can ever be.
    pub(crate) fn pause_for_waits(&mut self) -> Completion<bool> {
        let Waits { pending, deadlines, .. } = &self.waits;
        let soonest = deadlines.first().map(|(_, number)| &pending[number].0);
        let wait = soonest.or_else(|| pending.values().map(|(wait, _)| wait).find(|wait| wait.can_be_notified()));
        let Some(wait) = wait else { return Ok(false) };
        thread::park_timeout(wait.nap());
        self.poll_interrupt().map(|()| true)
    }
}
