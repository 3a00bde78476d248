//! Choosing the network.

use super::Ui;
use super::controls::{dropdown, fold};
use super::files_setup;
use crate::engine::generate::Generator;
use crate::study::built_in::BuiltIn;
use crate::study::scenario::{DEFAULT_RNG_SEED, Drawing, Role, Scenario, Source};
use crate::study::wording::source_name;
use yew::prelude::*;

const GENERATORS: [Generator; 5] = [
    Generator::Communities { nodes: 300, groups: 3, degree: 5.0, mixing: 0.04 },
    Generator::BarabasiAlbert { nodes: 300, links: 2 },
    Generator::ErdosRenyi { nodes: 300, degree: 4.0 },
    Generator::WattsStrogatz { nodes: 200, neighbours: 4, rewire: 0.05 },
    Generator::Grid { rows: 20, columns: 20 },
];

pub fn view(ui: &Ui) -> Html {
    let source = &ui.scenario.network;
    let generated =
        GENERATORS.map(|generator| Source::Generated { generator, rng_seed: DEFAULT_RNG_SEED });
    let own_file = ui.scenario.file(Role::Network).cloned().map(Source::File);
    let sources: Vec<Source> = own_file
        .into_iter()
        .chain(generated)
        .chain(BuiltIn::ALL.map(Source::BuiltIn))
        .chain([Source::Drawn(Drawing::default())])
        .collect();
    let chosen = sources.iter().position(|option| option.is_related_to(source));
    let options =
        sources.into_iter().map(|source| (source.clone(), source_name(&source))).collect();
    let credit = match source {
        Source::BuiltIn(built_in) => built_in.credit(),
        _ => "",
    };
    html! {
        <section class="stack">
            <h2>{ "Network" }</h2>
            { dropdown("Network", options, chosen, credit, ui.edit(|scenario, source| scenario.network = source)) }
            { files_setup::view(ui) }
            if let Source::Generated { generator, rng_seed } = source { { fold("Generator settings", settings(ui, *generator, *rng_seed)) } }
            if ui.parts.is_none() { { super::drawing_setup::invitation(ui) } }
        </section>
    }
}

fn settings(ui: &Ui, generator: Generator, rng_seed: u64) -> Html {
    macro_rules! setting {
        ($family:ident.$name:ident, $label:literal, $help:literal) => {
            ui.number($label, $name, $help, |scenario: &mut Scenario, value| {
                if let Source::Generated { generator: Generator::$family { $name, .. }, .. } =
                    &mut scenario.network
                {
                    *$name = value;
                }
            })
        };
    }
    let fields = match generator {
        Generator::ErdosRenyi { nodes, degree } => vec![
            setting!(ErdosRenyi.nodes, "Nodes", ""),
            setting!(ErdosRenyi.degree, "Mean degree", "Neighbours per node."),
        ],
        Generator::BarabasiAlbert { nodes, links } => vec![
            setting!(BarabasiAlbert.nodes, "Nodes", ""),
            setting!(BarabasiAlbert.links, "Links", "Made by each newcomer, mostly to hubs."),
        ],
        Generator::WattsStrogatz { nodes, neighbours, rewire } => vec![
            setting!(WattsStrogatz.nodes, "Nodes", ""),
            setting!(WattsStrogatz.neighbours, "Neighbours", "On the ring. An even number."),
            setting!(WattsStrogatz.rewire, "Rewire", "The share of links made into shortcuts."),
        ],
        Generator::Communities { nodes, groups, degree, mixing } => vec![
            setting!(Communities.nodes, "Nodes", ""),
            setting!(Communities.groups, "Groups", ""),
            setting!(Communities.degree, "Mean degree", "Neighbours per node."),
            setting!(Communities.mixing, "Mixing", "The share of links between groups."),
        ],
        Generator::Grid { rows, columns } => {
            vec![setting!(Grid.rows, "Rows", ""), setting!(Grid.columns, "Columns", "")]
        }
    };
    let reseed = ui.number(
        "Network's random seed",
        rng_seed,
        "Another number draws another network.",
        |scenario, value| {
            if let Source::Generated { rng_seed, .. } = &mut scenario.network {
                *rng_seed = value;
            }
        },
    );
    fields.into_iter().chain([reseed]).collect()
}
