//! The frame and the calling convention that all tiers share.
//!
//! ```text
//! fp + 24 + 8i   argument i, padded with undefined to at least MIN_ARGUMENT_SLOTS
//! fp + 16        the receiver
//! fp + 8         the return address
//! fp             the caller's frame pointer
//! fp - 8         CALLEE
//! fp - 16        ARGUMENT_WORD
//! fp - 24        OWNER
//! fp - 32        POSITION
//! fp - 40 - 8i   local i, or an optimized frame's spill slots
//! ```
//!
//! The caller passes the callee and the argument word in registers, and pops the arguments. No register survives a
//! call but the pinned ones. A result of zero means that an exception is pending.

use camshaft_bytecode::Register;

pub const THIS: i32 = Register::THIS.word() * 8;
pub const ARGUMENTS: i32 = THIS + 8;
pub const RETURN_ADDRESS: i32 = 8;
pub const CALLEE: i32 = -8;
pub const ARGUMENT_WORD: i32 = -16;
/// The feedback vector in tiers 0 and 1, the code in tier 2, or else a [`Marker`].
pub const OWNER: i32 = -24;
/// Set before every call. In tiers 0 and 1 its low half is that of the opcode's address; in tier 2, a site's index.
pub const POSITION: i32 = -32;
pub const HEADER_SIZE: i32 = Register::HEADER_WORDS * 8;

/// Every caller fills this many slots, so that most functions need never check how many arguments they got.
pub const MIN_ARGUMENT_SLOTS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Marker {
    /// Where Rust called JavaScript. `POSITION` holds the frame that was on top before.
    Entry = 1,
    Native,
    Stub,
}

/// The argument count, shifted left by one, with these flags.
pub mod argument_word {
    /// The call is a `new`, and the context holds `new.target`.
    pub const CONSTRUCT: u64 = 1;
    /// The caller has filled a slot for every parameter. It makes the word larger than any count.
    pub const PADDED: u64 = 1 << 32;
    pub const COUNT_SHIFT: u32 = 1;

    #[inline]
    pub const fn new(count: u32) -> u64 {
        (count as u64) << COUNT_SHIFT
    }

    #[inline]
    pub const fn count(word: u64) -> usize {
        (word as u32 >> COUNT_SHIFT) as usize
    }
}

/// The stack space for a receiver and `count` arguments, padding and alignment included.
pub const fn outgoing_size(count: u32) -> u32 {
    let slots = if count < MIN_ARGUMENT_SLOTS { MIN_ARGUMENT_SLOTS } else { count };
    (8 + 8 * slots).next_multiple_of(16)
}

/// From the frame pointer to the stack pointer, for a frame with `slots` locals or spill slots.
pub const fn size(slots: u32) -> u32 {
    (HEADER_SIZE as u32 + 8 * slots).next_multiple_of(16)
}
