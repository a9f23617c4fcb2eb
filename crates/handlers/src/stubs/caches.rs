//! The stubs that run a site's whole cache: every entry, every action, and the megamorphic tables.
//!
//! Each has its slow path's signature, leaves those arguments intact, and on a miss jumps to that slow path.

use camshaft_abi::cache::{Action, Entry, MORE, MORE_ENTRIES, MegamorphicLine, ONLY_NAME, flags};
use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::cell::{CellType, Header, ShapeId, TypedKind};
use camshaft_abi::context;
use camshaft_abi::feedback::instance_of;
use camshaft_abi::frame::{MIN_ARGUMENT_SLOTS, Marker, argument_word, outgoing_size};
use camshaft_abi::layout::{accessor, array, enumerator, function, object, property_cell, store, string};
use camshaft_abi::value::{FALSE, NULL, TRUE, UNDEFINED};
use camshaft_bytecode::Opcode;
use camshaft_masm::regs::{ARGS, RETURN, SCRATCH, SP};
use camshaft_masm::{Alu, Cond, Gpr, Label, Mem, Shift, Size, Src, Test, W32, W64};

use crate::elements::ElementAccess;
use crate::roles::{ARGUMENT_WORD, CALLEE};
use crate::{Assembler, at, context_field};

/// Emits a stub that takes `N` arguments. `body` never falls through.
fn fronting<const N: usize>(asm: &mut Assembler, slow_path: i32, body: impl FnOnce(&mut Assembler, [Gpr; N], Label)) {
    let (arguments, miss) = (std::array::from_fn(|index| asm.claim(ARGS[1 + index])), asm.label());
    body(asm, arguments, miss);
    asm.bind(miss);
    asm.prepare_runtime_call();
    asm.jump_to(context_field(slow_path));
}

fn give(asm: &mut Assembler, value: u64) {
    asm.mov(W64, RETURN, value);
    asm.ret();
}

/// The search for the entry that applies to a receiver and a key.
#[derive(Clone, Copy)]
struct Search {
    shape: Gpr,
    entry: Gpr,
    /// Where in the context the megamorphic table is.
    table: i32,
    hit: Label,
    miss: Label,
}

impl Search {
    fn new(asm: &mut Assembler, receiver: Gpr, table: i32, miss: Label) -> Search {
        let (shape, entry, hit, known) = (asm.claim(RETURN), asm.temp(), asm.label(), asm.label());
        let is_cell = asm.label();
        asm.branch_cell(true, receiver, is_cell);
        asm.branch_number(false, receiver, miss);
        asm.mov(W32, shape, ShapeId::NUMBER.0);
        asm.jump(known);
        asm.bind(is_cell);
        asm.load(Size::U32, shape, at(receiver, Header::SHAPE));
        asm.bind(known);
        Search { shape, entry, table, hit, miss }
    }

    /// Looks through a site's entries, or if it is megamorphic in the table under `key`.
    fn in_site(self, asm: &mut Assembler, site: Gpr, key: Src) {
        let (cached, megamorphic) = (at(self.entry, Entry::SHAPE), asm.label());
        asm.mov(W64, self.entry, site);
        asm.branch_mem(Cond::Eq, Size::U32, cached, ShapeId::MEGAMORPHIC.0, megamorphic);
        asm.branch(Cond::Eq, W32, self.shape, cached, self.hit);
        asm.branch_mem(Cond::Eq, Size::U32, cached, ShapeId::NONE.0, self.miss);
        asm.load_word(self.entry, at(site, MORE));
        asm.branch(Cond::Eq, W64, self.entry, 0, self.miss);
        asm.alu(Alu::Add, W64, self.entry, self.entry, MORE_ENTRIES - Entry::SIZE);
        let again = asm.here();
        asm.alu(Alu::Add, W64, self.entry, self.entry, Entry::SIZE);
        asm.branch(Cond::Eq, W32, self.shape, cached, self.hit);
        asm.branch_mem(Cond::Ne, Size::U32, cached, ShapeId::NONE.0, again);
        asm.jump(self.miss);
        asm.bind(megamorphic);
        self.in_table(asm, key);
    }

    /// Falls through on a hit.
    fn in_table(self, asm: &mut Assembler, key: Src) {
        let line = self.entry;
        asm.shift(Shift::Left, W32, line, self.shape, MegamorphicLine::SHAPE_SHIFT);
        asm.alu(Alu::Add, W32, line, line, self.shape);
        asm.alu(Alu::Add, W32, line, line, key);
        asm.alu(Alu::Mul, W32, line, line, MegamorphicLine::MULTIPLIER as i32);
        asm.shift(Shift::RightUnsigned, W32, line, line, 32 - MegamorphicLine::COUNT_LOG2);
        asm.shift(Shift::Left, W32, line, line, MegamorphicLine::SIZE_LOG2);
        asm.alu(Alu::Add, W64, line, line, context_field(self.table));
        asm.branch(Cond::Ne, W32, self.shape, at(line, Entry::SHAPE), self.miss);
        asm.branch_mem(Cond::Ne, Size::U64, at(line, MegamorphicLine::KEY), key, self.miss);
    }

    /// Searches for a key of any type. Returns the label of a hit for a Smi; one for a name falls through.
    fn keyed(self, asm: &mut Assembler, site: Gpr, key: Gpr) -> Label {
        let (named, only_name, element_hit) = (asm.label(), asm.label(), asm.label());
        asm.branch_smi(false, key, named);
        Search { hit: element_hit, ..self }.in_site(asm, site, MegamorphicLine::ELEMENTS_KEY.into());
        asm.jump(element_hit);
        asm.bind(only_name);
        self.in_site(asm, site, key.into());
        asm.jump(self.hit);
        asm.bind(named);
        asm.branch(Cond::Eq, W64, key, at(site, ONLY_NAME), only_name);
        asm.branch_test_mem(Test::Zero, Size::U8, at(site, Entry::FLAGS), flags::NAMED.into(), self.miss);
        asm.branch_mem(Cond::Eq, Size::U64, context_field(self.table), 0, self.miss);
        // Only atoms and symbols are in the table, so any other key just misses.
        self.in_table(asm, key.into());
        element_hit
    }

    /// Has `run` emit each of `actions`, commonest first, which must end in a jump or a return.
    fn dispatch(self, asm: &mut Assembler, actions: &[Action], mut run: impl FnMut(&mut Assembler, Action)) {
        for &action in actions {
            let other = asm.label();
            asm.branch_mem(Cond::Ne, Size::U8, at(self.entry, Entry::ACTION), action as i32, other);
            asm.scope(|asm| run(asm, action));
            asm.bind(other);
        }
        asm.jump(self.miss);
    }

    fn by_typed_kind(self, asm: &mut Assembler, mut run: impl FnMut(&mut Assembler, TypedKind)) {
        let labels: Vec<Label> = TypedKind::INLINE.iter().map(|_| asm.label()).collect();
        asm.load(Size::U32, self.shape, at(self.entry, Entry::OFFSET));
        asm.jump_table(self.shape, &labels);
        for (&kind, label) in TypedKind::INLINE.iter().zip(labels) {
            asm.bind(label);
            run(asm, kind);
        }
    }
}

const ACCESSORS: [Action; 3] = [Action::CellAccessor, Action::InlineAccessor, Action::OutOfLineAccessor];

/// Calls half of the accessor in the return register. With a value it is the setter.
fn call_accessor(asm: &mut Assembler, receiver: Gpr, value: Option<Gpr>, miss: Label) {
    asm.load_word(RETURN, at(RETURN, if value.is_some() { accessor::SETTER } else { accessor::GETTER }));
    asm.branch(Cond::Eq, W64, RETURN, 0, miss);
    asm.build_marked_frame(Marker::Stub, outgoing_size(1));
    asm.store_word(at(SP, 0), receiver);
    (1..=MIN_ARGUMENT_SLOTS as i32).for_each(|index| asm.store_word(at(SP, 8 * index), UNDEFINED));
    value.inspect(|&value| asm.store_word(at(SP, 8), value));
    asm.mov(W64, CALLEE, RETURN);
    asm.mov(W32, ARGUMENT_WORD, argument_word::new(value.is_some().into()));
    asm.call_callee();
    asm.leave_and_return();
}

/// Loads the dense elements of an object that is not an array, and checks the index.
fn object_element(asm: &mut Assembler, elements: Gpr, access: ElementAccess, past_end: Label) -> Mem {
    asm.load_word(elements, at(access.object, object::OUT_OF_LINE));
    asm.load_word(elements, at(elements, object::OUT_OF_LINE_ELEMENTS));
    asm.branch(Cond::AboveEq, W32, access.index, at(elements, Header::LENGTH), past_end);
    Mem::indexed(elements, access.index, 8, store::VALUES)
}

/// Runs the entry that a search has found, if it is an accessor or one of `loads`.
fn load_on_hit(asm: &mut Assembler, search: Search, loads: &[Action], holder: Gpr, receiver: Gpr) {
    asm.bind(search.hit);
    search.dispatch(asm, &[loads, &ACCESSORS].concat(), |asm, action| {
        asm.load_cached(action, RETURN, holder, at(search.entry, 0));
        if ACCESSORS.contains(&action) { call_accessor(asm, receiver, None, search.miss) } else { asm.ret() }
    });
}

pub(super) fn get_super(asm: &mut Assembler) {
    fronting(asm, context::slow_path(Opcode::GetSuperProperty), |asm, [base, key, receiver, site], miss| {
        let search = Search::new(asm, base, context::MEGAMORPHIC_LOADS, miss);
        search.in_site(asm, site, key.into());
        load_on_hit(asm, search, &[Action::Cell, Action::Missing], base, receiver);
    });
}

pub(super) fn get(asm: &mut Assembler, opcode: Opcode) {
    use Action::*;
    fronting(asm, context::slow_path(opcode), |asm, [receiver, key, site], miss| {
        let search = Search::new(asm, receiver, context::MEGAMORPHIC_LOADS, miss);
        let entry = at(search.entry, 0);
        let element_hit = (opcode == Opcode::GetElement).then(|| search.keyed(asm, site, key));
        if element_hit.is_none() {
            search.in_site(asm, site, key.into());
        }
        let loads = [InlineField, Cell, OutOfLineField, Missing, ArrayLength, StringLength, TypedArrayLength];
        load_on_hit(asm, search, &loads, receiver, receiver);

        let Some(element_hit) = element_hit else { return };
        let (access, past_end, hole) =
            (ElementAccess { object: receiver, index: asm.temp(), entry, miss }, asm.label(), asm.label());
        asm.bind(element_hit);
        asm.mov(W32, access.index, key);
        search.dispatch(asm, &[ArrayElement, TypedElement, StringElement, ObjectElement], |asm, action| {
            match action {
                ArrayElement => asm.load_array_element(RETURN, access, past_end, hole),
                TypedElement => {
                    return search.by_typed_kind(asm, |asm, kind| {
                        asm.load_typed_element(kind, RETURN, access, past_end);
                        asm.ret();
                    });
                }
                StringElement => {
                    asm.branch(Cond::AboveEq, W32, access.index, at(receiver, string::LENGTH), past_end);
                    asm.branch_flags(true, receiver, string::ROPE, miss);
                    asm.load_code_unit(RETURN, receiver, access.index);
                    asm.load_character_string(RETURN, RETURN, miss);
                }
                _ => {
                    let element = object_element(asm, RETURN, access, past_end);
                    asm.load_word(RETURN, element);
                    asm.branch(Cond::Eq, W64, RETURN, 0, hole);
                }
            }
            asm.ret();
        });
        give_if_absent(asm, access, past_end, hole, UNDEFINED);
    });
}

/// The entries are those of a load.
pub(super) fn has(asm: &mut Assembler) {
    use Action::*;
    fronting(asm, context::slow_path(Opcode::HasProperty), |asm, [receiver, key, site], miss| {
        let (yes, no, past_end, hole) = (asm.label(), asm.label(), asm.label(), asm.label());
        asm.branch_object(false, receiver, miss);
        let search = Search::new(asm, receiver, context::MEGAMORPHIC_LOADS, miss);
        let (element_hit, action) = (search.keyed(asm, site, key), at(search.entry, Entry::ACTION));
        asm.bind(search.hit);
        asm.branch_mem(Cond::Eq, Size::U8, action, Missing as i32, no);
        asm.branch_mem(Cond::Eq, Size::U8, action, Runtime as i32, miss);
        asm.bind(yes);
        give(asm, TRUE);

        let access = ElementAccess { object: receiver, index: asm.temp(), entry: at(search.entry, 0), miss };
        asm.bind(element_hit);
        asm.mov(W32, access.index, key);
        search.dispatch(asm, &[ArrayElement, ObjectElement], |asm, action| {
            if action == ArrayElement {
                asm.load_array_element(RETURN, access, past_end, hole);
            } else {
                let element = object_element(asm, RETURN, access, past_end);
                asm.branch_mem(Cond::Eq, Size::U64, element, 0, hole);
            }
            asm.jump(yes);
        });
        give_if_absent(asm, access, past_end, hole, FALSE);
        asm.bind(no);
        give(asm, FALSE);
    });
}

/// Binds the labels for an element that is not there, and gives `result` if the entry says that none is inherited.
fn give_if_absent(asm: &mut Assembler, access: ElementAccess, past_end: Label, hole: Label, result: u64) {
    asm.bind(past_end);
    asm.branch(Cond::Lt, W32, access.index, 0, access.miss);
    asm.require(access, flags::OUT_OF_BOUNDS);
    give(asm, result);
    asm.bind(hole);
    asm.require(access, flags::HOLE);
    give(asm, result);
}

/// Stores with the barrier, and returns.
fn store_and_return(asm: &mut Assembler, cell: Gpr, slot: Mem, value: Gpr, is_element: bool) {
    let (old, done) = (asm.label(), asm.label());
    asm.store_word(slot, value);
    asm.branch_if_old(cell, old);
    asm.bind(done);
    give(asm, UNDEFINED);
    asm.bind(old);
    asm.remember(cell, is_element.then_some(slot), value, done);
}

/// Tries to grow an array whose store is full, if the entry appends and so does this access.
fn make_room_to_append(asm: &mut Assembler, elements: Gpr, access: ElementAccess) {
    let ready = asm.label();
    asm.branch(Cond::Ne, W32, access.index, at(access.object, array::LENGTH), ready);
    asm.load_word(elements, at(access.object, array::ELEMENTS));
    asm.branch(Cond::Below, W32, access.index, at(elements, Header::LENGTH), ready);
    asm.require(access, flags::OUT_OF_BOUNDS);
    asm.mov(W64, SCRATCH, access.object);
    asm.call_stub(Stub::GrowElements);
    asm.bind(ready);
}

pub(super) fn set(asm: &mut Assembler, opcode: Opcode) {
    use Action::*;
    fronting(asm, context::slow_path(opcode), |asm, [receiver, key, value, site], miss| {
        let search = Search::new(asm, receiver, context::MEGAMORPHIC_STORES, miss);
        let entry = at(search.entry, 0);
        let element_hit = (opcode == Opcode::SetElement).then(|| search.keyed(asm, site, key));
        match opcode {
            Opcode::SetProperty => search.in_site(asm, site, key.into()),
            Opcode::DefineProperty => {
                // A definition ignores the setters that an assignment would call, so it has lines of its own.
                asm.scope(|asm| {
                    let marked = asm.temp();
                    asm.alu(Alu::Or, W64, marked, key, MegamorphicLine::DEFINITION_BIT);
                    search.in_site(asm, site, marked.into());
                });
            }
            Opcode::DefinePrivateField | Opcode::DefinePrivateMethod => asm.scope(|asm| {
                let (marked, other_name) = (asm.temp(), asm.label());
                asm.alu(Alu::Or, W64, marked, key, MegamorphicLine::DEFINITION_BIT);
                asm.branch(Cond::Ne, W64, key, at(site, ONLY_NAME), other_name);
                search.in_site(asm, site, marked.into());
                asm.jump(search.hit);
                asm.bind(other_name);
                asm.branch_mem(Cond::Eq, Size::U64, context_field(search.table), 0, miss);
                search.in_table(asm, marked.into());
            }),
            _ => {}
        }
        asm.bind(search.hit);
        search.dispatch(asm, &[&[InlineField, OutOfLineField, Cell][..], &ACCESSORS].concat(), |asm, action| {
            match action {
                InlineField | OutOfLineField => {
                    let (holder, field) = asm.writable_field(action, receiver, value, entry, miss);
                    store_and_return(asm, holder, field, value, false);
                }
                Cell => {
                    asm.load_word(RETURN, entry.offset(Entry::DATA));
                    store_and_return(asm, RETURN, at(RETURN, property_cell::VALUE), value, false);
                }
                _ => {
                    asm.load_cached(action, RETURN, receiver, entry);
                    call_accessor(asm, receiver, Some(value), miss);
                }
            }
        });

        let Some(element_hit) = element_hit else { return };
        let (access, elements) = (ElementAccess { object: receiver, index: asm.temp(), entry, miss }, RETURN);
        asm.bind(element_hit);
        asm.mov(W32, access.index, key);
        search.dispatch(asm, &[ArrayElement, DoubleElement, TypedElement, ObjectElement], |asm, action| {
            if action == TypedElement {
                return search.by_typed_kind(asm, |asm, kind| {
                    asm.store_typed_element(kind, value, access);
                    give(asm, UNDEFINED);
                });
            }
            asm.branch(Cond::Below, W64, value, entry.offset(Entry::DATA), miss);
            let slot = if action == ObjectElement {
                object_element(asm, elements, access, miss)
            } else {
                make_room_to_append(asm, elements, access);
                asm.writable_array_element(elements, access)
            };
            if action == DoubleElement {
                asm.rebox_as_double(value, value);
            }
            store_and_return(asm, elements, slot, value, true);
        });
    });
}

impl Assembler {
    fn load_prototype_or_zero(&mut self, dst: Gpr, object: Gpr) {
        self.load(Size::U32, dst, at(object, Header::SHAPE));
        self.shift(Shift::Left, W64, dst, dst, 3);
        self.alu(Alu::Add, W64, dst, dst, context_field(context::PROTOTYPES));
        self.load_word(dst, at(dst, 0));
    }

    pub fn load_prototype(&mut self, dst: Gpr, object: Gpr) {
        self.load_prototype_or_zero(dst, object);
        self.mov(W32, SCRATCH, NULL);
        self.select(Cond::Eq, W64, dst, 0, dst, SCRATCH, dst);
    }

    /// Walks the prototype chain of an object in `cursor`, which it changes, and branches if `prototype` is on it. A
    /// chain that ends in a proxy goes on wherever the proxy says, so that goes to `unknown`.
    pub fn branch_inherits(&mut self, cursor: Gpr, prototype: Gpr, target: Label, unknown: Label) {
        const { assert!(CellType::CallableProxy as u8 == CellType::Proxy as u8 + 1) };
        let (again, end) = (self.here(), self.label());
        self.load_prototype_or_zero(SCRATCH, cursor);
        self.branch(Cond::Eq, W64, SCRATCH, prototype, target);
        self.branch(Cond::Eq, W64, SCRATCH, 0, end);
        self.mov(W64, cursor, SCRATCH);
        self.jump(again);
        self.bind(end);
        self.load(Size::U8, SCRATCH, at(cursor, Header::TYPE));
        self.alu(Alu::Sub, W32, SCRATCH, SCRATCH, CellType::Proxy as i32);
        self.branch(Cond::BelowEq, W32, SCRATCH, 1, unknown);
    }
}

pub(super) fn instance_of(asm: &mut Assembler) {
    fronting(asm, context::slow_path(Opcode::InstanceOf), |asm, [value, constructor, site], miss| {
        let (yes, no) = (asm.label(), asm.label());
        asm.branch(Cond::Ne, W64, constructor, at(site, instance_of::CONSTRUCTOR), miss);
        asm.branch_object(false, value, no);
        let (cursor, prototype) = (asm.temp(), asm.temp());
        asm.mov(W64, cursor, value);
        asm.load_word(prototype, at(site, instance_of::PROTOTYPE));
        asm.branch_inherits(cursor, prototype, yes, miss);
        asm.bind(no);
        give(asm, FALSE);
        asm.bind(yes);
        give(asm, TRUE);
    });
}

pub(super) fn for_in_next(asm: &mut Assembler) {
    fronting(asm, context::slow_path(Opcode::ForInNext), |asm, [state], miss| {
        let (keys, index, done) = (asm.claim(RETURN), asm.temp(), asm.label());
        asm.load_word(keys, at(state, enumerator::KEYS));
        asm.load(Size::U32, index, at(state, enumerator::NEXT));
        asm.branch(Cond::AboveEq, W32, index, at(keys, Header::LENGTH), done);
        asm.load_word(SCRATCH, at(state, enumerator::OBJECT));
        asm.load(Size::U32, SCRATCH, at(SCRATCH, Header::SHAPE));
        asm.branch(Cond::Ne, W32, SCRATCH, at(state, enumerator::SHAPE), miss);
        asm.alu_mem(Alu::Add, Size::U32, at(state, enumerator::NEXT), 1);
        asm.load_word(RETURN, Mem::indexed(keys, index, 8, store::VALUES));
        asm.ret();
        asm.bind(done);
        give(asm, UNDEFINED);
    });
}

pub(super) fn create_receiver(asm: &mut Assembler) {
    fronting(asm, context::runtime_call(RuntimeCall::CreateReceiver), |asm, [callee, new_target], miss| {
        let (created, header, size, is_base) = (asm.claim(RETURN), asm.temp(), asm.temp(), asm.label());
        asm.branch_flags(true, callee, function::BASE_CONSTRUCTOR, is_base);
        asm.branch_flags(false, callee, function::CONSTRUCTOR, miss);
        give(asm, UNDEFINED);
        asm.bind(is_base);
        asm.branch_type(Cond::Ne, new_target, CellType::Function, miss);
        asm.load_word(header, at(new_target, function::INSTANCE_HEADER));
        asm.branch(Cond::Eq, W64, header, 0, miss);
        asm.load(Size::U16, size, at(new_target, function::INSTANCE_SIZE));
        asm.allocate(created, size, miss);
        asm.store_word(at(created, 0), header);
        asm.ret();
    });
}
