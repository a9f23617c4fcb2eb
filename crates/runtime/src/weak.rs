//! Weak references: ephemerons, the targets of `WeakRef`s, and finalization.
//!
//! A minor collection treats them all as strong, so the usual barriers serve. A full one sets aside each weak table
//! and [`WeakCell`] that it reaches, and deals with them here once the rest is marked.

use std::cell::Cell;
use std::collections::VecDeque;

use camshaft_abi::cell::{CellType, Header};
use camshaft_heap::{Gc, Trace, Tracer};
use hashbrown::{HashMap, HashSet};

use crate::cell::downcast;
use crate::keyed::hash_of;
use crate::table::Table;
use crate::{Collection, CollectionKind, Completion, HeapCell, Object, Value, Vm, cell, traced};

#[derive(Default)]
pub(crate) struct WeakState {
    /// The targets that the running job has seen. They are tenured, so only a full collection looks here.
    kept: HashSet<Gc<Header>>,
    /// The registrations whose targets have died.
    due: VecDeque<Gc<WeakCell>>,
}

impl Trace for WeakState {
    fn trace(&self, tracer: &mut Tracer) {
        if !tracer.is_minor() {
            self.kept.iter().for_each(|target| target.trace(tracer));
        }
        self.due.iter().for_each(|cell| cell.trace(tracer));
    }
}

traced! {
    #[derive(Clone, Copy)]
    struct Registration {
        registry: Gc<FinalizationRegistry>,
        held: Value,
        /// The set of the cells that have the same unregister token.
        siblings: Option<Gc<Collection>>,
    }
}

/// A pointer that the collector clears when its target dies.
#[repr(C)]
pub struct WeakCell {
    header: Header,
    target: Cell<Option<Value>>,
    registration: Option<Registration>,
}

// SAFETY: it starts with a header, and is made only here.
unsafe impl HeapCell for WeakCell {
    const TYPE: CellType = CellType::WeakCell;
}

impl Trace for WeakCell {
    fn trace(&self, tracer: &mut Tracer) {
        self.registration.trace(tracer);
        if tracer.is_minor() { self.target.get().trace(tracer) } else { tracer.defer(self.gc()) }
    }
}

impl WeakCell {
    fn allocate(vm: &mut Vm, target: Value, registration: Option<Registration>) -> Gc<WeakCell> {
        vm.allocate(WeakCell {
            header: Header::new(CellType::WeakCell, 0, 0),
            target: Cell::new(Some(target)),
            registration,
        })
    }

    /// The target stays alive until the running job ends.
    pub fn new(vm: &mut Vm, target: Value) -> Gc<WeakCell> {
        vm.keep_during_job(target);
        WeakCell::allocate(vm, target, None)
    }

    /// <https://tc39.es/ecma262/#sec-weakrefderef>
    pub fn target(&self, vm: &mut Vm) -> Option<Value> {
        self.target.get().inspect(|&target| vm.keep_during_job(target))
    }
}

cell! {
    pub struct FinalizationRegistry: FinalizationRegistry extends Object {
        callback: Gc<Object>,
        /// The set of the cells that are still registered.
        cells: Gc<Collection>,
        /// A weak map from each unregister token to the set of its cells.
        tokens: Gc<Collection>,
    }
}

impl FinalizationRegistry {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, callback: Gc<Object>) -> Gc<FinalizationRegistry> {
        let cells = Collection::new(vm, None, CollectionKind::Set);
        let tokens = Collection::new(vm, None, CollectionKind::WeakMap);
        let object = Object::base_of::<FinalizationRegistry>(vm, prototype);
        vm.allocate(FinalizationRegistry { object, callback, cells, tokens })
    }

    fn cells_of(&self, vm: &mut Vm, token: Value) -> Option<Gc<Collection>> {
        self.tokens.lookup(vm, token)?.downcast()
    }

    pub fn register(&self, vm: &mut Vm, target: Value, held: Value, token: Option<Value>) -> Completion<()> {
        let mut siblings = None;
        if let Some(token) = token {
            let set = self.cells_of(vm, token).unwrap_or_else(|| Collection::new(vm, None, CollectionKind::Set));
            self.tokens.insert(vm, token, Some(set.into()))?;
            siblings = Some(set);
        }
        let cell = WeakCell::allocate(vm, target, Some(Registration { registry: self.gc(), held, siblings }));
        siblings.into_iter().chain([self.cells]).try_for_each(|set| set.insert(vm, cell.into(), None))
    }

    /// Returns whether anything was registered with the token.
    pub fn unregister(&self, vm: &mut Vm, token: Value) -> bool {
        let Some(set) = self.cells_of(vm, token) else { return false };
        let mut cursor = set.cursor();
        while let Some((cell, _)) = cursor.advance() {
            self.cells.remove(vm, cell);
        }
        self.tokens.remove(vm, token);
        !set.is_empty()
    }
}

fn unmarked(value: Value) -> Option<Gc<Header>> {
    value.as_cell().filter(|cell| !cell.is_marked())
}

/// Marks the values of the live keys in weak tables, and all that follows from that. A value whose key has not been
/// reached waits under that key, so each entry is looked at once however the entries are chained.
pub(crate) fn mark_ephemerons(tracer: &mut Tracer) {
    let mut waiting: HashMap<Gc<Header>, Vec<Gc<Header>>> = HashMap::new();
    let mut next = 0;
    while let Some(&cell) = tracer.deferred().get(next) {
        next += 1;
        let Some(table) = downcast(cell).map(Table) else { continue };
        for entry in table.entries() {
            match (unmarked(table.key(entry)), unmarked(table.value(entry))) {
                (None, Some(value)) => tracer.mark(value),
                (Some(key), Some(value)) if key != value => waiting.entry(key).or_default().push(value),
                _ => {}
            }
        }
        tracer.drain_watching(|tracer, reached| {
            if !waiting.is_empty() {
                waiting.remove(&reached).into_iter().flatten().for_each(|value| tracer.mark(value));
            }
        });
    }
}

impl Vm {
    /// Forgets the keys and targets that a full collection has not marked.
    pub(crate) fn clear_weak_references(&mut self, tracer: &Tracer) {
        for &cell in tracer.deferred() {
            if let Some(table) = downcast(cell).map(Table) {
                for entry in table.entries().filter(|&entry| unmarked(table.key(entry)).is_some()) {
                    table.remove(&mut self.heap, entry, hash_of(self.hash_seed, table.key(entry)));
                }
            } else if let Some(cell) = downcast::<WeakCell>(cell)
                && cell.target.get().and_then(unmarked).is_some()
            {
                cell.target.set(None);
                self.weak.due.extend(cell.registration.map(|_| cell));
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-addtokeptobjects>
    fn keep_during_job(&mut self, target: Value) {
        if let Some(cell) = target.as_cell().filter(|&cell| self.weak.kept.insert(cell)) {
            self.heap.tenure(cell);
        }
    }

    /// <https://tc39.es/ecma262/#sec-clear-kept-objects>
    pub fn clear_kept_objects(&mut self) {
        self.weak.kept = HashSet::new();
    }

    /// Calls back for one registered target that has died. Returns false if there is none.
    ///
    /// <https://tc39.es/ecma262/#sec-cleanup-finalization-registry>
    pub fn run_finalizer(&mut self) -> Completion<bool> {
        while let Some(cell) = self.weak.due.pop_front() {
            if let Some(Registration { registry, held, siblings }) = cell.registration
                && registry.cells.remove(self, cell.into())
            {
                siblings.map(|set| set.remove(self, cell.into()));
                return registry.callback.call(self, Value::UNDEFINED, &[held]).map(|_| true);
            }
        }
        Ok(false)
    }
}
