//! The part of a runtime that generated code reaches off its pinned register.

use std::mem::offset_of;
use std::sync::atomic::AtomicUsize;

use camshaft_bytecode::{Opcode, Scale};

use crate::calls::{RuntimeCall, Stub};
use crate::layout::{GRANULE, MAX_INLINE_ALLOCATION};
use crate::value::{self, FieldType};

/// Where the `Resume` stub continues.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Resume {
    pub frame: usize,
    pub stack: usize,
    /// The address of an instruction, for the interpreter.
    pub bytecode: usize,
    pub target: usize,
    /// Frames to copy to the new top of the stack first, and their size in bytes.
    pub image: usize,
    pub image_size: usize,
}

#[repr(C)]
pub struct Context {
    /// Function entry and optimized loops poll this. An interrupt raises it above any stack pointer.
    pub stack_limit: AtomicUsize,
    pub true_stack_limit: usize,
    pub not_cell_mask: u64,
    /// The innermost frame of generated code, whenever Rust runs.
    pub top_frame: usize,
    /// Holds from a `new` until the callee's first instruction.
    pub new_target: u64,
    /// Indexed by `FieldType`.
    pub field_floors: [u64; 3],
    /// The prototype of each shape, by id.
    pub prototypes: usize,
    /// The 256 strings of one Latin-1 character, each null until it is first needed.
    pub character_strings: usize,
    /// Null until a site becomes megamorphic.
    pub megamorphic_loads: usize,
    pub megamorphic_stores: usize,
    /// Under `--deopt-every-n-times`, the guards still to pass before one fails.
    pub deopt_countdown: i64,
    pub resume: Resume,
    /// The general and then the float registers at an eager deoptimization.
    pub saved_registers: [[u64; 32]; 2],
    pub stubs: [usize; Stub::COUNT],
    pub runtime_calls: [usize; RuntimeCall::COUNT],
    pub slow_paths: [usize; Opcode::ALL.len()],
    /// The interpreter's handlers, narrow and wide.
    pub dispatch: [[usize; Opcode::ALL.len()]; 2],
}

impl Default for Context {
    fn default() -> Context {
        Context {
            stack_limit: AtomicUsize::new(0),
            true_stack_limit: 0,
            not_cell_mask: value::NOT_CELL_MASK,
            top_frame: 0,
            new_target: value::UNDEFINED,
            field_floors: [FieldType::Smi.floor(), FieldType::Number.floor(), FieldType::Any.floor()],
            prototypes: 0,
            character_strings: 0,
            megamorphic_loads: 0,
            megamorphic_stores: 0,
            deopt_countdown: 0,
            resume: Resume::default(),
            saved_registers: [[0; 32]; 2],
            stubs: [0; _],
            runtime_calls: [0; _],
            slow_paths: [0; _],
            dispatch: [[0; _]; 2],
        }
    }
}

/// A range of zeroed memory that is handed out from its start.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Bump {
    pub cursor: usize,
    pub end: usize,
}

/// The heap's share, which follows the [`Context`] in memory.
#[repr(C)]
pub struct HeapContext {
    /// The write barrier appends cells here, and the addresses of slots with their low bit set.
    pub barrier: Bump,
    /// One for each size, from one granule up. A bump is itself a granule long, so a size is also an offset.
    pub allocators: [Bump; (MAX_INLINE_ALLOCATION / GRANULE) as usize],
}

macro_rules! offsets {
    ($($name:ident = $($field:ident).+;)*) => { $(pub const $name: i32 = offset_of!(Context, $($field).+) as i32;)* };
}

offsets! {
    STACK_LIMIT = stack_limit;
    TRUE_STACK_LIMIT = true_stack_limit;
    RESUME_IMAGE = resume.image;
    RESUME_IMAGE_SIZE = resume.image_size;
    NOT_CELL_MASK = not_cell_mask;
    TOP_FRAME = top_frame;
    NEW_TARGET = new_target;
    FIELD_FLOORS = field_floors;
    PROTOTYPES = prototypes;
    CHARACTER_STRINGS = character_strings;
    MEGAMORPHIC_LOADS = megamorphic_loads;
    MEGAMORPHIC_STORES = megamorphic_stores;
    DEOPT_COUNTDOWN = deopt_countdown;
    RESUME_FRAME = resume.frame;
    RESUME_STACK = resume.stack;
    RESUME_BYTECODE = resume.bytecode;
    RESUME_TARGET = resume.target;
    SAVED_REGISTERS = saved_registers;
}

pub const SAVED_FLOAT_REGISTERS: i32 = SAVED_REGISTERS + 32 * 8;
pub const BUMP_CURSOR: i32 = offset_of!(Bump, cursor) as i32;
pub const BUMP_END: i32 = offset_of!(Bump, end) as i32;
pub const BARRIER: i32 = (size_of::<Context>() + offset_of!(HeapContext, barrier)) as i32;
/// Add a cell's size to get its allocator.
pub const ALLOCATORS: i32 = (size_of::<Context>() + offset_of!(HeapContext, allocators)) as i32 - GRANULE as i32;

pub const fn stub(stub: Stub) -> i32 {
    (offset_of!(Context, stubs) + 8 * stub as usize) as i32
}

pub const fn runtime_call(call: RuntimeCall) -> i32 {
    (offset_of!(Context, runtime_calls) + 8 * call as usize) as i32
}

pub const fn slow_path(opcode: Opcode) -> i32 {
    (offset_of!(Context, slow_paths) + 8 * opcode as usize) as i32
}

pub const fn dispatch_table(scale: Scale) -> i32 {
    (offset_of!(Context, dispatch) + 8 * Opcode::ALL.len() * scale as usize) as i32
}
