//! What a learned model says, and how well it accounts for its own log.

use crate::engine::graph::Node;
use crate::engine::histogram::Histogram;
use crate::engine::kernel::Flood;
use crate::engine::learn::arcs::{Trials, Window};
use crate::engine::log::Log;
use crate::engine::random::{Purpose, Stream};
use crate::engine::recovery::Recovery;
use crate::engine::select::top_by;
use crate::engine::simulate::Tally;
use crate::engine::topics::ModelKind;
use crate::formats::network::Network;
use crate::study::model;
use crate::study::problem::Outcome;
use crate::study::scenario::{Item, ModelSpec, Probabilities};
use crate::study::setup::{Fitted, LogKey};
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};

const LISTED: usize = 5;
const SIMULATED_ITEMS: usize = 80;
const RUNS_PER_ITEM: u64 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub topics: Vec<TopicFindings>,
    /// Of authority under AIR (the paper's Figure 2), or else of the tried arcs' probabilities (Figure 3).
    pub values: Histogram,
    /// Of trials per arc.
    pub evidence: Histogram,
    pub untried_arcs: usize,
    pub median_trials: u32,
    /// For some items: the adopters observed, and their mean number when simulated from the same start.
    pub sizes: Vec<[f64; 2]>,
    /// Where the log was planted.
    pub recovery: Option<Recovery>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicFindings {
    pub items: Vec<u32>,
    pub tags: Vec<u32>,
    pub influencers: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Survey {
    pub window: f64,
    pub rng_seed: u64,
}

impl Work for Survey {
    type Output = Findings;

    fn run(self, context: &mut Context) -> Outcome<Findings> {
        let (network, log) = (&context.loaded()?.network, context.log(&[])?);
        let fitted = context.fitted()?;
        let (model, graph) = (&fitted.model, &network.graph);
        let top = |scores: Vec<f64>| {
            top_by((0..scores.len() as u32).collect(), LISTED, |at| scores[at as usize])
        };
        let topic = |topic| {
            let adopters = model.mixes.rows().zip(log.cascades());
            let weight =
                |(mix, cascade): (&[f64], &[_])| mix[topic] * mix[topic] * cascade.len() as f64;
            TopicFindings {
                items: top(adopters.map(weight).collect()),
                tags: top(model.tag_scores(topic)),
                influencers: top(model.influence(graph, topic, fitted.kind)),
            }
        };
        let values = match &model.air {
            Some(air) => Histogram::new(air.authority.values().iter().copied(), 1e-3),
            None => {
                let tried =
                    model.by_topic.rows().zip(&model.trials).filter(|&(_, &trials)| trials > 0);
                Histogram::new(tried.flat_map(|(row, _)| row.iter().copied()), 1e-4)
            }
        };
        let mut trials = model.trials.clone();
        trials.sort_unstable();
        let recovery = match context.setup().log {
            Some(LogKey::Planted(planting)) => {
                let truth = planting.plant(graph, network.groups.as_deref());
                Some(Recovery::new(graph, &truth, model, fitted.kind))
            }
            _ => None,
        };
        Ok(Findings {
            topics: (0..model.topics()).map(topic).collect(),
            values,
            evidence: Histogram::new(trials.iter().map(|&count| count.into()), 1.0),
            untried_arcs: trials.partition_point(|&count| count == 0),
            median_trials: trials[trials.len() / 2],
            sizes: self.sizes(network, &log, fitted)?,
            recovery,
        })
    }
}

impl Survey {
    /// AIR starts from an item's first adopters. The other models cannot explain adoptions from
    /// outside the network, so they start from all of those.
    fn sizes(&self, network: &Network, log: &Log, fitted: &Fitted) -> Outcome<Vec<[f64; 2]>> {
        let (graph, flood) = (&network.graph, &mut Flood::default());
        let trials = (fitted.kind != ModelKind::Air)
            .then(|| Trials::new(graph, log, Window::Within(self.window)));
        let items = (0..log.items().len()).step_by(log.items().len().div_ceil(SIMULATED_ITEMS));
        let simulate = |item: usize| {
            let cascade = log.adoptions(item);
            let first =
                cascade.iter().take_while(|by| by.time == cascade[0].time).map(|by| by.user);
            let seeds =
                trials.as_ref().map_or_else(|| first.collect(), |trials| trials.outsiders(item));
            let spec = ModelSpec {
                kind: fitted.kind,
                probabilities: Probabilities::Learned,
                item: Item::Like(log.items().get(item as u32).to_owned()),
                ..ModelSpec::default()
            };
            let (dynamics, _) = model::apply(&spec, network, "", Some(fitted))?;
            let stream = Stream::new(self.rng_seed, Purpose::Score).fork(item as u64);
            let mut tally = Tally::new(graph.node_count());
            tally.add(&dynamics.simulate(&seeds, stream, 0..RUNS_PER_ITEM, u64::MAX, flood).0);
            Ok([cascade.len() as f64, tally.spread().mean])
        };
        items.map(simulate).collect()
    }
}
