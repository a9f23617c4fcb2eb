//! Giving a call site its own copy of a built-in that calls back for each element.
//!
//! The feedback of one `forEach` for the whole program would have met every kind of array and every callback. A copy
//! meets only its site's, so the optimizer can inline the callback into it, and it into the caller.

use camshaft_abi::feedback::call;
use camshaft_baseline::StandIn;
use camshaft_bytecode::{FeedbackSlot, Opcode, SlotKind};
use camshaft_heap::Gc;

use crate::cell::downcast;
use crate::code::FunctionCode;
use crate::{Function, Vm};

impl FunctionCode {
    fn calls_back_in_loop(&self) -> bool {
        self.source.is_builtin
            && !self.literal.is_async
            && self.is_linked()
            && self.bytecode().instructions().any(|instruction| instruction.opcode == Opcode::Loop)
    }

    /// The copy that the site has made of this callee, once that has run.
    pub(super) fn stand_in(&self, slot: FeedbackSlot, callee: u64) -> Option<Gc<Function>> {
        let stand_ins = &self.baseline()?.stand_ins;
        let stand_in =
            stand_ins.binary_search_by_key(&slot.0, |each| each.slot.0).ok().map(|index| stand_ins[index])?;
        // SAFETY: the function's vector owns it.
        let substitute = unsafe { Gc::<Function>::from_address(stand_in.substitute as usize) };
        (stand_in.original == callee && substitute.code.feedback.get().invocation_count.get() > 0).then_some(substitute)
    }
}

impl Vm {
    /// Makes the copies for a function that has become warm.
    pub(super) fn make_stand_ins(&mut self, code: Gc<FunctionCode>) -> Vec<StandIn> {
        let vector = code.feedback.get();
        let calls = code.bytecode().instructions().filter(|each| each.opcode.slot_kind() == Some(SlotKind::Call));
        let copy = |slot: FeedbackSlot| {
            let original = downcast::<Function>(vector.slot(slot).cell(call::TARGET)?)
                .filter(|each| each.code.calls_back_in_loop())?;
            let (literal, source, realm) =
                (original.code.literal.clone(), original.code.source.clone(), original.code.realm);
            let copied = FunctionCode::new(self, literal, source, realm);
            copied.link(self).ok()?;
            crate::feedback::FeedbackVector::create(self, copied);
            copied.reset_budget(self);
            let substitute = self.in_realm(realm, |vm| Function::new(vm, copied, original.scope));
            [original, substitute].into_iter().for_each(|each| vector.own(self, each));
            Some(StandIn { slot, original: original.address() as u64, substitute: substitute.address() as u64 })
        };
        calls.filter_map(|instruction| instruction.slot()).filter_map(copy).collect()
    }
}
