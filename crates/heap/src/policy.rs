//! When to collect, and which generation.

use crate::Heap;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Generation {
    Minor,
    Full,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct Options {
    /// Collects every so many allocations.
    pub interval: Option<u32>,
    /// Checks after each collection that no live cell points to a dead one, and poisons the dead.
    pub verify: bool,
    /// Gives the collector no helper threads.
    pub is_single_threaded: bool,
}

/// While little survives, a small nursery stays in the cache. When much does, a larger one gives it time to die.
const MIN_NURSERY: usize = 4 << 20;
const LARGE_NURSERY: usize = 16 << 20;
const MIN_OLD_LIMIT: usize = 24 << 20;
/// The old generation may double between full collections, and while it is below this it may triple.
const SMALL_HEAP: usize = 32 << 20;
/// Old cells can die without anything new becoming old. So a full collection also comes once the program has allocated
/// this many times the old generation, a figure that doubles each time that it finds little.
const MIN_PATIENCE: usize = 8;
/// While nearly all that is allocated survives, tracing it finds out nothing. So minor collections then promote the whole
/// nursery unseen, at most this many in a row before one looks again.
const MAX_PRETENURED: u8 = 4;
/// Under an interval, one collection in this many is full.
const STRESS_FULL_PERIOD: u64 = 32;

pub(crate) struct Policy {
    pub(crate) options: Options,
    pub(crate) young_bytes: usize,
    pub(crate) old_bytes: usize,
    pub(crate) nursery: usize,
    old_limit: usize,
    /// What has been allocated since the last full collection.
    turnover: usize,
    patience: usize,
    /// How many minor collections will not look, and how many did not the last time.
    pretenured: u8,
    last_pretenured: u8,
    allocations: u32,
    collections: u64,
}

impl Policy {
    pub(crate) fn new(options: Options) -> Policy {
        let (nursery, old_limit) = (MIN_NURSERY, MIN_OLD_LIMIT);
        Policy {
            options,
            young_bytes: 0,
            old_bytes: 0,
            nursery,
            old_limit,
            turnover: 0,
            patience: MIN_PATIENCE,
            pretenured: 0,
            last_pretenured: 0,
            allocations: 0,
            collections: 0,
        }
    }

    /// Whether every allocation must come through the slow path to be counted.
    pub(crate) fn counts_allocations(&self) -> bool {
        self.options.interval.is_some()
    }

    pub(crate) fn allocated(&mut self, bytes: usize) {
        self.young_bytes += bytes;
        self.allocations += 1;
    }

    pub(crate) fn allocated_outside(&mut self, bytes: usize) {
        self.young_bytes += bytes;
    }

    pub(crate) fn pretenures(&self) -> bool {
        self.pretenured > 0
    }

    fn is_stale(&self) -> bool {
        self.old_bytes > MIN_OLD_LIMIT && self.turnover / self.patience > self.old_bytes
    }

    /// The bytes that the heap may grow by before the next full collection.
    pub(crate) fn headroom(&self) -> usize {
        self.nursery + self.old_limit.saturating_sub(self.old_bytes)
    }

    /// `survived` is what became old in a minor collection, or all that is left after a full one. `gaps` count
    /// as old too.
    pub(crate) fn collected(&mut self, generation: Generation, survived: usize, gaps: usize) {
        match generation {
            Generation::Minor => {
                if self.pretenures() {
                    self.pretenured -= 1;
                } else {
                    let is_lasting = survived > self.young_bytes / 10 * 9;
                    self.pretenured = if is_lasting { (2 * self.last_pretenured).clamp(1, MAX_PRETENURED) } else { 0 };
                    self.last_pretenured = self.pretenured;
                }
                let survived = survived + gaps;
                self.old_bytes += survived;
                self.turnover = self.turnover.saturating_add(self.young_bytes);
                if survived > self.nursery / 16 {
                    self.nursery = LARGE_NURSERY.max(self.old_limit / 8).min(self.nursery * 2);
                } else if survived < self.nursery / 128 {
                    self.nursery = MIN_NURSERY.max(self.nursery / 2);
                }
            }
            Generation::Full => {
                if survived < self.old_bytes / 2 {
                    self.patience = MIN_PATIENCE;
                } else if self.is_stale() {
                    self.patience = self.patience.saturating_mul(2);
                }
                (self.old_bytes, self.turnover) = (survived, 0);
                self.old_limit = MIN_OLD_LIMIT.max(survived * 2 + survived.min(SMALL_HEAP));
            }
        }
        (self.young_bytes, self.allocations) = (0, 0);
        self.collections += 1;
    }
}

impl Heap {
    /// The collection that is due before more is allocated, if any.
    pub fn wanted_collection(&self) -> Option<Generation> {
        let policy = &self.policy;
        let is_forced = policy.options.interval.is_some_and(|interval| policy.allocations >= interval);
        let is_full = policy.old_bytes > policy.old_limit
            || policy.is_stale()
            || (is_forced && policy.collections % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1);
        (is_forced || policy.young_bytes >= policy.nursery).then_some(if is_full {
            Generation::Full
        } else {
            Generation::Minor
        })
    }
}
