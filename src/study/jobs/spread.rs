//! Estimates the spread of given seeds, and works it out exactly where the network is small.

use super::open::ApplyModel;
use crate::engine::exact::{self, Exact};
use crate::engine::extremes::Extremes;
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::select::{Budget, top_by};
use crate::engine::simulate::{Batch, Tally};
use crate::engine::statistics::{Bounds, Estimate, Moments};
use crate::engine::topics::ModelKind;
use crate::study::crew::{Crew, Metered, Pace, SLICE_WORK};
use crate::study::model::ModelSummary;
use crate::study::problem::{Outcome, Problem};
use crate::study::request::SpreadRequest;
use crate::study::scheduler::Partials;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;

/// An exact value that nobody asked for may take one slice. That covers any 14 uncertain nodes.
const UNASKED_EXACT_WORK: u64 = 5_000_000;
/// With fewer runs, an interval from their variance cannot be trusted.
const FIRST_SETTLING_RUNS: u64 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub seeds: Vec<Node>,
    /// It has no runs if only the exact value was asked for.
    pub tally: Tally,
    pub exact: Option<Exact>,
    pub seconds: f64,
    /// The estimate after some of the runs, if that was asked for.
    pub settling: Vec<(u64, Estimate)>,
    pub rival: Option<Rivalry>,
}

/// The second case, under the same coin flips.
#[derive(Clone, Debug, PartialEq)]
pub struct Rivalry {
    pub spread: Rc<Spread>,
    pub kind: ModelKind,
    pub model: ModelSummary,
    /// Its spread less the first's, world by world.
    pub difference: Estimate,
}

impl Spread {
    /// The exact value stands in where there are no runs.
    pub fn estimate(&self) -> Estimate {
        match &self.exact {
            Some(exact) if self.tally.runs() == 0 => Estimate::normal(exact.spread(), 0.0),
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
    if request.seeds.is_empty() {
        return Err(Problem::new("Seeds: there are none. Name at least one node."));
    }
    let so_far = |result: &Spread| partials.offer(|| result.clone());
    let (mut result, sizes) = measure(crew, &request, &request.seeds, so_far).await?;
    if request.sampling.settling {
        result.settling = settling(&sizes, result.tally.extremes.last());
    }
    if let Some((setup, seeds)) = &request.rival {
        let is_same = *seeds == request.seeds && crew.setup() == &**setup;
        let crew = &crew.with(|own| own.clone_from(setup));
        let in_rival = |problem| Problem::new(format!("Case B. {problem}"));
        let model = crew.anywhere(ApplyModel).await.map_err(in_rival)?;
        let (rival, others) = measure(crew, &request, seeds, |_| {}).await.map_err(in_rival)?;
        let gaps =
            others.iter().zip(&sizes).map(|(&other, &size)| i64::from(other) - i64::from(size));
        let bounds = match is_same {
            true => Bounds::default(),
            false => rival.tally.extremes.last().minus(result.tally.extremes.last()),
        };
        let difference = match sizes.len() as u64 {
            0 => Estimate::normal(rival.estimate().mean - result.estimate().mean, 0.0),
            runs => gaps.fold(Moments::default(), add).estimate(runs).allowing(bounds, runs),
        };
        let kind = setup.model.kind;
        result.rival = Some(Rivalry { spread: rival.into(), kind, model, difference });
    }
    Ok(result)
}

fn add(mut moments: Moments, value: i64) -> Moments {
    moments += Moments::one(value);
    moments
}

/// The estimates at about evenly spaced powers of ten, and at the end.
fn settling(sizes: &[u32], bounds: Bounds) -> Vec<(u64, Estimate)> {
    let (mut moments, mut next, mut estimates) =
        (Moments::default(), FIRST_SETTLING_RUNS, Vec::new());
    for (runs, &size) in (1..).zip(sizes) {
        moments = add(moments, size.into());
        if runs == next || runs == sizes.len() as u64 {
            estimates.push((runs, moments.estimate(runs).allowing(bounds, runs)));
            next += next.div_ceil(12);
        }
    }
    estimates
}

/// Also gives each world's size, if the request has a use for those.
pub async fn measure(
    crew: &Crew,
    request: &SpreadRequest,
    seeds: &[Node],
    mut so_far: impl FnMut(&Spread),
) -> Outcome<(Spread, Vec<u32>)> {
    let (size, sampling, started) = (request.size, request.sampling, crew.now());
    let mut result = Spread {
        seeds: seeds.to_vec(),
        tally: Tally::new(size.nodes),
        exact: None,
        seconds: 0.0,
        settling: Vec::new(),
        rival: None,
    };
    let runs = if sampling.exact { 0 } else { u64::from(sampling.runs) };
    let keeps_each = sampling.settling || request.rival.is_some();
    let mut sizes = vec![0; if keeps_each { runs as usize } else { 0 }];
    let stream = Stream::new(sampling.rng_seed, Purpose::Score);
    crew.report("Simulating", 0.0);
    let absorb = |(first, batch): (u64, Batch), done| {
        result.tally.add(&batch);
        if keeps_each {
            sizes[first as usize..][..batch.each.len()].copy_from_slice(&batch.each);
        }
        result.seconds = crew.now() - started;
        crew.report("Simulating", done as f64 / runs as f64);
        so_far(&result);
    };
    Simulate::share_out(crew, seeds, stream, runs, keeps_each, absorb).await?;
    result.seconds = crew.now() - started;
    if runs > 0 && (keeps_each || result.tally.rests_on_extremes()) {
        result.tally.extremes = crew.anywhere(BoundSteps(seeds.to_vec())).await?;
    }
    result.exact = crew.anywhere(Solve::new(seeds.to_vec(), sampling.exact)).await?;
    if sampling.exact && result.exact.is_none() {
        return Err(Problem::new(
            "Exact spread: the seeds can reach too many nodes. It works for about 16 nodes whose fates \
             depend on each other. Simulate instead, with as many runs as you need.",
        ));
    }
    if sampling.exact {
        result.seconds = crew.now() - started;
    }
    Ok((result, sizes))
}

#[derive(Serialize, Deserialize)]
pub struct Simulate {
    seeds: Vec<Node>,
    stream: Stream,
    worlds: Range<u64>,
    keeps_each: bool,
}

impl Simulate {
    pub async fn share_out(
        crew: &Crew,
        seeds: &[Node],
        stream: Stream,
        runs: u64,
        keeps_each: bool,
        absorb: impl FnMut((u64, Batch), u64),
    ) -> Outcome<u64> {
        let task = |worlds| Self { seeds: seeds.to_vec(), stream, worlds, keeps_each };

        crew.share_out(0..runs, &mut Pace::self_limiting(), task, absorb).await
    }
}

impl Work for Simulate {
    /// With its first world.
    type Output = Metered<(u64, Batch)>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let (Self { seeds, stream, worlds, keeps_each }, prepared) = (self, context.prepared()?);
        let (mut batch, work) = prepared.dynamics.simulate(
            &seeds,
            stream,
            worlds.clone(),
            SLICE_WORK * 3 / 2,
            context.flood,
        );
        let left = worlds.end - worlds.start - batch.runs();
        if !keeps_each {
            batch.each = Vec::new();
        }
        Ok(Metered::whole(((worlds.start, batch), work)).leaving(left))
    }
}

#[derive(Serialize, Deserialize)]
pub struct BoundSteps(Vec<Node>);

impl Work for BoundSteps {
    type Output = Extremes;

    fn run(self, context: &mut Context) -> Outcome<Extremes> {
        Ok(Extremes::by_step(&context.prepared()?.dynamics, &self.0))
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
