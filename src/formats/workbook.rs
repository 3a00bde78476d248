//! A sheet of a workbook, as the text of a table.

use super::decoding::as_it_looks;
use super::reading::Answer;
use super::table::Top;
use super::text::quoted;
use super::{ReadError, action_log, cells, delimited, documents};
use calamine::{Data, Range};

/// Enough rows of a sheet to tell what it holds.
const TOP_ROWS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Network,
    Nodes,
    Log,
    Tags,
}

impl Holding {
    /// What the first lines of a table give away. A network gives nothing away.
    pub fn of_text(top: &str) -> Option<Self> {
        let rows = documents::is_table(top).then(|| Top::of(top))?;
        if action_log::is_log(top, &rows) {
            Some(Self::Log)
        } else if documents::is_node_table(&rows) {
            Some(Self::Nodes)
        } else {
            action_log::is_tags(&rows).then_some(Self::Tags)
        }
    }
}

/// Excel's two containers. OpenDocument shares the first.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0])
}

pub struct Sheet {
    pub name: String,
    /// Of all the sheets that are not empty.
    pub names: Vec<String>,
    pub text: String,
    /// What the other sheets seem to hold.
    pub others: Vec<Holding>,
}

/// The sheet that is `named`, or else the only one that seems to hold what is `wanted`.
pub fn read(bytes: &[u8], wanted: Holding, named: Option<&str>) -> Result<Sheet, ReadError> {
    let with_holding = |(name, cells)| {
        let holding = Holding::of_text(&as_text(&cells, TOP_ROWS)).unwrap_or(Holding::Network);
        (name, holding, cells)
    };
    let mut sheets: Vec<_> = cells::sheets(bytes)?.into_iter().map(with_holding).collect();
    let fits = |&index: &usize| {
        named.map_or(sheets[index].1 == wanted || sheets.len() == 1, |name| name == sheets[index].0)
    };
    let [chosen] = (0..sheets.len()).filter(fits).collect::<Vec<_>>()[..] else {
        let names: Vec<String> = sheets.iter().map(|(name, ..)| quoted(name)).collect();
        let what = match named {
            _ if sheets.is_empty() => {
                return Err(ReadError::new("every sheet is empty", "Choose another file."));
            }
            Some(name) => format!("there is no sheet {}, only {}", quoted(name), names.join(", ")),
            None => format!(
                "it is not clear which of the sheets {} holds the {}",
                names.join(", "),
                format!("{wanted:?}").to_lowercase()
            ),
        };
        return Err(ReadError::new(what, "Choose one.")
            .answered_by(sheets.into_iter().map(|(name, ..)| Answer::Sheet(name))));
    };
    let names = sheets.iter().map(|(name, ..)| name.clone()).collect();
    let (name, _, cells) = sheets.swap_remove(chosen);
    Ok(Sheet {
        name,
        names,
        text: as_text(&cells, usize::MAX),
        others: sheets.iter().map(|&(_, holding, _)| holding).collect(),
    })
}

/// Lines are numbered as the sheet's rows are.
fn as_text(cells: &Range<Data>, most_rows: usize) -> String {
    let text = |cell: &Data| match cell {
        Data::DateTime(moment) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        Data::DateTime(moment) if moment.is_datetime() => {
            let (.., hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{hour:02}:{minute:02}:{second:02}")
        }
        // A spreadsheet keeps 15 digits, so two long ids may have become one.
        Data::Float(number) if number.abs() >= 1e15 => format!("{number:E}").replace('E', "E+"),
        other => other.to_string().replace(['\r', '\n'], " "),
    };
    let above = "\n".repeat(cells.start().map_or(0, |(row, _)| row as usize));
    let rows = cells.rows().take(most_rows).map(|row| row.iter().map(text));
    as_it_looks(above + &delimited::write_with(b'\t', rows))
}
