//! Finds the positions at which a match may start, so that the matcher runs at few of the others.

mod probes;
mod window;

use memchr::memmem::Finder;

pub use probes::Probe;

use crate::Flags;
use crate::class_table::ClassTable;
use crate::input::{Encoding, Unit, splits_pair};
use crate::next_set::NextSet;
use crate::tree::{Kind, Node, Tree, UNBOUNDED};
use window::Window;

pub struct Search {
    scan: Scan,
    /// The code units that every match starts with.
    prefix: Vec<u16>,
    window: Option<Box<Window>>,
    pub min_length: usize,
    /// How far before the end of the input a match can start.
    pub reach_from_end: usize,
    pairs: bool,
    /// The class of an unbounded loop that opens the pattern. An attempt tries the rest of the pattern everywhere along
    /// the run, so after a failure no start within the run can succeed. This keeps `.*x` and `\w+@` linear.
    pub leading_loop: Option<Box<ClassTable>>,
}

/// How the interpreter finds candidates. Machine code uses [`Search::probes`].
enum Scan {
    /// Only where the search begins, and only if one of these is next.
    Anchored(NextSet),
    /// Wherever one of these is next.
    Next(NextSet),
    /// At one of these bytes of Latin-1.
    Bytes([u8; 3]),
    /// At a literal prefix, in the bytes of the encoding.
    Prefix(Box<Finder<'static>>),
    /// Where the search's window fits.
    Window,
}

impl Search {
    pub fn plan(tree: &Tree) -> Self {
        let facts = &tree.root.facts;
        let sticky = tree.flags.contains(Flags::STICKY);
        let anchored = sticky || facts.anchored_at_start;
        let leading_loop =
            if anchored || tree.has_back_references { None } else { leading_loop(&tree.root, tree.encoding) };
        let (mut prefix, mut window) = (Vec::new(), None);
        if !anchored {
            literal_prefix(&tree.root, &mut prefix);
            window = Window::of(&tree.root);
        }
        Self {
            scan: if anchored {
                Scan::Anchored(facts.first(NextSet::ALL))
            } else {
                Scan::choose(tree, &prefix, window.as_deref())
            },
            prefix,
            window,
            min_length: facts.min_length as usize,
            reach_from_end: if facts.anchored_at_end && !sticky { facts.max_length } else { UNBOUNDED } as usize,
            pairs: tree.reads_pairs(),
            leading_loop,
        }
    }

    /// Whether only the position at which the search begins is tried.
    pub fn is_anchored(&self) -> bool {
        matches!(self.scan, Scan::Anchored(_))
    }

    /// Roughly what it costs the interpreter to search this many code units, in reads of one.
    pub fn cost(&self, length: usize) -> usize {
        match self.scan {
            Scan::Anchored(_) => 0,
            Scan::Bytes(_) | Scan::Prefix(_) => length / 16,
            Scan::Next(_) | Scan::Window => length,
        }
    }

    /// The first candidate for a search that begins at `start`.
    #[inline(always)]
    pub fn first<U: Unit>(&self, text: &[U], start: usize) -> Option<usize> {
        let start = start.max(text.len().saturating_sub(self.reach_from_end));
        self.candidate(text, start - usize::from(self.pairs && splits_pair(text, start)))
    }

    /// The candidate that follows one that failed.
    #[inline(always)]
    pub fn after<U: Unit>(&self, text: &[U], failed: usize) -> Option<usize> {
        if self.is_anchored() {
            return None;
        }
        let run = self.leading_loop.as_ref().and_then(|class| class.run(text, failed, 0, UNBOUNDED).ok());
        self.candidate(text, run.map_or(failed, |(_, end)| end) + 1)
    }

    #[inline(always)]
    fn candidate<U: Unit>(&self, text: &[U], mut from: usize) -> Option<usize> {
        let last = text.len().checked_sub(self.min_length)?;
        while from <= last {
            let found = from + self.scan.find(&text[from..], self.window.as_deref())?;
            if !(self.pairs && splits_pair(text, found)) {
                return (found <= last).then_some(found);
            }
            from = found + 1;
        }
        None
    }
}

impl Scan {
    fn choose(tree: &Tree, prefix: &[u16], window: Option<&Window>) -> Self {
        let bytes: Vec<u8> = match tree.encoding {
            Encoding::Latin1 => prefix.iter().map(|&unit| unit as u8).collect(),
            Encoding::Utf16 => u16::as_bytes(prefix).to_vec(),
        };
        if bytes.len() > 1 {
            return Self::Prefix(Box::new(Finder::new(&bytes).into_owned()));
        }
        let first = tree.root.facts.first(NextSet::ALL);
        if tree.encoding == Encoding::Latin1 && first.is_disjoint(NextSet::END) {
            let few: Vec<u8> = first.buckets().take(4).map(|bucket| bucket as u8).collect();
            // Letters and spaces are so common that stopping at each costs more than the vector scan saves.
            let common = few.iter().any(|&byte| byte.is_ascii_lowercase() || byte == b' ');
            if matches!(few.len(), 1..=3) && !(common && window.is_some_and(|window| window.width() > 1)) {
                return Self::Bytes([0, 1, 2].map(|i| few[i % few.len()]));
            }
        }
        if window.is_some() { Self::Window } else { Self::Next(first) }
    }

    #[inline(always)]
    fn find<U: Unit>(&self, text: &[U], window: Option<&Window>) -> Option<usize> {
        match self {
            Self::Anchored(next) => next.allows(text, 0).then_some(0),
            Self::Next(next) => (0..=text.len()).find(|&position| next.allows(text, position)),
            Self::Bytes([a, b, c]) => memchr::memchr3(*a, *b, *c, U::as_bytes(text)),
            // A hit in the middle of a code unit is only a false candidate.
            Self::Prefix(finder) => finder.find(U::as_bytes(text)).map(|offset| offset / size_of::<U>()),
            Self::Window => window?.find(text),
        }
    }
}

/// Appends the code units that every match of `node` starts with, and tells whether they are all of it.
fn literal_prefix(node: &Node, prefix: &mut Vec<u16>) -> bool {
    match &node.kind {
        Kind::Set(_) => node.as_unit().map(|unit| prefix.push(unit)).is_some(),
        Kind::Sequence(nodes) => nodes.iter().all(|node| literal_prefix(node, prefix)),
        Kind::Capture { body, .. } => literal_prefix(body, prefix),
        Kind::Assertion(_) | Kind::Look { .. } => true,
        Kind::Repeat { quantifier, body, .. } if quantifier.min > 0 => {
            literal_prefix(body, prefix);
            false
        }
        Kind::Repeat { .. } | Kind::Alternation(_) | Kind::BackReference { .. } => false,
    }
}

fn leading_loop(node: &Node, encoding: Encoding) -> Option<Box<ClassTable>> {
    match &node.kind {
        Kind::Sequence(nodes) => leading_loop(nodes.first()?, encoding),
        Kind::Capture { body, .. } => leading_loop(body, encoding),
        Kind::Repeat { quantifier, body, .. } if quantifier.max == UNBOUNDED => match &body.kind {
            Kind::Set(set) => Some(Box::new(ClassTable::new(set, encoding))),
            _ => None,
        },
        _ => None,
    }
}
