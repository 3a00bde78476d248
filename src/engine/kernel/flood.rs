//! Breadth-first search over live arcs in up to 32 worlds, one bit of a mark each.
//!
//! Interleaving worlds keeps the loops long when cascades are small, and overlaps cache misses when
//! graphs are large. A step costs O(frontier + its arcs / block width + live arcs).

use super::sieve::Sieve;
use super::{Blocks, Kernel, Rule};
use crate::engine::graph::{Graph, Node};
use crate::engine::random::{Mixer, Stream, World};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

pub const LANES: usize = 32;
/// Frontier nodes decided at a time, so that their live arcs stay in the first-level cache.
const CHUNK: usize = 512;

/// A node reached in one of the worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Visit(u32);

impl Visit {
    #[inline(always)]
    fn new(node: Node, lane: usize) -> Self {
        Self(node * LANES as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> Node {
        self.0 / LANES as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// The live arcs of one block that have yet to be followed.
#[derive(Clone, Copy)]
struct LiveArcs {
    first: u32,
    bits: u16,
    lane: u16,
}

/// Splits a range of worlds into groups that fit the lanes.
pub fn world_groups(worlds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let end = worlds.end;
    worlds.step_by(LANES).map(move |start| start..end.min(start + LANES as u64))
}

/// Reusable scratch. Starting afresh costs only as much as the last search reached.
#[derive(Default)]
pub struct Flood {
    worlds: [World; LANES],
    lanes: usize,
    /// For each node, the lanes in which it has been reached.
    marks: Vec<u32>,
    /// Every visit is of a node below `marks.len()`.
    visits: Vec<Visit>,
    /// Visits from here on have not yet tried their arcs.
    frontier: usize,
    live: Vec<LiveArcs>,
    work: u64,
}

impl Flood {
    /// Starts afresh, with one lane for each of `worlds`.
    pub fn begin(&mut self, kernel: &Kernel, stream: Stream, worlds: Range<u64>) {
        if self.visits.len() > self.marks.len() / 8 {
            // Wiping every mark is then quicker than finding them.
            self.visits.clear();
            self.marks.clear();
        }
        self.rewind(0);
        self.marks.resize(kernel.node_count(), 0);
        self.lanes = (worlds.end - worlds.start) as usize;
        for (world, index) in self.worlds[..self.lanes].iter_mut().zip(worlds) {
            *world = stream.world(index);
        }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// In the order reached.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// Adds the visits from `start` on to each lane's size.
    pub fn count_since(&self, start: usize, sizes: &mut [u32; LANES]) {
        for visit in &self.visits[start..] {
            sizes[visit.lane()] += 1;
        }
    }

    /// Effort since it was last taken, in blocks and visits. It sizes slices of work without a clock.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    #[inline]
    pub fn activate_in(&mut self, node: Node, lane: usize) {
        let mark = &mut self.marks[node as usize];
        if *mark & (1 << lane) == 0 {
            *mark |= 1 << lane;
            self.visits.push(Visit::new(node, lane));
        }
    }

    /// Activates the seeds in every lane.
    pub fn activate(&mut self, seeds: &[Node]) {
        self.work += (seeds.len() * self.lanes) as u64;
        for &seed in seeds {
            for lane in 0..self.lanes {
                self.activate_in(seed, lane);
            }
        }
    }

    /// Undoes every visit after the first `kept`, which must all have tried their arcs.
    pub fn rewind(&mut self, kept: usize) {
        for visit in self.visits.drain(kept..) {
            self.marks[visit.node() as usize] &= !(1 << visit.lane());
        }
        self.frontier = kept;
    }

    pub fn run(&mut self, kernel: &Kernel) {
        while self.step(kernel) {}
    }

    /// Like [`Self::run`], but gives a lane up once it reaches a node marked in `stops`.
    /// Returns those lanes, as bits.
    pub fn run_until(&mut self, kernel: &Kernel, stops: &[bool]) -> u32 {
        let mut stopped = 0u32;
        loop {
            let mut kept = self.frontier;
            for visit in &self.visits[kept..] {
                stopped |= u32::from(stops[visit.node() as usize]) << visit.lane();
            }
            if stopped != 0 {
                for index in self.frontier..self.visits.len() {
                    let visit = self.visits[index];
                    let bit = stopped & (1 << visit.lane());
                    self.marks[visit.node() as usize] &= !bit;
                    self.visits[kept] = visit;
                    kept += usize::from(bit == 0);
                }
                self.visits.truncate(kept);
            }
            if !self.step(kernel) {
                return stopped;
            }
        }
    }

    /// Lets the newest visits try their arcs. Returns whether that reached anyone new.
    pub fn step(&mut self, kernel: &Kernel) -> bool {
        assert_eq!(self.marks.len(), kernel.node_count());
        let (graph, end) = (&*kernel.graph, self.visits.len());
        for start in (self.frontier..end).step_by(CHUNK) {
            let chunk = start..end.min(start + CHUNK);
            match &kernel.rule {
                Rule::Coins(coins) => self.decide_blocks(graph, coins, chunk),
                Rule::Shares(shares) => self.decide_blocks(graph, shares, chunk),
                Rule::Listeners(listeners) => {
                    self.work += 2 * chunk.len() as u64;
                    for visit in &self.visits[chunk] {
                        let (node, lane) = (visit.node(), visit.lane());
                        let arc = listeners.live_arc(self.worlds[lane], node, graph.row(node));
                        self.live.extend(arc.map(|arc| LiveArcs {
                            first: arc as u32,
                            bits: 1,
                            lane: lane as u16,
                        }));
                    }
                }
            }
            self.follow_live_arcs(graph);
        }
        self.frontier = end;
        self.visits.len() > end
    }

    #[inline(never)]
    fn decide_blocks<B: Blocks>(&mut self, graph: &Graph, rule: &B, chunk: Range<usize>) {
        let visits = &self.visits[chunk];
        // Loading all the rows first overlaps their cache misses, and bounds the blocks.
        let mut rows = [const { std::mem::MaybeUninit::uninit() }; CHUNK];
        let mut blocks = 0;
        for (row, visit) in rows.iter_mut().zip(visits) {
            let node = visit.node() as usize;
            // SAFETY: visited nodes are below `marks.len()`, which `step` checked against the graph.
            let ends = unsafe { graph.offsets().get_unchecked(node..node + 2) };
            row.write((ends[0], ends[1] - ends[0]));
            blocks += ((ends[1] - ends[0]) / B::WIDTH) as usize + 1;
        }
        self.work += blocks as u64;
        let mut live = Sieve::new(&mut self.live, blocks);
        let mixer = Mixer::load();
        for (row, visit) in rows.iter().zip(visits) {
            // SAFETY: the loop above wrote one row for each visit.
            let (mut first, mut left) = unsafe { row.assume_init() };
            let (world, lane) = (self.worlds[visit.lane()], visit.lane() as u16);
            loop {
                let valid = (1 << left.min(B::WIDTH)) - 1;
                // SAFETY: `first` stays within the node's row, and `blocks` counted this turn.
                unsafe {
                    let bits = rule.live(world, mixer, first, valid) as u16;
                    live.offer(LiveArcs { first, bits, lane }, bits != 0);
                }
                if left <= B::WIDTH {
                    break;
                }
                first += B::WIDTH;
                left -= B::WIDTH;
            }
        }
    }

    /// Each pass follows one arc of every block, so that no branch depends on a coin.
    #[inline(never)]
    fn follow_live_arcs(&mut self, graph: &Graph) {
        let (targets, marks) = (graph.targets(), self.marks.as_mut_slice());
        let mut live = self.live.as_mut_slice();
        while !live.is_empty() {
            self.work += live.len() as u64;
            let mut visits = Sieve::new(&mut self.visits, live.len());
            let mut unfinished = 0;
            for index in 0..live.len() {
                let mut arcs = live[index];
                let arc = arcs.first + u32::from(arcs.bits).trailing_zeros();
                arcs.bits &= arcs.bits - 1;
                // SAFETY: a set bit is an arc of the graph, whose targets are below `marks.len()`.
                // There is one offer for each block, and `unfinished` never passes `index`.
                unsafe {
                    let target = *targets.get_unchecked(arc as usize);
                    let mark = marks.get_unchecked_mut(target as usize);
                    let bit = 1 << arcs.lane;
                    visits.offer(Visit::new(target, arcs.lane.into()), *mark & bit == 0);
                    *mark |= bit;
                    *live.get_unchecked_mut(unfinished) = arcs;
                }
                unfinished += usize::from(arcs.bits != 0);
            }
            live = &mut live[..unfinished];
        }
        self.live.clear();
    }
}
