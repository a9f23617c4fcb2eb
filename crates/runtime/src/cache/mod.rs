//! Inline caches: the runtime's side. It alone decides what is cacheable, and writes the entries that generated code runs.

mod elements;
mod literals;
mod lookup;
mod megamorphic;
mod named;

use std::cell::Cell;

use camshaft_abi::cache::{Action, Entry, MAX_POLYMORPHISM, MORE, MORE_ENTRIES, flags};
use camshaft_abi::cell::ShapeId;
use camshaft_bytecode::{FeedbackSlot, SlotKind};
use camshaft_heap::Gc;

pub(crate) use literals::AllocationSites;
pub(crate) use lookup::Cached;
pub(crate) use megamorphic::MegamorphicCaches;

use crate::feedback::{FeedbackVector, Slot};
use crate::watchpoints::{Dependent, Fact, Watchpoint};
use crate::{Bytes, Vm};

/// A feedback slot that caches something.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub vector: Gc<FeedbackVector>,
    pub index: FeedbackSlot,
    pub kind: SlotKind,
}

impl Site {
    pub(crate) fn slot(self) -> Slot {
        self.vector.slot(self.index)
    }

    /// Forgets what the site has cached, and throws away the code that was built on it.
    pub(crate) fn invalidate(self, vm: &mut Vm) {
        match self.kind {
            SlotKind::InstanceOf => self.slot().word(0).set(0),
            _ => self.slot().retain_entries(|_| false),
        }
        vm.fire(self.vector, Fact::Feedback(self.index));
    }
}

/// An entry that is ready to be cached, with the facts that it relies on.
struct Plan {
    entry: Entry,
    relies_on: Vec<Watchpoint>,
}

impl Plan {
    fn new(shape: ShapeId, action: Action) -> Plan {
        Plan { entry: Entry::new(shape, action), relies_on: Vec::new() }
    }

    fn doing(mut self, action: Action) -> Plan {
        self.entry.action = action as u8;
        self
    }

    fn register(self, vm: &mut Vm, dependent: Dependent) {
        vm.shapes.retain(self.entry.shape);
        vm.shapes.retain(self.entry.new_shape);
        self.relies_on.into_iter().for_each(|(subject, fact)| vm.watch(subject, fact, dependent));
    }
}

impl Slot {
    #[inline(always)]
    fn first(&self) -> &Cell<Entry> {
        // SAFETY: a cache's slot starts with an entry, for which any bits are valid.
        unsafe { &*std::ptr::from_ref(self.word(0)).cast() }
    }

    /// Room for the other entries, and for the empty one that ends them.
    fn more(&self) -> &[Cell<Entry>] {
        let address = self.word(MORE).get() as usize;
        let entries = std::ptr::with_exposed_provenance(address + MORE_ENTRIES as usize);
        // SAFETY: the vector owns the cell, which was made this size.
        if address == 0 { &[] } else { unsafe { std::slice::from_raw_parts(entries, MAX_POLYMORPHISM) } }
    }

    fn places(&self) -> impl Iterator<Item = &Cell<Entry>> {
        std::iter::once(self.first()).chain(std::iter::once_with(|| self.more()).flatten())
    }

    #[inline(always)]
    pub(crate) fn is_megamorphic(self) -> bool {
        self.first().get().shape == ShapeId::MEGAMORPHIC
    }

    pub(crate) fn site_flags(self) -> u8 {
        self.first().get().flags & flags::OF_SITE
    }

    #[inline]
    fn add_site_flags(self, flags: u8) {
        self.first().update(|first| Entry { flags: first.flags | flags, ..first });
    }

    /// The entries of a site that is not megamorphic.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.places().map(Cell::get).take_while(|entry| !matches!(entry.shape, ShapeId::NONE | ShapeId::MEGAMORPHIC))
    }

    /// Replaces the entries, which must fit.
    fn set_entries(self, entries: &[Entry]) {
        let site_flags = self.site_flags();
        for (place, entry) in self.places().zip(entries.iter().chain(&[Entry::EMPTY, Entry::EMPTY])) {
            place.set(Entry { flags: entry.flags & !flags::OF_SITE, ..*entry });
        }
        self.add_site_flags(site_flags);
    }

    pub(crate) fn retain_entries(self, keep: impl Fn(&Entry) -> bool) {
        if !self.entries().all(|entry| keep(&entry)) {
            self.set_entries(&self.entries().filter(keep).collect::<Vec<_>>());
        }
    }

    /// What the site has cached for a shape. `key` is its key in the megamorphic tables.
    #[inline]
    pub(crate) fn cached(self, vm: &Vm, kind: SlotKind, shape: ShapeId, key: u64) -> Option<Entry> {
        let found = match self.is_megamorphic() {
            true => vm.megamorphic.find(kind, shape, key),
            false => self.entries().find(|entry| entry.shape == shape),
        };
        found.map(|entry| Entry { flags: entry.flags & !flags::OF_SITE, ..entry })
    }

    /// Adds an entry, or replaces the one for its shape.
    fn attach(self, vm: &mut Vm, kind: SlotKind, key: u64, plan: Plan) {
        if !self.is_scratch(vm) && self.cached(vm, kind, plan.entry.shape, key) != Some(plan.entry) {
            vm.tracing_cache(self, kind, Some(plan.entry), |vm| self.attach_new(vm, kind, key, plan));
        }
    }

    fn attach_new(self, vm: &mut Vm, kind: SlotKind, key: u64, plan: Plan) {
        if self.is_megamorphic() {
            return vm.attach_megamorphic(kind, key, plan);
        }
        let Some(site) = self.site(vm, kind) else { return };
        // This may collect, which must not happen between reading the entries and writing them.
        if self.entries().next().is_some_and(|first| first.shape != plan.entry.shape) && self.more().is_empty() {
            let shapes = [plan.entry.shape, plan.entry.new_shape].map(|id| vm.shapes.get(id));
            let more = Bytes::new(vm, Entry::SIZE as u32 * MAX_POLYMORPHISM as u32);
            std::hint::black_box(shapes);
            site.vector.own(vm, more);
            self.word(MORE).set(more.address() as u64);
        }
        let (mut entries, mut count) = ([Entry::EMPTY; MAX_POLYMORPHISM + 1], 0);
        for entry in self.entries() {
            entries[count] = entry;
            count += 1;
        }
        let place = entries[..count].iter().position(|entry| entry.shape == plan.entry.shape).unwrap_or(count);
        entries[place] = plan.entry;
        if place == MAX_POLYMORPHISM {
            self.set_entries(&[Entry::new(ShapeId::MEGAMORPHIC, Action::Runtime)]);
            return vm.attach_megamorphic(kind, key, plan);
        }
        self.set_entries(&entries[..count.max(place + 1)]);
        plan.register(vm, Dependent::Site(site));
    }
}
