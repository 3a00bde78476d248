//! Some users' part of a log, arranged for passes of the likelihood.

use super::pass::Pass;
use super::{Point, Sums};
use crate::engine::air::Influence;
use crate::engine::clock::Clock;
use crate::engine::graph::{Graph, Node, Rows};
use crate::engine::log::Log;

/// An item that a user adopted or was exposed to. Packed, as these and [`Heard`] are most of a fit's
/// memory. A [`Clock`] has at most 200 steps.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub(super) struct Pair {
    pub item: u32,
    /// How many of the shard's next exposures are this pair's.
    pub exposures: u32,
    /// The step of adoption, or else the item's last. An initiator's is 0.
    pub last: u8,
    pub adopted: bool,
}

/// An in-neighbour's adoption.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed)]
pub(super) struct Heard {
    pub step: u8,
    pub source: Node,
}

pub struct Shard {
    pub(super) users: Vec<u32>,
    pub(super) user_count: usize,
    pub(super) item_count: usize,
    pub(super) influence: Influence,
    pub(super) steps: u32,
    /// For each of `users`, in order of item.
    pub(super) pairs: Rows<Pair>,
    pub(super) exposures: Vec<Heard>,
}

impl Shard {
    /// Holds every `count`-th user, from user `index`.
    pub fn new(graph: &Graph, log: &Log, influence: Influence, index: usize, count: usize) -> Self {
        let clock = Clock::of(log);
        let steps = u8::try_from(clock.steps).expect("steps are limited");
        let mut actions = Vec::with_capacity(log.actions().len());
        for (item, cascade) in (0u32..).zip(log.cascades()) {
            let step = |time| clock.step(cascade, cascade.len(), time) as u8;
            actions.extend(cascade.iter().map(|by| (by.user, (item, step(by.time)))));
        }
        let adoptions = Rows::group(graph.node_count(), actions.iter().copied());
        drop(actions);
        let sources = Rows::group(graph.node_count(), graph.arcs().map(|(from, to)| (to, from)));
        let mut shard = Self {
            users: graph.nodes().skip(index).step_by(count).collect(),
            user_count: graph.node_count(),
            item_count: log.items().len(),
            influence,
            steps: clock.steps,
            pairs: Rows::default(),
            exposures: Vec::new(),
        };
        let mut heard = vec![Vec::new(); shard.item_count];
        for &user in &shard.users {
            for &source in sources.row(user) {
                for &(item, step) in adoptions.row(source) {
                    heard[item as usize].push(Heard { step, source });
                }
            }
            let mut own = adoptions.row(user).iter().peekable();
            shard.pairs.push((0..).zip(&mut heard).filter_map(|(item, heard)| {
                let step = own.next_if(|&&(adopted, _)| adopted == item).map(|&(_, step)| step);
                let last = step.unwrap_or(steps);
                heard.retain(|exposure| exposure.step < last);
                heard.sort_unstable();
                let (exposures, adopted) = (heard.len() as u32, step.is_some());
                shard.exposures.append(heard);
                (adopted || exposures > 0).then_some(Pair { item, last, adopted, exposures })
            }));
        }
        // A worker holds several shards, and the next can use the room that this one grew into.
        shard.exposures.shrink_to_fit();
        shard.pairs.shrink_to_fit();
        shard
    }

    /// Takes O(topics × (users × items + exposures)).
    pub fn pass(&self, point: &Point) -> Sums {
        match point.lanes / 4 {
            1 => Pass::<1>::run(self, point),
            2 => Pass::<2>::run(self, point),
            3 => Pass::<3>::run(self, point),
            4 => Pass::<4>::run(self, point),
            8 => Pass::<8>::run(self, point),
            _ => Pass::<16>::run(self, point),
        }
    }
}
