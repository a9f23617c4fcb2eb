//! Machine code back to text.

use crate::{Fpr, Gpr};

pub(crate) struct Decoded {
    pub length: usize,
    pub text: String,
    /// The register and the displacement of its memory operand.
    pub memory: Option<(Gpr, i32)>,
}

/// The first instruction of `code`, which starts at `offset` in its unit.
#[cfg(feature = "disassembler")]
pub(crate) fn decode(code: &[u8], offset: usize) -> Decoded {
    use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, Register};

    let instruction = Decoder::with_ip(64, code, offset as u64, DecoderOptions::NONE).decode();
    let (mut formatter, mut text) = (IntelFormatter::new(), String::new());
    let style = formatter.options_mut();
    style.set_hex_prefix("0x");
    style.set_hex_suffix("");
    style.set_uppercase_hex(false);
    style.set_branch_leading_zeros(false);
    style.set_show_branch_size(false);
    style.set_space_after_operand_separator(true);
    formatter.format(&instruction, &mut text);
    let base = (instruction.memory_base() as usize).checked_sub(Register::RAX as usize).filter(|&index| index < 16);
    let memory = base.map(|index| (Gpr::from_index(index as u8), instruction.memory_displacement32() as i32));
    Decoded { length: instruction.len(), text, memory }
}

#[cfg(not(feature = "disassembler"))]
pub(crate) fn decode(code: &[u8], _: usize) -> Decoded {
    let length = code.len().min(16);
    Decoded { length, text: format!("{:02x?}", &code[..length]), memory: None }
}

impl Gpr {
    /// What a listing calls it.
    pub fn name(self) -> String {
        let old = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"];
        old.get(usize::from(self.index())).map_or_else(|| format!("r{}", self.index()), |&name| name.into())
    }
}

impl Fpr {
    /// What a listing calls it.
    pub fn name(self) -> String {
        format!("xmm{}", self.index())
    }
}
