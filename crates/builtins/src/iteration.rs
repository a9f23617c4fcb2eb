//! What iterators inherit.

use camshaft_runtime::*;
pub use camshaft_runtime::{Iterable, iterator_result};

/// <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>
pub static PROTOTYPE: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[Definition::method("[Symbol.iterator]", 0, |_, args| Ok(args.this())).keyed_by(|names| names.symbol_iterator)],
);

/// What each step of an iterator over entries gives.
#[derive(Clone, Copy)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

impl Trace for Yields {
    fn trace(&self, _: &mut Tracer) {}
}
