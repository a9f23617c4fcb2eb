//! Equality and order, as values and as jumps.

use camshaft_abi::feedback::Seen;
use camshaft_abi::value::{FALSE, NULL, TRUE};
use camshaft_bytecode::{CompareOp, OperandKind};
use camshaft_masm::{Cond, FloatCond, Gpr, Label, Size, Test, W32, W64};

use super::arithmetic::Operand;
use crate::{Assembler, Handler};

impl Assembler {
    /// The conditions under which a comparison's result is `sense`, for integers and for doubles.
    pub fn conditions(op: CompareOp, sense: bool) -> (Cond, FloatCond) {
        let (integer, float) = match op {
            CompareOp::Equal | CompareOp::StrictEqual => (Cond::Eq, FloatCond::Eq),
            CompareOp::Less => (Cond::Lt, FloatCond::Lt),
            CompareOp::LessEqual => (Cond::Le, FloatCond::Le),
            CompareOp::Greater => (Cond::Gt, FloatCond::Gt),
            CompareOp::GreaterEqual => (Cond::Ge, FloatCond::Ge),
        };
        if sense { (integer, float) } else { (integer.negate(), float.negate()) }
    }
}

/// Jumps, or gives true, if `test` branches to its label.
fn conclude(h: &mut Handler, test: impl FnOnce(&mut Handler, Label)) {
    if h.has(OperandKind::Target, 0) {
        let target = h.target();
        return test(h, target);
    }
    let holds = h.label();
    test(h, holds);
    h.result(FALSE);
    h.next();
    h.bind(holds);
    h.result(TRUE);
}

pub(super) fn compare(h: &mut Handler, op: CompareOp, sense: bool) {
    let lhs = h.input(0);
    let rhs = Operand::right(h);
    let (integer_cond, float_cond) = Assembler::conditions(op, sense);
    let is_equality = matches!(op, CompareOp::Equal | CompareOp::StrictEqual);
    let is_other_likely = is_equality && h.tier.feedback().is_some() && h.has_seen(Seen::STRING.or(Seen::OBJECT));
    if !is_other_likely || h.has_seen(Seen::SMI) || matches!(rhs, Operand::Integer(_)) {
        h.case(|h, miss| {
            h.branch_smi(false, lhs, miss);
            let right = rhs.as_smi(h, miss);
            h.record(Seen::SMI);
            if h.has(OperandKind::Target, 0) {
                return conclude(h, |h, holds| h.branch(integer_cond, W32, lhs, right, holds));
            }
            h.set(integer_cond, W32, lhs, lhs, right);
            h.box_boolean(lhs, lhs);
            h.result(lhs);
        });
    }
    if let (true, Operand::Value(rhs)) = (is_equality, rhs) {
        equality_of_cells(h, [lhs, rhs], sense);
    }
    if h.has_seen(Seen::DOUBLE) {
        h.case(|h, miss| {
            let (a, b) = (Operand::Value(lhs).as_double(h, miss), rhs.as_double(h, miss));
            h.record(Seen::DOUBLE);
            conclude(h, |h, holds| h.fbranch(float_cond, a, b, holds));
        });
    }
    match (op, rhs) {
        (CompareOp::StrictEqual, _) if h.has_seen(Seen::UNPREDICTABLE) => {
            strict_equality_of_anything(h, lhs, rhs, sense)
        }
        (CompareOp::Equal, Operand::Value(rhs)) if h.has_seen(Seen::NULLISH) => h.case(|h, miss| {
            // An object is equal to no nullish value, and those are all equal.
            let [a, b] = [lhs, rhs].map(|value| {
                let (normal, ready) = (h.temp(), h.label());
                h.mov(W64, normal, NULL);
                h.branch_nullish(true, value, ready);
                h.branch_object(false, value, miss);
                h.mov(W64, normal, value);
                h.bind(ready);
                normal
            });
            h.record(Seen::OBJECT.or(Seen::NULLISH));
            conclude(h, |h, holds| h.branch(integer_cond, W64, a, b, holds));
        }),
        _ => {}
    }
}

fn equality_of_cells(h: &mut Handler, operands: [Gpr; 2], sense: bool) {
    if h.has_seen(Seen::STRING) {
        h.case(|h, miss| {
            let slow = h.slow();
            operands.iter().for_each(|&value| h.branch_string(false, value, miss));
            h.record(Seen::STRING);
            conclude(h, |h, holds| h.branch_strings_equal(sense, operands, holds, slow));
        });
    }
    // A constant is never an object.
    if h.has_seen(Seen::OBJECT) && !h.has(OperandKind::Constant, 0) {
        h.case(|h, miss| {
            operands.iter().for_each(|&value| h.branch_object(false, value, miss));
            h.record(Seen::OBJECT);
            let (cond, _) = Assembler::conditions(CompareOp::Equal, sense);
            conclude(h, |h, holds| h.branch(cond, W64, operands[0], operands[1], holds));
        });
    }
}

/// Once the slow path has found a site's operands to be mixed, there is nothing more to record.
fn strict_equality_of_anything(h: &mut Handler, lhs: Gpr, rhs: Operand, sense: bool) {
    h.case(|h, miss| {
        let seen = h.slot().offset(Seen::OFFSET);
        h.branch_test_mem(Test::Zero, Size::U16, seen, Seen::UNPREDICTABLE.0.into(), miss);
        let rhs = match rhs {
            Operand::Value(value) => value,
            Operand::Integer(_) => {
                let boxed = h.temp();
                h.load_boxed_smi(boxed);
                boxed
            }
        };
        conclude(h, |h, holds| h.branch_strictly_equal(sense, [lhs, rhs], holds, miss));
    });
}
