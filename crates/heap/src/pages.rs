//! Memory from the operating system, in chunks of blocks.

use std::ops::Range;

use crate::block::{BLOCK_SIZE, Block};

/// A short-lived runtime should touch little, and a busy one should take few page faults.
const FIRST_CHUNK: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

#[derive(Default)]
pub struct Pages {
    /// Sorted by address.
    chunks: Vec<Range<usize>>,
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
        let chunk = self.chunks.get(self.chunks.partition_point(|chunk| chunk.end <= address))?;
        chunk.contains(&address).then(|| Block::of(address))
    }

    fn map_chunk(&mut self) {
        let (size, alignment) = if self.chunks.is_empty() { (FIRST_CHUNK, BLOCK_SIZE) } else { (HUGE_PAGE, HUGE_PAGE) };
        let (protection, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: an anonymous mapping at an address of the system's choosing touches nothing else.
        let mapping = unsafe { libc::mmap(std::ptr::null_mut(), size + alignment, protection, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            crate::allocator::out_of_memory(size);
        }
        let mapping = mapping.expose_provenance();
        let start = mapping.next_multiple_of(alignment);
        unmap(mapping..start);
        unmap(start + size..mapping + size + alignment);
        if size == HUGE_PAGE {
            advise(start, size, libc::MADV_HUGEPAGE);
        }
        self.chunks.insert(self.chunks.partition_point(|chunk| chunk.start < start), start..start + size);
        self.untouched.extend((start..start + size).step_by(BLOCK_SIZE).rev().map(Block::of));
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.chunks.drain(..).for_each(unmap);
    }
}

fn advise(start: usize, length: usize, advice: i32) {
    // SAFETY: the range is mapped and holds no cell.
    unsafe { libc::madvise(std::ptr::with_exposed_provenance_mut(start), length, advice) };
}

fn unmap(range: Range<usize>) {
    if !range.is_empty() {
        // SAFETY: the range is part of a mapping made here, and nothing will use it again.
        unsafe { libc::munmap(std::ptr::with_exposed_provenance_mut(range.start), range.len()) };
    }
}
