//! Stopping a runtime from another thread, through the stack limit that generated code already polls.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Completion, Vm};

/// Stands for a request, since every stack pointer is below it.
const REQUESTED: usize = usize::MAX;

/// Has the address of its runtime's polled limit, until the runtime is dropped.
#[derive(Clone, Default)]
pub struct InterruptHandle(Arc<Mutex<Option<usize>>>);

impl InterruptHandle {
    /// Terminates the script that is running, or else the next one.
    pub fn interrupt(&self) {
        self.with_limit(|limit| limit.store(REQUESTED, Ordering::Relaxed));
    }

    fn with_limit(&self, act: impl FnOnce(&AtomicUsize)) {
        if let Some(address) = *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: the runtime is boxed, and clears the address under this lock before it is freed.
            act(unsafe { &*std::ptr::with_exposed_provenance(address) });
        }
    }

    fn point_at(&self, address: Option<usize>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = address;
    }
}

#[derive(Default)]
pub(crate) struct Interrupts(InterruptHandle);

impl Interrupts {
    pub(crate) fn attach(&self, limit: &AtomicUsize) {
        self.0.point_at(Some(std::ptr::from_ref(limit).expose_provenance()));
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        self.0.point_at(None);
    }
}

impl Vm {
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.interrupts.0.clone()
    }

    /// Sets the stack limit, without losing a request.
    pub(crate) fn set_stack_limit(&mut self, limit: usize) {
        let old = std::mem::replace(&mut self.context.true_stack_limit, limit);
        _ = self.context.stack_limit.compare_exchange(old, limit, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// Every loop that input can make long calls this.
    #[inline]
    pub fn poll_interrupt(&mut self) -> Completion<()> {
        if self.context.stack_limit.load(Ordering::Relaxed) != REQUESTED {
            return Ok(());
        }
        self.context.stack_limit.store(self.context.true_stack_limit, Ordering::Relaxed);
        Err(self.terminate())
    }
}
