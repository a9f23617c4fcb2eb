//! The readable form of machine code, under the comments that were made as it was assembled.

use std::fmt::{self, Display, Formatter};

use crate::label::Note;
use crate::x64::decode::decode;
use crate::{Assembled, Gpr};

/// Addresses, those of jump targets included, are offsets from the start of the code.
pub struct Listing<'a> {
    pub assembled: &'a Assembled,
    /// What is at a displacement from a register, if that is known.
    pub name_memory: fn(Gpr, i32) -> Option<String>,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Assembled { code, notes, .. } = self.assembled;
        let starts = || notes.iter().map(|&(label, _)| self.assembled.offset_of(label) as usize);
        for (((_, note), start), end) in notes.iter().zip(starts()).zip(starts().skip(1).chain([code.len()])) {
            let mut at = start;
            match note {
                Note::Comment(_) if start == end => {}
                Note::Comment(text) => writeln!(f, "        -- {text}")?,
                Note::Table(length) => {
                    for entry in code[start..].as_chunks().0.iter().take(*length) {
                        writeln!(f, "{at:#6x}  case {:#x}", start as i32 + i32::from_le_bytes(*entry))?;
                        at += entry.len();
                    }
                }
            }
            while at < end {
                let instruction = decode(&code[at..end], at);
                match instruction.memory.and_then(|(base, displacement)| (self.name_memory)(base, displacement)) {
                    Some(name) => writeln!(f, "{at:#6x}  {:32} ; {name}", instruction.text),
                    None => writeln!(f, "{at:#6x}  {}", instruction.text),
                }?;
                at += instruction.length;
            }
        }
        Ok(())
    }
}
