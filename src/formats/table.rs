//! The top of a table, and finding its columns by name.

use super::ReadError;
use super::rows::{Row, Separator};
use super::text::{number, quoted};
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

/// Whether a column holds only what look like Unix times, in seconds or milliseconds.
pub fn holds_unix_times(rows: &[Sampled], column: usize) -> bool {
    let is_time = |value: f64| (1e8..4e9).contains(&value) || (1e11..4e12).contains(&value);
    let times = rows
        .iter()
        .filter(|row| row.fields.get(column).and_then(|field| number(field)).is_some_and(is_time));
    // Exports write 0 for a time that is not known.
    10 * times.count() >= 9 * rows.len()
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

/// Where a table's rows start, and which of its columns are wanted.
pub struct Layout<const N: usize> {
    separator: Separator,
    start: usize,
    width: usize,
    columns: [usize; N],
    pub header: Option<Vec<String>>,
}

impl<const N: usize> Layout<N> {
    /// With no header, the columns must be just these, in this order.
    pub fn new(text: &str, known: [&[&str]; N]) -> Result<Self, ReadError> {
        let separator = Separator::detect(text);
        let mut sample = self::sample(text, separator, 0);
        let wanted = known.map(|names| names[0]).join(", ");
        let (skipped, columns, header) = match find_header(&sample, known) {
            Some((index, columns)) => (index + 1, columns, Some(sample[index].fields.clone())),
            None => (0, std::array::from_fn(|column| column), None),
        };
        let Some(first) = sample.drain(skipped..).next() else {
            return Err(ReadError::new("there are no rows", "Add some below the header."));
        };
        let names_some = known.iter().any(|names| column_named(&first.fields, names).is_some());
        if header.is_none() && (first.fields.len() != N || names_some) {
            let what = format!(
                "{} does not say which columns are {wanted}",
                quoted(&first.fields.join(" "))
            );
            return Err(
                ReadError::new(what, "Give it a header with those names.").at(text, first.offset)
            );
        }
        let width = header.as_ref().map_or(N, Vec::len);
        Ok(Self { separator, start: first.offset, width, columns, header })
    }

    /// For columns that were found some other way.
    pub fn at(
        separator: Separator,
        start: usize,
        header: Vec<String>,
        columns: [usize; N],
    ) -> Self {
        Self { separator, start, width: header.len(), columns, header: Some(header) }
    }

    pub fn for_each_row(
        &self,
        text: &str,
        mut visit: impl FnMut([&str; N], Row) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let fault = self.separator.for_each_row(text, self.start, |row| {
            let fields = self.columns.map(|column| row.get(column));
            let outcome = match fields.contains(&"") || row.fields.len() > self.width {
                true => Err(ReadError::new(
                    format!("{} does not have the {} fields of the other rows", quoted(&row.fields.join(" ")), self.width),
                    "Fill in what is missing, put quotes around a field that holds the separator, or delete the line.",
                )),
                false => visit(fields, row),
            };
            outcome.map_or_else(|error| ControlFlow::Break(error.at(text, row.offset)), ControlFlow::Continue)
        });
        fault.break_value().map_or(Ok(()), Err)
    }
}

/// As CSV.
pub fn write_rows<Row: IntoIterator<Item: AsRef<[u8]>>>(rows: impl Iterator<Item = Row>) -> String {
    write_with(b',', rows)
}

pub fn write_with<Row: IntoIterator<Item: AsRef<[u8]>>>(
    separator: u8,
    rows: impl Iterator<Item = Row>,
) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("rows are equally long"));
    String::from_utf8(writer.into_inner().expect("it is in memory")).expect("fields are text")
}
