//! Sets an object's entries on one line, on a line each, or in columns. The thresholds are those that give Node's breaks.

use unicode_width::UnicodeWidthStr;

use super::MAX_ITEMS;
use super::style::visible;

pub(super) const LINE_WIDTH: usize = 80;
pub(super) const INDENT: usize = 2;

const SEPARATOR: &str = ", ";
/// Room that one line leaves for whatever comes before it, such as a key.
const MARGIN: usize = 10;
/// A list with no more entries than this is never set in columns.
const SHORT_LIST: usize = 6;
const MAX_COLUMNS: usize = 12;
/// How many times as high as it is wide a character is taken to be.
const CHARACTER_ASPECT: f64 = 2.5;

#[derive(Clone, Copy)]
pub(super) enum Alignment {
    Left,
    Right,
}

/// `head opening entry, entry closing`, where the head may be empty.
pub(super) struct Group {
    pub head: String,
    pub opening: String,
    pub entries: Vec<String>,
    pub closing: &'static str,
    /// `None` unless the entries may be set in columns.
    pub columns: Option<Alignment>,
}

/// In UTF-16 code units, which is how the fit of a line is judged.
fn length(text: &str) -> usize {
    visible(text).map(|piece| piece.encode_utf16().count()).sum()
}

/// In a terminal's cells, which is how columns are lined up.
fn width(text: &str) -> usize {
    visible(text).flat_map(str::lines).map(UnicodeWidthStr::width).sum()
}

impl Group {
    pub fn lay_out(self, indent: usize) -> String {
        let rows = self.columns.and_then(|alignment| in_columns(&self.entries, alignment, indent));
        let Group { head, opening, entries, closing, .. } = &self;
        let space = if head.is_empty() { "" } else { " " };
        if rows.is_none() && self.fits_on_one_line(indent) {
            return format!("{head}{space}{opening} {} {closing}", entries.join(SEPARATOR));
        }
        let [outer, inner] = [indent, indent + INDENT].map(|indent| format!("\n{}", " ".repeat(indent)));
        let lines = rows.as_ref().unwrap_or(entries).join(&format!(",{inner}"));
        format!("{head}{space}{opening}{inner}{lines}{outer}{closing}")
    }

    fn fits_on_one_line(&self, indent: usize) -> bool {
        let parts = || self.entries.iter().chain([&self.head, &self.opening]);
        let text: usize = parts().map(|part| length(part)).sum();
        indent + MARGIN + text + self.entries.len() * SEPARATOR.len() <= LINE_WIDTH
            && !parts().any(|part| part.contains('\n'))
    }
}

/// The rows of a table of the entries, if they suit one.
fn in_columns(entries: &[String], alignment: Alignment, indent: usize) -> Option<Vec<String>> {
    // The remark that ends a list that was cut short has a row to itself.
    let (cells, remark) = entries.split_at(entries.len() - usize::from(entries.len() > MAX_ITEMS));
    let widths: Vec<usize> = cells.iter().map(|cell| width(cell)).collect();
    let columns = column_count(&widths, entries.len(), indent)?;
    let column_width = |column| widths.iter().skip(column).step_by(columns).copied().max().unwrap_or(0);
    let column_widths: Vec<usize> = (0..columns).map(column_width).collect();
    let rows = cells.chunks(columns).zip(widths.chunks(columns)).map(|(cells, widths)| {
        let mut row = String::new();
        for (column, cell) in cells.iter().enumerate() {
            let padding = " ".repeat(column_widths[column] - widths[column]);
            let is_last = column + 1 == cells.len();
            let pieces: [&str; 3] = match alignment {
                Alignment::Left if is_last => [cell, "", ""],
                Alignment::Left => [cell, SEPARATOR, &padding],
                Alignment::Right => [&padding, cell, if is_last { "" } else { SEPARATOR }],
            };
            row.extend(pieces);
        }
        row
    });
    Some(rows.chain(remark.iter().cloned()).collect())
}

/// Aims at a square table. There is none if the cells are wide, or one of them dwarfs the rest.
fn column_count(widths: &[usize], entries: usize, indent: usize) -> Option<usize> {
    let widest = *widths.iter().max()?;
    let pitch = widest + SEPARATOR.len();
    let total: usize = widths.iter().map(|width| width + SEPARATOR.len()).sum();
    let is_even = total > 5 * pitch || widest <= 6;
    if entries <= SHORT_LIST || indent + 3 * pitch >= LINE_WIDTH || !is_even {
        return None;
    }
    // Cells that are mostly padding look narrower than they are.
    let padding = pitch as f64 - total as f64 / entries as f64;
    let apparent = (pitch as f64 - 3.0 - padding.sqrt()).max(1.0);
    let square = ((CHARACTER_ASPECT * apparent * widths.len() as f64).sqrt() / apparent).round() as usize;
    Some(square.min((LINE_WIDTH - indent) / pitch).min(MAX_COLUMNS)).filter(|&columns| columns > 1)
}
