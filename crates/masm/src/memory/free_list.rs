//! The unused ranges of a chunk: best fit, with neighbours joined as they are freed.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct FreeList {
    length_by_offset: BTreeMap<usize, usize>,
    /// The same ranges, as (length, offset).
    by_length: BTreeSet<(usize, usize)>,
}

impl FreeList {
    pub fn allocate(&mut self, length: usize) -> Option<usize> {
        let &(available, offset) = self.by_length.range((length, 0)..).next()?;
        self.remove(offset, available);
        if available > length {
            self.insert(offset + length, available - length);
        }
        Some(offset)
    }

    pub fn free(&mut self, mut offset: usize, length: usize) {
        let mut end = offset + length;
        if let Some(&after) = self.length_by_offset.get(&end) {
            self.remove(end, after);
            end += after;
        }
        if let Some((&start, &before)) = self.length_by_offset.range(..offset).next_back()
            && start + before == offset
        {
            self.remove(start, before);
            offset = start;
        }
        self.insert(offset, end - offset);
    }

    fn insert(&mut self, offset: usize, length: usize) {
        self.length_by_offset.insert(offset, length);
        self.by_length.insert((length, offset));
    }

    fn remove(&mut self, offset: usize, length: usize) {
        self.length_by_offset.remove(&offset);
        self.by_length.remove(&(length, offset));
    }
}
