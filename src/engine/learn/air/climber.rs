//! Adds the priors to the shards' sums, and moves the parameters.
//!
//! The parameters are one vector: authority, relevance, and the logarithms of interest.

use super::lbfgs::Lbfgs;
use super::{Point, Sums, lanes};
use crate::engine::air::{Air, Influence, logit};
use crate::engine::clock::Clock;
use crate::engine::learn::{Ending, Iteration, Patience, Phase, Recipe};
use crate::engine::log::Log;
use crate::engine::matrix::{Matrix, softmax};
use crate::engine::random::{Stream, exponential, normal};
use serde::{Deserialize, Serialize};

/// One over the variance of each prior. Authority is centred on 0, and relevance on popularity.
const AUTHORITY_PRECISION: f64 = 3.0;
const RELEVANCE_PRECISION: f64 = 1.0;
/// Each user starts with this many items of every topic.
const PSEUDO_ITEMS: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub topics: usize,
    pub recipe: Recipe,
    pub influence: Influence,
    /// In place of the recipe's own limit on passes.
    pub limit: Option<u32>,
    pub stream: Stream,
}

/// The recipe's own limit. More passes change the default's held-out AUC less than another start does.
pub fn usual_passes(recipe: Recipe) -> u32 {
    if recipe == Recipe::Published { 1_400 } else { 60 }
}

pub struct Climber {
    plan: Plan,
    steps: u32,
    activity: Vec<u32>,
    /// The prior mean of each item's relevance.
    centres: Vec<f64>,
    /// GEM uses it only to hold the point.
    search: Lbfgs,
    objectives: Vec<f64>,
}

impl Climber {
    pub fn new(users: usize, log: &Log, plan: Plan) -> Self {
        let (steps, rng) = (Clock::of(log).steps, &mut plan.stream.rng());
        let chances = users as f64 * f64::from(steps) + 1.0;
        let centres: Vec<f64> =
            log.cascades().map(|cascade| logit((cascade.len() as f64 + 0.5) / chances)).collect();
        let mut start = vec![0.0; users * plan.topics];
        for centre in &centres {
            start.extend((0..plan.topics).map(|_| centre + 0.3 * normal(rng)));
        }
        // Sums of five exponentials make each user's interest Dirichlet(5).
        let log_share = |_| libm::log((0..5).map(|_| exponential(rng)).sum());
        start.extend((0..users * plan.topics).map(log_share));
        let (activity, search) = (log.activity(users), Lbfgs::new(start));
        Self { plan, steps, activity, centres, search, objectives: Vec::new() }
    }

    /// Where the next pass is to be made.
    pub fn point(&self) -> Point {
        self.point_at(&self.search.trial())
    }

    pub fn point_at(&self, parameters: &[f64]) -> Point {
        let (authority, relevance, interest) = self.split(parameters);
        Point::new(authority, relevance, &interest, self.plan.recipe == Recipe::Published)
    }

    pub fn parameters(&self) -> &[f64] {
        &self.search.best
    }

    /// Takes in every shard's sums at [`Self::point`], in order.
    pub fn tell(&mut self, shards: &[Sums]) -> Iteration {
        let parameters = self.search.trial();
        let (objective, gradient, bends) = self.objective(&parameters, shards);
        let iteration = match self.plan.recipe {
            Recipe::Default => {
                self.search.tell(objective, gradient, &bends);
                Iteration { phase: Phase::Lbfgs, objective: self.search.value }
            }
            Recipe::Published => {
                self.search.best = self.after_gem_step(parameters, shards);
                Iteration { phase: Phase::Gem, objective }
            }
        };
        self.objectives.push(iteration.objective);
        iteration
    }

    pub fn ending(&self) -> Option<Ending> {
        let tolerance = if self.plan.recipe == Recipe::Published { 1e-7 } else { 1e-5 };
        let limit = self.plan.limit.unwrap_or(usual_passes(self.plan.recipe)) as usize;
        Patience { limit, tolerance, span: 10 }.ending(&self.objectives)
    }

    pub fn air(&self) -> Air {
        let (authority, relevance, interest) = self.split(&self.search.best);
        let [authority, relevance] =
            [authority, relevance].map(|values| Matrix::new(self.plan.topics, values.to_vec()));
        Air { authority, relevance, interest, influence: self.plan.influence, steps: self.steps }
    }

    /// The objective, its gradient, and an estimate of its curvature along each coordinate.
    pub fn objective(&self, parameters: &[f64], shards: &[Sums]) -> (f64, Vec<f64>, Vec<f64>) {
        let mut objective: f64 = shards.iter().map(|sums| sums.log_likelihood).sum();
        let mut gradient = self.total(shards, |sums| &sums.slopes);
        let mut bends = self.total(shards, |sums| &sums.bends);
        for (at, (slope, bend)) in gradient.iter_mut().zip(&mut bends).enumerate() {
            let (offset, precision) = self.prior(parameters, at);
            objective -= precision * offset * offset / 2.0;
            *slope -= precision * offset;
            *bend += precision;
        }
        let (_, _, interest) = self.split(parameters);
        for (user, interest) in interest.rows().enumerate() {
            let counts = self.counts(shards, user);
            let items: f64 = counts.clone().sum();
            for (count, &share) in counts.zip(interest) {
                let slope = count - share * items;
                objective += PSEUDO_ITEMS * libm::log(share);
                gradient.push(slope);
                // A small share bends little here and much nearby. Its slope stands in for that, or
                // its long move would shorten everyone's step.
                let expected = f64::from(self.activity[user]) * share + PSEUDO_ITEMS;
                bends.push(expected + 2.0 * slope.abs());
            }
        }
        (objective, gradient, bends)
    }

    fn after_gem_step(&self, mut parameters: Vec<f64>, shards: &[Sums]) -> Vec<f64> {
        let weight = shards.iter().fold(1.0, |most, sums| sums.most_weight.max(most)).into();
        let slopes = self.total(shards, |sums| &sums.slopes);
        for (at, expected) in self.total(shards, |sums| &sums.bends).into_iter().enumerate() {
            let prior = self.prior(&parameters, at);
            parameters[at] += safe_step(slopes[at] + expected, expected, weight, prior);
        }
        parameters.truncate(slopes.len());
        let counts = (0..self.activity.len()).flat_map(|user| self.counts(shards, user));
        parameters.extend(counts.map(libm::log));
        parameters
    }

    /// How far a value of authority or relevance is from its prior's centre, and that prior's precision.
    fn prior(&self, parameters: &[f64], at: usize) -> (f64, f64) {
        match (at / self.plan.topics).checked_sub(self.activity.len()) {
            None => (parameters[at], AUTHORITY_PRECISION),
            Some(item) => (parameters[at] - self.centres[item], RELEVANCE_PRECISION),
        }
    }

    /// A user's expected items in each topic.
    fn counts<'a>(
        &self,
        shards: &'a [Sums],
        user: usize,
    ) -> impl Iterator<Item = f64> + Clone + use<'a> {
        let start = user / shards.len() * lanes(self.plan.topics);
        let shares = &shards[user % shards.len()].shares[start..][..self.plan.topics];
        shares.iter().map(|&share| f64::from(share) + PSEUDO_ITEMS)
    }

    /// The sum over the shards, without the padding.
    fn total(&self, shards: &[Sums], part: fn(&Sums) -> &Vec<f32>) -> Vec<f64> {
        let topics = self.plan.topics;
        let mut totals = vec![0.0; (self.activity.len() + self.centres.len()) * topics];
        for rows in shards.iter().map(|sums| part(sums).chunks_exact(lanes(topics))) {
            for (totals, row) in totals.chunks_exact_mut(topics).zip(rows) {
                totals.iter_mut().zip(row).for_each(|(total, &value)| *total += f64::from(value));
            }
        }
        totals
    }

    fn split<'a>(&self, parameters: &'a [f64]) -> (&'a [f64], &'a [f64], Matrix) {
        let topics = self.plan.topics;
        let (authority, rest) = parameters.split_at(self.activity.len() * topics);
        let (relevance, logs) = rest.split_at(self.centres.len() * topics);
        let mut interest = Matrix::new(topics, logs.to_vec());
        interest.rows_mut().for_each(|row| _ = softmax(row));
        (authority, relevance, interest)
    }
}

/// The step of Algorithm 2 for one parameter. With no prior it is `ln(seen / expected) / weight`.
///
/// The paper has a `weight` of 1, which can overshoot unless a step's scaling factors sum to at
/// most 1. The prior keeps the step finite where nothing was seen.
pub fn safe_step(seen: f64, expected: f64, weight: f64, (offset, precision): (f64, f64)) -> f64 {
    // The slope of the lower bound is concave, so Newton's method closes in from above.
    let mut step = 0.0;
    for _ in 0..50 {
        let grown = expected * libm::exp(weight * step);
        let change = (seen - grown - precision * (offset + step)) / (weight * grown + precision);
        step += change.min(1.0 / weight);
        if change.abs() < 1e-6 {
            break;
        }
    }
    step
}
