//! The Learn view's results.

use super::Ui;
use super::controls::fold;
use super::files_setup::file_button;
use super::node_table::node_link;
use super::results::dated;
use crate::study::charts;
use crate::study::jobs::export::Export;
use crate::study::jobs::findings::{Findings, TopicFindings};
use crate::study::jobs::learn::Kept;
use crate::study::route::Part;
use crate::study::scenario::{JobKind, LogSource, Role};
use crate::study::verdicts;
use crate::study::wording::{duration, percent};
use crate::study::workbench::{Action, Opened, Status};
use crate::web::canvas::Palette;
use yew::prelude::*;

pub fn no_log(ui: &Ui) -> Html {
    html! {
        <div class="empty stack">
            <h2>{ "No log yet" }</h2>
            <p>{ "A log says who adopted which item and when. From it Kindling learns who influences whom, and on which topics." }</p>
            { file_button(ui, "Choose a log…", Some(Role::Log)) }
            <button class="link" onclick={ui.edit(|scenario, _| scenario.log = LogSource::Planted)}>{ "Or try a generated one" }</button>
        </div>
    }
}

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.learn;
    let (Some(opened), Some((_, learned))) = (ui.bench.opened(), slot.latest()) else {
        return html! {};
    };
    let (iterations, _) = learned.outcome();
    let convergence = charts::convergence(&learned.runs);
    let can_keep = matches!(slot.status(), Status::Running(_)) && !iterations.is_empty();
    dated(
        slot.current().is_some(),
        html! {
            <>
                <div class="headline stack tight">
                    if let Some(kept) = &learned.kept {
                        <p class="lead">{ &kept.fitted().origin }</p>
                        <p class="help">{ format!("{} It took {}.", verdicts::ending(learned), duration(learned.seconds)) }</p>
                        <div class="row" hidden={!ui.shows(Part::Views)}>
                            <button class="primary" onclick={ui.on(|_| Action::UseLearned)}>{ "Choose seeds with it" }</button>
                            <button onclick={ui.on(|_| Action::View(JobKind::Evaluate))}>{ "Test it" }</button>
                            <button onclick={ui.on(|_| Action::Export(Export::Model))}>{ "Save model" }</button>
                        </div>
                    } else {
                        <p class="lead">{ "Learning…" }</p>
                        <div class="row"><button disabled={!can_keep} onclick={ui.on(|_| Action::KeepFit)}>{ "Stop and keep" }</button></div>
                    }
                </div>
                if let Some(suggestion) = &learned.suggestion { <p class="guarantee">{ verdicts::suggestion(suggestion) }</p> }
                if !iterations.is_empty() { { ui.chart(convergence, true) } }
                if let Some(kept @ Kept { findings: Some(findings), .. }) = &learned.kept { { found(ui, opened, kept, findings) } }
            </>
        },
    )
}

fn found(ui: &Ui, opened: &Opened, kept: &Kept, findings: &Findings) -> Html {
    let (fitted, overview, on_reveal) =
        (kept.fitted(), &opened.ready.overview, ui.on(Action::Reveal));
    let model = &fitted.model;
    let topic = |(topic, found): (usize, &TopicFindings)| {
        let planted =
            findings.recovery.as_ref().and_then(|recovery| recovery.matches[topic].as_ref());
        html! {
            <div class="topic" style={format!("--topic:{}", Palette::of(ui.dark).group(topic))}>
                if model.topics() > 1 {
                    <h3>{ &model.names[topic] }<span class="aside">{ format!("{} of items", percent(model.prior[topic])) }</span></h3>
                }
                <dl>
                    <dt>{ "Items" }</dt><dd>{ model.items.names(&found.items).join(", ") }</dd>
                    if !found.tags.is_empty() { <dt>{ "Tags" }</dt><dd>{ model.tags.names(&found.tags).join(", ") }</dd> }
                    <dt>{ "Influencers" }</dt><dd class="names">for &node in &found.influencers { { node_link(overview, node, &on_reveal) } }</dd>
                    if let Some(planted) = planted.filter(|_| model.topics() > 1) { <dt>{ "Planted as" }</dt><dd>{ planted }</dd> }
                </dl>
            </div>
        }
    };
    let chart = |chart, note: String| {
        html! { <div class="stack tight">{ ui.chart(chart, false) }<p class="help">{ note }</p></div> }
    };
    let caveat = match model.air {
        Some(_) => {
            "Below 0 is distrust. Any one person's authority is a noisy estimate.".to_owned()
        }
        None => verdicts::window(kept.window),
    };
    html! {
        <>
            <div class="stack">{ for findings.topics.iter().enumerate().map(topic) }</div>
            if let Some(recovery) = &findings.recovery {
                <p class="guarantee">{ verdicts::recovery(recovery) }</p>
                for agreement in &recovery.parameters { { ui.chart(charts::planted_and_learned(agreement), false) } }
            }
            if ui.shows(Part::Charts) && ui.shows(Part::Tables) {
                { chart(charts::observed_and_simulated(findings), verdicts::sizes(findings)) }
                { chart(charts::learned_values(findings, fitted.kind), caveat) }
                { fold("How much evidence each arc has", chart(charts::evidence(findings), verdicts::evidence(findings, overview.arcs))) }
            }
        </>
    }
}
