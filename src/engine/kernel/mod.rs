//! The hot loops: reachability over live arcs, in up to 32 worlds at once.
//!
//! Both models have a live-arc form (Kempe, Kleinberg and Tardos, 2003). Under IC each arc is live
//! on its own coin. Under LT each node listens to at most one in-arc. A cascade is then a
//! breadth-first search, step for step, and a reverse-reachable set is the same search backwards.
//!
//! [`Flood`] is that search. A [`Kernel`] tells it which arcs are live. This is the only module
//! that uses `unsafe`, always to skip a bounds check.
#![allow(unsafe_code)]

mod coins;
mod flood;
mod shares;
mod sieve;

pub use flood::{Flood, LANES, Visit, world_groups};

use super::diffusion::{Diffusion, Model};
use super::graph::Graph;
use super::random::{Mixer, World};
use coins::Coins;
use shares::{Listeners, Shares};
use std::sync::Arc;

#[derive(Debug)]
pub struct Kernel {
    graph: Arc<Graph>,
    /// Its tables have one entry per arc of `graph`.
    rule: Rule,
}

#[derive(Debug)]
enum Rule {
    Coins(Coins),
    Shares(Shares),
    Listeners(Listeners),
}

impl Kernel {
    pub(super) fn forward(diffusion: &Diffusion) -> Self {
        let (graph, probabilities) = (diffusion.graph().clone(), diffusion.probabilities());
        let rule = match diffusion.model() {
            Model::Ic => Rule::Coins(Coins::new(coins::thresholds(probabilities))),
            Model::Lt => Rule::Shares(Shares::new(&graph, probabilities)),
        };
        Self { graph, rule }
    }

    pub(super) fn reverse(diffusion: &Diffusion) -> Self {
        let (graph, probabilities) = (diffusion.graph(), diffusion.probabilities());
        let (graph, rule) = match diffusion.model() {
            Model::Ic => {
                let (graph, thresholds) = graph.reversed(&coins::thresholds(probabilities));
                (graph, Rule::Coins(Coins::new(thresholds)))
            }
            Model::Lt => {
                let (graph, ends) = graph.reversed(&shares::ends(graph, probabilities));
                (graph, Rule::Listeners(Listeners::new(ends)))
            }
        };
        let graph = Arc::new(graph);
        Self { graph, rule }
    }

    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }
}

/// Decides several consecutive arcs of one node at a time.
trait Blocks {
    /// Arcs per block, at most 16.
    const WIDTH: u32;

    /// Bit `i` is set if bit `i` of `valid` is, and arc `first + i` is live in `world`.
    ///
    /// # Safety
    /// `first` is at most the number of arcs.
    unsafe fn live(&self, world: World, mixer: Mixer, first: u32, valid: u32) -> u32;
}

/// Lengthens a per-arc table so that a block may start at any arc.
fn padded<T: Default>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.chain((0..16).map(|_| T::default())).collect()
}

/// # Safety
/// `table` holds 16 bytes from element `first` on.
#[inline(always)]
unsafe fn load<T, Vector: bytemuck::Pod>(table: &[T], first: u32) -> Vector {
    debug_assert!(size_of_val(&table[first as usize..]) >= size_of::<Vector>());
    // SAFETY: the caller vouches for the range, and any bytes make a valid `Pod`.
    unsafe { table.as_ptr().add(first as usize).cast::<Vector>().read_unaligned() }
}
