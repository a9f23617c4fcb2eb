//! Memory from the operating system, in chunks of blocks.

use std::ops::Range;
use std::sync::Arc;

use crate::block::{BLOCK_SIZE, Block};
use crate::helpers;

/// A short-lived runtime should touch little, and a busy one should take few page faults.
const FIRST_CHUNK: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;
/// A heap with this many chunks has outgrown its first nursery, and is likely to need more.
const GROWING: usize = 4;

/// A mapping, which ends when it is dropped.
struct Chunk(Range<usize>);

#[derive(Default)]
pub struct Pages {
    /// Sorted by address.
    chunks: Vec<Arc<Chunk>>,
    /// The next chunk. A helper has the system zero it, which takes about as long as filling it with cells.
    ahead: Option<Arc<Chunk>>,
    pub is_single_threaded: bool,
    /// Empty blocks that are still resident, most recently used last.
    free: Vec<Block>,
    /// Empty blocks that the system holds no memory for.
    untouched: Vec<Block>,
}

impl Pages {
    pub fn take(&mut self) -> Block {
        loop {
            if let Some(block) = self.free.pop().or_else(|| self.untouched.pop()) {
                return block;
            }
            self.map_chunk();
        }
    }

    pub fn give_back(&mut self, block: Block) {
        block.format(0);
        self.free.push(block);
    }

    /// Returns all but `bytes` of the free blocks' memory to the system.
    pub fn trim(&mut self, bytes: usize) {
        let mut surplus: Vec<Block> = self.free.drain(..self.free.len().saturating_sub(bytes / BLOCK_SIZE)).collect();
        surplus.sort_unstable_by_key(|block| block.start());
        for run in surplus.chunk_by(|a, b| a.start() + BLOCK_SIZE == b.start()) {
            advise(run[0].start(), run.len() * BLOCK_SIZE, libc::MADV_DONTNEED);
        }
        self.untouched.extend(surplus.iter().rev());
    }

    pub fn block_containing(&self, address: usize) -> Option<Block> {
        let chunk = self.chunks.get(self.chunks.partition_point(|chunk| chunk.0.end <= address))?;
        chunk.0.contains(&address).then(|| Block::of(address))
    }

    fn map_chunk(&mut self) {
        let (size, alignment) = if self.chunks.is_empty() { (FIRST_CHUNK, BLOCK_SIZE) } else { (HUGE_PAGE, HUGE_PAGE) };
        let chunk = self.ahead.take().or_else(|| Chunk::map(size, alignment));
        let chunk = chunk.unwrap_or_else(|| crate::allocator::out_of_memory(size));
        self.untouched.extend(chunk.0.clone().step_by(BLOCK_SIZE).rev().map(Block::of));
        self.chunks.insert(self.chunks.partition_point(|other| other.0.start < chunk.0.start), chunk);
        if self.chunks.len() >= GROWING && !self.is_single_threaded && helpers::count() > 0 {
            self.ahead = Chunk::map(size, alignment);
            let wanted = self.ahead.as_ref().map(Arc::downgrade).unwrap_or_default();
            helpers::ask(move || {
                wanted.upgrade().iter().for_each(|chunk| advise(chunk.0.start, size, libc::MADV_POPULATE_WRITE))
            });
        }
    }
}

impl Chunk {
    fn map(size: usize, alignment: usize) -> Option<Arc<Chunk>> {
        let (protection, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: an anonymous mapping at an address of the system's choosing touches nothing else.
        let mapping = unsafe { libc::mmap(std::ptr::null_mut(), size + alignment, protection, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            return None;
        }
        let mapping = mapping.expose_provenance();
        let start = mapping.next_multiple_of(alignment);
        unmap(mapping..start);
        unmap(start + size..mapping + size + alignment);
        if size == HUGE_PAGE {
            advise(start, size, libc::MADV_HUGEPAGE);
        }
        Some(Arc::new(Chunk(start..start + size)))
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        unmap(self.0.clone());
    }
}

fn advise(start: usize, length: usize, advice: i32) {
    // SAFETY: the range is mapped, and only advice that keeps its contents is given if it holds a cell.
    unsafe { libc::madvise(std::ptr::with_exposed_provenance_mut(start), length, advice) };
}

fn unmap(range: Range<usize>) {
    if !range.is_empty() {
        // SAFETY: the range is part of a mapping made here, and nothing will use it again.
        unsafe { libc::munmap(std::ptr::with_exposed_provenance_mut(range.start), range.len()) };
    }
}
