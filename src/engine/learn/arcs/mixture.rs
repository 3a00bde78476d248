//! EM for TIC (Algorithm 1), in which each item has one hidden topic. With one topic it is the EM
//! of Saito and others for IC. An iteration takes O(topics × (arcs + actions + co-adoption arcs)).

use super::others::Others;
use super::receptivity::Receptivity;
use super::{LEAST, Shrinkage, Trials};
use crate::engine::log::Log;
use crate::engine::matrix::{LogProduct, Matrix, add_scaled, normalized, softmax};
use crate::engine::topics::{tag_chances, tag_counts};

/// An item with less than this share of a topic is left out of that topic's sums.
const NEGLIGIBLE: f64 = 1e-14;
/// While items are sorted, each user starts with this many adoptions in every topic. With fewer,
/// the chance adoptions of a sparse log outweigh who followed whom.
const PSEUDO_ADOPTIONS: f64 = 20.0;

pub struct Mixture {
    /// For each topic, each arc's probability.
    pub topics: Vec<Vec<f64>>,
    pub prior: Vec<f64>,
    /// Items by topics: the chance that the item belongs to the topic.
    pub shares: Matrix,
    tag_chances: Matrix,
    pub shrinkage: Shrinkage,
}

impl Mixture {
    /// `shares` gives the first prior and tag chances.
    pub fn new(log: &Log, topics: Vec<Vec<f64>>, shares: Matrix, shrinkage: Shrinkage) -> Self {
        let mut mixture =
            Self { topics, prior: Vec::new(), shares, tag_chances: Matrix::default(), shrinkage };
        mixture.fit_prior_and_tags(log);
        mixture
    }

    /// One iteration. Returns the objective from before it.
    pub fn step(&mut self, trials: &Trials, log: &Log) -> f64 {
        let mut objective = 0.0;
        for (topic, chances) in self.topics.iter().enumerate() {
            let log_misses: Vec<f64> = chances.iter().map(|p| libm::log(1.0 - p)).collect();
            let log_prior = libm::log(self.prior[topic]);
            let log_tags: Vec<f64> =
                self.tag_chances.rows().map(|row| libm::log(row[topic])).collect();
            objective += self.shrinkage.log_density(topic, chances, &log_misses)
                + self.pseudo_items() * log_prior
                + log_tags.iter().sum::<f64>();
            let graph = &trials.graph;
            let all_fail: Vec<f64> =
                graph.nodes().map(|node| log_misses[graph.row(node)].iter().sum()).collect();
            for (item, shares) in self.shares.rows_mut().enumerate() {
                let mut explained = LogProduct::ONE;
                trials.episodes(item).for_each(|causes| explained.times(any_of(causes, chances)));
                let tags = log.tags(item).iter().map(|&(tag, uses)| uses * log_tags[tag as usize]);
                shares[topic] = log_prior
                    + explained.logarithm()
                    + tags.sum::<f64>()
                    + sum_at(trials.adopters(item), &all_fail)
                    - sum_at(trials.not_failed(item), &log_misses);
            }
        }
        objective += self.shares.rows_mut().map(softmax).sum::<f64>();
        self.maximize(trials, log);
        objective
    }

    /// Moves each item halfway to the topics that the other items make likely for it.
    ///
    /// In plain EM an item's own trials shape its topic's probabilities, so it rarely leaves.
    /// Who adopts, and who follows a neighbour, count here too, as single arcs say little in a sparse log.
    pub fn leave_one_out(&mut self, trials: &Trials, log: &Log) {
        let strength = self.shrinkage.strength;
        let (mut successes, mut tries): (Vec<_>, Vec<_>) =
            (0..self.topics.len()).map(|topic| self.expected(trials, topic)).unzip();
        let mut receptivity = Receptivity::new(trials, &self.shares, &tries);
        for (topic, targets) in self.shrinkage.targets.iter().enumerate() {
            add_scaled(&mut successes[topic], strength, targets);
            tries[topic].iter_mut().for_each(|tries| *tries += strength);
        }
        let others = Others::new(&successes, &tries, &self.topics);
        for ((chances, successes), tries) in self.topics.iter_mut().zip(successes).zip(tries) {
            for ((p, won), tries) in chances.iter_mut().zip(successes).zip(tries) {
                *p = (won / tries).clamp(LEAST, 1.0 - LEAST);
            }
        }
        let tag_counts = tag_counts(log, &self.shares);
        let tag_totals = tag_counts.column_sums();
        let mut adoptions =
            Matrix::filled(trials.graph.node_count(), self.topics.len(), PSEUDO_ADOPTIONS);
        for (item, shares) in self.shares.rows().enumerate() {
            trials
                .adopters(item)
                .iter()
                .for_each(|&user| add_scaled(adoptions.row_mut(user as usize), 1.0, shares));
        }
        let all_adoptions = adoptions.column_sums();
        let (mut failures, mut scores) = (Vec::new(), vec![0.0; self.topics.len()]);
        for (item, shares) in self.shares.rows_mut().enumerate() {
            trials.failures(item, &mut failures);
            receptivity.score(trials, item, &failures, shares, &mut scores);
            let all_uses: f64 = log.tags(item).iter().map(|&(_, uses)| uses).sum();
            let mut likelihoods = others.likelihoods(trials, item, &failures, shares);
            let adopters = trials.adopters(item);
            for (topic, (likelihood, &own)) in likelihoods.iter_mut().zip(&*shares).enumerate() {
                let each = 1.0 / (all_adoptions[topic] - own * adopters.len() as f64);
                for &user in adopters {
                    likelihood.times((adoptions.row(user as usize)[topic] - own) * each);
                }
                let tags = log.tags(item).iter().map(|&(tag, uses)| {
                    let others = tag_counts.row(tag as usize)[topic] - own * uses;
                    uses * libm::log(others / (tag_totals[topic] - own * all_uses))
                });
                scores[topic] += likelihood.logarithm() + tags.sum::<f64>();
            }
            softmax(&mut scores);
            shares.iter_mut().zip(&scores).for_each(|(own, score)| *own = (*own + score) / 2.0);
        }
        self.fit_prior_and_tags(log);
    }

    /// The start of EM, once items are sorted. The targets are fixed from here on, so that the
    /// objective cannot fall.
    pub fn settled(&self, trials: &Trials, log: &Log, strength: f64) -> Self {
        let tries = |topic| trials.weighted(&self.shares.column(topic));
        let tries: Vec<_> = (0..self.topics.len()).map(tries).collect();
        let blind = &self.shrinkage.targets[0];
        let targets = Receptivity::new(trials, &self.shares, &tries).scale(trials, blind);
        let shrinkage = Shrinkage { strength, targets };
        let mut mixture = Self::new(log, shrinkage.targets.clone(), self.shares.clone(), shrinkage);
        mixture.maximize(trials, log);
        mixture
    }

    fn maximize(&mut self, trials: &Trials, log: &Log) {
        for topic in 0..self.topics.len() {
            let (successes, tries) = self.expected(trials, topic);
            for (arc, p) in self.topics[topic].iter_mut().enumerate() {
                self.shrinkage.update(p, topic, arc, successes[arc], tries[arc]);
            }
        }
        self.fit_prior_and_tags(log);
    }

    /// Each arc's expected successes and trials in one topic.
    fn expected(&self, trials: &Trials, topic: usize) -> (Vec<f64>, Vec<f64>) {
        let (chances, mut shares) = (&self.topics[topic], self.shares.column(topic));
        shares.iter_mut().filter(|share| **share < NEGLIGIBLE).for_each(|share| *share = 0.0);
        let mut credits = vec![0.0; chances.len()];
        for (item, &share) in shares.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
            for causes in trials.episodes(item) {
                let credit = share / any_of(causes, chances);
                causes.iter().for_each(|&arc| credits[arc as usize] += credit);
            }
        }
        credits.iter_mut().zip(chances).for_each(|(credit, p)| *credit *= p);
        (credits, trials.weighted(&shares))
    }

    /// With shrinkage, each topic also starts with one item, so that none dies out.
    fn pseudo_items(&self) -> f64 {
        f64::from(self.shrinkage.strength > 0.0)
    }

    fn fit_prior_and_tags(&mut self, log: &Log) {
        let sizes = self.shares.column_sums().into_iter();
        self.prior =
            normalized(sizes.map(|size| (size + self.pseudo_items()).max(1e-200)).collect());
        self.tag_chances = tag_chances(log, &self.shares);
    }
}

/// The chance that at least one of the arcs succeeds.
#[inline(always)]
pub fn any_of(arcs: &[u32], chances: &[f64]) -> f64 {
    1.0 - arcs.iter().fold(1.0, |miss, &arc| miss * (1.0 - chances[arc as usize]))
}

/// In four chains, as one chain of additions would wait on itself.
fn sum_at(places: &[u32], values: &[f64]) -> f64 {
    let (fours, rest) = places.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        (0..4).for_each(|lane| sums[lane] += values[four[lane] as usize]);
    }
    rest.iter().map(|&place| values[place as usize]).chain(sums).sum()
}
