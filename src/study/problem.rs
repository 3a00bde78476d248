//! A refusal, in words for the user.

use super::scenario::{Probabilities, Role, Scenario};
use crate::engine::generate::GeneratorError;
use crate::formats::ReadError;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fix {
    WeightedCascade,
    Normalize,
    Header(bool),
    PlantTopics,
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
        let problem = Self::new(format!("{place}{joint} {error}"));
        match error.header_in_doubt {
            true => problem.with(Fix::Header(true)).with(Fix::Header(false)),
            false => problem,
        }
    }
}

impl From<GeneratorError> for Problem {
    fn from(error: GeneratorError) -> Self {
        Self::new(format!("Network: {error}."))
    }
}

impl Fix {
    pub fn label(self) -> &'static str {
        match self {
            Self::WeightedCascade => "Use weighted cascade instead",
            Self::Normalize => "Scale those weights down to 1",
            Self::PlantTopics => "Invent topics for this network",
            Self::Header(true) => "Skip the first row as a header",
            Self::Header(false) => "Read the first row as an arc",
        }
    }

    pub fn apply(self, scenario: &mut Scenario) {
        match self {
            Self::WeightedCascade => scenario.model.probabilities = Probabilities::Wc,
            Self::Normalize => scenario.model.normalize = true,
            Self::PlantTopics => scenario.model.probabilities = Probabilities::Planted,
            Self::Header(header) => {
                scenario.edit_file(Role::Network, |file| file.reading.header = Some(header))
            }
        }
    }
}
