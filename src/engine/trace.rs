//! One cascade, try by try, for people to watch.
//!
//! This follows the models' own definitions, with real thresholds under LT, where the kernels use
//! the live-arc form. Coins belong to arcs and thresholds to nodes, so changing the seeds within
//! one world changes nothing else.

use super::diffusion::{Diffusion, Model};
use super::graph::Node;
use super::random::World;
use super::raw;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The source of an adoption that no neighbour prompted, or of one from outside the picture.
pub const NOBODY: Node = Node::MAX;

/// An active node's one try at a neighbour who was not yet active.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Attempt {
    pub source: Node,
    pub target: Node,
    /// Under LT, how full the target's threshold is after this try. Under IC, 0.
    pub filled: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Each activated its target. Under LT the source is the one who tipped it over.
    #[serde(with = "raw")]
    pub successes: Vec<Attempt>,
    #[serde(with = "raw")]
    pub failures: Vec<Attempt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub seeds: Vec<Node>,
    /// From step 1 on. The last one may hold only failures.
    pub steps: Vec<Step>,
}

impl Trace {
    /// Takes O(nodes + arcs tried). The seeds must be distinct.
    pub fn new(diffusion: &Diffusion, seeds: &[Node], world: World) -> Self {
        let graph = diffusion.graph();
        let mut active = vec![false; graph.node_count()];
        let mut pressure = vec![0.0; graph.node_count()];
        seeds.iter().for_each(|&seed| active[seed as usize] = true);
        let (mut steps, mut frontier) = (Vec::new(), seeds.to_vec());
        loop {
            let mut step = Step::default();
            for &source in &frontier {
                for (arc, (target, p)) in graph.row(source).zip(diffusion.out_arcs(source)) {
                    if active[target as usize] {
                        continue;
                    }
                    let (succeeds, filled) = match diffusion.model() {
                        Model::Ic => (world.fraction(arc as u32) < p, 0.0),
                        Model::Lt => {
                            pressure[target as usize] += p;
                            let filled = pressure[target as usize] / world.fraction(target);
                            (filled >= 1.0, filled.min(1.0) as f32)
                        }
                    };
                    active[target as usize] = succeeds;
                    let attempts = if succeeds { &mut step.successes } else { &mut step.failures };
                    attempts.push(Attempt { source, target, filled });
                }
            }
            if step == Step::default() {
                let seeds = seeds.to_vec();
                return Self { seeds, steps };
            }
            frontier = step.successes.iter().map(|attempt| attempt.target).collect();
            steps.push(step);
        }
    }

    /// A reverse-reachable set as it grows: all who would have reached `root` in one world.
    pub fn backwards(diffusion: &Diffusion, root: Node, world: World) -> Self {
        let (graph, mut chances) = diffusion.graph().reversed(diffusion.probabilities());
        if diffusion.model() == Model::Lt {
            // In the live-arc form, each node listens to at most one of its in-arcs.
            for node in graph.nodes() {
                let mut left = world.fraction(node);
                for weight in &mut chances[graph.row(node)] {
                    let is_heard = (0.0..*weight).contains(&left);
                    (left, *weight) = (left - *weight, f64::from(u8::from(is_heard)));
                }
            }
        }
        let reversed = Diffusion::new(graph.into(), Model::Ic, chances);
        Self::new(&reversed.expect("they are probabilities"), &[root], world)
    }

    /// The step at which a node that is no seed was activated, and by whom.
    pub fn activation(&self, node: Node) -> Option<(usize, Node)> {
        (1..).zip(&self.steps).find_map(|(number, step)| {
            step.successes
                .iter()
                .find(|tried| tried.target == node)
                .map(|tried| (number, tried.source))
        })
    }

    /// How many are active after each step, from step 0.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![self.seeds.len()];
        for step in &self.steps {
            sizes.push(sizes[sizes.len() - 1] + step.successes.len());
        }
        sizes
    }
}
