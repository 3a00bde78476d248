//! Invents topics for any network, and a log that follows from them, so that learning has a truth
//! to be held against.

use super::air::{Air, Influence, Process, Rule, Rules, runs};
use super::diffusion::{Diffusion, Model, cap_incoming_weights};
use super::generate::{GeneratorError, within};
use super::graph::{Graph, Node};
use super::log::{Adoption, Log};
use super::matrix::{Matrix, leader, normalize};
use super::random::{Purpose, Stream, exponential, normal, weighted};
use super::select::top_by;
use super::topics::{MAX_TOPICS, ModelKind, TopicModel};
use super::trace::Trace;
use crate::limits;
use hashbrown::HashSet;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

const THEMES: [(&str, [&str; TAGS_PER_TOPIC]); 5] = [
    ("Music", ["guitar", "concert", "album", "jazz", "choir"]),
    ("Sport", ["football", "marathon", "tennis", "cycling", "league"]),
    ("Cooking", ["recipe", "baking", "curry", "noodles", "picnic"]),
    ("Science", ["telescope", "fossil", "genome", "quantum", "climate"]),
    ("Travel", ["railway", "island", "hiking", "hostel", "atlas"]),
];
const TAGS_PER_TOPIC: usize = 5;
const TAGS_PER_ITEM: usize = 3;
/// How much likelier a topic's own tags are than each of the others.
const OWN_TAG_ODDS: f64 = 12.0;
/// The part of a user's interest that goes to their group's topic. The rest is random.
const OWN_INTEREST: f64 = 0.75;
const AIR_STEPS: u32 = 50;
const UNAIDED_REACH: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Planting {
    pub topics: u32,
    /// About how many others a typical adopter convinces, among those who like the topic.
    pub strength: f64,
    pub items: u32,
    /// The users, picked at random, who start each item.
    pub starters: u32,
    /// Whether each item mixes two topics.
    pub blended: bool,
    /// The model that makes the log.
    pub model: ModelKind,
    pub rng_seed: u64,
}

impl Default for Planting {
    fn default() -> Self {
        let (topics, strength, items, starters) = (3, 2.0, 300, 15);
        Self {
            topics,
            strength,
            items,
            starters,
            blended: false,
            model: ModelKind::Tic,
            rng_seed: 1,
        }
    }
}

impl Planting {
    pub fn check(&self) -> Result<(), GeneratorError> {
        within("topics", self.topics.into(), 1.0, MAX_TOPICS as f64)?;
        within("strength", self.strength, 0.0, 100.0)?;
        within("items", self.items.into(), 1.0, limits::PLANTED_ITEMS.into())?;
        within("starters", self.starters.into(), 1.0, limits::STARTERS.into())?;
        let starts = f64::from(self.items) * f64::from(self.starters);
        within("items times starters", starts, 1.0, limits::PLANTED_STARTS as f64)
    }

    /// Whether the parameters, and the log if one is wanted, fit in memory on a network of this size.
    pub fn check_size(
        &self,
        nodes: usize,
        arcs: usize,
        with_log: bool,
    ) -> Result<(), GeneratorError> {
        let values = f64::from(self.topics) * (nodes as f64 + arcs as f64);
        within("topics times nodes and arcs", values, 0.0, limits::PLANTED_VALUES as f64)?;
        // Below a strength of 1, a cascade dies out near its starters.
        let may_spread = with_log && (self.strength >= 1.0 || self.model == ModelKind::Air);
        let reach = if may_spread { f64::from(self.items) * nodes as f64 } else { 0.0 };
        within("items times nodes", reach, 0.0, limits::PLANTED_REACH as f64)
    }

    fn stream(&self, part: u64) -> Stream {
        Stream::new(self.rng_seed, Purpose::Plant).fork(part)
    }

    /// The parameters of all five models. Each of `groups` takes to one topic.
    pub fn plant(&self, graph: &Graph, groups: Option<&[u32]>) -> TopicModel {
        let (users, topics) = (graph.node_count(), self.topics as usize);
        let rng = &mut self.stream(0).rng();
        let groups = groups.map_or_else(|| territories(graph, topics), <[u32]>::to_vec);
        let mut interest = Matrix::from_fn(users, topics, |_, _| exponential(rng));
        for (row, group) in interest.rows_mut().zip(groups) {
            normalize(row);
            row.iter_mut().for_each(|share| *share *= 1.0 - OWN_INTEREST);
            row[group as usize % topics] += OWN_INTEREST;
        }
        let standing = Matrix::from_fn(users, topics, |_, _| normal(rng));
        // An adopter is reached along an arc, and so has more followers than the average user.
        let onward = graph.targets().iter().map(|&user| graph.out_degree(user) as f64).sum::<f64>();
        let typical = self.strength / (onward / graph.arc_count().max(1) as f64).max(2.0);
        let arcs: Vec<(Node, Node)> = graph.arcs().collect();
        let by_topic = Matrix::from_fn(arcs.len(), topics, |arc, topic| {
            let (source, target) = arcs[arc];
            let sway = libm::exp(0.6 * standing.row(source as usize)[topic] - 0.18);
            (typical * sway * interest.row(target as usize)[topic]).min(0.9)
        });
        let mut model = TopicModel::from_arcs(by_topic);
        self.name_topics(&mut model);
        model.items = (1..=self.items).map(|number| format!("item-{number}")).collect();
        model.mixes = self.mixes();
        let authority = Matrix::from_fn(users, topics, |user, topic| {
            0.75 * self.strength * (1.0 + 0.8 * standing.row(user)[topic])
        });
        let (relevance, influence) = (Matrix::default(), Influence::default());
        let mut air = Air { authority, interest, relevance, influence, steps: AIR_STEPS };
        let rows = model.mixes.rows().map(|mix| air.relevance_for(mix, UNAIDED_REACH, AIR_STEPS));
        air.relevance = Matrix::new(topics, rows.flatten().collect());
        TopicModel { air: Some(Arc::new(air)), ..model }
    }

    fn name_topics(&self, model: &mut TopicModel) {
        let topics = model.topics();
        for topic in 0..topics {
            let theme = THEMES.get(topic);
            for tag in 0..TAGS_PER_TOPIC {
                match theme {
                    Some((_, tags)) => model.tags.push(tags[tag]),
                    None => model.tags.push(format!("tag-{}-{}", topic + 1, tag + 1)),
                };
            }
            theme.into_iter().for_each(|(name, _)| model.names[topic] = (*name).to_owned());
        }
        model.tag_chances = Matrix::from_fn(model.tags.len(), topics, |tag, topic| {
            if tag / TAGS_PER_TOPIC == topic { OWN_TAG_ODDS } else { 1.0 }
        });
        model.tag_chances.normalize_columns();
    }

    /// Items by topics.
    pub fn mixes(&self) -> Matrix {
        let rng = &mut self.stream(1).rng();
        let mut mixes = Matrix::filled(self.items as usize, self.topics as usize, 0.0);
        for mix in mixes.rows_mut() {
            let second = if self.blended { 0.5 * rng.random::<f64>() } else { 0.0 };
            mix[rng.random_range(0..self.topics) as usize] += 1.0 - second;
            mix[rng.random_range(0..self.topics) as usize] += second;
        }
        mixes
    }

    /// One cascade for each item of `truth`, with steps for times.
    pub fn log(&self, graph: &Arc<Graph>, truth: &TopicModel) -> Log {
        let air = truth.air.as_ref().expect("it was planted");
        let (rng, worlds) = (&mut self.stream(2).rng(), self.stream(3));
        let tag_chances: Vec<_> =
            (0..truth.topics()).map(|z| truth.tag_chances.column(z)).collect();
        let (mut actions, mut tags) = (Vec::new(), Vec::new());
        // Items of one topic come together, so that they can share their probabilities.
        let mut items: Vec<u32> = (0..self.items).collect();
        items.sort_by_key(|&item| leader(truth.mixes.row(item as usize)));
        let mut last: Option<(&[f64], Diffusion)> = None;
        for item in items {
            let mix = truth.mixes.row(item as usize);
            let (mut seeds, mut drawn) = (Vec::new(), HashSet::new());
            while seeds.len() < (self.starters as usize).min(graph.node_count().div_ceil(2)) {
                let user = rng.random_range(graph.nodes());
                seeds.extend(drawn.insert(user).then_some(user));
            }
            let trace = if self.model == ModelKind::Air {
                let rules = Rules { rule: Rule::Hazard, gated: false, steps: AIR_STEPS };
                let relevance = air.relevance.row(item as usize).to_vec();
                let process = Process::new(graph.clone(), air.clone(), relevance, rules);
                runs::trace(&process, &seeds, worlds, item.into())
            } else {
                last.take_if(|(earlier, _)| *earlier != mix);
                let (_, diffusion) =
                    last.get_or_insert_with(|| (mix, self.diffusion(graph, truth, mix)));
                Trace::new(diffusion, &seeds, worlds.world(item.into()))
            };
            actions.extend(seeds.iter().map(|&user| (item, Adoption { user, time: 0.0 })));
            for (number, step) in (1..).zip(&trace.steps) {
                let adoption = |user| (item, Adoption { user, time: f64::from(number) });
                actions.extend(step.successes.iter().map(|tried| adoption(tried.target)));
            }
            for _ in 0..TAGS_PER_ITEM {
                let tag = weighted(&tag_chances[weighted(mix, rng)], rng);
                tags.push((item, (tag as u32, 1.0)));
            }
        }
        Log::new(truth.items.clone(), &actions).with_tags(truth.tags.clone(), tags)
    }

    fn diffusion(&self, graph: &Arc<Graph>, truth: &TopicModel, mix: &[f64]) -> Diffusion {
        let model = self.model.blind();
        let mut chances = match self.model.has_topics() {
            true => truth.mixed(graph, mix, model == Model::Lt),
            false => truth.blind.clone(),
        };
        if model == Model::Lt {
            cap_incoming_weights(graph, &mut chances);
        }
        Diffusion::new(graph.clone(), model, chances).expect("planted probabilities are valid")
    }
}

/// Gives each node the group of the nearest of the greatest hubs.
fn territories(graph: &Graph, count: usize) -> Vec<u32> {
    let hubs = top_by(graph.nodes().collect(), count, |node| graph.out_degree(node) as f64);
    let mut groups = vec![None; graph.node_count()];
    (0..).zip(&hubs).for_each(|(group, &hub)| groups[hub as usize] = Some(group));
    let mut queue = VecDeque::from(hubs);
    while let Some(node) = queue.pop_front() {
        for &other in graph.neighbours(node) {
            if groups[other as usize].is_none() {
                groups[other as usize] = groups[node as usize];
                queue.push_back(other);
            }
        }
    }
    graph.nodes().zip(groups).map(|(node, group)| group.unwrap_or(node)).collect()
}
