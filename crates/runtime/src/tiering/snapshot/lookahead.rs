//! Guessing what the optimizer will ask.
//!
//! This follows constants through each function's registers, without regard to control flow, to find the fields, scope
//! slots and callees that will matter. A wrong guess costs only the copy, since every fact that is recorded is true.

use camshaft_abi::cache::{Action, Entry, MegamorphicLine, ONLY_NAME};
use camshaft_abi::cell::{CellType, Intrinsic};
use camshaft_abi::feedback::call;
use camshaft_bytecode::{Opcode, SlotKind};
use camshaft_heap::Gc;
use camshaft_optimizer::snapshot::{Assumed, Place, inlining};

use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::feedback::Slot;
use crate::object::PropertyCell;
use crate::shape::FieldLocation;
use crate::watchpoints::Fact;
use crate::{Accessor, BoundFunction, Function, Header, NativeFunction, Object, Scope, Value};

use super::{Guess, Taker, location_of};

impl Taker<'_> {
    /// Records a function, and looks ahead in it. `is_exact` says whether it will run as just that closure. `registers`
    /// are the guesses for its receiver and arguments.
    pub(super) fn function(
        &mut self,
        code: Gc<FunctionCode>,
        closure: Option<Gc<Function>>,
        is_exact: bool,
        mut registers: Vec<Guess>,
        frequency: f32,
    ) {
        let address = self.cell(code.erase());
        if !self.taken.snapshot.functions.contains_key(&address) {
            let function = self.describe_function(code, closure);
            self.taken.snapshot.functions.insert(address, function);
        }
        let (bytecode, vector) = (code.bytecode(), code.feedback.get());
        registers.truncate(1 + bytecode.parameter_count as usize);
        registers.resize(bytecode.register_count(), Guess::new());
        self.callers.push((code, closure));
        for instruction in bytecode.instructions() {
            let input = |nth| registers[bytecode.dense_index(instruction.input(nth))].clone();
            let slot = instruction.slot().map(|slot| vector.slot(slot));
            let mut guess = Guess::new();
            match (instruction.opcode, slot) {
                (Opcode::Move | Opcode::ConvertThis, _) => guess = input(0),
                (Opcode::CreateClosure | Opcode::LoadConstant, _) => {
                    guess.extend(code.constant(instruction.constant()).as_cell())
                }
                (Opcode::GetOuter, _) => {
                    let scope = closure
                        .filter(|_| is_exact)
                        .and_then(|closure| closure.scope.chain().nth(instruction.index(0) as usize));
                    guess.extend(scope.and_then(|scope| self.scope_slot(scope, instruction.index(1))?.as_cell()));
                }
                (Opcode::GetGlobal, Some(slot)) => guess.extend(slot.cell(0).and_then(constant_in)),
                (
                    Opcode::GetProperty | Opcode::GetSuperProperty | Opcode::SetProperty | Opcode::DefineProperty,
                    Some(slot),
                ) => {
                    let (receivers, key) = (input(0), code.constant(instruction.constant()).bits());
                    let own =
                        receivers.iter().find_map(|&first| self.instance_entry(first, instruction.opcode, slot, key));
                    for entry in own.into_iter().chain(slot.entries().filter(|_| own.is_none())) {
                        self.property(instruction.opcode, entry, &receivers, frequency, &mut guess);
                    }
                }
                (Opcode::GetElement | Opcode::SetElement, Some(slot)) if slot.cell(ONLY_NAME).is_some() => {
                    slot.entries()
                        .for_each(|entry| self.property(instruction.opcode, entry, &input(0), frequency, &mut guess));
                }
                (Opcode::LoadPrototype, _) => {
                    guess.extend(input(0).into_iter().filter_map(|object| self.prototype(downcast(object)?)))
                }
                (Opcode::LoadCallee, _) => guess.extend(closure.filter(|_| is_exact).map(Gc::erase)),
                (Opcode::LoadNewTarget, _) => guess = self.new_target.clone(),
                (opcode, Some(slot)) if opcode.slot_kind().is_some_and(SlotKind::is_call) => {
                    let mut inputs = Vec::new();
                    instruction
                        .for_each_input(|register| inputs.push(registers[bytecode.dense_index(register)].clone()));
                    let count = slot.call_count() as f32;
                    let stand_in =
                        instruction.slot().and_then(|index| code.stand_in(index, slot.word(call::TARGET).get()));
                    guess = self.call(
                        opcode,
                        stand_in,
                        slot,
                        inputs,
                        frequency * count / vector.invocation_count.get().max(1) as f32,
                    );
                }
                _ => {}
            }
            if let Some(output) = instruction.output() {
                registers[bytecode.dense_index(output)] = guess;
            }
        }
        self.callers.pop();
    }

    fn scope_slot(&mut self, scope: Gc<Scope>, slot: u32) -> Option<Value> {
        let (value, is_watched) = scope.constant(slot)?;
        let constant = Assumed(self.value(value), is_watched.then(|| self.assumption(scope, Fact::ScopeSlot(slot))));
        self.taken.snapshot.constants.insert((scope.address() as u64, Place::ScopeSlot(slot)), constant);
        Some(value)
    }

    fn prototype(&mut self, object: Gc<Object>) -> Option<Gc<Header>> {
        let prototype = object.prototype(self.vm)?.erase();
        let constant = Assumed(self.cell(prototype), Some(self.assumption(object, Fact::Prototype)));
        self.taken.snapshot.constants.insert((object.address() as u64, Place::Prototype), constant);
        Some(prototype)
    }

    /// The entry for a new instance at a site, which for a megamorphic one the optimizer must be given apart.
    fn instance_entry(&mut self, first: Gc<Header>, opcode: Opcode, slot: Slot, key: u64) -> Option<Entry> {
        let shape = self.vm.shapes.get(*self.instances.get(&first)?)?;
        let line = if opcode == Opcode::DefineProperty { key | MegamorphicLine::DEFINITION_BIT } else { key };
        let entry = slot.cached(self.vm, opcode.slot_kind()?, shape.id(), line)?;
        self.instances.insert(first, entry.new_shape);
        if slot.is_megamorphic() {
            let (vm, fact) = (self.vm, Fact::Property(key));
            let chain = std::iter::successors(shape.traits.prototype, |each| each.prototype(vm));
            let known = (self.case(entry), chain.map(|prototype| self.assumption(prototype, fact)).collect());
            self.taken.snapshot.megamorphic.insert((opcode, shape.id(), key), known);
        }
        Some(entry)
    }

    /// Adds to `guess` what an entry loads from one of `receivers`, or looks ahead in the accessor that it calls.
    fn property(&mut self, opcode: Opcode, entry: Entry, receivers: &Guess, frequency: f32, guess: &mut Guess) {
        let is_load = matches!(opcode, Opcode::GetProperty | Opcode::GetSuperProperty | Opcode::GetElement);
        if matches!(entry.action(), Action::Cell | Action::CellAccessor) {
            // SAFETY: an entry is emptied before its property cell can die.
            let value = constant_in(unsafe { Gc::from_address(entry.data as usize) });
            match value.and_then(downcast::<Accessor>).map(|pair| if is_load { pair.getter } else { pair.setter }) {
                Some(half) => {
                    half.into_iter().for_each(|half| self.callee(half.erase(), vec![receivers.clone()], frequency))
                }
                None => guess.extend(value.filter(|value| !guess.contains(value))),
            }
        }
        let Some(location) = location_of(entry).filter(|_| is_load) else { return };
        for object in receivers
            .iter()
            .filter_map(|&cell| downcast::<Object>(cell))
            .filter(|object| object.shape_id() == entry.shape)
        {
            let shape = object.shape(self.vm);
            if let (Some(value), Some(assumption)) =
                (object.field(location), self.field(shape, shape.index_at(location)).is_constant)
            {
                let place = if matches!(location, FieldLocation::Inline(_)) {
                    Place::Inline(entry.offset)
                } else {
                    Place::OutOfLine(entry.offset)
                };
                let constant = Assumed(self.value(value), Some(assumption));
                self.taken.snapshot.constants.insert((object.address() as u64, place), constant);
                match value.downcast::<Accessor>().map(|pair| pair.getter) {
                    Some(getter) => getter
                        .into_iter()
                        .for_each(|each| self.callee(each.erase(), vec![receivers.clone()], frequency)),
                    None => guess.extend(value.as_cell()),
                }
            }
        }
    }

    /// `inputs` are the guesses for all that the instruction reads. Gives the guess for its result.
    fn call(
        &mut self,
        opcode: Opcode,
        stand_in: Option<Gc<Function>>,
        slot: Slot,
        mut inputs: Vec<Guess>,
        frequency: f32,
    ) -> Guess {
        let mut callees = inputs.remove(0);
        match slot.cell(call::TARGET) {
            _ if stand_in.is_some() => callees = stand_in.into_iter().map(Gc::erase).collect(),
            Some(target) if callees.is_empty() || (target.cell_type != CellType::FunctionCode && callees.len() > 1) => {
                callees = Guess::from_elem(target, 1);
            }
            None if slot.word(call::TARGET).get() == 0 => return Guess::new(),
            _ => {}
        }
        let is_call = |&cell: &Gc<Header>| {
            downcast::<NativeFunction>(cell)
                .is_some_and(|native| matches!(native.intrinsic(), Intrinsic::FunctionCall | Intrinsic::FunctionApply))
        };
        let mut result = Guess::new();
        match opcode {
            Opcode::Call0 | Opcode::Call1 | Opcode::Call2 | Opcode::Call3 | Opcode::Call => {
                inputs.insert(0, Guess::new())
            }
            Opcode::Construct | Opcode::ConstructWithArray => {
                self.new_target = if inputs[0].is_empty() { callees.clone() } else { inputs[0].clone() };
                let first = self
                    .new_target
                    .first()
                    .and_then(|&target| downcast::<Function>(target)?.settled_instance_shape(self.vm));
                self.instances.extend(first.map(|shape| (shape.erase(), shape.id())));
                result.extend(first.map(Gc::erase));
                inputs[0] = result.clone();
            }
            _ if callees.iter().any(is_call) => callees = inputs.remove(0),
            _ => {}
        }
        callees.iter().for_each(|&callee| self.callee(callee, inputs.clone(), frequency));
        result
    }

    fn callee(&mut self, callee: Gc<Header>, arguments: Vec<Guess>, frequency: f32) {
        if let Some(bound) =
            downcast::<BoundFunction>(callee).filter(|bound| bound.target.cell_type() == CellType::Function)
        {
            return self.callee(bound.target.erase(), vec![bound.this.as_cell().into_iter().collect()], frequency);
        }
        let closure = downcast::<Function>(callee);
        let Some(code) = closure.map(|closure| closure.code).or(downcast::<FunctionCode>(callee)) else { return };
        let is_recursive =
            |&(caller, other): &(_, Option<_>)| caller == code && closure.zip(other).is_none_or(|(a, b)| a == b);
        let is_within_reach = self.callers.len() <= inlining::MAX_DEPTH as usize
            && !self.callers.iter().any(is_recursive)
            && self.budget > 0;
        // A snapshot has one global object.
        if is_within_reach
            && self.callers.iter().all(|(caller, _)| caller.realm == code.realm)
            && !code.feedback.get().is_scratch()
            && !code.tiers.is_never_optimized.get()
            && inlining::is_worthwhile(code.bytecode(), frequency, self.budget)
            && *code.tiers.is_inlining_candidate.get_or_init(|| inlining::is_candidate(code.bytecode()))
        {
            self.budget = self.budget.saturating_sub(code.bytecode().code.len());
            self.function(code, closure, true, arguments, frequency);
        }
    }
}

/// The cell in a property cell that is not expected to change.
fn constant_in(cell: Gc<Header>) -> Option<Gc<Header>> {
    downcast::<PropertyCell>(cell).filter(|cell| !cell.is_mutable())?.peek()?.as_cell()
}
