//! All that executable memory needs from the operating system: the same pages at two addresses.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::ptr;

/// Pages that are writable at one address and executable at another, so that installing code needs no system call.
pub struct DualMapping {
    writable: Mapping,
    executable: Mapping,
}

impl DualMapping {
    pub fn new(length: usize) -> io::Result<Self> {
        // SAFETY: the name is a valid C string.
        let descriptor = unsafe { libc::memfd_create(c"camshaft-code".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is open, and nothing else owns it. The mappings outlive it.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(length as u64)?;
        Ok(Self {
            writable: Mapping::new(&file, length, libc::PROT_READ | libc::PROT_WRITE)?,
            executable: Mapping::new(&file, length, libc::PROT_READ | libc::PROT_EXEC)?,
        })
    }

    pub fn executable_address(&self, offset: usize) -> *const u8 {
        self.executable.start.wrapping_add(offset)
    }

    /// Makes `code` runnable at `offset`. On x86-64 instruction fetch sees stores to any alias of a page.
    ///
    /// # Safety
    ///
    /// Nothing else may be reading, writing or running those bytes.
    pub unsafe fn write(&self, offset: usize, code: &[u8]) {
        assert!(offset <= self.writable.length && code.len() <= self.writable.length - offset);
        // SAFETY: the range is within the mapping, and the caller has it to itself.
        unsafe { ptr::copy_nonoverlapping(code.as_ptr(), self.writable.start.add(offset), code.len()) }
    }
}

struct Mapping {
    start: *mut u8,
    length: usize,
}

// SAFETY: a mapping belongs to the process, not to a thread.
unsafe impl Send for Mapping {}
// SAFETY: the only write through a shared reference is `DualMapping::write`, whose caller excludes races.
unsafe impl Sync for Mapping {}

impl Mapping {
    fn new(file: &File, length: usize, protection: libc::c_int) -> io::Result<Self> {
        // SAFETY: the kernel picks an unused address, so no existing memory is affected.
        let start = unsafe { libc::mmap(ptr::null_mut(), length, protection, libc::MAP_SHARED, file.as_raw_fd(), 0) };
        if start == libc::MAP_FAILED {
            Err(io::Error::last_os_error())
        } else {
            Ok(Self { start: start.cast(), length })
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is exactly the range that `new` mapped, and no reference into it exists.
        unsafe { libc::munmap(self.start.cast(), self.length) };
    }
}
