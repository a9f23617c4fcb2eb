//! What the front end hands to the runtime: function literals, and the bytecode and constants of compiled ones.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{ConstantIndex, Instruction, Instructions, Opcode, PositionTable, Register, ScopeLayout, Text};

/// What the front end keeps in order to compile something later. The runtime only hands it back.
pub type FrontEndData = Arc<dyn Any + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FunctionKind {
    /// A script or `eval` code. It is called with its `this` value and no arguments, and returns its completion value.
    Script,
    Normal,
    Arrow,
    /// A method, an accessor, or the initializer of a class's fields.
    Method,
    BaseConstructor,
    DerivedConstructor,
}

/// A function in the source, compiled or not.
#[derive(Debug)]
pub struct FunctionLiteral {
    pub kind: FunctionKind,
    pub is_strict: bool,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether `arguments.callee` is the function: it is sloppy, and its parameters are plain names.
    pub exposes_callee: bool,
    /// The initial value of the `name` property.
    pub name: Text,
    /// The initial value of the `length` property.
    pub length: u32,
    /// How many parameters it declares, apart from a rest parameter.
    pub parameter_count: u32,
    /// The bytes of the source that `toString` gives.
    pub span: Range<u32>,
    /// Filled at once for an eager function, and on the first call for a lazy one.
    pub bytecode: OnceLock<Arc<Bytecode>>,
    pub lazy: Option<FrontEndData>,
}

impl FunctionLiteral {
    pub fn is_class_constructor(&self) -> bool {
        matches!(self.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)
    }

    pub fn is_constructor(&self) -> bool {
        self.is_class_constructor() || (self.kind == FunctionKind::Normal && !self.is_async && !self.is_generator)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GlobalKind {
    Var,
    Function,
    /// The variable that Annex B adds for a function in a block, unless a lexical declaration is in its way.
    BlockFunction,
    Let,
    Const,
}

#[derive(Clone, Debug)]
pub struct GlobalDeclaration {
    pub name: Text,
    pub kind: GlobalKind,
}

/// The targets of a `Switch` for the integers from `first` on.
#[derive(Clone, Debug)]
pub struct SwitchTable {
    pub first: i32,
    pub targets: Vec<u32>,
}

#[derive(Clone, Debug)]
pub enum Constant {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Text),
    IteratorSymbol,
    /// The private names under which `SetHomeObject` and `SetFieldInitializer` store.
    HomeObjectName,
    FieldInitializerName,
    /// The digits of a literal, with any radix prefix, without separators or the `n`.
    BigInt(Box<str>),
    RegExp {
        pattern: Text,
        flags: Text,
    },
    Function(Arc<FunctionLiteral>),
    Scope(Arc<ScopeLayout>),
    /// The distinct names, none an array index, that an object literal starts with.
    Keys(Vec<Text>),
    /// The primitive values of an array literal.
    Elements(Vec<Constant>),
    /// For each parameter, the scope slot that it lives in, unless a later one of the same name hides it.
    Slots(Vec<Option<u32>>),
    Switch(SwitchTable),
    /// The cooked and raw strings of a tagged template.
    Template(Vec<(Option<Text>, Text)>),
    Declarations(Vec<GlobalDeclaration>),
    /// What a direct `eval` can see from its call.
    EvalSite(FrontEndData),
}

/// Sends exceptions thrown by the instructions in `covers` to `target`.
#[derive(Clone, Debug)]
pub struct Handler {
    pub covers: Range<u32>,
    pub target: u32,
}

/// One compiled function.
#[derive(Debug)]
pub struct Bytecode {
    pub code: Box<[u8]>,
    /// The parameters that have registers, not counting the receiver.
    pub parameter_count: u32,
    pub local_count: u32,
    pub feedback_words: u32,
    pub constants: Box<[Constant]>,
    /// Inner handlers come before those that enclose them.
    pub handlers: Box<[Handler]>,
    pub positions: PositionTable,
    /// The parts of a sloppy function's source that are strict: its classes, whose heritage and keys it evaluates.
    pub strict_spans: Box<[Range<u32>]>,
    /// For listings, and so usually left empty. A parameter that is a pattern has none.
    pub parameter_names: Box<[Option<Text>]>,
    /// The offsets of the `Wide` prefixes.
    pub(crate) wide: Box<[u32]>,
}

impl Bytecode {
    pub fn instructions(&self) -> Instructions<'_> {
        self.instructions_from(0)
    }

    pub fn instructions_from(&self, offset: u32) -> Instructions<'_> {
        Instructions { code: &self.code, offset }
    }

    /// The instruction that starts at `offset`, or whose opcode is there.
    pub fn instruction_at(&self, offset: u32) -> Instruction {
        Instruction::decode_at_opcode(&self.code, &self.wide, offset)
    }

    pub fn constant(&self, index: ConstantIndex) -> &Constant {
        &self.constants[index.0 as usize]
    }

    /// The table of a `Switch` instruction.
    pub fn switch_table(&self, instruction: &Instruction) -> Option<&SwitchTable> {
        match (instruction.opcode == Opcode::Switch).then(|| self.constant(instruction.constant())) {
            Some(Constant::Switch(table)) => Some(table),
            _ => None,
        }
    }

    /// Where an exception thrown at `offset` is caught.
    pub fn handler_for(&self, offset: u32) -> Option<u32> {
        self.handlers.iter().find(|handler| handler.covers.contains(&offset)).map(|handler| handler.target)
    }

    /// The number of registers, with the receiver and the parameters.
    pub fn register_count(&self) -> usize {
        (1 + self.parameter_count + self.local_count) as usize
    }

    pub fn dense_index(&self, register: Register) -> usize {
        register.dense_index(self.parameter_count)
    }

    pub fn register_at(&self, dense_index: usize) -> Register {
        Register::from_dense_index(dense_index, self.parameter_count)
    }
}

/// How a suspended function is to go on; see [`Opcode::SaveRegisters`]. It is passed as a small integer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ResumeMode {
    Next,
    Throw,
    Return,
}
