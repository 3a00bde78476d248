//! One world of AIR, which takes in a seed by reworking only what that seed changes.
//!
//! An adoption affects only later steps. So changes are passed on in order of the earliest step
//! that they touch, whether they bring an adoption forward or put it off, and the outcome is exactly
//! that of simulating afresh.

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
    /// The step that their followers have been told.
    told: u32,
    heard: u32,
}

enum Change {
    Step { user: Node, before: u32 },
    Told { user: Node, before: u32 },
    Heard { user: Node, source: Node, before: u32, after: u32 },
}

pub struct World<'a> {
    process: &'a Process,
    users: Vec<User>,
    can_adopt: Vec<bool>,
    /// Each user's active in-neighbours in order, from their slot on.
    exposures: Vec<Exposure>,
    pending: BinaryHeap<Reverse<(u32, Node)>>,
    journal: Vec<Change>,
    adopters: u32,
    /// In the kernels' units.
    pub work: u64,
}

impl<'a> World<'a> {
    pub fn new(process: &'a Process) -> Self {
        let graph = process.graph();
        Self {
            process,
            users: vec![User::default(); graph.node_count()],
            can_adopt: vec![false; graph.node_count()],
            exposures: vec![Exposure::default(); graph.arc_count()],
            pending: BinaryHeap::new(),
            journal: Vec::new(),
            adopters: 0,
            work: 0,
        }
    }

    /// Runs a world with no seeds. Returns its adopters.
    pub fn begin(&mut self, stream: Stream, number: u64) -> u32 {
        let draws = stream.world(number);
        self.adopters = 0;
        self.work += 3 * self.users.len() as u64;
        for (node, user) in (0..).zip(&mut self.users) {
            let nature = self.process.nature(draws, node);
            let step = nature.map_or(NEVER, |nature| self.process.adoption_step(node, nature, &[]));
            *user = User { nature: nature.unwrap_or_default(), step, told: NEVER, heard: 0 };
            self.can_adopt[node as usize] = nature.is_some();
            self.pending.extend((step != NEVER).then_some(Reverse((step, node))));
        }
        self.settle(false);
        self.journal.clear();
        self.adopters
    }

    /// Returns the adopters after that.
    pub fn seed(&mut self, seeds: &[Node]) -> u32 {
        seeds.iter().for_each(|&seed| self.move_to(seed, 0));
        self.settle(false);
        self.adopters
    }

    /// The adopters that one more seed would add.
    pub fn gain(&mut self, candidate: Node) -> i64 {
        let (kept, before) = (self.journal.len(), self.adopters);
        self.move_to(candidate, 0);
        self.settle(true);
        let after = self.adopters;
        self.undo(kept);
        i64::from(after) - i64::from(before)
    }

    pub fn remove_seeds(&mut self) {
        self.undo(0);
    }

    /// Each adopter and their step.
    pub fn adoptions(&self) -> impl Iterator<Item = (Node, u32)> {
        let steps = (0..).zip(&self.users).map(|(node, user)| (node, user.step));
        steps.filter(|&(_, step)| step != NEVER)
    }

    /// The last in-neighbour to adopt before `user` did.
    pub fn last_heard(&self, user: Node) -> Option<Node> {
        let step = self.users[user as usize].step;
        self.heard(user).iter().rfind(|heard| heard.step < step).map(|heard| heard.source)
    }

    fn heard(&self, user: Node) -> &[Exposure] {
        let start = self.process.slots[user as usize] as usize;
        &self.exposures[start..][..self.users[user as usize].heard as usize]
    }

    fn move_to(&mut self, user: Node, step: u32) {
        let state = &mut self.users[user as usize];
        if state.step != step {
            self.journal.push(Change::Step { user, before: state.step });
            state.step = step;
            self.pending.push(Reverse((step.min(state.told), user)));
        }
    }

    /// A `trial` is about to be undone, so it need not tell those who have adopted already.
    fn settle(&mut self, trial: bool) {
        let process = self.process;
        while let Some(Reverse((earliest, source))) = self.pending.pop() {
            let User { step: after, told: before, .. } = self.users[source as usize];
            if before == after || before.min(after) != earliest {
                continue;
            }
            self.journal.push(Change::Told { user: source, before });
            self.tell(source, after);
            let followers = process.graph().neighbours(source);
            self.work += 4 + followers.len() as u64;
            for &user in followers {
                if !self.can_adopt[user as usize] {
                    continue;
                }
                let User { step, nature, heard, .. } = self.users[user as usize];
                if step <= earliest && trial {
                    continue;
                }
                self.journal.push(Change::Heard { user, source, before, after });
                self.hear(user, source, before, after);
                if step > earliest {
                    self.work += 8 + 2 * u64::from(heard);
                    self.move_to(user, process.adoption_step(user, nature, self.heard(user)));
                }
            }
        }
    }

    fn tell(&mut self, user: Node, step: u32) {
        let before = std::mem::replace(&mut self.users[user as usize].told, step);
        self.adopters = self.adopters + u32::from(step != NEVER) - u32::from(before != NEVER);
    }

    /// Moves `source` in the user's list from one step to another.
    fn hear(&mut self, user: Node, source: Node, before: u32, after: u32) {
        let count = &mut self.users[user as usize].heard;
        let list = &mut self.exposures[self.process.slots[user as usize] as usize..];
        let mut at = match before {
            NEVER => std::mem::replace(count, *count + 1) as usize,
            _ => list.iter().position(|heard| heard.source == source).expect("it was heard"),
        };
        let moved = Exposure { step: after, source };
        while at > 0 && list[at - 1] > moved {
            list[at] = list[at - 1];
            at -= 1;
        }
        while at + 1 < *count as usize && list[at + 1] < moved {
            list[at] = list[at + 1];
            at += 1;
        }
        list[at] = moved;
        *count -= u32::from(after == NEVER);
    }

    fn undo(&mut self, kept: usize) {
        while self.journal.len() > kept {
            match self.journal.pop().expect("the journal is longer") {
                Change::Step { user, before } => self.users[user as usize].step = before,
                Change::Told { user, before } => self.tell(user, before),
                Change::Heard { user, source, before, after } => {
                    self.hear(user, source, after, before)
                }
            }
        }
    }
}
