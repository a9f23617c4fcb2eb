//! What a value can be, as a set of kinds.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use camshaft_abi::cell::CellType;
use camshaft_abi::feedback::Seen;
use camshaft_abi::value::{self, FieldType};
use camshaft_bytecode::TypeName;

/// `SMI` and `DOUBLE` say how a number is boxed, or for an unboxed one how it will be. So an unboxed double whose type
/// admits `SMI` is boxed as one when it can be, as the lower tiers would have done.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u16);

impl Type {
    pub const NONE: Type = Type(0);
    pub const SMI: Type = Type(1);
    pub const DOUBLE: Type = Type(2);
    pub const BOOLEAN: Type = Type(4);
    pub const UNDEFINED: Type = Type(8);
    pub const NULL: Type = Type(16);
    pub const HOLE: Type = Type(32);
    pub const STRING: Type = Type(64);
    pub const SYMBOL: Type = Type(128);
    pub const BIGINT: Type = Type(256);
    pub const CALLABLE: Type = Type(512);
    pub const OTHER_OBJECT: Type = Type(1024);
    /// A cell that no program sees.
    pub const INTERNAL: Type = Type(2048);
    const NAMES: [&str; 12] = [
        "smi",
        "double",
        "boolean",
        "undefined",
        "null",
        "hole",
        "string",
        "symbol",
        "bigint",
        "callable",
        "object",
        "internal",
    ];

    pub const NUMBER: Type = Type(Type::SMI.0 | Type::DOUBLE.0);
    pub const NULLISH: Type = Type(Type::UNDEFINED.0 | Type::NULL.0);
    pub const ODDBALL: Type = Type(Type::NULLISH.0 | Type::BOOLEAN.0);
    pub const OBJECT: Type = Type(Type::CALLABLE.0 | Type::OTHER_OBJECT.0);
    pub const CELL: Type = Type(Type::STRING.0 | Type::SYMBOL.0 | Type::BIGINT.0 | Type::OBJECT.0 | Type::INTERNAL.0);
    /// Any JavaScript value.
    pub const VALUE: Type = Type(Type::NUMBER.0 | Type::ODDBALL.0 | Type::CELL.0 & !Type::INTERNAL.0);
    pub const ANY: Type = Type(Type::VALUE.0 | Type::HOLE.0 | Type::INTERNAL.0);
    /// The values that are equal only to themselves.
    pub const UNIQUE: Type = Type(Type::ODDBALL.0 | Type::SYMBOL.0 | Type::OBJECT.0);

    pub fn is(self, other: Type) -> bool {
        self - other == Type::NONE
    }

    pub fn may_be(self, other: Type) -> bool {
        self & other != Type::NONE
    }

    /// Whether the value is in `other`, if its type alone says.
    pub fn decide(self, other: Type) -> Option<bool> {
        (self.is(other) || !self.may_be(other)).then(|| self.is(other))
    }

    pub fn of_immediate(bits: u64) -> Type {
        match bits {
            value::HOLE => Type::HOLE,
            value::UNDEFINED => Type::UNDEFINED,
            value::NULL => Type::NULL,
            value::TRUE | value::FALSE => Type::BOOLEAN,
            value::SMI_TAG.. => Type::SMI,
            value::DOUBLE_OFFSET.. => Type::DOUBLE,
            _ => Type::CELL,
        }
    }

    pub fn of_cell(cell_type: CellType) -> Type {
        match cell_type {
            CellType::String => Type::STRING,
            CellType::Symbol => Type::SYMBOL,
            CellType::BigInt => Type::BIGINT,
            _ if cell_type >= CellType::FIRST_CALLABLE => Type::CALLABLE,
            _ if cell_type >= CellType::FIRST_OBJECT => Type::OTHER_OBJECT,
            _ => Type::INTERNAL,
        }
    }

    pub fn of_field(holds: FieldType) -> Type {
        [Type::SMI, Type::NUMBER, Type::VALUE][holds as usize]
    }

    pub fn of_name(name: TypeName) -> Type {
        match name {
            TypeName::Undefined => Type::UNDEFINED,
            TypeName::Boolean => Type::BOOLEAN,
            TypeName::Number => Type::NUMBER,
            TypeName::String => Type::STRING,
            TypeName::Symbol => Type::SYMBOL,
            TypeName::BigInt => Type::BIGINT,
            TypeName::Function => Type::CALLABLE,
            TypeName::Object => Type::OTHER_OBJECT | Type::NULL,
        }
    }

    /// The numeric type that a profile suggests, if it does.
    pub fn of_profile(seen: Seen) -> Option<Type> {
        (seen != Seen::NONE).then_some(if seen == Seen::SMI {
            Type::SMI
        } else if seen.within(Seen::NUMBER) {
            Type::NUMBER
        } else {
            Type::VALUE
        })
    }
}

impl BitOr for Type {
    type Output = Type;

    fn bitor(self, other: Type) -> Type {
        Type(self.0 | other.0)
    }
}

impl BitAnd for Type {
    type Output = Type;

    fn bitand(self, other: Type) -> Type {
        Type(self.0 & other.0)
    }
}

impl Sub for Type {
    type Output = Type;

    fn sub(self, other: Type) -> Type {
        Type(self.0 & !other.0)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut names) = (*self, Vec::new());
        for (union, name) in [(Type::VALUE, "value"), (Type::CELL - Type::INTERNAL, "cell"), (Type::NUMBER, "number")] {
            if union.is(rest) {
                names.push(name);
                rest = rest - union;
            }
        }
        names.extend(Type::NAMES.iter().zip(0..).filter(|&(_, bit)| rest.0 >> bit & 1 != 0).map(|(name, _)| name));
        f.write_str(&names.join("|"))
    }
}
