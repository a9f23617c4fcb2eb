//! The tests that look at the text around a position: assertions and back references.

use crate::case::{FOLDS_INTO_ASCII, Folding};
use crate::input::{Unit, char_after, splits_pair};
use crate::tree::{Assertion, Direction};

#[inline(always)]
pub fn holds<U: Unit>(assertion: Assertion, text: &[U], position: usize) -> bool {
    let at = |position: usize| text.get(position).map(|&unit| unit.into());
    let before = position.wrapping_sub(1);
    match assertion {
        Assertion::InputStart => position == 0,
        Assertion::InputEnd => position == text.len(),
        Assertion::LineStart => at(before).is_none_or(is_line_terminator),
        Assertion::LineEnd => at(position).is_none_or(is_line_terminator),
        Assertion::WordBoundary { negated, folded } => {
            let word_at = |position| at(position).is_some_and(|unit| is_word(unit, folded));
            (word_at(before) != word_at(position)) != negated
        }
    }
}

#[inline]
fn is_line_terminator(unit: u32) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

#[inline]
fn is_word(unit: u32, folded: bool) -> bool {
    static LATIN1: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    LATIN1.get(unit as usize).copied().unwrap_or_else(|| folded && FOLDS_INTO_ASCII.iter().any(|&(_, c)| c == unit))
}

/// The position on the far side of a copy of `captured` that lies next to `position`.
pub fn skip_copy<U: Unit>(
    captured: &[U],
    text: &[U],
    position: usize,
    direction: Direction,
    folding: Option<Folding>,
    pairs: bool,
) -> Option<usize> {
    // No character equals one of another length in code units.
    let (copy, far_side) = match direction {
        Direction::Forward => (text[position..].get(..captured.len())?, position + captured.len()),
        Direction::Backward => position.checked_sub(captured.len()).map(|start| (&text[start..position], start))?,
    };
    let equal = match folding {
        None => captured == copy,
        Some(folding) => canonical(captured, folding).eq(canonical(copy, folding)),
    };
    (equal && !(pairs && splits_pair(text, far_side))).then_some(far_side)
}

fn canonical<U: Unit>(text: &[U], folding: Folding) -> impl Iterator<Item = u32> {
    let read = move |position| char_after(text, position, folding == Folding::Unicode);
    std::iter::successors(read(0), move |&(_, end)| read(end)).map(move |(c, _)| folding.canonicalize(c))
}
