//! The learners of IC, LT, TIC and TLT.

use crate::oracles::{assert_close, log, planted};
use kindling::engine::diffusion::cap_incoming_weights;
use kindling::engine::graph::Graph;
use kindling::engine::labels::Labels;
use kindling::engine::learn::arcs::{Learner, Mixture, Plan, Shrinkage, Trials, Window};
use kindling::engine::learn::{Iteration, Phase, Recipe};
use kindling::engine::log::Log;
use kindling::engine::matrix::Matrix;
use kindling::engine::planted::Planting;
use kindling::engine::random::{Purpose, Stream, exponential};
use kindling::engine::recovery::Recovery;
use kindling::engine::topics::{ModelKind, TopicModel};
use std::sync::Arc;

fn graph(nodes: usize, arcs: &[(u32, u32)]) -> Arc<Graph> {
    Graph::from_arcs(nodes, arcs.iter().copied()).into()
}

/// One iteration with no priors. Returns the likelihood before it.
fn step(trials: &Trials, log: &Log, topics: Vec<Vec<f64>>) -> (f64, Mixture) {
    let shares = Matrix::filled(trials.item_count(), topics.len(), 1.0);
    let shrinkage = Shrinkage { strength: 0.0, targets: topics.clone() };
    let mut mixture = Mixture::new(log, topics, shares, shrinkage);
    (mixture.step(trials, log).exp(), mixture)
}

fn plan(topics: usize) -> Plan {
    let stream = Stream::new(1, Purpose::Learn);
    Plan { topics, recipe: Recipe::Default, shrinkage: 10.0, blend: false, weights: false, stream }
}

fn learn(
    graph: &Arc<Graph>,
    log: &Log,
    window: Window,
    plan: Plan,
) -> (TopicModel, Vec<Iteration>) {
    let mut learner = Learner::new(Trials::new(graph, log, window), log.clone().into(), plan);
    let mut iterations = Vec::new();
    while learner.ending().is_none() {
        iterations.extend(learner.step());
    }
    (learner.model(), iterations)
}

fn untagged(log: Log) -> Log {
    log.with_tags(Labels::default(), Vec::new())
}

#[test]
fn worked_case_1_trials() {
    let (graph, log) = (
        graph(4, &[(0, 1), (0, 2), (1, 2), (2, 3)]),
        log(&[(0, 0, 0.0), (0, 1, 0.0), (0, 2, 2.0)]),
    );
    let chances = vec![vec![0.9, 0.5, 0.25, 0.2]];
    let (likelihood, after) =
        step(&Trials::new(&graph, &log, Window::Unlimited), &log, chances.clone());
    assert_close(&[likelihood], &[0.5], 1e-12);
    // Each arc has one trial, so its new value is its credit. The first has none.
    assert_close(&after.topics[0], &[0.9, 0.8, 0.4, 0.0], 1e-8);
    let (likelihood, _) = step(&Trials::new(&graph, &log, Window::Within(1.0)), &log, chances);
    assert_close(&[likelihood], &[0.3], 1e-12);
}

#[test]
fn worked_case_2_a_step_of_tic() {
    let (graph, log) =
        (graph(3, &[(0, 2), (1, 2)]), log(&[(0, 0, 0.0), (0, 1, 0.0), (0, 2, 1.0), (1, 0, 0.0)]));
    let trials = Trials::new(&graph, &log, Window::Unlimited);
    let (likelihood, after) = step(&trials, &log, vec![vec![0.5, 0.5], vec![0.25, 1.0 / 3.0]]);
    assert_close(&[likelihood], &[25.0 / 64.0], 1e-12);
    assert_close(&after.shares.column(0), &[0.6, 0.4], 1e-12);
    assert_close(&after.topics.concat(), &[0.4, 2.0 / 3.0, 0.2, 2.0 / 3.0], 1e-12);
}

#[test]
fn worked_case_4_tags() {
    let uses = vec![(0, (0, 2.0)), (1, (0, 1.0)), (1, (1, 2.0)), (0, (0, 1.0))];
    let log = log(&[(0, 0, 0.0), (1, 0, 0.0)]).with_tags(["x", "y"].into_iter().collect(), uses);
    let model = TopicModel::from_arcs(Matrix::filled(1, 2, 0.5))
        .with_items(&log, Matrix::new(2, vec![1.0, 0.0, 0.0, 1.0]));
    assert_close(model.tag_chances.values(), &[0.8, 0.4, 0.2, 0.6], 1e-12);
    assert_close(&model.mix_of_tags(&[0, 0, 1]), &[4.0 / 7.0, 3.0 / 7.0], 1e-12);
    assert_close(&model.mix_of_tags(&[]), &[0.5, 0.5], 1e-12);
}

#[test]
fn the_window_is_one_step_only_where_the_log_shows_it() {
    for (model, window) in [(ModelKind::Tic, 1.0), (ModelKind::Air, f64::INFINITY)] {
        let (graph, _, log) = planted(150, Planting { model, items: 40, ..Planting::default() });
        assert_eq!(Trials::new(&graph, &log, Window::Auto).window, window);
    }
}

#[test]
fn objectives_never_fall() {
    let (graph, _, log) =
        planted(120, Planting { items: 60, blended: true, ..Planting::default() });
    let recipes = [
        (Recipe::Default, 10.0),
        (Recipe::Default, 0.5),
        (Recipe::Default, 0.0),
        (Recipe::Published, 0.0),
    ];
    for (recipe, shrinkage) in recipes {
        for (topics, window) in [(1, Window::Auto), (3, Window::Auto), (4, Window::Unlimited)] {
            let plan = Plan { recipe, shrinkage, blend: true, weights: true, ..plan(topics) };
            let (model, iterations) = learn(&graph, &log, window, plan);
            let phases: Vec<_> = iterations.chunk_by(|a, b| a.phase == b.phase).collect();
            assert_eq!(phases.len(), if topics == 1 { 2 } else { 3 });
            for phase in phases {
                assert!(
                    phase[phase.len() - 1].objective > phase[0].objective,
                    "{plan:?} {phase:?}"
                );
                for [before, after] in phase.array_windows() {
                    assert!(
                        after.objective >= before.objective - 1e-8 * before.objective.abs(),
                        "{plan:?} {before:?} {after:?}"
                    );
                }
            }
            assert!(
                model
                    .by_topic
                    .values()
                    .iter()
                    .chain(model.mixes.values())
                    .all(|value| (0.0..=1.0).contains(value))
            );
        }
    }
}

#[test]
fn the_default_places_planted_items_where_the_published_start_does_not() {
    for (topics, rng_seed) in [(3, 1), (4, 2), (4, 3), (6, 4), (6, 101), (6, 102), (6, 103)] {
        let (graph, truth, log) = planted(
            600,
            Planting { topics, rng_seed, starters: 5 * topics, ..Planting::default() },
        );
        let log = untagged(log);
        let [default, published] = [Recipe::Default, Recipe::Published].map(|recipe| {
            let (model, _) =
                learn(&graph, &log, Window::Auto, Plan { recipe, ..plan(topics as usize) });
            Recovery::new(&graph, &truth, &model, ModelKind::Tic).items_placed
        });
        assert!(
            default >= 0.95 && published < default,
            "{topics} topics: {default} and {published}"
        );
    }
}

#[test]
fn topics_that_differ_only_arc_by_arc_are_found_too() {
    let planting = Planting { topics: 4, starters: 20, ..Planting::default() };
    let (graph, mut truth, _) = planted(600, planting);
    let rng = &mut Stream::new(1, Purpose::Plant).rng();
    truth.by_topic =
        Matrix::from_fn(graph.arc_count(), 4, |_, _| (0.06 * exponential(rng).powi(2)).min(0.9));
    let (model, _) = learn(&graph, &untagged(planting.log(&graph, &truth)), Window::Auto, plan(4));
    let placed = Recovery::new(&graph, &truth, &model, ModelKind::Tic).items_placed;
    assert!(placed >= 0.95, "{placed}");
}

#[test]
fn ic_and_lt_recover_what_was_planted() {
    for (model, weights) in [(ModelKind::Ic, false), (ModelKind::Lt, true)] {
        let planting =
            Planting { model, items: 8_000, strength: 4.0, starters: 10, ..Planting::default() };
        let (graph, mut truth, log) = planted(60, planting);
        if weights {
            cap_incoming_weights(&graph, &mut truth.blind);
        }
        let (learned, iterations) = learn(&graph, &log, Window::Auto, Plan { weights, ..plan(1) });
        assert_eq!(iterations.last().unwrap().phase == Phase::Weights, weights);
        let errors = learned.blind.iter().zip(&truth.blind).map(|(own, planted)| own - planted);
        let count = graph.arc_count() as f64;
        let (bias, scatter) = (
            errors.clone().sum::<f64>() / count,
            (errors.map(|error| error * error).sum::<f64>() / count).sqrt(),
        );
        assert!(bias.abs() < 0.003 && scatter < 0.015, "{model:?}: {bias} {scatter}");
    }
}

#[test]
fn the_refinement_finds_blends() {
    let planting = Planting { blended: true, starters: 60, strength: 3.0, ..Planting::default() };
    let (graph, truth, log) = planted(600, planting);
    let [single, blended] = [false, true].map(|blend| {
        let (model, _) = learn(&graph, &log, Window::Auto, Plan { blend, ..plan(3) });
        let matches = Recovery::new(&graph, &truth, &model, ModelKind::Tic).matches;
        let planted = |topic: usize| {
            truth.names.iter().position(|name| Some(name) == matches[topic].as_ref()).unwrap()
        };
        let error = |topic| {
            let pairs =
                model.mixes.column(topic).into_iter().zip(truth.mixes.column(planted(topic)));
            pairs.map(|(own, planted)| (own - planted).abs()).sum::<f64>() / 300.0
        };
        (0..3).map(error).sum::<f64>()
    });
    assert!(blended < 0.7 * single, "{blended} against {single}");
}

#[test]
fn topics_in_another_order_are_the_same_model() {
    let (graph, truth, log) = planted(60, Planting { items: 40, ..Planting::default() });
    let (learned, _) = learn(&graph, &log, Window::Auto, plan(3));
    let model = TopicModel { air: truth.air, ..learned };
    let turned = model.clone().reordered(&[2, 0, 1], &log);
    let first = |model: &TopicModel, topic: usize| {
        let (air, mut mix) = (model.air.as_ref().unwrap(), [0.0; 3]);
        mix[topic] = 1.0;
        let tables = [
            &model.by_topic,
            &model.mixes,
            &model.tag_chances,
            &air.authority,
            &air.interest,
            &air.relevance,
        ];
        (
            tables.map(|table| table.column(topic)),
            model.evidence.as_ref().unwrap().intervals(3, Some(&mix), 0.05),
        )
    };
    assert_eq!(first(&turned, 0), first(&model, 2));
    assert_ne!(first(&turned, 0), first(&model, 0));
}
