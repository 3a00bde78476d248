//! What Kindling writes, it reads back the same.

use crate::oracles::{planted, seeded};
use kindling::engine::generate::Generated;
use kindling::engine::graph::Graph;
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::measurements::{self, Measurement};
use kindling::formats::network::Network;
use kindling::formats::project::{self, Part, Project};
use kindling::formats::{action_log, edge_list, model_file};
use proptest::{collection::vec, prelude::*};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_planted_world_comes_back(nodes in 30..60u32, topics in 1..5u32, rng_seed in any::<u64>()) {
        let (graph, truth, log) = planted(nodes, Planting { topics, items: 5, rng_seed, ..Planting::default() });
        let network = edge_list::read(&edge_list::write(&graph, &truth.by_topic, "A title"), &Default::default())?;
        prop_assert_eq!((&network.graph, network.topics.as_ref()), (&graph, Some(&truth.by_topic)));

        let (.., model) = model_file::read(&model_file::write(ModelKind::Air, "", &truth, &network), &network)?;
        prop_assert_eq!(model, truth);

        let read = action_log::read(&action_log::write(&log, &network.labels), &network, &Default::default())?.log;
        let (read, _) = action_log::read_tags(&action_log::write_tags(&log), read, &Default::default())?;
        prop_assert_eq!(action_log::write(&read, &network.labels), action_log::write(&log, &network.labels));
        let tags = |log| action_log::write_tags(log).lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
        prop_assert_eq!(tags(&read), tags(&log));
    }

    #[test]
    fn any_graph_comes_back_with_its_lone_nodes(arcs in vec((0..9u32, 0..9u32), 0..12)) {
        let graph = Graph::from_arcs(9, arcs.into_iter().chain([(7, 8)]));
        let network = Network::from(Generated { graph, groups: None, positions: None });
        let read = edge_list::read(&edge_list::write(&network.graph, &Default::default(), "A title"), &Default::default())?;
        prop_assert_eq!((read.graph, read.labels), (network.graph, network.labels));
    }

    #[test]
    fn measurements_come_back(rows in vec(("[a=@é][a,;|\" ]{0,2}a", "[a-c0-9]{1,3}", 0..9u32, 9..2_000u32), 0..5)) {
        let measurement = |(source, target, successes, trials)| Measurement { source, target, successes, trials };
        let all: Vec<_> = rows.into_iter().map(measurement).collect();
        prop_assert_eq!(measurements::read(&measurements::write(&all))?, all);
    }

    #[test]
    fn a_project_gives_its_parts_back(files in vec((".{0,8}", vec(0..3u8, 0..3)), 1..5)) {
        let part = |(index, (name, bytes))| Part { purpose: format!("part{index}"), name, bytes };
        let parts: Vec<Part> = files.into_iter().enumerate().map(part).collect();
        let bytes = project::write(&parts);
        for part in &parts {
            prop_assert_eq!(&Project::open(&bytes)?.part(&part.purpose)?, &part.bytes);
        }
    }
}
