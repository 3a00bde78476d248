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

    /// For a group of worlds, whose counters tell them apart. They start at its world `first`.
    pub fn dice(self, group: u64, first: u32) -> Dice {
        let keys = Self(self.word(!group));
        let World { outer, inner } = keys.world(0);
        Dice {
            outer: outer.wrapping_add(first),
            spare: inner,
            inners: bytemuck::cast([1, 2].map(|index| keys.word(index))),
        }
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

/// The keys of a group of worlds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dice {
    outer: u32,
    inners: [u32; 4],
    spare: u32,
}

impl Dice {
    /// Each counter has one word, wherever in a vector it stands.
    pub fn one_way(self) -> Mixer {
        std::hint::black_box(Mixer::new(self.outer, [self.inners[0]; 4]))
    }

    /// As [`Self::one_way`], and independent of both others.
    pub fn spare(self) -> Mixer {
        std::hint::black_box(Mixer::new(self.outer, [self.spare; 4]))
    }

    /// Each counter has four independent words, one for each place in a vector.
    pub fn four_ways(self) -> Mixer {
        std::hint::black_box(Mixer::new(self.outer, self.inners))
    }
}

/// Wellons' `triple32` on four words, keyed before its first and its second round.
///
/// Loops get it through `black_box`, as browsers build a visible constant anew on every turn.
#[derive(Clone, Copy)]
pub struct Mixer {
    outer: u32x4,
    inner: u32x4,
    multipliers: [u32x4; 3],
}

impl Mixer {
    #[inline(always)]
    fn new(outer: u32, inners: [u32; 4]) -> Self {
        let multipliers = [0xed5a_d4bb, 0xac4c_1b51, 0x3184_8bab].map(u32x4::splat);
        Self { outer: u32x4::splat(outer), inner: u32x4::from_array(inners), multipliers }
    }

    /// The first round.
    #[inline(always)]
    pub fn stir(self, counters: u32x4) -> u32x4 {
        let words = counters + self.outer;
        let words = (words ^ (words >> 17u32)) * self.multipliers[0];
        words ^ (words >> 11u32)
    }

    /// The other two.
    #[inline(always)]
    pub fn finish(self, stirred: u32x4) -> u32x4 {
        let words = (stirred ^ self.inner) * self.multipliers[1];
        let words = (words ^ (words >> 15u32)) * self.multipliers[2];
        words ^ (words >> 14u32)
    }

    #[inline(always)]
    pub fn draw(self, counters: u32x4) -> u32x4 {
        self.finish(self.stir(counters))
    }
}

impl World {
    #[inline(always)]
    pub fn draw(self, counter: u32) -> u32 {
        Mixer::new(self.outer, [self.inner; 4]).draw(u32x4::splat(counter)).to_array()[0]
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
