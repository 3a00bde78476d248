//! Learning a model from a log. Each learner knows one iteration, and its caller does the looping.

pub mod air;
pub mod arcs;
pub mod plsa;
mod spectral;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipe {
    #[default]
    Default,
    /// Algorithm 1 from a random start with no priors, or Algorithm 2 with the safe step.
    Published,
}

/// Which objective is being climbed. Within one phase it never falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Em,
    Blend,
    Weights,
    Lbfgs,
    Gem,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Iteration {
    pub phase: Phase,
    /// The log-likelihood plus the logarithms of the priors.
    pub objective: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Converged,
    /// The objective was still rising at the last iteration allowed.
    Limit,
}

/// When a climb is over.
#[derive(Clone, Copy, Debug)]
struct Patience {
    limit: usize,
    /// It has converged once `span` iterations gain less than this share of the objective.
    tolerance: f64,
    span: usize,
}

impl Patience {
    fn ending(self, objectives: &[f64]) -> Option<Ending> {
        let level = objectives.iter().rev().nth(self.span).zip(objectives.last());
        match level.is_some_and(|(then, now)| now - then <= self.tolerance * now.abs()) {
            true => Some(Ending::Converged),
            false => (objectives.len() >= self.limit).then_some(Ending::Limit),
        }
    }
}
