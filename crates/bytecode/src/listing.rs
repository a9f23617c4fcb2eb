//! The readable form of a function's bytecode.

use std::fmt::{self, Display, Formatter};

use crate::{Bytecode, Constant, Instruction, Opcode, OperandKind, Register, RuntimeFunction, Scale, TypeName};

/// Room for eight bytes, which few instructions exceed.
const BYTES_WIDTH: usize = 24;

/// Displays a function's instructions, constant pool and handler table.
pub struct Listing<'a>(pub &'a Bytecode);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bytecode = self.0;
        writeln!(f, "Parameter count {}", bytecode.parameter_count + 1)?;
        writeln!(f, "Register count {}", bytecode.local_count)?;
        writeln!(f, "Frame size {}", bytecode.local_count * 8)?;
        let mut positions = bytecode.positions.iter().peekable();
        for numbered in bytecode.numbered_instructions() {
            let (start, end) = (numbered.instruction.offset, numbered.instruction.next_offset());
            match positions.next_if(|&(offset, _)| offset == start) {
                Some((_, position)) => write!(f, "{position:5} E>")?,
                None => f.write_str("        ")?,
            }
            let bytes: String =
                bytecode.code[start as usize..end as usize].iter().map(|byte| format!("{byte:02x} ")).collect();
            writeln!(f, " @ {start:4} : {bytes:BYTES_WIDTH$} {numbered}")?;
        }
        writeln!(f, "Constant pool (size = {})", bytecode.constants.len())?;
        for (index, constant) in bytecode.constants.iter().enumerate() {
            writeln!(f, "{index:5}: {constant}")?;
        }
        writeln!(f, "Handler Table (size = {})", bytecode.handlers.len())?;
        for handler in &bytecode.handlers {
            writeln!(f, "    ({}, {}) -> {}", handler.covers.start, handler.covers.end, handler.target)?;
        }
        Ok(())
    }
}

/// An instruction with the number of its feedback slot, if it has one. Slots count from 0, in order of offset.
pub struct Numbered {
    pub instruction: Instruction,
    pub slot: Option<u32>,
}

impl Bytecode {
    /// Each displays as the listing shows it: `Add r0, a0, a1, [0]`.
    pub fn numbered_instructions(&self) -> impl Iterator<Item = Numbered> {
        let mut slots = 0..;
        self.instructions()
            .map(move |instruction| Numbered { instruction, slot: instruction.slot().and_then(|_| slots.next()) })
    }

    /// A parameter's name in the source, if that was kept, and else the register's own.
    pub fn name_of(&self, register: Register) -> String {
        let parameter =
            self.dense_index(register).checked_sub(1).and_then(|index| self.parameter_names.get(index)?.as_ref());
        parameter.map_or_else(|| register.to_string(), ToString::to_string)
    }
}

impl Display for Numbered {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.instruction)?;
        let separator = if self.instruction.opcode.operands().len() > 1 { "," } else { "" };
        self.slot.map_or(Ok(()), |slot| write!(f, "{separator} [{slot}]"))
    }
}

/// Leaves out the feedback slot, whose number only the whole function gives: see [`Numbered`].
impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.opcode, if self.scale == Scale::Wide { ".Wide" } else { "" })?;
        let shown = self.opcode.operands().iter().zip(self.operands);
        let shown = shown.filter(|(kind, _)| !matches!(kind, OperandKind::Count | OperandKind::Slot(_)));
        for (index, (kind, value)) in shown.enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match (kind, self.opcode) {
                (OperandKind::In | OperandKind::Out, _) => write!(f, "{}", Register::from_word(value)),
                (OperandKind::InRange | OperandKind::OutRange, _) => match self.range() {
                    range if range.count == 0 => f.write_str("()"),
                    range => write!(f, "{}-{}", range.first, range.get(range.count - 1)),
                },
                (OperandKind::Index, Opcode::CallRuntime) => write!(f, "{:?}", RuntimeFunction::ALL[value as usize]),
                (OperandKind::Index, Opcode::JumpIfTypeOf | Opcode::JumpIfNotTypeOf) => {
                    f.write_str(TypeName::ALL[value as usize].as_str())
                }
                (OperandKind::Smi | OperandKind::Index, _) => write!(f, "{value}"),
                (OperandKind::Constant, _) => write!(f, "k{value}"),
                (OperandKind::Target, _) => write!(f, "@{}", self.opcode_offset().wrapping_add_signed(value)),
                (OperandKind::Count | OperandKind::Slot(_), _) => Ok(()),
            }?;
        }
        Ok(())
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fn list<T: Display>(f: &mut Formatter<'_>, title: &str, items: impl Iterator<Item = T>) -> fmt::Result {
            write!(f, "<{title} {}>", items.map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
        }
        match self {
            Constant::Undefined => f.write_str("undefined"),
            Constant::Null => f.write_str("null"),
            Constant::Boolean(value) => write!(f, "{value}"),
            Constant::Number(value) => write!(f, "{value}"),
            Constant::String(text) => write!(f, "{:?}", text.to_string()),
            Constant::IteratorSymbol => f.write_str("Symbol.iterator"),
            Constant::HomeObjectName => f.write_str("<home object>"),
            Constant::FieldInitializerName => f.write_str("<field initializer>"),
            Constant::BigInt(digits) => write!(f, "{digits}n"),
            Constant::RegExp { pattern, flags } => write!(f, "/{pattern}/{flags}"),
            Constant::Function(literal) => write!(f, "<Function {}>", literal.name),
            Constant::Scope(layout) => list(f, "Scope", layout.slots.iter().map(|slot| &slot.name)),
            Constant::Keys(keys) => list(f, "Keys", keys.iter()),
            Constant::Elements(elements) => list(f, "Elements", elements.iter()),
            Constant::Slots(slots) => list(f, "Slots", slots.iter().map(|s| s.map_or("-".into(), |s| s.to_string()))),
            Constant::Switch(table) => {
                list(f, "Switch", (i64::from(table.first)..).zip(&table.targets).map(|(n, to)| format!("{n}: @{to}")))
            }
            Constant::Template(strings) => list(f, "Template", strings.iter().map(|(_, raw)| raw)),
            Constant::Declarations(declarations) => list(f, "Declarations", declarations.iter().map(|each| &each.name)),
            Constant::EvalSite(_) => f.write_str("<EvalSite>"),
        }
    }
}
