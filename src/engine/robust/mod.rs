//! Robust influence maximization (Chen, Lin, Tan, Zhao and Zhou, 2016): each arc's probability is
//! known only to lie in an interval.
//!
//! The robust ratio of some seeds is the least, over all probabilities in the intervals, of their
//! spread over the best possible.

pub mod confidence;
pub mod evidence;
pub mod experiment;
pub mod ratio;

use super::graph::{Graph, Node};
use super::select::top_by;
use serde::{Deserialize, Serialize};

/// A cascade counts as reaching the arcs that it tries in at least this share of runs.
const OFTEN: f64 = 0.1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intervals {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

impl FromIterator<[f64; 2]> for Intervals {
    fn from_iter<I: IntoIterator<Item = [f64; 2]>>(ends: I) -> Self {
        let (lower, upper) =
            ends.into_iter().map(|ends| ends.map(|end| end.clamp(0.0, 1.0)).into()).unzip();
        Self { lower, upper }
    }
}

/// An arc whose measurement would narrow the gap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub source: Node,
    pub target: Node,
    pub lower: f64,
    pub upper: f64,
    /// About how many adopters its uncertainty accounts for.
    pub stake: f64,
}

impl Intervals {
    pub fn around(points: &[f64], width: impl Fn(f64) -> f64) -> Self {
        points.iter().map(|&p| [p - width(p) / 2.0, p + width(p) / 2.0]).collect()
    }

    pub fn mean_width(&self) -> f64 {
        let widths = self.upper.iter().zip(&self.lower).map(|(upper, lower)| upper - lower);
        widths.sum::<f64>() / self.lower.len().max(1) as f64
    }

    /// Narrows an arc to a new measurement, which wins if the two do not meet.
    pub fn narrow(&mut self, arc: usize, [lower, upper]: [f64; 2]) {
        let both = [self.lower[arc].max(lower), self.upper[arc].min(upper)];
        [self.lower[arc], self.upper[arc]] = if both[0] <= both[1] { both } else { [lower, upper] };
    }

    /// The nearest values within the intervals.
    pub fn clamp(&self, points: &[f64]) -> Vec<f64> {
        points
            .iter()
            .enumerate()
            .map(|(arc, p)| p.max(self.lower[arc]).min(self.upper[arc]))
            .collect()
    }

    /// Weak where some seeds' cascades often go and strong elsewhere, given each node's chance of being reached.
    pub fn against(&self, graph: &Graph, chances: &[f32]) -> Vec<f64> {
        let end =
            |(arc, (source, _)): (usize, (Node, Node))| match f64::from(chances[source as usize])
                >= OFTEN
            {
                true => self.lower[arc],
                false => self.upper[arc],
            };
        graph.arcs().enumerate().map(end).collect()
    }

    /// The arcs that most often decide an adoption, weighted by their widths and by what their targets pass on.
    pub fn suspects(&self, graph: &Graph, chances: &[f32], most: usize) -> Vec<Suspect> {
        let onward: Vec<f64> = graph
            .nodes()
            .map(|node| 1.0 + self.upper[graph.row(node)].iter().sum::<f64>())
            .collect();
        let suspect = |(arc, (source, target)): (usize, (Node, Node))| {
            let (lower, upper) = (self.lower[arc], self.upper[arc]);
            let decisive = f64::from(chances[source as usize] * (1.0 - chances[target as usize]));
            Suspect {
                source,
                target,
                lower,
                upper,
                stake: decisive * (upper - lower) * onward[target as usize],
            }
        };
        let all: Vec<Suspect> =
            graph.arcs().enumerate().map(suspect).filter(|arc| arc.stake > 0.0).collect();
        let top = top_by((0..all.len() as u32).collect(), most, |at| all[at as usize].stake);
        top.into_iter().map(|at| all[at as usize]).collect()
    }
}
