//! How many worlds a search interleaves, and how a word names a node in one of them.

use crate::engine::graph::Node;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const MOST_LANES: usize = 256;
/// One word of marks for each node.
pub const FEWEST_LANES: usize = 32;

/// A node in one world: the node's number, then the bits of the world's lane.
pub type Visit = u32;

/// A power of two, from [`FEWEST_LANES`] to [`MOST_LANES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lanes {
    bits: u32,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { bits: FEWEST_LANES.ilog2() }
    }
}

impl Lanes {
    /// As many as keep `size` times their number within `most`.
    pub(super) fn within(most: usize, size: usize) -> Self {
        Self { bits: (most / size.max(1)).clamp(FEWEST_LANES, MOST_LANES).ilog2() }
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u32 {
        self.bits
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        1 << self.bits
    }

    #[inline(always)]
    pub(super) fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub(super) fn visit(self, node: Node, lane: u32) -> Visit {
        node << self.bits | lane
    }

    #[inline(always)]
    pub fn node(self, visit: Visit) -> Node {
        visit >> self.bits
    }

    #[inline(always)]
    pub fn lane(self, visit: Visit) -> usize {
        (visit & self.mask()) as usize % MOST_LANES
    }

    /// Splits worlds into groups, at the multiples of the number of lanes.
    pub fn groups(self, worlds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let from = move |start: u64| {
            (start < worlds.end)
                .then(|| start..worlds.end.min((start | u64::from(self.mask())) + 1))
        };
        std::iter::successors(from(worlds.start), move |group| from(group.end))
    }
}
