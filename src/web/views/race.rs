//! The samplers' race.

use super::Ui;
use super::chart::swatch;
use super::controls::fold;
use super::maximize::seed_list;
use super::results::dated;
use super::robust::gap_headline;
use crate::study::charts::{self, sampler_style};
use crate::study::verdicts::{self, SIMULATED_TRUTH, sampler_name};
use crate::study::wording::decimal;
use crate::study::workbench::Focus;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.race;
    let Some(opened) = ui.bench.opened() else { return html! {} };
    let result = slot.latest().and_then(|((_, request), raced)| {
        let focused = raced.lane(ui.bench.focus.sampler)?;
        let title = format!("Gap ratio: {}", sampler_name(focused.sampler));
        Some(html! {
            <>
                { gap_headline(title, focused.gap.ratio(), verdicts::lane_outcome(focused, request.race.target)) }
                <p class="guarantee">{ SIMULATED_TRUTH }</p>
                { ui.chart(charts::race(raced), false) }
                <table aria-label="Samplers">
                    <thead><tr><th>{ "Sampler" }</th><th class="figure">{ "Samples per arc" }</th><th class="figure">{ "Gap ratio" }</th></tr></thead>
                    <tbody>
                        for lane in &raced.lanes {
                            <tr>
                                <td>{ ui.focus_button(
                                    html! { <>{ swatch(sampler_style(lane.sampler), ui.dark) }{ sampler_name(lane.sampler) }</> },
                                    lane.sampler == focused.sampler,
                                    Focus { sampler: Some(lane.sampler), ..ui.bench.focus },
                                ) }</td>
                                <td class="figure">{ decimal(lane.samples_per_arc, 0) }</td>
                                <td class="figure">{ decimal(lane.gap.ratio().mean, 3) }</td>
                            </tr>
                        }
                    </tbody>
                </table>
                { seed_list(ui, opened, "Its robust seeds") }
            </>
        })
    });
    let sizes = opened
        .ready
        .model
        .as_ref()
        .map(|model| verdicts::theorem(verdicts::sample_sizes(&opened.request.race, model)));
    html! {
        <>
            { dated(slot.current().is_some(), result.unwrap_or_default()) }
            { fold("What Theorem 6 would ask for", html! {
                <>
                    <p>{ sizes }</p>
                    <p class="help">{ "It follows the network, the number of seeds, the target and the chance of failure." }</p>
                    { ui.number("Least probability", ui.scenario.race.least_probability, "Left empty, it is the model's.", |scenario, p| {
                        scenario.race.least_probability = p;
                    }) }
                </>
            }) }
        </>
    }
}
