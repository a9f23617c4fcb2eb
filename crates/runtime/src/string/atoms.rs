//! Interning: the table in which each property name exists once, held weakly.

use std::hash::BuildHasher;

use camshaft_abi::layout::string::{ATOM, FORWARDED, INDEX, SLICE, TWO_BYTE};
use camshaft_heap::{Gc, Trace, Tracer};
use hashbrown::HashTable;

use super::{Chars, JsString};
use crate::{HeapCell, Vm};

pub(crate) struct Atoms {
    /// Each with its hash, so that growing the table and rejecting a neighbour touch no string.
    table: HashTable<(u32, Gc<JsString>)>,
    hasher: foldhash::fast::RandomState,
    pub(crate) characters: Box<[Option<Gc<JsString>>; 256]>,
    /// Recent strings of the engine's own, by their addresses.
    literals: [Option<(&'static str, Gc<JsString>)>; 61],
}

#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Atoms {
    pub(crate) fn new() -> Atoms {
        Atoms {
            table: HashTable::with_capacity(400),
            hasher: Default::default(),
            characters: Box::new([None; 256]),
            literals: [None; _],
        }
    }

    /// The same for equal text in either encoding, and never zero.
    #[inline]
    fn hash(&self, chars: Chars) -> u32 {
        let hash = match chars {
            Chars::Latin1(bytes) => self.hasher.hash_one(bytes),
            Chars::Utf16(units) if !chars.fits_latin1() => self.hasher.hash_one(units),
            Chars::Utf16(units) => self.hasher.hash_one(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()[..]),
        };
        (hash as u32).max(1)
    }

    #[inline]
    fn find(&self, hash: u32, chars: Chars) -> Option<Gc<JsString>> {
        self.table.find(spread(hash), |(each, atom)| *each == hash && atom.flat_chars() == chars).map(|&(_, atom)| atom)
    }

    pub(crate) fn prune(&mut self) {
        self.table.retain(|(_, atom)| atom.is_marked());
    }
}

impl Trace for Atoms {
    fn trace(&self, tracer: &mut Tracer) {
        self.characters.trace(tracer);
        self.literals.iter().flatten().for_each(|&(_, atom)| tracer.mark(atom));
    }
}

impl Vm {
    pub fn intern(&mut self, chars: Chars) -> Gc<JsString> {
        let hash = self.atoms.hash(chars);
        self.atoms.find(hash, chars).unwrap_or_else(|| {
            let string = JsString::copy(self, chars);
            self.add_atom(string, hash)
        })
    }

    pub fn intern_str(&mut self, text: &str) -> Gc<JsString> {
        Chars::with_str(text, |chars| self.intern(chars))
    }

    /// [`Vm::intern_str`], without hashing the text each time.
    #[inline]
    pub fn literal(&mut self, text: &'static str) -> Gc<JsString> {
        let index = text.as_ptr().addr() % self.atoms.literals.len();
        match self.atoms.literals[index] {
            Some((known, atom)) if std::ptr::eq(known, text) => atom,
            _ => {
                let atom = self.intern_str(text);
                self.atoms.literals[index].insert((text, atom)).1
            }
        }
    }

    fn add_atom(&mut self, string: Gc<JsString>, hash: u32) -> Gc<JsString> {
        string.hash.set(hash);
        string.header.set(if string.flat_chars().as_array_index().is_some() { ATOM | INDEX } else { ATOM });
        self.atoms.table.insert_unique(spread(hash), (hash, string), |&(hash, _)| spread(hash));
        self.heap.tenure(string);
        string
    }

    #[inline]
    pub(super) fn character_string(&mut self, byte: u8) -> Gc<JsString> {
        self.atoms.characters[byte as usize].unwrap_or_else(|| {
            let atom = self.intern(Chars::Latin1(&[byte]));
            *self.atoms.characters[byte as usize].insert(atom)
        })
    }
}

impl JsString {
    #[inline]
    pub fn hash(&self, vm: &mut Vm) -> u32 {
        if self.hash.get() == 0 {
            let chars = self.chars(vm);
            self.hash.set(vm.atoms.hash(chars));
        }
        self.hash.get()
    }

    /// The hash of a string that has been asked for it before.
    #[inline]
    pub(crate) fn known_hash(&self) -> u32 {
        self.hash.get()
    }

    /// The atom that is equal to this string, if that takes no search.
    #[inline(always)]
    pub(crate) fn known_atom(&self) -> Option<Gc<JsString>> {
        if self.is_atom() { Some(self.gc()) } else { self.forwarded() }
    }

    #[inline]
    pub fn to_atom(&self, vm: &mut Vm) -> Gc<JsString> {
        self.known_atom().unwrap_or_else(|| self.find_atom(vm))
    }

    fn find_atom(&self, vm: &mut Vm) -> Gc<JsString> {
        let (hash, chars) = (self.hash(vm), self.flat_chars());
        let Some(atom) = vm.atoms.find(hash, chars) else {
            // A name must not keep alive the whole text that it was cut from.
            let string = if self.header.has(SLICE) { JsString::copy(vm, chars) } else { self.gc() };
            return vm.add_atom(string, hash);
        };
        // A key is often used again. The string's own characters stay where they are, for whatever has borrowed them.
        if !self.header.has(SLICE) && self.header.has(TWO_BYTE) == atom.header.has(TWO_BYTE) {
            self.data.set(atom.data.get());
            self.header.set(FORWARDED);
            vm.heap.write_barrier(self.gc());
        }
        atom
    }
}
