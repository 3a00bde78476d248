use crate::oracles::assert_binomial;
use crate::rig::assert_mentions;
use kindling::engine::diffusion::{trivalency, weighted_cascade};
use kindling::engine::generate::Generator::{self, *};
use kindling::engine::graph::Graph;
use kindling::formats::edge_list;
use kindling::study::built_in::BuiltIn;

fn graph(generator: Generator) -> Graph {
    generator.generate(1).unwrap().graph
}

fn edges(graph: &Graph) -> u64 {
    graph.arc_count() as u64 / 2
}

#[test]
fn erdos_renyi_links_each_pair_with_the_same_chance() {
    let graph = self::graph(ErdosRenyi { nodes: 2_001, degree: 20.0 });
    assert_binomial(edges(&graph), 2_001 * 1_000, 0.01);
    graph.nodes().for_each(|node| assert_binomial(graph.out_degree(node) as u64, 2_000, 0.01));
    assert_eq!(
        [0.0, 9.0].map(|degree| edges(&self::graph(ErdosRenyi { nodes: 10, degree }))),
        [0, 45]
    );
}

#[test]
fn barabasi_albert_has_its_known_degrees() {
    let graph = graph(BarabasiAlbert { nodes: 20_000, links: 2 });
    assert_eq!(edges(&graph), 2 * 19_998);
    for degree in 2..6 {
        let share = 12.0 / (degree * (degree + 1) * (degree + 2)) as f64;
        assert_binomial(
            graph.nodes().filter(|&node| graph.out_degree(node) == degree).count() as u64,
            20_000,
            share,
        );
    }
}

#[test]
fn watts_strogatz_moves_the_share_asked_for() {
    let graph = graph(WattsStrogatz { nodes: 5_000, neighbours: 4, rewire: 0.2 });
    let shortcuts = graph.arcs().filter(|&(a, b)| a < b && (3..4_998).contains(&(b - a)));
    assert_eq!(edges(&graph), 10_000);
    assert_binomial(shortcuts.count() as u64, 10_000, 0.2);
}

#[test]
fn communities_mix_as_asked() {
    let generated =
        Communities { nodes: 3_001, groups: 4, degree: 6.0, mixing: 0.1 }.generate(1).unwrap();
    let groups = generated.groups.unwrap();
    let across =
        generated.graph.arcs().filter(|&(a, b)| a < b && groups[a as usize] != groups[b as usize]);
    assert_eq!(edges(&generated.graph), 9_003);
    assert_binomial(across.count() as u64, 9_003, 0.1);
}

#[test]
fn a_grid_links_the_four_beside() {
    let graph = graph(Grid { rows: 3, columns: 4 });
    assert_eq!(
        (edges(&graph), graph.neighbours(5), graph.neighbours(3)),
        (17, &[1, 4, 6, 9][..], &[2, 7][..])
    );
}

#[test]
fn impossible_settings_are_named() {
    for (generator, part) in [
        (ErdosRenyi { nodes: 10, degree: f64::NAN }, "degree is NaN"),
        (BarabasiAlbert { nodes: 3, links: 3 }, "links is 3, but must be from 1 to 2"),
        (WattsStrogatz { nodes: 9, neighbours: 3, rewire: 0.0 }, "even"),
        (Communities { nodes: 9, groups: 0, degree: 1.0, mixing: 0.0 }, "groups is 0"),
        (Grid { rows: u32::MAX, columns: u32::MAX }, "number of nodes"),
    ] {
        assert_mentions(&generator.check().unwrap_err().to_string(), &[part]);
    }
}

#[test]
fn a_written_graph_reads_back_with_its_lone_nodes() {
    let graph = graph(ErdosRenyi { nodes: 500, degree: 1.0 });
    assert!(graph.nodes().any(|node| graph.out_degree(node) == 0));
    assert_eq!(
        *edge_list::read(
            &edge_list::write(&graph, &Default::default(), "A test"),
            &Default::default()
        )
        .unwrap()
        .graph,
        graph
    );
}

#[test]
fn probability_rules() {
    assert_eq!(
        weighted_cascade(&Graph::from_arcs(3, [(0, 1), (0, 2), (1, 2)].into_iter())),
        [1.0, 0.5, 0.5]
    );
    let levels = trivalency(&graph(Grid { rows: 50, columns: 50 }), 1);
    for level in [0.1, 0.01, 0.001] {
        assert_binomial(
            levels.iter().filter(|&&p| p == level).count() as u64,
            levels.len() as u64,
            1.0 / 3.0,
        );
    }
}

#[test]
fn built_in_networks_have_their_published_sizes_and_credits() {
    for (built_in, (nodes, arcs, author)) in BuiltIn::ALL.into_iter().zip([
        (34, 156, "Zachary"),
        (77, 508, "Knuth"),
        (15, 40, "Breiger"),
    ]) {
        let graph = edge_list::read(built_in.edge_list(), &Default::default()).unwrap().graph;
        assert_eq!((graph.node_count(), graph.arc_count()), (nodes, arcs));
        assert_mentions(built_in.credit(), &[author]);
    }
}
