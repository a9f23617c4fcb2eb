//! Tier 1: the baseline JIT. It runs the interpreter's handlers once for each instruction of one function, with their
//! operands as constants and without dispatch.
//!
//! Its frames are the interpreter's, so moving between the two is a jump. The feedback at hand only chooses which
//! cases go inline: the code goes on reading and updating the vector, and is never invalid.

use camshaft_abi::calls::Stub;
use camshaft_abi::frame;
use camshaft_bytecode::{Bytecode, Instruction, Opcode};
pub use camshaft_handlers::StandIn;
use camshaft_handlers::{Assembler, EntryShape, Handler, Tier, emit_entry, frame_field, listing};
use camshaft_masm::{Alu, Cond, Gpr, Label, Size, Src, W32, W64};

/// A function as the runtime has linked it. All that it refers to must outlive the code.
pub struct Input<'a> {
    pub bytecode: &'a Bytecode,
    /// The pool, as values.
    pub constants: &'a [u64],
    pub feedback: &'a [u64],
    pub feedback_address: u64,
    /// In the order of their slots.
    pub stand_ins: &'a [StandIn],
    pub wants_listing: bool,
}

pub struct Output {
    /// It starts with the function's entry.
    pub code: Vec<u8>,
    /// The bytecode offset and the code offset of each loop head and handler, where a running frame can come in.
    pub side_entries: Vec<(u32, u32)>,
    pub listing: Option<String>,
}

struct Baseline<'a> {
    input: &'a Input<'a>,
    instruction: Instruction,
    /// By bytecode offset, made when they are first asked for or reached.
    labels: Vec<Option<Label>>,
    throw: Label,
}

impl Baseline<'_> {
    fn label_at(&mut self, asm: &mut Assembler, offset: u32) -> Label {
        *self.labels[offset as usize].get_or_insert_with(|| asm.label())
    }
}

impl Tier for Baseline<'_> {
    fn operand(&self, _: &mut Assembler, position: usize, _: Gpr) -> Src {
        self.instruction.operands[position].into()
    }

    fn load_constant(&self, asm: &mut Assembler, position: usize, dst: Gpr) {
        asm.mov(W64, dst, self.input.constants[self.instruction.operands[position] as usize]);
    }

    fn feedback(&self) -> Option<&[u64]> {
        self.instruction.slot().map(|slot| &self.input.feedback[slot.0 as usize..])
    }

    fn stand_in(&self) -> Option<StandIn> {
        let stand_ins = self.input.stand_ins;
        stand_ins
            .binary_search_by_key(&self.instruction.slot()?.0, |each| each.slot.0)
            .ok()
            .map(|index| stand_ins[index])
    }

    fn save_position(&self, asm: &mut Assembler) {
        let address = self.input.bytecode.code.as_ptr().addr() + self.instruction.opcode_offset() as usize;
        asm.store(Size::U32, frame_field(frame::POSITION), address as i32);
    }

    fn restore_position(&self, _: &mut Assembler) {}

    fn next(&mut self, asm: &mut Assembler) {
        let next = self.label_at(asm, self.instruction.next_offset());
        asm.jump(next);
    }

    fn target(&mut self, asm: &mut Assembler) -> Label {
        self.label_at(asm, self.instruction.target().expect("the instruction jumps"))
    }

    fn jump(&mut self, asm: &mut Assembler) {
        let target = self.target(asm);
        asm.jump(target);
    }

    fn switch(&mut self, asm: &mut Assembler, value: Gpr, _: Gpr) {
        let table = self.input.bytecode.switch_table(&self.instruction).expect("the instruction is a switch");
        let targets: Vec<Label> = table.targets.iter().map(|&target| self.label_at(asm, target)).collect();
        let next = self.label_at(asm, self.instruction.next_offset());
        asm.alu(Alu::Sub, W32, value, value, table.first);
        asm.branch(Cond::AboveEq, W32, value, targets.len() as u32, next);
        asm.jump_table(value, &targets);
    }

    fn throw(&self) -> Label {
        self.throw
    }
}

pub fn compile(input: &Input) -> Output {
    let bytecode = input.bytecode;
    let mut asm = Assembler::default();
    let shown: Option<Vec<_>> = input.wants_listing.then(|| bytecode.numbered_instructions().collect());
    shown.as_ref().inspect(|_| asm.keep_comments());
    let describe = |asm: &mut Assembler, prefix, offset| {
        if let Some(shown) = &shown {
            let numbered = &shown[shown.partition_point(|each| each.instruction.offset < offset)];
            asm.comment(|| format!("{prefix}@{offset} {numbered}"));
        }
    };
    asm.comment(|| "prologue");
    let (parameter_count, frame_size) = (bytecode.parameter_count, frame::size(bytecode.local_count));
    let finish_entry =
        emit_entry(&mut asm, Some(EntryShape { parameter_count, frame_size, feedback: input.feedback_address }));

    let labels = vec![None; bytecode.code.len() + 1];
    let mut tier = Baseline { input, instruction: bytecode.instruction_at(0), labels, throw: asm.label() };
    let (mut cold, mut deferred) = (Vec::new(), Vec::new());
    let mut side_entries: Vec<u32> = bytecode.handlers.iter().map(|handler| handler.target).collect();
    for instruction in bytecode.instructions() {
        tier.instruction = instruction;
        let label = tier.label_at(&mut asm, instruction.offset);
        asm.bind(label);
        describe(&mut asm, "", instruction.offset);
        Handler::emit(&mut asm, &mut tier, instruction.opcode, &mut cold);
        deferred.extend(cold.drain(..).map(|cold| (instruction, cold)));
        if instruction.opcode == Opcode::Loop {
            side_entries.extend(instruction.target());
        }
    }
    for (instruction, cold) in deferred {
        tier.instruction = instruction;
        describe(&mut asm, "out of line: ", instruction.offset);
        Handler::emit_cold(&mut asm, &mut tier, instruction.opcode, cold);
    }
    finish_entry(&mut asm);
    asm.bind(tier.throw);
    asm.comment(|| "an exception is pending");
    asm.jump_to_stub(Stub::Throw);

    let assembled = asm.into_masm().finish();
    let locate = |offset: u32| Some((offset, assembled.offset_of(tier.labels[offset as usize]?)));
    side_entries.sort_unstable();
    let (side_entries, listing) =
        (side_entries.into_iter().filter_map(locate).collect(), shown.map(|_| listing(&assembled)));
    Output { side_entries, listing, code: assembled.code }
}
