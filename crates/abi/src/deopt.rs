//! What optimized code leaves behind so that the runtime can rebuild interpreter frames from its own.

use std::ops::Range;

macro_rules! reasons {
    ($($name:ident => $words:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Reason { $($name,)* }

        impl Reason {
            pub const fn as_str(self) -> &'static str {
                match self { $(Reason::$name => $words,)* }
            }
        }
    };
}

reasons! {
    InsufficientFeedback => "insufficient type feedback",
    NotASmi => "not a Smi",
    NotANumber => "not a Number",
    NotAString => "not a String",
    NotAnObject => "not a JavaScript object",
    NotACell => "not a heap object",
    NotCallable => "not callable",
    Overflow => "overflow",
    MinusZero => "minus zero",
    LostPrecision => "lost precision or NaN",
    DivisionByZero => "division by zero",
    WrongShape => "wrong map",
    WrongValue => "wrong value",
    WrongCallTarget => "wrong call target",
    OutOfBounds => "out of bounds",
    Hole => "hole",
    CopyOnWrite => "copy-on-write elements",
    CouldNotGrow => "could not grow elements",
    Proxy => "proxy",
    Interrupt => "interrupt",
    Stress => "deopt every n times",
}

/// How a value is held.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Representation {
    Tagged,
    Int32,
    /// Zero or one.
    Boolean,
    Float64,
    /// An address or a number that is no JavaScript value. Frame states never hold one.
    Raw,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Location {
    Register(Representation, u8),
    /// An offset from the frame pointer.
    Stack(Representation, i32),
    /// An index into the constants.
    Constant(u32),
    /// An object that was never allocated: the one that is this far along among the site's.
    Virtual(u32),
}

/// What a value of a site is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Destination {
    /// A callee, receiver or argument of an inlined call.
    Passed,
    /// By dense index.
    Register(u16),
    /// The header of a virtual object of this size. Its fields follow, by their offsets, and the rest of it is zero.
    Header(u16),
    Field(u16),
    /// One of 32 bits.
    IntegerField(u16),
}

/// A frame's place in the tree of inlined calls.
#[derive(Clone, Copy, Debug)]
pub struct InlinedFunction {
    /// The address of the function's code.
    pub code: u64,
    /// The caller's index in the list of functions, and the offset of its call. The outermost function has none.
    pub caller: Option<(u32, u32)>,
    pub argument_count: u32,
    pub is_construct: bool,
}

/// A point in the bytecode, with what is needed to go on from there.
///
/// Its values are those of each frame from the outermost in. An inlined frame lists its callee, receiver and
/// arguments as they were passed, and then like the outermost frame its live registers. The virtual objects
/// come after the frames.
#[derive(Clone, Debug)]
pub struct Site {
    pub function: u32,
    pub offset: u32,
    pub values: Range<u32>,
}

/// A guard's way out. The interpreter starts again at the site's instruction.
#[derive(Clone, Debug)]
pub struct Exit {
    pub site: Site,
    pub reason: Reason,
    /// Whether the guard was moved out of a loop, so that the site is not the instruction that asked for it.
    pub is_hoisted: bool,
}

/// A call, during which the code may be invalidated or an exception thrown.
#[derive(Clone, Debug)]
pub struct Call {
    pub site: Site,
    /// Whether the call is the whole instruction, which its result then completes. Otherwise it only prepared for
    /// the instruction, and the interpreter starts that again.
    pub completes: bool,
}

#[derive(Default, Debug)]
pub struct Metadata {
    pub functions: Vec<InlinedFunction>,
    pub exits: Vec<Exit>,
    /// Indexed by a frame's position.
    pub calls: Vec<Call>,
    pub values: Vec<(Destination, Location)>,
    pub constants: Vec<u64>,
    /// From the frame pointer to the stack pointer.
    pub frame_size: u32,
}
