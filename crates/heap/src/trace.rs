//! Marking: how cells report their pointers, and the work list that follows them.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use camshaft_abi::cell::{CellType, GcState, Header};
use camshaft_abi::value;

use crate::allocator::pointer_to;
use crate::block::Block;
use crate::{CellPointer, ClassTable, Gc, Generation, large};

/// Reports every cell that a value points to.
///
/// Different cells are traced on different threads at once, so this must write nothing, not even a borrow flag or a
/// reference count, that another cell can reach.
pub trait Trace {
    fn trace(&self, tracer: &mut Tracer);
}

#[derive(Clone, Copy)]
pub struct CellClass {
    pub(crate) trace: unsafe fn(CellPointer, &mut Tracer),
    pub(crate) drop: unsafe fn(CellPointer),
}

impl CellClass {
    /// The class of cells that hold a `T`.
    pub const fn of<T: Trace>() -> CellClass {
        CellClass {
            // SAFETY: the heap calls these only for live cells whose type is registered as `T`.
            trace: |cell, tracer| unsafe { cell.cast::<T>().as_ref().trace(tracer) },
            // SAFETY: as above, and once.
            drop: |cell| unsafe { cell.cast::<T>().drop_in_place() },
        }
    }
}

pub struct Tracer {
    pub(crate) classes: &'static ClassTable,
    pub(crate) work_list: Vec<CellPointer>,
    pub(crate) generation: Generation,
    /// The cells that headers name by a 32-bit id. They are all old, so only a full collection follows ids.
    pub(crate) by_id: NonNull<[usize]>,
    pub(crate) is_single_threaded: bool,
    /// Whether other threads may be setting marks.
    pub(crate) is_shared: bool,
    pub(crate) outside_bytes: usize,
    pub(crate) deferred: Vec<Gc<Header>>,
}

impl Tracer {
    #[inline]
    pub fn mark<T>(&mut self, cell: Gc<T>) {
        self.mark_pointer(cell.header_pointer());
    }

    /// Marks the cell in a boxed value, if there is one.
    #[inline]
    pub fn mark_value(&mut self, bits: u64) {
        if value::is_cell(bits) {
            self.mark_pointer(pointer_to(bits as usize));
        }
    }

    #[inline]
    pub fn mark_by_id(&mut self, id: u32) {
        if self.generation == Generation::Full {
            // SAFETY: the table outlives the collection, and does not change during it.
            self.mark_value(unsafe { self.by_id.as_ref() }[id as usize] as u64);
        }
    }

    /// A minor collection follows weak pointers as if they were strong, and needs no root that is old or tenured.
    pub fn is_minor(&self) -> bool {
        self.generation == Generation::Minor
    }

    /// Sets aside a cell that has weak pointers, for the collection's owner to deal with.
    pub fn defer<T>(&mut self, cell: Gc<T>) {
        self.deferred.push(cell.erase());
    }

    /// The live cells with weak pointers that have been found so far.
    pub fn deferred(&self) -> &[Gc<Header>] {
        &self.deferred
    }

    /// Counts memory that the cell being traced owns outside the heap.
    pub fn report_outside(&mut self, bytes: usize) {
        self.outside_bytes += bytes;
    }

    #[inline]
    pub(crate) fn mark_pointer(&mut self, cell: CellPointer) {
        let was_unmarked = match large::prefix_of(cell) {
            Some(prefix) => !prefix.marked.load(Relaxed) && !prefix.marked.swap(true, Relaxed),
            None => Block::of(cell.addr().get()).mark(cell.addr().get(), self.is_shared),
        };
        if was_unmarked {
            self.work_list.push(cell);
        }
    }

    /// Makes a cell old and marks what it points to. A cell whose contents start further in calls this for them.
    #[inline]
    pub fn visit(&mut self, cell: Gc<Header>, is_large: bool) {
        let by_slot = is_large && cell.cell_type == CellType::Store;
        cell.gc.set(if by_slot { GcState::OldLarge } else { GcState::Old });
        // SAFETY: the cell is live, and its header gives its type.
        unsafe { (self.classes[cell.cell_type as usize].trace)(cell.header_pointer(), self) }
    }

    /// [`Tracer::drain`] on this thread alone, showing `watch` each cell that is reached.
    pub fn drain_watching(&mut self, watch: impl FnMut(&mut Tracer, Gc<Header>)) {
        self.drain_some(usize::MAX, watch);
    }

    /// Visits at most `limit` cells. Returns whether there are none left.
    pub(crate) fn drain_some(&mut self, mut limit: usize, mut watch: impl FnMut(&mut Tracer, Gc<Header>)) -> bool {
        // Cells wait in a short queue after they are prefetched, since marking is otherwise a chain of cache misses.
        const DEPTH: usize = 8;
        let mut queue = [None; DEPTH];
        let (mut first, mut end) = (0, 0);
        loop {
            while end - first < DEPTH
                && limit > 0
                && let Some(cell) = self.work_list.pop()
            {
                crate::stack::prefetch(cell.as_ptr());
                queue[end % DEPTH] = Some(cell);
                (end, limit) = (end + 1, limit - 1);
            }
            let Some(cell) = queue[first % DEPTH].take() else { return self.work_list.is_empty() };
            first += 1;
            // SAFETY: only live cells are marked.
            let live = unsafe { Gc::from_pointer(cell) };
            self.visit(live, large::prefix_of(cell).is_some());
            watch(self, live);
        }
    }
}

impl<T> Trace for Gc<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(*self);
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(value) = self {
            value.trace(tracer);
        }
    }
}

impl<T: Trace> Trace for [T] {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|value| value.trace(tracer));
    }
}

impl<T: Trace, const N: usize> Trace for [T; N] {
    fn trace(&self, tracer: &mut Tracer) {
        self[..].trace(tracer);
    }
}

impl<T: Trace> Trace for Vec<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self[..].trace(tracer);
    }
}

impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }
}

/// A plain `Cell` has no barrier, so only one of these types, which hold no pointer, can be in a traced structure.
macro_rules! pointer_free {
    ($($type:ty),*) => {$(
        impl Trace for $type {
            fn trace(&self, _: &mut Tracer) {}
        }

        impl Trace for Cell<$type> {
            fn trace(&self, _: &mut Tracer) {}
        }
    )*};
}

pointer_free!(bool, u8, u16, u32, i32, u64, usize, f64, Header);

/// What threads can share holds no cell, since [`Gc`] is neither `Send` nor `Sync`.
impl<T: ?Sized + Send + Sync> Trace for Arc<T> {
    fn trace(&self, _: &mut Tracer) {}
}

impl<T: ?Sized + Sync> Trace for &'static T {
    fn trace(&self, _: &mut Tracer) {}
}
