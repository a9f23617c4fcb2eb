//! Camshaft's standard library, as static tables from which the runtime makes each object on first touch.
//!
//! A built-in is the specification's algorithm. Where programs are hot it has a fast path in front, which runs only
//! while no program could tell the difference: see [`protector`].

mod array;
mod async_iteration;
mod bigint;
mod binary;
mod boolean;
mod construction;
mod date;
mod definitions;
mod disposable_stack;
mod error;
mod function;
mod generator;
mod global;
mod iteration;
mod json;
mod keyed;
mod math;
mod number;
mod object;
mod position;
mod promise;
mod protector;
mod proxy;
mod regexp;
mod self_hosting;
mod sort;
mod stack_trace;
mod state;
mod string;
mod symbol;
mod uri;
mod weak_ref;

use camshaft_runtime::{Builtin, BuiltinObject, CORE_CLASSES, Library, with_class};

use binary::typed_kinds;

pub use binary::DataView;
pub use date::Date;
pub use iteration::Yields;
pub use keyed::CollectionIterator;

pub static LIBRARY: Library = Library {
    classes: {
        let classes = with_class::<array::ArrayIterator>(CORE_CLASSES);
        let classes = with_class::<promise::Combination>(classes);
        let classes = with_class::<stack_trace::CallSite>(classes);
        let classes = with_class::<string::StringIterator>(classes);
        let classes = with_class::<regexp::RegExpStringIterator>(classes);
        let classes = with_class::<DataView>(classes);
        let classes = with_class::<CollectionIterator>(classes);
        let classes = with_class::<weak_ref::WeakRef>(classes);
        let classes = with_class::<iteration::IteratorHelper>(classes);
        let classes = with_class::<iteration::WrappedIterator>(classes);
        let classes = with_class::<json::RawJson>(classes);
        with_class::<Date>(classes)
    },
    object,
    new_state: || Box::new(state::State::default()),
};

fn object(builtin: Builtin) -> &'static BuiltinObject {
    use Builtin::*;
    match builtin {
        Global => &global::GLOBAL,
        SelfHostingGlobal => &self_hosting::GLOBAL,
        Eval => &global::EVAL,
        ParseFloat => &number::PARSE_FLOAT,
        ParseInt => &number::PARSE_INT,
        ThrowTypeError => &function::THROW_TYPE_ERROR,
        FunctionHasInstance => &function::HAS_INSTANCE,
        Json => &json::JSON,
        Math => &math::MATH,
        Reflect => &object::REFLECT,
        Object => &object::CONSTRUCTOR,
        ObjectPrototype => &object::PROTOTYPE,
        Function => &function::CONSTRUCTOR,
        FunctionPrototype => &function::PROTOTYPE,
        Array => &array::CONSTRUCTOR,
        ArrayPrototype => &array::PROTOTYPE,
        ArrayToString => &array::TO_STRING,
        ArrayValues => &array::VALUES,
        PrepareStack => &error::PREPARE_STACK,
        ArrayValuesFrom => &array::VALUES_FROM,
        Boolean => &boolean::CONSTRUCTOR,
        BooleanPrototype => &boolean::PROTOTYPE,
        Number => &number::CONSTRUCTOR,
        NumberPrototype => &number::PROTOTYPE,
        String => &string::CONSTRUCTOR,
        StringPrototype => &string::PROTOTYPE,
        StringTrimEnd => &string::TRIM_END,
        StringTrimStart => &string::TRIM_START,
        Symbol => &symbol::CONSTRUCTOR,
        SymbolPrototype => &symbol::PROTOTYPE,
        Date => &date::CONSTRUCTOR,
        DatePrototype => &date::PROTOTYPE,
        DateToUtcString => &date::TO_UTC_STRING,
        RegExp => &regexp::CONSTRUCTOR,
        RegExpPrototype => &regexp::PROTOTYPE,
        IteratorPrototype => &iteration::PROTOTYPE,
        ArrayIteratorPrototype => &array::ITERATOR_PROTOTYPE,
        StringIteratorPrototype => &string::ITERATOR_PROTOTYPE,
        RegExpStringIteratorPrototype => &regexp::ITERATOR_PROTOTYPE,
        Promise => &promise::CONSTRUCTOR,
        PromisePrototype => &promise::PROTOTYPE,
        GeneratorFunction => &generator::FUNCTION.constructor,
        GeneratorFunctionPrototype => &generator::FUNCTION.prototype,
        GeneratorPrototype => &generator::PROTOTYPE,
        AsyncFunction => &generator::ASYNC_FUNCTION.constructor,
        AsyncFunctionPrototype => &generator::ASYNC_FUNCTION.prototype,
        AsyncGeneratorFunction => &generator::ASYNC_GENERATOR_FUNCTION.constructor,
        AsyncGeneratorFunctionPrototype => &generator::ASYNC_GENERATOR_FUNCTION.prototype,
        AsyncGeneratorPrototype => &generator::ASYNC_PROTOTYPE,
        AsyncIteratorPrototype => &async_iteration::PROTOTYPE,
        AsyncFromSyncIteratorPrototype => &async_iteration::FROM_SYNC_PROTOTYPE,
        DisposableStack => &disposable_stack::SYNC.constructor,
        DisposableStackPrototype => &disposable_stack::SYNC.prototype,
        DisposableStackDispose => &disposable_stack::DISPOSE,
        AsyncDisposableStack => &disposable_stack::ASYNC.constructor,
        AsyncDisposableStackPrototype => &disposable_stack::ASYNC.prototype,
        AsyncDisposableStackDispose => &disposable_stack::DISPOSE_ASYNC,
        CallSitePrototype => &stack_trace::CALL_SITE_PROTOTYPE,
        Error => &error::CONSTRUCTOR,
        ErrorPrototype => &error::PROTOTYPE,
        AggregateError => &error::AGGREGATE.constructor,
        AggregateErrorPrototype => &error::AGGREGATE.prototype,
        EvalError => &error::EVAL.constructor,
        EvalErrorPrototype => &error::EVAL.prototype,
        RangeError => &error::RANGE.constructor,
        RangeErrorPrototype => &error::RANGE.prototype,
        ReferenceError => &error::REFERENCE.constructor,
        ReferenceErrorPrototype => &error::REFERENCE.prototype,
        SuppressedError => &error::SUPPRESSED.constructor,
        SuppressedErrorPrototype => &error::SUPPRESSED.prototype,
        SyntaxError => &error::SYNTAX.constructor,
        SyntaxErrorPrototype => &error::SYNTAX.prototype,
        TypeError => &error::TYPE.constructor,
        TypeErrorPrototype => &error::TYPE.prototype,
        UriError => &error::URI.constructor,
        UriErrorPrototype => &error::URI.prototype,
        ArrayBuffer => &binary::BUFFER.constructor,
        ArrayBufferPrototype => &binary::BUFFER.prototype,
        DataView => &binary::DATA_VIEW.constructor,
        DataViewPrototype => &binary::DATA_VIEW.prototype,
        TypedArray => &binary::TYPED_ARRAY,
        TypedArrayPrototype => &binary::TYPED_ARRAY_PROTOTYPE,
        TypedArrayValues => &binary::TYPED_ARRAY_VALUES,
        Int8Array => &typed_kinds::INT8.constructor,
        Int8ArrayPrototype => &typed_kinds::INT8.prototype,
        Uint8Array => &typed_kinds::UINT8.constructor,
        Uint8ArrayPrototype => &typed_kinds::UINT8.prototype,
        Uint8ClampedArray => &typed_kinds::UINT8_CLAMPED.constructor,
        Uint8ClampedArrayPrototype => &typed_kinds::UINT8_CLAMPED.prototype,
        Int16Array => &typed_kinds::INT16.constructor,
        Int16ArrayPrototype => &typed_kinds::INT16.prototype,
        Uint16Array => &typed_kinds::UINT16.constructor,
        Uint16ArrayPrototype => &typed_kinds::UINT16.prototype,
        Int32Array => &typed_kinds::INT32.constructor,
        Int32ArrayPrototype => &typed_kinds::INT32.prototype,
        Uint32Array => &typed_kinds::UINT32.constructor,
        Uint32ArrayPrototype => &typed_kinds::UINT32.prototype,
        Float32Array => &typed_kinds::FLOAT32.constructor,
        Float32ArrayPrototype => &typed_kinds::FLOAT32.prototype,
        Float64Array => &typed_kinds::FLOAT64.constructor,
        Float64ArrayPrototype => &typed_kinds::FLOAT64.prototype,
        Float16Array => &typed_kinds::FLOAT16.constructor,
        Float16ArrayPrototype => &typed_kinds::FLOAT16.prototype,
        BigInt64Array => &typed_kinds::BIG_INT64.constructor,
        BigInt64ArrayPrototype => &typed_kinds::BIG_INT64.prototype,
        BigUint64Array => &typed_kinds::BIG_UINT64.constructor,
        BigUint64ArrayPrototype => &typed_kinds::BIG_UINT64.prototype,
        SharedArrayBuffer => &binary::SHARED_BUFFER.constructor,
        SharedArrayBufferPrototype => &binary::SHARED_BUFFER.prototype,
        Atomics => &binary::ATOMICS,
        Iterator => &iteration::CONSTRUCTOR,
        IteratorHelperPrototype => &iteration::HELPER_PROTOTYPE,
        WrappedIteratorPrototype => &iteration::WRAPPER_PROTOTYPE,
        BigInt => &bigint::BIGINT.constructor,
        BigIntPrototype => &bigint::BIGINT.prototype,
        Map => &keyed::MAP.constructor,
        MapPrototype => &keyed::MAP.prototype,
        MapEntries => &keyed::MAP_ENTRIES,
        MapIteratorPrototype => &keyed::MAP_ITERATOR_PROTOTYPE,
        Set => &keyed::SET.constructor,
        SetPrototype => &keyed::SET.prototype,
        SetValues => &keyed::SET_VALUES,
        SetIteratorPrototype => &keyed::SET_ITERATOR_PROTOTYPE,
        WeakMap => &keyed::WEAK_MAP.constructor,
        WeakMapPrototype => &keyed::WEAK_MAP.prototype,
        WeakSet => &keyed::WEAK_SET.constructor,
        WeakSetPrototype => &keyed::WEAK_SET.prototype,
        WeakRef => &weak_ref::WEAK_REF.constructor,
        WeakRefPrototype => &weak_ref::WEAK_REF.prototype,
        FinalizationRegistry => &weak_ref::REGISTRY.constructor,
        FinalizationRegistryPrototype => &weak_ref::REGISTRY.prototype,
        Proxy => &proxy::CONSTRUCTOR,
    }
}
