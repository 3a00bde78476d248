//! Robust seeds, with bounds on their robust ratio, beside other seeds scored the same way.

use super::intervals::{IntervalSummary, OpenIntervals, Pick, Suspects, TrueRatios};
use super::lu_greedy::{Case, Gap, Goal, lu_greedy};
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::robust::Suspect;
use crate::engine::statistics::Estimate;
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::scenario::Uncertainty;
use crate::study::scheduler::Partials;
use serde::{Deserialize, Serialize};

const WIDTHS: [f64; 7] = [0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3];
const RELATIVE_WIDTHS: [f64; 7] = [0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0];
const TOUCH_RUNS: u64 = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct RobustRequest {
    pub goal: Goal,
    pub intervals: OpenIntervals,
    /// The user's own seeds, if any.
    pub own: Vec<Node>,
    pub sweep: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Robust,
    Point,
    Lower,
    Upper,
    Own,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    pub origin: Origin,
    pub seeds: Vec<Node>,
    /// Under the lowest probabilities, the model's own, and the highest.
    pub spreads: [Estimate; 3],
    pub gap_ratio: Estimate,
    pub guarantee: f64,
    /// The least share of the best found, over the probabilities that were tried.
    pub upper_bound: f64,
    pub true_ratio: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Robust {
    pub intervals: IntervalSummary,
    pub gap: Gap,
    /// LUGreedy and its gap ratio alone.
    pub seconds: f64,
    /// The robust seeds first. It is empty until all are scored.
    pub sets: Vec<Scored>,
    pub suspects: Vec<Suspect>,
    /// The robust seeds at each width.
    pub sweep: Vec<(f64, Scored)>,
}

impl Robust {
    pub fn set(&self, origin: Origin) -> Option<&Scored> {
        self.sets.iter().find(|set| set.origin == origin).or(self.sets.first())
    }
}

pub async fn robust(
    crew: &Crew,
    request: RobustRequest,
    partials: &mut Partials<Robust>,
) -> Outcome<Robust> {
    let (goal, started) = (&request.goal, crew.now());
    crew.report("Choosing seeds for the lowest and highest probabilities", 0.0);
    let (study, intervals) = Study::open(crew, goal, request.intervals.clone()).await?;
    let (gap, seconds) = (study.gap.clone(), crew.now() - started);
    let mut robust = Robust {
        intervals,
        gap,
        seconds,
        sets: Vec::new(),
        suspects: Vec::new(),
        sweep: Vec::new(),
    };
    partials.show(robust.clone());

    crew.report("Looking for the worst case", 0.3);
    let Gap { lower_seeds, upper_seeds, .. } = &study.gap;
    let mut others = vec![
        (Origin::Point, study.point.choose(goal).await?.0),
        (Origin::Lower, lower_seeds.clone()),
        (Origin::Upper, upper_seeds.clone()),
    ];
    others.extend((!request.own.is_empty()).then_some((Origin::Own, request.own)));
    robust.sets = study.score(others).await?;
    let sets = robust.sets.iter().map(|set| set.seeds.clone()).collect();
    let true_ratios = study.desk.at_home(TrueRatios(goal.choice.budget.clone(), sets)).await?;
    robust
        .sets
        .iter_mut()
        .zip(true_ratios.into_iter().flatten())
        .for_each(|(set, ratio)| set.true_ratio = Some(ratio));
    let both = [study.gap.seeds(), upper_seeds].concat();
    let chances =
        study.point.chances(goal.choice.size, &both, TOUCH_RUNS, study.touch_stream()).await?;
    robust.suspects = study.desk.at_home(Suspects(chances)).await?;
    drop(study);

    let is_relative = matches!(request.intervals.source, Uncertainty::Relative(_));
    for width in
        (if is_relative { RELATIVE_WIDTHS } else { WIDTHS }).into_iter().filter(|_| request.sweep)
    {
        partials.show(robust.clone());
        crew.report(
            format!("Trying a width of {width}"),
            robust.sweep.len() as f64 / WIDTHS.len() as f64,
        );
        let source =
            if is_relative { Uncertainty::Relative(width) } else { Uncertainty::Width(width) };
        let (study, _) =
            Study::open(crew, goal, OpenIntervals { source, ..request.intervals.clone() }).await?;
        robust.sweep.push((width, study.score(Vec::new()).await?.swap_remove(0)));
    }
    Ok(robust)
}

/// One set of intervals, with LUGreedy done on it.
struct Study<'a> {
    goal: &'a Goal,
    desk: Crew,
    ends: [Case; 2],
    point: Case,
    gap: Gap,
}

impl<'a> Study<'a> {
    async fn open(
        crew: &Crew,
        goal: &'a Goal,
        intervals: OpenIntervals,
    ) -> Outcome<(Self, IntervalSummary)> {
        let desk = crew.desk(0);
        let summary = desk.at_home(intervals).await?;
        let [lower, upper, point] =
            [Pick::Lower, Pick::Upper, Pick::Point].map(|pick| desk.at_home(pick));
        let ends = [Case::new(&desk, lower.await?), Case::new(&desk.desk(1), upper.await?)];
        let (point, gap) = (Case::new(&desk, point.await?), lu_greedy(goal, &ends).await?);
        Ok((Self { goal, desk, ends, point, gap }, summary))
    }

    fn touch_stream(&self) -> Stream {
        Stream::new(self.goal.choice.rng_seed, Purpose::Touch).fork(0)
    }

    /// The robust seeds, and then `others`. Any probabilities within the intervals bound any seeds' ratio from above.
    async fn score(&self, others: Vec<(Origin, Vec<Node>)>) -> Outcome<Vec<Scored>> {
        let (goal, gap) = (self.goal, &self.gap);
        let sets: Vec<_> =
            [(Origin::Robust, gap.seeds().to_vec())].into_iter().chain(others).collect();
        let measure = async |case: &Case, rival: &[Node]| {
            let mut distinct = vec![rival];
            for (_, seeds) in &sets {
                distinct.extend((!distinct.contains(&&seeds[..])).then_some(&seeds[..]));
            }
            let spreads = case.spreads(goal, &distinct, Purpose::Score).await?;
            let of = |seeds: &[Node]| {
                spreads[distinct.iter().position(|&set| set == seeds).expect("it is listed")]
            };
            // The user's own seeds may be over the budget, so they are no rivals.
            let rivals = sets.iter().filter(|(origin, _)| *origin != Origin::Own);
            let best = rivals.fold(spreads[0].mean, |best, (_, seeds)| best.max(of(seeds).mean));
            Outcome::Ok(
                sets.iter()
                    .map(|(_, seeds)| (of(seeds), of(seeds).mean / best))
                    .collect::<Vec<_>>(),
            )
        };
        let mut cases = vec![
            measure(&self.ends[0], &gap.lower_seeds).await?,
            measure(&self.point, gap.seeds()).await?,
            measure(&self.ends[1], &gap.upper_seeds).await?,
        ];
        // The gap ratio's own runs stand, so that one number is given for it.
        cases[0][0].0 = gap.worst;
        for (_, seeds) in sets
            .iter()
            .filter(|(origin, _)| matches!(origin, Origin::Robust | Origin::Point | Origin::Own))
        {
            let chances = self
                .point
                .chances(goal.choice.size, seeds, TOUCH_RUNS, self.touch_stream())
                .await?;
            let against = Case::new(&self.desk, self.desk.at_home(Pick::Against(chances)).await?);
            cases.push(measure(&against, &against.choose(goal).await?.0).await?);
        }
        let scored = |(index, (origin, seeds)): (usize, &(Origin, Vec<Node>))| {
            let index = if seeds == gap.seeds() { 0 } else { index };
            let spreads = [0, 1, 2].map(|case| cases[case][index].0);
            Scored {
                origin: *origin,
                seeds: seeds.clone(),
                gap_ratio: gap.ratio_for(spreads[0]),
                guarantee: gap.guarantee_for(spreads[0]),
                upper_bound: cases.iter().fold(1.0, |least, case| case[index].1.min(least)),
                true_ratio: None,
                spreads,
            }
        };
        Ok(sets.iter().enumerate().map(scored).collect())
    }
}
