//! The routines that generated code reaches through the context's tables.
//!
//! Besides these, each instruction has a slow path that holds its whole semantics. It takes the context and then the
//! instruction's operands in order, without the output or the target: a register or Smi as a value, a constant as
//! its entry in the pool, an index as it is, a range as the address of its first value, with the rest below, and its
//! count, and a feedback slot as its address. It returns the result, or for a jump a boolean that says whether to jump.

use camshaft_bytecode::Opcode;

crate::indexed_enum! {
    /// Rust functions, with the C calling convention. Unless it is marked pure, each takes the context first.
    pub enum RuntimeCall {
        /// `(callee)`: compiles, tiers up, interrupts or overflows.
        PollEntry,
        /// `()`: the same at a back edge. Fills in the context's `resume`.
        PollLoop,
        /// `()`: if the top frame catches the pending exception, fills in `resume` and returns nonzero.
        FindHandler,
        /// `()`: runs the native function of the top frame.
        CallNative,
        /// `(callee, slot)`: widens a call's feedback, or throws if the callee is not callable.
        RecordCall,
        /// `(callee, new target)`: the receiver for a `new`, or `undefined` if the callee makes its own.
        CreateReceiver,
        /// `(callee, array-like)`: checks the callee, and gives a store that starts with the arguments. Their count is
        /// left in the context's first saved register.
        ListArguments,
        /// `()`: does the `new` of the top frame's bound function.
        ConstructBound,
        /// `()`
        ThrowStackOverflow,
        /// `(size)`: a zeroed cell.
        Allocate,
        /// The same, without collecting.
        AllocateFolded,
        /// `()`: empties the write barrier's buffer.
        DrainBarrier,
        /// `(exit index)`: replaces the optimized top frame, and fills in `resume`.
        DeoptimizeEager,
        /// `(result)`: the same on return from a call, or when the call threw into a `try`.
        DeoptimizeLazy,
        /// `(result)`: completes the instruction at which a rebuilt frame had an inlined callee.
        FinishInlinedCall,
        /// `(string)`: flattens a rope, and returns it.
        FlattenString,
        /// `(array, index)`: makes the elements writable and roomy enough for `index`. Returns whether it could.
        ReserveElements,
        /// `(array, shape id)`: widens the elements kind.
        WidenElements,
        /// `(object, index)`: the out-of-line store, grown to have that slot.
        GrowOutOfLine,
        /// `(string, string)`
        ConcatStrings,
        /// `(code unit)`
        StringOfCodeUnit,
        /// `(value, value)`: a boolean value.
        StrictlyEqual,
        /// `(generator, result)`: what `next` gives once the generator's function has returned or thrown.
        FinishGenerator,
        /// `(collection, key, value)`: adds to a map, or with the hole for a value to a set. Gives the collection.
        InsertInCollection,
        /// The leaves, which run no JavaScript, fire no watchpoint and cannot throw. `(value)`: `typeof`.
        TypeOf,
        /// `(number)`
        NumberToString,
        /// `(string, string)`: a Smi with the sign of their order.
        CompareStrings,
        /// `(collection, key)`: the value, or the hole.
        LookUpInCollection,
        /// `(object, key)`: a boolean, or the hole if only JavaScript could tell.
        HasOwnProperty,
        /// `(next, iterator)`: the next value, or at the end the empty store, or the hole if `next` has to be called.
        StepIterator,
        /// `(capacity, flags)`, both Smis: a store of holes.
        NewStore,
        /// Pure, `(f64) -> i32`.
        WrapToInt32,
        /// Pure, `(f64, f64) -> f64`.
        Modulo,
        Power,
        /// Pure, `(f64) -> f64`.
        Sin,
        Cos,
        Exp,
        Log,
    }
}

crate::indexed_enum! {
    /// Machine code that is generated at build time and shared by all tiers.
    pub enum Stub {
        /// Called from Rust: `(context, callee, receiver, address of arguments, argument word)`.
        Enter,
        /// The entries that a function's code can have.
        InterpreterEntry,
        PollEntry,
        NativeEntry,
        FunctionCallEntry,
        FunctionApplyEntry,
        BoundFunctionEntry,
        GeneratorNextEntry,
        /// Jumped to on entry by a function that got too few arguments.
        PadArguments,
        /// Calls with arguments copied from memory. It takes what `Enter` takes.
        CallSlice,
        /// Jumped to from tiers 0 and 1 when an exception is pending.
        Throw,
        /// Continues as the context's `resume` says.
        Resume,
        /// Where an optimized frame's exits jump, with the exit's index in the scratch register.
        DeoptimizeEager,
        /// What an invalidated frame's return address is changed to.
        DeoptimizeLazy,
        /// The return address of a frame rebuilt for an inlined callee.
        FinishInlinedCall,
        /// These take their operand, and give their result, in a scratch register, and preserve all the others.
        RememberCell,
        RememberSlot,
        /// Gives a small array a store of its own with room for one more element, or gives zero.
        GrowElements,
        /// Makes the runtime call at that address, with two arguments from the context's saved registers.
        CallPreserving,
        WrapToInt32,
        /// Stands in front of `RuntimeCall::CreateReceiver`, for a callee that is callable.
        CreateReceiver,
        /// Each of the rest stands in front of an instruction's slow path, and is called as that would be.
        GetProperty,
        GetSuperProperty,
        SetProperty,
        DefineProperty,
        GetElement,
        SetElement,
        HasProperty,
        DefinePrivateField,
        DefinePrivateMethod,
        InstanceOf,
        ForInNext,
        CallWithArray,
    }
}

impl Stub {
    pub const fn fronting(opcode: Opcode) -> Option<Stub> {
        Some(match opcode {
            Opcode::GetProperty | Opcode::GetLength => Stub::GetProperty,
            Opcode::GetSuperProperty => Stub::GetSuperProperty,
            Opcode::SetProperty => Stub::SetProperty,
            Opcode::DefineProperty => Stub::DefineProperty,
            Opcode::GetElement => Stub::GetElement,
            Opcode::SetElement => Stub::SetElement,
            Opcode::HasProperty => Stub::HasProperty,
            Opcode::DefinePrivateField => Stub::DefinePrivateField,
            Opcode::DefinePrivateMethod => Stub::DefinePrivateMethod,
            Opcode::InstanceOf => Stub::InstanceOf,
            Opcode::ForInNext => Stub::ForInNext,
            Opcode::CallWithArray => Stub::CallWithArray,
            _ => return None,
        })
    }
}
