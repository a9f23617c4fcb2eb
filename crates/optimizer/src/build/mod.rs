//! Building the graph: one forward pass over the bytecode, which keeps the SSA value of every register.

mod arguments;
mod calls;
mod control;
mod elements;
mod exceptions;
mod instructions;
mod intrinsics;
mod iteration;
mod literals;
mod operators;
mod properties;
mod splitting;
mod states;
mod variables;

use std::rc::Rc;

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{CellType, ShapeId};
use camshaft_abi::deopt::{InlinedFunction, Reason, Representation};
use camshaft_abi::{frame, value};
use camshaft_bytecode::{Instruction, Register};
use hashbrown::HashMap;

use control::{Analysis, Edge, Join, OpenLoop};

use crate::ir::{
    Accept, Access, Barrier, BlockId, Condition, Graph, NodeId, Op, Region, Resume, ShapeSet, ShapeSetId, StateId, Type,
};
use crate::passes::fold;
use crate::snapshot::{Assumed, Assumption, Detail, Feedback, Function, Snapshot, inlining};

/// `None` once control cannot go on, as after an instruction that has never run.
type Step<T = ()> = Option<T>;

/// The function being compiled, or one that is being inlined.
struct Frame<'a> {
    function: &'a Function,
    analysis: Rc<Analysis>,
    /// Its index among the graph's functions.
    index: u32,
    depth: u32,
    /// How often it runs for each run of the outermost function.
    frequency: f32,
    /// By dense index. A dead register may be anything.
    registers: Vec<NodeId>,
    callee: NodeId,
    /// For an inlined function: the callee, receiver and arguments, `new.target`, and the caller's state.
    passed: Vec<NodeId>,
    new_target: Option<NodeId>,
    parent: Option<StateId>,
    instruction: Instruction,
    /// The state before the instruction, once something has needed it.
    state: Option<StateId>,
    /// The jumps to each offset that has not been reached yet.
    edges: HashMap<u32, Vec<Edge>>,
    loops: Vec<OpenLoop>,
    /// The header of the innermost loop that the callers are in.
    outer_loop: Option<BlockId>,
    /// The code and the callee of each caller.
    callers: Vec<(u64, NodeId)>,
    /// Whether the instruction is being built once for each of several paths.
    is_split: bool,
    returns: Join,
    /// The paths on which an exception leaves an inlined function, if some caller has a handler that is compiled.
    throws: Option<Join>,
}

struct Builder<'a> {
    graph: Graph,
    snapshot: &'a Snapshot,
    frame: Frame<'a>,
    /// Where nodes go, while the code at hand can be reached.
    block: Option<BlockId>,
    analyses: HashMap<u64, Rc<Analysis>>,
    inlining_budget: usize,
    /// The shapes that each value had when it was last a receiver, as a hint to a built-in that is then called on it.
    receiver_shapes: HashMap<NodeId, Vec<ShapeId>>,
    /// The shape that each object allocated here was last given, and where, while nothing else can reach it.
    fresh_shapes: HashMap<NodeId, (ShapeId, BlockId)>,
    /// What each array allocated here started with.
    first_elements: HashMap<NodeId, Vec<NodeId>>,
    /// The unchanging fields of the scopes and closures that are allocated here, by their offsets.
    links: HashMap<(NodeId, i32), NodeId>,
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, analysis: Rc<Analysis>, callee: NodeId) -> Frame<'a> {
        Frame {
            function,
            analysis,
            index: 0,
            depth: 0,
            frequency: 1.0,
            registers: vec![callee; function.bytecode.register_count()],
            callee,
            passed: Vec::new(),
            new_target: None,
            parent: None,
            instruction: function.bytecode.instruction_at(0),
            state: None,
            edges: HashMap::new(),
            loops: Vec::new(),
            outer_loop: None,
            callers: Vec::new(),
            is_split: false,
            returns: Join::default(),
            throws: None,
        }
    }
}

pub fn build(snapshot: &Snapshot) -> Graph {
    let mut graph = Graph::default();
    let (entry, function) = (graph.new_block(), &snapshot.functions[&snapshot.root]);
    graph.order.push(entry);
    graph.functions.push(InlinedFunction { code: snapshot.root, caller: None, argument_count: 0, is_construct: false });
    let analysis = Rc::new(Analysis::new(&function.bytecode));
    let mut builder = Builder {
        frame: Frame::new(function, analysis.clone(), graph.immediate(value::UNDEFINED)),
        graph,
        snapshot,
        block: Some(entry),
        analyses: HashMap::new(),
        inlining_budget: inlining::BUDGET,
        receiver_shapes: HashMap::new(),
        fresh_shapes: HashMap::new(),
        first_elements: HashMap::new(),
        links: HashMap::new(),
    };

    builder.frame.callee = match snapshot.closure {
        Some(closure) => builder.assumed_constant(closure),
        None => builder.typed(Op::FrameSlot(frame::CALLEE), &[], Type::CALLABLE),
    };
    let start = snapshot.loop_head.unwrap_or(0);
    for index in analysis.liveness.before(start).iter() {
        let ty = if snapshot.loop_head.is_some() { Type::ANY } else { Type::VALUE };
        let slot = builder.typed(Op::FrameSlot(8 * function.bytecode.register_at(index).word()), &[], ty);
        builder.frame.registers[index] = slot;
        builder
            .graph
            .profiles
            .extend(snapshot.entry_profile.get(index).and_then(|&seen| Some((slot, Type::of_profile(seen)?))));
    }
    if snapshot.loop_head.is_some_and(|head| !function.failed_loops.contains(&head)) {
        builder.unbox_entry_values(start);
    }
    builder.run_from(start);
    builder.graph
}

impl<'a> Builder<'a> {
    /// A running frame's integers are checked once on entry, rather than in the loop wherever they are used.
    fn unbox_entry_values(&mut self, head: u32) {
        let state = Some(self.state_at(head, Resume::BeforeLoop));
        for index in 0..self.frame.registers.len() {
            let value = self.frame.registers[index];
            if self.graph.profiles.get(&value) == Some(&Type::SMI) {
                self.frame.registers[index] = self.append(Op::ToInt32(Accept::Smi), &[value], state, None);
            }
        }
    }

    fn current(&self) -> BlockId {
        self.block.expect("the code is reachable")
    }

    fn append(&mut self, op: Op, inputs: &[NodeId], state: Option<StateId>, ty: Option<Type>) -> NodeId {
        let mut node = self.graph.node(self.current(), op, inputs, state);
        node.ty = ty.unwrap_or(node.ty);
        if let Op::Call(_) | Op::Pass(_) | Op::Store(..) | Op::StoreElement(_) = op {
            // Once an object has been stored or passed, other code can reach it.
            let escaping = inputs.iter().skip(usize::from(matches!(op, Op::Store(..))));
            escaping.for_each(|&input| _ = self.fresh_shapes.remove(&self.graph.unguarded(input)));
        }
        fold(&mut self.graph, &mut node).unwrap_or_else(|| self.graph.append(node))
    }

    fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.append(op, inputs, None, None)
    }

    /// A node whose type is known better than its operation alone tells.
    fn typed(&mut self, op: Op, inputs: &[NodeId], ty: Type) -> NodeId {
        self.append(op, inputs, None, Some(ty))
    }

    /// A node that may leave, to start the instruction again.
    fn checked(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let state = self.state_before();
        self.append(op, inputs, Some(state), None)
    }

    fn guard(&mut self, condition: Condition, inputs: &[NodeId], reason: Reason) -> NodeId {
        self.guard_that(condition, true, inputs, reason)
    }

    fn guard_that(&mut self, condition: Condition, sense: bool, inputs: &[NodeId], reason: Reason) -> NodeId {
        if self.decide(condition, inputs) == Some(sense) {
            inputs[0]
        } else {
            self.checked(Op::Guard(condition, sense, reason), inputs)
        }
    }

    /// Checks that a value is one constant, and gives that.
    fn guard_is(&mut self, value: NodeId, bits: u64, reason: Reason) -> NodeId {
        let (value, constant) = (self.tagged(value), self.constant(bits));
        self.guard(Condition::Same, &[value, constant], reason);
        constant
    }

    /// A condition's answer, from the graph or from the snapshot.
    fn decide(&mut self, condition: Condition, inputs: &[NodeId]) -> Option<bool> {
        let cell = self.graph.value(inputs[0]).and_then(|bits| self.snapshot.cells.get(&bits));
        match (condition, cell) {
            (Condition::HasShape(set), Some(cell)) => {
                if cell.cell_type >= CellType::FIRST_OBJECT {
                    self.assume(self.snapshot.shapes.get(&cell.shape)?.is_stable?);
                }
                Some(self.graph[set].ids.contains(&cell.shape))
            }
            (Condition::IsApply, Some(cell)) => {
                Some(matches!(cell.detail, Detail::Native(camshaft_abi::cell::Intrinsic::FunctionApply)))
            }
            _ => crate::passes::decide(&self.graph, condition, inputs),
        }
    }

    fn assume(&mut self, assumption: Assumption) {
        self.graph.assumptions.push(assumption);
    }

    fn assumed<T>(&mut self, Assumed(value, assumption): Assumed<T>) -> T {
        self.graph.assumptions.extend(assumption);
        value
    }

    fn constant(&mut self, bits: u64) -> NodeId {
        let ty = self.snapshot.cells.get(&bits).map_or(Type::of_immediate(bits), |cell| Type::of_cell(cell.cell_type));
        self.graph.constant(bits, Representation::Tagged, ty)
    }

    fn assumed_constant(&mut self, constant: Assumed<u64>) -> NodeId {
        let bits = self.assumed(constant);
        self.constant(bits)
    }

    fn undefined(&mut self) -> NodeId {
        self.constant(value::UNDEFINED)
    }

    /// What the snapshot says of a constant.
    fn detail(&self, node: NodeId) -> Option<&'a Detail> {
        Some(&self.snapshot.cells.get(&self.graph.value(node)?)?.detail)
    }

    fn convert(&mut self, op: Op, value: NodeId) -> NodeId {
        let state = (op != Op::ToTagged).then(|| self.state_before());
        self.append(op, &[value], state, None)
    }

    fn tagged(&mut self, value: NodeId) -> NodeId {
        self.convert(Op::ToTagged, value)
    }

    fn smi(&mut self, value: NodeId) -> NodeId {
        self.convert(Op::ToInt32(Accept::Smi), value)
    }

    fn leaf(&mut self, call: RuntimeCall, arguments: &[NodeId], ty: Type) -> NodeId {
        let arguments: Vec<NodeId> = arguments.iter().map(|&value| self.tagged(value)).collect();
        self.typed(Op::Leaf(call), &arguments, ty)
    }

    fn load(&mut self, base: NodeId, offset: i32, region: Region, ty: Type) -> NodeId {
        self.typed(Op::Load(Access { offset, representation: Representation::Tagged, region }), &[base], ty)
    }

    fn load_int32(&mut self, base: NodeId, offset: i32, region: Region) -> NodeId {
        self.add(Op::Load(Access { offset, representation: Representation::Int32, region }), &[base])
    }

    /// `value` is tagged, or an integer for a field of 32 bits.
    fn store(&mut self, base: NodeId, offset: i32, region: Region, value: NodeId) {
        let access = Access { offset, representation: self.graph[value].representation, region };
        self.add(Op::Store(access, Barrier::Needed), &[base, value]);
    }

    fn shape_set(&mut self, shapes: impl IntoIterator<Item = ShapeId>) -> ShapeSetId {
        let mut set = ShapeSet { ids: shapes.into_iter().collect(), ty: Type::NONE, region: Region::IMMUTABLE };
        set.ids.sort_unstable();
        set.ids.dedup();
        for id in &set.ids {
            let shape = &self.snapshot.shapes[id];
            set.ty = set.ty | Type::of_cell(shape.cell_type);
            // Generated code moves no array to another shape, so only a set of nothing else can ignore its moves.
            set.region = match (shape.is_stable, shape.cell_type, set.region) {
                (None, CellType::Array, Region::IMMUTABLE) => Region::ARRAY_SHAPES,
                (None, cell_type, _) if cell_type >= CellType::FIRST_OBJECT && cell_type != CellType::Array => {
                    Region::OBJECT_SHAPES
                }
                (_, _, region) => region,
            };
            self.graph.assumptions.extend(shape.is_stable);
        }
        self.graph.shape_set(set)
    }

    fn register(&self, register: Register) -> NodeId {
        self.frame.registers[self.frame.function.bytecode.dense_index(register)]
    }

    fn set_register(&mut self, register: Register, value: NodeId) {
        self.frame.registers[self.frame.function.bytecode.dense_index(register)] = value;
    }

    fn input(&self, nth: usize) -> NodeId {
        self.register(self.frame.instruction.input(nth))
    }

    fn tagged_input(&mut self, nth: usize) -> NodeId {
        self.tagged(self.input(nth))
    }

    fn constant_operand(&mut self) -> NodeId {
        self.constant(self.frame.function.constants[self.frame.instruction.constant().0 as usize])
    }

    /// Whether speculation at this instruction has failed for a reason that its feedback does not show.
    fn has_failed(&self) -> bool {
        self.frame.function.failed.contains(&self.frame.instruction.offset)
    }

    /// The instruction's feedback, or the inner `None` if it must not be trusted. One that has never run is an exit.
    fn feedback(&mut self) -> Step<Option<&'a Feedback>> {
        let feedback = self.frame.instruction.slot().and_then(|slot| self.frame.function.feedback.get(&slot));
        match feedback {
            _ if self.has_failed() => Some(None),
            Some(feedback) => Some(Some(feedback)),
            None => self.deoptimize(Reason::InsufficientFeedback),
        }
    }
}
