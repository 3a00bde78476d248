//! Where to draw each node.
//!
//! Each connected part starts from its graph distances (`pivots`), which unfolds rings and
//! lattices, and then relaxes under forces (`forces`), which opens up communities. The parts are
//! packed around the largest.

mod forces;
mod pivots;
mod repulsion;

use super::graph::{Graph, Node};
use super::random::{Purpose, Stream};
use forces::Forces;
use std::f32::consts::TAU;

pub type Point = [f32; 2];

/// The room left around each part, in typical distances between neighbouring nodes.
const PART_MARGIN: f32 = 0.8;

pub struct Layout {
    /// Largest first.
    parts: Vec<Part>,
    node_count: usize,
    settled_parts: usize,
}

struct Part {
    members: Vec<Node>,
    forces: Forces,
}

impl Layout {
    /// `graph` holds both arcs of every edge.
    pub fn new(graph: &Graph) -> Self {
        let rng = &mut Stream::new(0, Purpose::Layout).rng();
        let mut local = vec![Node::MAX; graph.node_count()];
        let mut parts = Vec::new();
        for start in graph.nodes() {
            if local[start as usize] != Node::MAX {
                continue;
            }
            let mut members = vec![start];
            local[start as usize] = 0;
            let mut arcs = Vec::new();
            let mut next = 0;
            while let Some(&member) = members.get(next as usize) {
                for &other in graph.neighbours(member) {
                    if local[other as usize] == Node::MAX {
                        local[other as usize] = members.len() as Node;
                        members.push(other);
                    }
                    arcs.push((next, local[other as usize]));
                }
                next += 1;
            }
            let part = Graph::from_arcs(members.len(), arcs.iter().copied());
            let start = pivots::embed(&part, rng);
            let forces = Forces::new(part, start, rng);
            parts.push(Part { members, forces });
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.members.len()));
        Self { parts, node_count: graph.node_count(), settled_parts: 0 }
    }

    /// Moves about `moves` nodes one step each. Returns the share of the layout that is done.
    pub fn advance(&mut self, moves: usize) -> f32 {
        let mut moved = 0;
        while let Some(part) = self.parts.get_mut(self.settled_parts) {
            if part.forces.progress() >= 1.0 {
                self.settled_parts += 1;
            } else if moved < moves {
                part.forces.step();
                moved += part.members.len();
            } else {
                let done = |part: &Part| part.forces.progress() * part.members.len() as f32;
                return (self.parts.iter().map(done).sum::<f32>() / self.node_count as f32)
                    .min(0.99);
            }
        }
        1.0
    }

    /// The largest part sits in the middle, and the others in rings around it.
    pub fn positions(&self) -> Vec<Point> {
        let mut positions = vec![[0.0; 2]; self.node_count];
        let shapes: Vec<(Vec<Point>, f32)> = self.parts.iter().map(Part::shape).collect();
        let mut place = |index: usize, [x, y]: Point| {
            for (&member, point) in self.parts[index].members.iter().zip(&shapes[index].0) {
                positions[member as usize] = [x + point[0], y + point[1]];
            }
        };
        let Some(&(_, mut inner)) = shapes.first() else {
            return positions;
        };
        place(0, [0.0, 0.0]);
        let mut first = 1;
        while let Some(&(_, widest)) = shapes.get(first) {
            let orbit = inner + widest;
            let angle_of = |index: usize| 2.0 * libm::asinf(shapes[index].1 / orbit);
            let (mut end, mut used) = (first, 0.0);
            while end < shapes.len() && used + angle_of(end) <= TAU {
                used += angle_of(end);
                end += 1;
            }
            let mut angle = 0.0;
            for index in first..end {
                let share = angle_of(index) * TAU / used;
                let (sin, cos) = libm::sincosf(angle + share / 2.0);
                place(index, [orbit * cos, orbit * sin]);
                angle += share;
            }
            (first, inner) = (end, orbit + widest);
        }
        positions
    }
}

impl Part {
    /// Centred, and scaled to a radius that gives every part about the same room per node.
    fn shape(&self) -> (Vec<Point>, f32) {
        let points = self.forces.positions();
        let count = points.len() as f32;
        let centre = [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f32>() / count);
        let distance = |&[x, y]: &Point| libm::hypotf(x - centre[0], y - centre[1]).max(1e-9);
        let mut distances: Vec<f32> = points.iter().map(distance).collect();
        distances.sort_unstable_by(f32::total_cmp);
        // A few long tails would leave the rest of a large part no room, so they are drawn in.
        let core = distances[distances.len() * 4 / 5];
        let slack = core * (40.0 / count.sqrt()).max(0.35);
        let drawn_in =
            |far: f32| far.min(core) + slack * libm::atanf((far - core).max(0.0) / slack);
        let extent = drawn_in(distances[distances.len() - 1]);
        // Large parts are dense in the middle, so they need more than their share.
        let radius = 0.4 * (count - 1.0).sqrt() * (1.0 + libm::log10f(count));
        let scaled = |point: &Point| {
            let scale = drawn_in(distance(point)) / distance(point) * radius / extent;
            [0, 1].map(|axis| (point[axis] - centre[axis]) * scale)
        };
        (points.iter().map(scaled).collect(), radius + PART_MARGIN)
    }
}

/// The corners of the smallest box that holds the points.
pub fn bounds(points: &[Point]) -> (Point, Point) {
    let empty = ([f32::INFINITY; 2], [f32::NEG_INFINITY; 2]);
    points.iter().fold(empty, |(low, high), &[x, y]| {
        ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
    })
}
