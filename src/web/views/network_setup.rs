//! Choosing the network, and how its file is read.

use super::Ui;
use super::controls::{TextEditor, dropdown, fold, pick};
use crate::engine::generate::Generator;
use crate::formats::network::Direction;
use crate::study::built_in::BuiltIn;
use crate::study::scenario::{DEFAULT_RNG_SEED, FileSource, Role, Scenario, Source};
use crate::study::wording::{self, source_name};
use crate::web::browser::{self, text_blob};
use web_sys::HtmlInputElement;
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
    let sources: Vec<Source> =
        own_file.into_iter().chain(generated).chain(BuiltIn::ALL.map(Source::BuiltIn)).collect();
    let chosen = sources.iter().position(|option| option.is_related_to(source));
    let options =
        sources.into_iter().map(|source| (source.clone(), source_name(&source))).collect();
    let credit = match source {
        Source::BuiltIn(built_in) => built_in.credit(),
        _ => "",
    };
    let shell = ui.shell.clone();
    let on_paste = move |text: String| {
        shell.open(Some(Role::Network), vec![("Pasted arcs".to_owned(), text_blob(&text))])
    };
    html! {
        <section class="stack">
            <h2>{ "Network" }</h2>
            { dropdown("Network", options, chosen, credit, ui.edit(|scenario, source| scenario.network = source)) }
            { file_button(ui, "Open a file…", None) }
            <p class="help">{ "Or drop files anywhere. They stay on this device." }</p>
            { match source {
                Source::File(file) => reading(ui, file),
                Source::Generated { generator, rng_seed } => fold("Generator settings", settings(ui, *generator, *rng_seed)),
                Source::BuiltIn(_) => html! {},
            } }
            { fold("Type or paste arcs", html! {
                <TextEditor label="Arcs" button="Use these arcs" value="" on_apply={on_paste}
                    help="One a line: source, target and perhaps a probability, as in “ann bo 0.3”." />
            }) }
        </section>
    }
}

pub fn file_button(ui: &Ui, label: &'static str, role: Option<Role>) -> Html {
    let shell = ui.shell.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        shell.open(role, browser::files(input.files()));
        // Otherwise choosing the same file again, once corrected, would not count as a change.
        input.set_value("");
    };
    html! { <label class="button"><input type="file" class="unseen" multiple={role.is_none()} {onchange} />{ label }</label> }
}

fn reading(ui: &Ui, file: &FileSource) -> Html {
    let Some(overview) = ui.bench.opened().map(|opened| &opened.ready.overview) else {
        return html! {};
    };
    let directions = [
        (Direction::Influences, "a influences b"),
        (Direction::Follows, "a follows b"),
        (Direction::Both, "Both ways"),
    ];
    let direction = file.reading.direction.unwrap_or(overview.direction);
    let headers =
        [(None, "Judge from the file"), (Some(true), "A header"), (Some(false), "An arc")];
    let set_direction = ui.edit(|scenario, direction| {
        scenario.edit_file(Role::Network, |file| file.reading.direction = Some(direction));
    });
    let set_header = ui.edit(|scenario, header| {
        scenario.edit_file(Role::Network, |file| file.reading.header = header)
    });
    html! {
        <>
            { pick("The row “a b” means", &directions, direction, &wording::direction(overview), set_direction) }
            { fold("How the file was read", html! {
                <>
                    <ul class="notes">for note in &overview.notes { <li>{ note }</li> }</ul>
                    { pick("The first row is", &headers, file.reading.header, "", set_header) }
                </>
            }) }
        </>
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
