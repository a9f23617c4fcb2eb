//! Properties, their attributes, and the partial descriptions from which they are defined.

use std::ops::BitOr;

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::layout::accessor;
use camshaft_heap::Gc;

use crate::cell::assert_layout;
use crate::{Completion, Object, Value, Vm, cell};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attributes(pub(crate) u8);

impl Attributes {
    pub const NONE: Attributes = Attributes(0);
    pub const WRITABLE: Attributes = Attributes(1);
    pub const ENUMERABLE: Attributes = Attributes(2);
    pub const CONFIGURABLE: Attributes = Attributes(4);
    /// The property's value is an [`Accessor`].
    pub const ACCESSOR: Attributes = Attributes(8);
    /// A private element, which is neither listed nor frozen.
    pub(crate) const PRIVATE: Attributes = Attributes(16);
    /// What assignment creates.
    pub const DEFAULT: Attributes = Attributes(1 | 2 | 4);
    /// Writable and configurable, as methods are.
    pub const HIDDEN: Attributes = Attributes(1 | 4);

    #[inline(always)]
    pub const fn has(self, other: Attributes) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, other: Attributes, is_set: bool) -> Attributes {
        Attributes(if is_set { self.0 | other.0 } else { self.0 & !other.0 })
    }

    pub(crate) fn restricted(self, level: Integrity) -> Attributes {
        match level {
            _ if self.has(Attributes::PRIVATE) => self,
            Integrity::NonExtensible => self,
            Integrity::Sealed => self.with(Attributes::CONFIGURABLE, false),
            Integrity::Frozen => self.with(Attributes::HIDDEN, false),
        }
    }
}

impl BitOr for Attributes {
    type Output = Attributes;

    fn bitor(self, other: Attributes) -> Attributes {
        self.with(other, true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Integrity {
    NonExtensible,
    Sealed,
    Frozen,
}

cell! {
    /// A getter and a setter. It never changes, so knowing the pair is knowing its halves.
    pub struct Accessor: Accessor {
        header: Header,
        pub getter: Option<Gc<Object>>,
        pub setter: Option<Gc<Object>>,
    }
}

assert_layout!(Accessor { getter == accessor::GETTER, setter == accessor::SETTER });

impl Accessor {
    pub fn new(vm: &mut Vm, getter: Option<Gc<Object>>, setter: Option<Gc<Object>>) -> Gc<Accessor> {
        vm.allocate(Accessor { header: Header::new(CellType::Accessor, 0, 0), getter, setter })
    }

    #[inline]
    pub(crate) fn get(&self, vm: &mut Vm, receiver: Value) -> Completion {
        self.getter.map_or(Ok(Value::UNDEFINED), |getter| getter.call(vm, receiver, &[]))
    }
}

#[derive(Clone, Copy)]
pub struct Property {
    /// For an accessor property, its [`Accessor`].
    pub(crate) slot: Value,
    pub attributes: Attributes,
}

impl Property {
    #[inline]
    pub fn data(value: impl Into<Value>, attributes: Attributes) -> Property {
        Property { slot: value.into(), attributes }
    }

    pub fn accessor(accessor: Gc<Accessor>, attributes: Attributes) -> Property {
        Property {
            slot: accessor.into(),
            attributes: attributes.with(Attributes::WRITABLE, false) | Attributes::ACCESSOR,
        }
    }

    #[inline]
    pub fn as_data(self) -> Option<Value> {
        (!self.attributes.has(Attributes::ACCESSOR)).then_some(self.slot)
    }

    #[inline]
    pub fn as_accessor(self) -> Option<Gc<Accessor>> {
        if self.attributes.has(Attributes::ACCESSOR) { self.slot.downcast() } else { None }
    }

    /// The value, from the getter if there is one.
    #[inline]
    pub fn get(self, vm: &mut Vm, receiver: Value) -> Completion {
        match self.as_accessor() {
            None => Ok(self.slot),
            Some(accessor) => accessor.get(vm, receiver),
        }
    }
}

/// <https://tc39.es/ecma262/#sec-property-descriptor-specification-type>
#[derive(Clone, Copy, Default)]
pub struct PropertyDescriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    /// The inner `None` is `undefined`.
    pub get: Option<Option<Gc<Object>>>,
    pub set: Option<Option<Gc<Object>>>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl PropertyDescriptor {
    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The property that results from applying this to `current`, or `None` if `current` forbids it.
    ///
    /// <https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor>
    pub fn apply_to(&self, vm: &mut Vm, current: Option<Property>) -> Option<Property> {
        let old = current.unwrap_or(Property::data(Value::UNDEFINED, Attributes::NONE));
        let attribute =
            |given: Option<bool>, which| Attributes::NONE.with(which, given.unwrap_or(old.attributes.has(which)));
        let common =
            attribute(self.enumerable, Attributes::ENUMERABLE) | attribute(self.configurable, Attributes::CONFIGURABLE);
        let new = match old.as_accessor() {
            pair if self.is_accessor() || (pair.is_some() && !self.is_data()) => {
                let getter = self.get.unwrap_or(pair.and_then(|pair| pair.getter));
                let setter = self.set.unwrap_or(pair.and_then(|pair| pair.setter));
                let unchanged = pair.filter(|pair| pair.getter == getter && pair.setter == setter);
                Property::accessor(unchanged.unwrap_or_else(|| Accessor::new(vm, getter, setter)), common)
            }
            _ => {
                let value = self.value.or(old.as_data()).unwrap_or(Value::UNDEFINED);
                Property::data(value, common | attribute(self.writable, Attributes::WRITABLE))
            }
        };
        let is_allowed = if current.is_none() || old.attributes.has(Attributes::CONFIGURABLE) {
            true
        } else if old.attributes.has(Attributes::WRITABLE) {
            new.attributes | Attributes::WRITABLE == old.attributes
        } else {
            new.attributes == old.attributes
                && (new.slot == old.slot || (new.as_data().is_some() && new.slot.same_value(vm, old.slot)))
        };
        is_allowed.then_some(new)
    }
}

impl From<Property> for PropertyDescriptor {
    fn from(property: Property) -> PropertyDescriptor {
        PropertyDescriptor {
            value: property.as_data(),
            writable: property.as_data().map(|_| property.attributes.has(Attributes::WRITABLE)),
            get: property.as_accessor().map(|pair| pair.getter),
            set: property.as_accessor().map(|pair| pair.setter),
            enumerable: Some(property.attributes.has(Attributes::ENUMERABLE)),
            configurable: Some(property.attributes.has(Attributes::CONFIGURABLE)),
        }
    }
}
