//! The word at the start of every cell, and the kinds of cell and of elements.

use std::cell::Cell;

use crate::value::FieldType;

crate::indexed_enum! {
    /// Ordered so that objects, and the callable ones among them, are each a range.
    pub enum CellType {
        /// Zeroed memory that holds no cell yet.
        Free,
        Store,
        /// The start of a store whose header has moved on.
        TrimmedStore,
        Bytes,
        Shape,
        PropertyCell,
        Accessor,
        Scope,
        ScopeDescriptor,
        FunctionCode,
        FeedbackVector,
        OptimizedCode,
        Enumerator,
        OpaqueConstant,
        RegExpProgram,
        Realm,
        PendingReaction,
        PromiseCombination,
        AsyncGeneratorRequest,
        Resource,
        HostData,
    WeakCell,
        String,
        Symbol,
        BigInt,
        Object,
        Array,
        Arguments,
        MappedArguments,
        Error,
        Promise,
        Coroutine,
        AsyncFromSyncIterator,
        ResourceStack,
        CallSite,
        ModuleNamespace,
        /// A wrapper of a primitive other than a string.
        PrimitiveWrapper,
        StringWrapper,
        Date,
        RegExp,
        ArrayBuffer,
        TypedArray,
        DataView,
        ArrayIterator,
        StringIterator,
        RegExpStringIterator,
        RawJson,
/// A `Map`, `Set`, `WeakMap` or `WeakSet`.
Collection,
CollectionIterator,
WeakRef,
IteratorHelper,
WrappedIterator,
FinalizationRegistry,
Proxy,
CallableProxy,
        Function,
        NativeFunction,
        BoundFunction,
    }
}

impl CellType {
    pub const FIRST_OBJECT: CellType = CellType::Object;
    pub const FIRST_CALLABLE: CellType = CellType::CallableProxy;
}

/// An index into a runtime's table of shapes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(transparent)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// No cell that is a value has this id, so a zeroed cache matches nothing.
    pub const NONE: ShapeId = ShapeId(0);
    pub const STRING: ShapeId = ShapeId(1);
    pub const SYMBOL: ShapeId = ShapeId(2);
    pub const BIGINT: ShapeId = ShapeId(3);
    /// What caches take for the shape of a number.
    pub const NUMBER: ShapeId = ShapeId(4);
    pub const FIRST_OBJECT: ShapeId = ShapeId(5);
    /// Marks a cache that has given up on shapes.
    pub const MEGAMORPHIC: ShapeId = ShapeId(u32::MAX);
}

/// The values of a header's GC byte. The write barrier acts on all but `Young`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum GcState {
    /// New, or already remembered: the next collection will look at it.
    Young,
    Old,
    /// An old store so large that the barrier remembers single slots.
    OldLarge,
}

#[repr(C, align(8))]
pub struct Header {
    /// The shape id of a value, or the length of an internal cell.
    pub word: Cell<u32>,
    pub cell_type: CellType,
    pub flags: Cell<u8>,
    /// A byte for the cell type's own use.
    pub extra: Cell<u8>,
    pub gc: Cell<GcState>,
}

impl Header {
    pub const SHAPE: i32 = 0;
    pub const LENGTH: i32 = 0;
    pub const TYPE: i32 = 4;
    pub const FLAGS: i32 = 5;
    pub const EXTRA: i32 = 6;
    pub const GC: i32 = 7;

    #[inline]
    pub const fn new(cell_type: CellType, word: u32, flags: u8) -> Header {
        let (word, flags) = (Cell::new(word), Cell::new(flags));
        Header { word, cell_type, flags, extra: Cell::new(0), gc: Cell::new(GcState::Young) }
    }

    /// The header of a new cell as one word, for generated code to store.
    pub const fn bits(cell_type: CellType, word: u32, flags: u8) -> u64 {
        word as u64 | (cell_type as u64) << 32 | (flags as u64) << 40
    }

    #[inline]
    pub fn has(&self, flags: u8) -> bool {
        self.flags.get() & flags != 0
    }

    #[inline]
    pub fn set(&self, flags: u8) {
        self.flags.set(self.flags.get() | flags);
    }

    #[inline]
    pub fn clear(&self, flags: u8) {
        self.flags.set(self.flags.get() & !flags);
    }
}

crate::indexed_enum! {
    pub enum TypedKind {
        Int8,
        Uint8,
        Uint8Clamped,
        Int16,
        Uint16,
        Int32,
        Uint32,
        Float32,
        Float64,
Float16,
BigInt64,
BigUint64,
}
}

impl TypedKind {
    /// The kinds that generated code reads and writes. They come first.
    pub const INLINE: &[TypedKind] = TypedKind::ALL.split_at(TypedKind::Float16 as usize).0;

    pub const fn is_bigint(self) -> bool {
        matches!(self, TypedKind::BigInt64 | TypedKind::BigUint64)
    }

    #[inline]
    pub const fn size(self) -> u8 {
        use TypedKind::*;
        match self {
            Int8 | Uint8 | Uint8Clamped => 1,
            Int16 | Uint16 | Float16 => 2,
            Int32 | Uint32 | Float32 => 4,
            Float64 | BigInt64 | BigUint64 => 8,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, TypedKind::Float16 | TypedKind::Float32 | TypedKind::Float64)
    }
}

/// How an object keeps its indexed properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ElementsKind {
    /// An object that has never had any.
    None,
    /// Boxed values in a store, with zero for a hole. At `FieldType::Number` every one is boxed as a double, so a
    /// load unboxes it without a test.
    Dense {
        contents: FieldType,
        holey: bool,
    },
    Dictionary,
    Typed(TypedKind),
}

impl ElementsKind {
    pub const PACKED_SMI: ElementsKind = ElementsKind::Dense { contents: FieldType::Smi, holey: false };
    pub const PACKED: ElementsKind = ElementsKind::Dense { contents: FieldType::Any, holey: false };
    pub const HOLEY_SMI: ElementsKind = ElementsKind::Dense { contents: FieldType::Smi, holey: true };
    pub const HOLEY: ElementsKind = ElementsKind::Dense { contents: FieldType::Any, holey: true };

    /// The least dense kind that admits all that this one does, `contents`, and holes if `holey`.
    #[inline]
    pub fn widened(self, contents: FieldType, holey: bool) -> ElementsKind {
        match self {
            ElementsKind::Dense { contents: old, holey: was_holey } => {
                ElementsKind::Dense { contents: old.max(contents), holey: was_holey || holey }
            }
            other => other,
        }
    }
}

crate::indexed_enum! {
    /// The built-ins that generated code knows, by the extra byte of a native function's header.
    pub enum Intrinsic {
        None,
        FunctionCall,
        FunctionApply,
        ArrayConstructor,
        ArrayIsArray,
        ArrayPush,
        ArrayPop,
        GeneratorNext,
        /// The `next` of an iterator that can often take a step without running JavaScript.
        IteratorNext,
        MapGet,
        MapHas,
        MapSet,
        MapSize,
        SetAdd,
        SetHas,
        SetSize,
        WeakMapGet,
        WeakMapHas,
        WeakSetHas,
        ViewByteLength,
        ViewGetInt8,
        ViewGetUint8,
        ViewGetInt16,
        ViewGetUint16,
        ViewGetInt32,
        ViewGetUint32,
        ViewGetFloat32,
        ViewGetFloat64,
        ViewSetInt8,
        ViewSetUint8,
        ViewSetInt16,
        ViewSetUint16,
        ViewSetInt32,
        ViewSetUint32,
        ViewSetFloat32,
        ViewSetFloat64,
        IsNaN,
        NumberIsInteger,
        NumberIsNaN,
        ObjectHasOwnProperty,
        StringCodePointAt,
        MathSign,
        StringCharAt,
        StringCharCodeAt,
        StringFromCharCode,
        TypedArrayLength,
        MathAbs,
        MathCeil,
        MathClz32,
        MathCos,
        MathExp,
        MathFloor,
        MathFround,
        MathImul,
        MathLog,
        MathMax,
        MathMin,
        MathPow,
        MathRound,
        MathSin,
        MathSqrt,
        MathTrunc,
    }
}

impl Intrinsic {
    /// For a method of `DataView`: what it reads, or with true writes.
    pub fn view_access(self) -> Option<(TypedKind, bool)> {
        use TypedKind::*;
        let (kinds, nth) = (
            [Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Float64],
            (self as usize).checked_sub(Self::ViewGetInt8 as usize)?,
        );
        (nth < 2 * kinds.len()).then(|| (kinds[nth % kinds.len()], nth >= kinds.len()))
    }
}
