//! The likelihood of an item's trials by the counts of all other items, four topics at a time.

use super::{LEAST, Trials};
use crate::engine::matrix::LogProduct;
use std::array::from_fn;
use wide::f32x4;

/// Failures multiplied in single precision before they join the likelihood.
const RUN: usize = 16;

/// An arc's topics lie together, as an item reads them all and the arcs do not fit in a cache.
pub struct Others {
    /// Vectors to an arc.
    width: usize,
    /// Successes and trials, priors included.
    totals: Vec<[f32x4; 2]>,
    /// The probabilities that shared out the successes.
    chances: Vec<f32x4>,
}

/// Topics `4 × group` and on. The last topic fills any lanes left over.
fn four(group: usize, topics: usize, value: impl Fn(usize) -> f64) -> f32x4 {
    f32x4::from_array(from_fn(|lane| value((4 * group + lane).min(topics - 1)) as f32))
}

impl Others {
    /// Each has every arc's value for each topic.
    pub fn new(successes: &[Vec<f64>], tries: &[Vec<f64>], chances: &[Vec<f64>]) -> Self {
        let (topics, arcs) = (chances.len(), chances[0].len());
        let width = topics.div_ceil(4);
        let mut others = Self {
            width,
            totals: Vec::with_capacity(arcs * width),
            chances: Vec::with_capacity(arcs * width),
        };
        for arc in 0..arcs {
            for group in 0..width {
                let of = |table: &[Vec<f64>]| four(group, topics, |topic| table[topic][arc]);
                others.totals.push([of(successes), of(tries)]);
                others.chances.push(of(chances));
            }
        }
        others
    }

    /// For each topic, of an item that has the shares `own`.
    pub fn likelihoods(
        &self,
        trials: &Trials,
        item: usize,
        failures: &[u32],
        own: &[f64],
    ) -> Vec<LogProduct> {
        let mut likelihoods = Vec::from_iter(own.iter().map(|_| LogProduct::ONE));
        let own = Vec::from_iter((0..self.width).map(|group| four(group, own.len(), |z| own[z])));
        let mut times = |group: usize, factors: f32x4, least: f32| {
            let factors = factors.fast_max(f32x4::splat(least)).to_array();
            for (likelihood, factor) in likelihoods[4 * group..].iter_mut().zip(factors) {
                likelihood.times(factor.into());
            }
        };
        for arcs in failures.chunks(RUN) {
            for (group, &own) in own.iter().enumerate() {
                let miss = arcs.iter().fold(f32x4::ONE, |miss, &arc| {
                    let [won, tries] = self.totals[arc as usize * self.width + group];
                    miss * (f32x4::ONE - won / (tries - own))
                });
                times(group, miss, 1e-37);
            }
        }
        for causes in trials.episodes(item) {
            for (group, &own) in own.iter().enumerate() {
                let cells = causes.iter().map(|&arc| arc as usize * self.width + group);
                let credit = own / any_of(cells.clone().map(|cell| self.chances[cell]));
                let without = |cell: usize| {
                    let [won, tries] = self.totals[cell];
                    (won - credit * self.chances[cell]) / (tries - own)
                };
                times(group, any_of(cells.map(without)), LEAST as f32);
            }
        }
        likelihoods
    }
}

/// Built up from 0, as 1 less a product would lose small chances to rounding.
#[inline(always)]
fn any_of(chances: impl Iterator<Item = f32x4>) -> f32x4 {
    chances.fold(f32x4::ZERO, |any, chance| any + chance * (f32x4::ONE - any))
}
