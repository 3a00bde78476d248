//! Writes rows so that the readers here split them the same way again.

use super::rows::Separator;

/// As CSV.
pub fn write_rows<Row: IntoIterator<Item: AsRef<[u8]>>>(rows: impl Iterator<Item = Row>) -> String {
    let plain = write_with(b',', rows);
    if !plain.contains([';', '|', '\t', ' ']) || Separator::detect(&plain) == Separator::COMMA {
        return plain;
    }
    // Labels hold another separator, which only quotes will hide from the reader.
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(plain.as_bytes());
    let rows = rows.byte_records().map(|row| row.expect("it was just written"));
    write_styled(b',', csv::QuoteStyle::NonNumeric, rows.collect::<Vec<_>>().iter())
}

pub fn write_with<Row: IntoIterator<Item: AsRef<[u8]>>>(
    separator: u8,
    rows: impl Iterator<Item = Row>,
) -> String {
    write_styled(separator, csv::QuoteStyle::Necessary, rows)
}

fn write_styled<Row: IntoIterator<Item: AsRef<[u8]>>>(
    separator: u8,
    quotes: csv::QuoteStyle,
    rows: impl Iterator<Item = Row>,
) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).quote_style(quotes).from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("rows are equally long"));
    String::from_utf8(writer.into_inner().expect("it is in memory")).expect("fields are text")
}
