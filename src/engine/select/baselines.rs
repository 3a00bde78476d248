//! Heuristics that look at the network and run no cascade.

use super::{Budget, top_by};
use crate::engine::diffusion::Diffusion;
use crate::engine::graph::{Graph, Node};
use crate::engine::random::{Purpose, Stream};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Those of highest score.
pub fn highest(budget: &Budget, node_count: usize, score: impl Fn(Node) -> f64) -> Vec<Node> {
    let ranking = top_by(budget.candidates(node_count), budget.free_places(), score);
    budget.fill(node_count, ranking)
}

/// Those with the most out-arcs.
pub fn degree(graph: &Graph, budget: &Budget) -> Vec<Node> {
    highest(budget, graph.node_count(), |node| graph.out_degree(node) as f64)
}

/// Those expected to convince the most in one step.
pub fn direct_reach(diffusion: &Diffusion, budget: &Budget) -> Vec<Node> {
    let reach: Vec<f64> =
        diffusion.graph().nodes().map(|node| diffusion.direct_reach(node)).collect();
    highest(budget, reach.len(), |node| reach[node as usize])
}

/// Each node has a fixed random rank, so a larger `k` extends the same list.
pub fn random(graph: &Graph, budget: &Budget, rng_seed: u64) -> Vec<Node> {
    let stream = Stream::new(rng_seed, Purpose::RandomSeeds);
    highest(budget, graph.node_count(), |node| stream.word(node.into()) as f64)
}

/// Degree discount (Chen, Wang and Yang, 2009): the score `d - 2t - (d - t) t p` for a node with
/// `d` neighbours, `t` of them seeds. With direction, one `t` counts the seeds that it points to and
/// the other those that point to it. `p` is the mean probability.
pub fn degree_discount(diffusion: &Diffusion, budget: &Budget) -> Vec<Node> {
    let graph = diffusion.graph();
    let p = diffusion.probabilities().iter().sum::<f64>() / graph.arc_count().max(1) as f64;
    let mut is_seed = vec![false; graph.node_count()];
    let mut seeds_in = vec![0.0; graph.node_count()];
    // Fixed-point scores, which a heap can order.
    let score = |node: Node, is_seed: &[bool], seeds_in: f64| {
        let others = graph.neighbours(node).iter().filter(|&&other| !is_seed[other as usize]);
        let others = others.count() as f64;
        ((others - seeds_in - others * seeds_in * p) * 1e6) as i64
    };
    let candidates = budget.candidates(graph.node_count()).into_iter();
    let mut heap: BinaryHeap<_> =
        candidates.map(|node| (graph.out_degree(node) as i64 * 1_000_000, Reverse(node))).collect();
    let mut seeds = Vec::new();
    while seeds.len() < budget.k {
        let seed = match budget.forced.get(seeds.len()) {
            Some(&forced) => forced,
            None => {
                let (stale, Reverse(node)) = heap.pop().expect("k is within the candidates");
                let fresh = score(node, &is_seed, seeds_in[node as usize]);
                if fresh != stale {
                    heap.push((fresh, Reverse(node)));
                    continue;
                }
                node
            }
        };
        seeds.push(seed);
        is_seed[seed as usize] = true;
        graph.neighbours(seed).iter().for_each(|&other| seeds_in[other as usize] += 1.0);
    }
    seeds
}

/// PageRank against the flow of influence: each node votes for those who can influence it, in
/// proportion to the arcs' probabilities.
pub struct PageRank {
    incoming: Vec<f64>,
    ranks: Vec<f64>,
}

impl PageRank {
    const DAMPING: f64 = 0.85;
    const TOLERANCE: f64 = 1e-6;

    pub fn new(diffusion: &Diffusion) -> Self {
        let count = diffusion.graph().node_count();
        let incoming = diffusion.graph().in_sums(diffusion.probabilities());
        let ranks = vec![1.0 / count as f64; count];
        Self { incoming, ranks }
    }

    /// One pass over the arcs. Returns whether the ranks have settled, which takes at most 90.
    pub fn pass(&mut self, diffusion: &Diffusion) -> bool {
        let mut unspent = 0.0;
        let vote = |(&rank, &incoming): (&f64, &f64)| {
            if incoming > 0.0 {
                return rank / incoming;
            }
            unspent += rank;
            0.0
        };
        let votes: Vec<f64> = self.ranks.iter().zip(&self.incoming).map(vote).collect();
        let everyone = (1.0 - Self::DAMPING + Self::DAMPING * unspent) / self.ranks.len() as f64;
        let mut change = 0.0;
        for (node, rank) in (0..).zip(&mut self.ranks) {
            let won: f64 =
                diffusion.out_arcs(node).map(|(voter, p)| p * votes[voter as usize]).sum();
            let next = everyone + Self::DAMPING * won;
            change += (next - *rank).abs();
            *rank = next;
        }
        change < Self::TOLERANCE
    }

    pub fn seeds(&self, budget: &Budget) -> Vec<Node> {
        highest(budget, self.ranks.len(), |node| self.ranks[node as usize])
    }
}
