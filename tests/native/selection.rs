use crate::oracles::{Case, seeded};
use crate::rig::{Rig, assert_mentions, number};
use kindling::engine::diffusion::Model;
use kindling::engine::generate::Generator;
use kindling::engine::kernel::Flood;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::select::cover::Pool;
use kindling::engine::select::{Budget, reverse};
use kindling::study::built_in::BuiltIn;
use kindling::study::request::NodeList;
use kindling::study::scenario::Method::*;
use kindling::study::scenario::{JobKind, Method, Probabilities, Scenario, Source};
use kindling::study::workbench::Status;
use proptest::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn certain(lists: &[(&str, &str)]) -> Rig {
    let rows = |&(source, targets): &(&str, &str)| {
        targets.split(',').map(|target| format!("{source} {target} 1\n")).collect::<String>()
    };
    Rig::with_file(&lists.iter().map(rows).collect::<String>())
}

fn rig_for(case: &Case) -> Rig {
    let diffusion = case.diffusion();
    let arcs = diffusion.graph().arcs().zip(diffusion.probabilities());
    let rows: String =
        arcs.map(|((source, target), p)| format!("{source} {target} {p}\n")).collect();
    let mut rig = Rig::with_file(&format!("# Nodes: {}\n0 0 1\n{rows}", case.nodes));
    let (model, rng_seed) = (case.model, case.rng_seed);
    rig.edit(move |scenario| {
        (scenario.model.kind, scenario.sampling.rng_seed, scenario.sampling.runs) =
            (model.into(), rng_seed, 200)
    });
    rig
}

fn all_entries(report: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(report).chain(report["compared"].as_array().unwrap())
}

fn generated(generator: Generator, probabilities: Probabilities, model: Model, k: u32) -> Scenario {
    let mut scenario = Scenario::new(JobKind::Select, Source::Generated { generator, rng_seed: 3 });
    (scenario.model.probabilities, scenario.model.kind) = (probabilities, model.into());
    (scenario.selection.k, scenario.selection.methods, scenario.sampling.runs) =
        (k, vec![Rr, Degree], 3_000);
    scenario
}

#[test]
fn every_method_honours_forced_and_excluded_nodes() {
    let mut rig =
        Rig::showing(Scenario::new(JobKind::Spread, Source::BuiltIn(BuiltIn::Florentine)), 2);
    rig.set(NodeList::Include, "Pazzi");
    rig.set(NodeList::Exclude, "Medici, Strozzi");
    rig.set(NodeList::Ranking, "Medici\nPazzi\nGinori\nAlbizzi\nRidolfi");
    let report = rig.select(
        3,
        &Method::ALL
            .into_iter()
            .filter(|method| method.suits(Model::Ic.into()))
            .collect::<Vec<_>>(),
    );
    for entry in all_entries(&report) {
        let seeds: BTreeSet<&str> =
            entry["seeds"].as_array().unwrap().iter().map(|seed| seed.as_str().unwrap()).collect();
        assert_eq!((&entry["seeds"][0], seeds.len()), (&json!("Pazzi"), 3), "{entry}");
        assert!(!seeds.contains("Medici") && !seeds.contains("Strozzi"), "{entry}");
    }
    assert_eq!(report["compared"][4]["seeds"], json!(["Pazzi", "Ginori", "Albizzi"]));
}

#[test]
fn baselines_rank_as_they_are_defined() {
    // `b` has the second most arcs, but `a` reaches it. `top` has one arc, to the hub.
    let mut rig = certain(&[("a", "b,1,2,3,4"), ("b", "a,5,6,7"), ("c", "8,9,10"), ("top", "a")]);
    rig.edit(|scenario| scenario.model.probabilities = Probabilities::Constant(0.1));
    assert_eq!(rig.select(2, &[Degree])["seeds"], json!(["a", "b"]));
    assert_eq!(rig.select(2, &[DegreeDiscount])["seeds"], json!(["a", "c"]));
    // Solved on paper, in units of a leaf's rank: a 11.6, b 8.5, top 5.9, c 3.55.
    assert_eq!(rig.select(4, &[Pagerank])["seeds"], json!(["a", "b", "top", "c"]));
}

#[test]
fn lazy_greedy_measures_far_fewer_gains() {
    let mut rig =
        Rig::showing(Scenario::new(JobKind::Spread, Source::BuiltIn(BuiltIn::LesMiserables)), 2);
    let report = rig.select(8, &[Celf, Greedy]);
    let gains = |entry: &Value| {
        entry["effort"].as_str().unwrap().split(' ').next().unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(gains(&report["compared"][0]), (70..=77).sum::<u32>());
    assert!(gains(&report) < 300, "{}", report["effort"]);
    assert_eq!(report["compared"][0]["verdict"], "the same seeds");
}

#[test]
fn the_optimum_is_refused_on_a_large_graph_and_the_rest_is_kept() {
    let mut scenario = Scenario::first_screen();
    (scenario.selection.k, scenario.selection.methods) = (1, vec![Rr, Optimum]);
    let rig = Rig::showing(scenario, 2);
    let Status::Failed(problem) = rig.bench.results.select.status() else { panic!("it ran") };
    assert_mentions(&problem.message, &["True optimum", "lazy greedy"]);
    assert_eq!(rig.bench.results.select.current().unwrap().entries[0].spreads.len(), 1);
}

#[test]
fn the_default_is_never_detectably_below_degree() {
    let hubs = Generator::BarabasiAlbert { nodes: 5_000, links: 3 };
    let cases = [
        (hubs, Probabilities::Constant(0.002), Model::Ic, 20),
        (hubs, Probabilities::Wc, Model::Ic, 10),
        (hubs, Probabilities::Wc, Model::Lt, 10),
        (hubs, Probabilities::Constant(0.4), Model::Ic, 20),
        (hubs, Probabilities::Constant(0.4), Model::Ic, 1),
        (
            Generator::ErdosRenyi { nodes: 5_000, degree: 8.0 },
            Probabilities::Trivalency,
            Model::Ic,
            20,
        ),
    ];
    for (generator, probabilities, model, k) in cases {
        let report = Rig::showing(generated(generator, probabilities, model, k), 2).report();
        let degree = &report["compared"][0];
        assert!(
            number(&degree["difference"]) <= 3.0 * number(&degree["difference_std_error"]),
            "{probabilities:?} {degree}"
        );
    }
}

#[test]
fn epsilon_is_reached_under_weak_and_giant_cascades() {
    for (p, k) in [(0.01, 10), (0.5, 10), (0.5, 1)] {
        let mut scenario = generated(
            Generator::BarabasiAlbert { nodes: 3_000, links: 3 },
            Probabilities::Constant(p),
            Model::Ic,
            k,
        );
        scenario.selection.epsilon = Some(0.01);
        let report = Rig::showing(scenario, 2).report();
        assert!(number(&report["guarantee"]) >= 0.622, "{report}");
        assert!(
            number(&report["certificate"]["spread_at_least"]) <= number(&report["spread"]),
            "{report}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn certificates_hold_against_the_true_optimum(case in Case::any(10, 24), k in 1..4u32, loose in any::<bool>()) {
        let mut rig = rig_for(&case);
        rig.edit(move |scenario| scenario.selection.epsilon = loose.then_some(0.3));
        let report = rig.select(k, &[Rr, Optimum]);
        let (own, best) = (number(&report["exact"]), number(&report["compared"][0]["exact"]));
        let certificate = &report["certificate"];
        prop_assert!(own <= best + 1e-9);
        prop_assert!(number(&certificate["spread_at_least"]) <= own + 1e-9, "{report}");
        prop_assert!(number(&certificate["best_at_most"]) >= best - 1e-9, "{report}");
        prop_assert!(number(&report["guarantee"]) >= if loose { 0.33 } else { 0.62 }, "{report}");
    }

    #[test]
    fn lazy_greedy_picks_what_plain_greedy_picks(case in Case::any(30, 90)) {
        let report = rig_for(&case).select(3, &[Celf, Greedy]);
        prop_assert_eq!(&report["seeds"], &report["compared"][0]["seeds"]);
        let curve: Vec<f64> = report["curve"].as_array().unwrap().iter().map(number).collect();
        prop_assert!(curve.is_sorted());
    }

    /// Hundreds of candidates, so that the index has to be extended along the way.
    #[test]
    fn the_cover_is_plain_greedy_on_the_pool(case in Case::any(900, 2_500), k in 2..12usize) {
        let (diffusion, k) = (case.diffusion(), k.min(case.nodes));
        let stream = Stream::new(case.rng_seed, Purpose::Choose);
        let (mut pool, mut uncovered) = (Pool::new(case.nodes, k), Vec::new());
        for numbers in [0..700, 700..1_501] {
            let sets = reverse::sample(&diffusion, stream, numbers, &[], true, &mut Flood::default());
            for (group, lane) in sets.groups().flat_map(|group| (0..sets.lanes.count()).map(move |lane| (group, lane))) {
                uncovered.push(group.iter().filter(|&&visit| sets.lanes.lane(visit) == lane).map(|&visit| sets.lanes.node(visit)).collect::<BTreeSet<_>>());
            }
            pool.add(sets);
        }
        let cover = pool.cover(&diffusion, &Budget { k, ..Budget::default() }, k);
        for &(node, gain) in &cover.picks {
            let mut counts = vec![0; case.nodes];
            uncovered.iter().flatten().for_each(|&member| counts[member as usize] += 1);
            prop_assert_eq!((gain, gain), (counts[node as usize], *counts.iter().max().unwrap()));
            uncovered.retain(|set| !set.contains(&node));
        }
        prop_assert!(cover.covered <= cover.bound && cover.bound as f64 <= cover.covered as f64 / 0.63 + 1.0);
    }
}
