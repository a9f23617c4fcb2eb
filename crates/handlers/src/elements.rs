//! Reading and writing elements as cache entries direct: the sequences that handlers and stubs share.

use camshaft_abi::cache::{Entry, flags};
use camshaft_abi::cell::{Header, TypedKind};
use camshaft_abi::layout::{array, store, string, typed_array};
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Alu, Cond, Fpr, Gpr, Label, Mem, Size, Test, W32, W64};

use crate::{Assembler, at};

/// How an element of an integer kind is loaded and stored.
pub fn access_size(kind: TypedKind) -> Size {
    match kind {
        TypedKind::Int8 => Size::I8,
        TypedKind::Uint8 | TypedKind::Uint8Clamped => Size::U8,
        TypedKind::Int16 => Size::I16,
        TypedKind::Uint16 | TypedKind::Float16 => Size::U16,
        TypedKind::Int32 | TypedKind::Uint32 | TypedKind::Float32 => Size::U32,
        TypedKind::Float64 | TypedKind::BigInt64 | TypedKind::BigUint64 => Size::U64,
    }
}

/// An element access whose receiver has passed an entry's guard.
#[derive(Clone, Copy)]
pub(crate) struct ElementAccess {
    pub object: Gpr,
    /// A Smi's low half, zero-extended, so a negative index is past any end.
    pub index: Gpr,
    pub entry: Mem,
    pub miss: Label,
}

impl Assembler {
    /// Loads an element of an integer kind, as 32 bits.
    pub fn load_typed_integer(&mut self, kind: TypedKind, dst: Gpr, element: Mem) {
        self.load(access_size(kind), dst, element);
        if matches!(kind, TypedKind::Int8 | TypedKind::Int16) {
            self.mov(W32, dst, dst);
        }
    }

    /// The NaN that this may load is not yet safe to box.
    pub fn load_typed_float(&mut self, kind: TypedKind, dst: Fpr, element: Mem) {
        if kind == TypedKind::Float32 { self.fload32(dst, element) } else { self.fload(dst, element) }
    }

    pub fn store_typed_float(&mut self, kind: TypedKind, element: Mem, src: Fpr) {
        if kind == TypedKind::Float32 { self.fstore32(element, src) } else { self.fstore(element, src) }
    }

    pub fn clamp_to_byte(&mut self, dst: Gpr, integer: Gpr) {
        let done = self.label();
        self.mov(W32, dst, integer);
        self.branch(Cond::BelowEq, W32, dst, 0xFF, done);
        // All ones if it was positive, and else zero.
        self.shift(camshaft_masm::Shift::Right, W32, dst, dst, 31);
        self.not(W32, dst, dst);
        self.extend(Size::U8, dst, dst);
        self.bind(done);
    }

    /// Loads a code unit of a flat string.
    pub fn load_code_unit(&mut self, dst: Gpr, flat: Gpr, index: Gpr) {
        let (wide, done) = (self.label(), self.label());
        self.load_word(SCRATCH, at(flat, string::DATA));
        self.branch_flags(true, flat, string::TWO_BYTE, wide);
        self.load(Size::U8, dst, Mem::indexed(SCRATCH, index, 1, 0));
        self.jump(done);
        self.bind(wide);
        self.load(Size::U16, dst, Mem::indexed(SCRATCH, index, 2, 0));
        self.bind(done);
    }

    /// The string of one code unit, if the runtime has it ready.
    pub fn load_character_string(&mut self, dst: Gpr, unit: Gpr, absent: Label) {
        self.branch(Cond::Above, W32, unit, 0xFF, absent);
        self.load_word(SCRATCH, crate::context_field(camshaft_abi::context::CHARACTER_STRINGS));
        self.load_word(dst, Mem::indexed(SCRATCH, unit, 8, 0));
        self.branch(Cond::Eq, W64, dst, 0, absent);
    }

    /// Goes to `miss` unless the entry allows what `flag` stands for.
    pub(crate) fn require(&mut self, access: ElementAccess, flag: u8) {
        self.branch_test_mem(Test::Zero, Size::U8, access.entry.offset(Entry::FLAGS), flag.into(), access.miss);
    }

    pub(crate) fn load_array_element(&mut self, dst: Gpr, access: ElementAccess, past_end: Label, hole: Label) {
        self.branch(Cond::AboveEq, W32, access.index, at(access.object, array::LENGTH), past_end);
        self.load_word(dst, at(access.object, array::ELEMENTS));
        self.load_word(dst, Mem::indexed(dst, access.index, 8, store::VALUES));
        self.branch(Cond::Eq, W64, dst, 0, hole);
    }

    /// Checks the index, and gives the element's place.
    fn typed_element(&mut self, kind: TypedKind, data: Gpr, access: ElementAccess, past_end: Label) -> Mem {
        self.branch(Cond::AboveEq, W64, access.index, at(access.object, typed_array::LENGTH), past_end);
        self.load_word(data, at(access.object, typed_array::DATA));
        Mem::indexed(data, access.index, kind.size(), 0)
    }

    pub(crate) fn load_typed_element(&mut self, kind: TypedKind, dst: Gpr, access: ElementAccess, past_end: Label) {
        self.scope(|asm| {
            let (element, double, done) =
                (asm.typed_element(kind, dst, access, past_end), asm.float_temp(), asm.label());
            if kind.is_float() {
                asm.load_typed_float(kind, double, element);
                asm.canonicalize_nan(double);
                return asm.box_double(dst, double);
            }
            asm.load_typed_integer(kind, dst, element);
            if kind == TypedKind::Uint32 {
                let small = asm.label();
                asm.branch(Cond::Ge, W32, dst, 0, small);
                asm.require(access, flags::NOT_SMI);
                asm.int_to_float(W64, double, dst);
                asm.box_double(dst, double);
                asm.jump(done);
                asm.bind(small);
            }
            asm.box_smi(dst, dst);
            asm.bind(done);
        });
    }

    pub(crate) fn store_typed_element(&mut self, kind: TypedKind, value: Gpr, access: ElementAccess) {
        self.scope(|asm| {
            let (data, double) = (asm.temp(), asm.float_temp());
            let element = asm.typed_element(kind, data, access, access.miss);
            if kind.is_float() {
                asm.unbox_number(double, value, Some(access.miss));
                return asm.store_typed_float(kind, element, double);
            }
            if kind == TypedKind::Uint8Clamped {
                asm.branch_smi(false, value, access.miss);
                asm.clamp_to_byte(SCRATCH, value);
                return asm.store(Size::U8, element, SCRATCH);
            }
            let ready = asm.label();
            asm.mov(W32, SCRATCH, value);
            asm.branch_smi(true, value, ready);
            asm.branch_number(false, value, access.miss);
            asm.require(access, flags::NOT_SMI);
            asm.unbox_double(double, value);
            asm.truncate_float64_checked(SCRATCH, double, access.miss);
            asm.bind(ready);
            asm.store(access_size(kind), element, SCRATCH);
        });
    }

    /// Finds where an array's element is written, and appends a slot if the entry allows. It cannot miss afterwards.
    pub(crate) fn writable_array_element(&mut self, elements: Gpr, access: ElementAccess) -> Mem {
        let (length, ready) = (at(access.object, array::LENGTH), self.label());
        self.load_word(elements, at(access.object, array::ELEMENTS));
        self.branch_flags(true, elements, store::COPY_ON_WRITE, access.miss);
        self.branch(Cond::Below, W32, access.index, length, ready);
        self.branch(Cond::Ne, W32, access.index, length, access.miss);
        self.require(access, flags::OUT_OF_BOUNDS);
        self.branch(Cond::AboveEq, W32, access.index, at(elements, Header::LENGTH), access.miss);
        self.alu_mem(Alu::Add, Size::U32, length, 1);
        self.bind(ready);
        Mem::indexed(elements, access.index, 8, store::VALUES)
    }

    /// Boxes a number as a double, as the elements of an array of doubles are.
    pub(crate) fn rebox_as_double(&mut self, dst: Gpr, number: Gpr) {
        self.scope(|asm| {
            let (double, done) = (asm.float_temp(), asm.label());
            asm.mov(W64, dst, number);
            asm.branch_smi(false, number, done);
            asm.int_to_float(W32, double, number);
            asm.box_double(dst, double);
            asm.bind(done);
        });
    }
}
