//! The hot loops: reachability over live arcs, in 32 to 256 worlds at once.
//!
//! Both models have a live-arc form (Kempe, Kleinberg and Tardos, 2003). Under IC each arc is live
//! on its own coin. Under LT each node listens to at most one in-arc. A cascade is then a
//! breadth-first search, step for step, and a reverse-reachable set is the same search backwards.
//!
//! [`Flood`] is that search. A [`Kernel`] tells it which arcs are live. This is the only module
//! that uses `unsafe`, always to skip a bounds check.
#![allow(unsafe_code)]

mod blocks;
mod coins;
mod flood;
mod lanes;
mod listeners;
mod passes;
mod quads;
mod reached;
mod shares;
mod stops;

pub use flood::{ByLane, Flood};
pub use lanes::{FEWEST_LANES, Lanes, MOST_LANES, Visit};
pub use quads::List;
pub use stops::Stops;

use super::diffusion::{Diffusion, Model};
use super::graph::Graph;
use coins::Coins;
use listeners::Listeners;
use shares::Shares;
use std::sync::Arc;

/// Nodes and arcs times lanes, at most. Cascades are large, so a few lanes make long loops, and
/// more would only leave the cache. Reverse sets are mostly tiny, and need many.
const FORWARD_SPAN: usize = 1 << 22;
const REVERSE_SPAN: usize = 1 << 28;

#[derive(Debug)]
pub struct Kernel {
    graph: Arc<Graph>,
    lanes: Lanes,
    /// They name the arcs of `graph`.
    rules: Rules,
}

#[derive(Debug)]
enum Rules {
    Coins(Coins),
    Shares(Shares),
    Listeners(Listeners),
}

impl Kernel {
    pub(super) fn forward(diffusion: &Diffusion) -> Self {
        let (graph, probabilities) = (diffusion.graph().clone(), diffusion.probabilities());
        let lanes = Lanes::within(FORWARD_SPAN, graph.node_count() + graph.arc_count());
        let rules = match diffusion.model() {
            Model::Ic => Rules::Coins(Coins::new(&graph, lanes, coins::thresholds(probabilities))),
            Model::Lt => Rules::Shares(Shares::new(&graph, lanes, probabilities)),
        };
        Self { graph, lanes, rules }
    }

    pub(super) fn reverse(diffusion: &Diffusion) -> Self {
        let (graph, probabilities) = (diffusion.graph(), diffusion.probabilities());
        let lanes = Lanes::within(REVERSE_SPAN, graph.node_count() + graph.arc_count());
        let (graph, rules) = match diffusion.model() {
            Model::Ic => {
                let (graph, thresholds) = graph.reversed(&coins::thresholds(probabilities));
                let rules = Rules::Coins(Coins::new(&graph, lanes, thresholds));
                (graph, rules)
            }
            Model::Lt => {
                let (graph, listeners) = Listeners::new(graph, probabilities);
                (graph, Rules::Listeners(listeners))
            }
        };
        Self { graph: Arc::new(graph), lanes, rules }
    }

    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    pub fn lanes(&self) -> Lanes {
        self.lanes
    }
}
