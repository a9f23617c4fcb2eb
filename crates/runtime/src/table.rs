//! A hash table in the heap that keeps its entries in the order of insertion.
//!
//! It is one store: two counts, the buckets, and then each entry's key, value and link. Every word is a value or a
//! hole, so the table needs no tracing or barrier of its own.

use std::ops::Range;

use camshaft_abi::value::SMI_TAG;
use camshaft_heap::{Gc, Heap, Trace, Tracer};

use crate::{List, Store, Value, Vm};

const LIVE: usize = 0;
const USED: usize = 1;
const BUCKETS: usize = 2;
const ENTRY_WORDS: usize = 3;

#[derive(Clone, Copy)]
pub struct Table(pub Gc<Store>);

/// The position of an entry, valid until the table is rebuilt.
#[derive(Clone, Copy)]
pub struct Entry(usize);

/// A place in the order of insertion, which outlasts removals and [`Table::retire`].
#[derive(Clone, Copy)]
pub struct Cursor {
    table: Table,
    position: usize,
}

impl Cursor {
    /// Moves past the next entry, and gives its key and value.
    #[inline]
    pub fn advance(&mut self) -> Option<(Value, Value)> {
        self.catch_up();
        let table = self.table;
        self.position = table.next_live(self.position);
        let entry = (self.position < table.used()).then(|| table.entry_at(self.position))?;
        self.position += 1;
        Some((table.key(entry), table.value(entry)))
    }

    /// What `make` gives for the key and the value of each entry that is left. It must not change the table.
    #[inline]
    pub fn collect(mut self, vm: &mut Vm, make: impl Fn(&mut Vm, Value, Value) -> Value) -> List {
        self.catch_up();
        let table = self.table;
        let left = self.position.min(table.used())..table.used();
        let mut values = List::with_capacity(vm, left.len().min(table.len()));
        for entry in table.entries_in(left) {
            let value = make(vm, table.key(entry), table.value(entry));
            values.push(vm, value);
        }
        values
    }

    /// Moves to the same place in the table that has replaced this one, if any has.
    #[inline]
    fn catch_up(&mut self) {
        while let Some(successor) = self.table.0.get_cell(LIVE) {
            self.position = self.table.entries_in(0..self.position.min(self.table.used())).count();
            self.table = Table(successor);
        }
    }
}

impl Trace for Table {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0);
    }
}

impl Trace for Cursor {
    fn trace(&self, tracer: &mut Tracer) {
        self.table.trace(tracer);
    }
}

/// The hash of a key that is equal only to its own bits.
pub fn hash_bits(key: Value) -> u32 {
    (key.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

impl Table {
    pub fn new(vm: &mut Vm, capacity: usize) -> Table {
        Table(Store::new(vm, BUCKETS + (1 + ENTRY_WORDS) * capacity.next_power_of_two().max(4)))
    }

    #[inline]
    pub(crate) fn capacity(self) -> usize {
        (self.0.capacity() - BUCKETS) / (1 + ENTRY_WORDS)
    }

    /// Counts and links are kept under a Smi's tag. A hole reads as zero.
    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).map_or(0, |word| word.bits() & !SMI_TAG)
    }

    #[inline]
    fn set_word(self, heap: &mut Heap, index: usize, word: u64) {
        // SAFETY: the tag makes it a number.
        self.0.set(heap, index, unsafe { Value::from_bits(SMI_TAG | word) });
    }

    #[inline]
    fn bucket(self, hash: u32) -> usize {
        BUCKETS + (hash as usize & (self.capacity() - 1))
    }

    pub fn len(self) -> usize {
        self.word(LIVE) as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether the next insertion will rebuild the table.
    pub fn is_full(self) -> bool {
        self.used() == self.capacity()
    }

    #[inline]
    pub fn find(self, hash: u32, mut is_key: impl FnMut(Value) -> bool) -> Option<Entry> {
        let mut at = self.word(self.bucket(hash)) as u32 as usize;
        while at != 0 {
            if self.0.get(at).is_some_and(&mut is_key) {
                return Some(Entry(at));
            }
            at = self.word(at + 2) as u32 as usize;
        }
        None
    }

    /// Adds a key that is not there yet. Returns the table to use from now on, which may be a new one.
    #[must_use]
    pub fn insert(self, vm: &mut Vm, key: Value, value: Value, flags: u8, hash: impl Fn(Value) -> u32) -> Table {
        let table = if self.is_full() { self.refitted(vm, &hash) } else { self };
        table.append(&mut vm.heap, key, value, flags, hash(key));
        table
    }

    /// Links are indices, so a copy needs no hashing.
    pub(crate) fn copied(self, vm: &mut Vm) -> Table {
        let store = Store::new(vm, self.0.capacity());
        store.copy_from(&mut vm.heap, 0, &self.0, 0..store.capacity());
        Table(store)
    }

    /// Whether removals have left so little in the table that it should be [`Table::refitted`].
    pub(crate) fn is_oversized(self) -> bool {
        const MIN_SHRUNK: usize = 32;
        self.capacity() > MIN_SHRUNK + 8 * self.len()
    }

    /// A new table with the same entries, and room for half as many again.
    pub(crate) fn refitted(self, vm: &mut Vm, hash: impl Fn(Value) -> u32) -> Table {
        self.rebuilt(vm, self.len() + self.len() / 2 + 1, hash)
    }

    /// A new table with the same entries, and room for `capacity` in all.
    pub fn rebuilt(self, vm: &mut Vm, capacity: usize, hash: impl Fn(Value) -> u32) -> Table {
        let table = Table::new(vm, capacity);
        for entry in self.entries() {
            let key = self.key(entry);
            table.append(&mut vm.heap, key, self.value(entry), self.flags(entry), hash(key));
        }
        table
    }

    /// Adds a key that is not there yet, to a table that is not full.
    #[inline]
    pub(crate) fn append(self, heap: &mut Heap, key: Value, value: Value, flags: u8, hash: u32) {
        let (used, bucket) = (self.word(USED), self.bucket(hash));
        let at = BUCKETS + self.capacity() + ENTRY_WORDS * used as usize;
        self.0.set(heap, at, key);
        self.0.set(heap, at + 1, value);
        self.set_word(heap, at + 2, u64::from(flags) << 32 | self.word(bucket));
        self.set_word(heap, bucket, at as u64);
        self.set_word(heap, USED, used + 1);
        self.set_word(heap, LIVE, self.word(LIVE) + 1);
    }

    /// Removes an entry whose key has `hash`.
    pub fn remove(self, heap: &mut Heap, entry: Entry, hash: u32) {
        let mut link = self.bucket(hash);
        while self.word(link) as u32 as usize != entry.0 {
            link = self.word(link) as u32 as usize + 2;
        }
        self.set_word(heap, link, self.word(link) >> 32 << 32 | u64::from(self.word(entry.0 + 2) as u32));
        self.0.clear(entry.0..entry.0 + 2);
        self.set_word(heap, LIVE, self.word(LIVE) - 1);
    }

    /// The live entries, oldest first.
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        self.entries_in(0..self.used())
    }

    fn entries_in(self, positions: Range<usize>) -> impl Iterator<Item = Entry> {
        positions.map(move |position| self.entry_at(position)).filter(move |entry| self.0.get(entry.0).is_some())
    }

    #[inline]
    fn used(self) -> usize {
        self.word(USED) as usize
    }

    #[inline]
    fn entry_at(self, position: usize) -> Entry {
        Entry(BUCKETS + self.capacity() + ENTRY_WORDS * position)
    }

    /// The position of the first live entry from `start` on, or else of the next one to be added.
    #[inline]
    pub(crate) fn next_live(self, start: usize) -> usize {
        (start..self.used()).find(|&position| self.0.get(self.entry_at(position).0).is_some()).unwrap_or(self.used())
    }

    pub(crate) fn cursor(self, position: usize) -> Cursor {
        Cursor { table: self, position }
    }

    /// Sends this table's cursors on to `successor`, which has the same entries or none. Only they may use it after that.
    pub(crate) fn retire(self, heap: &mut Heap, successor: Table) {
        if successor.is_empty() {
            self.set_word(heap, USED, 0);
        }
        self.0.set(heap, LIVE, Value::from(successor.0));
    }

    #[inline]
    pub fn key(self, entry: Entry) -> Value {
        self.0.get(entry.0).expect("the entry is live")
    }

    #[inline]
    pub fn value(self, entry: Entry) -> Value {
        self.0.get(entry.0 + 1).expect("the entry is live")
    }

    #[inline]
    pub fn set_value(self, heap: &mut Heap, entry: Entry, value: Value) {
        self.0.set(heap, entry.0 + 1, value);
    }

    #[inline]
    pub fn flags(self, entry: Entry) -> u8 {
        (self.word(entry.0 + 2) >> 32) as u8
    }

    pub fn set_flags(self, heap: &mut Heap, entry: Entry, flags: u8) {
        self.set_word(heap, entry.0 + 2, u64::from(flags) << 32 | u64::from(self.word(entry.0 + 2) as u32));
    }
}
