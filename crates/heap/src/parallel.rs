//! Marking on several threads. Each marker works from a stack of its own, and while any is idle it sets a part of that
//! aside to be stolen.
//!
//! A collection never waits for a helper to arrive, only for those that have taken some of its work.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::helpers::{self, lock};
use crate::{CellPointer, Tracer};

/// How many cells a collection visits before it is worth waking another thread.
const VISITS_ALONE: usize = 8192;
/// How many a marker visits between looks at whether another is idle.
const VISITS_PER_TURN: usize = 512;
/// Work usually comes within a turn, which is less than it takes to sleep and be woken.
const SPINS: usize = 2000;

/// What the markers of one drain share.
struct Team {
    state: Mutex<State>,
    changed: Condvar,
    /// A hint that some marker is idle, and that there is nothing for it to steal.
    is_hungry: AtomicBool,
}

struct State {
    spare: Vec<Vec<CellPointer>>,
    /// The markers that hold work. Once there are none and nothing is spare, the drain is over for good.
    busy: usize,
    /// What the helpers have found besides cells to mark. Each one's tracer starts as an empty copy.
    findings: Tracer,
}

// SAFETY: the cells are read only by markers that are busy, and the heap's owner stays in the drain until none is. The
// marks are atomic, and whoever sets one is the only thread that writes to that cell.
unsafe impl Send for State {}

impl Team {
    /// Marks until there is nothing left anywhere. The caller has been counted as busy.
    fn work(&self, tracer: &mut Tracer) {
        // Nothing could be done with a heap that is half marked, and other threads are reading it.
        catch_unwind(AssertUnwindSafe(|| {
            loop {
                while !tracer.drain_some(VISITS_PER_TURN, |_, _| {}) {
                    if self.is_hungry.load(Relaxed) && tracer.work_list.len() > 1 {
                        self.share(&mut tracer.work_list);
                    }
                }
                let mut state = lock(&self.state);
                state.findings.absorb(tracer);
                state.busy -= 1;
                let Some(work) = self.steal(state) else { return };
                tracer.work_list.extend(work);
            }
        }))
        .unwrap_or_else(|_| process::abort())
    }

    fn share(&self, stack: &mut Vec<CellPointer>) {
        // The oldest entries of a short stack lead to the most. A long one is wide rather than deep.
        let part = match stack.len() {
            length @ ..1024 => stack.drain(..length / 2).collect(),
            length => stack.split_off(length - (length / 2).min(1 << 14)),
        };
        self.is_hungry.store(false, Relaxed);
        lock(&self.state).spare.push(part);
        self.changed.notify_all();
    }

    /// Waits for work and counts the caller as busy, unless the drain ends first.
    fn steal<'a>(&'a self, mut state: MutexGuard<'a, State>) -> Option<Vec<CellPointer>> {
        let mut has_spun = false;
        loop {
            if let Some(work) = state.spare.pop() {
                state.busy += 1;
                return Some(work);
            }
            self.is_hungry.store(state.busy > 0, Relaxed);
            if state.busy == 0 {
                self.changed.notify_all();
                return None;
            } else if std::mem::replace(&mut has_spun, true) {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            } else {
                drop(state);
                (0..SPINS).take_while(|_| self.is_hungry.load(Relaxed)).for_each(|_| std::hint::spin_loop());
                state = lock(&self.state);
            }
        }
    }

    fn help(&self) {
        let state = lock(&self.state);
        let mut tracer = state.findings.empty_copy();
        if let Some(work) = self.steal(state) {
            tracer.work_list = work;
            self.work(&mut tracer);
        }
    }
}

impl Tracer {
    /// Marks all that can be reached from what has been marked.
    pub fn drain(&mut self) {
        if self.drain_some(VISITS_ALONE, |_, _| {}) {
            return;
        } else if self.is_single_threaded || helpers::count() == 0 {
            return self.drain_watching(|_, _| {});
        }
        self.is_shared = true;
        let state = Mutex::new(State { spare: Vec::new(), busy: 1, findings: self.empty_copy() });
        let team = Arc::new(Team { state, changed: Condvar::new(), is_hungry: AtomicBool::new(false) });
        for team in std::iter::repeat_n(team.clone(), helpers::count()) {
            helpers::ask(move || team.help());
        }
        team.work(self);
        self.absorb(&mut lock(&team.state).findings);
        self.is_shared = false;
    }

    fn empty_copy(&self) -> Tracer {
        Tracer { work_list: Vec::new(), deferred: Vec::new(), outside_bytes: 0, ..*self }
    }

    fn absorb(&mut self, other: &mut Tracer) {
        self.outside_bytes += std::mem::take(&mut other.outside_bytes);
        self.deferred.append(&mut other.deferred);
    }
}
