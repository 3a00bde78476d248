//! A graph, a model and one checked probability per arc: all that a cascade depends on.
//!
//! The models are those of Kempe, Kleinberg and Tardos (2003).

use super::graph::{Graph, Node};
use super::kernel::Kernel;
use super::random::{Purpose, Stream};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// Independent Cascade: a newly active node has one try at each out-arc.
    #[default]
    Ic,
    /// Linear Threshold: a node adopts once its active in-arcs outweigh a uniform threshold.
    Lt,
}

/// Weights printed with few digits can sum to a little over 1. Up to here they are scaled back.
const ROUNDED_SUM: f64 = 1.005;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DiffusionError {
    #[error("arc {arc} has probability {value}, which is not between 0 and 1")]
    NotAProbability { arc: usize, value: f64 },
    #[error("the weights into node {node} sum to {sum}, and Linear Threshold allows at most 1")]
    Overweight { node: Node, sum: f64, nodes: usize },
}

#[derive(Debug)]
pub struct Diffusion {
    graph: Arc<Graph>,
    model: Model,
    probabilities: Vec<f64>,
    forward: OnceLock<Kernel>,
    reverse: OnceLock<Kernel>,
}

impl Diffusion {
    /// # Panics
    /// Unless there is one probability per arc.
    pub fn new(
        graph: Arc<Graph>,
        model: Model,
        mut probabilities: Vec<f64>,
    ) -> Result<Self, DiffusionError> {
        assert_eq!(probabilities.len(), graph.arc_count());
        if let Some(arc) = probabilities.iter().position(|p| !(0.0..=1.0).contains(p)) {
            let value = probabilities[arc];
            return Err(DiffusionError::NotAProbability { arc, value });
        }
        if model == Model::Lt {
            let sums = cap_incoming_weights(&graph, &mut probabilities);
            let mut overweight = (0..).zip(sums).filter(|&(_, sum)| sum > ROUNDED_SUM);
            if let Some((node, sum)) = overweight.next() {
                let nodes = 1 + overweight.count();
                return Err(DiffusionError::Overweight { node, sum, nodes });
            }
        }
        Ok(Self { graph, model, probabilities, forward: OnceLock::new(), reverse: OnceLock::new() })
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn model(&self) -> Model {
        self.model
    }

    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// Each out-arc's target and probability.
    pub fn out_arcs(&self, node: Node) -> impl Iterator<Item = (Node, f64)> {
        let probabilities = &self.probabilities[self.graph.row(node)];
        let targets = self.graph.neighbours(node);
        targets.iter().copied().zip(probabilities.iter().copied())
    }

    /// How many neighbours a lone seed is expected to convince in one step.
    pub fn direct_reach(&self, node: Node) -> f64 {
        self.probabilities[self.graph.row(node)].iter().sum()
    }

    /// Follows influence from seeds. Built on first use.
    pub fn forward(&self) -> &Kernel {
        self.forward.get_or_init(|| Kernel::forward(self))
    }

    /// Follows influence back to those who could have caused it. Built on first use.
    pub fn reverse(&self) -> &Kernel {
        self.reverse.get_or_init(|| Kernel::reverse(self))
    }
}

/// One over the in-degree of the arc's target.
pub fn weighted_cascade(graph: &Graph) -> Vec<f64> {
    let degrees = graph.in_degrees();
    let share = |&target: &Node| 1.0 / f64::from(degrees[target as usize]);
    graph.targets().iter().map(share).collect()
}

/// Each arc's share of the weights into its target.
pub fn shares(graph: &Graph, weights: &[f64]) -> Vec<f64> {
    let sums = graph.in_sums(weights);
    let share = |(&target, &weight): (&Node, &f64)| {
        if weight > 0.0 { weight / sums[target as usize] } else { 0.0 }
    };
    graph.targets().iter().zip(weights).map(share).collect()
}

/// 0.1, 0.01 or 0.001 with equal chances (Chen, Wang and Wang, 2010).
pub fn trivalency(graph: &Graph, rng_seed: u64) -> Vec<f64> {
    let stream = Stream::new(rng_seed, Purpose::Probabilities);
    let level = |arc| [0.1, 0.01, 0.001][(stream.word(arc) % 3) as usize];
    (0..graph.arc_count() as u64).map(level).collect()
}

/// Scales the weights into each node down to a sum of at most 1. Returns the sums from before.
pub fn cap_incoming_weights(graph: &Graph, weights: &mut [f64]) -> Vec<f64> {
    let sums = graph.in_sums(weights);
    for (&target, weight) in graph.targets().iter().zip(weights) {
        *weight /= sums[target as usize].max(1.0);
    }
    sums
}
