//! One world of AIR, which takes in a seed by reworking only what that seed changes.
//!
//! An adoption affects only later steps. So changes are passed on in order of the earliest step
//! that they touch, whether they bring an adoption forward or put it off, and the outcome is exactly
//! that of simulating afresh.
//!
//! Most users are far from adopting. Each keeps a margin of hazard, from which every change takes
//! the most that it could add, and is reworked only when the margin runs out. Even then it waits for
//! the first step at which it could adopt, so that one reworking serves many changes.

use super::Exposure;
use super::process::{NEVER, Nature, Process};
use super::table::Fate;
use crate::engine::graph::Node;
use crate::engine::random::Stream;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
struct User {
    nature: Nature,
    /// What follows from their exposures.
    fate: Fate,
    is_stale: bool,
    /// Some of the steps at which a neighbour adopts, as bits.
    busy_steps: u64,
    /// The length of their list in [`World::sources`].
    heard: u32,
}

enum Change {
    Fate { user: Node, before: Fate },
    Told { user: Node, before: u32, margins: usize },
    Listed { user: Node },
}

pub struct World<'a> {
    process: &'a Process,
    users: Vec<User>,
    /// For each user, the step that their followers have been told.
    told: Vec<u32>,
    /// From each user's slot on, the in-neighbours who have ever been active.
    sources: Vec<Node>,
    is_listed: Vec<bool>,
    /// From each user's row on, those of their followers who can adopt in this world.
    followers: Vec<Node>,
    follower_counts: Vec<Option<u32>>,
    can_adopt: Vec<bool>,
    pending: BinaryHeap<Reverse<(u32, Node)>>,
    /// The first `stale_count` are waiting to be reworked. There is a spare place at the end.
    stale: Vec<Node>,
    stale_count: usize,
    journal: Vec<Change>,
    /// With the busy steps.
    old_margins: Vec<(Node, f32, u64)>,
    heard: Vec<Exposure>,
    adopters: u32,
    /// In the kernels' units.
    pub work: u64,
}

impl<'a> World<'a> {
    pub fn new(process: &'a Process) -> Self {
        let (users, arcs) = (process.graph().node_count(), process.graph().arc_count());
        Self {
            process,
            users: vec![User::default(); users],
            told: vec![NEVER; users],
            sources: vec![0; arcs],
            is_listed: vec![false; users],
            followers: vec![0; arcs],
            follower_counts: vec![None; users],
            can_adopt: vec![false; users],
            pending: BinaryHeap::new(),
            stale: vec![0; users + 1],
            stale_count: 0,
            journal: Vec::new(),
            old_margins: Vec::new(),
            heard: Vec::new(),
            adopters: 0,
            work: 0,
        }
    }

    /// Runs a world with no seeds. Returns its adopters.
    pub fn begin(&mut self, stream: Stream, number: u64) -> u32 {
        let draws = stream.world(number);
        self.adopters = 0;
        self.work += 4 * self.users.len() as u64;
        self.told.fill(NEVER);
        self.is_listed.fill(false);
        self.follower_counts.fill(None);
        for (node, user) in (0..).zip(&mut self.users) {
            let nature = self.process.nature(draws, node);
            let fate = nature.map_or(Fate { step: NEVER, ..Fate::default() }, |own| {
                self.process.fate(node, own, [].into_iter(), &mut self.heard)
            });
            *user = User { nature: nature.unwrap_or_default(), fate, ..User::default() };
            self.can_adopt[node as usize] = nature.is_some();
            self.pending.extend((fate.step != NEVER).then_some(Reverse((fate.step, node))));
        }
        self.settle();
        self.journal.clear();
        self.old_margins.clear();
        self.adopters
    }

    /// Returns the adopters after that.
    pub fn seed(&mut self, seeds: &[Node]) -> u32 {
        seeds.iter().for_each(|&seed| self.move_to(seed, Fate::default()));
        self.settle();
        self.adopters
    }

    /// The adopters that one more seed would add.
    pub fn gain(&mut self, candidate: Node) -> i64 {
        let (kept, before) = (self.journal.len(), self.adopters);
        let after = self.seed(&[candidate]);
        self.undo(kept);
        i64::from(after) - i64::from(before)
    }

    pub fn remove_seeds(&mut self) {
        self.undo(0);
    }

    /// Each adopter and their step.
    pub fn adoptions(&self) -> impl Iterator<Item = (Node, u32)> {
        (0..).zip(self.told.iter().copied()).filter(|&(_, step)| step != NEVER)
    }

    /// The last in-neighbour to adopt before `user` did.
    pub fn last_heard(&self, user: Node) -> Option<Node> {
        let start = self.process.slots[user as usize] as usize;
        let sources = self.sources[start..][..self.users[user as usize].heard as usize].iter();
        let step = |source: &Node| self.told[*source as usize];
        sources.copied().filter(|source| step(source) < step(&user)).max_by_key(step)
    }

    fn move_to(&mut self, user: Node, fate: Fate) {
        let before = std::mem::replace(&mut self.users[user as usize].fate, fate);
        self.journal.push(Change::Fate { user, before });
        if before.step != fate.step {
            self.pending.push(Reverse((fate.step.min(self.told[user as usize]), user)));
        }
    }

    fn settle(&mut self) {
        let mut now = 0;
        loop {
            match self.pending.peek() {
                Some(&Reverse((earliest, source))) if earliest <= now || self.stale_count == 0 => {
                    self.pending.pop();
                    now = earliest;
                    self.pass_on(source, earliest);
                }
                None if self.stale_count == 0 => return,
                _ => {
                    now += 1;
                    self.rework_those_due(now);
                }
            }
        }
    }

    /// Tells a user's followers of a change whose first step is `earliest`, if it still stands.
    fn pass_on(&mut self, source: Node, earliest: u32) {
        let (before, after) = (self.told[source as usize], self.users[source as usize].fate.step);
        if before == after || before.min(after) != earliest {
            return;
        }
        // With no last step, two users who prop each other up could be put off for ever.
        // So a later adoption is first withdrawn, and told only once its step has come.
        let withdraws = self.process.is_endless() && before < after && after != NEVER;
        self.pending.extend(withdraws.then_some(Reverse((after, source))));
        let after = if withdraws { NEVER } else { after };
        let followers = self.open_followers(source);
        if !std::mem::replace(&mut self.is_listed[source as usize], true) {
            self.journal.push(Change::Listed { user: source });
            for &user in &self.followers[followers.clone()] {
                let heard = &mut self.users[user as usize].heard;
                self.sources[(self.process.slots[user as usize] + *heard) as usize] = source;
                *heard += 1;
            }
        }
        let margins = self.old_margins.len();
        self.journal.push(Change::Told { user: source, before, margins });
        self.tell(source, after);
        self.work += 8 + 2 * followers.len() as u64;
        let most_added = self.process.most_added(source, before, after);
        let [left, entered] = [before, after].map(|step| 1u64.unbounded_shl(step));
        let so_far = !(!1u64).unbounded_shl(earliest);
        let (users, stale, mut count) =
            (&mut self.users[..], &mut self.stale[..], self.stale_count);
        self.old_margins.resize(margins + followers.len(), (0, 0.0, 0));
        for (&user, old) in self.followers[followers].iter().zip(&mut self.old_margins[margins..]) {
            let User { nature, fate, is_stale, busy_steps, .. } = &mut users[user as usize];
            *old = (user, fate.margin, *busy_steps);
            *busy_steps &= !left;
            fate.margin -= most_added(*nature, *fate, (*busy_steps & so_far).count_ones());
            *busy_steps |= entered;
            // An adopter has no margin against being put off.
            let may_move = (fate.step > earliest) & ((fate.margin <= 0.0) | (fate.step != NEVER));
            stale[count] = user;
            count += usize::from(may_move & !*is_stale);
            *is_stale |= may_move;
        }
        self.stale_count = count;
    }

    fn rework_those_due(&mut self, now: u32) {
        self.work += self.stale_count as u64 / 2;
        for at in (0..self.stale_count).rev() {
            let user = self.stale[at];
            if self.process.is_due(self.users[user as usize].fate, now) {
                self.stale_count -= 1;
                self.stale[at] = self.stale[self.stale_count];
                self.rework(user);
            }
        }
    }

    /// Where they stand in [`Self::followers`].
    fn open_followers(&mut self, source: Node) -> std::ops::Range<usize> {
        let graph = self.process.graph();
        let start = graph.row(source).start;
        let count = self.follower_counts[source as usize].get_or_insert_with(|| {
            let mut count = 0;
            for &user in graph.neighbours(source) {
                self.followers[start + count] = user;
                count += usize::from(self.can_adopt[user as usize]);
            }
            count as u32
        });
        start..start + *count as usize
    }

    fn rework(&mut self, user: Node) {
        let User { nature, heard, .. } = self.users[user as usize];
        self.work += 16 + u64::from(heard);
        let sources = &self.sources[self.process.slots[user as usize] as usize..][..heard as usize];
        let exposures =
            sources.iter().map(|&source| Exposure { step: self.told[source as usize], source });
        let fate = self.process.fate(user, nature, exposures, &mut self.heard);
        self.users[user as usize].is_stale = false;
        self.move_to(user, fate);
    }

    fn tell(&mut self, user: Node, step: u32) {
        let before = std::mem::replace(&mut self.told[user as usize], step);
        self.adopters = self.adopters + u32::from(step != NEVER) - u32::from(before != NEVER);
    }

    fn undo(&mut self, kept: usize) {
        while self.journal.len() > kept {
            match self.journal.pop().expect("the journal is longer") {
                Change::Fate { user, before } => self.users[user as usize].fate = before,
                Change::Told { user, before, margins } => {
                    self.tell(user, before);
                    for (follower, margin, busy_steps) in self.old_margins.drain(margins..) {
                        let follower = &mut self.users[follower as usize];
                        (follower.fate.margin, follower.busy_steps) = (margin, busy_steps);
                    }
                }
                Change::Listed { user } => {
                    self.is_listed[user as usize] = false;
                    for at in self.open_followers(user) {
                        self.users[self.followers[at] as usize].heard -= 1;
                    }
                }
            }
        }
    }
}
