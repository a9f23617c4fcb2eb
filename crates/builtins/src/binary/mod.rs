//! `ArrayBuffer`, and its views: `DataView` and the typed arrays.

mod atomics;
mod buffer;
mod byte_text;
mod data_view;
mod typed_callbacks;
mod typed_constructor;
pub mod typed_kinds;
mod typed_prototype;

pub use atomics::ATOMICS;
pub use buffer::{BUFFER, SHARED_BUFFER};
pub use data_view::{DATA_VIEW, DataView};
pub use typed_constructor::{TYPED_ARRAY, in_bounds};
pub use typed_prototype::{TYPED_ARRAY_PROTOTYPE, TYPED_ARRAY_VALUES};

use std::cell::Cell;

/// Copies as much of `from` as fits to the start of `to`. They may overlap.
fn copy_bytes(to: &[Cell<u8>], from: &[Cell<u8>]) {
    let length = from.len().min(to.len());
    // SAFETY: both have that length, and cells may be written through a shared reference.
    unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), length) };
}
