//! Reverse-reachable sets (Borgs and others, 2014): everyone who would reach one root in one world.
//! Seeds that meet a share `q` of the sets have a spread of about `q` times the number of nodes.
//!
//! A pool grows in fixed stages, and each stage spaces its roots evenly over the nodes. The sets
//! stay independent and their mean stays right, which is all that the certificate needs, and the
//! noise of picking roots nearly vanishes.

use crate::engine::diffusion::Diffusion;
use crate::engine::graph::Node;
use crate::engine::kernel::{Flood, Lanes, Stops, Visit};
use crate::engine::random::Stream;
use crate::engine::raw;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const STAGES: usize = 72;

/// The size of a pool after each stage. Each is a quarter larger than the last.
pub const POOL_SIZES: [u64; STAGES] = {
    let mut sizes = [32; STAGES];
    let mut stage = 1;
    while stage < STAGES {
        sizes[stage] = sizes[stage - 1] + sizes[stage - 1] / 4;
        stage += 1;
    }
    sizes
};

/// The smallest pool size of at least `sets`, or the largest there is.
pub fn pool_size_for(sets: f64) -> u64 {
    let stage = POOL_SIZES.partition_point(|&size| (size as f64) < sets);
    POOL_SIZES[stage.min(STAGES - 1)]
}

/// Some consecutive sets. Those that met a stop are counted and not kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sets {
    pub stopped: u64,
    pub lanes: Lanes,
    /// The members of each group of sets in turn. The lane tells the sets of a group apart.
    #[serde(with = "raw")]
    members: Vec<Visit>,
    #[serde(with = "raw")]
    group_ends: Vec<u32>,
}

impl Sets {
    pub fn members(&self) -> &[Visit] {
        &self.members
    }

    pub fn groups(&self) -> impl Iterator<Item = &[Visit]> + Clone {
        self.group_ends.iter().scan(0, |start, &end| {
            Some(&self.members[std::mem::replace(start, end) as usize..end as usize])
        })
    }
}

/// Draws the numbered sets of a pool. A set is given up as soon as it meets one of `stops`.
pub fn sample(
    diffusion: &Diffusion,
    stream: Stream,
    numbers: Range<u64>,
    stops: &[Node],
    keep_members: bool,
    flood: &mut Flood,
) -> Sets {
    let kernel = diffusion.reverse();
    let stops = (!stops.is_empty()).then(|| Stops::new(diffusion, stops));
    let mut roots = roots(stream.fork(0), kernel.node_count() as u64, numbers.start);
    let lanes = kernel.lanes();
    let mut sets = Sets { lanes, ..Sets::default() };
    for group in lanes.groups(numbers) {
        flood.begin(kernel, stream, group);
        flood.activate_each(&mut roots);
        let members = if let Some(stops) = &stops {
            let is_whole = flood.run_until(kernel, stops);
            sets.stopped += is_whole.iter().map(|&is_whole| u64::from(!is_whole)).sum::<u64>();
            if keep_members { flood.visits_in(&is_whole) } else { &[] }
        } else {
            flood.run(kernel);
            flood.visits()
        };
        if keep_members {
            sets.members.extend_from_slice(members);
            sets.group_ends.push(sets.members.len() as u32);
        }
    }
    sets.members.shrink_to_fit();
    sets
}

/// The roots of the sets from `first` on. Set `i` of a stage of `t` draws its root from the `i`-th
/// of `t` equal slices of the nodes.
fn roots(stream: Stream, node_count: u64, first: u64) -> impl Iterator<Item = Node> {
    let (mut stage, mut start) = (0, 0);
    (first..).map(move |number| {
        while number >= POOL_SIZES[stage] {
            start = POOL_SIZES[stage];
            stage += 1;
        }
        let jitter = ((stream.word(number) >> 27) * node_count) >> 37;
        (((number - start) * node_count + jitter) / (POOL_SIZES[stage] - start)) as Node
    })
}
