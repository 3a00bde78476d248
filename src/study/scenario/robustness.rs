//! How uncertain the probabilities are, and how to sample them.

use super::refuse_unless;
use crate::engine::robust::confidence::IntervalRule;
use crate::engine::robust::experiment::Sampler;
use crate::formats::measurements::{Measurement, too_many_successes};
use crate::study::problem::{Outcome, Problem};
use serde::{Deserialize, Serialize};

pub const DEFAULT_WIDTH: f64 = 0.1;
const MOST_SAMPLES: f64 = 1e9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Robustness {
    pub intervals: Uncertainty,
    pub rule: IntervalRule,
    /// The chance allowed that any interval from counts misses its probability.
    pub failure: f64,
    /// Also works out the gap ratio at a range of widths.
    pub sweep: bool,
    pub measured: Vec<Measurement>,
}

/// Where the intervals come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Uncertainty {
    /// The first of the next three that there is, or else the default width.
    #[default]
    Auto,
    Learned,
    Columns,
    Counts,
    Width(f64),
    /// A width that is this multiple of each probability.
    Relative(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Race {
    pub samplers: Vec<Sampler>,
    /// The gap ratio at which a sampler stops.
    pub target: f64,
    /// The samples of every arc to start with.
    pub initial: u32,
    /// The mean samples per arc at which a sampler gives up.
    pub budget: u32,
    /// A floor under all probabilities, for Theorem 6. The default is the model's least.
    pub least_probability: Option<f64>,
}

impl Default for Robustness {
    fn default() -> Self {
        Self {
            intervals: Uncertainty::Auto,
            rule: IntervalRule::Anytime,
            failure: 0.05,
            sweep: true,
            measured: Vec::new(),
        }
    }
}

impl Default for Race {
    fn default() -> Self {
        Self {
            samplers: Sampler::ALL.to_vec(),
            target: 0.8,
            initial: 300,
            budget: 300_000,
            least_probability: None,
        }
    }
}

fn check_share(name: &str, share: f64, example: f64) -> Outcome<()> {
    refuse_unless(share > 0.0 && share < 1.0, || {
        format!("{name}: {share} is out of range. Use a number between 0 and 1, such as {example}.")
    })
}

impl Robustness {
    pub(super) fn check(&self) -> Outcome<()> {
        if let Uncertainty::Width(width) | Uncertainty::Relative(width) = self.intervals {
            refuse_unless((0.0..=2.0).contains(&width), || {
                format!(
                    "Width: {width} is out of range. Use 0 to 2, such as 0.1 for plus or minus 0.05."
                )
            })?;
        }
        if let Some(wrong) = self.measured.iter().find(|arc| arc.successes > arc.trials) {
            return Err(Problem::reading(
                "Measured arcs",
                &too_many_successes(wrong.successes.into(), wrong.trials.into()),
            ));
        }
        check_share("Chance of failure", self.failure, 0.05)
    }
}

impl Race {
    pub(super) fn check(&self) -> Outcome<()> {
        refuse_unless(!self.samplers.is_empty(), || {
            "Samplers: none is chosen. Keep at least one.".to_owned()
        })?;
        refuse_unless(self.samplers.len() <= Sampler::ALL.len(), || {
            "Samplers: some are repeated. Name each once.".to_owned()
        })?;
        refuse_unless(
            self.initial <= self.budget && f64::from(self.budget) <= MOST_SAMPLES,
            || {
                format!(
                    "Budget: {} is out of range. Use from the {} first samples up to a billion.",
                    self.budget, self.initial
                )
            },
        )?;
        check_share("Least probability", self.least_probability.unwrap_or(0.5), 0.01)?;
        check_share("Target", self.target, 0.8)
    }
}
