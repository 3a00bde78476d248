//! A refusal, in words for the user.

use super::scenario::{Probabilities, Role, Scenario};
use crate::engine::generate::GeneratorError;
use crate::formats::ReadError;
use crate::formats::reading::Answer;
use serde::{Deserialize, Serialize};

pub type Outcome<T> = Result<T, Problem>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// Names the place, the fault and the remedy.
    pub message: String,
    /// Changes that would settle it. The page offers buttons, and the command line names flags.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fix {
    WeightedCascade,
    Normalize,
    ScaleByWeights,
    Answer(Role, Answer),
    PlantTopics,
    /// For a fault of a worker, and not of the settings.
    TryAgain,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fixes: Vec::new() }
    }

    pub fn with(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }

    /// `place` is a file's name or a setting's.
    pub fn reading(place: &str, error: &ReadError) -> Self {
        let joint = if error.line.is_some() { "," } else { ":" };
        Self::new(format!("{place}{joint} {error}"))
    }

    pub fn planting(error: GeneratorError) -> Self {
        Self::new(format!("Planted topics: {error}."))
    }

    /// With the answers that the user can give about that file.
    pub fn in_file(role: Role, name: &str, error: &ReadError) -> Self {
        let fixes = error.answers.iter().map(|answer| Fix::Answer(role, answer.clone())).collect();
        Self { fixes, ..Self::reading(name, error) }
    }
}

impl From<GeneratorError> for Problem {
    fn from(error: GeneratorError) -> Self {
        Self::new(format!("Network: {error}."))
    }
}

impl Fix {
    pub fn label(&self) -> String {
        match self {
            Self::WeightedCascade => "Use weighted cascade instead".to_owned(),
            Self::Normalize => "Scale those weights down to 1".to_owned(),
            Self::ScaleByWeights => "Share influence by these weights".to_owned(),
            Self::PlantTopics => "Invent topics for this network".to_owned(),
            Self::TryAgain => "Try again".to_owned(),
            Self::Answer(_, answer) => answer.label(),
        }
    }

    pub fn apply(self, scenario: &mut Scenario) {
        match self {
            Self::WeightedCascade => scenario.model.probabilities = Probabilities::Wc,
            Self::Normalize => scenario.model.normalize = true,
            Self::ScaleByWeights => scenario.model.probabilities = Probabilities::Weights,
            Self::PlantTopics => scenario.model.probabilities = Probabilities::Planted,
            Self::TryAgain => {}
            Self::Answer(role, answer) => {
                scenario.edit_file(role, |file| answer.apply(&mut file.reading))
            }
        }
    }
}
