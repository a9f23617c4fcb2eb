//! JavaScript values, and the result of an operation that can throw.

use std::num::NonZeroU64;

use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_abi::value as bits;
use camshaft_bytecode::TypeName;
use camshaft_heap::{Gc, Trace, Tracer};

use crate::cell::{HeapCell, downcast};
use crate::{JsString, Object};

/// `Option<Value>` is also one word, with `None` for the hole. `==` compares bits: see [`Value::strict_equals`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// Says that an exception is pending in the [`Vm`](crate::Vm).
#[derive(Debug)]
pub struct Throw(pub(crate) ());

/// For a value this is one word with zero for `Err`, which is how generated code sees it.
pub type Completion<T = Value> = Result<T, Throw>;

/// A value, taken apart.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Gc<JsString>),
    Symbol(Gc<crate::Symbol>),
    BigInt(Gc<crate::BigInt>),
    Object(Gc<Object>),
}

impl Value {
    pub const UNDEFINED: Value = Value::from_nonzero(bits::UNDEFINED);
    pub const NULL: Value = Value::from_nonzero(bits::NULL);
    pub const TRUE: Value = Value::from_nonzero(bits::TRUE);
    pub const FALSE: Value = Value::from_nonzero(bits::FALSE);
    pub const NAN: Value = Value::number(f64::NAN);

    #[inline(always)]
    const fn from_nonzero(bits: u64) -> Value {
        // SAFETY: every caller passes an encoded value, and none of those is zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    /// # Safety
    /// `bits` is the hole or an encoded value, and if that is a cell, a live one.
    #[inline(always)]
    pub(crate) unsafe fn from_bits(bits: u64) -> Option<Value> {
        NonZeroU64::new(bits).map(Value)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub const fn smi(value: i32) -> Value {
        Value::from_nonzero(bits::box_smi(value))
    }

    /// A Smi if the number is one.
    #[inline(always)]
    pub const fn number(value: f64) -> Value {
        Value::from_nonzero(bits::box_number(value))
    }

    /// The same value, with a Smi boxed as a double.
    #[inline(always)]
    pub(crate) fn boxed_as_double(self) -> Value {
        self.as_smi().map_or(self, |integer| Value::from_nonzero(bits::box_double(integer.into())))
    }

    /// A number may be an integer and still not be a Smi.
    #[inline(always)]
    pub const fn as_smi(self) -> Option<i32> {
        bits::as_smi(self.bits())
    }

    #[inline(always)]
    pub const fn as_number(self) -> Option<f64> {
        bits::as_number(self.bits())
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.bits() | 1 == bits::TRUE).then_some(self == Value::TRUE)
    }

    #[inline(always)]
    pub fn as_cell(self) -> Option<Gc<Header>> {
        // SAFETY: a value that is a cell points to a live one.
        bits::is_cell(self.bits()).then(|| unsafe { Gc::from_address(self.bits() as usize) })
    }

    #[inline(always)]
    pub fn downcast<T: HeapCell>(self) -> Option<Gc<T>> {
        downcast(self.as_cell()?)
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Gc<Object>> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<Gc<JsString>> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_callable(self) -> Option<Gc<Object>> {
        self.as_object().filter(|object| object.is_callable())
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.bits() & !bits::UNDEFINED_BIT == bits::NULL
    }

    /// What an inline cache guards on for this receiver, unless it is nullish or a boolean.
    #[inline]
    pub(crate) fn cache_shape(self) -> Option<ShapeId> {
        match self.as_cell() {
            Some(cell) => Some(ShapeId(cell.word.get())),
            None => self.as_number().map(|_| ShapeId::NUMBER),
        }
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(cell) = self.as_cell() {
            // SAFETY: the header says what the cell holds, and internal cells never reach operations on values.
            return unsafe {
                match cell.cell_type {
                    CellType::String => Unpacked::String(cell.cast()),
                    CellType::Symbol => Unpacked::Symbol(cell.cast()),
                    CellType::BigInt => Unpacked::BigInt(cell.cast()),
                    other => {
                        debug_assert!(Object::admits(other), "a {other:?} is not a JavaScript value");
                        Unpacked::Object(cell.cast())
                    }
                }
            };
        }
        match self.as_number() {
            Some(number) => Unpacked::Number(number),
            None if self.is_undefined() => Unpacked::Undefined,
            None => self.as_boolean().map_or(Unpacked::Null, Unpacked::Boolean),
        }
    }

    /// <https://tc39.es/ecma262/#sec-typeof-operator>
    pub fn type_name(self) -> TypeName {
        match self.unpack() {
            Unpacked::Undefined => TypeName::Undefined,
            Unpacked::Boolean(_) => TypeName::Boolean,
            Unpacked::Number(_) => TypeName::Number,
            Unpacked::String(_) => TypeName::String,
            Unpacked::Symbol(_) => TypeName::Symbol,
            Unpacked::BigInt(_) => TypeName::BigInt,
            Unpacked::Object(object) if object.is_callable() => TypeName::Function,
            Unpacked::Object(_) | Unpacked::Null => TypeName::Object,
        }
    }
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_value(self.bits());
    }
}

impl<T: HeapCell> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(cell: Gc<T>) -> Value {
        Value::from_nonzero(cell.address() as u64)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Value {
        Value::from_nonzero(bits::box_boolean(value))
    }
}

impl From<i32> for Value {
    #[inline(always)]
    fn from(value: i32) -> Value {
        Value::smi(value)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Value {
        Value::number(value)
    }
}

macro_rules! from_wide_integers {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(value: $type) -> Value {
                i32::try_from(value).map_or_else(|_| Value::number(value as f64), Value::smi)
            }
        }
    )*};
}

from_wide_integers!(u32, i64, u64, usize);
