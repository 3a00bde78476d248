//! The four predictive tests of Barbieri, Bonchi and Manco (2012, section V.A).
//!
//! The candidates are the pairs of a user and an item that both occur in training, though not
//! together. An episode is a stretch after the cut in which the user's active neighbours stay the
//! same. Takes O(users × items + topics × exposures).

mod predictor;
pub mod roc;

pub use predictor::Predictor;

use super::clock::Clock;
use super::graph::{Graph, Rows};
use super::log::{Log, Split};
use super::random::Stream;
use predictor::{Heard, Scorer};
use roc::{Roc, Scores};
use std::sync::Arc;

/// Beyond this many candidates, negatives are sampled. Every model meets the same sample.
const MOST_NEGATIVES: f64 = 2e6;

/// Activation, selection, influence episodes and activation time.
pub type Results = [Option<Roc>; 4];

/// Tests one predictor, some items at a time.
pub struct Judge {
    graph: Arc<Graph>,
    log: Arc<Log>,
    predictor: Predictor,
    cuts: Vec<(f64, f64)>,
    clock: Clock,
    /// In training.
    activity: Vec<u32>,
    stream: Stream,
    sampling_rate: f64,
    next_item: usize,
    items_trained: usize,
    scores: [Scores; 4],
}

impl Judge {
    /// `predictor` was learned from `log.training(split)`.
    pub fn new(
        graph: Arc<Graph>,
        log: Arc<Log>,
        split: Split,
        predictor: Predictor,
        stream: Stream,
    ) -> Self {
        let training = log.training(split);
        let activity = training.activity(graph.node_count());
        let users = activity.iter().filter(|&&count| count > 0).count();
        Self {
            cuts: log.cuts(split),
            clock: Clock::of(&training),
            sampling_rate: (MOST_NEGATIVES / (users as f64 * training.items().len() as f64))
                .min(1.0),
            graph,
            log,
            predictor,
            activity,
            stream,
            next_item: 0,
            items_trained: 0,
            scores: Default::default(),
        }
    }

    /// Looks at about `work` users and exposures. Returns the share of the items that is done.
    pub fn advance(&mut self, work: usize) -> f64 {
        let mut done = 0;
        while done < work && self.next_item < self.cuts.len() {
            done += self.judge_item(self.next_item);
            self.next_item += 1;
        }
        self.next_item as f64 / self.cuts.len() as f64
    }

    /// The baselines never change their scores, so they cannot say when.
    pub fn results(&mut self) -> Results {
        if matches!(self.predictor, Predictor::Plsa { .. } | Predictor::Popularity { .. }) {
            self.scores[3] = Scores::default();
        }
        std::mem::take(&mut self.scores).map(|scores| scores.roc(1.0 / self.sampling_rate))
    }

    fn judge_item(&mut self, item: usize) -> usize {
        let (graph, cascade, (cut, end)) = (&self.graph, self.log.adoptions(item), self.cuts[item]);
        let known = cascade.partition_point(|adoption| adoption.time <= cut);
        if known == 0 {
            return 0;
        }
        let mut times = vec![None; graph.node_count()];
        cascade.iter().for_each(|by| times[by.user as usize] = Some(by.time));
        let exposures = cascade.iter().flat_map(|by| {
            let arcs = graph.row(by.user).zip(graph.neighbours(by.user));
            arcs.map(|(arc, &to)| (to, Heard { time: by.time, source: by.user, arc: arc as u32 }))
        });
        let exposures = Rows::group(graph.node_count(), exposures);
        let mut scorer = Scorer {
            predictor: &self.predictor,
            item: self.items_trained,
            cascade,
            known,
            clock: self.clock,
            sums: Vec::new(),
            summed: 0,
        };
        self.items_trained += 1;
        let draws = self.stream.world(item as u64);
        for (user, heard) in exposures.rows().enumerate() {
            let (adoption, activity) = (times[user], self.activity[user]);
            let sampled = || draws.fraction(user as u32) < self.sampling_rate;
            if activity > 0 && adoption.map_or_else(sampled, |time| time > cut) {
                let until = adoption.unwrap_or(end);
                let count = heard.partition_point(|heard| heard.time < until || heard.time <= cut);
                scorer.summed = 0;
                let score = |heard: &[Heard], now| scorer.score(user, activity, heard, now);
                judge_pair(&mut self.scores, score, &heard[..count], cut, adoption);
            }
        }
        graph.node_count() + exposures.values().len()
    }
}

fn judge_pair(
    [activation, selection, episodes, timing]: &mut [Scores; 4],
    mut score: impl FnMut(&[Heard], f64) -> f64,
    heard: &[Heard],
    cut: f64,
    adoption: Option<f64>,
) {
    let mut count = heard.partition_point(|heard| heard.time <= cut);
    let at_cut = score(&heard[..count], cut.next_up());
    // The highest scores over episodes with an active neighbour: all so far, and all but the last.
    let (mut peak, mut earlier_peak) = ((count > 0).then_some(at_cut), None);
    for together in heard[count..].chunk_by(|a, b| a.time == b.time) {
        count += together.len();
        let now = score(&heard[..count], together[0].time.next_up());
        (peak, earlier_peak) = (Some(peak.map_or(now, |peak| peak.max(now))), peak);
    }
    let Some(time) = adoption else {
        activation.negative(at_cut);
        selection.negative(peak.map_or(at_cut, |peak| peak.max(at_cut)));
        return peak.into_iter().for_each(|peak| {
            episodes.negative(peak);
            timing.negative(peak);
        });
    };
    let at_adoption = score(heard, time);
    activation.positive(None, at_cut);
    selection.positive(None, at_adoption);
    if !heard.is_empty() {
        episodes.positive(None, at_adoption);
        timing.positive(earlier_peak, at_adoption);
    }
}
