//! One cascade, whole or cut down to the picture.

use super::picture::{dots, thinned};
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::trace::{Attempt, NOBODY, Trace};
use crate::study::problem::Outcome;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};

/// More failed tries than this in one step would only hide the picture.
const MAX_DRAWN_FAILURES: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub seeds: Vec<Node>,
    pub rng_seed: u64,
    pub cascade: u32,
    /// Names dots instead of nodes, and leaves out what cannot be drawn.
    pub for_picture: bool,
    /// Grows a reverse-reachable set from a random node, whatever the seeds.
    pub backwards: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cascade {
    pub trace: Trace,
    /// After each step from 0, in the whole network: the active nodes, and that step's failed tries.
    pub totals: Vec<(usize, usize)>,
    pub backwards: bool,
}

impl Work for Play {
    type Output = Cascade;

    fn run(self, context: &mut Context) -> Outcome<Cascade> {
        let stream = Stream::new(self.rng_seed, Purpose::Trace);
        let (prepared, number) = (context.prepared()?, u64::from(self.cascade));
        let mut trace = match self.backwards {
            true => {
                let diffusion = prepared.diffusion()?;
                let root = stream.fork(0).word(number) % diffusion.graph().node_count() as u64;
                Trace::backwards(diffusion, root as Node, stream.world(number))
            }
            false => prepared.dynamics.trace(&self.seeds, stream, number),
        };
        let failures = std::iter::once(0).chain(trace.steps.iter().map(|step| step.failures.len()));
        let totals = trace.sizes().into_iter().zip(failures).collect();
        if self.for_picture {
            let (_, dot_of) = dots(&*context.loaded()?);
            let redraw = |attempt: &Attempt| {
                let source =
                    dot_of.get(attempt.source as usize).copied().flatten().unwrap_or(NOBODY);
                Some(Attempt { source, target: dot_of[attempt.target as usize]?, ..*attempt })
            };
            trace.seeds = trace.seeds.iter().filter_map(|&seed| dot_of[seed as usize]).collect();
            for step in &mut trace.steps {
                step.successes = step.successes.iter().filter_map(redraw).collect();
                step.failures =
                    thinned(step.failures.iter().filter_map(redraw).collect(), MAX_DRAWN_FAILURES);
            }
        }
        Ok(Cascade { trace, totals, backwards: self.backwards })
    }
}
