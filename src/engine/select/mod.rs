//! Choosing seeds. Each method fills the places that the forced seeds leave.

pub mod baselines;
pub mod certificate;
pub mod cover;
pub mod greedy;
pub mod growth;
pub mod optimum;
pub mod reverse;

use super::graph::Node;
use serde::{Deserialize, Serialize};

/// What to choose. `forced` and `excluded` share no node and hold none twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    /// Counts the forced seeds, and is at most the number of nodes that are not excluded.
    pub k: usize,
    pub forced: Vec<Node>,
    pub excluded: Vec<Node>,
}

impl Budget {
    pub fn free_places(&self) -> usize {
        self.k - self.forced.len()
    }

    /// For each node, whether a method may still pick it.
    pub fn open_nodes(&self, node_count: usize) -> Vec<bool> {
        let mut open = vec![true; node_count];
        for &node in self.forced.iter().chain(&self.excluded) {
            open[node as usize] = false;
        }
        open
    }

    pub fn candidates(&self, node_count: usize) -> Vec<Node> {
        let open = self.open_nodes(node_count);
        (0..node_count as Node).filter(|&node| open[node as usize]).collect()
    }

    /// The forced seeds, then as many of the open nodes in `ranking` as there are places.
    pub fn fill(&self, node_count: usize, ranking: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let mut open = self.open_nodes(node_count);
        let picks = ranking.into_iter().filter(|&node| std::mem::take(&mut open[node as usize]));
        self.forced.iter().copied().chain(picks).take(self.k).collect()
    }
}

/// The `most` nodes of highest score, best first. Ties go to the lowest id.
pub fn top_by(mut nodes: Vec<Node>, most: usize, score: impl Fn(Node) -> f64) -> Vec<Node> {
    let better = |a: &Node, b: &Node| score(*b).total_cmp(&score(*a)).then(a.cmp(b));
    if most < nodes.len() {
        nodes.select_nth_unstable_by(most, better);
        nodes.truncate(most);
    }
    nodes.sort_unstable_by(better);
    nodes
}
