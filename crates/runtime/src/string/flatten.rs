//! Flattening ropes.
//!
//! A program that appends to a string and reads it in turn would copy all of it each time. So when a rope starts with
//! what an earlier flattening made, its characters go to a *buffer*, which has room for the next rope to add its own.
//! Programs see only slices of a buffer, and what those cover never changes.

use camshaft_abi::layout::string::{BUFFER, ROPE, SLICE, TWO_BYTE};
use camshaft_heap::Gc;

use super::JsString;
use super::chars::Unit;
use crate::{HeapCell, Vm};

/// A shorter string is cheaper to copy again.
const MIN_BUFFERED: usize = 512;
/// How many pieces may have been appended between two reads. Looking further would slow the ropes that are read once.
const MAX_APPENDED: usize = 64;
/// A long rope may have one more for this many units, so that no piece ever costs a copy of more than these.
const UNITS_PER_APPENDED: usize = 256;

impl JsString {
    /// Makes a rope a slice of a flat string.
    #[inline(never)]
    pub(super) fn flatten(&self, vm: &mut Vm) {
        let (owner, data) =
            if self.header.has(TWO_BYTE) { self.write_flat::<u16>(vm) } else { self.write_flat::<u8>(vm) };
        self.data.set(data);
        self.linked().set(owner);
        self.header.flags.set(self.header.flags.get() & !ROPE | SLICE);
        vm.heap.write_barrier(self.gc());
    }

    /// Gives the string that then has the characters, and their address.
    fn write_flat<T: Unit>(&self, vm: &mut Vm) -> (Gc<JsString>, usize) {
        let head = self.flattened_head();
        if let Some(head) = head
            && let Some(buffer) = self.append_in_place::<T>(head)
        {
            return (buffer, head.data.get());
        }
        let room = if head.is_some() { (self.len() / 2).min(Self::MAX_LENGTH - self.len()) } else { 0 };
        let owner = JsString::with_units::<T>(vm, self.len() + room, |units| self.write_rope(&mut units[..self.len()]));
        if room > 0 {
            owner.header.set(BUFFER);
            owner.hash.set(room as u32);
        }
        (owner, owner.data.get())
    }

    /// The rope's first piece, if that is most of it and is a slice that runs to the end of what its owner holds.
    fn flattened_head(&self) -> Option<Gc<JsString>> {
        let is_most = |piece: &Gc<JsString>| piece.len() >= MIN_BUFFERED.max(self.len() / 2);
        let spine = std::iter::successors(Some(self.gc()), |piece| piece.halves().map(|[left, _]| left));
        let head = spine.take_while(is_most).take(MAX_APPENDED + self.len() / UNITS_PER_APPENDED).last()?;
        let owner = head.owner()?;
        (head.end_of(head.len()) == owner.end_of(owner.len() - owner.room())).then_some(head)
    }

    /// The address after the first `length` units of a flat string.
    fn end_of(&self, length: usize) -> usize {
        self.data.get() + (length << u8::from(self.header.has(TWO_BYTE)))
    }

    /// How many units of a buffer are unused. It is never hashed, so it keeps that in place of a hash.
    fn room(&self) -> usize {
        if self.header.has(BUFFER) { self.hash.get() as usize } else { 0 }
    }

    /// Writes the rest of the rope after its head, if that is in a buffer with room for it.
    fn append_in_place<T: Unit>(&self, head: Gc<JsString>) -> Option<Gc<JsString>> {
        let (buffer, count) = (head.owner()?, self.len() - head.len());
        if count > buffer.room() || buffer.header.has(TWO_BYTE) != self.header.has(TWO_BYTE) {
            return None;
        }
        let start = std::ptr::with_exposed_provenance_mut::<T>(head.end_of(head.len()));
        // SAFETY: these units are the buffer's, are of this type, and are in no slice yet.
        let (mut units, mut piece) = (unsafe { std::slice::from_raw_parts_mut(start, count) }, self.gc());
        while let Some([left, right]) = piece.halves() {
            let (earlier, right_units) = units.split_at_mut(units.len() - right.len());
            right.write_rope(right_units);
            (units, piece) = (earlier, left);
        }
        buffer.hash.set((buffer.room() - count) as u32);
        Some(buffer)
    }

    /// Recursing only into the shorter half bounds the depth by the logarithm of the length.
    fn write_rope<T: Unit>(&self, mut units: &mut [T]) {
        let mut string = self.gc();
        while let Some([left, right]) = string.halves() {
            let (left_units, right_units) = units.split_at_mut(units.len() - right.len());
            let (shorter, shorter_units);
            ((shorter, shorter_units), (string, units)) = if left_units.len() < right_units.len() {
                ((left, left_units), (right, right_units))
            } else {
                ((right, right_units), (left, left_units))
            };
            if shorter.header.has(ROPE) {
                shorter.write_rope(shorter_units)
            } else {
                shorter.flat_chars().copy_to(shorter_units)
            }
        }
        string.flat_chars().copy_to(units);
    }
}
