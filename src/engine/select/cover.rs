//! Greedy maximum coverage of a pool of reverse-reachable sets, with a bound on the best coverage.
//!
//! Gains are recounted lazily, and only nodes that stand in many sets are indexed, so a run costs
//! about two reads of the pool.

use super::Budget;
use super::reverse::Sets;
use crate::engine::diffusion::Diffusion;
use crate::engine::graph::Node;
use crate::engine::kernel::List;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many times along the way the bound is worked out. Each is valid, and the least is kept.
const BOUND_CHECKS: usize = 4;

/// Sets that avoid the stops, which are seeds settled before the pool was drawn.
pub struct Pool {
    batches: Vec<Sets>,
    /// For each node, the sets that it stands in.
    counts: Vec<u32>,
    stopped: u64,
    /// A single pick needs only the counts.
    keeps_sets: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    /// In the order chosen, each with the sets that it was first to meet.
    pub picks: Vec<(Node, u32)>,
    /// The sets met by the picks or the stops.
    pub covered: u64,
    /// No seeds within the original budget meet more sets than this.
    pub bound: u64,
    /// The members held in memory.
    pub stored: u64,
}

/// The last known gain. Ties go to the wider direct reach, which tells hubs apart when giant
/// cascades put them in the same sets, and then to the lowest id.
type Candidate = (u32, u32, Reverse<Node>);

impl Pool {
    pub fn new(node_count: usize, picks: usize) -> Self {
        Self { batches: Vec::new(), counts: vec![0; node_count], stopped: 0, keeps_sets: picks > 1 }
    }

    pub fn add(&mut self, sets: Sets) {
        self.stopped += sets.stopped;
        let (lanes, counts) = (sets.lanes, &mut self.counts[..]);
        sets.members().iter().for_each(|&member| counts[lanes.node(member) as usize] += 1);
        if self.keeps_sets {
            self.batches.push(sets);
        }
    }

    /// Gives each member that is `wanted` and the number of its set, unless that is `covered`.
    #[inline(never)]
    fn each_open(&self, wanted: &[bool], covered: &[u32], mut visit: impl FnMut(usize, u32)) {
        let (mut first, mut sifted, mut open) = (0, List::default(), List::default());
        for sets in &self.batches {
            let lanes = sets.lanes;
            for mut members in sets.groups() {
                let set_of = move |member| first + lanes.lane(member) as u32;
                if covered[first as usize / 32..][..lanes.count() / 32]
                    .iter()
                    .any(|&bits| bits != 0)
                {
                    open.refill(members, |member| !is_covered(covered, set_of(member)));
                    members = open.words();
                }
                sifted.refill(members, |member| wanted[lanes.node(member) as usize]);
                for &member in sifted.words() {
                    visit(lanes.node(member) as usize, set_of(member));
                }
                first += lanes.count() as u32;
            }
        }
    }

    /// Fills `budget`, whose forced seeds are the pool's stops. The bound is for a rival who may
    /// add `rival_places` seeds to those.
    pub fn cover(&self, diffusion: &Diffusion, budget: &Budget, rival_places: usize) -> Cover {
        let places = budget.free_places();
        let mut search = Search::new(self, diffusion, budget, rival_places);
        let (mut picks, mut covered, mut bound) = (Vec::new(), self.stopped, u64::MAX);
        loop {
            let done = picks.len() == places;
            // Submodularity: a rival gains at most the sum of the best single gains.
            if (done && self.keeps_sets) || picks.len() % places.div_ceil(BOUND_CHECKS).max(1) == 0
            {
                let leaders: Vec<_> = (0..rival_places).map_while(|_| search.take_best()).collect();
                let best_gains: u64 = leaders.iter().map(|&(gain, ..)| u64::from(gain)).sum();
                bound = bound.min(covered + best_gains);
                search.heap.extend(leaders);
            }
            if done {
                break;
            }
            let (gain, _, Reverse(node)) = search.take_best().expect("k is within the candidates");
            search.cover_sets_of(node);
            covered += u64::from(gain);
            picks.push((node, gain));
        }
        // Greedy's own guarantee: each pick closes a `rival_places`-th of the gap.
        let closed = 1.0 - libm::pow(1.0 - 1.0 / rival_places as f64, places as f64);
        if closed > 0.0 {
            bound =
                bound.min(self.stopped + ((covered - self.stopped) as f64 / closed).ceil() as u64);
        }
        let stored = self.batches.iter().map(|sets| sets.members().len() as u64).sum();
        Cover { picks, covered, bound, stored }
    }
}

#[inline(always)]
fn is_covered(covered: &[u32], set: u32) -> bool {
    covered[set as usize / 32] >> (set % 32) & 1 == 1
}

struct Search<'a> {
    pool: &'a Pool,
    diffusion: &'a Diffusion,
    /// Candidates that are not indexed yet. None stands in more than `waiting_most` sets.
    waiting: Vec<Node>,
    waiting_most: u32,
    /// How many to index next.
    intake: usize,
    heap: BinaryHeap<Candidate>,
    /// For each node, the sets that it stood in and that were open when it was last counted.
    counts: Vec<u32>,
    /// Where each indexed node's sets start in `sets`.
    starts: Vec<u32>,
    sets: Vec<u32>,
    /// A bit for each lane of each group of sets.
    covered: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(pool: &'a Pool, diffusion: &'a Diffusion, budget: &Budget, rival_places: usize) -> Self {
        let places = |sets: &Sets| sets.groups().count() * sets.lanes.count();
        Self {
            pool,
            diffusion,
            waiting: budget.candidates(pool.counts.len()),
            waiting_most: u32::MAX,
            intake: 256 + 24 * rival_places,
            heap: BinaryHeap::new(),
            counts: pool.counts.clone(),
            starts: vec![0; pool.counts.len()],
            sets: Vec::new(),
            covered: vec![0; pool.batches.iter().map(places).sum::<usize>() / 32],
        }
    }

    /// Removes the candidate with the highest gain, and returns it with that gain.
    fn take_best(&mut self) -> Option<Candidate> {
        loop {
            let leading = self.heap.peek().map(|&(gain, ..)| gain);
            if !self.waiting.is_empty() && leading.is_none_or(|gain| gain <= self.waiting_most) {
                self.index_more();
                continue;
            }
            let candidate @ (stale, reach, Reverse(node)) = self.heap.pop()?;
            let met = |&&set: &&u32| is_covered(&self.covered, set);
            let gain =
                self.counts[node as usize] - self.sets_of(node).iter().filter(met).count() as u32;
            if gain == stale {
                return Some(candidate);
            }
            self.heap.push((gain, reach, Reverse(node)));
        }
    }

    fn sets_of(&self, node: Node) -> &[u32] {
        let count = if self.pool.keeps_sets { self.counts[node as usize] } else { 0 };
        &self.sets[self.starts[node as usize] as usize..][..count as usize]
    }

    fn cover_sets_of(&mut self, node: Node) {
        let mut covered = std::mem::take(&mut self.covered);
        for &set in self.sets_of(node) {
            covered[set as usize / 32] |= 1 << (set % 32);
        }
        self.covered = covered;
    }

    /// Moves the waiting nodes that stand in the most sets into the index and the heap.
    fn index_more(&mut self) {
        // A pick in a giant cascade takes nearly all of everyone's sets. One read of the pool then
        // saves indexing most nodes only to find that out.
        if self.covered.iter().any(|&lanes| lanes != 0) {
            let (mut waits, counts) = (vec![false; self.counts.len()], &mut self.counts[..]);
            for &node in &self.waiting {
                (waits[node as usize], counts[node as usize]) = (true, 0);
            }
            self.pool.each_open(&waits, &self.covered, |node, _| counts[node] += 1);
        }
        let counts = &self.counts;
        let staying = self.waiting.len().saturating_sub(self.intake);
        if let Some(last) = staying.checked_sub(1) {
            let (_, &mut most, _) =
                self.waiting.select_nth_unstable_by_key(last, |&node| counts[node as usize]);
            self.waiting_most = counts[most as usize];
        }
        self.intake = self.intake.saturating_mul(8);
        let (mut joins, mut end) = (vec![false; counts.len()], self.sets.len() as u32);
        for node in self.waiting.drain(staying..) {
            let reach = (self.diffusion.direct_reach(node) as f32).abs().to_bits();
            self.heap.push((counts[node as usize], reach, Reverse(node)));
            end += counts[node as usize] * u32::from(self.pool.keeps_sets);
            (self.starts[node as usize], joins[node as usize]) = (end, true);
        }
        self.sets.resize(end as usize, 0);
        // Each node's sets are written from their end back to their start.
        let (sets, starts) = (&mut self.sets[..], &mut self.starts[..]);
        self.pool.each_open(&joins, &self.covered, |node, set| {
            starts[node] -= 1;
            sets[starts[node] as usize] = set;
        });
    }
}
