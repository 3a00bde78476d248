//! The true robust ratio, on tiny graphs.
//!
//! Spread is linear in each probability, so a ratio of two spreads is monotone in each, and the
//! worst case is at a corner of the intervals.

use super::Intervals;
use crate::engine::diffusion::{Diffusion, Model};
use crate::engine::exact::Exact;
use crate::engine::graph::{Graph, Node};
use crate::engine::select::Budget;
use crate::engine::select::optimum::{combinations, search};
use std::sync::Arc;

/// Corners times seed sets.
const MOST_SPREADS: u64 = 60_000;
const MOST_WORK: u64 = 60_000_000;

/// For each of `sets`, against the best seeds within `budget`. There are none if it would take too long.
pub fn true_ratios(
    graph: &Arc<Graph>,
    intervals: &Intervals,
    budget: &Budget,
    sets: &[Vec<Node>],
) -> Option<Vec<f64>> {
    let uncertain: Vec<usize> =
        (0..graph.arc_count()).filter(|&arc| intervals.lower[arc] < intervals.upper[arc]).collect();
    let candidates = budget.candidates(graph.node_count());
    let (corners, choices) =
        (1u64 << uncertain.len().min(63), combinations(candidates.len(), budget.free_places()));
    if corners.saturating_mul(choices) > MOST_SPREADS {
        return None;
    }
    let (mut ratios, mut work) = (vec![1.0f64; sets.len()], 0);
    for corner in 0..corners {
        let mut probabilities = intervals.lower.clone();
        for (_, &arc) in uncertain.iter().enumerate().filter(|(bit, _)| corner >> bit & 1 == 1) {
            probabilities[arc] = intervals.upper[arc];
        }
        let (diffusion, mut best) =
            (Diffusion::new(graph.clone(), Model::Ic, probabilities).ok()?, 0.0f64);
        for choice in 0..choices {
            let (found, spent) = search(
                &diffusion,
                &budget.forced,
                &candidates,
                budget.free_places(),
                choice..choice + 1,
            )
            .ok()?;
            (best, work) =
                (best.max(found?.spread), Some(work + spent).filter(|&work| work < MOST_WORK)?);
        }
        for (ratio, seeds) in ratios.iter_mut().zip(sets) {
            *ratio = ratio.min(Exact::solve(&diffusion, seeds, MOST_WORK).ok()?.spread() / best);
        }
    }
    Some(ratios)
}
