//! What counts as an id, and its plainest spelling.

use super::ReadError;
use super::text::{number, quoted};

/// The value of a label that is a whole number in its plainest spelling.
#[inline]
pub fn whole_number(label: &str) -> Option<u64> {
    let digits = label.as_bytes();
    if !(1..=19).contains(&digits.len()) || (digits[0] == b'0' && digits.len() > 1) {
        return None;
    }
    let append = |value: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| value.wrapping_mul(10).wrapping_add(u64::from(digit & 15)))
    };
    digits.iter().try_fold(0, append)
}

/// A spreadsheet or a data frame may have turned the id `7` into `7.0`.
#[inline]
pub fn plain_id(label: &str) -> &str {
    let whole = label.strip_suffix(".0").filter(|whole| whole_number(whole).is_some());
    whole.unwrap_or(label)
}

/// Refuses what is far more likely a slip than a name.
pub fn check_id(name: &str) -> Result<(), ReadError> {
    let (what, remedy) = if name.contains(['\n', '\r']) {
        ("runs over several lines", "Close the quotation mark that opens on this line.")
    } else if name.contains("E+") && number(name).is_some() {
        (
            "is an id that a spreadsheet has rounded",
            "Export it again with that column formatted as text.",
        )
    } else if ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"].contains(&name) {
        ("is a spreadsheet's error, not a name", "Correct the formula, or delete the line.")
    } else {
        return Ok(());
    };
    Err(ReadError::new(format!("{} {what}", quoted(name)), remedy))
}
