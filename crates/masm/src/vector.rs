//! The kinds of operation on vectors. A vector fills a floating-point register.

use crate::{Fpr, Mem};

pub const VECTOR_BYTES: usize = 16;

/// The size of each element of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Lane {
    Bits8,
    Bits16,
}

/// An operation on each pair of lanes. A comparison gives all ones where it holds, and zero elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum VectorOp {
    /// Wraps.
    Add,
    And,
    Or,
    Equal,
    /// Signed.
    Greater,
}

/// The last source of an operation on vectors.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum VectorSrc {
    Reg(Fpr),
    /// Aligned to [`VECTOR_BYTES`].
    Aligned(Mem),
}
