//! Camshaft's three-address register bytecode, as plain data.
//!
//! One table (`table.rs`) declares every instruction. The encoder, the decoder, the listing, liveness and the
//! feedback layout are all derived from it. This crate knows neither the AST nor the heap.
//!
//! Every tier relies on these rules, which a generator must keep:
//!
//! - A register is written on every path before it is read. Frames are not cleared.
//! - An instruction reads all its inputs before it writes its output, and writes nothing if it throws.
//! - Only [`Opcode::Loop`] jumps backward. A loop has one `Loop`, at its end, and is entered only at its head.
//! - The hole (an uninitialized binding) reaches only moves, scope slots, and instructions that say they accept it.
//! - A handler lies after the code that it covers.

mod builder;
mod family;
mod format;
mod function;
mod instruction;
mod listing;
mod liveness;
mod module;
mod operand;
mod positions;
mod runtime_function;
mod scope;
mod table;
mod text;

pub use builder::{Builder, Label, Operands};
pub use family::{BinaryOp, CompareOp, Family, TypeName, UnaryOp};
pub use function::{
    Bytecode, Constant, FrontEndData, FunctionKind, FunctionLiteral, GlobalDeclaration, GlobalKind, Handler,
    ResumeMode, SwitchTable,
};
pub use instruction::{Instruction, Instructions};
pub use listing::{Listing, Numbered};
pub use liveness::{Liveness, RegisterSet};
pub use module::{ExportedBinding, ImportedName, ModuleLiteral, ModuleRequest};
pub use operand::{ConstantIndex, FeedbackSlot, OperandKind, Register, RegisterRange, Scale, SlotKind};
pub use positions::PositionTable;
pub use runtime_function::RuntimeFunction;
pub use scope::{BindingKind, ScopeKind, ScopeLayout, ScopeSlot};
pub use table::Opcode;
pub use text::Text;
