//! EM for items that blend topics, as Eq. 1 simulates them: each trial has a hidden topic of its own.
//! An iteration takes O(topics × trials), failures included.

use super::{Shrinkage, Trials};
use crate::engine::matrix::{LogProduct, Matrix, dot, normalize};

/// Each item starts with this many trials of every topic.
const PSEUDO_TRIALS: f64 = 0.1;
/// EM cannot raise a share from 0, so this much of each item is first spread evenly.
const SOFTENING: f64 = 0.3;

pub struct Blend {
    /// Arcs by topics.
    pub chances: Matrix,
    /// Items by topics.
    pub mixes: Matrix,
    pub shrinkage: Shrinkage,
}

impl Blend {
    pub fn new(chances: Matrix, shares: &Matrix, shrinkage: Shrinkage) -> Self {
        let topics = shares.width();
        let mixes = Matrix::from_fn(shares.height(), topics, |item, topic| {
            (1.0 - SOFTENING) * shares.row(item)[topic] + SOFTENING / topics as f64
        });
        Self { chances, mixes, shrinkage }
    }

    /// One iteration. Returns the objective from before it.
    pub fn step(&mut self, trials: &Trials) -> f64 {
        let (arcs, topics) = (self.chances.height(), self.chances.width());
        let mut objective = 0.0;
        for topic in 0..topics {
            let chances = self.chances.column(topic);
            let log_misses: Vec<f64> = chances.iter().map(|p| libm::log(1.0 - p)).collect();
            objective += self.shrinkage.log_density(topic, &chances, &log_misses);
        }
        let mut successes = Matrix::filled(arcs, topics, 0.0);
        let (mut tries, mut failures) = (successes.clone(), Vec::new());
        for (item, mix) in self.mixes.rows_mut().enumerate() {
            let (mut likelihood, mut used) = (LogProduct::ONE, vec![PSEUDO_TRIALS; topics]);
            let blended = |arc: u32| dot(mix, self.chances.row(arc as usize));
            // `won` and `lost` are the chances of each outcome given the data, over those before it.
            let mut credit = |arc: u32, won: f64, lost: f64| {
                let arc = arc as usize;
                let sums = successes.row_mut(arc).iter_mut().zip(tries.row_mut(arc));
                let parts = mix.iter().zip(self.chances.row(arc)).zip(&mut used);
                for ((successes, tries), ((share, p), used)) in sums.zip(parts) {
                    let tried = share * (won * p + lost * (1.0 - p));
                    *successes += share * won * p;
                    *tries += tried;
                    *used += tried;
                }
            };
            for causes in trials.episodes(item) {
                let any = 1.0 - causes.iter().map(|&arc| 1.0 - blended(arc)).product::<f64>();
                likelihood.times(any);
                for &arc in causes {
                    let p = blended(arc);
                    credit(arc, 1.0 / any, (1.0 - p / any).max(0.0) / (1.0 - p));
                }
            }
            trials.failures(item, &mut failures);
            for &arc in &failures {
                let miss = 1.0 - blended(arc);
                likelihood.times(miss);
                credit(arc, 0.0, 1.0 / miss);
            }
            let log_mix: f64 = mix.iter().map(|&share| libm::log(share)).sum();
            objective += likelihood.logarithm() + PSEUDO_TRIALS * log_mix;
            normalize(&mut used);
            mix.copy_from_slice(&used);
        }
        for (arc, chances) in self.chances.rows_mut().enumerate() {
            for (topic, p) in chances.iter_mut().enumerate() {
                self.shrinkage.update(
                    p,
                    topic,
                    arc,
                    successes.row(arc)[topic],
                    tries.row(arc)[topic],
                );
            }
        }
        objective
    }
}
