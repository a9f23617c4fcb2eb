//! Groups the opcodes that differ only in their operator, or in where an operand comes from, so that each tier
//! handles a whole family at once.

use crate::Opcode;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

impl BinaryOp {
    /// Whether the operator truncates its operands to 32 bits.
    pub const fn is_bitwise(self) -> bool {
        use BinaryOp::*;
        matches!(self, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum UnaryOp {
    Increment,
    Decrement,
    Negate,
    BitNot,
    ToNumber,
    ToNumeric,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum CompareOp {
    Equal,
    StrictEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// The results of `typeof`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TypeName {
    Undefined,
    Boolean,
    Number,
    String,
    Symbol,
    BigInt,
    Function,
    Object,
}

impl TypeName {
    pub const ALL: [TypeName; 8] = {
        use TypeName::*;
        [Undefined, Boolean, Number, String, Symbol, BigInt, Function, Object]
    };

    pub const fn as_str(self) -> &'static str {
        ["undefined", "boolean", "number", "string", "symbol", "bigint", "function", "object"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    Binary(BinaryOp),
    Unary(UnaryOp),
    /// Gives true, or jumps, when the comparison's result equals the flag.
    Compare(CompareOp, bool),
    Other,
}

impl Opcode {
    pub const fn family(self) -> Family {
        use {BinaryOp as B, CompareOp as C, Family::*, Opcode::*};
        match self {
            Add | AddSmi => Binary(B::Add),
            Sub | SubSmi => Binary(B::Sub),
            Mul | MulSmi => Binary(B::Mul),
            Div | DivSmi => Binary(B::Div),
            Mod | ModSmi => Binary(B::Mod),
            Exp => Binary(B::Exp),
            BitAnd | BitAndSmi => Binary(B::BitAnd),
            BitOr | BitOrSmi => Binary(B::BitOr),
            BitXor | BitXorSmi => Binary(B::BitXor),
            ShiftLeft | ShiftLeftSmi => Binary(B::ShiftLeft),
            ShiftRight | ShiftRightSmi => Binary(B::ShiftRight),
            ShiftRightUnsigned | ShiftRightUnsignedSmi => Binary(B::ShiftRightUnsigned),
            Increment => Unary(UnaryOp::Increment),
            Decrement => Unary(UnaryOp::Decrement),
            Negate => Unary(UnaryOp::Negate),
            BitNot => Unary(UnaryOp::BitNot),
            ToNumber => Unary(UnaryOp::ToNumber),
            ToNumeric => Unary(UnaryOp::ToNumeric),
            Equal | JumpIfEqual | JumpIfEqualSmi => Compare(C::Equal, true),
            NotEqual | JumpIfNotEqual | JumpIfNotEqualSmi => Compare(C::Equal, false),
            StrictEqual | JumpIfStrictEqual | JumpIfStrictEqualSmi | JumpIfStrictEqualConstant => {
                Compare(C::StrictEqual, true)
            }
            StrictNotEqual | JumpIfStrictNotEqual | JumpIfStrictNotEqualSmi | JumpIfStrictNotEqualConstant => {
                Compare(C::StrictEqual, false)
            }
            Less | JumpIfLess | JumpIfLessSmi => Compare(C::Less, true),
            JumpIfNotLess | JumpIfNotLessSmi => Compare(C::Less, false),
            LessEqual | JumpIfLessEqual | JumpIfLessEqualSmi => Compare(C::LessEqual, true),
            JumpIfNotLessEqual | JumpIfNotLessEqualSmi => Compare(C::LessEqual, false),
            Greater | JumpIfGreater | JumpIfGreaterSmi => Compare(C::Greater, true),
            JumpIfNotGreater | JumpIfNotGreaterSmi => Compare(C::Greater, false),
            GreaterEqual | JumpIfGreaterEqual | JumpIfGreaterEqualSmi => Compare(C::GreaterEqual, true),
            JumpIfNotGreaterEqual | JumpIfNotGreaterEqualSmi => Compare(C::GreaterEqual, false),
            _ => Other,
        }
    }
}
