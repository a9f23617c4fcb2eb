//! Property keys, symbols, and the keys that the engine itself uses.

use std::fmt;

use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_abi::layout::string::INDEX;
use camshaft_heap::{Gc, Trace, Tracer};

use crate::{Chars, JsString, Value, Vm, cell};

cell! {
    pub struct Symbol: Symbol {
        header: Header,
        pub description: Option<Gc<JsString>>,
    }
}

impl Symbol {
    const PRIVATE: u8 = 0x80;

    pub fn new(vm: &mut Vm, description: Option<Gc<JsString>>) -> Gc<Symbol> {
        // Descriptions are flat, so that a key can be displayed without the runtime.
        description.inspect(|description| _ = description.chars(vm));
        let symbol = vm.allocate(Symbol { header: Header::new(CellType::Symbol, ShapeId::SYMBOL.0, 0), description });
        // The megamorphic caches hold keys without a barrier.
        vm.heap.tenure(symbol);
        symbol
    }
}

/// An array index, a symbol, or an atom that is not an index. Equal keys have equal bits.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct PropertyKey(Value);

impl PropertyKey {
    /// `index` is below `u32::MAX`.
    #[inline(always)]
    pub const fn index(index: u32) -> PropertyKey {
        PropertyKey(Value::smi(index as i32))
    }

    /// The key for any position in an array-like object.
    #[inline(always)]
    pub fn from_position(vm: &mut Vm, position: u64) -> PropertyKey {
        #[cold]
        fn spell(vm: &mut Vm, position: u64) -> PropertyKey {
            vm.key(&position.to_string())
        }
        if position < u64::from(u32::MAX) { PropertyKey::index(position as u32) } else { spell(vm, position) }
    }

    #[inline(always)]
    pub fn from_string(vm: &mut Vm, string: Gc<JsString>) -> PropertyKey {
        #[inline(never)]
        fn search(vm: &mut Vm, string: Gc<JsString>) -> PropertyKey {
            string.chars(vm).as_array_index().map_or_else(|| PropertyKey(string.to_atom(vm).into()), PropertyKey::index)
        }
        if let Some(atom) = string.known_atom().filter(|atom| !atom.header().has(INDEX)) {
            return PropertyKey(atom.into());
        }
        search(vm, string)
    }

    pub fn from_chars(vm: &mut Vm, chars: Chars) -> PropertyKey {
        chars.as_array_index().map_or_else(|| PropertyKey(vm.intern(chars).into()), PropertyKey::index)
    }

    /// The key behind a `#name`.
    pub(crate) fn new_private(vm: &mut Vm, description: Option<Gc<JsString>>) -> PropertyKey {
        let symbol = Symbol::new(vm, description);
        symbol.header.set(Symbol::PRIVATE);
        symbol.into()
    }

    #[inline(always)]
    pub(crate) fn as_private(value: Value) -> Option<PropertyKey> {
        value.downcast::<Symbol>().filter(|symbol| symbol.header.has(Symbol::PRIVATE)).map(PropertyKey::from)
    }

    /// Takes back what [`PropertyKey::raw`] gave.
    #[inline(always)]
    pub(crate) fn from_raw(raw: Value) -> PropertyKey {
        PropertyKey(raw)
    }

    /// A value to keep the key in, which for a large index is not the number that it stands for.
    #[inline(always)]
    pub(crate) fn raw(self) -> Value {
        self.0
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_smi().map(|index| index as u32)
    }

    #[inline]
    pub fn as_name(self) -> Option<Gc<JsString>> {
        self.0.as_string()
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Gc<Symbol>> {
        self.0.downcast()
    }

    /// The string or symbol that a program sees.
    #[inline]
    pub fn to_value(self, vm: &mut Vm) -> Value {
        self.as_index().map_or(self.0, |index| vm.number_to_string(index.into()).into())
    }
}

impl From<Gc<Symbol>> for PropertyKey {
    fn from(symbol: Gc<Symbol>) -> PropertyKey {
        PropertyKey(symbol.into())
    }
}

impl From<u32> for PropertyKey {
    #[inline(always)]
    fn from(index: u32) -> PropertyKey {
        PropertyKey::index(index)
    }
}

impl std::hash::Hash for PropertyKey {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.bits());
    }
}

impl Trace for PropertyKey {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl fmt::Display for PropertyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_name(), self.as_symbol().map(|symbol| symbol.description)) {
            (Some(name), _) => name.flat_chars().fmt(f),
            (_, Some(Some(description))) if PropertyKey::as_private(self.0).is_some() => {
                description.flat_chars().fmt(f)
            }
            (_, Some(Some(description))) => write!(f, "Symbol({})", description.flat_chars()),
            (_, Some(None)) => f.write_str("Symbol()"),
            _ => self.as_index().unwrap_or_default().fmt(f),
        }
    }
}

impl Vm {
    /// Interns a key. Those that hot code needs are ready in [`Vm::names`].
    pub fn key(&mut self, name: &str) -> PropertyKey {
        Chars::with_str(name, |chars| PropertyKey::from_chars(self, chars))
    }

    #[inline]
    pub fn empty_string(&self) -> Gc<JsString> {
        self.names.empty.as_name().expect("the names are made first")
    }
}
