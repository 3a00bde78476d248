//! Nodes and edges as a document lists them.

use crate::engine::graph::{Graph, Node};
use crate::engine::labels::Labels;
use crate::engine::layout::{Point, bounds};
use crate::formats::decoding::as_it_looks;
use crate::formats::edge_list::Reader;
use crate::formats::ids::plain_id;
use crate::formats::interner::Interner;
use crate::formats::network::{ArcValues, Network};
use crate::formats::reading::Reading;
use crate::formats::text::{counted, number, quoted};
use crate::formats::{ReadError, delimited, lookalikes};
use hashbrown::HashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

const LABEL: [&str; 2] = ["label", "name"];
const GROUP: [&str; 6] =
    ["group", "community", "modularity_class", "modularity class", "cluster", "club"];
/// The picture's units across a network that brings its own positions.
const EXTENT: f32 = 100.0;

/// By name in lower case.
#[derive(Clone, Debug, Default)]
pub struct Attributes(BTreeMap<String, String>);

impl Attributes {
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(name.trim().to_lowercase(), as_it_looks(value.to_string()).trim().to_owned());
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn first(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.get(name))
    }
}

pub struct Edge {
    pub ends: [String; 2],
    pub directed: bool,
    pub attributes: Attributes,
}

impl Edge {
    pub fn weighted(ends: [impl ToString; 2], directed: bool, weight: &str) -> Self {
        let mut attributes = Attributes::default();
        attributes.set("weight", weight);
        Self { ends: ends.map(|end| end.to_string()), directed, attributes }
    }
}

#[derive(Default)]
pub struct Listing {
    pub format: &'static str,
    /// Each with its id. In `y`, up is positive.
    pub nodes: Vec<(String, Attributes)>,
    pub edges: Vec<Edge>,
    pub notes: Vec<String>,
}

fn is_arc_value(name: &str) -> bool {
    let topic = name.strip_prefix('p').is_some_and(|number| number.parse::<u8>().is_ok());
    topic
        || ["p", "prob", "probability", "weight", "value", "lower", "upper", "successes", "trials"]
            .contains(&name)
}

impl Listing {
    pub fn new(format: &'static str) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn into_network(mut self, reading: &Reading) -> Result<Network, ReadError> {
        // Escapes such as `\u0301` were still plain letters when the file was decoded.
        let ends = self.edges.iter_mut().flat_map(|edge| &mut edge.ends);
        for id in self.nodes.iter_mut().map(|(id, _)| id).chain(ends) {
            *id = as_it_looks(std::mem::take(id));
        }
        let names = self
            .edges
            .iter()
            .flat_map(|edge| edge.attributes.0.keys())
            .filter(|name| is_arc_value(name));
        let mut values: Vec<&str> = names
            .map(String::as_str)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let has_weight = values.contains(&"weight");
        values.retain(|&name| name != "value" || !has_weight);
        // The ids are numbered, as a document's may hold anything that an edge list's cannot.
        let mut ids = Interner::for_text_of(16 * self.edges.len());
        self.nodes.iter().for_each(|(id, _)| _ = ids.intern(plain_id(id)));
        let declared = ids.labels().len();
        let ends: Vec<[Node; 2]> = self
            .edges
            .iter()
            .map(|edge| edge.ends.each_ref().map(|id| ids.intern(plain_id(id))))
            .collect();
        let mut notes = vec![format!("Read as {}.", self.format)];
        if let added @ 1.. = ids.labels().len() - declared
            && declared > 0
        {
            let example = quoted(ids.labels().get(declared as Node));
            notes.push(format!(
                "Added {} that edges name and the file does not declare, such as {example}.",
                counted(added, "node")
            ));
        }
        let (ids, numbers) = ids.into_sorted();
        let rows = self.edges.iter().zip(&ends).map(|(edge, ends)| {
            let kind = if edge.directed { "directed" } else { "undirected" };
            let values =
                values.iter().map(|name| edge.attributes.get(name).unwrap_or("").to_owned());
            ends.map(|end| numbers[end as usize].to_string())
                .into_iter()
                .chain([kind.to_owned()])
                .chain(values)
        });
        let columns = ["source", "target", "type"]
            .into_iter()
            .chain(values.iter().map(|&name| if name == "value" { "weight" } else { name }));
        let (text, columns) =
            (delimited::write_with(b'\t', rows), columns.map(String::from).collect());
        let mut reader = Reader::with_columns(text, columns, reading.direction)?;
        reader.declare((0..ids.len()).collect::<Labels>().iter());
        reader.advance(usize::MAX).map_err(on_edge)?;
        let mut network = reader.finish().map_err(on_edge)?;
        if let ArcValues::Unusable(error) = &mut network.values {
            *error = on_edge(error.clone());
        }
        let name =
            |number: &String| ids.get(number.parse().expect("the ids were numbered")).to_owned();
        network.first_row = network.first_row.map(|row| row.each_ref().map(name));
        notes.extend(self.notes.into_iter().chain(network.notes.drain(1..)));
        Ok(described(Network { labels: ids, notes, ..network }, &self.nodes))
    }
}

/// The rows that the edge-list reader counts are the document's edges.
fn on_edge(error: ReadError) -> ReadError {
    let place = error.line.map(|edge| format!("edge {edge}: ")).unwrap_or_default();
    ReadError { line: None, what: place + &error.what.replace(" on line ", " on edge "), ..error }
}

/// Gives the nodes their labels, groups and positions, each only if all nodes have one.
pub fn described(mut network: Network, nodes: &[(String, Attributes)]) -> Network {
    let by_id: HashMap<&str, &Attributes> =
        nodes.iter().map(|(id, attributes)| (plain_id(id), attributes)).collect();
    let own: Vec<Option<&Attributes>> =
        network.labels.iter().map(|id| by_id.get(id).copied()).collect();
    let all =
        |names: &[&str]| own.iter().map(|own| (*own)?.first(names)).collect::<Option<Vec<&str>>>();
    let mut groups = Interner::for_text_of(0);
    network.groups = all(&GROUP)
        .map(|names| names.into_iter().map(|name| groups.intern(&name.to_lowercase())).collect());
    network.notes.extend(lookalikes::twins(groups.labels().iter(), "groups"));
    let axis = |names| {
        all(names)?
            .into_iter()
            .map(|value| Some(number(value)? as f32).filter(|value| value.is_finite()))
            .collect::<Option<Vec<f32>>>()
    };
    network.positions =
        axis(&["x", "longitude"]).zip(axis(&["y", "latitude"])).and_then(|(xs, ys)| {
            let points: Vec<Point> = xs.into_iter().zip(ys).map(|(x, y)| [x, -y]).collect();
            let (low, high) = bounds(&points);
            let scale = EXTENT / (high[0] - low[0]).max(high[1] - low[1]);
            scale.is_normal().then(|| {
                points
                    .iter()
                    .map(|point| [0, 1].map(|axis| (point[axis] - low[axis]) * scale))
                    .collect()
            })
        });
    let is_given = |names: &[&str]| own.iter().flatten().any(|own| own.first(names).is_some());
    for (what, is_lost) in [
        ("groups", network.groups.is_none() && is_given(&GROUP)),
        ("positions", network.positions.is_none() && is_given(&["x", "longitude"])),
    ] {
        let note =
            || format!("The file's {what} are not used, as not every node has a usable one.");
        network.notes.extend(is_lost.then(note));
    }
    let label = |(id, own): (&str, &Option<&Attributes>)| {
        own.and_then(|own| own.first(&LABEL)).unwrap_or(id).replace(['\r', '\n'], " ")
    };
    let labels: Vec<String> = network.labels.iter().zip(&own).map(label).collect();
    let mut uses = HashMap::<&str, u32>::new();
    labels.iter().for_each(|label| *uses.entry(label).or_default() += 1);
    let unique = |(label, id): (&String, &str)| {
        if uses[label.as_str()] > 1 { format!("{label} ({id})") } else { label.clone() }
    };
    let labels: Labels = labels.iter().zip(network.labels.iter()).map(unique).collect();
    if labels != network.labels {
        network.ids = Some(network.rename(labels));
    }
    network
}

/// The same network with more nodes, which have no arcs.
pub fn with_lone_nodes<'a>(mut network: Network, ids: impl Iterator<Item = &'a str>) -> Network {
    ids.for_each(|id| _ = network.labels.push(id));
    network.graph = Arc::new(Graph::from_arcs(network.labels.len(), network.graph.arcs()));
    network
}
