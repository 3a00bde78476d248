//! The second case of a side-by-side comparison.

use super::Ui;
use super::controls::{checkbox, fold, pick};
use super::seeds_setup::{chips, editor};
use crate::engine::topics::ModelKind;
use crate::study::request::NodeList;
use crate::study::wording::model_name;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let (rival, fitted) = (&ui.scenario.rival, ui.bench.fitted());
    let can_run = |kind: &ModelKind| match kind {
        ModelKind::Air => fitted.is_some_and(|fitted| fitted.model.air.is_some()),
        _ => !kind.has_topics() || fitted.is_some_and(|fitted| fitted.model.by_topic.width() > 0),
    };
    let others =
        ModelKind::ALL.into_iter().filter(can_run).map(|kind| (Some(kind), model_name(kind)));
    let kinds: Vec<_> = [(None, "The same as A")].into_iter().chain(others).collect();
    html! {
        <section class="stack">
            <h2>{ "Side by side" }</h2>
            { checkbox("Compare with a case B".into(), rival.shown, "Both cases meet the same coin flips.", ui.edit(|scenario, on| scenario.rival.shown = on)) }
            if rival.shown {
                <p class="help">{ "B is like A until you change it. Click nodes in its picture to pick its seeds." }</p>
                { chips(ui, NodeList::Rival) }
                { pick("Model of B", &kinds, rival.kind, "", ui.edit(|scenario, kind| scenario.rival.kind = kind)) }
                { ui.number("Probability in B", rival.probability, "The same on every arc. Left empty, it is as in A.", |scenario, p| scenario.rival.probability = p) }
                { fold("Type the seeds of B", editor(ui, NodeList::Rival, "Use these for B", "One label a line.")) }
            }
        </section>
    }
}
