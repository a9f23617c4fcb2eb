//! Optimization jobs: handing snapshots to the background thread, and installing the code that comes back.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use camshaft_heap::{Gc, Trace, Tracer};
use camshaft_optimizer::{Output, Snapshot};

use super::optimized::Compiled;
use super::snapshot::Taken;
use super::{Event, MAX_SETBACKS, OptimizedCode, Tier};
use crate::code::FunctionCode;
use crate::options::show;
use crate::watchpoints::{Dependent, Fact, Watchpoint};
use crate::{Function, Header, Vm};

/// Why a function is optimized.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motive {
    HotFunction,
    HotLoop,
    Always,
    Requested,
}

/// What a job shares with the thread that compiles it.
pub(super) struct Task {
    snapshot: Snapshot,
    /// How often the function has polled while it waited.
    heat: AtomicU32,
    /// Its runtime's flag, which says that some task has a result.
    any_finished: Arc<AtomicBool>,
    result: Mutex<Option<(std::thread::Result<Option<Output>>, Duration)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Task {
    fn run(&self) {
        let started = Instant::now();
        let output = catch_unwind(AssertUnwindSafe(|| camshaft_optimizer::compile(&self.snapshot)));
        *lock(&self.result) = Some((output, started.elapsed()));
        self.any_finished.store(true, Ordering::Release);
    }

    pub(super) fn note_poll(&self) {
        self.heat.fetch_add(1, Ordering::Relaxed);
    }

    /// Gives the task to the process's compiler thread, which starts on first need. Returns false if there is none.
    fn submit(self: &Arc<Task>) -> bool {
        /// A task whose runtime has been dropped is skipped.
        static WAITING: Mutex<Vec<Weak<Task>>> = Mutex::new(Vec::new());
        static ARRIVED: Condvar = Condvar::new();
        static IS_RUNNING: OnceLock<bool> = OnceLock::new();

        fn serve() {
            loop {
                let mut waiting = ARRIVED
                    .wait_while(lock(&WAITING), |tasks| tasks.is_empty())
                    .unwrap_or_else(PoisonError::into_inner);
                let heat = |&index: &usize| {
                    waiting[index].upgrade().map_or(u32::MAX, |task| task.heat.load(Ordering::Relaxed))
                };
                let hottest = (0..waiting.len()).max_by_key(heat).map(|index| waiting.swap_remove(index));
                drop(waiting);
                hottest.and_then(|task| task.upgrade()).inspect(|task| task.run());
            }
        }

        let is_running =
            *IS_RUNNING.get_or_init(|| std::thread::Builder::new().name("optimizer".into()).spawn(serve).is_ok());
        if is_running {
            lock(&WAITING).push(Arc::downgrade(self));
            ARRIVED.notify_one();
        }
        is_running
    }
}

struct Job {
    task: Arc<Task>,
    code: Gc<OptimizedCode>,
    /// What each of the snapshot's assumptions is.
    watchpoints: Vec<Watchpoint>,
    /// Every cell that the snapshot names.
    cells: Vec<Gc<Header>>,
    /// Where in the log of broken facts the job started.
    started_at: usize,
    snapshot_took: Duration,
}

#[derive(Default)]
pub(super) struct Jobs {
    running: Vec<Job>,
    any_finished: Arc<AtomicBool>,
    /// The facts that have stopped holding since the oldest running job started. These cells are only compared.
    broken: Vec<(Gc<Header>, Option<Fact>)>,
}

impl Jobs {
    /// A program that breaks more than this while one function compiles is not ready for its code.
    const MAX_BROKEN: usize = 1 << 14;

    #[inline]
    pub(super) fn note_broken(&mut self, subject: Gc<Header>, fact: Option<Fact>) {
        if !self.running.is_empty() && self.broken.len() < Self::MAX_BROKEN {
            self.broken.push((subject, fact));
        }
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        for job in &self.running {
            tracer.mark(job.code);
            job.cells.trace(tracer);
        }
    }

    fn still_holds(&self, job: &Job, used: &[Watchpoint]) -> bool {
        let broken = &self.broken[job.started_at..];
        let broken: hashbrown::HashSet<_> = broken.iter().copied().collect();
        let is_broken = |&(subject, fact): &Watchpoint| {
            broken.contains(&(subject, Some(fact))) || broken.contains(&(subject, None))
        };
        self.broken.len() < Self::MAX_BROKEN && !used.iter().any(is_broken)
    }
}

impl Vm {
    /// Starts compiling a function, for entry at its start or at the loop `head` of the top frame.
    pub(super) fn optimize(&mut self, function: Gc<Function>, head: Option<u32>, motive: Motive) {
        if motive == Motive::Requested {
            self.cancel_job(function.code);
        }
        let (code, started) = (OptimizedCode::new(self, function.code, head), Instant::now());
        let is_concurrent = self.options.concurrent && matches!(motive, Motive::HotFunction | Motive::HotLoop);
        self.report_start(&code, motive, is_concurrent);
        let Taken { snapshot, watchpoints, cells } = self.take_snapshot(function, code);
        let jobs = &mut self.tiering.jobs;
        let task = Arc::new(Task {
            snapshot,
            heat: AtomicU32::new(0),
            any_finished: jobs.any_finished.clone(),
            result: Mutex::new(None),
        });
        let (started_at, snapshot_took) = (jobs.broken.len(), started.elapsed());
        jobs.running.push(Job { task: task.clone(), code, watchpoints, cells, started_at, snapshot_took });
        function.code.tiers.task.replace(Some(task.clone()));
        if !(is_concurrent && task.submit()) {
            task.run();
            self.install_finished_jobs();
        }
    }

    /// Drops the job that is compiling a function, if there is one.
    pub(super) fn cancel_job(&mut self, code: Gc<FunctionCode>) {
        if let Some(index) = self.tiering.jobs.running.iter().position(|job| job.code.owner == code) {
            let job = self.tiering.jobs.running.swap_remove(index);
            self.report_abort(&job.code, "a native has overtaken it");
            code.tiers.task.take();
        }
    }

    pub(super) fn install_finished_jobs(&mut self) {
        if !self.tiering.jobs.any_finished.swap(false, Ordering::Acquire) {
            return;
        }
        for index in (0..self.tiering.jobs.running.len()).rev() {
            let job = &self.tiering.jobs.running[index];
            let Some((output, took)) = lock(&job.task.result).take() else { continue };
            let job = self.tiering.jobs.running.swap_remove(index);
            match output {
                Ok(Some(output)) => self.install(&job, output, took),
                Err(panic) if cfg!(debug_assertions) || self.options.jit_fuzzing => resume_unwind(panic),
                // The lower tiers give the same results.
                Ok(None) | Err(_) => {
                    self.report_abort(&job.code, "the compiler gave up");
                    job.code.owner.tiers.setbacks.set(MAX_SETBACKS);
                }
            }
            job.code.owner.tiers.task.take();
            job.code.owner.reset_budget(self);
        }
        let Jobs { running, broken, .. } = &mut self.tiering.jobs;
        let oldest = running.iter().map(|job| job.started_at).min().unwrap_or(broken.len());
        if broken.len() < Jobs::MAX_BROKEN || running.is_empty() {
            broken.drain(..oldest);
            running.iter_mut().for_each(|job| job.started_at -= oldest);
        }
    }

    fn install(&mut self, job: &Job, output: Output, took: Duration) {
        let (code, owner, started) = (job.code, job.code.owner, Instant::now());
        let used: Vec<Watchpoint> =
            output.assumptions.iter().map(|assumption| job.watchpoints[assumption.0 as usize]).collect();
        output
            .graph_listing
            .inspect(|listing| show!(self, "[optimized graph for function: {}]\n{listing}", owner.name()));
        if !self.tiering.jobs.still_holds(job, &used) {
            self.report_abort(&code, "an assumption stopped holding while it was compiled");
            return self.note_setback(owner);
        }
        let Some(machine_code) = self.install_machine_code(&output.code, owner, Tier::Optimized) else {
            self.report_abort(&code, "the system refused executable memory");
            return owner.tiers.setbacks.set(MAX_SETBACKS);
        };

        // SAFETY: the output names only cells that the snapshot did, or that those point to, and the job has kept them.
        let embedded = output.cells.iter().map(|&address| unsafe { Gc::from_address(address as usize) });
        let cells = embedded.chain(output.shapes.iter().filter_map(|&id| self.shapes.get(id)).map(Gc::erase)).collect();
        code.compiled.get_or_init(|| Box::new(Compiled { code: machine_code, metadata: output.metadata, cells }));
        self.heap.write_barrier(code);
        output.shapes.iter().for_each(|&id| self.shapes.retain(id));
        used.into_iter().for_each(|(subject, fact)| self.watch(subject, fact, Dependent::Code(code)));
        self.tiering.optimized.push(code);
        if code.loop_head.is_some() {
            owner.tiers.loop_entries.borrow_mut().push(code);
            self.record(|| Event::CompiledLoop(owner.name()));
        } else {
            owner.tiers.optimized.set(Some(code));
            owner.choose_entry(self);
            self.record(|| Event::Compiled(owner.name(), Tier::Optimized));
        }
        self.report_completion(&code, [job.snapshot_took, took, started.elapsed()], output.code_listing);
    }
}
