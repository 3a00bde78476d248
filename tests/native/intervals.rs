//! How often the stated intervals and certificates hold, against values known on paper.

use crate::oracles::diffusion;
use crate::rig::{Rig, assert_mentions};
use kindling::engine::curve::SeedSets;
use kindling::engine::diffusion::Model;
use kindling::engine::dynamics::Dynamics;
use kindling::engine::kernel::Flood;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::simulate::Tally;
use kindling::engine::statistics::{Estimate, Moments, chance_interval};
use kindling::study::request::NodeList;
use kindling::study::scenario::Method;
use kindling::study::wording;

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
    tally
}

/// For the spread alone, the spread on a curve and a paired difference: the share of intervals
/// that hold, and the share that the plain normal interval would give.
fn coverage(p: f64, noise: f64, runs: u64) -> [[f64; 2]; 3] {
    let (dynamics, flood) = (fuse(p, noise), &mut Flood::default());
    let (methods, gap) = ([1, 0].map(|seed| SeedSets::Nested(vec![seed])), p * f64::from(GIANT));
    let mut held = [[0.0; 2]; 3];
    for rng_seed in 0..TRIALS {
        let (curves, _) =
            dynamics.score(&methods, Stream::new(rng_seed, Purpose::Score), 0..runs, flood);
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
fn spreads_hold_where_every_run_has_the_same_size() {
    for giants in [0.05, 1.0, 2.5] {
        let [alone, on_curve, _] = coverage(giants / 256.0, 0.0, 256);
        assert!(alone[0] >= LEAST && on_curve[0] >= LEAST && alone[1] < LEAST, "{giants}");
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
fn a_result_says_that_it_may_have_missed_a_giant() {
    let said = |p| wording::usual_sizes(&tally(&fuse(p, 0.5), 1, 1_000, &mut Flood::default()));
    assert_mentions(&said(1e-9), &["The largest reached 2", "too rare"]);
    assert!(!said(0.5).contains("too rare"));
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
