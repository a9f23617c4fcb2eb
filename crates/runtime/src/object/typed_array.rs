//! Typed arrays: where their elements are, and how they are read and written.

use std::cell::Cell;

use camshaft_abi::cell::{CellType, ElementsKind, TypedKind};
use camshaft_abi::layout::typed_array as layout;

use camshaft_heap::Gc;

use crate::cell::assert_layout;
use crate::number::{string_to_number, with_number_text};
use crate::shape::Shape;
use crate::watchpoints::Fact;
use crate::{ArrayBuffer, BigInt, Chars, Completion, HeapCell, Object, PropertyKey, Value, Vm, cell};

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

    /// `T` is the size of an element, and any bits are one.
    #[inline(always)]
    pub(super) fn cells<T>(&self) -> &[Cell<T>] {
        debug_assert_eq!(size_of::<T>(), self.kind().size().into());
        match self.length() {
            0 => &[],
            // SAFETY: `locate` found `length` aligned elements at `data`.
            length => unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.data.get()), length) },
        }
    }

    #[inline]
    pub fn get_element(&self, vm: &mut Vm, index: usize) -> Option<Value> {
        Some(match self.kind() {
            TypedKind::BigInt64 => BigInt::from_i128(vm, self.cells::<i64>().get(index)?.get().into()).into(),
            TypedKind::BigUint64 => BigInt::from_i128(vm, self.cells::<u64>().get(index)?.get().into()).into(),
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
    #[inline]
    pub fn set_element(&self, vm: &mut Vm, index: usize, value: Value) -> Completion<()> {
        if self.kind().is_bigint() {
            let word = value.to_bigint(vm)?.to_u64_wrapping();
            self.cells().get(index).inspect(|cell| cell.set(word));
        } else {
            self.set_number(index, value.to_number(vm)?);
        }
        Ok(())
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
