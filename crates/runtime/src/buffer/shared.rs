//! The memory of a `SharedArrayBuffer`, which lies outside every heap and never moves.

use std::alloc::{Layout, alloc_zeroed};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::ArrayBuffer;
use super::waiting::WaiterLists;

pub struct SharedMemory {
    /// Enough for the greatest length.
    words: Box<[AtomicU64]>,
    length: AtomicUsize,
    pub(super) max_length: Option<usize>,
    pub(super) waiters: WaiterLists,
}

impl SharedMemory {
    /// Gives `None` if there is not that much memory.
    pub(super) fn new(length: usize, max_length: Option<usize>) -> Option<SharedMemory> {
        let capacity = Some(max_length.unwrap_or(0).max(length)).filter(|&size| size <= ArrayBuffer::MAX_LENGTH)?;
        let count = capacity / 8 + 1;
        let layout = Layout::array::<AtomicU64>(count).ok()?;
        // SAFETY: the layout is that of the box and is not empty, and zeroes are valid words.
        let words = unsafe {
            let start = std::ptr::NonNull::new(alloc_zeroed(layout))?;
            Box::from_raw(std::ptr::slice_from_raw_parts_mut(start.as_ptr().cast(), count))
        };
        Some(SharedMemory { words, length: AtomicUsize::new(length), max_length, waiters: WaiterLists::default() })
    }

    pub(super) fn bytes(&self) -> &[Cell<u8>] {
        // SAFETY: the length never passes the capacity. Another thread may write these bytes meanwhile, as JavaScript's
        // memory model allows, so nothing may rely on reading the same value twice.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), self.length.load(Ordering::SeqCst)) }
    }

    /// Returns false if the memory is already longer, or cannot be that long.
    pub fn grow(&self, length: usize) -> bool {
        Some(length) <= self.max_length && self.length.fetch_max(length, Ordering::SeqCst) <= length
    }
}
