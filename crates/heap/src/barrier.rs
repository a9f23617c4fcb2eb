//! The write barrier, and the set of old cells and slots that it remembers.
//!
//! Writing to an old cell makes it young again and remembers it, so each cell costs once in a cycle. Rescanning a large
//! store for one write would cost too much, so there the slot is remembered instead.

use camshaft_abi::cell::GcState;
use camshaft_abi::context::Bump;

use crate::{Gc, Heap};

const BUFFER_WORDS: usize = 512;
/// Set in an entry that is the address of a slot.
pub(crate) const SLOT_BIT: usize = 1;

pub(crate) struct RememberedSet {
    /// Generated code fills this through the context.
    buffer: Vec<usize>,
    pub(crate) entries: Vec<usize>,
    /// One slot can be remembered any number of times, so the entries are deduplicated when they reach this count.
    deduplicate_at: usize,
}

impl RememberedSet {
    const FIRST_DEDUPLICATION: usize = 1 << 20;

    pub(crate) fn new() -> RememberedSet {
        let buffer = Vec::with_capacity(BUFFER_WORDS);
        RememberedSet { buffer, entries: Vec::new(), deduplicate_at: Self::FIRST_DEDUPLICATION }
    }

    pub(crate) fn empty_buffer(&mut self) -> Bump {
        let cursor = self.buffer.as_mut_ptr().expose_provenance();
        Bump { cursor, end: cursor + 8 * BUFFER_WORDS }
    }

    fn bound_duplicates(&mut self) {
        if self.entries.len() >= self.deduplicate_at {
            self.entries.sort_unstable();
            self.entries.dedup();
            self.deduplicate_at = Self::FIRST_DEDUPLICATION.max(2 * self.entries.len());
        }
    }
}

impl Heap {
    /// Notes that any of a cell's fields may have changed.
    #[inline]
    pub fn write_barrier<T>(&mut self, cell: Gc<T>) {
        if cell.header().gc.get() != GcState::Young {
            self.remember_cell(cell.erase());
        }
    }

    /// Notes that `slot`, in the store `cell`, now holds the value `bits`.
    #[inline]
    pub fn slot_barrier<T>(&mut self, cell: Gc<T>, slot: *const u64, bits: u64) {
        match cell.header().gc.get() {
            GcState::Young => {}
            _ if !camshaft_abi::value::is_cell(bits) => {}
            GcState::Old => self.remember_cell(cell.erase()),
            GcState::OldLarge => {
                self.remembered.entries.push(slot.expose_provenance() | SLOT_BIT);
                self.remembered.bound_duplicates();
            }
        }
    }

    #[cold]
    fn remember_cell(&mut self, cell: Gc<camshaft_abi::cell::Header>) {
        cell.gc.set(GcState::Young);
        self.remembered.entries.push(cell.address());
    }

    /// Moves what generated code has remembered out of its buffer.
    pub fn drain_barrier_buffer(&mut self) {
        let set = &mut self.remembered;
        let count = (self.context.barrier.cursor - set.buffer.as_ptr().addr()) / 8;
        // SAFETY: generated code has written the words up to the cursor.
        set.entries.extend_from_slice(unsafe { std::slice::from_raw_parts(set.buffer.as_ptr(), count) });
        set.bound_duplicates();
        self.context.barrier = set.empty_buffer();
    }
}
