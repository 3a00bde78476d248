//! GraphML and GEXF.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::ReadError;
use crate::formats::bounded::{check_unpacked, too_deep};
use crate::formats::text::quoted;
use crate::limits;
use hashbrown::{HashMap, HashSet};
use roxmltree::{Document, Node, ParsingOptions};

/// Roughly what an attribute takes in memory, besides its text.
const ATTRIBUTE_BYTES: usize = 100;

fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    // Entities that stand for each other grow without end, and no network's exporter writes any.
    if let Some(offset) = memchr::memmem::find(text.as_bytes(), b"<!ENTITY") {
        let remedy = "Write out what it stands for, or export the network again.";
        return Err(ReadError::new("it declares an XML entity", remedy).at(text, offset));
    }
    // The parser copies all prefixes for each element that adds one.
    let prefix = |at: usize| text[at..].split(['=', ':', ' ']).nth(1);
    let mut prefixes = HashSet::new();
    let mut declared = memchr::memmem::find_iter(text.as_bytes(), b"xmlns:");
    if let Some(at) =
        declared.find(|&at| prefixes.insert(prefix(at)) && prefixes.len() > limits::NAMESPACES)
    {
        let what = format!("it has more than {} XML namespaces", limits::NAMESPACES);
        return Err(ReadError::new(what, "Export one plain network.").at(text, at));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        ReadError::new(
            format!("this is not whole, well-formed XML ({error})"),
            "Export or download it again.",
        )
    })?;
    let is_deep = |node: &Node| node.ancestors().nth(limits::NESTING + 1).is_some();
    match document.descendants().find(is_deep).map(|deep| deep.range().start) {
        Some(offset) => Err(too_deep().at(text, offset)),
        None => Ok(document),
    }
}

pub fn read(text: &str) -> Result<Listing, ReadError> {
    let document = parse(text.trim_start())?;
    let root = document.root_element();
    let is_gexf = match root.tag_name().name() {
        "gexf" => true,
        "graphml" => false,
        other => {
            return Err(ReadError::new(
                format!("this is XML of the kind {}", quoted(other)),
                "Export the network as GraphML or GEXF.",
            ));
        }
    };
    let named =
        |name: &'static str| root.descendants().filter(move |node| node.tag_name().name() == name);
    let required = |node: Node, name: &str| {
        let missing = || {
            ReadError::new(format!("this {} has no {name}", node.tag_name().name()), "Give it one.")
        };
        node.attribute(name)
            .map(str::to_owned)
            .ok_or_else(|| missing().at(text.trim_start(), node.range().start))
    };
    if let Some(second) = named("graph").nth(1).or(named("hyperedge").next()) {
        let what = "it has several graphs, nested graphs or hyperedges";
        return Err(ReadError::new(what, "Export one plain network.")
            .at(text.trim_start(), second.range().start));
    }
    // What is declared for nodes and for edges: by id, a name and perhaps a default.
    let declared = ["node", "edge"].map(|kind| -> HashMap<&str, (&str, Option<&str>)> {
        let applies = |key: &Node| match is_gexf {
            true => key.parent().and_then(|list| list.attribute("class")) == Some(kind),
            false => [kind, "all"].contains(&key.attribute("for").unwrap_or("all")),
        };
        let keys = named(if is_gexf { "attribute" } else { "key" }).filter(applies);
        keys.filter_map(|key| {
            let default = key
                .children()
                .find(|child| child.tag_name().name() == "default")
                .and_then(|default| default.text());
            Some((
                key.attribute("id")?,
                (key.attribute(if is_gexf { "title" } else { "attr.name" })?, default),
            ))
        })
        .collect()
    });
    // Every node and edge gets a copy of each default.
    for (kind, declared) in ["node", "edge"].into_iter().zip(&declared) {
        let defaults =
            declared.values().filter_map(|&(name, default)| Some(name.len() + default?.len()));
        let each: u64 = defaults.map(|bytes| (bytes + ATTRIBUTE_BYTES) as u64).sum();
        if each > 0 {
            let remedy = "Export it with fewer default values.";
            check_unpacked(each * named(kind).count() as u64, text.len(), remedy)?;
        }
    }
    let attributes = |element: Node, declared: &HashMap<&str, (&str, Option<&str>)>| {
        let mut all = Attributes::default();
        declared
            .values()
            .filter_map(|&(name, default)| Some((name, default?)))
            .for_each(|(name, value)| all.set(name, value));
        for inner in element.descendants() {
            let (key, value) = match inner.tag_name().name() {
                "data" => (inner.attribute("key"), inner.text()),
                "attvalue" => {
                    (inner.attribute("for").or(inner.attribute("id")), inner.attribute("value"))
                }
                "node" | "edge" | "position" => {
                    let own = inner
                        .attributes()
                        .filter(|own| ["label", "weight", "x", "y"].contains(&own.name()));
                    own.for_each(|own| all.set(own.name(), own.value()));
                    continue;
                }
                _ => continue,
            };
            if let (Some(key), Some(value)) = (key, value) {
                all.set(declared.get(key).map_or(key, |&(name, _)| name), value);
            }
        }
        all
    };
    let mut listing = Listing::new(if is_gexf { "GEXF" } else { "GraphML" });
    for node in named("node") {
        listing.nodes.push((required(node, "id")?, attributes(node, &declared[0])));
    }
    let usual = named("graph")
        .next()
        .and_then(|graph| graph.attribute("edgedefault").or(graph.attribute("defaultedgetype")));
    for edge in named("edge") {
        let kind = edge.attribute("directed").or(edge.attribute("type")).or(usual);
        let directed = kind.map_or(!is_gexf, |kind| ["directed", "true", "1"].contains(&kind));
        let ends = [required(edge, "source")?, required(edge, "target")?];
        listing.edges.push(Edge { ends, directed, attributes: attributes(edge, &declared[1]) });
    }
    // In GEXF a weight that is left out is 1.
    if is_gexf && listing.edges.iter().any(|edge| edge.attributes.get("weight").is_some()) {
        let bare = listing.edges.iter_mut().filter(|edge| edge.attributes.get("weight").is_none());
        bare.for_each(|edge| edge.attributes.set("weight", 1));
    }
    Ok(listing)
}
