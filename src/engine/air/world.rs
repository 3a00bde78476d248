//! One world of AIR, which takes in a seed by reworking only what that seed changes.
//!
//! An adoption affects only later steps. So changes are passed on in order of the earliest step
//! that they touch, whether they bring an adoption forward or put it off, and the outcome is exactly
//! that of simulating afresh.
//!
//! Most users are far from adopting. Each keeps a margin of hazard, from which every change takes
//! the most that it could add, and is reworked only when the margin runs out.

use super::Exposure;
use super::process::{NEVER, Nature, Process};
use crate::engine::graph::Node;
use crate::engine::random::Stream;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
struct User {
    nature: Nature,
    /// The step that follows from their exposures.
    step: u32,
    margin: f32,
    /// The length of their list in [`World::sources`].
    heard: u32,
}

enum Change {
    Step { user: Node, before: u32 },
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
    journal: Vec<Change>,
    old_margins: Vec<(Node, f32)>,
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
            let (step, margin) = nature.map_or((NEVER, 0.0), |own| {
                self.process.fate(node, own, [].into_iter(), &mut self.heard)
            });
            *user = User { nature: nature.unwrap_or_default(), step, margin, heard: 0 };
            self.can_adopt[node as usize] = nature.is_some();
            self.pending.extend((step != NEVER).then_some(Reverse((step, node))));
        }
        self.settle();
        self.journal.clear();
        self.old_margins.clear();
        self.adopters
    }

    /// Returns the adopters after that.
    pub fn seed(&mut self, seeds: &[Node]) -> u32 {
        seeds.iter().for_each(|&seed| self.move_to(seed, 0));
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

    fn move_to(&mut self, user: Node, step: u32) {
        let before = std::mem::replace(&mut self.users[user as usize].step, step);
        if before != step {
            self.journal.push(Change::Step { user, before });
            self.pending.push(Reverse((step.min(self.told[user as usize]), user)));
        }
    }

    fn settle(&mut self) {
        while let Some(Reverse((earliest, source))) = self.pending.pop() {
            let (before, after) = (self.told[source as usize], self.users[source as usize].step);
            if before == after || before.min(after) != earliest {
                continue;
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
            self.journal.push(Change::Told {
                user: source,
                before,
                margins: self.old_margins.len(),
            });
            self.tell(source, after);
            self.work += 8 + 2 * followers.len() as u64;
            let most_added = self.process.most_added(source, before, after);
            for at in followers {
                let user = self.followers[at];
                let state = &mut self.users[user as usize];
                self.old_margins.push((user, state.margin));
                state.margin -= most_added(state.nature);
                if (state.margin <= 0.0) & (state.step > earliest) {
                    self.rework(user);
                }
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
        let (step, margin) = self.process.fate(user, nature, exposures, &mut self.heard);
        self.users[user as usize].margin = margin;
        self.move_to(user, step);
    }

    fn tell(&mut self, user: Node, step: u32) {
        let before = std::mem::replace(&mut self.told[user as usize], step);
        self.adopters = self.adopters + u32::from(step != NEVER) - u32::from(before != NEVER);
    }

    fn undo(&mut self, kept: usize) {
        while self.journal.len() > kept {
            match self.journal.pop().expect("the journal is longer") {
                Change::Step { user, before } => self.users[user as usize].step = before,
                Change::Told { user, before, margins } => {
                    self.tell(user, before);
                    for (follower, margin) in self.old_margins.drain(margins..) {
                        self.users[follower as usize].margin = margin;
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
