//! The smallest and the largest cascade that chance allows, which runs alone cannot tell.

use super::curve::SeedSets;
use super::diffusion::Model;
use super::dynamics::Dynamics;
use super::graph::Node;
use super::statistics::Bounds;
use serde::{Deserialize, Serialize};

/// Weights such as three thirds may sum to just under 1.
const CERTAIN: f64 = 1.0 - 1e-9;

/// Bounds on the size at each step of a cascade, or at each point of a curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extremes {
    /// The last holds from there on.
    sizes: Vec<Bounds>,
    /// With no seeds.
    pub baseline: Bounds,
    /// For each point of a curve, whether the first curve has the same seeds there.
    as_first: Vec<bool>,
}

impl Extremes {
    /// What holds without a look at the arcs.
    pub fn unknown(nodes: usize) -> Self {
        let any = Bounds { least: 0, most: nodes as i32 };
        Self { sizes: vec![any], baseline: any, as_first: Vec::new() }
    }

    pub fn by_step(dynamics: &Dynamics, seeds: &[Node]) -> Self {
        let sizes = Search::new(dynamics).add(seeds);
        Self { sizes, baseline: baseline(dynamics), as_first: Vec::new() }
    }

    /// One for each curve.
    pub fn by_point(dynamics: &Dynamics, methods: &[SeedSets]) -> Vec<Self> {
        let curve = |sets: &SeedSets| {
            let (mut search, mut sizes) = (Search::new(dynamics), Vec::new());
            for point in 0..sets.points() {
                let (afresh, added) = sets.step(point);
                if afresh && point > 0 {
                    search = Search::new(dynamics);
                }
                sizes.extend(search.add(added).pop());
            }
            let as_first = same_seeds([sets, &methods[0]], dynamics.graph().node_count());
            Self { sizes, baseline: baseline(dynamics), as_first }
        };
        methods.iter().map(curve).collect()
    }

    pub fn at(&self, index: usize) -> Bounds {
        self.sizes[index.min(self.sizes.len() - 1)]
    }

    pub fn last(&self) -> Bounds {
        self.at(usize::MAX)
    }

    /// Of the size less that of the `first` curve in the same world.
    pub fn difference(&self, first: &Self, point: usize) -> Bounds {
        match self.as_first.get(point) {
            Some(true) => Bounds::default(),
            _ => self.at(point).minus(first.at(point)),
        }
    }
}

fn baseline(dynamics: &Dynamics) -> Bounds {
    let unaided = matches!(dynamics, Dynamics::Air(process) if !process.is_gated());
    Bounds { least: 0, most: if unaided { dynamics.graph().node_count() as i32 } else { 0 } }
}

/// For each point of the first of two curves, whether both have the same seeds.
fn same_seeds(curves: [&SeedSets; 2], nodes: usize) -> Vec<bool> {
    let (mut holds, mut seeds) = ([vec![false; nodes], vec![false; nodes]], [vec![], vec![]]);
    let mut shared = 0;
    let same = |point| {
        for (own, other) in [(0, 1), (1, 0)] {
            let (afresh, added) = curves[own].step(point);
            while afresh && let Some(seed) = seeds[own].pop() {
                holds[own][seed] = false;
                shared -= usize::from(holds[other][seed]);
            }
            for seed in added.iter().map(|&seed| seed as usize) {
                if !std::mem::replace(&mut holds[own][seed], true) {
                    seeds[own].push(seed);
                    shared += usize::from(holds[other][seed]);
                }
            }
        }
        seeds.iter().all(|seeds| seeds.len() == shared)
    };
    (0..curves[0].points()).map(same).collect()
}

/// Whom a growing set of seeds is sure to reach, and whom it may.
struct Search<'a> {
    dynamics: &'a Dynamics,
    sure: Reached,
    possible: Reached,
    /// Under LT, the weight that each node is sure to feel.
    weights: Vec<f64>,
}

impl<'a> Search<'a> {
    fn new(dynamics: &'a Dynamics) -> Self {
        let nodes = dynamics.graph().node_count();
        let none = || Reached { has: vec![false; nodes], count: 0 };
        Self { dynamics, sure: none(), possible: none(), weights: vec![0.0; nodes] }
    }

    /// Returns the bounds after each step, until they stay the same.
    fn add(&mut self, seeds: &[Node]) -> Vec<Bounds> {
        let Self { dynamics, sure, possible, weights } = self;
        let is_sure = |arc: usize, target: Node| match dynamics {
            Dynamics::Arcs(arcs) if arcs.model() == Model::Ic => arcs.probabilities()[arc] == 1.0,
            Dynamics::Arcs(arcs) => {
                weights[target as usize] += arcs.probabilities()[arc];
                weights[target as usize] >= CERTAIN
            }
            Dynamics::Air(_) => false,
        };
        let least = sure.grow(dynamics, seeds, is_sure);
        let most = possible.grow(dynamics, seeds, |arc, _| match dynamics {
            Dynamics::Arcs(arcs) => arcs.probabilities()[arc] > 0.0,
            Dynamics::Air(_) => true,
        });
        let unaided = baseline(dynamics).most;
        let bounds = |step: usize| {
            let [least, most] = [&least, &most].map(|counts| counts[step.min(counts.len() - 1)]);
            Bounds { least, most: if step == 0 { most } else { most.max(unaided) } }
        };
        (0..=least.len().max(most.len())).map(bounds).collect()
    }
}

struct Reached {
    has: Vec<bool>,
    count: i32,
}

impl Reached {
    /// Returns the count after each step. `crosses` is given an arc and its target.
    fn grow(
        &mut self,
        dynamics: &Dynamics,
        seeds: &[Node],
        mut crosses: impl FnMut(usize, Node) -> bool,
    ) -> Vec<i32> {
        let (graph, mut wave, mut counts) = (dynamics.graph(), seeds.to_vec(), Vec::new());
        wave.retain(|&seed| !std::mem::replace(&mut self.has[seed as usize], true));
        loop {
            self.count += wave.len() as i32;
            counts.push(self.count);
            for source in std::mem::take(&mut wave) {
                for (arc, &target) in graph.row(source).zip(graph.neighbours(source)) {
                    if !self.has[target as usize] && crosses(arc, target) {
                        self.has[target as usize] = true;
                        wave.push(target);
                    }
                }
            }
            if wave.is_empty() {
                return counts;
            }
        }
    }
}
