//! When a pool of reverse-reachable sets is large enough, and how far to grow it if not.

use super::cover::Cover;
use super::reverse::{POOL_SIZES, STAGES, pool_size_for};

/// The default stops once the sampling error of the last seed's gain, times the number of picks, is
/// this share of the spread. Seeds then fall short of the best by about a tenth of that.
const RESOLUTION: f64 = 0.025;
/// Small networks get at least this much work. Their sets are tiny, so it buys about 100,000.
const LEAST_WORK: f64 = 5e5;
/// Members held at most, at 4 bytes each and up to as much again for their index.
const MOST_STORED: f64 = 40e6;
/// Once the last pick has met this many sets, the pool foretells how large it must be.
const TELLING_GAIN: u32 = 20;
const LONG_STEP: f64 = 12.0;
/// A seed is settled only once it has met this many sets.
const SETTLING_GAIN: u32 = 40;

/// A pool's size and cost so far.
pub struct Effort {
    pub sets: u64,
    pub work: u64,
    nodes: usize,
    arcs: usize,
}

impl Effort {
    pub fn new(nodes: usize, arcs: usize) -> Self {
        Self { sets: 0, work: 0, nodes, arcs }
    }

    /// The default spends no more than this, so its time is linear in the size of the network.
    pub fn most_work(&self) -> u64 {
        60_000_000 + 25 * (self.nodes + self.arcs) as u64
    }

    /// The next pool size, while sets have cost less than it would to choose among them.
    pub fn next_unseen(&self) -> Option<u64> {
        let growth = LEAST_WORK / 2.0 / self.work.max(1) as f64;
        (growth > 5.0).then(|| pool_size_for(growth.min(LONG_STEP) * self.sets as f64))
    }

    /// The next pool size on the way to near-best seeds, or `None` to stop.
    pub fn next_for_quality(&self, cover: &Cover) -> Option<u64> {
        // Evenly spaced roots count a node's own sets without noise.
        let own_sets = self.sets as f64 / self.nodes as f64;
        let last_gain = cover.picks.last().map_or(0.0, |&(_, gain)| f64::from(gain));
        let noise = (last_gain - own_sets).max(last_gain / 4.0).max(1.0).sqrt();
        // Settled seeds swell the spread without telling the picks apart, so their part is capped.
        let by_picks: u64 = cover.picks.iter().map(|&(_, gain)| u64::from(gain)).sum();
        let spread = (cover.covered as f64).min(1.5 * by_picks as f64).max(1.0);
        let coarseness = cover.picks.len() as f64 * noise / spread / RESOLUTION;
        let work = self.work.max(1) as f64;
        let growth = (coarseness * coarseness).max(LEAST_WORK / work);
        // Beside a giant that settled seeds reach already, the picks can matter only a little.
        let share_of_work = if 10 * by_picks < cover.covered { 0.4 } else { 0.8 };
        self.grown(cover, growth.min(share_of_work * self.most_work() as f64 / work))
    }

    /// The next pool size on the way to certifying `goal`, or `None` to stop.
    pub fn next_for_ratio(&self, cover: &Cover, ratio: f64, goal: f64) -> Option<u64> {
        if ratio >= goal {
            return None;
        }
        // The gap between the ratio and its limit shrinks as the square root of the size.
        let limit = cover.covered as f64 / cover.bound.max(1) as f64;
        let shrink = (limit - ratio) / (limit - goal).max(1e-3);
        // Falling just short costs a whole further look, so it aims high.
        self.grown(cover, (1.5 * shrink * shrink).max(1.5))
    }

    fn grown(&self, cover: &Cover, growth: f64) -> Option<u64> {
        // A small pool says little, so it grows in steps, which are long while they are cheap.
        let is_telling = cover.picks.last().is_some_and(|&(_, gain)| gain >= TELLING_GAIN);
        let is_cheap = (self.work as f64) < LEAST_WORK / 2.0;
        let longest_step = if is_telling || is_cheap { LONG_STEP } else { 3.5 };
        let room = MOST_STORED / cover.stored.max(1) as f64 / 1.25;
        let mut growth = growth.min(longest_step).min(room);
        // Large sets are dear, and are thrown away once a seed is settled.
        if let [(_, gain @ ..SETTLING_GAIN), _, ..] = cover.picks[..]
            && sets_are_large(cover, self.sets)
        {
            growth = growth.min(1.2 * f64::from(SETTLING_GAIN) / f64::from(gain));
        }
        (growth > 1.0 && self.sets < POOL_SIZES[STAGES - 1])
            .then(|| pool_size_for(growth * self.sets as f64))
    }
}

fn sets_are_large(cover: &Cover, sets: u64) -> bool {
    cover.stored > (16 * sets).max(80_000)
}

/// How many of the first picks to fix for good, after HIST (Guo, Wang, Wei and Chen, 2020).
///
/// Where cascades are giant, so are the sets. Nearly all of those hold one of a few hubs, and once
/// such a hub is a seed, a set can stop on meeting it. Only picks far ahead of the last are fixed.
pub fn seeds_to_settle(cover: &Cover, sets: u64) -> usize {
    let are_large = sets_are_large(cover, sets);
    let last_gain = cover.picks.last().map_or(0, |&(_, gain)| gain);
    let sure = |&&(_, gain): &&(_, u32)| are_large && gain >= SETTLING_GAIN.max(6 * last_gain);
    cover.picks.iter().take_while(sure).count().min(cover.picks.len().saturating_sub(1))
}
