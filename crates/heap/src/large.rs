//! Cells too large for a block, each allocated by itself.
//!
//! They start half a granule off, which no cell in a block does, so an address alone says where its mark is.

use std::alloc::{self, Layout};
use std::collections::BTreeSet;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use camshaft_abi::layout::GRANULE;

use crate::CellPointer;

const OFFSET: usize = size_of::<Prefix>();
const _: () = assert!(OFFSET % GRANULE as usize == 8);

#[repr(C)]
pub struct Prefix {
    pub size: usize,
    pub marked: AtomicBool,
    _padding: usize,
}

#[inline]
pub fn prefix_of<'a>(cell: CellPointer) -> Option<&'a Prefix> {
    // SAFETY: only large cells have this bit set, and each follows its prefix.
    (cell.addr().get() & 8 != 0).then(|| unsafe { cell.byte_sub(OFFSET).cast().as_ref() })
}

fn prefix<'a>(cell: CellPointer) -> &'a Prefix {
    prefix_of(cell).expect("the cell is large")
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(OFFSET)?, GRANULE as usize).ok()
}

#[derive(Default)]
pub struct LargeCells {
    all: BTreeSet<CellPointer>,
    pub young: Vec<CellPointer>,
}

impl LargeCells {
    pub fn allocate(&mut self, size: usize) -> Option<CellPointer> {
        // SAFETY: the layout is not empty, and has room for the prefix and the cell.
        let cell = unsafe {
            let prefix = NonNull::new(alloc::alloc_zeroed(layout(size)?))?.cast::<Prefix>();
            (*prefix.as_ptr()).size = size;
            prefix.byte_add(OFFSET).cast()
        };
        self.all.insert(cell);
        self.young.push(cell);
        Some(cell)
    }

    pub fn cell_containing(&self, address: usize) -> Option<CellPointer> {
        let &cell = self.all.range(..=NonNull::new(std::ptr::without_provenance_mut(address))?).next_back()?;
        (address - cell.addr().get() < prefix(cell).size).then_some(cell)
    }

    pub fn iter(&self) -> impl Iterator<Item = CellPointer> {
        self.all.iter().copied()
    }

    /// Makes every cell young and unmarked.
    pub fn clear_marks(&mut self) {
        self.young = self.iter().collect();
        self.young.iter().for_each(|&cell| prefix(cell).marked.store(false, Relaxed));
    }

    /// Frees the young cells that are unmarked, and returns the size of the rest.
    pub fn sweep(&mut self) -> usize {
        let mut survived = 0;
        for cell in self.young.drain(..) {
            if prefix(cell).marked.load(Relaxed) {
                survived += prefix(cell).size;
            } else {
                self.all.remove(&cell);
                free(cell);
            }
        }
        survived
    }
}

impl Drop for LargeCells {
    fn drop(&mut self) {
        self.iter().for_each(free);
    }
}

fn free(cell: CellPointer) {
    let layout = layout(prefix(cell).size).expect("the cell was allocated");
    // SAFETY: this is the allocation and layout that `allocate` made, and the cell is dead.
    unsafe { alloc::dealloc(cell.byte_sub(OFFSET).cast().as_ptr(), layout) }
}
