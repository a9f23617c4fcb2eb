//! The table from the ids in headers to shapes. It holds them weakly, and reuses an id only after a full collection.

use camshaft_abi::cell::ShapeId;
use camshaft_heap::{Gc, Tracer};

use super::Shape;
use super::transitions::RecentRoots;
use crate::{Object, Vm};

pub(crate) struct ShapeTable {
    pub(super) recent_roots: RecentRoots,
    shapes: Vec<Option<Gc<Shape>>>,
    /// Kept apart so that generated code can walk a prototype chain.
    prototypes: Vec<Option<Gc<Object>>>,
    free: Vec<ShapeId>,
}

impl ShapeTable {
    /// How many full collections a cached shape outlives its objects by. Without that, a program whose objects are
    /// all short-lived would lose its caches and its code at each one.
    const RETENTION: u8 = 4;

    pub(crate) fn new() -> ShapeTable {
        let reserved = ShapeId::FIRST_OBJECT.0 as usize;
        ShapeTable {
            shapes: vec![None; reserved],
            prototypes: vec![None; reserved],
            free: Vec::new(),
            recent_roots: RecentRoots::EMPTY,
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: ShapeId) -> Option<Gc<Shape>> {
        self.shapes.get(id.0 as usize).copied().flatten()
    }

    #[inline(always)]
    pub(crate) fn prototype(&self, id: ShapeId) -> Option<Gc<Object>> {
        self.prototypes[id.0 as usize]
    }

    pub(crate) fn addresses(&self) -> &[usize] {
        // SAFETY: an optional pointer is a word that is zero for none.
        unsafe { std::slice::from_raw_parts(self.shapes.as_ptr().cast(), self.shapes.len()) }
    }

    /// Whether a cache may keep this id, once marking is over.
    pub(crate) fn survives(&self, id: ShapeId) -> bool {
        self.get(id).is_none_or(Gc::is_marked)
    }

    /// Notes that a cache has the shape.
    pub(crate) fn retain(&self, id: ShapeId) {
        self.get(id).inspect(|shape| shape.retention.set(Self::RETENTION));
    }

    /// Marks the retained shapes that would keep nothing else of a program's alive.
    pub(crate) fn mark_retained(&self, tracer: &mut Tracer) {
        for &shape in self.shapes.iter().flatten().filter(|shape| shape.retention.get() > 0) {
            if shape.is_marked() {
                shape.retention.set(Self::RETENTION);
            } else if shape.traits.prototype.is_none_or(Gc::is_marked) {
                shape.retention.set(shape.retention.get() - 1);
                tracer.mark(shape);
            }
        }
    }

    pub(crate) fn prune(&mut self) {
        self.recent_roots = RecentRoots::EMPTY;
        for (slot, id) in self.shapes.iter_mut().zip(0..) {
            match *slot {
                Some(shape) if shape.is_marked() => shape.transitions.borrow_mut().prune(),
                Some(_) => {
                    *slot = None;
                    self.free.push(ShapeId(id));
                }
                None => {}
            }
        }
    }
}

impl Vm {
    pub(super) fn register_shape(&mut self, shape: Gc<Shape>) {
        let table = &mut self.shapes;
        let id = table.free.pop().unwrap_or_else(|| {
            table.shapes.push(None);
            table.prototypes.push(None);
            ShapeId(table.shapes.len() as u32 - 1)
        });
        table.shapes[id.0 as usize] = Some(shape);
        table.prototypes[id.0 as usize] = shape.traits.prototype;
        shape.header.word.set(id.0);
        self.context.prototypes = table.prototypes.as_ptr().expose_provenance();
        self.heap.tenure(shape);
    }
}
