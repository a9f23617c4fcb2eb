//! Strings: Latin-1 or UTF-16, and flat, a rope of two others, or a slice of another.

mod atoms;
mod builder;
mod chars;
mod flatten;

use std::cell::Cell;
use std::ops::Range;

use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_abi::layout::string::{
    self as layout, ATOM, FORWARDED, MAX_LENGTH, MIN_SHARED_LENGTH, ROPE, SLICE, TWO_BYTE,
};
use camshaft_heap::{Gc, Trace, Tracer};

pub(crate) use atoms::Atoms;
pub use builder::StringBuilder;
pub use chars::Chars;

use crate::cell::assert_layout;
use crate::{Completion, HeapCell, Throw, Vm};

/// One more word follows: the right half of a rope, the owner of a slice's characters, or the first characters of a
/// string that owns them.
#[repr(C)]
pub struct JsString {
    header: Header,
    length: u32,
    /// Zero until it is computed.
    hash: Cell<u32>,
    data: Cell<usize>,
}

assert_layout!(JsString { length == layout::LENGTH, data == layout::DATA });

// SAFETY: it starts with a header, and is made only here.
unsafe impl HeapCell for JsString {
    const TYPE: CellType = CellType::String;
}

impl Trace for JsString {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.header.has(ROPE) {
            tracer.mark(self.left());
        }
        if self.header.has(ROPE | SLICE) {
            tracer.mark(self.linked().get());
        } else if let Some(atom) = self.forwarded() {
            tracer.mark(atom);
        }
    }
}

impl JsString {
    pub const MAX_LENGTH: usize = MAX_LENGTH as usize;

    #[inline(always)]
    fn allocate(vm: &mut Vm, flags: u8, length: usize, tail: usize) -> Gc<JsString> {
        assert!(length <= Self::MAX_LENGTH, "callers limit a string's length");
        let header = Header::new(CellType::String, ShapeId::STRING.0, flags);
        vm.allocate_with_tail(JsString { header, length: length as u32, hash: Cell::new(0), data: Cell::new(0) }, tail)
    }

    /// A flat string whose units, `u8` or `u16`, `fill` writes.
    #[inline(always)]
    fn with_units<T: chars::Unit>(vm: &mut Vm, length: usize, fill: impl FnOnce(&mut [T])) -> Gc<JsString> {
        let string =
            JsString::allocate(vm, if size_of::<T>() == 2 { TWO_BYTE } else { 0 }, length, length * size_of::<T>());
        string.data.set(string.address() + size_of::<JsString>());
        // SAFETY: the units were allocated after the fields, and nothing else has seen the string.
        fill(unsafe { std::slice::from_raw_parts_mut(string.as_ptr().add(1).cast(), length) });
        string
    }

    /// Copies at most [`JsString::MAX_LENGTH`] characters, as Latin-1 if they fit.
    pub fn new(vm: &mut Vm, chars: Chars) -> Gc<JsString> {
        JsString::new_inline(vm, chars)
    }

    #[inline(always)]
    fn new_inline(vm: &mut Vm, chars: Chars) -> Gc<JsString> {
        match chars.len() {
            0 => vm.empty_string(),
            1 => JsString::from_unit(vm, chars.at(0)),
            _ => JsString::copy(vm, chars),
        }
    }

    #[inline(always)]
    fn copy(vm: &mut Vm, chars: Chars) -> Gc<JsString> {
        if chars.fits_latin1() {
            JsString::with_units::<u8>(vm, chars.len(), |units| chars.copy_to(units))
        } else {
            JsString::with_units::<u16>(vm, chars.len(), |units| chars.copy_to(units))
        }
    }

    /// Latin-1 text with each character replaced.
    #[inline]
    pub fn mapped(vm: &mut Vm, bytes: &[u8], map: impl Fn(u8) -> u8) -> Gc<JsString> {
        if let [byte] = *bytes {
            return vm.character_string(map(byte));
        }
        JsString::with_units(vm, bytes.len(), |units| {
            units.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = map(byte))
        })
    }

    /// This string, which is not empty, repeated and cut to `length`.
    pub fn cycled(&self, vm: &mut Vm, length: u64) -> Completion<Gc<JsString>> {
        fn fill<T: chars::Unit>(piece: Chars, units: &mut [T]) {
            piece.copy_to(&mut units[..piece.len()]);
            let mut filled = piece.len();
            if filled == 1 {
                let unit = units[0];
                return units.fill(unit);
            }
            while filled < units.len() {
                let count = filled.min(units.len() - filled);
                units.copy_within(..count, filled);
                filled += count;
            }
        }
        if length > Self::MAX_LENGTH as u64 {
            return Err(too_long(vm));
        }
        Ok(match (self.chars(vm), length as usize) {
            (_, length) if length <= self.len() => self.substring(vm, 0..length),
            (piece @ Chars::Latin1(_), length) => JsString::with_units::<u8>(vm, length, |units| fill(piece, units)),
            (piece, length) => JsString::with_units::<u16>(vm, length, |units| fill(piece, units)),
        })
    }

    pub fn from_str(vm: &mut Vm, text: &str) -> Gc<JsString> {
        Chars::with_str(text, |chars| JsString::new(vm, chars))
    }

    #[inline]
    pub fn from_unit(vm: &mut Vm, unit: u16) -> Gc<JsString> {
        match u8::try_from(unit) {
            Ok(byte) => vm.character_string(byte),
            Err(_) => JsString::copy(vm, Chars::Utf16(&[unit])),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn is_atom(&self) -> bool {
        self.header.has(ATOM)
    }

    #[inline]
    fn left(&self) -> Gc<JsString> {
        debug_assert!(self.header.has(ROPE));
        // SAFETY: a rope keeps its left half there.
        unsafe { Gc::from_address(self.data.get()) }
    }

    /// The atom that this string was found to be equal to.
    #[inline(always)]
    fn forwarded(&self) -> Option<Gc<JsString>> {
        // SAFETY: such a string has the address of an atom's characters, and an atom has those after its fields.
        self.header.has(FORWARDED).then(|| unsafe { Gc::from_address(self.data.get() - size_of::<JsString>()) })
    }

    #[inline]
    fn linked(&self) -> &Cell<Gc<JsString>> {
        debug_assert!(self.header.has(ROPE | SLICE));
        // SAFETY: ropes and slices have a string after their fields.
        unsafe { &*self.gc().as_ptr().add(1).cast() }
    }

    #[inline]
    fn linking(vm: &mut Vm, flags: u8, length: usize, data: usize, linked: Gc<JsString>) -> Gc<JsString> {
        let string = JsString::allocate(vm, flags, length, 8);
        string.data.set(data);
        // SAFETY: the word was allocated after the fields.
        unsafe { string.as_ptr().add(1).cast::<Gc<JsString>>().write(linked) };
        string
    }

    /// The characters, once a rope has been flattened. They never change, and holding them keeps them alive.
    #[inline(always)]
    pub fn chars(&self, vm: &mut Vm) -> Chars<'_> {
        if self.header.has(ROPE) {
            self.flatten(vm);
        }
        self.flat_chars()
    }

    #[inline(always)]
    pub(crate) fn flat_chars(&self) -> Chars<'_> {
        debug_assert!(!self.header.has(ROPE));
        let data = std::ptr::with_exposed_provenance::<u8>(self.data.get());
        // SAFETY: a flat string's data points to `length` units that it or its owner holds.
        unsafe {
            if self.header.has(TWO_BYTE) {
                Chars::Utf16(std::slice::from_raw_parts(data.cast(), self.len()))
            } else {
                Chars::Latin1(std::slice::from_raw_parts(data, self.len()))
            }
        }
    }

    /// The two halves of a rope.
    #[inline(always)]
    pub(crate) fn halves(&self) -> Option<[Gc<JsString>; 2]> {
        self.header.has(ROPE).then(|| [self.left(), self.linked().get()])
    }

    /// The string that owns a slice's characters.
    pub(crate) fn owner(&self) -> Option<Gc<JsString>> {
        self.header.has(SLICE).then(|| self.linked().get())
    }

    /// At most `limit` code units, read without flattening.
    pub(crate) fn first_units(&self, limit: usize) -> Vec<u16> {
        let (mut units, mut pending) = (Vec::new(), vec![self.gc()]);
        while let Some(string) = pending.pop().filter(|_| units.len() < limit) {
            match string.halves() {
                Some([left, right]) => pending.extend([right, left]),
                None => units.extend((0..string.len().min(limit - units.len())).map(|at| string.flat_chars().at(at))),
            }
        }
        units
    }

    #[inline]
    pub fn concat(&self, vm: &mut Vm, right: Gc<JsString>) -> Completion<Gc<JsString>> {
        let length = self.len() + right.len();
        let two_byte = (self.header.flags.get() | right.header.flags.get()) & TWO_BYTE;
        if self.is_empty() {
            Ok(right)
        } else if right.is_empty() {
            Ok(self.gc())
        } else if length > Self::MAX_LENGTH {
            Err(too_long(vm))
        } else if length >= MIN_SHARED_LENGTH as usize {
            Ok(JsString::linking(vm, ROPE | two_byte, length, self.gc().address(), right))
        } else if two_byte == 0 {
            Ok(JsString::with_units::<u8>(vm, length, |units| self.write_pair(&right, units)))
        } else {
            Ok(JsString::with_units::<u16>(vm, length, |units| self.write_pair(&right, units)))
        }
    }

    /// Strings too short to be ropes are flat.
    #[inline(always)]
    fn write_pair<T: chars::Unit>(&self, right: &JsString, units: &mut [T]) {
        let (first, second) = units.split_at_mut(self.len());
        self.flat_chars().copy_to(first);
        right.flat_chars().copy_to(second);
    }

    pub fn substring(&self, vm: &mut Vm, range: Range<usize>) -> Gc<JsString> {
        if range.len() == self.len() {
            return self.gc();
        }
        let chars = self.chars(vm).slice(range);
        if chars.len() < MIN_SHARED_LENGTH as usize {
            return JsString::new_inline(vm, chars);
        }
        let owner = if self.header.has(SLICE) { self.linked().get() } else { self.gc() };
        JsString::linking(vm, SLICE | self.header.flags.get() & TWO_BYTE, chars.len(), chars.address(), owner)
    }

    #[inline(always)]
    pub fn equals(&self, vm: &mut Vm, other: &JsString) -> bool {
        #[inline(never)]
        fn have_same_chars(vm: &mut Vm, a: &JsString, b: &JsString) -> bool {
            a.chars(vm) == b.chars(vm)
        }
        std::ptr::eq(self, other)
            || (self.length == other.length && !(self.is_atom() && other.is_atom()) && have_same_chars(vm, self, other))
    }

    /// The text, with lone surrogates replaced.
    pub fn to_rust_string(&self, vm: &mut Vm) -> String {
        self.chars(vm).to_string()
    }
}

/// Throws the error for a string longer than [`JsString::MAX_LENGTH`].
#[cold]
pub fn too_long(vm: &mut Vm) -> Throw {
    vm.range_error("Invalid string length")
}
