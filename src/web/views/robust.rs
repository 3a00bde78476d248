//! The robust seeds, and how sure one can be of them.

use super::Ui;
use super::controls::{CopyButton, TextEditor};
use super::maximize::seed_list;
use super::node_table::node_link;
use super::results::dated;
use crate::engine::statistics::Estimate;
use crate::formats::measurements::{self, Measurement};
use crate::formats::text::counted;
use crate::study::charts;
use crate::study::jobs::robust::{Origin, Robust, Scored};
use crate::study::route::Part;
use crate::study::scenario::Uncertainty;
use crate::study::verdicts::{self, floor_percent, origin_name};
use crate::study::wording::{decimal, estimate, percent, rounded};
use crate::study::workbench::{Action, Focus, Opened};
use yew::prelude::*;

pub fn gap_headline(title: String, ratio: Estimate, note: String) -> Html {
    html! {
        <div class="headline">
            <h2>{ title }</h2>
            <p class="big">
                <strong>{ decimal(ratio.mean, 3) }</strong>
                if ratio.std_error > 0.0 { { format!(" ± {}", rounded(ratio.margin(), 1)) } }
            </p>
            <p class="help">{ note }</p>
        </div>
    }
}

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.robust;
    let Some(opened) = ui.bench.opened() else { return html! {} };
    let result = slot.latest().map(|((_, request), robust)| {
        let (set, gap) = (robust.set(ui.bench.focus.set), &robust.gap);
        let (origin, count, ratio, worst) = match set {
            Some(set) => (set.origin, set.seeds.len(), set.gap_ratio, set.spreads[0]),
            None => (Origin::Robust, gap.seeds().len(), gap.ratio(), gap.worst),
        };
        let name = if origin == Origin::Own { "own".to_owned() } else { origin_name(origin).to_lowercase() };
        let note = format!(
            "They reach {} if every probability is at its lowest. The best {} found reach {} if every one is at its highest.",
            estimate(worst),
            counted(gap.upper_seeds.len(), "seed"),
            estimate(gap.best)
        );
        let sweep = charts::gap_by_width(robust, matches!(request.intervals.source, Uncertainty::Relative(_)));
        let intervals = format!("Intervals: {} Their mean width is {}.", robust.intervals.basis, rounded(robust.intervals.mean_width, 2));
        html! {
            <>
                { gap_headline(format!("Gap ratio of {}", counted(count, &format!("{name} seed"))), ratio, note) }
                if let Some(set) = set {
                    <p class="guarantee">{ verdicts::robustness(set) }</p>
                    { sets(ui, robust, set) }
                }
                <p class="help">{ intervals }</p>
                if robust.sweep.len() > 1 { { ui.chart(sweep, true) } }
                { seed_list(ui, opened, "Whom to tell first") }
                if !robust.suspects.is_empty() && ui.shows(Part::Tables) { { suspects(ui, opened, robust) } }
            </>
        }
    });
    html! {
        <>
            { dated(slot.current().is_some(), result.unwrap_or_default()) }
            if ui.shows(Part::Tables) {
                <TextEditor label="Your measurements" button="Use these counts" value={measurements::write(&ui.scenario.robustness.measured)}
                    help="One arc a line: source, target, successes, trials." on_apply={ui.on(Action::SetMeasured)} />
            }
        </>
    }
}

fn sets(ui: &Ui, robust: &Robust, focused: &Scored) -> Html {
    html! {
        <table aria-label="Seed sets" class="compact">
            <thead><tr>
                <th>{ "Seeds" }</th>
                <th class="figure" title="With every probability at its lowest">{ "Worst" }</th>
                <th class="figure" title="With the model's own probabilities">{ "Expected" }</th>
                <th class="figure" title="With every probability at its highest">{ "Best" }</th>
                <th class="figure" title="From what is proved to the worst case found">{ "Robust ratio" }</th>
            </tr></thead>
            <tbody>
                for set in &robust.sets {
                    <tr>
                        <td>{ ui.focus_button(origin_name(set.origin).into(), set.origin == focused.origin, Focus { set: set.origin, ..ui.bench.focus }) }</td>
                        for spread in set.spreads { <td class="figure" title={estimate(spread)}>{ rounded(spread.mean, 3) }</td> }
                        <td class="figure">{ format!("{} to {}", floor_percent(set.guarantee), percent(set.upper_bound)) }</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}

fn suspects(ui: &Ui, opened: &Opened, robust: &Robust) -> Html {
    let (overview, on_reveal) = (&opened.ready.overview, ui.on(Action::Reveal));
    let blank = robust.suspects.iter().map(|arc| {
        let [source, target] =
            [arc.source, arc.target].map(|node| overview.labels.get(node).to_owned());
        Measurement { source, target, successes: 0, trials: 0 }
    });
    let form = measurements::write(&blank.collect::<Vec<_>>());
    html! {
        <div class="stack tight">
            <h3>{ "Arcs most worth measuring" }</h3>
            <div class="scroller" tabindex="0">
                <table aria-label="Arcs most worth measuring">
                    <thead><tr><th>{ "From" }</th><th>{ "To" }</th><th class="figure">{ "Interval" }</th></tr></thead>
                    <tbody>
                        for arc in &robust.suspects {
                            <tr>
                                for node in [arc.source, arc.target] { <td>{ node_link(overview, node, &on_reveal) }</td> }
                                <td class="figure">{ format!("{} to {}", rounded(arc.lower, 2), rounded(arc.upper, 2)) }</td>
                            </tr>
                        }
                    </tbody>
                </table>
            </div>
            <div class="row"><CopyButton label="Copy as a form" hint="To fill in with successes and trials" text={move |()| form.clone()} /></div>
        </div>
    }
}
