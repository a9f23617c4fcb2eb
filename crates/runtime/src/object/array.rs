//! Arrays: their length, and the operations on dense elements that built-ins use as fast paths.

use std::cell::Cell;
use std::ops::Range;

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_abi::layout::array::{self as layout, MAX_DENSE_LENGTH};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::FieldType;
use camshaft_heap::{Field, Gc, Trace, Tracer};

use crate::cell::assert_layout;
use crate::shape::Shape;
use crate::table::Table;
use crate::{
    Attributes, Completion, List, Object, Occurrence, Property, PropertyDescriptor, PropertyKey, Store, Value, Vm,
    cell, set,
};

/// A store whose header may have moved.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Elements(Gc<Store>);

impl Trace for Elements {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0.cell_start());
    }
}

cell! {
    /// A dense array's store is at least as long as the array, and holds only holes past its end.
    pub struct Array: Array extends Object {
        elements: Field<Elements>,
        length: Cell<u32>,
        /// The literal that made the array, or zero.
        site: Cell<u32>,
    }
}

assert_layout!(Array { elements == layout::ELEMENTS, length == layout::LENGTH, site == layout::SITE });

/// It is cheaper to move fewer elements than this than to keep room before them.
const MIN_RESIZED_AT_FRONT: usize = 64;

/// The least kind of packed array that admits these values.
#[inline]
fn kind_for(values: &[Value]) -> ElementsKind {
    let contents = match values {
        [first, ..] if first.as_number().is_none() => FieldType::of(first.bits()),
        _ => values.iter().map(|value| value.bits()).min().map_or(FieldType::Smi, FieldType::of),
    };
    ElementsKind::Dense { contents, holey: false }
}

#[inline(always)]
fn boxed_for(contents: FieldType, value: Value) -> Value {
    if contents == FieldType::Number { value.boxed_as_double() } else { value }
}

impl Array {
    const LENGTH_IS_READ_ONLY: u8 = 1;
    const FROZEN: u8 = 2;

    /// The store must suit the shape's elements kind.
    #[inline]
    pub(crate) fn with_store(vm: &mut Vm, shape: Gc<Shape>, store: Gc<Store>, length: u32) -> Gc<Array> {
        let elements = Field::new(Elements(store));
        vm.allocate(Array { object: Object::base(shape), elements, length: Cell::new(length), site: Cell::new(0) })
    }

    /// `[]`
    pub fn new(vm: &mut Vm) -> Gc<Array> {
        Array::from_values(vm, &[])
    }

    #[inline]
    pub fn from_values(vm: &mut Vm, values: &[Value]) -> Gc<Array> {
        Array::of_kind_at_least(vm, ElementsKind::PACKED_SMI, values)
    }

    /// Takes over the list's store.
    pub fn from_list(vm: &mut Vm, values: List) -> Gc<Array> {
        let (kind, store) = (kind_for(&values), values.store().unwrap_or(vm.empty_store()));
        Array::prepare_store(store, kind, values.len());
        let shape = vm.array_shape(kind);
        Array::with_store(vm, shape, store, values.len() as u32)
    }

    #[inline]
    pub(crate) fn of_kind_at_least(vm: &mut Vm, least: ElementsKind, values: &[Value]) -> Gc<Array> {
        let kind = match kind_for(values) {
            ElementsKind::Dense { contents, .. } => least.widened(contents, false),
            _ => least,
        };
        let store = if values.is_empty() { vm.empty_store() } else { Store::from_values(vm, values) };
        Array::prepare_store(store, kind, values.len());
        let shape = vm.array_shape(kind);
        Array::with_store(vm, shape, store, values.len() as u32)
    }

    /// Makes a new store of values that `kind` admits into the elements of that kind.
    pub(crate) fn prepare_store(store: Gc<Store>, kind: ElementsKind, length: usize) {
        if let (ElementsKind::Dense { contents: contents @ (FieldType::Smi | FieldType::Number), .. }, 1..) =
            (kind, store.capacity())
        {
            store.set_kind(kind);
            if contents == FieldType::Number {
                store.box_as_doubles(0..length);
            }
        }
    }

    /// An array with named properties from the start, as a regular expression's match is. `shape` comes from
    /// [`Array::shape_with`].
    pub fn with_fields(vm: &mut Vm, shape: Gc<Shape>, elements: Gc<Store>, fields: &[Value]) -> Gc<Array> {
        let array = Array::with_store(vm, shape, elements, elements.capacity() as u32);
        array.initialize_fields(vm, fields);
        array
    }

    /// The shape of packed arrays of any values that have these properties.
    pub fn shape_with(vm: &mut Vm, keys: &[PropertyKey]) -> Gc<Shape> {
        vm.array_shape(ElementsKind::PACKED).with_keys(vm, keys.iter().copied())
    }

    /// `new Array(length)`, with another prototype if one is given.
    pub fn with_length(vm: &mut Vm, length: u32, prototype: Option<Gc<Object>>) -> Gc<Array> {
        let shape = match prototype {
            Some(_) => Shape::root(vm, prototype, CellType::Array, 0),
            None => vm.array_shape(ElementsKind::PACKED_SMI),
        };
        if !(1..=layout::MAX_PREALLOCATED).contains(&length) {
            let array = Array::with_store(vm, shape, vm.empty_store(), 0);
            array.resize(vm, length);
            return array;
        }
        let (shape, store) = (shape.with_elements(vm, ElementsKind::HOLEY_SMI), Store::new(vm, length as usize));
        store.set_kind(ElementsKind::HOLEY_SMI);
        Array::with_store(vm, shape, store, length)
    }

    #[inline(always)]
    pub fn length(&self) -> u32 {
        self.length.get()
    }

    /// Lengthens the array, if need be, to have `index`.
    #[inline]
    pub(super) fn include(&self, index: u32) {
        self.length.set(self.length().max(index + 1));
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> Gc<Store> {
        self.elements.get().0
    }

    #[inline]
    pub(super) fn set_store(&self, vm: &mut Vm, store: Gc<Store>) {
        set!(vm, self.elements, Elements(store));
    }

    pub(crate) fn site(&self) -> u32 {
        self.site.get()
    }

    pub(crate) fn set_site(&self, site: u32) {
        self.site.set(site);
    }

    pub(super) fn length_is_writable(&self) -> bool {
        !self.flags().has(Self::LENGTH_IS_READ_ONLY)
    }

    pub(super) fn length_property(&self) -> Property {
        Property::data(self.length(), Attributes::NONE.with(Attributes::WRITABLE, self.length_is_writable()))
    }

    fn make_length_read_only(&self, vm: &mut Vm) {
        self.make_elements_sparse(vm);
        self.flags().set(Self::LENGTH_IS_READ_ONLY);
    }

    /// Whether the array was frozen in one step. One that was frozen a property at a time does not know it.
    pub fn is_known_frozen(&self) -> bool {
        self.flags().has(Self::FROZEN)
    }

    /// Finishes freezing an array whose elements are frozen.
    pub(super) fn mark_frozen(&self, vm: &mut Vm) {
        self.make_length_read_only(vm);
        self.flags().set(Self::FROZEN);
    }

    /// <https://tc39.es/ecma262/#sec-arraysetlength>
    pub(super) fn define_length(&self, vm: &mut Vm, mut descriptor: PropertyDescriptor) -> Completion<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let wrapped = *length.insert(value.to_uint32(vm)?);
            if f64::from(wrapped) != value.to_number(vm)? {
                return Err(vm.range_error("Invalid array length"));
            }
            descriptor.value = Some(wrapped.into());
        }
        let Some(property) = descriptor.apply_to(vm, Some(self.length_property())) else { return Ok(false) };
        let is_resized = length.is_none_or(|length| self.resize(vm, length));
        if !property.attributes.has(Attributes::WRITABLE) {
            self.make_length_read_only(vm);
        }
        Ok(is_resized)
    }

    /// Sets the length, or gets as near as elements that cannot be deleted allow.
    fn resize(&self, vm: &mut Vm, length: u32) -> bool {
        let (old, kind) = (self.length(), self.elements_kind(vm));
        if length > old.max(layout::MAX_PREALLOCATED) {
            self.make_elements_sparse(vm);
        } else if kind == ElementsKind::Dictionary {
            // Whichever is fewer is searched: the indices that go, or the elements that there are.
            let doomed = if old.saturating_sub(length) as usize <= Table(self.store()).len() {
                (length..old).filter_map(|index| Some((index, self.find_element(vm, index)?.attributes))).collect()
            } else {
                self.element_indices(vm)
            };
            for (index, attributes) in doomed.into_iter().rev().take_while(|&(index, _)| index >= length) {
                if !attributes.has(Attributes::CONFIGURABLE) {
                    self.length.set(index + 1);
                    return false;
                }
                self.remove_element(vm, index);
            }
        } else if length > old {
            self.widen_elements(vm, kind.widened(FieldType::Smi, true));
            self.reserve_capacity(vm, length as usize);
        } else if length < old {
            self.truncate(vm, length as usize);
        }
        self.length.set(length);
        true
    }

    #[inline]
    fn truncate(&self, vm: &mut Vm, length: usize) {
        const MIN_SHRUNK: usize = 64;
        let store = self.store();
        if store.header().has(COPY_ON_WRITE) || store.capacity() > MIN_SHRUNK + 4 * length {
            self.refit(vm, length);
        } else {
            store.clear(length..self.length() as usize);
        }
        self.length.set(length as u32);
    }

    /// Moves the first `length` elements to a store of their own, with room for half as many again.
    fn refit(&self, vm: &mut Vm, length: usize) {
        let store = self.store().grown(vm, length, length + length / 2);
        store.set_kind(self.elements_kind(vm));
        self.set_store(vm, store);
    }

    /// The elements, if the array is dense and its holes read as `undefined`. Then it is also extensible and all of it
    /// is writable, and the methods below may be used until JavaScript next runs.
    #[inline]
    pub fn dense(&self, vm: &Vm) -> Option<Gc<Store>> {
        (matches!(self.elements_kind(vm), ElementsKind::Dense { .. }) && self.inherits_no_elements(vm))
            .then(|| self.store())
    }

    /// Whether the array is of a dense kind, and has the usual prototype and no named properties.
    #[inline]
    pub fn is_plain(&self, vm: &mut Vm) -> bool {
        let kind = self.elements_kind(vm);
        matches!(kind, ElementsKind::Dense { .. }) && self.shape_id() == vm.array_shape(kind).id()
    }

    #[inline]
    pub fn is_packed(&self, vm: &Vm) -> bool {
        matches!(self.elements_kind(vm), ElementsKind::Dense { holey: false, .. })
    }

    /// Whether a dense array has an element at each index of a range, whatever its kind allows.
    #[inline]
    pub fn is_full(&self, vm: &Vm, range: Range<usize>) -> bool {
        self.is_packed(vm) || self.store().find(range, None, Occurrence::First).is_none()
    }

    #[inline]
    pub fn holds_only_smis(&self, vm: &Vm) -> bool {
        matches!(self.elements_kind(vm), ElementsKind::Dense { contents: FieldType::Smi, .. })
    }

    /// Defines the element after the last, of an array that is dense or that no program has seen yet.
    #[inline]
    pub fn push(&self, vm: &mut Vm, value: impl Into<Value>) {
        let (value, store, length) = (value.into(), self.store(), self.length());
        match self.elements_kind(vm) {
            ElementsKind::Dense { contents, .. }
                if value.bits() >= contents.floor()
                    && (length as usize) < store.capacity()
                    && !store.header().has(COPY_ON_WRITE) =>
            {
                store.set(&mut vm.heap, length as usize, boxed_for(contents, value));
                self.length.set(length + 1);
            }
            _ => self.put_element(vm, length, Property::data(value, Attributes::DEFAULT)),
        }
    }

    /// Adds a hole to an array literal.
    pub(crate) fn push_hole(&self, vm: &mut Vm) {
        self.resize(vm, self.length() + 1);
    }

    #[inline]
    pub fn pop_dense(&self, vm: &mut Vm) -> Option<Value> {
        let last = self.length().checked_sub(1)? as usize;
        let value = self.store().get(last);
        self.truncate(vm, last);
        value
    }

    pub fn shift_dense(&self, vm: &mut Vm) -> Option<Value> {
        let last = self.length().checked_sub(1)?;
        self.reserve_capacity(vm, 0);
        let value = self.store().get(0);
        self.set_store(vm, self.store().move_start(1));
        self.length.set(last);
        self.release_front(vm);
        value
    }

    /// Replaces a range with `items`. Does nothing and returns false if the result would be too long to be dense.
    pub fn splice_dense(&self, vm: &mut Vm, range: Range<usize>, items: &[Value]) -> bool {
        let Some(contents) = self.open_gap(vm, range.clone(), items.len(), kind_for(items)) else { return false };
        for (&item, index) in items.iter().zip(range.start..) {
            self.store().set(&mut vm.heap, index, boxed_for(contents, item));
        }
        true
    }

    /// Appends a range of another dense array, holes included. Returns false as [`Array::splice_dense`] does.
    pub fn extend_dense(&self, vm: &mut Vm, source: &Array, range: Range<usize>) -> bool {
        let (end, ElementsKind::Dense { contents: incoming, .. }) = (self.length() as usize, source.elements_kind(vm))
        else {
            return false;
        };
        let holey = !self.is_packed(vm) || !source.is_full(vm, range.clone());
        let Some(contents) =
            self.open_gap(vm, end..end, range.len(), ElementsKind::Dense { contents: incoming, holey })
        else {
            return false;
        };
        self.store().copy_from(&mut vm.heap, end, &source.store(), range);
        if (contents, incoming) == (FieldType::Number, FieldType::Smi) {
            self.store().box_as_doubles(end..self.length() as usize);
        }
        true
    }

    /// An empty array with room for `capacity` elements, unless that is too many to be dense.
    pub fn with_capacity(vm: &mut Vm, capacity: u32) -> Option<Gc<Array>> {
        let store =
            (capacity as usize <= MAX_DENSE_LENGTH as usize).then(|| Store::with_room_for(vm, capacity as usize))?;
        store.set_kind(ElementsKind::PACKED_SMI);
        let shape = vm.array_shape(ElementsKind::PACKED_SMI);
        Some(Array::with_store(vm, shape, store, 0))
    }

    /// Gives an empty array room for this many elements, unless that is too many to make ahead.
    pub fn reserve(&self, vm: &mut Vm, capacity: u32) {
        if (1..=layout::MAX_PREALLOCATED).contains(&capacity) && self.length() == 0 && self.dense(vm).is_some() {
            let store = Store::with_room_for(vm, capacity as usize);
            store.set_kind(self.elements_kind(vm));
            self.set_store(vm, store);
        }
    }

    /// A packed array with all the values of a store that has no holes.
    pub fn copy_of(vm: &mut Vm, values: &Store) -> Gc<Array> {
        Array::copy_range(vm, ElementsKind::PACKED, values, 0..values.capacity())
    }

    /// An ordinary array with a range of this one's elements, holes included.
    pub fn slice_dense(&self, vm: &mut Vm, range: Range<usize>) -> Gc<Array> {
        Array::copy_range(vm, self.elements_kind(vm), &self.store(), range)
    }

    /// A new array of some of a store's values, which `kind` admits.
    pub fn copy_range(vm: &mut Vm, kind: ElementsKind, source: &Store, range: Range<usize>) -> Gc<Array> {
        let (shape, length) = (vm.array_shape(kind), range.len());
        if length == 0 {
            return Array::with_store(vm, shape, vm.empty_store(), 0);
        }
        let store = Store::with_room_for(vm, length);
        store.set_kind(kind);
        store.copy_from(&mut vm.heap, 0, source, range);
        Array::with_store(vm, shape, store, length as u32)
    }

    pub fn fill_dense(&self, vm: &mut Vm, range: Range<usize>, value: Value) {
        if !range.is_empty() {
            // The first element settles the kind, and how the value is boxed.
            self.splice_dense(vm, range.start..range.start + 1, &[value]);
            let (store, boxed) = (self.store(), self.store().get(range.start));
            range.for_each(|index| store.set(&mut vm.heap, index, boxed));
        }
    }

    pub fn reverse_dense(&self, vm: &mut Vm) {
        let length = self.length() as usize;
        self.reserve_capacity(vm, length);
        let store = self.store();
        for (low, high) in (0..length / 2).zip((0..length).rev()) {
            let value = store.get(low);
            store.set(&mut vm.heap, low, store.get(high));
            store.set(&mut vm.heap, high, value);
        }
    }

    /// Turns a range into room for `count` values of the kind `incoming`. Returns what the array then holds.
    #[inline(always)]
    fn open_gap(&self, vm: &mut Vm, range: Range<usize>, count: usize, incoming: ElementsKind) -> Option<FieldType> {
        let (old_length, old_kind) = (self.length() as usize, self.elements_kind(vm));
        let length = old_length - range.len() + count;
        let ElementsKind::Dense { contents, holey } = incoming else { return None };
        let kind @ ElementsKind::Dense { contents, .. } = old_kind.widened(contents, holey) else { return None };
        if length > MAX_DENSE_LENGTH as usize {
            return None;
        }
        if kind != old_kind {
            self.widen_elements(vm, kind);
        }
        if range.start == 0 && count != range.end && old_length - range.end >= MIN_RESIZED_AT_FRONT {
            self.resize_at_front(vm, count as isize - range.end as isize);
            return Some(contents);
        } else if old_length == 0 && length > self.store().capacity() {
            // Most arrays that are filled in one go never grow, but for the one more element of `[...array, item]`.
            let store = Store::with_room_for(vm, length + 1);
            store.set_kind(kind);
            self.set_store(vm, store);
        } else if length + old_length > 0 {
            self.reserve_capacity(vm, length);
        }
        let store = self.store();
        if count != range.len() && range.start < old_length {
            store.copy_from(&mut vm.heap, range.start + count, &store, range.end..old_length);
            store.clear(length.min(old_length)..old_length);
        }
        self.length.set(length as u32);
        Some(contents)
    }

    /// Adds holes before the first element, or drops the first elements, in amortized constant time for each.
    #[inline(never)]
    fn resize_at_front(&self, vm: &mut Vm, growth: isize) {
        self.reserve_capacity(vm, 0);
        let (mut store, length) = (self.store(), self.length() as usize);
        if (store.headroom() as isize) < growth {
            // The room at the back is kept, or growing at each end in turn would copy every time.
            let (room, capacity) = (1 + growth as usize + length / 2, store.capacity().min(2 * length));
            store = Store::with_room_for(vm, room + capacity).move_start(room as isize);
            store.set_kind(self.elements_kind(vm));
            store.copy_from(&mut vm.heap, 0, &self.store(), 0..length);
        }
        self.set_store(vm, store.move_start(-growth));
        self.length.set(length.wrapping_add_signed(growth) as u32);
        if growth < 0 {
            self.release_front(vm);
        }
    }

    /// Moves to a smaller store once what has been dropped from the front is most of this one.
    #[inline]
    fn release_front(&self, vm: &mut Vm) {
        const MIN_RELEASED: usize = 1024;
        let length = self.length() as usize;
        if self.store().headroom() > MIN_RELEASED + 4 * length {
            self.refit(vm, length);
        }
    }
}
