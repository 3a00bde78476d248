//! A network as any reader delivers it.

use super::ReadError;
use crate::engine::generate::Generated;
use crate::engine::graph::Graph;
use crate::engine::labels::Labels;
use crate::engine::layout::Point;
use crate::engine::matrix::Matrix;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What the row `a b` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// `a` influences `b`.
    Influences,
    /// `a` follows `b`, so `b` influences `a`.
    Follows,
    /// Each influences the other.
    Both,
}

/// The numbers that a file gives its arcs.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ArcValues {
    #[default]
    None,
    Probabilities {
        /// Where they stand, for example `column "p"`.
        column: String,
        values: Vec<f64>,
    },
    /// Weights that are all whole numbers or pass 1, which are never taken for probabilities.
    Counts { column: String },
    /// A column that should hold probabilities and does not. The arcs are still good.
    Unusable(ReadError),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub graph: Arc<Graph>,
    pub labels: Labels,
    /// What the file calls the nodes, where it also gives them labels.
    pub ids: Option<Labels>,
    pub values: ArcValues,
    /// Any numbers of at least 0 on the arcs, summed over repeats.
    pub weights: Option<Vec<f64>>,
    /// Arcs by topics.
    pub topics: Option<Matrix>,
    /// For each arc, the lower and upper end of its probability.
    pub bounds: Option<Matrix>,
    /// For each arc, its successes and trials.
    pub counts: Option<Matrix>,
    pub direction: Direction,
    /// Whether the file says who influences whom. Calling itself directed does not.
    pub direction_stated: bool,
    /// The labels of the first row that is no self-loop, as `a` and `b` of [`Direction`].
    pub first_row: Option<[String; 2]>,
    pub groups: Option<Vec<u32>>,
    pub positions: Option<Vec<Point>>,
    /// How it was read, and what was merged or dropped.
    pub notes: Vec<String>,
}

impl Network {
    /// Gives the nodes other labels, and returns those that they had.
    pub(super) fn rename(&mut self, labels: Labels) -> Labels {
        if let Some(row) = &mut self.first_row {
            let nodes = self.labels.find_all(row);
            *row = [0, 1].map(|end| labels.get(nodes[end].expect("it is a node")).to_owned());
        }
        std::mem::replace(&mut self.labels, labels)
    }
}

impl From<Generated> for Network {
    fn from(generated: Generated) -> Self {
        Self {
            labels: generated.graph.nodes().collect(),
            graph: Arc::new(generated.graph),
            ids: None,
            values: ArcValues::None,
            weights: None,
            topics: None,
            bounds: None,
            counts: None,
            direction: Direction::Both,
            direction_stated: true,
            first_row: None,
            groups: generated.groups,
            positions: generated.positions,
            notes: Vec::new(),
        }
    }
}
