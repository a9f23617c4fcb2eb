//! Labels, and the bytes that depend on where they end up.
//!
//! Each such site first takes the most room that it could need. Relaxation only ever shrinks sites, so a jump found to
//! be in short range stays in range.

use super::encode::Cc;
use crate::label::{Assembled, Label, UNBOUND};

const SHORT_JUMP: u32 = 2;
/// A pass can bring more jumps into range. Few are left after these, and the bound keeps the time linear.
const RELAXATION_PASSES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Deferred {
    Jump(Option<Cc>, Label),
    /// The 32-bit displacement that ends an instruction.
    Displacement(Label),
    /// The 32-bit distance from `table` to `target`.
    TableEntry {
        table: Label,
        target: Label,
    },
    Align(u32),
}

impl Deferred {
    fn max_size(self) -> u32 {
        match self {
            Self::Jump(None, _) => 5,
            Self::Jump(Some(_), _) => 6,
            Self::Displacement(_) | Self::TableEntry { .. } => 4,
            Self::Align(bytes) => bytes - 1,
        }
    }
}

struct Site {
    /// In the code as emitted.
    offset: u32,
    size: u32,
    deferred: Deferred,
}

#[derive(Clone, Copy)]
struct Binding {
    /// In the code as emitted.
    offset: u32,
    sites_before: u32,
}

#[derive(Default)]
pub(super) struct Layout {
    bindings: Vec<Binding>,
    sites: Vec<Site>,
}

impl Layout {
    pub fn label(&mut self) -> Label {
        self.bindings.push(Binding { offset: UNBOUND, sites_before: 0 });
        Label(self.bindings.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label, offset: u32) {
        let binding = &mut self.bindings[label.0 as usize];
        assert!(binding.offset == UNBOUND, "{label:?} is bound twice");
        *binding = Binding { offset, sites_before: self.sites.len() as u32 };
    }

    pub fn defer(&mut self, deferred: Deferred, code: &mut Vec<u8>) {
        let size = deferred.max_size();
        self.sites.push(Site { offset: code.len() as u32, size, deferred });
        code.resize(code.len() + size as usize, 0);
    }

    pub fn resolve(mut self, emitted: &[u8]) -> Assembled {
        assert!(i32::try_from(emitted.len()).is_ok(), "the code is too large for 32-bit displacements");
        // For each site and for the end, how many bytes the sites before it have given up.
        let mut saved = vec![0; self.sites.len() + 1];
        for _ in 0..RELAXATION_PASSES {
            if !self.relax(&mut saved) {
                break;
            }
        }
        for (index, site) in self.sites.iter_mut().enumerate() {
            if let Deferred::Align(bytes) = site.deferred {
                site.size = (site.offset - saved[index]).wrapping_neg() % bytes;
            }
            saved[index + 1] = saved[index] + site.deferred.max_size() - site.size;
        }
        let label_offsets = self.bindings.iter().map(|binding| binding.offset - saved[binding.sites_before as usize]);
        let mut assembled = Assembled {
            code: Vec::with_capacity(emitted.len()),
            label_offsets: label_offsets.collect(),
            notes: Vec::new(),
        };
        let mut copied = 0;
        for site in &self.sites {
            assembled.code.extend_from_slice(&emitted[copied..site.offset as usize]);
            site.write(&mut assembled);
            copied = (site.offset + site.deferred.max_size()) as usize;
        }
        assembled.code.extend_from_slice(&emitted[copied..]);
        assembled
    }

    /// Shortens the jumps that are in range under `saved`, brings it up to date, and tells whether any were.
    fn relax(&mut self, saved: &mut [u32]) -> bool {
        let mut changed = false;
        for (index, site) in self.sites.iter_mut().enumerate() {
            let Deferred::Jump(_, label) = site.deferred else { continue };
            let target = self.bindings[label.0 as usize];
            let distance =
                i64::from(target.offset - saved[target.sites_before as usize]) - i64::from(site.offset - saved[index]);
            // A target ahead moves closer as this jump shrinks.
            let displacement = distance - i64::from(if distance > 0 { site.size } else { SHORT_JUMP });
            if site.size != SHORT_JUMP && i8::try_from(displacement).is_ok() {
                site.size = SHORT_JUMP;
                changed = true;
            }
        }
        for (index, site) in self.sites.iter().enumerate() {
            saved[index + 1] = saved[index] + site.deferred.max_size() - site.size;
        }
        changed
    }
}

impl Site {
    fn write(&self, out: &mut Assembled) {
        let end = out.code.len() as u32 + self.size;
        let (origin, target) = match self.deferred {
            Deferred::Jump(_, target) | Deferred::Displacement(target) => (end, target),
            Deferred::TableEntry { table, target } => (out.offset_of(table), target),
            Deferred::Align(_) => return pad(&mut out.code, self.size as usize),
        };
        let displacement = out.offset_of(target).wrapping_sub(origin);
        match self.deferred {
            Deferred::Jump(cc, _) if self.size == SHORT_JUMP => {
                return out.code.extend([cc.map_or(0xEB, |cc| 0x70 | cc as u8), displacement as u8]);
            }
            Deferred::Jump(None, _) => out.code.push(0xE9),
            Deferred::Jump(Some(cc), _) => out.code.extend([0x0F, 0x80 | cc as u8]),
            _ => {}
        }
        out.code.extend(displacement.to_le_bytes());
    }
}

/// Fills `length` bytes with as few instructions as it can.
fn pad(code: &mut Vec<u8>, mut length: usize) {
    const NOPS: [&[u8]; 8] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0F, 0x1F, 0x00],
        &[0x0F, 0x1F, 0x40, 0x00],
        &[0x0F, 0x1F, 0x44, 0x00, 0x00],
        &[0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00],
        &[0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00],
        &[0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
    ];
    while length > 0 {
        let nop = NOPS[length.min(NOPS.len()) - 1];
        code.extend_from_slice(nop);
        length -= nop.len();
    }
}
