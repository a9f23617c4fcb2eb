//! Constant folding of operators on literals. Doing it as nodes are built needs no pass, and so no recursion.

use crate::ast::{BinaryOp, Expr, UnaryOp};

/// <https://tc39.es/ecma262/#sec-toint32>
fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

pub(super) fn unary<'a>(op: UnaryOp, operand: Expr<'a>) -> Option<Expr<'a>> {
    Some(match (op, operand) {
        (UnaryOp::Plus, Expr::Number(_)) => operand,
        (UnaryOp::Negate, Expr::Number(number)) => Expr::Number(-number),
        (UnaryOp::BitNot, Expr::Number(number)) => Expr::Number(f64::from(!to_int32(number))),
        (UnaryOp::Not, Expr::Number(number)) => Expr::Boolean(number == 0.0 || number.is_nan()),
        (UnaryOp::Not, Expr::Boolean(value)) => Expr::Boolean(!value),
        _ => return None,
    })
}

/// Leaves `**` alone: its last bit depends on the library, and must agree with the runtime's.
pub(super) fn binary<'a>(op: BinaryOp, left: Expr<'a>, right: Expr<'a>) -> Option<Expr<'a>> {
    let (Expr::Number(left), Expr::Number(right)) = (left, right) else { return None };
    let bitwise = |operation: fn(i32, i32) -> i32| f64::from(operation(to_int32(left), to_int32(right)));
    Some(Expr::Number(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => left % right,
        BinaryOp::BitAnd => bitwise(|a, b| a & b),
        BinaryOp::BitOr => bitwise(|a, b| a | b),
        BinaryOp::BitXor => bitwise(|a, b| a ^ b),
        BinaryOp::ShiftLeft => bitwise(|a, b| a.wrapping_shl(b as u32)),
        BinaryOp::ShiftRight => bitwise(|a, b| a.wrapping_shr(b as u32)),
        BinaryOp::ShiftRightUnsigned => f64::from((to_int32(left) as u32).wrapping_shr(to_int32(right) as u32)),
        _ => return None,
    }))
}
