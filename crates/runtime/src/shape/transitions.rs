//! The edges between shapes, and the making of a shape at the end of one.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use camshaft_abi::cell::{CellType, ElementsKind};
use camshaft_heap::Gc;
use hashbrown::HashMap;

use super::{Descriptor, Mode, Shape, Traits};
use crate::{Attributes, HeapCell, Integrity, Object, PropertyKey, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transition {
    Add(PropertyKey, Attributes),
    Reconfigure(PropertyKey, Attributes),
    Elements(ElementsKind),
    Prototype(Option<Gc<Object>>),
    Restrict(Integrity),
    /// From a prototype's own shape to the first shape of the objects that inherit from it.
    Root {
        cell_type: CellType,
        mode: Mode,
        inline_capacity: u8,
    },
}

/// One word for the edges that objects follow as they are made. Deriving it would hash each part in turn.
impl Hash for Transition {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match *self {
            Transition::Add(key, attributes) | Transition::Reconfigure(key, attributes) => {
                key.raw().bits() + u64::from(attributes.0)
            }
            Transition::Prototype(prototype) => prototype.map_or(0, |prototype| prototype.address() as u64),
            Transition::Root { cell_type, inline_capacity, .. } => u64::from(inline_capacity) << 8 | cell_type as u64,
            Transition::Restrict(level) => level as u64,
            Transition::Elements(kind) => return kind.hash(state),
        });
    }
}

impl Transition {
    pub(super) fn key(self) -> Option<PropertyKey> {
        match self {
            Transition::Add(key, _) => Some(key),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) enum Transitions {
    #[default]
    None,
    One(Transition, Gc<Shape>),
    Many(Box<HashMap<Transition, Gc<Shape>>>),
}

impl Transitions {
    #[inline(always)]
    fn get(&self, transition: Transition) -> Option<Gc<Shape>> {
        match self {
            Transitions::None => None,
            Transitions::One(only, shape) => (*only == transition).then_some(*shape),
            Transitions::Many(map) => map.get(&transition).copied(),
        }
    }

    fn insert(&mut self, transition: Transition, shape: Gc<Shape>) {
        match self {
            Transitions::None => *self = Transitions::One(transition, shape),
            Transitions::One(first, other) => {
                *self = Transitions::Many(Box::new([(*first, *other), (transition, shape)].into()));
            }
            Transitions::Many(map) => _ = map.insert(transition, shape),
        }
    }

    pub(super) fn prune(&mut self) {
        match self {
            Transitions::One(_, shape) if !shape.is_marked() => *self = Transitions::None,
            Transitions::Many(map) => map.retain(|_, shape| shape.is_marked()),
            _ => {}
        }
    }
}

/// Spares each object that a built-in makes the search of its prototype's transitions. It holds shapes weakly.
pub(super) struct RecentRoots([Option<(u64, Gc<Shape>)>; 1 << RecentRoots::COUNT_LOG2]);

impl RecentRoots {
    const COUNT_LOG2: u32 = 7;
    pub(super) const EMPTY: RecentRoots = RecentRoots([None; _]);
}

impl Shape {
    /// The shared shape of new objects with this prototype.
    #[inline]
    pub fn root(vm: &mut Vm, prototype: Option<Gc<Object>>, cell_type: CellType, inline_capacity: u32) -> Gc<Shape> {
        let address = prototype.map_or(0, |prototype| prototype.address() as u64);
        let key = address << 16 | u64::from(inline_capacity) << 8 | cell_type as u64;
        let index = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RecentRoots::COUNT_LOG2)) as usize;
        match vm.shapes.recent_roots.0[index] {
            Some((known, shape)) if known == key => shape,
            _ => {
                let shape = Shape::root_in_mode(vm, prototype, cell_type, Mode::Fast, inline_capacity);
                vm.shapes.recent_roots.0[index].insert((key, shape)).1
            }
        }
    }

    fn root_in_mode(
        vm: &mut Vm,
        prototype: Option<Gc<Object>>,
        cell_type: CellType,
        mode: Mode,
        slots: u32,
    ) -> Gc<Shape> {
        let holder = prototype.map_or(vm.roots().null_prototype, |prototype| prototype.make_watched(vm));
        let transition = Transition::Root { cell_type, mode, inline_capacity: slots as u8 };
        holder.existing(transition).unwrap_or_else(|| {
            let shape = Shape::new_root(vm, Traits { mode, ..Traits::initial(cell_type, prototype) }, slots);
            holder.transitions.borrow_mut().insert(transition, shape);
            shape
        })
    }

    /// The shape that an object of this one gets when it goes to dictionary mode.
    pub(crate) fn to_dictionary(&self, vm: &mut Vm) -> Gc<Shape> {
        let Traits { prototype, cell_type, elements, is_extensible, .. } = self.traits;
        let shape = Shape::root_in_mode(vm, prototype, cell_type, Mode::Dictionary, 0).with_elements(vm, elements);
        if is_extensible { shape } else { shape.follow(vm, Transition::Restrict(Integrity::NonExtensible)) }
    }

    #[inline(always)]
    pub(crate) fn existing(&self, transition: Transition) -> Option<Gc<Shape>> {
        self.transitions.borrow().get(transition)
    }

    /// How many different shapes follow this one.
    pub(crate) fn fan_out(&self) -> usize {
        match &*self.transitions.borrow() {
            Transitions::Many(map) => map.len(),
            few => usize::from(matches!(few, Transitions::One(..))),
        }
    }

    pub(crate) fn parent(&self) -> Option<Gc<Shape>> {
        self.origin.map(|(parent, _)| parent)
    }

    pub(crate) fn children(&self) -> Vec<(Transition, Gc<Shape>)> {
        match &*self.transitions.borrow() {
            Transitions::None => Vec::new(),
            &Transitions::One(transition, child) => vec![(transition, child)],
            Transitions::Many(map) => map.iter().map(|(&transition, &child)| (transition, child)).collect(),
        }
    }

    /// The shape before `key` was added, if that was the last thing to happen.
    pub(crate) fn before_adding(&self, key: PropertyKey) -> Option<Gc<Shape>> {
        self.origin.filter(|(_, transition)| transition.key() == Some(key)).map(|(parent, _)| parent)
    }

    /// This shape with ordinary data properties added. The keys are distinct, and none is an index.
    pub fn with_keys(&self, vm: &mut Vm, keys: impl IntoIterator<Item = PropertyKey>) -> Gc<Shape> {
        keys.into_iter().fold(self.gc(), |shape, key| shape.follow(vm, Transition::Add(key, Attributes::DEFAULT)))
    }

    /// Changes of kind all start from one shape, so that the order in which they happen makes no difference.
    pub fn with_elements(&self, vm: &mut Vm, kind: ElementsKind) -> Gc<Shape> {
        let base = match self.origin {
            Some((parent, Transition::Elements(_))) => parent,
            _ => self.gc(),
        };
        if base.traits.elements == kind { base } else { base.follow(vm, Transition::Elements(kind)) }
    }

    #[inline(always)]
    pub(crate) fn follow(&self, vm: &mut Vm, transition: Transition) -> Gc<Shape> {
        self.existing(transition).unwrap_or_else(|| self.branch(vm, transition))
    }

    #[inline(never)]
    fn branch(&self, vm: &mut Vm, transition: Transition) -> Gc<Shape> {
        let mut traits = self.traits;
        match transition {
            Transition::Elements(kind) => traits.elements = kind,
            Transition::Prototype(prototype) => traits.prototype = prototype,
            Transition::Restrict(_) => traits.is_extensible = false,
            Transition::Add(..) | Transition::Reconfigure(..) | Transition::Root { .. } => {}
        }
        if traits.mode == Mode::Watched {
            // Only one object has this shape, so the new one replaces it, and takes over the roots of its heirs.
            let shape = Shape::new_root(vm, traits, 0);
            shape.transitions.swap(&self.transitions);
            return shape;
        }

        let copy = |change: &dyn Fn(&Descriptor) -> Attributes| {
            Rc::new(RefCell::new(self.descriptors.borrow().copy(self.count, change)))
        };
        let descriptors = match transition {
            Transition::Add(..) if self.descriptors.borrow().len() > self.count => copy(&|each| each.attributes),
            Transition::Reconfigure(key, new) => copy(&|each| if each.key == key { new } else { each.attributes }),
            Transition::Restrict(level) => copy(&|each| each.attributes.restricted(level)),
            _ => self.descriptors.clone(),
        };
        let count = self.count + u32::from(transition.key().is_some());
        let origin = Some((self.gc(), transition));
        let shape = Shape::allocate(vm, traits, origin, self.inline_slots.clone(), descriptors, count);
        if let Transition::Add(key, attributes) = transition {
            shape.descriptors.borrow_mut().push(Descriptor { key, attributes, owner: shape });
            self.inline_slots.most_properties.update(|most| most.max(count));
        }
        self.transitions.borrow_mut().insert(transition, shape);
        shape
    }
}

impl Traits {
    pub(crate) fn initial(cell_type: CellType, prototype: Option<Gc<Object>>) -> Traits {
        let elements = if cell_type == CellType::Array { ElementsKind::PACKED_SMI } else { ElementsKind::None };
        Traits { cell_type, mode: Mode::Fast, elements, is_extensible: true, prototype }
    }
}
