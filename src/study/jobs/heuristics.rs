//! Runs the baselines in a worker.

use crate::engine::dynamics::Dynamics;
use crate::engine::graph::Node;
use crate::engine::select::Budget;
use crate::engine::select::baselines::{self, PageRank};
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};

const ARCS_PER_SLICE: usize = 5_000_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Heuristic {
    Degree,
    DegreeDiscount,
    DirectReach,
    Authorities,
    Random { rng_seed: u64 },
}

#[derive(Serialize, Deserialize)]
pub struct Rank(pub Heuristic, pub Budget);

impl Work for Rank {
    type Output = Vec<Node>;

    fn run(self, context: &mut Context) -> Outcome<Vec<Node>> {
        let (Self(heuristic, budget), prepared) = (self, context.prepared()?);
        let graph = prepared.dynamics.graph();
        Ok(match (heuristic, &prepared.dynamics, &prepared.summary.item) {
            (Heuristic::Degree, ..) => baselines::degree(graph, &budget),
            (Heuristic::Random { rng_seed }, ..) => baselines::random(graph, &budget, rng_seed),
            (Heuristic::DegreeDiscount, ..) => {
                baselines::degree_discount(prepared.diffusion()?, &budget)
            }
            (Heuristic::Authorities, Dynamics::Air(process), Some(item)) => {
                let authority = process.air().authority.times(&item.mix);
                baselines::highest(&budget, authority.len(), |node| authority[node as usize])
            }
            (Heuristic::DirectReach | Heuristic::Authorities, ..) => {
                baselines::direct_reach(prepared.diffusion()?, &budget)
            }
        })
    }
}

pub async fn page_rank(crew: &Crew, budget: &Budget) -> Outcome<Vec<Node>> {
    let mut first = true;
    loop {
        if let Some(seeds) = crew.at_home(Iterate { first, budget: budget.clone() }).await? {
            return Ok(seeds);
        }
        first = false;
    }
}

/// Some passes of PageRank. Gives the seeds once the ranks have settled.
#[derive(Serialize, Deserialize)]
pub struct Iterate {
    first: bool,
    budget: Budget,
}

impl Work for Iterate {
    type Output = Option<Vec<Node>>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let prepared = context.prepared()?;
        let diffusion = prepared.diffusion()?;
        if self.first {
            context.start_session(PageRank::new(diffusion));
        }
        let passes = ARCS_PER_SLICE.div_ceil(diffusion.graph().arc_count() + 1);
        context.with_session(|ranks: &mut PageRank| {
            (0..passes).any(|_| ranks.pass(diffusion)).then(|| ranks.seeds(&self.budget))
        })
    }
}
