//! AIR for one item: when a user adopts, given when their neighbours did.

use super::lanes::softplus_and_sigmoid;
use super::{Air, Exposure, Scaling, Segment, sigmoid};
use crate::engine::graph::{Graph, Node};
use crate::engine::matrix::Matrix;
use crate::engine::random::World;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use wide::f32x4;

/// The step of a user who does not adopt.
pub(super) const NEVER: u32 = u32::MAX;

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
    /// Topics by users.
    authority: Vec<f32>,
}

impl Process {
    pub fn new(graph: Arc<Graph>, air: Arc<Air>, relevance: Vec<f64>, rules: Rules) -> Self {
        let (users, topics) = (graph.node_count(), relevance.len());
        let mut reach = Matrix::filled(users, topics, 0.0);
        for (source, target) in graph.arcs() {
            let pushes = reach.row_mut(target as usize).iter_mut();
            for (push, &authority) in pushes.zip(air.authority.row(source as usize)) {
                *push = match air.influence.scaling {
                    Scaling::Mean => push.max(authority),
                    Scaling::Sum => *push + authority.max(0.0),
                };
            }
        }
        let freshest = f64::from(air.influence.fade(1));
        for (row, interest) in reach.rows_mut().zip(air.interest.rows()) {
            for (cell, relevance) in row.iter_mut().zip(&relevance) {
                // The slack covers the rounding of single precision.
                *cell = sigmoid(relevance + *cell * freshest + 1e-3);
            }
            match rules.rule {
                Rule::Hazard => row.iter_mut().for_each(|chance| {
                    *chance = -libm::expm1(f64::from(rules.steps) * libm::log1p(-*chance));
                }),
                Rule::Threshold => row.fill(crate::engine::matrix::dot(row, interest)),
            }
        }
        let starts = graph.in_degrees().into_iter().scan(0, |end, degree| {
            *end += degree;
            Some(*end - degree)
        });
        let columns = (0..topics).flat_map(|topic| air.authority.column(topic));
        let authority = columns.map(|authority| authority as f32).collect();
        Self { slots: starts.collect(), reach, authority, graph, air, relevance, rules }
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn air(&self) -> &Air {
        &self.air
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
            resistance: match self.rules.rule {
                Rule::Hazard => -libm::log1p(-draw) as f32,
                Rule::Threshold => draw as f32,
            },
        })
    }

    #[inline]
    pub(super) fn adoption_step(&self, user: Node, nature: Nature, heard: &[Exposure]) -> u32 {
        match self.rules.rule {
            Rule::Hazard => self.by_hazard(nature, heard),
            Rule::Threshold => self.by_threshold(user, nature, heard),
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

    fn by_hazard(&self, nature: Nature, heard: &[Exposure]) -> u32 {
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
                    return NEVER;
                }
                let gained = rate * width as f32;
                if gained >= left {
                    return first + ((left / rate) as u32).min(width - 1);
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
