//! Properties and elements. These run the commonest actions of a site's first entry; the stubs run the rest.

use camshaft_abi::cache::{Action, Entry};
use camshaft_abi::cell::{Header, TypedKind};
use camshaft_abi::layout::{array, object, property_cell, string};
use camshaft_bytecode::Opcode;
use camshaft_masm::regs::SCRATCH;
use camshaft_masm::{Cond, Gpr, Label, Mem, Size, W32, W64};

use crate::elements::ElementAccess;
use crate::{Handler, at};

/// Checks the receiver against the site's first entry, and has `run` emit each likely one of `actions`.
fn run_first_entry(
    h: &mut Handler,
    actions: &[Action],
    prepare: impl FnOnce(&mut Handler) -> Gpr,
    run: impl Fn(&mut Handler, Action, ElementAccess),
) {
    let actions = h.likely_actions(actions);
    if actions.is_empty() {
        return h.slow_path();
    }
    let (receiver, entry, slow) = (h.input(0), h.slot(), h.slow());
    h.branch_cell(false, receiver, slow);
    h.load(Size::U32, SCRATCH, at(receiver, Header::SHAPE));
    h.branch(Cond::Ne, W32, SCRATCH, entry.offset(Entry::SHAPE), slow);
    let access = ElementAccess { object: receiver, index: prepare(h), entry, miss: slow };
    for action in actions {
        h.case(|h, other| {
            h.branch_mem(Cond::Ne, Size::U8, entry.offset(Entry::ACTION), action as i32, other);
            run(h, action, access);
        });
    }
}

pub(super) fn get_property(h: &mut Handler) {
    let actions: &[Action] = match h.opcode {
        Opcode::GetLength => &[Action::ArrayLength, Action::StringLength, Action::InlineField],
        Opcode::GetSuperProperty => &[Action::Cell],
        _ => &[Action::InlineField, Action::Cell, Action::OutOfLineField],
    };
    run_first_entry(
        h,
        actions,
        |h| h.temp(),
        |h, action, ElementAccess { object, index: value, entry, .. }| {
            h.load_cached(action, value, object, entry);
            h.result(value);
        },
    );
}

impl crate::Assembler {
    /// Runs an action that only loads.
    pub(crate) fn load_cached(&mut self, action: Action, dst: Gpr, receiver: Gpr, entry: Mem) {
        match action {
            Action::InlineField | Action::InlineAccessor => {
                self.load(Size::U32, dst, entry.offset(Entry::OFFSET));
                self.load_word(dst, Mem::indexed(receiver, dst, 1, 0));
            }
            Action::OutOfLineField | Action::OutOfLineAccessor => {
                self.load_word(SCRATCH, at(receiver, object::OUT_OF_LINE));
                self.load_cached(Action::InlineField, dst, SCRATCH, entry);
            }
            Action::Cell | Action::CellAccessor => {
                self.load_word(dst, entry.offset(Entry::DATA));
                self.load_word(dst, at(dst, property_cell::VALUE));
            }
            Action::Missing => self.mov(W64, dst, camshaft_abi::value::UNDEFINED),
            Action::ArrayLength | Action::StringLength | Action::TypedArrayLength => {
                let length = match action {
                    Action::ArrayLength => array::LENGTH,
                    Action::StringLength => string::LENGTH,
                    _ => camshaft_abi::layout::typed_array::LENGTH,
                };
                self.load(Size::U32, dst, at(receiver, length));
                self.box_smi(dst, dst);
            }
            _ => unreachable!("{action:?} is not a load of a named property"),
        }
    }

    /// Checks a store to a field, and changes the shape if it adds one. Gives the cell to write, and where.
    pub(crate) fn writable_field(
        &mut self,
        action: Action,
        receiver: Gpr,
        value: Gpr,
        entry: Mem,
        miss: Label,
    ) -> (Gpr, Mem) {
        let (offset, mut holder) = (self.temp(), receiver);
        self.branch(Cond::Below, W64, value, entry.offset(Entry::DATA), miss);
        self.load(Size::U32, offset, entry.offset(Entry::OFFSET));
        if action == Action::OutOfLineField {
            holder = self.temp();
            self.load_word(holder, at(receiver, object::OUT_OF_LINE));
            self.branch(Cond::Eq, W64, holder, 0, miss);
            // A store's last slot is at eight times its capacity.
            self.shift(camshaft_masm::Shift::RightUnsigned, W32, SCRATCH, offset, 3);
            self.branch(Cond::Above, W32, SCRATCH, at(holder, Header::LENGTH), miss);
        }
        self.load(Size::U32, SCRATCH, entry.offset(Entry::NEW_SHAPE));
        self.store(Size::U32, at(receiver, Header::SHAPE), SCRATCH);
        (holder, Mem::indexed(holder, offset, 1, 0))
    }
}

pub(super) fn set_property(h: &mut Handler) {
    let actions = [Action::InlineField, Action::OutOfLineField];
    run_first_entry(
        h,
        &actions,
        |h| h.input(1),
        |h, action, ElementAccess { object, index: value, entry, miss }| {
            let (holder, field) = h.writable_field(action, object, value, entry, miss);
            h.store_with_barrier(holder, field, value, false);
        },
    );
}

fn smi_index(h: &mut Handler) -> Gpr {
    let (index, slow) = (h.input(1), h.slow());
    h.branch_smi(false, index, slow);
    h.mov(W32, index, index);
    index
}

/// Has `run` emit the access for each kind of typed array that the entry may name.
fn by_typed_kind(h: &mut Handler, access: ElementAccess, run: impl Fn(&mut Handler, TypedKind)) {
    let cached_kind = access.entry.offset(Entry::OFFSET);
    if let Some(kind) = h.tier.feedback().map(|words| Entry::from_words(words).offset) {
        h.branch_mem(Cond::Ne, Size::U32, cached_kind, kind, access.miss);
        return run(h, TypedKind::INLINE[kind as usize]);
    }
    let (selector, labels) = (h.temp(), TypedKind::INLINE.iter().map(|_| h.label()).collect::<Vec<_>>());
    h.load(Size::U32, selector, cached_kind);
    h.jump_table(selector, &labels);
    for (&kind, label) in TypedKind::INLINE.iter().zip(labels) {
        h.bind(label);
        run(h, kind);
        h.next();
    }
}

pub(super) fn get_element(h: &mut Handler) {
    run_first_entry(h, &[Action::ArrayElement, Action::TypedElement], smi_index, |h, action, access| {
        let value = h.temp();
        if action == Action::ArrayElement {
            h.load_array_element(value, access, access.miss, access.miss);
            return h.result(value);
        }
        by_typed_kind(h, access, |h, kind| {
            h.load_typed_element(kind, value, access, access.miss);
            h.result(value);
        });
    });
}

pub(super) fn set_element(h: &mut Handler) {
    let actions = [Action::ArrayElement, Action::TypedElement, Action::DoubleElement];
    run_first_entry(h, &actions, smi_index, |h, action, access| {
        let value = h.input(2);
        if action == Action::TypedElement {
            return by_typed_kind(h, access, |h, kind| h.store_typed_element(kind, value, access));
        }
        let elements = h.temp();
        h.branch(Cond::Below, W64, value, access.entry.offset(Entry::DATA), access.miss);
        let slot = h.writable_array_element(elements, access);
        if action == Action::DoubleElement {
            h.rebox_as_double(value, value);
            h.store_word(slot, value);
        } else {
            h.store_with_barrier(elements, slot, value, true);
        }
    });
}
