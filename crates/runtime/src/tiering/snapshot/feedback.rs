//! Copying a function's feedback, and what its earlier failures have shown.

use camshaft_abi::cache::{Action, Entry, ONLY_NAME};
use camshaft_abi::cell::{CellType, ShapeId};
use camshaft_abi::deopt::Reason;
use camshaft_abi::feedback::{Seen, array_literal, call, instance_of};
use camshaft_bytecode::{FeedbackSlot, Opcode, SlotKind};
use camshaft_heap::Gc;
use camshaft_optimizer::snapshot::{self as facts, Feedback, Target};
use hashbrown::HashMap;

use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::feedback::Slot;
use crate::object::PropertyCell;
use crate::shape::Shape;
use crate::watchpoints::Fact;
use crate::{Function, Header, Value};

use super::{Taker, location_of};

/// A site that has failed this often is not going to settle.
const MAX_FAILURES: u32 = 6;

impl Taker<'_> {
    pub(super) fn case(&mut self, entry: Entry) -> facts::Case {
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

    pub(super) fn object_literal(&mut self, shape: Gc<Shape>) -> Feedback {
        self.shape(shape.id());
        let fields = (0..shape.property_count()).map(|index| self.field(shape, index)).collect();
        Feedback::ObjectLiteral { header: shape.header_bits(0), size: shape.instance_size(), fields }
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
                let stand_in = code.stand_in(index, first).map(|stand_in| self.cell(stand_in.erase()));
                Feedback::Call { target, count: slot.call_count(), stand_in }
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
            SlotKind::ObjectLiteral => self.object_literal(slot.literal_shape(self.vm)?),
            SlotKind::ArrayLiteral => {
                let (site, elements) = (slot.word(array_literal::SITE).get() as u32, slot.literal_elements());
                self.shape(ShapeId(first as u32));
                Feedback::ArrayLiteral {
                    header: first,
                    site,
                    elements: self.cell(elements.erase()),
                    length: elements.capacity() as u32,
                    holds: Some(holds(self)),
                }
            }
        })
    }

    pub(super) fn describe_function(
        &mut self,
        code: Gc<FunctionCode>,
        closure: Option<Gc<Function>>,
    ) -> facts::Function {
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
                function.reads_own_frame |= bytecode.instruction_at(failure.offset).opcode == Opcode::CreateRest;
            }
        }
        function
    }
}
