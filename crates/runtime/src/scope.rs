//! Scopes: the heap homes of captured variables, and the watching of slots that are written only once.

use std::cell::Cell;
use std::sync::Arc;

use camshaft_abi::cell::{CellType, Header};
use camshaft_abi::layout::scope::{self as layout, WATCHED};
use camshaft_abi::layout::{MAX_INLINE_ALLOCATION, cell_size, scope_descriptor};
use camshaft_bytecode::{BindingKind, ScopeKind, ScopeLayout};
use camshaft_heap::{Field, Gc, Trace, Tracer};

use crate::cell::assert_layout;
use crate::watchpoints::Fact;
use crate::{Bytes, Chars, Completion, HeapCell, Object, PropertyKey, Store, Value, Vm, cell, set};

/// What is known of a slot in the first instance of a scope. Generated code only tests it for zero.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum SlotState {
    Unwatched,
    Unwritten,
    WrittenOnce,
    /// It is written often, and other modules may have copies of it.
    Mirrored,
}

cell! {
    /// What the instances of one scope in the source share.
    pub(crate) struct ScopeDescriptor: ScopeDescriptor {
        header: Header,
        pub initial: Gc<Store>,
        states_address: Cell<usize>,
        pub instance_size: Cell<u32>,
        states: Field<Option<Gc<Bytes>>>,
        /// For each slot of a module's scope, the imports that follow it: a list of a scope, a slot and the rest.
        mirrors: Field<Option<Gc<Store>>>,
        pub layout: Arc<ScopeLayout>,
    }
}

assert_layout!(ScopeDescriptor {
    initial == scope_descriptor::INITIAL,
    states_address == scope_descriptor::WATCHED_SLOTS,
    instance_size == scope_descriptor::INSTANCE_SIZE,
});

impl ScopeDescriptor {
    pub(crate) fn new(vm: &mut Vm, layout: Arc<ScopeLayout>) -> Gc<ScopeDescriptor> {
        let initial = Store::new(vm, layout.slots.len());
        for (index, _) in layout.slots.iter().enumerate().filter(|(_, slot)| slot.kind == BindingKind::Var) {
            initial.set(&mut vm.heap, index, Value::UNDEFINED);
        }
        let (header, states) = (Header::new(CellType::ScopeDescriptor, 0, 0), Field::new(None));
        vm.allocate(ScopeDescriptor {
            header,
            initial,
            states_address: Cell::new(0),
            instance_size: Cell::new(0),
            states,
            mirrors: Field::new(None),
            layout,
        })
    }

    /// Sets up the watching of the first instance, after which generated code may make the others.
    fn start_watching(&self, vm: &mut Vm) {
        let states = Bytes::new(vm, self.layout.slots.len() as u32);
        for (state, slot) in states.cells().iter().zip(&self.layout.slots) {
            state.set(if slot.written_once { SlotState::Unwatched } else { SlotState::Unwritten } as u8);
        }
        set!(vm, self.states, Some(states));
        self.states_address.set(states.cells().as_ptr().expose_provenance());
        let size = cell_size(layout::SLOTS as u32 + 8 * self.layout.slots.len() as u32);
        self.instance_size.set(if size <= MAX_INLINE_ALLOCATION { size } else { 0 });
    }

    /// Whether a store to this slot may have to go through the runtime. Once it need not, it never will.
    pub(crate) fn watches(&self, slot: u32) -> bool {
        self.states.get().is_none_or(|states| states.cells()[slot as usize].get() != SlotState::Unwatched as u8)
    }
}

/// The slots follow. Their count is the header's length.
#[repr(C)]
pub(crate) struct Scope {
    header: Header,
    pub parent: Option<Gc<Scope>>,
    pub descriptor: Gc<ScopeDescriptor>,
}

assert_layout!(Scope { parent == layout::PARENT, descriptor == layout::DESCRIPTOR });

// SAFETY: it starts with a header, and is made only here and by generated code.
unsafe impl HeapCell for Scope {
    const TYPE: CellType = CellType::Scope;
}

impl Trace for Scope {
    fn trace(&self, tracer: &mut Tracer) {
        self.parent.trace(tracer);
        tracer.mark(self.descriptor);
        self.slots().iter().for_each(|slot| slot.get().trace(tracer));
    }
}

impl Scope {
    pub(crate) fn empty(vm: &mut Vm) -> Gc<Scope> {
        let descriptor =
            ScopeDescriptor::new(vm, Arc::new(ScopeLayout { kind: ScopeKind::Declarative, slots: Vec::new() }));
        Scope::new(vm, None, descriptor)
    }

    pub(crate) fn new(vm: &mut Vm, parent: Option<Gc<Scope>>, descriptor: Gc<ScopeDescriptor>) -> Gc<Scope> {
        let is_first = descriptor.states.get().is_none();
        if is_first {
            descriptor.start_watching(vm);
        }
        let initial = descriptor.initial;
        let scope = Scope::with_values(vm, parent, descriptor, initial.iter(0..initial.capacity()));
        scope.header.set(if is_first { WATCHED } else { 0 });
        scope
    }

    pub(crate) fn duplicate(&self, vm: &mut Vm) -> Gc<Scope> {
        Scope::with_values(vm, self.parent, self.descriptor, self.slots().iter().map(Cell::get))
    }

    fn with_values(
        vm: &mut Vm,
        parent: Option<Gc<Scope>>,
        descriptor: Gc<ScopeDescriptor>,
        values: impl ExactSizeIterator<Item = Option<Value>>,
    ) -> Gc<Scope> {
        let header = Header::new(CellType::Scope, values.len() as u32, 0);
        let scope = vm.allocate_with_tail(Scope { header, parent, descriptor }, 8 * values.len());
        scope.slots().iter().zip(values).for_each(|(slot, value)| slot.set(value));
        scope
    }

    fn slots(&self) -> &[Cell<Option<Value>>] {
        // SAFETY: that many slots follow the fields.
        unsafe { std::slice::from_raw_parts(self.gc().as_ptr().add(1).cast(), self.header.word.get() as usize) }
    }

    /// This scope and those around it.
    pub(crate) fn chain(&self) -> impl Iterator<Item = Gc<Scope>> + use<> {
        std::iter::successors(Some(self.gc()), |scope| scope.parent)
    }

    pub(crate) fn get(&self, slot: u32) -> Option<Value> {
        self.slots()[slot as usize].get()
    }

    fn state(&self, slot: u32) -> Option<&Cell<u8>> {
        let address = self.descriptor.states_address.get() + slot as usize;
        // SAFETY: the descriptor of a watched scope keeps a state for each slot.
        self.header
            .has(WATCHED)
            .then(|| unsafe { &*std::ptr::with_exposed_provenance::<Cell<u8>>(address) })
            .filter(|state| state.get() != 0)
    }

    pub(crate) fn set(&self, vm: &mut Vm, slot: u32, value: Option<Value>) {
        let old = self.slots()[slot as usize].replace(value);
        vm.heap.write_barrier(self.gc());
        let Some(state) = self.state(slot) else { return };
        let mirrors = self.descriptor.mirrors.get().and_then(|mirrors| mirrors.get(slot as usize));
        for mirror in std::iter::successors(mirrors.and_then(Value::downcast::<Store>), |mirror| mirror.get_cell(2)) {
            let target = mirror.get_cell::<Scope>(0).zip(mirror.get(1).and_then(Value::as_array_index));
            target.inspect(|&(scope, slot)| scope.set(vm, slot, value));
        }
        // A declaration without a value does not count as the one write.
        if state.get() != SlotState::Mirrored as u8 && (old.is_some() || value != Some(Value::UNDEFINED)) {
            state.set(match mirrors {
                _ if state.get() == SlotState::Unwritten as u8 => SlotState::WrittenOnce,
                Some(_) => SlotState::Mirrored,
                None => SlotState::Unwatched,
            } as u8);
            vm.fire(self.gc(), Fact::ScopeSlot(slot));
        }
    }

    /// Sends every store to a module's exported slot through the runtime, since an import may come to follow it.
    pub(crate) fn export(&self, vm: &mut Vm, slot: u32) {
        let descriptor = self.descriptor;
        let mirrors = descriptor.mirrors.get().unwrap_or_else(|| Store::new(vm, self.slots().len()));
        set!(vm, descriptor.mirrors, Some(mirrors));
        mirrors.set(&mut vm.heap, slot as usize, Value::UNDEFINED);
        let state = &descriptor.states.get().expect("a module's scope is the first of its kind");
        state.cells()[slot as usize].update(|state| state.max(SlotState::Unwritten as u8));
    }

    /// Makes a slot of another scope follow an exported slot of this one.
    pub(crate) fn mirror(&self, vm: &mut Vm, slot: u32, target: Gc<Scope>, target_slot: u32) {
        let mirrors = self.descriptor.mirrors.get().expect("the slot is exported");
        let rest = mirrors.get(slot as usize).expect("the slot is exported");
        let mirror = Store::from_values(vm, &[target.into(), target_slot.into(), rest]);
        mirrors.set(&mut vm.heap, slot as usize, Value::from(mirror));
        if let Some(value) = self.get(slot) {
            target.set(vm, target_slot, Some(value));
        }
    }

    /// The slot's value if it is not expected to change, and whether that needs [`Fact::ScopeSlot`] to be watched.
    pub(crate) fn constant(&self, slot: u32) -> Option<(Value, bool)> {
        let value = self.get(slot).filter(|value| !value.is_undefined())?;
        let is_watched = self.state(slot).is_some_and(|state| state.get() != SlotState::Mirrored as u8);
        (is_watched || self.descriptor.layout.slots[slot as usize].written_once).then_some((value, is_watched))
    }

    fn eval_target(&self) -> Gc<Scope> {
        self.chain().find(|scope| scope.descriptor.layout.kind == ScopeKind::EvalTarget).expect("the code has a target")
    }

    pub(crate) fn set_eval_variable(&self, vm: &mut Vm, name: PropertyKey, value: Value) -> Completion<()> {
        self.eval_target().dynamic_bindings().map_or(Ok(()), |variables| variables.set(vm, name, value))
    }

    /// Declares a variable of sloppy `eval` code.
    pub(crate) fn declare_eval_variable(&self, vm: &mut Vm, name: PropertyKey) -> Completion<()> {
        let target = self.eval_target();
        let atom = name.as_name().expect("a variable's name is a string");
        if target.descriptor.layout.slots.iter().any(|slot| Chars::from(&slot.name) == atom.flat_chars()) {
            return Ok(());
        }
        let variables = target.dynamic_bindings().unwrap_or_else(|| {
            let variables = Object::with_prototype(vm, None);
            variables.flags().set(EVAL_VARIABLES);
            target.set(vm, 0, Some(variables.into()));
            variables
        });
        if variables.has_property(vm, name)? {
            Ok(())
        } else {
            variables.create_data_property(vm, name, Value::UNDEFINED)
        }
    }

    fn dynamic_bindings(&self) -> Option<Gc<Object>> {
        (self.descriptor.layout.kind != ScopeKind::Declarative).then(|| self.get(0)?.as_object()).flatten()
    }

    /// The `with` object or the `eval` variables that have `name`, within `depth` scopes.
    pub(crate) fn find_dynamic_binding(
        &self,
        vm: &mut Vm,
        depth: usize,
        name: PropertyKey,
    ) -> Completion<Option<Gc<Object>>> {
        for object in self.chain().take(depth).filter_map(|scope| scope.dynamic_bindings()) {
            if object.has_property(vm, name)? {
                let unscopables = object.get(vm, vm.names.symbol_unscopables)?.as_object();
                if !unscopables.map_or(Ok(Value::FALSE), |hidden| hidden.get(vm, name))?.to_boolean() {
                    return Ok(Some(object));
                }
            }
        }
        Ok(None)
    }
}

/// Marks the plain object that holds a scope's `eval` variables, which no program may see.
const EVAL_VARIABLES: u8 = 1;

impl Object {
    pub(crate) fn holds_eval_variables(&self) -> bool {
        self.cell_type() == CellType::Object && self.flags().has(EVAL_VARIABLES)
    }
}
