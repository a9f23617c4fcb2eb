//! Registers, addresses and immediates.

/// A general-purpose register. [`regs`](crate::regs) names them by role.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Gpr(u8);

/// A floating-point register, holding one double.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Fpr(u8);

impl Gpr {
    pub const fn from_index(index: u8) -> Self {
        Self(index)
    }

    pub const fn index(self) -> u8 {
        self.0
    }
}

impl Fpr {
    pub const fn from_index(index: u8) -> Self {
        Self(index)
    }

    pub const fn index(self) -> u8 {
        self.0
    }
}

/// How much of its registers an operation reads. A 32-bit result is zero-extended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Width {
    W32,
    W64,
}

impl Width {
    pub const fn bits(self) -> u32 {
        match self {
            Self::W32 => 32,
            Self::W64 => 64,
        }
    }
}

/// The size of a memory access, and how a load extends it to 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Size {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
}

impl Size {
    pub const fn bytes(self) -> u8 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 => 4,
            Self::U64 => 8,
        }
    }
}

impl From<Width> for Size {
    #[inline]
    fn from(width: Width) -> Self {
        match width {
            Width::W32 => Self::U32,
            Width::W64 => Self::U64,
        }
    }
}

/// An address.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Mem {
    pub(crate) base: Gpr,
    pub(crate) index: Option<Gpr>,
    pub(crate) scale_log2: u8,
    pub(crate) disp: i32,
}

impl Mem {
    pub const fn at(base: Gpr, disp: i32) -> Self {
        Self { base, index: None, scale_log2: 0, disp }
    }

    /// All 64 bits of `index` count, and it may not be the stack pointer. The scale is 1, 2, 4 or 8.
    pub const fn indexed(base: Gpr, index: Gpr, scale_bytes: u8, disp: i32) -> Self {
        assert!(matches!(scale_bytes, 1 | 2 | 4 | 8) && index.0 != crate::regs::SP.0);
        Self { base, index: Some(index), scale_log2: scale_bytes.trailing_zeros() as u8, disp }
    }

    pub const fn offset(self, bytes: i32) -> Self {
        Self { disp: self.disp.strict_add(bytes), ..self }
    }

    #[inline]
    pub(crate) fn uses(self, register: Gpr) -> bool {
        self.base == register || self.index == Some(register)
    }
}

/// The last source of an operation. An immediate is cut to the width of the operation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Src {
    Reg(Gpr),
    Imm(i64),
    Mem(Mem),
}

macro_rules! src_from {
    ($($value:ident: $type:ty => $src:expr,)*) => {$(
        impl From<$type> for Src {
            #[inline]
            fn from($value: $type) -> Self {
                $src
            }
        }
    )*};
}

src_from! {
    register: Gpr => Self::Reg(register),
    address: Mem => Self::Mem(address),
    value: i32 => Self::Imm(value.into()),
    value: u32 => Self::Imm(value.into()),
    value: i64 => Self::Imm(value),
    value: u64 => Self::Imm(value as i64),
}
