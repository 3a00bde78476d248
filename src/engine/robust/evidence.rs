//! Confidence intervals for probabilities that were learned from a log.
//!
//! EM's expected counts are not binomial, and intervals on them miss too often. These counts are.
//! They take cascades to be independent, and exposed users not to adopt from outside.

use super::Intervals;
use super::confidence::clopper_pearson;
use crate::engine::clock::Clock;
use crate::engine::learn::arcs::Trials;
use crate::engine::log::Log;
use crate::engine::matrix::{Matrix, leader};
use crate::engine::raw;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    /// For logs in steps: only the trials in which no other neighbour tried in the same step.
    Solo,
    /// For any delays: the adoptions that an arc must have caused, and those that it may have.
    Bracket,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub counting: Counting,
    /// For each arc and then each topic: sure successes, possible successes and trials.
    #[serde(with = "raw")]
    pub counts: Vec<[u32; 3]>,
}

impl Evidence {
    /// Each item counts for its likeliest topic.
    pub fn new(trials: &Trials, log: &Log, mixes: &Matrix) -> Self {
        let (graph, topics) = (&trials.graph, mixes.width());
        let is_solo = trials.window == 1.0 && Clock::of(log).is_given();
        let (mut counts, mut failures) = (vec![[0; 3]; graph.arc_count() * topics], Vec::new());
        let (mut times, mut tries) = (vec![0; graph.node_count()], Vec::new());
        for (item, mix) in mixes.rows().enumerate() {
            let topic = leader(mix);
            let mut count = |arc: u32, outcome: [u32; 3]| {
                let counts = &mut counts[arc as usize * topics + topic];
                (0..3).for_each(|kind| counts[kind] += outcome[kind]);
            };
            for causes in trials.episodes(item).filter(|causes| causes.len() == 1 || !is_solo) {
                causes.iter().for_each(|&arc| count(arc, [u32::from(causes.len() == 1), 1, 1]));
            }
            trials.failures(item, &mut failures);
            if !is_solo {
                failures.iter().for_each(|&arc| count(arc, [0, 0, 1]));
                continue;
            }
            log.adoptions(item).iter().for_each(|by| times[by.user as usize] = by.time as u32);
            let source = |arc: u32| graph.offsets().partition_point(|&start| start <= arc) - 1;
            tries.clear();
            tries.extend(
                failures
                    .iter()
                    .map(|&arc| (graph.targets()[arc as usize], times[source(arc)], arc)),
            );
            tries.sort_unstable();
            for together in tries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                if let &[(.., arc)] = together {
                    count(arc, [0, 0, 1]);
                }
            }
        }
        Self { counting: if is_solo { Counting::Solo } else { Counting::Bracket }, counts }
    }

    /// Intervals that all hold at once, except with chance `failure`. Those of the topics are blended
    /// by `mix` (Eq. 1). With no mix, the topics are pooled.
    pub fn intervals(&self, topics: usize, mix: Option<&[f64]>, failure: f64) -> Intervals {
        let arcs = self.counts.chunks_exact(topics);
        let miss = failure / if mix.is_some() { self.counts.len() } else { arcs.len() } as f64;
        let mut known = HashMap::new();
        let mut interval = |[sure, possible, trials]: [u32; 3]| {
            let mut ends = |successes: u32| -> [f64; 2] {
                *known
                    .entry((successes, trials))
                    .or_insert_with(|| clopper_pearson(successes.into(), trials.into(), miss))
            };
            [ends(sure)[0], ends(possible)[1]]
        };
        let blended = |counts: &[[u32; 3]]| match mix {
            None => interval([0, 1, 2].map(|kind| counts.iter().map(|counts| counts[kind]).sum())),
            Some(mix) => counts.iter().zip(mix).fold([0.0; 2], |sums, (&counts, share)| {
                let ends = interval(counts);
                [0, 1].map(|end| sums[end] + share * ends[end])
            }),
        };
        arcs.map(blended).collect()
    }
}
