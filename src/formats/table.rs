//! The top of a table, and finding its columns by name.

use super::rows::Separator;
use std::ops::ControlFlow;

const SAMPLE_ROWS: usize = 200;
/// How far down a header may stand, below a title.
pub const TITLE_ROWS: usize = 10;

pub struct Sampled {
    pub offset: usize,
    pub fields: Vec<String>,
}

/// The first rows from byte `start` on.
pub fn sample(text: &str, separator: Separator, start: usize) -> Vec<Sampled> {
    let mut sample = Vec::new();
    let _ = separator.for_each_row(text, start, |row| {
        let fields = row.fields.iter().map(|&field| field.to_owned()).collect();
        sample.push(Sampled { offset: row.offset, fields });
        if sample.len() < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    sample
}

/// Letter case, punctuation and a final `id` do not count. The earliest of `known` wins.
pub fn column_named(names: &[String], known: &[&str]) -> Option<usize> {
    let plain = |name: &String| {
        let name: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        name.strip_suffix("id").unwrap_or(&name).to_owned()
    };
    let names: Vec<String> = names.iter().map(plain).collect();
    known.iter().find_map(|known| names.iter().position(|name| name == known))
}

/// The first row that names a column for each list of names, and those columns.
pub fn find_header<const N: usize>(
    sample: &[Sampled],
    known: [&[&str]; N],
) -> Option<(usize, [usize; N])> {
    sample.iter().take(TITLE_ROWS).enumerate().find_map(|(index, row)| {
        let columns: Option<Vec<_>> =
            known.iter().map(|known| column_named(&row.fields, known)).collect();
        Some((index, columns?.try_into().ok()?))
    })
}

/// As CSV.
pub fn write_rows<Row: IntoIterator<Item: AsRef<[u8]>>>(rows: impl Iterator<Item = Row>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("rows are equally long"));
    String::from_utf8(writer.into_inner().expect("it is in memory")).expect("fields are text")
}
