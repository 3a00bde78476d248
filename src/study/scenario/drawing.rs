//! A small network drawn by hand. Unlike a file, it travels whole in a link.

use super::refuse_unless;
use crate::engine::graph::{Graph, Node};
use crate::engine::labels::Labels;
use crate::engine::layout::Point;
use crate::formats::network::{ArcValues, Direction, Network};
use crate::formats::text::{grouped, quoted};
use crate::limits::{DRAWN_ARCS, DRAWN_NODES};
use crate::study::problem::{Outcome, Problem};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_COORDINATE: f32 = 1e6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    /// Each with its label and its place, with y running down.
    pub nodes: Vec<(String, Point)>,
    /// Each with its source, its target and its probability.
    pub arcs: Vec<(String, String, f64)>,
}

impl Default for Drawing {
    /// The least that shows what there is to do.
    fn default() -> Self {
        let nodes = [("A", [0.0, 2.0]), ("B", [3.0, 0.0]), ("C", [6.0, 3.0])];
        Self {
            nodes: nodes.map(|(label, at)| (label.to_owned(), at)).to_vec(),
            arcs: vec![("A".to_owned(), "B".to_owned(), 0.5)],
        }
    }
}

impl Drawing {
    pub fn check_size(nodes: usize, arcs: usize) -> Outcome<()> {
        refuse_unless(nodes <= DRAWN_NODES && arcs <= DRAWN_ARCS, || {
            format!(
                "Drawing: it can have {} nodes and {} arcs, to fit in a link. Edit a larger network in its file.",
                grouped(DRAWN_NODES as u64),
                grouped(DRAWN_ARCS as u64)
            )
        })
    }

    pub(super) fn check(&self) -> Outcome<()> {
        Self::check_size(self.nodes.len(), self.arcs.len())?;
        let refuse = |what: String| Err(Problem::new(format!("Drawing: {what}")));
        if self.nodes.is_empty() {
            return refuse("that would leave no nodes. Keep at least one.".to_owned());
        }
        let (mut labels, mut arcs) = (BTreeSet::new(), BTreeSet::new());
        for (label, at) in &self.nodes {
            if label.trim().is_empty() || label.contains(char::is_control) || !labels.insert(label)
            {
                return refuse(format!(
                    "{} is no label of its own. Give each node another.",
                    quoted(label)
                ));
            }
            if !at.iter().all(|along| along.abs() <= MAX_COORDINATE) {
                return refuse(format!(
                    "{} is too far out. Move it nearer to the rest.",
                    quoted(label)
                ));
            }
        }
        for (source, target, p) in &self.arcs {
            let fault = if !labels.contains(source) || !labels.contains(target) {
                "names a node that is not listed. Add that node.".to_owned()
            } else if source == target || !arcs.insert((source, target)) {
                "is a loop or a repeat. Leave it out.".to_owned()
            } else if !(0.0..=1.0).contains(p) {
                format!(
                    "has {p}, which is not a probability. Use a number from 0 to 1, such as 0.3 for 30%."
                )
            } else {
                continue;
            };
            return refuse(format!("the arc {} → {} {fault}", quoted(source), quoted(target)));
        }
        Ok(())
    }

    pub fn place(&self, label: &str) -> Option<Point> {
        self.nodes.iter().find(|(own, _)| own == label).map(|&(_, at)| at)
    }

    pub fn probability(&self, source: &str, target: &str) -> Option<f64> {
        self.arcs.iter().find(|arc| arc.0 == source && arc.1 == target).map(|arc| arc.2)
    }

    /// The first of A to Z, then A2 to Z2 and so on, that no node has.
    pub fn fresh_label(&self) -> String {
        let round = |number: u32| if number == 1 { String::new() } else { number.to_string() };
        let mut all = (1..)
            .flat_map(|number| ('A'..='Z').map(move |letter| format!("{letter}{}", round(number))));
        all.find(|label| self.place(label).is_none()).expect("they are endless")
    }

    /// It must have passed its check.
    pub fn network(&self) -> Network {
        let labels: Labels = self.nodes.iter().map(|(label, _)| label).collect();
        let numbers: BTreeMap<&str, Node> = labels.iter().zip(0..).collect();
        let ends = |arc: &(String, String, f64)| (numbers[arc.0.as_str()], numbers[arc.1.as_str()]);
        let graph = Graph::from_arcs(labels.len(), self.arcs.iter().map(ends));
        let mut values = vec![0.0; graph.arc_count()];
        for arc in &self.arcs {
            let (source, target) = ends(arc);
            values[graph.find_arc(source, target).expect("it was just added")] = arc.2;
        }
        let positions = Some(self.nodes.iter().map(|&(_, at)| at).collect());
        Network {
            labels,
            values: ArcValues::Probabilities { column: String::new(), values },
            direction: Direction::Influences,
            ..crate::engine::generate::Generated { graph, groups: None, positions }.into()
        }
    }
}
