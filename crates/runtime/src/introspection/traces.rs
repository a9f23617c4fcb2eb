//! The traces of inline caches and of changes of elements kind.

use camshaft_abi::cache::Entry;
use camshaft_abi::cell::ElementsKind;
use camshaft_bytecode::{OperandKind, SlotKind};
use camshaft_heap::Gc;

use super::brief::kind_name;
use super::feedback::cache_state;
use crate::feedback::Slot;
use crate::options::show;
use crate::stack::Activation;
use crate::{Object, Vm};

fn place(activation: Activation) -> String {
    format!(" in {} at <{}>", activation.code.label(), activation.location())
}

impl Vm {
    /// Runs `update`, which teaches the running instruction's cache something: this entry, if it has entries.
    #[inline]
    pub(crate) fn tracing_cache(
        &mut self,
        slot: Slot,
        kind: SlotKind,
        entry: Option<Entry>,
        update: impl FnOnce(&mut Vm),
    ) {
        let before = self.options.traces.inline_caches.then(|| cache_state(slot, kind));
        update(self);
        before.inspect(|before| self.print_cache_change(slot, kind, before, entry));
    }

    #[cold]
    fn print_cache_change(&self, slot: Slot, kind: SlotKind, before: &str, entry: Option<Entry>) {
        let Some(at) = self.top_activation().filter(|at| !at.code.source.is_builtin) else { return };
        let (bytecode, after) = (at.code.bytecode(), cache_state(slot, kind));
        let instruction = bytecode.instruction_at(at.offset);
        let cache = match kind {
            SlotKind::LoadProperty => "Load",
            SlotKind::StoreProperty => "Store",
            SlotKind::LoadElement => "KeyedLoad",
            SlotKind::StoreElement => "KeyedStore",
            SlotKind::Global => "Global",
            SlotKind::InstanceOf => "InstanceOf",
            // Calls and `new` keep their targets in the same way.
            _ if instruction.opcode.slot_kind() == Some(SlotKind::Construct) => "Construct",
            _ => "Call",
        };
        let name =
            instruction.opcode.position_of(OperandKind::Constant, 0).map(|_| bytecode.constant(instruction.constant()));
        let target = || {
            slot.cell(0)
                .filter(|_| kind.is_call() || kind == SlotKind::InstanceOf)
                .map(|target| self.brief_cell(target))
        };
        let learned = name
            .map(ToString::to_string)
            .into_iter()
            .chain(entry.map(|entry| self.describe_entry(entry)).or_else(target));
        show!(
            self,
            "[{cache}IC{} ({before} -> {after}){}]",
            place(at),
            learned.fold(String::new(), |all, each| all + " " + &each)
        );
    }

    /// The object is about to get this kind.
    #[cold]
    pub(crate) fn trace_elements_transition(&self, object: Gc<Object>, kind: ElementsKind) {
        let old = object.elements_kind(self);
        // `Array.prototype` is an empty array that gets its dictionary when the library makes it.
        let is_array_prototype =
            object.dense_length(self) == 0 && object.prototype(self).is_some_and(|each| each.prototype(self).is_none());
        if old != kind && old != ElementsKind::None && !is_array_prototype {
            let (from, to, at) = (kind_name(old), kind_name(kind), self.visible_activations().next().map(place));
            show!(
                self,
                "elements transition [{from} -> {to}]{} for {}",
                at.unwrap_or_default(),
                self.brief_cell(object)
            );
        }
    }
}
