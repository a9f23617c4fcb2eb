//! Generates the interpreter: runs every handler with operands decoded from the bytecode, and writes the machine code
//! out as assembler directives, with a symbol for each handler and stub.

use std::fmt::Write;
use std::path::PathBuf;

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::Header;
use camshaft_abi::frame;
use camshaft_abi::layout::{code, function, store};
use camshaft_bytecode::{Opcode, OperandKind, Scale};
use camshaft_handlers::roles::BYTECODE;
use camshaft_handlers::{Assembler, Handler, Tier, at, emit_stub, frame_field};
use camshaft_masm::regs::{RETURN, SCRATCH};
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Size, Src, W32, W64};

/// The bytecode register points at the opcode, past any prefix.
struct Interpreter {
    opcode: Opcode,
    scale: Scale,
    throw: Label,
    /// The label of the code that takes this instruction's jump, once it has been asked for.
    taken: Option<Label>,
}

fn load_function_code(asm: &mut Assembler, dst: Gpr) {
    asm.load_word(dst, frame_field(frame::CALLEE));
    asm.load_word(dst, at(dst, function::CODE));
}

impl Tier for Interpreter {
    fn operand(&self, asm: &mut Assembler, position: usize, temp: Gpr) -> Src {
        let kind = self.opcode.operands()[position];
        let size = match (kind.bytes(self.scale), kind.is_signed()) {
            (1, true) => Size::I8,
            (1, false) => Size::U8,
            (2, true) => Size::I16,
            (2, false) => Size::U16,
            (_, true) => Size::I32,
            (_, false) => Size::U32,
        };
        asm.load(size, temp, at(BYTECODE, self.opcode.operand_offset(position, self.scale) as i32));
        temp.into()
    }

    fn load_constant(&self, asm: &mut Assembler, position: usize, dst: Gpr) {
        load_function_code(asm, SCRATCH);
        asm.load_word(SCRATCH, at(SCRATCH, code::CONSTANTS));
        self.operand(asm, position, dst);
        asm.load_word(dst, Mem::indexed(SCRATCH, dst, 8, store::VALUES));
    }

    fn feedback(&self) -> Option<&[u64]> {
        None
    }

    fn save_position(&self, asm: &mut Assembler) {
        asm.store_word(frame_field(frame::POSITION), BYTECODE);
    }

    fn restore_position(&self, asm: &mut Assembler) {
        asm.load_word(BYTECODE, frame_field(frame::POSITION));
    }

    fn next(&mut self, asm: &mut Assembler) {
        asm.alu(Alu::Add, W64, BYTECODE, BYTECODE, self.opcode.length(self.scale) as i32);
        asm.dispatch(Scale::Narrow);
    }

    fn target(&mut self, asm: &mut Assembler) -> Label {
        *self.taken.get_or_insert_with(|| asm.label())
    }

    fn jump(&mut self, asm: &mut Assembler) {
        let position = self.opcode.position_of(OperandKind::Target, 0).expect("the instruction jumps");
        let distance = self.operand(asm, position, RETURN);
        asm.alu(Alu::Add, W64, BYTECODE, BYTECODE, distance);
        asm.dispatch(Scale::Narrow);
    }

    /// The runtime links a table as a store of Smis: the first case, and then the offset of each target.
    fn switch(&mut self, asm: &mut Assembler, value: Gpr, table: Gpr) {
        let no_case = asm.label();
        self.load_constant(asm, self.opcode.position_of(OperandKind::Constant, 0).expect("it has a table"), table);
        asm.alu(Alu::Sub, W32, value, value, at(table, store::VALUES));
        asm.alu(Alu::Add, W64, value, value, 1);
        asm.load(Size::U32, SCRATCH, at(table, Header::LENGTH));
        asm.branch(Cond::AboveEq, W64, value, SCRATCH, no_case);
        asm.load(Size::U32, BYTECODE, Mem::indexed(table, value, 8, store::VALUES));
        load_function_code(asm, SCRATCH);
        asm.alu(Alu::Add, W64, BYTECODE, BYTECODE, at(SCRATCH, code::BYTECODE));
        asm.dispatch(Scale::Narrow);
        asm.bind(no_case);
    }

    fn throw(&self) -> Label {
        self.throw
    }
}

fn emit_handler(asm: &mut Assembler, opcode: Opcode, scale: Scale, throw: Label) {
    if opcode == Opcode::Wide {
        asm.alu(Alu::Add, W64, BYTECODE, BYTECODE, 1);
        return asm.dispatch(Scale::Wide);
    }
    let (mut tier, mut cold) = (Interpreter { opcode, scale, throw, taken: None }, Vec::new());
    Handler::emit(asm, &mut tier, opcode, &mut cold);
    if opcode.falls_through() {
        tier.next(asm);
    }
    if opcode.position_of(OperandKind::Target, 0).is_some() && opcode.falls_through() {
        let taken = tier.target(asm);
        asm.bind(taken);
        tier.jump(asm);
    }
    cold.into_iter().for_each(|cold| Handler::emit_cold(asm, &mut tier, opcode, cold));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut asm = Assembler::default();
    let throw = asm.label();
    // In the order of the context's tables: the stubs, the narrow handlers, the wide ones.
    let mut symbols = Vec::new();
    let mut start = |asm: &mut Assembler, name: String| {
        asm.align(32);
        symbols.push((name, asm.here()));
    };
    for &stub in Stub::ALL {
        start(&mut asm, format!("stub_{stub:?}"));
        if stub == Stub::Throw {
            asm.bind(throw);
        }
        emit_stub(&mut asm, stub);
    }
    for (scale, prefix) in [(Scale::Narrow, "op"), (Scale::Wide, "wide")] {
        for &opcode in Opcode::ALL {
            start(&mut asm, format!("{prefix}_{opcode:?}"));
            emit_handler(&mut asm, opcode, scale, throw);
        }
    }

    let assembled = asm.into_masm().finish();
    let offsets: Vec<u32> = symbols.iter().map(|&(_, label)| assembled.offset_of(label)).collect();
    let ends = offsets.iter().skip(1).copied().chain([assembled.code.len() as u32]);
    let mut directives = String::new();
    for (((name, _), &start), end) in symbols.iter().zip(&offsets).zip(ends) {
        let bytes: Vec<String> = assembled.code[start as usize..end as usize].iter().map(u8::to_string).collect();
        writeln!(directives, ".type camshaft_{name}, %function\ncamshaft_{name}:\n.byte {}", bytes.join(","))?;
        writeln!(directives, ".size camshaft_{name}, {}", bytes.len())?;
    }
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("interpreter.s"), directives)?;
    std::fs::write(out.join("offsets.rs"), format!("{offsets:?}"))?;
    Ok(())
}
