//! Evaluates a class to its members.
//!
//! Under `i`, each operand is closed over case before it is combined or negated, so matching never folds the input.

use std::collections::BTreeSet;

use camshaft_regexp_syntax::ast::{Class, ClassEscape, ClassItem, SetOperation};

use crate::Flags;
use crate::case::Folding;
use crate::char_set::CharSet;

#[derive(Default)]
pub struct Members {
    pub chars: CharSet,
    /// Those whose length is not one, in canonical case.
    pub strings: BTreeSet<Vec<u32>>,
}

pub fn folding(flags: Flags) -> Option<Folding> {
    flags.contains(Flags::IGNORE_CASE).then(|| if flags.either_unicode() { Folding::Unicode } else { Folding::Legacy })
}

pub fn close(chars: CharSet, flags: Flags) -> CharSet {
    match folding(flags) {
        Some(folding) => folding.close(&chars),
        None => chars,
    }
}

impl Members {
    pub fn of_class(class: &Class, flags: Flags) -> Self {
        let mut operands = class.items.iter().map(|item| Self::of_item(item, flags));
        let mut members = operands.next().unwrap_or_default();
        match class.operation {
            SetOperation::Union => {
                let mut ranges = members.chars.ranges().to_vec();
                for operand in operands {
                    ranges.extend(operand.chars.ranges());
                    members.strings.extend(operand.strings);
                }
                members.chars = CharSet::new(ranges);
            }
            SetOperation::Intersection => operands.for_each(|operand| {
                members.chars = members.chars.intersection(&operand.chars);
                members.strings.retain(|string| operand.strings.contains(string));
            }),
            SetOperation::Subtraction => operands.for_each(|operand| {
                members.chars = members.chars.intersection(&operand.chars.complement());
                members.strings.retain(|string| !operand.strings.contains(string));
            }),
        }
        Self { chars: negate_if(class.negated, members.chars), ..members }
    }

    fn of_item(item: &ClassItem, flags: Flags) -> Self {
        let chars = match *item {
            ClassItem::Char(c) => close(CharSet::single(c), flags),
            ClassItem::Range(first, last) => close(CharSet::new(vec![(first, last)]), flags),
            ClassItem::Escape { escape: ClassEscape::Digit, negated } => negate_if(negated, CharSet::digits()),
            ClassItem::Escape { escape: ClassEscape::Space, negated } => negate_if(negated, CharSet::spaces()),
            ClassItem::Escape { escape: ClassEscape::Word, negated } => {
                negate_if(negated, close(CharSet::word(), flags))
            }
            ClassItem::Property { property, negated } => {
                let chars = property.ranges().into_iter().collect();
                // The order is the one way in which `u` and `v` disagree about a pattern that both accept.
                if flags.contains(Flags::UNICODE_SETS) {
                    negate_if(negated, close(chars, flags))
                } else {
                    close(negate_if(negated, chars), flags)
                }
            }
            ClassItem::StringProperty(property) => return Self::of_strings(&property.strings(), flags),
            ClassItem::Strings(ref strings) => return Self::of_strings(strings, flags),
            ClassItem::Nested(ref class) => return Self::of_class(class, flags),
        };
        Self { chars, strings: BTreeSet::new() }
    }

    fn of_strings(strings: &[Vec<u32>], flags: Flags) -> Self {
        let canonical = |&c: &u32| folding(flags).map_or(c, |folding| folding.canonicalize(c));
        let (chars, strings): (Vec<_>, Vec<_>) = strings.iter().partition(|string| string.len() == 1);
        Self {
            chars: close(chars.iter().map(|string| string[0]..=string[0]).collect(), flags),
            strings: strings.iter().map(|string| string.iter().map(canonical).collect()).collect(),
        }
    }
}

fn negate_if(negated: bool, chars: CharSet) -> CharSet {
    if negated { chars.complement() } else { chars }
}
