//! Which handler each instruction has.

mod arithmetic;
mod calls;
mod comparisons;
mod control;
mod literals;
mod moves;
mod properties;
mod variables;

use camshaft_abi::feedback::Seen;
use camshaft_abi::value::{FALSE, HOLE, NULL, TRUE, UNDEFINED};
use camshaft_bytecode::{Family, Opcode::*};

use crate::{Assembler, Handler};

pub(crate) fn emit(h: &mut Handler) {
    match h.opcode.family() {
        Family::Binary(op) => return arithmetic::binary(h, op),
        Family::Unary(op) => return arithmetic::unary(h, op),
        Family::Compare(op, sense) => return comparisons::compare(h, op, sense),
        Family::Other => {}
    }
    match h.opcode {
        Move => moves::copy(h),
        LoadUndefined => h.result(UNDEFINED),
        LoadNull => h.result(NULL),
        LoadTrue => h.result(TRUE),
        LoadFalse => h.result(FALSE),
        LoadHole => h.result(HOLE),
        LoadSmi => moves::load(h, |h, dst| h.load_boxed_smi(dst)),
        LoadConstant => moves::load(h, |h, dst| h.load_constant(dst)),
        ClearRegisters => moves::clear_registers(h),
        LoadCallee => moves::load(h, moves::callee),
        LoadNewTarget => moves::load(h, moves::new_target),
        LoadArgumentCount => moves::load(h, moves::argument_count),
        LoadArgument => moves::load(h, moves::argument),
        ConvertThis => moves::convert_this(h),
        ToObject => moves::keep_if(h, Assembler::branch_object),
        ToString | ToPropertyKey => moves::keep_if(h, Assembler::branch_string),
        Not => control::not(h),

        Jump => h.jump_to_target(),
        NoteReached => h.record(Seen::OBJECT),
        Loop => control::back_edge(h),
        JumpIfTrue | JumpIfFalse => control::jump_if_truthy(h, h.opcode == JumpIfTrue),
        JumpIfUndefined | JumpIfNotUndefined => control::jump_if_is(h, h.opcode == JumpIfUndefined, UNDEFINED),
        JumpIfNull | JumpIfNotNull => control::jump_if_is(h, h.opcode == JumpIfNull, NULL),
        JumpIfHole | JumpIfNotHole => control::jump_if_is(h, h.opcode == JumpIfHole, HOLE),
        JumpIfNullish | JumpIfNotNullish => control::jump_if(h, h.opcode == JumpIfNullish, Assembler::branch_nullish),
        JumpIfObject | JumpIfNotObject => control::jump_if(h, h.opcode == JumpIfObject, Assembler::branch_object),
        JumpIfTypeOf | JumpIfNotTypeOf => control::jump_if_type_of(h, h.opcode == JumpIfTypeOf),
        JumpIfNotArgumentIndex => control::jump_if_not_argument_index(h),
        JumpIfNotApply => control::jump_if_not_apply(h),
        JumpIfNotPlainArray => control::jump_if_not_plain_array(h),
        Switch => control::switch(h),
        Return | ReturnUndefined => control::leave(h),

        LoadOuterScope => moves::load(h, variables::outer_scope),
        CreateScope => variables::create_scope(h),
        GetScoped | GetOuter => variables::get_scoped(h),
        SetScoped | SetOuter => variables::set_scoped(h),
        CheckInitialized => variables::check_initialized(h),
        GetGlobal | GetGlobalForTypeOf => variables::get_global(h),
        SetGlobal => variables::set_global(h),

        GetProperty | GetLength | GetSuperProperty => properties::get_property(h),
        LoadPrototype => moves::load(h, |h, dst| {
            h.load_input(0, dst);
            h.load_prototype(dst, dst);
        }),
        SetProperty | DefineProperty => properties::set_property(h),
        GetElement => properties::get_element(h),
        SetElement | DefineElement => properties::set_element(h),

        CreateObject => literals::object(h),
        CreateArray | CreateConstantArray => literals::array(h),
        CreateClosure => literals::closure(h),

        Call0 | Call1 | Call2 | Call3 | Call => calls::call(h, calls::Receiver::Undefined),
        CallMethod0 | CallMethod1 | CallMethod2 | CallMethod3 | CallMethod => calls::call(h, calls::Receiver::Operand),
        Construct => calls::call(h, calls::Receiver::New),
        CallWithArray | ConstructWithArray => calls::call_with_array(h),
        CallForwarding => calls::forward(h),

        Wide => unreachable!("a prefix is the interpreter's own business"),
        _ => h.slow_path(),
    }
}
