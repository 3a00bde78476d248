//! The smallest and the largest cascade that chance allows.

use super::diffusion::{Diffusion, Model};
use super::graph::Node;

/// Weights such as three thirds may sum to just under 1.
const CERTAIN: f64 = 1.0 - 1e-9;

/// Every cascade from `seeds` has a size between these two. They are equal if chance plays no part.
pub fn size_range(diffusion: &Diffusion, seeds: &[Node]) -> [u32; 2] {
    let mut weights = vec![0.0; diffusion.graph().node_count()];
    let is_certain = |target: Node, p: f64| match diffusion.model() {
        Model::Ic => p == 1.0,
        Model::Lt => {
            weights[target as usize] += p;
            weights[target as usize] >= CERTAIN
        }
    };
    [reach(diffusion, seeds, is_certain), reach(diffusion, seeds, |_, p| p > 0.0)]
}

fn reach(diffusion: &Diffusion, seeds: &[Node], mut adopts: impl FnMut(Node, f64) -> bool) -> u32 {
    let mut seen = vec![false; diffusion.graph().node_count()];
    let (mut waiting, mut count) = (seeds.to_vec(), 0);
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut seen[node as usize], true) {
            count += 1;
            let arcs = diffusion.out_arcs(node);
            let won = arcs.filter(|&(target, p)| !seen[target as usize] && adopts(target, p));
            waiting.extend(won.map(|(target, _)| target));
        }
    }
    count
}
