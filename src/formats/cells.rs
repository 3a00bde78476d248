//! The cells of a workbook's sheets, within the limits on what a small file may grow to.

use super::ReadError;
use super::bounded::check_unpacked;
use super::text::{grouped, quoted};
use crate::limits;
use calamine::{Cell, Data, DataRef, DataType, Dimensions, Range, Reader, Sheets, Xlsx, XlsxError};
use std::fmt::Display;
use std::io::{Cursor, Read};

const AS_CSV: &str = "Save the sheet that you need as CSV.";

fn damaged(error: impl Display) -> ReadError {
    ReadError::new(
        format!("this is not a whole workbook ({error})"),
        "Save it again as .xlsx or CSV. Unpack a .zip first.",
    )
}

/// Each sheet that is not empty, with its name.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, Range<Data>)>, ReadError> {
    check_archive(bytes)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut used) = (Vec::new(), Used { packed: bytes.len(), ..Used::default() });
    for name in book.sheet_names() {
        let cells = match &mut book {
            Sheets::Xlsx(book) => used.read(book, &name)?,
            other => other.worksheet_range(&name).map_err(damaged)?,
        };
        sheets.extend((!cells.is_empty()).then_some((name, cells)));
    }
    Ok(sheets)
}

/// A member may understate its size, so each is unpacked once into nothing.
fn check_archive(bytes: &[u8]) -> Result<(), ReadError> {
    // The oldest workbooks are no archives.
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut total = 0u64;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let size = member.size();
        total = total.saturating_add(size);
        check_unpacked(total, bytes.len(), AS_CSV)?;
        if std::io::copy(&mut member.take(size + 1), &mut std::io::sink()).map_err(damaged)? > size
        {
            return Err(damaged("a part has the wrong size"));
        }
    }
    Ok(())
}

/// What the sheets so far have taken. One stored text may stand in any number of cells.
#[derive(Default)]
struct Used {
    packed: usize,
    text_bytes: u64,
    filled: u64,
    spanned: u64,
}

impl Used {
    fn read(
        &mut self,
        book: &mut Xlsx<Cursor<&[u8]>>,
        name: &str,
    ) -> Result<Range<Data>, ReadError> {
        let mut reader = match book.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Range::empty()),
            reader => reader.map_err(damaged)?,
        };
        let (mut cells, mut rows, mut left, mut right) = (Vec::new(), 0, u32::MAX, 0);
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            if *cell.get_value() != DataRef::Empty {
                let ((row, column), value) = (cell.get_position(), cell.get_value().clone().into());
                self.add_text(&value, 1)?;
                (rows, left, right) =
                    (rows.max(u64::from(row) + 1), left.min(column), right.max(column));
                cells.push(Cell::new((row, column), value));
            }
        }
        drop(reader);
        self.filled += cells.len() as u64;
        let columns = u64::from(right.saturating_sub(left)) + 1;
        self.spanned = self.spanned.saturating_add(rows.saturating_mul(columns));
        if self.spanned > limits::spanned_cells(self.filled) {
            let [rows, columns] = [rows, columns].map(grouped);
            return Err(ReadError::new(
                format!("the sheet {} spans {rows} rows and {columns} columns", quoted(name)),
                "That is too many cells. Delete any stray ones far from the table, or save it as CSV.",
            ));
        }
        let mut cells = Range::from_sparse(cells).map_err(damaged)?;
        for merged in book.merge_cells_by_sheet_name(name).map_err(damaged)? {
            self.fill_down(&mut cells, merged)?;
        }
        Ok(cells)
    }

    /// A cell that is merged over several rows of the table belongs to each.
    fn fill_down(&mut self, cells: &mut Range<Data>, merged: Dimensions) -> Result<(), ReadError> {
        let Dimensions { start, end } = merged;
        if let (Some(value), Some((last, _))) = (cells.get_value(start).cloned(), cells.end()) {
            let rows = start.0 + 1..end.0.min(last) + 1;
            self.add_text(&value, rows.len())?;
            rows.for_each(|row| cells.set_value((row, start.1), value.clone()));
        }
        Ok(())
    }

    fn add_text(&mut self, value: &Data, copies: usize) -> Result<(), ReadError> {
        self.text_bytes += copies as u64 * (1 + value.get_string().map_or(0, str::len) as u64);
        check_unpacked(self.text_bytes, self.packed, AS_CSV)
    }
}
