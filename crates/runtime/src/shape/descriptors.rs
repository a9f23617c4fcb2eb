//! The list of named properties that a chain of shapes shares.

use camshaft_heap::Gc;
use hashbrown::HashMap;

use super::Shape;
use crate::{Attributes, PropertyKey};

#[derive(Clone, Copy)]
pub(crate) struct Descriptor {
    pub key: PropertyKey,
    pub attributes: Attributes,
    /// The shape that added the field, which knows what it has held.
    pub owner: Gc<Shape>,
}

/// Entries past a shape's count may belong to dead shapes. They are compared by address, and never followed.
#[derive(Default)]
pub(crate) struct Descriptors {
    list: Vec<Descriptor>,
    /// Empty while the list is short enough to search.
    index: HashMap<PropertyKey, u32>,
}

impl Descriptors {
    const MAX_SEARCHED: usize = 8;

    pub(super) fn len(&self) -> u32 {
        self.list.len() as u32
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Descriptor {
        self.list[index as usize]
    }

    #[inline]
    pub(super) fn find(&self, key: PropertyKey, count: u32) -> Option<(u32, Descriptor)> {
        let index = if count as usize <= Self::MAX_SEARCHED {
            self.list[..count as usize].iter().position(|each| each.key == key)? as u32
        } else {
            self.index.get(&key).copied().filter(|&index| index < count)?
        };
        Some((index, self.get(index)))
    }

    pub(super) fn push(&mut self, descriptor: Descriptor) {
        self.list.push(descriptor);
        if self.list.len() > Self::MAX_SEARCHED {
            let unindexed = self.list.iter().zip(0..).skip(self.index.len());
            self.index.extend(unindexed.map(|(each, index)| (each.key, index)));
        }
    }

    /// A copy of the first `count`, with the attributes that `change` gives.
    pub(super) fn copy(&self, count: u32, change: impl Fn(&Descriptor) -> Attributes) -> Descriptors {
        let mut copy = Descriptors { list: Vec::with_capacity(count as usize + 2), index: HashMap::new() };
        self.list[..count as usize].iter().for_each(|each| copy.push(Descriptor { attributes: change(each), ..*each }));
        copy
    }
}
