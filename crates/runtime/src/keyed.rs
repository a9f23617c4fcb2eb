//! The keyed collections, strong and weak: tables whose keys are any values, compared by SameValueZero.

use std::cell::Cell;

use camshaft_abi::cell::CellType;
use camshaft_abi::layout::collection as layout;
use camshaft_abi::layout::store::WEAK;
use camshaft_heap::{Field, Gc, Trace, Tracer};

use crate::cell::assert_layout;
use crate::table::{Cursor, Entry, Table};
use crate::{BigInt, Completion, Object, Shape, Value, Vm, cell, set};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CollectionKind {
    Map,
    Set,
    WeakMap,
    WeakSet,
}

impl CollectionKind {
    pub fn is_weak(self) -> bool {
        matches!(self, CollectionKind::WeakMap | CollectionKind::WeakSet)
    }
}

impl Trace for CollectionKind {
    fn trace(&self, _: &mut Tracer) {}
}

cell! {
    /// In a set, each key is also its own value.
    pub struct Collection: Collection extends Object {
        table: Field<Table>,
        /// No entry before this position is live, so taking the oldest again and again stays linear.
        start: Cell<u32>,
        pub kind: CollectionKind,
    }
}

assert_layout!(Collection { table == layout::TABLE });

#[inline]
fn mix(seed: u64, bits: u64) -> u32 {
    let product = u128::from(bits ^ seed) * 0x9E37_79B9_7F4A_7C15;
    ((product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}

/// The hash of a key that has been through [`Key::new`].
#[inline]
pub(crate) fn hash_of(seed: u64, key: Value) -> u32 {
    if let Some(string) = key.as_string() {
        string.known_hash()
    } else if let Some(bigint) = key.downcast::<BigInt>() {
        bigint.words().iter().fold(bigint.is_negative().into(), |hash, &word| mix(seed, word ^ u64::from(hash)))
    } else {
        mix(seed, key.bits())
    }
}

/// A value in the one form that it has as a key, with its hash.
#[derive(Clone, Copy)]
struct Key {
    value: Value,
    hash: u32,
}

impl Key {
    #[inline]
    fn new(vm: &mut Vm, value: Value) -> Key {
        if let Some(string) = value.as_string() {
            return Key { value, hash: string.hash(vm) };
        }
        let value = if value.as_smi().is_some() {
            value
        } else {
            value.as_number().map_or(value, |number| (number + 0.0).into())
        };
        Key { value, hash: hash_of(vm.hash_seed, value) }
    }

    #[inline]
    fn find_in(self, table: Table) -> Option<Entry> {
        let Key { value, hash } = self;
        if let Some(string) = value.as_string() {
            table.find(hash, |each| {
                each == value
                    || each
                        .as_string()
                        .is_some_and(|each| each.known_hash() == hash && each.flat_chars() == string.flat_chars())
            })
        } else if let Some(bigint) = value.downcast::<BigInt>() {
            table.find(hash, |each| each.downcast::<BigInt>().is_some_and(|each| each.compare(&bigint).is_eq()))
        } else {
            table.find(hash, |each| each == value)
        }
    }
}

impl Collection {
    const MAX_LENGTH: usize = 1 << 24;

    pub fn new(vm: &mut Vm, prototype: Option<Gc<Object>>, kind: CollectionKind) -> Gc<Collection> {
        let (shape, table) = (Shape::root(vm, prototype, CellType::Collection, 0), Table::new(vm, 0));
        if kind.is_weak() {
            table.0.header().set(WEAK);
        }
        let collection = vm.allocate(Collection {
            object: Object::base(shape),
            table: Field::new(table),
            start: Cell::new(0),
            kind,
        });
        collection.flags().set([layout::MAP, layout::SET, layout::WEAK_MAP, layout::WEAK_SET][kind as usize]);
        collection
    }

    /// Gives an empty `Map` or `Set` the entries of another.
    pub fn fill_from(&self, vm: &mut Vm, source: &Collection) {
        debug_assert!(self.is_empty() && self.kind == source.kind);
        let table = source.table.get().copied(vm);
        self.replace_table(vm, table);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.get().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn lookup(&self, vm: &mut Vm, key: Value) -> Option<Value> {
        let (key, table) = (Key::new(vm, key), self.table.get());
        key.find_in(table).map(|entry| table.value(entry))
    }

    /// Adds an entry or replaces its value, which for `None` is the key.
    #[inline]
    pub fn insert(&self, vm: &mut Vm, key: Value, value: Option<Value>) -> Completion<()> {
        let (key, table) = (Key::new(vm, key), self.table.get());
        let value = value.unwrap_or(key.value);
        if let Some(entry) = key.find_in(table) {
            table.set_value(&mut vm.heap, entry, value);
            return Ok(());
        }
        if table.is_full() {
            if self.len() >= Self::MAX_LENGTH {
                return Err(vm.range_error("Collection maximum size exceeded"));
            }
            self.resize(vm);
        }
        self.table.get().append(&mut vm.heap, key.value, value, 0, key.hash);
        Ok(())
    }

    /// Returns whether the key was there.
    pub fn remove(&self, vm: &mut Vm, key: Value) -> bool {
        let (key, table) = (Key::new(vm, key), self.table.get());
        let Some(entry) = key.find_in(table) else { return false };
        table.remove(&mut vm.heap, entry, key.hash);
        if table.is_oversized() {
            self.resize(vm);
        }
        true
    }

    pub fn clear(&self, vm: &mut Vm) {
        if !self.is_empty() {
            let table = Table::new(vm, 0);
            self.replace_table(vm, table);
        }
    }

    /// A cursor before the oldest entry.
    pub fn cursor(&self) -> Cursor {
        let table = self.table.get();
        self.start.update(|start| table.next_live(start as usize) as u32);
        table.cursor(self.start.get() as usize)
    }

    #[inline(never)]
    fn resize(&self, vm: &mut Vm) {
        let seed = vm.hash_seed;
        let table = self.table.get().refitted(vm, |key| hash_of(seed, key));
        self.replace_table(vm, table);
    }

    fn replace_table(&self, vm: &mut Vm, table: Table) {
        if self.kind.is_weak() {
            table.0.header().set(WEAK);
        } else {
            self.table.get().retire(&mut vm.heap, table);
        }
        self.start.set(0);
        set!(vm, self.table, table);
    }
}
