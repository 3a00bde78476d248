//! AIR for one item: when a user adopts, given when their neighbours did.

use super::lanes::softplus_and_sigmoid;
use super::{Air, Exposure, FADING, Influence, Scaling, Segment, sigmoid};
use crate::engine::graph::{Graph, Node};
use crate::engine::matrix::{Matrix, dot};
use crate::engine::random::World;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use wide::f32x4;

/// The step of a user who does not adopt.
pub(super) const NEVER: u32 = u32::MAX;
/// From this many exposures on, a table of the steps is faster than sorting.
const MANY_EXPOSURES: usize = 6;
const TABLE_STEPS: usize = 64;
/// The share of a margin that is given up to rounding.
const ROUNDING: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// A user has one topic, and a fresh chance at every step. This is the model that is learned.
    #[default]
    Hazard,
    /// As published: the chance, averaged over topics, must reach one fixed uniform threshold.
    Threshold,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub rule: Rule,
    /// Whether only users with an active in-neighbour can adopt.
    pub gated: bool,
    /// The threshold rule ignores this, and runs until nothing changes.
    pub steps: u32,
}

/// What a world draws for one user.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Nature {
    topic: u32,
    /// The hazard to build up, or the threshold to reach.
    resistance: f32,
    /// The most hazard that a step can bring.
    top_rate: f32,
}

#[derive(Debug)]
pub struct Process {
    graph: Arc<Graph>,
    air: Arc<Air>,
    relevance: Vec<f64>,
    rules: Rules,
    /// Where each user's list of exposures starts. It has room for all their in-arcs.
    pub(super) slots: Vec<u32>,
    /// Users by topics: a draw above this rules adoption out, whatever the neighbours do.
    reach: Matrix,
    /// Users by topics: the most hazard that a step can bring.
    top_rates: Matrix,
    /// Users by topics: the most hazard that their adoption can add to a follower's step.
    lone_rates: Vec<f32>,
    /// Topics by users.
    authority: Vec<f32>,
}

impl Process {
    pub fn new(graph: Arc<Graph>, air: Arc<Air>, relevance: Vec<f64>, rules: Rules) -> Self {
        let (users, topics) = (graph.node_count(), relevance.len());
        let mut pushes = Matrix::filled(users, topics, 0.0);
        for (source, target) in graph.arcs() {
            let best = pushes.row_mut(target as usize).iter_mut();
            for (push, &authority) in best.zip(air.authority.row(source as usize)) {
                *push = match air.influence.scaling {
                    Scaling::Mean => push.max(authority),
                    Scaling::Sum => *push + authority.max(0.0),
                };
            }
        }
        let freshest = f64::from(air.influence.fade(1));
        // The slack covers the rounding of single precision.
        let chance = |topic: usize, push: f64| sigmoid(relevance[topic] + push * freshest + 1e-3);
        let rate = |topic, push| -libm::log1p(-chance(topic, push));
        let top_rates =
            Matrix::from_fn(users, topics, |user, topic| rate(topic, pushes.row(user)[topic]));
        let mut reach = Matrix::from_fn(users, topics, |user, topic| match rules.rule {
            Rule::Hazard => -libm::expm1(-f64::from(rules.steps) * top_rates.row(user)[topic]),
            Rule::Threshold => chance(topic, pushes.row(user)[topic]),
        });
        if rules.rule == Rule::Threshold {
            reach
                .rows_mut()
                .zip(air.interest.rows())
                .for_each(|(row, interest)| row.fill(dot(row, interest)));
        }
        // A mean can move no further than to the newcomer's own value.
        let lone_rate =
            |(cell, &authority): (usize, &f64)| match air.influence == Influence::default() {
                true => rate(cell % topics, authority) as f32,
                false => f32::MAX,
            };
        let lone_rates = air.authority.values().iter().enumerate().map(lone_rate).collect();
        let starts = graph.in_degrees().into_iter().scan(0, |end, degree| {
            *end += degree;
            Some(*end - degree)
        });
        let columns = (0..topics).flat_map(|topic| air.authority.column(topic));
        let authority = columns.map(|authority| authority as f32).collect();
        Self {
            slots: starts.collect(),
            reach,
            top_rates,
            lone_rates,
            authority,
            graph,
            air,
            relevance,
            rules,
        }
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn air(&self) -> &Air {
        &self.air
    }

    pub(super) fn is_endless(&self) -> bool {
        self.rules.rule == Rule::Threshold
    }

    /// `None` for a user who cannot adopt in this world, unless as a seed.
    #[inline]
    pub(super) fn nature(&self, world: World, user: Node) -> Option<Nature> {
        let (mut left, draw) = (world.fraction(2 * user), world.fraction(2 * user + 1));
        let interest = self.air.interest.row(user as usize);
        let mut topic = 0;
        for share in &interest[..interest.len() - 1] {
            left -= share;
            topic += usize::from(left >= 0.0);
        }
        (draw <= self.reach.row(user as usize)[topic]).then(|| Nature {
            topic: topic as u32,
            top_rate: self.top_rates.row(user as usize)[topic] as f32,
            resistance: match self.rules.rule {
                Rule::Hazard => -libm::log1p(-draw) as f32,
                Rule::Threshold => draw as f32,
            },
        })
    }

    /// When a user adopts, and if never, how much more hazard they are sure to withstand.
    #[inline]
    pub(super) fn fate(
        &self,
        user: Node,
        nature: Nature,
        exposures: impl ExactSizeIterator<Item = Exposure>,
        sorted: &mut Vec<Exposure>,
    ) -> (u32, f32) {
        let is_plain =
            self.rules.rule == Rule::Hazard && !self.air.influence.decay && !self.rules.gated;
        if is_plain
            && exposures.len() >= MANY_EXPOSURES
            && (self.rules.steps as usize) < TABLE_STEPS
        {
            return self.by_hazard_table(nature, exposures);
        }
        sorted.clear();
        sorted.extend(exposures);
        sorted.sort_unstable();
        match self.rules.rule {
            Rule::Hazard => self.by_hazard(nature, sorted),
            Rule::Threshold => (self.by_threshold(user, nature, sorted), 0.0),
        }
    }

    /// A bound on the hazard that a follower gains when `source` moves from one step to another.
    #[inline]
    pub(super) fn most_added(
        &self,
        source: Node,
        before: u32,
        after: u32,
    ) -> impl Fn(Nature) -> f32 {
        let [from, to] = [before, after].map(|step| step.min(self.rules.steps));
        let fading = if self.air.influence.decay { 2 * FADING.len() as u32 } else { 0 };
        let steps = (from.abs_diff(to) + fading) as f32;
        let lone_rates = &self.lone_rates[source as usize * self.relevance.len()..];
        let least = if after < before { 0.0 } else { f32::MAX };
        move |nature| {
            let lone_rate = lone_rates[nature.topic as usize];
            let rate = if lone_rate > least { lone_rate } else { least };
            steps * if rate < nature.top_rate { rate } else { nature.top_rate }
        }
    }

    /// What a user feels in one topic, for each segment in turn.
    #[inline(always)]
    fn feeling(&self, topic: usize, heard: &[Exposure]) -> impl FnMut(&Segment) -> f32 {
        let (influence, users) = (self.air.influence, self.slots.len());
        let (authority, relevance) =
            (&self.authority[topic * users..], self.relevance[topic] as f32);
        let mut sum = 0.0;
        move |segment| {
            if influence.decay {
                sum = 0.0;
            }
            for news in &heard[segment.news.clone()] {
                sum += influence.fade(segment.first - news.step) * authority[news.source as usize];
            }
            relevance + influence.scale(segment.heard) * sum
        }
    }

    fn open_segments(&self, heard: &[Exposure], last: u32) -> impl Iterator<Item = Segment> {
        let segments = self.air.influence.segments(heard, last);
        segments.filter(|segment| segment.heard > 0 || !self.rules.gated)
    }

    fn by_hazard(&self, nature: Nature, heard: &[Exposure]) -> (u32, f32) {
        let mut feeling = self.feeling(nature.topic as usize, heard);
        let mut segments = self.open_segments(heard, self.rules.steps);
        let mut left = nature.resistance;
        loop {
            let (mut felt, mut spans) = ([0.0; 4], [(0, 0); 4]);
            for (lane, segment) in (0..4).zip(&mut segments) {
                (felt[lane], spans[lane]) = (feeling(&segment), (segment.first, segment.width));
            }
            let (rates, _) = softplus_and_sigmoid(f32x4::from_array(felt));
            for (rate, (first, width)) in rates.to_array().into_iter().zip(spans) {
                if width == 0 {
                    return (NEVER, left - ROUNDING * nature.resistance);
                }
                let gained = rate * width as f32;
                if gained >= left {
                    return (first + ((left / rate) as u32).min(width - 1), 0.0);
                }
                left -= gained;
            }
        }
    }

    /// The same as [`Self::by_hazard`], from a table of all steps, which needs no sorting and few branches.
    fn by_hazard_table(
        &self,
        nature: Nature,
        exposures: impl Iterator<Item = Exposure>,
    ) -> (u32, f32) {
        let (topic, steps) = (nature.topic as usize, self.rules.steps as usize);
        let authority = &self.authority[topic * self.slots.len()..];
        let (mut sums, mut counts) = ([0.0; TABLE_STEPS], [0.0; TABLE_STEPS]);
        for Exposure { step, source } in exposures {
            let step = (step as usize).min(TABLE_STEPS - 1);
            sums[step] += authority[source as usize];
            counts[step] += 1.0;
        }
        let (mut sum, mut count) = (0.0, 0.0);
        for (own_sum, own_count) in sums[..steps].iter_mut().zip(&mut counts) {
            (sum, count) = (sum + *own_sum, count + *own_count);
            (*own_sum, *own_count) = (sum, count);
        }
        let (relevance, is_mean) =
            (self.relevance[topic] as f32, self.air.influence.scaling == Scaling::Mean);
        for (sum, &count) in sums.iter_mut().zip(&counts) {
            *sum = relevance + *sum / if is_mean && count > 1.0 { count } else { 1.0 };
        }
        let mut rates = sums;
        for four in &mut rates.as_chunks_mut::<4>().0[..steps.div_ceil(4)] {
            *four = softplus_and_sigmoid(f32x4::from_array(*four)).0.to_array();
        }
        let mut left = nature.resistance;
        let spent = rates[..steps].iter().position(|rate| {
            left -= rate;
            left <= 0.0
        });
        spent
            .map_or((NEVER, left - ROUNDING * nature.resistance), |before| (before as u32 + 1, 0.0))
    }

    fn by_threshold(&self, user: Node, nature: Nature, heard: &[Exposure]) -> u32 {
        let interest = self.air.interest.row(user as usize);
        let mut feelings: Vec<_> = (0..interest.len()).map(|z| self.feeling(z, heard)).collect();
        let mut segments = self.open_segments(heard, NEVER - 1);
        let passes = |segment: &Segment| {
            let chances = feelings.iter_mut().map(|feeling| sigmoid(feeling(segment).into()));
            let chance: f64 = chances.zip(interest).map(|(chance, share)| chance * share).sum();
            chance >= nature.resistance.into()
        };
        segments.find(passes).map_or(NEVER, |segment| segment.first)
    }
}
