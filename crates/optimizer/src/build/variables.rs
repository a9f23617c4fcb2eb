//! Variables in scopes, and global ones. Those that are not expected to change become constants.

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::{MAX_INLINE_ALLOCATION, cell_size, function, property_cell, scope};
use camshaft_abi::value::HOLE;
use camshaft_bytecode::Opcode;

use super::{Builder, Step};
use crate::ir::{Call, Condition, NodeId, Op, Region, Type};
use crate::snapshot::{Detail, Feedback, Place};

fn slot_offset(slot: u32) -> i32 {
    scope::SLOTS + 8 * slot as i32
}

impl Builder<'_> {
    /// What an immutable field of a cell allocated here was initialized to, or else a load of it.
    pub(super) fn load_link(&mut self, holder: NodeId, offset: i32) -> NodeId {
        let initial = self.links.get(&(self.graph.unguarded(holder), offset)).copied();
        initial.unwrap_or_else(|| self.load(holder, offset, Region::IMMUTABLE, Type::INTERNAL))
    }

    pub(super) fn store_link(&mut self, holder: NodeId, offset: i32, value: NodeId) {
        self.store(holder, offset, Region::IMMUTABLE, value);
        self.links.insert((holder, offset), value);
    }

    pub(super) fn outer_scope(&mut self, depth: u32) -> NodeId {
        let mut current = match self.detail(self.frame.callee) {
            Some(&Detail::Closure { scope, .. }) => self.constant(scope),
            _ => self.load_link(self.frame.callee, function::SCOPE),
        };
        for _ in 0..depth {
            current = match self.detail(current) {
                Some(&Detail::Scope { parent: Some(parent) }) => self.constant(parent),
                _ => self.load_link(current, scope::PARENT),
            };
        }
        current
    }

    /// The scope that the instruction addresses, and the slot.
    fn addressed_slot(&mut self) -> (NodeId, u32) {
        let instruction = self.frame.instruction;
        match instruction.opcode {
            Opcode::GetScoped | Opcode::SetScoped => (self.tagged_input(0), instruction.index(0)),
            _ => (self.outer_scope(instruction.index(0)), instruction.index(1)),
        }
    }

    pub(super) fn get_scoped(&mut self) -> NodeId {
        let (holder, slot) = self.addressed_slot();
        match self.graph.value(holder).and_then(|bits| self.snapshot.constants.get(&(bits, Place::ScopeSlot(slot)))) {
            Some(&constant) => self.assumed_constant(constant),
            None => self.load(holder, slot_offset(slot), Region::variable(slot.into()), Type::ANY),
        }
    }

    pub(super) fn set_scoped(&mut self) -> Step<NodeId> {
        let (instruction, (holder, slot)) = (self.frame.instruction, self.addressed_slot());
        let is_outer = instruction.opcode == Opcode::SetOuter;
        let value = self.tagged_input(usize::from(!is_outer));
        let is_watched = !self.frame.function.unwatched_stores.contains(&instruction.offset);
        let store = |builder: &mut Self| {
            builder.store(holder, slot_offset(slot), Region::variable(slot.into()), value);
            Some(value)
        };
        if !is_watched || matches!(self.graph[holder].op, Op::Allocate { .. }) {
            return store(self);
        }
        let through_runtime = |builder: &mut Self| {
            let arguments = [holder, builder.graph.raw(slot.into()), value];
            builder.mark_cold();
            builder.completing_call(Call::SlowPath(Opcode::SetScoped), &arguments, Type::VALUE);
            Some(value)
        };
        self.choose(Condition::SlotIsWatched(slot), &[holder], through_runtime, store)
    }

    pub(super) fn create_scope(&mut self) -> NodeId {
        let descriptor = self.constant_operand();
        let Some(&Detail::ScopeDescriptor { size: size @ 1.., initial: ref slots }) = self.detail(descriptor) else {
            return self.slow_path_giving(Type::INTERNAL);
        };
        let (parent, header) = (self.tagged_input(0), Header::bits(CellType::Scope, slots.len() as u32, 0));
        let created = self.allocate(header, size, None);
        self.store_link(created, scope::PARENT, parent);
        self.store_link(created, scope::DESCRIPTOR, descriptor);
        for (&bits, index) in slots.iter().zip(0..).filter(|&(&bits, _)| bits != HOLE) {
            let initial = self.constant(bits);
            self.store(created, slot_offset(index), Region::variable(index.into()), initial);
        }
        created
    }

    pub(super) fn clone_scope(&mut self) -> NodeId {
        let (original, slots) = (self.tagged_input(0), self.frame.instruction.index(0));
        let size = cell_size(slot_offset(slots) as u32);
        if size > MAX_INLINE_ALLOCATION {
            return self.slow_path_giving(Type::INTERNAL);
        }
        let links = [scope::PARENT, scope::DESCRIPTOR].map(|offset| (offset, self.load_link(original, offset)));
        let values: Vec<NodeId> = (0..slots)
            .map(|slot| self.load(original, slot_offset(slot), Region::variable(slot.into()), Type::ANY))
            .collect();
        let created = self.allocate(Header::bits(CellType::Scope, slots, 0), size, None);
        links.into_iter().for_each(|(offset, link)| self.store_link(created, offset, link));
        values
            .into_iter()
            .zip(0..)
            .for_each(|(value, slot)| self.store(created, slot_offset(slot), Region::variable(slot.into()), value));
        created
    }

    pub(super) fn check_initialized(&mut self) {
        if self.has_failed() {
            self.slow_path();
        } else {
            let operands = [self.tagged_input(0), self.constant(HOLE)];
            self.guard_that(Condition::Same, false, &operands, Reason::Hole);
        }
    }

    /// A property cell's value, which is not the hole.
    pub(super) fn cell_value(&mut self, cell: u64, ty: Type) -> NodeId {
        let holder = self.constant(cell);
        match self.detail(holder) {
            Some(&Detail::PropertyCell(Some(constant))) => self.assumed_constant(constant),
            _ => self.load(holder, property_cell::VALUE, Region::variable(cell), ty),
        }
    }

    pub(super) fn set_cell(&mut self, cell: u64, value: NodeId) -> NodeId {
        let (holder, value) = (self.constant(cell), self.tagged(value));
        self.store(holder, property_cell::VALUE, Region::variable(cell), value);
        value
    }

    pub(super) fn get_global(&mut self) -> Step<NodeId> {
        let Some(&Feedback::Global { cell, stays }) = self.feedback()? else { return Some(self.slow_path()) };
        self.assume(stays);
        Some(self.cell_value(cell, Type::VALUE))
    }

    pub(super) fn set_global(&mut self) -> Step<NodeId> {
        let Some(&Feedback::Global { cell, stays }) = self.feedback()? else { return Some(self.slow_path()) };
        self.assume(stays);
        Some(self.set_cell(cell, self.input(0)))
    }
}
