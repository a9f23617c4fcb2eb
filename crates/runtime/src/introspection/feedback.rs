//! What `%DebugPrint` adds for a function: its tiers, and the state of each slot of its feedback vector.

use camshaft_abi::cache::{Action, Entry, ONLY_NAME, flags};
use camshaft_abi::cell::TypedKind;
use camshaft_abi::feedback::{Seen, call, instance_of};
use camshaft_bytecode::{Instruction, SlotKind};
use camshaft_heap::Gc;

use crate::code::FunctionCode;
use crate::feedback::Slot;
use crate::options::show;
use crate::{CellType, Function, Tier, Vm};

/// The least level of the lattice that admits what has been seen.
fn level(seen: Seen, kind: SlotKind) -> &'static str {
    let levels = [
        (Seen::NONE, "None"),
        (Seen::SMI, "SignedSmall"),
        (Seen::NUMBER, "Number"),
        (Seen::NUMBER_OR_ODDBALL, "NumberOrOddball"),
        (Seen::STRING, "String"),
        (Seen::BIGINT, "BigInt"),
        // Only arithmetic has to convert these.
        (Seen::SYMBOL, "Symbol"),
        (Seen::OBJECT, "Receiver"),
    ];
    let mut levels = levels[..if kind == SlotKind::BinaryOp { 6 } else { 8 }].iter();
    levels.find(|(level, _)| seen.within(level.or(Seen::UNPREDICTABLE))).map_or("Any", |(_, name)| name)
}

fn list<'a>(names: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    names.into_iter().filter_map(|(applies, name)| applies.then_some(name)).collect::<Vec<_>>().join(", ")
}

fn types(seen: Seen) -> String {
    let names = [
        (Seen::SMI, "Smi"),
        (Seen::OVERFLOW, "a result that was not a Smi"),
        (Seen::DOUBLE, "double"),
        (Seen::BOOLEAN, "boolean"),
        (Seen::NULLISH, "null or undefined"),
        (Seen::STRING, "string"),
        (Seen::OBJECT, "object"),
        (Seen::SYMBOL, "symbol"),
        (Seen::BIGINT, "BigInt"),
    ];
    list(names.map(|(bit, name)| (seen.any_of(bit), name)))
}

/// A cache's state, in the usual words.
pub(super) fn cache_state(slot: Slot, kind: SlotKind) -> &'static str {
    let shapes = match kind {
        _ if slot.word(0).get() == 0 => 0,
        SlotKind::Call | SlotKind::Construct | SlotKind::InstanceOf if slot.cell(0).is_none() => return "MEGAMORPHIC",
        SlotKind::LoadProperty | SlotKind::StoreProperty | SlotKind::LoadElement | SlotKind::StoreElement => {
            if slot.is_megamorphic() || slot.site_flags() & (flags::NAMED | flags::UNPREDICTABLE) != 0 {
                return "MEGAMORPHIC";
            }
            slot.entries().count()
        }
        _ => 1,
    };
    ["UNINITIALIZED", "MONOMORPHIC", "POLYMORPHIC"][shapes.min(2)]
}

impl Vm {
    pub(super) fn print_function(&self, function: &Function) {
        let (code, literal) = (function.code, function.literal());
        show!(self, " - shared_info: {}\n - name: {}", self.brief_cell(code), literal.name);
        show!(self, " - formal_parameter_count: {}", literal.parameter_count);
        let flavour = [(literal.is_async, "Async"), (literal.is_generator, "Generator")]
            .map(|(is, name)| if is { name } else { "" });
        show!(
            self,
            " - kind: {}{:?}Function\n - context: {}",
            flavour.concat(),
            literal.kind,
            self.brief_cell(function.scope)
        );
        code.with_standing(|standing| {
            let tier = match standing.tier() {
                _ if literal.bytecode.get().is_none() => "none (it has only been pre-parsed)",
                Tier::Interpreter => "0, interpreted",
                Tier::Baseline => "1, baseline",
                Tier::Optimized => "2, optimized",
            };
            show!(self, " - tier: {tier}");
            if let Some(bytecode) = literal.bytecode.get() {
                show!(
                    self,
                    " - bytecode: {:#x} <BytecodeArray[{}]>",
                    bytecode.code.as_ptr().addr(),
                    bytecode.code.len()
                );
            }
            for (name, code) in [("BASELINE", standing.baseline), ("OPTIMIZED", standing.optimized)] {
                code.inspect(|code| {
                    show!(self, " - code: {:#x} <Code {name}, {} bytes>", code.start().addr(), code.len())
                });
            }
        });
        if !code.source.is_builtin {
            let text = &code.source.text[literal.span.start as usize..literal.span.end as usize];
            show!(self, " - source code: {}", String::from_utf8_lossy(text));
        }
    }

    pub(super) fn print_feedback(&self, code: Gc<FunctionCode>) {
        let vector = code.feedback.get();
        if vector.is_scratch() {
            return show!(self, " - feedback vector: none yet");
        }
        let bytecode = code.bytecode();
        let slots: Vec<_> = bytecode.numbered_instructions().filter(|each| each.slot.is_some()).collect();
        show!(self, " - feedback vector: {:#x}: [FeedbackVector]\n - length: {}", vector.address(), slots.len());
        show!(
            self,
            " - invocation count: {}\n - tier-up budget: {}",
            vector.invocation_count.get(),
            vector.budget.get()
        );
        code.with_standing(|standing| {
            let markers = list([
                (standing.is_marked, "optimize on next call"),
                (standing.is_being_optimized, "in the optimizer's queue"),
                (standing.is_never_optimized, "never optimize"),
            ]);
            show!(self, " - optimization marker: {}", if markers.is_empty() { "none" } else { &markers });
            show!(
                self,
                " - optimized loops: {}\n - optimized code thrown away: {}",
                standing.loop_entries,
                standing.setbacks
            );
            for (index, &seen) in standing.value_profiles.iter().enumerate() {
                show!(
                    self,
                    " - value profile of {} (sampled): {}",
                    bytecode.name_of(bytecode.register_at(index)),
                    types(seen)
                );
            }
        });
        for (number, numbered) in slots.iter().enumerate() {
            let Instruction { opcode, offset, .. } = numbered.instruction;
            let Some((index, kind)) = numbered.instruction.slot().zip(opcode.slot_kind()) else { continue };
            let (state, details) = self.describe_slot(vector.slot(index), kind);
            show!(self, " - slot #{number} {state} {{\n     @{offset} {numbered}");
            details.iter().for_each(|detail| show!(self, "     {detail}"));
            show!(self, "  }}");
        }
    }

    fn describe_slot(&self, slot: Slot, kind: SlotKind) -> (String, Vec<String>) {
        let cell = |title, offset| slot.cell(offset).map(|cell| format!("{title}: {}", self.brief_cell(cell)));
        let details: Vec<String> = match kind {
            SlotKind::BinaryOp | SlotKind::Compare | SlotKind::Reached => {
                let seen = Seen::of_slot(slot.word(0).get());
                let name = if kind == SlotKind::Compare { "CompareOp".into() } else { format!("{kind:?}") };
                let details = (seen != Seen::NONE).then(|| format!("seen: {}", types(seen)));
                return (format!("{name} {name}:{}", level(seen, kind)), details.into_iter().collect());
            }
            SlotKind::Call | SlotKind::Construct => {
                let is_shared =
                    slot.cell(call::TARGET).is_some_and(|target| target.cell_type == CellType::FunctionCode);
                let target = cell(if is_shared { "targets: closures of" } else { "target" }, call::TARGET);
                target.into_iter().chain([format!("call count: {}", slot.call_count())]).collect()
            }
            SlotKind::Global => cell("cell", 0).into_iter().collect(),
            SlotKind::InstanceOf => cell("constructor", instance_of::CONSTRUCTOR).into_iter().collect(),
            SlotKind::ObjectLiteral | SlotKind::ArrayLiteral => {
                slot.literal_shape(self).map(|shape| format!("map: {}", self.brief_cell(shape))).into_iter().collect()
            }
            SlotKind::LoadProperty | SlotKind::StoreProperty => {
                slot.entries().map(|entry| self.describe_entry(entry)).collect()
            }
            SlotKind::LoadElement | SlotKind::StoreElement => cell("only key", ONLY_NAME)
                .into_iter()
                .chain(slot.entries().map(|entry| self.describe_entry(entry)))
                .collect(),
        };
        (format!("{kind:?} {}", cache_state(slot, kind)), details)
    }

    /// An entry's guard and its action.
    pub(super) fn describe_entry(&self, entry: Entry) -> String {
        let mut action = match entry.action() {
            Action::InlineField => format!("in-object field at +{}", entry.offset),
            Action::OutOfLineField => format!("out-of-object field at +{}", entry.offset),
            Action::Cell => "property of a prototype or of the global object".into(),
            Action::Missing => "no such property".into(),
            Action::InlineAccessor | Action::OutOfLineAccessor | Action::CellAccessor => "call an accessor".into(),
            Action::ArrayLength | Action::StringLength | Action::TypedArrayLength => "length".into(),
            Action::ArrayElement | Action::DoubleElement | Action::ObjectElement | Action::StringElement => {
                "element".into()
            }
            Action::TypedElement => format!("{:?} element", TypedKind::ALL[entry.offset as usize]),
            Action::WidenElements => "change the elements kind".into(),
            Action::Runtime => "slow: call the runtime".into(),
        };
        if entry.new_shape != entry.shape {
            action += &format!(", transition to {}", self.brief_shape(entry.new_shape));
        }
        let names = [
            (flags::HOLE, "a hole"),
            (flags::OUT_OF_BOUNDS, "an index out of bounds"),
            (flags::COPY_ON_WRITE, "copy-on-write elements"),
            (flags::NOT_SMI, "a value that is not a Smi"),
        ];
        let met = list(names.map(|(flag, name)| (entry.flags & flag != 0, name)));
        format!("{}: {action}{}{met}", self.brief_shape(entry.shape), if met.is_empty() { "" } else { "; has met " })
    }
}
