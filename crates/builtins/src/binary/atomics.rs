//! `Atomics`.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};
use std::time::Duration;

use camshaft_runtime::*;

use super::typed_constructor::{element_bytes, in_bounds, validate};
use crate::definitions::to_string_tag;
use crate::position::to_index;

/// <https://tc39.es/ecma262/#sec-atomics-object>
pub static ATOMICS: BuiltinObject = BuiltinObject::ordinary(
    Some(Builtin::ObjectPrototype),
    &[
        Definition::method("add", 3, |vm, args| modify(vm, args, u64::wrapping_add)),
        Definition::method("and", 3, |vm, args| modify(vm, args, |old, operand| old & operand)),
        Definition::method("compareExchange", 4, compare_exchange),
        Definition::method("exchange", 3, |vm, args| modify(vm, args, |_, operand| operand)),
        Definition::method("isLockFree", 1, is_lock_free),
        Definition::method("load", 2, |vm, args| Place::new(vm, args, is_integer)?.update(vm, |_| None)),
        Definition::method("notify", 3, notify),
        Definition::method("or", 3, |vm, args| modify(vm, args, |old, operand| old | operand)),
        Definition::method("pause", 0, pause),
        Definition::method("store", 3, store),
        Definition::method("sub", 3, |vm, args| modify(vm, args, u64::wrapping_sub)),
        Definition::method("wait", 4, wait),
        Definition::method("waitAsync", 4, wait_async),
        Definition::method("xor", 3, |vm, args| modify(vm, args, |old, operand| old ^ operand)),
        to_string_tag("Atomics"),
    ],
);

const BAD_INDEX: &str = "Invalid atomic access index";

fn is_integer(array: &TypedArray) -> bool {
    !array.kind().is_float() && array.kind() != TypedKind::Uint8Clamped
}

fn is_waitable(array: &TypedArray) -> bool {
    matches!(array.kind(), TypedKind::Int32 | TypedKind::BigInt64)
}

/// An element of an integer array.
#[derive(Clone, Copy)]
struct Place {
    array: Gc<TypedArray>,
    index: usize,
}

impl Place {
    /// <https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray>
    fn new(vm: &mut Vm, args: Args, suits: fn(&TypedArray) -> bool) -> Completion<Place> {
        let array = validate(vm, args.get(0))?;
        if !suits(&array) {
            return Err(vm.type_error(format!("Atomics.{} cannot use this kind of array", args.callee().native.name)));
        }
        let (length, index) = (array.length(), to_index(vm, args.get(1), |_| BAD_INDEX)? as usize);
        if index < length { Ok(Place { array, index }) } else { Err(vm.range_error(BAD_INDEX)) }
    }

    fn byte_offset(self) -> usize {
        self.array.byte_offset + self.index * usize::from(self.array.kind().size())
    }

    /// The bits of a word that the element does not have.
    fn spare_bits(self) -> u8 {
        64 - 8 * self.array.kind().size()
    }

    /// Converts a value to the bits that the element would have.
    fn operand(self, vm: &mut Vm, value: Value) -> Completion<u64> {
        let bits = if self.array.kind().is_bigint() {
            value.to_bigint(vm)?.to_u64_wrapping()
        } else {
            value.to_uint32(vm)?.into()
        };
        Ok(bits & (u64::MAX >> self.spare_bits()))
    }

    /// Replaces the element with what `change` gives, if anything. Returns its old bits, unless it no longer exists.
    fn exchange(self, change: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let bytes = element_bytes(&self.array, self.index..self.index + 1);
        macro_rules! exchange {
            ($atomic:ty) => {{
                // SAFETY: an element is aligned to its size, and may be written through a shared reference.
                let atomic = unsafe { <$atomic>::from_ptr(bytes.as_ptr().cast_mut().cast()) };
                let (Ok(old) | Err(old)) =
                    atomic.fetch_update(SeqCst, SeqCst, |old| change(old.into()).map(|new| new as _));
                Some(old.into())
            }};
        }
        match bytes.len() {
            1 => exchange!(AtomicU8),
            2 => exchange!(AtomicU16),
            4 => exchange!(AtomicU32),
            8 => exchange!(AtomicU64),
            _ => None,
        }
    }

    /// The same, giving the old value or throwing.
    fn update(self, vm: &mut Vm, change: impl Fn(u64) -> Option<u64>) -> Completion {
        in_bounds(vm, self.array)?;
        let bits = self.exchange(change).ok_or_else(|| vm.range_error(BAD_INDEX))?;
        Ok(match self.array.kind() {
            TypedKind::BigInt64 => BigInt::from_i128(vm, (bits as i64).into()).into(),
            TypedKind::BigUint64 => BigInt::from_i128(vm, bits.into()).into(),
            TypedKind::Int8 | TypedKind::Int16 | TypedKind::Int32 => {
                ((bits << self.spare_bits()) as i64 >> self.spare_bits()).into()
            }
            _ => bits.into(),
        })
    }
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
fn modify(vm: &mut Vm, args: Args, combine: fn(u64, u64) -> u64) -> Completion {
    let place = Place::new(vm, args, is_integer)?;
    let operand = place.operand(vm, args.get(2))?;
    place.update(vm, |old| Some(combine(old, operand)))
}

/// <https://tc39.es/ecma262/#sec-atomics.compareexchange>
fn compare_exchange(vm: &mut Vm, args: Args) -> Completion {
    let place = Place::new(vm, args, is_integer)?;
    let (expected, replacement) = (place.operand(vm, args.get(2))?, place.operand(vm, args.get(3))?);
    place.update(vm, |old| (old == expected).then_some(replacement))
}

/// <https://tc39.es/ecma262/#sec-atomics.store>
fn store(vm: &mut Vm, args: Args) -> Completion {
    let place = Place::new(vm, args, is_integer)?;
    let value = if place.array.kind().is_bigint() {
        args.get(2).to_bigint(vm)?.into()
    } else {
        args.get(2).to_integer_or_infinity(vm)?.into()
    };
    let bits = place.operand(vm, value)?;
    place.update(vm, |_| Some(bits)).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-atomics.islockfree>
fn is_lock_free(vm: &mut Vm, args: Args) -> Completion {
    Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer_or_infinity(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.pause>
fn pause(_: &mut Vm, _: Args) -> Completion {
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
fn notify(vm: &mut Vm, args: Args) -> Completion {
    let place = Place::new(vm, args, is_waitable)?;
    let count = if args.get(2).is_undefined() { usize::MAX } else { args.get(2).to_integer_or_infinity(vm)? as usize };
    let woken = place.array.buffer.memory().map_or(0, |memory| memory.notify(place.byte_offset(), count));
    vm.settle_waits().map(|()| woken.into())
}

/// Starts to wait, or says why there is no need.
///
/// <https://tc39.es/ecma262/#sec-dowait>
fn begin_wait(vm: &mut Vm, args: Args) -> Completion<Result<Wait, Value>> {
    let place = Place::new(vm, args, |array| is_waitable(array) && array.buffer.is_shared())?;
    let (expected, milliseconds) = (place.operand(vm, args.get(2))?, args.get(3).to_number(vm)?);
    let timeout = Duration::try_from_secs_f64(milliseconds.clamp(0.0, f64::INFINITY) / 1000.0).ok();
    let mut is_equal = false;
    let wait = Wait::begin(place.array.buffer, place.byte_offset(), timeout, || {
        is_equal = place.exchange(|_| None) == Some(expected);
        is_equal && timeout != Some(Duration::ZERO)
    });
    Ok(wait.ok_or_else(|| vm.intern_str(if is_equal { "timed-out" } else { "not-equal" }).into()))
}

/// <https://tc39.es/ecma262/#sec-atomics.wait>
fn wait(vm: &mut Vm, args: Args) -> Completion {
    begin_wait(vm, args)?.map_or_else(Ok, |wait| wait.block(vm))
}

/// <https://tc39.es/ecma262/#sec-atomics.waitasync>
fn wait_async(vm: &mut Vm, args: Args) -> Completion {
    let (wait, result, key) = (begin_wait(vm, args)?, Object::new(vm), vm.key("async"));
    result.create_data_property(vm, key, wait.is_ok())?;
    let value = wait.map_or_else(|outcome| outcome, |wait| wait.into_promise(vm).into());
    result.create_data_property(vm, vm.names.value, value).map(|()| result.into())
}
