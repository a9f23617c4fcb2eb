//! Byte offsets, and header flags, of the cells that generated code reads. The runtime asserts at compile time that
//! its structures agree.

/// Cells are allocated in multiples of this.
pub const GRANULE: u32 = 16;
/// Generated code allocates cells up to this size itself.
pub const MAX_INLINE_ALLOCATION: u32 = 512;

pub const fn cell_size(bytes: u32) -> u32 {
    bytes.next_multiple_of(GRANULE)
}

/// A vector of values. Its capacity is the header's length.
pub mod store {
    pub const VALUES: i32 = 8;
    /// Shared with an array literal, and so copied before it is written.
    pub const COPY_ON_WRITE: u8 = 1;
    /// Holds only numbers and holes, so the collector skips it.
    pub const POINTER_FREE: u8 = 2;
    /// Its header has moved forward within its cell.
    pub const TRIMMED: u8 = 4;
    /// A hash table whose entries live only as long as their keys.
    pub const WEAK: u8 = 8;
}

pub mod string {
    pub const LENGTH: i32 = 8;
    /// The address of the characters, or a rope's left half.
    pub const DATA: i32 = 16;
    pub const RIGHT: i32 = 24;
    pub const ROPE_SIZE: u32 = 32;
    pub const TWO_BYTE: u8 = 1;
    pub const ROPE: u8 = 2;
    /// Interned: equal only to itself among atoms.
    pub const ATOM: u8 = 4;
    /// Its characters belong to the string at `RIGHT`.
    pub const SLICE: u8 = 8;
    /// An atom that spells an array index, and so is not a property name.
    pub const INDEX: u8 = 16;
    /// Only an owner of slices, which has room for more characters after theirs.
    pub const BUFFER: u8 = 32;
    /// Its characters are those of the atom that is equal to it, in which they follow `DATA`.
    pub const FORWARDED: u8 = 64;
    pub const MAX_LENGTH: u32 = (1 << 29) - 24;
    /// Shorter concatenations and substrings are copied.
    pub const MIN_SHARED_LENGTH: u32 = 13;
}

pub mod object {
    /// Null, or a store with the elements of a non-array first and then the properties that are not inline.
    pub const OUT_OF_LINE: i32 = 8;
    pub const INLINE_SLOTS: i32 = 16;
    /// Within the out-of-line store.
    pub const OUT_OF_LINE_ELEMENTS: i32 = super::store::VALUES;
}

pub mod array {
    pub const ELEMENTS: i32 = 16;
    pub const LENGTH: i32 = 24;
    pub const SITE: i32 = 28;
    pub const SIZE: u32 = 32;
    /// Longer arrays keep their elements in a dictionary, so a dense array's length is a Smi.
    pub const MAX_DENSE_LENGTH: u32 = 1 << 27;
    /// `new Array(n)` makes a sparse array above this.
    pub const MAX_PREALLOCATED: u32 = 1 << 25;
}

pub mod typed_array {
    pub const DATA: i32 = 16;
    pub const LENGTH: i32 = 24;
}

/// Every callable object starts like this.
pub mod function {
    pub const CODE: i32 = 16;
    pub const SCOPE: i32 = 24;
    pub const SIZE: u32 = 32;
    /// Constructors only: the header of an instance, or zero while it is unknown, and the instance's size in
    /// 16 bits.
    pub const INSTANCE_HEADER: i32 = 32;
    pub const INSTANCE_SIZE: i32 = 40;
    pub const CONSTRUCTOR_SIZE: u32 = 48;
    pub const CONSTRUCTOR: u8 = 1;
    /// A constructor whose caller makes its receiver.
    pub const BASE_CONSTRUCTOR: u8 = 2;
}

pub mod bound_function {
    pub const TARGET: i32 = 24;
    pub const THIS: i32 = 32;
    /// Null, or a store of the bound arguments.
    pub const ARGUMENTS: i32 = 40;
}

/// What the closures of one function literal share.
pub mod code {
    pub const ENTRY: i32 = 8;
    pub const BYTECODE: i32 = 16;
    pub const FEEDBACK: i32 = 24;
    pub const CONSTANTS: i32 = 32;
    /// The header of a new closure, or zero until the literal has been instantiated twice.
    pub const CLOSURE_HEADER: i32 = 40;
    pub const CLOSURE_SIZE: i32 = 48;
    /// From the frame pointer to the stack pointer, in tiers 0 and 1.
    pub const FRAME_SIZE: i32 = 52;
    pub const PARAMETER_COUNT: i32 = 56;
    /// The least argument word with which the function can be entered without padding.
    pub const LEAST_ARGUMENT_WORD: i32 = 60;
}

pub mod scope {
    pub const PARENT: i32 = 8;
    pub const DESCRIPTOR: i32 = 16;
    pub const SLOTS: i32 = 24;
    /// The first instance of its descriptor: stores consult the descriptor's slot states.
    pub const WATCHED: u8 = 1;
}

pub mod scope_descriptor {
    /// A store of the slots' first values.
    pub const INITIAL: i32 = 8;
    /// A byte for each slot, which is nonzero while a store must go through the runtime.
    pub const WATCHED_SLOTS: i32 = 16;
    /// The size of an instance, or zero if generated code may not make one.
    pub const INSTANCE_SIZE: i32 = 24;
}

/// The home of one property of a prototype or of the global object, or of a global `let` or `const`.
pub mod property_cell {
    /// The hole before a lexical binding is initialized, and once the property has left the cell.
    pub const VALUE: i32 = 8;
}

pub mod accessor {
    /// Each is a callable object, or zero.
    pub const GETTER: i32 = 8;
    pub const SETTER: i32 = 16;
}

/// The state of a `for-in` loop.
pub mod enumerator {
    pub const OBJECT: i32 = 8;
    pub const KEYS: i32 = 16;
    /// While the object has this shape, it has all the keys.
    pub const SHAPE: i32 = 24;
    pub const NEXT: i32 = 28;
}

/// A generator, or the state of an async function.
pub mod coroutine {
    pub const FUNCTION: i32 = 16;
    /// A store.
    pub const REGISTERS: i32 = 24;
    /// 32 bits: where it is suspended, or else one of the next two.
    pub const STATE: i32 = 32;
    pub const RUNNING: u32 = u32::MAX;
    pub const FINISHED: u32 = u32::MAX - 1;
    pub const ASYNC: u8 = 4;
}

pub mod collection {
    /// A store, whose first word has the count of entries in its low half.
    pub const TABLE: i32 = 16;
    pub const MAP: u8 = 1;
    pub const SET: u8 = 2;
    pub const WEAK_MAP: u8 = 4;
    pub const WEAK_SET: u8 = 8;
}

pub mod data_view {
    /// A `Uint8Array` over the same bytes, or null until the view has been used.
    pub const BYTES: i32 = 16;
}
