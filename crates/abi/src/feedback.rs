//! The feedback vector, and the slots in it that are not inline caches.
//!
//! A function's first call runs on a scratch vector that the whole runtime shares. That is sound because of one rule:
//! generated code writes only the upper half of a word, and takes a slot whose first four bytes are zero for empty.

use camshaft_bytecode::FeedbackSlot;

/// What is left before the next tier-up check.
pub const BUDGET: i32 = 8;
pub const INVOCATION_COUNT: i32 = 12;
pub const SLOTS: i32 = 24;

/// What a call and a loop iteration take from the budget.
pub const ENTRY_COST: i32 = 8;
pub const LOOP_COST: i32 = 1;

pub const fn slot_offset(slot: FeedbackSlot) -> i32 {
    SLOTS + 8 * slot.0 as i32
}

/// What an operator has met, as bits that only accumulate. The named levels of the lattice are unions of them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Seen(pub u16);

impl Seen {
    /// Within a `BinaryOp`, `Compare` or `Reached` slot.
    pub const OFFSET: i32 = 4;

    pub const NONE: Seen = Seen(0);
    /// Smi operands. Alone, it means that the result was one too.
    pub const SMI: Seen = Seen(1);
    /// Smi operands gave a result that is not a Smi.
    pub const OVERFLOW: Seen = Seen(2);
    pub const DOUBLE: Seen = Seen(4);
    pub const BOOLEAN: Seen = Seen(8);
    pub const NULLISH: Seen = Seen(16);
    pub const STRING: Seen = Seen(32);
    pub const OBJECT: Seen = Seen(64);
    pub const SYMBOL: Seen = Seen(128);
    pub const BIGINT: Seen = Seen(256);
    /// The operands of a strict equality were of different types, or a `switch` was not on a Smi.
    pub const UNPREDICTABLE: Seen = Seen(512);

    pub const NUMBER: Seen = Seen::SMI.or(Seen::OVERFLOW).or(Seen::DOUBLE);
    pub const NUMBER_OR_ODDBALL: Seen = Seen::NUMBER.or(Seen::BOOLEAN).or(Seen::NULLISH);

    pub const fn of_slot(word: u64) -> Seen {
        Seen((word >> (8 * Self::OFFSET)) as u16)
    }

    #[inline]
    pub const fn or(self, other: Seen) -> Seen {
        Seen(self.0 | other.0)
    }

    pub const fn any_of(self, other: Seen) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn within(self, other: Seen) -> bool {
        self.0 & !other.0 == 0
    }
}

pub mod call {
    /// Zero, the one closure called, the code that all closures called share, or [`ANY_TARGET`].
    pub const TARGET: i32 = 0;
    pub const ANY_TARGET: u64 = 1;
    pub const COUNT: i32 = 12;
}

pub mod instance_of {
    /// Zero, the one constructor seen, or [`ANY_CONSTRUCTOR`].
    pub const CONSTRUCTOR: i32 = 0;
    pub const ANY_CONSTRUCTOR: u64 = 1;
    pub const PROTOTYPE: i32 = 8;
}

pub mod object_literal {
    pub const HEADER: i32 = 0;
    /// Two bits for each field, first field lowest: its `FieldType`.
    pub const FIELD_TYPES: i32 = 8;
    pub const SIZE: i32 = 16;
}

pub mod array_literal {
    pub const HEADER: i32 = 0;
    pub const SITE: i32 = 8;
    /// The store that the arrays start with, if the literal is constant or empty.
    pub const ELEMENTS: i32 = 16;
}
