//! Array buffers, and keeping their views current when they are resized or detached.

mod shared;
mod waiting;

use std::cell::Cell;
use std::sync::Arc;

use camshaft_heap::{Field, Gc, Generation};
use hashbrown::HashMap;
pub use shared::SharedMemory;
pub use waiting::Wait;
pub(crate) use waiting::Waits;

use crate::{Bytes, Completion, HeapCell, HostData, Object, Throw, TypedArray, Vm, cell, set};

cell! {
    /// An `ArrayBuffer` or a `SharedArrayBuffer`. It is detached if it has neither kind of memory.
    pub struct ArrayBuffer: ArrayBuffer extends Object {
        /// Zero past `length`.
        storage: Field<Option<Gc<Bytes>>>,
        length: Cell<usize>,
        /// Has the [`SharedMemory`], so that other buffers need no destructor.
        shared: Option<Gc<HostData>>,
        pub max_length: Option<usize>,
        /// Most buffers have no other view. The rest are in [`Views`].
        first_view: Field<Option<Gc<TypedArray>>>,
    }
}

#[cold]
fn allocation_failed(vm: &mut Vm) -> Throw {
    vm.range_error("Array buffer allocation failed")
}

fn new_storage(vm: &mut Vm, capacity: usize, contents: &[Cell<u8>]) -> Completion<Gc<Bytes>> {
    let storage = (capacity <= ArrayBuffer::MAX_LENGTH).then(|| Bytes::try_new(vm, capacity)).flatten();
    let storage = storage.ok_or_else(|| allocation_failed(vm))?;
    storage.cells().iter().zip(contents).for_each(|(to, from)| to.set(from.get()));
    Ok(storage)
}

impl ArrayBuffer {
    /// Every length and index of a typed array is then a Smi.
    pub const MAX_LENGTH: usize = i32::MAX as usize;

    fn allocate(
        vm: &mut Vm,
        prototype: Gc<Object>,
        storage: Option<Gc<Bytes>>,
        shared: Option<Gc<HostData>>,
        length: usize,
        max_length: Option<usize>,
    ) -> Gc<ArrayBuffer> {
        let (object, storage, length) =
            (Object::base_of::<ArrayBuffer>(vm, prototype), Field::new(storage), Cell::new(length));
        vm.allocate(ArrayBuffer { object, storage, length, shared, max_length, first_view: Field::new(None) })
    }

    /// It is resizable if it has a `max_length`.
    pub fn new(
        vm: &mut Vm,
        prototype: Gc<Object>,
        length: usize,
        max_length: Option<usize>,
    ) -> Completion<Gc<ArrayBuffer>> {
        if max_length > Some(Self::MAX_LENGTH) {
            return Err(allocation_failed(vm));
        }
        let storage = new_storage(vm, length, &[])?;
        Ok(ArrayBuffer::allocate(vm, prototype, Some(storage), None, length, max_length))
    }

    pub fn new_shared(
        vm: &mut Vm,
        prototype: Gc<Object>,
        length: usize,
        max_length: Option<usize>,
    ) -> Completion<Gc<ArrayBuffer>> {
        let memory = SharedMemory::new(length, max_length).ok_or_else(|| allocation_failed(vm))?;
        Ok(ArrayBuffer::over(vm, prototype, Arc::new(memory)))
    }

    /// A `SharedArrayBuffer` for memory that other runtimes may have too.
    pub fn over(vm: &mut Vm, prototype: Gc<Object>, memory: Arc<SharedMemory>) -> Gc<ArrayBuffer> {
        vm.heap.report_outside_allocation(memory.bytes().len());
        let (max_length, shared) = (memory.max_length, HostData::new(vm, memory));
        ArrayBuffer::allocate(vm, prototype, None, Some(shared), 0, max_length)
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        self.shared.is_some()
    }

    #[inline]
    pub fn is_detached(&self) -> bool {
        self.storage.get().is_none() && !self.is_shared()
    }

    pub fn memory(&self) -> Option<&SharedMemory> {
        self.shared.as_ref()?.value.downcast_ref()
    }

    /// The memory of a shared buffer, to hand to another runtime.
    pub fn share(&self) -> Option<Arc<SharedMemory>> {
        self.shared?.value.clone().downcast().ok()
    }

    #[inline]
    pub fn bytes(&self) -> &[Cell<u8>] {
        match self.storage.get() {
            // SAFETY: a reference into a cell keeps it alive, even if the buffer lets go of it.
            Some(storage) => &unsafe { &*storage.as_ptr() }.cells()[..self.length.get()],
            None => self.memory().map_or(&[], SharedMemory::bytes),
        }
    }

    /// What a view sees, unless it is out of bounds. A view without a `length` reaches to the end.
    #[inline]
    pub fn window(&self, offset: usize, length: Option<usize>) -> Option<&[Cell<u8>]> {
        let rest = self.bytes().get(offset..).filter(|_| !self.is_detached())?;
        rest.get(..length.unwrap_or(rest.len()))
    }

    /// Gives up the contents of a buffer that is not shared.
    pub fn detach(&self, vm: &mut Vm) {
        set!(vm, self.storage, None);
        self.refresh_views(vm);
    }

    /// Sets the length of a buffer that is neither shared nor detached.
    pub fn resize(&self, vm: &mut Vm, length: usize) -> Completion<()> {
        let capacity = self.storage.get().map_or(0, |storage| storage.cells().len());
        if length > capacity || length < capacity / 4 {
            let roomy = self.max_length.map_or(length, |max| max.min(length + length / 2).max(length));
            set!(vm, self.storage, Some(new_storage(vm, roomy, &self.bytes()[..length.min(self.length.get())])?));
        } else {
            self.bytes().iter().skip(length).for_each(|byte| byte.set(0));
        }
        self.length.set(length);
        self.refresh_views(vm);
        Ok(())
    }

    /// Moves the contents to a new buffer, without copying them if they fit.
    pub fn transfer(
        &self,
        vm: &mut Vm,
        prototype: Gc<Object>,
        length: usize,
        max_length: Option<usize>,
    ) -> Completion<Gc<ArrayBuffer>> {
        let buffer = ArrayBuffer::allocate(vm, prototype, self.storage.get(), None, self.length.get(), max_length);
        buffer.resize(vm, length)?;
        self.detach(vm);
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn add_view(&self, vm: &mut Vm, view: Gc<TypedArray>) {
        if self.first_view.get().is_none() {
            set!(vm, self.first_view, Some(view));
        } else if !self.is_shared() {
            vm.views.recent.push(view);
        }
    }

    fn refresh_views(&self, vm: &mut Vm) {
        // Only a collection tells which views are dead, and without one each resize would visit all that ever were.
        const MAX_RECENT: usize = 256;
        if vm.views.recent.len() > MAX_RECENT {
            vm.collect(Generation::Minor);
        }
        let Views { recent, by_buffer } = &vm.views;
        let candidates = by_buffer.get(&self.gc()).into_iter().flatten().chain(recent);
        let others: Vec<_> = candidates.copied().filter(|view| view.buffer == self.gc()).collect();
        self.first_view.get().into_iter().chain(others).for_each(|view| view.refresh(vm));
    }
}

/// The later views of each buffer, held weakly. Most die young, and cost only a push.
#[derive(Default)]
pub(crate) struct Views {
    recent: Vec<Gc<TypedArray>>,
    /// These are old.
    by_buffer: HashMap<Gc<ArrayBuffer>, Vec<Gc<TypedArray>>>,
}

impl Views {
    pub(crate) fn prune(&mut self, generation: Generation) {
        if generation == Generation::Full {
            self.by_buffer.retain(|_, views| {
                views.retain(|view| view.is_marked());
                !views.is_empty()
            });
        }
        for view in self.recent.drain(..).filter(|view| view.is_marked()) {
            self.by_buffer.entry(view.buffer).or_default().push(view);
        }
    }
}
