//! Moving a function between tiers because a native asks for it, and telling where it is.

use camshaft_abi::feedback::Seen;
use camshaft_heap::Gc;
use camshaft_masm::Code;

use super::{Invalidation, Tier};
use crate::code::FunctionCode;
use crate::feedback::FeedbackVector;
use crate::stack::{Frame, FrameKind};
use crate::{Completion, Vm};

/// Where a function stands.
pub(crate) struct Standing<'a> {
    pub baseline: Option<&'a Code>,
    pub optimized: Option<&'a Code>,
    pub loop_entries: usize,
    pub is_marked: bool,
    pub is_being_optimized: bool,
    pub is_never_optimized: bool,
    pub setbacks: u8,
    /// The receiver's, and then each parameter's.
    pub value_profiles: Vec<Seen>,
}

impl Standing<'_> {
    /// The tier that the next call of a compiled function starts in.
    pub(crate) fn tier(&self) -> Tier {
        self.optimized.map(|_| Tier::Optimized).or(self.baseline.map(|_| Tier::Baseline)).unwrap_or(Tier::Interpreter)
    }
}

impl FunctionCode {
    pub(crate) fn with_standing<R>(&self, read: impl FnOnce(Standing) -> R) -> R {
        let (tiers, optimized) = (&self.tiers, self.tiers.optimized.get());
        read(Standing {
            baseline: self.baseline().map(|baseline| &baseline.code),
            optimized: optimized.as_ref().map(|code| code.machine_code()),
            loop_entries: tiers.loop_entries.borrow().len(),
            is_marked: tiers.is_marked_for_next_call.get(),
            is_being_optimized: tiers.task.borrow().is_some(),
            is_never_optimized: tiers.is_never_optimized.get(),
            setbacks: tiers.setbacks.get(),
            value_profiles: tiers.parameters.borrow().clone(),
        })
    }
}

impl Vm {
    /// Compiles a function to bytecode and gives it a feedback vector, unless it has those.
    pub(crate) fn ensure_feedback(&mut self, code: Gc<FunctionCode>) -> Completion<()> {
        if !code.is_linked() {
            self.link(code)?;
        }
        if code.feedback.get().is_scratch() {
            FeedbackVector::create(self, code);
            code.reset_budget(self);
        }
        Ok(())
    }

    pub(crate) fn clear_feedback(&mut self, code: Gc<FunctionCode>) {
        self.deoptimize_function(code);
        code.feedback.get().clear(self);
        code.tiers.failures.take();
        code.tiers.parameters.take();
    }

    pub(crate) fn request_baseline(&mut self, code: Gc<FunctionCode>) -> Completion<()> {
        self.ensure_feedback(code)?;
        if code.tiers.baseline.get().is_none() {
            self.compile_baseline(code);
            code.reset_budget(self);
        }
        Ok(())
    }

    pub(crate) fn mark_for_next_call(&mut self, code: Gc<FunctionCode>) -> Completion<()> {
        self.ensure_feedback(code)?;
        if code.suits_optimizer(self) && code.tiers.optimized.get().is_none() {
            self.report_mark(&code, "non-concurrent optimization");
            self.cancel_job(code);
            code.tiers.is_marked_for_next_call.set(true);
            code.choose_entry(self);
        }
        Ok(())
    }

    /// Has a running frame enter optimized code at its next back edge.
    pub(crate) fn mark_for_next_loop(&mut self, frame: Frame) {
        if let FrameKind::Bytecode(vector) = frame.kind()
            && let Some(code) = vector.code.filter(|code| code.suits_optimizer(self))
        {
            self.report_mark(&code, "OSR");
            code.tiers.is_marked_for_next_loop.set(true);
            vector.budget.set(0);
        }
    }

    /// The function is not inlined from then on either.
    pub(crate) fn never_optimize(&mut self, code: Gc<FunctionCode>) {
        code.tiers.is_never_optimized.set(true);
        code.tiers.is_marked_for_next_loop.set(false);
        if code.tiers.is_marked_for_next_call.take() {
            code.choose_entry(self);
        }
        self.deoptimize_function(code);
    }

    pub(crate) fn deoptimize_function(&mut self, code: Gc<FunctionCode>) {
        self.cancel_job(code);
        let entries = code.tiers.loop_entries.borrow().clone();
        entries
            .into_iter()
            .chain(code.tiers.optimized.get())
            .for_each(|each| each.invalidate(self, Invalidation::Requested));
    }
}
