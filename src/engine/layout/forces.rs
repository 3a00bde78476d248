//! Springs along edges against repulsion between all nodes, weighted by degree as in ForceAtlas2
//! (Jacomy and others, 2014). A step takes O(arcs + nodes × log nodes).

use super::Point;
use super::repulsion::BodyTree;
use crate::engine::graph::Graph;
use rand::{Rng, RngExt};

const INERTIA: f32 = 0.8;
/// Draws stragglers towards the middle, so that a long tail does not shrink the picture.
const GRAVITY: f32 = 0.03;

pub struct Forces {
    graph: Graph,
    masses: Vec<f32>,
    positions: Vec<Point>,
    velocities: Vec<Point>,
    /// The typical distance from the middle at the start.
    radius: f32,
    steps_done: u32,
    steps: u32,
}

impl Forces {
    pub fn new(graph: Graph, mut positions: Vec<Point>, rng: &mut impl Rng) -> Self {
        let count = graph.node_count();
        // The square root leaves room between leaves, which a plain degree packs tightly.
        let mass = |node| (1.0 + graph.out_degree(node) as f32).sqrt();
        let masses: Vec<f32> = graph.nodes().map(mass).collect();
        let radius = 2.0 * masses.iter().sum::<f32>() / (1.0 + graph.arc_count() as f32).sqrt();
        let scatter = positions.iter().map(|[x, y]| x * x + y * y).sum::<f32>() / count as f32;
        for coordinate in positions.iter_mut().flatten() {
            // The jitter parts nodes that are equally far from every pivot.
            let jitter = 0.02 * (rng.random::<f32>() - 0.5);
            *coordinate = radius * (*coordinate / scatter.sqrt().max(1e-9) + jitter);
        }
        let steps = match count {
            0..=2 => 1,
            3..=20 => 80,
            _ => (1_200_000 / count as u32).clamp(60, 300),
        };
        Self {
            graph,
            masses,
            positions,
            velocities: vec![[0.0; 2]; count],
            radius,
            steps_done: 0,
            steps,
        }
    }

    pub fn positions(&self) -> &[Point] {
        &self.positions
    }

    pub fn progress(&self) -> f32 {
        self.steps_done as f32 / self.steps as f32
    }

    pub fn step(&mut self) {
        let pushes = BodyTree::new(&self.positions, &self.masses).repulsion();
        let heat = 1.0 - self.progress();
        let speed_limit = self.radius * (0.001 + 0.1 * heat * heat);
        for (node, push) in self.graph.nodes().zip(pushes) {
            let index = node as usize;
            let (here, mass) = (self.positions[index], self.masses[index]);
            let mut force = [0, 1].map(|axis| mass * (push[axis] - GRAVITY * here[axis]));
            for &other in self.graph.neighbours(node) {
                let there = self.positions[other as usize];
                force = [0, 1].map(|axis| force[axis] + there[axis] - here[axis]);
            }
            let stiffness = 1.0 + self.graph.out_degree(node) as f32;
            let velocity = &mut self.velocities[index];
            *velocity = [0, 1].map(|axis| INERTIA * velocity[axis] + force[axis] / stiffness);
            let speed = (velocity[0] * velocity[0] + velocity[1] * velocity[1]).sqrt();
            *velocity = velocity.map(|along| along * speed_limit / speed.max(speed_limit));
            self.positions[index] = [here[0] + velocity[0], here[1] + velocity[1]];
        }
        self.steps_done += 1;
    }
}
