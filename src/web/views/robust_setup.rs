//! Where the intervals come from, and how the samplers race.

use super::Ui;
use super::chart::swatch;
use super::controls::{checkbox, fold, pick};
use super::seeds_setup::{chips, editor, number_of_seeds};
use crate::engine::robust::confidence::IntervalRule;
use crate::engine::robust::experiment::Sampler;
use crate::study::charts::sampler_style;
use crate::study::request::NodeList;
use crate::study::scenario::{DEFAULT_WIDTH, JobKind, Uncertainty};
use crate::study::verdicts::sampler_name;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let (robustness, racing) = (&ui.scenario.robustness, ui.scenario.job == JobKind::Sample);
    let rules =
        [(IntervalRule::Anytime, "Valid at every look"), (IntervalRule::Slides, "As published")];
    html! {
        <section class="stack">
            <h2>{ if racing { "Samplers" } else { "Intervals" } }</h2>
            { if racing { race(ui) } else { intervals(ui) } }
            { number_of_seeds(ui) }
            { chips(ui, NodeList::Include) }
            { chips(ui, NodeList::Exclude) }
            if !racing {
                { fold("Score your own seeds", editor(ui, NodeList::Seeds, "Score these seeds", "One label a line. Clicking a node adds it.")) }
            }
            { fold("Intervals from counts", html! {
                <>
                    { pick("Rule", &rules, robustness.rule, "The published one misses too often on rare successes.",
                        ui.edit(|scenario, rule| scenario.robustness.rule = rule)) }
                    { ui.number("Chance of failure", robustness.failure, "That any interval misses its probability (γ).", |scenario, chance| {
                        scenario.robustness.failure = chance;
                    }) }
                </>
            }) }
        </section>
    }
}

pub fn intervals(ui: &Ui) -> Html {
    let Some(opened) = ui.bench.opened() else { return html! {} };
    let (source, overview) = (opened.request.robust.intervals.source, &opened.ready.overview);
    let width = if let Uncertainty::Width(width) = source { width } else { DEFAULT_WIDTH };
    let relative = if let Uncertainty::Relative(share) = source { share } else { 0.4 };
    let sources = [
        (
            Uncertainty::Learned,
            opened.ready.fitted().is_some_and(|fitted| fitted.model.evidence.is_some()),
            "From the log",
        ),
        (Uncertainty::Columns, overview.has_bounds, "The file's lower and upper"),
        (Uncertainty::Counts, overview.has_counts, "The file's counts"),
        (Uncertainty::Width(width), true, "One width for all"),
        (Uncertainty::Relative(relative), true, "In proportion"),
    ];
    let offered: Vec<_> =
        sources.into_iter().filter(|option| option.1).map(|option| (option.0, option.2)).collect();
    html! {
        <>
            { pick("Intervals", &offered, source, "How far each probability may be off.", ui.edit(|scenario, source| scenario.robustness.intervals = source)) }
            { match source {
                Uncertainty::Width(width) => ui.number("Width", width, "0.1 is each probability ± 0.05.", |scenario, width| {
                    scenario.robustness.intervals = Uncertainty::Width(width);
                }),
                Uncertainty::Relative(share) => ui.number("Width", share, "0.4 is each probability ± 20% of itself.", |scenario, share| {
                    scenario.robustness.intervals = Uncertainty::Relative(share);
                }),
                _ => html! {},
            } }
            { checkbox("Also try a range of widths".into(), ui.scenario.robustness.sweep, "", ui.edit(|scenario, on| scenario.robustness.sweep = on)) }
        </>
    }
}

fn race(ui: &Ui) -> Html {
    let race = &ui.scenario.race;
    let sampler_box = |sampler: Sampler| {
        let hint = match sampler {
            Sampler::IcsBoth => "Cascades from the robust seeds and from the upper ones.",
            Sampler::Ics => "Every arc that cascades from the robust seeds try.",
            Sampler::Us => "Every arc alike.",
            Sampler::Oes => "Only the arcs out of the robust seeds.",
        };
        let on_change = ui.edit(move |scenario, on: bool| {
            let chosen = &mut scenario.race.samplers;
            *chosen = Sampler::ALL
                .into_iter()
                .filter(|other| if *other == sampler { on } else { chosen.contains(other) })
                .collect();
        });
        let label =
            html! { <>{ swatch(sampler_style(sampler), ui.dark) }{ sampler_name(sampler) }</> };
        checkbox(label, race.samplers.contains(&sampler), hint, on_change)
    };
    html! {
        <>
            <fieldset aria-label="Samplers">{ for Sampler::ALL.map(sampler_box) }</fieldset>
            { ui.number("Target", race.target, "The gap ratio to stop at.", |scenario, target| scenario.race.target = target) }
            { ui.number("First samples", race.initial, "Of every arc.", |scenario, count| scenario.race.initial = count) }
            { ui.number("Budget", race.budget, "Mean samples per arc.", |scenario, count| scenario.race.budget = count) }
        </>
    }
}
