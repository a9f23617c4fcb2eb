//! The x86-64 back end. It needs SSE4.1 and nothing newer, since code assembled at build time must run anywhere.

mod control;
pub(crate) mod decode;
mod encode;
mod float;
mod integer;
mod layout;
mod moves;
pub mod regs;
mod vector;

use crate::label::Note;
use crate::{Assembled, Label};
use layout::Layout;

/// Collects the code of one unit.
#[derive(Default)]
pub struct Masm {
    code: Vec<u8>,
    layout: Layout,
    /// Kept only if a listing is wanted.
    notes: Option<Vec<(Label, Note)>>,
}

impl Masm {
    pub fn new() -> Self {
        Self { code: Vec::with_capacity(1024), ..Self::default() }
    }

    /// Keeps comments from here on, for a [`Listing`](crate::Listing).
    pub fn keep_comments(&mut self) {
        self.notes.get_or_insert_default();
    }

    /// Says what the next instructions are for. `text` is called only if comments are kept.
    #[inline]
    pub fn comment<T: Into<String>>(&mut self, text: impl FnOnce() -> T) {
        self.note(|| Note::Comment(text().into()));
    }

    #[inline]
    fn note(&mut self, note: impl FnOnce() -> Note) {
        if self.notes.is_some() {
            let entry = (self.here(), note());
            self.notes.get_or_insert_default().push(entry);
        }
    }

    /// A label to bind later.
    pub fn label(&mut self) -> Label {
        self.layout.label()
    }

    pub fn bind(&mut self, label: Label) {
        self.layout.bind(label, self.offset());
    }

    /// A new label, bound to the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// An upper bound on the size so far. Jumps shrink in [`finish`](Self::finish), so only labels give final offsets.
    pub fn offset(&self) -> u32 {
        self.code.len() as u32
    }

    /// Pads with instructions that do nothing, up to a multiple of `bytes`, which is a power of two.
    pub fn align(&mut self, bytes: u32) {
        assert!(bytes.is_power_of_two());
        self.defer(layout::Deferred::Align(bytes));
    }

    /// Embeds bytes for the code to read.
    pub fn data(&mut self, bytes: &[u8]) {
        self.code.extend_from_slice(bytes);
    }

    /// Panics if a label is used but not bound.
    pub fn finish(self) -> Assembled {
        Assembled { notes: self.notes.unwrap_or_default(), ..self.layout.resolve(&self.code) }
    }

    fn defer(&mut self, deferred: layout::Deferred) {
        self.layout.defer(deferred, &mut self.code);
    }
}
