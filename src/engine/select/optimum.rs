//! The true optimum on small graphs: the exact spread of every possible seed set.

use crate::engine::diffusion::Diffusion;
use crate::engine::exact::{Exact, MAX_WORK, TooLarge};
use crate::engine::graph::Node;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most seed sets tried, over all sizes up to `k`.
pub const MAX_SETS: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub seeds: Vec<Node>,
    pub spread: f64,
}

impl Best {
    /// Keeps the better of two. Spreads that differ only by rounding go to the lower ids.
    pub fn keep_better(best: &mut Option<Self>, other: Self) {
        let rank = |set: &Self| (set.spread * 1e9).round() as u64;
        let loses = |set: &Self| (rank(&other), &set.seeds) > (rank(set), &other.seeds);
        if best.as_ref().is_none_or(loses) {
            *best = Some(other);
        }
    }
}

/// The ways to choose `size` of `count`, or `u64::MAX` if that is more.
pub fn combinations(count: usize, size: usize) -> u64 {
    let Some(others) = count.checked_sub(size) else {
        return 0;
    };
    let grow =
        |ways: u64, taken| Some(ways.checked_mul((count - taken) as u64)? / (taken as u64 + 1));
    (0..size.min(others)).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// Tries `forced` with each of the numbered choices of `size` candidates.
/// Returns the best and the work done.
pub fn search(
    diffusion: &Diffusion,
    forced: &[Node],
    candidates: &[Node],
    size: usize,
    numbers: Range<u64>,
) -> Result<(Option<Best>, u64), TooLarge> {
    let (mut best, mut work) = (None, 0);
    for number in numbers {
        let mut seeds = forced.to_vec();
        seeds.extend(combination(candidates, size, number));
        let exact = Exact::solve(diffusion, &seeds, MAX_WORK)?;
        work += exact.work;
        let spread = exact.spread();
        Best::keep_better(&mut best, Best { seeds, spread });
    }
    Ok((best, work))
}

/// The choice with this number, in lexicographic order.
fn combination(candidates: &[Node], size: usize, mut number: u64) -> Vec<Node> {
    let mut chosen = Vec::with_capacity(size);
    for (index, &candidate) in candidates.iter().enumerate() {
        if chosen.len() == size {
            break;
        }
        let with_it = combinations(candidates.len() - index - 1, size - chosen.len() - 1);
        if number < with_it {
            chosen.push(candidate);
        } else {
            number -= with_it;
        }
    }
    chosen
}
