//! `DataView`.

use std::cell::Cell;

use camshaft_runtime::*;

use crate::construction::{instance_prototype, receiver, require_new};
use crate::definitions::{Class, getter, prototype, to_string_tag};
use crate::math::half;
use crate::position::to_index;

cell! {
    pub struct DataView: DataView extends Object {
        buffer: Gc<ArrayBuffer>,
        offset: usize,
        length: usize,
    }
}

macro_rules! prototype_with {
    ($($get:literal, $set:literal: $type:ty;)*) => {
        &[
            Definition::builtin("constructor", Builtin::DataView),
            getter!("buffer", |vm, args| Ok(this_view(vm, args)?.buffer.into())),
            getter!("byteLength", |vm, args| Ok(this_view(vm, args)?.length.into())),
            getter!("byteOffset", |vm, args| Ok(this_view(vm, args)?.offset.into())),
            $(Definition::method($get, 1, get::<$type>), Definition::method($set, 2, set::<$type>),)*
            to_string_tag("DataView"),
        ]
    };
}

pub static DATA_VIEW: Class = Class {
    constructor: BuiltinObject::function(
        Builtin::FunctionPrototype,
        Native::constructor("DataView", 1, construct),
        &[prototype(Builtin::DataViewPrototype)],
    ),
    prototype: BuiltinObject::ordinary(
        Some(Builtin::ObjectPrototype),
        prototype_with! {
            "getInt8", "setInt8": i8;
            "getUint8", "setUint8": u8;
            "getInt16", "setInt16": i16;
            "getUint16", "setUint16": u16;
            "getInt32", "setInt32": i32;
            "getUint32", "setUint32": u32;
            "getFloat16", "setFloat16": Half;
            "getFloat32", "setFloat32": f32;
            "getFloat64", "setFloat64": f64;
        },
    ),
};

/// A type that a view can read and write, as the low bits of a word.
trait Element {
    fn decode(bits: u64) -> Value;
    fn encode(vm: &mut Vm, value: Value) -> Completion<u64>;
}

/// Stands for a half-precision number, and has the size of one.
type Half = [u8; 2];

macro_rules! elements {
    ($($($type:ty),+: $decode:expr, $convert:ident, $encode:expr;)*) => {$($(
        impl Element for $type {
            fn decode(bits: u64) -> Value {
                let decode: fn(u64) -> f64 = $decode;
                decode(bits).into()
            }

            fn encode(vm: &mut Vm, value: Value) -> Completion<u64> {
                value.$convert(vm).map($encode)
            }
        }
    )+)*};
}

elements! {
    i8, u8, i16, u16, i32, u32: |bits| (bits as Self).into(), to_uint32, u64::from;
    Half: |bits| half::to_f64(bits as u16), to_number, |number| half::from_f64(number).into();
    f32: |bits| f32::from_bits(bits as u32).into(), to_number, |number| (number as f32).to_bits().into();
    f64: f64::from_bits, to_number, f64::to_bits;
}

const OUT_OF_BOUNDS: &str = "Offset is outside the bounds of the DataView";

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    let Some(buffer) = args.get(0).downcast::<ArrayBuffer>() else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let bad_offset = |shown| format!("Start offset {shown} is outside the bounds of the buffer");
    let bad_length = |shown| format!("Invalid DataView length {shown}");
    let offset = to_index(vm, args.get(1), bad_offset)? as usize;
    let room =
        buffer.bytes().len().checked_sub(offset).ok_or_else(|| vm.range_error(bad_offset(offset.to_string())))?;
    let length = if args.get(2).is_undefined() { room } else { to_index(vm, args.get(2), bad_length)? as usize };
    if length > room {
        return Err(vm.range_error(bad_length(length.to_string())));
    }
    let prototype = instance_prototype(vm, args, Builtin::DataViewPrototype)?;
    let object = Object::base_of::<DataView>(vm, prototype);
    Ok(vm.allocate(DataView { object, buffer, offset, length }).into())
}

fn this_view(vm: &mut Vm, args: Args) -> Completion<Gc<DataView>> {
    receiver(vm, args, "DataView.prototype")
}

impl DataView {
    /// The bytes of a `T`, each with how far it is shifted in the value.
    #[inline]
    fn bytes<T>(
        &self,
        vm: &mut Vm,
        at: u64,
        is_little_endian: bool,
    ) -> Completion<impl Iterator<Item = (&Cell<u8>, usize)> + use<'_, T>> {
        let (all, size) = (&self.buffer.bytes()[self.offset..][..self.length], size_of::<T>());
        let bytes = all.get(at as usize..at as usize + size).ok_or_else(|| vm.range_error(OUT_OF_BOUNDS))?;
        Ok(bytes.iter().zip((0..size).map(move |index| 8 * if is_little_endian { index } else { size - 1 - index })))
    }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
fn get<T: Element>(vm: &mut Vm, args: Args) -> Completion {
    let (view, at) = (this_view(vm, args)?, to_index(vm, args.get(0), |_| OUT_OF_BOUNDS)?);
    let bytes = view.bytes::<T>(vm, at, args.get(1).to_boolean())?;
    Ok(T::decode(bytes.fold(0, |bits, (byte, shift)| bits | u64::from(byte.get()) << shift)))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
fn set<T: Element>(vm: &mut Vm, args: Args) -> Completion {
    let (view, at) = (this_view(vm, args)?, to_index(vm, args.get(0), |_| OUT_OF_BOUNDS)?);
    let bits = T::encode(vm, args.get(1))?;
    view.bytes::<T>(vm, at, args.get(2).to_boolean())?.for_each(|(byte, shift)| byte.set((bits >> shift) as u8));
    Ok(Value::UNDEFINED)
}
