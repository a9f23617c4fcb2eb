//! Backing stores: the cells that hold elements, out-of-line properties, tables and raw bytes.

use std::cell::Cell;
use std::ops::Range;

use camshaft_abi::cell::{CellType, ElementsKind, GcState, Header};
use camshaft_abi::layout::store::{POINTER_FREE, TRIMMED, VALUES, WEAK};
use camshaft_abi::value::FieldType;
use camshaft_heap::{Gc, Heap, Trace, Tracer};

use crate::{HeapCell, Occurrence, Value, Vm, cell};

/// A fixed number of values or holes.
#[repr(C)]
pub struct Store {
    header: Header,
}

// SAFETY: it is only a header, and is made only here.
unsafe impl HeapCell for Store {
    const TYPE: CellType = CellType::Store;
}

impl Store {
    /// All holes.
    #[inline]
    pub fn new(vm: &mut Vm, capacity: usize) -> Gc<Store> {
        let length = u32::try_from(capacity).expect("callers limit a store's capacity");
        vm.allocate_with_tail(Store { header: Header::new(CellType::Store, length, 0) }, 8 * capacity)
    }

    /// A store of at least `capacity`, and as much more as its cell has room for.
    #[inline]
    pub fn with_room_for(vm: &mut Vm, capacity: usize) -> Gc<Store> {
        Store::new(vm, Heap::rounded_size(VALUES as usize + 8 * capacity) / 8 - 1)
    }

    #[inline]
    pub fn from_values(vm: &mut Vm, values: &[Value]) -> Gc<Store> {
        let store = Store::new(vm, values.len());
        store.cells().iter().zip(values).for_each(|(cell, &value)| cell.set(Some(value)));
        store
    }

    /// A new store of at least `capacity` that starts with the first `length` values of this one.
    pub fn grown(&self, vm: &mut Vm, length: usize, capacity: usize) -> Gc<Store> {
        let store = Store::with_room_for(vm, capacity);
        store.copy_from(&mut vm.heap, 0, self, 0..length);
        store
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.header.word.get() as usize
    }

    #[inline(always)]
    fn cells(&self) -> &[Cell<Option<Value>>] {
        // SAFETY: `capacity` words follow the header, and each is zero or a value.
        unsafe { std::slice::from_raw_parts(self.gc().as_ptr().add(1).cast(), self.capacity()) }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.cells()[index].get()
    }

    /// Reads a slot that holds a `T` or a hole.
    #[inline(always)]
    pub fn get_cell<T: HeapCell>(&self, index: usize) -> Option<Gc<T>> {
        self.get(index)?.downcast()
    }

    #[inline(always)]
    pub fn set(&self, heap: &mut Heap, index: usize, value: impl Into<Option<Value>>) {
        let (cell, value) = (&self.cells()[index], value.into());
        cell.set(value);
        heap.slot_barrier(self.gc(), cell.as_ptr().cast(), value.map_or(0, Value::bits));
    }

    /// Reads each slot as the iteration reaches it.
    #[inline]
    pub fn iter(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Option<Value>> + ExactSizeIterator {
        self.cells()[range].iter().map(Cell::get)
    }

    /// Where in a range these very bits are, or a hole is.
    #[inline]
    pub fn find(&self, range: Range<usize>, wanted: Option<Value>, which: Occurrence) -> Option<usize> {
        which.scan(&self.cells()[range], |cell| cell.get() == wanted)
    }

    /// Copies values to `at`. The stores may be the same, and the ranges may overlap.
    #[inline]
    pub fn copy_from(&self, heap: &mut Heap, at: usize, source: &Store, range: Range<usize>) {
        let from = &source.cells()[range];
        let to = &self.cells()[at..at + from.len()];
        // SAFETY: both ranges are in bounds, and cells may be written through a shared reference.
        unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), from.len()) };
        match self.header.gc.get() {
            GcState::Young => {}
            _ if source.header.has(POINTER_FREE) => {}
            GcState::OldLarge if to.len() < self.capacity() / 64 => {
                to.iter().enumerate().for_each(|(index, cell)| self.set(heap, at + index, cell.get()));
            }
            _ => heap.write_barrier(self.gc()),
        }
    }

    #[inline]
    pub fn clear(&self, range: Range<usize>) {
        self.cells()[range].iter().for_each(|cell| cell.set(None));
    }

    /// Tells the collector whether elements of this kind are worth scanning.
    #[inline]
    pub(crate) fn set_kind(&self, kind: ElementsKind) {
        match kind {
            ElementsKind::Dense { contents: FieldType::Smi | FieldType::Number, .. } => self.header.set(POINTER_FREE),
            _ => self.header.clear(POINTER_FREE),
        }
    }

    /// Boxes every Smi as a double.
    pub(crate) fn box_as_doubles(&self, range: Range<usize>) {
        self.cells()[range].iter().for_each(|cell| cell.set(cell.get().map(Value::boxed_as_double)));
    }

    /// How many values could be put before the first by [`Store::move_start`].
    pub(crate) fn headroom(&self) -> usize {
        ((self.gc().address() - self.cell_start().address()) / 8).saturating_sub(1)
    }

    /// Drops the first `count` values by moving the header over them, or if it is negative adds that many holes before
    /// them. This pointer to the store is then stale.
    pub(crate) fn move_start(&self, count: isize) -> Gc<Store> {
        assert!(count != 0 && (-(self.headroom() as isize)..=self.capacity() as isize).contains(&count));
        let header = &self.header;
        let (capacity, flags, gc) =
            ((self.capacity() as isize - count) as u32, header.flags.get() | TRIMMED, header.gc.get());
        let (start, moved) = (self.cell_start(), self.gc().address().wrapping_add_signed(8 * count));
        let distance = ((moved - start.address()) / 8) as u32;
        let write = |address: usize, header: Header| {
            // The barrier may have remembered this word as a slot, so it must not look like a pointer.
            header.extra.set(u8::MAX);
            header.gc.set(gc);
            // SAFETY: the address is within the cell, and no later than the last value that is dropped.
            unsafe { std::ptr::with_exposed_provenance_mut::<Header>(address).write(header) };
        };
        write(start.address(), Header::new(CellType::TrimmedStore, distance, 0));
        write(moved - 8, Header::new(CellType::TrimmedStore, distance, 0));
        write(moved, Header::new(CellType::Store, capacity, flags));
        // SAFETY: a store's header was just written there.
        let store: Gc<Store> = unsafe { Gc::from_address(moved) };
        store.clear(0..count.min(0).unsigned_abs());
        store
    }

    /// What the collector marks for this store.
    #[inline]
    pub(crate) fn cell_start(&self) -> Gc<Header> {
        let address = self.gc().address();
        // SAFETY: the word before a moved header says how far back the cell starts.
        unsafe {
            let distance =
                if self.header.has(TRIMMED) { Gc::<Header>::from_address(address - 8).word.get() } else { 0 };
            Gc::from_address(address - 8 * distance as usize)
        }
    }
}

impl Trace for Store {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.header.has(WEAK) && !tracer.is_minor() {
            tracer.defer(self.gc());
        } else if !self.header.has(POINTER_FREE) {
            // The work list is a stack, so this order visits a store's referents first to last.
            self.cells().iter().rev().for_each(|cell| cell.get().trace(tracer));
        }
    }
}

/// The first word of a cell whose store has been trimmed. Its length is the distance to the store, in words.
#[repr(C)]
pub(crate) struct TrimmedStore(Header);

impl Trace for TrimmedStore {
    fn trace(&self, tracer: &mut Tracer) {
        let start = std::ptr::from_ref(self).addr();
        // SAFETY: `move_start` wrote the distance.
        tracer.visit(unsafe { Gc::from_address(start + 8 * self.0.word.get() as usize) }, !start.is_multiple_of(16));
    }
}

cell! {
    /// Raw memory, aligned to eight bytes.
    pub struct Bytes: Bytes {
        header: Header,
    }
}

impl Bytes {
    /// Zeroed bytes, or `None` if there is not that much memory.
    pub fn try_new(vm: &mut Vm, length: usize) -> Option<Gc<Bytes>> {
        vm.try_allocate_with_tail(
            Bytes { header: Header::new(CellType::Bytes, u32::try_from(length).ok()?, 0) },
            length,
        )
    }

    pub fn new(vm: &mut Vm, length: u32) -> Gc<Bytes> {
        vm.allocate_with_tail(Bytes { header: Header::new(CellType::Bytes, length, 0) }, length as usize)
    }

    pub fn cells(&self) -> &[Cell<u8>] {
        // SAFETY: that many bytes follow the header.
        unsafe { std::slice::from_raw_parts(self.gc().as_ptr().add(1).cast(), self.header.word.get() as usize) }
    }
}

/// A growable list of values that the collector sees. Use it in place of a `Vec`, and keep it on the stack.
#[derive(Default)]
pub struct List {
    store: Option<Gc<Store>>,
    length: usize,
}

impl List {
    pub fn new() -> List {
        List::default()
    }

    #[inline]
    pub fn with_capacity(vm: &mut Vm, capacity: usize) -> List {
        List { store: (capacity > 0).then(|| Store::new(vm, capacity)), length: 0 }
    }

    #[inline]
    pub fn push(&mut self, vm: &mut Vm, value: impl Into<Value>) {
        let value = value.into();
        let store = match self.store {
            Some(store) if self.length < store.capacity() => store,
            Some(store) => *self.store.insert(store.grown(vm, self.length, self.length * 2)),
            None => *self.store.insert(Store::new(vm, 7)),
        };
        store.set(&mut vm.heap, self.length, value);
        self.length += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        let value = *self.last()?;
        self.length -= 1;
        self.store?.clear(self.length..self.length + 1);
        Some(value)
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.store.inspect(|store| store.clear(length..self.length));
        self.length = length;
    }

    pub fn set(&mut self, vm: &mut Vm, index: usize, value: Value) {
        assert!(index < self.length);
        self.store.expect("the list is not empty").set(&mut vm.heap, index, value);
    }

    /// The store that has the values, and holes after them.
    pub(crate) fn store(&self) -> Option<Gc<Store>> {
        self.store
    }

    /// A store whose capacity is the list's length.
    pub fn into_store(self, vm: &Vm) -> Gc<Store> {
        self.store.inspect(|store| store.header.word.set(self.length as u32)).unwrap_or(vm.empty_store())
    }
}

impl std::ops::Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        // SAFETY: the first `length` slots hold values, and only this list writes them.
        self.store.map_or(&[], |store| unsafe { std::slice::from_raw_parts(store.as_ptr().add(1).cast(), self.length) })
    }
}
