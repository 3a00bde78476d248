//! Linear Threshold in its live-arc form, in integers.
//!
//! The in-arcs of a node divide the range of a 31-bit draw into shares as wide as their weights.
//! The node's draw picks the one arc that it listens to, or none. The draw is a function of the
//! node's id, so testing an arc needs no per-node state and no gather.

use super::blocks::{Blocks, Decided, HAS_TAIL, Rule};
use super::lanes::{Lanes, Visit};
use super::quads::{self, read};
use crate::engine::graph::Graph;
use crate::engine::random::Dice;
use wide::{i32x4, u32x4};

const DRAW_BITS: u32 = 31;

/// Calls `share` with the start and end of each arc's share, in arc order.
pub fn divide(graph: &Graph, weights: &[f64], mut share: impl FnMut(u32, u32)) {
    // Rounding the running sum, not each weight, leaves no gap between shares.
    let scale = |sum: f64| (sum.min(1.0) * f64::from(1u32 << DRAW_BITS) + 0.5) as u32;
    let mut sums = vec![0.0; graph.node_count()];
    for (&target, &weight) in graph.targets().iter().zip(weights) {
        let sum = &mut sums[target as usize];
        share(scale(*sum), scale(*sum + weight));
        *sum += weight;
    }
}

/// Which of a node's followers listen to it?
#[derive(Debug)]
pub struct Shares {
    /// Each has a bit for each of its arcs.
    blocks: Blocks<u32>,
    /// Each arc's target, as a visit in lane 0. These three tables are padded by a block.
    targets: Vec<Visit>,
    /// Starts and widths have their sign bits flipped, for a signed comparison.
    starts: Vec<u32>,
    widths: Vec<u32>,
}

impl Shares {
    const WIDTH: usize = 8;

    pub fn new(graph: &Graph, lanes: Lanes, weights: &[f64]) -> Self {
        const SIGN: u32 = 1 << 31;
        let [mut targets, mut starts, mut widths] =
            [(); 3].map(|()| Vec::with_capacity(weights.len() + Self::WIDTH));
        targets.extend(graph.targets().iter().map(|&target| lanes.visit(target, 0)));
        divide(graph, weights, |start, end| {
            starts.push(start ^ SIGN);
            widths.push((end - start) ^ SIGN);
        });
        for table in [&mut targets, &mut starts, &mut widths] {
            table.extend([0; Self::WIDTH]);
        }
        let blocks = Blocks::new(graph, lanes, Self::WIDTH, |arcs| (1 << arcs.len()) - 1);
        Self { blocks, targets, starts, widths }
    }
}

impl Rule for Shares {
    type Odds = u32;

    fn blocks(&self) -> &Blocks<u32> {
        &self.blocks
    }

    #[inline(never)]
    unsafe fn decide(&self, dice: Dice, blocks: &[[Visit; 4]], (bits, firsts): Decided) {
        let (blocks, bits, firsts) =
            (blocks.as_flattened(), bits.as_flattened_mut(), firsts.as_flattened_mut());
        let (all, lanes) = (self.blocks.all.as_slice(), self.blocks.lanes);
        for (&block, (bits, first)) in blocks.iter().zip(bits.iter_mut().zip(&mut *firsts)) {
            // SAFETY: the caller vouches for the block.
            let block = unsafe { all.get_unchecked(lanes.node(block) as usize) };
            (*bits, *first) = (bytemuck::cast(block.odds), block.first);
        }
        let (mixer, lane) = (dice.one_way(), quads::held(lanes.mask()));
        let (targets, starts, widths) = (&self.targets[..], &self.starts[..], &self.widths[..]);
        for (&block, (bits, &first)) in blocks.iter().zip(bits.iter_mut().zip(&*firsts)) {
            let (lane, mut live) = (u32x4::splat(block) & lane, 0);
            for offset in [0, 4] {
                let at = (first & !HAS_TAIL) as usize + offset;
                // SAFETY: the tables are padded by a block.
                let (targets, starts, widths): (u32x4, u32x4, i32x4) =
                    unsafe { (read(targets, at), read(starts, at), read(widths, at)) };
                let into_share: i32x4 =
                    bytemuck::cast((mixer.draw(targets | lane) >> 1u32) - starts);
                live |= into_share.simd_lt(widths).to_bitmask() << offset;
            }
            bits[0] &= live as u16;
        }
    }
}
