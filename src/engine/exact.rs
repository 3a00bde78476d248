//! Exact chances and spread on small graphs, by recursion over the final set of adopters.
//!
//! Let `stay(B, u)` be the chance that the active set `B` fails to move `u`: the product of
//! `1 - p` over arcs from `B` under IC, and 1 less their sum under LT. Let `whole(A)` be the chance
//! that the cascade, confined to `A`, reaches all of `A`. Confined to `A` it stops at exactly one
//! subset, so under either model
//!
//! ```text
//! whole(A) = 1 - Σ over B ⊂ A of whole(B) · Π over u in A \ B of stay(B, u)
//! ```
//!
//! That takes at most 3ⁿ steps for `n` uncertain nodes, however many arcs join them. A node's
//! chance depends only on its ancestors, so trees and separate parts are solved piece by piece.

use super::diffusion::{Diffusion, Model};
use super::graph::Node;
use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

/// The most uncertain nodes in one piece, whose tables have 2ⁿ entries.
const MAX_PIECE: usize = 20;
const MAX_UNCERTAIN: usize = 2_000;
/// Enough for any 16 uncertain nodes.
pub const MAX_WORK: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too many outcomes to enumerate")]
pub struct TooLarge;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exact {
    /// Every node that can be reached, in order, with its chance.
    pub chances: Vec<(Node, f64)>,
    pub work: u64,
}

impl Exact {
    /// Gives up if it would take more than `max_work` steps.
    pub fn solve(diffusion: &Diffusion, seeds: &[Node], max_work: u64) -> Result<Self, TooLarge> {
        let region = Region::around(diffusion, seeds)?;
        let pieces = (0..region.uncertain.len()).map(|index| region.ancestors(index));
        let mut pieces = pieces.collect::<Result<Vec<_>, _>>()?;
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        let mut solved = vec![None; region.uncertain.len()];
        let mut work = region.work;
        for piece in pieces {
            if solved[piece[0]].is_none() {
                let chances = region.solve_piece(&piece, &mut work, max_work)?;
                for (&index, chance) in piece.iter().zip(chances) {
                    solved[index] = Some(chance.clamp(0.0, 1.0));
                }
            }
        }
        let uncertain = region.uncertain.iter().copied().zip(solved.into_iter().flatten());
        let certain = region.certain.iter().map(|&node| (node, 1.0));
        let mut chances: Vec<_> = certain.chain(uncertain).collect();
        chances.sort_by_key(|&(node, _)| node);
        Ok(Self { chances, work })
    }

    pub fn spread(&self) -> f64 {
        self.chances.iter().fold(0.0, |sum, &(_, chance)| sum + chance)
    }
}

/// The nodes that the seeds can reach.
struct Region {
    model: Model,
    certain: Vec<Node>,
    uncertain: Vec<Node>,
    /// For each uncertain node, the chance that the certain ones fail to move it.
    stay: Vec<f64>,
    /// For each uncertain node, its arcs from other uncertain ones.
    in_arcs: Vec<Vec<(usize, f64)>>,
    work: u64,
}

impl Region {
    fn around(diffusion: &Diffusion, seeds: &[Node]) -> Result<Self, TooLarge> {
        let certain = reachable(diffusion, seeds, |p| p >= 1.0, MAX_UNCERTAIN * 10)?;
        let all = reachable(diffusion, &certain, |p| p > 0.0, MAX_UNCERTAIN)?;
        let uncertain = all[certain.len()..].to_vec();
        let index: HashMap<Node, usize> = uncertain.iter().copied().zip(0..).collect();
        let mut region = Self {
            model: diffusion.model(),
            stay: vec![1.0; uncertain.len()],
            in_arcs: vec![Vec::new(); uncertain.len()],
            certain,
            uncertain,
            work: 0,
        };
        for source in all {
            // A hash look-up costs about twenty steps of the recursion.
            region.work += 20 * (1 + diffusion.graph().out_degree(source) as u64);
            for (target, p) in diffusion.out_arcs(source).filter(|&(_, p)| p > 0.0) {
                match (index.get(&source), index.get(&target)) {
                    (Some(&source), Some(&target)) => region.in_arcs[target].push((source, p)),
                    (None, Some(&target)) => {
                        region.stay[target] = region.press(region.stay[target], p);
                    }
                    (_, None) => {}
                }
            }
        }
        Ok(region)
    }

    /// The chance of staying inactive, after one more active in-arc.
    fn press(&self, stay: f64, p: f64) -> f64 {
        match self.model {
            Model::Ic => stay * (1.0 - p),
            Model::Lt => stay - p,
        }
    }

    /// An uncertain node, followed by all the uncertain nodes that can reach it.
    fn ancestors(&self, index: usize) -> Result<Vec<usize>, TooLarge> {
        let mut piece = vec![index];
        let mut next = 0;
        while let Some(&member) = piece.get(next) {
            next += 1;
            for &(source, _) in &self.in_arcs[member] {
                if !piece.contains(&source) {
                    piece.push(source);
                }
                if piece.len() > MAX_PIECE {
                    return Err(TooLarge);
                }
            }
        }
        Ok(piece)
    }

    fn solve_piece(&self, piece: &[usize], work: &mut u64, max: u64) -> Result<Vec<f64>, TooLarge> {
        let bit_of = |source| piece.iter().position(|&member| member == source);
        let local = |&(source, p): &(usize, f64)| Some((bit_of(source)?, p));
        let in_arcs: Vec<Vec<(usize, f64)>> = (piece.iter())
            .map(|&member| self.in_arcs[member].iter().filter_map(local).collect())
            .collect();
        let sets = 1usize << piece.len();
        let (mut whole, mut possible) = (vec![1.0; sets], vec![false; sets]);
        possible[0] = true;
        *work += sets as u64;
        let mut chances = vec![0.0; piece.len()];
        // Each superset of `active`, with the chance that the cascade confined to it stops there.
        let mut stops: Vec<(usize, f64)> = Vec::new();
        for active in 0..sets {
            if !possible[active] {
                continue;
            }
            *work += (sets >> active.count_ones()) as u64;
            if *work > max {
                return Err(TooLarge);
            }
            stops.clear();
            stops.push((active, whole[active]));
            for bit in (0..piece.len()).filter(|bit| active >> bit & 1 == 0) {
                let pressing = in_arcs[bit].iter().filter(|(source, _)| active >> source & 1 == 1);
                let stay =
                    pressing.fold(self.stay[piece[bit]], |stay, &(_, p)| self.press(stay, p));
                possible[active | 1 << bit] |= stay < 1.0;
                let smaller = stops.len();
                stops.extend_from_within(..);
                for (set, chance) in &mut stops[smaller..] {
                    *set |= 1 << bit;
                    *chance *= stay;
                    whole[*set] -= *chance;
                }
            }
            let (_, ends_here) = stops[stops.len() - 1];
            for bit in (0..piece.len()).filter(|bit| active >> bit & 1 == 1) {
                chances[bit] += ends_here;
            }
        }
        Ok(chances)
    }
}

/// The distinct starts, followed by up to `most` others that they reach over arcs that `pass`.
fn reachable(
    diffusion: &Diffusion,
    starts: &[Node],
    pass: impl Fn(f64) -> bool,
    most: usize,
) -> Result<Vec<Node>, TooLarge> {
    let mut seen = HashSet::new();
    let mut reached: Vec<Node> = starts.iter().copied().filter(|&node| seen.insert(node)).collect();
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        next += 1;
        let arcs = diffusion.out_arcs(node).filter(|&(target, p)| pass(p) && seen.insert(target));
        reached.extend(arcs.map(|(target, _)| target));
        if reached.len() > starts.len() + most {
            return Err(TooLarge);
        }
    }
    Ok(reached)
}
