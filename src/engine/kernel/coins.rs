//! Independent Cascade: sixteen coins per comparison.
//!
//! An arc is live when a 32-bit draw falls below its threshold. The top bytes nearly always settle
//! that, so the other 24 bits are drawn only for the one arc in 256 whose bytes tie.

use super::{Blocks, load, padded};
use crate::engine::random::{Mixer, World};
use wide::{i8x16, u32x4};

#[derive(Debug)]
pub struct Coins {
    thresholds: Vec<u32>,
    /// Top bytes, less 128: every instruction set can compare signed bytes.
    tops: Vec<i8>,
}

/// Stands for probability 1, which would take 33 bits.
const CERTAIN: u32 = u32::MAX;
const LOW_BITS: u32 = 0x00ff_ffff;
/// Blocks use counters below this, and ties use those from here on.
const TIE_COUNTERS: u32 = 3 << 30;

pub fn thresholds(probabilities: &[f64]) -> Vec<u32> {
    let scale = |p: &f64| (p * (1u64 << 32) as f64 + 0.5) as u32;
    probabilities.iter().map(scale).collect()
}

impl Coins {
    pub fn new(thresholds: Vec<u32>) -> Self {
        let tops = padded(thresholds.iter().map(|threshold| ((threshold >> 24) ^ 0x80) as i8));
        Self { thresholds, tops }
    }

    #[inline(always)]
    fn settle_ties(&self, world: World, first: u32, mut ties: u32) -> u32 {
        let mut live = 0;
        while ties != 0 {
            let bit = ties.trailing_zeros();
            ties &= ties - 1;
            let threshold = self.thresholds[(first + bit) as usize];
            let draw = world.draw(TIE_COUNTERS + first + bit) & LOW_BITS;
            live |= u32::from((draw < threshold & LOW_BITS) | (threshold == CERTAIN)) << bit;
        }
        live
    }
}

impl Blocks for Coins {
    const WIDTH: u32 = 16;

    #[inline(always)]
    unsafe fn live(&self, world: World, mixer: Mixer, first: u32, valid: u32) -> u32 {
        let counters = u32x4::splat(first * 4) + u32x4::from_array([0, 1, 2, 3]);
        let draws: i8x16 = bytemuck::cast(world.draw_four(counters, mixer));
        // SAFETY: `tops` is padded by a block, and the caller keeps `first` within the arcs.
        let tops: i8x16 = unsafe { load(&self.tops, first) };
        let live = draws.simd_lt(tops).to_bitmask() & valid;
        let ties = draws.simd_eq(tops).to_bitmask() & valid;
        live | self.settle_ties(world, first, ties)
    }
}
