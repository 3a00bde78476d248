//! Monte Carlo greedy (Kempe, Kleinberg and Tardos, 2003) and its lazy form, CELF
//! (Leskovec and others, 2007).
//!
//! Every gain is measured in the same worlds. Over fixed worlds spread is exactly submodular, so no
//! gain is negative, and the lazy form picks the very same seeds with fewer evaluations.

use crate::engine::diffusion::Diffusion;
use crate::engine::graph::Node;
use crate::engine::kernel::Flood;
use crate::engine::random::Stream;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// How many more nodes each candidate reaches beside `seeds`, summed over the worlds.
pub fn gains(
    diffusion: &Diffusion,
    seeds: &[Node],
    candidates: &[Node],
    stream: Stream,
    worlds: Range<u64>,
    flood: &mut Flood,
) -> Vec<i64> {
    let kernel = diffusion.forward();
    let mut gains = vec![0; candidates.len()];
    for group in kernel.lanes().groups(worlds) {
        flood.begin(kernel, stream, group);
        flood.activate(seeds);
        flood.run(kernel);
        let reached = flood.visits().len();
        for (gain, &candidate) in gains.iter_mut().zip(candidates) {
            flood.activate(&[candidate]);
            flood.run(kernel);
            *gain += (flood.visits().len() - reached) as i64;
            flood.rewind(reached);
        }
    }
    gains
}

/// Candidates by their last known gain, which bounds their present one.
pub struct GainQueue {
    /// The gain, the node, and how many seeds there were when the gain was measured.
    heap: BinaryHeap<(i64, Reverse<Node>, Option<usize>)>,
}

impl GainQueue {
    pub fn new(candidates: Vec<Node>) -> Self {
        let unknown = |node| (i64::MAX, Reverse(node), None);
        let heap = candidates.into_iter().map(unknown).collect();
        Self { heap }
    }

    /// The best candidate, once [`Self::take_stale`] has none left to give.
    pub fn take_best(&mut self) -> Option<Node> {
        self.heap.pop().map(|(_, Reverse(node), _)| node)
    }

    /// Drops the bounds, so that every gain is measured again, as plain greedy does.
    pub fn forget(&mut self) {
        *self = Self::new(self.heap.iter().map(|&(_, Reverse(node), _)| node).collect());
    }

    /// Takes up to `most` of the leading candidates whose gains are out of date.
    pub fn take_stale(&mut self, seeds: usize, most: usize) -> Vec<Node> {
        let mut stale = Vec::new();
        while stale.len() < most
            && let Some(&(_, Reverse(node), measured)) = self.heap.peek()
            && measured != Some(seeds)
        {
            stale.push(node);
            self.heap.pop();
        }
        stale
    }

    pub fn put_back(&mut self, seeds: usize, candidates: &[Node], gains: &[i64]) {
        let measured = |(&node, &gain)| (gain, Reverse(node), Some(seeds));
        self.heap.extend(candidates.iter().zip(gains).map(measured));
    }
}
