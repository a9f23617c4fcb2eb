//! The global object.

use camshaft_runtime::*;

use crate::definitions::shared_function;
use crate::uri;

/// <https://tc39.es/ecma262/#sec-global-object>
pub static GLOBAL: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::builtin("globalThis", Builtin::Global),
        Definition::constant("Infinity", f64::INFINITY),
        Definition::constant("NaN", f64::NAN),
        Definition::computed("undefined", |_| Value::UNDEFINED).with_attributes(Attributes::NONE),
        Definition::builtin("eval", Builtin::Eval),
        Definition::method("isFinite", 1, is_finite),
        Definition::intrinsic("isNaN", 1, is_nan, Intrinsic::IsNaN),
        Definition::builtin("parseFloat", Builtin::ParseFloat),
        Definition::builtin("parseInt", Builtin::ParseInt),
        Definition::method("decodeURI", 1, uri::decode_uri),
        Definition::method("decodeURIComponent", 1, uri::decode_uri_component),
        Definition::method("encodeURI", 1, uri::encode_uri),
        Definition::method("encodeURIComponent", 1, uri::encode_uri_component),
        Definition::method("escape", 1, uri::escape),
        Definition::method("unescape", 1, uri::unescape),
        Definition::builtin("AggregateError", Builtin::AggregateError),
        Definition::builtin("Array", Builtin::Array),
        Definition::builtin("ArrayBuffer", Builtin::ArrayBuffer),
        Definition::builtin("Boolean", Builtin::Boolean),
        Definition::builtin("DataView", Builtin::DataView),
        Definition::builtin("Date", Builtin::Date),
        Definition::builtin("DisposableStack", Builtin::DisposableStack),
        Definition::builtin("AsyncDisposableStack", Builtin::AsyncDisposableStack),
        Definition::builtin("Error", Builtin::Error),
        Definition::builtin("EvalError", Builtin::EvalError),
        Definition::builtin("Float32Array", Builtin::Float32Array),
        Definition::builtin("Float64Array", Builtin::Float64Array),
        Definition::builtin("Function", Builtin::Function),
        Definition::builtin("Int8Array", Builtin::Int8Array),
        Definition::builtin("Int16Array", Builtin::Int16Array),
        Definition::builtin("Int32Array", Builtin::Int32Array),
        Definition::builtin("Number", Builtin::Number),
        Definition::builtin("Object", Builtin::Object),
        Definition::builtin("Promise", Builtin::Promise),
        Definition::builtin("RangeError", Builtin::RangeError),
        Definition::builtin("ReferenceError", Builtin::ReferenceError),
        Definition::builtin("RegExp", Builtin::RegExp),
        Definition::builtin("String", Builtin::String),
        Definition::builtin("SuppressedError", Builtin::SuppressedError),
        Definition::builtin("Symbol", Builtin::Symbol),
        Definition::builtin("SyntaxError", Builtin::SyntaxError),
        Definition::builtin("TypeError", Builtin::TypeError),
        Definition::builtin("Uint8Array", Builtin::Uint8Array),
        Definition::builtin("Uint8ClampedArray", Builtin::Uint8ClampedArray),
        Definition::builtin("Uint16Array", Builtin::Uint16Array),
        Definition::builtin("Uint32Array", Builtin::Uint32Array),
        Definition::builtin("URIError", Builtin::UriError),
        Definition::builtin("BigInt", Builtin::BigInt),
        Definition::builtin("FinalizationRegistry", Builtin::FinalizationRegistry),
        Definition::builtin("Map", Builtin::Map),
        Definition::builtin("Proxy", Builtin::Proxy),
        Definition::builtin("Set", Builtin::Set),
        Definition::builtin("WeakMap", Builtin::WeakMap),
        Definition::builtin("WeakRef", Builtin::WeakRef),
        Definition::builtin("WeakSet", Builtin::WeakSet),
        Definition::builtin("BigInt64Array", Builtin::BigInt64Array),
        Definition::builtin("BigUint64Array", Builtin::BigUint64Array),
        Definition::builtin("Float16Array", Builtin::Float16Array),
        Definition::builtin("Iterator", Builtin::Iterator),
        Definition::builtin("SharedArrayBuffer", Builtin::SharedArrayBuffer),
        Definition::builtin("Atomics", Builtin::Atomics),
        Definition::builtin("JSON", Builtin::Json),
        Definition::builtin("Math", Builtin::Math),
        Definition::builtin("Reflect", Builtin::Reflect),
    ],
);

pub static EVAL: BuiltinObject = shared_function("eval", 1, eval);

/// <https://tc39.es/ecma262/#sec-eval-x>
fn eval(vm: &mut Vm, args: Args) -> Completion {
    args.get(0).as_string().map_or(Ok(args.get(0)), |source| vm.indirect_eval(source))
}

/// <https://tc39.es/ecma262/#sec-isfinite-number>
fn is_finite(vm: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).to_number(vm)?.is_finite().into())
}

/// <https://tc39.es/ecma262/#sec-isnan-number>
fn is_nan(vm: &mut Vm, args: Args) -> Completion {
    Ok(args.get(0).to_number(vm)?.is_nan().into())
}
