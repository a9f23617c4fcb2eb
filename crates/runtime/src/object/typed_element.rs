//! The types of the elements of typed arrays, and the operations that choose a type once for many elements.

use std::cell::Cell;
use std::ops::Range;

use camshaft_abi::cell::TypedKind;
use camshaft_abi::value::wrap_to_i32;

use crate::{Occurrence, TypedArray, half};

/// An element that is a number. Two are equal if their numbers are.
trait Element: Copy + PartialEq {
    fn from_number(number: f64) -> Self;
    fn to_number(self) -> f64;
}

macro_rules! primitive_elements {
    ($($type:ty),* => |$number:ident| $converted:expr) => {$(
        impl Element for $type {
            #[inline(always)]
            fn from_number($number: f64) -> $type {
                $converted as $type
            }

            #[inline(always)]
            fn to_number(self) -> f64 {
                self.into()
            }
        }
    )*};
}

primitive_elements!(i8, u8, i16, u16, i32, u32 => |number| wrap_to_i32(number));
primitive_elements!(f32, f64 => |number| number);

#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
struct Clamped(u8);

impl Element for Clamped {
    #[inline(always)]
    fn from_number(number: f64) -> Clamped {
        Clamped(number.round_ties_even() as u8)
    }

    #[inline(always)]
    fn to_number(self) -> f64 {
        self.0.into()
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Half(u16);

impl PartialEq for Half {
    fn eq(&self, other: &Half) -> bool {
        self.to_number() == other.to_number()
    }
}

impl Element for Half {
    fn from_number(number: f64) -> Half {
        Half(half::from_f64(number))
    }

    fn to_number(self) -> f64 {
        half::to_f64(self.0)
    }
}

/// Evaluates `$body` with the elements as a slice of their own type, or for an array of BigInts gives `None`.
macro_rules! with_numbers {
    ($array:expr, |$cells:ident| $body:expr) => {
        with_numbers!($array, $cells, $body, Int8 i8, Uint8 u8, Uint8Clamped Clamped, Int16 i16, Uint16 u16, Int32 i32,
            Uint32 u32, Float16 Half, Float32 f32, Float64 f64)
    };
    ($array:expr, $cells:ident, $body:expr, $($kind:ident $type:ty),*) => {
        match $array.kind() {
            $(TypedKind::$kind => {
                let $cells = $array.cells::<$type>();
                $body
            })*
            TypedKind::BigInt64 | TypedKind::BigUint64 => None,
        }
    };
}

fn find<T: Element>(cells: &[Cell<T>], number: f64, which: Occurrence) -> Option<usize> {
    let wanted = Some(T::from_number(number)).filter(|wanted| wanted.to_number() == number)?;
    which.scan(cells, |cell| cell.get() == wanted)
}

fn reverse<T>(cells: &[Cell<T>]) {
    cells.iter().zip(cells.iter().rev()).take(cells.len() / 2).for_each(|(a, b)| a.swap(b));
}

/// Each method that deals in numbers gives `None` for an array of BigInts, and for a position that is out of range.
impl TypedArray {
    #[inline(always)]
    pub fn get_number(&self, index: usize) -> Option<f64> {
        with_numbers!(self, |cells| Some(cells.get(index)?.get().to_number()))
    }

    #[inline(always)]
    pub(super) fn set_number(&self, index: usize, number: f64) -> Option<()> {
        with_numbers!(self, |cells| cells.get(index).map(|cell| cell.set(Element::from_number(number))))
    }

    pub fn read_numbers(&self, start: usize, numbers: &mut [f64]) -> Option<()> {
        with_numbers!(self, |cells| cells.get(start..start + numbers.len()).map(|cells| {
            numbers.iter_mut().zip(cells).for_each(|(number, cell)| *number = cell.get().to_number());
        }))
    }

    pub fn write_numbers(&self, start: usize, numbers: &[f64]) -> Option<()> {
        with_numbers!(self, |cells| cells.get(start..start + numbers.len()).map(|cells| {
            numbers.iter().zip(cells).for_each(|(&number, cell)| cell.set(Element::from_number(number)));
        }))
    }

    /// How far into a range a number is. The range may go past the end.
    pub fn find_number(&self, range: Range<usize>, number: f64, which: Occurrence) -> Option<usize> {
        with_numbers!(self, |cells| find(cells.get(range.start..range.end.min(cells.len()))?, number, which))
    }

    pub fn reverse(&self) {
        match self.kind().size() {
            1 => reverse(self.cells::<u8>()),
            2 => reverse(self.cells::<u16>()),
            4 => reverse(self.cells::<u32>()),
            _ => reverse(self.cells::<u64>()),
        }
    }
}
