//! The threads that help all the heaps of the process. They start on first need.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

/// Marking is limited by memory well before this.
const MAX_HELPERS: usize = 7;

static REQUESTS: Mutex<VecDeque<Box<dyn FnOnce() + Send>>> = Mutex::new(VecDeque::new());
static REQUESTED: Condvar = Condvar::new();

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A system that refuses threads just has fewer.
pub(crate) fn count() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        let wanted = (thread::available_parallelism().map_or(1, NonZero::get) - 1).min(MAX_HELPERS);
        (0..wanted).filter(|_| thread::Builder::new().name("heap helper".into()).spawn(serve).is_ok()).count()
    });
    *COUNT
}

/// Offers work that may be done late, or never.
pub(crate) fn ask(work: impl FnOnce() + Send + 'static) {
    if count() > 0 {
        lock(&REQUESTS).push_back(Box::new(work));
        REQUESTED.notify_one();
    }
}

fn serve() {
    loop {
        let waiting = REQUESTED.wait_while(lock(&REQUESTS), |requests| requests.is_empty());
        let work = waiting.unwrap_or_else(PoisonError::into_inner).pop_front();
        work.into_iter().for_each(|work| work());
    }
}
