//! The matcher's memory: registers, and the stack of choices and of what to undo on the way back to them.

use std::ops::Range;

use super::Abort;
use crate::bytecode::{Pc, Program, Register};

/// Memory that one match after another reuses. After a match it holds the captures.
pub struct Scratch {
    /// Machine code keeps its stack here too, above its registers.
    pub(super) registers: Vec<u32>,
    stack: Vec<Frame>,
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
/// How many frames, or words for machine code, a stack starts with.
const FIRST_CAPACITY: usize = 1024;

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
        Self { registers: Vec::new(), stack: Vec::new(), capture_count: 0, stack_limit }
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

    pub(crate) fn memory_size(&self) -> usize {
        self.registers.capacity() * size_of::<u32>() + self.stack.capacity() * size_of::<Frame>()
    }

    /// Frees what a deep match has added to the stacks. The captures stay.
    pub fn release_stack(&mut self) {
        self.stack.clear();
        self.stack.shrink_to(FIRST_CAPACITY);
        self.registers.truncate(2 * (self.capture_count + FIRST_CAPACITY));
        self.registers.shrink_to_fit();
    }

    /// The words in which machine code works, if there are at least `least`. They may hold anything.
    #[inline(always)]
    pub(crate) fn lend(&mut self, capture_count: usize, least: usize) -> Option<&mut [u32]> {
        self.capture_count = capture_count;
        (self.registers.len() >= least).then_some(&mut self.registers)
    }

    /// Replaces those words with more. The first `reserved` do not count toward the limit.
    #[cold]
    pub(crate) fn grow_for_machine_code(&mut self, reserved: usize) -> Result<(), Abort> {
        let usable = self.registers.len().saturating_sub(reserved);
        let wanted = (4 * usable).max(FIRST_CAPACITY).min(self.stack_limit as usize / size_of::<u32>());
        (self.registers, self.capture_count) = (Vec::new(), 0);
        if wanted <= usable || self.registers.try_reserve_exact(reserved + wanted).is_err() {
            return Err(Abort::StackOverflow);
        }
        self.registers.resize(reserved + wanted, 0);
        Ok(())
    }

    #[inline]
    pub(super) fn reset(&mut self, program: &Program) {
        let count = program.register_count as usize;
        self.capture_count = program.capture_count as usize;
        self.stack.clear();
        self.registers.resize(self.registers.len().max(count), Self::UNSET);
        self.registers[..count].fill(Self::UNSET);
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
