//! Choosing the model and its probabilities.

use super::Ui;
use super::controls::{checkbox, fold, pick};
use crate::engine::diffusion::Model;
use crate::study::scenario::Probabilities;
use crate::study::wording::model_name;
use crate::web::browser::fresh_seed;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let model = &ui.scenario.model;
    let how = match model.kind {
        Model::Ic => "Each new adopter gets one try at each neighbour.",
        Model::Lt => "Each adopts once its neighbours' weight passes a random threshold.",
    };
    let models = [Model::Ic, Model::Lt].map(|model| (model, model_name(model)));
    html! {
        <section class="stack">
            <h2>{ "Model" }</h2>
            { pick("Model", &models, model.kind, how, ui.edit(|scenario, kind| scenario.model.kind = kind)) }
            { probabilities(ui) }
            if model.kind == Model::Lt {
                { checkbox(
                    "Scale weights down to a sum of 1".into(),
                    model.normalize,
                    "Linear Threshold needs the weights into each node to sum to at most 1.",
                    ui.edit(|scenario, on| scenario.model.normalize = on),
                ) }
            }
            { fold("Sampling", sampling(ui)) }
        </section>
    }
}

fn probabilities(ui: &Ui) -> Html {
    let model = &ui.scenario.model;
    let in_file = ui.bench.opened().is_some_and(|opened| opened.overview.has_probabilities);
    let (rule, help) = match model.probabilities {
        Probabilities::Auto | Probabilities::File if in_file => {
            (Probabilities::File, "As the file gives them.")
        }
        Probabilities::Auto | Probabilities::File | Probabilities::Wc => (
            Probabilities::Wc,
            "1 / in-degree: the more voices a node hears, the less each counts.",
        ),
        Probabilities::Trivalency => {
            (Probabilities::Trivalency, "Each arc gets 0.1, 0.01 or 0.001 at random.")
        }
        constant @ Probabilities::Constant(_) => (constant, ""),
    };
    let p = if let Probabilities::Constant(p) = rule { p } else { 0.1 };
    let rules = [
        (Probabilities::File, "From the file"),
        (Probabilities::Wc, "Weighted cascade"),
        (Probabilities::Constant(p), "The same on every arc"),
        (Probabilities::Trivalency, "Trivalency"),
    ];
    let offered = &rules[usize::from(!in_file)..];
    html! {
        <>
            { pick("Probabilities", offered, rule, help, ui.edit(|scenario, rule| scenario.model.probabilities = rule)) }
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

fn sampling(ui: &Ui) -> Html {
    let sampling = ui.scenario.sampling;
    html! {
        <>
            { ui.number("Runs", sampling.runs, "Four times the runs halves the interval.", |scenario, runs| {
                (scenario.sampling.runs, scenario.sampling.exact) = (runs, false);
            }) }
            { ui.number("Random seed", sampling.rng_seed, "The same seed gives the same numbers on any device.", |scenario, seed| {
                scenario.sampling.rng_seed = seed;
            }) }
            <button onclick={ui.edit(|scenario, _| scenario.sampling.rng_seed = fresh_seed())}>{ "Draw fresh samples" }</button>
        </>
    }
}
