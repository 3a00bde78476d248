//! Independent Cascade: sixteen coins per comparison.
//!
//! An arc is live when a 32-bit draw falls below its threshold. The top bytes nearly always settle
//! that, so the other bits are drawn only for the one arc in 256 whose bytes tie.

use super::blocks::{Blocks, Decided, Rule};
use super::lanes::{Lanes, Visit};
use crate::engine::graph::Graph;
use crate::engine::random::{Dice, Mixer};
use bytemuck::cast;
use std::hint::black_box;
use wide::{i8x16, u32x4};

#[derive(Debug)]
pub struct Coins {
    thresholds: Vec<u32>,
    /// Each block's top bytes, less 128: every instruction set can compare signed bytes.
    blocks: Blocks<[i8; WIDTH]>,
}

const WIDTH: usize = 16;
/// Stands for probability 1, which would take 33 bits.
const CERTAIN: u32 = u32::MAX;
/// Top bytes 0 and 1 both count as 1. That frees 0 for the places of a block that hold no arc.
const LEAST_TOP: u32 = 1;

pub fn thresholds(probabilities: &[f64]) -> Vec<u32> {
    let scale = |p: &f64| (p * (1u64 << 32) as f64 + 0.5) as u32;
    probabilities.iter().map(scale).collect()
}

fn signed(top: u32) -> i8 {
    (top ^ 0x80) as i8
}

impl Coins {
    pub fn new(graph: &Graph, lanes: Lanes, thresholds: Vec<u32>) -> Self {
        let blocks = Blocks::new(graph, lanes, WIDTH, |arcs| {
            let mut tops = [signed(0); WIDTH];
            for (top, &threshold) in tops.iter_mut().zip(&thresholds[arcs]) {
                *top = signed((threshold >> 24).max(LEAST_TOP));
            }
            tops
        });
        Self { thresholds, blocks }
    }

    /// Whether its top byte alone shows that an arc of the visit's row is live.
    #[inline(always)]
    pub fn is_surely_live(&self, mixer: Mixer, visit: Visit, place: usize) -> bool {
        let block = self.blocks.of_row(visit, place / WIDTH);
        let draws: [i8; WIDTH] = cast(mixer.draw(u32x4::splat(block)));
        let top = self.blocks.all[self.blocks.lanes.node(block) as usize].odds[place % WIDTH];
        draws[place % WIDTH].max(signed(LEAST_TOP)) < top
    }
}

impl Rule for Coins {
    type Odds = [i8; WIDTH];
    const MAY_TIE: bool = true;

    fn blocks(&self) -> &Blocks<Self::Odds> {
        &self.blocks
    }

    #[inline(never)]
    unsafe fn decide(&self, dice: Dice, blocks: &[[Visit; 4]], (bits, firsts): Decided) {
        let (mixer, least) = (dice.four_ways(), black_box(i8x16::splat(signed(LEAST_TOP))));
        let (all, lanes) = (self.blocks.all.as_slice(), self.blocks.lanes);
        for (blocks, (bits, firsts)) in blocks.iter().zip(bits.iter_mut().zip(firsts)) {
            let stirred = mixer.stir(u32x4::from_array(*blocks)).to_array();
            for place in 0..4 {
                // SAFETY: the caller vouches for the block.
                let block = unsafe { all.get_unchecked(lanes.node(blocks[place]) as usize) };
                let draws = cast::<_, i8x16>(mixer.finish(u32x4::splat(stirred[place]))).max(least);
                let tops = i8x16::from_array(block.odds);
                bits[place][0] = draws.simd_lt(tops).to_bitmask() as u16;
                bits[place][1] = draws.simd_eq(tops).to_bitmask() as u16;
                firsts[place] = block.first;
            }
        }
    }

    #[inline(always)]
    fn settler(&self, dice: Dice) -> impl Fn([u32x4; 2]) -> u32x4 {
        let (mixer, bits) = (dice.spare(), self.blocks.lanes.bits());
        move |[arcs, lanes]| {
            let thresholds =
                u32x4::from_array(arcs.to_array().map(|arc| self.thresholds[arc as usize]));
            let is_least = (thresholds >> 25u32).simd_eq(u32x4::ZERO);
            let open_bits = is_least.select(thresholds << 7u32, thresholds << 8u32);
            // Past 2²⁷ arcs the counters wrap, so two arcs that far apart share their low bits.
            mixer.draw(arcs << bits | lanes).simd_lt(open_bits)
                | thresholds.simd_eq(u32x4::splat(CERTAIN))
        }
    }
}
