//! Pointers to cells, and the fields of cells that hold them.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use camshaft_abi::cell::Header;

use crate::{CellPointer, Heap, Trace, Tracer, block::Block, large};

/// A pointer to a cell of type `T`, which starts with a [`Header`]. Cells are changed only through their `Cell`s and
/// [`Field`]s. It stays valid while it is on the machine stack, in a traced field, or reported as a root.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl<T> Gc<T> {
    /// # Safety
    /// `pointer` is a live cell that holds a `T`.
    #[inline]
    pub unsafe fn from_pointer<U>(pointer: NonNull<U>) -> Gc<T> {
        Gc(pointer.cast())
    }

    /// # Safety
    /// `address` is a live cell that holds a `T`.
    #[inline]
    pub unsafe fn from_address(address: usize) -> Gc<T> {
        // SAFETY: no cell is at address zero.
        Gc(unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)) })
    }

    /// # Safety
    /// The cell holds a `U`.
    #[inline]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    #[inline]
    pub fn as_ptr(self) -> *mut T {
        self.0.as_ptr()
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: every cell starts with a header.
        unsafe { self.header_pointer().as_ref() }
    }

    #[inline]
    pub fn erase(self) -> Gc<Header> {
        Gc(self.header_pointer())
    }

    #[inline]
    pub(crate) fn header_pointer(self) -> CellPointer {
        self.0.cast()
    }

    /// Whether the cell is old, or during a collection whether it has been reached.
    pub fn is_marked(self) -> bool {
        match large::prefix_of(self.header_pointer()) {
            Some(prefix) => prefix.marked.load(Relaxed),
            None => Block::of(self.address()).is_marked(self.address()),
        }
    }

    /// The bytes that the cell occupies, which may be more than were asked for.
    #[inline]
    pub fn size(self) -> usize {
        match large::prefix_of(self.header_pointer()) {
            Some(prefix) => prefix.size,
            None => Block::of(self.address()).cell_size(),
        }
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the cell is alive while this pointer, or one derived from it, is on the stack.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Gc<T> {
    #[inline]
    fn clone(&self) -> Gc<T> {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline]
    fn eq(&self, other: &Gc<T>) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Hash for Gc<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// A field of a cell that may point to another. Its only setter runs the write barrier.
#[repr(transparent)]
pub struct Field<T>(Cell<T>);

impl<T: Copy> Field<T> {
    #[inline]
    pub const fn new(value: T) -> Field<T> {
        Field(Cell::new(value))
    }

    #[inline]
    pub fn get(&self) -> T {
        self.0.get()
    }

    /// `owner` is the cell that the field is in.
    #[inline]
    pub fn set<O>(&self, heap: &mut Heap, owner: Gc<O>, value: T) {
        debug_assert!((owner.address()..owner.address() + owner.size()).contains(&self.0.as_ptr().addr()));
        self.0.set(value);
        heap.write_barrier(owner);
    }
}

impl<T: Copy + Trace> Trace for Field<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}
