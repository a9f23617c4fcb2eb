//! Which registers hold a value that may still be read, at each instruction.

use crate::{Bytecode, Instruction, Opcode};

/// A set of registers, by dense index.
#[derive(Clone, Copy, Debug)]
pub struct RegisterSet<'a>(&'a [u64]);

impl<'a> RegisterSet<'a> {
    pub fn contains(self, dense_index: usize) -> bool {
        self.0[dense_index / 64] >> (dense_index % 64) & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + 'a {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}

pub struct Liveness {
    /// The index of the instruction at each offset where one starts.
    index_at: Vec<u32>,
    words: usize,
    /// One set for each instruction, and an empty one past the end.
    sets: Vec<u64>,
}

impl Liveness {
    pub fn new(bytecode: &Bytecode) -> Liveness {
        let instructions: Vec<Instruction> = bytecode.instructions().collect();
        let mut index_at = vec![instructions.len() as u32; bytecode.code.len() + 1];
        for (index, instruction) in instructions.iter().enumerate() {
            index_at[instruction.offset as usize] = index as u32;
        }
        let words = bytecode.register_count().div_ceil(64);
        let mut liveness = Liveness { index_at, words, sets: vec![0; words * (instructions.len() + 1)] };
        let has_loops = instructions.iter().any(|instruction| instruction.opcode == Opcode::Loop);
        while liveness.propagate(bytecode, &instructions) && has_loops {}
        liveness
    }

    /// The registers that are live just before the instruction at `offset`, those of its handler included.
    pub fn before(&self, offset: u32) -> RegisterSet<'_> {
        RegisterSet(&self.sets[self.index_at[offset as usize] as usize * self.words..][..self.words])
    }

    /// One backward pass. Returns whether anything changed.
    fn propagate(&mut self, bytecode: &Bytecode, instructions: &[Instruction]) -> bool {
        let mut changed = false;
        let mut live = vec![0; self.words];
        for (index, instruction) in instructions.iter().enumerate().rev() {
            let join = |live: &mut [u64], offset: u32| {
                live.iter_mut().zip(self.before(offset).0).for_each(|(word, other)| *word |= other);
            };
            if !instruction.opcode.falls_through() {
                live.fill(0);
            }
            let cases = bytecode.switch_table(instruction).map_or(&[][..], |table| &table.targets);
            cases.iter().copied().chain(instruction.target()).for_each(|target| join(&mut live, target));
            let bit = |register| (bytecode.dense_index(register) / 64, 1 << (bytecode.dense_index(register) % 64));
            instruction.for_each_output(|register| live[bit(register).0] &= !bit(register).1);
            instruction.for_each_input(|register| live[bit(register).0] |= bit(register).1);
            if let Some(handler) = bytecode.handler_for(instruction.offset) {
                join(&mut live, handler);
            }
            let set = &mut self.sets[index * self.words..][..self.words];
            changed |= *set != *live;
            set.copy_from_slice(&live);
        }
        changed
    }
}
