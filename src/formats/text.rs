//! The lines and numbers in a text, and small helpers for messages about it.

use super::thousands;

/// Each line with its byte offset, under any line ending. Empty lines are left out.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let lines = ends.scan(0, |start, end| {
        let start = std::mem::replace(start, end + 1);
        Some((start, &text[start..end]))
    });
    lines.filter(|(_, line)| !line.is_empty())
}

/// The line, from 1, of the first character at or after `offset` that is not a line ending.
pub fn line_number(text: &str, offset: usize) -> usize {
    let rest = text[offset..].trim_start_matches(['\r', '\n']);
    let before = &text[..text.len() - rest.len()];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}

/// Users' text for a message: in quotes, on one line, and not too long.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60).replace(char::is_control, " "))
}

/// The first `most` characters, and an ellipsis if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

/// `1234567` as `1,234,567`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `3 nodes`, `1 node`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count as u64))
}

/// A number as people write it: with a decimal point or comma, or as a percentage. Marks between
/// thousands count where they can be nothing else, so `1,234` is less than 2.
#[inline]
pub fn number(field: &str) -> Option<f64> {
    let value = field.parse().ok().or_else(|| match field.strip_suffix('%') {
        Some(percent) => Some(percent.trim().replace(',', ".").parse::<f64>().ok()? / 100.0),
        None => field
            .replace(',', ".")
            .replace('−', "-")
            .parse()
            .ok()
            .or_else(|| thousands::with_any_mark(field)),
    })?;
    f64::is_finite(value).then_some(value)
}
