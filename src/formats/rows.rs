//! Splits text into rows of fields, whichever separator it uses.

use super::text::{lines, number};
use std::ops::ControlFlow;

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
        let data = lines(text).map(|(_, line)| line.trim());
        let sample: Vec<&str> =
            data.filter(|line| !line.is_empty() && !is_comment(line)).take(100).collect();
        let splits = |&separator: &u8| {
            let split = sample.iter().filter(|line| separates(char::from(separator), line));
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
            let mut fields = Vec::new();
            for (offset, line) in lines(&text[start..]) {
                split_on_blanks(line, &mut fields);
                if !fields.is_empty() {
                    visit(Row { offset: start + offset, fields: &fields })?;
                }
            }
            return ControlFlow::Continue(());
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[start..]);
        let mut record = csv::StringRecord::new();
        let mut spare: Vec<&str> = Vec::new();
        while reader.read_record(&mut record).expect("the text is in memory and is UTF-8") {
            let mut fields = spare;
            fields.extend(record.iter().map(|field| unquote(field.trim())));
            while fields.last() == Some(&"") {
                fields.pop();
            }
            // `#rust,ann` is an arc from a hashtag, and `# a, b` is a comment.
            let comment =
                |first: &str| is_comment(first) && (fields.len() == 1 || first.contains(' '));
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
    let several_numbers =
        |field: &str| field.trim().contains(' ') && field.split_whitespace().all(is_number);
    let mut words = unquoted.split_whitespace();
    let decimal_commas = separator == ','
        && words.by_ref().take(2).all(|word| !word.contains(','))
        && words.all(is_number);
    unquoted.contains(separator)
        && !decimal_commas
        && !unquoted.split(separator).any(several_numbers)
}

/// Removes the quotes that a space before them hid from the CSV reader.
pub fn unquote(field: &str) -> &str {
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or(field, str::trim)
}

/// A quoted name or a networkx `{…}` is one field. A comment starts a line or follows the two nodes.
fn split_on_blanks<'a>(line: &'a str, fields: &mut Vec<&'a str>) {
    fields.clear();
    let bytes = line.as_bytes();
    let mut start = 0;
    while let Some(&first) = bytes.get(start) {
        let closer = match first {
            b' ' | b'\t' => {
                start += 1;
                continue;
            }
            b'#' | b'%' if fields.len() != 1 => return,
            b'"' => line[start + 1..].find('"').map(|at| at + 2),
            b'{' => line[start..].rfind('}').map(|at| at + 1),
            _ => None,
        };
        let blank = || bytes[start..].iter().position(|&byte| byte == b' ' || byte == b'\t');
        let end = closer.or_else(blank).map_or(line.len(), |length| start + length);
        let field = &line[start..end];
        fields.push(if field.is_ascii() && first != b'"' { field } else { unquote(field.trim()) });
        start = end;
    }
}
