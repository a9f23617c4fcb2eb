//! What is cacheable about loading and storing a named property, and about `instanceof`.

use camshaft_abi::cache::{Action, MAX_POLYMORPHISM, MegamorphicLine};
use camshaft_abi::cell::{CellType, ElementsKind, Intrinsic, ShapeId};
use camshaft_abi::feedback::instance_of;
use camshaft_bytecode::SlotKind;
use camshaft_heap::Gc;
use smallvec::SmallVec;

use super::Plan;
use crate::feedback::Slot;
use crate::object::{Addition, Place};
use crate::shape::{FieldLocation, Mode};
use crate::watchpoints::{Dependent, Fact};
use crate::{
    Accessor, Array, Attributes, Builtin, Completion, Function, Iterable, NativeFunction, Object, PropertyKey, Value,
    Vm,
};

/// Where a search along a chain ended.
enum Found {
    At(Gc<Object>, Place),
    Nowhere,
    /// At an object whose shape does not say.
    Unknown,
}

impl Plan {
    /// Searches from `start`, and relies on what it finds in watched objects.
    fn search(&mut self, vm: &mut Vm, start: Option<Gc<Object>>, key: PropertyKey) -> Found {
        let mut next = start;
        while let Some(object) = next {
            let mode = object.shape(vm).traits.mode;
            if mode == Mode::Dictionary || object.is_exotic_for(vm, key) {
                return Found::Unknown;
            } else if mode == Mode::Watched {
                self.relies_on.push((object.erase(), Fact::property(key)));
            }
            if let Some(place) = object.find_named(vm, key) {
                return Found::At(object, place);
            }
            next = object.prototype(vm);
        }
        Found::Nowhere
    }

    /// Aims the entry at a property, as data or as an accessor.
    pub(super) fn at(mut self, vm: &mut Vm, place: Place) -> Plan {
        let actions = match place {
            Place::Field(FieldLocation::Inline(offset), _) => {
                self.entry.offset = offset;
                [Action::InlineField, Action::InlineAccessor]
            }
            Place::Field(FieldLocation::OutOfLine(offset), _) => {
                self.entry.offset = offset;
                [Action::OutOfLineField, Action::OutOfLineAccessor]
            }
            Place::Entry(..) | Place::Cell(..) => {
                let cell = place.cell().expect("a search does not end in a dictionary");
                cell.get(vm);
                self.entry.data = cell.address() as u64;
                [Action::Cell, Action::CellAccessor]
            }
        };
        self.doing(actions[usize::from(place.attributes().has(Attributes::ACCESSOR))])
    }

    pub(super) fn for_load(vm: &mut Vm, receiver: Value, shape: ShapeId, key: PropertyKey) -> Plan {
        let (mut plan, object) = (Plan::new(shape, Action::Runtime), receiver.as_object());
        if key == vm.names.length {
            let is_dense = |array: Gc<Object>| matches!(array.elements_kind(vm), ElementsKind::Dense { .. });
            if shape == ShapeId::STRING {
                return plan.doing(Action::StringLength);
            } else if object.is_some_and(|object| object.cell_type() == CellType::Array && is_dense(object)) {
                return plan.doing(Action::ArrayLength);
            }
        }
        let start = object.or_else(|| receiver.primitive_prototype(vm));
        match plan.search(vm, start, key) {
            // The search has made a function's lazy properties, which others of its old shape still lack.
            _ if receiver.cache_shape() != Some(shape) => Plan::new(shape, Action::Runtime),
            Found::At(_, place) => {
                let mut plan = plan.at(vm, place);
                let cell = place.cell().filter(|cell| !cell.is_mutable());
                let getter =
                    cell.and_then(|cell| cell.peek()?.downcast::<Accessor>()?.getter?.downcast::<NativeFunction>());
                if getter.is_some_and(|getter| getter.intrinsic() == Intrinsic::TypedArrayLength)
                    && receiver.downcast::<crate::TypedArray>().is_some_and(|array| array.is_inline(vm))
                {
                    plan.relies_on.extend(cell.map(|cell| (cell.erase(), Fact::Value)));
                    return plan.doing(Action::TypedArrayLength);
                }
                plan
            }
            Found::Nowhere => plan.doing(Action::Missing),
            Found::Unknown => Plan::new(shape, Action::Runtime),
        }
    }

    /// Does a store by `store`, and gives `attach` the entry that would have done it.
    pub(super) fn run_store(
        vm: &mut Vm,
        object: Gc<Object>,
        key: PropertyKey,
        is_definition: bool,
        store: impl FnOnce(&mut Vm) -> Completion,
        attach: impl FnOnce(&mut Vm, Plan),
    ) -> Completion {
        let (shape, was_lazy) = (object.shape(vm), object.has_lazy_properties());
        let (mut plan, uncached) = (Plan::new(shape.id(), Action::Runtime), Plan::new(shape.id(), Action::Runtime));
        let existing = match plan.search(vm, Some(object), key) {
            _ if was_lazy || (object.cell_type() == CellType::Function && key == vm.names.prototype) => Err(uncached),
            Found::At(holder, place)
                if holder != object && (is_definition || place.attributes().has(Attributes::WRITABLE)) =>
            {
                Ok(None)
            }
            Found::At(_, place) if place.attributes() == Attributes::DEFAULT => Ok(Some(place)),
            Found::At(_, place) if !is_definition && place.attributes().has(Attributes::WRITABLE) => Ok(Some(place)),
            Found::At(_, place) if !is_definition && place.attributes().has(Attributes::ACCESSOR) => {
                Err(std::mem::replace(&mut plan, uncached).at(vm, place))
            }
            Found::Nowhere => Ok(None),
            Found::At(..) | Found::Unknown => Err(uncached),
        };
        let existing = match existing {
            Ok(existing) => existing,
            // These may run JavaScript, after which the plan could be stale.
            Err(plan) => {
                attach(vm, plan);
                return store(vm);
            }
        };

        let result = store(vm);
        let new_shape = object.shape(vm);
        let place = match existing {
            Some(place) => Some(place).filter(|place| place.cell().is_none_or(|cell| cell.is_mutable())),
            None => object.find_named(vm, key).filter(|_| new_shape.before_adding(key) == Some(shape)),
        };
        plan = match place {
            Some(place) => plan.at(vm, place),
            None => Plan::new(shape.id(), Action::Runtime),
        };
        if let Some(Place::Field(_, descriptor)) = place {
            if existing.is_some() {
                // A definition of the same value did not count as a write, but the cache will write any.
                descriptor.owner.make_field_mutable(vm);
            }
            (plan.entry.new_shape, plan.entry.data) = (new_shape.id(), descriptor.owner.field_type().floor());
        }
        attach(vm, plan);
        // The old shape may have no object left, and had to last until it was cached.
        std::hint::black_box(shape);
        result
    }
}

impl Vm {
    #[inline]
    pub(crate) fn get_property(&mut self, receiver: Value, key: PropertyKey, slot: Slot) -> Completion {
        self.cache_load(receiver, key, slot);
        receiver.get(self, key)
    }

    #[inline]
    pub(crate) fn cache_load(&mut self, receiver: Value, key: PropertyKey, slot: Slot) {
        let (kind, bits) = (SlotKind::LoadProperty, key.raw().bits());
        if let Some(shape) = receiver
            .cache_shape()
            .filter(|&shape| !slot.is_scratch(self) && slot.cached(self, kind, shape, bits).is_none())
        {
            let plan = Plan::for_load(self, receiver, shape, key);
            slot.attach(self, kind, bits, plan);
        }
    }

    /// Assigns, and throws if that is refused in strict code.
    #[inline]
    pub(crate) fn assign(&mut self, receiver: Value, key: PropertyKey, value: Value, addition: Addition) -> Completion {
        if receiver.assign(self, key, value, addition)? || !self.is_strict() {
            Ok(value)
        } else {
            Err(receiver.refused_store(self, key))
        }
    }

    pub(crate) fn set_property(&mut self, receiver: Value, key: PropertyKey, value: Value, slot: Slot) -> Completion {
        let store = |vm: &mut Vm| vm.assign(receiver, key, value, Addition::Literal);
        match receiver.as_object().filter(|_| !slot.is_scratch(self)) {
            Some(object) => Plan::run_store(self, object, key, false, store, |vm, plan| {
                slot.attach(vm, SlotKind::StoreProperty, key.raw().bits(), plan);
            }),
            None => store(self),
        }
    }

    pub(crate) fn define_property(
        &mut self,
        object: Gc<Object>,
        key: PropertyKey,
        value: Value,
        slot: Slot,
    ) -> Completion {
        let store = |vm: &mut Vm| {
            if object.cell_type() == CellType::Object && object.can_add(vm, key) && object.find_named(vm, key).is_none()
            {
                object.add_named(vm, key, crate::Property::data(value, Attributes::DEFAULT), Addition::Literal);
                return Ok(value);
            }
            object.create_data_property(vm, key, value).map(|()| value)
        };
        if slot.is_scratch(self) {
            return store(self);
        }
        Plan::run_store(self, object, key, true, store, |vm, plan| {
            slot.attach(vm, SlotKind::StoreProperty, key.raw().bits() | MegamorphicLine::DEFINITION_BIT, plan);
        })
    }

    /// [`Vm::iterates_by_index`]. The site's entries are the shapes for which it holds.
    pub(crate) fn is_plain_array(&mut self, value: Value, slot: Slot) -> bool {
        let Some(array) = value.downcast::<Array>() else { return false };
        let (shape, kind) = (array.shape(self), SlotKind::LoadProperty);
        if slot.entries().any(|entry| entry.shape == shape.id()) {
            return true;
        } else if !self.iterates_by_index(value) {
            return false;
        }
        if shape.traits.mode == Mode::Fast && slot.entries().count() < MAX_POLYMORPHISM {
            let (mut plan, iterator) =
                (Plan::new(shape.id(), Action::Missing), self.builtin(Builtin::ArrayIteratorPrototype));
            for (start, key) in [
                (array.as_object(), self.names.symbol_iterator),
                (iterator, self.names.next),
                (iterator, self.names.return_),
            ] {
                if let Found::At(_, place) = plan.search(self, Some(start), key) {
                    plan.relies_on.extend(place.cell().map(|cell| (cell.erase(), Fact::Value)));
                }
            }
            slot.attach(self, kind, 0, plan);
        }
        true
    }

    /// The iterable, if it is an array that stands for its own values. The site's entries are the shapes of those.
    #[inline]
    fn as_own_values(&mut self, iterable: Value, slot: Slot) -> Option<Gc<Array>> {
        iterable.downcast::<Array>().filter(|array| array.is_packed(self) && self.is_plain_array(iterable, slot))
    }

    pub(crate) fn append_spread(&mut self, array: Gc<Array>, iterable: Value, slot: Slot) -> Completion<()> {
        match self.as_own_values(iterable, slot) {
            Some(source) => array.append_rest(self, source, 0),
            None => Iterable::require(self, iterable)?.append_to(self, array),
        }
    }

    pub(crate) fn spread(&mut self, leading: impl Iterator<Item = Value>, iterable: Value, slot: Slot) -> Completion {
        let plain = self.as_own_values(iterable, slot);
        // The values stay in the caller's frame.
        let mut values: SmallVec<[Value; 16]> = leading.collect();
        match plain {
            Some(_) if values.is_empty() => Ok(iterable),
            Some(array) => {
                values.extend(array.store().iter(0..array.length() as usize).flatten());
                let all = Array::of_kind_at_least(self, ElementsKind::PACKED, &values);
                std::hint::black_box(array);
                Ok(all.into())
            }
            None => {
                let all = Array::of_kind_at_least(self, ElementsKind::PACKED, &values);
                Iterable::require(self, iterable)?.append_to(self, all).map(|()| all.into())
            }
        }
    }

    pub(crate) fn instance_of(&mut self, value: Value, constructor: Value, slot: Slot) -> Completion {
        if let Some(site) = Some(slot)
            .filter(|slot| !slot.has_given_up_on_constructors())
            .and_then(|slot| slot.site(self, SlotKind::InstanceOf))
        {
            let cacheable = constructor.as_callable().filter(|_| slot.word(instance_of::CONSTRUCTOR).get() == 0);
            let mut cached = instance_of::ANY_CONSTRUCTOR;
            if let Some((constructor, (plan, prototype))) =
                cacheable.and_then(|each| Some((each, Plan::for_instance_of(self, each)?)))
            {
                self.heap.tenure(constructor);
                plan.register(self, Dependent::Site(site));
                slot.word(instance_of::PROTOTYPE).set(prototype.address() as u64);
                cached = constructor.address() as u64;
            }
            self.tracing_cache(slot, SlotKind::InstanceOf, None, |_| slot.word(instance_of::CONSTRUCTOR).set(cached));
        }
        value.instance_of(self, constructor).map(Value::from)
    }
}

impl Plan {
    /// The prototype that `instanceof` looks for with this constructor, and what that relies on.
    fn for_instance_of(vm: &mut Vm, constructor: Gc<Object>) -> Option<(Plan, Gc<Object>)> {
        let mut plan = Plan::new(constructor.shape_id(), Action::Runtime);
        let Found::At(_, method) = plan.search(vm, Some(constructor), vm.names.symbol_has_instance) else {
            return None;
        };
        let place = constructor.find_named(vm, vm.names.prototype)?;
        let prototype = constructor.read(vm, place).as_data()?.as_object()?;
        let is_usual = method.cell()?.get(vm) == Some(vm.builtin(Builtin::FunctionHasInstance).into());
        let is_fixed = |place: Place| !place.attributes().has(Attributes::HIDDEN);
        plan.relies_on.push((constructor.erase(), Fact::Instances));
        if constructor.shape(vm).traits.mode != Mode::Watched {
            plan.relies_on.push((constructor.erase(), Fact::property(vm.names.symbol_has_instance)));
        }
        let is_watchable =
            is_fixed(place) || constructor.downcast::<Function>().is_some_and(|function| function.is_constructor());
        (is_usual && is_fixed(method) && is_watchable && constructor.cell_type() != CellType::BoundFunction)
            .then_some((plan, prototype))
    }
}
