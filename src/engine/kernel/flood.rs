//! Breadth-first search over live arcs, in many worlds at once.
//!
//! Interleaving worlds keeps the loops long when cascades are small, and overlaps cache misses when
//! graphs are large. A step costs O(frontier + its arcs / block width + live arcs).

use super::blocks::Rule;
use super::lanes::{Lanes, MOST_LANES, Visit};
use super::passes::{BATCH, Passes};
use super::quads::{List, unrolled};
use super::reached::Reached;
use super::{Kernel, Rules, Stops};
use crate::engine::graph::Node;
use crate::engine::random::{Dice, Stream};
use std::ops::Range;

/// Something for each lane.
pub type ByLane<T> = [T; MOST_LANES];

/// Reusable scratch. Starting afresh costs only as much as the last search reached.
pub struct Flood {
    /// Those of the kernel, which every step checks.
    shape: (Lanes, usize),
    world_count: usize,
    dice: Dice,
    reached: Reached,
    /// Visits from here on have not yet tried their arcs.
    frontier: usize,
    /// Some of the visits.
    sifted: List,
    tails: List,
    passes: Box<Passes>,
    work: u64,
}

/// Where the visits are that try their arcs.
#[derive(Clone, Copy)]
enum Source {
    Reached,
    Sifted,
}

impl Source {
    fn of<'a>(self, reached: &'a Reached, sifted: &'a List) -> &'a List {
        match self {
            Self::Reached => &reached.visits,
            Self::Sifted => sifted,
        }
    }
}

impl Default for Flood {
    fn default() -> Self {
        Self {
            shape: Default::default(),
            world_count: 0,
            dice: Dice::default(),
            reached: Reached::default(),
            frontier: 0,
            sifted: List::default(),
            tails: List::default(),
            passes: bytemuck::zeroed_box(),
            work: 0,
        }
    }
}

impl Flood {
    /// Starts afresh, with one lane for each of `worlds`, which are one of the kernel's groups.
    pub fn begin(&mut self, kernel: &Kernel, stream: Stream, worlds: Range<u64>) {
        let (lanes, count) = (kernel.lanes, kernel.lanes.count() as u64);
        assert!(worlds.start % count + (worlds.end - worlds.start) <= count);
        self.shape = (lanes, kernel.node_count());
        self.reached.begin(lanes, kernel.node_count());
        self.dice = stream.dice(worlds.start / count, (worlds.start % count) as u32);
        (self.world_count, self.frontier) = ((worlds.end - worlds.start) as usize, 0);
    }

    /// The lanes in use.
    pub fn world_count(&self) -> usize {
        self.world_count
    }

    /// In the order reached.
    pub fn visits(&self) -> &[Visit] {
        self.reached.visits.words()
    }

    /// Adds the visits from `start` on to each lane's size.
    #[inline(never)]
    pub fn count_since(&self, start: usize, sizes: &mut ByLane<u32>) {
        let lanes = self.shape.0;
        unrolled(&self.visits()[start..], |visit| sizes[lanes.lane(visit)] += 1);
    }

    /// Adds to each node's hits the worlds in which it has been reached.
    pub fn count_by_node(&self, hits: &mut [u32]) {
        self.reached.count_by_node(self.shape.0, hits);
    }

    /// Effort since it was last taken, in blocks and visits. It sizes slices of work without a clock.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Activates one of `nodes` in each lane.
    pub fn activate_each(&mut self, nodes: impl Iterator<Item = Node>) {
        let ((lanes, node_count), count) = (self.shape, self.world_count());
        let visits = &mut self.passes.live.columns[0][..count];
        let mut written = 0;
        for (visit, node) in visits.iter_mut().zip(nodes) {
            assert!((node as usize) < node_count);
            *visit = lanes.visit(node, written);
            written += 1;
        }
        // SAFETY: the nodes were checked just now, and `begin` checked the lanes.
        unsafe { self.reached.add(&visits[..written as usize]) };
    }

    /// Activates the seeds in every lane.
    pub fn activate(&mut self, seeds: &[Node]) {
        self.work += (seeds.len() * self.world_count()) as u64;
        seeds.iter().for_each(|&seed| self.activate_each(std::iter::repeat(seed)));
    }

    /// Undoes every visit after the first `kept`, which must all have tried their arcs.
    pub fn rewind(&mut self, kept: usize) {
        self.reached.rewind(kept);
        self.frontier = kept;
    }

    pub fn run(&mut self, kernel: &Kernel) {
        while self.step(kernel) {}
    }

    /// Like [`Self::run`], but gives a lane up once it reaches one of `stops`.
    /// Returns whether each lane goes on to its end.
    pub fn run_until(&mut self, kernel: &Kernel, stops: &Stops) -> ByLane<bool> {
        let (lanes, mut is_whole) = (self.shape.0, [true; MOST_LANES]);
        let (are_near, mixer) = (stops.are_near(), self.dice.four_ways());
        while self.frontier < self.reached.visits.len() {
            let frontier = &self.reached.visits.words()[self.frontier..];
            self.sifted.refill(frontier, |visit| are_near(lanes.node(visit)));
            for &visit in self.sifted.words() {
                is_whole[lanes.lane(visit)] &= !stops.end(kernel, mixer, visit);
            }
            self.sifted.refill(frontier, |visit| is_whole[lanes.lane(visit)]);
            self.frontier += frontier.len();
            self.try_arcs(kernel, Source::Sifted, 0..self.sifted.len());
        }
        is_whole
    }

    /// The visits of some lanes.
    pub fn visits_in(&mut self, is_wanted: &ByLane<bool>) -> &[Visit] {
        let lanes = self.shape.0;
        self.sifted.refill(self.reached.visits.words(), |visit| is_wanted[lanes.lane(visit)]);
        self.sifted.words()
    }

    /// Lets the newest visits try their arcs. Returns whether that reached anyone new.
    pub fn step(&mut self, kernel: &Kernel) -> bool {
        let frontier = self.frontier..self.reached.visits.len();
        self.frontier = frontier.end;
        self.try_arcs(kernel, Source::Reached, frontier);
        self.reached.visits.len() > self.frontier
    }

    fn try_arcs(&mut self, kernel: &Kernel, source: Source, range: Range<usize>) {
        assert_eq!(self.shape, (kernel.lanes, kernel.node_count()));
        match &kernel.rules {
            Rules::Coins(coins) => self.try_blocks(kernel, coins, source, range),
            Rules::Shares(shares) => self.try_blocks(kernel, shares, source, range),
            Rules::Listeners(listeners) => {
                for visits in batches(range) {
                    self.work += 2 * visits.len() as u64;
                    let visits = source.of(&self.reached, &self.sifted).part(visits);
                    listeners.list_live_arcs(
                        kernel.lanes,
                        self.dice,
                        visits,
                        &mut self.passes.live,
                    );
                    self.follow_live_arcs(kernel);
                }
            }
        }
    }

    fn try_blocks(
        &mut self,
        kernel: &Kernel,
        rule: &impl Rule,
        source: Source,
        range: Range<usize>,
    ) {
        let follow = |flood: &mut Self| {
            flood.passes.list_live_arcs(rule, flood.dice);
            flood.follow_live_arcs(kernel);
        };
        for heads in batches(range.clone()) {
            let visits = source.of(&self.reached, &self.sifted).part(heads.clone());
            // SAFETY: a visit is the head of its node's row, and so is a zero that fills a quad.
            unsafe { self.passes.decide(rule, self.dice, visits, Some(&mut self.tails)) };
            self.work += (heads.len() + self.tails.len()) as u64;
            for tails in batches(0..self.tails.len()) {
                if self.passes.is_full() {
                    follow(self);
                }
                // SAFETY: the blocks listed these tails themselves.
                unsafe { self.passes.decide(rule, self.dice, self.tails.part(tails), None) };
            }
            if self.passes.is_full() || heads.end == range.end {
                follow(self);
            }
        }
    }

    fn follow_live_arcs(&mut self, kernel: &Kernel) {
        self.work += self.passes.live.len as u64;
        // SAFETY: the kernel's rules name arcs of its graph, whose nodes `step` checked.
        unsafe { self.reached.add(self.passes.follow(&kernel.graph, kernel.lanes)) };
    }
}

fn batches(all: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    all.clone().step_by(BATCH).map(move |start| start..all.end.min(start + BATCH))
}
