//! The top of a table as its reader will take it, for the user to check and correct.

use super::network::Network;
use super::reading::Reading;
use super::table::{Outline, Top};
use super::workbook::Holding;
use super::{action_log, documents, edge_list};
use serde::{Deserialize, Serialize};

const ROWS_SHOWN: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The file's own header row, if the reader takes one.
    pub header: Option<Vec<String>>,
    /// The first rows of data. They and the header are as long as `roles`.
    pub rows: Vec<Vec<String>>,
    /// For each column the name of its role, which is empty if it is not used.
    pub roles: Vec<String>,
}

/// Nothing where there are no columns to assign. A table that would be refused has one too.
///
/// The network helps to tell which column holds users or nodes.
pub fn preview(
    text: &str,
    holding: Holding,
    reading: &Reading,
    network: Option<&Network>,
) -> Option<Preview> {
    // Only a log of cascades has long lines.
    if holding != Holding::Log {
        Top::of(text).check_width(text).ok()?;
    }
    let outline = match holding {
        Holding::Network if documents::is_document(text, reading) => return None,
        Holding::Network => edge_list::outline(text, reading),
        Holding::Nodes => documents::outline_nodes(text, reading, network),
        Holding::Log => action_log::outline(text, reading, network)?,
        Holding::Tags => action_log::outline_tags(text, reading),
    };
    Preview::of(&outline)
}

impl Preview {
    pub(super) fn of(outline: &Outline) -> Option<Self> {
        let shown = || outline.rows.iter().take(ROWS_SHOWN).map(|row| &row.fields);
        let width = shown().chain(&outline.header).map(Vec::len).max()?.max(outline.width());
        let padded = |fields: &Vec<String>| {
            let mut fields = fields.clone();
            fields.resize(width, String::new());
            fields
        };
        Some(Self {
            header: outline.header.as_ref().map(padded),
            rows: shown().map(padded).collect(),
            roles: padded(&outline.roles.0),
        })
    }
}

/// The roles that a column may be given, each as its name and a plain label.
pub fn roles(holding: Holding, width: usize) -> Vec<(String, String)> {
    match holding {
        Holding::Network => edge_list::offered_roles(width),
        Holding::Nodes => super::roles::offered(documents::NODE_COLUMNS),
        Holding::Log => super::roles::offered(action_log::LOG_COLUMNS),
        Holding::Tags => super::roles::offered(action_log::TAG_COLUMNS),
    }
}
