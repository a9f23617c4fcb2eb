//! Places in code, before and after their offsets are known.

/// A place in the code of the assembler that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Label(pub(crate) u32);

pub(crate) const UNBOUND: u32 = u32::MAX;

/// What a listing should know about the code from some label on.
#[derive(Debug)]
pub(crate) enum Note {
    Comment(String),
    /// No instructions, but this many entries of a jump table.
    Table(usize),
}

/// Finished machine code.
#[derive(Debug)]
pub struct Assembled {
    /// Position independent, but alignment within it is relative to its start.
    pub code: Vec<u8>,
    pub(crate) label_offsets: Vec<u32>,
    pub(crate) notes: Vec<(Label, Note)>,
}

impl Assembled {
    /// Panics if `label` was never bound.
    pub fn offset_of(&self, label: Label) -> u32 {
        let offset = self.label_offsets[label.0 as usize];
        assert!(offset != UNBOUND, "{label:?} was never bound");
        offset
    }
}
