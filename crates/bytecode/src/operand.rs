//! The kinds of operand, and how wide each is in the encoding.

use std::fmt;

/// A frame slot, numbered in words from the frame pointer: parameters lie above it and locals below.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(i32);

impl Register {
    /// The words between the frame pointer and the first local.
    pub const HEADER_WORDS: i32 = 4;
    /// The receiver, which lies past the saved frame pointer and the return address.
    pub const THIS: Register = Register(2);

    pub const fn local(index: u32) -> Register {
        Register(-Self::HEADER_WORDS - 1 - index as i32)
    }

    /// The declared parameter `index`, not counting the receiver.
    pub const fn parameter(index: u32) -> Register {
        Register(Self::THIS.0 + 1 + index as i32)
    }

    pub const fn from_word(word: i32) -> Register {
        Register(word)
    }

    pub const fn word(self) -> i32 {
        self.0
    }

    #[inline]
    pub const fn local_index(self) -> Option<u32> {
        if self.0 < 0 { Some((-self.0 - Self::HEADER_WORDS - 1) as u32) } else { None }
    }

    /// A numbering without gaps: the receiver, the parameters, then the locals.
    #[inline]
    pub const fn dense_index(self, parameter_count: u32) -> usize {
        match self.local_index() {
            Some(local) => (1 + parameter_count + local) as usize,
            None => (self.0 - Self::THIS.0) as usize,
        }
    }

    pub const fn from_dense_index(index: usize, parameter_count: u32) -> Register {
        match (index as u32).checked_sub(1 + parameter_count) {
            Some(local) => Register::local(local),
            None => Register(Self::THIS.0 + index as i32),
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.local_index() {
            Some(index) => write!(f, "r{index}"),
            None if *self == Register::THIS => f.write_str("<this>"),
            None => write!(f, "a{}", self.0 - Register::parameter(0).0),
        }
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Consecutive locals. In the table it is two operands: the first register and the count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RegisterRange {
    pub first: Register,
    pub count: u32,
}

impl RegisterRange {
    pub const EMPTY: RegisterRange = RegisterRange { first: Register::local(0), count: 0 };

    pub fn get(self, index: u32) -> Register {
        debug_assert!(index < self.count);
        Register(self.first.0 - index as i32)
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> {
        (0..self.count).map(move |index| self.get(index))
    }
}

/// An index into a function's constant pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ConstantIndex(pub u32);

/// Where an instruction's feedback starts in the feedback vector, in words.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FeedbackSlot(pub u32);

/// What a feedback slot records.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum SlotKind {
    BinaryOp,
    Compare,
    /// Only whether the instruction has run.
    Reached,
    Call,
    /// A `Call` slot and then an `ArrayLiteral` one, for when the callee is `Array`.
    Construct,
    Global,
    LoadProperty,
    StoreProperty,
    LoadElement,
    StoreElement,
    InstanceOf,
    ObjectLiteral,
    ArrayLiteral,
}

impl FeedbackSlot {
    /// The second part of a `Construct` slot.
    pub const fn array_site(self) -> FeedbackSlot {
        FeedbackSlot(self.0 + SlotKind::Call.words())
    }
}

impl SlotKind {
    pub const fn is_call(self) -> bool {
        matches!(self, SlotKind::Call | SlotKind::Construct)
    }

    pub const fn words(self) -> u32 {
        use SlotKind::*;
        match self {
            BinaryOp | Compare | Reached | Global => 1,
            Call | InstanceOf => 2,
            ObjectLiteral | ArrayLiteral => 3,
            Construct => Call.words() + ArrayLiteral.words(),
            LoadProperty | StoreProperty => 4,
            LoadElement | StoreElement => 5,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OperandKind {
    /// A register that is written.
    Out,
    /// A register that is read.
    In,
    /// The first of a range of registers that are read. A `Count` follows.
    InRange,
    /// The first of a range of registers that are written. A `Count` follows.
    OutRange,
    Count,
    /// A small integer that stands for a JavaScript number.
    Smi,
    /// An unsigned number whose meaning the instruction gives.
    Index,
    Constant,
    /// A distance in bytes from the instruction's opcode.
    Target,
    /// The builder allocates these; a generator does not pass them.
    Slot(SlotKind),
}

/// Whether an instruction has the `Wide` prefix, which makes every operand four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scale {
    Narrow,
    Wide,
}

impl OperandKind {
    /// Only registers are single bytes. Pools, vectors and jumps outgrow a byte in just the functions that are
    /// hot, and a second byte costs less there than dispatching on a prefix.
    #[inline]
    pub const fn bytes(self, scale: Scale) -> usize {
        use OperandKind::*;
        match (scale, self) {
            (Scale::Wide, _) => 4,
            (Scale::Narrow, Out | In | InRange | OutRange | Count) => 1,
            (Scale::Narrow, Smi | Index | Constant | Target | Slot(_)) => 2,
        }
    }

    #[inline]
    pub const fn is_signed(self) -> bool {
        use OperandKind::*;
        matches!(self, Out | In | InRange | OutRange | Smi | Target)
    }

    pub(crate) const fn fits_narrow(self, value: i32) -> bool {
        let bits = 8 * self.bytes(Scale::Narrow);
        let bias = if self.is_signed() { 1 << (bits - 1) } else { 0 };
        (value.wrapping_add(bias) as u32) >> bits == 0
    }
}
