//! From the description of an item to its topic mix, and under AIR its relevance.

use super::problem::{Outcome, Problem};
use super::scenario::{AirSpec, Item};
use super::wording::percent;
use crate::engine::air::{Air, Rule, logit, sigmoid};
use crate::engine::labels::Labels;
use crate::engine::matrix::normalized;
use crate::engine::topics::TopicModel;
use crate::formats::text::{counted, quoted};
use serde::{Deserialize, Serialize};

/// How many times as relevant a niche item is to its own topic, as in the paper's Figure 5.
const NICHE: f64 = 10.0;
const DEFAULT_UNAIDED: f64 = 0.02;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemSummary {
    pub mix: Vec<f64>,
    /// The item and its mix, as a sentence.
    pub description: String,
    /// Its row in the model, if it is a known item.
    known: Option<usize>,
}

pub fn resolve(item: &Item, model: &TopicModel, notices: &mut Vec<String>) -> Outcome<ItemSummary> {
    let (topics, mut known) = (model.topics(), None);
    let (name, mix) = match item {
        Item::Average => ("An average item".to_owned(), model.prior.clone()),
        Item::Mix(mix) if mix.len() != topics => {
            return Err(Problem::new(format!(
                "Topic mix: it has {}, and the model has {}. Give one share for each topic.",
                counted(mix.len(), "share"),
                counted(topics, "topic")
            )));
        }
        Item::Mix(mix) => ("A new item".to_owned(), normalized(mix.clone())),
        Item::Like(name) => {
            let found = model.items.find_all(std::slice::from_ref(name))[0];
            let row = found.ok_or_else(|| unknown_item(name, &model.items))? as usize;
            known = Some(row);
            (format!("An item like {}", quoted(name)), model.mixes.row(row).to_vec())
        }
        Item::Tags(tags) => {
            if model.tags.is_empty() {
                let message = "Tags: this model has none. Learn it with a file of the items' tags, or give a topic mix.";
                return Err(Problem::new(message));
            }
            let found =
                model.tags.find_all(&tags.iter().map(|tag| tag.to_lowercase()).collect::<Vec<_>>());
            let unknown = tags.iter().zip(&found).filter(|(_, found)| found.is_none());
            let unknown: Vec<String> = unknown.map(|(tag, _)| quoted(tag)).collect();
            if !unknown.is_empty() {
                notices.push(format!(
                    "Tags: ignored {}, which the model has not seen.",
                    unknown.join(", ")
                ));
            }
            let found: Vec<u32> = found.into_iter().flatten().collect();
            (
                format!("A new item with {}", counted(found.len(), "known tag")),
                model.mix_of_tags(&found),
            )
        }
        Item::Popular => ("A popular item".to_owned(), normalized(vec![1.0; topics])),
        &Item::Niche(topic) if topic as usize >= topics => {
            return Err(Problem::new(format!(
                "Niche item: its topic is {topic}. Use 0 to {}.",
                topics - 1
            )));
        }
        &Item::Niche(topic) => {
            let weight = |other| if other == topic as usize { NICHE } else { 1.0 };
            ("A niche item".to_owned(), normalized((0..topics).map(weight).collect()))
        }
    };
    let shown = model.names.iter().zip(&mix).filter(|&(_, &share)| share >= 0.005);
    let shares: Vec<String> =
        shown.map(|(topic, &share)| format!("{} {topic}", percent(share))).collect();
    Ok(ItemSummary { description: format!("{name}: {}.", shares.join(", ")), mix, known })
}

fn unknown_item(name: &str, items: &Labels) -> Problem {
    let similar = items.search(name, 1).first().copied();
    let remedy = match similar.or((!items.is_empty()).then_some(0)) {
        Some(item) => format!("Use a label from its log, such as {}.", quoted(items.get(item))),
        None => "It has no items, so give a topic mix.".to_owned(),
    };
    Problem::new(format!("Item: the model has none named {}. {remedy}", quoted(name)))
}

impl ItemSummary {
    /// Also adds the item's unaided reach to its description.
    pub fn relevance(&mut self, item: &Item, air: &Air, spec: AirSpec, steps: u32) -> Vec<f64> {
        // Under the threshold rule a user's chance counts once.
        let steps = if spec.rule == Rule::Threshold { 1 } else { steps };
        let (reach, known_items) = (air.unaided_reach(steps), air.relevance.height());
        let usual = || match known_items {
            0 => DEFAULT_UNAIDED,
            _ => air.relevance.rows().map(&reach).sum::<f64>() / known_items as f64,
        };
        let unaided = spec.unaided.unwrap_or_else(usual);
        let most = self.mix.iter().fold(0.0, |most, &share| share.max(most));
        let shares = self.mix.iter().map(|share| share / most);
        let relevance: Vec<f64> = match (self.known, item, spec.published_relevance) {
            (Some(row), ..) if spec.unaided.is_none() => air.relevance.row(row).to_vec(),
            (_, Item::Popular | Item::Niche(_), true) => {
                shares.map(|share| NICHE * share).collect()
            }
            (_, Item::Popular | Item::Niche(_), false) => {
                let popular = air.relevance_for(&vec![1.0; self.mix.len()], unaided, steps)[0];
                shares.map(|share| logit(share * sigmoid(popular))).collect()
            }
            (.., true) => self.mix.clone(),
            (.., false) => air.relevance_for(&self.mix, unaided, steps),
        };
        if !spec.gated {
            self.description +=
                &format!(" With no influence, {} would adopt it.", percent(reach(&relevance)));
        }
        relevance
    }
}

/// Gives one topic a share. The others keep their proportions, as far as they have any.
pub fn with_share(mix: &[f64], topic: usize, share: f64) -> Vec<f64> {
    let mut others = mix.to_vec();
    others.remove(topic);
    let mut mix: Vec<f64> = normalized(others).iter().map(|other| other * (1.0 - share)).collect();
    mix.insert(topic, share);
    mix.iter().map(|share| (share * 1e4).round() / 1e4).collect()
}
