//! Repulsion between all pairs, with far cells taken as single bodies (Barnes and Hut, 1986).
//!
//! The bodies of a leaf share one walk of the tree, and then sum its result four at a time.

use super::{Point, bounds};
use std::ops::Range;
use wide::f32x4;

const LEAF_SIZE: usize = 24;
/// A cell counts as one body once it is this many of its own widths away.
const FAR: f32 = 1.0;
/// Keeps the force finite between bodies that coincide, a body and itself among them.
const SOFTENING: f32 = 0.01;

#[derive(Clone, Copy)]
struct Body {
    at: Point,
    mass: f32,
    node: usize,
}

struct Cell {
    bodies: Range<usize>,
    whole: Body,
    low: Point,
    high: Point,
    /// The next cell that is not inside this one. Children follow their parent.
    after: usize,
}

pub struct BodyTree {
    bodies: Vec<Body>,
    cells: Vec<Cell>,
}

impl BodyTree {
    pub fn new(positions: &[Point], masses: &[f32]) -> Self {
        let body = |(node, (&at, &mass))| Body { at, mass, node };
        let mut tree = Self {
            bodies: positions.iter().zip(masses).enumerate().map(body).collect(),
            cells: Vec::new(),
        };
        tree.split(0..positions.len(), bounds(positions));
        tree
    }

    /// Halves the bodies along the longer side, which keeps the tree balanced.
    fn split(&mut self, range: Range<usize>, (low, high): (Point, Point)) {
        let bodies = &mut self.bodies[range.clone()];
        let mass: f32 = bodies.iter().map(|body| body.mass).sum();
        let moment = |axis: usize| bodies.iter().map(|body| body.mass * body.at[axis]).sum::<f32>();
        let whole = Body { at: [moment(0) / mass, moment(1) / mass], mass, node: 0 };
        let index = self.cells.len();
        self.cells.push(Cell { bodies: range.clone(), whole, low, high, after: 0 });
        if bodies.len() > LEAF_SIZE {
            let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
            let half = bodies.len() / 2;
            bodies.select_nth_unstable_by(half, |a, b| a.at[axis].total_cmp(&b.at[axis]));
            let (mut first_high, mut second_low) = (high, low);
            (first_high[axis], second_low[axis]) = (bodies[half].at[axis], bodies[half].at[axis]);
            self.split(range.start..range.start + half, (low, first_high));
            self.split(range.start + half..range.end, (second_low, high));
        }
        self.cells[index].after = self.cells.len();
    }

    /// For each node, the sum over the others of mass over distance, pointing away from them.
    pub fn repulsion(&self) -> Vec<Point> {
        let mut pushes = vec![[0.0; 2]; self.bodies.len()];
        let mut sources: Vec<Body> = Vec::new();
        for leaf in self.cells.iter().filter(|cell| cell.bodies.len() <= LEAF_SIZE) {
            self.gather(leaf, &mut sources);
            for four in self.bodies[leaf.bodies.clone()].chunks(4) {
                let along = |axis: usize| {
                    f32x4::from_array([0, 1, 2, 3].map(|lane| four[lane % four.len()].at[axis]))
                };
                let (x, y) = (along(0), along(1));
                let (mut push_x, mut push_y) = (f32x4::ZERO, f32x4::ZERO);
                for source in &sources {
                    let (dx, dy) = (x - source.at[0], y - source.at[1]);
                    let strength = f32x4::splat(source.mass) / (dx * dx + dy * dy + SOFTENING);
                    push_x += dx * strength;
                    push_y += dy * strength;
                }
                for (lane, body) in four.iter().enumerate() {
                    pushes[body.node] = [push_x.as_array()[lane], push_y.as_array()[lane]];
                }
            }
        }
        pushes
    }

    fn gather(&self, leaf: &Cell, sources: &mut Vec<Body>) {
        sources.clear();
        let mut index = 0;
        while let Some(cell) = self.cells.get(index) {
            let at = cell.whole.at;
            let gap =
                [0, 1].map(|axis| at[axis] - at[axis].max(leaf.low[axis]).min(leaf.high[axis]));
            let width = FAR * (cell.high[0] - cell.low[0]).max(cell.high[1] - cell.low[1]);
            if gap[0] * gap[0] + gap[1] * gap[1] > width * width {
                sources.push(cell.whole);
                index = cell.after;
                continue;
            }
            if cell.bodies.len() <= LEAF_SIZE {
                sources.extend_from_slice(&self.bodies[cell.bodies.clone()]);
            }
            index += 1;
        }
    }
}
