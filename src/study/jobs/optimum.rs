//! Steers the search for the true optimum, at every size up to `k`.

use crate::engine::exact;
use crate::engine::graph::Node;
use crate::engine::select::Budget;
use crate::engine::select::optimum::{Best, MAX_SETS, combinations, search};
use crate::formats::text::{counted, grouped};
use crate::study::crew::{Crew, Metered, Pace};
use crate::study::problem::{Outcome, Problem};
use crate::study::request::ChoiceRequest;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const REMEDY: &str = "Use a smaller network or k, or compare with lazy greedy instead.";

/// Returns the best set of each size from 1, and how many sets were tried.
pub async fn optimum(crew: &Crew, request: &ChoiceRequest) -> Outcome<(Vec<Vec<Node>>, usize)> {
    let budget = &request.budget;
    let candidates = budget.candidates(request.size.nodes).len();
    let sizes = (1..=budget.free_places()).map(|size| (size, combinations(candidates, size)));
    let total = sizes.clone().fold(0u64, |total, (_, sets)| total.saturating_add(sets));
    if total > MAX_SETS {
        return Err(Problem::new(format!(
            "True optimum: there are more than {} ways to choose up to {} from {}. {REMEDY}",
            grouped(MAX_SETS),
            counted(budget.free_places(), "seed"),
            counted(candidates, "node"),
        )));
    }
    let mut sets: Vec<Vec<Node>> =
        (1..=budget.forced.len()).map(|end| budget.forced[..end].to_vec()).collect();
    let (mut tried, pace) = (0, &mut Pace::new(exact::MAX_WORK as usize));
    for (size, count) in sizes {
        let mut best = None;
        let task = |numbers| Enumerate { budget: budget.clone(), size, numbers };
        let absorb = |found: Option<Best>, done| {
            found.into_iter().for_each(|found| Best::keep_better(&mut best, found));
            crew.report("Trying every seed set", (tried + done) as f64 / total as f64);
        };
        crew.share_out(0..count, pace, task, absorb).await?;
        sets.extend(best.map(|best| best.seeds));
        tried += count;
    }
    Ok((sets, tried as usize))
}

#[derive(Serialize, Deserialize)]
pub struct Enumerate {
    budget: Budget,
    size: usize,
    numbers: Range<u64>,
}

impl Work for Enumerate {
    type Output = Metered<Option<Best>>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let prepared = context.prepared()?;
        let diffusion = prepared.diffusion()?;
        let candidates = self.budget.candidates(diffusion.graph().node_count());
        search(diffusion, &self.budget.forced, &candidates, self.size, self.numbers).map(Metered::whole).map_err(|_| {
            Problem::new(format!(
                "True optimum: it needs exact spreads, which work for about 16 nodes whose fates depend \
                 on each other, and this network has more. {REMEDY}"
            ))
        })
    }
}
