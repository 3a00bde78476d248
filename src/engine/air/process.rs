//! AIR for one item: when a user adopts, given when their neighbours did.

use super::lanes::softplus_and_sigmoid;
use super::table::{Fate, Table};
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
const MANY_EXPOSURES: usize = 3;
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
    /// The most authority that they can feel.
    top_push: f32,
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
    /// Users by topics: the most authority that they can feel.
    pushes: Matrix,
    /// Users by topics: the hazard of a follower who has heard only them.
    lone_rates: Vec<f32>,
    /// Topics by users.
    authority: Vec<f32>,
    /// Where the rules allow one.
    table: Option<Table>,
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
        // It stays finite, as a change that spans no step multiplies it by 0.
        let rate = |topic, push| (-libm::log1p(-chance(topic, push))).min(1e30);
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
        let lone_rate = |(cell, &authority): (usize, &f64)| rate(cell % topics, authority) as f32;
        let lone_rates = air.authority.values().iter().enumerate().map(lone_rate).collect();
        let starts = graph.in_degrees().into_iter().scan(0, |end, degree| {
            *end += degree;
            Some(*end - degree)
        });
        let columns = (0..topics).flat_map(|topic| air.authority.column(topic));
        let authority = columns.map(|authority| authority as f32).collect();
        let is_plain = rules.rule == Rule::Hazard && !air.influence.decay && !rules.gated;
        Self {
            table: Table::new(rules.steps, air.influence.scaling).filter(|_| is_plain),
            slots: starts.collect(),
            reach,
            top_rates,
            pushes,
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

    pub fn is_gated(&self) -> bool {
        self.rules.gated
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
            top_push: self.pushes.row(user as usize)[topic] as f32,
            resistance: match self.rules.rule {
                Rule::Hazard => -libm::log1p(-draw) as f32,
                Rule::Threshold => draw as f32,
            },
        })
    }

    #[inline]
    pub(super) fn fate(
        &self,
        user: Node,
        nature: Nature,
        exposures: impl ExactSizeIterator<Item = Exposure>,
        sorted: &mut Vec<Exposure>,
    ) -> Fate {
        let mut fate = match &self.table {
            Some(table) if exposures.len() >= MANY_EXPOSURES => {
                let topic = nature.topic as usize;
                let authority = &self.authority[topic * self.slots.len()..];
                let fate = table.fate(
                    self.relevance[topic] as f32,
                    authority,
                    nature.resistance,
                    exposures,
                );
                Fate { step: if fate.step > self.rules.steps { NEVER } else { fate.step }, ..fate }
            }
            _ => {
                sorted.clear();
                sorted.extend(exposures);
                sorted.sort_unstable();
                let (step, margin) = match self.rules.rule {
                    Rule::Hazard => self.by_hazard(nature, sorted),
                    Rule::Threshold => (self.by_threshold(user, nature, sorted), 0.0),
                };
                Fate { step, margin, least_rate: 0.0 }
            }
        };
        fate.margin -= ROUNDING * nature.resistance;
        fate
    }

    /// Whether a user whose neighbours have moved may have another fate by step `now`.
    #[inline]
    pub(super) fn is_due(&self, fate: Fate, now: u32) -> bool {
        let end = fate.step.min(self.rules.steps.saturating_add(1));
        let ahead = end.saturating_sub(now).saturating_sub(1);
        (end <= now) | (fate.margin + ahead as f32 * fate.least_rate <= 0.0)
    }

    /// A bound on the hazard that a follower gains when `source` moves from one step to another,
    /// given how many others they are sure to have heard by then.
    #[inline]
    pub(super) fn most_added(
        &self,
        source: Node,
        before: u32,
        after: u32,
    ) -> impl Fn(Nature, Fate, u32) -> f32 {
        let [from, to] = [before, after].map(|step| step.min(self.rules.steps));
        let fading = if self.air.influence.decay { 2 * FADING.len() as u32 } else { 0 };
        let steps = (from.abs_diff(to) + fading) as f32;
        let is_mean = self.air.influence == Influence::default();
        let lone_rates = &self.lone_rates[source as usize * self.relevance.len()..];
        let authority = self.air.authority.row(source as usize);
        move |nature, fate, others| {
            let topic = nature.topic as usize;
            // The rate is convex in the mean, in which the source has one share, and its slope is
            // below its value.
            let rise = match (is_mean, after < before) {
                (false, _) => return steps * (nature.top_rate - fate.least_rate),
                (true, true) => lone_rates[topic] - fate.least_rate,
                (true, false) => nature.top_rate * (nature.top_push - authority[topic] as f32),
            };
            steps / (others + 1) as f32 * if rise > 0.0 { rise } else { 0.0 }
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
        let segments = self.air.influence.segments(heard, |news| news.step, last);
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
                    return (NEVER, left);
                }
                let gained = rate * width as f32;
                if gained >= left {
                    return (first + ((left / rate) as u32).min(width - 1), 0.0);
                }
                left -= gained;
            }
        }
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
