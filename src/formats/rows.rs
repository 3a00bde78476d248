//! Splits text into rows of fields, whichever separator it uses.

use super::text::{lines, number};
use std::ops::ControlFlow;
use wide::u8x16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    Character(u8),
}

/// One row's trimmed fields, without any empty ones at its end.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Where it starts in the text.
    pub offset: usize,
    pub fields: &'a [&'a str],
}

impl<'a> Row<'a> {
    #[inline]
    pub fn get(&self, column: usize) -> &'a str {
        self.fields.get(column).copied().unwrap_or("")
    }
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%']) || line.starts_with("sep=")
}

impl Separator {
    pub const COMMA: Self = Self::Character(b',');

    /// The separator that splits most of the first lines.
    pub fn detect(text: &str) -> Self {
        let data = lines(text).map(|(_, line)| line);
        let sample: Vec<&str> =
            data.filter(|line| !line.trim().is_empty() && !is_comment(line)).take(100).collect();
        let splits = |&separator: &u8| {
            let parts = |line: &str| separates(char::from(separator), line.trim());
            let any_parts = sample.iter().any(|line| parts(line));
            // A sheet pads its titles with empty cells.
            let split = sample
                .iter()
                .filter(|line| parts(line) || (any_parts && line.ends_with(char::from(separator))));
            // Tabs also stray into files that are separated by spaces, so they need a majority.
            2 * split.count() >= sample.len() + usize::from(separator == b'\t')
        };
        b"\t;,|".iter().copied().find(splits).map_or(Self::Blanks, Self::Character)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blanks => "spaces or tabs",
            Self::Character(b'\t') => "tabs",
            Self::Character(b';') => "semicolons",
            Self::Character(b',') => "commas",
            Self::Character(_) => "bars",
        }
    }

    /// The fields of a single line.
    pub fn split(self, line: &str) -> Vec<String> {
        let first = self.for_each_row(line, 0, |row| {
            ControlFlow::Break(row.fields.iter().map(|&field| field.to_owned()).collect())
        });
        first.break_value().unwrap_or_default()
    }

    /// Visits the rows from byte `start` on, until `visit` breaks. Skips empty rows and comments.
    pub fn for_each_row<B>(
        self,
        text: &str,
        start: usize,
        mut visit: impl FnMut(Row) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self::Character(separator) = self else {
            let (mut fields, mut offset) = (Vec::new(), start);
            while offset < text.len() {
                let end = split_on_blanks(text, offset, &mut fields);
                if !fields.is_empty() {
                    visit(Row { offset, fields: &fields })?;
                }
                offset = end + 1;
            }
            return ControlFlow::Continue(());
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[start..]);
        let mut record = csv::ByteRecord::new();
        let mut spare: Vec<&str> = Vec::new();
        while reader.read_byte_record(&mut record).expect("the text is in memory") {
            let mut fields = spare;
            // One check for the whole row costs less than one for each field.
            let joined = str::from_utf8(record.as_slice()).expect("it was split at ASCII marks");
            let mut at = 0;
            for field in &record {
                fields.push(bare(&joined[at..at + field.len()]));
                at += field.len();
            }
            while fields.last() == Some(&"") {
                fields.pop();
            }
            // `#rust,ann` is an arc from a hashtag, and `# a, b` is a comment.
            let comment = |first: &str| {
                first.starts_with(['#', '%', 's'])
                    && is_comment(first)
                    && (fields.len() == 1 || first.contains(' '))
            };
            if fields.first().is_some_and(|first| !comment(first)) {
                let offset = start + record.position().map_or(0, |at| at.byte() as usize);
                visit(Row { offset, fields: &fields })?;
            }
            // Collecting in place keeps the allocation and ends the borrow of the record.
            spare = fields.into_iter().take(0).map(|_| "").collect();
        }
        ControlFlow::Continue(())
    }
}

/// Whether `separator` parts this line's fields, or only stands inside one of them.
fn separates(separator: char, line: &str) -> bool {
    let unquoted: String = line.split('{').next().unwrap_or("").split('"').step_by(2).collect();
    let is_number = |word: &str| number(word).is_some();
    // After the two nodes, `1 234` is one number.
    let several_numbers = |(column, field): (usize, &str)| {
        let field = field.trim();
        field.contains(' ')
            && field.split_whitespace().all(is_number)
            && (column < 2 || !is_number(field))
    };
    let mut words = unquoted.split_whitespace();
    let decimal_commas = separator == ','
        && words.by_ref().take(2).all(|word| !word.contains(','))
        && words.all(is_number);
    unquoted.contains(separator)
        && !decimal_commas
        && !unquoted.split(separator).enumerate().any(several_numbers)
}

/// Removes the quotes that a space before them hid from the CSV reader.
pub fn unquote(field: &str) -> &str {
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or(field, str::trim)
}

/// Without the spaces and quotes around it.
#[inline]
fn bare(field: &str) -> &str {
    let is_plain = |byte: &u8| (b'#'..=b'~').contains(byte);
    match field.as_bytes() {
        [first, .., last] if is_plain(first) && is_plain(last) => field,
        _ => unquote(field.trim()),
    }
}

/// Splits the line at byte `start`, and returns where it ends. A quoted name or a networkx `{…}` is
/// one field. A comment starts a line or follows the two nodes.
#[inline]
fn split_on_blanks<'a>(text: &'a str, mut start: usize, fields: &mut Vec<&'a str>) -> usize {
    fields.clear();
    let (bytes, mut searched) = (text.as_bytes(), false);
    let rest_of_line = |start: usize| lines(&text[start..]).next().map_or("", |(_, line)| line);
    while let Some(&first) = bytes.get(start) {
        let enclosed = match first {
            b' ' | b'\t' => {
                start += 1;
                continue;
            }
            b'\n' | b'\r' => break,
            b'#' | b'%' if fields.len() != 1 => return start + rest_of_line(start).len(),
            b'"' => memchr::memchr3(b'"', b'\n', b'\r', &bytes[start + 1..])
                .filter(|at| bytes[start + 1 + at] == b'"')
                .map(|at| at + 2),
            // It takes all up to the last `}`, so a second search of the line would be in vain.
            b'{' if !std::mem::replace(&mut searched, true) => {
                rest_of_line(start).rfind('}').map(|at| at + 1)
            }
            _ => None,
        };
        let end = start + enclosed.unwrap_or_else(|| word_length(&bytes[start..]));
        fields.push(bare(&text[start..end]));
        start = end;
    }
    start
}

/// Up to the first blank or line ending. It tests 16 bytes at once, so that no branch hangs on the length.
#[inline]
fn word_length(bytes: &[u8]) -> usize {
    const ENDS: [u8; 4] = *b" \t\n\r";
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, &block) in blocks.iter().enumerate() {
        let is = |end: usize| u8x16::from_array(block).simd_eq(u8x16::splat(ENDS[end]));
        if let found @ 1.. = (is(0) | is(1) | is(2) | is(3)).to_bitmask() {
            return 16 * index + found.trailing_zeros() as usize;
        }
    }
    16 * blocks.len() + rest.iter().position(|byte| ENDS.contains(byte)).unwrap_or(rest.len())
}
