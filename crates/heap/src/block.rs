//! A block: an aligned range of cells of one size, after a bitmap of their marks.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use camshaft_abi::layout::GRANULE;

pub const BLOCK_SIZE: usize = 32 << 10;
const GRANULE_SIZE: usize = GRANULE as usize;
const FIRST_CELL: usize = size_of::<BlockHeader>();
pub const BLOCK_PAYLOAD: usize = BLOCK_SIZE - FIRST_CELL;

#[repr(C, align(64))]
struct BlockHeader {
    /// A bit for each granule, set only at the start of a cell.
    marks: [AtomicU64; BLOCK_SIZE / GRANULE_SIZE / 64],
    /// Zero while the block is free.
    cell_size: Cell<u32>,
    /// The allocator passes through a block in order, so the unmarked cells before this offset are exactly those
    /// allocated since the last collection. That is all that conservative scanning needs to tell live from dead.
    frontier: Cell<u32>,
    /// The bytes that were marked at the last collection.
    live_bytes: Cell<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block(NonNull<BlockHeader>);

impl Block {
    /// The block that `address` lies in, which must be one.
    #[inline]
    pub fn of(address: usize) -> Block {
        let start = std::ptr::with_exposed_provenance_mut(address & !(BLOCK_SIZE - 1));
        // SAFETY: no block is mapped at address zero.
        Block(unsafe { NonNull::new_unchecked(start) })
    }

    #[inline]
    fn header(&self) -> &BlockHeader {
        // SAFETY: a block's memory stays mapped as long as its heap, and zeroes are a valid header.
        unsafe { self.0.as_ref() }
    }

    pub fn start(self) -> usize {
        self.0.as_ptr().addr()
    }

    #[inline]
    pub fn cell_size(self) -> usize {
        self.header().cell_size.get() as usize
    }

    /// Gives an empty block its size of cell, or with zero makes it free.
    pub fn format(self, cell_size: usize) {
        self.header().cell_size.set(cell_size as u32);
        self.header().frontier.set(FIRST_CELL as u32);
    }

    #[inline]
    fn mark_word(&self, address: usize) -> (&AtomicU64, u64) {
        let granule = address % BLOCK_SIZE / GRANULE_SIZE;
        (&self.header().marks[granule / 64], 1 << (granule % 64))
    }

    #[inline]
    pub fn is_marked(self, address: usize) -> bool {
        let (word, bit) = self.mark_word(address);
        word.load(Relaxed) & bit != 0
    }

    /// Marks a cell, and returns whether it was unmarked. `is_shared` says whether other threads may be marking.
    #[inline]
    pub fn mark(self, address: usize, is_shared: bool) -> bool {
        let (word, bit) = self.mark_word(address);
        let marks = word.load(Relaxed);
        if marks & bit != 0 {
            false
        } else if is_shared {
            word.fetch_or(bit, Relaxed) & bit == 0
        } else {
            word.store(marks | bit, Relaxed);
            true
        }
    }

    pub fn clear_marks(self) {
        self.header().marks.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Makes the unmarked cells free after a collection. Returns the bytes that were live before it and are now.
    pub fn rewind(self) -> (usize, usize) {
        let header = self.header();
        let live =
            header.marks.iter().map(|word| word.load(Relaxed).count_ones()).sum::<u32>() * header.cell_size.get();
        header.frontier.set(FIRST_CELL as u32);
        (header.live_bytes.replace(live) as usize, live as usize)
    }

    /// Whether the free cells lie in runs so short that finding each would cost more than allocating from it.
    pub fn is_shredded(self, live_bytes: usize) -> bool {
        const MIN_MEAN_RUN: usize = 384;
        let step = self.cell_size() / GRANULE_SIZE;
        let run_ends = |word: &AtomicU64| {
            (word.load(Relaxed) & !word.load(Relaxed).checked_shl(step as u32).unwrap_or(0)).count_ones()
        };
        BLOCK_PAYLOAD - live_bytes < MIN_MEAN_RUN * self.header().marks.iter().map(run_ends).sum::<u32>() as usize
    }

    /// Takes the next run of free cells, of at most `limit` bytes but at least one cell.
    pub fn take_run(self, limit: usize) -> Option<(usize, usize)> {
        let size = self.cell_size();
        let mut start = self.header().frontier.get() as usize;
        while start + size <= BLOCK_SIZE && self.is_marked(start) {
            start += size;
        }
        if start + size > BLOCK_SIZE {
            return None;
        }
        let free = self.next_mark(start) - start;
        let length =
            if free <= limit && start + free < BLOCK_SIZE { free } else { free.min(limit.max(size)) / size * size };
        self.header().frontier.set((start + length) as u32);
        Some((self.start() + start, length))
    }

    /// The offset of the first marked cell at or after `offset`, or the end of the block.
    fn next_mark(self, offset: usize) -> usize {
        let granule = offset / GRANULE_SIZE;
        let mut mask = u64::MAX << (granule % 64);
        for (index, word) in self.header().marks.iter().enumerate().skip(granule / 64) {
            if word.load(Relaxed) & mask != 0 {
                return (index * 64 + (word.load(Relaxed) & mask).trailing_zeros() as usize) * GRANULE_SIZE;
            }
            mask = u64::MAX;
        }
        BLOCK_SIZE
    }

    /// The start of the allocated cell that `address` points into.
    pub fn cell_containing(self, address: usize) -> Option<usize> {
        let within = (address - self.start()).checked_sub(FIRST_CELL)?;
        let offset = FIRST_CELL + within - within.checked_rem(self.cell_size())?;
        (offset < self.header().frontier.get() as usize || self.is_marked(offset)).then_some(self.start() + offset)
    }

    /// The address of each cell that has been handed out since the last collection.
    pub fn young_cells(self) -> impl Iterator<Item = usize> {
        let handed_out = (FIRST_CELL..self.header().frontier.get() as usize).step_by(self.cell_size());
        handed_out.filter(move |&offset| !self.is_marked(offset)).map(move |offset| self.start() + offset)
    }

    /// The address of every cell, marked or not.
    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..BLOCK_PAYLOAD / self.cell_size()).map(move |index| self.start() + FIRST_CELL + index * self.cell_size())
    }
}
