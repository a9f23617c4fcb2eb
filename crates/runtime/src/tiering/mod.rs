//! Moving functions between tiers: when to compile, and where a running frame goes on.

mod baseline;
mod deoptimizer;
mod frame_trace;
mod jobs;
mod optimized;
mod recovery;
mod reports;
mod requests;
mod resume;
mod snapshot;
mod stand_ins;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use camshaft_abi::calls::Stub;
use camshaft_abi::feedback::ENTRY_COST;
use camshaft_abi::frame;
use camshaft_heap::{Gc, Trace, Tracer, stack_address};
use camshaft_masm::CodeSpace;

use baseline::BaselineCode;
use deoptimizer::Failure;
use jobs::{Jobs, Motive, Task};
pub(crate) use optimized::{Invalidation, OptimizedCode};
pub use reports::Event;

use crate::code::FunctionCode;
use crate::feedback::FeedbackVector;
use crate::stack::FrameKind;
use crate::watchpoints::Fact;
use crate::{Completion, Function, Header, Vm};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Tier {
    Interpreter,
    Baseline,
    Optimized,
}

/// What a runtime keeps for tiering.
#[derive(Default)]
pub(crate) struct Tiering {
    code_space: OnceCell<CodeSpace>,
    /// All installed optimized code, held weakly.
    optimized: Vec<Gc<OptimizedCode>>,
    jobs: Jobs,
    /// How many have been started.
    optimizations: u32,
    /// The frames that a deoptimization has rebuilt, until they are copied to the stack.
    image: Vec<u64>,
    events: Vec<Event>,
}

impl Tiering {
    /// Notes a fact that has stopped holding, or with `None` all of a cell's, for the jobs that may have assumed it.
    #[inline]
    pub(crate) fn note_broken(&mut self, subject: Gc<Header>, fact: Option<Fact>) {
        self.jobs.note_broken(subject, fact);
    }
}

impl Trace for Tiering {
    fn trace(&self, tracer: &mut Tracer) {
        self.jobs.trace(tracer);
    }
}

/// What a function keeps for tiering. It holds its optimized code weakly.
#[derive(Default)]
pub(crate) struct Tiers {
    baseline: OnceCell<Option<Box<BaselineCode>>>,
    optimized: Cell<Option<Gc<OptimizedCode>>>,
    loop_entries: RefCell<Vec<Gc<OptimizedCode>>>,
    /// The task that is compiling the function.
    task: RefCell<Option<Arc<Task>>>,
    is_inlining_candidate: OnceCell<bool>,
    /// How often optimized code was thrown away.
    setbacks: Cell<u8>,
    /// What the natives have asked for.
    is_marked_for_next_call: Cell<bool>,
    is_marked_for_next_loop: Cell<bool>,
    is_never_optimized: Cell<bool>,
    failures: RefCell<Vec<Failure>>,
    /// What each parameter was at the polls: the value profile.
    parameters: RefCell<Vec<camshaft_abi::feedback::Seen>>,
}

impl Trace for Tiers {
    fn trace(&self, _: &mut Tracer) {}
}

/// What a function spends before each compiler takes it, besides a share that grows with its size.
const BASELINE_BUDGET: i32 = 160;
const OPTIMIZER_BUDGET: i32 = 2000;
/// The budget while a function waits for its code, or has some for its loops.
const RECHECK_BUDGET: i32 = 160;
/// The budget of a function that has no tier left to reach. It polls only to notice interrupts.
const IDLE_BUDGET: i32 = 1 << 16;
const MAX_SETBACKS: u8 = 24;
/// Larger functions stay in the baseline JIT.
const MAX_OPTIMIZED_BYTECODE: usize = 250_000;
const MAX_OPTIMIZED_REGISTERS: usize = 2_000;

impl FunctionCode {
    pub(crate) fn name(&self) -> String {
        self.literal.name.to_string()
    }

    fn can_be_optimized(&self, vm: &Vm) -> bool {
        self.tiers.setbacks.get() < MAX_SETBACKS && self.suits_optimizer(vm)
    }

    fn suits_optimizer(&self, vm: &Vm) -> bool {
        vm.options.max_tier == Tier::Optimized
            && !self.tiers.is_never_optimized.get()
            && self.bytecode().code.len() <= MAX_OPTIMIZED_BYTECODE
            && self.bytecode().register_count() <= MAX_OPTIMIZED_REGISTERS
            && self.tiers.baseline.get().is_none_or(Option::is_some)
    }

    /// A compilation costs in proportion to the function's size, and so must the work that earns it.
    fn reset_budget(&self, vm: &Vm) {
        let (tiers, size) = (&self.tiers, self.bytecode().code.len().min(1 << 20) as i32);
        let is_urgent =
            tiers.is_marked_for_next_loop.get() || (vm.options.always_optimize && self.can_be_optimized(vm));
        let budget = if is_urgent {
            ENTRY_COST
        } else if tiers.baseline.get().is_none() && vm.options.max_tier >= Tier::Baseline {
            BASELINE_BUDGET + size / 2
        } else if tiers.task.borrow().is_some() || !tiers.loop_entries.borrow().is_empty() {
            RECHECK_BUDGET
        } else if self.can_be_optimized(vm) {
            (OPTIMIZER_BUDGET + 4 * size) << (tiers.setbacks.get() / 3)
        } else {
            IDLE_BUDGET
        };
        self.feedback.get().budget.set(if vm.options.jit_fuzzing { ENTRY_COST.max(budget / 16) } else { budget });
    }

    /// Points the entry at the best code that the function has.
    fn choose_entry(&self, vm: &Vm) {
        let optimized = self.tiers.optimized.get().map(|code| code.entry());
        let baseline = self.baseline().map(BaselineCode::entry);
        let poll = self.tiers.is_marked_for_next_call.get().then(|| vm.context.stubs[Stub::PollEntry as usize]);
        self.entry.set(poll.or(optimized).or(baseline).unwrap_or(vm.context.stubs[Stub::InterpreterEntry as usize]));
    }

    fn loop_entry(&self, head: u32) -> Option<Gc<OptimizedCode>> {
        self.tiers.loop_entries.borrow().iter().copied().find(|code| code.loop_head == Some(head))
    }
}

impl Vm {
    fn link(&mut self, code: Gc<FunctionCode>) -> Completion<()> {
        self.check_stack()?;
        code.link(self)?;
        self.record(|| Event::Compiled(code.name(), Tier::Interpreter));
        Ok(())
    }

    /// Optimized code has been of no use. Each time, the function has to get hotter before it is tried again.
    fn note_setback(&mut self, code: Gc<FunctionCode>) {
        code.tiers.setbacks.update(|count| count.saturating_add(1));
        if code.tiers.setbacks.get() == MAX_SETBACKS {
            self.report_giving_up(&code);
        }
    }

    /// What a function's entry cannot do itself: the first call, a stack overflow, an interrupt, a spent budget.
    pub(crate) fn poll_entry(&mut self, function: Gc<Function>) -> Completion<()> {
        let code = function.code;
        let is_first_call = !code.is_linked();
        if is_first_call {
            self.link(code)?;
        }
        let frame_size =
            code.frame_size.get().max(code.tiers.optimized.get().map_or(0, |optimized| optimized.frame_size()));
        if stack_address().saturating_sub(frame_size as usize) < self.context.true_stack_limit {
            return Err(self.stack_overflow());
        }
        self.poll_interrupt()?;

        let (options, vector) = (&self.options, code.feedback.get());
        let needs_vector = options.always_baseline
            || options.always_optimize
            || options.natives_syntax
            || code.bytecode().feedback_words > FeedbackVector::SCRATCH_WORDS;
        if code.tiers.is_marked_for_next_call.take() {
            code.sample_parameters(self.top_frame());
            code.choose_entry(self);
            self.optimize(function, None, Motive::Requested);
        } else if is_first_call && !needs_vector {
            vector.budget.set(ENTRY_COST);
        } else if is_first_call || vector.budget.get() < 0 {
            code.sample_parameters(self.top_frame());
            self.tier_up(function, None);
        }
        Ok(())
    }

    pub(crate) fn poll_loop(&mut self) -> Completion<()> {
        self.poll_interrupt()?;
        let frame = self.top_frame();
        let (function, head) = (frame.function(), frame.instruction().target().expect("a loop has a head"));
        let code = function.code;
        // A frame that started on the scratch vector only has to move to the one that a later call made.
        let is_behind = matches!(frame.kind(), FrameKind::Bytecode(vector) if vector != code.feedback.get());
        if code.tiers.is_marked_for_next_loop.take() && code.loop_entry(head).is_none() {
            self.optimize(function, Some(head), Motive::Requested);
        } else if !is_behind {
            self.tier_up(function, Some(head));
        }
        frame.word(frame::OWNER).set(code.feedback.get().address() as u64);
        self.resume_at(frame.address(), code, head);
        let fits = |optimized: &Gc<OptimizedCode>| {
            frame.address() - optimized.frame_size() as usize >= self.context.true_stack_limit
        };
        if let Some(optimized) = code.loop_entry(head).filter(fits) {
            self.report_loop_entry(&optimized);
            self.context.resume.target = optimized.entry();
        }
        Ok(())
    }

    /// Takes a function that has spent its budget, on entry or at the loop `head`, one step further.
    fn tier_up(&mut self, function: Gc<Function>, head: Option<u32>) {
        let (code, tiers) = (function.code, &function.code.tiers);
        tiers.task.borrow().as_ref().inspect(|task| task.note_poll());
        self.install_finished_jobs();
        if code.feedback.get().is_scratch() {
            FeedbackVector::create(self, code);
            if self.options.always_baseline {
                self.compile_baseline(code);
            }
        } else if tiers.baseline.get().is_none() && !self.options.always_optimize {
            self.compile_baseline(code);
        } else if tiers.task.borrow().is_none() && code.can_be_optimized(self) {
            // A function that keeps being called is worth more than one of its loops, which may end at any time.
            let is_called_again = code.feedback.get().invocation_count.get() > 1 && !self.options.always_optimize;
            let wanted_loop = head.filter(|&head| code.loop_entry(head).is_none());
            let motive = match head {
                _ if self.options.always_optimize => Motive::Always,
                Some(_) => Motive::HotLoop,
                None => Motive::HotFunction,
            };
            if tiers.optimized.get().is_none() && (head.is_none() || is_called_again) {
                self.optimize(function, None, motive);
            } else if wanted_loop.is_some() {
                self.optimize(function, wanted_loop, motive);
            }
        }
        code.reset_budget(self);
    }
}
