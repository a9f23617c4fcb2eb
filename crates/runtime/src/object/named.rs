//! The storage of named properties, in each of the three modes, and the moves between modes.

use camshaft_abi::cell::{CellType, ElementsKind, Header};
use camshaft_abi::layout::{property_cell, store};
use camshaft_heap::{Field, Gc};

use crate::cell::assert_layout;
use crate::library::Definition;
use crate::shape::{Descriptor, FieldLocation, Mode, Shape, Traits, Transition};
use crate::table::{Entry, Table, hash_bits};
use crate::watchpoints::Fact;
use crate::{Attributes, Function, HeapCell, Integrity, Object, Property, PropertyKey, Value, Vm, cell, set};

/// The slot of the out-of-line store that has the table, in the modes that have one.
const TABLE: usize = 1;

cell! {
    pub(crate) struct PropertyCell: PropertyCell {
        header: Header,
        value: Field<Option<Value>>,
        /// How to make the value of a built-in property that has not been read yet.
        definition: Option<&'static Definition>,
    }
}

assert_layout!(PropertyCell { value == property_cell::VALUE });

impl PropertyCell {
    const WRITTEN: u8 = 1;
    const MUTABLE: u8 = 2;

    /// A cell that starts as `undefined` or as the hole may be written once more and still be constant.
    pub(crate) fn new(vm: &mut Vm, value: Option<Value>, definition: Option<&'static Definition>) -> Gc<PropertyCell> {
        let flags =
            if definition.is_some() || value.is_some_and(|value| !value.is_undefined()) { Self::WRITTEN } else { 0 };
        vm.allocate(PropertyCell {
            header: Header::new(CellType::PropertyCell, 0, flags),
            value: Field::new(value),
            definition,
        })
    }

    /// The value as generated code would see it.
    pub(crate) fn peek(&self) -> Option<Value> {
        self.value.get()
    }

    #[inline]
    pub(crate) fn get(&self, vm: &mut Vm) -> Option<Value> {
        if let (None, Some(definition)) = (self.peek(), self.definition) {
            set!(vm, self.value, Some(definition.instantiate(vm)));
        }
        self.peek()
    }

    pub(crate) fn is_mutable(&self) -> bool {
        self.header.has(Self::MUTABLE)
    }

    /// Whether the cell has the value that the standard library gave it.
    pub(crate) fn is_pristine(&self) -> bool {
        self.definition.is_some() && !self.is_mutable()
    }

    pub(crate) fn set(&self, vm: &mut Vm, value: Value) {
        if !self.is_mutable() {
            vm.library_edits += u64::from(self.is_pristine());
            if self.header.has(Self::WRITTEN) || self.peek().is_some() || !value.is_undefined() {
                self.header.set(if self.header.has(Self::WRITTEN) { Self::MUTABLE } else { Self::WRITTEN });
            }
            vm.fire(self.gc(), Fact::Value);
        }
        set!(vm, self.value, Some(value));
    }

    /// Empties a cell that its property is leaving, so that the global caches that still have it miss.
    fn abandon(&self, vm: &mut Vm) {
        vm.library_edits += u64::from(self.is_pristine());
        set!(vm, self.value, None);
        vm.fire_all(self.gc());
    }
}

/// Where an own named property is. It is valid until the object's properties change.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Field(FieldLocation, Descriptor),
    Entry(Table, Entry),
    Cell(Table, Entry),
}

impl Place {
    #[inline]
    pub(crate) fn attributes(self) -> Attributes {
        match self {
            Place::Field(_, descriptor) => descriptor.attributes,
            Place::Entry(table, entry) | Place::Cell(table, entry) => Attributes(table.flags(entry)),
        }
    }

    #[inline]
    pub(crate) fn cell(self) -> Option<Gc<PropertyCell>> {
        match self {
            Place::Cell(table, entry) => table.value(entry).downcast(),
            _ => None,
        }
    }
}

/// How a program named the property that it adds, which tells a record from a hash table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Addition {
    Literal,
    Computed,
}

impl Addition {
    /// Whether an object of this shape should become a dictionary rather than get a shape that none has had.
    fn overflows(self, shape: &Shape) -> bool {
        const MAX_FAN_OUT: usize = 512;
        let most_spilled = if self == Addition::Literal { 900 } else { 28 };
        shape.property_count() >= shape.inline_capacity() + most_spilled || shape.fan_out() >= MAX_FAN_OUT
    }
}

pub(super) fn spilled_index(offset: u32) -> usize {
    (offset - store::VALUES as u32) as usize / 8
}

impl Object {
    #[inline]
    pub(super) fn table(&self) -> Table {
        Table(self.out_of_line.get().and_then(|store| store.get_cell(TABLE)).expect("the mode has a table"))
    }

    fn set_table(&self, vm: &mut Vm, table: Table) {
        self.reserve_out_of_line(vm, TABLE).set(&mut vm.heap, TABLE, Value::from(table.0));
    }

    #[inline(always)]
    pub(crate) fn find_named(&self, vm: &mut Vm, key: PropertyKey) -> Option<Place> {
        if self.has_lazy_properties() && [vm.names.length, vm.names.name, vm.names.prototype].contains(&key) {
            self.make_lazy_properties(vm);
        }
        self.place_of(vm, key)
    }

    /// Whether an ordinary object or an array has a property of its own, unless finding out could have any effect.
    pub(crate) fn has_own_quietly(&self, vm: &mut Vm, key: Value) -> Option<bool> {
        if !matches!(self.cell_type(), CellType::Object | CellType::Array) || key.as_object().is_some() {
            return None;
        }
        let key = key.to_property_key(vm).ok()?;
        Some(match key.as_index() {
            Some(index) => self.find_element(vm, index).is_some(),
            None => self
                .cached_ownership(vm, key)
                .unwrap_or_else(|| self.place_of(vm, key).is_some() || self.is_exotic_for(vm, key)),
        })
    }

    /// [`Object::find_named`], but blind to a function's lazy properties.
    #[inline(always)]
    pub(crate) fn place_of(&self, vm: &Vm, key: PropertyKey) -> Option<Place> {
        let shape = self.shape(vm);
        if shape.traits.mode == Mode::Fast {
            return shape.find(key).map(|(index, descriptor)| Place::Field(shape.location(index), descriptor));
        }
        let table = self.table();
        let entry = table.find(hash_bits(key.raw()), |each| each == key.raw())?;
        Some(if shape.traits.mode == Mode::Watched { Place::Cell(table, entry) } else { Place::Entry(table, entry) })
    }

    #[inline]
    pub(crate) fn field(&self, location: FieldLocation) -> Option<Value> {
        match location {
            FieldLocation::Inline(offset) => self.inline_slot(offset).get(),
            FieldLocation::OutOfLine(offset) => self.out_of_line.get()?.get(spilled_index(offset)),
        }
    }

    #[inline(always)]
    pub(super) fn set_field(&self, vm: &mut Vm, location: FieldLocation, value: Option<Value>) {
        match location {
            FieldLocation::Inline(offset) => {
                self.inline_slot(offset).set(value);
                vm.heap.write_barrier(self.gc());
            }
            FieldLocation::OutOfLine(offset) => {
                let index = spilled_index(offset);
                self.reserve_out_of_line(vm, index).set(&mut vm.heap, index, value);
            }
        }
    }

    /// Fills the fields of an object that was made with a shape that already has them.
    #[inline]
    pub fn initialize_fields(&self, vm: &mut Vm, values: &[Value]) {
        let shape = self.shape(vm);
        debug_assert_eq!(values.len(), shape.property_count() as usize);
        for (index, &value) in values.iter().enumerate().rev() {
            shape.descriptor(index as u32).owner.admit(vm, value);
            self.set_field(vm, shape.location(index as u32), Some(value));
        }
    }

    /// What a place holds, unless that is a built-in value that has not been made yet.
    #[inline]
    pub(crate) fn peek(&self, place: Place) -> Option<Value> {
        match place {
            Place::Field(location, _) => self.field(location),
            Place::Entry(table, entry) => Some(table.value(entry)),
            Place::Cell(..) => place.cell()?.peek(),
        }
    }

    #[inline(always)]
    pub(crate) fn read(&self, vm: &mut Vm, place: Place) -> Property {
        let slot = self.peek(place).or_else(|| place.cell()?.get(vm));
        Property { slot: slot.expect("a property has a value"), attributes: place.attributes() }
    }

    #[inline]
    pub(crate) fn write(&self, vm: &mut Vm, key: PropertyKey, place: Place, value: Value) {
        if let Some(function) = self.downcast::<Function>().filter(|_| key == vm.names.prototype) {
            function.forget_instances(vm);
        }
        match place {
            Place::Field(location, descriptor) => {
                descriptor.owner.make_field_mutable(vm);
                descriptor.owner.admit(vm, value);
                self.set_field(vm, location, Some(value));
            }
            Place::Entry(table, entry) => table.set_value(&mut vm.heap, entry, value),
            Place::Cell(..) => place.cell().expect("the place is a cell").set(vm, value),
        }
    }

    /// Adds a property that the object does not have, whether or not it is extensible.
    pub(crate) fn add_named(&self, vm: &mut Vm, key: PropertyKey, property: Property, addition: Addition) {
        self.make_lazy_properties(vm);
        if key == vm.names.symbol_has_instance {
            // The caches of `instanceof` have one constructor each, and check no shape.
            vm.fire(self.gc(), Fact::property(key));
        }
        let shape = self.shape(vm);
        let transition = Transition::Add(key, property.attributes);
        match shape.traits.mode {
            Mode::Fast if !addition.overflows(&shape) || shape.existing(transition).is_some() => {
                let next = shape.follow(vm, transition);
                next.admit(vm, property.slot);
                self.set_field(vm, next.location(shape.property_count()), Some(property.slot));
                self.set_shape(vm, next);
            }
            Mode::Watched => {
                let cell = PropertyCell::new(vm, Some(property.slot), None);
                self.add_cell(vm, key, cell, property.attributes);
            }
            Mode::Fast | Mode::Dictionary => {
                self.make_dictionary(vm);
                self.insert(vm, key, property.slot, property.attributes);
            }
        }
    }

    /// Makes room for more properties in an object that has a table.
    pub(crate) fn reserve_properties(&self, vm: &mut Vm, more: usize) {
        let table = self.table().rebuilt(vm, self.table().len() + more, hash_bits);
        self.set_table(vm, table);
    }

    /// Adds a property to a watched object.
    pub(crate) fn add_cell(&self, vm: &mut Vm, key: PropertyKey, cell: Gc<PropertyCell>, attributes: Attributes) {
        self.insert(vm, key, cell.into(), attributes);
        self.note_change(vm, key);
    }

    fn insert(&self, vm: &mut Vm, key: PropertyKey, value: Value, attributes: Attributes) {
        let table = self.table().insert(vm, key.raw(), value, attributes.0, hash_bits);
        if table.0 != self.table().0 {
            self.set_table(vm, table);
        }
    }

    /// Announces that a watched object's property has come, gone or changed its attributes.
    fn note_change(&self, vm: &mut Vm, key: PropertyKey) {
        let shape = self.shape(vm);
        set!(vm, shape.enumerable_keys, None);
        vm.fire(self.gc(), Fact::property(key));
    }

    /// Replaces a property's value and attributes.
    pub(super) fn redefine_named(&self, vm: &mut Vm, key: PropertyKey, place: Place, property: Property) {
        if self.read(vm, place).slot != property.slot {
            self.write(vm, key, place, property.slot);
        }
        match place {
            _ if place.attributes() == property.attributes => {}
            Place::Field(..) => self.transition(vm, Transition::Reconfigure(key, property.attributes)),
            Place::Entry(table, entry) => table.set_flags(&mut vm.heap, entry, property.attributes.0),
            Place::Cell(table, entry) => {
                self.renew_cell(vm, key, place);
                table.set_flags(&mut vm.heap, entry, property.attributes.0);
            }
        }
    }

    /// Moves a watched property to a new cell, which undoes all that was cached about it.
    pub(crate) fn renew_cell(&self, vm: &mut Vm, key: PropertyKey, place: Place) {
        if let (Place::Cell(table, entry), Some(old)) = (place, place.cell()) {
            let cell = PropertyCell::new(vm, old.peek(), old.definition.filter(|_| !old.is_mutable()));
            table.set_value(&mut vm.heap, entry, cell.into());
            old.abandon(vm);
            self.note_change(vm, key);
        }
    }

    pub(crate) fn remove_named(&self, vm: &mut Vm, key: PropertyKey, place: Place) {
        match place {
            Place::Field(location, descriptor) => match self.shape(vm).before_adding(key) {
                Some(parent) => {
                    descriptor.owner.make_field_mutable(vm);
                    self.set_field(vm, location, None);
                    self.set_shape(vm, parent);
                }
                None => {
                    self.make_dictionary(vm);
                    let place = self.find_named(vm, key).expect("the property moved to the table");
                    self.remove_named(vm, key, place);
                }
            },
            Place::Entry(table, entry) | Place::Cell(table, entry) => {
                if let Some(cell) = place.cell() {
                    cell.abandon(vm);
                    self.note_change(vm, key);
                }
                table.remove(&mut vm.heap, entry, hash_bits(key.raw()));
                if table.is_oversized() {
                    let table = table.refitted(vm, hash_bits);
                    self.set_table(vm, table);
                }
            }
        }
    }

    /// A shape keeps its ancestors alive, so an object that is amended again and again starts over as a dictionary.
    pub(super) fn transition(&self, vm: &mut Vm, transition: Transition) {
        const MAX_AMENDMENTS: u8 = 32;
        let shape = self.shape(vm).follow(vm, transition);
        self.set_shape(vm, shape);
        if shape.amendments > MAX_AMENDMENTS {
            self.make_dictionary(vm);
            let root = shape.to_dictionary(vm);
            self.set_shape(vm, root);
        }
    }

    /// Makes the object non-extensible, and its named properties as `level` says.
    pub(super) fn restrict_named(&self, vm: &mut Vm, level: Integrity) {
        self.make_lazy_properties(vm);
        self.transition(vm, Transition::Restrict(level));
        let mode = self.shape(vm).traits.mode;
        if mode != Mode::Fast {
            let table = self.table();
            for entry in table.entries() {
                let (old, key) = (Attributes(table.flags(entry)), PropertyKey::from_raw(table.key(entry)));
                if mode == Mode::Watched && old.restricted(level) != old {
                    self.renew_cell(vm, key, Place::Cell(table, entry));
                }
                table.set_flags(&mut vm.heap, entry, old.restricted(level).0);
            }
        }
    }

    /// Visits the keys and attributes in the order in which they were added.
    pub(super) fn for_each_named(&self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, PropertyKey, Attributes)) {
        let mut visit = |vm: &mut Vm, key, attributes: Attributes| {
            if !attributes.has(Attributes::PRIVATE) {
                visit(vm, key, attributes);
            }
        };
        self.make_lazy_properties(vm);
        let shape = self.shape(vm);
        if shape.traits.mode == Mode::Fast {
            (0..shape.property_count())
                .map(|index| shape.descriptor(index))
                .for_each(|each| visit(vm, each.key, each.attributes));
        } else {
            let table = self.table();
            table
                .entries()
                .for_each(|entry| visit(vm, PropertyKey::from_raw(table.key(entry)), Attributes(table.flags(entry))));
        }
    }

    /// The properties that exist so far, private ones included, in the order in which they were added.
    pub(crate) fn named_places(&self, vm: &Vm) -> Vec<(PropertyKey, Place)> {
        let shape = self.shape(vm);
        let keys: Vec<PropertyKey> = match shape.traits.mode {
            Mode::Fast => (0..shape.property_count()).map(|index| shape.descriptor(index).key).collect(),
            _ => self.table().entries().map(|entry| PropertyKey::from_raw(self.table().key(entry))).collect(),
        };
        keys.into_iter().filter_map(|key| Some((key, self.place_of(vm, key)?))).collect()
    }

    /// Moves the fields of a fast object to a table, and leaves its shape to the caller.
    fn move_fields_to_table(&self, vm: &mut Vm, shape: Gc<Shape>) {
        let mut table = Table::new(vm, shape.property_count() as usize + 1);
        for index in 0..shape.property_count() {
            let (descriptor, location) = (shape.descriptor(index), shape.location(index));
            // From here on the property can change without its shape's knowledge.
            descriptor.owner.make_field_mutable(vm);
            let value = self.field(location).expect("a property has a value");
            table = table.insert(vm, descriptor.key.raw(), value, descriptor.attributes.0, hash_bits);
            self.set_field(vm, location, None);
        }
        self.set_table(vm, table);
    }

    fn make_dictionary(&self, vm: &mut Vm) {
        let shape = self.shape(vm);
        if shape.traits.mode == Mode::Fast {
            let dictionary = shape.to_dictionary(vm);
            self.move_fields_to_table(vm, shape);
            self.set_shape(vm, dictionary);
        }
    }

    /// Puts the object in watched mode, as every prototype is, and returns its shape.
    #[inline]
    pub(crate) fn make_watched(&self, vm: &mut Vm) -> Gc<Shape> {
        if self.shape(vm).traits.mode != Mode::Watched {
            self.convert_to_watched(vm);
        }
        self.shape(vm)
    }

    fn convert_to_watched(&self, vm: &mut Vm) {
        self.make_lazy_properties(vm);
        if self.shape(vm).traits.elements != ElementsKind::None {
            self.make_elements_sparse(vm);
        }
        let shape = self.shape(vm);
        let watched = Shape::new_root(vm, Traits { mode: Mode::Watched, ..shape.traits }, 0);
        if shape.traits.mode == Mode::Fast {
            self.move_fields_to_table(vm, shape);
        }
        let table = self.table();
        for entry in table.entries() {
            let cell = PropertyCell::new(vm, Some(table.value(entry)), None);
            table.set_value(&mut vm.heap, entry, cell.into());
        }
        self.set_shape(vm, watched);
    }
}
