//! Learns AIR, by the paper's generalised EM or by scaled L-BFGS on the same objective.
//!
//! A pass over the log is cut into [`Shard`]s of users, which any workers can hold. The [`Climber`]
//! adds up their sums and says where to look next. No array of users by items by topics exists.

mod climber;
mod lbfgs;
mod pass;
mod shard;

pub use climber::{Climber, Plan, safe_step, usual_passes};
pub use shard::Shard;

use crate::engine::matrix::Matrix;
use crate::engine::raw;
use serde::{Deserialize, Serialize};

/// The parameters as a pass reads them: authority, relevance and interest in turn, in single
/// precision, with rows padded to `lanes`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    lanes: usize,
    /// Whether [`Sums::bends`] is for the published step.
    for_gem: bool,
    #[serde(with = "raw")]
    values: Vec<f32>,
}

/// What one shard finds at a point. Rows are padded as in a [`Point`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sums {
    pub log_likelihood: f64,
    /// The gradient, for authority and then relevance.
    #[serde(with = "raw")]
    pub slopes: Vec<f32>,
    /// In the same order: a bound on the curvature, or the denominators of the published step.
    #[serde(with = "raw")]
    pub bends: Vec<f32>,
    /// For the shard's own users, the expected number of items in each topic.
    #[serde(with = "raw")]
    pub shares: Vec<f32>,
    /// The most that the scaling factors of one step add up to.
    pub most_weight: f32,
}

/// The pass is compiled for these widths only.
fn lanes(topics: usize) -> usize {
    [4, 8, 12, 16, 32, 64].into_iter().find(|&lanes| lanes >= topics).expect("topics are limited")
}

impl Point {
    pub fn new(authority: &[f64], relevance: &[f64], interest: &Matrix, for_gem: bool) -> Self {
        let (topics, mut values) = (interest.width(), Vec::new());
        let lanes = lanes(topics);
        // Padding repeats the first topic and gets no interest, so it changes no maximum or sum.
        for (table, kept) in [(authority, 1.0), (relevance, 1.0), (interest.values(), 0.0)] {
            for row in table.chunks_exact(topics) {
                values.extend(row.iter().map(|&value| value as f32));
                values.extend(std::iter::repeat_n(kept * row[0] as f32, lanes - topics));
            }
        }
        Self { lanes, for_gem, values }
    }
}
