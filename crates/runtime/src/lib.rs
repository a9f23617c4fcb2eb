//! Camshaft's runtime: the object model, each instruction's slow path, the attachment of inline caches, tiering and
//! deoptimization. The standard library is handed to it as a [`Library`].
//!
//! Values and [`Gc`] pointers are plain `Copy` data, safe on the machine stack. Rust's own heap is not scanned: in place
//! of a `Vec` of values use a [`List`], and capture none in a boxed closure.

mod bigint;
mod buffer;
mod cache;
mod call;
mod cell;
mod class;
mod code;
mod collection;
mod compile;
mod conversion;
mod coroutine;
mod disposal;
mod error;
mod feedback;
mod function;
mod global;
pub mod half;
mod interrupt;
mod introspection;
mod iteration;
mod jobs;
mod key;
mod keyed;
mod library;
mod literal;
mod module;
mod names;
pub mod number;
mod object;
pub mod operators;
mod options;
mod perf_map;
mod promise;
mod realm;
mod regexp;
mod scan;
mod scope;
mod shape;
mod slow_paths;
mod source;
mod spelling;
mod stack;
mod stack_trace;
mod store;
mod string;
pub mod table;
mod tiering;
mod value;
mod vm;
mod watchpoints;
mod weak;

pub use camshaft_abi::cell::{CellType, ElementsKind, Header, Intrinsic, TypedKind};
pub use camshaft_abi::layout::data_view::BYTES as DATA_VIEW_BYTES;
pub use camshaft_bytecode::ResumeMode;
pub use camshaft_bytecodegen::DynamicFunctionKind;
pub use camshaft_heap::{ClassTable, Field, Gc, Generation, Heap, Trace, Tracer};

pub use bigint::BigInt;
pub use buffer::{ArrayBuffer, SharedMemory, Wait};
pub use call::Args;
pub use cell::HeapCell;
pub use collection::{CORE_CLASSES, with_class};
pub use conversion::{Hint, MAX_SAFE_INTEGER};
pub use coroutine::Coroutine;
pub use disposal::{Disposal, ResourceStack};
pub use error::{ErrorKind, ErrorObject, Exception};
pub use function::{BoundFunction, Function, HostData, Native, NativeFn, NativeFunction};
pub use interrupt::InterruptHandle;
pub use iteration::{
    AsyncFromSyncIterator, Iterable, IteratorRecord, create_iterator_result, iterator_result, require_iterator_result,
};
pub use jobs::HostState;
pub use key::{PropertyKey, Symbol};
pub use keyed::{Collection, CollectionKind};
pub use library::{Builtin, BuiltinObject, Definition, Library, LibraryState, Name};
pub use module::ModuleLoader;
pub use names::Names;
pub use object::{
    Accessor, Array, Attributes, Integrity, Keys, Object, PrimitiveWrapper, Property, PropertyDescriptor, Proxy,
    Record, StringWrapper, TypedArray,
};
pub use options::{Filter, Listings, Options, Traces};
pub use promise::{Capability, Continuation, Promise, Settlement};
pub use regexp::{RegExp, RegExpProgram};
pub use scan::Occurrence;
pub(crate) use scope::Scope;
pub use shape::Shape;
pub use source::{Location, Source};
pub use stack_trace::{CallStack, StackFrame};
pub use store::{Bytes, List, Store};
pub use string::{Chars, JsString, StringBuilder, too_long};
pub use tiering::{Event, Tier};
pub use value::{Completion, Throw, Unpacked, Value};
pub use vm::Vm;
pub use weak::{FinalizationRegistry, WeakCell};
