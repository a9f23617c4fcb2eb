//! Watchpoints: facts that caches and optimized code assume without checking, and what to undo when one stops holding.

use camshaft_abi::cell::Header;
use camshaft_bytecode::FeedbackSlot;
use camshaft_heap::Gc;
use hashbrown::{HashMap, HashSet};

use crate::cache::Site;
use crate::tiering::{Invalidation, OptimizedCode};
use crate::{PropertyKey, Vm};

/// Something about one cell that can stop being true.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// A property cell, or the field that a shape added, is not overwritten. A literal has only one closure. A typed
    /// array keeps its memory.
    Value,
    FieldType,
    /// No object leaves a shape. A property stays in its cell.
    Stable,
    /// A prototype has no indexed properties.
    NoElements,
    /// A constructor's `prototype` is unchanged, and so is the first shape of its instances.
    Instances,
    /// An object keeps its prototype. Changing that breaks all its facts.
    Prototype,
    /// A watched object's property is where it is, with its attributes, or is absent. This has the bits of the key,
    /// and does not keep it alive.
    Property(u64),
    /// A scope's slot is not overwritten.
    ScopeSlot(u32),
    /// What a feedback slot has cached is still right.
    Feedback(FeedbackSlot),
}

impl Fact {
    pub fn property(key: PropertyKey) -> Fact {
        Fact::Property(key.raw().bits())
    }
}

pub(crate) type Watchpoint = (Gc<Header>, Fact);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dependent {
    Site(Site),
    MegamorphicCaches,
    Code(Gc<OptimizedCode>),
}

/// Holds everything weakly.
#[derive(Default)]
pub(crate) struct Watchpoints {
    dependents: HashMap<Gc<Header>, HashMap<Fact, HashSet<Dependent>>>,
}

impl Watchpoints {
    pub(crate) fn prune(&mut self) {
        self.dependents.retain(|subject, facts| {
            facts.retain(|_, dependents| {
                dependents.retain(|dependent| match dependent {
                    Dependent::Site(site) => site.vector.is_marked(),
                    Dependent::MegamorphicCaches => false,
                    Dependent::Code(code) => code.is_marked(),
                });
                !dependents.is_empty()
            });
            subject.is_marked() && !facts.is_empty()
        });
    }
}

impl Vm {
    /// Has `dependent` undone when the fact stops holding. A dependent's cell must be tenured.
    pub(crate) fn watch<T>(&mut self, subject: Gc<T>, fact: Fact, dependent: Dependent) {
        let facts = self.watchpoints.dependents.entry(subject.erase()).or_insert_with(|| {
            self.heap.tenure(subject);
            HashMap::new()
        });
        facts.entry(fact).or_default().insert(dependent);
    }

    /// Announces that a fact no longer holds.
    pub(crate) fn fire<T>(&mut self, subject: Gc<T>, fact: Fact) {
        self.tiering.note_broken(subject.erase(), Some(fact));
        let facts = self.watchpoints.dependents.get_mut(&subject.erase());
        facts
            .and_then(|facts| facts.remove(&fact))
            .into_iter()
            .flatten()
            .for_each(|each| self.undo(each, (subject.erase(), fact)));
    }

    /// Announces that nothing known about a cell can be relied on any more.
    pub(crate) fn fire_all<T>(&mut self, subject: Gc<T>) {
        self.tiering.note_broken(subject.erase(), None);
        let facts = self.watchpoints.dependents.remove(&subject.erase());
        for (fact, dependents) in facts.into_iter().flatten() {
            dependents.into_iter().for_each(|each| self.undo(each, (subject.erase(), fact)));
        }
    }

    fn undo(&mut self, dependent: Dependent, broken: Watchpoint) {
        match dependent {
            Dependent::Site(site) => site.invalidate(self),
            Dependent::MegamorphicCaches => self.megamorphic.clear(),
            Dependent::Code(code) => code.invalidate(self, Invalidation::Broken(broken)),
        }
    }
}
