//! The constant pool, and the loading of literal values.

use camshaft_bytecode::{Constant, ConstantIndex, Opcode, Register, Text};
use camshaft_syntax::ast::{Expr, Unary, UnaryOp};
use camshaft_syntax::{Name, wtf8};

use crate::emitter::{Emitter, Unit};

/// The small integer that a number is exactly, which negative zero is not.
pub(crate) fn as_smi(number: f64) -> Option<i32> {
    (f64::from(number as i32).to_bits() == number.to_bits()).then_some(number as i32)
}

pub(crate) fn smi_literal(expr: Expr) -> Option<i32> {
    if let Expr::Number(number) = expr { as_smi(number) } else { None }
}

impl Unit<'_> {
    pub fn text(&self, name: Name) -> Text {
        let bytes = self.tree.names.text(name);
        if bytes.is_ascii() { Text::Latin1(bytes.into()) } else { Text::from_units(&wtf8::to_utf16(bytes)) }
    }

    /// The array index that a name spells, if it does. Such a name cannot be the operand of a property instruction.
    pub fn array_index(&self, name: Name) -> Option<u32> {
        let text = self.tree.names.text(name);
        if !matches!(text, [b'0'] | [b'1'..=b'9', ..]) {
            return None;
        }
        std::str::from_utf8(text).ok()?.parse().ok().filter(|&index| index != u32::MAX)
    }
}

impl Emitter<'_, '_> {
    pub fn string_constant(&mut self, name: Name) -> ConstantIndex {
        if self.unit.strings[name.index()].0 != self.serial {
            let index = self.code.add_constant(Constant::String(self.unit.text(name)));
            self.unit.strings[name.index()] = (self.serial, index);
        }
        self.unit.strings[name.index()].1
    }

    /// A string that is not in the source.
    pub fn text_constant(&mut self, text: &str) -> ConstantIndex {
        self.code.add_constant(Constant::String(text.into()))
    }

    pub fn number_constant(&mut self, number: f64) -> ConstantIndex {
        *self.numbers.entry(number.to_bits()).or_insert_with(|| self.code.add_constant(Constant::Number(number)))
    }

    pub fn load_number(&mut self, dst: Register, number: f64) {
        match as_smi(number) {
            Some(smi) => self.emit(Opcode::LoadSmi, (dst, smi)),
            None => {
                let index = self.number_constant(number);
                self.emit(Opcode::LoadConstant, (dst, index));
            }
        }
    }

    pub fn load_string(&mut self, dst: Register, name: Name) {
        let index = self.string_constant(name);
        self.emit(Opcode::LoadConstant, (dst, index));
    }

    /// Whether `expr` is `void 0` or the global `undefined`, which cannot be changed.
    pub fn is_undefined(&self, expr: Expr) -> bool {
        match expr {
            Expr::Unary(Unary { op: UnaryOp::Void, operand: Expr::Number(_), .. }) => true,
            Expr::Identifier(id) => {
                let reference = &self.scopes[id];
                reference.name == Name::UNDEFINED && reference.variable.is_none() && self.dynamic_depth(id).is_none()
            }
            _ => false,
        }
    }

    /// Whether `expr` is a literal that a constant array can hold.
    pub fn is_primitive_literal(&self, expr: Expr) -> bool {
        matches!(expr, Expr::Null | Expr::Boolean(_) | Expr::Number(_) | Expr::String(_)) || self.is_undefined(expr)
    }

    pub fn primitive_literal(&self, expr: Expr) -> Constant {
        match expr {
            Expr::Null => Constant::Null,
            Expr::Boolean(value) => Constant::Boolean(value),
            Expr::Number(number) => Constant::Number(number),
            Expr::String(name) => Constant::String(self.unit.text(name)),
            _ => Constant::Undefined,
        }
    }
}
