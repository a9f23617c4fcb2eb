//! Copying what the optimizer may want to know out of the heap.
//!
//! The optimizer cannot ask for more once it has started, so this looks ahead: it follows constants through each
//! function's registers, without regard to control flow, to guess which fields, scope slots and callees will matter.
//! A wrong guess costs only the copy, since every fact that is recorded is true.

use camshaft_abi::cache::{Action, Entry, MegamorphicLine, ONLY_NAME};
use camshaft_abi::cell::{CellType, ElementsKind, Intrinsic, ShapeId};
use camshaft_abi::deopt::Reason;
use camshaft_abi::feedback::{Seen, array_literal, call, instance_of};
use camshaft_abi::frame;
use camshaft_abi::layout::function::BASE_CONSTRUCTOR;
use camshaft_abi::value::FieldType;
use camshaft_bytecode::{FeedbackSlot, Opcode, RuntimeFunction, SlotKind};
use camshaft_heap::Gc;
use camshaft_optimizer::snapshot::{
    self as facts, Assumed, Assumption, Detail, Feedback, Place, Snapshot, Target, inlining,
};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::OptimizedCode;
use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::feedback::Slot;
use crate::object::PropertyCell;
use crate::scope::ScopeDescriptor;
use crate::shape::{FieldLocation, Mode, Shape};
use crate::stack::Frame;
use crate::watchpoints::{Fact, Watchpoint};
use crate::{
    Accessor, Attributes, Builtin, Function, Header, JsString, NativeFunction, Object, PropertyKey, Scope, TypedArray,
    Value, Vm,
};

/// A site that has failed this often is not going to settle.
const MAX_FAILURES: u32 = 6;

pub(super) struct Taken {
    pub snapshot: Snapshot,
    pub watchpoints: Vec<Watchpoint>,
    pub cells: Vec<Gc<Header>>,
}

/// The cells that a register may hold. A function's code stands for a closure of it that is yet to be made, and
/// a constructor's first shape for its newest instance.
type Guess = SmallVec<[Gc<Header>; 2]>;

/// Nothing here allocates in the heap.
struct Taker<'a> {
    vm: &'a Vm,
    taken: Taken,
    /// The bytecode that may still be looked through. It is more than can be inlined, to leave the optimizer a choice.
    budget: usize,
    callers: Vec<Gc<FunctionCode>>,
    /// The target of the last `new`.
    new_target: Guess,
    /// The shape that each constructor's newest instance has reached, by its first.
    instances: HashMap<Gc<Header>, ShapeId>,
}

impl FunctionCode {
    /// Adds the arguments of a call that is being entered to the function's value profile.
    pub(super) fn sample_parameters(&self, frame: Frame) {
        let mut profile = self.tiers.parameters.borrow_mut();
        profile.resize(1 + self.bytecode().parameter_count as usize, Seen::NONE);
        profile[0] = profile[0].or(frame.value(frame::THIS).seen());
        let arguments = frame.arguments().iter().copied().chain(std::iter::repeat(Value::UNDEFINED));
        profile[1..].iter_mut().zip(arguments).for_each(|(seen, argument)| *seen = seen.or(argument.seen()));
    }
}

impl Vm {
    pub(super) fn take_snapshot(&mut self, function: Gc<Function>, owner: Gc<OptimizedCode>) -> Taken {
        let (code, global) = (function.code, self.in_realm(function.code.realm, |vm| vm.builtin(Builtin::Global)));
        let snapshot = Snapshot {
            root: code.address() as u64,
            loop_head: owner.loop_head,
            entry_profile: owner
                .loop_head
                .map_or_else(|| code.tiers.parameters.borrow().clone(), |_| self.register_profile(code)),
            owner: owner.address() as u64,
            is_stressed: self.options.deopt_interval.is_some(),
            wants_graph_listing: self.options.listings.ir.selects(|| code.name()),
            wants_code_listing: self.options.listings.optimized_code.selects(|| code.name()),
            ..Snapshot::default()
        };
        let taken = Taken { snapshot, watchpoints: Vec::new(), cells: Vec::new() };
        let mut taker = Taker {
            vm: self,
            taken,
            budget: inlining::BUDGET + inlining::BUDGET / 4,
            callers: Vec::new(),
            new_target: Guess::new(),
            instances: HashMap::new(),
        };
        taker.taken.snapshot.global = taker.cell(global.erase());
        taker.taken.snapshot.empty_string = taker.cell(taker.vm.empty_string().erase());
        if code.has_one_closure() {
            taker.taken.snapshot.closure =
                Some(Assumed(taker.cell(function.erase()), Some(taker.assumption(code, Fact::Value))));
        }
        taker.function(code, Some(function), code.has_one_closure(), Vec::new(), 1.0);
        taker.taken
    }

    /// What the top frame's registers are now. Those that are dead say nothing, and are not asked.
    fn register_profile(&self, code: Gc<FunctionCode>) -> Vec<Seen> {
        let (frame, bytecode) = (self.top_frame(), code.bytecode());
        let holds = |index| FieldType::of(frame.register(bytecode.register_at(index)).get());
        (0..bytecode.register_count())
            .map(|index| [Seen::SMI, Seen::DOUBLE, Seen::OBJECT][holds(index) as usize])
            .collect()
    }
}

impl Taker<'_> {
    fn assumption<T>(&mut self, subject: Gc<T>, fact: Fact) -> Assumption {
        self.taken.cells.push(subject.erase());
        self.taken.watchpoints.push((subject.erase(), fact));
        Assumption(self.taken.watchpoints.len() as u32 - 1)
    }

    fn value(&mut self, value: Value) -> u64 {
        value.as_cell().map_or(value.bits(), |cell| self.cell(cell))
    }

    /// Records what there is to know about a cell, and gives its address.
    fn cell(&mut self, cell: Gc<Header>) -> u64 {
        let address = cell.address() as u64;
        if !self.taken.snapshot.cells.contains_key(&address) {
            let shape = if cell.cell_type >= CellType::String { ShapeId(cell.word.get()) } else { ShapeId::NONE };
            self.taken.cells.push(cell);
            self.shape(shape);
            let detail = self.detail(cell);
            self.taken.snapshot.cells.insert(address, facts::Cell { cell_type: cell.cell_type, shape, detail });
        }
        address
    }

    fn detail(&mut self, cell: Gc<Header>) -> Detail {
        if let Some(function) = downcast::<Function>(cell) {
            let instances = function.settled_instance_shape(self.vm).map(|shape| {
                self.shape(shape.id());
                facts::Instances {
                    header: shape.header_bits(0),
                    size: shape.instance_size(),
                    holds: self.assumption(function, Fact::Instances),
                }
            });
            let is_base_constructor = function.flags().has(BASE_CONSTRUCTOR);
            Detail::Closure {
                is_base_constructor,
                code: self.cell(function.code.erase()),
                scope: self.cell(function.scope.erase()),
                instances,
            }
        } else if let Some(function) = downcast::<NativeFunction>(cell) {
            Detail::Native(function.intrinsic())
        } else if let Some(property) = downcast::<PropertyCell>(cell) {
            let constant = property.peek().filter(|_| !property.is_mutable());
            Detail::PropertyCell(
                constant.map(|value| Assumed(self.value(value), Some(self.assumption(property, Fact::Value)))),
            )
        } else if let Some(accessor) = downcast::<Accessor>(cell) {
            let [getter, setter] =
                [accessor.getter, accessor.setter].map(|half| half.map(|half| self.cell(half.erase())));
            Detail::Accessor { getter, setter }
        } else if let Some(scope) = downcast::<Scope>(cell) {
            Detail::Scope { parent: scope.parent.map(|parent| self.cell(parent.erase())) }
        } else if let Some(descriptor) = downcast::<ScopeDescriptor>(cell) {
            let size = descriptor.instance_size.get();
            let initial = descriptor.initial.iter(0..if size == 0 { 0 } else { descriptor.initial.capacity() });
            Detail::ScopeDescriptor { size, initial: initial.map(|value| value.map_or(0, Value::bits)).collect() }
        } else if let Some(code) = downcast::<FunctionCode>(cell) {
            self.shape(ShapeId(code.closure_header.get() as u32));
            let parameter_count = code.is_linked().then(|| code.bytecode().parameter_count);
            Detail::Code { closure_header: code.closure_header.get(), closure_size: code.closure_size, parameter_count }
        } else if let Some(array) = downcast::<TypedArray>(cell) {
            Detail::TypedArray {
                data: array.bytes().as_ptr().addr() as u64,
                length: array.length() as u32,
                holds: self.assumption(array, Fact::Value),
            }
        } else {
            downcast::<JsString>(cell).map_or(Detail::None, |string| Detail::String { length: string.len() as u32 })
        }
    }

    fn shape(&mut self, id: ShapeId) {
        if id == ShapeId::NONE || self.taken.snapshot.shapes.contains_key(&id) {
            return;
        }
        let primitive = |cell_type| facts::Shape {
            cell_type,
            elements: ElementsKind::None,
            is_stable: None,
            inherits_no_elements: None,
        };
        let shape = match (id, self.vm.shapes.get(id)) {
            (_, Some(shape)) => {
                let (vm, traits) = (self.vm, shape.traits);
                let chain = || std::iter::successors(traits.prototype, |each| each.prototype(vm));
                let is_plain_array =
                    traits.cell_type == CellType::Array && chain().all(|each| each.has_no_elements(vm));
                self.taken.cells.push(shape.erase());
                facts::Shape {
                    cell_type: traits.cell_type,
                    elements: traits.elements,
                    is_stable: shape.is_stable().then(|| self.assumption(shape, Fact::Stable)),
                    inherits_no_elements: is_plain_array
                        .then(|| chain().map(|each| self.assumption(each, Fact::NoElements)).collect()),
                }
            }
            (ShapeId::STRING, _) => primitive(CellType::String),
            (ShapeId::SYMBOL, _) => primitive(CellType::Symbol),
            _ => primitive(CellType::BigInt),
        };
        self.taken.snapshot.shapes.insert(id, shape);
    }

    fn field(&mut self, shape: Gc<Shape>, index: u32) -> facts::Field {
        let descriptor = shape.descriptor(index);
        let (owner, holds) = (descriptor.owner, descriptor.owner.field_type());
        let widens = (holds != FieldType::Any).then(|| self.assumption(owner, Fact::FieldType));
        let is_constant = owner.field_is_constant().then(|| self.assumption(owner, Fact::Value));
        facts::Field { key: descriptor.key.raw().bits(), holds: Assumed(holds, widens), is_constant }
    }

    fn case(&mut self, entry: Entry) -> facts::Case {
        self.shape(entry.shape);
        self.shape(entry.new_shape);
        if matches!(entry.action(), Action::Cell | Action::CellAccessor) {
            // SAFETY: an entry is emptied before its property cell can die.
            self.cell(unsafe { Gc::from_address(entry.data as usize) });
        }
        let field = location_of(entry)
            .zip(self.vm.shapes.get(entry.new_shape))
            .map(|(location, shape)| self.field(shape, shape.index_at(location)));
        facts::Case { entry, field }
    }

    fn feedback(&mut self, code: Gc<FunctionCode>, index: FeedbackSlot, kind: SlotKind) -> Option<Feedback> {
        let vector = code.feedback.get();
        let slot: Slot = vector.slot(index);
        let holds = |taker: &mut Self| taker.assumption(vector, Fact::Feedback(index));
        let first = Some(slot.word(0).get()).filter(|&word| word != 0)?;
        Some(match kind {
            SlotKind::BinaryOp | SlotKind::Compare | SlotKind::Reached => Feedback::Seen(Seen::of_slot(first)),
            SlotKind::Call | SlotKind::Construct => {
                let kind = |cell: Gc<Header>| {
                    if cell.cell_type == CellType::FunctionCode { Target::Code } else { Target::Callee }
                };
                let target = slot.cell(call::TARGET).map_or(Target::Any, |cell| kind(cell)(self.cell(cell)));
                Feedback::Call { target, count: slot.call_count() }
            }
            SlotKind::Global => {
                let cell = slot.cell(0).and_then(downcast::<PropertyCell>).filter(|cell| cell.peek().is_some())?;
                Feedback::Global { cell: self.cell(cell.erase()), stays: self.assumption(cell, Fact::Stable) }
            }
            SlotKind::LoadElement | SlotKind::StoreElement if slot.cell(ONLY_NAME).is_some() => {
                let name = self.cell(slot.cell(ONLY_NAME)?);
                Feedback::NamedCache {
                    name,
                    cases: slot.entries().map(|entry| self.case(entry)).collect(),
                    holds: holds(self),
                }
            }
            SlotKind::LoadProperty | SlotKind::StoreProperty | SlotKind::LoadElement | SlotKind::StoreElement => {
                Feedback::Cache {
                    cases: slot.entries().map(|entry| self.case(entry)).collect(),
                    flags: slot.site_flags(),
                    holds: holds(self),
                }
            }
            SlotKind::InstanceOf => Feedback::InstanceOf(slot.cell(instance_of::CONSTRUCTOR).and_then(|constructor| {
                Some((self.cell(constructor), self.cell(slot.cell(instance_of::PROTOTYPE)?), holds(self)))
            })),
            SlotKind::ObjectLiteral => {
                let shape = slot.literal_shape(self.vm)?;
                self.shape(shape.id());
                let fields = (0..shape.property_count()).map(|index| self.field(shape, index)).collect();
                Feedback::ObjectLiteral { header: first, size: shape.instance_size(), fields }
            }
            SlotKind::ArrayLiteral => {
                let (site, elements) = (slot.word(array_literal::SITE).get() as u32, slot.literal_elements());
                self.shape(ShapeId(first as u32));
                Feedback::ArrayLiteral {
                    header: first,
                    site,
                    elements: self.cell(elements.erase()),
                    length: elements.capacity() as u32,
                    holds: holds(self),
                }
            }
        })
    }

    fn describe_function(&mut self, code: Gc<FunctionCode>, closure: Option<Gc<Function>>) -> facts::Function {
        let (bytecode, vector, pool) = (code.bytecode(), code.feedback.get(), code.constants.get());
        let mut function = facts::Function {
            bytecode: bytecode.clone(),
            constants: pool.iter(0..pool.capacity()).flatten().map(Value::bits).collect(),
            reads_own_frame: false,
            vector: vector.address() as u64,
            invocation_count: vector.invocation_count.get(),
            feedback: HashMap::new(),
            failed: Vec::new(),
            failed_loops: Vec::new(),
            overran: Vec::new(),
            unwatched_stores: Vec::new(),
        };
        for instruction in bytecode.instructions() {
            let slot = instruction.slot().zip(instruction.opcode.slot_kind());
            let feedback = slot.and_then(|(index, kind)| self.feedback(code, index, kind));
            if let Some((index, SlotKind::Construct)) = slot {
                let site = self.feedback(code, index.array_site(), SlotKind::ArrayLiteral);
                function.feedback.extend(site.map(|site| (index.array_site(), site)));
            }
            match instruction.opcode {
                Opcode::CreateArguments | Opcode::CreateMappedArguments => {
                    function.reads_own_frame |= feedback.is_some()
                }
                Opcode::LoadConstant | Opcode::CreateClosure | Opcode::CreateScope => {
                    _ = self.value(code.constant(instruction.constant()))
                }
                Opcode::JumpIfStrictEqualConstant | Opcode::JumpIfStrictNotEqualConstant => {
                    _ = self.value(code.constant(instruction.constant()))
                }
                Opcode::SetOuter => {
                    let scope = closure.and_then(|closure| closure.scope.chain().nth(instruction.index(0) as usize));
                    function.unwatched_stores.extend(
                        scope
                            .filter(|scope| !scope.descriptor.watches(instruction.index(1)))
                            .map(|_| instruction.offset),
                    );
                }
                _ => {}
            }
            function.feedback.extend(instruction.slot().zip(feedback));
        }
        for failure in code.tiers.failures.borrow().iter() {
            let is_call = bytecode.instruction_at(failure.offset).opcode.slot_kind().is_some_and(SlotKind::is_call);
            if failure.was_hoisted {
                function.failed_loops.push(failure.offset);
            } else if is_call && failure.reason == Reason::OutOfBounds && failure.count < MAX_FAILURES {
                function.overran.push(failure.offset);
            } else if failure.count >= MAX_FAILURES || failure.fingerprint == code.feedback_fingerprint(failure.offset)
            {
                function.failed.push(failure.offset);
            }
        }
        function
    }

    /// Records a function, and looks ahead in it. `is_exact` says whether it will run as just that closure. `registers`
    /// are the guesses for its receiver and arguments.
    fn function(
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
        self.callers.push(code);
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
                (Opcode::GetProperty | Opcode::SetProperty | Opcode::DefineProperty, Some(slot)) => {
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
                (Opcode::CallRuntime, _) => {
                    let mut arguments = instruction
                        .range()
                        .iter()
                        .map(|register| registers[bytecode.dense_index(register)].first().copied());
                    let (function, subject) =
                        (RuntimeFunction::ALL[instruction.index(0) as usize], arguments.next().flatten());
                    let link = subject
                        .and_then(downcast)
                        .and_then(|subject| self.class_link(function, subject, arguments.next().flatten()));
                    guess.extend(link.and_then(Value::as_cell));
                }
                (Opcode::LoadCallee, _) => guess.extend(closure.filter(|_| is_exact).map(Gc::erase)),
                (Opcode::LoadNewTarget, _) => guess = self.new_target.clone(),
                (opcode, Some(slot)) if opcode.slot_kind().is_some_and(SlotKind::is_call) => {
                    let mut inputs = Vec::new();
                    instruction
                        .for_each_input(|register| inputs.push(registers[bytecode.dense_index(register)].clone()));
                    let count = slot.call_count() as f32;
                    guess = self.call(
                        opcode,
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

    /// Records what one of the runtime functions behind `super` and class fields gives for an object.
    fn class_link(
        &mut self,
        function: RuntimeFunction,
        subject: Gc<Object>,
        name: Option<Gc<Header>>,
    ) -> Option<Value> {
        let (vm, mut assumptions) = (self.vm, Vec::new());
        // A class has its internal slots before any of its code can run.
        let internal = |key| subject.place_of(vm, key).map_or(Some(Value::UNDEFINED), |place| subject.peek(place));
        let name = name.filter(|_| function == RuntimeFunction::GetSuper);
        let result = match function {
            RuntimeFunction::GetHomeObject => internal(vm.names.home_object)?,
            RuntimeFunction::GetFieldInitializer => internal(vm.names.field_initializer)?,
            RuntimeFunction::GetPrototypeOf => {
                assumptions.push(self.assumption(subject, Fact::Prototype));
                subject.prototype(vm)?.into()
            }
            RuntimeFunction::GetSuper => {
                let key = PropertyKey::from_raw(downcast::<JsString>(name?).filter(|name| name.is_atom())?.into());
                let is_watched = |object: &Gc<Object>| {
                    object.shape(vm).traits.mode == Mode::Watched && !object.is_exotic_for(vm, key)
                };
                let mut chain = std::iter::successors(Some(subject), |each| each.prototype(vm)).take_while(is_watched);
                let place = chain.find_map(|object| {
                    assumptions.push(self.assumption(object, Fact::property(key)));
                    object.place_of(vm, key)
                })?;
                let cell =
                    place.cell().filter(|cell| !cell.is_mutable() && !place.attributes().has(Attributes::ACCESSOR))?;
                assumptions.push(self.assumption(cell, Fact::Value));
                cell.peek()?
            }
            _ => return None,
        };
        let known = (self.value(result), assumptions);
        self.taken
            .snapshot
            .class_links
            .insert((function, subject.address() as u64, name.map(|name| name.address() as u64)), known);
        Some(result)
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
        let is_load = matches!(opcode, Opcode::GetProperty | Opcode::GetElement);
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
                let place = if entry.action() == Action::InlineField {
                    Place::Inline(entry.offset)
                } else {
                    Place::OutOfLine(entry.offset)
                };
                let constant = Assumed(self.value(value), Some(assumption));
                self.taken.snapshot.constants.insert((object.address() as u64, place), constant);
                guess.extend(value.as_cell());
            }
        }
    }

    /// `inputs` are the guesses for all that the instruction reads. Gives the guess for its result.
    fn call(&mut self, opcode: Opcode, slot: Slot, mut inputs: Vec<Guess>, frequency: f32) -> Guess {
        let mut callees = inputs.remove(0);
        match slot.cell(call::TARGET) {
            Some(target) if callees.is_empty() || (target.cell_type != CellType::FunctionCode && callees.len() > 1) => {
                callees = Guess::from_elem(target, 1);
            }
            None if slot.word(call::TARGET).get() == 0 => return Guess::new(),
            _ => {}
        }
        let is_call = |&cell: &Gc<Header>| {
            downcast::<NativeFunction>(cell).is_some_and(|native| native.intrinsic() == Intrinsic::FunctionCall)
        };
        let mut result = Guess::new();
        match opcode {
            Opcode::Call0 | Opcode::Call1 | Opcode::Call2 | Opcode::Call3 | Opcode::Call => {
                inputs.insert(0, Guess::new())
            }
            Opcode::Construct => {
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
        let closure = downcast::<Function>(callee);
        let Some(code) = closure.map(|closure| closure.code).or(downcast::<FunctionCode>(callee)) else { return };
        let is_within_reach =
            self.callers.len() <= inlining::MAX_DEPTH as usize && !self.callers.contains(&code) && self.budget > 0;
        // A snapshot has one global object.
        if is_within_reach
            && self.callers.iter().all(|caller| caller.realm == code.realm)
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

fn location_of(entry: Entry) -> Option<FieldLocation> {
    match entry.action() {
        Action::InlineField => Some(FieldLocation::Inline(entry.offset)),
        Action::OutOfLineField => Some(FieldLocation::OutOfLine(entry.offset)),
        _ => None,
    }
}
