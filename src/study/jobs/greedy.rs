//! Steers Monte Carlo greedy and CELF.

use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::select::greedy::GainQueue;
use crate::engine::statistics::add_each;
use crate::study::crew::{Crew, Metered, Pace};
use crate::study::problem::Outcome;
use crate::study::request::ChoiceRequest;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Bounds the work of one world for one batch of candidates, even if each starts a giant cascade.
const BATCH_WORST_CASE: usize = 1 << 26;
const MAX_BATCH: usize = 4_096;

/// Returns the seeds, and how many gains were measured. Calls `on_seed` as the list grows.
pub async fn greedy(
    crew: &Crew,
    request: &ChoiceRequest,
    lazy: bool,
    mut on_seed: impl FnMut(&[Node]),
) -> Outcome<(Vec<Node>, usize)> {
    let ChoiceRequest { size, budget, .. } = request;
    let stream = Stream::new(request.rng_seed, Purpose::Choose);
    let full_batch = (BATCH_WORST_CASE / size.worst_cascade()).clamp(1, MAX_BATCH);
    let mut queue = GainQueue::new(budget.candidates(size.nodes));
    let (mut seeds, mut evaluations) = (budget.forced.clone(), 0);
    while seeds.len() < budget.k {
        let doing = format!("Choosing seed {} of {}", seeds.len() + 1, budget.k);
        // Each batch replays the seeds' cascades, so CELF doubles its batches until one wins.
        let mut batch = if lazy { 1 } else { full_batch };
        let mut measured = 0;
        let winner = loop {
            let candidates = queue.take_stale(seeds.len(), batch);
            if candidates.is_empty() {
                break queue.take_best().expect("k is within the candidates");
            }
            let within_round = measured as f64 / size.nodes as f64;
            crew.report(&doing, (seeds.len() as f64 + within_round) / budget.k as f64);
            let mut totals = Vec::new();
            let task = |worlds| Measure {
                seeds: seeds.clone(),
                candidates: candidates.clone(),
                stream,
                worlds,
            };
            let pace = &mut Pace::new((candidates.len() + 1).isqrt() * size.worst_cascade());
            let worlds = 0..request.greedy_runs.into();
            crew.share_out(worlds, pace, task, |gains: Vec<i64>, _| add_each(&mut totals, &gains))
                .await?;
            queue.put_back(seeds.len(), &candidates, &totals);
            measured += candidates.len();
            batch = full_batch.min(2 * batch);
        };
        evaluations += measured;
        seeds.push(winner);
        on_seed(&seeds);
        if !lazy {
            queue.forget();
        }
    }
    Ok((seeds, evaluations))
}

#[derive(Serialize, Deserialize)]
pub struct Measure {
    seeds: Vec<Node>,
    candidates: Vec<Node>,
    stream: Stream,
    worlds: Range<u64>,
}

impl Work for Measure {
    type Output = Metered<Vec<i64>>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let Self { seeds, candidates, stream, worlds } = self;
        Ok(Metered::whole(context.prepared()?.dynamics.gains(
            &seeds,
            &candidates,
            stream,
            worlds,
            context.flood,
        )))
    }
}
