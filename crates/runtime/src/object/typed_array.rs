//! Array buffers, and the typed arrays that view them.

use std::cell::Cell;

use camshaft_abi::cell::{CellType, ElementsKind, TypedKind};
use camshaft_abi::layout::typed_array as layout;
use camshaft_abi::value::wrap_to_i32;
use camshaft_heap::Gc;

use crate::cell::assert_layout;
use crate::number::{string_to_number, with_number_text};
use crate::shape::Shape;
use crate::{Bytes, Chars, Completion, Object, PropertyKey, Value, Vm, cell};

cell! {
    pub struct ArrayBuffer: ArrayBuffer extends Object {
        bytes: Gc<Bytes>,
    }
}

impl ArrayBuffer {
    /// Every length and index of a typed array is then a Smi.
    pub const MAX_LENGTH: u64 = i32::MAX as u64;

    pub fn new(vm: &mut Vm, prototype: Gc<Object>, length: u64) -> Completion<Gc<ArrayBuffer>> {
        let bytes = (length <= Self::MAX_LENGTH).then(|| Bytes::try_new(vm, length as usize)).flatten();
        let bytes = bytes.ok_or_else(|| vm.range_error("Array buffer allocation failed"))?;
        let object = Object::base_of::<ArrayBuffer>(vm, prototype);
        Ok(vm.allocate(ArrayBuffer { object, bytes }))
    }

    pub fn bytes(&self) -> &[Cell<u8>] {
        self.bytes.cells()
    }
}

cell! {
    pub struct TypedArray: TypedArray extends Object {
        data: usize,
        length: usize,
        pub buffer: Gc<ArrayBuffer>,
        pub byte_offset: usize,
    }
}

assert_layout!(TypedArray { data == layout::DATA, length == layout::LENGTH });

impl TypedArray {
    /// The view must be aligned, and lie within the buffer.
    pub fn new(
        vm: &mut Vm,
        prototype: Gc<Object>,
        kind: TypedKind,
        buffer: Gc<ArrayBuffer>,
        byte_offset: usize,
        length: usize,
    ) -> Gc<TypedArray> {
        assert!(byte_offset.is_multiple_of(kind.size().into()));
        let data = buffer.bytes()[byte_offset..][..length * usize::from(kind.size())].as_ptr().addr();
        let shape =
            Shape::root(vm, Some(prototype), CellType::TypedArray, 0).with_elements(vm, ElementsKind::Typed(kind));
        let array = vm.allocate(TypedArray { object: Object::base(shape), data, length, buffer, byte_offset });
        array.flags().extra.set(kind as u8);
        array
    }

    #[inline]
    pub fn kind(&self) -> TypedKind {
        TypedKind::ALL[self.flags().extra.get() as usize]
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn bytes(&self) -> &[Cell<u8>] {
        &self.buffer.bytes()[self.byte_offset..][..self.length * usize::from(self.kind().size())]
    }

    /// `T` is the element type.
    #[inline(always)]
    fn element<T>(&self, index: usize) -> Option<&Cell<T>> {
        debug_assert_eq!(size_of::<T>(), self.kind().size().into());
        // SAFETY: `new` checked that `length` aligned elements lie at `data`.
        (index < self.length).then(|| unsafe { &*std::ptr::with_exposed_provenance::<Cell<T>>(self.data).add(index) })
    }

    #[inline]
    pub fn get_element(&self, index: usize) -> Option<Value> {
        Some(match self.kind() {
            TypedKind::Int8 => i32::from(self.element::<i8>(index)?.get()).into(),
            TypedKind::Uint8 | TypedKind::Uint8Clamped => i32::from(self.element::<u8>(index)?.get()).into(),
            TypedKind::Int16 => i32::from(self.element::<i16>(index)?.get()).into(),
            TypedKind::Uint16 => i32::from(self.element::<u16>(index)?.get()).into(),
            TypedKind::Int32 => self.element::<i32>(index)?.get().into(),
            TypedKind::Uint32 => self.element::<u32>(index)?.get().into(),
            TypedKind::Float32 => f64::from(self.element::<f32>(index)?.get()).into(),
            TypedKind::Float64 => self.element::<f64>(index)?.get().into(),
        })
    }

    /// Converts the value, and stores it if the index is in range.
    #[inline]
    pub fn set_element(&self, vm: &mut Vm, index: usize, value: Value) -> Completion<()> {
        let number = value.to_number(vm)?;
        match self.kind() {
            TypedKind::Int8 | TypedKind::Uint8 => self.put(index, wrap_to_i32(number) as u8),
            TypedKind::Uint8Clamped => self.put(index, number.round_ties_even() as u8),
            TypedKind::Int16 | TypedKind::Uint16 => self.put(index, wrap_to_i32(number) as u16),
            TypedKind::Int32 | TypedKind::Uint32 => self.put(index, wrap_to_i32(number)),
            TypedKind::Float32 => self.put(index, number as f32),
            TypedKind::Float64 => self.put(index, number),
        }
        Ok(())
    }

    #[inline(always)]
    fn put<T>(&self, index: usize, value: T) {
        self.element(index).map(|cell| cell.set(value)).unwrap_or_default();
    }

    /// The element that a key names, if it spells a number. All such keys but the indices are out of range.
    ///
    /// <https://tc39.es/ecma262/#sec-canonicalnumericindexstring>
    #[inline]
    pub(crate) fn numeric_key(key: PropertyKey) -> Option<usize> {
        key.as_index().map(|index| index as usize).or_else(|| {
            let name = key.as_name()?;
            let chars = name.flat_chars();
            let may_be_number = matches!(u8::try_from(chars.get(0)?), Ok(b'0'..=b'9' | b'-' | b'I' | b'N'));
            let is_canonical =
                || chars == Chars::Latin1(b"-0") || with_number_text(string_to_number(chars), |text| text == chars);
            (may_be_number && is_canonical()).then_some(usize::MAX)
        })
    }
}
