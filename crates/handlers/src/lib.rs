//! Each instruction's fast path, the cache stubs and the trampolines, written once.
//!
//! A handler is a Rust function that emits macro-assembler code, and asks a [`Tier`] where its operands are. Run at
//! build time with operands decoded from the bytecode, the handlers are the interpreter. Run at tier-up with constant
//! operands, they are the baseline JIT. Whatever a fast path does not cover goes to the instruction's slow path, which
//! starts again from the frame.

mod assembler;
mod elements;
mod handler;
mod instructions;
mod listing;
mod memory;
mod stubs;
mod values;

pub use assembler::{Assembler, at, context_field, frame_field, roles};
pub use elements::access_size;
pub use handler::{Cold, Handler, StandIn, Tier};
pub use listing::listing;
pub use stubs::{EntryShape, emit_entry, emit_stub};
