//! Expressions as conditions: jumps instead of booleans, with comparisons fused into them.

use camshaft_bytecode::{Label, Opcode, Register, TypeName};
use camshaft_syntax::ast::{Binary, BinaryOp, Expr, LogicalOp, Unary, UnaryOp};

use crate::constant::smi_literal;
use crate::emitter::Emitter;
use crate::operator::leading_operands;

/// The jumps taken when a comparison is false and when it is true, on registers and then on a small integer.
fn jumps(op: BinaryOp) -> Option<[[Opcode; 2]; 2]> {
    use Opcode::*;
    Some(match op {
        BinaryOp::Equal => [[JumpIfNotEqual, JumpIfEqual], [JumpIfNotEqualSmi, JumpIfEqualSmi]],
        BinaryOp::NotEqual => [[JumpIfEqual, JumpIfNotEqual], [JumpIfEqualSmi, JumpIfNotEqualSmi]],
        BinaryOp::StrictEqual => {
            [[JumpIfStrictNotEqual, JumpIfStrictEqual], [JumpIfStrictNotEqualSmi, JumpIfStrictEqualSmi]]
        }
        BinaryOp::StrictNotEqual => {
            [[JumpIfStrictEqual, JumpIfStrictNotEqual], [JumpIfStrictEqualSmi, JumpIfStrictNotEqualSmi]]
        }
        BinaryOp::Less => [[JumpIfNotLess, JumpIfLess], [JumpIfNotLessSmi, JumpIfLessSmi]],
        BinaryOp::LessOrEqual => [[JumpIfNotLessEqual, JumpIfLessEqual], [JumpIfNotLessEqualSmi, JumpIfLessEqualSmi]],
        BinaryOp::Greater => [[JumpIfNotGreater, JumpIfGreater], [JumpIfNotGreaterSmi, JumpIfGreaterSmi]],
        BinaryOp::GreaterOrEqual => {
            [[JumpIfNotGreaterEqual, JumpIfGreaterEqual], [JumpIfNotGreaterEqualSmi, JumpIfGreaterEqualSmi]]
        }
        _ => return None,
    })
}

/// The operator that gives the same result with its operands swapped.
fn mirrored(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessOrEqual => BinaryOp::GreaterOrEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterOrEqual => BinaryOp::LessOrEqual,
        _ => op,
    }
}

/// For an equality operator, whether it is true of equal operands.
fn polarity(op: BinaryOp) -> Option<bool> {
    match op {
        BinaryOp::Equal | BinaryOp::StrictEqual => Some(true),
        BinaryOp::NotEqual | BinaryOp::StrictNotEqual => Some(false),
        _ => None,
    }
}

impl Emitter<'_, '_> {
    /// Jumps to `target` if the truthiness of `expr` is `sense`, and otherwise falls through.
    pub fn branch(&mut self, expr: Expr, sense: bool, target: Label) {
        if self.must_stop() {
            return;
        }
        self.scoped(|e| match expr {
            Expr::Boolean(value) if value == sense => e.jump(target),
            Expr::Boolean(_) => {}
            Expr::Number(number) => e.branch(Expr::Boolean(number != 0.0 && !number.is_nan()), sense, target),
            Expr::Unary(&Unary { op: UnaryOp::Not, operand, .. }) => e.branch(operand, !sense, target),
            Expr::Sequence(list) => {
                let last = e.all_but_last(list);
                e.branch(last, sense, target);
            }
            Expr::Conditional(conditional) => e.conditional(conditional, |e, arm| e.branch(arm, sense, target)),
            Expr::Logical(logical) if logical.op != LogicalOp::Coalesce => {
                let (decisive, end) = (logical.op == LogicalOp::Or, e.label());
                for operand in leading_operands(logical) {
                    e.branch(operand, decisive, if decisive == sense { target } else { end });
                }
                e.branch(logical.right, sense, target);
                e.bind(end);
            }
            Expr::Binary(binary) if jumps(binary.op).is_some() => e.comparison(e.literal_last(binary), sense, target),
            _ => {
                let value = e.value(expr);
                e.emit(if sense { Opcode::JumpIfTrue } else { Opcode::JumpIfFalse }, (value, target));
            }
        });
    }

    /// Evaluates a condition to a boolean by way of jumps.
    pub fn condition_value(&mut self, expr: Expr, dst: Register) {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(expr, false, otherwise);
        self.load_boolean(dst, true);
        self.jump(end);
        self.bind(otherwise);
        self.load_boolean(dst, false);
        self.bind(end);
    }

    /// The same comparison, with its literal operand on the right.
    fn literal_last<'a>(&self, binary: &Binary<'a, BinaryOp>) -> Binary<'a, BinaryOp> {
        if !self.is_primitive_literal(binary.left) || self.is_primitive_literal(binary.right) {
            return *binary;
        }
        Binary { op: mirrored(binary.op), left: binary.right, right: binary.left, ..*binary }
    }

    /// The operand and the type of `typeof operand == "type"`.
    fn typeof_test<'a>(&self, binary: &Binary<'a, BinaryOp>) -> Option<(Expr<'a>, TypeName)> {
        let (Expr::Unary(&Unary { op: UnaryOp::Typeof, operand, .. }), Expr::String(name)) =
            (binary.left, binary.right)
        else {
            return None;
        };
        let text = self.unit.tree.names.text(name);
        Some((operand, TypeName::ALL.into_iter().find(|each| each.as_str().as_bytes() == text)?))
    }

    /// Whether an operation is an equality that has a jump of its own, but no instruction that gives its value.
    pub fn is_special_equality(&self, binary: &Binary<BinaryOp>) -> bool {
        polarity(binary.op).is_some() && {
            let binary = self.literal_last(binary);
            matches!(binary.right, Expr::Null) || self.is_undefined(binary.right) || self.typeof_test(&binary).is_some()
        }
    }

    fn comparison(&mut self, binary: Binary<BinaryOp>, sense: bool, target: Label) {
        if let (Some(polarity), Some((operand, name))) = (polarity(binary.op), self.typeof_test(&binary)) {
            let value = self.typeof_operand(operand);
            let opcode = if polarity == sense { Opcode::JumpIfTypeOf } else { Opcode::JumpIfNotTypeOf };
            return self.emit(opcode, (value, name as u32, target));
        }
        let left = self.operand(binary.left, binary.end);
        self.compare_and_jump(binary.op, left, binary.right, Some(binary.position), sense, target);
    }

    /// Evaluates `right`, and jumps to `target` if comparing `left` with it gives `sense`.
    pub fn compare_and_jump(
        &mut self,
        op: BinaryOp,
        left: Register,
        right: Expr,
        position: Option<u32>,
        sense: bool,
        target: Label,
    ) {
        use Opcode::*;
        let is_strict = matches!(op, BinaryOp::StrictEqual | BinaryOp::StrictNotEqual);
        if let Some(if_equal) = polarity(op).map(|polarity| usize::from(polarity == sense)) {
            let is_null = matches!(right, Expr::Null);
            if is_null || self.is_undefined(right) {
                let opcodes = match (is_strict, is_null) {
                    (false, _) => [JumpIfNotNullish, JumpIfNullish],
                    (true, true) => [JumpIfNotNull, JumpIfNull],
                    (true, false) => [JumpIfNotUndefined, JumpIfUndefined],
                };
                return self.emit(opcodes[if_equal], (left, target));
            }
            let constant = match right {
                Expr::String(name) if is_strict => Some(self.string_constant(name)),
                Expr::Number(number) if is_strict && smi_literal(right).is_none() => Some(self.number_constant(number)),
                _ => None,
            };
            if let Some(constant) = constant {
                return self.emit(
                    [JumpIfStrictNotEqualConstant, JumpIfStrictEqualConstant][if_equal],
                    (left, constant, target),
                );
            }
        }
        let [on_registers, on_smi] =
            jumps(op).expect("the operator is a comparison").map(|pair| pair[usize::from(sense)]);
        self.scoped(|e| {
            let right = smi_literal(right).ok_or_else(|| e.value(right));
            if let Some(position) = position.filter(|_| !is_strict) {
                e.code.set_position(position);
            }
            match right {
                Ok(smi) => e.emit(on_smi, (left, smi, target)),
                Err(right) => e.emit(on_registers, (left, right, target)),
            }
        });
    }
}
