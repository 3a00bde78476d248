//! Tables for spreadsheets.

use crate::formats::delimited;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub enum Cell {
    Text(String),
    Number(f64),
    Empty,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

/// With an apostrophe before what a spreadsheet would take for a formula.
pub fn guarded(text: &str) -> String {
    let mark = if text.trim_start_matches(' ').starts_with(FORMULA_MARKS) { "'" } else { "" };
    format!("{mark}{text}")
}

/// Undoes [`guarded`].
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_MARKS)).unwrap_or(text)
}

/// CSV. Excel needs the byte-order mark to read it as UTF-8.
pub fn write(rows: impl IntoIterator<Item = Vec<Cell>>) -> String {
    let field = |cell| match cell {
        Cell::Text(text) => guarded(&text),
        Cell::Number(number) => number.to_string(),
        Cell::Empty => String::new(),
    };
    let rows = rows.into_iter().map(|row| row.into_iter().map(field));
    format!("\u{feff}{}", delimited::write_rows(rows))
}
