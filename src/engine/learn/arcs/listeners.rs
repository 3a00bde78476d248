//! EM for the weights of LT and TLT. The paper has no learner for them.
//!
//! Under LT each user listens to at most one in-arc. An adopter listened to one of their possible
//! causes, and a user who resisted listened to none of the arcs that failed. Items count towards
//! each topic by their fixed shares. An iteration takes O(topics × trials).

use super::{Shrinkage, Trials};
use crate::engine::diffusion::cap_incoming_weights;
use crate::engine::graph::Graph;
use crate::engine::matrix::Matrix;

/// EM cannot raise a chance from 0, so each user starts with this chance of listening to nobody.
const SLACK: f64 = 0.01;
const TINY: f64 = 1e-300;

pub struct Listeners {
    /// For each topic, each arc's weight.
    pub topics: Vec<Vec<f64>>,
    pub shares: Matrix,
    shrinkage: Shrinkage,
}

impl Listeners {
    pub fn new(graph: &Graph, chances: &Matrix, shares: Matrix, mut shrinkage: Shrinkage) -> Self {
        let mut topics: Vec<_> = (0..chances.width()).map(|topic| chances.column(topic)).collect();
        for weights in topics.iter_mut().chain(&mut shrinkage.targets) {
            cap_incoming_weights(graph, weights);
            weights.iter_mut().for_each(|weight| *weight *= 1.0 - SLACK);
        }
        Self { topics, shares, shrinkage }
    }

    /// One iteration. Returns the objective from before it.
    pub fn step(&mut self, trials: &Trials) -> f64 {
        (0..self.topics.len()).map(|topic| self.step_topic(trials, topic)).sum()
    }

    fn step_topic(&mut self, trials: &Trials, topic: usize) -> f64 {
        let (graph, weights) = (&*trials.graph, &mut self.topics[topic]);
        let (strength, targets) = (self.shrinkage.strength, &self.shrinkage.targets[topic]);
        let listener = |arc: u32| graph.targets()[arc as usize] as usize;
        let weighted_log = |(share, chance): (f64, f64)| share * libm::log(chance.max(TINY));
        let nobody = |weights: &[f64]| graph.in_sums(weights).into_iter().map(|sum| 1.0 - sum);
        let on_arcs = targets.iter().copied().zip(weights.iter().copied());
        let on_nobody = nobody(targets).zip(nobody(weights));
        let mut objective = strength * on_arcs.chain(on_nobody).map(weighted_log).sum::<f64>();

        let per_user = || vec![0.0; graph.node_count()];
        // `resisted` credits all of a user's in-arcs, and `credits` takes the failed ones back.
        let (mut cases, mut resisted, mut pressure) = (per_user(), per_user(), per_user());
        let (mut credits, mut failures) = (vec![0.0; weights.len()], Vec::new());
        let mut adopted = vec![usize::MAX; graph.node_count()];
        for (item, share) in self.shares.column(topic).into_iter().enumerate() {
            if share < 1e-9 {
                continue;
            }
            for causes in trials.episodes(item) {
                let sum = causes.iter().map(|&arc| weights[arc as usize]).sum::<f64>().max(TINY);
                causes.iter().for_each(|&arc| credits[arc as usize] += share / sum);
                objective += weighted_log((share, sum));
                cases[listener(causes[0])] += share;
                adopted[listener(causes[0])] = item;
            }
            trials.failures(item, &mut failures);
            failures.retain(|&arc| adopted[listener(arc)] != item);
            failures.iter().for_each(|&arc| pressure[listener(arc)] += weights[arc as usize]);
            let rest = |pressure: f64| (1.0 - pressure).max(1e-9);
            for &arc in &failures {
                credits[arc as usize] -= share / rest(pressure[listener(arc)]);
            }
            for user in failures.iter().map(|&arc| listener(arc)) {
                if std::mem::replace(&mut adopted[user], item) != item {
                    let rest = rest(std::mem::take(&mut pressure[user]));
                    objective += weighted_log((share, rest));
                    resisted[user] += share / rest;
                    cases[user] += share;
                }
            }
        }
        for (arc, weight) in weights.iter_mut().enumerate() {
            let user = listener(arc as u32);
            if cases[user] + strength > 1e-9 {
                let listened = *weight * (credits[arc] + resisted[user]).max(0.0);
                *weight =
                    ((listened + strength * targets[arc]) / (cases[user] + strength)).min(1.0);
            }
        }
        objective
    }
}
