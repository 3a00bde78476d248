//! A table of nodes that goes with a table of edges, as Gephi writes them.

use super::listing::{Attributes, described, with_lone_nodes};
use crate::formats::ReadError;
use crate::formats::interner::plain_id;
use crate::formats::network::Network;
use crate::formats::rows::Separator;
use crate::formats::table::{self, Layout, column_named, find_header};
use crate::formats::text::{counted, quoted};
use hashbrown::HashSet;

/// A name's final `id` does not count, so the column `Id` has none.
const ID: &[&str] = &["", "node", "user", "customer"];
const LABEL: &[&str] = &["label", "name", "fullname"];

pub fn is_node_table(top: &str) -> bool {
    let sample = table::sample(top, Separator::detect(top), 0);
    // Gephi's table of edges has an id and a label too.
    find_header(&sample, [ID, LABEL]).is_some_and(|(index, [id, _])| {
        let names = &sample[index].fields;
        names[id].contains(char::is_alphanumeric)
            && column_named(names, &["source", "from", "follower"]).is_none()
    })
}

/// Gives a network the labels, groups and positions in `text`, and any nodes that no edge names.
pub fn describe_nodes(text: &str, network: Network) -> Result<Network, ReadError> {
    if !is_node_table(text) {
        return Err(ReadError::new(
            "this is not a table of nodes",
            "Give it a header with Id and Label.",
        ));
    }
    let (layout, mut nodes, mut seen) = (Layout::new(text, [ID])?, Vec::new(), HashSet::new());
    layout.for_each_row(text, |[id], row| {
        if !seen.insert(plain_id(id).to_owned()) {
            return Err(ReadError::new(
                format!("{} is listed twice", quoted(id)),
                "Keep one of the two lines.",
            ));
        }
        let mut attributes = Attributes::default();
        layout
            .header
            .iter()
            .flatten()
            .zip(row.fields)
            .for_each(|(name, value)| attributes.set(name, value));
        let label = layout.header.as_ref().and_then(|names| column_named(names, LABEL));
        label.into_iter().for_each(|column| attributes.set("label", row.get(column)));
        nodes.push((plain_id(id).to_owned(), attributes));
        Ok(())
    })?;
    let mut network = Network {
        labels: network.ids.clone().unwrap_or(network.labels),
        ids: None,
        first_row: network.first_row.filter(|_| network.ids.is_none()),
        ..network
    };
    let ids: Vec<String> = nodes.iter().map(|(id, _)| id.clone()).collect();
    let lone: Vec<&str> = ids
        .iter()
        .zip(network.labels.find_all(&ids))
        .filter(|(_, node)| node.is_none())
        .map(|(id, _)| id.as_str())
        .collect();
    if lone.len() == ids.len() {
        let what = format!(
            "none of its ids is in the network: it has {}, and the network {}",
            quoted(lone[0]),
            quoted(network.labels.get(0))
        );
        return Err(ReadError::new(what, "Use the same ids in both files."));
    }
    network.notes.extend((!lone.is_empty()).then(|| {
        format!("Added {} that only the table of nodes has.", counted(lone.len(), "node"))
    }));
    Ok(described(with_lone_nodes(network, lone.into_iter()), &nodes))
}
