//! The log, and what to learn from it.

use super::Ui;
use super::controls::{checkbox, fold, pick};
use super::files_setup::file_button;
use super::model_setup::{model_picker, planting};
use crate::engine::air::Scaling;
use crate::engine::diffusion::Model;
use crate::engine::learn::Recipe;
use crate::engine::learn::arcs::Window;
use crate::engine::log::Split;
use crate::engine::topics::ModelKind;
use crate::study::scenario::{JobKind, LogSource, Role, Weights};
use crate::study::verdicts;
use crate::study::wording::model_name;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let (learning, testing) = (ui.scenario.learning, ui.scenario.job == JobKind::Evaluate);
    let splits = [
        (Split::Item, "The last 20% of each item"),
        (Split::Global, "The last 20% of the whole log"),
    ];
    let recipes = [(Recipe::Default, "Kindling's default"), (Recipe::Published, "As published")];
    html! {
        <>
            { log(ui) }
            <section class="stack">
                <h2>{ if testing { "Held-out actions" } else { "Model to learn" } }</h2>
                if testing {
                    { pick("Held-out actions", &splits, ui.scenario.split, "The first is the paper's. The second hides all of the future.",
                        ui.edit(|scenario, split| scenario.split = split)) }
                } else {
                    { model(ui) }
                }
                if testing || learning.model.has_topics() {
                    { topics(ui) }
                }
                { pick("Method", &recipes, learning.recipe, "", ui.edit(|scenario, recipe| scenario.learning.recipe = recipe)) }
                { fold("Learning settings", settings(ui, testing)) }
            </section>
        </>
    }
}

pub fn model(ui: &Ui) -> Html {
    model_picker(
        "Model to learn",
        ui.scenario.learning.model,
        ui.edit(|scenario, model| scenario.learning.model = model),
    )
}

pub fn topics(ui: &Ui) -> Html {
    let topics = ui.scenario.learning.topics;
    html! {
        <>
            { ui.number("Topics", topics, "How many to find (K).", |scenario, topics| scenario.learning.topics = topics) }
            <button disabled={topics.is_none()} onclick={ui.edit(|scenario, _| scenario.learning.topics = None)}>{ "Suggest a number" }</button>
        </>
    }
}

fn log(ui: &Ui) -> Html {
    let (scenario, planted) = (&ui.scenario, ui.scenario.planting);
    let name = match &scenario.log {
        LogSource::None => "None yet",
        LogSource::Planted => "Generated from planted topics",
        LogSource::File(file) => &file.name,
    };
    let size =
        ui.bench.opened().and_then(|opened| opened.ready.log.as_deref()).map(verdicts::log_size);
    let models = ModelKind::ALL.map(|kind| (kind, model_name(kind)));
    html! {
        <section class="stack">
            <h2>{ "Log" }</h2>
            <p>{ name }</p>
            <p class="help">{ size.unwrap_or_else(|| "A table of user, item and time.".to_owned()) }</p>
            <div class="row">
                { file_button(ui, "Open a log…", Some(Role::Log)) }
                if scenario.file(Role::Log).is_some() { { file_button(ui, "Add tags…", Some(Role::Tags)) } }
            </div>
            if scenario.log == LogSource::Planted {
                { fold("The generated log", html! {
                    <>
                        { pick("Made by", &models, planted.model, "", ui.edit(|scenario, model| scenario.planting.model = model)) }
                        { planting(ui) }
                        { ui.number("Items", planted.items, "", |scenario, items| scenario.planting.items = items) }
                        { ui.number("Starters", planted.starters, "Those who start each item.", |scenario, count| scenario.planting.starters = count) }
                        { checkbox("Items mix two topics".into(), planted.blended, "", ui.edit(|scenario, on| scenario.planting.blended = on)) }
                    </>
                }) }
            }
        </section>
    }
}

fn settings(ui: &Ui, testing: bool) -> Html {
    let learning = ui.scenario.learning;
    let (air, arcs) =
        (testing || learning.model == ModelKind::Air, testing || learning.model != ModelKind::Air);
    let within = if let Window::Within(window) = learning.window { window } else { 1.0 };
    let windows = [
        (Window::Auto, "Judge from the log"),
        (Window::Unlimited, "Any time"),
        (Window::Within(within), "A limited time"),
    ];
    let weights =
        [(Weights::Scaled, "Scaled from the cascade model"), (Weights::Em, "Fitted by EM")];
    let scalings = [(Scaling::Mean, "Their mean"), (Scaling::Sum, "Their sum")];
    html! {
        <>
            if arcs {
                { pick("Influence lasts", &windows, learning.window, "Judged, it is one step if the log counts steps, else any time.",
                    ui.edit(|scenario, window| scenario.learning.window = window)) }
                if learning.window == Window::Within(within) {
                    { ui.number("Window", within, "In the log's units (Δ).", |scenario, window| scenario.learning.window = Window::Within(window)) }
                }
                if learning.recipe == Recipe::Default {
                    { ui.number("Shrinkage", learning.shrinkage, "The trials that each arc starts with, at the usual rate.", |scenario, trials| {
                        scenario.learning.shrinkage = trials;
                    }) }
                }
                if testing || learning.model.has_topics() {
                    { checkbox("Let items blend topics".into(), learning.blend, "Otherwise each item has one topic. It takes longer.",
                        ui.edit(|scenario, on| scenario.learning.blend = on)) }
                }
            }
            if !testing && learning.model.blind() == Model::Lt {
                { pick("Weights", &weights, learning.weights, "", ui.edit(|scenario, weights| scenario.learning.weights = weights)) }
            }
            if air {
                { pick("Neighbours' authority counts as", &scalings, learning.influence.scaling, "",
                    ui.edit(|scenario, scaling| scenario.learning.influence.scaling = scaling)) }
                { checkbox("Influence decays".into(), learning.influence.decay, "Exponentially, over four steps.",
                    ui.edit(|scenario, on| scenario.learning.influence.decay = on)) }
            }
            { ui.number("Restarts", learning.restarts, "They run side by side, and the best is kept.", |scenario, count| scenario.learning.restarts = count) }
            { ui.number("Iterations", learning.iterations, "The most allowed. Left empty, the method decides.", |scenario, most| {
                scenario.learning.iterations = most;
            }) }
            { ui.number("Learning's random seed", learning.rng_seed, "", |scenario, seed| scenario.learning.rng_seed = seed) }
        </>
    }
}
