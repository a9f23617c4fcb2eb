//! Inline caches, as data.
//!
//! Each entry is a program of one guard, on the receiver's shape, and one [`Action`]. What else the action relies on,
//! such as a prototype chain, is not checked: the runtime watches it, and empties the entry when it changes. The
//! handlers run entries, the optimizer translates them, and only the runtime writes them.

use std::mem::offset_of;

use crate::cell::ShapeId;

crate::indexed_enum! {
    pub enum Action {
        /// The slot at `offset` in the object. A store takes only values at or above `data`, and sets `new_shape`.
        InlineField,
        /// The same, at `offset` in the out-of-line store. A store that adds the field checks that there is room.
        OutOfLineField,
        /// The value of the property cell `data`.
        Cell,
        /// A load gives `undefined`.
        Missing,
        /// Calls half of the accessor that the matching action above would load.
        InlineAccessor,
        OutOfLineAccessor,
        CellAccessor,
        ArrayLength,
        StringLength,
        TypedArrayLength,
        /// A dense element of an array. A store takes only values at or above `data`.
        ArrayElement,
        /// A store to an array of doubles.
        DoubleElement,
        /// A dense element of another object.
        ObjectElement,
        /// `offset` is the `TypedKind`.
        TypedElement,
        StringElement,
        /// The runtime changes the array's shape to `new_shape` before it stores.
        WidenElements,
        /// Only the runtime can do it, as for an object in dictionary mode.
        Runtime,
    }
}

/// What has happened at an entry besides its plain action, and so what generated code may do without the runtime.
/// `NAMED`, `DOUBLE_INDEX` and `UNPREDICTABLE` are about the whole site, and are kept in its first entry.
pub mod flags {
    /// An element that was read was a hole, or one that was written left holes before it.
    pub const HOLE: u8 = 1;
    /// An element was read or written past the end.
    pub const OUT_OF_BOUNDS: u8 = 2;
    /// An index was not a Smi, but a double with an integer's value.
    pub const DOUBLE_INDEX: u8 = 4;
    /// The keys have included names, and have not been just one. Names are looked up in the megamorphic tables.
    pub const NAMED: u8 = 8;
    /// A key was neither an index nor an interned name.
    pub const UNPREDICTABLE: u8 = 16;
    /// A `Uint32Array` element was not a Smi, or a value stored to an integer array was not.
    pub const NOT_SMI: u8 = 32;
    pub const COPY_ON_WRITE: u8 = 64;
    /// A value stored to a typed array was not a number.
    pub const NOT_NUMBER: u8 = 128;

    pub const OF_SITE: u8 = NAMED | DOUBLE_INDEX | UNPREDICTABLE;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Entry {
    pub shape: ShapeId,
    pub action: u8,
    pub flags: u8,
    pub offset: u32,
    pub new_shape: ShapeId,
    pub data: u64,
}

impl Entry {
    pub const SHAPE: i32 = offset_of!(Entry, shape) as i32;
    pub const ACTION: i32 = offset_of!(Entry, action) as i32;
    pub const FLAGS: i32 = offset_of!(Entry, flags) as i32;
    pub const OFFSET: i32 = offset_of!(Entry, offset) as i32;
    pub const NEW_SHAPE: i32 = offset_of!(Entry, new_shape) as i32;
    pub const DATA: i32 = offset_of!(Entry, data) as i32;
    pub const SIZE: i32 = size_of::<Entry>() as i32;

    pub const EMPTY: Entry = Entry::new(ShapeId::NONE, Action::InlineField);

    #[inline]
    pub const fn new(shape: ShapeId, action: Action) -> Entry {
        Entry { shape, action: action as u8, flags: 0, offset: 0, new_shape: shape, data: 0 }
    }

    #[inline]
    pub const fn action(&self) -> Action {
        Action::ALL[self.action as usize]
    }

    /// The first entry of the site whose slot starts with `words`.
    pub const fn from_words(words: &[u64]) -> Entry {
        Entry {
            shape: ShapeId(words[0] as u32),
            action: (words[0] >> 32) as u8,
            flags: (words[0] >> 40) as u8,
            offset: words[1] as u32,
            new_shape: ShapeId((words[1] >> 32) as u32),
            data: words[2],
        }
    }
}

/// A site is its first entry and then this word: null, or a cell with the other entries and an empty one after them.
pub const MORE: i32 = Entry::SIZE;
pub const MORE_ENTRIES: i32 = 8;
/// A keyed site has one more word: the name that its entries are for, while that is the only key that it has met.
pub const ONLY_NAME: i32 = MORE + 8;
/// A site that meets more shapes than this becomes megamorphic.
pub const MAX_POLYMORPHISM: usize = 4;

/// One line of the direct-mapped (shape, key) tables that megamorphic sites share.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MegamorphicLine {
    pub entry: Entry,
    pub key: u64,
}

impl MegamorphicLine {
    pub const KEY: i32 = offset_of!(MegamorphicLine, key) as i32;
    pub const SIZE_LOG2: u32 = size_of::<MegamorphicLine>().ilog2();
    /// The key under which a shape's elements are cached.
    pub const ELEMENTS_KEY: u64 = 1;
    /// Set in the key of a store that defines rather than assigns.
    pub const DEFINITION_BIT: u64 = 1;
    pub const COUNT_LOG2: u32 = 13;
    pub const MULTIPLIER: u32 = 0x9E37_79B1;

    /// Keys are addresses, so their low bits say nothing; shifting the shape keeps the two from cancelling.
    pub const SHAPE_SHIFT: u32 = 13;

    #[inline]
    pub const fn index(shape: ShapeId, key: u64) -> usize {
        let mixed = (shape.0 << Self::SHAPE_SHIFT).wrapping_add(shape.0).wrapping_add(key as u32);
        (mixed.wrapping_mul(Self::MULTIPLIER) >> (32 - Self::COUNT_LOG2)) as usize
    }
}
