//! Numbers with marks between their thousands. Only its column can tell what `1,234` is.

use super::rows::Separator;
use super::text::{number, quoted};

/// The number, if `mark` stands between its thousands.
fn with_mark(field: &str, mark: u8) -> Option<f64> {
    // This turns most numbers away at once.
    field.bytes().take(4).position(|byte| byte == mark).filter(|_| !field.starts_with('0'))?;
    let decimal = |c: char| c != char::from(mark) && [',', '.'].contains(&c);
    let (whole, fraction) = field.split_once(decimal).unwrap_or((field, "0"));
    let mut groups = whole.split(char::from(mark));
    let is_grouped = !groups.next()?.is_empty() && groups.all(|group| group.len() == 3);
    let digits = whole.replace(char::from(mark), "");
    let is_number = is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("{digits}.{fraction}").parse().ok())?
}

pub fn with_any_mark(field: &str) -> Option<f64> {
    b",. '".iter().find_map(|&mark| with_mark(field, mark))
}

/// For a column of whole numbers, in which any mark is between thousands.
pub fn count(field: &str) -> Option<f64> {
    with_any_mark(field).or_else(|| number(field))
}

/// Which of the comma and the point parts thousands in one column.
#[derive(Clone, Copy, Debug)]
pub struct Thousands(u8);

impl Thousands {
    /// From the column's first fields. With a note if none of them settles it and it matters.
    pub fn of<'a>(
        fields: impl Iterator<Item = &'a str> + Clone,
        separator: Separator,
    ) -> (Self, Option<String>) {
        let shown = |field: &str| {
            let value = number(field)?;
            [(b',', b'.'), (b'.', b',')].into_iter().find_map(|(mark, other)| {
                match with_mark(field, mark) {
                    Some(grouped) => (grouped == value).then_some(mark),
                    None => (field.rfind([',', '.']).map(|at| field.as_bytes()[at]) == Some(mark))
                        .then_some(other),
                }
            })
        };
        if let Some(mark) = fields.clone().find_map(shown) {
            return (Self(mark), None);
        }
        // Spreadsheets turn to semicolons where the comma is the decimal mark.
        let usual = Self(if separator == Separator::Character(b';') { b'.' } else { b',' });
        let in_doubt =
            |field: &&str| with_any_mark(field).is_some_and(|value| Some(value) != number(field));
        let note = fields.clone().find(in_doubt).and_then(|field| {
            Some(format!("Numbers such as {} are read as {}.", quoted(field), usual.number(field)?))
        });
        (usual, note)
    }

    #[inline]
    pub fn number(self, field: &str) -> Option<f64> {
        with_mark(field, self.0).or_else(|| number(field))
    }
}
