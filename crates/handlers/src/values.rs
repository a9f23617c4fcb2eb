//! Testing, boxing and unboxing values. All three tiers emit these sequences.
//!
//! A test branches when its answer equals `sense`, and otherwise falls through.

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::context;
use camshaft_abi::layout::string;
use camshaft_abi::value::{FALSE, NULL, TRUE, UNDEFINED, UNDEFINED_BIT};
use camshaft_bytecode::TypeName;
use camshaft_masm::regs::{FLOAT_SCRATCH, SCRATCH};
use camshaft_masm::{Alu, Cond, FloatCond, Fpr, Gpr, Label, Size, Test, W32, W64};

use crate::roles::SMI_TAG;
use crate::{Assembler, at, context_field};

fn when(sense: bool, cond: Cond) -> Cond {
    if sense { cond } else { cond.negate() }
}

fn when_bits(sense: bool, test: Test) -> Test {
    if sense { test } else { test.negate() }
}

impl Assembler {
    /// Emits a test of several steps. `body` gets the labels for yes and for no, and ends by testing with `sense`.
    pub fn decide(&mut self, sense: bool, target: Label, body: impl FnOnce(&mut Assembler, Label, Label)) {
        let otherwise = self.label();
        let (yes, no) = if sense { (target, otherwise) } else { (otherwise, target) };
        body(self, yes, no);
        self.bind(otherwise);
    }

    pub fn branch_smi(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch(when(sense, Cond::AboveEq), W64, value, SMI_TAG, target);
    }

    pub fn branch_number(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch_test(when_bits(sense, Test::NonZero), W64, value, SMI_TAG, target);
    }

    pub fn branch_cell(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch_test(when_bits(sense, Test::Zero), W64, value, context_field(context::NOT_CELL_MASK), target);
    }

    pub fn branch_is(&mut self, sense: bool, value: Gpr, bits: u64, target: Label) {
        self.branch(when(sense, Cond::Eq), W64, value, bits, target);
    }

    pub fn branch_nullish(&mut self, sense: bool, value: Gpr, target: Label) {
        self.alu(Alu::Or, W64, SCRATCH, value, UNDEFINED_BIT);
        self.branch_is(sense, SCRATCH, UNDEFINED, target);
    }

    pub fn branch_boolean(&mut self, sense: bool, value: Gpr, target: Label) {
        self.alu(Alu::Or, W64, SCRATCH, value, TRUE ^ FALSE);
        self.branch_is(sense, SCRATCH, TRUE, target);
    }

    /// Compares the type of a value that is a cell.
    pub fn branch_type(&mut self, cond: Cond, cell: Gpr, cell_type: CellType, target: Label) {
        self.branch_mem(cond, Size::U8, at(cell, Header::TYPE), cell_type as i32, target);
    }

    pub fn branch_flags(&mut self, sense: bool, cell: Gpr, flags: u8, target: Label) {
        self.branch_test_mem(when_bits(sense, Test::NonZero), Size::U8, at(cell, Header::FLAGS), flags.into(), target);
    }

    /// Tests that any value is a cell, and that its type compares so.
    pub fn branch_cell_of(&mut self, sense: bool, value: Gpr, cond: Cond, cell_type: CellType, target: Label) {
        self.decide(sense, target, |asm, _, no| {
            asm.branch_cell(false, value, no);
            asm.branch_type(when(sense, cond), value, cell_type, target);
        });
    }

    pub fn branch_object(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch_cell_of(sense, value, Cond::AboveEq, CellType::FIRST_OBJECT, target);
    }

    pub fn branch_callable(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch_cell_of(sense, value, Cond::AboveEq, CellType::FIRST_CALLABLE, target);
    }

    pub fn branch_string(&mut self, sense: bool, value: Gpr, target: Label) {
        self.branch_cell_of(sense, value, Cond::Eq, CellType::String, target);
    }

    pub fn branch_type_of(&mut self, sense: bool, value: Gpr, name: TypeName, target: Label) {
        match name {
            TypeName::Undefined => self.branch_is(sense, value, UNDEFINED, target),
            TypeName::Boolean => self.branch_boolean(sense, value, target),
            TypeName::Number => self.branch_number(sense, value, target),
            TypeName::String => self.branch_string(sense, value, target),
            TypeName::Symbol => self.branch_cell_of(sense, value, Cond::Eq, CellType::Symbol, target),
            TypeName::BigInt => self.branch_cell_of(sense, value, Cond::Eq, CellType::BigInt, target),
            TypeName::Function => self.branch_callable(sense, value, target),
            TypeName::Object => self.decide(sense, target, |asm, yes, no| {
                asm.branch_is(true, value, NULL, yes);
                asm.branch_object(false, value, no);
                asm.branch_type(when(sense, Cond::Below), value, CellType::FIRST_CALLABLE, target);
            }),
        }
    }

    /// <https://tc39.es/ecma262/#sec-toboolean>
    pub fn branch_truthy(&mut self, sense: bool, value: Gpr, target: Label) {
        self.decide(sense, target, |asm, yes, no| {
            let (not_cell, number, double) = (asm.label(), asm.label(), asm.label());
            asm.branch_cell(false, value, not_cell);
            asm.branch_type(Cond::AboveEq, value, CellType::FIRST_OBJECT, yes);
            asm.branch_type(Cond::Eq, value, CellType::Symbol, yes);
            asm.branch_mem(Cond::Ne, Size::U32, at(value, string::LENGTH), 0, yes);
            asm.jump(no);
            asm.bind(number);
            asm.branch_smi(false, value, double);
            asm.branch(Cond::Ne, W32, value, 0, yes);
            asm.jump(no);
            asm.bind(double);
            // Without its sign, and less one, a zero wraps around to join the NaNs above infinity.
            asm.alu(Alu::Add, W64, SCRATCH, value, SMI_TAG);
            asm.alu(Alu::Add, W64, SCRATCH, SCRATCH, SCRATCH);
            asm.alu(Alu::Sub, W64, SCRATCH, SCRATCH, 1);
            asm.shift(camshaft_masm::Shift::RightUnsigned, W64, SCRATCH, SCRATCH, 53);
            asm.branch(Cond::Ne, W32, SCRATCH, 0x7FF, yes);
            asm.jump(no);
            asm.bind(not_cell);
            asm.branch_number(true, value, number);
            asm.branch_is(sense, value, TRUE, target);
        });
    }

    /// Compares two strings by their identity, length and interning, and goes to `slow` if that does not decide.
    pub fn branch_strings_equal(&mut self, sense: bool, [a, b]: [Gpr; 2], target: Label, slow: Label) {
        self.decide(sense, target, |asm, yes, no| {
            asm.branch(Cond::Eq, W64, a, b, yes);
            asm.load(Size::U8, SCRATCH, at(a, Header::FLAGS));
            asm.alu(Alu::And, W32, SCRATCH, SCRATCH, at(b, Header::FLAGS));
            asm.branch_test(Test::NonZero, W32, SCRATCH, i32::from(string::ATOM), no);
            asm.load(Size::U32, SCRATCH, at(a, string::LENGTH));
            asm.branch(Cond::Eq, W32, SCRATCH, at(b, string::LENGTH), slow);
            if !sense {
                asm.jump(no);
            }
        });
    }

    /// Compares any two values with `===`, but goes to `slow` for two numbers of which one is a double, and for
    /// cells whose contents decide.
    pub fn branch_strictly_equal(&mut self, sense: bool, [a, b]: [Gpr; 2], target: Label, slow: Label) {
        self.decide(sense, target, |asm, yes, no| {
            let (not_cell, by_bits) = (asm.label(), asm.label());
            asm.branch_cell(false, a, not_cell);
            asm.branch_type(Cond::AboveEq, a, CellType::FIRST_OBJECT, by_bits);
            asm.branch_type(Cond::Eq, a, CellType::BigInt, slow);
            asm.branch_type(Cond::Ne, a, CellType::String, by_bits);
            asm.branch_string(false, b, no);
            asm.branch_strings_equal(false, [a, b], no, slow);
            asm.jump(yes);
            asm.bind(not_cell);
            asm.branch_number(false, a, by_bits);
            asm.branch_number(false, b, no);
            asm.branch_smi(false, a, slow);
            asm.branch_smi(false, b, slow);
            asm.bind(by_bits);
            asm.branch(when(sense, Cond::Eq), W64, a, b, target);
        });
    }

    /// `integer` has its upper half clear.
    pub fn box_smi(&mut self, dst: Gpr, integer: Gpr) {
        self.alu(Alu::Add, W64, dst, integer, SMI_TAG);
    }

    pub fn box_boolean(&mut self, dst: Gpr, bit: Gpr) {
        self.alu(Alu::Add, W32, dst, bit, FALSE);
    }

    pub fn box_double(&mut self, dst: Gpr, double: Fpr) {
        self.float_to_bits(dst, double);
        self.alu(Alu::Sub, W64, dst, dst, SMI_TAG);
    }

    /// `value` is boxed as a double.
    pub fn unbox_double(&mut self, dst: Fpr, value: Gpr) {
        self.alu(Alu::Add, W64, SCRATCH, value, SMI_TAG);
        self.bits_to_float(dst, SCRATCH);
    }

    /// Unboxes either kind of number. With no label, the value is known to be one.
    pub fn unbox_number(&mut self, dst: Fpr, value: Gpr, not_number: Option<Label>) {
        let (smi, done) = (self.label(), self.label());
        self.branch_smi(true, value, smi);
        not_number.inspect(|&label| self.branch_number(false, value, label));
        self.unbox_double(dst, value);
        self.jump(done);
        self.bind(smi);
        self.int_to_float(W32, dst, value);
        self.bind(done);
    }

    /// Converts a double that is exactly an integer of 32 bits. Minus zero becomes zero.
    pub fn double_to_int32(&mut self, dst: Gpr, double: Fpr, inexact: Label) {
        self.truncate_float(W32, dst, double);
        self.int_to_float(W32, FLOAT_SCRATCH, dst);
        self.fbranch(FloatCond::Ne, double, FLOAT_SCRATCH, inexact);
    }

    /// Branches if `double`, which `integer` was converted from, was minus zero, or anything negative that became zero.
    pub fn branch_minus_zero(&mut self, integer: Gpr, double: Fpr, target: Label) {
        let nonzero = self.label();
        self.branch(Cond::Ne, W32, integer, 0, nonzero);
        self.float_to_bits(SCRATCH, double);
        self.branch(Cond::Lt, W64, SCRATCH, 0, target);
        self.bind(nonzero);
    }

    /// Replaces any NaN by the one that is safe to box.
    pub fn canonicalize_nan(&mut self, double: Fpr) {
        let ordered = self.label();
        self.fbranch(FloatCond::Ordered, double, double, ordered);
        self.fconst(double, f64::NAN);
        self.bind(ordered);
    }
}
