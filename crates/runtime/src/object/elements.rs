//! The storage of indexed properties: dense in a store, or sparse in a table. Holes are read here.

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_abi::layout::array::MAX_DENSE_LENGTH;
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::FieldType;
use camshaft_heap::Gc;

use crate::shape::Mode;
use crate::table::{Entry, Table, hash_bits};
use crate::watchpoints::Fact;
use crate::{Array, Attributes, HeapCell, Integrity, Object, Property, PropertyKey, Store, Value, Vm};

/// A store further than this past the end makes the elements sparse.
const MAX_GAP: usize = 1024;
/// Sparse elements become dense again when one index in this many is in use.
const MIN_DENSITY: usize = 8;
/// A smaller store grows however few of its slots are in use.
const MIN_THINNED: usize = 4096;

fn grown_capacity(needed: usize) -> usize {
    (needed + needed / 2 + if needed < 4 { 2 } else { 8 }).min(MAX_DENSE_LENGTH as usize)
}

fn index_of(table: Table, entry: Entry) -> u32 {
    PropertyKey::from_raw(table.key(entry)).as_index().expect("the keys of elements are indices")
}

impl Object {
    #[inline]
    pub fn elements_kind(&self, vm: &Vm) -> ElementsKind {
        self.shape(vm).traits.elements
    }

    /// The store of dense elements, or the table of sparse ones.
    #[inline]
    pub(crate) fn elements(&self, vm: &Vm) -> Gc<Store> {
        match self.downcast::<Array>() {
            Some(array) => array.store(),
            None => self.out_of_line.get().and_then(|store| store.get_cell(0)).unwrap_or(vm.empty_store()),
        }
    }

    pub(crate) fn set_elements(&self, vm: &mut Vm, elements: Gc<Store>) {
        match self.downcast::<Array>() {
            Some(array) => array.set_store(vm, elements),
            None => self.reserve_out_of_line(vm, 0).set(&mut vm.heap, 0, Value::from(elements)),
        }
    }

    /// Dense elements lie below this.
    #[inline]
    pub(crate) fn dense_length(&self, vm: &Vm) -> usize {
        self.downcast::<Array>().map_or_else(|| self.elements(vm).capacity(), |array| array.length() as usize)
    }

    fn set_elements_kind(&self, vm: &mut Vm, kind: ElementsKind) {
        if vm.options.traces.elements_transitions {
            vm.trace_elements_transition(self.gc(), kind);
        }
        let shape = self.shape(vm).with_elements(vm, kind);
        self.set_shape(vm, shape);
    }

    fn find_sparse(&self, vm: &Vm, index: u32) -> Option<(Table, Entry)> {
        let (table, key) = (Table(self.elements(vm)), PropertyKey::index(index).raw());
        table.find(hash_bits(key), |each| each == key).map(|entry| (table, entry))
    }

    #[inline]
    pub(crate) fn find_element(&self, vm: &Vm, index: u32) -> Option<Property> {
        match self.elements_kind(vm) {
            ElementsKind::Dense { .. } if (index as usize) < self.dense_length(vm) => {
                self.elements(vm).get(index as usize).map(|value| Property::data(value, Attributes::DEFAULT))
            }
            ElementsKind::Dictionary => self.find_sparse(vm, index).map(|(table, entry)| Property {
                slot: table.value(entry),
                attributes: Attributes(table.flags(entry)),
            }),
            _ => None,
        }
    }

    /// Whether an index is certainly no own property of this object.
    #[inline]
    pub(crate) fn has_no_elements(&self, vm: &Vm) -> bool {
        let is_exotic = self.downcast::<crate::StringWrapper>().is_some_and(|wrapper| !wrapper.value.is_empty())
            || self.cell_type() == CellType::TypedArray
            || self.interceptor().is_some();
        !is_exotic
            && match self.elements_kind(vm) {
                ElementsKind::None => true,
                ElementsKind::Dictionary => Table(self.elements(vm)).is_empty(),
                ElementsKind::Dense { .. } | ElementsKind::Typed(_) => false,
            }
    }

    /// Whether a hole in this object reads as `undefined`, and can be filled without calling a setter.
    #[inline]
    pub fn inherits_no_elements(&self, vm: &Vm) -> bool {
        #[inline(never)]
        fn check(vm: &Vm, prototype: Option<Gc<Object>>) -> bool {
            let has_none =
                std::iter::successors(prototype, |each| each.prototype(vm)).all(|each| each.has_no_elements(vm));
            if has_none {
                vm.elementless_prototype.set(prototype);
            }
            has_none
        }
        let prototype = self.prototype(vm);
        prototype == vm.elementless_prototype.get() || check(vm, prototype)
    }

    /// Adds or replaces an element, and lengthens an array to include it.
    pub(crate) fn put_element(&self, vm: &mut Vm, index: u32, property: Property) {
        if property.attributes != Attributes::DEFAULT || !self.put_dense(vm, index as usize, property.slot) {
            self.put_sparse(vm, index, property);
        }
    }

    #[inline]
    pub(crate) fn put_dense(&self, vm: &mut Vm, index: usize, value: Value) -> bool {
        let traits = self.shape(vm).traits;
        let mut kind = match traits.elements {
            ElementsKind::None if traits.mode != Mode::Watched && traits.is_extensible => ElementsKind::HOLEY,
            kind @ ElementsKind::Dense { .. } => kind,
            _ => return false,
        };
        if !self.reserve_elements(vm, index) {
            return false;
        }
        let array = self.downcast::<Array>();
        kind = kind.widened(FieldType::of(value.bits()), array.is_some_and(|array| index > array.length() as usize));
        if kind != traits.elements {
            self.widen_elements(vm, kind);
        }
        let is_double = matches!(kind, ElementsKind::Dense { contents: FieldType::Number, .. });
        self.elements(vm).set(&mut vm.heap, index, if is_double { value.boxed_as_double() } else { value });
        array.inspect(|array| array.include(index as u32));
        true
    }

    /// Makes the dense store this object's own, with room for `index`, unless that would be too sparse.
    #[inline]
    pub(crate) fn reserve_elements(&self, vm: &mut Vm, index: usize) -> bool {
        let capacity = self.elements(vm).capacity();
        let fits = index < capacity + MAX_GAP
            && index < MAX_DENSE_LENGTH as usize
            && (index < capacity || capacity < MIN_THINNED || !self.is_thin_table(vm));
        if fits {
            self.reserve_capacity(vm, index + 1);
        }
        fits
    }

    /// Whether this is no array, and its dense store is nearly all holes, as when ids come and go.
    #[cold]
    fn is_thin_table(&self, vm: &Vm) -> bool {
        let store = self.elements(vm);
        self.cell_type() != CellType::Array
            && store.iter(0..store.capacity()).flatten().nth(store.capacity() / (4 * MIN_DENSITY)).is_none()
    }

    #[inline]
    pub(super) fn reserve_capacity(&self, vm: &mut Vm, needed: usize) {
        let old = self.elements(vm);
        if needed > old.capacity() || old.header().has(COPY_ON_WRITE) {
            let capacity = if needed > old.capacity() { grown_capacity(needed) } else { old.capacity() };
            let store = old.grown(vm, self.dense_length(vm), capacity);
            store.set_kind(self.elements_kind(vm));
            self.set_elements(vm, store);
        }
    }

    /// Moves dense elements to a kind that admits more.
    pub(crate) fn widen_elements(&self, vm: &mut Vm, kind: ElementsKind) {
        if let (ElementsKind::Dense { contents: old, .. }, ElementsKind::Dense { contents: new, .. }) =
            (self.elements_kind(vm), kind)
        {
            let length = self.dense_length(vm);
            if (old, new) == (FieldType::Smi, FieldType::Number) && length > 0 {
                self.reserve_capacity(vm, length);
                self.elements(vm).box_as_doubles(0..length);
            }
            // A shared store is never written, and its copy takes its flags from the kind.
            if !self.elements(vm).header().has(COPY_ON_WRITE) {
                self.elements(vm).set_kind(kind);
            }
        }
        self.set_elements_kind(vm, kind);
        self.downcast::<Array>().inspect(|array| vm.widen_allocation_site(array.site(), kind));
    }

    fn put_sparse(&self, vm: &mut Vm, index: u32, property: Property) {
        self.make_elements_sparse(vm);
        if let Some((table, entry)) = self.find_sparse(vm, index) {
            table.set_value(&mut vm.heap, entry, property.slot);
            return table.set_flags(&mut vm.heap, entry, property.attributes.0);
        }
        let old = Table(self.elements(vm));
        let was_full = old.is_full();
        let table = old.insert(vm, PropertyKey::index(index).raw(), property.slot, property.attributes.0, hash_bits);
        self.set_elements(vm, table.0);
        self.downcast::<Array>().inspect(|array| array.include(index));
        if self.shape(vm).traits.mode == Mode::Watched {
            vm.elementless_prototype.set(None);
            vm.fire(self.gc(), Fact::NoElements);
        } else if was_full {
            self.try_making_elements_dense(vm, table);
        }
    }

    fn try_making_elements_dense(&self, vm: &mut Vm, table: Table) {
        let array = self.downcast::<Array>();
        let highest = || table.entries().map(|entry| index_of(table, entry) + 1).max().unwrap_or(0);
        let length = array.map_or_else(highest, |array| array.length()) as usize;
        if length <= (MAX_DENSE_LENGTH as usize).min(table.len() * MIN_DENSITY)
            && self.shape(vm).traits.is_extensible
            && array.is_none_or(|array| array.length_is_writable())
            && table.entries().all(|entry| table.flags(entry) == Attributes::DEFAULT.0)
        {
            let store = Store::with_room_for(vm, length);
            table
                .entries()
                .for_each(|entry| store.set(&mut vm.heap, index_of(table, entry) as usize, table.value(entry)));
            self.set_elements_kind(vm, ElementsKind::HOLEY);
            self.set_elements(vm, store);
        }
    }

    pub(super) fn make_elements_sparse(&self, vm: &mut Vm) {
        if matches!(self.elements_kind(vm), ElementsKind::None | ElementsKind::Dense { .. }) {
            let (store, mut table) = (self.elements(vm), Table::new(vm, 0));
            for (value, index) in store.iter(0..self.dense_length(vm)).zip(0..) {
                if let Some(value) = value {
                    table = table.insert(vm, PropertyKey::index(index).raw(), value, Attributes::DEFAULT.0, hash_bits);
                }
            }
            self.set_elements_kind(vm, ElementsKind::Dictionary);
            self.set_elements(vm, table.0);
        }
    }

    /// Removes an element that is there.
    pub(super) fn remove_element(&self, vm: &mut Vm, index: u32) {
        let kind = self.elements_kind(vm);
        if kind != ElementsKind::Dictionary {
            self.widen_elements(vm, kind.widened(FieldType::Smi, true));
            self.reserve_capacity(vm, 0);
            self.elements(vm).clear(index as usize..index as usize + 1);
        } else if let Some((table, entry)) = self.find_sparse(vm, index) {
            table.remove(&mut vm.heap, entry, hash_bits(table.key(entry)));
            if table.is_oversized() {
                let table = table.refitted(vm, hash_bits);
                self.set_elements(vm, table.0);
            }
        }
    }

    /// Dense elements are all writable and configurable, and can always be added to, so this makes them sparse.
    pub(super) fn restrict_elements(&self, vm: &mut Vm, level: Integrity) {
        if self.cell_type() != CellType::TypedArray && self.elements_kind(vm) != ElementsKind::None {
            self.make_elements_sparse(vm);
            let table = Table(self.elements(vm));
            table.entries().for_each(|entry| {
                table.set_flags(&mut vm.heap, entry, Attributes(table.flags(entry)).restricted(level).0)
            });
        }
    }

    /// The indices of the stored elements, in ascending order, with their attributes.
    pub(crate) fn element_indices(&self, vm: &Vm) -> Vec<(u32, Attributes)> {
        match self.elements_kind(vm) {
            ElementsKind::Dense { .. } => {
                let store = self.elements(vm);
                store
                    .iter(0..self.dense_length(vm))
                    .zip(0..)
                    .filter_map(|(value, index)| value.map(|_| (index, Attributes::DEFAULT)))
                    .collect()
            }
            ElementsKind::Dictionary => {
                let table = Table(self.elements(vm));
                let mut indices: Vec<_> =
                    table.entries().map(|entry| (index_of(table, entry), Attributes(table.flags(entry)))).collect();
                indices.sort_unstable_by_key(|&(index, _)| index);
                indices
            }
            ElementsKind::None | ElementsKind::Typed(_) => Vec::new(),
        }
    }
}
