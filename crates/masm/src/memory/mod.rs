//! Executable memory. No address in it is ever both writable and executable.

mod free_list;
mod os;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use free_list::FreeList;
use os::DualMapping;

const ALIGNMENT: usize = 32;
/// Pages cost nothing until code is written to them.
const CHUNK_SIZE: usize = 4 << 20;

/// Where code is installed. It maps memory a chunk at a time, on first need.
#[derive(Default)]
pub struct CodeSpace {
    chunks: Vec<Arc<Chunk>>,
}

/// Unmapped when the space and all the code in it are gone.
struct Chunk {
    mapping: DualMapping,
    free_list: Mutex<FreeList>,
}

impl Chunk {
    fn free_list(&self) -> MutexGuard<'_, FreeList> {
        self.free_list.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The room that `length` bytes of code take. Even empty code has an address of its own.
fn footprint(length: usize) -> usize {
    length.max(1).next_multiple_of(ALIGNMENT)
}

impl CodeSpace {
    pub const fn new() -> Self {
        Self { chunks: Vec::new() }
    }

    /// Copies `code` to where it can run.
    pub fn install(&mut self, code: &[u8]) -> io::Result<Code> {
        let (chunk, offset) = self.allocate(footprint(code.len()))?;
        // SAFETY: the range was free until now, so nothing else uses it.
        unsafe { chunk.mapping.write(offset, code) };
        Ok(Code { chunk, offset, length: code.len() })
    }

    fn allocate(&mut self, size: usize) -> io::Result<(Arc<Chunk>, usize)> {
        for chunk in &self.chunks {
            if let Some(offset) = chunk.free_list().allocate(size) {
                return Ok((Arc::clone(chunk), offset));
            }
        }
        // Any chunk that holds no code was too small, and makes way for the larger one.
        self.chunks.retain(|chunk| Arc::strong_count(chunk) > 1);
        let length = size.next_multiple_of(CHUNK_SIZE);
        let chunk = Arc::new(Chunk { mapping: DualMapping::new(length)?, free_list: Mutex::default() });
        if size < length {
            chunk.free_list().free(size, length - size);
        }
        self.chunks.push(Arc::clone(&chunk));
        Ok((chunk, 0))
    }
}

/// Installed code, which never changes. Dropping it frees its room, so it must outlive every frame that runs it.
pub struct Code {
    chunk: Arc<Chunk>,
    offset: usize,
    length: usize,
}

impl Code {
    /// Aligned to 32 bytes.
    #[inline]
    pub fn start(&self) -> *const u8 {
        self.chunk.mapping.executable_address(self.offset)
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        address.wrapping_sub(self.start().addr()) < self.length
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Code").field("start", &self.start()).field("length", &self.length).finish()
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        self.chunk.free_list().free(self.offset, footprint(self.length));
    }
}
