//! The instruction table: every opcode, with its operands and feedback.

use crate::format::Format;
use crate::operand::{OperandKind, OperandKind::*, Scale, SlotKind};

macro_rules! instructions {
    ($($(#[$doc:meta])* $($name:ident)|+: $operands:tt;)*) => {
        instructions!(@flat $([$(#[$doc])*] $($name $operands)+;)*);
    };
    (@flat $([$(#[$doc:meta])*] $first:ident $first_operands:tt $($name:ident $operands:tt)*;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(u8)]
        pub enum Opcode { $($(#[$doc])* $first, $($name,)*)* }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$first, $(Opcode::$name,)*)*];
        }

        const OPERANDS: &[&[OperandKind]] =
            &[$(instructions!(@kinds $first_operands), $(instructions!(@kinds $operands),)*)*];
    };
    (@kinds ($($role:ident: $kind:expr),*)) => { &[$($kind),*] };
}

const ARITHMETIC: OperandKind = Slot(SlotKind::BinaryOp);
const COMPARE: OperandKind = Slot(SlotKind::Compare);
const REACHED: OperandKind = Slot(SlotKind::Reached);
const CALL: OperandKind = Slot(SlotKind::Call);
const GLOBAL: OperandKind = Slot(SlotKind::Global);
const LOAD: OperandKind = Slot(SlotKind::LoadProperty);
const STORE: OperandKind = Slot(SlotKind::StoreProperty);
const LOAD_ELEMENT: OperandKind = Slot(SlotKind::LoadElement);
const STORE_ELEMENT: OperandKind = Slot(SlotKind::StoreElement);
const ARRAY_SITE: OperandKind = Slot(SlotKind::ArrayLiteral);

instructions! {
    /// A prefix: the next instruction's operands are four bytes each. The builder adds it.
    Wide: ();

    // Moves and constants.

    Move: (dst: Out, src: In);
    LoadUndefined | LoadNull | LoadTrue | LoadFalse | LoadHole: (dst: Out);
    LoadSmi: (dst: Out, value: Smi);
    /// Loads a number, string or BigInt.
    LoadConstant: (dst: Out, value: Constant);
    /// Sets a non-empty range to `undefined`.
    ClearRegisters: (first: OutRange, count: Count);
    /// Loads the running closure.
    LoadCallee: (dst: Out);
    /// Loads `new.target`. If a function has it, it is the first instruction.
    LoadNewTarget: (dst: Out);
    /// A sloppy function's view of its receiver: the global object for nullish ones, a wrapper for primitives.
    ConvertThis: (dst: Out, receiver: In, feedback: REACHED);

    // Operators.

    Add | Sub | Mul | Div | Mod | Exp | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned:
        (dst: Out, lhs: In, rhs: In, feedback: ARITHMETIC);
    AddSmi | SubSmi | MulSmi | DivSmi | ModSmi | BitAndSmi | BitOrSmi | BitXorSmi | ShiftLeftSmi | ShiftRightSmi
        | ShiftRightUnsignedSmi: (dst: Out, lhs: In, rhs: Smi, feedback: ARITHMETIC);
    /// `Increment` and `Decrement` convert their operand to a numeric value themselves.
    Increment | Decrement | Negate | BitNot | ToNumber | ToNumeric: (dst: Out, src: In, feedback: ARITHMETIC);
    Not | TypeOf | ToString | ToPropertyKey | ToObject: (dst: Out, src: In);
    Equal | NotEqual | StrictEqual | StrictNotEqual | Less | LessEqual | Greater | GreaterEqual:
        (dst: Out, lhs: In, rhs: In, feedback: COMPARE);
    InstanceOf: (dst: Out, value: In, constructor: In, feedback: Slot(SlotKind::InstanceOf));
    /// `key in object`. The key may be a private name.
    HasProperty: (dst: Out, object: In, key: In, feedback: LOAD_ELEMENT);

    // Control flow.

    Jump: (target: Target);
    /// The back edge of a loop, and its poll. The loop's test stays at its head.
    Loop: (target: Target);
    /// `JumpIfTrue` and `JumpIfFalse` test any value's truthiness. `x == null` is `JumpIfNullish`.
    JumpIfTrue | JumpIfFalse | JumpIfUndefined | JumpIfNotUndefined | JumpIfNull | JumpIfNotNull | JumpIfNullish
        | JumpIfNotNullish | JumpIfHole | JumpIfNotHole | JumpIfObject | JumpIfNotObject: (value: In, target: Target);
    /// Tests `typeof value` against a [`TypeName`](crate::TypeName).
    JumpIfTypeOf | JumpIfNotTypeOf: (value: In, name: Index, target: Target);
    JumpIfEqual | JumpIfNotEqual | JumpIfStrictEqual | JumpIfStrictNotEqual | JumpIfLess | JumpIfNotLess
        | JumpIfLessEqual | JumpIfNotLessEqual | JumpIfGreater | JumpIfNotGreater | JumpIfGreaterEqual
        | JumpIfNotGreaterEqual: (lhs: In, rhs: In, target: Target, feedback: COMPARE);
    JumpIfEqualSmi | JumpIfNotEqualSmi | JumpIfStrictEqualSmi | JumpIfStrictNotEqualSmi | JumpIfLessSmi
        | JumpIfNotLessSmi | JumpIfLessEqualSmi | JumpIfNotLessEqualSmi | JumpIfGreaterSmi | JumpIfNotGreaterSmi
        | JumpIfGreaterEqualSmi | JumpIfNotGreaterEqualSmi: (lhs: In, rhs: Smi, target: Target, feedback: COMPARE);
    /// Compares with a number or string from the pool.
    JumpIfStrictEqualConstant | JumpIfStrictNotEqualConstant: (lhs: In, rhs: Constant, target: Target, feedback: COMPARE);
    /// Jumps through a [`SwitchTable`](crate::SwitchTable) if `value` is a number in it, and else falls through.
    Switch: (value: In, table: Constant, feedback: COMPARE);
    /// Does nothing but tell the optimizer that a rare path has been taken.
    NoteReached: (feedback: REACHED);
    Return: (value: In);
    ReturnUndefined: ();
    Throw: (value: In);
    /// The first instruction of every handler: takes the pending exception.
    Catch: (dst: Out, feedback: REACHED);

    // Scopes. A function keeps each scope that it creates in a register, and reaches the rest through its closure.

    /// Loads the scope that the running closure captured. Scripts and indirect `eval` capture an empty one.
    LoadOuterScope: (dst: Out);
    /// Makes a scope from a [`ScopeLayout`](crate::ScopeLayout).
    CreateScope: (dst: Out, parent: In, layout: Constant);
    /// Copies a scope, for the next iteration of a `for (let ...)`.
    CloneScope: (dst: Out, scope: In, slots: Index);
    GetScoped: (dst: Out, scope: In, slot: Index);
    SetScoped: (scope: In, slot: Index, value: In);
    /// Reads a slot of the scope `depth` parents above the captured one.
    GetOuter: (dst: Out, depth: Index, slot: Index);
    SetOuter: (depth: Index, slot: Index, value: In);
    /// Throws a ReferenceError if `value` is the hole. The name `this` gets the message for derived constructors.
    CheckInitialized: (value: In, name: Constant);
    /// Reads a global variable, lexical or not. The `TypeOf` form gives `undefined` for an undeclared one.
    GetGlobal | GetGlobalForTypeOf: (dst: Out, name: Constant, feedback: GLOBAL);
    SetGlobal: (name: Constant, value: In, feedback: GLOBAL);

    // Properties. A `name` is never an array index. Failed stores and deletes throw if the function is strict.

    GetProperty: (dst: Out, object: In, name: Constant, feedback: LOAD);
    /// `GetProperty` for the name `length`.
    GetLength: (dst: Out, object: In, name: Constant, feedback: LOAD);
    /// `super.name`: `GetProperty` from `base`, with `receiver` as a getter's `this`.
    GetSuperProperty: (dst: Out, base: In, name: Constant, receiver: In, feedback: LOAD);
    /// The prototype of an object that is not a proxy, or null.
    LoadPrototype: (dst: Out, object: In);
    SetProperty: (object: In, name: Constant, value: In, feedback: STORE);
    /// Creates an own enumerable, writable, configurable property, as literals and class fields do.
    DefineProperty: (object: In, name: Constant, value: In, feedback: STORE);
    GetElement: (dst: Out, object: In, key: In, feedback: LOAD_ELEMENT);
    SetElement: (object: In, key: In, value: In, feedback: STORE_ELEMENT);
    /// `DefineProperty` for any key.
    DefineElement: (object: In, key: In, value: In, feedback: STORE_ELEMENT);
    /// These add an own private element, or throw if it is there already. A method, or accessor pair, is read-only.
    DefinePrivateField | DefinePrivateMethod: (object: In, name: In, value: In, feedback: STORE_ELEMENT);
    DeleteProperty: (dst: Out, object: In, key: In);
    /// Starts a `for-in` over any value. `ForInNext` gives the next key that is still there, or `undefined`.
    ForInPrepare: (dst: Out, object: In);
    ForInNext: (dst: Out, enumerator: In);
    /// Jumps unless `value` is an array whose iteration nobody can observe, so that indexing can stand for it.
    JumpIfNotPlainArray: (value: In, target: Target, feedback: LOAD);

    // Literals.

    /// Makes an object from [`Constant::Keys`](crate::Constant::Keys) and their values, from none to 32.
    /// `spare` is how many more properties the literal goes on to define.
    CreateObject: (dst: Out, keys: Constant, spare: Index, values: InRange, count: Count,
        feedback: Slot(SlotKind::ObjectLiteral));
    /// Makes an array of at most 32 values, none of them the hole.
    CreateArray: (dst: Out, values: InRange, count: Count, feedback: ARRAY_SITE);
    /// Makes an array that shares [`Constant::Elements`](crate::Constant::Elements) until it is written.
    CreateConstantArray: (dst: Out, elements: Constant, feedback: ARRAY_SITE);
    /// Adds a value, or the hole, to an array literal.
    AppendElement: (array: In, value: In);
    /// Adds an iterable's values to an array literal.
    AppendSpread: (array: In, iterable: In, feedback: LOAD);
    CreateRegExp: (dst: Out, regexp: Constant);
    CreateClosure: (dst: Out, scope: In, function: Constant);

    // Calls.

    /// Calls with an `undefined` receiver.
    Call0: (dst: Out, callee: In, feedback: CALL);
    Call1: (dst: Out, callee: In, a: In, feedback: CALL);
    Call2: (dst: Out, callee: In, a: In, b: In, feedback: CALL);
    Call3: (dst: Out, callee: In, a: In, b: In, c: In, feedback: CALL);
    Call: (dst: Out, callee: In, arguments: InRange, count: Count, feedback: CALL);
    CallMethod0: (dst: Out, callee: In, receiver: In, feedback: CALL);
    CallMethod1: (dst: Out, callee: In, receiver: In, a: In, feedback: CALL);
    CallMethod2: (dst: Out, callee: In, receiver: In, a: In, b: In, feedback: CALL);
    CallMethod3: (dst: Out, callee: In, receiver: In, a: In, b: In, c: In, feedback: CALL);
    CallMethod: (dst: Out, callee: In, receiver: In, arguments: InRange, count: Count, feedback: CALL);
    /// The caller makes the receiver, unless the callee is a derived or native constructor, and takes it as the
    /// result if the callee returns no object. A derived constructor checks its own result, and returns an object.
    Construct: (dst: Out, callee: In, new_target: In, arguments: InRange, count: Count, feedback: Slot(SlotKind::Construct));
    /// Calls with the elements of an array as the arguments.
    CallWithArray: (dst: Out, callee: In, receiver: In, arguments: In, feedback: CALL);
    ConstructWithArray: (dst: Out, callee: In, new_target: In, arguments: In, feedback: CALL);
    /// Gives an array, to be read at once, of at most 32 leading values and then an iterable's. A packed array may
    /// stand for its own.
    Spread: (dst: Out, iterable: In, leading: InRange, count: Count, feedback: LOAD);
    /// Calls a [`RuntimeFunction`](crate::RuntimeFunction).
    CallRuntime: (dst: Out, function: Index, arguments: InRange, count: Count);

    // Arguments. These read the frame, so they run before any parameter's register is assigned.
    //
    // A function that assigns no parameter, and uses `arguments` only to read `arguments.length` and `arguments[i]`
    // and in `f.apply(x, arguments)`, leaves the hole in its `arguments` register. While the hole is there, and the
    // guard below holds, each use takes its short form. Otherwise it creates the object and goes the ordinary way.

    /// Makes the arguments object of a strict function, or of a sloppy one with no parameters to map.
    CreateArguments: (dst: Out, feedback: REACHED);
    /// Makes an arguments object that aliases the scope slots in [`Constant::Slots`](crate::Constant::Slots).
    CreateMappedArguments: (dst: Out, scope: In, slots: Constant, feedback: REACHED);
    /// Makes an array of the arguments from `start` on.
    CreateRest: (dst: Out, start: Index, feedback: ARRAY_SITE);
    LoadArgumentCount: (dst: Out);
    /// Jumps unless `key` is a small integer below the argument count, which `LoadArgument` needs.
    JumpIfNotArgumentIndex: (key: In, target: Target);
    LoadArgument: (dst: Out, key: In);
    /// Jumps unless `value` is `Function.prototype.apply`, which `CallForwarding` stands for.
    JumpIfNotApply: (value: In, target: Target);
    /// Calls with this frame's arguments.
    CallForwarding: (dst: Out, callee: In, receiver: In, feedback: CALL);

    // Generators and async functions.

    /// Stores `state` and a range, which may be empty, in a generator, and marks it suspended. A `Return` follows.
    ///
    /// To resume, the runtime calls the generator's closure with the generator as `new.target`, any receiver, and three
    /// arguments: `state`, a [`ResumeMode`](crate::ResumeMode) and a value. A call that ends without having suspended
    /// has finished the generator, with what it returned or threw. Otherwise it returned:
    ///
    /// - from a generator, the result object, to be passed on as it is;
    /// - from an async generator, the value yielded, unless it called `Await`;
    /// - from the first call of either, the generator. That state is only ever resumed with `Next`.
    ///
    /// An async function returns its promise from every call, and never throws.
    SaveRegisters: (generator: In, state: Smi, values: InRange, count: Count);
    /// Loads the range that the last `SaveRegisters` stored.
    RestoreRegisters: (generator: In, values: OutRange, count: Count);
}

impl Opcode {
    /// The most operands that any instruction has.
    pub const MAX_OPERANDS: usize = 7;

    #[inline]
    pub const fn operands(self) -> &'static [OperandKind] {
        OPERANDS[self as usize]
    }

    /// The distance from the opcode to operand `index`.
    pub fn operand_offset(self, index: usize, scale: Scale) -> usize {
        Format::of(self, scale).offset_of(index)
    }

    /// The length of the opcode and its operands, without a prefix.
    #[inline]
    pub fn length(self, scale: Scale) -> usize {
        Format::of(self, scale).length.into()
    }

    /// The position of the `nth` operand of a kind.
    #[inline]
    pub fn position_of(self, kind: OperandKind, nth: usize) -> Option<usize> {
        self.operands().iter().enumerate().filter(|(_, each)| **each == kind).nth(nth).map(|(index, _)| index)
    }

    /// The kind of the instruction's feedback, which is always its last operand.
    #[inline]
    pub const fn slot_kind(self) -> Option<SlotKind> {
        match self.operands().last() {
            Some(Slot(kind)) => Some(*kind),
            _ => None,
        }
    }

    pub const fn is_construct(self) -> bool {
        matches!(self, Opcode::Construct | Opcode::ConstructWithArray)
    }

    /// Whether control can go on to the next instruction.
    #[inline]
    pub const fn falls_through(self) -> bool {
        !matches!(self, Opcode::Jump | Opcode::Loop | Opcode::Return | Opcode::ReturnUndefined | Opcode::Throw)
    }
}
