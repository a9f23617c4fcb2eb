//! The queue of jobs that run once the script has ended, and the rejections that nothing has handled.

use std::any::Any;
use std::collections::VecDeque;

use camshaft_heap::{Gc, Trace, Tracer};

use crate::promise::Reaction;
use crate::{Completion, Object, Promise, Settlement, Value, Vm};

#[derive(Clone, Copy)]
pub(crate) enum Job {
    React(Reaction, Settlement),
    /// Makes a promise follow a thenable, by calling the `then` that it was found to have.
    Follow {
        promise: Gc<Promise>,
        thenable: Value,
        then: Gc<Object>,
    },
}

/// How many jobs an empty queue keeps room for.
const KEPT_CAPACITY: usize = 1 << 14;

/// What the host keeps from one job to the next, such as its timers. It is a root, and moves between threads with its
/// runtime.
pub trait HostState: Any + Trace {}

#[derive(Default)]
pub(crate) struct Jobs {
    queue: VecDeque<Job>,
    /// How many jobs at the front have been through a collection. They hold only old cells.
    old_count: usize,
    /// Promises that had no handler when they were rejected, oldest first.
    rejected: Vec<Gc<Promise>>,
    host: Option<Box<dyn HostState>>,
}

impl Jobs {
    #[inline(always)]
    pub(crate) fn enqueue(&mut self, job: Job) {
        self.queue.push_back(job);
    }

    #[inline]
    pub(crate) fn enqueue_reversed(&mut self, jobs: impl Iterator<Item = Job>) {
        let start = self.queue.len();
        jobs.for_each(|job| self.enqueue(job));
        let end = self.queue.len();
        (0..(end - start) / 2).for_each(|step| self.queue.swap(start + step, end - 1 - step));
    }

    pub(crate) fn note_collection(&mut self) {
        self.old_count = self.queue.len();
    }

    pub(crate) fn note_rejection(&mut self, promise: Gc<Promise>) {
        // Most get their handler a moment later. Leaving room for as many as remain keeps the cost of each constant.
        if self.rejected.len() == self.rejected.capacity() {
            self.rejected.retain(|promise| !promise.is_handled());
            self.rejected.reserve(self.rejected.len());
        }
        self.rejected.push(promise);
    }
}

impl Trace for Jobs {
    fn trace(&self, tracer: &mut Tracer) {
        self.rejected.trace(tracer);
        self.host.iter().for_each(|host| host.trace(tracer));
        let skipped = if tracer.is_minor() { self.old_count } else { 0 };
        for job in self.queue.range(skipped..) {
            match *job {
                Job::React(reaction, Ok(value) | Err(value)) => {
                    reaction.trace(tracer);
                    value.trace(tracer);
                }
                Job::Follow { promise, thenable, then } => [promise.into(), thenable, then.into()].trace(tracer),
            }
        }
    }
}

impl Vm {
    /// The host's state, which is made on first use.
    pub fn host_state<T: HostState + Default>(&mut self) -> &mut T {
        let state = self.jobs.host.get_or_insert_with(|| Box::new(T::default()));
        (&mut **state as &mut dyn Any).downcast_mut().expect("the host has one type of state")
    }

    /// Runs jobs until there are none. A termination drops those that remain.
    pub fn run_jobs(&mut self) -> Completion<()> {
        while let Some(job) = self.next_job()? {
            self.poll_interrupt()
                .and_then(|()| match job {
                    Job::React(reaction, settlement) => reaction.run(self, settlement),
                    Job::Follow { promise, thenable, then } => promise.follow(self, thenable, then),
                })
                .map_err(|throw| match self.catch(throw) {
                    Ok(exception) => self.throw(exception),
                    Err(termination) => {
                        self.jobs.queue.clear();
                        self.jobs.old_count = 0;
                        termination
                    }
                })?;
        }
        self.jobs.queue.shrink_to(KEPT_CAPACITY);
        self.jobs.rejected.retain(|promise| !promise.is_handled());
        self.jobs.rejected.truncate(1);
        Ok(())
    }

    /// When the queue is empty, the finalizers that are due and then the asynchronous waits may fill it again.
    #[inline]
    fn next_job(&mut self) -> Completion<Option<Job>> {
        loop {
            self.settle_waits()?;
            if let Some(job) = self.jobs.queue.pop_front() {
                self.jobs.old_count = self.jobs.old_count.saturating_sub(1);
                return Ok(Some(job));
            }
            self.clear_kept_objects();
            if !self.run_finalizer()? && !self.pause_for_waits()? {
                return Ok(None);
            }
        }
    }

    /// Throws the reason of the oldest rejection that has had no handler, and forgets the others.
    pub fn check_rejections(&mut self) -> Completion<()> {
        let oldest = self.jobs.rejected.drain(..).find(|promise| !promise.is_handled());
        oldest.and_then(|promise| promise.settlement()?.err()).map_or(Ok(()), |reason| Err(self.throw(reason)))
    }
}
