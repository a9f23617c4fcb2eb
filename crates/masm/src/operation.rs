//! The kinds of arithmetic and of comparison.

/// Integer arithmetic, which wraps.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Alu {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shift {
    Left,
    /// Copies the sign bit in.
    Right,
    RightUnsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatUnary {
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    NearestEven,
    /// To the nearest value that single precision can hold. The result is still a double.
    RoundToF32,
}

/// A comparison of integers. `Below` and `Above` are the unsigned ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Below,
    BelowEq,
    Above,
    AboveEq,
}

impl Cond {
    /// The condition that holds exactly when this one does not.
    pub const fn negate(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Ge => Self::Lt,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Below => Self::AboveEq,
            Self::AboveEq => Self::Below,
            Self::BelowEq => Self::Above,
            Self::Above => Self::BelowEq,
        }
    }

    /// The same comparison with its operands exchanged.
    pub const fn swap(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Gt => Self::Lt,
            Self::Le => Self::Ge,
            Self::Ge => Self::Le,
            Self::Below => Self::Above,
            Self::Above => Self::Below,
            Self::BelowEq => Self::AboveEq,
            Self::AboveEq => Self::BelowEq,
            Self::Eq | Self::Ne => self,
        }
    }
}

/// A comparison of doubles. With a NaN, only `Ne`, the `Not` ones and the `Unordered` ones hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatCond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    NotLt,
    NotLe,
    NotGt,
    NotGe,
    Ordered,
    Unordered,
    OrderedNe,
    UnorderedOrEq,
}

impl FloatCond {
    /// The condition that holds exactly when this one does not.
    pub const fn negate(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::NotLt,
            Self::NotLt => Self::Lt,
            Self::Le => Self::NotLe,
            Self::NotLe => Self::Le,
            Self::Gt => Self::NotGt,
            Self::NotGt => Self::Gt,
            Self::Ge => Self::NotGe,
            Self::NotGe => Self::Ge,
            Self::Ordered => Self::Unordered,
            Self::Unordered => Self::Ordered,
            Self::OrderedNe => Self::UnorderedOrEq,
            Self::UnorderedOrEq => Self::OrderedNe,
        }
    }
}

/// A test of the bits under a mask.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Zero,
    NonZero,
}

impl Test {
    /// The condition that holds exactly when this one does not.
    pub const fn negate(self) -> Self {
        match self {
            Self::Zero => Self::NonZero,
            Self::NonZero => Self::Zero,
        }
    }
}
