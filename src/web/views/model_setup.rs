//! Choosing the model and its probabilities.

use super::Ui;
use super::controls::{checkbox, fold, pick};
use super::files_setup::file_button;
use super::item_setup::Slider;
use crate::engine::air::Rule;
use crate::engine::diffusion::Model;
use crate::engine::topics::ModelKind;
use crate::study::jobs::export::Export;
use crate::study::scenario::{JobKind, LogSource, Probabilities, Role, Source};
use crate::study::wording::model_name;
use crate::study::workbench::Action;
use crate::web::browser::fresh_seed;
use crate::web::canvas::Palette;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let model = &ui.scenario.model;
    let from_file = matches!(model.probabilities, Probabilities::Auto | Probabilities::File);
    html! {
        <section class="stack">
            <h2>{ "Model" }</h2>
            { model_picker("Model", model.kind, ui.on(Action::Model)) }
            { probabilities(ui) }
            if model.kind.blind() == Model::Lt && (from_file || ui.bench.fitted().is_none()) {
                { checkbox(
                    "Scale weights down to a sum of 1".into(),
                    model.normalize,
                    "Linear Threshold needs the weights into each node to sum to at most 1.",
                    ui.edit(|scenario, on| scenario.model.normalize = on),
                ) }
            }
            if model.probabilities == Probabilities::Planted { { fold("Planted topics", planting(ui)) } }
            if model.kind == ModelKind::Air { { fold("How AIR is simulated", air(ui)) } }
            { fold("Model file", html! {
                <div class="row">
                    { file_button(ui, "Open a model…", Some(Role::Model)) }
                    <button disabled={ui.bench.fitted().is_none()} onclick={ui.on(|_| Action::Export(Export::Model))}>{ "Save model" }</button>
                </div>
            }) }
            { fold("Sampling", sampling(ui)) }
        </section>
    }
}

pub fn model_picker(label: &str, kind: ModelKind, on_choose: Callback<ModelKind>) -> Html {
    let how = match kind {
        ModelKind::Ic => "Each new adopter gets one try at each neighbour.",
        ModelKind::Lt => "Each adopts once its neighbours' weight passes a random threshold.",
        ModelKind::Tic => {
            "One try at each neighbour, with a chance that depends on the item's topics."
        }
        ModelKind::Tlt => "Thresholds, with weights that depend on the item's topics.",
        ModelKind::Air => "Authority, interest and relevance. People also adopt unprompted.",
    };
    pick(label, &ModelKind::ALL.map(|kind| (kind, model_name(kind))), kind, how, on_choose)
}

fn probabilities(ui: &Ui) -> Html {
    let (scenario, model) = (&ui.scenario, &ui.scenario.model);
    let (topical, overview) =
        (model.kind.has_topics(), ui.bench.opened().map(|opened| &opened.ready.overview));
    let in_file = overview.is_some_and(|overview| match model.kind {
        ModelKind::Air => false,
        _ if topical => overview.has_topics,
        _ => overview.has_probabilities,
    });
    let rule = match model.probabilities {
        Probabilities::Auto | Probabilities::File if in_file => Probabilities::File,
        Probabilities::Auto | Probabilities::File => Probabilities::Wc,
        rule => rule,
    };
    let p = if let Probabilities::Constant(p) = rule { p } else { 0.1 };
    let own =
        if matches!(scenario.network, Source::Drawn(_)) { "As drawn" } else { "From the file" };
    let rules = [
        (Probabilities::File, in_file, own, ""),
        (
            Probabilities::Wc,
            !topical,
            "Weighted cascade",
            "1 / in-degree: the more voices a node hears, the less each counts.",
        ),
        (
            Probabilities::Weights,
            !topical && overview.is_some_and(|overview| overview.has_weights),
            "Shared by the file's weights",
            "Each arc's share of the weights into its target.",
        ),
        (Probabilities::Constant(p), !topical, "The same on every arc", ""),
        (
            Probabilities::Trivalency,
            !topical,
            "Trivalency",
            "Each arc gets 0.1, 0.01 or 0.001 at random.",
        ),
        (Probabilities::Planted, true, "Planted topics (generated)", ""),
        (
            Probabilities::Learned,
            scenario.log != LogSource::None,
            "Learned from the log",
            "As the Learn view sets it up.",
        ),
        (Probabilities::ModelFile, scenario.model_file.is_some(), "From the model file", ""),
    ];
    let help = rules.iter().find(|option| option.0 == rule).map_or("", |option| option.3);
    let offered: Vec<_> =
        rules.iter().filter(|option| option.1).map(|option| (option.0, option.2)).collect();
    html! {
        <>
            { pick("Probabilities", &offered, rule, help, ui.edit(|scenario, rule| {
                if rule == Probabilities::Learned {
                    scenario.learning.model = scenario.model.kind;
                }
                scenario.model.probabilities = rule;
            })) }
            if let Probabilities::Constant(p) = rule {
                { ui.number("Probability", p, "From 0 to 1. The papers call it p.", |scenario, p| {
                    scenario.model.probabilities = Probabilities::Constant(p);
                }) }
            }
            if rule == Probabilities::Trivalency {
                { ui.number("Levels' random seed", model.trivalency_seed, "", |scenario, seed| scenario.model.trivalency_seed = seed) }
            }
        </>
    }
}

pub fn planting(ui: &Ui) -> Html {
    let planting = ui.scenario.planting;
    html! {
        <>
            { ui.number("Topics planted", planting.topics, "", |scenario, topics| scenario.planting.topics = topics) }
            { ui.number("Strength", planting.strength, "About how many others a keen adopter convinces.", |scenario, strength| {
                scenario.planting.strength = strength;
            }) }
            { ui.number("Planting's random seed", planting.rng_seed, "", |scenario, seed| scenario.planting.rng_seed = seed) }
        </>
    }
}

fn air(ui: &Ui) -> Html {
    let air = ui.scenario.model.air;
    let rules = [
        (Rule::Hazard, "A chance at every step"),
        (Rule::Threshold, "One threshold, as published"),
    ];
    html! {
        <>
            { pick("Rule", &rules, air.rule, "The first is the model that is learned.", ui.edit(|scenario, rule| scenario.model.air.rule = rule)) }
            { ui.number("Steps", air.steps, "An item's life. Left empty, it is as learned.", |scenario, steps| scenario.model.air.steps = steps) }
            { ui.number("Unaided reach", air.unaided, "The share who adopt with no influence. Left empty, it is as for known items.", |scenario, share| {
                scenario.model.air.unaided = share;
            }) }
            { checkbox("Only the exposed adopt".into(), air.gated, "Nobody adopts without an active neighbour.",
                ui.edit(|scenario, on| scenario.model.air.gated = on)) }
            { checkbox("Relevance as published".into(), air.published_relevance, "Takes a new item's mix for its relevance. Nearly everyone then adopts.",
                ui.edit(|scenario, on| scenario.model.air.published_relevance = on)) }
        </>
    }
}

/// For lessons, where a slider says more than a field.
pub fn slider_or_rule(ui: &Ui) -> Html {
    let Probabilities::Constant(share) = ui.scenario.model.probabilities else {
        return probabilities(ui);
    };
    let shell = ui.shell.clone();
    let on_move = move |p| {
        shell.nudge(vec![Action::edit(move |scenario| {
            scenario.model.probabilities = Probabilities::Constant(p)
        })])
    };
    html! { <Slider name="Chance that a try succeeds" colour={Palette::of(ui.dark).reached} {share} {on_move} /> }
}

pub fn runs(ui: &Ui) -> Html {
    html! {
        <>
            { ui.number("Runs", ui.scenario.sampling.runs, "Four times the runs halves the interval.", |scenario, runs| {
                (scenario.sampling.runs, scenario.sampling.exact) = (runs, false);
            }) }
            <button onclick={ui.edit(|scenario, _| scenario.sampling.rng_seed = fresh_seed())}>{ "Draw fresh samples" }</button>
        </>
    }
}

fn sampling(ui: &Ui) -> Html {
    let sampling = ui.scenario.sampling;
    html! {
        <>
            { runs(ui) }
            { ui.number("Random seed", sampling.rng_seed, "The same seed gives the same numbers on any device.", |scenario, seed| {
                scenario.sampling.rng_seed = seed;
            }) }
            if ui.scenario.job == JobKind::Spread {
                { checkbox("Chart the estimate as runs add up".into(), sampling.settling, "", ui.edit(|scenario, on| scenario.sampling.settling = on)) }
            }
        </>
    }
}
