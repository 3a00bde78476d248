//! AIR: its likelihood, its learners and its simulation.

use crate::oracles::{assert_close, log, planted, seeded};
use kindling::engine::air::{Air, Influence, Process, Rule, Rules, Scaling, lanes, runs, sigmoid};
use kindling::engine::graph::{Graph, Node};
use kindling::engine::learn::Recipe;
use kindling::engine::learn::air::{Climber, Plan, Point, Shard, Sums, safe_step};
use kindling::engine::log::Log;
use kindling::engine::matrix::{Matrix, normalize};
use kindling::engine::planted::Planting;
use kindling::engine::random::{Purpose, Stream, normal};
use kindling::engine::recovery::Recovery;
use kindling::engine::simulate::Tally;
use kindling::engine::topics::{ModelKind, TopicModel};
use proptest::prelude::*;
use rand::RngExt;
use std::sync::Arc;

const SUM: Influence = Influence { scaling: Scaling::Sum, decay: false };
const MEAN: Influence = Influence { scaling: Scaling::Mean, decay: false };
const INFLUENCES: [Influence; 4] =
    [MEAN, SUM, Influence { decay: true, ..MEAN }, Influence { decay: true, ..SUM }];

fn stream(rng_seed: u64) -> Stream {
    Stream::new(rng_seed, Purpose::Score)
}

fn widened(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

#[test]
fn the_vector_functions_match_the_library() {
    for x in (-7_000..3_000).map(|step| step as f32 / 100.0) {
        // A large neighbour forces the long way round.
        for neighbour in [x, 1.0] {
            let (rates, chances) = lanes::softplus_and_sigmoid([x, x, x, neighbour].into());
            let expected = [f64::from(x).exp().ln_1p(), sigmoid(x.into())];
            let ratios =
                [0, 1].map(|at| f64::from([rates, chances][at].to_array()[0]) / expected[at]);
            assert_close(&ratios, &[1.0; 2], 1e-6);
        }
    }
}

#[test]
fn worked_case_5_the_likelihood_of_a_pair() {
    let (graph, three) = (Graph::from_arcs(4, [(0, 1)].into_iter()), 3f64.ln());
    let log = log(&[(0, 3, 0.0), (0, 0, 1.0), (0, 1, 3.0)]);
    let authority = [three, -three, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    let point = Point::new(&authority, &[-three, 0.0], &Matrix::filled(4, 2, 0.5), false);
    let [follower, bystander] =
        [1, 2].map(|user| Shard::new(&graph, &log, MEAN, user, 4).pass(&point));
    assert_close(
        &[follower.log_likelihood.exp(), bystander.log_likelihood.exp()],
        &[9.0 / 64.0, 35.0 / 128.0],
        1e-6,
    );
    assert_close(&widened(&follower.shares[..2]), &[2.0 / 3.0, 1.0 / 3.0], 1e-6);
    assert_close(&widened(&follower.slopes[..2]), &[0.0, 1.0 / 6.0], 1e-6);
    assert_close(&widened(&follower.slopes[16..18]), &[-1.0 / 6.0, 0.0], 1e-6);
}

#[test]
fn worked_case_6_the_printed_step_overshoots() {
    let graph = Graph::from_arcs(5, (0..3).flat_map(|source| [(source, 3), (source, 4)]));
    let log = log(&[(0, 0, 0.0), (0, 1, 0.0), (0, 2, 0.0), (0, 3, 1.0)]);
    let shard = Shard::new(&graph, &log, SUM, 0, 1);
    let pass =
        |at: &[f64]| shard.pass(&Point::new(&at[..5], &at[5..], &Matrix::filled(5, 1, 1.0), true));
    let start = [0.0, 0.0, 0.0, 0.0, 0.0, -3f64.ln()];
    let sums = pass(&start);
    let after = |weight: f64| {
        let mut moved = start;
        for row in [0, 1, 2, 5] {
            let [slope, expected] = [&sums.slopes, &sums.bends].map(|all| f64::from(all[4 * row]));
            moved[row] += safe_step(slope + expected, expected, weight, (0.0, 0.0));
        }
        pass(&moved).log_likelihood.exp()
    };
    let likelihoods = [sums.log_likelihood.exp(), after(1.0), after(sums.most_weight.into())];
    assert_close(&likelihoods, &[3.0 / 16.0, 48.0 / 361.0, 6.0 / 25.0], 1e-6);
}

fn tally(process: &Process, seeds: &[Node], runs: u64) -> Tally {
    let mut tally = Tally::new(process.graph().node_count());
    tally.add(&runs::simulate(process, seeds, stream(1), 0..runs, u64::MAX).0);
    tally
}

#[test]
fn worked_case_7_spread() {
    let process = |arcs: &[(Node, Node)], relevance: f64, authority: f64, influence, steps| {
        let users = arcs.len() + 1;
        let [authority, interest] = [authority, 1.0].map(|value| Matrix::filled(users, 1, value));
        let air = Air { authority, interest, relevance: Matrix::default(), influence, steps };
        let rules = Rules { rule: Rule::Hazard, gated: false, steps };
        Process::new(
            Graph::from_arcs(users, arcs.iter().copied()).into(),
            air.into(),
            vec![relevance],
            rules,
        )
    };
    let funnel =
        |influence, steps| process(&[(0, 2), (1, 2)], -9f64.ln(), 3f64.ln(), influence, steps);
    let distrusted = process(&[(0, 1), (0, 2), (0, 3)], 0.0, -9f64.ln(), MEAN, 1);
    let compelled = process(&[(0, 2), (1, 2)], -9f64.ln(), 50.0, SUM, 1);
    for (process, seeds, baseline, expected) in [
        (&funnel(SUM, 1), &[0][..], 0.3, 1.35),
        (&funnel(SUM, 1), &[0, 1], 0.3, 2.5),
        (&funnel(SUM, 2), &[0], 0.5979, 1.64625),
        (&funnel(SUM, 2), &[0, 1], 0.5979, 2.75),
        (&funnel(MEAN, 1), &[0, 1], 0.3, 2.25),
        (&distrusted, &[0], 2.0, 1.3),
        (&compelled, &[0], 0.3, 2.1),
    ] {
        let tally = tally(process, seeds, 1_000_000);
        let lift = tally.lift().unwrap();
        assert_close(
            &[tally.spread().mean, lift.baseline.mean, lift.lift.mean],
            &[expected, baseline, expected - baseline],
            0.004,
        );
    }
}

/// Eq. 7 step by step, on the draws that the engine documents: a topic and a fraction for each user.
fn naive_steps(
    graph: &Graph,
    air: &Air,
    relevance: &[f64],
    rules: Rules,
    seeds: &[Node],
    number: u64,
) -> Vec<Option<u32>> {
    let world = stream(1).world(number);
    let mut steps: Vec<_> = graph.nodes().map(|user| seeds.contains(&user).then_some(0)).collect();
    let mut survival = vec![1.0; steps.len()];
    for now in 1..=if rules.rule == Rule::Hazard { rules.steps } else { 200 } {
        let before = steps.clone();
        let mut heard = vec![Vec::new(); steps.len()];
        for (source, target) in graph.arcs() {
            heard[target as usize]
                .extend(before[source as usize].map(|then| (source as usize, now - then)));
        }
        for (user, heard) in heard.iter().enumerate() {
            if before[user].is_some() || (rules.gated && heard.is_empty()) {
                continue;
            }
            let chance = |topic: usize| {
                let fade = |age: u32| {
                    if !air.influence.decay {
                        1.0
                    } else if age <= 4 {
                        (-f64::from(age)).exp()
                    } else {
                        0.0
                    }
                };
                let sum: f64 = heard
                    .iter()
                    .map(|&(source, age)| fade(age) * air.authority.row(source)[topic])
                    .sum();
                sigmoid(
                    relevance[topic]
                        + if air.influence.scaling == Scaling::Mean {
                            sum / heard.len().max(1) as f64
                        } else {
                            sum
                        },
                )
            };
            let (interest, [pick, draw]) =
                (air.interest.row(user), [0, 1].map(|part| world.fraction(2 * user as u32 + part)));
            let topic = usize::from(pick >= interest[0]);
            survival[user] *= 1.0 - chance(topic);
            let adopts = match rules.rule {
                Rule::Hazard => 1.0 - survival[user] >= draw,
                Rule::Threshold => interest[0] * chance(0) + interest[1] * chance(1) >= draw,
            };
            steps[user] = adopts.then_some(now);
        }
    }
    steps
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn incremental_greedy_is_plain_greedy(
        rng_seed: u64, arcs in 20..400usize, influence in 0..4usize, threshold: bool, gated: bool,
        steps in prop::sample::select(vec![3, 12, 50, 70]),
    ) {
        let rng = &mut stream(rng_seed).rng();
        let pairs: Vec<_> = (0..arcs).map(|_| (rng.random_range(0..24), rng.random_range(0..24))).collect();
        let graph = Arc::new(Graph::from_arcs(24, pairs.into_iter()));
        let mut interest = Matrix::from_fn(24, 2, |_, _| rng.random());
        interest.rows_mut().for_each(normalize);
        let authority = Matrix::from_fn(24, 2, |_, _| 0.3 + 1.5 * normal(rng));
        let air = Arc::new(Air { authority, interest, relevance: Matrix::default(), influence: INFLUENCES[influence], steps });
        let rules = Rules { rule: if threshold { Rule::Threshold } else { Rule::Hazard }, gated, steps };
        let relevance = [-1.0, -2.0].map(|shift| shift - if threshold { 0.0 } else { f64::from(steps).ln() });
        let process = Process::new(graph.clone(), air.clone(), relevance.to_vec(), rules);
        let naive = |seeds: &[Node], number| naive_steps(&graph, &air, &relevance, rules, seeds, number);
        let total = |seeds: &[Node]| (0..3).map(|number| naive(seeds, number).iter().flatten().count() as i64).sum::<i64>();
        let mut seeds = Vec::new();
        for _ in 0..3 {
            let candidates: Vec<Node> = graph.nodes().filter(|user| !seeds.contains(user)).collect();
            let before = total(&seeds);
            let plain: Vec<i64> = candidates.iter().map(|&candidate| total(&[&seeds[..], &[candidate]].concat()) - before).collect();
            prop_assert_eq!(&runs::gains(&process, &seeds, &candidates, stream(1), 0..3).0, &plain);
            seeds.push(candidates[(0..plain.len()).rev().max_by_key(|&at| plain[at]).unwrap()]);
        }
        let trace = runs::trace(&process, &seeds, stream(1), 0);
        let step = |user| if seeds.contains(&user) { Some(0) } else { trace.activation(user).map(|(step, _)| step as u32) };
        prop_assert_eq!(graph.nodes().map(step).collect::<Vec<_>>(), naive(&seeds, 0));
    }
}

struct Fit {
    shards: Vec<Shard>,
    climber: Climber,
}

impl Fit {
    fn new(graph: &Graph, log: &Log, topics: usize, recipe: Recipe, influence: Influence) -> Self {
        let plan = Plan { topics, recipe, influence, limit: None, stream: stream(1) };
        let shards = (0..3).map(|index| Shard::new(graph, log, influence, index, 3)).collect();
        Self { shards, climber: Climber::new(graph.node_count(), log, plan) }
    }

    fn sums(&self, point: &Point) -> Vec<Sums> {
        self.shards.iter().map(|shard| shard.pass(point)).collect()
    }

    fn climb(&mut self, passes: usize) -> Vec<f64> {
        (0..passes)
            .map(|_| self.climber.tell(&self.sums(&self.climber.point())).objective)
            .collect()
    }
}

fn small_world() -> (Arc<Graph>, TopicModel, Log) {
    planted(30, Planting { model: ModelKind::Air, items: 12, starters: 4, ..Planting::default() })
}

#[test]
fn gradients_match_finite_differences() {
    let (graph, _, log) = small_world();
    for (influence, topics) in INFLUENCES.into_iter().zip([5, 3, 2, 9]) {
        let fit = Fit::new(&graph, &log, topics, Recipe::Default, influence);
        let rng = &mut stream(2).rng();
        let start: Vec<f64> =
            fit.climber.parameters().iter().map(|value| value + 0.5 * normal(rng)).collect();
        let measure = |at: &[f64]| fit.climber.objective(at, &fit.sums(&fit.climber.point_at(at)));
        let difference = |index: usize| {
            let [up, down] = [0.02, -0.02].map(|by| {
                let mut moved = start.clone();
                moved[index] += by;
                measure(&moved).0
            });
            (up - down) / 0.04
        };
        assert_close(
            &measure(&start).1,
            &(0..start.len()).map(difference).collect::<Vec<_>>(),
            0.003,
        );
    }
}

#[test]
fn objectives_never_fall_and_the_default_is_far_ahead() {
    let (graph, _, log) = planted(
        90,
        Planting { model: ModelKind::Air, items: 40, starters: 4, ..Planting::default() },
    );
    for influence in INFLUENCES {
        let [default, published] = [(Recipe::Default, 40), (Recipe::Published, 200)]
            .map(|(recipe, passes)| Fit::new(&graph, &log, 3, recipe, influence).climb(passes));
        assert!(default.is_sorted() && published.is_sorted(), "{influence:?}: {published:?}");
        assert!((default[0] - published[0]).abs() < 1e-6 && published[199] > published[0]);
        assert!(
            default[39] > published[199],
            "{influence:?}: {} against {}",
            default[39],
            published[199]
        );
    }
}

#[test]
fn planted_interest_and_authority_are_found() {
    let (graph, truth, log) =
        planted(240, Planting { model: ModelKind::Air, items: 600, ..Planting::default() });
    let mut fit = Fit::new(&graph, &log, 3, Recipe::Default, MEAN);
    fit.climb(80);
    let air = fit.climber.air();
    let model = TopicModel { mixes: air.mixes(), air: Some(air.into()), ..truth.clone() };
    let recovery = Recovery::new(&graph, &truth, &model, ModelKind::Air);
    let [interest, authority] = [0, 1].map(|at| recovery.parameters[at].correlation.unwrap());
    assert!(
        recovery.items_placed > 0.9 && interest > 0.9 && authority > 0.55,
        "{} {interest} {authority}",
        recovery.items_placed
    );
}

#[test]
fn a_new_item_has_the_unaided_reach_asked_for() {
    let (graph, truth, _) = small_world();
    let air = truth.air.unwrap();
    let rules = Rules { rule: Rule::Hazard, gated: false, steps: 50 };
    let relevance = air.relevance_for(&[0.7, 0.3, 0.0], 0.1, 50);
    assert_close(&[sigmoid(relevance[0]) / sigmoid(relevance[1])], &[7.0 / 3.0], 1e-9);
    let alone = Graph::from_arcs(graph.node_count(), [].into_iter());
    assert_close(
        &[tally(&Process::new(alone.into(), air, relevance, rules), &[], 50_000).spread().mean],
        &[3.0],
        0.03,
    );
}
