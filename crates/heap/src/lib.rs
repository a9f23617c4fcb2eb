//! Camshaft's heap: non-moving, and generational by sticky mark bits. It knows nothing of JavaScript.
//!
//! A marked cell is old, and stays marked until a full collection clears every mark. A minor collection marks only from
//! the roots and from the old cells that the write barrier remembered. Nothing is swept: the allocator finds its free
//! runs in the mark bitmaps, and zeroes each just before handing it out.
//!
//! The machine stack is scanned conservatively, so Rust code holds plain [`Gc`] pointers. Memory that Rust allocates is
//! not scanned: a pointer kept there must be reachable some other way, or be reported as a root.

mod allocator;
mod barrier;
mod block;
mod collector;
mod helpers;
mod large;
mod pages;
mod parallel;
mod pointer;
mod policy;
mod stack;
mod trace;

use std::ptr::NonNull;

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::context::HeapContext;

pub use collector::{Collection, Statistics};
pub use pointer::{Field, Gc};
pub use policy::{Generation, Options};
pub use stack::{stack_address, thread_stack_bottom};
pub use trace::{CellClass, Trace, Tracer};

type CellPointer = NonNull<Header>;

/// How each type of cell is traced and dropped.
pub type ClassTable = [CellClass; CellType::COUNT];

#[repr(C)]
pub struct Heap {
    context: HeapContext,
    classes: &'static ClassTable,
    blocks: allocator::Blocks,
    large: large::LargeCells,
    remembered: barrier::RememberedSet,
    policy: policy::Policy,
    /// Cells that own memory outside the heap. Those from `first_young_finalizable` on are young.
    finalizable: Vec<CellPointer>,
    first_young_finalizable: usize,
    /// Young cells that only a full collection may free.
    tenured: Vec<CellPointer>,
    /// Kept between collections for its capacity.
    work_list: Vec<CellPointer>,
}

// SAFETY: a heap owns all the memory that it points to, and shares none of it with another.
unsafe impl Send for Heap {}

impl Heap {
    pub fn new(classes: &'static ClassTable, options: Options) -> Heap {
        let mut remembered = barrier::RememberedSet::new();
        let mut blocks = allocator::Blocks::default();
        blocks.pages.is_single_threaded = options.is_single_threaded;
        Heap {
            context: HeapContext { barrier: remembered.empty_buffer(), allocators: Default::default() },
            classes,
            blocks,
            large: large::LargeCells::default(),
            remembered,
            policy: policy::Policy::new(options),
            finalizable: Vec::new(),
            first_young_finalizable: 0,
            tenured: Vec::new(),
            work_list: Vec::new(),
        }
    }

    /// Has the cell's destructor run when it dies.
    pub fn finalize_later<T>(&mut self, cell: Gc<T>) {
        self.finalizable.push(cell.header_pointer());
    }

    /// Keeps a cell until the next full collection, so that tables which hold it weakly need pruning only then.
    pub fn tenure<T>(&mut self, cell: Gc<T>) {
        if !cell.is_marked() {
            self.tenured.push(cell.header_pointer());
        }
    }

    /// Counts memory that a cell owns outside the heap toward the next collection.
    pub fn report_outside_allocation(&mut self, bytes: usize) {
        self.policy.allocated_outside(bytes);
    }

    /// The cell that `address` points into, if any.
    pub fn cell_containing(&self, address: usize) -> Option<Gc<Header>> {
        let cell = self.blocks.cell_containing(address).or_else(|| self.large.cell_containing(address))?;
        // SAFETY: the cell is allocated, so it is either zeroed or initialized.
        let cell = unsafe { Gc::<Header>::from_pointer(cell) };
        (cell.cell_type != CellType::Free).then_some(cell)
    }

    fn finalize(&self, cell: CellPointer) {
        // SAFETY: the cell is dead but its memory has not been reused, and it leaves the list after this.
        unsafe { (self.classes[cell.as_ref().cell_type as usize].drop)(cell) }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.finalizable.iter().for_each(|&cell| self.finalize(cell));
    }
}
