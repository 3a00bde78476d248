//! Which model runs, on which numbers, for which item.

use super::{DEFAULT_RNG_SEED, refuse_unless};
use crate::engine::air::Rule;
use crate::engine::topics::ModelKind;
use crate::limits::STEPS;
use crate::study::problem::Outcome;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSpec {
    pub kind: ModelKind,
    pub probabilities: Probabilities,
    /// Draws the trivalency levels. It is apart from the sampling seed, so that fresh samples
    /// never mean different probabilities.
    pub trivalency_seed: u64,
    /// Under LT and TLT, scales a file's weights into a node down if they sum to more than 1.
    pub normalize: bool,
    pub item: Item,
    pub air: AirSpec,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probabilities {
    /// The file's if it has them, else weighted cascade.
    Auto,
    File,
    Wc,
    /// Each arc's share of the file's weights into its target.
    Weights,
    Trivalency,
    Constant(f64),
    /// As the scenario's `planting` invents them.
    Planted,
    /// As the scenario's `learning` finds them in its log.
    Learned,
    ModelFile,
}

/// What spreads, under a model with topics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    #[default]
    Average,
    Mix(Vec<f64>),
    /// One of the model's own items, by its label.
    Like(String),
    Tags(Vec<String>),
    /// Relevant to every topic, as in the paper's Figure 5.
    Popular,
    /// As relevant as that to one topic, counted from 0, and a tenth as relevant to the others.
    Niche(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AirSpec {
    pub rule: Rule,
    pub gated: bool,
    /// In place of the life of an item as it was learned.
    pub steps: Option<u32>,
    /// The share of users who adopt a new item with no influence. The default is the known items' mean.
    pub unaided: Option<f64>,
    /// Takes a new item's mix for its relevance, as the paper does.
    pub published_relevance: bool,
}

impl Default for ModelSpec {
    fn default() -> Self {
        Self {
            kind: ModelKind::Ic,
            probabilities: Probabilities::Auto,
            trivalency_seed: DEFAULT_RNG_SEED,
            normalize: false,
            item: Item::Average,
            air: AirSpec::default(),
        }
    }
}

impl ModelSpec {
    /// The same numbers with the topics ignored.
    pub fn blind(&self) -> Self {
        let (kind, item, air) = (self.kind.blind().into(), Item::Average, AirSpec::default());
        Self { kind, item, air, ..self.clone() }
    }

    pub(super) fn check(&self) -> Outcome<()> {
        if let Probabilities::Constant(p) = self.probabilities {
            refuse_unless((0.0..=1.0).contains(&p), || {
                format!(
                    "Probability: {p} is not a probability. Use a number from 0 to 1, such as 0.3 for 30%."
                )
            })?;
        }
        if let Item::Mix(mix) = &self.item {
            let valid = mix.iter().all(|share| (0.0..1e12).contains(share))
                && mix.iter().any(|&share| share > 0.0);
            refuse_unless(valid, || {
                "Topic mix: shares cannot be negative, or all 0. Use ones such as 0.7 and 0.3."
                    .to_owned()
            })?;
        }
        if let Some(steps) = self.air.steps {
            refuse_unless((1..=STEPS).contains(&steps), || {
                format!("Steps: {steps} is out of range. Use 1 to {STEPS}.")
            })?;
        }
        let unaided = self.air.unaided.unwrap_or(0.0);
        refuse_unless((0.0..1.0).contains(&unaided), || {
            format!(
                "Unaided reach: {unaided} is out of range. Use a share below 1, such as 0.02 for 2%."
            )
        })
    }
}
