//! How often the stated intervals and certificates hold, against values known on paper.

use crate::oracles::{Case, diffusion, seeded};
use crate::rig::{Rig, assert_mentions, number};
use kindling::engine::air::{Air, Influence, Process, Rule, Rules, logit};
use kindling::engine::curve::{Curves, SeedSets};
use kindling::engine::diffusion::Model;
use kindling::engine::dynamics::Dynamics;
use kindling::engine::extremes::Extremes;
use kindling::engine::graph::Graph;
use kindling::engine::kernel::Flood;
use kindling::engine::matrix::Matrix;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::simulate::Tally;
use kindling::engine::statistics::{Estimate, Moments, chance_interval};
use kindling::study::request::NodeList;
use kindling::study::scenario::Method;
use kindling::study::{summary, wording};
use proptest::prelude::*;
use serde_json::{Value, json};

const TRIALS: u64 = 2_000;
/// 95%, less three standard errors of that many trials.
const LEAST: f64 = 0.935;
const GIANT: u32 = 200;

/// Node 0 sets off a giant with chance `p`. Nodes 0 and 1 each reach a leaf with chance `noise`.
fn fuse(p: f64, noise: f64) -> Dynamics {
    let giant = (5..4 + GIANT).map(|node| (4, node, 1.0));
    let arcs: Vec<_> = [(0, 4, p), (0, 2, noise), (1, 3, noise)].into_iter().chain(giant).collect();
    Dynamics::Arcs(diffusion(Model::Ic, 4 + GIANT as usize, &arcs))
}

fn tally(dynamics: &Dynamics, rng_seed: u64, runs: u64, flood: &mut Flood) -> Tally {
    let (mut tally, stream) =
        (Tally::new(dynamics.graph().node_count()), Stream::new(rng_seed, Purpose::Score));
    tally.add(&dynamics.simulate(&[0], stream, 0..runs, u64::MAX, flood).0);
    tally.extremes = Extremes::by_step(dynamics, &[0]);
    tally
}

fn curves(
    dynamics: &Dynamics,
    methods: &[SeedSets],
    rng_seed: u64,
    runs: u64,
    flood: &mut Flood,
) -> Curves {
    let (mut curves, _) =
        dynamics.score(methods, Stream::new(rng_seed, Purpose::Score), 0..runs, flood);
    curves.extremes = Extremes::by_point(dynamics, methods);
    curves
}

/// Under AIR. Node 1 follows node 0 and sways ten others. Each of its tries has chance `p`.
fn air_fuse(p: f64, rule: Rule, gated: bool) -> Dynamics {
    let graph = Graph::from_arcs(12, (2..12).map(|leaf| (1, leaf)).chain([(0, 1)]));
    let air = Air {
        authority: Matrix::from_fn(12, 1, |user, _| if user == 1 { 60.0 } else { 0.0 }),
        interest: Matrix::filled(12, 1, 1.0),
        relevance: Matrix::filled(0, 1, 0.0),
        influence: Influence::default(),
        steps: 2,
    };
    let rules = Rules { rule, gated, steps: 2 };
    Dynamics::Air(Process::new(graph.into(), air.into(), vec![logit(p)], rules))
}

/// Each estimate must hold its truth, where the plain normal interval does not.
#[track_caller]
fn assert_hold<const N: usize>(truths: [f64; N], mut trial: impl FnMut(u64) -> [Estimate; N]) {
    let mut held = [[0.0; 2]; N];
    for rng_seed in 0..TRIALS {
        for ((held, own), truth) in held.iter_mut().zip(trial(rng_seed)).zip(truths) {
            for (held, margin) in held.iter_mut().zip([own.margin(), 1.96 * own.std_error]) {
                *held += f64::from((own.mean - truth).abs() <= margin) / TRIALS as f64;
            }
        }
    }
    println!("{held:.3?}");
    assert!(held.iter().all(|&[own, normal]| own >= LEAST && normal < LEAST), "{held:?}");
}

/// For the spread alone, the spread on a curve and a paired difference: the share of intervals
/// that hold, and the share that the plain normal interval would give.
fn coverage(p: f64, noise: f64, runs: u64) -> [[f64; 2]; 3] {
    let (dynamics, flood) = (fuse(p, noise), &mut Flood::default());
    let (methods, gap) = ([1, 0].map(|seed| SeedSets::Nested(vec![seed])), p * f64::from(GIANT));
    let mut held = [[0.0; 2]; 3];
    for rng_seed in 0..TRIALS {
        let curves = curves(&dynamics, &methods, rng_seed, runs, flood);
        let estimates = [
            tally(&dynamics, rng_seed, runs, flood).spread(),
            curves.spreads(1)[0],
            curves.differences(1)[0],
        ];
        let truths = [1.0 + noise + gap, 1.0 + noise + gap, gap];
        for ((held, own), truth) in held.iter_mut().zip(estimates).zip(truths) {
            for (held, estimate) in
                held.iter_mut().zip([own, Estimate::normal(own.mean, own.std_error)])
            {
                *held +=
                    f64::from((estimate.mean - truth).abs() <= estimate.margin()) / TRIALS as f64;
            }
        }
    }
    println!("{} giants expected in {runs} runs, noise {noise}: {held:.3?}", p * runs as f64);
    held
}

#[test]
fn intervals_hold_and_are_no_wider_than_they_need_be_for_common_cascades() {
    for (p, runs) in [(0.0, 256), (0.5, 64), (0.2, 256)] {
        for [own, _] in coverage(p, 0.5, runs) {
            assert!((LEAST..0.985).contains(&own), "{own} at {p}");
        }
    }
}

#[test]
fn intervals_hold_for_giants_that_few_runs_meet() {
    let all = [3.5, 5.0, 10.0].map(|giants| coverage(giants / 256.0, 0.5, 256));
    assert!(all.iter().flatten().all(|&[own, _]| own >= LEAST), "{all:?}");
    assert!(all[0].iter().all(|&[_, normal]| normal < 0.9), "the case is too easy: {all:?}");
}

#[test]
fn spreads_steps_points_and_differences_hold_where_no_run_differs() {
    let methods = [vec![1, 2], vec![0, 1]].map(SeedSets::Nested);
    for giants in [0.05, 1.0, 2.5] {
        let (dynamics, flood) = (fuse(giants / 256.0, 0.0), &mut Flood::default());
        let gap = giants / 256.0 * f64::from(GIANT);
        assert_hold([1.0 + gap, 1.0 + gap, 2.0 + gap, gap, gap], |rng_seed| {
            let curves = curves(&dynamics, &methods, rng_seed, 256, flood);
            let (spreads, differences) = (curves.spreads(1), curves.differences(1));
            let alone = tally(&dynamics, rng_seed, 256, flood).spread();
            [alone, spreads[0], spreads[1], differences[0], differences[1]]
        });
    }
    // The first step is nearly sure, and the second is a coin toss.
    let arcs = [(0, 1, 0.999), (1, 2, 0.5)];
    let (dynamics, flood) = (Dynamics::Arcs(diffusion(Model::Ic, 3, &arcs)), &mut Flood::default());
    assert_hold([1.999], |rng_seed| [tally(&dynamics, rng_seed, 256, flood).reach_by_step()[1]]);
}

#[test]
fn air_holds_where_no_run_differs() {
    let (methods, flood) = ([2, 0].map(|seed| SeedSets::Nested(vec![seed])), &mut Flood::default());
    for p in [0.001, 0.01] {
        let (dynamics, gap) = (air_fuse(p, Rule::Threshold, true), 11.0 * p);
        assert_hold([1.0 + gap, 1.0 + gap, 1.0 + gap, 1.0 + gap, gap], |rng_seed| {
            let tally = tally(&dynamics, rng_seed, 64, flood);
            let (curves, lift) =
                (curves(&dynamics, &methods, rng_seed, 64, flood), tally.lift().unwrap());
            assert_eq!(lift.baseline, Estimate::normal(0.0, 0.0), "nobody starts unaided");
            assert_eq!(curves.spreads(0), [Estimate::normal(1.0, 0.0)], "nobody follows a leaf");
            [
                tally.spread(),
                lift.lift,
                curves.spreads(1)[0],
                curves.lifts(1)[0].lift,
                curves.differences(1)[0],
            ]
        });
    }
    // Each of 12 has two chances unaided, and node 1 brings ten more from its first.
    let dynamics = air_fuse(1e-4, Rule::Hazard, false);
    assert_hold([34e-4], |rng_seed| {
        [tally(&dynamics, rng_seed, 64, flood).lift().unwrap().baseline]
    });
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn extremes_hold_every_run_and_know_the_same_seeds(case in Case::any(12, 30)) {
        let (dynamics, flood) = (Dynamics::Arcs(case.diffusion()), &mut Flood::default());
        let methods = [
            SeedSets::Nested(vec![2, 0, 1]),
            SeedSets::Nested(vec![0, 2, 1]),
            SeedSets::Separate(vec![vec![1], vec![0, 2], vec![0, 2]]),
        ];
        let by_point = Extremes::by_point(&dynamics, &methods);
        let is_zero = |method: usize, point| by_point[method].difference(&by_point[0], point) == Default::default();
        prop_assert!(is_zero(1, 1) && is_zero(1, 2) && is_zero(2, 1));
        for (point, seeds) in [(0, &[1][..]), (1, &[0, 2])] {
            prop_assert_eq!(by_point[2].at(point), Extremes::by_step(&dynamics, seeds).last());
        }
        prop_assert_eq!(by_point[0].last(), Extremes::by_step(&dynamics, &[0, 1, 2]).last());
        for rng_seed in 0..30 {
            let (one, curves) = (tally(&dynamics, rng_seed, 1, flood), curves(&dynamics, &methods, rng_seed, 1, flood));
            let steps = one.reach_by_step().into_iter().enumerate().map(|(step, size)| (size, one.extremes.at(step)));
            let gaps = (0..9).map(|at| (curves.differences(at / 3)[at % 3], by_point[at / 3].difference(&by_point[0], at % 3)));
            for (value, bounds) in steps.chain(gaps) {
                prop_assert!((bounds.least..=bounds.most).contains(&(value.mean as i32)), "{value:?} {bounds:?}");
            }
        }
    }
}

/// `fuse` sets off a giant with chance `p`, and has a leaf with chance `noise`. The giant's own
/// arcs are not quite sure, so that no exact value is found.
fn fused(p: f64, noise: f64) -> Rig {
    let arcs = |node| [1, 2, 3].map(|step| format!("g{node} g{} 0.999\n", node + step)).concat();
    let ring: String =
        (0..GIANT).map(|node| arcs(node) + &format!("g{} g{node} 0.5\n", node + 2)).collect();
    let friends: String = (0..9).map(|friend| format!("sure f{friend} 1\n")).collect();
    let mut rig = Rig::with_file(&format!("fuse g0 {p}\nfuse leaf {noise}\n{friends}{ring}"));
    rig.edit(|scenario| scenario.sampling.runs = 1_000);
    rig.set(NodeList::Seeds, "fuse");
    rig
}

fn width(interval: &Value) -> f64 {
    number(&interval[1]) - number(&interval[0])
}

#[test]
fn jobs_give_no_margin_only_to_what_is_certain() {
    for (p, is_certain) in [(1e-9, false), (0.0, true)] {
        let mut rig = fused(p, 0.0);
        rig.edit(|scenario| {
            (scenario.rival.shown, scenario.rival.seeds) = (true, vec!["sure".into()]);
            scenario.sampling.settling = true;
        });
        let (simulated, spread) =
            (rig.report(), rig.bench.results.spread.finished().unwrap().clone());
        rig.set(NodeList::Ranking, "fuse");
        let chosen = rig.select(1, &[Method::Ranking, Method::Degree]);
        let other = &chosen["compared"][0];
        assert_eq!(
            json!([simulated["rival"]["difference"], other["difference"]]),
            json!([9.0, 9.0])
        );
        let widths = [
            width(&simulated["interval"]),
            width(&simulated["rival"]["difference_interval"]),
            spread.settling[0].1.margin(),
            width(&chosen["interval"]),
            width(&other["difference_interval"]),
        ];
        assert_eq!(widths.map(|width| width == 0.0), [is_certain; 5], "{widths:?}");
        assert_eq!(width(&other["interval"]), 0.0);
    }
}

#[test]
fn only_a_certain_spread_has_no_margin() {
    let thirds =
        [(0, 1, 1.0), (0, 2, 1.0), (0, 3, 1.0 / 3.0), (1, 3, 1.0 / 3.0), (2, 3, 1.0 / 3.0)];
    for (dynamics, expected) in [
        (fuse(1.0, 0.0), "201 ± 0"),
        (fuse(0.0, 1.0), "2 ± 0"),
        (Dynamics::Arcs(diffusion(Model::Lt, 4, &thirds)), "4 ± 0"),
        (fuse(1e-9, 0.0), "1.00 ± 0.60"),
        (fuse(1.0 - 1e-9, 0.0), "201.00 ± 0.60"),
    ] {
        let spread = tally(&dynamics, 1, 1_000, &mut Flood::default()).spread();
        assert_eq!((wording::estimate(spread).as_str(), spread.std_error), (expected, 0.0));
    }
}

#[test]
fn both_jobs_warn_of_an_unmet_giant_only_where_it_would_matter() {
    // It is unmet, impossible, met often, and then too rare to add a tenth.
    for (p, runs, warns) in
        [(1e-9, 1_000, true), (0.0, 1_000, false), (0.5, 1_000, false), (1e-9, 10_000, false)]
    {
        let mut rig = fused(p, 0.5);
        rig.edit(move |scenario| scenario.sampling.runs = runs);
        rig.set(NodeList::Include, "fuse");
        for _job in ["spread", "select"] {
            let said = summary::lines(&rig.bench.conclusion().unwrap().summary(false)).join("\n");
            assert_eq!(
                (said.contains("too rare"), rig.report()["unmet"].is_number()),
                (warns, warns),
                "{said}"
            );
            if warns {
                assert_mentions(&said, &["could raise the mean by up to 0.61."]);
            }
            rig.select(1, &[Method::Degree]);
        }
    }
}

#[test]
fn a_margin_does_not_depend_on_how_large_the_sizes_are() {
    let margin = |base: i64| {
        Moments::of([0, 0, 0, 1, 1, 9].into_iter().map(|size| base + size)).estimate(6).margin()
    };
    for base in [-50, 800_000, 900_000, 130_000_000] {
        assert!((margin(base) - margin(0)).abs() < 1e-9, "{base}");
    }
}

#[test]
fn intervals_of_chances_hold_however_rare() {
    const RUNS: u64 = 500;
    // Summed over the binomial distribution, so there is no sampling error.
    let coverage = |p: f64| {
        let (mut chance, mut held) = ((1.0 - p).powi(RUNS as i32), 0.0);
        for hits in 0..=RUNS {
            let (low, high) = chance_interval(hits, RUNS);
            assert!((chance_interval(RUNS - hits, RUNS).1 - (1.0 - low)).abs() < 1e-12);
            held += if (low..=high).contains(&p) { chance } else { 0.0 };
            chance *= (RUNS - hits) as f64 / (hits + 1) as f64 * p / (1.0 - p);
        }
        held
    };
    let all: Vec<f64> = (0..600).map(|step| coverage(0.5 * 0.98f64.powi(step))).collect();
    let (least, mean) = (all.iter().copied().fold(1.0, f64::min), all.iter().sum::<f64>() / 600.0);
    println!("least {least}, mean {mean}");
    assert!(least > 0.92 && mean >= 0.95);
}

#[test]
fn certificates_hold_where_the_best_seed_owes_all_to_a_rare_giant() {
    // `fuse` reaches 1 + 200 p and `steady` exactly 2. Nobody may choose the giant's own hub.
    for (p, fuse) in [(0.0, 1.0), (0.004, 1.8), (0.01, 3.0)] {
        let giant: String = (1..GIANT).map(|leaf| format!("hub {leaf} 1\n")).collect();
        let mut rig = Rig::with_file(&format!("fuse hub {p}\nsteady friend 1\n{giant}"));
        rig.set(NodeList::Exclude, "hub");
        rig.edit(|scenario| (scenario.selection.epsilon, scenario.sampling.runs) = (Some(0.3), 2));
        rig.select(1, &[Method::Rr]);
        for rng_seed in 0..20 {
            rig.edit(move |scenario| scenario.sampling.rng_seed = rng_seed);
            let report = rig.report();
            let own = match report["seeds"][0].as_str().unwrap() {
                "fuse" => fuse,
                "steady" => 2.0,
                _ => 1.0,
            };
            let bound = |name| report["certificate"][name].as_f64().unwrap();
            assert!(
                bound("spread_at_least") <= own && bound("best_at_most") >= f64::max(fuse, 2.0),
                "{report}"
            );
        }
    }
}
