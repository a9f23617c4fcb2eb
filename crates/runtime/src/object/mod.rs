//! Objects. The layers, from the bottom: `named` and `elements` store properties and ask no questions; `own` adds the
//! exotic objects and the rules for redefinition; `inherited` walks prototype chains.

mod array;
mod copying;
mod descriptor;
mod elements;
mod enumeration;
mod exotic;
mod inherited;
mod interception;
mod named;
mod own;
mod property;
mod proxy;
mod record;
mod typed_array;
mod typed_element;

use std::cell::Cell;

use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_abi::layout::{function, object as layout};
use camshaft_heap::{Field, Gc, Trace, Tracer};

pub use array::Array;
pub(crate) use copying::CopyPlans;
pub(crate) use enumeration::Enumerator;
pub use enumeration::Keys;
pub(crate) use exotic::MappedArguments;
pub use exotic::{PrimitiveWrapper, StringWrapper};
pub(crate) use interception::Interceptor;
pub(crate) use named::{Addition, Place, PropertyCell};
pub use property::{Accessor, Attributes, Integrity, Property, PropertyDescriptor};
pub use proxy::Proxy;
pub use record::Record;
pub use typed_array::TypedArray;

use crate::cell::{HeapCell, assert_layout, downcast};
use crate::realm::ShapeKind;
use crate::shape::Shape;
use crate::{Store, Value, Vm};

/// What every object starts with.
#[repr(C)]
pub struct Object {
    header: Header,
    out_of_line: Field<Option<Gc<Store>>>,
}

assert_layout!(Object { out_of_line == layout::OUT_OF_LINE });

// SAFETY: every type of object starts with one.
unsafe impl HeapCell for Object {
    const TYPE: CellType = CellType::Object;

    #[inline(always)]
    fn admits(cell_type: CellType) -> bool {
        cell_type >= CellType::FIRST_OBJECT
    }
}

impl Trace for Object {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_by_id(self.header.word.get());
        self.out_of_line.trace(tracer);
    }
}

/// An object whose cell is filled up with inline slots.
#[repr(C)]
pub(crate) struct PlainObject(Object);

impl Trace for PlainObject {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        for offset in (layout::INLINE_SLOTS as u32..self.0.gc().size() as u32).step_by(8) {
            self.0.inline_slot(offset).get().trace(tracer);
        }
    }
}

impl Object {
    /// The inline slots of an object that starts empty, and of which nothing more is known.
    pub(crate) const DEFAULT_INLINE_SLOTS: u32 = 4;

    /// The start of a new object, to be given to [`Vm::allocate`].
    ///
    /// An id on the stack would not keep its shape alive. So until the object is in the heap it holds the shape itself,
    /// in place of its out-of-line store, and [`Object::take_shape`] then moves the id to the header.
    #[inline]
    pub fn base(shape: Gc<Shape>) -> Object {
        // SAFETY: the field is only ever read back as a shape.
        let out_of_line = Field::new(Some(unsafe { shape.cast() }));
        Object { header: Header::new(shape.traits.cell_type, 0, 0), out_of_line }
    }

    #[inline(always)]
    pub(crate) fn take_shape(&mut self) {
        let shape = std::mem::replace(&mut self.out_of_line, Field::new(None)).get();
        self.header.word.set(shape.expect("an object starts from its base").header().word.get());
    }

    /// [`Object::base`], for the usual case of a first shape with no inline slots.
    pub fn base_of<T: HeapCell>(vm: &mut Vm, prototype: Gc<Object>) -> Object {
        Object::base(Shape::root(vm, Some(prototype), T::TYPE, 0))
    }

    /// `{}`
    pub fn new(vm: &mut Vm) -> Gc<Object> {
        let shape = vm.realm_shape(ShapeKind::EmptyObject);
        Object::with_shape(vm, shape)
    }

    pub fn with_prototype(vm: &mut Vm, prototype: Option<Gc<Object>>) -> Gc<Object> {
        let shape = Shape::root(vm, prototype, CellType::Object, Self::DEFAULT_INLINE_SLOTS);
        Object::with_shape(vm, shape)
    }

    /// A plain object. The caller fills any fields that the shape has, before anything else can see it.
    #[inline]
    pub fn with_shape(vm: &mut Vm, shape: Gc<Shape>) -> Gc<Object> {
        debug_assert!(matches!(shape.traits.cell_type, CellType::Object | CellType::Arguments));
        vm.allocate_with_tail(Object::base(shape), 8 * shape.inline_capacity() as usize)
    }

    #[inline(always)]
    pub fn as_object(&self) -> Gc<Object> {
        self.gc()
    }

    #[inline(always)]
    pub fn as_value(&self) -> Value {
        self.gc().into()
    }

    #[inline(always)]
    pub fn downcast<T: HeapCell>(&self) -> Option<Gc<T>> {
        downcast(self.gc().erase())
    }

    #[inline(always)]
    pub fn cell_type(&self) -> CellType {
        self.header.cell_type
    }

    #[inline(always)]
    pub(crate) fn flags(&self) -> &Header {
        &self.header
    }

    #[inline(always)]
    pub fn is_callable(&self) -> bool {
        self.cell_type() >= CellType::FIRST_CALLABLE
    }

    #[inline]
    pub fn is_constructor(&self) -> bool {
        self.is_callable() && self.header.has(function::CONSTRUCTOR)
    }

    #[inline(always)]
    pub fn shape_id(&self) -> ShapeId {
        ShapeId(self.header.word.get())
    }

    #[inline(always)]
    pub fn shape(&self, vm: &Vm) -> Gc<Shape> {
        vm.shapes.get(self.shape_id()).expect("an object keeps its shape alive")
    }

    #[inline]
    fn set_shape(&self, vm: &mut Vm, shape: Gc<Shape>) {
        if shape.id() != self.shape_id() {
            self.shape(vm).destabilize(vm);
            self.header.word.set(shape.id().0);
        }
    }

    /// The prototype that the shape has, without asking an exotic object.
    #[inline(always)]
    pub fn prototype(&self, vm: &Vm) -> Option<Gc<Object>> {
        vm.shapes.prototype(self.shape_id())
    }

    #[inline(always)]
    fn inline_slot(&self, offset: u32) -> &Cell<Option<Value>> {
        debug_assert!((offset as usize) < self.gc().size());
        // SAFETY: offsets come from the object's shape, and its cell was sized from that.
        unsafe { &*self.gc().as_ptr().byte_add(offset as usize).cast() }
    }

    pub(crate) fn out_of_line(&self) -> Option<Gc<Store>> {
        self.out_of_line.get()
    }

    /// The out-of-line store, grown if need be to have the slot `index`.
    #[inline]
    pub(crate) fn reserve_out_of_line(&self, vm: &mut Vm, index: usize) -> Gc<Store> {
        let store = match self.out_of_line.get() {
            Some(store) if index < store.capacity() => return store,
            Some(store) => store.grown(vm, store.capacity(), index + index / 2 + 2),
            None => Store::with_room_for(vm, index + 1 + usize::from(index > 0)),
        };
        crate::set!(vm, self.out_of_line, Some(store));
        store
    }
}
