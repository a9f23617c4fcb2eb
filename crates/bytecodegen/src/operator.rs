//! Unary, binary and logical operators, as producers of values.

use camshaft_bytecode::{Opcode, Register, RuntimeFunction};
use camshaft_syntax::ast::{Binary, BinaryOp, Expr, LogicalOp, Unary, UnaryOp};

use crate::assignment::Place;
use crate::constant::smi_literal;
use crate::emitter::Emitter;

/// The instruction for an operator, and its form with a small integer on the right.
fn opcodes(op: BinaryOp) -> (Opcode, Option<Opcode>) {
    use Opcode::*;
    match op {
        BinaryOp::Add => (Add, Some(AddSmi)),
        BinaryOp::Subtract => (Sub, Some(SubSmi)),
        BinaryOp::Multiply => (Mul, Some(MulSmi)),
        BinaryOp::Divide => (Div, Some(DivSmi)),
        BinaryOp::Remainder => (Mod, Some(ModSmi)),
        BinaryOp::Exponent => (Exp, None),
        BinaryOp::BitAnd => (BitAnd, Some(BitAndSmi)),
        BinaryOp::BitOr => (BitOr, Some(BitOrSmi)),
        BinaryOp::BitXor => (BitXor, Some(BitXorSmi)),
        BinaryOp::ShiftLeft => (ShiftLeft, Some(ShiftLeftSmi)),
        BinaryOp::ShiftRight => (ShiftRight, Some(ShiftRightSmi)),
        BinaryOp::ShiftRightUnsigned => (ShiftRightUnsigned, Some(ShiftRightUnsignedSmi)),
        BinaryOp::Equal => (Equal, None),
        BinaryOp::NotEqual => (NotEqual, None),
        BinaryOp::StrictEqual => (StrictEqual, None),
        BinaryOp::StrictNotEqual => (StrictNotEqual, None),
        BinaryOp::Less => (Less, None),
        BinaryOp::LessOrEqual => (LessEqual, None),
        BinaryOp::Greater => (Greater, None),
        BinaryOp::GreaterOrEqual => (GreaterEqual, None),
        BinaryOp::In => (HasProperty, None),
        BinaryOp::Instanceof => (InstanceOf, None),
    }
}

/// The jump that skips the right operand of a logical operator.
pub(crate) fn short_circuit_jump(op: LogicalOp) -> Opcode {
    match op {
        LogicalOp::And => Opcode::JumpIfFalse,
        LogicalOp::Or => Opcode::JumpIfTrue,
        LogicalOp::Coalesce => Opcode::JumpIfNotNullish,
    }
}

/// The operands before the last of a chain of one logical operator, found without recursion.
pub(crate) fn leading_operands<'a>(chain: &Binary<'a, LogicalOp>) -> impl Iterator<Item = Expr<'a>> + use<'a> {
    let (mut first, mut middle) = (chain.left, Vec::new());
    while let Expr::Logical(inner) = first
        && inner.op == chain.op
    {
        middle.push(inner.right);
        first = inner.left;
    }
    std::iter::once(first).chain(middle.into_iter().rev())
}

impl Emitter<'_, '_> {
    pub fn binary(&mut self, binary: &Binary<BinaryOp>, dst: Register) {
        if self.is_special_equality(binary) {
            return self.condition_value(Expr::Binary(binary), dst);
        }
        let (mut innermost, mut outer) = (binary, Vec::new());
        while let Expr::Binary(left) = innermost.left
            && !self.is_special_equality(left)
        {
            outer.push(std::mem::replace(&mut innermost, left));
        }
        let partial = if outer.is_empty() { dst } else { self.scratch(dst) };
        self.scoped(|e| {
            let Binary { op, mut left, mut right, position, end } = *innermost;
            let commutes = matches!(op, BinaryOp::Multiply | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
            if commutes && smi_literal(left).is_some() {
                (left, right) = (right, left);
            }
            let left = e.operand_in(left, end, partial);
            e.apply(op, left, right, position, partial);
        });
        while let Some(next) = outer.pop() {
            self.apply(next.op, partial, next.right, next.position, if outer.is_empty() { dst } else { partial });
        }
    }

    /// Evaluates `right` and applies an operator to `left` and it.
    pub fn apply(&mut self, op: BinaryOp, left: Register, right: Expr, position: u32, dst: Register) {
        match (opcodes(op), smi_literal(right)) {
            ((_, Some(opcode)), Some(smi)) => self.emit_at(position, opcode, (dst, left, smi)),
            ((opcode, _), _) => self.scoped(|e| {
                let right = if left == dst { e.value(right) } else { e.operand_in(right, 0, dst) };
                let (first, second) = if op == BinaryOp::In { (right, left) } else { (left, right) };
                e.emit_at(position, opcode, (dst, first, second));
            }),
        }
    }

    /// `dst` must be a temporary.
    pub fn logical(&mut self, logical: &Binary<LogicalOp>, dst: Register) {
        let end = self.label();
        for operand in leading_operands(logical) {
            // In `a && b || c`, a false `a` is never the result, so it only has to be tested.
            if let (LogicalOp::Or, Expr::Logical(inner @ Binary { op: LogicalOp::And, .. })) = (logical.op, operand) {
                let next = self.label();
                self.branch(inner.left, false, next);
                self.evaluate(inner.right, dst);
                self.emit(Opcode::JumpIfTrue, (dst, end));
                self.bind(next);
            } else {
                self.evaluate(operand, dst);
                self.emit(short_circuit_jump(logical.op), (dst, end));
            }
        }
        self.evaluate(logical.right, dst);
        self.bind(end);
    }

    pub fn unary(&mut self, unary: &Unary, dst: Register) {
        let opcode = match unary.op {
            UnaryOp::Negate => Opcode::Negate,
            UnaryOp::Plus => Opcode::ToNumber,
            UnaryOp::BitNot => Opcode::BitNot,
            UnaryOp::Not => {
                let operand = self.operand_in(unary.operand, 0, dst);
                return self.emit(Opcode::Not, (dst, operand));
            }
            UnaryOp::Typeof => {
                let operand = self.typeof_operand(unary.operand);
                return self.emit(Opcode::TypeOf, (dst, operand));
            }
            UnaryOp::Void => {
                self.effect(unary.operand);
                return self.emit(Opcode::LoadUndefined, dst);
            }
            UnaryOp::Delete => return self.delete(unary.operand, dst),
        };
        let operand = self.operand_in(unary.operand, 0, dst);
        self.emit_at(unary.position, opcode, (dst, operand));
    }

    /// Evaluates the operand of `typeof`, which may be an undeclared name.
    pub fn typeof_operand(&mut self, operand: Expr) -> Register {
        match operand {
            Expr::Identifier(id) if self.scopes[id].variable.is_none() => {
                let (dst, holder) = (self.temporary(), self.find_holder(id));
                self.load_reference(id, holder, Opcode::GetGlobalForTypeOf, dst);
                dst
            }
            _ => self.value(operand),
        }
    }

    fn delete(&mut self, operand: Expr, dst: Register) {
        match operand {
            Expr::Identifier(id) => self.delete_reference(id, dst),
            Expr::OptionalChain(&chain) => self.optional_chain(|e| e.delete(chain, dst), |e| e.load_boolean(dst, true)),
            Expr::Member(member) => {
                let object = self.operand(member.object, member.end);
                let key = match self.member_place(member, object, 0) {
                    Place::Named { name, .. } => self.value(Expr::String(name)),
                    Place::Element { key, .. } => key,
                    _ => unreachable!("deleting a private member is an early error"),
                };
                self.emit_at(member.position, Opcode::DeleteProperty, (dst, object, key));
            }
            Expr::SuperMember(member) => {
                self.super_place(member);
                self.throw(
                    Some(member.position),
                    RuntimeFunction::ThrowReferenceError,
                    "Unsupported reference to 'super'",
                );
                self.load_boolean(dst, true);
            }
            _ => {
                self.effect(operand);
                self.load_boolean(dst, true);
            }
        }
    }
}
