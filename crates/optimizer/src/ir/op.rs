//! The operations of the graph, and what each gives.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, TypedKind};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_bytecode::{Opcode, TypeName};
use camshaft_masm::{Alu, Cond, FloatCond, FloatOp, FloatUnary, Shift};

use super::{Graph, NodeId, Region, ShapeSetId, Type};

/// What a conversion takes without leaving.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Accept {
    Smi,
    Number,
    NumberOrOddball,
}

impl Accept {
    pub fn ty(self) -> Type {
        [Type::SMI, Type::NUMBER, Type::NUMBER | Type::ODDBALL][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MinusZero {
    Checked,
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Barrier {
    Needed,
    Elided,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ByteOrder {
    LittleEndian,
    BigEndian,
}

/// Whether an allocation may start a collection. One that is folded into an earlier one leaves that to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum GcPoint {
    Possible,
    Folded,
}

/// A field at a fixed offset: a value, or an integer of 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    pub offset: i32,
    pub representation: Representation,
    pub region: Region,
}

/// A question about one or two values, which a test, a guard or a branch asks.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Condition {
    Int(Cond),
    Float(FloatCond),
    /// The same bits.
    Same,
    StrictlyEqual,
    Truthy,
    TypeOf(TypeName),
    Nullish,
    Smi,
    Cell,
    Object,
    IsApply,
    /// These take a cell.
    HasShape(ShapeSetId),
    HasFlags(u8),
    IsA(CellType),
    SlotIsWatched(u32),
    /// The second is on the prototype chain of the first, which may be any value. It leaves if it meets a proxy.
    Inherits,
}

impl Condition {
    /// The type that the first value has exactly when the condition holds.
    pub fn as_type(self) -> Option<Type> {
        Some(match self {
            Condition::TypeOf(name) => Type::of_name(name),
            Condition::Nullish => Type::NULLISH,
            Condition::Smi => Type::SMI,
            Condition::Cell => Type::CELL,
            Condition::Object => Type::OBJECT,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Call {
    /// Calls its input, whose code may be known, with the arguments that have been passed.
    Function {
        argument_word: u64,
        code: Option<u64>,
    },
    /// Calls a callee with a receiver and the frame's own arguments.
    Forwarding,
    /// These take the arguments after the context.
    SlowPath(Opcode),
    Stub(Stub),
    Runtime(RuntimeCall),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    Constant(u64),
    /// An allocation that escape analysis has removed. Only frame states refer to it.
    Virtual,
    Phi,
    /// A word of the frame as it was on entry.
    FrameSlot(i32),
    NewTarget,
    ArgumentCount,
    /// Takes an index below the count.
    Argument,

    // Each conversion takes any representation. What it accepts, it checks, unless the input's type settles that.
    ToTagged,
    /// Takes a double, and boxes it as one even if it is an integer.
    BoxDouble,
    /// With `Accept::Number` it takes a double that is an integer, minus zero included.
    ToInt32(Accept),
    ToFloat64(Accept),
    /// <https://tc39.es/ecma262/#sec-toint32>
    Truncate(Accept),
    /// Reads the bits of an `Int32` as unsigned.
    UnsignedToFloat64,

    /// Wraps around.
    Int(Alu),
    Checked(Alu, MinusZero),
    Shift(Shift),
    /// These leave unless the result is a Smi.
    Divide,
    Remainder,
    CountLeadingZeros,
    ClampToByte,
    /// `if a cond b { a } else { b }`
    Pick(Cond),
    Float(FloatOp),
    FloatUnary(FloatUnary),
    /// `Math.round`, `Math.min` and `Math.max`.
    Round,
    Least,
    Greatest,
    /// A pure runtime call.
    Math(RuntimeCall),
    /// A runtime call that needs no frame state, and whose effects are known.
    Leaf(RuntimeCall),

    /// Whether the condition's answer is the flag.
    Test(Condition, bool),
    /// Leaves unless the condition's answer is the flag. It passes its first input on, so that what needs the guard
    /// depends on it and cannot move above it.
    Guard(Condition, bool, Reason),
    /// Passes its input on in the same way, where a branch has established a condition about it.
    Refine(Condition, bool),
    Poll,

    Load(Access),
    Store(Access, Barrier),
    LoadPrototype,
    /// Passes the object on.
    SetShape(ShapeSetId),
    /// These take a store and an index.
    LoadElement,
    StoreElement(Barrier),
    /// These take an address and an index.
    LoadTyped(TypedKind),
    StoreTyped(TypedKind),
    /// The same, with an index that counts bytes.
    LoadBytes(TypedKind, ByteOrder),
    StoreBytes(TypedKind, ByteOrder),
    HoleToUndefined,
    /// Takes an array and an index, and gives a store that the array owns, with room for the index.
    ReserveElements,
    /// Gives an object's out-of-line store, with room for this slot.
    ReserveOutOfLine(u32),
    /// A zeroed cell with this header, and for an object its shape.
    Allocate {
        size: u32,
        header: u64,
        shape: Option<ShapeSetId>,
        collection: GcPoint,
    },

    Flatten,
    /// Takes a flat string and an index.
    CodeUnit,
    StringOfCodeUnit,

    /// Writes a word at this offset from the stack pointer, for the next call.
    Pass(i32),
    PassedAddress(i32),
    PassNewTarget,
    Call(Call),

    Jump,
    /// The first successor is for when the condition holds.
    Branch(Condition),
    /// An index into the graph's tables.
    Switch(u32),
    Return,
    Deoptimize(Reason),
    Unreachable,
}

impl Op {
    pub fn passes_input_on(self) -> bool {
        matches!(self, Op::Guard(..) | Op::Refine(..) | Op::SetShape(_))
    }

    pub fn ends_block(self) -> bool {
        matches!(self, Op::Jump | Op::Branch(_) | Op::Switch(_) | Op::Return | Op::Deoptimize(_) | Op::Unreachable)
    }

    /// Whether it puts a value in a register of its own.
    pub fn has_result(self) -> bool {
        use Op::*;
        let only_writes = matches!(
            self,
            Poll | Store(..) | StoreElement(_) | StoreTyped(_) | StoreBytes(..) | Pass(_) | PassNewTarget
        );
        !(only_writes || self.passes_input_on() || self.ends_block())
    }

    /// The representation of the result, and what the operation alone says of its type.
    pub(super) fn result(self, graph: &Graph, inputs: &[NodeId]) -> (Representation, Type) {
        use {Op::*, Representation::*};
        let first = || &graph[inputs[0]];
        match self {
            Constant(_) | Virtual | Phi | FrameSlot(_) | Leaf(_) => (Tagged, Type::ANY),
            NewTarget => (Tagged, Type::UNDEFINED | Type::OBJECT),
            Argument | Call(_) => (Tagged, Type::VALUE),
            ToTagged => (Tagged, first().ty),
            BoxDouble => (Tagged, Type::DOUBLE),
            HoleToUndefined => (Tagged, (first().ty - Type::HOLE) | Type::UNDEFINED),
            LoadPrototype => (Tagged, Type::OBJECT | Type::NULL),
            LoadElement => (Tagged, Type::VALUE | Type::HOLE),
            ReserveElements | ReserveOutOfLine(_) => (Tagged, Type::INTERNAL),
            Allocate { shape, .. } => (Tagged, shape.map_or(Type::INTERNAL, |shape| graph[shape].ty)),
            Flatten | StringOfCodeUnit => (Tagged, Type::STRING),
            Load(access) => (access.representation, if access.representation == Int32 { Type::SMI } else { Type::ANY }),

            ArgumentCount | ToInt32(_) | Truncate(_) | Int(_) | Checked(..) | Shift(_) | Divide | Remainder => {
                (Int32, Type::SMI)
            }
            CountLeadingZeros | ClampToByte | Pick(_) | CodeUnit => (Int32, Type::SMI),
            LoadTyped(kind) | LoadBytes(kind, _) if !kind.is_float() => (Int32, Type::SMI),
            ToFloat64(_) if first().ty.is(Type::NUMBER) => (Float64, first().ty),
            ToFloat64(_) | UnsignedToFloat64 | Round | Least | Greatest | Math(_) => (Float64, Type::NUMBER),
            LoadTyped(_) | LoadBytes(..) | Float(_) | FloatUnary(_) => (Float64, Type::DOUBLE),
            Test(..) => (Boolean, Type::BOOLEAN),

            Guard(condition, sense, _) | Refine(condition, sense) => {
                let ty = match (condition, condition.as_type(), sense) {
                    (_, Some(tested), true) => first().ty & tested,
                    (_, Some(tested), false) => first().ty - tested,
                    (Condition::HasShape(set), _, true) => graph[set].ty,
                    (Condition::Same, _, true) => inputs.get(1).map_or(first().ty, |&other| graph[other].ty),
                    (Condition::Same, _, false)
                        if inputs.get(1).is_some_and(|&other| graph[other].ty == Type::HOLE) =>
                    {
                        first().ty - Type::HOLE
                    }
                    _ => first().ty,
                };
                (first().representation, ty)
            }
            SetShape(set) => (Tagged, graph[set].ty),
            PassedAddress(_) | Poll | Store(..) | StoreElement(_) | StoreTyped(_) | StoreBytes(..) | Pass(_)
            | PassNewTarget => (Raw, Type::NONE),
            Jump | Branch(_) | Switch(_) | Return | Deoptimize(_) | Unreachable => (Raw, Type::NONE),
        }
    }
}
