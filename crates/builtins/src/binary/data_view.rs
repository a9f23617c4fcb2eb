//! `DataView`.

use std::cell::Cell;

use camshaft_runtime::*;

use super::buffer::require_attached;
use crate::construction::{instance_prototype, receiver, require_new};
use crate::definitions::{Class, getter, prototype, to_string_tag};

use crate::position::to_index;

cell! {
    pub struct DataView: DataView extends Object {
        /// Follows the buffer for optimized code, as typed arrays do.
        bytes: Field<Option<Gc<TypedArray>>>,
        pub buffer: Gc<ArrayBuffer>,
        pub offset: usize,
        /// `None` tracks the length of the buffer.
        pub length: Option<usize>,
    }
}

const _: () = assert!(std::mem::offset_of!(DataView, bytes) == DATA_VIEW_BYTES as usize);

macro_rules! prototype_with {
    ($($get:literal, $set:literal: $type:ty, $getting:ident, $setting:ident;)*) => {
        &[
            Definition::builtin("constructor", Builtin::DataView),
            getter!("buffer", |vm, args| Ok(this_view(vm, args)?.buffer.into())),
            Definition::accessor("byteLength", Some(BYTE_LENGTH), None),
            getter!("byteOffset", byte_offset),
            $(
                Definition::intrinsic($get, 1, get::<$type>, Intrinsic::$getting),
                Definition::intrinsic($set, 2, set::<$type>, Intrinsic::$setting),
            )*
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
            "getInt8", "setInt8": i8, ViewGetInt8, ViewSetInt8;
            "getUint8", "setUint8": u8, ViewGetUint8, ViewSetUint8;
            "getInt16", "setInt16": i16, ViewGetInt16, ViewSetInt16;
            "getUint16", "setUint16": u16, ViewGetUint16, ViewSetUint16;
            "getInt32", "setInt32": i32, ViewGetInt32, ViewSetInt32;
            "getUint32", "setUint32": u32, ViewGetUint32, ViewSetUint32;
            "getFloat16", "setFloat16": Half, None, None;
            "getFloat32", "setFloat32": f32, ViewGetFloat32, ViewSetFloat32;
            "getFloat64", "setFloat64": f64, ViewGetFloat64, ViewSetFloat64;
            "getBigInt64", "setBigInt64": i64, None, None;
            "getBigUint64", "setBigUint64": u64, None, None;
        },
    ),
};

/// A type that a view can read and write, as the low bits of a word.
trait Element {
    fn decode(vm: &mut Vm, bits: u64) -> Value;
    fn encode(vm: &mut Vm, value: Value) -> Completion<u64>;
}

/// Stands for a half-precision number, and has the size of one.
type Half = [u8; 2];

macro_rules! elements {
    ($($($type:ty),+: $decode:expr, $convert:ident, $encode:expr;)*) => {$($(
        impl Element for $type {
            fn decode(vm: &mut Vm, bits: u64) -> Value {
                let decode: fn(&mut Vm, u64) -> Value = $decode;
                decode(vm, bits)
            }

            fn encode(vm: &mut Vm, value: Value) -> Completion<u64> {
                value.$convert(vm).map($encode)
            }
        }
    )+)*};
}

elements! {
    i8, u8, i16, u16, i32, u32: |_, bits| i64::from(bits as Self).into(), to_uint32, u64::from;
    i64, u64: |vm, bits| BigInt::from_i128(vm, (bits as Self).into()).into(), to_bigint, |big| big.to_u64_wrapping();
    Half: |_, bits| half::to_f64(bits as u16).into(), to_number, |number| half::from_f64(number).into();
    f32: |_, bits| f64::from(f32::from_bits(bits as u32)).into(), to_number, |number| (number as f32).to_bits().into();
    f64: |_, bits| f64::from_bits(bits).into(), to_number, f64::to_bits;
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
    let room = |vm: &mut Vm| {
        require_attached(vm, buffer)?
            .bytes()
            .len()
            .checked_sub(offset)
            .ok_or_else(|| vm.range_error(bad_offset(offset.to_string())))
    };
    let check = |vm: &mut Vm, length: Option<usize>, room| match length {
        Some(length) if length > room => Err(vm.range_error(bad_length(length.to_string()))),
        _ => Ok(()),
    };
    let first_room = room(vm)?;
    let length = if args.get(2).is_undefined() {
        buffer.max_length.is_none().then_some(first_room)
    } else {
        Some(to_index(vm, args.get(2), bad_length)? as usize)
    };
    check(vm, length, first_room)?;
    let prototype = instance_prototype(vm, args, Builtin::DataViewPrototype)?;
    room(vm).and_then(|room| check(vm, length, room))?;
    let object = Object::base_of::<DataView>(vm, prototype);
    Ok(vm.allocate(DataView { object, bytes: Field::new(None), buffer, offset, length }).into())
}

fn this_view(vm: &mut Vm, args: Args) -> Completion<Gc<DataView>> {
    receiver(vm, args, "DataView.prototype")
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset>
fn byte_offset(vm: &mut Vm, args: Args) -> Completion {
    let view = this_view(vm, args)?;
    view.window(vm).map(|_| view.offset.into())
}

impl DataView {
    #[inline]
    fn window(&self, vm: &mut Vm) -> Completion<&[Cell<u8>]> {
        self.buffer
            .window(self.offset, self.length)
            .ok_or_else(|| vm.type_error("The DataView is detached or out of bounds"))
    }

    /// The bytes of a `T`, each with how far it is shifted in the value.
    #[inline]
    fn bytes<T>(
        &self,
        vm: &mut Vm,
        at: u64,
        is_little_endian: bool,
    ) -> Completion<impl Iterator<Item = (&Cell<u8>, usize)> + use<'_, T>> {
        if self.bytes.get().is_none() {
            let prototype = vm.builtin(Builtin::ObjectPrototype);
            let bytes = TypedArray::new(vm, prototype, TypedKind::Uint8, self.buffer, self.offset, self.length);
            set!(vm, self.bytes, Some(bytes));
        }
        let (all, size) = (self.window(vm)?, size_of::<T>());
        let bytes = all.get(at as usize..at as usize + size).ok_or_else(|| vm.range_error(OUT_OF_BOUNDS))?;
        Ok(bytes.iter().zip((0..size).map(move |index| 8 * if is_little_endian { index } else { size - 1 - index })))
    }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
fn get<T: Element>(vm: &mut Vm, args: Args) -> Completion {
    let (view, at) = (this_view(vm, args)?, to_index(vm, args.get(0), |_| OUT_OF_BOUNDS)?);
    let bytes = view.bytes::<T>(vm, at, args.get(1).to_boolean())?;
    Ok(T::decode(vm, bytes.fold(0, |bits, (byte, shift)| bits | u64::from(byte.get()) << shift)))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
fn set<T: Element>(vm: &mut Vm, args: Args) -> Completion {
    let (view, at) = (this_view(vm, args)?, to_index(vm, args.get(0), |_| OUT_OF_BOUNDS)?);
    let bits = T::encode(vm, args.get(1))?;
    view.bytes::<T>(vm, at, args.get(2).to_boolean())?.for_each(|(byte, shift)| byte.set((bits >> shift) as u8));
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength>
const BYTE_LENGTH: Native =
    Native::new("get byteLength", 0, |vm, args| Ok(this_view(vm, args)?.window(vm)?.len().into()))
        .intrinsic(Intrinsic::ViewByteLength);
