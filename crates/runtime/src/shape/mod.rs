//! Shapes: what objects that were built alike have in common.
//!
//! A shape gives an object's type, prototype, elements kind and named properties. Shapes form trees whose edges are
//! [`Transition`]s. A child holds its parent, and a parent holds its children weakly.

mod descriptors;
mod ids;
mod transitions;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use camshaft_abi::cell::{CellType, ElementsKind, Header, ShapeId};
use camshaft_abi::layout::{self, cell_size};
use camshaft_abi::value::FieldType;
use camshaft_heap::{Field, Gc, Trace, Tracer};

pub(crate) use descriptors::{Descriptor, Descriptors};
pub(crate) use ids::ShapeTable;
pub(crate) use transitions::{Transition, Transitions};

use crate::watchpoints::Fact;
use crate::{HeapCell, Object, PropertyKey, Store, Value, Vm};

/// How an object keeps its named properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Mode {
    /// In slots that the shape describes.
    Fast,
    /// In a hash table. Objects with different properties share the shape.
    Dictionary,
    /// In a hash table of property cells, with a shape that no other object has. Prototypes, the global object and
    /// the built-in namespaces are like this, so that caches and code can rely on each property by a watchpoint.
    Watched,
}

/// What a shape says besides its properties.
#[derive(Clone, Copy)]
pub struct Traits {
    pub cell_type: CellType,
    pub mode: Mode,
    pub elements: ElementsKind,
    pub is_extensible: bool,
    pub prototype: Option<Gc<Object>>,
}

#[repr(C)]
pub struct Shape {
    header: Header,
    pub traits: Traits,
    /// The parent, and the edge from it.
    origin: Option<(Gc<Shape>, Transition)>,
    /// Shared by a whole tree, so that it can shrink once the constructor's needs are known.
    inline_slots: Rc<InlineSlots>,
    /// The shape's properties are the first `count`. Descendants may have added more.
    descriptors: Rc<RefCell<Descriptors>>,
    count: u32,
    /// How many of the edges from the root do something other than add a property.
    pub(crate) amendments: u8,
    transitions: RefCell<Transitions>,
    /// For the field that this shape added, on behalf of all its descendants.
    field_type: Cell<FieldType>,
    field_is_constant: Cell<bool>,
    /// No object has left this shape, so one that was seen to have it still does.
    is_stable: Cell<bool>,
    /// The full collections that the shape may yet survive without objects, for the sake of the caches that have it.
    retention: Cell<u8>,
    /// The enumerable string keys, as `for-in` and `Object.keys` list them.
    pub(crate) enumerable_keys: Field<Option<Gc<Store>>>,
}

struct InlineSlots {
    capacity: Cell<u32>,
    most_properties: Cell<u32>,
}

// SAFETY: it starts with a header, and is made only here.
unsafe impl HeapCell for Shape {
    const TYPE: CellType = CellType::Shape;
}

impl Trace for Shape {
    fn trace(&self, tracer: &mut Tracer) {
        self.traits.prototype.trace(tracer);
        self.enumerable_keys.trace(tracer);
        if let Some((parent, transition)) = self.origin {
            tracer.mark(parent);
            // Every descriptor's key and owner is thus reached through some ancestor.
            transition.key().trace(tracer);
        }
    }
}

/// Where a field is, as a byte offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldLocation {
    Inline(u32),
    OutOfLine(u32),
}

impl Shape {
    pub const MAX_INLINE_SLOTS: u32 = (layout::MAX_INLINE_ALLOCATION - layout::object::INLINE_SLOTS as u32) / 8;

    /// A shape with no properties that starts a tree of its own.
    pub(crate) fn new_root(vm: &mut Vm, traits: Traits, inline_capacity: u32) -> Gc<Shape> {
        let inline_slots = Rc::new(InlineSlots { capacity: Cell::new(inline_capacity), most_properties: Cell::new(0) });
        Shape::allocate(vm, traits, None, inline_slots, Rc::default(), 0)
    }

    fn allocate(
        vm: &mut Vm,
        traits: Traits,
        origin: Option<(Gc<Shape>, Transition)>,
        inline_slots: Rc<InlineSlots>,
        descriptors: Rc<RefCell<Descriptors>>,
        count: u32,
    ) -> Gc<Shape> {
        let shape = vm.allocate(Shape {
            header: Header::new(CellType::Shape, 0, 0),
            traits,
            origin,
            inline_slots,
            descriptors,
            count,
            amendments: origin
                .map_or(0, |(parent, edge)| parent.amendments.saturating_add(edge.key().is_none().into())),
            transitions: RefCell::default(),
            field_type: Cell::new(FieldType::Smi),
            field_is_constant: Cell::new(true),
            is_stable: Cell::new(true),
            retention: Cell::new(0),
            enumerable_keys: Field::new(None),
        });
        vm.register_shape(shape);
        shape
    }

    #[inline(always)]
    pub fn id(&self) -> ShapeId {
        ShapeId(self.header.word.get())
    }

    /// The header of a new object of this shape.
    pub(crate) fn header_bits(&self, flags: u8) -> u64 {
        Header::bits(self.traits.cell_type, self.id().0, flags)
    }

    #[inline]
    pub fn property_count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub(crate) fn inline_capacity(&self) -> u32 {
        self.inline_slots.capacity.get()
    }

    /// The size of a plain object of this shape.
    #[inline]
    pub(crate) fn instance_size(&self) -> u32 {
        cell_size(layout::object::INLINE_SLOTS as u32 + 8 * self.inline_capacity())
    }

    /// Gives up the inline slots that no shape in this tree has used, but keeps at least `floor`.
    pub(crate) fn drop_slack(&self, floor: u32) {
        let wanted = self.inline_slots.most_properties.get().max(floor).next_multiple_of(2);
        self.inline_slots.capacity.set(self.inline_capacity().min(wanted));
    }

    #[inline]
    pub(crate) fn find(&self, key: PropertyKey) -> Option<(u32, Descriptor)> {
        self.descriptors.borrow().find(key, self.count)
    }

    #[inline]
    pub(crate) fn descriptor(&self, index: u32) -> Descriptor {
        debug_assert!(index < self.count);
        self.descriptors.borrow().get(index)
    }

    #[inline]
    pub(crate) fn location(&self, index: u32) -> FieldLocation {
        match index.checked_sub(self.inline_capacity()) {
            None => FieldLocation::Inline(layout::object::INLINE_SLOTS as u32 + 8 * index),
            Some(spilled) => FieldLocation::OutOfLine(layout::object::OUT_OF_LINE_ELEMENTS as u32 + 8 * (1 + spilled)),
        }
    }

    /// The inverse of [`Shape::location`].
    pub(crate) fn index_at(&self, location: FieldLocation) -> u32 {
        match location {
            FieldLocation::Inline(offset) => (offset - layout::object::INLINE_SLOTS as u32) / 8,
            FieldLocation::OutOfLine(offset) => {
                self.inline_capacity() + (offset - layout::object::OUT_OF_LINE_ELEMENTS as u32) / 8 - 1
            }
        }
    }

    pub(crate) fn field_type(&self) -> FieldType {
        self.field_type.get()
    }

    pub(crate) fn field_is_constant(&self) -> bool {
        self.field_is_constant.get()
    }

    /// Notes that the field which this shape added is about to hold `value`.
    #[inline]
    pub(crate) fn admit(&self, vm: &mut Vm, value: Value) {
        if value.bits() < self.field_type().floor() {
            self.field_type.set(FieldType::of(value.bits()));
            vm.fire(self.gc(), Fact::FieldType);
        }
    }

    /// Notes that the field which this shape added is about to be overwritten.
    #[inline]
    pub(crate) fn make_field_mutable(&self, vm: &mut Vm) {
        if self.field_is_constant.replace(false) {
            vm.fire(self.gc(), Fact::Value);
        }
    }

    pub(crate) fn is_stable(&self) -> bool {
        self.is_stable.get()
    }

    /// Notes that an object is about to leave this shape.
    #[inline]
    pub(crate) fn destabilize(&self, vm: &mut Vm) {
        if self.is_stable.replace(false) {
            vm.fire(self.gc(), Fact::Stable);
        }
    }
}
