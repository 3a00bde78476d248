//! Estimates the spread of given seeds, and works it out exactly where the network is small.

use crate::engine::exact::{self, Exact};
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::select::{Budget, top_by};
use crate::engine::simulate::{Batch, Tally};
use crate::engine::statistics::Estimate;
use crate::study::crew::{Crew, Metered, Pace, SLICE_WORK};
use crate::study::problem::{Outcome, Problem};
use crate::study::request::{Size, SpreadRequest};
use crate::study::scheduler::Partials;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An exact value that nobody asked for may take one slice. That covers any 14 uncertain nodes.
const UNASKED_EXACT_WORK: u64 = 5_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub seeds: Vec<Node>,
    /// It has no runs if only the exact value was asked for.
    pub tally: Tally,
    pub exact: Option<Exact>,
    pub seconds: f64,
}

impl Spread {
    /// The exact value stands in where there are no runs.
    pub fn estimate(&self) -> Estimate {
        match &self.exact {
            Some(exact) if self.tally.runs() == 0 => {
                Estimate { mean: exact.spread(), std_error: 0.0 }
            }
            _ => self.tally.spread(),
        }
    }

    pub fn chance(&self, node: Node) -> f64 {
        match &self.exact {
            Some(Exact { chances, .. }) if self.tally.runs() == 0 => chances
                .binary_search_by_key(&node, |&(node, _)| node)
                .map_or(0.0, |at| chances[at].1),
            _ => self.tally.chance(node),
        }
    }

    /// Each node that was reached, in order, with its chance.
    pub fn chances(&self) -> Vec<(Node, f64)> {
        let all = (0..self.tally.hits().len() as Node).map(|node| (node, self.chance(node)));
        all.filter(|&(_, chance)| chance > 0.0).collect()
    }

    /// The first `most` of the nodes that are not seeds.
    pub fn others(&self, order: Order, most: usize) -> Vec<Node> {
        let others = Budget { excluded: self.seeds.clone(), ..Budget::default() }
            .candidates(self.tally.hits().len());
        top_by(others, most, |node| match order {
            Order::Likeliest => self.chance(node),
            Order::Unlikeliest => -self.chance(node),
            Order::Label => 0.0,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Likeliest,
    Unlikeliest,
    Label,
}

pub async fn spread(
    crew: &Crew,
    request: SpreadRequest,
    partials: &mut Partials<Spread>,
) -> Outcome<Spread> {
    let SpreadRequest { size, seeds, sampling } = request;
    if seeds.is_empty() {
        return Err(Problem::new("Seeds: there are none. Name at least one node."));
    }
    let started = crew.now();
    let mut result =
        Spread { seeds: seeds.clone(), tally: Tally::new(size.nodes), exact: None, seconds: 0.0 };
    let runs = if sampling.exact { 0 } else { u64::from(sampling.runs) };
    let stream = Stream::new(sampling.rng_seed, Purpose::Score);
    crew.report("Simulating", 0.0);
    let absorb = |batch: Batch, done| {
        result.tally.add(&batch);
        result.seconds = crew.now() - started;
        crew.report("Simulating", done as f64 / runs as f64);
        partials.offer(|| result.clone());
    };
    Simulate::share_out(crew, size, &seeds, stream, runs, absorb).await?;
    result.seconds = crew.now() - started;
    result.exact = crew.anywhere(Solve::new(seeds.clone(), sampling.exact)).await?;
    if sampling.exact && result.exact.is_none() {
        return Err(Problem::new(
            "Exact spread: the seeds can reach too many nodes. It works for about 16 nodes whose fates \
             depend on each other. Simulate instead, with as many runs as you need.",
        ));
    }
    if sampling.exact {
        result.seconds = crew.now() - started;
    }
    Ok(result)
}

#[derive(Serialize, Deserialize)]
pub struct Simulate {
    seeds: Vec<Node>,
    stream: Stream,
    worlds: Range<u64>,
}

impl Simulate {
    pub async fn share_out(
        crew: &Crew,
        size: Size,
        seeds: &[Node],
        stream: Stream,
        runs: u64,
        absorb: impl FnMut(Batch, u64),
    ) -> Outcome<u64> {
        // These tasks stop when they have done enough, so the first need not fear the worst.
        let pace = &mut Pace::new(size.worst_cascade() / 32);
        crew.share_out(
            0..runs,
            pace,
            |worlds| Self { seeds: seeds.to_vec(), stream, worlds },
            absorb,
        )
        .await
    }
}

impl Work for Simulate {
    type Output = Metered<Batch>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let (Self { seeds, stream, worlds }, dynamics) = (self, &context.prepared()?.dynamics);
        let (batch, work) =
            dynamics.simulate(&seeds, stream, worlds.clone(), SLICE_WORK * 3 / 2, context.flood);
        let left = worlds.end - worlds.start - batch.runs();
        Ok(Metered::whole((batch, work)).leaving(left))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Solve {
    seeds: Vec<Node>,
    max_work: u64,
}

impl Solve {
    pub fn new(seeds: Vec<Node>, asked_for: bool) -> Self {
        let max_work = if asked_for { 10 * exact::MAX_WORK } else { UNASKED_EXACT_WORK };
        Self { seeds, max_work }
    }
}

impl Work for Solve {
    type Output = Option<Exact>;

    fn run(self, context: &mut Context) -> Outcome<Option<Exact>> {
        let solve = |diffusion| Exact::solve(diffusion, &self.seeds, self.max_work).ok();
        Ok(context.prepared()?.diffusion().ok().and_then(solve))
    }
}
