//! What a log says about each arc.
//!
//! When `v` adopts, the arc `v → u` has a trial unless `u` adopted at the same time or before. The
//! trial is a possible cause if `u` adopts within the window, and otherwise a failure. The paper
//! counts equal times as causes, which lets two adopters explain each other.
//!
//! Most trials fail, so failures are not listed: they are the adopters' out-arcs less the rest.

use crate::engine::clock::Clock;
use crate::engine::graph::{Graph, Node, Rows};
use crate::engine::log::Log;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How long after an adoption it can still be the cause of another, in the log's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    /// 1 where the log numbers the steps of cascades, and otherwise unlimited.
    #[default]
    Auto,
    Unlimited,
    Within(f64),
}

pub struct Trials {
    pub graph: Arc<Graph>,
    pub window: f64,
    /// By item, in order of node.
    adopters: Rows<Node>,
    /// By item, in order: the adopters' out-arcs that are causes or had no trial.
    not_failed: Rows<u32>,
    /// By episode, which is an adoption that has some: its possible causes.
    causes: Rows<u32>,
    /// Where each item's episodes start, and where the last one's end.
    first_episodes: Vec<u32>,
}

impl Trials {
    pub fn new(graph: &Arc<Graph>, log: &Log, window: Window) -> Self {
        let within = |window| Self::within(graph, log, window);
        match window {
            Window::Within(window) => within(window),
            Window::Auto if Clock::of(log).is_given() => {
                let (next_step, any_step) = (within(1.0), within(f64::INFINITY));
                let prompt = 10 * next_step.episode_count() >= 9 * any_step.episode_count();
                if prompt { next_step } else { any_step }
            }
            _ => within(f64::INFINITY),
        }
    }

    fn within(graph: &Arc<Graph>, log: &Log, window: f64) -> Self {
        let mut trials = Self {
            graph: graph.clone(),
            window,
            adopters: Rows::default(),
            not_failed: Rows::default(),
            causes: Rows::default(),
            first_episodes: vec![0],
        };
        let mut times = vec![None; graph.node_count()];
        let (mut not_failed, mut causes) = (Vec::new(), Vec::new());
        for cascade in log.cascades() {
            cascade.iter().for_each(|by| times[by.user as usize] = Some(by.time));
            let mut by_node = cascade.to_vec();
            by_node.sort_unstable_by_key(|adoption| adoption.user);
            for source in &by_node {
                for (arc, &target) in graph.row(source.user).zip(graph.neighbours(source.user)) {
                    let delay = times[target as usize].map(|time| time - source.time);
                    if let Some(delay) = delay.filter(|&delay| delay <= window) {
                        not_failed.push(arc as u32);
                        causes.extend((delay > 0.0).then_some((target, arc as u32)));
                    }
                }
            }
            causes.sort_unstable();
            for episode in causes.chunk_by(|a, b| a.0 == b.0) {
                trials.causes.push(episode.iter().map(|&(_, arc)| arc));
            }
            causes.clear();
            trials.first_episodes.push(trials.causes.row_count() as u32);
            trials.not_failed.push(not_failed.drain(..));
            trials.adopters.push(by_node.iter().map(|adoption| adoption.user));
            cascade.iter().for_each(|by| times[by.user as usize] = None);
        }
        trials
    }

    pub fn item_count(&self) -> usize {
        self.adopters.row_count()
    }

    pub fn episode_count(&self) -> usize {
        self.causes.row_count()
    }

    /// The cost of one pass for one topic, without the failures.
    pub fn size(&self) -> usize {
        let listed = self.not_failed.values().len() + self.causes.values().len();
        listed + 4 * self.adopters.values().len() + 8 * self.graph.arc_count()
    }

    pub fn adopters(&self, item: usize) -> &[Node] {
        self.adopters.row(item as u32)
    }

    pub fn not_failed(&self, item: usize) -> &[u32] {
        self.not_failed.row(item as u32)
    }

    /// The arcs of each episode.
    pub fn episodes(&self, item: usize) -> impl Iterator<Item = &[u32]> {
        (self.first_episodes[item]..self.first_episodes[item + 1]).map(|row| self.causes.row(row))
    }

    /// Who adopted in an episode.
    pub fn adopter(&self, episode: &[u32]) -> Node {
        self.graph.targets()[episode[0] as usize]
    }

    /// Lists the item's failures in `arcs`.
    pub fn failures(&self, item: usize, arcs: &mut Vec<u32>) {
        arcs.clear();
        let mut skipped = self.not_failed(item).iter().copied().peekable();
        for &source in self.adopters(item) {
            let row = self.graph.row(source);
            let (mut start, end) = (row.start as u32, row.end as u32);
            while let Some(skip) = skipped.next_if(|&arc| arc < end) {
                arcs.extend(start..skip);
                start = skip + 1;
            }
            arcs.extend(start..end);
        }
    }

    /// The adopters whom no neighbour can explain.
    pub fn outsiders(&self, item: usize) -> Vec<Node> {
        let mut explained = self.episodes(item).map(|episode| self.adopter(episode)).peekable();
        let adopters = self.adopters(item).iter().copied();
        adopters.filter(|user| explained.next_if_eq(user).is_none()).collect()
    }

    /// Each arc's trials, with each item counted by its weight.
    pub fn weighted(&self, weights: &[f64]) -> Vec<f64> {
        let mut by_source = vec![0.0; self.graph.node_count()];
        let mut trials = vec![0.0; self.graph.arc_count()];
        for (item, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            self.adopters(item).iter().for_each(|&user| by_source[user as usize] += weight);
            self.not_failed(item).iter().for_each(|&arc| trials[arc as usize] -= weight);
            let [first, end] = [item, item + 1].map(|item| self.first_episodes[item]);
            self.causes.span(first..end).iter().for_each(|&arc| trials[arc as usize] += weight);
        }
        for (source, weight) in self.graph.nodes().zip(by_source) {
            trials[self.graph.row(source)].iter_mut().for_each(|trials| *trials += weight);
        }
        trials
    }

    pub fn per_arc(&self) -> Vec<u32> {
        self.weighted(&vec![1.0; self.item_count()]).iter().map(|&count| count as u32).collect()
    }
}
