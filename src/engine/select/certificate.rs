//! How close to the best the chosen seeds provably are, after OPIM-C (Tang, Tang, Xiao and Yuan,
//! 2018).
//!
//! The pool that chose the seeds bounds the best spread from above. A second pool bounds the
//! seeds' own spread from below. Both are Chernoff bounds, which hold for any independent sets with
//! the right mean. The allowed failure is shared among all the sizes that a pool can have, so the
//! result holds whenever the search decides to stop.

use super::reverse::STAGES;
use serde::Serialize;

/// What greedy is sure to reach with unlimited samples.
pub const GREEDY_RATIO: f64 = 1.0 - 1.0 / std::f64::consts::E;

/// A search draws its first pool anew at most this often.
pub const MAX_RESTARTS: u64 = 3;

/// Some of the sets in a pool.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub met: u64,
    pub of: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Certificate {
    /// The seeds' spread is at least this share of the best possible.
    pub ratio: f64,
    pub confidence: f64,
    pub spread_at_least: f64,
    pub best_at_most: f64,
}

impl Certificate {
    /// `seeds` comes from sets that did not choose them. `bound` limits any rival in the first pool.
    pub fn new(node_count: usize, k: usize, seeds: Share, bound: Share) -> Self {
        let nodes = node_count as f64;
        let failure = (1.0 / nodes).min(0.001);
        let looks = 2 * STAGES as u64 * (1 + MAX_RESTARTS);
        let slack = libm::log(looks as f64 / failure);
        let square = |root: f64| root * root;
        let root = (seeds.met as f64 + 2.0 * slack / 9.0).sqrt() - (slack / 2.0).sqrt();
        let lower = square(root.max(0.0)) - slack / 18.0;
        let upper = square((bound.met as f64 + slack / 2.0).sqrt() + (slack / 2.0).sqrt());
        let spread_at_least = (lower / seeds.of as f64 * nodes).max(k as f64);
        let best_at_most = (upper / bound.of as f64 * nodes).min(nodes);
        Self {
            ratio: (spread_at_least / best_at_most).min(1.0),
            confidence: 1.0 - failure,
            spread_at_least,
            best_at_most,
        }
    }
}
