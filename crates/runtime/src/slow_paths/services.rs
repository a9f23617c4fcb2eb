//! The runtime calls that belong to no one instruction.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::ShapeId;
use camshaft_heap::Gc;

use super::entry;
use crate::feedback::Slot;
use crate::{
    BoundFunction, Collection, Completion, Coroutine, Function, JsString, List, NativeFunction, Object, Store, Throw,
    Value, Vm, number,
};

pub(super) fn address(call: RuntimeCall) -> usize {
    use RuntimeCall::*;
    match call {
        PollEntry => entry!(|vm, callee: Gc<Function>| vm.poll_entry(callee)),
        PollLoop => entry!(|vm| vm.resuming(Vm::poll_loop)),
        FindHandler => entry!(|vm| vm.find_handler()),
        CallNative => entry!(|vm| vm.call_native()),
        RecordCall => entry!(|vm, callee: Value, slot: Slot| {
            let callee = require_callable(vm, callee)?;
            slot.record_call(vm, callee);
            Ok(())
        }),
        CreateReceiver => entry!(|vm, callee: Value, new_target: Gc<Object>| vm.create_receiver(callee, new_target)),
        ListArguments => entry!(|vm, callee: Value, array_like: Value| {
            require_callable(vm, callee)?;
            let (store, count) = vm.list_arguments(array_like)?;
            vm.context.saved_registers[0][0] = count as u64;
            Ok(store)
        }),
        ConstructBound => entry!(|vm, function: Gc<BoundFunction>| {
            let new_target =
                Some(vm.new_target()).filter(|&target| target != function.as_object()).unwrap_or(function.target);
            let arguments = bound_arguments(vm, function);
            function.target.construct(vm, &arguments, new_target)
        }),
        ThrowStackOverflow => entry!(|vm| Err::<(), _>(vm.stack_overflow())),
        Allocate => allocate as *const () as usize,
        AllocateFolded => allocate_folded as *const () as usize,
        DrainBarrier => drain_barrier as *const () as usize,
        DeoptimizeEager => entry!(|vm, exit: u32| vm.resuming(|vm| vm.deoptimize_at_exit(exit))),
        DeoptimizeLazy => entry!(|vm, result: Option<Value>| vm.resuming(|vm| vm.deoptimize_after_call(result))),
        FinishInlinedCall => entry!(|vm, result: Option<Value>| vm.resuming(|vm| vm.finish_inlined_call(result))),
        FlattenString => entry!(|vm, string: Gc<JsString>| {
            string.chars(vm);
            Ok(string)
        }),
        ReserveElements => entry!(|vm, array: Gc<Object>, index: u32| Ok(array.reserve_elements(vm, index as usize))),
        WidenElements => entry!(|vm, array: Gc<Object>, shape: ShapeId| {
            array.widen_elements(vm, vm.shapes.get(shape).expect("code keeps its shapes").traits.elements);
            Ok(())
        }),
        GrowOutOfLine => {
            entry!(|vm, object: Gc<Object>, index: u32| Ok(object.reserve_out_of_line(vm, index as usize)))
        }
        ConcatStrings => entry!(|vm, left: Gc<JsString>, right: Gc<JsString>| left.concat(vm, right)),
        StringOfCodeUnit => entry!(|vm, unit: u16| Ok(JsString::from_unit(vm, unit))),
        StrictlyEqual => entry!(|vm, a: Value, b: Value| Ok(a.strict_equals(vm, b))),
        FinishGenerator => {
            entry!(|vm, generator: Gc<Coroutine>, result: Option<Value>| generator.end_with(vm, result.ok_or(Throw(()))))
        }
        InsertInCollection => entry!(|vm, collection: Gc<Collection>, key: Value, value: Option<Value>| {
            collection.insert(vm, key, value).map(|()| collection)
        }),
        TypeOf => entry!(|vm, value: Value| Ok(vm.type_name_string(value.type_name()))),
        NumberToString => entry!(|vm, number: Value| number.to_string(vm)),
        CompareStrings => {
            entry!(|vm, a: Gc<JsString>, b: Gc<JsString>| Ok(Value::from(a.chars(vm).cmp(&b.chars(vm)) as i32)))
        }
        LookUpInCollection => entry!(|vm, collection: Gc<Collection>, key: Value| or_hole(collection.lookup(vm, key))),
        HasOwnProperty => entry!(|vm, object: Gc<Object>, key: Value| or_hole(object.has_own_quietly(vm, key))),
        StepIterator => entry!(|vm, next: Gc<NativeFunction>, iterator: Gc<Object>| {
            or_hole(next.native.step.and_then(|step| step(vm, iterator)))
                .flatten()
                .map(|value| value.unwrap_or(vm.empty_store().into()))
        }),
        NewStore => entry!(|vm, capacity: Value, flags: Value| {
            let [capacity, flags] = [capacity, flags].map(|smi| smi.as_smi().unwrap_or_default());
            let store = Store::new(vm, capacity as usize);
            store.header().set(flags as u8);
            Ok(store)
        }),
        WrapToInt32 => wrap_to_int32 as *const () as usize,
        Modulo => number::modulo as *const () as usize,
        Power => number::power as *const () as usize,
        Sin => sin as *const () as usize,
        Cos => cos as *const () as usize,
        Exp => exp as *const () as usize,
        Log => log as *const () as usize,
    }
}

/// A leaf has no exceptions, so it gives the hole the way that other calls say that one is pending.
fn or_hole<T>(value: Option<T>) -> Completion<T> {
    value.ok_or(Throw(()))
}

fn require_callable(vm: &mut Vm, callee: Value) -> Completion<Gc<Object>> {
    callee.as_callable().ok_or_else(|| {
        let instruction =
            vm.top_activation().map(|activation| activation.code.bytecode().instruction_at(activation.offset));
        let wanted =
            if instruction.is_some_and(|each| each.opcode.is_construct()) { "constructor" } else { "function" };
        let shown = vm.describe_callee(callee);
        vm.type_error(format!("{shown} is not a {wanted}"))
    })
}

fn bound_arguments(vm: &mut Vm, function: Gc<BoundFunction>) -> List {
    let (frame, bound) = (vm.top_frame(), function.arguments.unwrap_or(vm.empty_store()));
    let mut all = List::with_capacity(vm, bound.capacity() + frame.arguments().len());
    bound
        .iter(0..bound.capacity())
        .flatten()
        .chain(frame.arguments().iter().copied())
        .for_each(|value| all.push(vm, value));
    all
}

extern "C" fn allocate(vm: &mut Vm, size: u32) -> *mut u8 {
    vm.allocate_slowly(size as usize).as_ptr()
}

extern "C" fn allocate_folded(vm: &mut Vm, size: u32) -> *mut u8 {
    vm.heap.allocate_or_abort(size as usize).as_ptr()
}

extern "C" fn drain_barrier(vm: &mut Vm) {
    vm.heap.drain_barrier_buffer();
}

extern "C" fn wrap_to_int32(number: f64) -> i32 {
    camshaft_abi::value::wrap_to_i32(number)
}

macro_rules! from_libm {
    ($($name:ident)*) => {$(
        extern "C" fn $name(x: f64) -> f64 {
            libm::$name(x)
        }
    )*};
}

from_libm!(sin cos exp log);
