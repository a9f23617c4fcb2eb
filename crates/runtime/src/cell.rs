//! Declaring types of cell, so that none of their fields can be left out of tracing.

use camshaft_abi::cell::{CellType, Header};
use camshaft_heap::{Gc, Trace};

/// A type that lives only in the heap.
///
/// # Safety
/// The type is `repr(C)` and starts with a [`Header`], every cell whose type it `admits` holds one, and a reference
/// to one outside the heap is never used for more than reading its fields.
pub unsafe trait HeapCell: Trace + Sized {
    const TYPE: CellType;

    fn admits(cell_type: CellType) -> bool {
        cell_type == Self::TYPE
    }

    #[inline(always)]
    fn gc(&self) -> Gc<Self> {
        // SAFETY: by the trait's contract, `self` is a cell.
        unsafe { Gc::from_address(std::ptr::from_ref(self).addr()) }
    }
}

#[inline(always)]
pub fn downcast<T: HeapCell>(cell: Gc<Header>) -> Option<Gc<T>> {
    // SAFETY: the header says what the cell holds.
    T::admits(cell.cell_type).then(|| unsafe { cell.cast() })
}

/// Declares a structure whose every field is traced.
#[macro_export]
macro_rules! traced {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$each:meta])* $field_vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        $vis struct $name { $($(#[$each])* $field_vis $field: $type,)* }

        impl $crate::Trace for $name {
            #[inline]
            fn trace(&self, tracer: &mut $crate::Tracer) {
                $($crate::Trace::trace(&self.$field, tracer);)*
            }
        }
    };
}

/// Declares a type of cell. The first field is its header; or with `extends`, it is an object and gets a field `object`.
#[macro_export]
macro_rules! cell {
    ($(#[$doc:meta])* $vis:vis struct $name:ident: $cell_type:ident extends Object { $($fields:tt)* }) => {
        $crate::cell! { $(#[$doc])* $vis struct $name: $cell_type { pub object: $crate::Object, $($fields)* } }

        impl std::ops::Deref for $name {
            type Target = $crate::Object;

            #[inline(always)]
            fn deref(&self) -> &$crate::Object {
                &self.object
            }
        }
    };
    ($(#[$doc:meta])* $vis:vis struct $name:ident: $cell_type:ident { $($fields:tt)* }) => {
        $crate::traced! { $(#[$doc])* $vis struct $name { $($fields)* } }

        // SAFETY: it is `repr(C)`, and `Vm::allocate` checks its header.
        unsafe impl $crate::HeapCell for $name {
            const TYPE: $crate::CellType = $crate::CellType::$cell_type;
        }
    };
}

/// Writes a field of a cell, with the barrier: `set!(vm, array.elements, store)`.
#[macro_export]
macro_rules! set {
    ($vm:expr, $owner:ident.$field:ident, $value:expr) => {{
        let value = $value;
        $owner.$field.set(&mut $vm.heap, $crate::HeapCell::gc(&*$owner), value)
    }};
}

/// Fails to compile unless a structure's fields are where generated code looks for them.
macro_rules! assert_layout {
    ($type:ty { $($field:ident == $offset:expr),* $(,)? }) => {
        const _: () = { $(assert!(std::mem::offset_of!($type, $field) == $offset as usize);)* };
    };
}
pub(crate) use assert_layout;
