//! Emitting a function: its frame, the layout of its blocks, the allocator's moves, and each instruction's operands.

use std::ops::{Deref, DerefMut};

use camshaft_abi::deopt::{Metadata, Representation};
use camshaft_abi::{context, frame};
use camshaft_handlers::{Assembler, context_field, frame_field};
use camshaft_masm::regs::{FP, RETURN, SP};
use camshaft_masm::{Alu, Assembled, Cond, Fpr, Gpr, Label, Mem, Src, W32, W64};
use regalloc2::{Allocation, Block, Edit, Inst, InstOrEdit, Output, RegClass};
use smallvec::SmallVec;

use super::commentary::Commentary;
use super::exits::Exits;
use super::lowering::Lowered;
use crate::Snapshot;
use crate::ir::{Graph, Node, NodeId, Op, Type};

/// Where an input or a result is.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    General(Gpr),
    Float(Fpr),
    /// An offset from the frame pointer.
    Stack(i32),
    Immediate(i64),
}

impl Place {
    pub fn gpr(self) -> Gpr {
        if let Place::General(register) = self {
            register
        } else {
            unreachable!("the operand is in a general register")
        }
    }

    pub fn fpr(self) -> Fpr {
        if let Place::Float(register) = self { register } else { unreachable!("the operand is in a float register") }
    }

    pub fn src(self) -> Src {
        match self {
            Place::Stack(offset) => frame_field(offset).into(),
            Place::Immediate(value) => value.into(),
            _ => self.gpr().into(),
        }
    }
}

type Deferred<'a> = Box<dyn FnOnce(&mut Assembler) + 'a>;

pub struct Emitter<'a> {
    asm: Assembler,
    pub graph: &'a Graph,
    pub snapshot: &'a Snapshot,
    pub exits: Exits,
    /// The first word of the frame that is free for spills, counted in locals.
    first_spill: u32,
    deferred: Vec<(NodeId, Deferred<'a>)>,
    /// The instruction at hand.
    id: NodeId,
    pub node: &'a Node,
    pub inputs: SmallVec<[Place; 6]>,
    pub result: Place,
    pub temporaries: SmallVec<[Place; 2]>,
    pub state_values: &'a [Allocation],
}

/// A loop whose header tests whether to leave has that header placed last, so that each iteration takes one jump.
fn lay_out(graph: &Graph, lowered: &Lowered) -> Vec<usize> {
    let mut keys: Vec<(bool, usize, bool)> =
        lowered.blocks.iter().enumerate().map(|(index, block)| (block.is_cold && index > 0, index, false)).collect();
    for (index, block) in lowered
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| graph[block.id].is_loop_header && block.successors.len() == 2)
    {
        let latch = block.predecessors[1].index();
        let leaves =
            |&side: &Block| matches!(lowered.blocks[side.index()].successors[..], [next] if next.index() > latch);
        if let Some(exit) = block.successors.iter().find(|side| leaves(side)).filter(|_| !lowered.blocks[latch].is_cold)
        {
            (keys[index].1, keys[index].2) = (latch, true);
            (keys[exit.index()].1, keys[exit.index()].2) = (latch, true);
        }
    }
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&index| keys[index]);
    order
}

pub fn emit(graph: &Graph, snapshot: &Snapshot, lowered: &Lowered, allocation: &Output) -> (Assembled, Metadata) {
    let bytecode = &snapshot.functions[&snapshot.root].bytecode;
    // Code that is entered at a loop reads the interpreter's registers, so it spills below them.
    let first_spill = if snapshot.loop_head.is_some() { bytecode.local_count } else { 0 };
    let frame_size = frame::size(first_spill + allocation.num_spillslots as u32 + lowered.outgoing_size / 8);
    let mut asm = Assembler::default();
    let commentary = snapshot.wants_code_listing.then(|| Commentary::new(graph, bytecode));
    commentary.as_ref().inspect(|_| asm.keep_comments());
    asm.comment(|| if snapshot.loop_head.is_some() { "take over the running frame" } else { "prologue" });
    let (exits, pad, poll) = (Exits::new(&mut asm, graph, frame_size), asm.label(), asm.label());
    if snapshot.loop_head.is_some() {
        asm.alu(Alu::Sub, W64, SP, FP, frame_size);
        asm.store_word(frame_field(frame::OWNER), snapshot.owner);
    } else {
        asm.check_argument_count(bytecode.parameter_count, pad);
        asm.alu(Alu::Sub, W64, RETURN, SP, frame_size);
        asm.branch(Cond::Below, W64, RETURN, context_field(context::STACK_LIMIT), poll);
        asm.build_frame(frame_size, snapshot.owner);
    }

    // A block that only jumps is skipped, unless it is the entry or could be a loop by itself.
    let forwards_to = |index: usize| {
        let (block, mut contents) =
            (&lowered.blocks[index], allocation.block_insts_and_edits(lowered, Block::new(index)));
        let only_jumps = contents.nth(1).is_none()
            && matches!(graph[lowered.instructions[block.instructions.last().index()].node].op, Op::Jump);
        (only_jumps && index > 0 && !graph[block.id].is_loop_header).then(|| block.successors[0].index())
    };
    let mut destinations: Vec<usize> = (0..lowered.blocks.len()).collect();
    for index in (0..lowered.blocks.len()).rev() {
        destinations[index] = forwards_to(index).map_or(index, |next| destinations[next]);
    }
    let labels: Vec<Label> = lowered.blocks.iter().map(|_| asm.label()).collect();
    let order: Vec<usize> = lay_out(graph, lowered).into_iter().filter(|&index| destinations[index] == index).collect();

    let (inputs, temporaries) = Default::default();
    let (node, result) = (&graph[NodeId(0)], Place::Immediate(0));
    let mut emitter = Emitter {
        asm,
        graph,
        snapshot,
        exits,
        first_spill,
        deferred: Vec::new(),
        id: NodeId(0),
        node,
        inputs,
        result,
        temporaries,
        state_values: &[],
    };
    for (position, &index) in order.iter().enumerate() {
        let successors: SmallVec<[Label; 2]> =
            lowered.blocks[index].successors.iter().map(|block| labels[destinations[block.index()]]).collect();
        emitter.bind(labels[index]);
        for item in allocation.block_insts_and_edits(lowered, Block::new(index)) {
            match item {
                InstOrEdit::Edit(&Edit::Move { from, to }) => {
                    emitter.comment(|| {
                        if to.is_stack() {
                            "spill"
                        } else if from.is_stack() {
                            "reload"
                        } else {
                            "move"
                        }
                    });
                    emitter.copy(emitter.place(to), emitter.place(from));
                }
                InstOrEdit::Inst(instruction) => {
                    let node = lowered.instructions[instruction.index()].node;
                    commentary.as_ref().inspect(|commentary| emitter.comment(|| commentary.on(node)));
                    emitter.take_up(lowered, allocation, instruction);
                    emitter.instruction(&successors, order.get(position + 1).map(|&next| labels[next]));
                }
            }
        }
    }

    let Emitter { mut asm, deferred, exits, .. } = emitter;
    for (node, emit) in deferred {
        commentary.as_ref().inspect(|commentary| asm.comment(|| format!("out of line: {}", commentary.on(node))));
        emit(&mut asm);
    }
    asm.entry_exits(pad, poll);
    let metadata = exits.finish(&mut asm);
    (asm.into_masm().finish(), metadata)
}

impl<'a> Emitter<'a> {
    pub fn place(&self, allocation: Allocation) -> Place {
        match (allocation.as_reg(), allocation.as_stack()) {
            (Some(register), _) if register.class() == RegClass::Int => {
                Place::General(Gpr::from_index(register.hw_enc() as u8))
            }
            (Some(register), _) => Place::Float(Fpr::from_index(register.hw_enc() as u8)),
            (_, slot) => Place::Stack(
                -frame::HEADER_SIZE - 8 * (1 + self.first_spill as i32 + slot.expect("it is somewhere").index() as i32),
            ),
        }
    }

    fn copy(&mut self, to: Place, from: Place) {
        match (to, from) {
            (Place::General(to), from) => self.mov(W64, to, from.src()),
            (Place::Float(to), Place::Stack(from)) => self.fload(to, frame_field(from)),
            (Place::Float(to), from) => self.fmov(to, from.fpr()),
            (Place::Stack(to), Place::Float(from)) => self.fstore(frame_field(to), from),
            (Place::Stack(to), from) => self.store_word(frame_field(to), from.gpr()),
            (Place::Immediate(_), _) => unreachable!("nothing moves to a constant"),
        }
    }

    fn immediate(&self, constant: NodeId) -> Place {
        let bits = self.graph.bits(constant).expect("an immediate is a constant");
        Place::Immediate(if self.graph[constant].representation == Representation::Int32 {
            (bits as i32).into()
        } else {
            bits as i64
        })
    }

    /// Makes an instruction the one at hand.
    fn take_up(&mut self, lowered: &Lowered, allocation: &'a Output, instruction: Inst) {
        let (lowered, mut operands) =
            (&lowered.instructions[instruction.index()], allocation.inst_allocs(instruction).iter());
        let node = &self.graph[lowered.node];
        let mut next = |emitter: &Self| emitter.place(*operands.next().expect("the operand was lowered"));
        let input =
            |(index, &input)| if lowered.immediates >> index & 1 != 0 { self.immediate(input) } else { next(self) };
        self.inputs = node.inputs.iter().enumerate().map(input).collect();
        if node.op.has_result() {
            self.result = next(self);
        }
        self.temporaries = node.op.temporaries().iter().map(|_| next(self)).collect();
        (self.id, self.node, self.state_values) = (lowered.node, node, operands.as_slice());
    }

    pub fn gpr(&self, index: usize) -> Gpr {
        self.inputs[index].gpr()
    }

    pub fn fpr(&self, index: usize) -> Fpr {
        self.inputs[index].fpr()
    }

    pub fn src(&self, index: usize) -> Src {
        self.inputs[index].src()
    }

    pub fn input_type(&self, index: usize) -> Type {
        self.graph[self.node.inputs[index]].ty
    }

    pub fn input_representation(&self, index: usize) -> Representation {
        self.graph[self.node.inputs[index]].representation
    }

    /// The label of code that is emitted after all the blocks. It must end with a jump.
    pub fn out_of_line(&mut self, emit: impl FnOnce(&mut Assembler) + 'a) -> Label {
        let label = self.label();
        let labelled = move |asm: &mut Assembler| {
            asm.bind(label);
            emit(asm);
        };
        self.deferred.push((self.id, Box::new(labelled)));
        label
    }

    fn instruction(&mut self, successors: &[Label], next: Option<Label>) {
        use Op::*;
        self.count_down_to_forced_exit();
        match self.node.op {
            Constant(bits) => match self.result {
                Place::Float(result) => self.fconst(result, f64::from_bits(bits)),
                result => self.mov(W64, result.gpr(), bits),
            },
            ToTagged | BoxDouble | ToInt32(_) | ToFloat64(_) | Truncate(_) | UnsignedToFloat64 => self.conversion(),
            Int(_) | Checked(..) | Shift(_) | Divide | Remainder | CountLeadingZeros | ClampToByte | Pick(_) => {
                self.integer_arithmetic()
            }
            Float(_) | FloatUnary(_) | Round | Least | Greatest | Math(_) => self.float_arithmetic(),
            Test(condition, sense) => self.test(condition, sense),
            Guard(condition, sense, reason) => {
                let exit = self.exit(reason);
                self.branch_on(condition, !sense, exit);
            }
            Poll => {
                let exit = self.exit(camshaft_abi::deopt::Reason::Interrupt);
                self.branch(Cond::Below, W64, FP, context_field(context::STACK_LIMIT), exit);
            }
            FrameSlot(_) | NewTarget | ArgumentCount | Argument | Pass(_) | PassedAddress(_) | Leaf(_)
            | PassNewTarget | Call(_) | Return => self.linkage(),
            Load(_) | Store(..) | SetShape(_) | LoadElement | StoreElement(_) | LoadTyped(_) | StoreTyped(_)
            | LoadPrototype | HoleToUndefined => self.access(),
            LoadBytes(kind, order) => self.load_bytes(kind, order),
            StoreBytes(kind, order) => self.store_bytes(kind, order),
            ReserveElements | ReserveOutOfLine(_) | Allocate { .. } | Flatten | CodeUnit | StringOfCodeUnit => {
                self.allocation()
            }
            Jump => self.jump_unless_next(successors[0], next),
            Branch(condition) => {
                let sense = next != Some(successors[0]);
                self.branch_on(condition, sense, successors[usize::from(!sense)]);
                self.jump_unless_next(successors[usize::from(sense)], next);
            }
            Switch(table) => {
                let ((first, cases), value, index) =
                    (&self.graph.switch_tables[table as usize], self.gpr(0), self.temporaries[0].gpr());
                self.alu(Alu::Sub, W32, index, value, *first);
                self.branch(Cond::AboveEq, W32, index, cases.len() as u32, successors[0]);
                self.jump_table(index, &cases.iter().map(|&case| successors[case as usize]).collect::<Vec<_>>());
            }
            Deoptimize(reason) => {
                let exit = self.exit(reason);
                self.jump(exit);
            }
            Unreachable => self.trap(),
            Virtual | Phi | Refine(..) => unreachable!("{:?} has no code", self.node.op),
        }
    }

    fn jump_unless_next(&mut self, target: Label, next: Option<Label>) {
        if next != Some(target) {
            self.jump(target);
        }
    }

    /// The element at an index that is an operand.
    pub fn element(&self, size: u8, offset: i32) -> Mem {
        match self.inputs[1] {
            Place::Immediate(index) => Mem::at(self.gpr(0), offset + index as i32 * i32::from(size)),
            index => Mem::indexed(self.gpr(0), index.gpr(), size, offset),
        }
    }
}

impl Deref for Emitter<'_> {
    type Target = Assembler;

    fn deref(&self) -> &Assembler {
        &self.asm
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Assembler {
        &mut self.asm
    }
}
