//! A table of nodes that goes with a table of edges, as Gephi writes them.

use super::listing::{Attributes, described, with_lone_nodes};
use crate::formats::ids::plain_id;
use crate::formats::network::Network;
use crate::formats::reading::Reading;
use crate::formats::roles::{Meaning, Roles, offered};
use crate::formats::table::{Outline, Sampled, Top};
use crate::formats::text::{counted, quoted};
use crate::formats::{ReadError, edge_list};
use hashbrown::HashSet;

pub const NODE_COLUMNS: &[Meaning] = &[
    Meaning { label: "Id", names: &["id", "node", "user", "customer"] },
    Meaning { label: "Label", names: &["label", "name", "fullname"] },
    Meaning {
        label: "Group",
        names: &["group", "community", "modularityclass", "cluster", "club"],
    },
    Meaning { label: "Position across", names: &["x", "longitude"] },
    Meaning { label: "Position up", names: &["y", "latitude"] },
];

fn roles_of(names: &[String]) -> Roles {
    Roles::by_name(names, NODE_COLUMNS)
}

fn names_nodes(names: &[String]) -> bool {
    let roles = roles_of(names);
    roles.has("id") && roles.has("label")
}

pub fn is_node_table(top: &Top) -> bool {
    // Gephi's table of edges has an id and a label too.
    top.find_header(names_nodes).is_some() && !edge_list::has_named_ends(top)
}

pub fn outline_nodes(text: &str, reading: &Reading, network: Option<&Network>) -> Outline {
    let ids = network.map(|network| network.ids.as_ref().unwrap_or(&network.labels));
    let found =
        |names: Vec<String>| ids.map_or(0, |ids| ids.find_all(&names).iter().flatten().count());
    let stands_out = |rows: &[Sampled]| {
        rows.first().is_some_and(|Sampled { fields, .. }| {
            let plain = fields.iter().map(|field| plain_id(field).to_owned()).collect();
            found(plain) == 0 && (ids.is_some() || roles_of(fields).unused().len() < fields.len())
        })
    };
    let mut outline = Top::of(text).outline(text, reading.header, names_nodes, stands_out);
    outline.name_columns(reading.columns.as_deref(), roles_of, &offered(NODE_COLUMNS));
    if reading.columns.is_none() && !outline.roles.has("id") {
        let matches = |&column: &usize| {
            found(outline.rows.iter().map(|row| plain_id(row.get(column)).to_owned()).collect())
        };
        let candidates = outline.roles.unused().into_iter().chain(outline.roles.column("label"));
        let id = candidates.rev().max_by_key(matches);
        let mut guesses = Vec::from_iter(id.map(|column| (column, "id")));
        if let (2, [_, _], Some(id)) = (outline.width(), &outline.roles.unused()[..], id) {
            guesses.push((1 - id, "label"));
        }
        outline.guess(&guesses);
    }
    outline
}

/// Gives a network the labels, groups and positions in `text`, and any nodes that no edge names.
pub fn describe_nodes(
    text: &str,
    mut network: Network,
    reading: &Reading,
) -> Result<Network, ReadError> {
    Top::of(text).check_width(text)?;
    let outline = outline_nodes(text, reading, Some(&network));
    let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
    outline.for_each_row(text, outline.require(text, ["id"])?, |[id], row| {
        if !seen.insert(plain_id(id).to_owned()) {
            return Err(ReadError::new(
                format!("{} is listed twice", quoted(id)),
                "Keep one of the two lines.",
            ));
        }
        let mut attributes = Attributes::default();
        outline
            .roles
            .0
            .iter()
            .zip(row.fields)
            .for_each(|(role, value)| attributes.set(role, value));
        nodes.push((plain_id(id).to_owned(), attributes));
        Ok(())
    })?;
    if let Some(ids) = network.ids.take() {
        network.rename(ids);
    }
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
    network.notes.extend(outline.notes.iter().map(|note| format!("Table of nodes: {note}")));
    network.notes.extend((!lone.is_empty()).then(|| {
        format!("Added {} that only the table of nodes has.", counted(lone.len(), "node"))
    }));
    Ok(described(with_lone_nodes(network, lone.into_iter()), &nodes))
}
