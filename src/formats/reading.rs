//! What the user says about a file. Whatever is left open, the file decides.

use super::network::Direction;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    pub direction: Option<Direction>,
    /// Whether the first row is a header, of column names or of counts.
    pub header: Option<bool>,
    /// A name for each column, in place of the header's.
    pub columns: Option<Vec<String>>,
    /// As the web names it, such as `windows-1252`.
    pub encoding: Option<String>,
    /// Of a workbook.
    pub sheet: Option<String>,
    /// Whether 02/03/2025 is in March.
    pub day_first: Option<bool>,
    /// Matches a log's users with the network's whatever their letter case and any leading `@`.
    pub fold_ids: Option<bool>,
}

/// What the user could say to settle an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Header(bool),
    Encoding(String),
    Sheet(String),
    DayFirst(bool),
    FoldIds(bool),
}

impl Answer {
    pub fn apply(self, reading: &mut Reading) {
        match self {
            Self::Header(header) => reading.header = Some(header),
            Self::Encoding(label) => reading.encoding = Some(label),
            Self::Sheet(name) => reading.sheet = Some(name),
            Self::DayFirst(day_first) => reading.day_first = Some(day_first),
            Self::FoldIds(fold) => reading.fold_ids = Some(fold),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Header(true) => "Skip the first row as a header".to_owned(),
            Self::Header(false) => "Read the first row as an arc".to_owned(),
            Self::Encoding(label) => format!("Read it as {label}"),
            Self::Sheet(name) => format!("Use the sheet {name}"),
            Self::DayFirst(true) => "The day comes first".to_owned(),
            Self::DayFirst(false) => "The month comes first".to_owned(),
            Self::FoldIds(true) => "Ignore letter case and @".to_owned(),
            Self::FoldIds(false) => "They are other people: leave them out".to_owned(),
        }
    }
}
