//! The code for loads, stores and allocation.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{Header, TypedKind};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::layout::{array, object, store, string};
use camshaft_abi::value::{TRUE, UNDEFINED};
use camshaft_handlers::{access_size, at};
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Cond, FloatCond, Fpr, Gpr, Label, Mem, Shift, Size, Src, W32, W64};

use super::emitter::Emitter;
use crate::ir::{Access, Barrier, ByteOrder, GcPoint, Op};

fn size_of_field(access: Access) -> Size {
    if access.representation == Representation::Int32 { Size::U32 } else { Size::U64 }
}

fn bytes_size(kind: TypedKind) -> Size {
    match kind {
        TypedKind::Float32 => Size::U32,
        TypedKind::Float64 => Size::U64,
        _ => access_size(kind),
    }
}

impl Emitter<'_> {
    pub fn access(&mut self) {
        let (base, result) = (self.gpr(0), self.result);
        match self.node.op {
            Op::Load(access) => self.load(size_of_field(access), result.gpr(), at(base, access.offset)),
            Op::Store(access, barrier) => {
                let value = self.src(1);
                self.store(size_of_field(access), at(base, access.offset), value);
                self.barrier(barrier, None, value);
            }
            Op::SetShape(set) => {
                let shape = self.graph[set].ids[0];
                self.store(Size::U32, at(base, Header::SHAPE), shape.0);
            }
            Op::LoadPrototype => self.load_prototype(result.gpr(), base),
            Op::LoadElement => {
                let slot = self.element(8, store::VALUES);
                self.load_word(result.gpr(), slot);
            }
            Op::StoreElement(barrier) => {
                let (slot, value) = (self.element(8, store::VALUES), self.src(2));
                self.store_word(slot, value);
                self.barrier(barrier, Some(slot), value);
            }
            Op::LoadTyped(kind) => {
                let element = self.element(kind.size(), 0);
                if kind.is_float() {
                    self.load_typed_float(kind, result.fpr(), element);
                    self.make_nan_canonical(result.fpr());
                } else {
                    self.load_typed_integer(kind, result.gpr(), element);
                }
            }
            Op::StoreTyped(kind) => {
                let (element, value) = (self.element(kind.size(), 0), self.inputs[2]);
                if kind.is_float() {
                    self.store_typed_float(kind, element, value.fpr())
                } else {
                    self.store(access_size(kind), element, value.src())
                }
            }
            _ => {
                self.mov(W32, SCRATCH, UNDEFINED);
                self.select(Cond::Eq, W64, base, 0, result.gpr(), SCRATCH, base);
            }
        }
    }

    fn make_nan_canonical(&mut self, double: Fpr) {
        let done = self.label();
        let nan = self.out_of_line(move |asm| {
            asm.fconst(double, f64::NAN);
            asm.jump(done);
        });
        self.fbranch(FloatCond::Unordered, double, double, nan);
        self.bind(done);
    }

    /// Reorders the low bytes of the scratch register, if the machine's order is not the one wanted.
    fn order_bytes(&mut self, kind: TypedKind, order: ByteOrder) {
        if order == ByteOrder::BigEndian && kind.size() > 1 {
            self.byte_swap(if kind.size() == 8 { W64 } else { W32 }, SCRATCH, SCRATCH);
            if kind.size() == 2 {
                self.shift(
                    if kind == TypedKind::Int16 { Shift::Right } else { Shift::RightUnsigned },
                    W32,
                    SCRATCH,
                    SCRATCH,
                    16,
                );
            }
        }
    }

    pub fn load_bytes(&mut self, kind: TypedKind, order: ByteOrder) {
        let (bytes, result) = (self.element(1, 0), self.result);
        self.load(bytes_size(kind), SCRATCH, bytes);
        self.order_bytes(kind, order);
        match kind {
            TypedKind::Float32 => self.single_bits_to_float(result.fpr(), SCRATCH),
            TypedKind::Float64 => self.bits_to_float(result.fpr(), SCRATCH),
            _ => return self.mov(W32, result.gpr(), SCRATCH),
        }
        self.make_nan_canonical(result.fpr());
    }

    pub fn store_bytes(&mut self, kind: TypedKind, order: ByteOrder) {
        let (bytes, value) = (self.element(1, 0), self.inputs[2]);
        match kind {
            TypedKind::Float32 => self.float_to_single_bits(SCRATCH, value.fpr()),
            TypedKind::Float64 => self.float_to_bits(SCRATCH, value.fpr()),
            _ => self.mov(W32, SCRATCH, value.gpr()),
        }
        self.order_bytes(kind, order);
        self.store(bytes_size(kind), bytes, SCRATCH);
    }

    fn barrier(&mut self, barrier: Barrier, slot: Option<Mem>, value: Src) {
        if let (Barrier::Needed, Src::Reg(value)) = (barrier, value) {
            let (cell, done) = (self.gpr(0), self.label());
            let old = self.out_of_line(move |asm| asm.remember(cell, slot, value, done));
            self.branch_if_old(cell, old);
            self.bind(done);
        }
    }

    /// A label that has the runtime make the result, and then goes to `done`.
    fn made_by_runtime(&mut self, call: RuntimeCall, arguments: Vec<Src>, result: Gpr, done: Label) -> Label {
        self.out_of_line(move |asm| {
            asm.call_preserving(call, &arguments);
            asm.mov(W64, result, SCRATCH);
            asm.jump(done);
        })
    }

    pub fn allocation(&mut self) {
        let (result, done) = (self.result.gpr(), self.label());
        if let Op::Allocate { size, header, collection, .. } = self.node.op {
            let call = if collection == GcPoint::Folded { RuntimeCall::AllocateFolded } else { RuntimeCall::Allocate };
            let exhausted = self.made_by_runtime(call, vec![size.into()], result, done);
            self.allocate(result, size, exhausted);
            self.bind(done);
            return self.store_word(at(result, 0), header);
        }
        let input = self.gpr(0);
        match self.node.op {
            Op::ReserveElements => {
                let (index, exit) = (self.gpr(1), self.exit(Reason::CouldNotGrow));
                let grow = self.out_of_line(move |asm| {
                    let by_runtime = asm.label();
                    asm.branch(Cond::Above, W32, index, at(input, array::LENGTH), by_runtime);
                    asm.mov(W64, SCRATCH, input);
                    asm.call_stub(Stub::GrowElements);
                    asm.mov(W64, result, SCRATCH);
                    asm.branch(Cond::Ne, W64, result, 0, done);
                    asm.bind(by_runtime);
                    asm.call_preserving(RuntimeCall::ReserveElements, &[input.into(), index.into()]);
                    asm.branch_is(false, SCRATCH, TRUE, exit);
                    asm.load_word(result, at(input, array::ELEMENTS));
                    asm.jump(done);
                });
                self.load_word(result, at(input, array::ELEMENTS));
                self.branch_flags(true, result, store::COPY_ON_WRITE, grow);
                self.branch(Cond::AboveEq, W32, index, at(result, Header::LENGTH), grow);
            }
            Op::ReserveOutOfLine(index) => {
                let grow =
                    self.made_by_runtime(RuntimeCall::GrowOutOfLine, vec![input.into(), index.into()], result, done);
                self.load_word(result, at(input, object::OUT_OF_LINE));
                self.branch(Cond::Eq, W64, result, 0, grow);
                self.branch_mem(Cond::BelowEq, Size::U32, at(result, Header::LENGTH), index, grow);
            }
            Op::Flatten => {
                let rope = self.made_by_runtime(RuntimeCall::FlattenString, vec![input.into()], result, done);
                self.branch_flags(true, input, string::ROPE, rope);
                self.mov(W64, result, input);
            }
            Op::CodeUnit => {
                let index = self.gpr(1);
                self.load_code_unit(result, input, index);
            }
            _ => {
                let absent = self.made_by_runtime(RuntimeCall::StringOfCodeUnit, vec![input.into()], result, done);
                self.load_character_string(result, input, absent);
            }
        }
        self.bind(done);
    }
}
