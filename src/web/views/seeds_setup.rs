//! The user's own seeds, or what to choose and by which methods.

use super::Ui;
use super::chart::swatch;
use super::controls::{TextEditor, checkbox, fold};
use super::icons::Icon;
use crate::formats::text::counted;
use crate::study::request::NodeList;
use crate::study::scenario::{JobKind, Method};
use crate::study::wording::{method_name, method_style};
use crate::study::workbench::Action;
use yew::prelude::*;

const MOST_CHIPS: usize = 24;

pub fn view(ui: &Ui) -> Html {
    html! {
        <section class="stack">
            <h2>{ "Seeds" }</h2>
            if ui.scenario.job == JobKind::Spread { { own_seeds(ui) } } else { { selection(ui) } }
        </section>
    }
}

pub fn number_of_seeds(ui: &Ui) -> Html {
    ui.number(
        "Number of seeds",
        ui.scenario.selection.k,
        "How many to tell first (k).",
        |scenario, k| scenario.selection.k = k,
    )
}

pub fn own_seeds(ui: &Ui) -> Html {
    let typed = editor(
        ui,
        NodeList::Seeds,
        "Use these seeds",
        "One label a line, or all on one line between commas.",
    );
    html! {
        <>
            <p class="help">{ "Those who are told first. Click a node to add or remove it." }</p>
            { chips(ui, NodeList::Seeds) }
            { if ui.parts.is_some() { fold("Or type them", typed) } else { typed } }
        </>
    }
}

pub fn methods(ui: &Ui) -> Html {
    let selection = &ui.scenario.selection;
    let offered = Method::ALL
        .into_iter()
        .filter(|method| method.suits(ui.scenario.model.kind))
        .filter(|&method| method != Method::Ranking || !selection.ranking.is_empty());
    html! {
        <fieldset>
            <legend>{ "Methods to compare" }</legend>
            for method in offered { { method_box(ui, method) } }
        </fieldset>
    }
}

fn selection(ui: &Ui) -> Html {
    let selection = &ui.scenario.selection;
    html! {
        <>
            { number_of_seeds(ui) }
            { methods(ui) }
            if ui.scenario.model.kind.has_topics() {
                { checkbox("Also a popular and a niche item".into(), selection.popular_and_niche,
                    "One that appeals in every topic, and one that appeals in this item's main topic.",
                    ui.edit(|scenario, on| scenario.selection.popular_and_niche = on)) }
            }
            { chips(ui, NodeList::Include) }
            { chips(ui, NodeList::Exclude) }
            { fold("Force nodes in or keep them out", html! {
                <>
                    { editor(ui, NodeList::Include, "Force these in", "They count towards the number. Clicking a node adds it.") }
                    { editor(ui, NodeList::Exclude, "Keep these out", "They can still be reached. Shift-clicking a node adds it.") }
                </>
            }) }
            { fold("Compare your own ranking", editor(ui, NodeList::Ranking, "Compare this ranking", "One label a line, best first.")) }
            { fold("Method settings", html! {
                <>
                    { ui.number(
                        "Epsilon",
                        selection.epsilon,
                        "Stops reverse sampling once it has certified 1 − 1/e − ε. Left empty, it goes on to near-best seeds.",
                        |scenario, epsilon| scenario.selection.epsilon = epsilon,
                    ) }
                    { ui.number("Greedy runs", selection.greedy_runs, "Cascades behind each gain that greedy measures. Left empty: 1,000, or fewer under AIR.", |scenario, runs| {
                        scenario.selection.greedy_runs = runs;
                    }) }
                </>
            }) }
        </>
    }
}

fn method_box(ui: &Ui, method: Method) -> Html {
    let (aside, hint) = match method {
        Method::Rr => {
            ("recommended", "Samples who could reach whom. Fast, near the best, and certified.")
        }
        Method::Authorities => ("", "Those with the most authority on the item's topics."),
        Method::TopicBlind => ("", "The best seeds for a model that ignores topics."),
        Method::Degree => ("", "Those with the most out-arcs."),
        Method::DegreeDiscount => ("", "Degree, less the overlap with earlier seeds."),
        Method::Pagerank => ("", "Those who influence the influential."),
        Method::Random => ("", "Anyone at all."),
        Method::Ranking => ("", "The list that you gave."),
        Method::Celf => ("slow", "Greedy's seeds, from far fewer simulations."),
        Method::Greedy => ("slow", "Simulates every candidate for every place."),
        Method::Optimum => ("tiny networks", "Works out the exact spread of every possible set."),
    };
    let label = html! { <>{ swatch(method_style(method), ui.dark) }{ method_name(method) }<span class="aside">{ aside }</span></> };
    let on_change = ui.edit(move |scenario, on| scenario.selection.set_method(method, on));
    checkbox(label, ui.scenario.selection.methods.contains(&method), hint, on_change)
}

pub fn editor(ui: &Ui, list: NodeList, button: &'static str, help: &'static str) -> Html {
    let (value, on_apply) =
        (list.of(&ui.scenario).join("\n"), ui.on(move |text| Action::SetList(list, text)));
    html! { <TextEditor label={list.name()} {button} {help} {value} {on_apply} /> }
}

pub fn chips(ui: &Ui, list: NodeList) -> Html {
    let labels = list.of(&ui.scenario);
    if labels.is_empty() {
        return html! {};
    }
    let chip = |label: &String| {
        let removed = label.clone();
        let onclick =
            ui.edit(move |scenario, _| list.of_mut(scenario).retain(|label| *label != removed));
        html! { <button class="chip" aria-label={format!("Remove {label}")} {onclick}><span>{ label }</span>{ Icon::Close.view() }</button> }
    };
    html! {
        <div class="row chips" role="group" aria-label={format!("{} now", list.name())}>
            if list != NodeList::Seeds { <span class="help">{ list.name() }</span> }
            { for labels.iter().take(MOST_CHIPS).map(chip) }
            if labels.len() > MOST_CHIPS { <span class="help">{ counted(labels.len() - MOST_CHIPS, "other") }</span> }
            <button class="link" onclick={ui.edit(move |scenario, _| list.of_mut(scenario).clear())}>{ "Clear" }</button>
        </div>
    }
}
