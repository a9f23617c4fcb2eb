//! What is known of a node from its children alone.

use super::{Assertion, Direction, Kind, Node, UNBOUNDED};
use crate::char_set::CharSet;
use crate::next_set::NextSet;

/// All but the lengths hold only of matching forward.
#[derive(Clone, Copy)]
pub struct Facts {
    /// In code units. Both saturate at `UNBOUNDED`.
    pub min_length: u32,
    pub max_length: u32,
    /// What may be next where the node matches one or more characters.
    pub consumes: NextSet,
    /// What may be next where it matches none.
    passes: NextSet,
    /// Every match starts at the start of the input.
    pub anchored_at_start: bool,
    /// Every match ends at the end of the input.
    pub anchored_at_end: bool,
}

impl Facts {
    const EMPTY: Self = Self {
        min_length: 0,
        max_length: 0,
        consumes: NextSet::NONE,
        passes: NextSet::ALL,
        anchored_at_start: false,
        anchored_at_end: false,
    };

    /// What may be next where the node matches and then something matches that needs `follow`.
    pub fn first(&self, follow: NextSet) -> NextSet {
        self.consumes | (self.passes & follow)
    }

    #[inline(never)]
    pub(super) fn of(kind: &Kind) -> Box<Self> {
        let facts = |node: &Node| *node.facts;
        Box::new(match kind {
            Kind::Set(set) => Self {
                min_length: 1,
                max_length: 1 + u32::from(set.pairs),
                consumes: NextSet::of_chars(&set.chars),
                passes: NextSet::NONE,
                ..Self::EMPTY
            },
            Kind::Sequence(nodes) => nodes.iter().map(facts).fold(Self::EMPTY, Self::then),
            Kind::Alternation(nodes) => nodes.iter().map(facts).reduce(Self::or).unwrap_or(Self::EMPTY),
            Kind::Assertion(Assertion::InputStart) => Self { anchored_at_start: true, ..Self::EMPTY },
            Kind::Assertion(Assertion::InputEnd) => Self { passes: NextSet::END, anchored_at_end: true, ..Self::EMPTY },
            Kind::Assertion(Assertion::LineEnd) => {
                Self { passes: NextSet::END | NextSet::of_chars(&CharSet::line_terminators()), ..Self::EMPTY }
            }
            Kind::Look { direction: Direction::Forward, negated: false, body } => {
                Self { passes: body.facts.first(NextSet::ALL), ..Self::EMPTY }
            }
            Kind::Assertion(_) | Kind::Look { .. } => Self::EMPTY,
            Kind::Capture { body, .. } => *body.facts,
            Kind::BackReference { .. } => Self { max_length: UNBOUNDED, consumes: NextSet::ALL, ..Self::EMPTY },
            Kind::Repeat { quantifier, body, .. } => {
                let repeated = Self {
                    min_length: body.facts.min_length.saturating_mul(quantifier.min),
                    max_length: body.facts.max_length.saturating_mul(quantifier.max),
                    ..*body.facts
                };
                if quantifier.min == 0 { repeated.or(Self::EMPTY) } else { repeated }
            }
        })
    }

    fn then(self, next: Self) -> Self {
        Self {
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
            consumes: self.first(next.consumes),
            passes: self.passes & next.passes,
            anchored_at_start: self.anchored_at_start || next.anchored_at_start,
            anchored_at_end: self.anchored_at_end || next.anchored_at_end,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
            consumes: self.consumes | other.consumes,
            passes: self.passes | other.passes,
            anchored_at_start: self.anchored_at_start && other.anchored_at_start,
            anchored_at_end: self.anchored_at_end && other.anchored_at_end,
        }
    }
}
