//! The class for each kind of typed array.

use camshaft_runtime::*;

use super::byte_text::{FROM_BASE64, FROM_HEX, SET_FROM_BASE64, SET_FROM_HEX, TO_BASE64, TO_HEX};
use super::typed_constructor::construct;
use crate::definitions::{Class, prototype};

pub struct Description {
    pub name: &'static str,
    pub constructor: Builtin,
    pub prototype: Builtin,
}

macro_rules! typed_kinds {
    ($($class:ident: $kind:ident, $constructor:ident, $prototype:ident $(, [$($function:expr),*], [$($method:expr),*])?;)*) => {
        pub fn describe(kind: TypedKind) -> Description {
            match kind {
                $(TypedKind::$kind => Description {
                    name: stringify!($constructor),
                    constructor: Builtin::$constructor,
                    prototype: Builtin::$prototype,
                },)*
            }
        }

        $(pub static $class: Class = Class {
            constructor: BuiltinObject::function(
                Builtin::TypedArray,
                Native::constructor(stringify!($constructor), 3, |vm, args| construct(vm, args, TypedKind::$kind)),
                &[prototype(Builtin::$prototype), element_size(TypedKind::$kind), $($($function),*)?],
            ),
            prototype: BuiltinObject::ordinary(
                Some(Builtin::TypedArrayPrototype),
                &[Definition::builtin("constructor", Builtin::$constructor), element_size(TypedKind::$kind), $($($method),*)?],
            ),
        };)*
    };
}

const fn element_size(kind: TypedKind) -> Definition {
    Definition::constant("BYTES_PER_ELEMENT", kind.size() as f64)
}

typed_kinds! {
    INT8: Int8, Int8Array, Int8ArrayPrototype;
    UINT8: Uint8, Uint8Array, Uint8ArrayPrototype,
        [FROM_BASE64, FROM_HEX], [SET_FROM_BASE64, SET_FROM_HEX, TO_BASE64, TO_HEX];
    UINT8_CLAMPED: Uint8Clamped, Uint8ClampedArray, Uint8ClampedArrayPrototype;
    INT16: Int16, Int16Array, Int16ArrayPrototype;
    UINT16: Uint16, Uint16Array, Uint16ArrayPrototype;
    INT32: Int32, Int32Array, Int32ArrayPrototype;
    UINT32: Uint32, Uint32Array, Uint32ArrayPrototype;
    FLOAT32: Float32, Float32Array, Float32ArrayPrototype;
    FLOAT64: Float64, Float64Array, Float64ArrayPrototype;
    FLOAT16: Float16, Float16Array, Float16ArrayPrototype;
    BIG_INT64: BigInt64, BigInt64Array, BigInt64ArrayPrototype;
    BIG_UINT64: BigUint64, BigUint64Array, BigUint64ArrayPrototype;
}
