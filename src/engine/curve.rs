//! Spread against the number of seeds, for several methods in the same worlds.
//!
//! Adding a seed continues the cascade of the ones before, so a whole curve costs one cascade.

use super::diffusion::Diffusion;
use super::graph::Node;
use super::kernel::{Flood, LANES, world_groups};
use super::random::Stream;
use super::statistics::{Estimate, Moments, add_each};
use serde::{Deserialize, Serialize};
use std::ops::Range;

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

    fn points(&self) -> usize {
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
    let blank = |sets: &SeedSets| vec![Moments::default(); sets.points()];
    let mut curves = Curves {
        runs: worlds.end - worlds.start,
        sizes: methods.iter().map(blank).collect(),
        differences: methods.iter().map(blank).collect(),
    };
    let mut reference = vec![[0; LANES]; methods.first().map_or(0, SeedSets::points)];
    for group in world_groups(worlds) {
        for (method, sets) in methods.iter().enumerate() {
            flood.begin(kernel, stream, group.clone());
            let mut sizes = [0; LANES];
            for point in 0..sets.points() {
                let added = match sets {
                    SeedSets::Nested(seeds) => &seeds[point..=point],
                    SeedSets::Separate(sets) => {
                        flood.rewind(0);
                        sizes = [0; LANES];
                        &sets[point]
                    }
                };
                let counted = flood.visits().len();
                flood.activate(added);
                flood.run(kernel);
                flood.count_since(counted, &mut sizes);
                curves.sizes[method][point] += Moments::of(sizes.iter().map(|&size| size.into()));
                if method == 0 {
                    reference[point] = sizes;
                    continue;
                }
                let pairs = sizes.iter().zip(&reference[point]);
                curves.differences[method][point] +=
                    Moments::of(pairs.map(|(&own, &first)| i64::from(own) - i64::from(first)));
            }
        }
    }
    curves
}

impl Curves {
    pub fn add(&mut self, more: &Self) {
        self.runs += more.runs;
        for (totals, more) in
            [(&mut self.sizes, &more.sizes), (&mut self.differences, &more.differences)]
        {
            totals.resize(more.len(), Vec::new());
            for (curve, more) in totals.iter_mut().zip(more) {
                add_each(curve, more);
            }
        }
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn spreads(&self, method: usize) -> Vec<Estimate> {
        self.estimates(&self.sizes[method])
    }

    /// A method's spreads less those of the first method, with paired standard errors.
    pub fn differences(&self, method: usize) -> Vec<Estimate> {
        self.estimates(&self.differences[method])
    }

    fn estimates(&self, points: &[Moments]) -> Vec<Estimate> {
        points.iter().map(|point| point.estimate(self.runs)).collect()
    }
}
