//! LUGreedy: the best seeds under the lowest probabilities and under the highest, and whichever of
//! the two does better under the lowest.

use super::compare::Comparison;
use super::intervals::PerNode;
use super::reverse::reverse_sampling;
use super::spread::{Simulate, Solve};
use crate::engine::curve::SeedSets;
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::simulate::{Batch, Tally};
use crate::engine::statistics::Estimate;
use crate::study::crew::{Crew, all};
use crate::study::problem::Outcome;
use crate::study::request::{ChoiceRequest, Size};
use crate::study::setup::{Contents, Parcel, PerArc};

/// Standard errors on the safe side of a bound that holds 999 times in 1,000.
const Z_999: f64 = 3.09;
const FIRST_RUNS: u64 = 512;
/// A ratio needs only two digits, so scoring ends at this relative standard error.
const PRECISION: f64 = 0.003;

#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub choice: ChoiceRequest,
    /// The most runs behind a spread.
    pub runs: u32,
}

/// The network under one vector of probabilities.
pub struct Case(pub Crew);

impl Case {
    pub fn new(crew: &Crew, probabilities: PerArc) -> Self {
        let parcel = Parcel::new(Contents::Probabilities(probabilities));
        Self(crew.with(|setup| setup.parcel = Some(parcel)))
    }

    /// Near-best seeds, and a bound on the best spread if there was a choice.
    pub async fn choose(&self, goal: &Goal) -> Outcome<(Vec<Node>, Option<f64>)> {
        if goal.choice.budget.free_places() == 0 {
            return Ok((goal.choice.budget.forced.clone(), None));
        }
        let chosen = reverse_sampling(&self.0, &goal.choice).await?;
        Ok((chosen.seeds, Some(chosen.certificate.best_at_most)))
    }

    /// Exact where the network is small. Otherwise all sets meet the same worlds.
    pub async fn spreads(
        &self,
        goal: &Goal,
        sets: &[&[Node]],
        purpose: Purpose,
    ) -> Outcome<Vec<Estimate>> {
        let exact =
            all(sets.iter().map(|seeds| self.0.anywhere(Solve::new(seeds.to_vec(), false))))
                .await?;
        let exact = exact.into_iter().map(|exact| Some(Estimate::normal(exact?.spread(), 0.0)));
        if let Some(exact) = exact.collect() {
            return Ok(exact);
        }
        let methods = sets.iter().map(|seeds| SeedSets::Separate(vec![seeds.to_vec()])).collect();
        let mut comparison =
            Comparison::new(methods, Stream::new(goal.choice.rng_seed, purpose), goal.choice.size);
        let spreads = |comparison: &Comparison| -> Vec<Estimate> {
            (0..sets.len()).map(|set| comparison.curves.spreads(set)[0]).collect()
        };
        let mut runs = FIRST_RUNS;
        loop {
            comparison.extend(&self.0, runs.min(goal.runs.into()), |_| {}).await?;
            let is_precise = |spread: &Estimate| spread.std_error <= PRECISION * spread.mean;
            if runs >= goal.runs.into() || spreads(&comparison).iter().all(is_precise) {
                break;
            }
            runs *= 2;
        }
        if spreads(&comparison).iter().any(|spread| spread.std_error == 0.0) {
            comparison.bound(&self.0).await?;
        }
        Ok(spreads(&comparison))
    }

    /// For each node, the share of `runs` cascades that reach it.
    pub async fn chances(
        &self,
        size: Size,
        seeds: &[Node],
        runs: u64,
        stream: Stream,
    ) -> Outcome<PerNode> {
        let mut tally = Tally::new(size.nodes);
        Simulate::share_out(&self.0, seeds, stream, runs, false, |(_, batch): (_, Batch), _| {
            tally.add(&batch)
        })
        .await?;
        Ok(PerNode((0..size.nodes as Node).map(|node| tally.chance(node) as f32).collect()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub lower_seeds: Vec<Node>,
    pub upper_seeds: Vec<Node>,
    pub upper_wins: bool,
    /// Of the returned seeds, under the lowest probabilities.
    pub worst: Estimate,
    /// Of the upper seeds, under the highest.
    pub best: Estimate,
    /// No seeds spread further than this under any of the probabilities.
    best_at_most: f64,
}

pub async fn lu_greedy(goal: &Goal, [lower, upper]: &[Case; 2]) -> Outcome<Gap> {
    let [(lower_seeds, _), (upper_seeds, bound)] =
        all([lower, upper].map(|case| case.choose(goal))).await?.try_into().expect("there are two");
    let play_off = lower.spreads(goal, &[&lower_seeds, &upper_seeds], Purpose::Touch).await?;
    // Where the lower ends are 0 any seeds tie, and only the upper ones were chosen for a reason.
    let upper_wins = play_off[1].mean >= play_off[0].mean;
    let worst = lower
        .spreads(goal, &[if upper_wins { &upper_seeds } else { &lower_seeds }], Purpose::Score)
        .await?[0];
    let best = upper.spreads(goal, &[&upper_seeds], Purpose::Score).await?[0];
    let best_at_most = bound.unwrap_or(best.mean + Z_999 * best.std_error);
    Ok(Gap { lower_seeds, upper_seeds, upper_wins, worst, best, best_at_most })
}

impl Gap {
    pub fn seeds(&self) -> &[Node] {
        if self.upper_wins { &self.upper_seeds } else { &self.lower_seeds }
    }

    /// The gap ratio of seeds whose spread under the lowest probabilities is `worst`.
    pub fn ratio_for(&self, worst: Estimate) -> Estimate {
        let mean = worst.mean / self.best.mean;
        let combined = |error: fn(Estimate) -> f64| {
            mean * libm::hypot(error(worst) / worst.mean, error(self.best) / self.best.mean)
        };
        let std_error = combined(|spread| spread.std_error);
        // Runs that all agree do not make a ratio certain.
        let allowance = if std_error == 0.0 { combined(Estimate::margin) } else { 0.0 };
        Estimate { allowance, ..Estimate::normal(mean.min(1.0), std_error) }
    }

    pub fn ratio(&self) -> Estimate {
        self.ratio_for(self.worst)
    }

    /// A floor under their robust ratio. The selector's own bound on the best spread takes the place of
    /// the paper's `1 - 1/e`, and allows for sampling error.
    pub fn guarantee_for(&self, worst: Estimate) -> f64 {
        ((worst.mean - Z_999 * worst.std_error) / self.best_at_most).clamp(0.0, 1.0)
    }
}
