//! A second case, simulated beside the first under the same coin flips.

use super::{Item, ModelSpec, Probabilities};
use crate::engine::topics::ModelKind;
use serde::{Deserialize, Serialize};

/// Whatever is left empty is as in the first case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rival {
    pub shown: bool,
    pub seeds: Vec<String>,
    pub kind: Option<ModelKind>,
    /// The same on every arc.
    pub probability: Option<f64>,
}

impl Rival {
    pub fn model(&self, first: &ModelSpec) -> ModelSpec {
        let mut model = first.clone();
        model.kind = self.kind.unwrap_or(first.kind);
        if let Some(p) = self.probability {
            (model.kind, model.probabilities) =
                (model.kind.blind().into(), Probabilities::Constant(p));
        }
        if !model.kind.has_topics() {
            model.item = Item::Average;
        }
        // Probabilities that were meant for another model need not sum to 1. The result says so.
        model.normalize |= model != *first;
        model
    }
}
