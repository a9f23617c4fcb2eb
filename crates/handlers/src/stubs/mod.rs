//! The routines that all tiers share. [`Stub`] says what each is for.

mod caches;
mod entries;
mod preserving;
mod transfers;

use camshaft_abi::calls::Stub;
use camshaft_bytecode::Opcode;
pub use entries::{EntryShape, emit_entry};

use crate::Assembler;

pub fn emit_stub(asm: &mut Assembler, stub: Stub) {
    (asm.taken, asm.taken_floats) = (0, 0);
    match stub {
        Stub::Enter => entries::enter(asm),
        Stub::InterpreterEntry => entries::interpreter(asm),
        Stub::PollEntry => entries::poll(asm),
        Stub::NativeEntry => entries::native(asm),
        Stub::FunctionCallEntry => entries::function_call(asm),
        Stub::FunctionApplyEntry => entries::function_apply(asm),
        Stub::BoundFunctionEntry => entries::bound_function(asm),
        Stub::GeneratorNextEntry => entries::generator_next(asm),
        Stub::PadArguments => entries::pad_arguments(asm),
        Stub::CallSlice => entries::call_slice(asm),
        Stub::CallWithArray => entries::call_with_array(asm),
        Stub::Throw => transfers::throw(asm),
        Stub::Resume => transfers::resume(asm),
        Stub::DeoptimizeEager => transfers::deoptimize_eager(asm),
        Stub::DeoptimizeLazy | Stub::FinishInlinedCall => transfers::finish_call(asm, stub),
        Stub::RememberCell | Stub::RememberSlot => preserving::remember(asm, stub),
        Stub::GrowElements => preserving::grow_elements(asm),
        Stub::CallPreserving => preserving::call_runtime(asm),
        Stub::WrapToInt32 => preserving::wrap_to_int32(asm),
        Stub::CreateReceiver => caches::create_receiver(asm),
        Stub::GetProperty => caches::get(asm, Opcode::GetProperty),
        Stub::GetSuperProperty => caches::get_super(asm),
        Stub::GetElement => caches::get(asm, Opcode::GetElement),
        Stub::SetProperty => caches::set(asm, Opcode::SetProperty),
        Stub::DefineProperty => caches::set(asm, Opcode::DefineProperty),
        Stub::SetElement => caches::set(asm, Opcode::SetElement),
        Stub::DefinePrivateField => caches::set(asm, Opcode::DefinePrivateField),
        Stub::DefinePrivateMethod => caches::set(asm, Opcode::DefinePrivateMethod),
        Stub::HasProperty => caches::has(asm),
        Stub::InstanceOf => caches::instance_of(asm),
        Stub::ForInNext => caches::for_in_next(asm),
    }
}
