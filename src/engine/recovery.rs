//! Learned parameters beside the planted ones. Topics come out in any order, so they are matched first.

use super::diffusion::{Model, cap_incoming_weights};
use super::graph::Graph;
use super::matrix::{Matrix, add_scaled, leader};
use super::topics::{ModelKind, TopicModel};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    /// For each learned topic, the planted one that it is matched with.
    pub matches: Vec<Option<String>>,
    /// The share of items whose main topic is matched with their true one.
    pub items_placed: f64,
    pub parameters: Vec<Agreement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub name: String,
    /// There is none where either side does not vary.
    pub correlation: Option<f64>,
    /// A sample, as planted and learned.
    pub points: Vec<[f64; 2]>,
}

impl Recovery {
    /// Both models have the same items.
    pub fn new(graph: &Graph, truth: &TopicModel, learned: &TopicModel, kind: ModelKind) -> Self {
        let matches = match_topics(&truth.mixes, &learned.mixes);
        let items = truth.mixes.rows().zip(learned.mixes.rows());
        let placed = items.filter(|(true_mix, mix)| matches[leader(mix)] == Some(leader(true_mix)));
        let matched = || (0..).zip(&matches).filter_map(|(own, planted)| Some(((*planted)?, own)));
        let tables = |truth: &Matrix, learned: &Matrix| -> Vec<_> {
            matched().map(|(planted, own)| [truth.column(planted), learned.column(own)]).collect()
        };
        let parameters = match (&truth.air, &learned.air) {
            (Some(truth), Some(learned)) => vec![
                agreement("Interest", &tables(&truth.interest, &learned.interest), |_| true),
                agreement("Authority", &tables(&truth.authority, &learned.authority), |_| true),
            ],
            _ => {
                let mut columns = match kind.has_topics() {
                    true => tables(&truth.by_topic, &learned.by_topic),
                    false => vec![[truth.blind.clone(), learned.blind.clone()]],
                };
                if kind.blind() == Model::Lt {
                    columns
                        .iter_mut()
                        .flatten()
                        .for_each(|all| _ = cap_incoming_weights(graph, all));
                }
                vec![agreement("Arc probabilities", &columns, |arc| learned.trials[arc] > 0)]
            }
        };
        Self {
            items_placed: placed.count() as f64 / truth.mixes.height() as f64,
            matches: matches.iter().map(|planted| Some(truth.names[(*planted)?].clone())).collect(),
            parameters,
        }
    }
}

/// The learned topics, each in the place of the planted one that it is matched with, as far as
/// there are places. Both tables are of the same items by topics.
pub fn planted_order(truth: &Matrix, learned: &Matrix) -> Vec<usize> {
    let (matches, topics) = (match_topics(truth, learned), learned.width());
    let mut placeless = (0..topics).filter(|&own| matches[own].is_none_or(|place| place >= topics));
    let owner = |place| matches.iter().position(|&planted| planted == Some(place));
    (0..topics).filter_map(|place| owner(place).or_else(|| placeless.next())).collect()
}

/// Pairs the topics that share the most items first.
fn match_topics(truth: &Matrix, learned: &Matrix) -> Vec<Option<usize>> {
    let mut shared = Matrix::filled(learned.width(), truth.width(), 0.0);
    for (true_mix, mix) in truth.rows().zip(learned.rows()) {
        shared.rows_mut().zip(mix).for_each(|(row, &share)| add_scaled(row, share, true_mix));
    }
    let mut matches = vec![None; learned.width()];
    for _ in 0..truth.width().min(learned.width()) {
        let best = leader(shared.values());
        let (own, planted) = (best / truth.width(), best % truth.width());
        matches[own] = Some(planted);
        shared.row_mut(own).fill(-1.0);
        shared.rows_mut().for_each(|row| row[planted] = -1.0);
    }
    matches
}

fn agreement(name: &str, columns: &[[Vec<f64>; 2]], counts: impl Fn(usize) -> bool) -> Agreement {
    let rows = columns.iter().flat_map(|[truth, learned]| truth.iter().zip(learned).enumerate());
    let pairs: Vec<[f64; 2]> =
        rows.filter(|&(row, _)| counts(row)).map(|(_, (&truth, &own))| [truth, own]).collect();
    let count = pairs.len() as f64;
    let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
    let product = |one: usize, other: usize| -> f64 {
        pairs.iter().map(|pair| (pair[one] - means[one]) * (pair[other] - means[other])).sum()
    };
    let scale = (product(0, 0) * product(1, 1)).sqrt();
    let stride = pairs.len().div_ceil(MOST_POINTS).max(1);
    Agreement {
        name: name.to_owned(),
        correlation: (scale > 1e-12).then(|| product(0, 1) / scale),
        points: pairs.iter().copied().step_by(stride).collect(),
    }
}
