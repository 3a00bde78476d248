//! Node-link JSON, as networkx, d3 and graphology write it.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::ReadError;
use crate::formats::bounded::{check_unpacked, too_deep};
use serde_json::Value;

/// Whether the top of a JSON file is a network's, and not a scenario's.
pub fn is_network(top: &str) -> bool {
    let first_key = |keys: &[&str]| {
        keys.iter().filter_map(|key| top.find(&format!("\"{key}\""))).min().unwrap_or(usize::MAX)
    };
    first_key(&["nodes", "links", "edges", "directed", "graph", "options", "attributes"])
        < first_key(&["version", "network", "job"])
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        // networkx names the nodes of a lattice by lists.
        Value::Array(parts) => Some(parts.iter().filter_map(plain).collect::<Vec<_>>().join(" ")),
        _ => None,
    }
}

fn attributes(entry: &Value) -> Attributes {
    let mut all = Attributes::default();
    for (name, value) in
        [entry, &entry["attributes"]].into_iter().filter_map(Value::as_object).flatten()
    {
        plain(value).into_iter().for_each(|value| all.set(name, value));
    }
    all
}

pub fn read(text: &str) -> Result<Listing, ReadError> {
    let root: Value = serde_json::from_str(text).map_err(|error| {
        if error.to_string().starts_with("recursion limit") {
            return ReadError { line: Some(error.line()), ..too_deep() };
        }
        ReadError::new(
            format!("this is not whole, valid JSON ({error})"),
            "Export or download it again.",
        )
    })?;
    let Some(edges) = root["links"].as_array().or(root["edges"].as_array()) else {
        return Err(ReadError::new(
            "this JSON has no list of links or edges",
            "Export the network in node-link form.",
        ));
    };
    let (mut listing, nodes) =
        (Listing::new("node-link JSON"), root["nodes"].as_array().map_or(&[][..], Vec::as_slice));
    for (place, node) in nodes.iter().enumerate() {
        let id = [&node["id"], &node["key"], node].into_iter().find_map(plain);
        listing.nodes.push((id.unwrap_or_else(|| place.to_string()), attributes(node)));
    }
    // d3's links, and those of old networkx, may point at places in the list of nodes.
    let ends = || edges.iter().flat_map(|edge| [&edge["source"], &edge["target"]]);
    let is_rounded = |id: &Value| id.is_f64() && id.as_f64().is_some_and(|id| id.abs() >= 1e15);
    if let Some(place) = ends().position(is_rounded) {
        let what = format!("edge {} has an id that is too long for a number", place / 2 + 1);
        return Err(ReadError::new(what, "Export the ids as text, in quotes."));
    }
    let ids: hashbrown::HashSet<&str> = listing.nodes.iter().map(|(id, _)| id.as_str()).collect();
    let place =
        |end: &Value| listing.nodes.get(usize::try_from(end.as_u64()?).ok()?).map(|(id, _)| id);
    let by_place = ends().all(|end| place(end).is_some())
        && !ends().all(|end| ids.contains(end.to_string().as_str()));
    let names: hashbrown::HashMap<&str, &String> = listing
        .nodes
        .iter()
        .filter_map(|(id, own)| Some((own.get("name").filter(|name| !ids.contains(name))?, id)))
        .collect();
    let declared = root["directed"]
        .as_bool()
        .or(root["options"]["type"].as_str().map(|kind| kind != "undirected"));
    let (mut listed, mut id_bytes) = (Vec::new(), 0);
    for (number, edge) in (1..).zip(edges) {
        let end = |key: &str| {
            let id = if by_place {
                place(&edge[key]).cloned()
            } else {
                plain(&edge[key]).or(plain(&edge[key]["id"]))
            };
            let id = id.ok_or_else(|| {
                ReadError::new(format!("edge {number} has no {key}"), "Give it one.")
            })?;
            Ok(names.get(id.as_str()).map_or(id.clone(), |&id| id.clone()))
        };
        let directed = declared.unwrap_or(true) && edge["undirected"] != true;
        let ends = [end("source")?, end("target")?];
        id_bytes += (ends[0].len() + ends[1].len()) as u64;
        check_unpacked(id_bytes, text.len(), "Give the nodes shorter ids.")?;
        listed.push(Edge { ends, directed, attributes: attributes(edge) });
    }
    drop((ids, names));
    listing.edges = listed;
    if declared.is_none() {
        listing.notes.push(
            "It does not say whether its links are directed. Check the direction.".to_owned(),
        );
    }
    Ok(listing)
}
