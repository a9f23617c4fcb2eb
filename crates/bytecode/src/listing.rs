//! The readable form of a function's bytecode.

use std::fmt::{self, Display, Formatter};

use crate::{Bytecode, Constant, Instruction, Opcode, OperandKind, Register, RuntimeFunction, Scale, TypeName};

/// Displays a function's instructions, constant pool and handler table.
pub struct Listing<'a>(pub &'a Bytecode);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bytecode = self.0;
        writeln!(f, "Parameter count {}", bytecode.parameter_count + 1)?;
        writeln!(f, "Register count {}", bytecode.local_count)?;
        writeln!(f, "Frame size {}", bytecode.local_count * 8)?;
        let mut positions = bytecode.positions.iter().peekable();
        for instruction in bytecode.instructions() {
            match positions.next_if(|&(offset, _)| offset == instruction.offset) {
                Some((_, position)) => write!(f, "{position:5} >")?,
                None => f.write_str("       ")?,
            }
            writeln!(f, " @ {:4} : {instruction}", instruction.offset)?;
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

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.opcode, if self.scale == Scale::Wide { ".Wide" } else { "" })?;
        let shown = self.opcode.operands().iter().zip(self.operands).filter(|(kind, _)| **kind != OperandKind::Count);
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
                (OperandKind::Smi | OperandKind::Index | OperandKind::Count, _) => write!(f, "{value}"),
                (OperandKind::Constant, _) => write!(f, "k{value}"),
                (OperandKind::Target, _) => write!(f, "@{}", self.opcode_offset().wrapping_add_signed(value)),
                (OperandKind::Slot(_), _) => write!(f, "[{value}]"),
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
