//! One instruction, and its encoding and decoding.

use crate::format::{Format, WINDOW};
use crate::{ConstantIndex, FeedbackSlot, Opcode, OperandKind, Register, RegisterRange, Scale};

/// A decoded instruction. Accessors find operands by kind, and panic if the opcode has none of that kind.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub scale: Scale,
    /// Where the instruction starts, prefix included.
    pub offset: u32,
    pub operands: [i32; Opcode::MAX_OPERANDS],
}

impl Instruction {
    #[inline]
    pub fn decode(code: &[u8], offset: u32) -> Instruction {
        let mut at = offset as usize;
        let scale = if code[at] == Opcode::Wide as u8 { Scale::Wide } else { Scale::Narrow };
        at += usize::from(scale == Scale::Wide);
        let opcode = Opcode::ALL[code[at] as usize];
        let format = Format::of(opcode, scale);
        let operands = match code[at..].first_chunk() {
            Some(window) => format.read(window),
            None => {
                let mut window = [0; WINDOW];
                window[..code.len() - at].copy_from_slice(&code[at..]);
                format.read(&window)
            }
        };
        Instruction { opcode, scale, offset, operands }
    }

    /// Decodes the instruction that a frame's saved position names. That is the address of its opcode, so a
    /// prefix, if there is one, lies just before; `wide` lists the instructions that have one.
    pub(crate) fn decode_at_opcode(code: &[u8], wide: &[u32], opcode_offset: u32) -> Instruction {
        let prefixed = opcode_offset > 0 && wide.binary_search(&(opcode_offset - 1)).is_ok();
        Instruction::decode(code, opcode_offset - u32::from(prefixed))
    }

    pub(crate) fn encode(&self, code: &mut Vec<u8>) {
        if self.scale == Scale::Wide {
            code.push(Opcode::Wide as u8);
        }
        code.push(self.opcode as u8);
        for (operand, kind) in self.operands.iter().zip(self.opcode.operands()) {
            match kind.bytes(self.scale) {
                1 => code.push(*operand as u8),
                2 => code.extend_from_slice(&(*operand as u16).to_le_bytes()),
                _ => code.extend_from_slice(&operand.to_le_bytes()),
            }
        }
    }

    pub fn opcode_offset(&self) -> u32 {
        self.offset + u32::from(self.scale == Scale::Wide)
    }

    #[inline]
    pub fn next_offset(&self) -> u32 {
        self.opcode_offset() + self.opcode.length(self.scale) as u32
    }

    fn find(&self, kind: OperandKind, nth: usize) -> Option<i32> {
        self.opcode.position_of(kind, nth).map(|index| self.operands[index])
    }

    fn get(&self, kind: OperandKind, nth: usize) -> i32 {
        self.find(kind, nth).unwrap_or_else(|| panic!("{:?} has no {kind:?} operand {nth}", self.opcode))
    }

    pub fn output(&self) -> Option<Register> {
        (self.opcode.operands().first() == Some(&OperandKind::Out)).then(|| Register::from_word(self.operands[0]))
    }

    pub fn input(&self, nth: usize) -> Register {
        Register::from_word(self.get(OperandKind::In, nth))
    }

    pub fn range(&self) -> RegisterRange {
        let count = self.opcode.position_of(OperandKind::Count, 0).expect("the instruction has a range");
        RegisterRange { first: Register::from_word(self.operands[count - 1]), count: self.operands[count] as u32 }
    }

    pub fn smi(&self) -> i32 {
        self.get(OperandKind::Smi, 0)
    }

    pub fn index(&self, nth: usize) -> u32 {
        self.get(OperandKind::Index, nth) as u32
    }

    pub fn constant(&self) -> ConstantIndex {
        ConstantIndex(self.get(OperandKind::Constant, 0) as u32)
    }

    /// The offset that the instruction may jump to.
    pub fn target(&self) -> Option<u32> {
        self.find(OperandKind::Target, 0).map(|distance| self.opcode_offset().wrapping_add_signed(distance))
    }

    pub fn slot(&self) -> Option<FeedbackSlot> {
        self.opcode.slot_kind().map(|_| FeedbackSlot(self.operands[self.opcode.operands().len() - 1] as u32))
    }

    /// Visits the registers that are read, in operand order.
    pub fn for_each_input(&self, visit: impl FnMut(Register)) {
        self.for_each_register(OperandKind::In, OperandKind::InRange, visit);
    }

    pub fn for_each_output(&self, visit: impl FnMut(Register)) {
        self.for_each_register(OperandKind::Out, OperandKind::OutRange, visit);
    }

    fn for_each_register(&self, single: OperandKind, range: OperandKind, mut visit: impl FnMut(Register)) {
        for (&kind, &operand) in self.opcode.operands().iter().zip(&self.operands) {
            if kind == single {
                visit(Register::from_word(operand));
            } else if kind == range {
                self.range().iter().for_each(&mut visit);
            }
        }
    }
}

/// The instructions of a function, in order.
#[derive(Clone)]
pub struct Instructions<'a> {
    pub(crate) code: &'a [u8],
    pub(crate) offset: u32,
}

impl Iterator for Instructions<'_> {
    type Item = Instruction;

    #[inline]
    fn next(&mut self) -> Option<Instruction> {
        ((self.offset as usize) < self.code.len()).then(|| {
            let instruction = Instruction::decode(self.code, self.offset);
            self.offset = instruction.next_offset();
            instruction
        })
    }
}
