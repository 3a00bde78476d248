//! Spread against the number of seeds, for several methods in the same worlds.
//!
//! Adding a seed continues the cascade of the ones before, so a whole curve costs one cascade.

use super::diffusion::Diffusion;
use super::extremes::Extremes;
use super::graph::Node;
use super::kernel::{Flood, MOST_LANES};
use super::random::Stream;
use super::statistics::{Bounds, Estimate, Lift, Moments, add_each};
use serde::{Deserialize, Serialize};
use std::ops::{AddAssign, Range};

/// The seed sets along one curve.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeedSets {
    /// Each prefix of one list.
    Nested(Vec<Node>),
    /// A set for each point. The best pair need not contain the best single seed.
    Separate(Vec<Vec<Node>>),
}

impl SeedSets {
    pub fn largest(&self) -> &[Node] {
        match self {
            Self::Nested(seeds) => seeds,
            Self::Separate(sets) => sets.last().map_or(&[], Vec::as_slice),
        }
    }

    /// Whether a point starts from no seeds, and the seeds that it adds.
    pub fn step(&self, point: usize) -> (bool, &[Node]) {
        match self {
            Self::Nested(seeds) => (point == 0, &seeds[point..=point]),
            Self::Separate(sets) => (true, &sets[point]),
        }
    }

    pub fn points(&self) -> usize {
        match self {
            Self::Nested(seeds) => seeds.len(),
            Self::Separate(sets) => sets.len(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    runs: u64,
    sizes: Vec<Vec<Moments>>,
    /// Each method's size less the first method's, world by world.
    differences: Vec<Vec<Moments>>,
    /// Each is empty except under AIR.
    lifts: Vec<Vec<Lift>>,
    /// Until these come from [`Extremes::by_point`], runs that all agree get too wide a margin.
    pub extremes: Vec<Extremes>,
}

/// # Panics
/// If a curve has more points than the first.
pub fn score(
    diffusion: &Diffusion,
    methods: &[SeedSets],
    stream: Stream,
    worlds: Range<u64>,
    flood: &mut Flood,
) -> Curves {
    let kernel = diffusion.forward();
    let mut curves = Curves::new(methods, &worlds, diffusion.graph().node_count());
    let mut reference = vec![[0; MOST_LANES]; methods.first().map_or(0, SeedSets::points)];
    for group in kernel.lanes().groups(worlds) {
        for (method, sets) in methods.iter().enumerate() {
            flood.begin(kernel, stream, group.clone());
            let mut sizes = [0; MOST_LANES];
            for (point, reference) in reference[..sets.points()].iter_mut().enumerate() {
                let (afresh, added) = sets.step(point);
                if afresh {
                    flood.rewind(0);
                    sizes = [0; MOST_LANES];
                }
                let counted = flood.visits().len();
                flood.activate(added);
                flood.run(kernel);
                flood.count_since(counted, &mut sizes);
                if method == 0 {
                    *reference = sizes;
                }
                curves.record(method, point, &sizes[..flood.world_count()], reference);
            }
        }
    }
    curves
}

impl Curves {
    pub fn new(methods: &[SeedSets], worlds: &Range<u64>, nodes: usize) -> Self {
        let blank = |sets: &SeedSets| vec![Moments::default(); sets.points()];
        Self {
            runs: worlds.end - worlds.start,
            sizes: methods.iter().map(blank).collect(),
            differences: methods.iter().map(blank).collect(),
            lifts: vec![Vec::new(); methods.len()],
            extremes: vec![Extremes::unknown(nodes); methods.len()],
        }
    }

    /// `reference` has the first method's sizes in the same worlds.
    #[inline]
    pub fn record(&mut self, method: usize, point: usize, sizes: &[u32], reference: &[u32]) {
        self.sizes[method][point] += Moments::of(sizes.iter().map(|&size| size.into()));
        let pairs = sizes.iter().zip(reference);
        self.differences[method][point] +=
            Moments::of(pairs.map(|(&own, &first)| i64::from(own) - i64::from(first)));
    }

    pub fn record_lift(&mut self, method: usize, point: usize, lift: Lift) {
        self.lifts[method].resize(self.sizes[method].len(), Lift::default());
        self.lifts[method][point] += lift;
    }

    pub fn add(&mut self, more: &Self) {
        fn add_rows<T: AddAssign + Copy + Default>(totals: &mut Vec<Vec<T>>, more: &[Vec<T>]) {
            totals.resize(more.len(), Vec::new());
            totals.iter_mut().zip(more).for_each(|(curve, more)| add_each(curve, more));
        }
        self.runs += more.runs;
        if self.extremes.is_empty() {
            self.extremes.clone_from(&more.extremes);
        }
        add_rows(&mut self.sizes, &more.sizes);
        add_rows(&mut self.differences, &more.differences);
        add_rows(&mut self.lifts, &more.lifts);
    }

    pub fn lifts(&self, method: usize) -> Vec<Lift<Estimate>> {
        let own = &self.extremes[method];
        let estimate =
            |(point, lift): (usize, &Lift)| lift.estimate(self.runs, own.baseline, own.at(point));
        self.lifts[method].iter().enumerate().map(estimate).collect()
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn spreads(&self, method: usize) -> Vec<Estimate> {
        self.estimates(&self.sizes[method], &|point| self.extremes[method].at(point))
    }

    /// A method's spreads less those of the first method, with paired standard errors.
    pub fn differences(&self, method: usize) -> Vec<Estimate> {
        self.estimates(&self.differences[method], &|point| match method {
            0 => Bounds::default(),
            _ => self.extremes[method].difference(&self.extremes[0], point),
        })
    }

    fn estimates(&self, points: &[Moments], bounds: &dyn Fn(usize) -> Bounds) -> Vec<Estimate> {
        let estimate = |(point, moments): (usize, &Moments)| {
            moments.estimate(self.runs).allowing(bounds(point), self.runs)
        };
        points.iter().enumerate().map(estimate).collect()
    }
}
