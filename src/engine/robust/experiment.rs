//! Sampling arcs against a simulated truth, to narrow their intervals.

use super::Intervals;
use super::confidence::IntervalRule;
use crate::engine::graph::Graph;
use crate::engine::random::Stream;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use rand_distr::Binomial;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sampler {
    /// Cascades from the robust seeds and from the upper ones, whose arcs make the gap's other side.
    IcsBoth,
    /// Cascades from the robust seeds: every out-arc of everyone reached.
    Ics,
    /// Every arc alike.
    Us,
    /// Only the robust seeds' out-arcs.
    Oes,
}

impl Sampler {
    pub const ALL: [Self; 4] = [Self::IcsBoth, Self::Ics, Self::Us, Self::Oes];
}

/// Every sampler tries all of a node's out-arcs together, so trials are counted by node.
pub struct Experiment {
    graph: Arc<Graph>,
    truth: Vec<f64>,
    rule: IntervalRule,
    miss: f64,
    rng: Xoshiro256PlusPlus,
    successes: Vec<f64>,
    pub trials: Vec<f64>,
    pub intervals: Intervals,
}

impl Experiment {
    /// All intervals hold at once, except with chance `failure`.
    pub fn new(
        graph: Arc<Graph>,
        truth: Vec<f64>,
        rule: IntervalRule,
        failure: f64,
        stream: Stream,
    ) -> Self {
        Self {
            miss: failure / truth.len() as f64,
            successes: vec![0.0; truth.len()],
            trials: vec![0.0; graph.node_count()],
            intervals: truth.iter().map(|_| [0.0, 1.0]).collect(),
            rng: stream.rng(),
            graph,
            truth,
            rule,
        }
    }

    pub fn samples_per_arc(&self) -> f64 {
        self.over_arcs(self.trials.iter().copied()) / self.truth.len() as f64
    }

    /// Adds about `per_arc` samples to the mean arc, shared among the nodes by `weights`.
    /// Returns the trials that a weight of 1 got.
    pub fn observe(&mut self, weights: &[f32], per_arc: f64) -> f64 {
        let weights = weights.iter().map(|&weight| f64::from(weight));
        let total = self.over_arcs(weights.clone());
        let scale = if total > 0.0 { per_arc * self.truth.len() as f64 / total } else { 0.0 };
        for (node, weight) in self.graph.nodes().zip(weights) {
            let added = (scale * weight + self.rng.random::<f64>()).floor();
            self.trials[node as usize] += added;
            for arc in self.graph.row(node).filter(|_| added > 0.0) {
                let outcomes =
                    Binomial::new(added as u64, self.truth[arc]).expect("it is a probability");
                self.successes[arc] += self.rng.sample(outcomes) as f64;
                [self.intervals.lower[arc], self.intervals.upper[arc]] =
                    self.rule.interval(self.successes[arc], self.trials[node as usize], self.miss);
            }
        }
        scale
    }

    fn over_arcs(&self, by_node: impl Iterator<Item = f64>) -> f64 {
        self.graph
            .nodes()
            .zip(by_node)
            .map(|(node, value)| value * self.graph.out_degree(node) as f64)
            .sum()
    }
}
