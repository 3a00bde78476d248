//! What to learn from a log, and how.

use super::{DEFAULT_RNG_SEED, FileSource, refuse_unless};
use crate::engine::air::Influence;
use crate::engine::learn::Recipe;
use crate::engine::learn::arcs::{DEFAULT_SHRINKAGE, Window};
use crate::engine::topics::ModelKind;
use crate::limits;
use crate::study::problem::Outcome;
use serde::{Deserialize, Serialize};

const MAX_SHRINKAGE: f64 = 1e6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum LogSource {
    #[default]
    None,
    /// As the scenario's `planting` simulates it.
    Planted,
    File(FileSource),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learning {
    pub model: ModelKind,
    /// Left open, an inner validation split chooses.
    pub topics: Option<u32>,
    pub recipe: Recipe,
    pub window: Window,
    /// The trials that each arc starts with, at the rate of the arcs that it is pooled with.
    pub shrinkage: f64,
    pub blend: bool,
    pub weights: Weights,
    pub influence: Influence,
    /// The fit with the highest objective is kept.
    pub restarts: u32,
    /// The most allowed, in place of each learner's own limit.
    pub iterations: Option<u32>,
    pub rng_seed: u64,
}

/// How LT and TLT get their weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weights {
    /// A heuristic: IC's probabilities, scaled down where they sum to more than 1.
    #[default]
    Scaled,
    Em,
}

impl Default for Learning {
    fn default() -> Self {
        Self {
            model: ModelKind::Tic,
            topics: Some(3),
            recipe: Recipe::Default,
            window: Window::Auto,
            shrinkage: DEFAULT_SHRINKAGE,
            blend: false,
            weights: Weights::Scaled,
            influence: Influence::default(),
            restarts: 1,
            iterations: None,
            rng_seed: DEFAULT_RNG_SEED,
        }
    }
}

impl Learning {
    pub(super) fn check(&self) -> Outcome<()> {
        for (name, value, most) in [
            ("Topics", self.topics, limits::TOPICS as u32),
            ("Restarts", Some(self.restarts), limits::RESTARTS),
            ("Iterations", self.iterations, limits::ITERATIONS),
        ] {
            let value = value.unwrap_or(1);
            refuse_unless((1..=most).contains(&value), || {
                format!("{name}: {value} is out of range. Use 1 to {most}.")
            })?;
        }
        if let Window::Within(window) = self.window {
            refuse_unless(window > 0.0 && window.is_finite(), || {
                format!(
                    "Window: {window} leaves no time for influence. Use a number above 0, in the log's units."
                )
            })?;
        }
        refuse_unless((0.0..=MAX_SHRINKAGE).contains(&self.shrinkage), || {
            format!("Shrinkage: {} is out of range. Use 0 to {MAX_SHRINKAGE}.", self.shrinkage)
        })
    }
}
