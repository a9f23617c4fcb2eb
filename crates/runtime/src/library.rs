//! How the standard library is handed to the runtime: static tables, from which each object is made on first touch.

use std::any::Any;

use camshaft_abi::cell::{CellType, Intrinsic};
use camshaft_heap::{ClassTable, Gc, Trace};

use crate::object::PropertyCell;
use crate::shape::{Shape, Traits};
use crate::{Accessor, Attributes, JsString, Names, Native, NativeFn, NativeFunction, Object, PropertyKey, Value, Vm};

pub struct Library {
    pub classes: ClassTable,
    pub object: fn(Builtin) -> &'static BuiltinObject,
    pub new_state: fn() -> Box<dyn LibraryState>,
}

/// What a library keeps for each runtime. It is a root.
pub trait LibraryState: Any + Trace {}

macro_rules! builtins {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The built-in objects that a realm has one of.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Builtin { $($(#[$doc])* $name,)* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$name,)*];
        }
    };
}

builtins! {
    Global,
    /// Where the built-ins that are written in JavaScript find their free names, in place of the global object.
    SelfHostingGlobal,
    Eval,
    ParseFloat,
    ParseInt,
    ThrowTypeError,
    FunctionHasInstance,
    Json,
    Math,
    Reflect,
    Object,
    ObjectPrototype,
    Function,
    FunctionPrototype,
    Array,
    ArrayPrototype,
    ArrayToString,
    ArrayValues,
    ArrayValuesFrom,
    PrepareStack,
    Boolean,
    BooleanPrototype,
    Number,
    NumberPrototype,
    String,
    StringPrototype,
    StringTrimEnd,
    StringTrimStart,
    Symbol,
    SymbolPrototype,
    Date,
    DatePrototype,
    DateToUtcString,
    RegExp,
    RegExpPrototype,
    IteratorPrototype,
    ArrayIteratorPrototype,
    StringIteratorPrototype,
    RegExpStringIteratorPrototype,
    Promise,
    PromisePrototype,
    GeneratorFunction,
    GeneratorFunctionPrototype,
    GeneratorPrototype,
    AsyncFunction,
    AsyncFunctionPrototype,
    AsyncGeneratorFunction,
    AsyncGeneratorFunctionPrototype,
    AsyncGeneratorPrototype,
    AsyncIteratorPrototype,
    AsyncFromSyncIteratorPrototype,
    DisposableStack,
    DisposableStackPrototype,
    DisposableStackDispose,
    AsyncDisposableStack,
    AsyncDisposableStackPrototype,
    AsyncDisposableStackDispose,
    CallSitePrototype,
    Error,
    ErrorPrototype,
    AggregateError,
    AggregateErrorPrototype,
    EvalError,
    EvalErrorPrototype,
    RangeError,
    RangeErrorPrototype,
    ReferenceError,
    ReferenceErrorPrototype,
    SuppressedError,
    SuppressedErrorPrototype,
    SyntaxError,
    SyntaxErrorPrototype,
    TypeError,
    TypeErrorPrototype,
    UriError,
    UriErrorPrototype,
    ArrayBuffer,
    ArrayBufferPrototype,
    DataView,
    DataViewPrototype,
    TypedArray,
    TypedArrayPrototype,
    TypedArrayValues,
    Int8Array,
    Int8ArrayPrototype,
    Uint8Array,
    Uint8ArrayPrototype,
    Uint8ClampedArray,
    Uint8ClampedArrayPrototype,
    Int16Array,
    Int16ArrayPrototype,
    Uint16Array,
    Uint16ArrayPrototype,
    Int32Array,
    Int32ArrayPrototype,
    Uint32Array,
    Uint32ArrayPrototype,
    Float32Array,
    Float32ArrayPrototype,
    Float64Array,
    Float64ArrayPrototype,
    Float16Array,
    Float16ArrayPrototype,
    BigInt64Array,
    BigInt64ArrayPrototype,
    BigUint64Array,
    BigUint64ArrayPrototype,
    SharedArrayBuffer,
    SharedArrayBufferPrototype,
    Atomics,
    Iterator,
    IteratorHelperPrototype,
    WrappedIteratorPrototype,
    BigInt,
    BigIntPrototype,
    Map,
    MapPrototype,
    MapEntries,
    MapIteratorPrototype,
    Set,
    SetPrototype,
    SetValues,
    SetIteratorPrototype,
    WeakMap,
    WeakMapPrototype,
    WeakSet,
    WeakSetPrototype,
    WeakRef,
    WeakRefPrototype,
    FinalizationRegistry,
    FinalizationRegistryPrototype,
    Proxy,
}

#[derive(Clone, Copy)]
enum Kind {
    Ordinary,
    Function(Native),
    Custom(fn(&mut Vm, Gc<Object>) -> Gc<Object>),
}

pub struct BuiltinObject {
    kind: Kind,
    prototype: Option<Builtin>,
    properties: &'static [Definition],
}

impl BuiltinObject {
    pub const fn ordinary(prototype: Option<Builtin>, properties: &'static [Definition]) -> BuiltinObject {
        BuiltinObject { kind: Kind::Ordinary, prototype, properties }
    }

    /// A function or a constructor. Its `length` and `name` come before `properties`.
    pub const fn function(prototype: Builtin, native: Native, properties: &'static [Definition]) -> BuiltinObject {
        BuiltinObject { kind: Kind::Function(native), prototype: Some(prototype), properties }
    }

    /// An exotic object, which `make` is given the prototype for.
    pub const fn custom(
        prototype: Builtin,
        make: fn(&mut Vm, Gc<Object>) -> Gc<Object>,
        properties: &'static [Definition],
    ) -> BuiltinObject {
        BuiltinObject { kind: Kind::Custom(make), prototype: Some(prototype), properties }
    }

    /// Makes the object with all its keys, and none of their values.
    pub(crate) fn instantiate(&'static self, vm: &mut Vm) -> Gc<Object> {
        let prototype = self.prototype.map(|prototype| vm.builtin(prototype));
        let object = match (&self.kind, prototype) {
            (Kind::Function(native), Some(prototype)) => {
                NativeFunction::with_prototype(vm, native, prototype, None).as_object()
            }
            (Kind::Custom(make), Some(prototype)) => make(vm, prototype),
            _ => {
                prototype.map(|prototype| prototype.make_watched(vm));
                let shape = Shape::new_root(vm, Traits::initial(CellType::Object, prototype), 0);
                Object::with_shape(vm, shape)
            }
        };
        object.define_lazily(vm, self.properties);
        object
    }
}

impl Object {
    /// Adds properties that the object does not have yet. Each value is made in the realm that first reads it.
    pub fn define_lazily(&self, vm: &mut Vm, definitions: &'static [Definition]) {
        self.make_watched(vm);
        self.reserve_properties(vm, definitions.len());
        for definition in definitions {
            let (key, cell) = (definition.name.key(vm), PropertyCell::new(vm, None, Some(definition)));
            self.add_cell(vm, key, cell, definition.attributes);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Name {
    Text(&'static str),
    /// A well-known symbol: `Name::Symbol(|names| names.symbol_iterator)`.
    Symbol(fn(&Names) -> PropertyKey),
}

impl Name {
    fn key(self, vm: &mut Vm) -> PropertyKey {
        match self {
            Name::Text(text) => vm.key(text),
            Name::Symbol(select) => select(&vm.names),
        }
    }
}

#[derive(Clone, Copy)]
enum Contents {
    Method(Native),
    KnownMethod(&'static Native),
    Accessor(Option<Native>, Option<Native>),
    Number(f64),
    Text(&'static str),
    Builtin(Builtin),
    SelfHosted(&'static str),
    Computed(fn(&mut Vm) -> Value),
}

/// One property of a built-in object.
#[derive(Clone, Copy)]
pub struct Definition {
    name: Name,
    attributes: Attributes,
    contents: Contents,
}

impl Definition {
    const fn new(name: &'static str, attributes: Attributes, contents: Contents) -> Definition {
        Definition { name: Name::Text(name), attributes, contents }
    }

    pub const fn method(name: &'static str, length: u8, function: NativeFn) -> Definition {
        Definition::new(name, Attributes::HIDDEN, Contents::Method(Native::new(name, length, function)))
    }

    /// A method that a fast path can recognize by the address of `native`.
    pub const fn native(native: &'static Native) -> Definition {
        Definition::new(native.name, Attributes::HIDDEN, Contents::KnownMethod(native))
    }

    /// A method that generated code knows.
    pub const fn intrinsic(name: &'static str, length: u8, function: NativeFn, intrinsic: Intrinsic) -> Definition {
        Definition::new(
            name,
            Attributes::HIDDEN,
            Contents::Method(Native::new(name, length, function).intrinsic(intrinsic)),
        )
    }

    /// Each half has its own name, such as `get size`.
    pub const fn accessor(name: &'static str, getter: Option<Native>, setter: Option<Native>) -> Definition {
        let attributes = Attributes::CONFIGURABLE.with(Attributes::ACCESSOR, true);
        Definition::new(name, attributes, Contents::Accessor(getter, setter))
    }

    pub const fn constant(name: &'static str, value: f64) -> Definition {
        Definition::new(name, Attributes::NONE, Contents::Number(value))
    }

    pub const fn text(name: &'static str, text: &'static str) -> Definition {
        Definition::new(name, Attributes::HIDDEN, Contents::Text(text))
    }

    pub const fn builtin(name: &'static str, builtin: Builtin) -> Definition {
        Definition::new(name, Attributes::HIDDEN, Contents::Builtin(builtin))
    }

    /// A method written in JavaScript: the first function in `source`, which is compiled but never run.
    pub const fn self_hosted(name: &'static str, source: &'static str) -> Definition {
        Definition::new(name, Attributes::HIDDEN, Contents::SelfHosted(source))
    }

    /// `make` must not run JavaScript.
    pub const fn computed(name: &'static str, make: fn(&mut Vm) -> Value) -> Definition {
        Definition::new(name, Attributes::HIDDEN, Contents::Computed(make))
    }

    /// Puts the property under a well-known symbol. The name then only names the function.
    pub const fn keyed_by(self, symbol: fn(&Names) -> PropertyKey) -> Definition {
        Definition { name: Name::Symbol(symbol), ..self }
    }

    pub const fn with_attributes(self, attributes: Attributes) -> Definition {
        Definition { attributes, ..self }
    }

    pub(crate) fn instantiate(&'static self, vm: &mut Vm) -> Value {
        match &self.contents {
            Contents::Method(native) | &Contents::KnownMethod(native) => NativeFunction::new(vm, native, None).into(),
            Contents::Accessor(getter, setter) => {
                let [getter, setter] = [getter, setter]
                    .map(|half| half.as_ref().map(|native| NativeFunction::new(vm, native, None).as_object()));
                Accessor::new(vm, getter, setter).into()
            }
            Contents::Number(number) => Value::number(*number),
            Contents::Text(text) => JsString::from_str(vm, text).into(),
            Contents::Builtin(builtin) => vm.builtin(*builtin).into(),
            Contents::SelfHosted(source) => vm.compile_self_hosted(source).into(),
            Contents::Computed(make) => make(vm),
        }
    }
}

impl Vm {
    /// Changes when a built-in property or the running realm does. While this stays the same, so does [`Vm::is_pristine`].
    #[inline]
    pub fn library_edits(&self) -> u64 {
        // What holds in one realm says nothing of another.
        self.library_edits ^ (self.realm().address() as u64) << 16
    }

    /// Whether a built-in object still has the property that it was made with, so that a fast path can skip it.
    #[inline]
    pub fn is_pristine(&mut self, builtin: Builtin, key: PropertyKey) -> bool {
        self.library_edits == 0
            || self
                .builtin(builtin)
                .find_named(self, key)
                .and_then(|place| place.cell())
                .is_some_and(|cell| cell.is_pristine())
    }
}
