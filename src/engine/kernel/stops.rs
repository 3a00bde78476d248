//! Nodes at which a reverse search gives up, and the coins that tell of them a step early.
//!
//! A giant cascade multiplies at every step, so its last step costs most. A visit beside a stop
//! first looks at the one coin that leads there. It is the coin that the step would flip, so the
//! outcome is the same.

use super::lanes::Visit;
use super::{Kernel, Rules};
use crate::engine::diffusion::Diffusion;
use crate::engine::graph::Node;
use crate::engine::random::Mixer;

/// Looking ahead pays for the first few stops, which are the hubs.
const WATCHED: usize = 8;
const FAR: u8 = 0;
const STOP: u8 = u8::MAX;

pub struct Stops {
    /// For each node: `FAR`, `STOP`, or one more than the place in its row of an arc to a stop.
    nearness: Vec<u8>,
}

impl Stops {
    /// For the reverse kernel of `diffusion`.
    pub fn new(diffusion: &Diffusion, stops: &[Node]) -> Self {
        let Kernel { graph: reversed, rules, .. } = diffusion.reverse();
        let mut nearness = vec![FAR; reversed.node_count()];
        if let Rules::Coins(_) = rules {
            for &stop in stops.iter().take(WATCHED).rev() {
                for &follower in diffusion.graph().neighbours(stop) {
                    let place = reversed.neighbours(follower).partition_point(|&node| node < stop);
                    if place + 1 < usize::from(STOP) {
                        nearness[follower as usize] = place as u8 + 1;
                    }
                }
            }
        }
        stops.iter().for_each(|&stop| nearness[stop as usize] = STOP);
        Self { nearness }
    }

    #[inline(always)]
    pub(super) fn are_near(&self) -> impl Fn(Node) -> bool {
        let nearness = self.nearness.as_slice();
        move |node| nearness[node as usize] != FAR
    }

    /// Whether a visit that is near is at a stop, or sure to reach one.
    #[inline(always)]
    pub(super) fn end(&self, kernel: &Kernel, mixer: Mixer, visit: Visit) -> bool {
        match (self.nearness[kernel.lanes.node(visit) as usize], &kernel.rules) {
            (near, Rules::Coins(coins)) if near != STOP => {
                coins.is_surely_live(mixer, visit, usize::from(near - 1))
            }
            _ => true,
        }
    }
}
