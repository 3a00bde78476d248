//! Every sampler against exact enumeration and a naive simulator.

use crate::oracles::{Case, assert_binomial, diffusion, enumerate, naive_cascade, seeded};
use kindling::engine::curve::{SeedSets, score};
use kindling::engine::diffusion::{Diffusion, Model};
use kindling::engine::graph::Node;
use kindling::engine::kernel::Flood;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::select::{greedy, reverse};
use kindling::engine::simulate::{Tally, simulate};
use kindling::engine::statistics::{Estimate, Moments};
use kindling::engine::trace::Trace;
use proptest::prelude::*;

fn stream(rng_seed: u64) -> Stream {
    Stream::new(rng_seed, Purpose::Score)
}

fn tally(diffusion: &Diffusion, seeds: &[Node], rng_seed: u64, cuts: &[u64]) -> Tally {
    let (mut tally, flood) = (Tally::new(diffusion.graph().node_count()), &mut Flood::default());
    for cut in cuts.windows(2) {
        tally.add(&simulate(diffusion, seeds, stream(rng_seed), cut[0]..cut[1], u64::MAX, flood));
    }
    tally
}

#[track_caller]
fn assert_agree(one: Estimate, other: Estimate) {
    let allowed = 5.0 * one.std_error.hypot(other.std_error) + 0.01;
    assert!((one.mean - other.mean).abs() <= allowed, "{one:?} against {other:?}");
}

fn scaled(case: &Case, nodes: usize, scale: f64) -> Diffusion {
    let arcs = case.arcs.iter().map(|&(source, target, p)| (source, target, p * scale));
    diffusion(case.model, nodes, &arcs.collect::<Vec<_>>())
}

fn estimate(values: &[i64]) -> Estimate {
    Moments::of(values.iter().copied()).estimate(values.len() as u64)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn forward_kernels_match_enumeration(case in Case::any(7, 12)) {
        let diffusion = case.diffusion();
        let tally = tally(&diffusion, &case.seeds, case.rng_seed, &[0, 200_000]);
        for (&hits, chance) in tally.hits().iter().zip(enumerate(&diffusion, &case.seeds)) {
            assert_binomial(hits.into(), tally.runs(), chance);
        }
    }

    #[test]
    fn reverse_kernels_match_enumeration(case in Case::any(7, 12)) {
        let (diffusion, flood) = (case.diffusion(), &mut Flood::default());
        let count = reverse::pool_size_for(150_000.0);
        let share = |seeds: &[Node]| enumerate(&diffusion, seeds).iter().sum::<f64>() / case.nodes as f64;
        let sets = reverse::sample(&diffusion, stream(case.rng_seed), 0..count, &[], true, flood);
        for node in diffusion.graph().nodes() {
            let hits = sets.members().iter().filter(|&&member| sets.lanes.node(member) == node).count();
            assert_binomial(hits as u64, count, share(&[node]));
        }
        let cut = reverse::sample(&diffusion, stream(case.rng_seed), 0..count, &case.seeds, true, flood);
        assert_binomial(cut.stopped, count, share(&case.seeds));
    }

    #[test]
    fn stopping_drops_exactly_the_sets_that_meet_a_stop(case in prop_oneof![Case::any(40, 200), Case::any(70, 2_000)], scale in 0.03..1.0f64) {
        let (diffusion, flood) = (scaled(&case, case.nodes, scale), &mut Flood::default());
        let mut draw = |stops: &[Node]| {
            let sets = reverse::sample(&diffusion, stream(case.rng_seed), 5..305, stops, true, flood);
            let mut members = std::collections::BTreeMap::<_, std::collections::BTreeSet<_>>::new();
            for (group, visits) in sets.groups().enumerate() {
                visits.iter().for_each(|&visit| _ = members.entry((group, sets.lanes.lane(visit))).or_default().insert(sets.lanes.node(visit)));
            }
            (members, sets.stopped)
        };
        let ((mut whole, _), (kept, stopped)) = (draw(&[]), draw(&case.seeds));
        whole.retain(|_, set| !case.seeds.iter().any(|seed| set.contains(seed)));
        prop_assert_eq!(whole.len() as u64 + stopped, 300);
        prop_assert_eq!(whole, kept);
    }

    #[test]
    fn traces_match_enumeration(case in Case::any(7, 12)) {
        let diffusion = case.diffusion();
        let mut hits = vec![0; case.nodes];
        for world in 0..20_000 {
            let trace = Trace::new(&diffusion, &case.seeds, stream(case.rng_seed).world(world));
            let reached = trace.steps.iter().flat_map(|step| &step.successes).map(|tried| tried.target);
            reached.chain(trace.seeds.clone()).for_each(|node| hits[node as usize] += 1);
        }
        for (hits, chance) in hits.into_iter().zip(enumerate(&diffusion, &case.seeds)) {
            assert_binomial(hits, 20_000, chance);
        }
    }

    #[test]
    fn a_trace_tries_arcs_of_the_newly_active_only(case in Case::any(30, 120)) {
        let diffusion = case.diffusion();
        let trace = Trace::new(&diffusion, &case.seeds, stream(case.rng_seed).world(0));
        let step_of = |node| if case.seeds.contains(&node) { Some(0) } else { trace.activation(node).map(|(step, _)| step) };
        let mut tried_arcs = std::collections::BTreeSet::new();
        for (number, step) in (1..).zip(&trace.steps) {
            for tried in step.successes.iter().chain(&step.failures) {
                prop_assert_eq!(step_of(tried.source), Some(number - 1));
                prop_assert!(tried_arcs.insert((tried.source, tried.target)));
            }
        }
        for (source, target) in diffusion.graph().arcs().filter(|&(source, _)| step_of(source).is_some()) {
            prop_assert!(step_of(target).is_some() || tried_arcs.contains(&(source, target)));
        }
    }

    #[test]
    fn results_do_not_depend_on_how_runs_are_cut(case in Case::any(60, 400), cut in 1..599u64) {
        let diffusion = case.diffusion();
        let whole = tally(&diffusion, &case.seeds, case.rng_seed, &[0, 600]);
        prop_assert_eq!(whole, tally(&diffusion, &case.seeds, case.rng_seed, &[0, cut, cut + 1, 600]));
    }

    #[test]
    fn curves_and_gains_see_the_same_worlds_as_plain_runs(case in Case::any(60, 400)) {
        let (diffusion, flood, rng_seed) = (case.diffusion(), &mut Flood::default(), case.rng_seed);
        let spread = |seeds: &[Node]| tally(&diffusion, seeds, rng_seed, &[0, 70]).spread();
        let methods = [SeedSets::Nested(vec![2, 0, 1]), SeedSets::Separate(vec![vec![1], vec![0, 2]])];
        let curves = score(&diffusion, &methods, stream(rng_seed), 0..70, flood);
        prop_assert_eq!(curves.spreads(0), [spread(&[2]), spread(&[2, 0]), spread(&[2, 0, 1])]);
        prop_assert_eq!(curves.spreads(1), [spread(&[1]), spread(&[0, 2])]);
        prop_assert!((curves.differences(1)[0].mean - (spread(&[1]).mean - spread(&[2]).mean)).abs() < 1e-9);
        prop_assert_eq!((curves.differences(1)[1].mean, curves.differences(1)[1].std_error), (0.0, 0.0));
        let gains = greedy::gains(&diffusion, &[2], &[0, 1, 2], stream(rng_seed), 0..70, flood);
        let expected = [0, 1, 2].map(|node| (70.0 * (spread(&[2, node]).mean - spread(&[2]).mean)).round() as i64);
        prop_assert_eq!(gains, expected);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Rows here run to several blocks, which enumeration cannot afford.
    #[test]
    fn kernels_match_the_naive_simulator_step_by_step(case in Case::any(70, 2_000), scale in 0.02..0.3f64) {
        let diffusion = scaled(&case, case.nodes, scale);
        let rng = &mut Stream::new(case.rng_seed, Purpose::Generate).rng();
        let cascades: Vec<_> = (0..4_000).map(|_| naive_cascade(&diffusion, &case.seeds, rng)).collect();
        let naive_by = |step: usize| {
            let size = |cascade: &Vec<Option<usize>>| cascade.iter().flatten().filter(|&&at| at <= step).count() as i64;
            estimate(&cascades.iter().map(size).collect::<Vec<_>>())
        };
        // Idle nodes make a network large, and its kernel then takes fewer worlds at once.
        for nodes in [case.nodes, 100_000] {
            let tally = tally(&scaled(&case, nodes, scale), &case.seeds, case.rng_seed, &[0, 20_000]);
            for (step, reach) in tally.reach_by_step().into_iter().enumerate() {
                assert_agree(reach, naive_by(step));
            }
        }
        let count = reverse::pool_size_for(50_000.0);
        let sets = reverse::sample(&diffusion, stream(case.rng_seed), 0..count, &case.seeds, false, &mut Flood::default());
        let (share, nodes) = (sets.stopped as f64 / count as f64, case.nodes as f64);
        let std_error = nodes * (share * (1.0 - share) / count as f64).sqrt();
        assert_agree(Estimate::normal(share * nodes, std_error), naive_by(usize::MAX));
    }
}

/// A bias of one part in 256, or coins that move together, would show here.
#[test]
fn a_star_is_binomial_in_mean_and_variance_at_every_scale() {
    const LEAVES: u32 = 5_003;
    const RUNS: u64 = 20_000;
    for model in [Model::Ic, Model::Lt] {
        for p in [0.0, 1e-6, 1e-3, 1.0 / 256.0, 0.0059, 0.1, 0.5, 0.999, 1.0] {
            let arcs: Vec<_> = (1..=LEAVES).map(|leaf| (0, leaf, p)).collect();
            let tally = tally(&diffusion(model, LEAVES as usize + 1, &arcs), &[0], 5, &[0, RUNS]);
            let hits = tally.hits()[1..].iter().map(|&hits| u64::from(hits));
            assert_binomial(hits.clone().sum(), RUNS * u64::from(LEAVES), p);
            hits.for_each(|hits| assert_binomial(hits, RUNS, p));
            let expected = f64::from(LEAVES) * p * (1.0 - p);
            if expected > 1.0 {
                let variance = tally.spread().std_error.powi(2) * RUNS as f64;
                assert!(
                    (variance / expected - 1.0).abs() < 0.05,
                    "{model:?} at {p}: variance {variance}"
                );
            }
        }
    }
}

/// Coins of one block share most of a hash, and so do those of neighbouring worlds.
#[test]
fn every_pair_of_coins_is_independent_within_a_world_and_across_two() {
    const LEAVES: u32 = 32;
    const PAIRS_OF_WORLDS: u64 = 1 << 17;
    let arcs: Vec<_> = (0..LEAVES).map(|leaf| (LEAVES, leaf, 0.5)).collect();
    let (star, flood) = (diffusion(Model::Ic, LEAVES as usize + 1, &arcs), &mut Flood::default());
    let (kernel, mut heads) = (star.forward(), vec![0u64; PAIRS_OF_WORLDS as usize]);
    for group in kernel.lanes().groups(0..2 * PAIRS_OF_WORLDS) {
        flood.begin(kernel, stream(1), group.clone());
        flood.activate(&[LEAVES]);
        flood.run(kernel);
        for &visit in &flood.visits()[flood.world_count()..] {
            let world = group.start as usize + kernel.lanes().lane(visit);
            heads[world / 2] |= 1 << (kernel.lanes().node(visit) + LEAVES * (world as u32 % 2));
        }
    }
    for (one, other) in (0..64).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let differing = heads.iter().map(|bits| (bits >> one ^ bits >> other) & 1).sum();
        assert_binomial(differing, PAIRS_OF_WORLDS, 0.5);
    }
}

#[test]
fn a_node_with_equal_weights_listens_to_each_neighbour_alike() {
    for weight in [1e-6, 0.03, 1.0 / 7.0] {
        let arcs: Vec<_> = (1..8).map(|source| (source, 0, weight)).collect();
        let (star, count) = (diffusion(Model::Lt, 8, &arcs), reverse::pool_size_for(1e6));
        let sets = reverse::sample(&star, stream(1), 0..count, &[], true, &mut Flood::default());
        let met =
            |node| sets.members().iter().filter(|&&visit| sets.lanes.node(visit) == node).count();
        (1..8).for_each(|node| assert_binomial(met(node) as u64, count, (1.0 + weight) / 8.0));
    }
}

#[test]
fn intervals_cover_the_exact_spread_nineteen_times_in_twenty() {
    let diamond = diffusion(Model::Ic, 4, &[(0, 1, 0.5), (0, 2, 0.5), (1, 3, 0.5), (2, 3, 0.5)]);
    let covers = |&rng_seed: &u64| {
        let (low, high) = tally(&diamond, &[0], rng_seed, &[0, 500]).spread().interval();
        (low..=high).contains(&2.4375)
    };
    assert_binomial((0..20_000).filter(covers).count() as u64, 20_000, 0.95);
}

#[test]
fn the_parent_in_a_trace_is_the_one_who_succeeded() {
    for model in [Model::Ic, Model::Lt] {
        let diffusion = diffusion(model, 3, &[(0, 2, 1.0), (1, 2, 0.0)]);
        for world in 0..200 {
            assert_eq!(
                Trace::new(&diffusion, &[1, 0], stream(1).world(world)).activation(2),
                Some((1, 0))
            );
        }
    }
}

#[test]
fn the_histogram_holds_every_run() {
    let chain = diffusion(Model::Ic, 3, &[(0, 1, 0.5), (1, 2, 0.5)]);
    let tally = tally(&chain, &[0], 1, &[0, 100_001]);
    assert_eq!(tally.runs_by_size().values().sum::<u64>(), 100_001);
    for (size, chance) in [(1, 0.5), (2, 0.25), (3, 0.25)] {
        assert_binomial(tally.runs_by_size()[&size], 100_001, chance);
    }
    assert_eq!([0.0, 0.6, 1.0].map(|share| tally.size_quantile(share)), [1, 2, 3]);
}
