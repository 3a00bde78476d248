//! Monte Carlo spread: the size of each cascade, its growth by step, and whom it reached.

use super::diffusion::Diffusion;
use super::extremes::Extremes;
use super::graph::Node;
use super::kernel::{Flood, MOST_LANES};
use super::random::Stream;
use super::raw;
use super::statistics::{Estimate, Lift, Moments, add_each};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// What happened in some worlds. It is sparse, so that it is cheap to send.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// Pairs of a size and the runs that ended at it.
    #[serde(with = "raw")]
    sizes: Vec<[u32; 2]>,
    /// Pairs of a node and the runs that reached it.
    #[serde(with = "raw")]
    hits: Vec<[u32; 2]>,
    growth: Vec<Moments>,
    lift: Option<Lift>,
    /// The size in each world, in order.
    #[serde(with = "raw")]
    pub each: Vec<u32>,
}

impl Batch {
    /// `growth` is how much each step adds to the moments of the size.
    pub fn new(each: Vec<u32>, hits: &[u32], growth: Vec<Moments>, lift: Option<Lift>) -> Self {
        let mut runs_by_size = vec![0; hits.len() + 1];
        each.iter().for_each(|&size| runs_by_size[size as usize] += 1);
        Self { sizes: sparse(&runs_by_size), hits: sparse(hits), growth, lift, each }
    }

    pub fn runs(&self) -> u64 {
        self.sizes.iter().map(|&[_, runs]| u64::from(runs)).sum()
    }
}

/// Leaves out the last worlds once it has done `most_work`.
pub fn simulate(
    diffusion: &Diffusion,
    seeds: &[Node],
    stream: Stream,
    worlds: Range<u64>,
    most_work: u64,
    flood: &mut Flood,
) -> Batch {
    let kernel = diffusion.forward();
    let mut hits = vec![0u32; kernel.node_count()];
    let mut each = Vec::new();
    let mut growth: Vec<Moments> = Vec::new();
    for group in kernel.lanes().groups(worlds) {
        flood.begin(kernel, stream, group);
        flood.activate(seeds);
        let (mut sizes, mut counted, mut before) = ([0; MOST_LANES], 0, Moments::default());
        for step in 0.. {
            flood.count_since(counted, &mut sizes);
            counted = flood.visits().len();
            let now = Moments::of(sizes[..flood.world_count()].iter().map(|&size| size.into()));
            growth.resize(growth.len().max(step + 1), Moments::default());
            growth[step] += now.minus(before);
            before = now;
            if !flood.step(kernel) {
                break;
            }
        }
        each.extend_from_slice(&sizes[..flood.world_count()]);
        flood.count_by_node(&mut hits);
        if flood.work() > most_work {
            break;
        }
    }
    Batch::new(each, &hits, growth, None)
}

fn sparse(counts: &[u32]) -> Vec<[u32; 2]> {
    let pairs = (0..).zip(counts).map(|(index, &count)| [index, count]);
    pairs.filter(|&[_, count]| count > 0).collect()
}

/// Any number of batches, added up. The order does not matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    runs: u64,
    runs_by_size: BTreeMap<u32, u64>,
    hits: Vec<u32>,
    /// How much each step adds to the moments of the size. A finished cascade adds nothing.
    growth: Vec<Moments>,
    lift: Option<Lift>,
    /// Until these come from [`Extremes::by_step`], runs that all agree get too wide a margin.
    pub extremes: Extremes,
}

impl Tally {
    pub fn new(node_count: usize) -> Self {
        Self {
            runs: 0,
            runs_by_size: BTreeMap::new(),
            hits: vec![0; node_count],
            growth: Vec::new(),
            lift: None,
            extremes: Extremes::unknown(node_count),
        }
    }

    pub fn add(&mut self, batch: &Batch) {
        for &[size, runs] in &batch.sizes {
            *self.runs_by_size.entry(size).or_default() += u64::from(runs);
            self.runs += u64::from(runs);
        }
        for &[node, runs] in &batch.hits {
            self.hits[node as usize] += runs;
        }
        add_each(&mut self.growth, &batch.growth);
        if let Some(lift) = batch.lift {
            *self.lift.get_or_insert_default() += lift;
        }
    }

    /// Only under AIR.
    pub fn lift(&self) -> Option<Lift<Estimate>> {
        self.lift.map(|lift| lift.estimate(self.runs, self.extremes.baseline, self.extremes.last()))
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The expected size, seeds included.
    pub fn spread(&self) -> Estimate {
        self.plain_reach().last().unwrap_or_default().allowing(self.extremes.last(), self.runs)
    }

    /// The expected size after each step. Step 0 is the seeds.
    pub fn reach_by_step(&self) -> Vec<Estimate> {
        let allowing = |(step, reach): (usize, Estimate)| match step {
            0 => reach,
            _ => reach.allowing(self.extremes.at(step), self.runs),
        };
        self.plain_reach().enumerate().map(allowing).collect()
    }

    fn plain_reach(&self) -> impl Iterator<Item = Estimate> {
        self.growth.iter().scan(Moments::default(), |size, &step| {
            *size += step;
            Some(size.estimate(self.runs))
        })
    }

    /// Whether the true extremes could change any of its estimates.
    pub fn rests_on_extremes(&self) -> bool {
        let lifts = self.lift().into_iter().flat_map(|lift| [lift.baseline, lift.lift]);
        self.spread().rests_on_bounds()
            || self.plain_reach().skip(1).chain(lifts).any(Estimate::rests_on_bounds)
    }

    pub fn runs_by_size(&self) -> &BTreeMap<u32, u64> {
        &self.runs_by_size
    }

    /// The smallest size that at least `share` of the runs did not exceed.
    pub fn size_quantile(&self, share: f64) -> u32 {
        let mut seen = 0;
        let enough = self.runs_by_size.iter().find(|&(_, runs)| {
            seen += runs;
            seen as f64 >= share * self.runs as f64
        });
        enough.map_or(0, |(&size, _)| size)
    }

    /// For each node, the runs that reached it.
    pub fn hits(&self) -> &[u32] {
        &self.hits
    }

    pub fn chance(&self, node: Node) -> f64 {
        f64::from(self.hits[node as usize]) / self.runs as f64
    }
}
