//! The runtime's own look-ups, such as of `then`, `constructor` or a proxy's trap, which share the megamorphic table.

use camshaft_abi::cache::{Action, Entry};
use camshaft_bytecode::SlotKind;
use camshaft_heap::Gc;

use super::Plan;
use crate::object::PropertyCell;
use crate::shape::FieldLocation;
use crate::{Object, PropertyKey, Value, Vm};

/// A short script is not worth the memory of the table.
const UNCACHED_MISSES: u64 = 1000;
/// Making a line costs several look-ups. Sampling finds the keys that recur, and wastes little on the others.
const MISSES_PER_LINE: u64 = 61;

/// What a search along an object's chain would find.
pub(crate) enum Cached {
    /// A value, or an [`Accessor`](crate::Accessor).
    Slot(Value),
    Missing,
    Unknown,
}

impl Object {
    /// `key` is not an index.
    #[inline(always)]
    pub(crate) fn cached_lookup(&self, vm: &mut Vm, key: PropertyKey) -> Cached {
        let Some(entry) = self.cached_entry(vm, key) else { return Cached::Unknown };
        let slot = match entry.action() {
            Action::InlineField | Action::InlineAccessor => self.field(FieldLocation::Inline(entry.offset)),
            Action::OutOfLineField | Action::OutOfLineAccessor => self.field(FieldLocation::OutOfLine(entry.offset)),
            Action::Cell | Action::CellAccessor => {
                // SAFETY: the line is emptied when its cell leaves the property, and by each full collection.
                unsafe { Gc::<PropertyCell>::from_address(entry.data as usize) }.peek()
            }
            Action::Missing => return Cached::Missing,
            _ => None,
        };
        slot.map_or(Cached::Unknown, Cached::Slot)
    }

    /// Whether the object has a named property of its own, if the table can tell.
    #[inline]
    pub(crate) fn cached_ownership(&self, vm: &mut Vm, key: PropertyKey) -> Option<bool> {
        match self.cached_entry(vm, key)?.action() {
            Action::InlineField | Action::InlineAccessor | Action::OutOfLineField | Action::OutOfLineAccessor => {
                Some(true)
            }
            Action::Missing => Some(false),
            _ => None,
        }
    }

    #[inline(always)]
    fn cached_entry(&self, vm: &mut Vm, key: PropertyKey) -> Option<Entry> {
        let entry = vm.megamorphic.find(SlotKind::LoadProperty, self.shape_id(), key.raw().bits());
        if entry.is_none() {
            vm.megamorphic.misses += 1;
            if vm.megamorphic.misses > UNCACHED_MISSES && vm.megamorphic.misses.is_multiple_of(MISSES_PER_LINE) {
                self.cache_lookup(vm, key);
            }
        }
        entry
    }

    #[cold]
    fn cache_lookup(&self, vm: &mut Vm, key: PropertyKey) {
        if PropertyKey::as_private(key.raw()).is_none() {
            let plan = Plan::for_load(vm, self.as_value(), self.shape_id(), key);
            // The keys of a dictionary would crowd out the lines that say something.
            if plan.entry.action() != Action::Runtime {
                vm.attach_megamorphic(SlotKind::LoadProperty, key.raw().bits(), plan);
            }
        }
    }
}
