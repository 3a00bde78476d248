//! The Simulate view's results.

use super::Ui;
use super::node_table::NodeTable;
use super::results::{dated, headline};
use crate::formats::text::counted;
use crate::study::charts;
use crate::study::jobs::spread::Rivalry;
use crate::study::route::Part;
use crate::study::scenario::JobKind;
use crate::study::wording::{self, duration, usual_sizes};
use crate::study::workbench::Action;
use crate::web::Shared;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.spread;
    if ui.scenario.seeds.is_empty() {
        return html! {
            <div class="empty stack">
                <h2>{ "No seeds yet" }</h2>
                <p>{ "Click nodes in the picture, or type their labels, to see how far they reach." }</p>
                if ui.shows(Part::Views) { <button onclick={ui.on(|_| Action::View(JobKind::Select))}>{ "Choose seeds for me" }</button> }
            </div>
        };
    }
    let (Some(opened), Some((_, result))) = (ui.bench.opened(), slot.latest()) else {
        return html! {};
    };
    let tally = &result.tally;
    let basis = match tally.runs() {
        0 => "The exact value, seeds included.".to_owned(),
        runs => format!(
            "95% interval for the mean of {}, seeds included, in {}. {}",
            counted(runs as usize, "run"),
            duration(result.seconds),
            usual_sizes(tally)
        ),
    };
    let exact = result.exact.as_ref().filter(|_| tally.runs() > 0).map(|exact| exact.spread());
    let title =
        counted(result.seeds.len(), "seed") + if result.rival.is_some() { " in A" } else { "" };
    let nodes = opened.ready.overview.labels.len();
    dated(
        slot.current().is_some(),
        html! {
            <>
                { headline(&title, (result.estimate(), tally.lift()), nodes, basis, exact) }
                if let Some(rivalry) = &result.rival { { rival(rivalry, nodes) } }
                if !result.settling.is_empty() { { ui.chart(charts::settling(result), true) } }
                if tally.runs() > 0 {
                    if result.rival.is_none() { { ui.chart(charts::sizes(tally), false) } }
                    { ui.chart(charts::reach_by_step(result), true) }
                }
                if ui.shows(Part::Tables) {
                    <NodeTable spread={Shared::from(result)} overview={Shared::from(&opened.ready.overview)} on_reveal={ui.on(Action::Reveal)} />
                }
            </>
        },
    )
}

fn rival(Rivalry { spread, kind, model, difference }: &Rivalry, nodes: usize) -> Html {
    let subject = counted(spread.seeds.len(), "seed") + " in B";
    let about = [format!("{}.", wording::model_name(*kind)), wording::probabilities(model)];
    let basis = about.iter().chain(&model.notices).cloned().collect::<Vec<_>>().join(" ");
    let exact =
        spread.exact.as_ref().filter(|_| spread.tally.runs() > 0).map(|exact| exact.spread());
    html! {
        <>
            { headline(&subject, (spread.estimate(), spread.tally.lift()), nodes, basis, exact) }
            <p class="guarantee">{ "B against A, under the same coin flips: " }<strong>{ wording::difference(*difference) }</strong>{ "." }</p>
        </>
    }
}
