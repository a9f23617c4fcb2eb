//! The seam to `regalloc2`.

use std::cell::RefCell;

use camshaft_handlers::roles::{CONTEXT, SMI_TAG};
use camshaft_masm::regs::{FLOAT_RETURN, FLOAT_SCRATCH, FLOAT_TEMPS, PRESERVED, RETURN, SCRATCH, TEMPS};
use camshaft_masm::{Fpr, Gpr};
use regalloc2::{
    Block, Ctx, Function, Inst, InstRange, MachineEnv, Operand, Output, PReg, PRegSet, RegClass, RegallocOptions, VReg,
};

use super::lowering::Lowered;

pub const fn general_register(register: Gpr) -> PReg {
    PReg::new(register.index() as usize, RegClass::Int)
}

pub const fn float_register(register: Fpr) -> PReg {
    PReg::new(register.index() as usize, RegClass::Float)
}

/// Adds registers to a set, but for the pinned ones and `except`.
const fn with_general(mut set: PRegSet, registers: &[Gpr], except: Gpr) -> PRegSet {
    let [first, rest @ ..] = registers else { return set };
    if first.index() != except.index() && first.index() != CONTEXT.index() && first.index() != SMI_TAG.index() {
        set.add(general_register(*first));
    }
    with_general(set, rest, except)
}

const fn with_floats(mut set: PRegSet, registers: &[Fpr], except: Fpr) -> PRegSet {
    let [first, rest @ ..] = registers else { return set };
    if first.index() != except.index() {
        set.add(float_register(*first));
    }
    with_floats(set, rest, except)
}

const FLOATS: PRegSet = with_floats(PRegSet::empty(), &FLOAT_TEMPS, FLOAT_SCRATCH);
pub const ALL_BUT_RESULT: PRegSet = with_general(with_general(FLOATS, &TEMPS, RETURN), &PRESERVED, RETURN);
pub const CALLER_SAVED_BUT_RESULT: PRegSet = with_general(FLOATS, &TEMPS, RETURN);
pub const CALLER_SAVED_BUT_FLOAT_RESULT: PRegSet =
    with_general(with_floats(PRegSet::empty(), &FLOAT_TEMPS, FLOAT_RETURN), &TEMPS, SCRATCH);

pub fn allocate(lowered: &Lowered) -> Option<Output> {
    thread_local! {
        /// The allocator's tables, kept between functions for their capacity.
        static TABLES: RefCell<Ctx> = RefCell::default();
    }
    let general = with_general(with_general(PRegSet::empty(), &TEMPS, SCRATCH), &PRESERVED, SCRATCH);
    let machine = MachineEnv {
        preferred_regs_by_class: [general, FLOATS, PRegSet::empty()],
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
        scratch_by_class: [Some(general_register(SCRATCH)), Some(float_register(FLOAT_SCRATCH)), None],
        fixed_stack_slots: Vec::new(),
    };
    let options = RegallocOptions { validate_ssa: cfg!(debug_assertions), ..RegallocOptions::default() };
    TABLES.with_borrow_mut(|tables| {
        let result = regalloc2::run_with_ctx(lowered, &machine, &options, tables).map(|_| ());
        debug_assert!(result.is_ok(), "{result:?}");
        result.ok().map(|()| std::mem::take(&mut tables.output))
    })
}

impl Function for Lowered {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        self.blocks[block.index()].instructions
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].is_exit
    }

    fn is_branch(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].is_branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, instruction: Inst) -> &[Operand] {
        let range = &self.instructions[instruction.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    fn inst_clobbers(&self, instruction: Inst) -> PRegSet {
        self.instructions[instruction.index()].clobbers.registers()
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
