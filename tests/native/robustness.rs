use crate::oracles::{assert_close, diffusion, enumerate, planted, seeded};
use crate::rig::{Rig, assert_mentions, number};
use kindling::engine::diffusion::Model;
use kindling::engine::graph::{Graph, Node};
use kindling::engine::learn::arcs::{Trials, Window};
use kindling::engine::log::{Adoption, Log};
use kindling::engine::matrix::Matrix;
use kindling::engine::planted::Planting;
use kindling::engine::random::{Purpose, Stream, exponential};
use kindling::engine::robust::Intervals;
use kindling::engine::robust::confidence::{IntervalRule, SampleSizes, clopper_pearson};
use kindling::engine::robust::evidence::{Counting, Evidence};
use kindling::engine::robust::experiment::Experiment;
use kindling::engine::topics::ModelKind;
use kindling::study::request::NodeList;
use kindling::study::scenario::{JobKind, Scenario, Uncertainty};
use kindling::study::workbench::{Action, Status};
use proptest::prelude::*;
use rand::RngExt;
use serde_json::{Value, json};
use std::sync::Arc;

fn robust(text: &str, k: u32) -> Rig {
    let mut rig = Rig::with_file(text);
    rig.edit(move |scenario| {
        (scenario.job, scenario.selection.k, scenario.robustness.sweep) =
            (JobKind::Robust, k, false)
    });
    rig
}

/// At each width of a sweep.
pub fn gap_ratios(report: &Value) -> Vec<f64> {
    report["sweep"].as_array().unwrap().iter().map(|point| number(&point["gap_ratio"])).collect()
}

const CASE_9: &str = "source,target,lower,upper\na,z,0.2,0.8\nb,z,0.5,0.5\nz,w,0,1";

#[test]
fn worked_case_9_lu_greedy() {
    let report = robust(CASE_9, 1).report();
    assert_eq!(
        json!([report["seeds"], report["lower"]["seeds"], report["upper"]["seeds"]]),
        json!([["b"], ["b"], ["a"]])
    );
    assert_close(
        &[number(&report["gap_ratio"]), number(&report["true_ratio"])],
        &[15.0 / 26.0, 10.0 / 13.0],
        1e-12,
    );
}

#[test]
fn worked_case_10_intervals() {
    assert_close(
        &IntervalRule::Slides.interval(45.0, 300.0, 2.0 * (-4f64).exp()),
        &[0.09, 0.25],
        1e-12,
    );
    assert_close(&IntervalRule::Anytime.interval(1.0, 1.0, 0.1), &[0.05, 1.0], 1e-9);
    assert_close(&clopper_pearson(0.0, 2.0, 0.02), &[0.0, 0.9], 1e-9);
    // From the tables of the beta distribution.
    assert_close(&clopper_pearson(3.0, 10.0, 0.05), &[0.06674, 0.65245], 1e-5);
    assert_eq!(
        [IntervalRule::Anytime, IntervalRule::Slides].map(|rule| rule.interval(0.0, 0.0, 0.1)),
        [[0.0, 1.0]; 2]
    );
}

#[test]
fn the_default_rule_ends_where_its_likelihood_meets_the_level() {
    for (successes, trials) in [(1u32, 3u32), (45, 300), (2, 100_000), (700_000, 1_000_000)] {
        let ways: f64 = (0..successes)
            .map(|taken| (f64::from(trials - taken) / f64::from(taken + 1)).ln())
            .sum();
        let (successes, trials) = (f64::from(successes), f64::from(trials));
        let log_level = |p: f64| {
            (trials + 1.0).ln() + ways + successes * p.ln() + (trials - successes) * (-p).ln_1p()
        };
        assert_close(
            &IntervalRule::Anytime.interval(successes, trials, 1e-6).map(log_level),
            &[1e-6f64.ln(); 2],
            0.02,
        );
    }
}

#[test]
fn theorem_6_is_out_of_reach_on_nethept() {
    let sizes = SampleSizes::new(15_233, 62_752, 50, 0.2, 62_752f64.powf(-0.5), 0.01);
    assert_close(
        &[sizes.additive / 1e17, sizes.half_width / 1e-9, sizes.multiplicative.unwrap() / 1e13],
        &[3.156, 5.231, 9.656],
        0.002,
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_true_robust_ratio_lies_between_the_bounds(
        arcs in prop::collection::btree_map((0..5u32, 0..5u32), (0.0..1.0f64, 0.0..1.0f64), 3..7),
        k in 1..3u32,
    ) {
        let arcs: Vec<_> = arcs.into_iter().filter(|((a, b), _)| a != b).map(|((a, b), (x, y))| (a, b, [x.min(y), x.max(y)])).collect();
        let rows: String = arcs.iter().map(|(a, b, [lower, upper])| format!("{a} {b} {lower} {upper}\n")).collect();
        let mut rig = robust(&format!("# Nodes: 5\nsource target lower upper\n0 0 0 0\n{rows}"), k);
        rig.set(NodeList::Seeds, "4");
        let report = rig.report();
        for set in [&report, &report["point"], &report["lower"], &report["upper"], &report["own"]] {
            let seeds: Vec<Node> = set["seeds"].as_array().unwrap().iter().map(|seed| seed.as_str().unwrap().parse().unwrap()).collect();
            let at_corner = |corner: usize| {
                let arcs: Vec<_> = (0..).zip(&arcs).map(|(bit, &(a, b, ends))| (a, b, ends[corner >> bit & 1])).collect();
                let spread = |seeds: &[Node]| enumerate(&diffusion(Model::Ic, 5, &arcs), seeds).iter().sum::<f64>();
                let pairs = (0..5).flat_map(|a| (0..=a).map(move |b| [a, b]));
                spread(&seeds) / pairs.map(|pair| spread(&pair[..k as usize])).fold(0.0, f64::max)
            };
            let truth = (0..1 << arcs.len()).map(at_corner).fold(1.0, f64::min);
            prop_assert!((number(&set["true_ratio"]) - truth).abs() < 1e-9, "{truth} {set}");
            prop_assert!(number(&set["guarantee"]) <= truth && truth <= number(&set["upper_bound"]) + 1e-9, "{truth} {set}");
            prop_assert!(number(&set["guarantee"]) >= 0.62 * number(&set["gap_ratio"]), "{set}");
        }
    }
}

#[test]
fn measuring_the_arcs_listed_tightens_the_certificate() {
    let mut rig = robust(CASE_9, 1);
    let before = rig.report();
    let listed = before["measure_next"]
        .as_array()
        .unwrap()
        .iter()
        .map(|arc| json!([arc["source"], arc["target"]]));
    assert_eq!(listed.collect::<Value>(), json!([["z", "w"], ["a", "z"]]));
    rig.act(Action::SetMeasured("a z 700 1000\nz w 100 1000\na z 700 1000".into()));
    let after = rig.report();
    assert!(after["seeds"] == json!(["a"]) && number(&after["gap_ratio"]) > 0.9, "{after}");
    for (text, parts) in [
        ("a z 1 2\na z 5 4", &["line 2", "5 successes in only 4"][..]),
        ("a q 1 2", &["no node named \"q\""]),
    ] {
        rig.act(Action::SetMeasured(text.into()));
        assert_mentions(rig.problem(), parts);
    }
    rig.act(Action::SetMeasured("z a 1 2".into()));
    let Status::Failed(problem) = rig.bench.results.robust.status() else { panic!("it ran") };
    assert_mentions(&problem.message, &["no arc \"z\" → \"a\""]);
}

#[test]
fn intervals_come_from_counts_and_from_either_kind_of_width() {
    let mut rig = robust("source,target,successes,trials\na,b,45,300", 1);
    let ends =
        |rig: &Rig| ["worst_spread", "best_spread"].map(|end| number(&rig.report()[end]) - 1.0);
    assert_close(&ends(&rig), &IntervalRule::Anytime.interval(45.0, 300.0, 0.05), 1e-12);
    for (source, expected) in
        [(Uncertainty::Width(0.4), [0.0, 0.35]), (Uncertainty::Relative(0.4), [0.12, 0.18])]
    {
        rig.edit(move |scenario| scenario.robustness.intervals = source);
        assert_close(&ends(&rig), &expected, 1e-12);
    }
    rig.edit(|scenario| scenario.model.kind = ModelKind::Lt);
    assert_mentions(rig.problem(), &["Robustness", "IC or TIC"]);
}

fn misses(intervals: &Intervals, truth: &[f64]) -> bool {
    truth
        .iter()
        .enumerate()
        .any(|(arc, p)| !(intervals.lower[arc]..=intervals.upper[arc]).contains(p))
}

#[test]
fn sampled_intervals_hold_at_every_look() {
    let (graph, truth) =
        (Arc::new(Graph::from_arcs(5, (1..5).map(|leaf| (0, leaf)))), [0.0005, 0.02, 0.5, 1.0]);
    let ever_misses = |&rng_seed: &u64| {
        let stream = Stream::new(rng_seed, Purpose::Sample);
        let mut experiment =
            Experiment::new(graph.clone(), truth.to_vec(), IntervalRule::Anytime, 0.2, stream);
        (0..60).any(|look| {
            experiment.observe(&[1.0; 5], 1.2f64.powi(look));
            misses(&experiment.intervals, &truth)
        })
    };
    assert!((1..=100).contains(&(0..500).filter(ever_misses).count()));
}

/// IC in continuous time: each live arc takes a random delay.
fn with_random_delays(graph: &Graph, truth: &[f64], items: u32, rng_seed: u64) -> Log {
    let (rng, mut actions) = (&mut Stream::new(rng_seed, Purpose::Plant).rng(), Vec::new());
    for item in 0..items {
        let (mut due, mut adopted) =
            (vec![(0.0, rng.random_range(graph.nodes()))], vec![false; graph.node_count()]);
        while let Some((time, user)) = due.pop() {
            if !std::mem::replace(&mut adopted[user as usize], true) {
                actions.push((item, Adoption { user, time }));
                for (arc, &target) in graph.row(user).zip(graph.neighbours(user)) {
                    due.extend(
                        rng.random_bool(truth[arc]).then(|| (time + exponential(rng), target)),
                    );
                }
                due.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
    }
    Log::new((0..items).collect(), &actions)
}

#[test]
fn learned_intervals_cover_the_planted_probabilities_at_their_level() {
    const WORLDS: u64 = 120;
    const FAILURE: f64 = 0.2;
    for (model, counting) in [
        (ModelKind::Ic, Counting::Solo),
        (ModelKind::Ic, Counting::Bracket),
        (ModelKind::Tic, Counting::Solo),
    ] {
        let (mut failures, mut width) = (0, 0.0);
        for rng_seed in 0..WORLDS {
            let planting = Planting {
                model,
                rng_seed,
                items: 1_500,
                starters: 4,
                strength: 4.0,
                ..Planting::default()
            };
            let (graph, truth, mut log) = planted(24, planting);
            if counting == Counting::Bracket {
                log = with_random_delays(&graph, &truth.blind, 3_000, rng_seed);
            }
            let (mixes, mix) = match model {
                ModelKind::Tic => (truth.mixes.clone(), Some(&[0.0, 1.0, 0.0][..])),
                _ => (Matrix::filled(log.items().len(), 1, 1.0), None),
            };
            let evidence = Evidence::new(&Trials::new(&graph, &log, Window::Auto), &log, &mixes);
            let intervals = evidence.intervals(mixes.width(), mix, FAILURE);
            assert_eq!(evidence.counting, counting);
            failures += u64::from(misses(
                &intervals,
                &mix.map_or(truth.blind.clone(), |mix| truth.by_topic.times(mix)),
            ));
            width += intervals.mean_width() / WORLDS as f64;
        }
        // Wide intervals would cover anything. A bracket stays wide where causes often coincide.
        let widest = if counting == Counting::Solo { 0.35 } else { 0.5 };
        assert!(
            failures as f64 <= FAILURE * WORLDS as f64 && width < widest,
            "{model:?} {counting:?}: {failures} at {width}"
        );
    }
}

fn first_screen(job: JobKind) -> Scenario {
    let mut scenario = Scenario { job, ..Scenario::first_screen() };
    (scenario.selection.k, scenario.race.budget) = (3, 20_000);
    scenario
}

#[test]
fn the_gap_opens_with_the_width_alike_on_any_number_of_workers() {
    let [report, other] =
        [1, 7].map(|workers| Rig::showing(first_screen(JobKind::Robust), workers).report());
    assert_eq!(report, other);
    let gaps = gap_ratios(&report);
    assert!(
        gaps[0] > 0.98
            && gaps.is_sorted_by(|a, b| a > b)
            && gaps[4] == number(&report["gap_ratio"]),
        "{gaps:?}"
    );
}

#[test]
fn samplers_stop_at_the_target_and_the_seeds_own_arcs_are_not_enough() {
    let rigs = [1, 3].map(|workers| Rig::showing(first_screen(JobKind::Sample), workers));
    let report = rigs[0].report();
    assert_eq!(report, rigs[1].report());
    let [_, uniform, outgoing] = &report["compared"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(json!([report["reached_target"], outgoing["reached_target"]]), json!([true, false]));
    assert!(number(&report["samples_per_arc"]) < number(&uniform["samples_per_arc"]), "{report}");
    assert_close(&[number(&outgoing["samples_per_arc"])], &[20_000.0], 1.0);
    let lanes = &rigs[0].bench.results.race.finished().unwrap().lanes;
    let favoured = |lane: usize| lanes[lane].attention.iter().filter(|&&share| share > 1.1).count();
    assert!(favoured(2) == 0 && favoured(3) < 20 && favoured(0) > 20);
}
