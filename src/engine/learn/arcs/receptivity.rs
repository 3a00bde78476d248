//! How much more readily than usual each user follows a neighbour, in each topic.
//!
//! In a sparse log an arc has only a trial or two in a topic, which say little. All the arcs into
//! one user together say enough.

use super::{LEAST, Trials};
use crate::engine::graph::Node;
use crate::engine::matrix::{LogProduct, Matrix, add_scaled, dot};

/// The range of the adoptions that each user starts with in each topic.
const PRIOR: [f64; 2] = [0.1, 1e4];

pub struct Receptivity {
    /// Each user's adoptions per trial, over all topics.
    rates: Vec<f64>,
    /// Users by topics: the adoptions that a neighbour can explain, and those that the rates predict.
    adopted: Matrix,
    expected: Matrix,
    /// Each user's trials in the item that is being scored, and the users who have any.
    tried: Vec<u32>,
    exposed: Vec<Node>,
}

impl Receptivity {
    /// `tries` has each arc's trials for each topic.
    pub fn new(trials: &Trials, shares: &Matrix, tries: &[Vec<f64>]) -> Self {
        let (users, topics) = (trials.graph.node_count(), shares.width());
        let mut adopted = Matrix::filled(users, topics, 0.0);
        let mut expected = adopted.clone();
        for (item, shares) in shares.rows().enumerate() {
            for causes in trials.episodes(item) {
                add_scaled(adopted.row_mut(trials.adopter(causes) as usize), 1.0, shares);
            }
        }
        for (topic, tries) in tries.iter().enumerate() {
            for (&user, tries) in trials.graph.targets().iter().zip(tries) {
                expected.row_mut(user as usize)[topic] += tries;
            }
        }
        let trials_per_adoption = sum(expected.values()) / sum(adopted.values());
        let mut rates = Vec::new();
        for (adopted, expected) in adopted.rows_mut().zip(expected.rows_mut()) {
            let rate = (sum(adopted) + 1.0) / (sum(expected) + trials_per_adoption);
            expected.iter_mut().for_each(|count| *count *= rate);
            rates.push(rate);
        }
        let prior = prior(&adopted, &expected);
        adopted.rows_mut().chain(expected.rows_mut()).flatten().for_each(|count| *count += prior);
        Self { rates, adopted, expected, tried: vec![0; users], exposed: Vec::new() }
    }

    /// For each topic, the `blind` probability of each arc, scaled by its target's receptivity.
    pub fn scale(&self, trials: &Trials, blind: &[f64]) -> Vec<Vec<f64>> {
        let in_topic = |topic| {
            let scaled = |(&user, &p): (&Node, &f64)| {
                let ratio: f64 = self.adopted.row(user as usize)[topic]
                    / self.expected.row(user as usize)[topic];
                // Scaling the odds keeps it below 1.
                (p * ratio / (1.0 - p + p * ratio)).clamp(LEAST, 1.0 - LEAST)
            };
            trials.graph.targets().iter().zip(blind).map(scaled).collect()
        };
        (0..self.adopted.width()).map(in_topic).collect()
    }

    /// For each topic, the Poisson log-likelihood of who followed in one item, by all other items.
    pub fn score(
        &mut self,
        trials: &Trials,
        item: usize,
        failures: &[u32],
        own: &[f64],
        scores: &mut [f64],
    ) {
        for &arc in failures.iter().chain(trials.episodes(item).flatten()) {
            let user = trials.graph.targets()[arc as usize];
            if self.tried[user as usize] == 0 {
                self.exposed.push(user);
            }
            self.tried[user as usize] += 1;
        }
        scores.fill(0.0);
        let mut followed = Vec::from_iter(own.iter().map(|_| LogProduct::ONE));
        for user in trials.episodes(item).map(|causes| trials.adopter(causes)) {
            let (due, rate) = (self.take_due(user), self.rates[user as usize]);
            let topics = scores.iter_mut().zip(&mut followed);
            for ((score, followed), ratio) in topics.zip(self.without(user, own, 1.0, due)) {
                *score -= ratio * due;
                followed.times((ratio * rate).min(1.0));
            }
        }
        while let Some(user) = self.exposed.pop() {
            let due = self.take_due(user);
            let topics = scores.iter_mut().zip(self.without(user, own, 0.0, due));
            topics.for_each(|(score, ratio)| *score -= ratio * due);
        }
        scores.iter_mut().zip(followed).for_each(|(score, product)| *score += product.logarithm());
    }

    /// The adoptions that a user's trials in the present item predict. A second call gives 0.
    fn take_due(&mut self, user: Node) -> f64 {
        f64::from(std::mem::take(&mut self.tried[user as usize])) * self.rates[user as usize]
    }

    /// A user's receptivity in each topic, less an item that has the shares `own`.
    fn without(
        &self,
        user: Node,
        own: &[f64],
        adoptions: f64,
        due: f64,
    ) -> impl Iterator<Item = f64> {
        let totals = self.adopted.row(user as usize).iter().zip(self.expected.row(user as usize));
        totals.zip(own).map(move |((adopted, expected), own)| {
            (adopted - own * adoptions) / (expected - own * due)
        })
    }
}

fn sum(values: &[f64]) -> f64 {
    values.iter().sum()
}

/// The strength of a gamma prior on receptivity, by moments: 1 over the variance that chance does
/// not explain. Where users follow alike in all topics it is large, and receptivity stays near 1.
fn prior(adopted: &Matrix, expected: &Matrix) -> f64 {
    let (mut excess, mut scale) = (0.0, 0.0);
    for (adopted, expected) in adopted.rows().zip(expected.rows()) {
        let (all, all_expected) = (sum(adopted), sum(expected).max(LEAST));
        let overlap = dot(expected, expected) / (all_expected * all_expected);
        for (count, due) in adopted.iter().zip(expected) {
            // The terms in `share` allow for the user's rate having come from these same counts.
            let share = due / all_expected;
            let by_chance = count * (1.0 - 2.0 * share) + share * share * all;
            excess += (count - share * all) * (count - share * all) - by_chance;
            scale += due * due * (1.0 - 2.0 * share + overlap);
        }
    }
    if excess > 0.0 { (scale / excess).clamp(PRIOR[0], PRIOR[1]) } else { PRIOR[1] }
}
