//! Authoritativeness, Interest and Relevance (Barbieri, Bonchi and Manco, 2012, Eq. 7).
//!
//! In topic `z`, user `u` feels `x = relevance(item, z) + Σ weight(v) × authority(v, z)` over the
//! in-neighbours `v` who adopted at earlier steps, and adopts with chance `sigmoid(x)` a step.
//! Authority can be negative, so spread is neither monotone nor submodular: a [`Process`] is not a
//! `Diffusion`, and lazy greedy and reverse sampling cannot be given one.

pub mod lanes;
mod process;
pub mod runs;
mod table;
mod world;

pub use process::{Process, Rule, Rules};

use super::graph::Node;
use super::matrix::{Matrix, normalize};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// `exp(-age)` at ages 1 to 4. Decaying influence is cut off after that.
const FADING: [f32; 4] = [0.367_879_45, 0.135_335_28, 0.049_787_067, 0.018_315_64];
/// A new item keeps this much of every topic, so that its relevance is finite.
const LEAST_SHARE: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Air {
    /// Users by topics. Below 0 is distrust.
    pub authority: Matrix,
    /// Users by topics. Each row sums to 1.
    pub interest: Matrix,
    /// Items by topics.
    pub relevance: Matrix,
    pub influence: Influence,
    /// The steps in an item's life.
    pub steps: u32,
}

/// The paper's scaling factors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Influence {
    pub scaling: Scaling,
    /// Whether a neighbour's weight falls as `exp(-age)`.
    pub decay: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scaling {
    #[default]
    Mean,
    Sum,
}

/// An in-neighbour's adoption.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exposure {
    pub step: u32,
    pub source: Node,
}

/// Steps over which a user's exposure stays the same.
#[derive(Clone, Debug)]
pub struct Segment {
    pub first: u32,
    pub width: u32,
    /// How many in-neighbours have adopted before it.
    pub heard: usize,
    /// The exposures to add to the last segment's sum, or with decay to an empty sum.
    pub news: Range<usize>,
}

impl Influence {
    #[inline(always)]
    pub fn scale(self, heard: usize) -> f32 {
        match self.scaling {
            Scaling::Mean => 1.0 / heard.max(1) as f32,
            Scaling::Sum => 1.0,
        }
    }

    /// The weight of an adoption `age` steps ago.
    #[inline(always)]
    pub fn fade(self, age: u32) -> f32 {
        match self.decay {
            true => FADING.get(age.saturating_sub(1) as usize).copied().unwrap_or(0.0),
            false => 1.0,
        }
    }

    /// Cuts steps 1 to `last` where `exposures`, which are in order, change what a user feels.
    #[inline(always)]
    pub fn segments<T>(
        self,
        exposures: &[T],
        step: impl Fn(&T) -> u32,
        last: u32,
    ) -> impl Iterator<Item = Segment> {
        let (mut first, mut heard, mut oldest) = (1, 0, 0);
        std::iter::from_fn(move || {
            if first > last {
                return None;
            }
            let mut news = heard..heard;
            while exposures.get(heard).is_some_and(|exposure| step(exposure) < first) {
                heard += 1;
            }
            news.end = heard;
            let mut end = exposures.get(heard).map_or(last, |next| step(next).min(last));
            if self.decay {
                while oldest < heard && self.fade(first - step(&exposures[oldest])) == 0.0 {
                    oldest += 1;
                }
                news.start = oldest;
                end = if news.is_empty() { end } else { first };
            }
            let segment = Segment { first, width: end - first + 1, heard, news };
            first = end + 1;
            Some(segment)
        })
    }
}

pub fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

pub fn logit(chance: f64) -> f64 {
    libm::log(chance / (1.0 - chance))
}

impl Air {
    /// Items by topics: how each item's unaided adoptions divide.
    pub fn mixes(&self) -> Matrix {
        let audience = self.interest.column_sums();
        let weight = |item, topic| sigmoid(self.relevance.row(item)[topic]) * audience[topic];
        let mut mixes = Matrix::from_fn(self.relevance.height(), audience.len(), weight);
        mixes.rows_mut().for_each(normalize);
        mixes
    }

    /// A function from relevance to the share of users who adopt within `steps` with no influence.
    pub fn unaided_reach(&self, steps: u32) -> impl Fn(&[f64]) -> f64 + use<> {
        let (audience, users) = (self.interest.column_sums(), self.interest.height() as f64);
        move |relevance| {
            let reach = |(&relevance, audience): (&f64, &f64)| {
                audience * -libm::expm1(f64::from(steps) * libm::log1p(-sigmoid(relevance)))
            };
            relevance.iter().zip(&audience).map(reach).sum::<f64>() / users
        }
    }

    /// Relevance for a new item, with chances in proportion to `mix`, that reaches `share` of the
    /// users unaided, or as many as it can.
    ///
    /// The paper takes the mix itself for the relevance, which makes every step a coin toss.
    pub fn relevance_for(&self, mix: &[f64], share: f64, steps: u32) -> Vec<f64> {
        let most = mix.iter().fold(LEAST_SHARE, |most, &part| most.max(part));
        let relevance = |log_chance: f64| -> Vec<f64> {
            let chance = libm::exp(log_chance);
            mix.iter().map(|part| logit(chance * part.max(LEAST_SHARE) / most)).collect()
        };
        let (reach, mut low, mut high) = (self.unaided_reach(steps), -40.0, -1e-6);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            *(if reach(&relevance(middle)) < share { &mut low } else { &mut high }) = middle;
        }
        relevance(low)
    }
}
