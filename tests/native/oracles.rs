//! Slow and obvious versions of the models, which share no code with the engine's.

use kindling::engine::diffusion::{Diffusion, Model, cap_incoming_weights};
use kindling::engine::generate::Generator;
use kindling::engine::graph::{Graph, Node};
use kindling::engine::log::{Adoption, Log};
use kindling::engine::planted::Planting;
use kindling::engine::topics::TopicModel;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, RngExt};
use std::sync::Arc;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    }
}

pub fn diffusion(model: Model, nodes: usize, arcs: &[(Node, Node, f64)]) -> Diffusion {
    let graph = Graph::from_arcs(nodes, arcs.iter().map(|&(source, target, _)| (source, target)));
    let mut probabilities = vec![0.0; graph.arc_count()];
    for &(source, target, p) in arcs {
        graph.find_arc(source, target).into_iter().for_each(|arc| probabilities[arc] = p);
    }
    if model == Model::Lt {
        cap_incoming_weights(&graph, &mut probabilities);
    }
    Diffusion::new(graph.into(), model, probabilities).unwrap()
}

/// Actions as an item, a user and a time.
pub fn log(actions: &[(u32, Node, f64)]) -> Log {
    let items = 0..=actions.iter().map(|action| action.0).max().unwrap();
    let actions: Vec<_> =
        actions.iter().map(|&(item, user, time)| (item, Adoption { user, time })).collect();
    Log::new(items.collect(), &actions)
}

/// A network with a community for each topic, and what was planted on it.
pub fn planted(nodes: u32, planting: Planting) -> (Arc<Graph>, TopicModel, Log) {
    let generator =
        Generator::Communities { nodes, groups: planting.topics, degree: 6.0, mixing: 0.1 };
    let network = generator.generate(planting.rng_seed).unwrap();
    let (truth, graph) =
        (planting.plant(&network.graph, network.groups.as_deref()), Arc::new(network.graph));
    let log = planting.log(&graph, &truth);
    (graph, truth, log)
}

#[track_caller]
pub fn assert_close(values: &[f64], expected: &[f64], tolerance: f64) {
    let close =
        values.iter().zip(expected).all(|(value, expected)| (value - expected).abs() <= tolerance);
    assert!(close && values.len() == expected.len(), "{values:?} is not {expected:?}");
}

/// Includes the ends of the range, and values on either side of a top byte.
fn probability() -> impl Strategy<Value = f64> {
    let edges = prop::sample::select(vec![0.0, 1.0, 1e-6, 0.999, 0.5, 1.0 / 256.0, 0.003, 0.006]);
    prop_oneof![edges, 0.0..1.0, 0.0..0.2]
}

#[derive(Clone, Debug)]
pub struct Case {
    pub model: Model,
    pub nodes: usize,
    pub arcs: Vec<(Node, Node, f64)>,
    pub seeds: Vec<Node>,
    pub rng_seed: u64,
}

impl Case {
    pub fn any(most_nodes: u32, most_arcs: usize) -> impl Strategy<Value = Self> {
        (3..=most_nodes).prop_flat_map(move |nodes| {
            let arcs = prop::collection::vec(
                (0..nodes, 0..nodes, probability()),
                most_arcs / 2..=most_arcs,
            );
            let seeds = prop::collection::btree_set(0..nodes, 1..3);
            let model = prop_oneof![Just(Model::Ic), Just(Model::Lt)];
            (model, arcs, seeds, any::<u64>()).prop_map(move |(model, arcs, seeds, rng_seed)| {
                Self {
                    model,
                    nodes: nodes as usize,
                    arcs,
                    seeds: seeds.into_iter().collect(),
                    rng_seed,
                }
            })
        })
    }

    pub fn diffusion(&self) -> Diffusion {
        diffusion(self.model, self.nodes, &self.arcs)
    }
}

fn arcs_of(diffusion: &Diffusion) -> Vec<(usize, usize, f64)> {
    let arcs = diffusion.graph().arcs().zip(diffusion.probabilities());
    arcs.map(|((source, target), &p)| (source as usize, target as usize, p)).collect()
}

/// Each node's chance of being reached, by listing every set of live arcs.
pub fn enumerate(diffusion: &Diffusion, seeds: &[Node]) -> Vec<f64> {
    let (arcs, nodes) = (arcs_of(diffusion), diffusion.graph().node_count());
    let mut chances = vec![0.0; nodes];
    for live in 0..1u32 << arcs.len() {
        let is_live = |arc: &usize| live >> arc & 1 == 1;
        let weight: f64 = match diffusion.model() {
            Model::Ic => (0..arcs.len())
                .map(|arc| if is_live(&arc) { arcs[arc].2 } else { 1.0 - arcs[arc].2 })
                .product(),
            Model::Lt => (0..nodes)
                .map(|node| {
                    let incoming = || (0..arcs.len()).filter(|&arc| arcs[arc].1 == node);
                    match incoming().filter(is_live).collect::<Vec<_>>()[..] {
                        [] => 1.0 - incoming().map(|arc| arcs[arc].2).sum::<f64>(),
                        [only] => arcs[only].2,
                        _ => 0.0,
                    }
                })
                .product(),
        };
        let mut active: Vec<bool> = (0..nodes as Node).map(|node| seeds.contains(&node)).collect();
        for _ in 0..nodes {
            (0..arcs.len())
                .filter(is_live)
                .for_each(|arc| active[arcs[arc].1] |= active[arcs[arc].0]);
        }
        (0..nodes).filter(|&node| active[node]).for_each(|node| chances[node] += weight);
    }
    chances
}

/// One cascade as the papers define it. Gives the step at which each node became active.
pub fn naive_cascade(
    diffusion: &Diffusion,
    seeds: &[Node],
    rng: &mut impl Rng,
) -> Vec<Option<usize>> {
    let nodes = diffusion.graph().node_count();
    let thresholds: Vec<f64> = (0..nodes).map(|_| rng.random()).collect();
    let mut active_at: Vec<Option<usize>> =
        (0..nodes as Node).map(|node| seeds.contains(&node).then_some(0)).collect();
    for step in 1.. {
        let mut pressure = vec![0.0; nodes];
        let mut won = vec![false; nodes];
        for source in
            diffusion.graph().nodes().filter(|&source| active_at[source as usize].is_some())
        {
            for (target, p) in diffusion.out_arcs(source) {
                let target = target as usize;
                pressure[target] += p;
                won[target] |= match diffusion.model() {
                    Model::Ic => {
                        active_at[source as usize] == Some(step - 1) && rng.random::<f64>() < p
                    }
                    Model::Lt => pressure[target] > thresholds[target],
                };
            }
        }
        let newly: Vec<usize> =
            (0..nodes).filter(|&node| won[node] && active_at[node].is_none()).collect();
        if newly.is_empty() {
            break;
        }
        newly.into_iter().for_each(|node| active_at[node] = Some(step));
    }
    active_at
}

/// Allows five standard deviations, with Bernstein's term for rare events. Certainties must be met.
#[track_caller]
pub fn assert_binomial(hits: u64, runs: u64, chance: f64) {
    let variance = runs as f64 * chance * (1.0 - chance);
    let allowed = if variance < 1e-9 { 1e-6 } else { 5.0 * variance.sqrt() + 4.0 };
    let expected = runs as f64 * chance;
    assert!(
        (hits as f64 - expected).abs() <= allowed,
        "{hits} hits in {runs} runs, where {expected} are expected"
    );
}
