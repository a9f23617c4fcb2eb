//! What each node asks of the register allocator. A node is one instruction; only constants add more.
//!
//! The allocator cannot rematerialize, so a constant is an immediate where it can be, and is otherwise loaded afresh
//! just before each use. An instruction's operands are its inputs that are not immediates, its result, its
//! temporaries, and the values of its frame state that are not constants.

use camshaft_abi::deopt::Representation;
use camshaft_masm::Alu;
use camshaft_masm::regs::{FLOAT_RETURN, RETURN};
use regalloc2::{Block, Inst, InstRange, Operand, OperandConstraint, OperandKind, OperandPos, PRegSet, RegClass, VReg};

use super::allocation::{self, float_register, general_register};
use crate::ir::{Barrier, BlockId, Condition, Graph, Node, NodeId, Op};

pub struct Instruction {
    pub node: NodeId,
    pub operands: std::ops::Range<u32>,
    /// A bit for each input that is an immediate, and so has no operand.
    pub immediates: u8,
    pub clobbers: Clobbers,
    pub is_branch: bool,
    pub is_exit: bool,
}

#[derive(Clone, Copy)]
pub enum Clobbers {
    None,
    /// What the C convention lets a callee change, if its result is of this class.
    CallerSaved(RegClass),
    All,
}

pub struct LoweredBlock {
    pub id: BlockId,
    pub instructions: InstRange,
    pub predecessors: Vec<Block>,
    pub successors: Vec<Block>,
    pub parameters: Vec<VReg>,
    pub arguments: Vec<VReg>,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Lowered {
    /// In the graph's order.
    pub blocks: Vec<LoweredBlock>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand>,
    pub register_count: usize,
    /// The bytes that calls need for their arguments.
    pub outgoing_size: u32,
}

/// The most virtual registers that an operand can name.
const MAX_REGISTERS: usize = VReg::MAX - 64;

fn class_of(representation: Representation) -> RegClass {
    if representation == Representation::Float64 { RegClass::Float } else { RegClass::Int }
}

impl Op {
    fn takes_immediate(self, index: usize, bits: u64) -> bool {
        use Op::*;
        match self {
            // An index becomes part of a displacement.
            LoadElement | StoreElement(_) | LoadTyped(_) | StoreTyped(_) if index == 1 => bits < 1 << 27,
            Int(_) | Checked(..) | Shift(_) | Divide | Remainder => index == 1,
            Test(condition, _) | Guard(condition, ..) | Branch(condition) => {
                index == 1 && matches!(condition, Condition::Int(_) | Condition::Same)
            }
            Store(_, Barrier::Elided) => index == 1,
            StoreElement(barrier) => index == 2 && barrier == Barrier::Elided,
            StoreTyped(kind) => index == 2 && !kind.is_float(),
            Pass(_) | PassNewTarget | Call(_) | Leaf(_) | Return => true,
            _ => false,
        }
    }

    /// Whether its code has read all its inputs by the time that it writes its result.
    fn writes_result_last(self) -> bool {
        use Op::*;
        match self {
            Checked(_, minus_zero) => minus_zero == crate::ir::MinusZero::Ignored,
            Test(condition, _) => condition != Condition::Inherits,
            Divide | Remainder | Round | Least | Greatest | ReserveElements | ReserveOutOfLine(_)
            | StringOfCodeUnit => false,
            _ => true,
        }
    }

    /// Whether the machine may want its result in the register of its first input.
    fn prefers_first_register(self) -> bool {
        matches!(
            self,
            Op::Float(_)
                | Op::Shift(_)
                | Op::Int(Alu::And | Alu::Or | Alu::Xor | Alu::Sub)
                | Op::Flatten
                | Op::HoleToUndefined
        )
    }

    pub(super) fn temporaries(self) -> &'static [RegClass] {
        match self {
            Op::Test(Condition::Inherits, _) | Op::Switch(_) => &[RegClass::Int],
            Op::Divide | Op::Remainder => &[RegClass::Int, RegClass::Int],
            Op::ToInt32(crate::ir::Accept::Number) | Op::Round => &[RegClass::Float],
            Op::Test(Condition::StrictlyEqual, _)
            | Op::Guard(Condition::StrictlyEqual, ..)
            | Op::Branch(Condition::StrictlyEqual) => &[RegClass::Float],
            _ => &[],
        }
    }
}

struct Lowering<'a> {
    graph: &'a Graph,
    lowered: Lowered,
    registers: Vec<Option<VReg>>,
}

pub fn lower(graph: &Graph) -> Option<Lowered> {
    let mut positions = vec![Block::invalid(); graph.blocks.len()];
    graph.order.iter().enumerate().for_each(|(position, block)| positions[block.index()] = Block::new(position));
    let mut lowering = Lowering { graph, lowered: Lowered::default(), registers: vec![None; graph.nodes.len()] };
    for &id in &graph.order {
        let (block, first) = (&graph[id], Inst::new(lowering.lowered.instructions.len()));
        let (&last, body) = block.nodes.split_last()?;
        body.iter().for_each(|&node| lowering.lower(node));
        let mut arguments = Vec::new();
        if let (&[successor], Op::Jump) = (&block.successors[..], graph[last].op) {
            let edge = graph[successor].predecessors.iter().position(|&predecessor| predecessor == id)?;
            arguments.extend(graph[successor].phis.iter().map(|&phi| lowering.in_register(graph[phi].inputs[edge])));
        }
        lowering.lower(last);
        let list = |blocks: &[BlockId]| blocks.iter().map(|block| positions[block.index()]).collect();
        let parameters = block.phis.iter().map(|&phi| lowering.register_of(phi)).collect();
        let instructions = InstRange::new(first, Inst::new(lowering.lowered.instructions.len()));
        let (predecessors, successors) = (list(&block.predecessors), list(&block.successors));
        lowering.lowered.blocks.push(LoweredBlock {
            id,
            instructions,
            predecessors,
            successors,
            parameters,
            arguments,
            is_cold: block.is_cold,
        });
    }
    (lowering.lowered.register_count < MAX_REGISTERS).then_some(lowering.lowered)
}

impl Lowering<'_> {
    fn fresh(&mut self, class: RegClass) -> VReg {
        self.lowered.register_count += 1;
        VReg::new((self.lowered.register_count - 1).min(MAX_REGISTERS), class)
    }

    fn register_of(&mut self, id: NodeId) -> VReg {
        let id = self.graph.unguarded(id);
        let register =
            self.registers[id.index()].unwrap_or_else(|| self.fresh(class_of(self.graph[id].representation)));
        *self.registers[id.index()].insert(register)
    }

    fn in_register(&mut self, id: NodeId) -> VReg {
        if self.graph.bits(id).is_none() {
            return self.register_of(id);
        }
        let register = self.fresh(class_of(self.graph[id].representation));
        self.push(self.graph.unguarded(id), &[Operand::reg_def(register)], 0, Clobbers::None);
        register
    }

    fn push(&mut self, node: NodeId, operands: &[Operand], immediates: u8, clobbers: Clobbers) {
        let (start, op) = (self.lowered.operands.len() as u32, self.graph[node].op);
        self.lowered.operands.extend(operands);
        let is_branch = matches!(op, Op::Jump | Op::Branch(_) | Op::Switch(_));
        let operands = start..start + operands.len() as u32;
        self.lowered.instructions.push(Instruction {
            node,
            operands,
            immediates,
            clobbers,
            is_branch,
            is_exit: op.ends_block() && !is_branch,
        });
    }

    fn lower(&mut self, id: NodeId) {
        let graph = self.graph;
        let Node { op, ref inputs, state, representation, .. } = graph[id];
        let clobbers = match op {
            Op::Refine(..) => return,
            Op::Call(_) => Clobbers::All,
            Op::Math(_) | Op::Leaf(_) => Clobbers::CallerSaved(class_of(representation)),
            _ => Clobbers::None,
        };
        if let Op::Pass(offset) | Op::PassedAddress(offset) = op {
            self.lowered.outgoing_size = self.lowered.outgoing_size.max((offset + 8) as u32);
        }

        let (mut operands, mut immediates) = (smallvec::SmallVec::<[Operand; 16]>::new(), 0);
        for (index, &input) in inputs.iter().enumerate() {
            if graph.bits(input).is_some_and(|bits| op.takes_immediate(index, bits)) {
                immediates |= 1 << index;
            } else {
                // A call moves its own arguments, from wherever they are.
                let register = self.in_register(input);
                operands.push(if matches!(op, Op::Call(_) | Op::Leaf(_) | Op::Return) {
                    Operand::any_use(register)
                } else {
                    Operand::reg_use(register)
                });
            }
        }
        if op.has_result() {
            let result = self.register_of(id);
            operands.push(match clobbers {
                Clobbers::All | Clobbers::CallerSaved(RegClass::Int) => {
                    Operand::reg_fixed_def(result, general_register(RETURN))
                }
                Clobbers::CallerSaved(_) => Operand::reg_fixed_def(result, float_register(FLOAT_RETURN)),
                Clobbers::None if op.prefers_first_register() => Operand::reg_reuse_def(result, 0),
                Clobbers::None if op.writes_result_last() => Operand::reg_def(result),
                Clobbers::None => Operand::reg_def_at_start(result),
            });
            debug_assert_eq!(result.class(), class_of(representation));
        }
        operands.extend(op.temporaries().iter().map(|&class| Operand::reg_temp(self.fresh(class))));
        if let Some(state) = state {
            graph.for_each_value(state, &mut |_, value| {
                if !graph.is_placeless(value) {
                    operands.push(Operand::new(
                        self.register_of(value),
                        OperandConstraint::Any,
                        OperandKind::Use,
                        OperandPos::Late,
                    ));
                }
            });
        }
        self.push(id, &operands, immediates, clobbers);
    }
}

impl Clobbers {
    /// A result's register is not among them, since the instruction defines it.
    pub(super) fn registers(self) -> PRegSet {
        match self {
            Clobbers::None => PRegSet::empty(),
            Clobbers::CallerSaved(RegClass::Int) => allocation::CALLER_SAVED_BUT_RESULT,
            Clobbers::CallerSaved(_) => allocation::CALLER_SAVED_BUT_FLOAT_RESULT,
            Clobbers::All => allocation::ALL_BUT_RESULT,
        }
    }
}
