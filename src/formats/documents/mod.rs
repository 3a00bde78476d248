//! Networks in formats other than edge lists. Each parser fills a [`Listing`], which then goes
//! through the edge-list reader, so that direction, repeats and probabilities mean the same in all.

mod gml;
mod json;
mod listing;
mod matrix;
mod node_table;
mod pajek;
mod xml;

pub use json::is_network as is_json_network;
pub use node_table::{describe_nodes, is_node_table};

use super::ReadError;
use super::network::Network;
use super::reading::Reading;
use listing::Listing;

/// Nothing, if the text is an edge list.
pub fn read(text: &str, reading: &Reading) -> Result<Option<Network>, ReadError> {
    let lines = super::text::lines(text).map(|(_, line)| line.trim());
    let top: String = text.trim_start().chars().take(2_000).collect::<String>().to_lowercase();
    let first = lines
        .filter(|line| !line.starts_with(['%', '#']))
        .find(|line| !line.is_empty())
        .unwrap_or("");
    let starts = |marks: &[&str]| {
        marks.iter().any(|mark| {
            first.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
        })
    };
    let listing: Listing = if top.trim_start_matches('%').starts_with("matrixmarket") {
        matrix::read_market(text)?
    } else if starts(&["<?xml", "<graphml", "<gexf", "<!--", "<!doctype", "<html"]) {
        xml::read(text)?
    } else if starts(&["{"]) {
        json::read(text)?
    } else if starts(&["*vertices", "*network"]) {
        pajek::read(text)?
    } else if top.split_whitespace().collect::<String>().contains("graph[") {
        gml::read(text)?
    } else if is_node_table(text) && reading.columns.is_none() {
        return Err(ReadError::new(
            "this is a table of nodes",
            "Open it together with its table of edges.",
        ));
    } else if let Some(listing) = matrix::read_square(text).filter(|_| reading.columns.is_none()) {
        listing?
    } else {
        return Ok(None);
    };
    listing.into_network(reading).map(Some)
}
