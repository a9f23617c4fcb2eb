//! The constants that follow the code: membership tables, vectors and the boundaries of large sets.

use std::collections::HashMap;

use camshaft_masm::{Mem, VECTOR_BYTES};

use super::POOL;
use crate::char_set::CharSet;

const TABLE_LENGTH: usize = 256;

#[derive(Default)]
pub struct Pool {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, i32>,
    members: HashMap<CharSet, (i32, u8)>,
    /// The latest table, and the next of its bits that no set has.
    vacancy: Option<(i32, u8)>,
}

impl Pool {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn append(&mut self, bytes: &[u8]) -> i32 {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(VECTOR_BYTES), 0);
        offset as i32
    }

    /// The offset of a copy of `bytes`, which is aligned for a vector.
    pub fn offset_of(&mut self, bytes: &[u8]) -> i32 {
        self.offsets.get(bytes).copied().unwrap_or_else(|| {
            let offset = self.append(bytes);
            self.offsets.insert(bytes.to_vec(), offset);
            offset
        })
    }

    /// A vector that repeats `lane`.
    pub fn splat(&mut self, lane: &[u8]) -> Mem {
        Mem::at(POOL, self.offset_of(&lane.repeat(VECTOR_BYTES / lane.len())))
    }

    /// The offset of a table with a byte for each Latin-1 character, and the bit that is set there for the members of
    /// `chars`. Eight sets share a table.
    pub fn table(&mut self, chars: &CharSet) -> (i32, u8) {
        let chars = chars.clone().up_to(0xFF);
        if let Some(&known) = self.members.get(&chars) {
            return known;
        }
        let (offset, bit) = self.vacancy.unwrap_or_else(|| (self.append(&[0; TABLE_LENGTH]), 1));
        self.vacancy = bit.checked_mul(2).map(|next| (offset, next));
        chars.chars().for_each(|c| self.bytes[offset as usize + c as usize] |= bit);
        self.members.insert(chars, (offset, bit));
        (offset, bit)
    }
}
