//! Typed arrays: where their elements are, and how they are read and written.

use std::cell::Cell;

use camshaft_abi::cell::{CellType, ElementsKind, TypedKind};
use camshaft_abi::layout::typed_array as layout;

use camshaft_heap::Gc;

use crate::cell::assert_layout;
use crate::number::{string_to_number, with_number_text};
use crate::shape::Shape;
use crate::watchpoints::Fact;
use crate::{ArrayBuffer, BigInt, Chars, Completion, HeapCell, Object, PropertyKey, Value, Vm, cell, half};

cell! {
    pub struct TypedArray: TypedArray extends Object {
        /// Both are zero while the view is out of bounds.
        data: Cell<usize>,
        length: Cell<usize>,
        pub buffer: Gc<ArrayBuffer>,
        pub byte_offset: usize,
        /// In bytes. `None` tracks the length of the buffer.
        extent: Option<usize>,
    }
}
assert_layout!(TypedArray { data == layout::DATA, length == layout::LENGTH });

impl TypedArray {
    /// Another thread can lengthen the view, so its `length` field may be too low.
    const GROWS_UNANNOUNCED: u8 = 1;

    /// The view must be aligned.
    pub fn new(
        vm: &mut Vm,
        prototype: Gc<Object>,
        kind: TypedKind,
        buffer: Gc<ArrayBuffer>,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Gc<TypedArray> {
        assert!(byte_offset.is_multiple_of(kind.size().into()));
        let grows_unannounced = length.is_none() && buffer.is_shared();
        let mut shape = Shape::root(vm, Some(prototype), CellType::TypedArray, 0);
        if TypedKind::INLINE.contains(&kind) && !grows_unannounced {
            shape = shape.with_elements(vm, ElementsKind::Typed(kind));
        }
        let extent = length.map(|length| length * usize::from(kind.size()));
        let array = vm.allocate(TypedArray {
            object: Object::base(shape),
            data: Cell::new(0),
            length: Cell::new(0),
            buffer,
            byte_offset,
            extent,
        });
        array.flags().extra.set(kind as u8);
        array.flags().set(if grows_unannounced { Self::GROWS_UNANNOUNCED } else { 0 });
        array.locate();
        buffer.add_view(vm, array);
        array
    }

    /// Sets `data` and `length` from the buffer. Returns whether either changed.
    fn locate(&self) -> bool {
        let (data, length) = self.buffer.window(self.byte_offset, self.extent).map_or((0, 0), |bytes| {
            (bytes.as_ptr().expose_provenance(), bytes.len() >> self.kind().size().trailing_zeros())
        });
        (self.data.replace(data), self.length.replace(length)) != (data, length)
    }

    /// Follows a change to the buffer.
    pub(crate) fn refresh(&self, vm: &mut Vm) {
        if self.locate() {
            vm.fire(self.gc(), Fact::Value);
        }
    }

    /// Whether generated code may reach the elements. Only the shapes of such arrays have a typed elements kind.
    pub(crate) fn is_inline(&self, vm: &Vm) -> bool {
        matches!(self.elements_kind(vm), ElementsKind::Typed(_))
    }

    #[inline]
    pub fn kind(&self) -> TypedKind {
        TypedKind::ALL[self.flags().extra.get() as usize]
    }

    #[inline]
    pub fn length(&self) -> usize {
        if self.flags().has(Self::GROWS_UNANNOUNCED) {
            self.locate();
        }
        self.length.get()
    }

    /// <https://tc39.es/ecma262/#sec-istypedarrayoutofbounds>
    #[inline]
    pub fn is_out_of_bounds(&self) -> bool {
        self.data.get() == 0
    }

    pub fn tracks_length(&self) -> bool {
        self.extent.is_none()
    }

    /// <https://tc39.es/ecma262/#sec-istypedarrayfixedlength>
    pub(super) fn is_fixed_length(&self) -> bool {
        !self.tracks_length() && (self.buffer.max_length.is_none() || self.buffer.is_shared())
    }

    pub fn bytes(&self) -> &[Cell<u8>] {
        let length = self.length() * usize::from(self.kind().size());
        self.buffer.window(self.byte_offset, Some(length)).unwrap_or_default()
    }

    /// `T` is the element type.
    #[inline(always)]
    fn element<T>(&self, index: usize) -> Option<&Cell<T>> {
        debug_assert_eq!(size_of::<T>(), self.kind().size().into());
        // SAFETY: `locate` found `length` aligned elements at `data`.
        (index < self.length())
            .then(|| unsafe { &*std::ptr::with_exposed_provenance::<Cell<T>>(self.data.get()).add(index) })
    }

    /// `None` also for an array of BigInts.
    #[inline(always)]
    pub fn get_number(&self, index: usize) -> Option<f64> {
        Some(match self.kind() {
            TypedKind::Int8 => self.element::<i8>(index)?.get().into(),
            TypedKind::Uint8 | TypedKind::Uint8Clamped => self.element::<u8>(index)?.get().into(),
            TypedKind::Int16 => self.element::<i16>(index)?.get().into(),
            TypedKind::Uint16 => self.element::<u16>(index)?.get().into(),
            TypedKind::Int32 => self.element::<i32>(index)?.get().into(),
            TypedKind::Uint32 => self.element::<u32>(index)?.get().into(),
            TypedKind::Float16 => half::to_f64(self.element::<u16>(index)?.get()),
            TypedKind::Float32 => self.element::<f32>(index)?.get().into(),
            TypedKind::Float64 => self.element::<f64>(index)?.get(),
            TypedKind::BigInt64 | TypedKind::BigUint64 => return None,
        })
    }

    #[inline]
    pub fn get_element(&self, vm: &mut Vm, index: usize) -> Option<Value> {
        Some(match self.kind() {
            TypedKind::BigInt64 => BigInt::from_i128(vm, self.element::<i64>(index)?.get().into()).into(),
            TypedKind::BigUint64 => BigInt::from_i128(vm, self.element::<u64>(index)?.get().into()).into(),
            _ => self.get_number(index)?.into(),
        })
    }

    /// Converts a value to a number or a BigInt, whichever the array holds.
    pub fn to_content(&self, vm: &mut Vm, value: Value) -> Completion {
        if self.kind().is_bigint() {
            value.to_bigint(vm).map(Value::from)
        } else {
            value.to_number(vm).map(Value::from)
        }
    }

    /// Converts the value, and stores it if the index is in range.
    #[inline(always)]
    pub fn set_element(&self, vm: &mut Vm, index: usize, value: Value) -> Completion<()> {
        match self.kind() {
            TypedKind::Int8 | TypedKind::Uint8 => self.put(index, value.to_int32(vm)? as u8),
            TypedKind::Uint8Clamped => self.put(index, value.to_number(vm)?.round_ties_even() as u8),
            TypedKind::Int16 | TypedKind::Uint16 => self.put(index, value.to_int32(vm)? as u16),
            TypedKind::Int32 | TypedKind::Uint32 => self.put(index, value.to_int32(vm)?),
            TypedKind::Float16 => self.put(index, half::from_f64(value.to_number(vm)?)),
            TypedKind::Float32 => self.put(index, value.to_number(vm)? as f32),
            TypedKind::Float64 => self.put(index, value.to_number(vm)?),
            TypedKind::BigInt64 | TypedKind::BigUint64 => self.put(index, value.to_bigint(vm)?.to_u64_wrapping()),
        }
        Ok(())
    }

    #[inline(always)]
    fn put<T>(&self, index: usize, value: T) {
        self.element(index).map(|cell| cell.set(value)).unwrap_or_default();
    }

    /// Reverses the elements, whose bits it need not understand.
    pub fn reverse(&self) {
        fn reverse<T>(array: &TypedArray) {
            let length = array.length();
            for (low, high) in (0..length / 2).zip((0..length).rev()) {
                array.element::<T>(low).zip(array.element(high)).inspect(|(a, b)| a.swap(b));
            }
        }
        match self.kind().size() {
            1 => reverse::<u8>(self),
            2 => reverse::<u16>(self),
            4 => reverse::<u32>(self),
            _ => reverse::<u64>(self),
        }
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
