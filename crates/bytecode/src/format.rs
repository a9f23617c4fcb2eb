//! Where each opcode's operands lie, worked out from the table at compile time so that decoding takes no branches.

use crate::{Opcode, OperandKind, Scale};

/// More than the longest instruction, so that every operand can be read as four bytes.
pub(crate) const WINDOW: usize = 32;

#[derive(Clone, Copy)]
struct Field {
    /// From the opcode.
    offset: u8,
    /// The bits of a four-byte read that are not the operand's.
    excess: u8,
    /// Clears the extension of an unsigned operand, or all of one that is absent.
    mask: i32,
}

#[derive(Clone, Copy)]
pub(crate) struct Format {
    fields: [Field; Opcode::MAX_OPERANDS],
    pub length: u8,
}

impl Format {
    const EMPTY: Format = Format { fields: [Field { offset: 0, excess: 0, mask: 0 }; Opcode::MAX_OPERANDS], length: 1 };

    const fn new(operands: &[OperandKind], scale: Scale) -> Format {
        let (mut format, mut index) = (Format::EMPTY, 0);
        while index < operands.len() {
            let bytes = operands[index].bytes(scale) as u8;
            let excess = 32 - 8 * bytes;
            let mask = if operands[index].is_signed() { -1 } else { (u32::MAX >> excess) as i32 };
            format.fields[index] = Field { offset: format.length, excess, mask };
            format.length += bytes;
            index += 1;
        }
        format
    }

    #[inline]
    pub(crate) fn of(opcode: Opcode, scale: Scale) -> &'static Format {
        static FORMATS: [[Format; 2]; Opcode::ALL.len()] = {
            let (mut formats, mut index) = ([[Format::EMPTY; 2]; _], 0);
            while index < Opcode::ALL.len() {
                let operands = Opcode::ALL[index].operands();
                formats[index] = [Format::new(operands, Scale::Narrow), Format::new(operands, Scale::Wide)];
                index += 1;
            }
            formats
        };
        &FORMATS[opcode as usize][scale as usize]
    }

    pub(crate) fn offset_of(&self, operand: usize) -> usize {
        self.fields[operand].offset.into()
    }

    /// `bytes` start with the opcode.
    #[inline]
    pub(crate) fn read(&self, bytes: &[u8; WINDOW]) -> [i32; Opcode::MAX_OPERANDS] {
        self.fields.map(|Field { offset, excess, mask }| {
            let word = bytes[usize::from(offset)..].first_chunk().map_or(0, |&four| i32::from_le_bytes(four));
            (word << excess >> excess) & mask
        })
    }
}
