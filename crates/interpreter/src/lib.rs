//! Tier 0: the interpreter and the shared stubs, which `build.rs` generates from the handlers.
//!
//! They are linked into `.text` and carry no relocations, so starting a runtime generates nothing, and one that does not
//! use a JIT maps no executable memory. They reach Rust, and each other, through the context's tables.

use camshaft_abi::context::Context;

std::arch::global_asm!(
    ".pushsection .text.camshaft_interpreter, \"ax\", %progbits",
    ".balign 64",
    ".globl {start}",
    ".hidden {start}",
    "{start}:",
    include_str!(concat!(env!("OUT_DIR"), "/interpreter.s")),
    ".popsection",
    start = sym START,
);

unsafe extern "C" {
    #[link_name = concat!("camshaft_interpreter_", env!("CARGO_PKG_VERSION_MAJOR"), "_", env!("CARGO_PKG_VERSION_MINOR"))]
    static START: u8;
}

/// Where each stub, narrow handler and wide handler starts.
static OFFSETS: &[u32] = &include!(concat!(env!("OUT_DIR"), "/offsets.rs"));

/// Fills in a context's stubs and dispatch tables.
pub fn link(context: &mut Context) {
    let start = (&raw const START).expose_provenance();
    let entries = context.stubs.iter_mut().chain(context.dispatch.as_flattened_mut());
    entries.zip(OFFSETS).for_each(|(entry, &offset)| *entry = start + offset as usize);
}
