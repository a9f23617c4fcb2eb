//! Telling what the tiers do: as events for a program, and as traces and listings for people.

use std::time::{Duration, Instant};

use camshaft_abi::cell::CellType;
use camshaft_abi::deopt::Reason;

use super::jobs::Motive;
use super::{Invalidation, OptimizedCode, Tier};
use crate::Vm;
use crate::code::FunctionCode;
use crate::options::show;
use crate::stack::{Activation, Frame};
use crate::watchpoints::{Fact, Watchpoint};

/// Something that happened to a function, by its name.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Event {
    Compiled(String, Tier),
    /// Optimized code for entry at a loop.
    CompiledLoop(String),
    Deoptimized(String, &'static str),
    /// An assumption of its optimized code stopped holding.
    Invalidated(String),
}

/// How a frame leaves optimized code.
#[derive(Clone, Copy)]
pub(super) enum Bailout {
    /// By the exit with this index.
    Eager(u32, Reason),
    Invalidated,
    Threw,
}

impl Bailout {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Bailout::Eager(_, reason) => reason.as_str(),
            Bailout::Invalidated => "code was invalidated",
            Bailout::Threw => "exception thrown into a try",
        }
    }
}

pub(super) fn milliseconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64() * 1000.0)
}

impl OptimizedCode {
    fn title(&self) -> String {
        let entry = self.loop_head.map(|head| format!(" OSR at bytecode offset {head}")).unwrap_or_default();
        format!("{}{entry}", self.owner.brief())
    }
}

fn describe_break((subject, fact): Watchpoint) -> &'static str {
    match (fact, subject.cell_type) {
        (Fact::Value, CellType::Shape) => "a constant field was overwritten",
        (Fact::Value, CellType::FunctionCode) => "the function got a second closure",
        (Fact::Value, CellType::TypedArray) => "a typed array's buffer was resized or detached",
        (Fact::Value, _) => "a constant global or prototype property was overwritten",
        (Fact::FieldType, _) => "a field got a value of a wider type",
        (Fact::Stable, CellType::Shape) => "an object left a stable map",
        (Fact::Stable | Fact::Property(_), _) => "a global or prototype property was added, removed or redefined",
        (Fact::NoElements, _) => "a prototype got elements",
        (Fact::Instances, _) => "a constructor's prototype changed",
        (Fact::Prototype, _) => "an object's prototype changed",
        (Fact::ScopeSlot(_), _) => "a constant variable was overwritten",
        (Fact::Feedback(_), _) => "an inline cache or an allocation site changed",
    }
}

impl Vm {
    pub(super) fn record(&mut self, event: impl FnOnce() -> Event) {
        if self.options.record_events {
            self.tiering.events.push(event());
        }
    }

    /// What has been recorded since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.tiering.events)
    }

    pub(super) fn report_baseline(&mut self, code: &FunctionCode, started: Instant, listing: Option<String>) {
        self.record(|| Event::Compiled(code.name(), Tier::Baseline));
        let Some(size) = code.baseline().map(|baseline| baseline.code.len()) else { return };
        if self.options.traces.baseline {
            let took = milliseconds(started.elapsed());
            show!(self, "[compiling method {} (target BASELINE) - took {took} ms, {size} bytes]", code.brief());
        }
        listing.inspect(|listing| {
            show!(self, "--- Baseline code ---\nname = {}\nInstructions (size = {size})\n{listing}", code.name())
        });
    }

    fn traces_optimization_of(&self, code: &OptimizedCode) -> bool {
        self.options.traces.optimization || (self.options.traces.osr && code.loop_head.is_some())
    }

    pub(super) fn report_mark(&self, code: &FunctionCode, what: &str) {
        if self.options.traces.optimization {
            show!(self, "[manually marking {} for {what}]", code.brief());
        }
    }

    pub(super) fn report_start(&self, code: &OptimizedCode, motive: Motive, is_concurrent: bool) {
        if self.traces_optimization_of(code) {
            let mode = if is_concurrent { "concurrent" } else { "non-concurrent" };
            let reason = match motive {
                Motive::HotFunction => Some("hot function"),
                Motive::HotLoop => Some("hot loop"),
                Motive::Always => Some("always optimize"),
                Motive::Requested => None,
            };
            reason.inspect(|reason| {
                show!(self, "[marking {} for {mode} optimization, reason: {reason}]", code.owner.brief())
            });
            show!(self, "[compiling method {}, opt id {}, mode: {mode}]", code.title(), code.id());
        }
    }

    pub(super) fn report_abort(&self, code: &OptimizedCode, reason: &str) {
        if self.traces_optimization_of(code) {
            show!(self, "[aborted optimizing {}, reason: {reason}]", code.title());
        }
    }

    /// `took` is for taking the snapshot, compiling and installing.
    pub(super) fn report_completion(&self, code: &OptimizedCode, took: [Duration; 3], listing: Option<String>) {
        let (id, size) = (code.id(), code.machine_code().len());
        if self.traces_optimization_of(code) {
            show!(
                self,
                "[completed optimizing {} - took {} ms, {size} bytes]",
                code.title(),
                took.map(milliseconds).join(", ")
            );
        }
        if let Some(listing) = listing {
            show!(self, "--- Optimized code ---\nname = {}\noptimization_id = {id}", code.owner.name());
            code.loop_head.inspect(|head| show!(self, "osr_offset = {head}"));
            show!(self, "Instructions (size = {size})\n{listing}");
        }
    }

    pub(super) fn report_giving_up(&self, code: &FunctionCode) {
        if self.options.traces.optimization || self.options.traces.deoptimization {
            show!(self, "[disabled optimization for {}, reason: its code was thrown away too often]", code.brief());
        }
    }

    pub(super) fn report_loop_entry(&self, code: &OptimizedCode) {
        if self.options.traces.osr {
            show!(self, "[entering {}, opt id {}]", code.title(), code.id());
        }
    }

    pub(super) fn report_invalidation(&mut self, code: &OptimizedCode, cause: Invalidation) {
        self.record(|| Event::Invalidated(code.owner.name()));
        if self.options.traces.deoptimization {
            let reason = match cause {
                Invalidation::Broken(watchpoint) => describe_break(watchpoint),
                Invalidation::Requested => "a native asked for it",
            };
            show!(
                self,
                "[marking dependent code {} (opt id {}) for deoptimization, reason: {reason}]",
                code.title(),
                code.id()
            );
        }
    }

    pub(super) fn report_bailout(&mut self, code: &OptimizedCode, frame: Frame, bailout: Bailout, at: Activation) {
        if let Bailout::Eager(_, reason) = bailout {
            self.record(|| Event::Deoptimized(code.owner.name(), reason.as_str()));
        }
        if self.options.traces.deoptimization {
            let (kind, exit) = match bailout {
                Bailout::Eager(exit, _) => ("eager", format!(", deopt exit {exit}")),
                Bailout::Invalidated | Bailout::Threw => ("lazy", String::new()),
            };
            let inlined =
                if at.code == code.owner { String::new() } else { format!(" in the inlined {}", at.code.brief()) };
            show!(
                self,
                "[bailout (kind: deopt-{kind}, reason: {}): begin. deoptimizing {} at <{}>{inlined}, opt id {}, \
                 bytecode offset {}{exit}, FP to SP delta {}, FP {:#x}]",
                bailout.reason(),
                code.owner.brief(),
                at.location(),
                code.id(),
                at.offset,
                code.frame_size(),
                frame.address(),
            );
        }
    }
}
