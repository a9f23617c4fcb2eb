//! Allocation: a bump through free runs, in blocks segregated by size.

use std::ptr::NonNull;

use camshaft_abi::context::Bump;
use camshaft_abi::layout::{GRANULE, MAX_INLINE_ALLOCATION};

use crate::block::{BLOCK_PAYLOAD, Block};
use crate::pages::Pages;
use crate::{CellPointer, Generation, Heap};

const GRANULE_SIZE: usize = GRANULE as usize;
const INLINE_CLASSES: usize = (MAX_INLINE_ALLOCATION / GRANULE) as usize;
/// Above the sizes that generated code allocates, each class is the largest size that fits this often in a block.
const CELLS_PER_BLOCK: [usize; 14] = [50, 41, 34, 28, 23, 19, 15, 12, 10, 8, 7, 6, 5, 4];
const CLASS_COUNT: usize = INLINE_CLASSES + CELLS_PER_BLOCK.len();
const MAX_BLOCK_CELL: usize = class_size(CLASS_COUNT - 1);
/// A run is zeroed when it is taken, and should still be in the first-level cache when it is used.
const MAX_RUN: usize = 8 << 10;
/// A block with less room than this is not worth searching.
const MIN_REUSABLE: usize = BLOCK_PAYLOAD / 8;

#[inline]
const fn class_size(class: usize) -> usize {
    match class.checked_sub(INLINE_CLASSES) {
        None => (class + 1) * GRANULE_SIZE,
        Some(index) => BLOCK_PAYLOAD / CELLS_PER_BLOCK[index] / GRANULE_SIZE * GRANULE_SIZE,
    }
}

#[inline]
fn class_of(size: usize) -> usize {
    if size <= MAX_INLINE_ALLOCATION as usize {
        (size - 1) / GRANULE_SIZE
    } else {
        (INLINE_CLASSES..CLASS_COUNT).find(|&class| size <= class_size(class)).expect("the size fits in a block")
    }
}

#[derive(Default)]
struct SizeClass {
    current: Option<Block>,
    /// Blocks with old cells and room for more.
    reusable: Vec<Block>,
}

pub(crate) struct Blocks {
    pub(crate) pages: Pages,
    classes: [SizeClass; CLASS_COUNT],
    /// Blocks allocated in since the last collection.
    pub(crate) young: Vec<Block>,
    full: Vec<Block>,
}

impl Default for Blocks {
    fn default() -> Blocks {
        let classes = std::array::from_fn(|_| SizeClass::default());
        Blocks { pages: Pages::default(), classes, young: Vec::new(), full: Vec::new() }
    }
}

impl Blocks {
    fn take_run(&mut self, class: usize, limit: usize) -> Bump {
        let state = &mut self.classes[class];
        loop {
            if let Some((cursor, length)) = state.current.and_then(|block| block.take_run(limit)) {
                // SAFETY: the run lies in a block, and holds only dead cells.
                unsafe { std::ptr::with_exposed_provenance_mut::<u8>(cursor).write_bytes(0, length) };
                return Bump { cursor, end: cursor + length };
            }
            let block = state.reusable.pop().unwrap_or_else(|| self.pages.take());
            block.format(class_size(class));
            state.current = Some(block);
            self.young.push(block);
        }
    }

    pub(crate) fn cell_containing(&self, address: usize) -> Option<CellPointer> {
        self.pages.block_containing(address)?.cell_containing(address).map(pointer_to)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Block> {
        let reusable = self.classes.iter().flat_map(|class| &class.reusable);
        self.young.iter().chain(&self.full).chain(reusable).copied()
    }

    /// Makes every block young and unmarked.
    pub(crate) fn clear_marks(&mut self) {
        self.young.append(&mut self.full);
        self.classes.iter_mut().for_each(|class| self.young.append(&mut class.reusable));
        self.young.iter().for_each(|block| block.clear_marks());
    }

    /// Sorts the young blocks by what survived in them. Returns the bytes that have survived, in a minor collection
    /// for the first time, and the bytes between them that will not be reused before a full one.
    pub(crate) fn sweep(&mut self, generation: Generation) -> (usize, usize) {
        self.classes.iter_mut().for_each(|class| class.current = None);
        let (mut total, mut gaps) = (0, 0);
        for block in self.young.drain(..) {
            let (before, live) = block.rewind();
            total += if generation == Generation::Full { live } else { live - before };
            if live == 0 {
                self.pages.give_back(block);
            } else if BLOCK_PAYLOAD - live < MIN_REUSABLE.max(block.cell_size()) {
                self.full.push(block);
            } else if generation == Generation::Minor && block.is_shredded(live) {
                // Its gaps count as old, which brings on the full collection that will reuse them.
                gaps += BLOCK_PAYLOAD - live;
                self.full.push(block);
            } else {
                self.classes[class_of(block.cell_size())].reusable.push(block);
            }
        }
        (total, gaps)
    }
}

#[inline]
pub(crate) fn pointer_to(address: usize) -> CellPointer {
    // SAFETY: no cell is at address zero.
    unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)) }
}

pub(crate) fn out_of_memory(size: usize) -> ! {
    std::alloc::handle_alloc_error(
        std::alloc::Layout::from_size_align(size, 1).unwrap_or(std::alloc::Layout::new::<u8>()),
    )
}

impl Heap {
    /// The bytes that a request for `size` really gets, so that a growable cell can use them all.
    pub fn rounded_size(size: usize) -> usize {
        if size <= MAX_BLOCK_CELL { class_size(class_of(size)) } else { size }
    }

    /// Takes `size` zeroed bytes if that needs no more than a bump.
    #[inline(always)]
    pub fn bump_allocate(&mut self, size: usize) -> Option<NonNull<u8>> {
        let class = (size - 1) / GRANULE_SIZE;
        let bump = self.context.allocators.get_mut(class)?;
        let cell = bump.cursor;
        (cell != bump.end).then(|| {
            bump.cursor += class_size(class);
            pointer_to(cell).cast()
        })
    }

    /// Takes `size` zeroed bytes without collecting, or `None` if the system refuses a large cell. The caller should
    /// first ask for [`Heap::wanted_collection`].
    pub fn allocate(&mut self, size: usize) -> Option<NonNull<u8>> {
        if size > MAX_BLOCK_CELL {
            self.policy.allocated(size);
            return self.large.allocate(size).map(NonNull::cast);
        }
        let class = class_of(size);
        let is_single = class >= INLINE_CLASSES || self.policy.counts_allocations();
        let run = self.blocks.take_run(class, if is_single { 0 } else { MAX_RUN });
        self.policy.allocated(run.end - run.cursor);
        if !is_single {
            self.context.allocators[class] = Bump { cursor: run.cursor + class_size(class), end: run.end };
        }
        Some(pointer_to(run.cursor).cast())
    }

    /// [`Heap::allocate`], for a size that is not the input's to choose.
    pub fn allocate_or_abort(&mut self, size: usize) -> NonNull<u8> {
        self.allocate(size).unwrap_or_else(|| out_of_memory(size))
    }
}
