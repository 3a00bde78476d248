use crate::oracles::{Case, diffusion, enumerate, seeded};
use kindling::engine::diffusion::{Diffusion, Model};
use kindling::engine::exact::{Exact, MAX_WORK, TooLarge};
use kindling::engine::graph::Node;
use proptest::prelude::*;

#[track_caller]
fn assert_spread(diffusion: &Diffusion, seeds: &[Node], expected: f64) {
    let spread = Exact::solve(diffusion, seeds, MAX_WORK).unwrap().spread();
    assert!((spread - expected).abs() < 1e-9, "{spread} is not {expected}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_recursion_matches_enumeration(case in Case::any(8, 13)) {
        let diffusion = case.diffusion();
        let mut chances = vec![0.0; case.nodes];
        for (node, chance) in Exact::solve(&diffusion, &case.seeds, MAX_WORK).unwrap().chances {
            chances[node as usize] = chance;
        }
        for (chance, expected) in chances.into_iter().zip(enumerate(&diffusion, &case.seeds)) {
            prop_assert!((chance - expected).abs() < 1e-10, "{chance} is not {expected}");
        }
    }
}

#[test]
fn each_direction_keeps_its_own_probability() {
    let pair = diffusion(Model::Ic, 2, &[(0, 1, 0.2), (1, 0, 0.7)]);
    assert_spread(&pair, &[0], 1.2);
    assert_spread(&pair, &[1], 1.7);
}

#[test]
fn neighbours_multiply_under_ic_and_add_under_lt() {
    let (funnel, triangle) = ([(0, 2, 0.3), (1, 2, 0.5)], [(0, 1, 0.5), (0, 2, 0.5), (1, 2, 0.5)]);
    assert_spread(&diffusion(Model::Ic, 3, &funnel), &[0, 1], 2.65);
    assert_spread(&diffusion(Model::Lt, 3, &funnel), &[0, 1], 2.8);
    assert_spread(&diffusion(Model::Ic, 3, &triangle), &[0], 17.0 / 8.0);
    assert_spread(&diffusion(Model::Lt, 3, &triangle), &[0], 9.0 / 4.0);
}

#[test]
fn the_far_corner_of_the_diamond_adds_what_it_lacked() {
    let diamond = diffusion(Model::Ic, 4, &[(0, 1, 0.5), (0, 2, 0.5), (1, 3, 0.5), (2, 3, 0.5)]);
    assert_spread(&diamond, &[0], 2.4375);
    assert_spread(&diamond, &[0, 3], 2.4375 + 0.5625);
}

#[test]
fn trees_and_certain_arcs_may_be_large() {
    let tree: Vec<_> = (1..1_023).map(|node| ((node - 1) / 2, node, 0.5)).collect();
    assert_spread(&diffusion(Model::Ic, 1_023, &tree), &[0], 10.0);
    let ring: Vec<_> = (0..5_000).map(|node| (node, (node + 1) % 5_000, 1.0)).collect();
    assert_spread(&diffusion(Model::Lt, 5_000, &ring), &[7], 5_000.0);
}

#[test]
fn sixteen_uncertain_nodes_are_solved_and_eighteen_refused() {
    let solve = |nodes: u32| {
        let arcs: Vec<_> = (0..nodes)
            .flat_map(|source| (0..nodes).map(move |target| (source, target, 0.1)))
            .collect();
        Exact::solve(&diffusion(Model::Ic, nodes as usize, &arcs), &[0], MAX_WORK)
    };
    let chances = solve(17).unwrap().chances;
    assert!(
        chances[1..]
            .iter()
            .all(|&(_, chance)| chance > 0.1 && (chance - chances[1].1).abs() < 1e-9)
    );
    assert_eq!(solve(19), Err(TooLarge));
}
