//! Showing the engine's state to people: the natives, `%DebugPrint`, and the traces of caches and elements.
//!
//! The words are V8's wherever we have the same thing, so a shape is a map here and a store a `FixedArray`. Printing
//! changes nothing: it runs no JavaScript, allocates nothing in the heap, and makes nothing that is lazy.

mod brief;
mod cells;
mod feedback;
mod natives;
mod traces;

pub(crate) use natives::is_native;
