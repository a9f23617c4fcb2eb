//! Copying what the optimizer may want to know out of the heap.
//!
//! The optimizer cannot ask for more once it has started, so the snapshot also has what it may come to want.

mod cells;
mod feedback;
mod lookahead;

use camshaft_abi::cache::{Action, Entry};
use camshaft_abi::cell::{ElementsKind, ShapeId};
use camshaft_abi::feedback::Seen;
use camshaft_abi::frame;
use camshaft_abi::value::FieldType;
use camshaft_heap::Gc;
use camshaft_optimizer::snapshot::{Assumed, Feedback, Snapshot, inlining};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::OptimizedCode;
use crate::code::FunctionCode;
use crate::realm::{Realm, ShapeKind};
use crate::shape::{FieldLocation, Shape};
use crate::stack::Frame;
use crate::watchpoints::{Fact, Watchpoint};
use crate::{Builtin, Function, Header, Value, Vm};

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
    realm: Gc<Realm>,
    iterator_result: Gc<Shape>,
    taken: Taken,
    /// The bytecode that may still be looked through. It is more than can be inlined, to leave the optimizer a choice.
    budget: usize,
    callers: Vec<(Gc<FunctionCode>, Option<Gc<Function>>)>,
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
        let iterator_result = self.in_realm(code.realm, |vm| vm.realm_shape(ShapeKind::IteratorResult));
        let packed_array = self.in_realm(code.realm, |vm| vm.array_shape(ElementsKind::PACKED));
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
            realm: code.realm,
            iterator_result,
            taken,
            budget: inlining::BUDGET + inlining::BUDGET / 4,
            callers: Vec::new(),
            new_target: Guess::new(),
            instances: HashMap::new(),
        };
        taker.taken.snapshot.global = taker.cell(global.erase());
        taker.taken.snapshot.empty_string = taker.cell(taker.vm.empty_string().erase());
        taker.taken.snapshot.empty_store = taker.cell(taker.vm.empty_store().erase());
        taker.shape(packed_array.id());
        let (header, elements) = (packed_array.header_bits(0), taker.taken.snapshot.empty_store);
        taker.taken.snapshot.argument_list =
            Some(Feedback::ArrayLiteral { header, site: 0, elements, length: 0, holds: None });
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

fn location_of(entry: Entry) -> Option<FieldLocation> {
    match entry.action() {
        Action::InlineField | Action::InlineAccessor => Some(FieldLocation::Inline(entry.offset)),
        Action::OutOfLineField | Action::OutOfLineAccessor => Some(FieldLocation::OutOfLine(entry.offset)),
        _ => None,
    }
}
