//! Networks in formats other than edge lists. Each parser fills a `Listing`, which then goes
//! through the edge-list reader, so that direction, repeats and probabilities mean the same in all.

mod gml;
mod json;
mod listing;
mod market;
mod matrix;
mod node_table;
mod pajek;
mod xml;

pub use json::is_network as is_json_network;
pub use node_table::describe_nodes;
pub(super) use node_table::{NODE_COLUMNS, is_node_table, outline_nodes};

use super::ReadError;
use super::network::Network;
use super::reading::Reading;
use super::table::Top;
use listing::Listing;
use matrix::Square;

type Parser = fn(&str) -> Result<Listing, ReadError>;

/// The parser for a format that its first lines give away. None of these is a table.
fn parser_for(text: &str) -> Option<Parser> {
    let top = text.trim_start().chars().take(2_000).collect::<String>().to_lowercase();
    let mut lines = super::text::lines(text).map(|(_, line)| line.trim());
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(['%', '#'])).unwrap_or("");
    let starts = |marks: &[&str]| {
        marks.iter().any(|mark| {
            first.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
        })
    };
    if top.trim_start_matches('%').starts_with("matrixmarket") {
        Some(market::read)
    } else if starts(&["<?xml", "<graphml", "<gexf", "<!--", "<!doctype", "<html"]) {
        Some(xml::read)
    } else if starts(&["{"]) {
        Some(json::read)
    } else if starts(&["*vertices", "*network"]) {
        Some(pajek::read)
    } else if top.split_whitespace().collect::<String>().contains("graph[") {
        Some(gml::read)
    } else {
        None
    }
}

pub(super) fn is_table(text: &str) -> bool {
    parser_for(text).is_none()
}

/// Whether a network's text is anything but an edge list, whose columns have roles.
pub(super) fn is_document(text: &str, reading: &Reading) -> bool {
    !is_table(text)
        || (reading.columns.is_none() && matches!(Square::find(text, &Top::of(text)), Ok(Some(_))))
}

/// Nothing, if the text is an edge list.
pub fn read(text: &str, reading: &Reading) -> Result<Option<Network>, ReadError> {
    let listing = match parser_for(text) {
        Some(parse) => Some(parse(text)?),
        None if reading.columns.is_some() => Top::of(text).check_width(text).map(|()| None)?,
        None => {
            let top = Top::of(text);
            top.check_width(text)?;
            if is_node_table(&top) {
                let remedy = "Open it together with its table of edges.";
                return Err(ReadError::new("this is a table of nodes", remedy));
            }
            Square::find(text, &top)?.map(|square| square.listing(text)).transpose()?
        }
    };
    listing.map(|listing| listing.into_network(reading)).transpose()
}
