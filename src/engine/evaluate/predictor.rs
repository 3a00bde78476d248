//! How likely each model finds an adoption, given the neighbours who have adopted.

use crate::engine::air::sigmoid;
use crate::engine::clock::Clock;
use crate::engine::graph::Node;
use crate::engine::learn::plsa::Plsa;
use crate::engine::log::Adoption;
use crate::engine::matrix::{add_scaled, dot};
use crate::engine::topics::TopicModel;
use std::sync::Arc;

pub enum Predictor {
    /// IC is TIC with one topic.
    Arcs {
        model: Arc<TopicModel>,
        window: f64,
    },
    Air(Arc<TopicModel>),
    Plsa {
        plsa: Plsa,
        by_activity: bool,
    },
    Popularity {
        by_activity: bool,
    },
}

/// An in-neighbour's adoption.
#[derive(Clone, Copy, Default)]
pub(super) struct Heard {
    pub time: f64,
    pub source: Node,
    pub arc: u32,
}

/// Scores one item for one user after another. Between calls it keeps the sums over what it has heard.
pub(super) struct Scorer<'a> {
    pub predictor: &'a Predictor,
    /// Its number in the training log.
    pub item: usize,
    pub cascade: &'a [Adoption],
    /// How many of the cascade are for training.
    pub known: usize,
    pub clock: Clock,
    pub sums: Vec<f64>,
    pub summed: usize,
}

impl Scorer<'_> {
    /// For one user, `heard` may only grow. Set `summed` to 0 for the next.
    pub fn score(&mut self, user: usize, activity: u32, heard: &[Heard], now: f64) -> f64 {
        let times = |by_activity: bool| if by_activity { activity.into() } else { 1.0 };
        match self.predictor {
            Predictor::Popularity { by_activity } => self.known as f64 * times(*by_activity),
            Predictor::Plsa { plsa, by_activity } => {
                plsa.chance(user, self.item) * times(*by_activity)
            }
            Predictor::Arcs { model, window } => {
                let mix = model.mixes.row(self.item);
                let news = self.news(heard, window.is_finite(), 1).iter().rev();
                for news in news.take_while(|news| now - news.time <= *window) {
                    let p = dot(mix, model.by_topic.row(news.arc as usize));
                    self.sums[0] += (1.0 - self.sums[0]) * p;
                }
                self.sums[0]
            }
            Predictor::Air(model) => {
                let air = model.air.as_ref().expect("it was learned as AIR");
                let (clock, cascade, known) = (self.clock, self.cascade, self.known);
                let fade = |time| match air.influence.decay {
                    true => {
                        let [now, then] = [now, time].map(|time| clock.step(cascade, known, time));
                        air.influence.fade(now - then).into()
                    }
                    false => 1.0,
                };
                let news = self.news(heard, air.influence.decay, model.topics()).iter().rev();
                let weighted = news.map(|news| (fade(news.time), news.source as usize));
                for (fade, source) in weighted.take_while(|&(fade, _)| fade > 0.0) {
                    add_scaled(&mut self.sums, fade, air.authority.row(source));
                }
                let scale = f64::from(air.influence.scale(heard.len()));
                let felt = air.relevance.row(self.item).iter().zip(&self.sums);
                let chances = felt.map(|(relevance, sum)| sigmoid(relevance + scale * sum));
                chances.zip(air.interest.row(user)).map(|(chance, share)| chance * share).sum()
            }
        }
    }

    /// What is yet to be summed. Where influence `fades`, that is everything.
    fn news<'h>(&mut self, heard: &'h [Heard], fades: bool, width: usize) -> &'h [Heard] {
        let start = if fades { 0 } else { self.summed };
        if start == 0 {
            self.sums.clear();
            self.sums.resize(width, 0.0);
        }
        self.summed = heard.len();
        &heard[start..]
    }
}
