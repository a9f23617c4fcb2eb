//! `ArrayBuffer`, and its views: `DataView` and the typed arrays.

mod buffer;
mod byte_text;
mod data_view;
mod typed_callbacks;
mod typed_constructor;
pub mod typed_kinds;
mod typed_prototype;

pub use buffer::BUFFER;
pub use data_view::{DATA_VIEW, DataView};
pub use typed_constructor::TYPED_ARRAY;
pub use typed_prototype::{TYPED_ARRAY_PROTOTYPE, TYPED_ARRAY_VALUES};

use std::cell::Cell;

/// Copies `from` to the start of `to`. They may overlap.
fn copy_bytes(to: &[Cell<u8>], from: &[Cell<u8>]) {
    let to = &to[..from.len()];
    // SAFETY: both have that length, and cells may be written through a shared reference.
    unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), from.len()) };
}
