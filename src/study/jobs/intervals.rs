//! Keeps the arcs' intervals in a worker, and draws probabilities from them.

use crate::engine::graph::Node;
use crate::engine::raw;
use crate::engine::robust::confidence::IntervalRule;
use crate::engine::robust::evidence::Counting;
use crate::engine::robust::ratio::true_ratios;
use crate::engine::robust::{Intervals, Suspect};
use crate::engine::select::Budget;
use crate::formats::text::{counted, quoted};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::Uncertainty;
use crate::study::setup::PerArc;
use crate::study::task::Work;
use crate::study::wording::{percent, rounded};
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SUSPECTS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenIntervals {
    /// Never `Auto`.
    pub source: Uncertainty,
    pub rule: IntervalRule,
    pub failure: f64,
    /// Each with its successes and trials.
    pub measured: Vec<([Node; 2], [f64; 2])>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IntervalSummary {
    /// Where they come from and what they assume, in sentences.
    pub basis: String,
    pub mean_width: f64,
}

impl Work for OpenIntervals {
    type Output = IntervalSummary;

    fn run(self, context: &mut Context) -> Outcome<IntervalSummary> {
        let (network, prepared) = (&context.loaded()?.network, context.prepared()?);
        let (points, miss) = (
            prepared.diffusion()?.probabilities(),
            self.failure / network.graph.arc_count() as f64,
        );
        let mut measured = BTreeMap::<usize, [f64; 2]>::new();
        for &([source, target], counts) in &self.measured {
            let arc = network.graph.find_arc(source, target).ok_or_else(|| {
                let [source, target] = [source, target].map(|node| quoted(network.labels.get(node)));
                Problem::new(format!("Measured arcs: there is no arc {source} → {target}. Name the one who influences first."))
            })?;
            let sums = measured.entry(arc).or_default();
            (0..2).for_each(|kind| sums[kind] += counts[kind]);
        }
        let jointly = format!("All hold at once with {} confidence", percent(1.0 - self.failure));
        let evidence = context
            .fitted()
            .ok()
            .and_then(|fitted| Some((fitted.model.evidence.as_ref()?, fitted.model.topics())));
        let lacking =
            |what: &str| Problem::new(format!("Intervals: {what}. Give them a width instead."));
        let (mut intervals, mut basis) = match self.source {
            Uncertainty::Auto => unreachable!("the request has chosen"),
            Uncertainty::Width(width) => (
                Intervals::around(points, |_| width),
                format!("Each probability ± {}, by assumption.", rounded(width / 2.0, 4)),
            ),
            Uncertainty::Relative(share) => (
                Intervals::around(points, |p| share * p),
                format!("Each probability ± {} of itself, by assumption.", percent(share / 2.0)),
            ),
            Uncertainty::Columns => {
                let bounds = network
                    .bounds
                    .as_ref()
                    .ok_or_else(|| lacking("the file has no columns lower and upper"))?;
                (
                    bounds.rows().map(|ends| [ends[0], ends[1]]).collect(),
                    "The file's lower and upper columns.".to_owned(),
                )
            }
            Uncertainty::Counts => {
                let counts = network
                    .counts
                    .as_ref()
                    .ok_or_else(|| lacking("the file has no columns successes and trials"))?;
                let interval = |(arc, counts): (usize, &[f64])| {
                    let more = measured.get(&arc).copied().unwrap_or_default();
                    self.rule.interval(counts[0] + more[0], counts[1] + more[1], miss)
                };
                let basis = format!(
                    "From the file's successes and trials. {jointly}, if trials are independent."
                );
                (counts.rows().enumerate().map(interval).collect(), basis)
            }
            Uncertainty::Learned => {
                let (evidence, topics) = evidence
                    .ok_or_else(|| lacking("these probabilities were not learned as IC or TIC"))?;
                let mix = prepared.summary.item.as_ref().map(|item| &item.mix[..]);
                let how = match evidence.counting {
                    Counting::Solo => "the log's tries by a single neighbour",
                    Counting::Bracket => {
                        "the adoptions that each arc must and may have caused, which stay apart however long the log"
                    }
                };
                let topical = match (mix, topics) {
                    (_, 1) => "",
                    (Some(_), _) => {
                        " Each item is taken to have the topic that was learned for it."
                    }
                    (None, _) => " Topics are taken to make no difference.",
                };
                let basis = format!(
                    "From {how}. {jointly}, if cascades are independent and nobody who is exposed adopts for outside reasons.{topical}"
                );
                (evidence.intervals(topics, mix, self.failure), basis)
            }
        };
        for (&arc, &[successes, trials]) in
            measured.iter().filter(|_| self.source != Uncertainty::Counts)
        {
            intervals.narrow(arc, self.rule.interval(successes, trials, miss));
        }
        if !measured.is_empty() {
            basis += &format!(" With your counts for {}.", counted(measured.len(), "arc"));
        }
        let mean_width = intervals.mean_width();
        context.start_session(intervals);
        Ok(IntervalSummary { basis, mean_width })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PerNode(#[serde(with = "raw")] pub Vec<f32>);

#[derive(Serialize, Deserialize)]
pub enum Pick {
    Lower,
    Upper,
    /// The model's own probabilities, as far as the intervals allow.
    Point,
    /// A bad case for the seeds that have these chances.
    Against(PerNode),
}

impl Work for Pick {
    type Output = PerArc;

    fn run(self, context: &mut Context) -> Outcome<PerArc> {
        let graph = &context.loaded()?.network.graph;
        let prepared = matches!(self, Self::Point).then(|| context.prepared()).transpose()?;
        let diffusion = prepared.as_ref().map(|prepared| prepared.diffusion()).transpose()?;
        let points = diffusion.map_or(&[][..], |diffusion| diffusion.probabilities());
        context.with_session(|intervals: &mut Intervals| {
            PerArc(match self {
                Self::Lower => intervals.lower.clone(),
                Self::Upper => intervals.upper.clone(),
                Self::Point => intervals.clamp(points),
                Self::Against(chances) => intervals.against(graph, &chances.0),
            })
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Suspects(pub PerNode);

impl Work for Suspects {
    type Output = Vec<Suspect>;

    fn run(self, context: &mut Context) -> Outcome<Vec<Suspect>> {
        let graph = &context.loaded()?.network.graph;
        context.with_session(|intervals: &mut Intervals| {
            intervals.suspects(graph, &self.0.0, SUSPECTS)
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct TrueRatios(pub Budget, pub Vec<Vec<Node>>);

impl Work for TrueRatios {
    type Output = Option<Vec<f64>>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let graph = &context.loaded()?.network.graph;
        context.with_session(|intervals: &mut Intervals| {
            true_ratios(graph, intervals, &self.0, &self.1)
        })
    }
}
