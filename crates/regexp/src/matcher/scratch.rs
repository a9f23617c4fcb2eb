//! The matcher's memory: registers, and the stack of choices and of what to undo on the way back to them.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Abort;
use crate::bytecode::{Pc, Program, Register};
use crate::native::StackEntry;

/// Memory that one match after another reuses. After a match it holds the captures.
pub struct Scratch {
    pub(super) registers: Vec<u32>,
    stack: Vec<Frame>,
    /// Always empty: machine code uses its capacity.
    machine_stack: Vec<StackEntry>,
    capture_count: usize,
    /// In bytes. Heights of the stack are kept in registers, so it fits in one.
    stack_limit: u32,
}

/// A choice to resume, or if `pc` is `UNDO`, the old value (`position`) of a register (`bound`).
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub pc: Pc,
    pub position: u32,
    pub bound: u32,
}

const UNDO: Pc = Pc::MAX;
/// How many entries a stack starts with.
const FIRST_CAPACITY: usize = 256;

impl Scratch {
    /// The offset of a group that captured nothing.
    pub const UNSET: u32 = u32::MAX;
    pub const DEFAULT_STACK_LIMIT: usize = 256 << 20;

    /// Allocates nothing.
    pub const fn new() -> Self {
        Self::with_stack_limit(Self::DEFAULT_STACK_LIMIT)
    }

    /// A match that needs more than `bytes` of backtracking stack ends in [`Abort::StackOverflow`].
    pub const fn with_stack_limit(bytes: usize) -> Self {
        let stack_limit = if bytes < i32::MAX as usize { bytes as u32 } else { i32::MAX as u32 };
        Self { registers: Vec::new(), stack: Vec::new(), machine_stack: Vec::new(), capture_count: 0, stack_limit }
    }

    /// The start and the end of each capture in turn. They mean something only after `exec` has found a match.
    #[inline]
    pub fn offsets(&self) -> &[u32] {
        &self.registers[..self.capture_count * 2]
    }

    /// The whole match.
    #[inline]
    pub fn matched(&self) -> Range<usize> {
        self.registers[0] as usize..self.registers[1] as usize
    }

    /// What group `index` captured. Capture 0 is the whole match.
    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        let (start, end) = (self.offsets()[index * 2], self.offsets()[index * 2 + 1]);
        (start != Self::UNSET && end != Self::UNSET).then_some(start as usize..end as usize)
    }

    /// Frees the stacks, which a deep match may have left large. The captures stay.
    pub fn release_stack(&mut self) {
        self.stack = Vec::new();
        self.machine_stack = Vec::new();
    }

    /// The registers for `program`, which hold anything, and a stack of more than `reserve` entries.
    #[inline(always)]
    pub(crate) fn lend(
        &mut self,
        program: &Program,
        reserve: usize,
    ) -> Result<(&mut [u32], &mut [MaybeUninit<StackEntry>]), Abort> {
        self.capture_count = program.capture_count as usize;
        if self.registers.len() < program.register_count as usize {
            self.reset(program);
        }
        if self.machine_stack.capacity() <= reserve {
            self.grow_machine_stack(reserve)?;
        }
        Ok((&mut self.registers, self.machine_stack.spare_capacity_mut()))
    }

    /// Drops the entries. The `reserve` does not count toward the limit.
    #[cold]
    pub(crate) fn grow_machine_stack(&mut self, reserve: usize) -> Result<(), Abort> {
        let usable = self.machine_stack.capacity().saturating_sub(reserve);
        let wanted = (4 * usable).max(FIRST_CAPACITY).min(self.stack_limit as usize / size_of::<StackEntry>());
        self.machine_stack = Vec::new();
        let has_grown = wanted > usable && self.machine_stack.try_reserve_exact(wanted + reserve).is_ok();
        if has_grown { Ok(()) } else { Err(Abort::StackOverflow) }
    }

    #[inline]
    pub(super) fn reset(&mut self, program: &Program) {
        self.capture_count = program.capture_count as usize;
        self.stack.clear();
        self.registers.clear();
        self.registers.resize(program.register_count as usize, Self::UNSET);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, pc: Pc, position: usize, bound: usize) -> Result<(), Abort> {
        if self.stack.len() == self.stack.capacity() {
            self.grow()?;
        }
        self.stack.push(Frame { pc, position: position as u32, bound: bound as u32 });
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Abort> {
        let height = self.stack.len();
        let more =
            height.max(FIRST_CAPACITY).min((self.stack_limit as usize / size_of::<Frame>()).saturating_sub(height));
        if more == 0 || self.stack.try_reserve_exact(more).is_err() { Err(Abort::StackOverflow) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> u32 {
        self.registers[register as usize]
    }

    /// Sets a register until the matcher backtracks past this point.
    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, value: u32) -> Result<(), Abort> {
        let old = std::mem::replace(&mut self.registers[register as usize], value);
        if old == value { Ok(()) } else { self.push(UNDO, old as usize, register as usize) }
    }

    /// Restores the registers to what they were at the latest choice, and takes it.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Option<Frame> {
        loop {
            let frame = self.stack.pop()?;
            if frame.pc != UNDO {
                return Some(frame);
            }
            self.registers[frame.bound as usize] = frame.position;
        }
    }

    #[inline]
    pub(super) fn height(&self) -> usize {
        self.stack.len()
    }

    /// Drops the choices above `height`. What is to be undone stays, for the choices below.
    pub(super) fn drop_choices(&mut self, height: usize) {
        let mut kept = height;
        for index in height..self.stack.len() {
            if self.stack[index].pc == UNDO {
                self.stack[kept] = self.stack[index];
                kept += 1;
            }
        }
        self.stack.truncate(kept);
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}
