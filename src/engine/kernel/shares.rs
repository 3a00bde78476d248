//! Linear Threshold in its live-arc form, in integers.
//!
//! The in-arcs of a node divide the range of a 31-bit draw into shares as wide as their weights.
//! The node's draw picks the one arc that it listens to, or none. The draw is a function of the
//! node's id, so testing an arc needs no per-node state and no gather.

use super::{Blocks, load, padded};
use crate::engine::graph::{Graph, Node};
use crate::engine::random::{Mixer, World};
use std::ops::Range;
use wide::{i32x4, u32x4};

const DRAW_BITS: u32 = 31;

/// Calls `share` with the start and end of each arc's share, in arc order.
fn divide(graph: &Graph, weights: &[f64], mut share: impl FnMut(u32, u32)) {
    // Rounding the running sum, not each weight, leaves no gap between shares.
    let scale = |sum: f64| (sum.min(1.0) * f64::from(1u32 << DRAW_BITS) + 0.5) as u32;
    let mut sums = vec![0.0; graph.node_count()];
    for (&target, &weight) in graph.targets().iter().zip(weights) {
        let sum = &mut sums[target as usize];
        share(scale(*sum), scale(*sum + weight));
        *sum += weight;
    }
}

pub fn ends(graph: &Graph, weights: &[f64]) -> Vec<u32> {
    let mut ends = Vec::with_capacity(weights.len());
    divide(graph, weights, |_, end| ends.push(end));
    ends
}

/// Forwards: which of a node's followers listen to it?
#[derive(Debug)]
pub struct Shares {
    targets: Vec<Node>,
    /// Starts and widths have their sign bits flipped, for a signed comparison.
    starts: Vec<u32>,
    widths: Vec<u32>,
}

impl Shares {
    pub fn new(graph: &Graph, weights: &[f64]) -> Self {
        const SIGN: u32 = 1 << 31;
        let (mut starts, mut widths) = (Vec::new(), Vec::new());
        divide(graph, weights, |start, end| {
            starts.push(start ^ SIGN);
            widths.push((end - start) ^ SIGN);
        });
        Self {
            targets: padded(graph.targets().iter().copied()),
            starts: padded(starts.into_iter()),
            widths: padded(widths.into_iter()),
        }
    }
}

impl Blocks for Shares {
    const WIDTH: u32 = 8;

    #[inline(always)]
    unsafe fn live(&self, world: World, mixer: Mixer, first: u32, valid: u32) -> u32 {
        let mut live = 0;
        for offset in (0..Self::WIDTH).step_by(4) {
            let at = first + offset;
            // SAFETY: the tables are padded by a block, and the caller keeps `first` within the arcs.
            let (targets, starts, widths): (u32x4, u32x4, i32x4) = unsafe {
                (load(&self.targets, at), load(&self.starts, at), load(&self.widths, at))
            };
            let into_share: i32x4 =
                bytemuck::cast((world.draw_four(targets, mixer) >> 1u32) - starts);
            live |= into_share.simd_lt(widths).to_bitmask() << offset;
        }
        live & valid
    }
}

/// Backwards: whom does a node listen to?
#[derive(Debug)]
pub struct Listeners {
    ends: Vec<u32>,
}

impl Listeners {
    pub fn new(ends: Vec<u32>) -> Self {
        Self { ends }
    }

    /// The live one among `arcs`, which are the in-arcs of `node`.
    #[inline(always)]
    pub fn live_arc(&self, world: World, node: Node, arcs: Range<usize>) -> Option<usize> {
        let ends = &self.ends[arcs.clone()];
        let draw = world.draw(node) >> 1;
        if draw >= *ends.last()? {
            return None;
        }
        // With equal weights that sum to 1, the usual case, this guess is right.
        let guess = ((u64::from(draw) * ends.len() as u64) >> DRAW_BITS) as usize;
        let start = ends[guess.saturating_sub(1)] * u32::from(guess > 0);
        let within = if (start..ends[guess]).contains(&draw) {
            guess
        } else {
            ends.partition_point(|&end| end <= draw)
        };
        Some(arcs.start + within)
    }
}
