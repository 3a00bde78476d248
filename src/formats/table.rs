//! The outline of a table: its title, header, rows and total, and the roles of its columns.

use super::ReadError;
use super::bounded::check_columns;
use super::roles::Roles;
use super::rows::{Row, Separator};
use super::text::{counted, number, quoted};
use super::thousands::Thousands;
use std::ops::ControlFlow;

pub const SAMPLE_ROWS: usize = 200;
/// How far down a header may stand, below a title.
pub const TITLE_ROWS: usize = 10;

#[derive(Clone)]
pub struct Sampled {
    pub offset: usize,
    pub fields: Vec<String>,
}

impl Sampled {
    pub fn of(row: Row) -> Self {
        Self { offset: row.offset, fields: row.fields.iter().map(|&field| field.into()).collect() }
    }

    pub fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

/// The first rows of a text.
#[derive(Clone)]
pub struct Top {
    pub separator: Separator,
    pub rows: Vec<Sampled>,
}

impl Top {
    pub fn of(text: &str) -> Self {
        Self::from(text, 0)
    }

    /// From byte `start` on.
    pub fn from(text: &str, start: usize) -> Self {
        let (separator, mut rows) = (Separator::detect(text), Vec::new());
        let _ = separator.for_each_row(text, start, |row| {
            rows.push(Sampled::of(row));
            if rows.len() < SAMPLE_ROWS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        Self { separator, rows }
    }

    /// Guessing at a header compares every column with every other.
    pub fn check_width(&self, text: &str) -> Result<(), ReadError> {
        let check = |row: &Sampled| {
            check_columns(row.fields.len()).map_err(|error| error.at(text, row.offset))
        };
        self.rows.iter().try_for_each(check)
    }

    /// The first row that `is_header` accepts, if a title is all that can be above it.
    pub fn find_header(&self, is_header: impl Fn(&[String]) -> bool) -> Option<usize> {
        self.rows.iter().take(TITLE_ROWS).position(|row| is_header(&row.fields))
    }

    /// How many rows of a single cell stand above the table.
    pub fn title_rows(&self) -> usize {
        let is_wide = |fields: &[String]| fields.iter().filter(|cell| !cell.is_empty()).count() > 1;
        self.find_header(is_wide).unwrap_or(0)
    }

    pub fn below_title(&self) -> &[Sampled] {
        &self.rows[self.title_rows()..]
    }

    /// The header is the row whose names are `known`, or else the first if it `stands_out`.
    /// What the user `told` comes before either.
    pub fn outline(
        mut self,
        text: &str,
        told: Option<bool>,
        known: impl Fn(&[String]) -> bool,
        stands_out: impl FnOnce(&[Sampled]) -> bool,
    ) -> Outline {
        let named = self.find_header(known).filter(|_| told != Some(false));
        let has_header = named.is_some() || told.unwrap_or_else(|| stands_out(self.below_title()));
        let title = named.unwrap_or_else(|| self.title_rows());
        let mut notes = Vec::from_iter(note_title(title));
        let mut rows = self.rows.split_off(title);
        let header = (has_header && !rows.is_empty()).then(|| rows.remove(0).fields);
        let total = total_row(text, self.separator);
        let end = total.as_ref().map_or(text.len(), |row| row.offset);
        notes.extend(total.map(|row| {
            format!("Skipped the last row, {}, as a total.", quoted(row.fields.join(" ").trim()))
        }));
        rows.retain(|row| row.offset < end && Some(&row.fields) != header.as_ref());
        let width = header.as_ref().map_or_else(|| usual_width(&rows), Vec::len);
        let (separator, roles) = (self.separator, Roles::none(width));
        Outline { separator, header, rows, end, roles, notes, fault: None }
    }
}

pub fn note_title(rows: usize) -> Option<String> {
    (rows > 0).then(|| format!("Skipped {} above the table.", counted(rows, "row")))
}

pub fn is_total(field: &str) -> bool {
    let word = field.trim_end_matches(':').to_lowercase();
    ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt"]
        .contains(&word.as_str())
}

/// The last row, if it holds a word such as `Total` and otherwise only numbers.
fn total_row(text: &str, separator: Separator) -> Option<Sampled> {
    let body = text.trim_end_matches(|c: char| c.is_whitespace() || ",;|".contains(c));
    let offset = body.rfind(['\n', '\r'])? + 1;
    let row = separator.for_each_row(text, offset, |row| ControlFlow::Break(Sampled::of(row)));
    row.break_value().filter(|row| {
        let mut cells = row.fields.iter().filter(|cell| !cell.is_empty());
        cells.next().is_some_and(|first| is_total(first))
            && cells.all(|cell| number(cell.trim_matches(['$', '€', '£', ' '])).is_some())
    })
}

/// The most common number of fields. A tie goes to the wider rows.
pub fn usual_width(rows: &[Sampled]) -> usize {
    let widths = || rows.iter().map(|row| row.fields.len().max(2));
    widths()
        .max_by_key(|&width| (widths().filter(|&other| other == width).count(), width))
        .unwrap_or(2)
}

/// Whether a column holds only what look like Unix times, in seconds or milliseconds.
pub fn holds_unix_times(rows: &[Sampled], column: usize) -> bool {
    let is_time = |value: f64| (1e8..4e9).contains(&value) || (1e11..4e12).contains(&value);
    let times = rows.iter().filter(|row| number(row.get(column)).is_some_and(is_time));
    // Exports write 0 for a time that is not known.
    10 * times.count() >= 9 * rows.len()
}

/// How a table will be read. There is one even for a table that will be refused, to show the user.
pub struct Outline {
    pub separator: Separator,
    pub header: Option<Vec<String>>,
    /// The first ones below the header.
    pub rows: Vec<Sampled>,
    /// The byte at which the rows end.
    pub end: usize,
    pub roles: Roles,
    pub notes: Vec<String>,
    pub fault: Option<ReadError>,
}

impl Outline {
    pub fn width(&self) -> usize {
        self.roles.0.len()
    }

    /// The byte at which the rows start.
    pub fn start(&self) -> usize {
        self.rows.first().map_or(self.end, |row| row.offset)
    }

    /// Gives the columns the roles of the names that the user `told`, or else of the header's.
    pub fn name_columns(
        &mut self,
        told: Option<&[String]>,
        roles_of: impl Fn(&[String]) -> Roles,
        offered: &[(String, String)],
    ) {
        let width = self.width();
        let Some(told) = told else {
            self.roles = self.header.as_deref().map_or_else(|| Roles::none(width), roles_of);
            return;
        };
        self.roles = roles_of(told);
        let fault = if told.len() < width {
            let what =
                format!("the columns {} do not fit its {width} fields", quoted(&told.join(",")));
            Some(ReadError::new(what, "Name every column, with - for one that is not used."))
        } else {
            self.roles.check(told, offered).err()
        };
        self.fault = self.fault.take().or(fault);
        // Only a name makes room for a field that the header lacks.
        let named = told.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.roles.0.resize(width.max(named), String::new());
    }

    /// `column "Sent"`, or `column 3` where there is no header.
    pub fn column_name(&self, column: usize) -> String {
        match self.header.as_ref().and_then(|names| names.get(column)) {
            Some(name) if !name.is_empty() => format!("column {}", quoted(name)),
            _ => format!("column {}", column + 1),
        }
    }

    /// How a column writes its thousands, and a note if that is a guess.
    pub fn thousands(&self, column: usize) -> (Thousands, Option<String>) {
        Thousands::of(self.rows.iter().map(|row| row.get(column)), self.separator)
    }

    /// Gives roles that no name asked for, and says so.
    pub fn guess(&mut self, guesses: &[(usize, &str)]) {
        guesses.iter().for_each(|&(column, role)| self.roles.give(column, role));
        let said =
            |&(column, role): &(usize, &str)| format!("{} as the {role}", self.column_name(column));
        let said: Vec<String> = guesses.iter().map(said).collect();
        let reason = if self.header.is_none() { "There is no header. " } else { "" };
        self.notes.extend((!said.is_empty()).then(|| format!("{reason}Took {}.", said.join(", "))));
    }

    /// The columns of the roles without which the table cannot be read.
    pub fn require<const N: usize>(
        &self,
        text: &str,
        roles: [&str; N],
    ) -> Result<[usize; N], ReadError> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let Some(first) = self.rows.first() else {
            let remedy = format!("Write some, with the columns {}.", roles.join(", "));
            return Err(ReadError::new("there are no rows", remedy));
        };
        let Some(missing) = roles.iter().find(|role| !self.roles.has(role)) else {
            return Ok(roles.map(|role| self.roles.column(role).expect("none is missing")));
        };
        let names = self.header.as_ref().unwrap_or(&first.fields).join(", ");
        let what = format!("it is not clear which column of {} is the {missing}", quoted(&names));
        let remedy = format!(
            "Say which columns are {}, or give it a header with those names.",
            roles.join(", ")
        );
        let error = ReadError::new(what, remedy);
        Err(if self.header.is_some() { error } else { error.at(text, first.offset) })
    }

    /// Visits each row with its fields in `columns`, none of which may be empty.
    pub fn for_each_row<const N: usize>(
        &self,
        text: &str,
        columns: [usize; N],
        mut visit: impl FnMut([&str; N], Row) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let fault = self.separator.for_each_row(&text[..self.end], self.start(), |row| {
            let outcome = match columns.iter().find(|&&column| row.get(column).is_empty()) {
                _ if repeats_header(row, self.header.as_deref()) => Ok(()),
                _ if row.fields.len() > self.width() => {
                    Err(too_many_fields(row, self.width(), self.separator))
                }
                Some(&column) => Err(ReadError::new(
                    format!(
                        "{} has no {}",
                        quoted(row.fields.join(" ").trim()),
                        self.roles.0[column]
                    ),
                    format!("Fill in {}, or delete the line.", self.column_name(column)),
                )),
                None => visit(columns.map(|column| row.get(column)), row),
            };
            outcome.map_or_else(
                |error| ControlFlow::Break(error.at(text, row.offset)),
                ControlFlow::Continue,
            )
        });
        fault.break_value().map_or(Ok(()), Err)
    }
}

/// As where several exports were joined into one file.
#[inline]
pub fn repeats_header(row: Row, header: Option<&[String]>) -> bool {
    header.is_some_and(|header| header == row.fields)
}

pub fn too_many_fields(row: Row, width: usize, separator: Separator) -> ReadError {
    let (shown, count) = (quoted(&row.fields.join(" ")), row.fields.len());
    ReadError::new(
        format!("{shown} has {count} fields, where the other rows have {width}"),
        format!(
            "Give every row the same columns, and put quotes around a field that holds {}.",
            separator.name()
        ),
    )
}
