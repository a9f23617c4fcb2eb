//! One collection, from the conservative roots to the freeing of blocks.

use std::ptr::NonNull;

use camshaft_abi::cell::{CellType, GcState, Header};

use crate::allocator::pointer_to;
use crate::barrier::SLOT_BIT;
use crate::{Gc, Generation, Heap, Tracer, large, stack};

/// What a freed cell is filled with under verification: as a shape id, a length or a pointer, it leads nowhere.
const POISON: u8 = 0xDB;

/// The most entries that the work list keeps room for between collections.
const KEPT_WORK_LIST: usize = 1 << 16;

/// A collection in progress. Its owner marks the precise roots, drains, prunes its weak tables, and finishes it.
pub struct Collection {
    pub tracer: Tracer,
}

#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    pub bytes_before: usize,
    pub bytes_after: usize,
}

impl Heap {
    /// Marks the stack below `stack_base`, and for a minor collection what old cells point to.
    ///
    /// # Safety
    /// `stack_base` is on this thread's stack, above every frame that holds a [`Gc`]. `by_id` holds cells' addresses
    /// or zeroes, and stays as it is while the tracer is drained. Nothing allocates until the collection is finished.
    pub unsafe fn begin_collection(
        &mut self,
        generation: Generation,
        stack_base: usize,
        by_id: &[usize],
    ) -> Collection {
        // Whether a word points to a live cell depends on the marks, so this comes before they are cleared.
        let mut roots = Vec::new();
        stack::scan(stack_base, |word| {
            // An optimizer may keep only a pointer to the end of what it is walking.
            roots.extend(self.cell_containing(word));
            roots.extend(self.cell_containing(word.wrapping_sub(1)));
        });

        let work_list = std::mem::take(&mut self.work_list);
        let by_id = NonNull::from(by_id);
        let mut tracer = Tracer {
            classes: self.classes,
            work_list,
            generation,
            by_id,
            is_single_threaded: self.policy.options.is_single_threaded,
            is_shared: false,
            outside_bytes: 0,
            deferred: Vec::new(),
        };
        self.drain_barrier_buffer();
        self.context.allocators.fill(Default::default());
        match generation {
            Generation::Full => {
                self.blocks.clear_marks();
                self.large.clear_marks();
                self.first_young_finalizable = 0;
            }
            Generation::Minor => {
                if self.policy.pretenures() {
                    self.promote_young_blocks(&mut tracer);
                }
                self.mark_remembered(&mut tracer);
                self.tenured.iter().for_each(|&cell| tracer.mark_pointer(cell));
            }
        }
        self.remembered.entries.clear();
        self.tenured.clear();
        roots.into_iter().for_each(|cell| tracer.mark(cell));
        Collection { tracer }
    }

    /// Makes every young cell old. Then no old cell can point to a young one, so there is no need to look.
    fn promote_young_blocks(&self, tracer: &mut Tracer) {
        // Tracing these reports the memory that they own.
        self.finalizable[self.first_young_finalizable..].iter().for_each(|&cell| tracer.mark_pointer(cell));
        self.large.young.iter().for_each(|&cell| tracer.mark_pointer(cell));
        for &block in &self.blocks.young {
            for address in block.young_cells() {
                // SAFETY: the cell has been handed out, so it is either zeroed or initialized.
                let cell = unsafe { Gc::<Header>::from_address(address) };
                match cell.cell_type {
                    CellType::Free => {}
                    // It has a second header, which tracing finds.
                    CellType::TrimmedStore => tracer.mark(cell),
                    _ => {
                        block.mark(address, false);
                        cell.gc.set(GcState::Old);
                    }
                }
            }
        }
    }

    fn mark_remembered(&self, tracer: &mut Tracer) {
        for &entry in &self.remembered.entries {
            if entry & SLOT_BIT == 0 {
                // A store's header can move within its cell, so the entry may point past the cell's start.
                tracer.work_list.extend(self.cell_containing(entry).map(Gc::header_pointer));
            } else {
                // SAFETY: old cells stay in place until a full collection, which forgets the entries.
                tracer.mark_value(unsafe { *std::ptr::with_exposed_provenance(entry - SLOT_BIT) });
            }
        }
    }

    pub fn finish_collection(&mut self, Collection { mut tracer }: Collection) -> Statistics {
        debug_assert!(tracer.work_list.is_empty());
        let (generation, outside_bytes) = (tracer.generation, tracer.outside_bytes);
        let bytes_before = self.policy.old_bytes + self.policy.young_bytes;
        for cell in self.finalizable.split_off(self.first_young_finalizable) {
            // SAFETY: no cell has been freed yet.
            if unsafe { Gc::<Header>::from_pointer(cell) }.is_marked() {
                self.finalizable.push(cell);
            } else {
                self.finalize(cell);
            }
        }
        self.first_young_finalizable = self.finalizable.len();
        if self.policy.options.verify {
            self.verify(&mut tracer);
        }
        self.work_list = tracer.work_list;
        self.work_list.shrink_to(KEPT_WORK_LIST);

        let (in_blocks, gaps) = self.blocks.sweep(generation);
        self.policy.collected(generation, in_blocks + self.large.sweep() + outside_bytes, gaps);
        if generation == Generation::Full {
            self.blocks.pages.trim(2 * self.policy.headroom());
        }
        Statistics { bytes_before, bytes_after: self.policy.old_bytes }
    }

    /// Traces every live cell again. If that reaches anything new, a barrier was missed or a weak pointer was kept.
    fn verify(&self, tracer: &mut Tracer) {
        tracer.generation = Generation::Minor;
        let small = self.blocks.iter().flat_map(|block| block.cells()).map(pointer_to);
        for pointer in small.chain(self.large.iter()) {
            // SAFETY: only the mark is read before the cell is known to be live.
            let cell = unsafe { Gc::<Header>::from_pointer(pointer) };
            if cell.is_marked() {
                tracer.visit(cell, large::prefix_of(pointer).is_some());
                assert!(tracer.work_list.is_empty(), "a live {:?} points to a dead cell", cell.cell_type);
            } else {
                // SAFETY: the cell is dead, and has been finalized.
                unsafe { pointer.cast::<u8>().write_bytes(POISON, cell.size()) };
            }
        }
    }
}
