//! Learns IC, LT, TIC and TLT: the models with a number on every arc.
//!
//! IC comes first, as the topic-blind model. Items are then sorted into topics before EM starts, as
//! EM from a random start does not find them. Each topic shrinks towards IC's estimates, scaled by
//! how receptive each user is to that topic.

mod blend;
mod listeners;
mod mixture;
mod others;
mod receptivity;
mod trials;

pub use mixture::Mixture;
pub use trials::{Trials, Window};

use super::{Ending, Iteration, Patience, Phase, Recipe, spectral};
use crate::engine::log::Log;
use crate::engine::matrix::{Matrix, normalize};
use crate::engine::random::Stream;
use crate::engine::robust::evidence::Evidence;
use crate::engine::topics::TopicModel;
use blend::Blend;
use listeners::Listeners;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Probabilities stay this far from 0 and 1, so that every likelihood is finite.
const LEAST: f64 = 1e-9;
pub const DEFAULT_SHRINKAGE: f64 = 10.0;
const SORTING_ROUNDS: usize = 8;
const BLIND_PATIENCE: Patience = Patience { limit: 60, ..PATIENCE };
const PATIENCE: Patience = Patience { limit: 200, tolerance: 1e-6, span: 1 };

/// Each arc starts with `strength` trials that succeeded at its target rate.
#[derive(Clone)]
pub struct Shrinkage {
    pub strength: f64,
    /// For each topic, each arc's.
    pub targets: Vec<Vec<f64>>,
}

impl Shrinkage {
    #[inline]
    fn update(&self, p: &mut f64, topic: usize, arc: usize, successes: f64, tries: f64) {
        if tries + self.strength > 1e-9 {
            let estimate =
                (successes + self.strength * self.targets[topic][arc]) / (tries + self.strength);
            *p = estimate.clamp(LEAST, 1.0 - LEAST);
        }
    }

    fn log_density(&self, topic: usize, chances: &[f64], log_misses: &[f64]) -> f64 {
        if self.strength == 0.0 {
            return 0.0;
        }
        let arcs = self.targets[topic].iter().zip(chances).zip(log_misses);
        let terms = arcs.map(|((target, &p), miss)| target * libm::log(p) + (1.0 - target) * miss);
        self.strength * terms.sum::<f64>()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub topics: usize,
    pub recipe: Recipe,
    pub shrinkage: f64,
    /// Goes on to let items blend topics.
    pub blend: bool,
    /// Goes on to fit the weights of Linear Threshold.
    pub weights: bool,
    pub stream: Stream,
}

enum Stage {
    Blind(Mixture),
    Sorting(Mixture),
    Em(Mixture),
    Blend(Blend),
    Weights(Listeners),
}

pub struct Learner {
    trials: Trials,
    log: Arc<Log>,
    plan: Plan,
    rng: Xoshiro256PlusPlus,
    blind: Vec<f64>,
    stage: Stage,
    /// Of the present stage.
    objectives: Vec<f64>,
}

impl Learner {
    /// The log must have an episode.
    pub fn new(trials: Trials, log: Arc<Log>, mut plan: Plan) -> Self {
        let mut rng = plan.stream.rng();
        let all_trials: f64 = trials.per_arc().into_iter().map(f64::from).sum();
        let pooled = (trials.episode_count() as f64 / all_trials).clamp(LEAST, 1.0 - LEAST);
        let blind = vec![pooled; trials.graph.arc_count()];
        let start = match plan.recipe {
            Recipe::Default => blind.clone(),
            Recipe::Published => {
                plan.shrinkage = 0.0;
                random_chances(&trials, &mut rng)
            }
        };
        let (shares, strength) = (Matrix::filled(trials.item_count(), 1, 1.0), plan.shrinkage);
        let mixture = Mixture::new(
            &log,
            vec![start],
            shares,
            Shrinkage { strength, targets: vec![blind.clone()] },
        );
        let stage = if plan.topics == 1 { Stage::Em(mixture) } else { Stage::Blind(mixture) };
        Self { trials, log, plan, rng, blind, stage, objectives: Vec::new() }
    }

    /// The cost of the next step, in the kernels' units.
    pub fn step_work(&self) -> usize {
        let passes = match self.stage {
            Stage::Blind(_) => 1,
            Stage::Em(_) => self.plan.topics,
            _ => 3 * self.plan.topics,
        };
        passes * self.trials.size()
    }

    /// Why there is no more to do, if so.
    pub fn ending(&self) -> Option<Ending> {
        let is_last = match self.stage {
            Stage::Blind(_) | Stage::Sorting(_) => false,
            Stage::Em(_) => !self.blends() && !self.plan.weights,
            Stage::Blend(_) => !self.plan.weights,
            Stage::Weights(_) => true,
        };
        PATIENCE.ending(&self.objectives).filter(|_| is_last)
    }

    /// Returns nothing while it is still finding a start.
    pub fn step(&mut self) -> Option<Iteration> {
        if let Some(next) = self.next_stage() {
            self.stage = next;
            self.objectives.clear();
        }
        let (trials, log) = (&self.trials, &*self.log);
        let (phase, objective) = match &mut self.stage {
            Stage::Blind(mixture) => (None, mixture.step(trials, log)),
            Stage::Sorting(mixture) => {
                mixture.leave_one_out(trials, log);
                (None, 0.0)
            }
            Stage::Em(mixture) => (Some(Phase::Em), mixture.step(trials, log)),
            Stage::Blend(blend) => (Some(Phase::Blend), blend.step(trials)),
            Stage::Weights(listeners) => (Some(Phase::Weights), listeners.step(trials)),
        };
        self.objectives.push(objective);
        Some(Iteration { phase: phase?, objective })
    }

    pub fn model(&self) -> TopicModel {
        let (by_topic, mixes) = self.parameters();
        let blind = if by_topic.width() == 1 { by_topic.column(0) } else { self.blind.clone() };
        let evidence = (!self.plan.weights).then(|| Evidence::new(&self.trials, &self.log, &mixes));
        TopicModel {
            blind,
            evidence,
            trials: self.trials.per_arc(),
            ..TopicModel::from_arcs(by_topic)
        }
        .with_items(&self.log, mixes)
    }

    fn blends(&self) -> bool {
        self.plan.blend && self.plan.topics > 1
    }

    /// Arcs by topics, and items by topics.
    fn parameters(&self) -> (Matrix, Matrix) {
        match &self.stage {
            Stage::Blind(Mixture { topics, shares, .. })
            | Stage::Sorting(Mixture { topics, shares, .. })
            | Stage::Em(Mixture { topics, shares, .. })
            | Stage::Weights(Listeners { topics, shares, .. }) => {
                (Matrix::from_columns(topics), shares.clone())
            }
            Stage::Blend(blend) => (blend.chances.clone(), blend.mixes.clone()),
        }
    }

    fn next_stage(&mut self) -> Option<Stage> {
        let shrinkage = |strength, blind: &[f64]| Shrinkage {
            strength,
            targets: vec![blind.to_vec(); self.plan.topics],
        };
        let (plan, items) = (self.plan, self.trials.item_count());
        match &mut self.stage {
            Stage::Blind(mixture) => {
                BLIND_PATIENCE.ending(&self.objectives)?;
                self.blind = mixture.topics.swap_remove(0);
                Some(match plan.recipe {
                    Recipe::Default => {
                        let users = self.trials.graph.node_count();
                        let groups = spectral::groups(&self.log, users, plan.topics, &mut self.rng);
                        let shares = Matrix::from_fn(items, plan.topics, |item, topic| {
                            0.9 * f64::from(groups[item] == topic) + 0.1 / plan.topics as f64
                        });
                        let topics = vec![self.blind.clone(); plan.topics];
                        // Leaving an item out needs something left over, whatever the user asked for.
                        let shrinkage = shrinkage(DEFAULT_SHRINKAGE, &self.blind);
                        Stage::Sorting(Mixture::new(&self.log, topics, shares, shrinkage))
                    }
                    Recipe::Published => {
                        let rng = &mut self.rng;
                        let topics = (0..plan.topics).map(|_| random_chances(&self.trials, rng));
                        let topics = topics.collect();
                        let mut shares = Matrix::from_fn(items, plan.topics, |_, _| rng.random());
                        shares.rows_mut().for_each(normalize);
                        Stage::Em(Mixture::new(
                            &self.log,
                            topics,
                            shares,
                            shrinkage(0.0, &self.blind),
                        ))
                    }
                })
            }
            Stage::Sorting(mixture) => (self.objectives.len() == SORTING_ROUNDS)
                .then(|| Stage::Em(mixture.settled(&self.trials, &self.log, plan.shrinkage))),
            Stage::Weights(_) => None,
            Stage::Em(Mixture { shrinkage, .. }) | Stage::Blend(Blend { shrinkage, .. }) => {
                PATIENCE.ending(&self.objectives)?;
                let shrinkage = shrinkage.clone();
                let (chances, shares) = self.parameters();
                match self.blends() && matches!(self.stage, Stage::Em(_)) {
                    true => Some(Stage::Blend(Blend::new(chances, &shares, shrinkage))),
                    false => plan.weights.then(|| {
                        Stage::Weights(Listeners::new(
                            &self.trials.graph,
                            &chances,
                            shares,
                            shrinkage,
                        ))
                    }),
                }
            }
        }
    }
}

/// The paper's start: uniform on arcs that are ever a possible cause, and 0 on the others.
fn random_chances(trials: &Trials, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
    let mut chances = vec![LEAST; trials.graph.arc_count()];
    for &arc in (0..trials.item_count()).flat_map(|item| trials.episodes(item)).flatten() {
        chances[arc as usize] = rng.random_range(LEAST..1.0 - LEAST);
    }
    chances
}
