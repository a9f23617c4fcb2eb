//! The code for each condition, which tests, guards and branches share.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::value::TRUE;
use camshaft_handlers::at;
use camshaft_masm::regs::{FLOAT_SCRATCH, SCRATCH};
use camshaft_masm::{Cond, FloatCond, Label, Size, W32, W64};

use super::emitter::Emitter;
use crate::ir::{Condition, Type};

fn when(sense: bool, cond: Cond) -> Cond {
    if sense { cond } else { cond.negate() }
}

impl Emitter<'_> {
    /// Branches if the condition's answer is `sense`.
    pub fn branch_on(&mut self, condition: Condition, sense: bool, target: Label) {
        if let Condition::Float(cond) = condition {
            let (a, b) = (self.fpr(0), self.fpr(1));
            return self.fbranch(if sense { cond } else { cond.negate() }, a, b, target);
        } else if condition == Condition::Truthy {
            return self.branch_on_truth(sense, target);
        }
        let (value, is_cell) = (self.gpr(0), self.input_type(0).is(Type::CELL));
        match condition {
            Condition::Int(cond) => {
                let other = self.src(1);
                self.branch(when(sense, cond), W32, value, other, target);
            }
            Condition::Same => {
                let other = self.src(1);
                self.branch(when(sense, Cond::Eq), W64, value, other, target);
            }
            Condition::StrictlyEqual => self.branch_on_equality(sense, target),
            Condition::TypeOf(name) => self.branch_type_of(sense, value, name, target),
            Condition::Nullish => self.branch_nullish(sense, value, target),
            Condition::Smi => self.branch_smi(sense, value, target),
            Condition::Cell => self.branch_cell(sense, value, target),
            Condition::Object if is_cell => {
                self.branch_type(when(sense, Cond::AboveEq), value, CellType::FIRST_OBJECT, target)
            }
            Condition::Object => self.branch_object(sense, value, target),
            Condition::IsApply => self.branch_is_apply(sense, value, target),
            Condition::IsA(cell_type) => self.branch_type(when(sense, Cond::Eq), value, cell_type, target),
            Condition::HasFlags(flags) => self.branch_flags(sense, value, flags, target),
            Condition::HasShape(set) => {
                let (last, others) = self.graph[set].ids.split_last().expect("a set has a shape");
                self.decide(sense, target, |asm, yes, _| {
                    others
                        .iter()
                        .for_each(|id| asm.branch_mem(Cond::Eq, Size::U32, at(value, Header::SHAPE), id.0, yes));
                    asm.branch_mem(when(sense, Cond::Eq), Size::U32, at(value, Header::SHAPE), last.0, target);
                });
            }
            Condition::SlotIsWatched(slot) => {
                self.either_way(sense, target, |emitter, yes| emitter.branch_slot_watched(value, slot.into(), yes))
            }
            Condition::Inherits => self.either_way(sense, target, |emitter, yes| {
                let (cursor, prototype, no) = (emitter.temporaries[0].gpr(), emitter.gpr(1), emitter.label());
                emitter.branch_object(false, value, no);
                emitter.mov(W64, cursor, value);
                let proxy = emitter.exit(Reason::Proxy);
                emitter.branch_inherits(cursor, prototype, yes, proxy);
                emitter.bind(no);
            }),
            Condition::Float(_) | Condition::Truthy => unreachable!("these have been handled"),
        }
    }

    /// Makes a test of either sense from one that branches only when its answer is yes.
    fn either_way(&mut self, sense: bool, target: Label, test: impl FnOnce(&mut Self, Label)) {
        if sense {
            return test(self, target);
        }
        let yes = self.label();
        test(self, yes);
        self.jump(target);
        self.bind(yes);
    }

    fn branch_on_truth(&mut self, sense: bool, target: Label) {
        if self.input_representation(0) == Representation::Float64 {
            let value = self.fpr(0);
            self.fconst(FLOAT_SCRATCH, 0.0);
            return self.fbranch(
                if sense { FloatCond::OrderedNe } else { FloatCond::UnorderedOrEq },
                value,
                FLOAT_SCRATCH,
                target,
            );
        }
        let (value, ty) = (self.gpr(0), self.input_type(0));
        if self.input_representation(0) != Representation::Tagged || ty.is(Type::SMI) {
            self.branch(when(sense, Cond::Ne), W32, value, 0, target);
        } else if ty.is(Type::ODDBALL) {
            self.branch_is(sense, value, TRUE, target);
        } else if ty.is(Type::OBJECT | Type::NULLISH) {
            self.branch_cell(sense, value, target);
        } else {
            self.branch_truthy(sense, value, target);
        }
    }

    fn branch_on_equality(&mut self, sense: bool, target: Label) {
        let (operands, spare, otherwise) = ([self.gpr(0), self.gpr(1)], self.temporaries[0].fpr(), self.label());
        let slow = self.out_of_line(move |asm| {
            let by_contents = asm.label();
            asm.branch_number(false, operands[0], by_contents);
            asm.unbox_number(spare, operands[0], None);
            asm.unbox_number(FLOAT_SCRATCH, operands[1], None);
            asm.fbranch(if sense { FloatCond::Eq } else { FloatCond::Ne }, spare, FLOAT_SCRATCH, target);
            asm.jump(otherwise);
            asm.bind(by_contents);
            asm.call_preserving(RuntimeCall::StrictlyEqual, &operands.map(Into::into));
            asm.branch_is(sense, SCRATCH, TRUE, target);
            asm.jump(otherwise);
        });
        if (self.input_type(0) | self.input_type(1)).is(Type::STRING) {
            self.branch_strings_equal(sense, operands, target, slow);
        } else {
            self.branch_strictly_equal(sense, operands, target, slow);
        }
        self.bind(otherwise);
    }

    pub fn test(&mut self, condition: Condition, sense: bool) {
        let result = self.result.gpr();
        match condition {
            Condition::Int(_) | Condition::Same => {
                let (cond, width) = if let Condition::Int(cond) = condition { (cond, W32) } else { (Cond::Eq, W64) };
                let (a, b) = (self.gpr(0), self.src(1));
                self.set(when(sense, cond), width, result, a, b);
            }
            Condition::Float(cond) => {
                let (a, b) = (self.fpr(0), self.fpr(1));
                self.fset(if sense { cond } else { cond.negate() }, result, a, b);
            }
            _ => {
                let (holds, done) = (self.label(), self.label());
                self.branch_on(condition, sense, holds);
                self.mov(W32, result, 0);
                self.jump(done);
                self.bind(holds);
                self.mov(W32, result, 1);
                self.bind(done);
            }
        }
    }
}
