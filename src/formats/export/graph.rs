//! A network with results on its nodes and arcs, for Gephi and networkx.

use super::escaped;
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::formats::network::Network;

/// Gephi's canvas suits coordinates about this many times the layout's.
const GEPHI_SCALE: f32 = 40.0;

pub struct Annotated<'a> {
    pub network: &'a Network,
    pub positions: Vec<Option<Point>>,
    pub attributes: Vec<Attribute>,
    /// For each arc. AIR has none.
    pub probabilities: Option<&'a [f64]>,
}

/// A value for each node.
pub struct Attribute {
    pub name: &'static str,
    pub values: Values,
}

pub enum Values {
    Whole(Vec<u32>),
    Real(Vec<f64>),
    Text(Vec<String>),
}

impl Values {
    fn kind(&self) -> &'static str {
        match self {
            Self::Whole(_) => "long",
            Self::Real(_) => "double",
            Self::Text(_) => "string",
        }
    }

    fn of(&self, node: Node) -> String {
        match self {
            Self::Whole(values) => values[node as usize].to_string(),
            Self::Real(values) => values[node as usize].to_string(),
            Self::Text(values) => escaped(&values[node as usize]),
        }
    }
}

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

impl Annotated<'_> {
    pub fn graphml(&self) -> String {
        let (ids, mut xml) = (self.ids(), DECLARATION.to_owned());
        xml += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
        let own = self.attributes.iter().map(|one| ("node", one.name, one.values.kind()));
        let fixed = [("node", "label", "string"), ("node", "x", "float"), ("node", "y", "float")];
        let p = self.probabilities.map(|_| ("edge", "p", "double"));
        for (owner, name, kind) in fixed.into_iter().chain(own).chain(p) {
            xml += &format!(
                "<key id=\"{name}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n"
            );
        }
        xml += "<graph edgedefault=\"directed\">\n";
        let data = |name: &str, value: String| format!("<data key=\"{name}\">{value}</data>");
        for (node, id) in (0..).zip(&ids) {
            xml += &format!("<node id=\"{id}\">{}", data("label", self.label(node)));
            let place = self.place(node).into_iter().flat_map(|at| ["x", "y"].into_iter().zip(at));
            xml.extend(place.map(|(axis, value)| data(axis, value.to_string())));
            xml.extend(self.attributes.iter().map(|one| data(one.name, one.values.of(node))));
            xml += "</node>\n";
        }
        for (arc, ends) in self.arcs(&ids).enumerate() {
            let p = self.probabilities.map(|all| data("p", format!("{:?}", all[arc])));
            xml += &format!("<edge {ends}>{}</edge>\n", p.unwrap_or_default());
        }
        xml + "</graph>\n</graphml>\n"
    }

    /// Version 1.2, the latest that every release of networkx reads.
    pub fn gexf(&self) -> String {
        let (ids, mut xml) = (self.ids(), DECLARATION.to_owned());
        xml += "<gexf xmlns=\"http://www.gexf.net/1.2draft\" \
                xmlns:viz=\"http://www.gexf.net/1.2draft/viz\" version=\"1.2\">\n\
                <graph defaultedgetype=\"directed\">\n<attributes class=\"node\">\n";
        let declared =
            |name, kind| format!("<attribute id=\"{name}\" title=\"{name}\" type=\"{kind}\"/>\n");
        xml.extend(self.attributes.iter().map(|one| declared(one.name, one.values.kind())));
        xml += "</attributes>\n<attributes class=\"edge\">\n";
        xml.extend(self.probabilities.map(|_| declared("p", "double")));
        xml += "</attributes>\n<nodes>\n";
        let value = |name, value: String| format!("<attvalue for=\"{name}\" value=\"{value}\"/>");
        for (node, id) in (0..).zip(&ids) {
            xml += &format!("<node id=\"{id}\" label=\"{}\"><attvalues>", self.label(node));
            xml.extend(self.attributes.iter().map(|one| value(one.name, one.values.of(node))));
            xml += "</attvalues>";
            let position = |[x, y]: Point| format!("<viz:position x=\"{x}\" y=\"{y}\" z=\"0\"/>");
            xml.extend(self.place(node).map(position));
            xml += "</node>\n";
        }
        xml += "</nodes>\n<edges>\n";
        for (arc, ends) in self.arcs(&ids).enumerate() {
            let p = self.probabilities.map(|all| value("p", format!("{:?}", all[arc])));
            let values = p.map(|p| format!("<attvalues>{p}</attvalues>")).unwrap_or_default();
            xml += &format!("<edge id=\"{arc}\" {ends}>{values}</edge>\n");
        }
        xml + "</edges>\n</graph>\n</gexf>\n"
    }

    fn ids(&self) -> Vec<String> {
        let Network { ids, labels, .. } = self.network;
        ids.as_ref().unwrap_or(labels).iter().map(escaped).collect()
    }

    fn label(&self, node: Node) -> String {
        escaped(self.network.labels.get(node))
    }

    /// Gephi's y axis points up.
    fn place(&self, node: Node) -> Option<Point> {
        self.positions[node as usize].map(|[x, y]| [GEPHI_SCALE * x, -GEPHI_SCALE * y])
    }

    fn arcs(&self, ids: &[String]) -> impl Iterator<Item = String> {
        let ends = |(source, target): (Node, Node)| {
            format!("source=\"{}\" target=\"{}\"", ids[source as usize], ids[target as usize])
        };
        self.network.graph.arcs().map(ends)
    }
}

/// Source, target and probability between tabs. A header would have to be a comment, and networkx
/// can then not read labels that hold a `#`.
pub fn edge_list(network: &Network, probabilities: &[f64]) -> String {
    let names: Vec<String> = network.labels.iter().map(|name| name.replace('\t', " ")).collect();
    let row = |((source, target), p): ((Node, Node), &f64)| {
        format!("{}\t{}\t{p:?}\n", names[source as usize], names[target as usize])
    };
    network.graph.arcs().zip(probabilities).map(row).collect()
}
