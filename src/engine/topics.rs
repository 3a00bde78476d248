//! The parameters of the topic-aware models of Barbieri, Bonchi and Manco (2012).
//!
//! For one item TIC is IC and TLT is LT (Eq. 1 and 2), so they need no kernel of their own.

use super::air::Air;
use super::diffusion::{Model, cap_incoming_weights};
use super::graph::Graph;
use super::labels::Labels;
use super::log::Log;
use super::matrix::{Matrix, add_scaled, in_order, leader, normalized, softmax};
use super::raw;
use super::robust::evidence::Evidence;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const MAX_TOPICS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelKind {
    #[default]
    Ic,
    Lt,
    Tic,
    Tlt,
    Air,
}

impl ModelKind {
    pub const ALL: [Self; 5] = [Self::Ic, Self::Lt, Self::Tic, Self::Tlt, Self::Air];

    pub fn has_topics(self) -> bool {
        !matches!(self, Self::Ic | Self::Lt)
    }

    /// The model that is left when topics are ignored.
    pub fn blind(self) -> Model {
        match self {
            Self::Lt | Self::Tlt => Model::Lt,
            _ => Model::Ic,
        }
    }
}

impl From<Model> for ModelKind {
    fn from(model: Model) -> Self {
        match model {
            Model::Ic => Self::Ic,
            Model::Lt => Self::Lt,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TopicModel {
    pub names: Vec<String>,
    /// The mix of an item about which nothing is known.
    pub prior: Vec<f64>,
    pub items: Labels,
    /// Items by topics.
    pub mixes: Matrix,
    pub tags: Labels,
    /// Tags by topics. Each column sums to 1.
    pub tag_chances: Matrix,
    /// One probability for each arc, whatever the topic.
    #[serde(with = "raw")]
    pub blind: Vec<f64>,
    /// Arcs by topics. It has no columns where only AIR was learned.
    pub by_topic: Matrix,
    /// How many trials each arc had in the log. Empty unless the model was learned.
    #[serde(with = "raw")]
    pub trials: Vec<u32>,
    /// What gives learned probabilities their intervals.
    pub evidence: Option<Evidence>,
    pub air: Option<Arc<Air>>,
}

impl TopicModel {
    /// With equally likely topics, and no items.
    pub fn from_arcs(by_topic: Matrix) -> Self {
        let topics = by_topic.width();
        let prior = normalized(vec![1.0; topics]);
        Self {
            names: (1..=topics).map(|number| format!("Topic {number}")).collect(),
            blind: by_topic.times(&prior).into_iter().map(|p| p.min(1.0)).collect(),
            mixes: Matrix::filled(0, topics, 0.0),
            tag_chances: Matrix::filled(0, topics, 0.0),
            prior,
            by_topic,
            ..Self::default()
        }
    }

    /// With the items and tags of `log`. Each topic is named after its most telling tag.
    pub fn with_items(self, log: &Log, mixes: Matrix) -> Self {
        let mut model = Self {
            prior: normalized(mixes.column_sums().iter().map(|sum| sum + 1.0).collect()),
            items: log.items().clone(),
            tags: log.tag_names().clone(),
            tag_chances: tag_chances(log, &mixes),
            mixes,
            ..self
        };
        let name = |topic: usize| match model.topics() > 1 && !model.tags.is_empty() {
            true => {
                let tag = model.tags.get(leader(&model.tag_scores(topic)) as u32);
                format!("Topic {} ({tag})", topic + 1)
            }
            false => format!("Topic {}", topic + 1),
        };
        model.names = (0..model.topics()).map(name).collect();
        model
    }

    /// The same model of `log`, with its topics numbered in this order.
    pub fn reordered(mut self, order: &[usize], log: &Log) -> Self {
        self.by_topic = self.by_topic.with_columns_in(order);
        if let Some(Evidence { counts, .. }) = &mut self.evidence {
            *counts = in_order(counts, order);
        }
        if let Some(air) = self.air.as_mut().map(Arc::make_mut) {
            for table in [&mut air.authority, &mut air.interest, &mut air.relevance] {
                *table = table.with_columns_in(order);
            }
        }
        let mixes = self.mixes.with_columns_in(order);
        self.with_items(log, mixes)
    }

    pub fn topics(&self) -> usize {
        self.prior.len()
    }

    /// Eq. 1. With `capped`, each topic's weights into a node are first scaled to a sum of at most 1.
    pub fn mixed(&self, graph: &Graph, mix: &[f64], capped: bool) -> Vec<f64> {
        let mut mixed = vec![0.0; graph.arc_count()];
        for (topic, &share) in mix.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
            let mut column = self.by_topic.column(topic);
            if capped {
                cap_incoming_weights(graph, &mut column);
            }
            add_scaled(&mut mixed, share, &column);
        }
        // Shares that sum to 1 may do so only to within rounding.
        mixed.iter_mut().for_each(|p| *p = p.min(1.0));
        mixed
    }

    /// Eq. 6. Repeats count.
    pub fn mix_of_tags(&self, tags: &[u32]) -> Vec<f64> {
        let logarithm = |chance: &f64| libm::log(chance.max(1e-300));
        let mut mix: Vec<f64> = self.prior.iter().map(logarithm).collect();
        for &tag in tags {
            let chances = self.tag_chances.row(tag as usize);
            mix.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += logarithm(chance));
        }
        softmax(&mut mix);
        mix
    }

    /// High for tags that are common in the topic and rare outside it.
    pub fn tag_scores(&self, topic: usize) -> Vec<f64> {
        let score = |row: &[f64]| row[topic] * row[topic] / row.iter().sum::<f64>();
        self.tag_chances.rows().map(score).collect()
    }

    /// Each user's authority under AIR, or else their expected conversions in one step.
    pub fn influence(&self, graph: &Graph, topic: usize, kind: ModelKind) -> Vec<f64> {
        match &self.air {
            Some(air) if kind == ModelKind::Air => air.authority.column(topic),
            _ => {
                let column = self.by_topic.column(topic);
                graph.nodes().map(|node| column[graph.row(node)].iter().sum()).collect()
            }
        }
    }

    /// The topic that each user takes up most readily.
    pub fn leanings(&self, graph: &Graph) -> Vec<u32> {
        let leaders = |table: &Matrix| table.rows().map(|row| leader(row) as u32).collect();
        if let Some(air) = &self.air {
            return leaders(&air.interest);
        }
        let mut incoming = Matrix::filled(graph.node_count(), self.topics(), 0.0);
        for (&target, row) in graph.targets().iter().zip(self.by_topic.rows()) {
            add_scaled(incoming.row_mut(target as usize), 1.0, row);
        }
        leaders(&incoming)
    }
}

/// Tags by topics: one more than the uses that `mixes` gives to each topic.
pub fn tag_counts(log: &Log, mixes: &Matrix) -> Matrix {
    let mut counts = Matrix::filled(log.tag_names().len(), mixes.width(), 1.0);
    for (item, mix) in mixes.rows().enumerate() {
        for &(tag, uses) in log.tags(item) {
            add_scaled(counts.row_mut(tag as usize), uses, mix);
        }
    }
    counts
}

pub fn tag_chances(log: &Log, mixes: &Matrix) -> Matrix {
    let mut chances = tag_counts(log, mixes);
    chances.normalize_columns();
    chances
}
