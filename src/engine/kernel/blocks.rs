//! Rows of arcs, cut into blocks that a few vector instructions decide.
//!
//! Block `n` is the head of node `n`'s row, so a visit is its own first block. The other blocks of
//! long rows, their tails, come after all the heads.

use super::lanes::{Lanes, Visit};
use super::quads::{self, List, SLACK};
use crate::engine::graph::Graph;
use crate::engine::random::Dice;
use std::ops::Range;
use wide::u32x4;

/// Marks the first arc of a head that has a tail.
pub const HAS_TAIL: u32 = 1 << 31;

/// Decides which arcs of a block are live.
pub trait Rule {
    /// What it needs to know of a block.
    type Odds: Copy;
    /// Whether it may leave arcs undecided.
    const MAY_TIE: bool = false;

    fn blocks(&self) -> &Blocks<Self::Odds>;

    /// For each block in its world, writes the live and the undecided arcs as bits, and its `first`.
    ///
    /// # Safety
    /// Each is one of the rule's blocks, in one of its lanes.
    unsafe fn decide(&self, dice: Dice, blocks: &[[Visit; 4]], decided: Decided);

    /// Zero for each undecided arc that is not live in its lane.
    fn settler(&self, _: Dice) -> impl Fn([u32x4; 2]) -> u32x4 {
        |_| u32x4::ZERO
    }
}

pub type Decided<'a> = (&'a mut [[[u16; 2]; 4]], &'a mut [[u32; 4]]);

/// Both parts are read together, so they share a cache line.
#[derive(Clone, Copy, Debug)]
pub struct Block<Odds> {
    pub odds: Odds,
    /// Its first arc, perhaps with [`HAS_TAIL`].
    pub first: u32,
}

#[derive(Debug)]
pub struct Blocks<Odds> {
    pub lanes: Lanes,
    pub all: Vec<Block<Odds>>,
    /// Where each node's tail starts among the blocks, and then where the last ends.
    tails: Vec<u32>,
}

impl<Odds> Blocks<Odds> {
    pub fn new(
        graph: &Graph,
        lanes: Lanes,
        width: usize,
        odds: impl Fn(Range<usize>) -> Odds,
    ) -> Self {
        let mut tails = Vec::with_capacity(graph.node_count() + 1);
        let mut count = graph.node_count();
        for node in graph.nodes() {
            tails.push(count as u32);
            count += graph.out_degree(node).saturating_sub(1) / width;
        }
        tails.push(count as u32);
        let block = |first: usize, end: usize, flag| Block {
            odds: odds(first..end.min(first + width)),
            first: first as u32 | flag,
        };
        let (rows, mut blocks) =
            (graph.nodes().map(|node| graph.row(node)), Vec::with_capacity(count));
        let head =
            |row: Range<usize>| block(row.start, row.end, u32::from(row.len() > width) * HAS_TAIL);
        blocks.extend(rows.clone().map(head));
        for row in rows.filter(|row| row.len() > width) {
            blocks.extend(
                (row.start + width..row.end).step_by(width).map(|first| block(first, row.end, 0)),
            );
        }
        Self { lanes, all: blocks, tails }
    }

    /// Block `index` of the visit's row, in its lane.
    #[inline(always)]
    pub fn of_row(&self, visit: Visit, index: usize) -> Visit {
        let lanes = self.lanes;
        let tail = self.tails[lanes.node(visit) as usize] + index as u32 - 1;
        if index == 0 { visit } else { lanes.visit(tail, visit & lanes.mask()) }
    }

    /// Lists the blocks of the tails of `visits`, each in its visit's lane.
    #[inline(never)]
    pub fn list_tails(&self, visits: &[Visit], list: &mut List) {
        let (lanes, tails) = (self.lanes, self.tails.as_slice());
        let stride = u32x4::splat(lanes.visit(4, 0));
        let steps = u32x4::from_array([0, 1, 2, 3]) << lanes.bits();
        list.close(0);
        let (mut words, mut len) = (list.room(0), 0);
        for &visit in visits {
            let ends = &tails[lanes.node(visit) as usize..][..2];
            let mut blocks = u32x4::splat(lanes.visit(ends[0], visit & lanes.mask())) + steps;
            let mut at = len;
            len += (ends[1] - ends[0]) as usize;
            if len + SLACK > words.len() {
                words = list.room(2 * len);
            }
            // Eight at a time, so that all but the longest rows take one turn.
            loop {
                // SAFETY: `at` is at most `len`, and the slack is eight.
                unsafe {
                    quads::write(words, at, blocks);
                    quads::write(words, at + 4, blocks + stride);
                }
                (at, blocks) = (at + 8, blocks + stride + stride);
                if at >= len {
                    break;
                }
            }
        }
        list.close(len);
    }
}
