//! The Simulate view's results.

use super::Ui;
use super::chart::ChartView;
use super::node_table::NodeTable;
use super::results::{dated, headline};
use crate::formats::text::counted;
use crate::study::charts;
use crate::study::scenario::JobKind;
use crate::study::wording::{duration, usual_sizes};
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
                <button onclick={ui.on(|_| Action::View(JobKind::Select))}>{ "Choose seeds for me" }</button>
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
    let title = counted(result.seeds.len(), "seed");
    dated(
        slot.current().is_some(),
        html! {
            <>
                { headline(&title, (result.estimate(), tally.lift()), opened.ready.overview.labels.len(), basis, exact) }
                if tally.runs() > 0 {
                    <ChartView chart={charts::sizes(tally)} dark={ui.dark} />
                    <ChartView chart={charts::reach_by_step(tally)} dark={ui.dark} />
                }
                <NodeTable spread={Shared::from(result)} overview={Shared::from(&opened.ready.overview)} on_reveal={ui.on(Action::Reveal)} />
            </>
        },
    )
}
