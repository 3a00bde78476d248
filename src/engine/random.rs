//! Randomness addressed by (random seed, purpose, world, counter), and never by order of use.
//!
//! Any worker can evaluate any coin of any world. So results do not depend on how work is split,
//! and two seed sets meet the very same coin flips.

use rand::{Rng, RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};
use wide::u32x4;

/// Each purpose has samples of its own. The numbers are part of every shared link's results.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Generate = 1,
    Probabilities = 2,
    Layout = 3,
    Trace = 4,
    Score = 5,
    Choose = 6,
    Certify = 7,
    PlayOff = 8,
    RandomSeeds = 9,
    Plant = 10,
    Learn = 11,
    Evaluate = 12,
    Touch = 13,
    Sample = 14,
}

/// An endless, addressable sequence of worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream(u64);

impl Stream {
    pub fn new(rng_seed: u64, purpose: Purpose) -> Self {
        Self(Self(rng_seed).word(0)).fork(purpose as u64)
    }

    /// An independent stream.
    pub fn fork(self, index: u64) -> Self {
        Self(Self(!self.0).word(index))
    }

    /// Output `index` of SplitMix64 (Steele, Lea and Flood, 2014).
    #[inline]
    pub fn word(self, index: u64) -> u64 {
        let step = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut word = self.0.wrapping_add(step);
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    }

    #[inline]
    pub fn world(self, index: u64) -> World {
        let word = self.word(index);
        World { outer: word as u32, inner: (word >> 32) as u32 }
    }

    /// A sequential generator that gives the same numbers in wasm and natively.
    pub fn rng(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }
}

/// One outcome of every coin and threshold in the network.
#[derive(Clone, Copy, Debug, Default)]
pub struct World {
    outer: u32,
    inner: u32,
}

/// Those of Wellons' `triple32`.
const MULTIPLIERS: [u32; 3] = [0xed5a_d4bb, 0xac4c_1b51, 0x3184_8bab];

/// The multipliers, hidden from the optimiser: browsers build a vector constant anew on every turn of a loop.
#[derive(Clone, Copy)]
pub struct Mixer([u32x4; 3]);

impl Mixer {
    #[inline(always)]
    pub fn load() -> Self {
        std::hint::black_box(Self(MULTIPLIERS.map(u32x4::splat)))
    }
}

impl World {
    /// Four uniform words. Three multiply-and-shift rounds, keyed before the first and the second.
    #[inline(always)]
    pub fn draw_four(self, counters: u32x4, Mixer([first, second, third]): Mixer) -> u32x4 {
        let mut words = counters + u32x4::splat(self.outer);
        words = (words ^ (words >> 17u32)) * first;
        words = (words ^ (words >> 11u32) ^ u32x4::splat(self.inner)) * second;
        words = (words ^ (words >> 15u32)) * third;
        words ^ (words >> 14u32)
    }

    #[inline(always)]
    pub fn draw(self, counter: u32) -> u32 {
        self.draw_four(u32x4::splat(counter), Mixer(MULTIPLIERS.map(u32x4::splat))).to_array()[0]
    }

    /// Uniform in (0, 1).
    pub fn fraction(self, counter: u32) -> f64 {
        (f64::from(self.draw(counter)) + 0.5) / (1u64 << 32) as f64
    }
}

/// With mean 1. These samplers use libm, where rand_distr would use the platform's logarithm.
pub fn exponential(rng: &mut impl Rng) -> f64 {
    -libm::log(rng.sample(rand::distr::Open01))
}

/// With mean 0 and variance 1.
pub fn normal(rng: &mut impl Rng) -> f64 {
    (2.0 * exponential(rng)).sqrt() * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
}

/// A place drawn in proportion to its weight, or the first if all are 0.
pub fn weighted(weights: &[f64], rng: &mut impl Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let passes = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(passes).unwrap_or(0)
}
