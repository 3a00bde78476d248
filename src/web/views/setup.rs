//! The set-up panel: whole, or only the controls that a lesson or an embedded figure names.

use super::{
    Ui, drawing_setup, item_setup, learn_setup, model_setup, network_setup, rival_setup,
    robust_setup, seeds_setup,
};
use crate::study::request::NodeList;
use crate::study::route::Part;
use crate::study::scenario::JobKind;
use crate::study::workbench::Action;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let sections = match &ui.parts {
        None => whole(ui),
        Some(parts) => match parts.iter().filter_map(|&part| control(ui, part)).collect::<Vec<_>>()
        {
            controls if controls.is_empty() => return html! {},
            controls => controls.into_iter().collect(),
        },
    };
    html! { <section class="setup panel" aria-label="Set-up">{ sections }</section> }
}

fn whole(ui: &Ui) -> Html {
    let job = ui.scenario.job;
    html! {
        <>
            if matches!(job, JobKind::Robust | JobKind::Sample) { { robust_setup::view(ui) } }
            { network_setup::view(ui) }
            { drawing_setup::view(ui) }
            if job.runs_model() {
                { model_setup::view(ui) }
                { item_setup::view(ui) }
                if matches!(job, JobKind::Spread | JobKind::Select) { { seeds_setup::view(ui) } }
                if job == JobKind::Spread { { rival_setup::view(ui) } }
            } else {
                { learn_setup::view(ui) }
            }
        </>
    }
}

/// Nothing for a part that stands elsewhere, or has no bearing on this view.
fn control(ui: &Ui, part: Part) -> Option<Html> {
    let job = ui.scenario.job;
    let control = match part {
        Part::Network => return Some(network_setup::view(ui)),
        Part::Drawing => return Some(drawing_setup::view(ui)),
        Part::Rival if job == JobKind::Spread => return Some(rival_setup::view(ui)),
        Part::Model if job.runs_model() => {
            model_setup::model_picker("Model", ui.scenario.model.kind, ui.on(Action::Model))
        }
        Part::Model => learn_setup::model(ui),
        Part::Probability if job.runs_model() => model_setup::slider_or_rule(ui),
        Part::Item if item_setup::has_many_topics(ui) => item_setup::mixer(ui, false),
        Part::Seeds if job == JobKind::Spread => seeds_setup::own_seeds(ui),
        Part::Seeds if job == JobKind::Select => html! {
            <><p class="help">{ "Click a node to force it in." }</p>{ seeds_setup::chips(ui, NodeList::Include) }</>
        },
        Part::Count if job.runs_model() && job != JobKind::Spread => {
            seeds_setup::number_of_seeds(ui)
        }
        Part::Methods if job == JobKind::Select => seeds_setup::methods(ui),
        Part::Runs if job.runs_model() => model_setup::runs(ui),
        Part::Topics if !job.runs_model() => learn_setup::topics(ui),
        Part::Width if job == JobKind::Robust => robust_setup::intervals(ui),
        _ => return None,
    };
    Some(html! { <section class="stack">{ control }</section> })
}
