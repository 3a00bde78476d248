//! Samplers narrow the intervals round by round, until LUGreedy's gap ratio reaches a target.
//! The model's own probabilities stand in for the truth.

use super::intervals::PerNode;
use super::lu_greedy::{Case, Gap, Goal, lu_greedy};
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::robust::confidence::IntervalRule;
use crate::engine::robust::experiment::{Experiment, Sampler};
use crate::engine::statistics::Estimate;
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::scenario::Race;
use crate::study::scheduler::Partials;
use crate::study::setup::PerArc;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Each round adds this share to the samples so far.
const GROWTH: f64 = 0.3;
/// The cascades that a round simulates. Beyond that, their counts are scaled up.
const CASCADES: [f64; 2] = [256.0, 20_000.0];

#[derive(Clone, Debug, PartialEq)]
pub struct RaceRequest {
    pub goal: Goal,
    pub race: Race,
    pub rule: IntervalRule,
    pub failure: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// The same for every sampler. Rounding leaves the true figure a little off.
    pub planned_samples: f64,
    pub gap_ratio: Estimate,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub sampler: Sampler,
    pub rounds: Vec<Round>,
    /// The last round's.
    pub gap: Gap,
    pub samples_per_arc: f64,
    /// For each node, the samples of each of its out-arcs, over the mean for all arcs.
    pub attention: Arc<Vec<f32>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Raced {
    /// In the order asked for.
    pub lanes: Vec<Lane>,
    pub seconds: f64,
}

impl Raced {
    pub fn lane(&self, sampler: Option<Sampler>) -> Option<&Lane> {
        self.lanes.iter().find(|lane| Some(lane.sampler) == sampler).or(self.lanes.first())
    }
}

pub async fn race(
    crew: &Crew,
    request: RaceRequest,
    partials: &mut Partials<Raced>,
) -> Outcome<Raced> {
    let (RaceRequest { goal, race, rule, failure }, started) = (&request, crew.now());
    let (stream, size) = (Stream::new(goal.choice.rng_seed, Purpose::Sample), goal.choice.size);
    let (mut runners, mut raced) = (Vec::new(), Raced::default());
    for &sampler in &race.samplers {
        let desk = crew.desk(runners.len());
        desk.at_home(OpenExperiment { rule: *rule, failure: *failure, stream }).await?;
        runners.push((sampler, desk, CASCADES[0]));
    }
    let (budget, truth) = (f64::from(race.budget), Case(crew.desk(0)));
    let (mut before, mut planned) = (0.0, f64::from(race.initial.max(1)));
    for round in 0.. {
        crew.report(
            format!("Sampling, round {}", round + 1),
            libm::log(planned) / libm::log(budget.max(2.0)),
        );
        for (index, (sampler, desk, cascades)) in runners.iter_mut().enumerate() {
            let mut weights = vec![f32::from(round == 0 || *sampler == Sampler::Us); size.nodes];
            let gap = raced.lanes.get(index).map(|lane| &lane.gap);
            let starts: &[&[Node]] = match (gap, *sampler) {
                (Some(gap), _) if gap.ratio().mean >= race.target => continue,
                (Some(gap), Sampler::Oes) => {
                    gap.seeds().iter().for_each(|&seed| weights[seed as usize] = 1.0);
                    &[]
                }
                (Some(gap), Sampler::Ics) => &[gap.seeds()],
                (Some(gap), Sampler::IcsBoth) => &[gap.seeds(), &gap.upper_seeds],
                _ => &[],
            };
            for (side, seeds) in (0..).zip(starts) {
                let runs = cascades.clamp(CASCADES[0], CASCADES[1]) as u64;
                let PerNode(chances) =
                    truth.chances(size, seeds, runs, stream.fork(2 * round + side)).await?;
                weights.iter_mut().zip(chances).for_each(|(weight, chance)| *weight += chance);
            }
            let seen = desk
                .at_home(Observe { weights: PerNode(weights), per_arc: planned - before })
                .await?;
            *cascades = (1.0 + GROWTH) * seen.scale;
            let ends = [Case::new(desk, seen.lower), Case::new(&desk.desk(1), seen.upper)];
            let gap = lu_greedy(goal, &ends).await?;
            let mut rounds =
                raced.lanes.get(index).map(|lane| lane.rounds.clone()).unwrap_or_default();
            rounds.push(Round { planned_samples: planned, gap_ratio: gap.ratio() });
            let (samples_per_arc, attention) = (seen.samples_per_arc, seen.attention.0.into());
            let lane = Lane { sampler: *sampler, rounds, gap, samples_per_arc, attention };
            raced.lanes.splice(index..raced.lanes.len().min(index + 1), [lane]);
            raced.seconds = crew.now() - started;
            partials.offer(|| raced.clone());
        }
        if planned >= budget || raced.lanes.iter().all(|lane| lane.gap.ratio().mean >= race.target)
        {
            break;
        }
        (before, planned) = (planned, (planned * (1.0 + GROWTH)).ceil().min(budget));
    }
    Ok(raced)
}

#[derive(Serialize, Deserialize)]
pub struct OpenExperiment {
    rule: IntervalRule,
    failure: f64,
    stream: Stream,
}

impl Work for OpenExperiment {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        let prepared = context.prepared()?;
        let (graph, truth) =
            (prepared.diffusion()?.graph().clone(), prepared.diffusion()?.probabilities().to_vec());
        context.start_session(Experiment::new(graph, truth, self.rule, self.failure, self.stream));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Observe {
    weights: PerNode,
    per_arc: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Observed {
    lower: PerArc,
    upper: PerArc,
    /// The trials that a weight of 1 got, which for a cascade sampler is its number of cascades.
    scale: f64,
    samples_per_arc: f64,
    attention: PerNode,
}

impl Work for Observe {
    type Output = Observed;

    fn run(self, context: &mut Context) -> Outcome<Observed> {
        context.with_session(|experiment: &mut Experiment| {
            let scale = experiment.observe(&self.weights.0, self.per_arc);
            let (intervals, samples_per_arc) =
                (experiment.intervals.clone(), experiment.samples_per_arc());
            let attention = PerNode(
                experiment.trials.iter().map(|trials| (trials / samples_per_arc) as f32).collect(),
            );
            Observed {
                lower: PerArc(intervals.lower),
                upper: PerArc(intervals.upper),
                scale,
                samples_per_arc,
                attention,
            }
        })
    }
}
