//! All that the optimizer knows: a copy of some functions' feedback, and facts about the cells that it mentions.
//!
//! Cells are named by their addresses. A fact that is absent is simply not known.

use std::sync::Arc;

use camshaft_abi::cache::Entry;
use camshaft_abi::cell::{CellType, ElementsKind, Intrinsic, ShapeId};
use camshaft_abi::feedback::Seen;
use camshaft_abi::value::FieldType;
use camshaft_bytecode::{Bytecode, FeedbackSlot, Opcode};
use hashbrown::HashMap;

/// Something that held when the snapshot was taken, and that the runtime can watch. Only the runtime knows what.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Assumption(pub u32);

/// A value that is right while an assumption holds, or for good.
#[derive(Clone, Copy)]
pub struct Assumed<T>(pub T, pub Option<Assumption>);

#[derive(Default)]
pub struct Snapshot {
    /// The code of the function to compile.
    pub root: u64,
    /// The only closure that the compiled code will run as, if there is only one.
    pub closure: Option<Assumed<u64>>,
    /// The loop to enter at, in place of the function's start.
    pub loop_head: Option<u32>,
    /// What the registers have held on entry, by dense index.
    pub entry_profile: Vec<Seen>,
    /// What the compiled code's frames name as their owner.
    pub owner: u64,
    /// The root, and the candidates for inlining, by their code.
    pub functions: HashMap<u64, Function>,
    pub shapes: HashMap<ShapeId, Shape>,
    pub cells: HashMap<u64, Cell>,
    /// The fields and scope slots that are not expected to change, by their holder and their [`Place`].
    pub constants: HashMap<(u64, Place), Assumed<u64>>,
    /// What megamorphic sites would do with the objects that inlined constructors are building, by the instruction, the
    /// shape and the key.
    pub megamorphic: HashMap<(Opcode, ShapeId, u64), (Case, Vec<Assumption>)>,
    /// What a sloppy function gets for a nullish receiver.
    pub global: u64,
    pub empty_string: u64,
    pub empty_store: u64,
    /// What the built-in iterators give, as if it came from a literal.
    pub iterator_result: Option<Feedback>,
    /// The same for the array that `Spread` makes.
    pub argument_list: Option<Feedback>,
    /// Whether guards count down to a forced failure.
    pub is_stressed: bool,
    pub wants_graph_listing: bool,
    pub wants_code_listing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Inline(u32),
    OutOfLine(u32),
    ScopeSlot(u32),
    Prototype,
}

pub struct Function {
    pub bytecode: Arc<Bytecode>,
    /// The pool, as values.
    pub constants: Vec<u64>,
    /// It has made an arguments object, or has to make its rest array by the slow path, which needs a frame of its own.
    pub reads_own_frame: bool,
    /// The address of the feedback vector, which slow paths go on updating.
    pub vector: u64,
    pub invocation_count: u32,
    /// A slot whose instruction has not run is absent.
    pub feedback: HashMap<FeedbackSlot, Feedback>,
    /// The instructions that must not speculate again, and the loop heads that guards must not be moved to.
    pub failed: Vec<u32>,
    pub failed_loops: Vec<u32>,
    /// The calls at which a built-in has been given an index past the end.
    pub overran: Vec<u32>,
    /// The stores to outer scopes that need never go through the runtime.
    pub unwatched_stores: Vec<u32>,
}

pub enum Feedback {
    Seen(Seen),
    Call {
        target: Target,
        count: u32,
        /// What the site calls in place of its one callee.
        stand_in: Option<u64>,
    },
    Global {
        cell: u64,
        stays: Assumption,
    },
    /// `cases` is empty for a megamorphic site.
    Cache {
        cases: Vec<Case>,
        flags: u8,
        holds: Assumption,
    },
    /// The same for a keyed site whose key has always been this name.
    NamedCache {
        name: u64,
        cases: Vec<Case>,
        holds: Assumption,
    },
    /// The constructor and its prototype, unless there were several.
    InstanceOf(Option<(u64, u64, Assumption)>),
    ObjectLiteral {
        header: u64,
        size: u32,
        fields: Vec<Field>,
    },
    ArrayLiteral {
        header: u64,
        site: u32,
        elements: u64,
        length: u32,
        holds: Option<Assumption>,
    },
}

#[derive(Clone, Copy)]
pub enum Target {
    Callee(u64),
    /// Closures of this code.
    Code(u64),
    Any,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub entry: Entry,
    /// What the entry loads or stores, if that is a field.
    pub field: Option<Field>,
}

#[derive(Clone, Copy)]
pub struct Field {
    /// Fields can be the same only if their keys are.
    pub key: u64,
    pub holds: Assumed<FieldType>,
    /// It is never overwritten.
    pub is_constant: Option<Assumption>,
}

pub struct Shape {
    pub cell_type: CellType,
    pub elements: ElementsKind,
    pub prototype: Option<u64>,
    /// No object leaves the shape.
    pub is_stable: Option<Assumption>,
    /// For a dense array, what makes its holes read as `undefined`.
    pub inherits_no_elements: Option<Vec<Assumption>>,
}

pub struct Cell {
    pub cell_type: CellType,
    pub shape: ShapeId,
    pub detail: Detail,
}

pub enum Detail {
    None,
    Closure {
        code: u64,
        scope: u64,
        is_base_constructor: bool,
        instances: Option<Instances>,
    },
    Native(Intrinsic),
    /// A bound function, with its receiver and then its arguments.
    Bound {
        target: u64,
        passed: Vec<u64>,
    },
    /// Its value, if that is not expected to change.
    PropertyCell(Option<Assumed<u64>>),
    Accessor {
        getter: Option<u64>,
        setter: Option<u64>,
    },
    Scope {
        parent: Option<u64>,
    },
    /// The size is zero while only the runtime may make instances.
    ScopeDescriptor {
        size: u32,
        initial: Vec<u64>,
    },
    /// The header is zero while only the runtime may make closures, and the count is known once it is compiled.
    Code {
        closure_header: u64,
        closure_size: u32,
        parameter_count: Option<u32>,
    },
    TypedArray {
        data: u64,
        length: u32,
        holds: Assumption,
    },
    String {
        length: u32,
    },
}

/// What `new` makes for a constructor that is its target.
#[derive(Clone, Copy)]
pub struct Instances {
    pub header: u64,
    pub size: u32,
    pub holds: Assumption,
}

/// When a call is worth inlining. The runtime uses the same limits to choose what to put in a snapshot.
pub mod inlining {
    use camshaft_bytecode::{Bytecode, Opcode};

    pub const MAX_DEPTH: u32 = 6;
    /// An inlined function that indexes its arguments chooses between them all.
    pub const MAX_ARGUMENTS: usize = 16;
    /// In bytes of bytecode: for one callee, and for all of them.
    const MAX_SIZE: usize = 700;
    pub const BUDGET: usize = 3000;
    /// A callee this small costs no more inline than its call would.
    const TINY: usize = 64;
    /// How often a call must run for each run of the function being compiled.
    const MIN_FREQUENCY: f32 = 0.12;

    /// A loop spreads the cost of its function's call over its iterations.
    const MAX_SIZE_WITH_LOOP: usize = 260;

    /// Whether a function can be inlined anywhere.
    pub fn is_candidate(callee: &Bytecode) -> bool {
        let forbids = |opcode| match opcode {
            Opcode::Loop => callee.code.len() > MAX_SIZE_WITH_LOOP,
            _ => opcode == Opcode::SaveRegisters,
        };
        callee.code.len() <= MAX_SIZE && !callee.instructions().any(|instruction| forbids(instruction.opcode))
    }

    /// Calls are met in the order of the code, so the last of the budget is kept for those in loops.
    pub fn is_worthwhile(candidate: &Bytecode, frequency: f32, budget: usize) -> bool {
        let (size, kept) = (candidate.code.len(), if frequency > 2.0 { 0 } else { BUDGET / 3 });
        if size <= TINY {
            frequency >= MIN_FREQUENCY / 10.0
        } else {
            size + kept <= budget && frequency >= MIN_FREQUENCY
        }
    }
}
