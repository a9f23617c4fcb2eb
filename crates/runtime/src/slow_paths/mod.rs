//! The Rust functions that generated code calls: each instruction's whole semantics, and the runtime calls.

mod instructions;
mod runtime_functions;
mod services;

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::context::Context;
use camshaft_bytecode::Opcode;

/// The address of a C function that runs a closure-like body, which gives a [`Completion`](crate::Completion) of
/// anything that converts to a value.
macro_rules! entry {
    (|$vm:ident $(, $argument:tt: $type:ty)*| $body:expr) => {{
        #[allow(improper_ctypes_definitions, reason = "generated code passes words, and sees no Rust layout")]
        extern "C" fn slow_path(vm: &mut $crate::Vm $(, $argument: $type)*) -> Option<$crate::Value> {
            vm.guarded(|$vm| {
                let outcome: $crate::Completion<_> = $body;
                outcome.map($crate::slow_paths::Outcome::into_value)
            })
        }
        slow_path as *const () as usize
    }};
}
use entry;

/// What a slow path can give back.
trait Outcome {
    fn into_value(self) -> crate::Value;
}

impl Outcome for () {
    fn into_value(self) -> crate::Value {
        crate::Value::UNDEFINED
    }
}

impl Outcome for bool {
    fn into_value(self) -> crate::Value {
        self.into()
    }
}

impl Outcome for crate::Value {
    fn into_value(self) -> crate::Value {
        self
    }
}

impl<T: crate::HeapCell> Outcome for crate::Gc<T> {
    fn into_value(self) -> crate::Value {
        self.into()
    }
}

pub(crate) fn link(context: &mut Context) {
    for &opcode in Opcode::ALL {
        context.slow_paths[opcode as usize] = instructions::slow_path(opcode).unwrap_or(0);
    }
    for &call in RuntimeCall::ALL {
        context.runtime_calls[call as usize] = services::address(call);
    }
}
