//! Linear Threshold backwards: whom does a node listen to?

use super::lanes::Lanes;
use super::passes::{BATCH, LIVE_ROOM};
use super::quads::{Pairs, Part};
use super::shares::divide;
use crate::engine::graph::Graph;
use crate::engine::random::Dice;
use wide::u32x4;

#[derive(Debug)]
pub struct Listeners {
    rows: Vec<Row>,
    /// Where each in-arc's share ends.
    ends: Vec<u32>,
}

/// A node's in-arcs.
#[derive(Clone, Copy, Debug)]
struct Row {
    first: u32,
    len: u32,
    /// Where the last share ends.
    total: u32,
    /// Equal weights, the usual case, need no search.
    is_even: bool,
}

impl Listeners {
    /// Also gives the reversed graph, whose arcs these are.
    pub fn new(graph: &Graph, weights: &[f64]) -> (Graph, Self) {
        let mut ends = Vec::with_capacity(weights.len());
        divide(graph, weights, |_, end| ends.push(end));
        let (graph, ends) = graph.reversed(&ends);
        let row = |node| {
            let (first, ends) = (graph.row(node).start as u32, &ends[graph.row(node)]);
            // Rounding makes equal shares differ by one.
            let is_even = ends.windows(2).all(|pair| (pair[1] - pair[0]).abs_diff(ends[0]) <= 1);
            Row { first, len: ends.len() as u32, total: ends.last().copied().unwrap_or(0), is_even }
        };
        let rows = graph.nodes().map(row).collect();
        (graph, Self { rows, ends })
    }

    /// Lists the in-arc that each visit listens to, if any.
    #[inline(never)]
    pub fn list_live_arcs(
        &self,
        lanes: Lanes,
        dice: Dice,
        visits: Part,
        live: &mut Pairs<LIVE_ROOM>,
    ) {
        let [draws, spares] = &mut live.columns;
        let (mixer, spare) = (dice.one_way(), dice.spare());
        let both = draws.as_chunks_mut().0.iter_mut().zip(spares.as_chunks_mut().0);
        for ((draws, spares), &visits) in both.zip(visits.quads) {
            let stirred = mixer.stir(u32x4::from_array(visits));
            *draws = (mixer.finish(stirred) >> 1u32).to_array();
            *spares = spare.finish(stirred).to_array();
        }
        // The arcs and their lanes take the place of the draws.
        let (rows, mut kept) = (self.rows.as_slice(), 0);
        for (at, &visit) in (0..BATCH).zip(&visits.quads.as_flattened()[..visits.len]) {
            let (row, draw) = (rows[lanes.node(visit) as usize], draws[at]);
            let within = match row.is_even {
                true => ((u64::from(spares[at]) * u64::from(row.len)) >> 32) as u32,
                false => self.share_of(row, draw),
            };
            (draws[kept % BATCH], spares[kept % BATCH]) =
                (row.first + within, visit & lanes.mask());
            kept += usize::from(draw < row.total);
        }
        live.close(kept);
    }

    #[inline(always)]
    fn share_of(&self, row: Row, draw: u32) -> u32 {
        self.ends[row.first as usize..][..row.len as usize].partition_point(|&end| end <= draw)
            as u32
    }
}
