//! Feedback vectors, and the recording of operand types and call targets in them.
//!
//! A vector holds all that it has cached weakly. Whatever is put in one is tenured, so it needs no barrier, and a minor
//! collection does not look at it.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use camshaft_abi::cache::{Action, ONLY_NAME};
use camshaft_abi::cell::{CellType, Header, ShapeId};
use camshaft_abi::feedback::{self as layout, Seen, call, instance_of};
use camshaft_bytecode::{FeedbackSlot, SlotKind};
use camshaft_heap::{Gc, Trace, Tracer};

use crate::cache::Site;
use crate::cell::assert_layout;
use crate::code::FunctionCode;
use crate::object::PropertyCell;
use crate::shape::ShapeTable;
use crate::{Function, HeapCell, Object, Unpacked, Value, Vm, cell, set};

cell! {
    /// The slots follow. Their count of words is the header's length.
    pub(crate) struct FeedbackVector: FeedbackVector {
        header: Header,
        pub budget: Cell<i32>,
        pub invocation_count: Cell<u32>,
        /// The scratch vector has none.
        pub code: Option<Gc<FunctionCode>>,
    }
}

assert_layout!(FeedbackVector { budget == layout::BUDGET, invocation_count == layout::INVOCATION_COUNT });
const _: () = assert!(size_of::<FeedbackVector>() == layout::SLOTS as usize);

/// What a function keeps in Rust's heap about its vector.
#[derive(Default)]
pub(crate) struct FeedbackNotes {
    /// The slots that may point to cells.
    filled: RefCell<Vec<(FeedbackSlot, SlotKind)>>,
    /// The cells that slots own, such as lists of entries.
    owned: RefCell<Vec<Gc<Header>>>,
}

impl Trace for FeedbackNotes {
    fn trace(&self, tracer: &mut Tracer) {
        self.owned.trace(tracer);
    }
}

impl FeedbackVector {
    /// A function that needs more gets its own vector from its first call.
    pub(crate) const SCRATCH_WORDS: u32 = 1000;

    fn allocate(vm: &mut Vm, code: Option<Gc<FunctionCode>>, words: u32) -> Gc<FeedbackVector> {
        let header = Header::new(CellType::FeedbackVector, words, 0);
        vm.allocate_with_tail(
            FeedbackVector { header, budget: Cell::new(0), invocation_count: Cell::new(0), code },
            8 * words as usize,
        )
    }

    pub(crate) fn scratch(vm: &mut Vm) -> Gc<FeedbackVector> {
        FeedbackVector::allocate(vm, None, Self::SCRATCH_WORDS)
    }

    /// Gives a function its own vector.
    pub(crate) fn create(vm: &mut Vm, code: Gc<FunctionCode>) -> Gc<FeedbackVector> {
        let vector = FeedbackVector::allocate(vm, Some(code), code.bytecode().feedback_words);
        set!(vm, code.feedback, vector);
        vm.heap.tenure(vector);
        vm.feedback_vectors.push(vector);
        vector
    }

    pub(crate) fn is_scratch(&self) -> bool {
        self.code.is_none()
    }

    pub(crate) fn words(&self) -> &[Cell<u64>] {
        // SAFETY: that many words follow the fields.
        unsafe { std::slice::from_raw_parts(self.gc().as_ptr().add(1).cast(), self.header.word.get() as usize) }
    }

    pub(crate) fn slot(&self, slot: FeedbackSlot) -> Slot {
        Slot(NonNull::from(&self.words()[slot.0 as usize..]).cast())
    }

    fn owner(&self) -> Gc<FunctionCode> {
        self.code.expect("the scratch vector caches nothing")
    }

    /// Keeps a cell alive for as long as the vector.
    pub(crate) fn own<T>(&self, vm: &mut Vm, cell: Gc<T>) {
        self.owner().notes.owned.borrow_mut().push(cell.erase());
        vm.heap.write_barrier(self.owner());
    }

    /// Forgets everything, and throws away the code that was built on it.
    pub(crate) fn clear(&self, vm: &mut Vm) {
        if !self.is_scratch() {
            vm.allocation_sites.forget(self.gc());
            self.words().iter().for_each(|word| word.set(0));
            vm.fire_all(self.gc());
        }
    }

    /// Empties what points to dead cells, once marking is over.
    pub(crate) fn prune(&self, shapes: &ShapeTable) {
        let owner = self.owner();
        let mut filled = owner.notes.filled.borrow_mut();
        filled.sort_unstable_by_key(|(slot, _)| slot.0);
        filled.dedup();
        for &(index, kind) in filled.iter() {
            let slot = self.slot(index);
            let is_dead = |offset| slot.cell(offset).is_some_and(|cell| !cell.is_marked());
            match kind {
                // A site whose closures keep dying would otherwise keep expecting the next one to last.
                SlotKind::Call if is_dead(call::TARGET) => {
                    let code =
                        slot.cell(call::TARGET).and_then(cell::downcast::<Function>).map(|function| function.code);
                    slot.word(call::TARGET).set(
                        code.filter(|code| code.is_marked()).map_or(call::ANY_TARGET, |code| code.address() as u64),
                    );
                }
                SlotKind::Global | SlotKind::InstanceOf if is_dead(0) => slot.word(0).set(0),
                SlotKind::ObjectLiteral if !shapes.survives(ShapeId(slot.word(0).get() as u32)) => slot.word(0).set(0),
                SlotKind::LoadElement | SlotKind::StoreElement if is_dead(ONLY_NAME) => slot.forget_only_name(),
                SlotKind::LoadProperty | SlotKind::StoreProperty | SlotKind::LoadElement | SlotKind::StoreElement => {
                    slot.retain_entries(|entry| {
                        let has_cell =
                            [Action::Cell, Action::CellAccessor].map(|action| action as u8).contains(&entry.action);
                        // SAFETY: such an entry holds a property cell, which no collection has freed before this one.
                        let cell = has_cell.then(|| unsafe { Gc::<Header>::from_address(entry.data as usize) });
                        shapes.survives(entry.shape)
                            && shapes.survives(entry.new_shape)
                            && cell.is_none_or(Gc::is_marked)
                    });
                }
                _ => {}
            }
        }
    }
}

/// The address of a feedback slot, as generated code passes it. Its vector is alive.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Slot(NonNull<Cell<u64>>);

impl Slot {
    pub(crate) fn address(self) -> usize {
        self.0.addr().get()
    }

    /// `offset` is within the slot.
    #[inline(always)]
    pub(crate) fn word(&self, offset: i32) -> &Cell<u64> {
        // SAFETY: callers use the offsets of the slot's own kind.
        unsafe { self.0.byte_offset(offset as isize).as_ref() }
    }

    /// How often a call site has run, which is the upper half of a word.
    pub(crate) fn call_count(self) -> u32 {
        (self.word(call::COUNT - 4).get() >> 32) as u32
    }

    /// A word that is a cell, or else a small number.
    pub(crate) fn cell(self, offset: i32) -> Option<Gc<Header>> {
        let word = self.word(offset).get();
        // SAFETY: pruning clears the word before its cell is freed.
        (word > call::ANY_TARGET).then(|| unsafe { Gc::from_address(word as usize) })
    }

    #[inline(always)]
    pub(crate) fn is_scratch(self, vm: &Vm) -> bool {
        vm.roots().scratch_feedback.words().as_ptr_range().contains(&self.0.as_ptr().cast_const())
    }

    /// Finds the vector, in order to put a cell or a shape in the slot. That is slow, and fails for the scratch one.
    pub(crate) fn site(self, vm: &Vm, kind: SlotKind) -> Option<Site> {
        if self.is_scratch(vm) {
            return None;
        }
        let vector = cell::downcast::<FeedbackVector>(vm.heap.cell_containing(self.address())?)?;
        let index = FeedbackSlot(((self.address() - vector.words().as_ptr().addr()) / 8) as u32);
        if self.word(0).get() as u32 == 0 {
            vector.owner().notes.filled.borrow_mut().push((index, kind));
        }
        Some(Site { vector, index, kind })
    }

    #[inline(always)]
    pub(crate) fn record(self, seen: Seen) {
        self.word(0).update(|word| word | u64::from(seen.0) << (8 * Seen::OFFSET));
    }

    pub(crate) fn cache_global(self, vm: &mut Vm, cell: Gc<PropertyCell>) {
        if self.site(vm, SlotKind::Global).is_some() {
            vm.heap.tenure(cell);
            vm.tracing_cache(self, SlotKind::Global, None, |_| self.word(0).set(cell.address() as u64));
        }
    }

    /// Widens a call's feedback from nothing to one closure, to one literal, to anything.
    pub(crate) fn record_call(self, vm: &mut Vm, callee: Gc<Object>) {
        if self.site(vm, SlotKind::Call).is_none() {
            return;
        }
        let code_of = |cell| cell::downcast::<Function>(cell).map(|function| function.code.erase());
        let target = match self.cell(call::TARGET) {
            None => Some(callee.erase()),
            Some(earlier) => code_of(earlier).filter(|&code| Some(code) == code_of(callee.erase())),
        };
        target.inspect(|&target| vm.heap.tenure(target));
        let word = target.map_or(call::ANY_TARGET, |target| target.address() as u64);
        vm.tracing_cache(self, SlotKind::Call, None, |_| self.word(call::TARGET).set(word));
    }

    pub(crate) fn has_given_up_on_constructors(self) -> bool {
        self.word(instance_of::CONSTRUCTOR).get() == instance_of::ANY_CONSTRUCTOR
    }
}

impl Value {
    #[inline(always)]
    pub(crate) fn seen(self) -> Seen {
        match self.unpack() {
            Unpacked::Number(_) if self.as_smi().is_some() => Seen::SMI,
            Unpacked::Number(_) => Seen::DOUBLE,
            Unpacked::Undefined | Unpacked::Null => Seen::NULLISH,
            Unpacked::Boolean(_) => Seen::BOOLEAN,
            Unpacked::String(_) => Seen::STRING,
            Unpacked::Symbol(_) => Seen::SYMBOL,
            Unpacked::BigInt(_) => Seen::BIGINT,
            Unpacked::Object(_) => Seen::OBJECT,
        }
    }
}
