//! Object and array literals: their shapes, and the allocation sites that remember what kind their arrays ended in.

use camshaft_abi::cell::{CellType, ElementsKind, ShapeId};
use camshaft_abi::feedback::{array_literal, object_literal};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::FieldType;
use camshaft_bytecode::{Opcode, SlotKind};
use camshaft_heap::Gc;

use super::Site;
use crate::feedback::{FeedbackVector, Slot};
use crate::shape::Shape;
use crate::stack::Activation;
use crate::watchpoints::Fact;
use crate::{Array, Builtin, Object, PropertyKey, Store, Value, Vm};

/// The array literals that have run, by the number that their arrays carry. Zero is no site.
#[derive(Default)]
pub(crate) struct AllocationSites {
    /// Held weakly. An array may outlive its site and so misinform a later one, which is harmless.
    sites: Vec<Option<Site>>,
    free: Vec<u32>,
}

impl AllocationSites {
    fn add(&mut self, site: Site) -> u32 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.sites.push(None);
            self.sites.len() as u32
        });
        self.sites[number as usize - 1] = Some(site);
        number
    }

    pub(crate) fn prune(&mut self) {
        self.remove(|vector| !vector.is_marked());
    }

    pub(crate) fn forget(&mut self, cleared: Gc<FeedbackVector>) {
        self.remove(|vector| vector == cleared);
    }

    fn remove(&mut self, is_gone: impl Fn(Gc<FeedbackVector>) -> bool) {
        for (site, number) in self.sites.iter_mut().zip(1..) {
            if site.take_if(|site| is_gone(site.vector)).is_some() {
                self.free.push(number);
            }
        }
    }
}

impl Slot {
    /// The shape that a literal's site has.
    pub(crate) fn literal_shape(self, vm: &Vm) -> Option<Gc<Shape>> {
        vm.shapes.get(ShapeId(self.word(0).get() as u32))
    }

    pub(crate) fn literal_elements(self) -> Gc<Store> {
        self.cell(array_literal::ELEMENTS).and_then(crate::cell::downcast).expect("the site has run")
    }
}

/// The elements that constant arrays of this kind can share.
fn shareable(vm: &mut Vm, mut elements: Gc<Store>, kind: ElementsKind) -> Gc<Store> {
    let length = elements.capacity();
    if length == 0 {
        return vm.empty_store();
    } else if matches!(kind, ElementsKind::Dense { contents: FieldType::Number, .. }) {
        // Arrays of Smis may be sharing the original.
        let original = std::mem::replace(&mut elements, Store::new(vm, length));
        elements.copy_from(&mut vm.heap, 0, &original, 0..length);
        elements.box_as_doubles(0..length);
    }
    elements.header().set(COPY_ON_WRITE);
    elements
}

impl Vm {
    pub(crate) fn create_object(&mut self, keys: Gc<Store>, spare: u32, values: &[Value], slot: Slot) -> Gc<Object> {
        let shape = slot.literal_shape(self).unwrap_or_else(|| {
            let wanted = keys.capacity() as u32 + spare;
            let slots = if wanted == 0 {
                Object::DEFAULT_INLINE_SLOTS
            } else {
                wanted.next_multiple_of(2).min(Shape::MAX_INLINE_SLOTS)
            };
            let prototype = self.builtin(Builtin::ObjectPrototype);
            let keys = keys.iter(0..keys.capacity()).flatten().map(PropertyKey::from_raw);
            Shape::root(self, Some(prototype), CellType::Object, slots).with_keys(self, keys)
        });
        let object = Object::with_shape(self, shape);
        object.initialize_fields(self, values);
        let types = (0..values.len() as u32)
            .map(|index| (shape.descriptor(index).owner.field_type() as u64) << (2 * index))
            .sum();
        let is_cached = slot.literal_shape(self).is_some();
        if is_cached || slot.site(self, SlotKind::ObjectLiteral).is_some() {
            self.shapes.retain(shape.id());
            slot.word(object_literal::HEADER).set(shape.header_bits(0));
            slot.word(object_literal::FIELD_TYPES).set(types);
            slot.word(object_literal::SIZE).set(shape.instance_size().into());
        }
        object
    }

    #[inline]
    pub(crate) fn create_array(&mut self, values: &[Value], slot: Slot) -> Gc<Array> {
        let least = slot.literal_shape(self).map_or(ElementsKind::PACKED_SMI, |shape| shape.traits.elements);
        let array = Array::of_kind_at_least(self, least, values);
        self.note_array(array, self.empty_store(), slot);
        array
    }

    pub(crate) fn create_constant_array(&mut self, constants: Gc<Store>, slot: Slot) -> Gc<Array> {
        let (shape, elements) = match slot.literal_shape(self) {
            Some(shape) => (shape, slot.literal_elements()),
            None => {
                let lowest = constants.iter(0..constants.capacity()).flatten().map(Value::bits).min();
                let kind = ElementsKind::PACKED_SMI.widened(lowest.map_or(FieldType::Smi, FieldType::of), false);
                (self.array_shape(kind), shareable(self, constants, kind))
            }
        };
        let array = Array::with_store(self, shape, elements, elements.capacity() as u32);
        self.note_array(array, elements, slot);
        array
    }

    /// Treats the `new` that has just made an array as a literal, so that the array starts in the kind that the last
    /// ones from there ended in.
    pub fn note_constructed_array(&mut self, array: Gc<Array>) {
        let Some(Activation { code, offset, .. }) = self.top_activation() else { return };
        let (instruction, kind) = (code.bytecode().instruction_at(offset), array.elements_kind(self));
        let Some(index) = instruction.slot().filter(|_| instruction.opcode == Opcode::Construct) else { return };
        if kind != ElementsKind::Dictionary && !code.feedback.get().is_scratch() {
            let slot = code.feedback.get().slot(index.array_site());
            if let Some(ElementsKind::Dense { contents, holey }) =
                slot.literal_shape(self).map(|shape| shape.traits.elements)
            {
                array.widen_elements(self, kind.widened(contents, holey));
            }
            self.note_array(array, self.empty_store(), slot);
        }
    }

    /// Ties a new array to its site, which is set up if this is its first.
    #[inline]
    fn note_array(&mut self, array: Gc<Array>, shared: Gc<Store>, slot: Slot) {
        if slot.literal_shape(self).is_none() {
            let Some(site) = slot.site(self, SlotKind::ArrayLiteral) else { return };
            slot.word(array_literal::SITE).set(self.allocation_sites.add(site).into());
            self.set_allocation_site(site, array.elements_kind(self), shared);
        }
        array.set_site(slot.word(array_literal::SITE).get() as u32);
        if slot.word(array_literal::HEADER).get() as u32 != array.shape_id().0 {
            self.widen_allocation_site(array.site(), array.elements_kind(self));
        }
    }

    fn set_allocation_site(&mut self, site: Site, kind: ElementsKind, shared: Gc<Store>) {
        let shape = self.array_shape(kind);
        if shared.capacity() > 0 {
            site.vector.own(self, shared);
        }
        site.slot().word(array_literal::HEADER).set(shape.header_bits(0));
        site.slot().word(array_literal::ELEMENTS).set(shared.address() as u64);
    }

    /// Has a site's later arrays start in a kind that one of them has moved to.
    pub(crate) fn widen_allocation_site(&mut self, number: u32, kind: ElementsKind) {
        let site = number.checked_sub(1).and_then(|index| self.allocation_sites.sites[index as usize]);
        let (Some(site), ElementsKind::Dense { contents, holey }) = (site, kind) else { return };
        let old = site.slot().literal_shape(self).expect("the realm keeps array shapes").traits.elements;
        if old.widened(contents, holey) != old {
            let shared = shareable(self, site.slot().literal_elements(), old.widened(contents, holey));
            self.set_allocation_site(site, old.widened(contents, holey), shared);
            self.fire(site.vector, Fact::Feedback(site.index));
        }
    }
}
