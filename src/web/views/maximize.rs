//! The Maximize view's results.

use super::Ui;
use super::chart::swatch;
use super::controls::{CopyButton, fold};
use super::node_table::node_link;
use super::results::{dated, headline};
use crate::engine::graph::Node;
use crate::formats::export::sheet::guarded;
use crate::formats::text::counted;
use crate::study::charts;
use crate::study::jobs::select::{Entry, Selected};
use crate::study::route::Part;
use crate::study::wording::{self, decimal, estimate, method_name, method_style};
use crate::study::workbench::{Action, Focus, Opened};
use yew::prelude::*;

const MOST_SEED_ROWS: usize = 200;

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.select;
    let (Some(opened), Some(((_, request), selected))) = (ui.bench.opened(), slot.latest()) else {
        return html! {};
    };
    let Some(entry) = selected.entry_or_first(ui.bench.focus.method) else { return html! {} };
    let title = format!(
        "{} by {}",
        counted(entry.seeds().len(), "seed"),
        wording::method_in_text(entry.choice.method)
    );
    let basis = format!(
        "95% interval for the mean of {}, which had no part in the choice.",
        counted(selected.runs as usize, "fresh run")
    );
    let scored = selected.entries.iter().filter(|entry| !entry.spreads.is_empty()).count();
    dated(
        slot.current().is_some(),
        html! {
            <>
                if let Some(&spread) = entry.spreads.last() {
                    { headline(&title, (spread, entry.lifts.last().copied()), opened.ready.overview.labels.len(), basis, entry.exact) }
                } else {
                    <div class="headline"><h2>{ title }</h2><p class="help">{ "Not scored yet." }</p></div>
                }
                if let Some(certificate) = &entry.choice.certificate {
                    <p class="guarantee">{ wording::guarantee(certificate, request.choice.epsilon) }</p>
                }
                if scored > 0 { { ui.chart(charts::spread_by_seeds(selected), false) } }
                if selected.entries.len() > 1 { { methods(ui, selected, entry) } }
                if ui.parts.is_some() && ui.shows(Part::Effort) { { effort(selected) } }
                if selected.entries.len() > 1 && ui.parts.is_none() {
                    if scored > 1 { { fold("Differences at every number of seeds", ui.chart(charts::differences(selected), false)) } }
                    { fold("What each method took", effort(selected)) }
                }
                if !selected.by_appeal.is_empty() { { ui.chart(charts::popular_and_niche(selected), true) } }
                if ui.shows(Part::Tables) { { seeds(ui, opened, entry) } }
            </>
        },
    )
}

fn methods(ui: &Ui, selected: &Selected, focused: &Entry) -> Html {
    let first = &selected.entries[0];
    let row = |entry: &Entry| {
        let method = entry.choice.method;
        html! {
            <tr>
                <td>
                    { ui.focus_button(
                        html! { <>{ swatch(method_style(method), ui.dark) }{ method_name(method) }</> },
                        method == focused.choice.method,
                        Focus { method: Some(method), ..ui.bench.focus },
                    ) }
                </td>
                if let Some(&spread) = entry.effects().last() {
                    <td class="figure">{ estimate(spread) }</td>
                    <td class="figure wraps">{ (method != first.choice.method).then(|| wording::paired_difference(entry, first)) }</td>
                } else {
                    <td class="figure help" colspan="2">{ format!("{} so far", counted(entry.seeds().len(), "seed")) }</td>
                }
            </tr>
        }
    };
    html! {
        <table aria-label="Methods">
            <thead><tr>
                <th>{ "Method" }</th><th class="figure">{ first.effect_name() }</th>
                <th class="figure" title="From the first method, under the same coin flips">{ "Paired difference" }</th>
            </tr></thead>
            <tbody>{ for selected.entries.iter().map(row) }</tbody>
        </table>
    }
}

fn effort(selected: &Selected) -> Html {
    html! {
        <table aria-label="Work done">
            <thead><tr><th>{ "Method" }</th><th>{ "Work" }</th><th class="figure">{ "Time" }</th></tr></thead>
            <tbody>
                for Entry { choice, .. } in &selected.entries {
                    <tr><td>{ method_name(choice.method) }</td><td>{ &choice.effort }</td><td class="figure">{ wording::duration(choice.seconds) }</td></tr>
                }
            </tbody>
        </table>
    }
}

fn seeds(ui: &Ui, opened: &Opened, entry: &Entry) -> Html {
    let (gains, on_reveal, count) = (entry.gains(), ui.on(Action::Reveal), entry.seeds().len());
    let effects = entry.effects();
    html! {
        <div class="stack tight">
            <h3>{ "Whom to tell first" }</h3>
            <div class="scroller" tabindex="0">
                <table aria-label="Chosen seeds">
                    <thead><tr>
                        <th class="rank">{ "#" }</th><th>{ "Seed" }</th>
                        if !gains.is_empty() { <th class="figure">{ "Adds" }</th><th class="figure">{ format!("{} so far", entry.effect_name()) }</th> }
                    </tr></thead>
                    <tbody>
                        for (index, &seed) in entry.seeds().iter().enumerate().take(MOST_SEED_ROWS) {
                            <tr>
                                <td class="rank">{ index + 1 }</td>
                                <td>{ node_link(&opened.ready.overview, seed, &on_reveal) }</td>
                                if let Some(&gain) = gains.get(index) {
                                    <td class="figure">{ decimal(gain, 1) }</td>
                                    <td class="figure">{ estimate(effects[index]) }</td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </div>
            <p class="help">
                { wording::effort(&entry.choice) }
                if count > MOST_SEED_ROWS { { format!(" The first {MOST_SEED_ROWS} are listed. Copy or save to get them all.") } }
            </p>
            { seed_buttons(ui, opened, entry.seeds()) }
        </div>
    }
}

pub fn seed_buttons(ui: &Ui, opened: &Opened, seeds: &[Node]) -> Html {
    let (overview, seeds) = (opened.ready.overview.clone(), seeds.to_vec());
    html! {
        <div class="row">
            if ui.shows(Part::Views) { <button onclick={ui.on(|_| Action::AdoptSeeds)}>{ "Simulate these seeds" }</button> }
            <CopyButton label="Copy seeds" hint="One label a line" text={move |()| seeds.iter().map(|&seed| guarded(overview.labels.get(seed)) + "\n").collect::<String>()} />
        </div>
    }
}

/// The seeds in focus, as a run of names.
pub fn seed_list(ui: &Ui, opened: &Opened, title: &str) -> Html {
    let (seeds, on_reveal) = (ui.bench.seeds_on_screen(), ui.on(Action::Reveal));
    if !ui.shows(Part::Tables) {
        return html! {};
    }
    html! {
        <div class="stack tight">
            <h3>{ title }</h3>
            <p class="names" role="group" aria-label="Chosen seeds">
                for &seed in seeds.iter().take(MOST_SEED_ROWS) { { node_link(&opened.ready.overview, seed, &on_reveal) } }
            </p>
            { seed_buttons(ui, opened, seeds) }
        </div>
    }
}
